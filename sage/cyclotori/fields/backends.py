"""Choose the arithmetic for a torus: a tuned kernel if its shape has one, else FLINT, else Sage."""

from collections.abc import Sequence
from typing import Any

from sage.libs.pari import pari

from cyclotori.fields.arithmetic import Arithmetic, KernelArithmetic, SageArithmetic
from cyclotori.fields.default_field import coordinates, default_field, default_modulus
from cyclotori.fields.maps import LinearMap, least_root
from cyclotori.fields.subfields import frobenius, powers
from cyclotori.formulas import quintic
from cyclotori.formulas.recipes import quadratic_recipes, sextic_recipes, tower_recipe
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.generator import Recipe, best_source
from cyclotori_native.kernel import Kernel, compiled_or_none, to_words, word_count

_LONGEST_32, _LONGEST_64 = 40, 64  # the lengths for which those kernels' bounds hold
_SHORTEST_TRINOMIAL = 10
_MOST_TRINOMIALS = 2000  # about one in `degree` of them is irreducible
_MOST_TOWER_VECTOR_BITS = 700


def flint_arithmetic(p: int, degree: int) -> KernelArithmetic:
    words = word_count(p)
    source = "#define CT_ONE_WORD\n" * (words == 1) + '#include "groups/flint.c"\n'
    library = load_library("flint", source, libraries=("flint", "gmp"))
    modulus = [c % p for c in default_modulus(p, degree)[:-1]]
    image = coordinates(default_field(p, degree).gen() ** p)
    parameters = to_words([words, degree]) + to_words([p, *modulus, *image], words)
    return KernelArithmetic(p, degree, "flint", Kernel(library, parameters))


def _generated(
    p: int, degree: int, backend: str, recipes: Sequence[Recipe], change: Any = None
) -> KernelArithmetic:
    kernel = best_source(recipes, backend, p).load(backend, p)
    return KernelArithmetic(p, degree, backend, kernel, change)


def has_tower(p: int) -> bool:
    """Whether F_{p^30} is F_{p^5}[z] in the model of van Dijk et al., Section 5.1."""
    return p % 9 in (2, 5) and p % 11 not in (0, 1, 10)


def tower_bases(p: int) -> tuple[list[Any], Any]:
    """The Gaussian normal basis of F_{p^5}, and z, inside the default field of degree 30."""
    field = default_field(p, 30)
    first = least_root(quintic.MINIMAL_POLYNOMIAL, field)
    places = {k * quintic.PLACE[p % 11] % 5: frobenius(first, k) for k in range(5)}
    return [places[i] for i in range(5)], least_root((1, 0, 0, 1, 0, 0, 1), field)


def tower_arithmetic(p: int, backend: str) -> KernelArithmetic:
    lanes = 3 if backend == "avx2" and p.bit_length() <= _MOST_TOWER_VECTOR_BITS else 1
    normal, z = tower_bases(p)
    basis = [b * z ** (half + lane) for half in (0, 3) for b in normal for lane in range(3)]
    recipe = tower_recipe(p % 9, quintic.PLACE[p % 11], lanes)
    return _generated(p, 30, backend, [recipe], LinearMap(list(map(coordinates, basis)), p))


def _word_kernel(name: str, length: int, backend: str, parameters: Sequence[int]) -> Kernel:
    source = f'#define CT_LENGTH {length}\n#include "groups/{name}.c"\n'
    library = load_library(f"{name}-{length}", source, cpu.COMPILER_FLAGS[backend], ())
    return Kernel(library, to_words(parameters))


def trinomial_arithmetic(p: int, degree: int) -> KernelArithmetic | None:
    """On X^degree - X - c, for the least c that makes it irreducible; for AVX2 and p < 2^32."""
    x = pari.Mod(1, p) * pari("x")
    constants = range(1, min(p, _MOST_TRINOMIALS))
    if (c := next((c for c in constants if (x**degree - x - c).polisirreducible()), None)) is None:
        return None
    root = least_root((-c, -1, *[0] * (degree - 2), 1), default_field(p, degree))
    basis = [*powers(root, degree)[1:], c * root**0]
    change = LinearMap(list(map(coordinates, basis)), p)
    images = pari([pari(change.preimage(coordinates(b**p))).Col() for b in basis]).Mat()
    matrices = (images * pari.Mod(1, p)).powers(degree - 1).lift()
    entries = [entry for k in range(1, degree) for column in matrices[k] for entry in column]
    kernel = _word_kernel("trinomial32", degree, "avx2", [p, c, *entries])
    return KernelArithmetic(p, degree, "avx2", kernel, change)


def _tuned_arithmetic(n: int, p: int, k: int, backend: str) -> KernelArithmetic | None:
    degree = n * k
    if (n, k) == (2, 1):
        c, b, _ = default_modulus(p, 2)
        return _generated(p, 2, backend, quadratic_recipes(b, c))
    if (n, k) == (6, 1) and p % 9 in (2, 5):
        return _generated(p, 6, backend, sextic_recipes(p % 9))
    is_optimal = 4 <= degree < _LONGEST_64 and set(default_modulus(p, degree)) == {1}
    fits_32 = backend == "avx2" and p.bit_length() <= 32 and degree + is_optimal <= _LONGEST_32
    if fits_32 and is_optimal:
        return KernelArithmetic(
            p, degree, backend, _word_kernel("convolution32", degree + 1, backend, [p])
        )
    if (
        fits_32
        and degree >= _SHORTEST_TRINOMIAL
        and p > _MOST_TRINOMIALS
        and (found := trinomial_arithmetic(p, degree))
    ):
        return found
    if is_optimal and p.bit_length() <= 64:
        return KernelArithmetic(
            p, degree, backend, _word_kernel("convolution64", degree + 1, backend, [p])
        )
    if degree == 30 and n % 6 == 0 and has_tower(p):
        return tower_arithmetic(p, backend)
    return None


def torus_arithmetic(n: int, p: int, k: int, requested: str | None) -> Arithmetic:
    """The arithmetic for T_n(F_q), q = p^k, on the requested back end or the best below it."""

    def build(backend: str) -> Arithmetic:
        tuned = backend in cpu.TUNED and p > 2 and _tuned_arithmetic(n, p, k, backend)
        return tuned or flint_arithmetic(p, n * k)

    return compiled_or_none(build, requested) or SageArithmetic(p, n * k)
