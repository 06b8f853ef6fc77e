from itertools import product

import pytest
from sage.all import GF, cyclotomic_polynomial, dumps, latex, loads

from cyclotori import GenericTorus, named_formulas


def model(conductor, p):
    """Sage's own field, and the map from coordinates to it."""
    modulus = cyclotomic_polynomial(conductor)
    field = GF((p, modulus.degree()), "z", modulus=modulus)
    basis = [field.gen() ** (i + (conductor != 4)) for i in range(field.degree())]
    return field, basis, lambda vector: sum(field(c) * b for c, b in zip(vector, basis))


@pytest.mark.parametrize(
    ("conductor", "p"), [(3, 5), (4, 7), (5, 3), (6, 5), (7, 3), (9, 2), (11, 2), (18, 5)]
)
def test_relations_cut_out_the_torus_on_a_whole_field(conductor, p):
    torus = GenericTorus(conductor, p)
    n, (_, _, element) = torus.degree(), model(conductor, p)
    relations = [f.change_ring(GF(p)) for f in torus.relations()]
    for vector in product(GF(p), repeat=n):
        if any(vector):
            is_member = element(vector) ** cyclotomic_polynomial(n)(p) == 1
            assert all(f(*vector) == 0 for f in relations) == is_member, vector


@pytest.mark.parametrize(
    ("conductor", "p", "products"),
    [
        (3, 101, 2),
        (4, 103, 2),
        (5, 103, 6),
        (7, 101, 14),
        (9, 101, 6),
        (9, 113, 6),
        (13, 41, 69),
        (27, 101, 63),
    ],
)
def test_derived_squarings_square(conductor, p, products):
    torus = GenericTorus(conductor, p)
    formula, (field, basis, element) = torus.squaring(), model(conductor, p)
    assert formula.cost()["M"] + formula.cost()["S"] <= products
    a = torus.generic_element()
    assert formula.prove((a * a).list(), modulo=torus.relations()).verify()
    for _ in range(5):
        g = field.random_element() ** (
            (field.order() - 1) // cyclotomic_polynomial(field.degree())(p)
        )
        assert element(formula(*(g / basis[0]).list())) == g * g, g


def test_products_and_frobenius_match_the_field():
    torus, (_, _, element) = GenericTorus(7, 3), model(7, 17)
    a, b = (torus.element([GF(17).random_element() for _ in range(6)]) for _ in range(2))
    assert element(a * b - 2 * a + 1) == element(a) * element(b) - 2 * element(a) + 1
    assert [element(a.frobenius(k)) for k in (-1, 2)] == [element(a) ** 17**5, element(a) ** 17**2]
    assert loads(dumps(torus)) is torus
    assert "z^{6}" in latex(a)


def test_the_sextic_vectors(data):
    for case in (case for case in data("stam_lenstra.json")["sextic"] if "a" in case):
        p, a, b = case["p"], case["a"], case["b"]

        def run(name, *values, p=p):
            return list(named_formulas(name).compile(p)(*values))

        torus, powers = GenericTorus(9, p), range(1, 1 + len(case["frobenius"]))
        assert run("sextic-product", *a, *b) == case["ab"]
        assert run("sextic-square", *a) == case["a_squared"]
        assert run("sextic-torus-square", *case["g"]) == case["g_squared"]
        assert [f(*a) % p for f in torus.relations()] == case["relations"]
        assert [[c % p for c in torus.element(a).frobenius(k)] for k in powers] == case["frobenius"]
        assert torus.h(GF(p)(2)).list() == case["h_2"]
        assert torus.h(1 / GF(p)(2)).list() == case["h_half"]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: GenericTorus(8, 3), "not cyclic"),
        (lambda: GenericTorus(9, 3), "one of 2, 5"),
        (lambda: GenericTorus(2, 1), "at least 3"),
        (lambda: GenericTorus(10**9 + 7, 5), "limit"),
        (lambda: GenericTorus(47, 5).relations(), "limit"),
        (lambda: GenericTorus(29, 2).squaring(), "up to 18"),
        (lambda: GenericTorus(9, 2).element([1, 2]), "6 entries"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises(ValueError, match=message):
        action()
