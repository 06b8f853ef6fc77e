"""FLINT, NTL and GMP as peers, each in its best configuration.

A peer gets a sparse modulus, its own power as well as sliding windows of several widths, and the
split of the exponent into base-p digits. Every variant is checked against PARI before it is timed.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice
from random import Random
from typing import Any

from sage.arith.misc import euler_phi
from sage.libs.pari import pari

from cyclotori.exponents.recoding import windows
from cyclotori.fields.default_field import default_modulus, is_irreducible, is_primitive
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call, Kernel, from_words, to_words, word_count

LIBRARIES = ("FLINT", "NTL")
REPEATS = 100
"""Products and squarings are timed in runs of this many."""

PeerJobs = dict[tuple[str, str], list[Call]]
"""The calls for each library and variant."""


class _Operation(IntEnum):
    """As Operation in peers/libraries.cpp."""

    OWN_POWER = 0
    WINDOW_POWER = 1
    PRODUCT = 2
    SQUARE = 3


def _sparse_moduli(p: int, degree: int) -> Iterator[list[int]]:
    for c in range(1, p):
        for linear in (0, 1):
            yield [c, linear, *[0] * (degree - 2), 1]


def peer_modulus(p: int, degree: int) -> list[int]:
    """A sparse modulus for F_{p^degree}; for 1 + X + ... + X^n, its multiple X^(n+1) - 1."""
    default = list(default_modulus(p, degree))
    if sum(map(bool, default)) <= 3:
        return default
    if pari(degree + 1).isprime() and is_primitive(p, degree + 1):
        return [-1, *[0] * degree, 1]
    candidates = islice(_sparse_moduli(p, degree), 20 * degree)
    return next((f for f in candidates if is_irreducible(f, p)), default)


def _expected_exponent(operation: str, exponent: int) -> int:
    return {"product": REPEATS + 1, "square": 1 << REPEATS}.get(operation, exponent)


def _base_p_digits(exponents: Sequence[int], p: int, most: int) -> list[list[int]]:
    parts = 1
    while parts < most and p**parts <= max(exponents):
        parts += 1
    return [[*(e // p**i % p for i in range(parts - 1)), e // p ** (parts - 1)] for e in exponents]


def _variants(
    operation: str, exponents: Sequence[int], p: int, degree: int
) -> Iterator[tuple[str, _Operation, int, list[list[list[int]]]]]:
    """A name, what to run, the size of a table, and each input's rows of digits."""
    if operation != "power":
        yield operation, _Operation[operation.upper()], 0, []
        return
    yield "own power", _Operation.OWN_POWER, 0, []
    splits = {"windows": [[e] for e in exponents]}
    if len((digits := _base_p_digits(exponents, p, int(euler_phi(degree))))[0]) > 1:
        splits["base-p split, windows"] = digits
    for name, split in splits.items():
        for width in range(2, 8 if max(exponents).bit_length() > 600 else 6):
            rows = [[windows(part, width, False) for part in parts] for parts in split]
            yield f"{name} of {width}", _Operation.WINDOW_POWER, 1 << width - 1, rows


def extension_field_jobs(p: int, degree: int, operation: str, exponents: Sequence[int]) -> PeerJobs:
    """FLINT's and NTL's variants of "power", "product" or "square" in F_{p^degree}."""
    source = '#include "peers/libraries.cpp"\n'
    library = load_library("peers", source, libraries=("flint", "ntl", "gmp"), language="c++")
    modulus, words, rng = peer_modulus(p, degree), word_count(p), Random(0)
    size = len(modulus) - 1

    def element(vector: Sequence[int]) -> Any:
        return pari.Mod(pari.Polrev(vector) * pari.Mod(1, p), pari.Polrev(modulus) * pari.Mod(1, p))

    def vector(x: Any) -> list[int]:
        return list(map(int, x.liftall().Vecrev(size)))

    bases = [[rng.randrange(p) for _ in range(size)] for _ in exponents]
    images = [c for x in (element([0, 1]) ** p).powers(size - 1) for c in vector(x)]
    exponent_words = word_count(max(exponents))
    inputs = to_words(
        [p, *(c % p for c in modulus[:-1]), *images, *(c for b in bases for c in b)], words
    )
    inputs += to_words(exponents, exponent_words)
    expected = vector(element(bases[-1]) ** _expected_exponent(operation, exponents[-1]))

    jobs: PeerJobs = {}
    for variant, code, table_size, recoded in _variants(operation, exponents, p, degree):
        rows = [row for input_rows in recoded for row in input_rows]
        length = max(map(len, rows), default=REPEATS)
        digits = to_words(digit for row in rows for digit in row + [0] * (length - len(row)))
        shape = [
            words,
            size,
            len(bases),
            exponent_words,
            len(rows) // len(bases),
            length,
            table_size,
        ]
        rotation = p % size if size > degree else 0
        for number, name in enumerate(LIBRARIES):
            kernel = Kernel(library, to_words([number, code, *shape, rotation]) + inputs + digits)
            calls = jobs[name, variant] = [
                Call(kernel, "ct_run", 8, n=i) for i in range(len(bases))
            ]
            calls[-1]()
            if from_words(Call(kernel, "ct_result", 8 * words * size)(), words) != expected:
                raise ArithmeticError(f"the peer {name} ({variant}) gives a wrong result")
    return jobs


def residue_ring_jobs(modulus: int, operation: str, exponents: Sequence[int]) -> PeerJobs:
    """GMP's "power", "product" or "square" modulo an integer."""
    words, rng = word_count(modulus), Random(0)
    library = load_library("gmp", '#include "peers/gmp.c"\n')
    kernel = Kernel(library, to_words([words]) + to_words([modulus], words))
    calls = []
    for e in exponents:
        base = to_words([x := rng.randrange(modulus)], words)
        if operation == "power":
            call = Call(
                kernel, "ct_power", len(base), base, to_words([e], word_count(e)), word_count(e)
            )
        else:
            call = Call(
                kernel,
                "ct_repeat",
                len(base),
                base,
                base if operation == "product" else None,
                REPEATS,
            )
        if from_words(call(), words) != [pow(x, _expected_exponent(operation, e), modulus)]:
            raise ArithmeticError("the peer GMP gives a wrong result")
        calls.append(call)
    return {("GMP", "mpz_powm" if operation == "power" else operation): calls}


def field_jobs(p: int, degree: int, operation: str, exponents: Sequence[int]) -> PeerJobs:
    if degree == 1:
        return residue_ring_jobs(p, operation, exponents)
    return extension_field_jobs(p, degree, operation, exponents)
