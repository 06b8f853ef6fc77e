"""The algorithms of Monnerat, Oswald and Vaudenay, Section 4, as corrected, and their kernel.

Each returns the exponent of theta in the symbol of a modulo b, or None if they share a factor, and
its number of reductions or subtractions. b is prime to the ramified prime.
"""

from collections.abc import Callable
from functools import cache, partial
from struct import pack, unpack

from cyclotori.characters.rings import ONE, ZERO, Pair, Ring, Split
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call, Kernel, compiled_or_none

Outcome = tuple[int | None, int]


def basic(ring: Ring, a: Pair, b: Pair) -> Outcome:
    """Algorithm 1."""
    b, t, iterations = ring.split(b).primary, 0, 0
    while b != ONE:
        a, iterations = ring.reduce(a, b), iterations + 1
        if a == ZERO:
            return None, iterations
        parts = ring.split(a)
        t += ring.supplement(parts, b) + ring.reciprocity(parts.primary, b)
        a, b = b, parts.primary
    return t % ring.order, iterations


def damgard_frandsen(
    ring: Ring, a: Pair, b: Pair, approximate: bool = False, mixed: bool = False
) -> Outcome:
    """Algorithm 2. Norms only choose the operand to shrink, so they may be approximate."""
    size = ring.approximate_norm if approximate else ring.norm
    b, t, iterations = ring.split(b).primary, 0, 0
    if b == ONE:
        return 0, 0
    if (a := ring.reduce(a, b) if mixed else a) == ZERO:
        return None, 0
    while True:
        parts = ring.split(a)
        a, t = parts.primary, t + ring.supplement(parts, b)
        if size(a) < size(b):
            a, b, t = b, a, t + ring.reciprocity(a, b)
        if a == b:
            return (t % ring.order if a == ONE else None), iterations
        a, iterations = (a[0] - b[0], a[1] - b[1]), iterations + 1


def euclid(ring: Ring, a: Pair, b: Pair) -> Outcome:
    """The law behind characters/lehmer.h, a step at a time: it removes no factor."""
    conductor, t, iterations = ring.order**2, 0, 0

    def parts_of_class(z: Pair) -> Split:
        x, y = z[0] % conductor, z[1] % conductor
        return ring.split((x, y) if x or y else (conductor, 0))

    while b != ZERO:
        a, b, iterations = b, ring.reduce(a, b), iterations + 1
        old, new = parts_of_class(a), parts_of_class(b)
        t += ring.supplement(new, old.primary) - ring.supplement(old, new.primary)
        t += ring.reciprocity(new.primary, old.primary)
    return (t % ring.order if ring.norm(a) == 1 else None), iterations


ALGORITHMS: dict[str, Callable[[Ring, Pair, Pair], Outcome]] = {
    "lehmer": euclid,
    "basic": basic,
    "damgard-frandsen": damgard_frandsen,
    "damgard-frandsen-approximate": partial(damgard_frandsen, approximate=True),
    "mixed": partial(damgard_frandsen, mixed=True),
}
"""In the order of characters/symbols.c."""
_NUMBERS = {name: number for number, name in enumerate(ALGORITHMS)}


@cache
def symbol_kernel(order: int, requested: str | None) -> tuple[str, Kernel | None]:
    def build(backend: str) -> tuple[str, Kernel]:
        backend = backend if backend in cpu.TUNED else "portable"
        source = f'#define ORDER {order}\n#include "characters/symbols.c"\n'
        flags = (*cpu.COMPILER_FLAGS[backend], "-Wno-psabi")
        return backend, Kernel(load_library(f"symbol-{order}", source, flags), b"")

    return compiled_or_none(build, requested) or ("sage", None)


def symbol_call(kernel: Kernel, a: Pair, b: Pair, algorithm: str) -> Call:
    values = (*a, *b)
    sizes = [(c.bit_length() + 63) // 64 for c in values]
    words = b"".join([abs(c).to_bytes(8 * size, "little") for c, size in zip(values, sizes)])
    signed = pack("4q", *[-size if c < 0 else size for c, size in zip(values, sizes)])
    return Call(kernel, "ct_symbol", 16, words, signed, _NUMBERS[algorithm])


def run(ring: Ring, a: Pair, b: Pair, algorithm: str = "lehmer") -> Outcome:
    if not (kernel := symbol_kernel(ring.order, cpu.requested_backend())[1]):
        return ALGORITHMS[algorithm](ring, a, b)
    exponent, iterations = unpack("2q", symbol_call(kernel, a, b, algorithm)())
    return (None if exponent < 0 else exponent), iterations
