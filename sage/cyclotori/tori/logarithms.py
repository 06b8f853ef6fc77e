"""Orders and discrete logarithms, on the bare values of a group."""

from math import isqrt, prod
from typing import Any

from sage.arith.misc import CRT_list
from sage.rings.integer import Integer

from cyclotori.support.progress import Progress

MAX_SEARCH_BITS = 44
"""The longest interval that is searched: 2^21 stored steps, and then at most 2^23."""
_MOST_BABY_STEPS = 1 << 21


def element_order(group: Any, value: Any, primes: dict[int, int]) -> dict[int, int]:
    """The factored order of a value, given a factored multiple of it."""
    exponents = dict(primes)
    order = prod(prime**exponent for prime, exponent in primes.items())
    for prime in primes:
        while exponents[prime] and group._raise(value, order // prime) == group._arithmetic.one:
            order //= prime
            exponents[prime] -= 1
    return {prime: exponent for prime, exponent in exponents.items() if exponent}


def search(group: Any, base: Any, target: Any, low: int, high: int) -> int | None:
    """The least x in [low, high] with base^x = target, by baby steps and giant steps."""
    multiply, one = group._arithmetic.multiply, group._arithmetic.one
    stride = min(isqrt(high - low) + 1, _MOST_BABY_STEPS)
    # A step is kept by its hash, which is much smaller than it; a match is checked by a power.
    steps: dict[int, int] = {}
    collided: dict[Any, int] = {}
    with Progress("a logarithm", stride + (high - low) // stride + 1) as progress:
        value = one
        for j in range(stride):
            if steps.setdefault(hash(value), j) != j:
                collided.setdefault(value, j)
            value = multiply(value, base)
            progress.advance()
        giant, value = group._raise(base, -stride), multiply(target, group._raise(base, -low))
        for start in range(low, high + 1, stride):
            if (first := steps.get(hash(value))) is not None:
                for j in (first, collided.get(value, first)):
                    if group._raise(base, j) == value:
                        return start + j if start + j <= high else None
            value = multiply(value, giant)
            progress.advance()
    return None


def pohlig_hellman(group: Any, base: Any, target: Any, primes: dict[int, int]) -> int:
    """The logarithm of a target that is a power of the base, whose factored order is given."""
    moduli = [prime**exponent for prime, exponent in primes.items()]
    order = prod(moduli)
    residues = []
    for prime, exponent in primes.items():
        generator, x = group._raise(base, order // prime), 0
        for i in range(exponent):
            rest = group._arithmetic.multiply(target, group._raise(base, -x))
            digit = search(
                group, generator, group._raise(rest, order // prime ** (i + 1)), 0, prime - 1
            )
            assert digit is not None
            x += digit * prime**i
        residues.append(x)
    return int(CRT_list(list(map(Integer, residues)), list(map(Integer, moduli))))
