"""A number system as C that stands alone."""

from random import Random

from cyclotori.amns.arithmetic import vector_shape
from cyclotori.amns.lattice import Reduction, text
from cyclotori.support.c_text import c_integer, c_lines, c_words, initialiser, macros
from cyclotori_kernels import expand
from cyclotori_native.kernel import word_count

_SELF_TESTS = 8


def standalone_source(reduction: Reduction, rho: int, additions: int) -> str:
    lattice, phi = reduction.lattice, reduction.phi
    p, words, rng = lattice.p, word_count(lattice.p), Random(0)

    def integer(x: int) -> str:
        return c_integer(x % p, words)

    def element(x: int) -> str:
        return f"{{{{{initialiser(lattice.encode(x * phi))}}}, 1}}"

    pairs = [
        (0, 1),
        (p - 1, p - 1),
        *((rng.randrange(p), rng.randrange(p)) for _ in range(_SELF_TESTS)),
    ]
    tests = (initialiser(map(integer, (a, b, a * b, a + b, a - b))) for a, b in pairs)
    unscaled = (pow(lattice.gamma, i, p) * pow(phi, -1, p) for i in range(lattice.n))
    phi_squared = initialiser(lattice.encode(phi**2))
    shape = vector_shape(reduction) | {"TERMS": additions + 1, "WORDS": words}
    return expand(f"""\
/* Arithmetic modulo p in an adapted modular number system, written by cyclotori.
 * E = {text(lattice.modulus)}; rho = {rho}; the worst-case audit passes.
 * p = {p:#x} */
{macros(shape)}#include "amns/elements.h"

static const amns_system SYSTEM = {{{c_lines(map(initialiser, zip(*lattice.rows)))}, \
{c_lines(map(c_words, reduction.negated_inverse.rows()))}, {{{phi_squared}}}}};

static const uint64_t PRIME[WORDS] = {c_integer(p, words)};

/* The integers from 0 to 16. */
static const amns_element DIGITS[17] = {c_lines(map(element, range(17)))};

/* gamma^i/phi modulo p. */
static const uint64_t PLACES[DEGREE][WORDS] = {c_lines(map(integer, unscaled))};

#ifdef AMNS_SELF_TEST
/* a, b, ab, a + b and a - b, computed on integers. */
static const uint64_t TESTS[][5][WORDS] = {c_lines(tests)};
#endif

#include "amns/standalone.c"
""")
