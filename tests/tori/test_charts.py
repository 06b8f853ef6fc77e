"""Compression on every point of tiny fields, against the definitions, and on stored vectors."""

from itertools import product

import pytest
from sage.all import GF, euler_phi, latex

from cyclotori import BirationalChart, Ceilidh, Formula, GenericTorus, MissingPoint, Torus
from cyclotori.fields.backends import tower_bases
from cyclotori.formulas import birational, ceilidh, quintic
from cyclotori_experiments import primes


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except MissingPoint:
        return None


def whole_chart(torus, method=None):
    """Every element that has coordinates, by its coordinates; the two directions must agree."""
    forward = {g: attempt(torus.compress, g, method) for g in torus}
    plane = product(torus.base_field(), repeat=torus.dimension())
    backward = {v: g for v in plane if (g := attempt(torus.decompress, v, method)) is not None}
    assert {v: g for g, v in forward.items() if v is not None} == backward
    assert len(backward) == sum(v is not None for v in forward.values())
    return backward


@pytest.mark.parametrize(
    ("n", "q"), [*((6, q) for q in (2, 3, 4, 5, 7, 8, 9, 11, 13)), (12, 2), (12, 3), (18, 2)]
)
def test_the_chart_of_t6_is_total(backend, n, q):
    torus = Torus(n, q)
    assert len(whole_chart(torus)) == torus.order()


@pytest.mark.parametrize(
    ("n", "q", "missed"),
    [
        (1, 2, 0),
        (1, 9, 0),
        (2, 2, 1),
        (2, 9, 1),
        (2, 13, 1),
        (4, 3, 1),
        (3, 2, 3),
        (3, 4, 5),
        (3, 9, 10),
        (5, 3, 40),
        (9, 2, 9),
        (10, 5, 21),
    ],
)
def test_other_charts_miss_few_points(n, q, missed):
    assert len(whole_chart(Torus(n, q))) == Torus(n, q).order() - missed


@pytest.mark.parametrize(("n", "q"), [(10, 2), (10, 3), (10, 4), (14, 2), (15, 2), (20, 2)])
def test_charts_with_two_primes_in_small_characteristic(n, q):
    assert len(whole_chart(Torus(n, q))) > Torus(n, q).order() / 4


@pytest.mark.parametrize(
    ("n", "q"),
    [
        (2, primes.T2_512[0]),
        (2, 3**40),
        (6, primes.T6_170[0]),
        (6, 2**127 - 1),
        (6, 2**31),
        (6, 3**11),
        (7, 2**61 - 1),
        (35, 2**31 - 1),
        (36, 1000003),
        (10, 101**3),
    ],
    ids=lambda value: str(value)[-6:],
)
def test_round_trips_in_large_fields(backend, n, q):
    torus = Torus(n, q)
    g = torus.random_element()
    v = torus.compress(g)
    assert (len(v), {x.parent() for x in v}) == (euler_phi(n), {torus.base_field()})
    assert torus.decompress(v) == g


def test_the_chart_of_t2_is_the_documented_one():
    for q in (13, 16):
        torus = Torus(2, q)
        z, embedding = torus.field().gen(), torus.subfield(1)[1]
        for c in torus.base_field():
            assert torus.decompress([c]).lift() == (embedding(c) + z) / (embedding(c) + z**q)


def test_the_vectors(backend, data):
    vectors = data("tori.json")
    for method, cases in (
        ("ceilidh", [*vectors["ceilidh"]["small"], *vectors["ceilidh"]["large"]]),
        (None, vectors["nine"]),
    ):
        for field in cases:
            torus = Torus(6, field["q"])
            for case in field.get("cases", [field]):
                g = torus(torus.field().gen() * torus.field()(case["g"]))
                v = tuple(case["v"]) if method else (case["a"], case["d"])
                assert (torus.compress(g, method), torus.decompress(v, method)) == (v, g)


