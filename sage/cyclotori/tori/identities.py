"""Identities between cyclotomic polynomials (van Dijk et al., Section 3)."""

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import Any

from sage.arith.misc import divisors, euler_phi, moebius
from sage.misc.misc_c import prod as balanced_product
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing
from sage.structure.sage_object import SageObject

from cyclotori.support import arguments

MAX_INDEX = 10**18
_MAX_EXPANDED_DEGREE = 200_000

Factor = tuple[int, int]
"""(m, d) stands for Phi_m(x^d)."""


class CyclotomicIdentity(SageObject):
    r"""
    An equation between two products of polynomials `\Phi_m(x^d)`, each given as a pair `(m, d)`.

    EXAMPLES::

        sage: from cyclotori import CyclotomicIdentity
        sage: I = CyclotomicIdentity([(2, 1), (1, 1)], [(1, 2)]); I
        Phi_2(x) * Phi_1(x) = Phi_1(x^2)
        sage: I.verify(), I.lhs(), I.factors()
        (True, x^2 - 1, ([(2, 1), (1, 1)], [(1, 2)]))
        sage: CyclotomicIdentity([(4, 1), (2, 1)], [(2, 2)]).verify()
        False
    """

    def __init__(self, left: Sequence[Factor], right: Sequence[Factor]) -> None:
        def factor(pair: Any) -> Factor:
            m, d = (
                arguments.integer(x, "an index", 1, MAX_INDEX)
                for x in arguments.sequence(pair, "a factor", 2)
            )
            return m, d

        self._sides = tuple(
            tuple(map(factor, arguments.sequence(side, "a side"))) for side in (left, right)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CyclotomicIdentity) and self._sides == other._sides

    def __hash__(self) -> int:
        return hash(self._sides)

    def _text(self, symbol: str, power: str, times: str) -> str:
        sides = (
            times.join(f"{symbol.format(m)}({power.format(d) if d > 1 else 'x'})" for m, d in side)
            for side in self._sides
        )
        return " = ".join(side or "1" for side in sides)

    def _repr_(self) -> str:
        return self._text("Phi_{}", "x^{}", " * ")

    def _latex_(self) -> str:
        return self._text(r"\Phi_{{{}}}", "x^{{{}}}", r"\,")

    def factors(self) -> tuple[list[Factor], list[Factor]]:
        """Return the pairs `(m, d)` of the two sides."""
        return list(self._sides[0]), list(self._sides[1])

    def _expand(self, side: Sequence[Factor]) -> Any:
        if (degree := sum(euler_phi(m) * d for m, d in side)) > _MAX_EXPANDED_DEGREE:
            raise ValueError(
                f"this side has degree {degree}, above the limit of {_MAX_EXPANDED_DEGREE}; "
                "verify() needs no expansion"
            )
        ring = PolynomialRing(ZZ, "x")
        spread = (
            {i * d: c for i, c in ring.cyclotomic_polynomial(m).dict().items()} for m, d in side
        )
        return balanced_product(list(map(ring, spread)), ring.one())

    def lhs(self) -> Any:
        """Return the left side, expanded in ZZ[x]."""
        return self._expand(self._sides[0])

    def rhs(self) -> Any:
        """Return the right side, expanded in ZZ[x]."""
        return self._expand(self._sides[1])

    def verify(self) -> bool:
        r"""Return whether it holds, by writing both sides as products of powers of `x^e - 1`."""
        exponents: Counter[int] = Counter()
        for sign, side in zip((1, -1), self._sides):
            for m, d in side:
                for e in divisors(Integer(m).radical()):
                    exponents[m // e * d] += sign * moebius(e)
        return not any(exponents.values())


def _squarefree(n: Any) -> int:
    n = arguments.integer(n, "n", 1, MAX_INDEX)
    if not Integer(n).is_squarefree():
        radical = Integer(n).radical()
        raise ValueError(
            f"n = {n} is not square-free; use n = {radical}, as Phi_{n}(x) = "
            f"Phi_{radical}(x^{n // radical})"
        )
    return n


def signed_degrees(n: Any, m: Any) -> tuple[list[int], list[int]]:
    """The divisors d of n/m with moebius(n/md) = -1, and those with 1."""
    n, m = _squarefree(n), arguments.integer(m, "m", 1)
    if n % m:
        raise ValueError(f"m = {arguments.brief(m)} does not divide n = {n}")
    signs = {int(d): moebius(n // m // d) for d in divisors(n // m)}
    return [d for d in signs if signs[d] < 0], [d for d in signs if signs[d] > 0]


def cyclotomic_identity(n: int, m: int = 1) -> CyclotomicIdentity:
    r"""
    Return Theorem 3 for a square-free `n` and a divisor `m`. For `(30, 1)` it is identity (2).

    EXAMPLES::

        sage: from cyclotori import cyclotomic_identity
        sage: I = cyclotomic_identity(210, 6); I
        Phi_210(x) * Phi_6(x^5) * Phi_6(x^7) = Phi_6(x) * Phi_6(x^35)
        sage: I.lhs() == I.rhs()
        True
    """
    left, right = ([(m, d) for d in side] for side in signed_degrees(n, m))
    return CyclotomicIdentity([(n, 1), *left], right)


def prime_identity(a: int, p: int) -> CyclotomicIdentity:
    r"""
    Return Proposition 1, for a prime `p` that does not divide `a`.

    EXAMPLES::

        sage: from cyclotori import prime_identity
        sage: prime_identity(6, 5)
        Phi_30(x) * Phi_6(x) = Phi_6(x^5)
    """
    a, p = arguments.integer(a, "a", 1, MAX_INDEX), arguments.prime(p)
    if a % p == 0:
        raise ValueError(f"p = {p} divides a = {a}; then Phi_{a * p}(x) alone is Phi_{a}(x^{p})")
    return CyclotomicIdentity([(a * p, 1), (a, 1)], [(a, p)])


def tower_identity(n: int | Sequence[int]) -> CyclotomicIdentity:
    r"""
    Return Theorem 5, for a square-free `n` with two or more primes, or for those primes in order.

    EXAMPLES::

        sage: from cyclotori import tower_identity
        sage: tower_identity(210)
        Phi_210(x) * Phi_6(x^7) * Phi_30(x) = Phi_6(x^35)
        sage: tower_identity([5, 2, 3])
        Phi_30(x) * Phi_10(x) = Phi_10(x^3)
    """
    if isinstance(n, list | tuple):
        primes = [arguments.prime(p) for p in n]
        _squarefree(prod(primes))
    else:
        primes = Integer(_squarefree(n)).prime_divisors()
    if len(primes) < 2:
        raise ValueError("Theorem 5 needs at least two primes")
    middle = [(prod(primes[:i]), prod(primes[i + 1 :])) for i in range(2, len(primes))]
    return CyclotomicIdentity([(prod(primes), 1), *middle], [(prod(primes[:2]), prod(primes[2:]))])


def affine_surplus(m: int, n: int) -> Integer:
    r"""
    Return `D(m, n)`: Theorem 4 gives `T_n \times A^D \sim A^{\varphi(n) + D}` if `T_m` is rational.

    EXAMPLES::

        sage: from cyclotori import affine_surplus
        sage: affine_surplus(1, 30), affine_surplus(6, 30), affine_surplus(6, 210)
        (32, 2, 24)
    """
    return sum(signed_degrees(n, m)[0]) * euler_phi(m)
