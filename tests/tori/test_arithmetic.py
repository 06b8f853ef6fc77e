"""Every back end against Sage's own field arithmetic."""

from itertools import product
from random import Random

import pytest
from sage.all import GF, Zmod, cyclotomic_value, is_pseudoprime

from cyclotori import Torus
from cyclotori.fields import exponentiators
from cyclotori.fields.default_field import coordinates
from cyclotori_experiments import primes
from cyclotori_native.kernel import to_words


def prime_below(bound, residue, modulus):
    start = bound - 1 - (bound - 1 - residue) % modulus
    return next(p for p in range(start, 0, -modulus) if is_pseudoprime(p))


# For T_6, the largest primes of some layouts, where the bounds are tightest, and the next ones up.
SHAPES = [
    (6, prime_below(2**29 // 18, 2, 9)),
    (6, prime_below(2**64, 5, 9)),
    (6, prime_below(2**174 // 18 - 2**150, 2, 9)),
    (6, prime_below(2**174 // 18 - 2**150, 5, 9)),
    (6, prime_below(2**170, 2, 9)),
    (6, prime_below(2**348 // 18 - 2**320, 2, 9)),
    (6, prime_below(2**532 // 18 - 2**505, 2, 9)),
    (6, prime_below(2**520 // 18 - 2**490, 5, 9)),
    (6, prime_below(2**1024, 5, 9)),
    (6, prime_below(2**100, 1, 9)),
    (2, prime_below(2**50, 1, 12)),
    (2, prime_below(2**128, 5, 12)),
    (2, prime_below(2**512, 3, 4)),
    (2, prime_below(2**512, 1, 120120)),
    (2, prime_below(2**600, 5, 12)),
    (1, 2**127 - 1),
    (1, 3**7),
    (3, 2**89 - 1),
    (5, 2**8),
    (6, 2**31),
    (12, 2**64 - 59),
    (30, 2229155309),
    (30, 2527138379),
    (30, primes.TORI_TABLE_3[0][0]),
    (6, 101**5),
    (16, prime_below(2**32, 1, 17)),
    (36, prime_below(2**32, 2, 37)),
    (36, prime_below(2**64, 2, 37)),
    (10, prime_below(2**32, 2, 11)),
    (10, prime_below(2**64, 2, 11)),
    (9, prime_below(2**33, 2, 19) ** 2),
    (4, 3),
    (2, 101**6),
]


def shape_id(shape):
    return f"T{shape[0]}-{shape[1].bit_length()}bits-{shape[1] % 36}"


@pytest.mark.parametrize("shape", SHAPES, ids=shape_id)
def test_random_elements(backend, shape):
    (n, q), rng = shape, Random(1)
    torus = Torus(n, q)
    order = int(torus.order())
    assert order == cyclotomic_value(n, q)
    g, h = torus.random_element(), torus.random_element()
    x, y = g.lift(), h.lift()
    assert x**order == 1
    assert torus(x) == g
    assert [(g * h).lift(), (g / h).lift(), (~g).lift()] == [x * y, x / y, 1 / x]
    assert [g.frobenius(k).lift() for k in (-1, 0, 1, n + 1)] == [
        x**q ** (k % n) for k in (-1, 0, 1, 1)
    ]
    for e in [0, 1, 2, -1, -5, order - 1, order, order + 3, -7 * order - 2, 2**64, q, 2**64 - 1]:
        assert (g**e).lift() == x**e, e
        assert (torus.one() ** e).is_one()
    a, b = rng.randrange(order), -rng.randrange(order)
    single, double = torus(x**a), torus(x**a * y**b)
    for method in torus.power_methods():
        assert torus.power(g, a, method) == single, method
        assert torus.multi_power([g, h], [a, b], method) == double, method
    assert torus.fixed_base(g).power(a) == single


@pytest.mark.parametrize("shape", SHAPES, ids=shape_id)
def test_products_of_extreme_field_elements(backend, shape):
    torus, rng = Torus(*shape), Random(2)
    arithmetic, field = torus._arithmetic, torus.field()
    p, degree = arithmetic.p, arithmetic.degree
    edges = [0, 1, p - 1, p // 2, (1 << p.bit_length() - 1) - 1]
    if p > 2:  # residues whose Montgomery forms are near p/2 or -p/2, for each likely radix
        radices = [
            width * count for width in (28, 29, 32, 52, 59, 60, 61, 64) for count in range(1, 40)
        ]
        near = [0, *(r for r in radices if 0 <= r - p.bit_length() <= 128)]
        halves = [p // 2 * pow(2, -r, p) % p for r in near]
    for trial in range(60):
        pool = edges if trial % 2 or p == 2 else [(half := rng.choice(halves)), p - half]
        pool = pool if trial % 3 else [rng.choice(pool)]  # then every term has the same sign
        a, b = (
            arithmetic.from_stored(to_words(rng.choices(pool, k=degree), arithmetic.words))
            for _ in range(2)
        )
        x, y, k = arithmetic.decode(a), arithmetic.decode(b), rng.randrange(degree)
        expected = x * (field(y).frobenius(k) if degree > 1 else y)
        assert arithmetic.coordinates(arithmetic.multiply(a, b, k)) == coordinates(expected), (
            x,
            y,
            k,
        )


@pytest.mark.parametrize(
    ("n", "q"),
    [
        (1, 2),
        (1, 3),
        (1, 4),
        (2, 2),
        (2, 3),
        (2, 5),
        (2, 7),
        (2, 13),
        (2, 9),
        (3, 2),
        (3, 4),
        (4, 3),
        (6, 2),
        (6, 3),
        (6, 5),
        (8, 2),
    ],
)
def test_whole_tiny_fields(backend, n, q):
    torus = Torus(n, q)
    order = int(torus.order())
    members = [x for x in torus.field() if x**order == 1]
    assert [x for x in torus.field() if x in torus] == members
    assert len(members) == order
    assert {g.lift() for g in torus} == set(members)
    for x, y in product(members, repeat=2):
        assert (torus(x) * torus(y)).lift() == x * y
    for x in members:
        g, exponents = torus(x), range(-2, order + 2)
        expected = [torus(x**e) for e in exponents]
        assert g.order() == x.multiplicative_order()
        assert list(map(torus.fixed_base(g).power, exponents)) == expected
        for method in torus.power_methods():
            assert torus.powers([g] * len(exponents), exponents, method) == expected, (x, method)
        assert all(h.log(g) == e % g.order() for e, h in zip(exponents, expected))


@pytest.mark.parametrize(
    ("n", "q", "l"),
    [(6, 11, 37), (6, 11, 3), (30, 5, 7621), (10, 9, 1181), (9, 8, 262657), (2, 41, 7)],
)
def test_every_method_on_small_subgroups(backend, n, q, l):
    group, rng = Torus(n, q).subgroup(l), Random(l)
    g = group.gen()
    for _ in range(40):
        logs, exponents = ([rng.randrange(l) for _ in range(3)] for _ in range(2))
        expected = g.lift() ** sum(a * b for a, b in zip(logs, exponents))
        bases = [g**log for log in logs]
        for method in group.power_methods():
            assert group.multi_power(bases, exponents, method).lift() == expected, (
                method,
                logs,
                exponents,
            )


def test_a_repeated_base_does_not_confuse_the_joint_forms(backend):
    torus = Torus(2, 1019)
    g = torus.gen()
    assert all(
        torus.multi_power([g, g], [a, b], "jsf") == g ** (a + b)
        for a, b in product(range(20), repeat=2)
    )


def test_the_vectors(backend, data):
    for case in data("stam_lenstra.json")["sextic"]:
        group = Torus(6, case["p"]).subgroup(case["l"])
        z = group.field().gen()
        elements = {
            key: group(z * group.field()(case[key]))
            for key in ("g", "h", "g_inverse", "g_m", "g_m_h_n")
            if key in case
        }
        g = elements["g"]
        assert (~g, g ** case["m"]) == (elements["g_inverse"], elements["g_m"])
        if "h" in case:
            product = group.multi_power([g, elements["h"]], [case["m"], case["n"]], "jsf")
            assert product == elements["g_m_h_n"]


@pytest.mark.parametrize(
    ("n", "q", "l"), [(2, *primes.T2_512), (6, *primes.T6_170)], ids=["t2", "t6"]
)
def test_batches_and_many_bases(n, q, l):
    group, rng = Torus(n, q).subgroup(l), Random(3)
    g = group.gen()
    logs, exponents = ([rng.randrange(-l, l) for _ in range(500)] for _ in range(2))
    bases = list(map(group.fixed_base(g).power, logs))
    assert group.powers(bases, exponents) == [g ** (a * b) for a, b in zip(logs, exponents)]
    assert group.multi_power(bases, map(Zmod(l), exponents)) == g ** sum(
        a * b for a, b in zip(logs, exponents)
    )
    assert (group.powers([], []), group.multi_power([], [])) == ([], group.one())


def test_long_powers_are_driven_from_python(monkeypatch):
    monkeypatch.setattr(exponentiators, "LONGEST_CALL_NS", 0)
    torus = Torus(6, 1000000007)
    g = torus.random_element()
    assert type(torus._exponentiator(None)) is exponentiators.Exponentiator
    assert (g ** -(10**17)).lift() == g.lift() ** -(10**17)
    assert torus.fixed_base(g).power(10**17) == g**10**17


def test_degree_210():
    torus = Torus(210, 2**31 - 1)
    g = torus.random_element()
    assert (g ** (3**900)).lift() == g.lift() ** 3**900
    assert g.trace(30).parent().degree() == 30


@pytest.mark.parametrize(("n", "q"), [(6, 11), (2, 2**61 - 1), (6, 4), (3, 25), (1, 49), (1, 7)])
def test_in_the_users_own_field(backend, n, q):
    field = GF(q**n, "a", modulus="random")
    torus, default = Torus(n, q, field=field), Torus(n, q)
    assert torus.field() is field
    assert torus.backend() == default.backend()
    x = field.multiplicative_generator() ** ((q**n - 1) // torus.order())
    g = torus(x)
    assert g.lift() == x
    assert (g**77 * g.frobenius()).lift() == x ** (77 + q)
    assert torus.subfield(1)[1](g.trace()) == sum(x**q**i for i in range(n))
    if field.degree() > 1:
        root = min(
            default.field().modulus().roots(field, multiplicities=False),
            key=lambda r: r.to_integer(),
        )
        assert torus.gen().lift() == default.gen().lift().polynomial()(root)


def test_which_back_end_a_shape_gets(backend):
    assert [Torus(6, q).backend() for q in (2229155309, 2**127 + 45)] == [backend] * 2
    assert Torus(2, 13).backend() == backend.replace("ifma", "avx2")
    assert Torus(5, 11).backend() == ("sage" if backend == "sage" else "flint")
