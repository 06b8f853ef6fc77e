"""Lenstra's models of a field, against convolutions of integers and against Sage's own field."""

from itertools import product
from random import Random

import pytest
from sage.all import GF, QQ, PolynomialRing, dumps, latex, loads, matrix
from sage.all import TestSuite as SageSuite

from cyclotori import NormalBasisField, SparseField, Torus, benchmark
from cyclotori_experiments.primes import largest_primitive_prime

SHAPES = [(t, largest_primitive_prime(2**bits, t)) for t in (10, 18, 30, 36) for bits in (32, 64)]
SHAPES += [
    (t, largest_primitive_prime(2**bits, t))
    for t, bits in ((30, 33), (18, 5), (10, 65), (60, 64), (2, 40), (6, 32))
]
# The longest primes that so many digits hold, with IFMA and with AVX2.
SHAPES += [(t, largest_primitive_prime(2**bits, t)) for t, bits in ((30, 96), (12, 397), (4, 1032))]


def convolve(a, b, p):
    size = len(a) + 1
    terms = [
        sum(x * y for i, x in enumerate(a, 1) for j, y in enumerate(b, 1) if (i + j) % size == k)
        for k in range(size)
    ]
    return [(term - terms[0]) % p for term in terms[1:]]


def test_the_vectors(backend, data):
    vectors = data("lenstra.json")
    for case in vectors["onb"]:
        field = NormalBasisField(case["p"], case["t"])
        a, b = field(case["a"]), field(case["b"])
        assert [(a * b).list(), a.frobenius().list(), (~a).list()] == [
            case["ab"],
            case["a_frobenius"],
            case["a_inverse"],
        ]
        assert all(
            field.power(a, case["e"], m).list() == case["a_e"] for m in field.power_methods()
        )
        assert field.power_cost(case["e"], "digits")["products"] == case["weight_e"] - 1
    example = vectors["example_3_3"]
    group = Torus(30, example["p"], field=NormalBasisField(example["p"], 30)).subgroup(example["q"])
    assert group.gen().lift().list() == example["generator"]