def test_the_papers_theta_on_its_vectors(data):
    """The vectors are in the tower's basis, which lies in our field in any of 30 conjugate ways."""
    for case in data("tori.json")["ceilidh"]["theta"]:
        q = case["q"]
        torus, small = Torus(30, q), Torus(6, q)
        normal, z = tower_bases(q)
        g = sum(c * normal[i % 5] * z ** (i // 5 + 1) for i, c in enumerate(case["g"]))
        # theta takes y through the least root of Phi_9, which is the z of the tower.
        assert torus.subfield(6)[1](small.field().gen()) == z
        w = torus.theta(g, case["v"], method="ceilidh")
        quintic_field, embedding = torus.subfield(5)
        ours = [embedding(quintic_field(list(w[at : at + 5]))) for at in (0, 5)]
        assert ours == [sum(c * b for c, b in zip(half, normal)) for half in case["out"]]


def test_ceilidh_over_the_quintic_field_as_table_1_counts_it():
    q = primes.TORI_TABLE_2[0][0]
    torus, (normal, z) = Torus(6, q**5), tower_bases(q)
    v = [GF(q).random_element() for _ in range(10)]
    coordinates = Formula(quintic.over_quintic(ceilidh.psi), 10).compile(q)(*v)
    g = sum(c * normal[i % 5] * z ** (i // 5 + 1) for i, c in enumerate(coordinates))
    assert [torus.subfield(1)[1](x) for x in torus.compress(g, "ceilidh")] == [
        sum(c * b for c, b in zip(v[at:], normal)) for at in (0, 5)
    ]
    assert list(Formula(quintic.over_quintic(ceilidh.rho), 30).compile(q)(*coordinates)) == v


@pytest.mark.parametrize(
    ("conductor", "p", "method"),
    [(3, 101, "total"), (4, 103, "total"), (9, 101, "total"), (9, 113, "ceilidh")],
)
def test_the_rational_functions_are_the_charts(conductor, p, method):
    chart = BirationalChart(GenericTorus(conductor, p), method)
    torus = Torus(euler_phi(conductor), p)
    g = torus.gen()
    coordinates = (g.lift() / torus.field().gen() ** (conductor != 4)).list()
    v = torus.compress(g, "ceilidh" if method == "ceilidh" else None)
    assert chart.compression().compile(p)(*coordinates) == v
    assert [
        f.numerator()(*v) / f.denominator()(*v) for f in chart.decompression_functions()
    ] == coordinates
    assert r"\mapsto" in latex(chart)


def test_a_slightly_wrong_chart_is_not_certified(monkeypatch):
    monkeypatch.setitem(
        birational._SEXTIC,
        "ceilidh",
        (lambda u1, u2, u3, w: (u2 / u1, (u3 + w) / u1), ceilidh.ceilidh_point),
    )
    with pytest.raises(ValueError, match="is wrong"):
        BirationalChart(GenericTorus(9, 2), "ceilidh").certificates()


@pytest.mark.parametrize(
    ("n", "q", "backend"),
    [(30, 2, "sage"), (30, 2, "flint"), (42, 2, "flint")],
    indirect=["backend"],
)
def test_theta_on_every_point(backend, n, q):
    torus = Torus(n, q)
    inputs = product(torus, product(torus.base_field(), repeat=torus.surplus()))
    images = {w: (g, v) for g, v in inputs if (w := attempt(torus.theta, g, v)) is not None}
    assert len(images) == torus.order() * Torus(6, q).order()
    space = product(torus.base_field(), repeat=torus.dimension() + torus.surplus())
    assert {w: pair for w in space if (pair := attempt(torus.theta_inverse, w))} == images


@pytest.mark.parametrize(
    ("n", "q", "surplus"),
    [
        *((30, q, 2) for q, _ in primes.TORI_TABLE_2[:2] + primes.TORI_TABLE_3[:1]),
        (30, 101**2, 2),
        (42, 1000033, 2),
        (60, 1009, 4),
        (70, 65537, 4),
        (105, 65537, 8),
        (210, 29, 22),
    ],
)
def test_theta_in_larger_fields(n, q, surplus):
    torus = Torus(n, q)
    g, v = (
        torus.random_element(),
        tuple(torus.base_field().random_element() for _ in range(surplus)),
    )
    w = torus.theta(g, v)
    assert len(w) == euler_phi(n) + surplus
    assert torus.theta_inverse(w) == (g, v)


def test_coordinates_do_not_depend_on_the_users_field():
    own = Torus(6, 7, field=GF(7**6, "a"))
    assert own.compress(own.gen()) == Torus(6, 7).compress(Torus(6, 7).gen())


def test_the_equations_of_larger_tori():
    for n, q in ((6, 2**61 - 1), (12, 9), (10, 7)):
        torus = Torus(n, q)
        point = torus.random_element().point()
        assert {f(*point) for f in torus.equations()} == {0}
        jacobian = torus.variety().Jacobian_matrix().apply_map(lambda f, point=point: f(*point))
        assert n - jacobian.rank() == torus.dimension()


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: Torus(30, 7).compress(1), ValueError, r"theta\(g, v\) or pack"),
        (lambda: Torus(6, 7).compress(1, "ceilidh"), ValueError, "7 is 7 mod 9"),
        (lambda: Torus(10, 11).compress(1, "ceilidh"), ValueError, "chart of T_6"),
        (lambda: Torus(6, 7).compress(1, "xtr"), ValueError, "'default', 'ceilidh'"),
        (lambda: Torus(6, 7).compress(0), ValueError, "0 is not"),
        (lambda: Torus(6, 7).decompress((1, 2, 3)), ValueError, "2 entries"),
        (lambda: Torus(6, 7).decompress((1, GF(5)(2))), TypeError, "base_field"),
        (lambda: Torus(6, 7).decompress((1, 0)), MissingPoint, "only the identity"),
        (
            lambda: Torus(6, 11).subgroup(37).decompress((0, 0), "ceilidh"),
            ValueError,
            "not in its subgroup",
        ),
        (lambda: Torus(30, 7).theta(1, (1,)), ValueError, "2 entries"),
        (lambda: Ceilidh(13), ValueError, "4 mod 9"),
        (lambda: Ceilidh(2).psi_prime((1, 0)), MissingPoint, "odd q"),
        (lambda: Torus(1, 7).equations(), ValueError, "no norm conditions"),
        (lambda: Torus(210, 29).equations(), ValueError, "limit"),
        (lambda: BirationalChart(GenericTorus(5, 2)), ValueError, "3, 4 or 9"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()
