"""Sieve Phi_n(q) along a progression of q. The kernel is sieve.c; NumPy gives the same places."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from math import gcd, log2
from typing import NamedTuple

import numpy as np
from sage.libs.pari import pari
from sage.rings.integer import Integer

from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import (
    Call,
    Kernel,
    compiled_or_none,
    from_signed_words,
    to_words,
    word_count,
)

_COMPOSITE_BOUND = 1 << 12


class Segment(NamedTuple):
    """q = first + k step for k below `length`. Keep up to `most` places of these levels."""

    first: int
    step: int
    length: int
    lowest: int
    highest: int
    most: int


def cyclotomic_roots(n: int, p: int) -> list[int]:
    """The elements of order n modulo a prime p = 1 mod n."""
    cofactors = [n // int(r) for r in Integer(n).prime_divisors()]
    powers = (pow(base, (p - 1) // n, p) for base in count(1))
    root = next(z for z in powers if all(pow(z, e, p) != 1 for e in cofactors))
    return [pow(root, i, p) for i in range(1, n + 1) if gcd(i, n) == 1]


@lru_cache(maxsize=1)
def _kernel(n: int, bound: int, requested: str | None) -> Kernel | None:
    def build(backend: str) -> Kernel:
        library = load_library("sieve", '#include "sieve.c"\n', libraries=("flint", "gmp", "m"))
        return Kernel(library, to_words([n, bound]))

    return compiled_or_none(build, requested)


def _hits_by_numpy(n: int, bound: int, segment: Segment) -> Iterator[tuple[int, int]]:
    first, step, length, lowest, highest, most = segment
    primes = [p for p in map(int, pari.primes([2, max(bound, _COMPOSITE_BOUND)])) if step % p]
    starts = [
        ((root - first) * pow(step, -1, p) % p, p)
        for p in primes
        if p < bound and (p - 1) % n == 0
        for root in cyclotomic_roots(n, p)
    ]
    levels = np.zeros(length, np.uint8)
    for k, p in starts:
        levels[k::p] += round(log2(p))
    for p in (p for p in primes if p < _COMPOSITE_BOUND):
        levels[-first * pow(step, -1, p) % p :: p] = 0
    wanted = np.flatnonzero((levels >= lowest) & (levels <= highest))
    is_kept = np.zeros(length, bool)
    is_kept[wanted[np.argsort(~levels[wanted], kind="stable")[:most]]] = True
    for k, p in starts:
        yield from ((k + int(i) * p, p) for i in np.flatnonzero(is_kept[k::p]))


def sieve(n: int, bound: int, segment: Segment) -> list[tuple[int, list[int]]]:
    """The selected q in order, each with the primes below the bound that divide Phi_n(q)."""
    if kernel := _kernel(n, bound, cpu.requested_backend()):
        words = word_count(max(segment[:2]))
        room = segment.most * (segment.highest // round(log2(n + 1)))  # each prime exceeds n
        request = to_words([*segment[2:], words]) + to_words(segment[:2], words)
        reply = Call(kernel, "ct_sieve", 8 + 16 * room, request, n=room)()
        [total] = from_signed_words(reply[:8])
        pairs = from_signed_words(reply[8 : 8 + 16 * total])
        hits: Iterator[tuple[int, int]] = zip(pairs[::2], pairs[1::2])
    else:
        hits = _hits_by_numpy(n, bound, segment)
    primes = defaultdict(list)
    for k, p in hits:
        primes[segment.first + k * segment.step].append(p)
    return sorted(primes.items())