@pytest.mark.parametrize(("t", "p"), SHAPES)
def test_extreme_coefficients(backend, t, p):
    field, rng = NormalBasisField(p, t), Random(t)
    # The kernels hold multiples of these powers of two.
    edges = [0, 1, p - 1, p // 2, p // 2 + 1, *(-pow(2, -r, p) % p for r in (52, 104, 128))]
    vectors = [[c] * t for c in edges] + [[c, 0] * (t // 2) for c in edges]
    vectors += [[rng.choice(edges[3:5]) for _ in range(t)] for _ in range(3)]
    # The kernels work in the power basis, so those coordinates are made extreme too.
    elements = [*map(field, vectors), *map(field.from_power_basis, vectors)]
    for x in elements:
        y = rng.choice(elements)
        assert (x * y).list() == convolve(x.list(), y.list(), p), (x, y)
        assert (x**2).list() == (x * x).list() == convolve(x.list(), x.list(), p), x
        assert (x - y).list() == [(a - b) % p for a, b in zip(x.list(), y.list())]
    x, e = elements[-1], rng.getrandbits(400)
    assert (x**e).lift() == x.lift() ** e


@pytest.mark.parametrize("t", [10, 18, 30, 36])
def test_which_back_end_a_prime_gets(backend, t):
    word, longer = (NormalBasisField(largest_primitive_prime(2**bits, t), t) for bits in (64, 65))
    assert (word.backend(), longer.backend()) == (backend, backend.replace("portable", "flint"))


def test_a_prime_past_the_longest_convolution_runs_on_flint(backend):
    field = NormalBasisField(largest_primitive_prime(2**1033, 4), 4)
    assert field.backend() == ("sage" if backend == "sage" else "flint")


MODELS = {
    "normal": lambda: NormalBasisField(SHAPES[4][1], 30),
    "long normal": lambda: NormalBasisField(largest_primitive_prime(2**100, 4), 4),
    "quadratic": lambda: NormalBasisField(SHAPES[3][1], 18).extension(2),
    "cubic": lambda: NormalBasisField(13, 10).extension(3),
    "quartic": lambda: NormalBasisField(3, 4).extension(4),
    "trinomial": lambda: SparseField(2**32 - 5, 16),
    "sparse": lambda: SparseField(2**61 - 1, 7),
    "binary": lambda: SparseField(2, 8),
}


@pytest.mark.parametrize("model", MODELS)
def test_a_model_is_its_sage_field(backend, model):
    field = MODELS[model]()
    SageSuite(field).run(raise_on_failure=True)
    x, y, p, order = (
        field.random_element(),
        field.random_element(),
        field.characteristic(),
        field.order(),
    )
    a, b = x.lift(), y.lift()
    assert [z.lift() for z in (x + y, x - y, -x, x * y, x / y, 3 * x + 1)] == [
        a + b,
        a - b,
        -a,
        a * b,
        a / b,
        3 * a + 1,
    ]
    assert all(x.frobenius(k).lift() == a.frobenius(k % field.degree()) for k in (-1, 1, 2, 3))
    assert all(x.inverse(method).lift() == 1 / a for method in ("norm", "euclid", "power"))
    for e in (0, 1, -1, p, order - 2, order - 1, order, -(3**700)):
        assert (x**e).lift() == a**e
    assert all(field.power(x, 3**200, m).lift() == a**3**200 for m in field.power_methods())
    assert (
        field(a)
        == field(x.list())
        == field.from_power_basis(x.power_basis_list())
        == loads(dumps(x))
        == x
    )
    assert (x.norm(), x.trace()) == (a.norm(), a.trace())
    assert (field(5) == 5, hash(field(1))) == (True, hash(1))
    assert latex(x)


@pytest.mark.parametrize(("p", "t"), [(2, 2), (5, 2), (2, 4), (3, 4), (3, 6), (2, 10)])
def test_whole_tiny_fields(backend, p, t):
    field = NormalBasisField(p, t)
    elements = [field(list(vector)) for vector in product(range(p), repeat=t)][:100]
    assert len(set(field)) == p**t
    for x in elements:
        assert all((x * y).list() == convolve(x.list(), y.list(), p) for y in elements[::7])
        assert x ** (p**t - 1) == int(bool(x))
        assert x**0 == 1
        if x:
            assert all(x * x.inverse(method) == 1 for method in ("norm", "euclid", "power"))


def test_sage_builds_on_it():
    field = NormalBasisField(13, 10)
    x, t = field.gen() + 1, PolynomialRing(field, "t").gen()
    assert ((t - x) * (t + x))(x) == 0
    assert matrix(field, [[x, 1], [0, x]]).det() == x**2
    assert field(QQ((1, 2))) * 2 == GF(13)(3) * field(9) == 1
    assert field(GF((13, 10), "a", modulus=[1] * 11).gen()) == field.gen()
    assert latex(field.gen() ** 2) == r"\alpha^{2}"
    assert benchmark([field], seconds=0, peers=False).column("ns")[0] > 0


@pytest.mark.parametrize(
    ("n", "k", "p", "t"),
    [
        (30, 1, SHAPES[4][1], 30),
        (6, 1, 5, 6),
        (2, 1, 11, 2),
        (4, 1, 2, 4),
        (5, 2, 13, 10),
        (18, 1, SHAPES[3][1], 18),
    ],
)
def test_a_torus_inside_it(backend, n, k, p, t):
    field = NormalBasisField(p, t)
    torus = Torus(n, p**k, field=field)
    SageSuite(torus).run(raise_on_failure=True)
    g = torus.random_element()
    x = g.lift()
    assert (torus.field(), x.parent(), x ** torus.order()) == (field, field, 1)
    assert (torus(x), torus(x.list()), field(g), (g**12345).lift()) == (g, g, x, x**12345)
    assert torus.subfield(1)[1](g.trace()) == sum(x.frobenius(k * i) for i in range(n))
    assert torus.unpack(torus.pack([g])) == [g]
    assert (field.zero() in torus, field.gen() + 3 in torus) == (
        False,
        (field.gen() + 3) ** torus.order() == 1,
    )


F = NormalBasisField(7, 4)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: NormalBasisField(7, 8), ValueError, r"t \+ 1 = 9 is not prime.*t = 10 works"),
        (
            lambda: NormalBasisField(101, 30),
            ValueError,
            "not primitive modulo t . 1 = 31; p = 83 works",
        ),
        (lambda: NormalBasisField(5, 4), ValueError, "not primitive"),
        (lambda: NormalBasisField(9, 4), ValueError, "not prime"),
        (lambda: NormalBasisField(7, 10**6), ValueError, "limit"),
        (lambda: ~F.zero(), ZeroDivisionError, "0 has no inverse"),
        (lambda: F.zero().inverse("euclid"), ZeroDivisionError, "0 has no inverse"),
        (lambda: F.one() / 0, ZeroDivisionError, "0 has no inverse"),
        (lambda: F.zero() ** -1, ZeroDivisionError, "0 has no inverse"),
        (lambda: F([1, 2, 3]), ValueError, "4 entries"),
        (lambda: F([1, 2, 3, 0.5]), TypeError, "must be an integer"),
        (lambda: F("1"), TypeError, "neither"),
        (lambda: F(GF(7**4, "a").gen()), TypeError, "sage_field"),
        (lambda: F.gen() * NormalBasisField(13, 4).gen(), TypeError, "unsupported operand"),
        (lambda: F.gen() ** 0.5, TypeError, "must be an integer"),
        (lambda: F.gen().inverse("fast"), ValueError, "'norm', 'euclid', 'power'"),
        (lambda: F.extension(7), ValueError, "7 does not divide"),
        (lambda: F.extension(9), ValueError, "limit"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()
