"""The secret maps of the paper's Section 3, and the primes that they need."""

from collections.abc import Callable
from math import gcd
from random import Random

from gmpy2 import jacobi, powmod

from cyclotori.characters import algorithms
from cyclotori.characters.logarithm import HiddenLogarithm
from cyclotori.characters.rings import EISENSTEIN, GAUSSIAN, Ring
from cyclotori.characters.symbols import split_prime
from cyclotori.support.factoring import is_prime
from cyclotori.support.primes import random_prime, random_safe_prime

Secret = dict[str, int]
"""p and q; and a and b for the modulus a + b theta of a symbol, g for a logarithm, or e for RSA.
A delegate has a and b alone."""

SECRET_NAMES = {
    "jacobi": "pq",
    "cubic": "pqab",
    "quartic": "pqab",
    "quartic-composite": "pqab",
    "hidden-log": "pqg",
    "rsa": "pqe",
}


def _ring(d: int) -> Ring:
    return GAUSSIAN if d == 4 else EISENSTEIN


def has_unique_roots(p: int, d: int) -> bool:
    """Whether d divides p - 1 and is prime to the rest, so that a d-th root is a power."""
    return (p - 1) % d == 0 and gcd((p - 1) // d, d) == 1


def draw_secret(name: str, bits: int, d: int, rng: Random) -> Secret:
    def prime(length: int, is_first: bool) -> int:
        if name == "rsa":
            return random_safe_prime(length, rng)
        if name == "hidden-log" and not is_first:
            return random_prime(length, rng, suits=lambda q: (q - 1) % d != 0)
        return random_prime(length, rng, 1, d * (1 + d % 2), lambda p: has_unique_roots(p, d))

    p = q = prime(-(-bits // 2), True)
    while q == p:
        q = prime(bits // 2, False)
    secret = {"p": p, "q": q}
    if name == "rsa":
        order = (p - 1) * (q - 1)
        secret["e"] = next(
            e for e in iter(lambda: rng.randrange(3, order), 0) if gcd(e, order) == 1
        )
    elif name == "hidden-log":
        powers = iter(lambda: pow(rng.randrange(1, p), (p - 1) // d, p), 0)
        secret["g"] = next(g for g in powers if g != 1)
    elif name != "jacobi":
        modulus = split_prime(_ring(d), p)
        if name == "quartic-composite":
            modulus = GAUSSIAN.multiply(modulus, split_prime(GAUSSIAN, q))
        secret["a"], secret["b"] = modulus
    return secret


def is_consistent(name: str, n: int, d: int, secret: Secret) -> bool:
    """Whether a secret that was read has the form that `draw_secret` gives it."""
    if "a" in secret:
        norm = _ring(d).norm((secret["a"], secret["b"]))
        if norm != (n if name == "quartic-composite" else secret["p"]):
            return False
    if "p" not in secret:
        return True
    p, q = secret["p"], secret["q"]
    if p * q != n or p == q or min(p, q) < 3 or not (is_prime(p) and is_prime(q)):
        return False
    if name == "rsa":
        return 0 < secret["e"] < n and is_prime(p // 2) and is_prime(q // 2)
    if name == "hidden-log":
        g = secret["g"]
        return has_unique_roots(p, d) and (q - 1) % d != 0 and 1 < g < p and pow(g, d, p) == 1
    return has_unique_roots(p, d) and has_unique_roots(q, d)


def secret_map(name: str, n: int, d: int, secret: Secret, logarithm: str) -> Callable[[int], int]:
    """On the units modulo n."""
    if name == "jacobi":
        return lambda x: int(jacobi(x, secret["p"]) < 0)
    if name == "rsa":
        return lambda x: int(powmod(x, secret["e"], n))
    if name == "hidden-log":
        log = HiddenLogarithm(secret["p"], d, secret["g"], logarithm)
        return lambda x: int(log(x))
    ring, modulus = _ring(d), (secret["a"], secret["b"])

    def character(x: int) -> int:
        exponent = algorithms.run(ring, (x, 0), modulus)[0]
        assert exponent is not None, "x is a unit"
        return exponent

    return character
