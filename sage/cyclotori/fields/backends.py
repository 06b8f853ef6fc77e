"""Choose an arithmetic: a tuned kernel if the shape has one, else FLINT, else Sage."""

from collections.abc import Callable, Sequence
from typing import Any

from cyclotori.fields.arithmetic import Arithmetic, KernelArithmetic, SageArithmetic
from cyclotori.fields.default_field import coordinates, default_field, default_modulus, is_primitive
from cyclotori.fields.maps import LinearMap, least_root, modulus_of
from cyclotori.fields.subfields import frobenius, ninth_root
from cyclotori.fields.word_kernels import long_convolution, word_arithmetic
from cyclotori.formulas import quintic
from cyclotori.formulas.recipes import MOST_LANES, quadratic_recipes, sextic_recipes, tower_recipe
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.generator import Recipe, best_source
from cyclotori_native.kernel import Kernel, compiled_or_none, to_words, word_count

_MOST_TOWER_VECTOR_BITS = {"ifma": 1024, "avx2": 700}


def flint_arithmetic(field: Any) -> KernelArithmetic:
    p = int(field.characteristic())
    words = word_count(p)
    source = "#define CT_ONE_WORD\n" * (words == 1) + '#include "groups/flint.c"\n'
    library = load_library("flint", source, libraries=("flint", "gmp"))
    residues = [p, *modulus_of(field)[:-1], *coordinates(field.gen() ** p)]
    parameters = to_words([words, field.degree()]) + to_words(residues, words)
    return KernelArithmetic(field, "flint", Kernel(library, parameters))


def generated_arithmetic(
    field: Any, backend: str, recipes: Sequence[Recipe], change: Any = None
) -> KernelArithmetic:
    p = int(field.characteristic())
    source = best_source(recipes, backend, p)
    return KernelArithmetic(field, source.backend(backend), source.load(backend, p), change)


def has_tower(p: int) -> bool:
    """Whether F_{p^30} is F_{p^5}[z] in the model of van Dijk et al., Section 5.1."""
    return p % 9 in (2, 5) and p % 11 not in (0, 1, 10)


def tower_bases(p: int) -> tuple[list[Any], Any]:
    """The Gaussian normal basis of F_{p^5}, and z, inside the default field of degree 30."""
    field = default_field(p, 30)
    first = least_root(quintic.MINIMAL_POLYNOMIAL, field)
    places = {k * quintic.PLACE[p % 11] % 5: frobenius(first, k) for k in range(5)}
    return [places[i] for i in range(5)], ninth_root(field)


def tower_arithmetic(p: int, backend: str) -> KernelArithmetic:
    lanes = MOST_LANES[backend] if p.bit_length() <= _MOST_TOWER_VECTOR_BITS.get(backend, 0) else 1
    normal, z = tower_bases(p)
    basis = [b * z**lane for b in normal for lane in range(6)]
    recipe = tower_recipe(p % 9, quintic.PLACE[p % 11], lanes)
    return generated_arithmetic(
        z.parent(), backend, [recipe], LinearMap(list(map(coordinates, basis)), p)
    )


def best_arithmetic(
    field: Any, requested: str | None, tuned: Callable[[str], Arithmetic | None]
) -> Arithmetic:
    """On the requested back end, or the best below it."""

    def build(backend: str) -> Arithmetic:
        may_tune = backend in cpu.TUNED and field.characteristic() > 2
        return (tuned(backend) if may_tune else None) or flint_arithmetic(field)

    return compiled_or_none(build, requested, "ifma") or SageArithmetic(field)


def field_arithmetic(field: Any, requested: str | None) -> Arithmetic:
    """For the whole of a Sage field."""

    def tuned(backend: str) -> Arithmetic | None:
        return word_arithmetic(field, backend) or long_convolution(field, backend)

    return best_arithmetic(field, requested, tuned)


def torus_arithmetic(n: int, p: int, k: int, requested: str | None) -> Arithmetic:
    """For T_n(F_q), q = p^k, in its default field."""
    field = default_field(p, n * k)

    def tuned(backend: str) -> Arithmetic | None:
        if (n, k) == (2, 1):
            c, b, _ = default_modulus(p, 2)
            return generated_arithmetic(field, backend, quadratic_recipes(b, c))
        if (n, k) == (6, 1) and p % 9 in (2, 5):
            return generated_arithmetic(field, backend, sextic_recipes(p % 9))
        is_tower = n * k == 30 and n % 6 == 0 and has_tower(p)
        if is_tower and backend == "ifma" and not is_primitive(p, 31):  # it beats a trinomial there
            return tower_arithmetic(p, backend)
        return word_arithmetic(field, backend) or (
            tower_arithmetic(p, backend) if is_tower else long_convolution(field, backend)
        )

    return best_arithmetic(field, requested, tuned)
