"""Generated C against Python's integers, in every layout and at the edge of its bounds."""

from functools import partial
from itertools import product
from random import Random

import pytest
from sage.all import previous_prime

from cyclotori.formulas.recipes import sextic_recipes
from cyclotori.formulas.tracer import evaluate, trace
from cyclotori_native import cpu
from cyclotori_native.generator import Recipe, Routine, Source
from cyclotori_native.kernel import Call, from_words, to_words, word_count
from cyclotori_native.layouts import Layout, limbs_fit, signed_layout, values_fit
from cyclotori_native.lowering import Weights, lower

BEST = cpu.available_backends()[0]


def mixed(a, b, c, doublings=12):
    """Every operation, with sums long enough to need refreshing."""
    heavy, wide = a, a * b
    for _ in range(doublings):
        heavy, wide = heavy + heavy - c, wide + wide - b**2
    return heavy * wide - 7, -(a * c), 1000003 * b - 5 * a, a, (a - b) ** 3 + c / 11, 4, b, b


def random_formula(seed, steps):
    def function(*values):
        rng, values = Random(seed), list(values)
        for _ in range(steps):
            x, y, k = values[-1], rng.choice(values[-12:]), rng.randint(-20, 20)
            values.append(rng.choice([x + y, x - y, y - x, x * y, k * x + y, k - x, x * x + y]))
        return tuple(values[-5:])

    return function


def recipe_of(function, inputs):
    program = trace(function, inputs)
    defines = (("CT_INPUTS", inputs), ("CT_OUTPUTS", len(program.outputs)))
    return Recipe("test", "formula.c", (Routine("formula", program, (inputs,)),), defines)


