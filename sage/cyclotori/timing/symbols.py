"""Jobs for residue symbols, and for GMP's Jacobi symbol beside them."""

from collections.abc import Sequence
from random import Random
from struct import unpack
from typing import Any

from sage.arith.misc import kronecker

from cyclotori.characters import algorithms
from cyclotori.characters.rings import Pair
from cyclotori.characters.symbols import split_prime
from cyclotori.support.primes import random_prime
from cyclotori.timing.benchmark import require_kernel
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call, Kernel, from_signed_words, to_words, word_count


def composite_modulus(arithmetic: Any, norm_bits: int, rng: Random) -> Pair:
    """A product of two primes, with a norm of this length."""
    ring = arithmetic._ring
    return ring.multiply(
        *(split_prime(ring, random_prime(norm_bits // 2, rng, 1, 12)) for _ in "pq")
    )


def symbol_job(arithmetic: Any, pairs: Sequence[tuple[Pair, Pair]], algorithm: str) -> list[Call]:
    require_kernel(arithmetic)
    ring = arithmetic._ring
    kernel: Any = algorithms.symbol_kernel(ring.order, cpu.requested_backend())[1]
    calls = [algorithms.symbol_call(kernel, a, b, algorithm) for a, b in pairs]
    expected = algorithms.run(ring, *pairs[0], "basic" if algorithm == "lehmer" else "lehmer")[0]
    if unpack("2q", calls[0]())[0] != (-1 if expected is None else expected):
        raise ArithmeticError(f"the algorithm {algorithm!r} disagrees with another")
    return calls


def jacobi_job(points: Sequence[int], modulus: int, by_gmp: bool = True) -> list[Call]:
    words, library = word_count(modulus), load_library("jacobi", '#include "peers/jacobi.c"\n')
    kernel = Kernel(library, to_words([words]) + to_words([modulus], words))
    entry = "ct_gmp_jacobi" if by_gmp else "ct_plain_jacobi"
    calls = [Call(kernel, entry, 8, to_words([x], word_count(x)), n=word_count(x)) for x in points]
    if any(from_signed_words(call()) != [kronecker(x, modulus)] for call, x in zip(calls, points)):
        raise ArithmeticError("a Jacobi symbol is wrong")
    return calls
