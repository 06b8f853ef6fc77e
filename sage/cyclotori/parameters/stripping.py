"""Strip factors from a value of Phi_n, until a prime of the wanted length is left."""

from functools import cache, lru_cache
from math import log2, prod
from random import Random

from sage.functions.transcendental import dickman_rho
from sage.libs.libecm import ecmfactor
from sage.libs.pari import pari
from sage.rings.integer import Integer

TRIAL_BOUND = 10**5
_REACH_BITS = 42  # a typical length of the largest factor found


@lru_cache(maxsize=16)
def _small_factors(n: int) -> Integer:
    primes = map(int, pari.primes([2, TRIAL_BOUND]))
    return Integer(prod(p for p in primes if (p - 1) % n == 0 or n % p == 0))


def without_small_primes(value: int, n: int) -> int:
    """Trial division of a value of Phi_n (Lenstra, Section 3.1), by gcds."""
    rest, common = Integer(value), _small_factors(n)
    while (common := common.gcd(rest)) > 1:
        rest //= common
    return int(rest)


@cache
def _promise(excess: int) -> float:
    """The chance that so many bits are all in factors within reach."""
    return float(dickman_rho(excess / _REACH_BITS))


def strip_by_curves(rest: int, shortest: int, longest: int, effort: int, rng: Random) -> int | None:
    """By GMP-ECM, with rising bounds. Each factor found earns more curves; the rest is given up
    when it is prime, too short, or unlikely to have a factor small enough.

    `effort` is the sum of the bounds B1 for the most promising number. It pays to be greater where
    candidates cost more.
    """
    spent, curves = 0, 0
    while rest.bit_length() > longest:
        if pari.ispseudoprime(rest):
            return None
        allowed, slack = (
            effort * _promise(rest.bit_length() - longest),
            rest.bit_length() - shortest,
        )
        while True:
            if spent > allowed or 3.4 * log2(spent + 1) > slack + 8:
                return None
            curves += 1
            spent += (bound := 200 * curves)
            found, factor, *_ = ecmfactor(Integer(rest), bound, sigma=rng.randrange(7, 1 << 31))
            if found and 1 < factor < rest:
                rest = max(int(factor), rest // int(factor))
                break
    return rest