def edge_values(layout, p):
    """Residues whose Montgomery forms are extreme, and extreme residues."""
    half_limbs = sum(1 << layout.bits * (i + 1) - 1 for i in range(layout.count - 1))
    top = (p // 2 >> layout.bits * (layout.count - 1)) << layout.bits * (layout.count - 1)
    forms = [
        1,
        p - 1,
        p // 2,
        p // 2 + 1,
        top - half_limbs,
        half_limbs - top,
        (1 << p.bit_length() - 1) - 1,
    ]
    return [0, 1, p - 1, *(form * pow(layout.radix, -1, p) % p for form in forms)]


def check(recipe, layout, p, backend=BEST, one_in=1):
    program, words, rng = recipe.routines[0].program, word_count(p), Random(p)
    kernel = Source(recipe, layout).load(backend, p)
    randoms = [[rng.randrange(p) for _ in range(3)] for _ in range(100)]
    cases = [*product(edge_values(layout, p), repeat=3), *randoms]
    for values in rng.sample(cases, len(cases) // (one_in + len(program.steps) // 200)):
        call = Call(
            kernel, "ct_evaluate", 8 * words * len(program.outputs), to_words(values, words), n=1
        )
        ring = [Residue(value, p) for value in values]
        expected = evaluate(
            program, ring, lambda c: Residue(c.numerator * pow(c.denominator, -1, p), p)
        )
        assert from_words(call(), words) == [x.value for x in expected], (layout, p, values)


class Residue:
    def __init__(self, value, p):
        self.value, self.p = value % p, p

    def __add__(self, other):
        return Residue(self.value + other.value, self.p)

    def __sub__(self, other):
        return Residue(self.value - other.value, self.p)

    def __mul__(self, other):
        return Residue(self.value * other.value, self.p)

    def __rmul__(self, factor):
        return Residue(self.value * factor, self.p)

    def __neg__(self):
        return Residue(-self.value, self.p)


def previous_odd_unit(bound):
    """Montgomery's arithmetic needs no prime, but `mixed` divides by 11."""
    return next(p for p in range(bound - 1 - bound % 2, 0, -2) if p % 11)


def largest_prime(layout, weights):
    return int(previous_prime(layout.radix // (2 * weights.reduction) * (2**20 - 1) >> 20))


@pytest.mark.parametrize("bits", [20, 100, 160, 400])
@pytest.mark.parametrize("function", [mixed, random_formula(1, 60)], ids=["mixed", "random"])
def test_signed_limbs_at_the_largest_prime_that_they_admit(function, bits):
    recipe = recipe_of(function, 3)
    layout = signed_layout("scalar", recipe.weights(), 1 << bits)
    p = largest_prime(layout, recipe.weights())
    assert values_fit(layout, recipe.weights(), p)
    assert not values_fit(layout, recipe.weights(), p + p // 1000)
    for prime in (p, 13):
        check(recipe, layout, prime)


@pytest.mark.parametrize(
    ("digits", "backend"),
    [*((n, BEST) for n in (6, 7, 8, 9, 10, 15, 16, 17, 24, 25, 48, 49, 70)), (9, "portable")],
)
def test_spread_digits_at_both_ends_of_their_range(digits, backend):
    """Without IFMA this runs on the plain twin. Moduli near powers of 2 carry the furthest."""
    for function in (partial(mixed, doublings=4), random_formula(7 + digits % 4, 60)):
        recipe, layout = recipe_of(function, 3), Layout("spread", digits, 52)
        weights = recipe.weights("spread")
        top = (layout.radix - 1) // (weights.terms << 14)
        assert signed_layout("spread", weights, top + 1).count == digits + 1
        for p in (previous_odd_unit(top + 1), previous_odd_unit(top >> 51)):
            assert signed_layout("spread", weights, p) == layout
            check(recipe, layout, p, backend, one_in=1 if digits < 24 else 7)


@pytest.mark.parametrize(("digits", "terms"), [(6, 169), (24, 41)])
def test_spread_digits_with_the_most_products_that_a_column_holds(digits, terms):
    def sum_of(count):
        return recipe_of(lambda a, b, c: (sum([a * b] * (count - 1), a * c),), 3)

    p = previous_odd_unit(2 ** (52 * digits - 14) // (terms + 1))
    assert not signed_layout("spread", sum_of(terms + 1).weights("spread"), p)
    check(sum_of(terms), signed_layout("spread", sum_of(terms).weights("spread"), p), p)


def test_spread_digits_at_their_greatest_length():
    recipe, p = recipe_of(lambda a, b, c: (a * b - c, c**2 + a * c), 3), 2**16384 - 2**8000 - 1
    check(recipe, signed_layout("spread", recipe.weights("spread"), p), p, one_in=30)


@pytest.mark.parametrize(
    "layout",
    [
        *(Layout("adx", n) for n in range(2, 9)),
        *(Layout(k, n) for k in ("gmp", "division") for n in (1, 3, 9)),
    ],
    ids=str,
)
def test_full_words_at_both_ends_of_their_range(layout):
    if layout.kind == "adx" and BEST not in ("ifma", "avx2"):
        pytest.skip("this processor has no ADX")
    top = 1 << 64 * layout.count
    for p in (previous_prime(top), previous_prime((top >> 64) * 20)):
        check(recipe_of(mixed, 3), layout, int(p))


def test_a_long_formula_is_cut_into_blocks():
    recipe = recipe_of(random_formula(2, 1200), 3)
    p = 2**127 - 1
    for layout in recipe.layouts(BEST, p):
        assert "formula_2(" in Source(recipe, layout).text
        check(recipe, layout, p)


def test_weights_see_cancellation():
    karatsuba = trace(lambda a, b, c, d: ((a + b) * (c + d) - a * c - b * d,), 4)
    assert lower(karatsuba, 8).weights == Weights(factor=2, reduction=2, terms=3)
    assert {recipe.weights()[:2] for recipe in sextic_recipes(5)} == {(6, 9)}


def test_bounds_refuse_what_could_overflow():
    assert limbs_fit(Layout("avx2", 6, 29), Weights(6, 9))
    assert not limbs_fit(Layout("avx2", 6, 29), Weights(8, 9))  # a factor could reach 2^31
    assert not limbs_fit(Layout("avx2", 13, 29), Weights(6, 9))  # a column could reach 2^63
    assert signed_layout("spread", Weights(32, 1, terms=40), 2**1000)
    assert not signed_layout("spread", Weights(33, 1), 2**1000)  # a factor could be negative
    assert not signed_layout("spread", Weights(1, 1, terms=52), 2**1000)  # a column again


def test_stages_that_would_need_a_refresh_are_refused():
    program = trace(lambda a: (16 * a + a + a,), 1)
    recipe = Recipe("heavy", "formula.c", (Routine("stage", program, (1,), staged=True),))
    with pytest.raises(ValueError, match="weight limit"):
        recipe.weights()
