"""Factoring that gives up within seconds, and at the same point in every run."""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import gcd

from sage.libs.libecm import ecmfactor
from sage.libs.pari import pari
from sage.rings.integer import Integer

_TRIAL_BOUND = 1 << 16
_SIEVED_BITS = 180  # PARI factors any number this long in about a second
_TESTED_BITS = 1 << 14  # past this, one primality test takes seconds
_ECM_CURVES = 40  # for up to 512 bits; fewer for longer numbers
_ECM_BOUND = 5000


@cache
def _primorial(bound: int) -> Integer:
    return Integer(pari.vecprod(pari.primes([2, bound])))


def has_small_factor(n: int) -> bool:
    """Whether a prime below 2^16 divides n. Most numbers fall to the first, shorter gcd."""
    return any(_primorial(bound).gcd(n) > 1 for bound in (100, 3000, _TRIAL_BOUND))


def is_prime(n: int) -> bool:
    """The Baillie-PSW test, after a gcd with the small primes where that saves time."""
    return (n.bit_length() < 512 or not has_small_factor(n)) and bool(pari.ispseudoprime(n))


def _split(n: int) -> list[int]:
    """Proper factors of a composite n, among which are all its primes; none if that is hard."""
    if n.bit_length() <= _SIEVED_BITS:
        return [int(prime) for prime in pari(n).factor(proof=False)[0]]
    root, exponent = Integer(n).perfect_power()
    if exponent > 1:
        return [int(root)]
    for curve in range(_ECM_CURVES * 512**2 // max(n.bit_length(), 512) ** 2):
        found, factor, *_ = ecmfactor(Integer(n), _ECM_BOUND, sigma=7 + curve)
        if found and 1 < factor < n:
            return [int(factor), n // int(factor)]
    return []


@lru_cache(maxsize=1024)
def _easy_primes(n: int) -> frozenset[int]:
    if n == 1:
        return frozenset()
    if n.bit_length() > _TESTED_BITS:
        return frozenset(p for p in map(int, pari.primes([2, _TRIAL_BOUND])) if n % p == 0)
    if pari(n).ispseudoprime():
        return frozenset([n])
    factors = [int(factor) for factor in pari(n).factor(limit=_TRIAL_BOUND, proof=False)[0]]
    return frozenset().union(*map(_easy_primes, factors if factors != [n] else _split(n)))


def partial_factorization(n: int, hints: Iterable[int] = ()) -> tuple[dict[int, int], int]:
    """The primes of n that are easy to find, with their exponents, and the part that remains.

    `hints` are numbers that may share a factor with n.
    """
    pieces = {n}
    for hint in hints:
        pieces = {part for m in pieces for part in (gcd(m, hint), m // gcd(m, hint))}
    exponents = {}
    for p in sorted(frozenset().union(*map(_easy_primes, pieces))):
        exponents[p] = int(Integer(n).valuation(p))
        n //= p ** exponents[p]
    return exponents, n
