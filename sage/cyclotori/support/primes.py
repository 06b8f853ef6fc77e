"""Random primes for moduli."""

from collections.abc import Callable
from random import Random

from cyclotori.support.factoring import has_small_factor, is_prime
from cyclotori.support.progress import Progress


def random_prime(
    bits: int,
    rng: Random,
    residue: int = 1,
    modulus: int = 2,
    suits: Callable[[int], bool] = lambda p: True,
) -> int:
    """In a class, with its two top bits set, so that the lengths of two add up in their product."""
    with Progress("a search for a prime", unit="candidates") as progress:
        while True:
            p = rng.getrandbits(bits) | 3 << bits - 2
            p += (residue - p) % modulus
            if p.bit_length() == bits and suits(p) and is_prime(p):
                return p
            progress.advance()


def random_safe_prime(bits: int, rng: Random) -> int:
    """For 32 bits or more."""

    def suits(p: int) -> bool:
        return not has_small_factor(p * (p // 2)) and is_prime(p // 2)

    return random_prime(bits, rng, 11, 12, suits)
