"""The quartic and cubic residue symbols, and the arithmetic behind them, on Sage's rings."""

from functools import cached_property
from typing import Any

from sage.libs.pari import pari
from sage.rings.integer import Integer
from sage.rings.number_field.number_field_element_base import NumberFieldElement_base
from sage.rings.number_field.order import EisensteinIntegers, GaussianIntegers
from sage.structure.sage_object import SageObject
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.characters import algorithms
from cyclotori.characters.rings import EISENSTEIN, GAUSSIAN, ONE, ZERO, Pair, Ring
from cyclotori.support import arguments
from cyclotori_native import cpu

_MOST_BITS = 1 << 18
_MOST_CLASSICAL_BITS = 1 << 13  # the paper's algorithms multiply whole operands at each step


def split_prime(ring: Ring, p: int) -> Pair:
    """The primary prime of norm p whose second coordinate is positive."""
    x, y = map(int, pari.qfbcornacchia(1 if ring is GAUSSIAN else 3, p))
    prime = ring.split((x, y) if ring is GAUSSIAN else (x + y, 2 * y)).primary
    return prime if prime[1] > 0 else ring.conjugate(prime)


class _Arithmetic(UniqueRepresentation, SageObject):
    _ring: Ring
    _name: str
    _prime_name: str

    def ring(self) -> Any:
        """Return Sage's ring, in which the results lie."""
        return GaussianIntegers() if self._ring is GAUSSIAN else EisensteinIntegers()

    def _repr_(self) -> str:
        return f"Arithmetic of the {self._name} integers"

    def _pair(self, value: Any, name: str) -> Pair:
        if isinstance(value, NumberFieldElement_base):
            field = value.parent().fraction_field()
            if field.is_absolute() and field.polynomial().list() == [1, -self._ring.trace, 1]:
                value = list(value)
            elif value.is_rational():
                value = value[0]
            else:
                raise TypeError(
                    f"{name} lies in {arguments.brief(field)}; pass an element of "
                    f"{self._name}Integers(), or a pair of integers"
                )
        if isinstance(value, list | tuple):
            x, y = (
                arguments.integer(c, f"each part of {name}")
                for c in arguments.sequence(value, name, 2)
            )
        else:
            x, y = arguments.integer(value, name), 0
        if max(x.bit_length(), y.bit_length()) > _MOST_BITS:
            raise ValueError(f"{name} is above the limit of {_MOST_BITS} bits")
        return x, y

    def _nonzero(self, value: Any, name: str) -> Pair:
        if (pair := self._pair(value, name)) == ZERO:
            raise ValueError(f"{name} must not be 0")
        return pair

    def _unramified(self, value: Any, name: str) -> Pair:
        if self._ring.is_ramified(pair := self._nonzero(value, name)):
            raise ValueError(
                f"{name} is divisible by the ramified prime {self._prime_name}; "
                f"{type(self).__name__}().decompose removes that factor"
            )
        return pair

    def _element(self, z: Pair) -> Any:
        ring = self.ring()
        return ring(ring.number_field()(list(z)))

    @cached_property
    def _symbols(self) -> dict[int | None, Any]:
        powers = {t: self._element(self._ring.turn(ONE, -t)) for t in range(self._ring.order)}
        return dict([(None, self._element(ZERO)), *powers.items()])

    def _run(self, alpha: Any, beta: Any, algorithm: str) -> algorithms.Outcome:
        arguments.choice(algorithm, "the algorithm", algorithms.ALGORITHMS)
        a, b = self._pair(alpha, "alpha"), self._unramified(beta, "beta")
        if algorithm != "lehmer" and max(map(int.bit_length, (*a, *b))) > _MOST_CLASSICAL_BITS:
            raise ValueError(
                f"the algorithm {algorithm!r} has a limit of {_MOST_CLASSICAL_BITS} bits; "
                "the default takes more"
            )
        return algorithms.run(self._ring, a, b, algorithm)

    def backend(self) -> str:
        """Return the name of the back end, compiling its kernel if this is the first use."""
        return algorithms.symbol_kernel(self._ring.order, cpu.requested_backend())[0]

    def symbol(self, alpha: Any, beta: Any, algorithm: str = "lehmer") -> Any:
        """Return the residue symbol of ``alpha`` modulo ``beta``."""
        return self._symbols[self._run(alpha, beta, algorithm)[0]]

    def iterations(self, alpha: Any, beta: Any, algorithm: str = "lehmer") -> Integer:
        """Return the number of divisions, or of subtractions, that the symbol takes."""
        return Integer(self._run(alpha, beta, algorithm)[1])

    def primary(self, z: Any) -> Any:
        """Return the primary associate of ``z``, which must be prime to the ramified prime."""
        return self._element(self._ring.split(self._unramified(z, "z")).primary)

    def decompose(self, z: Any) -> tuple[Any, Integer, Any]:
        """Return a unit, the power of the ramified prime, and a primary element, that make
        ``z``."""
        _, power, primary = self._ring.split(pair := self._nonzero(z, "z"))
        rest, part = self._element(self._ring.divide(pair, power)), self._element(primary)
        return self.ring()(rest / part), Integer(power), part

    def divide_by_ramified(self, z: Any, r: int = 1) -> Any:
        """Return ``z`` over the ``r``-th power of the ramified prime, which must divide it."""
        pair, r = self._pair(z, "z"), arguments.integer(r, "r", 0, 2 * _MOST_BITS)
        if pair != ZERO and (power := self._ring.split(pair).power) < r:
            raise ValueError(f"{self._prime_name} divides z only {power} times, and not {r}")
        return self._element(self._ring.divide(pair, r))

    def reduce(self, alpha: Any, beta: Any) -> Any:
        """Return ``alpha - q*beta``, where ``q`` is their quotient with each coordinate rounded."""
        return self._element(
            self._ring.reduce(self._pair(alpha, "alpha"), self._nonzero(beta, "beta"))
        )

    def split_prime(self, p: int) -> Any:
        """Return the primary prime of norm ``p`` whose second coordinate is positive."""
        if (p := arguments.prime(p)) % self._ring.order != 1:
            raise ValueError(f"p does not split, since it is not 1 modulo {self._ring.order}")
        return self._element(split_prime(self._ring, p))


