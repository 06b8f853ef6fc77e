"""The hand-written kernels for a field of middling degree over an odd prime of few words."""

from collections.abc import Sequence
from typing import Any

from sage.libs.pari import pari

from cyclotori.fields.arithmetic import KernelArithmetic
from cyclotori.fields.default_field import coordinates, is_irreducible
from cyclotori.fields.maps import LinearMap, least_root, modulus_of
from cyclotori.fields.subfields import powers
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Kernel, from_words, to_words, word_count

_LONGEST_32, _LONGEST_64 = 40, 64  # the lengths for which those kernels' bounds hold
_LONG_DIGITS = {"ifma": (52, 20), "avx2": (27, 15)}  # their bits, and the most in a residue
_SHORTEST_TRINOMIAL = 10
_MOST_TRINOMIALS = 2000  # about one in `degree` of them is irreducible


def least_trinomial(p: int, degree: int) -> tuple[int, ...] | None:
    """The irreducible X^degree - X - c with the least c > 0, if that is small."""
    trinomials = ((-c, -1, *[0] * (degree - 2), 1) for c in range(1, min(p, _MOST_TRINOMIALS)))
    return next((f for f in trinomials if is_irreducible(f, p)), None)


def _kernel(
    name: str, length: int, backend: str, parameters: Sequence[int], parts: int = 1
) -> Kernel:
    source = f'#define CT_LENGTH {length}\n#define CT_PARTS {parts}\n#include "groups/{name}.c"\n'
    library = load_library(
        f"{name}-{length}", source, (*cpu.COMPILER_FLAGS[backend], "-Wno-psabi"), ()
    )
    return Kernel(library, to_words(parameters))


def ifma_convolution(p: int, length: int, backend: str) -> Kernel:
    """On another back end it runs on the plain twin of IFMA."""
    return _kernel("convolution52", length, backend, [p], 1 + (p.bit_length() > 32))


def _is_optimal(field: Any) -> bool:
    return 4 <= field.degree() < _LONGEST_64 and set(modulus_of(field)) == {1}


def long_convolution(field: Any, backend: str) -> KernelArithmetic | None:
    """For an optimal normal basis over a prime of several words."""
    if backend not in _LONG_DIGITS or not _is_optimal(field):
        return None
    p, length = int(field.characteristic()), int(field.degree()) + 1
    bits, most = _LONG_DIGITS[backend]
    if (digits := -(-(p.bit_length() + 8) // bits)) > most:
        return None
    words = word_count(p)
    residues = from_words(to_words([p, pow(2, 2 * digits * bits, p)], words), 1)
    kernel = _kernel("convolution_long", length, backend, [words, p % length, *residues], digits)
    return KernelArithmetic(field, backend, kernel)


def _trinomial_arithmetic(field: Any) -> KernelArithmetic | None:
    p, degree = int(field.characteristic()), int(field.degree())
    if (trinomial := least_trinomial(p, degree)) is None:
        return None
    c, root = -trinomial[0], least_root(trinomial, field)
    basis = [*powers(root, degree)[1:], field(c)]
    change = LinearMap(list(map(coordinates, basis)), p)
    images = pari([pari(change.preimage(coordinates(b**p))).Col() for b in basis]).Mat()
    matrices = (images * pari.Mod(1, p)).powers(degree - 1).lift()
    entries = [entry for k in range(1, degree) for column in matrices[k] for entry in column]
    return KernelArithmetic(
        field, "avx2", _kernel("trinomial32", degree, "avx2", [p, c, *entries]), change
    )


def word_arithmetic(field: Any, backend: str) -> KernelArithmetic | None:
    """The fastest of the kernels for a prime of one word, if any applies."""
    p, degree = int(field.characteristic()), int(field.degree())
    is_optimal = _is_optimal(field)
    if backend == "ifma" and is_optimal and p.bit_length() <= 64:
        return KernelArithmetic(field, backend, ifma_convolution(p, degree + 1, backend))
    backend = backend.replace("ifma", "avx2")
    if backend == "avx2" and p.bit_length() <= 32 and degree + is_optimal <= _LONGEST_32:
        if is_optimal:
            return KernelArithmetic(
                field, backend, _kernel("convolution32", degree + 1, backend, [p])
            )
        if degree >= _SHORTEST_TRINOMIAL and p > _MOST_TRINOMIALS:
            return _trinomial_arithmetic(field)
    if is_optimal and p.bit_length() <= 64:
        return KernelArithmetic(field, backend, _kernel("convolution64", degree + 1, backend, [p]))
    return None
