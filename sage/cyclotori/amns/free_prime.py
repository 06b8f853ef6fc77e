"""A short polynomial first, and the prime from its resultant: the paper's Section 3.2."""

from collections.abc import Callable, Iterator
from math import log2
from random import Random
from typing import Any

import numpy as np
from sage.libs.pari import pari
from sage.matrix.constructor import matrix
from sage.rings.integer_ring import ZZ

from cyclotori.amns.given_prime import is_invertible
from cyclotori.amns.lattice import POLYNOMIALS, Lattice, Vector, shifts, text
from cyclotori.support import arguments
from cyclotori.support.factoring import is_prime, partial_factorization
from cyclotori.support.progress import Progress

ROOT_METHODS = ("gcd", "hermite")
_DRAWS_PER_BIT = 80  # some thirty times the expected number


def resultant(polynomial: Vector, modulus: Vector) -> int:
    return abs(int(POLYNOMIALS(list(polynomial)).resultant(POLYNOMIALS(list(modulus)))))


def _root_by_gcd(polynomial: Vector, modulus: Vector, q: int) -> int | None:
    one = pari.Mod(1, q)
    common = (pari.Polrev(polynomial) * one).gcd(pari.Polrev(modulus) * one)
    found = common.polrootsmod() if common.poldegree() > 0 else []
    return min((int(x.lift()) for x in found), default=None)


def hermite_form(polynomial: Vector, modulus: Vector) -> Any:
    """The lower triangular Hermite form of the circulant basis."""
    flipped = matrix(ZZ, [row[::-1] for row in shifts(polynomial, modulus)]).hermite_form()
    return flipped[::-1, ::-1]


def _root_by_hermite_form(polynomial: Vector, modulus: Vector, q: int) -> int:
    form = hermite_form(polynomial, modulus)
    if form[0, 0] % q or form[1, 1] % q == 0:
        raise ValueError(
            f"the Hermite form has not the shape of Theorem 1 at {arguments.brief(q)}: its "
            f"diagonal is {arguments.brief(form.diagonal())}; try root='gcd'"
        )
    return -int(form[1, 0]) * pow(int(form[1, 1]), -1, q) % q


def lattice_of(polynomial: Vector, modulus: Vector, q: int, method: str = "gcd") -> Lattice:
    """Theorem 1, for a prime q that divides the resultant."""
    gamma = (_root_by_gcd if method == "gcd" else _root_by_hermite_form)(polynomial, modulus, q)
    if gamma is None:
        raise ValueError(
            f"M and {text(modulus)} have no common root modulo {arguments.brief(q)}, though it "
            "divides their resultant; a prime that divides it just once has one, so choose "
            "another M"
        )
    return Lattice(q, modulus, gamma, shifts(polynomial, modulus))


def prime_of(polynomial: Vector, modulus: Vector, given: Any) -> int:
    """The given prime factor of the resultant, or the largest."""
    r = resultant(polynomial, modulus)
    if r % 2 == 0:
        raise ValueError(
            f"the resultant of M and {text(modulus)} is {arguments.brief(r)}, which is even, so M "
            "has no inverse modulo a power of two; change the parity of a coefficient"
        )
    if given is not None:
        if r % (q := arguments.prime(given, "prime")):
            raise ValueError(
                f"{arguments.brief(q)} does not divide the resultant, {arguments.brief(r)}"
            )
        return q
    factors = (resultant(polynomial, tuple(f)) for f, _ in POLYNOMIALS(list(modulus)).factor())
    primes, rest = partial_factorization(r, factors)
    if rest > 1 or not primes:
        problem = (
            f"has a part of {rest.bit_length()} bits that is hard to factor" if rest > 1 else "is 1"
        )
        raise ValueError(
            f"the resultant of M and {text(modulus)} {problem}; choose another M, or pass prime="
        )
    return max(primes)


def main_factor(modulus: Vector) -> Vector:
    """The irreducible factor of E of greatest degree; of X^n + 1, it is Phi_2n."""
    factors = (tuple(map(int, f)) for f, _ in POLYNOMIALS(list(modulus)).factor())
    return max(factors, key=lambda f: (len(f), f))


Shape = Callable[[Random, int], Any]
"""Draws a real polynomial with n coefficients, of any scale."""


def uniform(rng: Random, n: int) -> Any:
    """Line 2 of Algorithm 4."""
    return np.array([rng.uniform(-1, 1) for _ in range(n)])


def flat(rng: Random, n: int) -> Any:
    """One absolute value at all roots of X^n + 1, which keeps rounding errors small."""
    phases = np.array([rng.uniform(0, 2 * np.pi) for _ in range(n // 2)])
    angles = np.pi / n * np.outer(np.arange(n), 2 * np.arange(n // 2) + 1)
    return np.cos(angles + phases).sum(axis=1)


def draw_lattices(
    modulus: Vector, bits: int, rng: Random, shape: Shape = uniform, divisor: int = 1
) -> Iterator[Lattice]:
    """Algorithm 4, for primes q of exactly this length with `divisor` dividing q - 1.

    q is the resultant with the main factor of E. Each draw is scaled to give it the right length.
    """
    n, factor = len(modulus) - 1, main_factor(modulus)
    at_roots = np.vander(np.roots([float(c) for c in factor[::-1]]), n, increasing=True)
    with Progress("a search for a prime resultant", unit="polynomials") as progress:
        for _ in range(_DRAWS_PER_BIT * bits * divisor):
            progress.advance()
            real = shape(rng, n)
            size = (bits - rng.random() - np.log2(abs(at_roots @ real)).sum()) / len(at_roots)
            noise = max(0, int(size) - 40)  # the bits that a double does not fill
            polynomial = tuple(
                round(c * 2 ** (size - noise)) << noise | rng.getrandbits(noise) for c in real
            )
            if not is_invertible(polynomial, modulus):
                continue
            q = resultant(polynomial, factor)
            if q.bit_length() == bits and (q - 1) % divisor == 0 and is_prime(q):
                gamma = _root_by_gcd(polynomial, factor, q)
                assert gamma is not None, "an ideal of prime norm has degree one"
                yield Lattice(q, modulus, gamma, shifts(polynomial, modulus))


def coefficient_bits(modulus: Vector, bits: int) -> float:
    """About the length of the coefficients of a polynomial whose prime has this many bits."""
    return bits / (len(main_factor(modulus)) - 1) - log2(len(modulus) - 1) / 2
