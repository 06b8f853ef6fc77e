"""Choose the arithmetic for a torus: a tuned kernel if its shape has one, else FLINT, else Sage."""

from cyclotori.fields.arithmetic import Arithmetic, KernelArithmetic, SageArithmetic
from cyclotori.fields.default_field import coordinates, default_field, default_modulus
from cyclotori.formulas.recipes import quadratic_recipes, sextic_recipes
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.generator import best_source
from cyclotori_native.kernel import Kernel, compiled_or_none, to_words, word_count


def flint_arithmetic(p: int, degree: int) -> KernelArithmetic:
    words = word_count(p)
    source = "#define CT_ONE_WORD\n" * (words == 1) + '#include "groups/flint.c"\n'
    library = load_library("flint", source, libraries=("flint", "gmp"))
    modulus = [c % p for c in default_modulus(p, degree)[:-1]]
    image = coordinates(default_field(p, degree).gen() ** p)
    parameters = to_words([words, degree]) + to_words([p, *modulus, *image], words)
    return KernelArithmetic(p, degree, "flint", Kernel(library, parameters))


def _tuned_arithmetic(n: int, p: int, backend: str) -> KernelArithmetic | None:
    if n == 2:
        c, b, _ = default_modulus(p, 2)
        recipes = quadratic_recipes(b, c)
    elif n == 6 and p % 9 in (2, 5):
        recipes = sextic_recipes(p % 9)
    else:
        return None
    return KernelArithmetic(p, n, backend, best_source(recipes, backend, p).load(backend, p))


def torus_arithmetic(n: int, p: int, k: int, requested: str | None) -> Arithmetic:
    """The arithmetic for T_n(F_q), q = p^k, on the requested back end or the best below it."""

    def build(backend: str) -> Arithmetic:
        tuned = backend in cpu.TUNED and k == 1 and p > 2 and _tuned_arithmetic(n, p, backend)
        return tuned or flint_arithmetic(p, n * k)

    return compiled_or_none(build, requested) or SageArithmetic(p, n * k)
