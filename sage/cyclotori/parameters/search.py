"""Find primes q and l with l dividing Phi_n(q) (Stam and Lenstra, Section 2.41; Lenstra, 3.1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from math import gcd, lcm, log2, prod
from random import Random
from typing import Any

from sage.functions.transcendental import dickman_rho
from sage.libs.pari import pari
from sage.misc.functional import cyclotomic_polynomial
from sage.rings.integer import Integer

from cyclotori.fields.default_field import is_primitive
from cyclotori.fields.normal_basis import NormalBasisField, nearest_degree
from cyclotori.support import arguments
from cyclotori.support.factoring import partial_factorization
from cyclotori.support.progress import Progress
from cyclotori.tori.torus import Subgroup, Torus

TRIAL_BOUND = 10**5
_LISTED_BITS = 16  # a class with this few members is tried whole, so that a failure is definite
_L_FIRST_MARGIN = 6  # bits by which l may exceed q; each halves the chance that an l has a q
_MOST_CANDIDATES = 10**8
_ANY_LENGTH = (1, arguments.MAX_FIELD_BITS)
_MOST_MODULUS = 1 << 20

Classes = tuple[tuple[int, ...], int]
"""Residues, and their modulus."""

_TUNED_CLASSES: dict[int, Classes] = {2: ((3,), 4), 6: ((2, 5), 9)}

Candidate = tuple[int, int] | None
"""(q, l), or None for one more failed attempt."""


def _is_prime(x: int) -> bool:
    return bool(pari.ispseudoprime(x))


@dataclass(frozen=True)
class _Search:
    """q has q_bits bits and one of the residues; l has from shortest to longest bits."""

    n: int
    q_bits: int
    shortest: int
    longest: int
    residues: tuple[int, ...]
    modulus: int
    rng: Random

    @cached_property
    def cyclotomic(self) -> Any:
        return cyclotomic_polynomial(self.n)

    def room(self) -> float:
        """How many bits l can have, beside the factors that q's class forces on Phi_n(q)."""
        modulus = lcm(2, self.modulus)
        classes = [r for base in self.residues for r in range(base, modulus, self.modulus) if r % 2]
        forced = min((gcd(int(self.cyclotomic(r)), modulus) for r in classes), default=1)
        return log2(int(self.cyclotomic((1 << self.q_bits) - 1))) - log2(forced)

    def _accepts(self, l: int) -> bool:
        return self.shortest <= l.bit_length() <= self.longest and self.n % l != 0

    def _some_l_fits(self) -> bool:
        """Whether a prime of the right length can divide Phi_n(q) for a q of this class."""
        step = lcm(2, self.n)
        first = -(-((1 << self.shortest - 1) - 1) // step) * step + 1
        return self.longest > 24 or any(
            self.modulus % l or any(self.cyclotomic(r) % l == 0 for r in self.residues)
            for l in filter(_is_prime, range(first, 1 << self.longest, step))
        )

    def listed(self) -> Iterator[Candidate]:
        low = 1 << self.q_bits - 1
        classes = (
            range(low + (r - low) % self.modulus, 2 * low, self.modulus) for r in self.residues
        )
        listed = [q for members in classes for q in members]
        self.rng.shuffle(listed)
        for q in filter(_is_prime, listed):
            factors, rest = partial_factorization(int(self.cyclotomic(q)))
            l = max(filter(self._accepts, factors), default=None)
            yield (q, l) if l and (rest == 1 or self.shortest > 1) else None

    def l_first(self) -> Iterator[Candidate]:
        """Draw l, then look for q among the roots of Phi_n modulo l."""
        n, low, high = self.n, 1 << self.q_bits - 1, 1 << self.q_bits
        longest = min(self.longest, self.q_bits + _L_FIRST_MARGIN, int(self.room()) + 1)
        while True:
            bits = self.rng.randint(self.shortest, longest)
            l = self.rng.randrange(1 << bits - 1, 1 << bits) // lcm(2, n) * lcm(2, n) + 1
            if not (self._accepts(l) and _is_prime(l)):
                yield None
                continue
            powers = (pow(base, (l - 1) // n, l) for base in count(2))
            root = next(r for r in powers if self.cyclotomic(r) % l == 0)
            for r in (pow(root, i, l) for i in range(1, n + 1) if gcd(i, n) == 1):
                start = self.rng.randrange(low, high) if high > l * self.q_bits**2 else low
                for q in islice(range(start + (r - start) % l, high, l), self.q_bits**2):
                    yield (q, l) if q % self.modulus in self.residues and _is_prime(q) else None

    def q_first(self) -> Iterator[Candidate]:
        """Draw q, and divide the small primes out of Phi_n(q) (Lenstra, Section 3.1)."""
        primes = map(int, pari.primes([2, TRIAL_BOUND]))
        small = Integer(prod(p for p in primes if (p - 1) % self.n == 0 or self.n % p == 0))
        while True:
            q = self.rng.randrange(1 << self.q_bits - 1, 1 << self.q_bits)
            q += self.rng.choice(self.residues) - q % self.modulus
            if q.bit_length() != self.q_bits or not _is_prime(q):
                yield None
                continue
            rest, common = self.cyclotomic(q), small
            while (common := common.gcd(rest)) > 1:
                rest //= common
            yield (
                (q, int(rest))
                if rest > 1 and self._accepts(int(rest)) and _is_prime(rest)
                else None
            )

    def candidates(self, q_first: bool) -> Iterator[Candidate]:
        if (1 << self.q_bits) // self.modulus <= 1 << _LISTED_BITS:
            return self.listed()
        room = self.room()
        if self.shortest - 1 >= room:
            return iter(())
        if q_first or self.longest >= room - log2(TRIAL_BOUND) > self.q_bits:
            return self.q_first()
        if self.shortest <= self.q_bits + _L_FIRST_MARGIN:
            return self.l_first() if self._some_l_fits() else iter(())
        smooth = dickman_rho(max(0, room - self.longest) / log2(TRIAL_BOUND))
        if smooth * _MOST_CANDIDATES < self.longest:
            raise ValueError(
                f"an l of {self.longest} bits would leave a cofactor of {room - self.longest:.0f} "
                "bits, which trial division almost never finds; ask for an l no longer than q, for "
                f"one of nearly {room:.0f} bits, or pass l_bits=None"
            )
        return self.q_first()


def _primitive_classes(prime: int) -> Classes:
    return tuple(r for r in range(1, prime) if is_primitive(r, prime)), prime


def _classes(n: int, congruence: Any) -> list[Classes]:
    """Classes for q: first those with the fastest kernel, then all."""
    if congruence is not None:
        residue, modulus = arguments.sequence(
            congruence, "congruence, a pair (residue, modulus),", 2
        )
        modulus = arguments.integer(modulus, "the modulus", 1, _MOST_MODULUS)
        residue = arguments.residue(residue, "the residue", modulus)
        if gcd(residue, modulus) > 1:
            raise ValueError(
                f"no large prime is {residue} mod {modulus}: they have a common factor"
            )
        return [((residue,), modulus)]
    preferred = [_TUNED_CLASSES[n]] if n in _TUNED_CLASSES else []
    if n > 2 and _is_prime(n + 1):
        preferred.append(_primitive_classes(n + 1))
    return [*preferred, ((0,), 1)]


def _lengths(l_bits: Any) -> tuple[int, int]:
    if l_bits is None:
        return _ANY_LENGTH
    pair = (
        arguments.sequence(l_bits, "l_bits", 2)
        if isinstance(l_bits, tuple | list)
        else [l_bits] * 2
    )
    shortest, longest = (arguments.integer(b, "l_bits", 2, arguments.MAX_FIELD_BITS) for b in pair)
    if shortest > longest:
        raise ValueError(f"l_bits = ({shortest}, {longest}) is empty; give the smaller size first")
    return shortest, longest


def _find(
    n: int,
    q_bits: Any,
    lengths: tuple[int, int],
    seed: Any,
    classes: list[Classes],
    q_first: bool,
    where: str = "",
) -> tuple[int, int]:
    """q and l. With `q_first`, l is whatever trial division leaves, if its length fits."""
    q_bits = arguments.integer(q_bits, "q_bits", 2, arguments.MAX_Q_BITS)
    arguments.check_field_size(n, q_bits)
    rng = Random(arguments.search_seed(seed))

    with Progress("a search for primes", unit="candidates") as progress:
        for residues, modulus in classes:
            search = _Search(n, q_bits, *lengths, residues, modulus, rng)
            for found in search.candidates(q_first):
                if found:
                    return found
                progress.advance()
    shortest, longest = lengths
    upper = " or more" if longest == _ANY_LENGTH[1] else f" to {longest}" * (longest > shortest)
    size = f" of {shortest}{upper} bits" * (lengths != _ANY_LENGTH)
    most = int(cyclotomic_polynomial(n)((1 << q_bits) - 1)).bit_length()
    raise ValueError(
        f"there is no prime l{size} in Phi_{n}(q) for a prime q of {q_bits} bits{where}; "
        f"Phi_{n}(q) has at most {most} bits"
    )


def find_subgroup(
    n: int,
    q_bits: int,
    l_bits: int | tuple[int, int] | None = None,
    *,
    seed: int | str | None = None,
    congruence: tuple[int, int] | None = None,
) -> Subgroup:
    r"""
    Find a subgroup of prime order `l` in a torus `T_n(F_q)`, with `q` prime.

    `l` does not divide `n`, so the subgroup lies in no proper subfield. Primality is by the
    Baillie-PSW test.

    INPUT:

    - ``q_bits`` -- the length of `q`
    - ``l_bits`` -- the length of `l`, or its least and greatest; ``None`` takes what is left of
      `\Phi_n(q)` without its small primes
    - ``seed`` -- the same seed gives the same group; by default it follows ``set_random_seed``
    - ``congruence`` -- ``(residue, modulus)`` for `q`; by default a class with a tuned kernel

    EXAMPLES::

        sage: from cyclotori import find_subgroup
        sage: G = find_subgroup(6, 170, 160, seed=1)
        sage: q = G.base_field().order()
        sage: q.nbits(), q % 9 in (2, 5), G.order().nbits(), G.order().is_pseudoprime()
        (170, True, 160, True)
        sage: find_subgroup(6, 32, 100)
        Traceback (most recent call last):
        ...
        ValueError: there is no prime l of 100 bits in Phi_6(q) for a prime q of 32 bits;
        Phi_6(q) has at most 64 bits
    """
    n = arguments.integer(n, "n", 1, arguments.MAX_DEGREE)
    where = "" if congruence is None else " in that class"
    q, l = _find(n, q_bits, _lengths(l_bits), seed, _classes(n, congruence), l_bits is None, where)
    return Torus(n, q).subgroup(l)


def find_normal_basis_subgroup(
    t: int, p_bits: int, least_l_bits: int = 160, *, seed: int | str | None = None
) -> Subgroup:
    r"""
    Run the search of Lenstra, Section 3.1, and return the subgroup inside a ``NormalBasisField``.

    It draws primes `p` of ``p_bits`` bits that are primitive modulo the prime `t + 1`, until
    `\Phi_t(p)` without its primes below `10^5` is a prime of at least ``least_l_bits`` bits.

    EXAMPLES::

        sage: from cyclotori import find_normal_basis_subgroup
        sage: G = find_normal_basis_subgroup(18, 32, seed=1); F = G.field()
        sage: F.characteristic().nbits(), 160 <= G.order().nbits() <= 192
        (32, True)
        sage: G.gen().lift() == (F.gen() + 2)^((F.order() - 1) // G.order())
        True
    """
    t = arguments.integer(t, "t", 2, arguments.MAX_DEGREE)
    if not _is_prime(t + 1):
        raise ValueError(f"t + 1 = {t + 1} is not prime; t = {nearest_degree(t)} works")
    lengths = arguments.integer(least_l_bits, "least_l_bits", 2, _ANY_LENGTH[1]), _ANY_LENGTH[1]
    p, l = _find(
        t,
        p_bits,
        lengths,
        seed,
        [_primitive_classes(t + 1)],
        True,
        f" that is primitive modulo {t + 1}",
    )
    return Torus(t, p, field=NormalBasisField(p, t)).subgroup(l)