class GaussianArithmetic(_Arithmetic):
    r"""
    What the quartic symbol needs in `Z[i]`. The ramified prime is `1 + i`, and an element is
    primary if it is 1 modulo `(1 + i)^3`. Arguments are integers, Gaussian integers or pairs.

    EXAMPLES::

        sage: from cyclotori import GaussianArithmetic
        sage: A = GaussianArithmetic()
        sage: A.split_prime(13), A.primary((2, 1)), A.reduce(100, (3, 2))
        (2*I + 3, 2*I - 1, -I + 1)
        sage: A.decompose(12), A.divide_by_ramified(12, 3)
        ((1, 4, -3), -3*I - 3)
    """

    _ring, _name, _prime_name = GAUSSIAN, "Gaussian", "1 + i"


class EisensteinArithmetic(_Arithmetic):
    r"""
    The methods of :class:`GaussianArithmetic` in `Z[\omega]`. The ramified prime is `1 - \omega`,
    and an element is primary if it is 1 modulo 3.

    EXAMPLES::

        sage: from cyclotori import EisensteinArithmetic
        sage: EisensteinArithmetic().split_prime(7)
        3*omega + 1
    """

    _ring, _name, _prime_name = EISENSTEIN, "Eisenstein", "1 - omega"


_QUARTIC, _CUBIC = GaussianArithmetic(), EisensteinArithmetic()


def quartic_symbol(alpha: Any, beta: Any, algorithm: str = "lehmer") -> Any:
    r"""
    Return the quartic residue symbol `\chi_\beta(\alpha)`, without factoring `\beta`.

    It is a power of `i` in ``GaussianIntegers()``, or 0 if the two share a factor. The time
    depends on both.

    INPUT:

    - ``alpha``, ``beta`` -- integers, Gaussian integers, or pairs `(a, b)` for `a + bi`; the norm
      of ``beta`` must be odd
    - ``algorithm`` -- ``"lehmer"``; or the paper's ``"basic"``, ``"damgard-frandsen"``,
      ``"damgard-frandsen-approximate"`` or ``"mixed"``

    EXAMPLES::

        sage: from cyclotori import quartic_symbol
        sage: quartic_symbol(2, -1 + 2*I), quartic_symbol((2, 3), (1, 4)), quartic_symbol(5, (2, 1))
        (-I, -I, 0)
    """
    return _QUARTIC.symbol(alpha, beta, algorithm)


def cubic_symbol(alpha: Any, beta: Any, algorithm: str = "lehmer") -> Any:
    r"""
    Return the cubic residue symbol, a power of `\omega` in ``EisensteinIntegers()``, or 0.

    The arguments are those of :func:`quartic_symbol`, with pairs `(a, b)` for `a + b\omega`. The
    norm of ``beta`` must be prime to 3.

    EXAMPLES::

        sage: from cyclotori import cubic_symbol
        sage: cubic_symbol(2, (1, 3)), cubic_symbol(2, (1, 6))
        (-omega - 1, 1)
    """
    return _CUBIC.symbol(alpha, beta, algorithm)
