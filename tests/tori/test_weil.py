from itertools import product

import pytest
from sage.all import ZZ, dumps, latex, loads, moebius, prod

from cyclotori import (
    CyclotomicIdentity,
    StableBijection,
    Torus,
    WeilRestriction,
    affine_surplus,
    cyclotomic_identity,
    prime_identity,
    tower_identity,
)

X = ZZ["x"].gen()


def phi(n, d=1):
    """From the definition, without Sage's cyclotomic polynomials."""
    return prod((X ** (e * d) - 1) ** moebius(n // e) for e in ZZ(n).divisors())


def test_identities_expand_as_defined():
    assert cyclotomic_identity(30, 6).lhs() == phi(30) * phi(6)
    assert cyclotomic_identity(30, 30).rhs() == phi(30)
    assert cyclotomic_identity(1, 1).lhs() == X - 1
    assert prime_identity(12, 5).rhs() == phi(12, 5)
    assert tower_identity(2310).rhs() == phi(6, 385)
    assert latex(prime_identity(6, 5)) == r"\Phi_{30}(x)\,\Phi_{6}(x) = \Phi_{6}(x^{5})"
    assert loads(dumps(tower_identity(30))) == prime_identity(6, 5)
    assert cyclotomic_identity(6469693230, 6).verify()
    assert affine_surplus(30, 30) == 0


def test_verify_agrees_with_expansion():
    factors = list(product(range(1, 7), range(1, 4)))
    for left, right in product(product(factors, repeat=2), factors):
        identity = CyclotomicIdentity(left, [right])
        assert identity.verify() == (identity.lhs() == identity.rhs()), identity


@pytest.mark.parametrize(
    ("a", "p", "q"),
    [(1, 2, 4), (1, 3, 5), (2, 3, 4), (3, 2, 3), (6, 5, 2), (2, 3, 9), (4, 3, 2), (1, 2, 2)],
)
def test_the_isomorphism_on_whole_groups(backend, a, p, q):
    restriction = WeilRestriction(a, p, q)
    (large, small), (i, j) = restriction.factors(), restriction.embeddings()
    embedding = large.subfield(a)[1]
    images = set()
    for x, y in product(list(large)[:40], small):
        z = restriction(x, y)
        assert z.lift() == x.lift() * embedding(y.lift())
        assert z == i(x) * j(y)
        assert restriction.inverse(z) == tuple(f(z) for f in restriction.projections()) == (x, y)
        assert restriction.inverse(restriction(x, y, "sigma"), "sigma") == (x, y)
        images.add(z)
    assert len(images) == min(large.order(), 40) * small.order()
    assert (i.domain(), j.codomain()) == (large, restriction.codomain())
    assert loads(dumps(restriction)) is restriction


def test_which_orders_share_a_prime_and_the_bijection_there(data):
    for case in data("tori.json")["theorem_4_gcd"]:
        arguments = case["a"], case["p"], case["q"]
        restriction = WeilRestriction(*arguments, bijection=True)
        assert restriction.is_isomorphism() == case["isomorphic"]
        if not case["isomorphic"]:
            with pytest.raises(ValueError, match="bijection=True"):
                WeilRestriction(*arguments)
        for _ in range(10):
            z = restriction.codomain().random_element()
            x, y = restriction.inverse(z)
            assert (x.lift() ** case["phi_ap"], y.lift() ** case["phi_a"]) == (1, 1)
            assert restriction(x, y) == z


@pytest.mark.parametrize(
    ("a", "p", "q"),
    [(1, 2, 3), (1, 2, 7), (1, 2, 17), (1, 3, 4), (1, 3, 7), (2, 3, 2), (2, 3, 8), (4, 5, 2)],
)
def test_the_bijection_on_whole_groups(a, p, q):
    restriction = WeilRestriction(a, p, q, bijection=True)
    pairs = {restriction(x, y): (x, y) for x, y in product(*restriction.factors())}
    assert not restriction.is_isomorphism()
    assert {z: restriction.inverse(z) for z in restriction.codomain()} == pairs


def test_a_large_power_of_two_in_common():
    restriction = WeilRestriction(1, 2, 2**127 - 1, bijection=True)
    x, y = (torus.random_element() for torus in restriction.factors())
    assert restriction.inverse(restriction(x, y)) == (x, y)


@pytest.mark.parametrize(
    ("n", "m", "q"), [(6, 1, 2), (6, 2, 3), (6, 3, 4), (6, 6, 5), (10, 2, 3), (1, 1, 5)]
)
def test_theorem_4_on_whole_groups(n, m, q):
    bijection = StableBijection(n, m, q)
    images = {bijection(elements): elements for elements in product(*bijection.domain())}
    assert {
        elements: bijection.inverse(elements) for elements in product(*bijection.codomain())
    } == images
    assert r"\to" in latex(bijection)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: cyclotomic_identity(12, 6), ValueError, "not square-free"),
        (lambda: cyclotomic_identity(30, 4), ValueError, "does not divide"),
        (lambda: cyclotomic_identity(10**40, 1), ValueError, "limit"),
        (lambda: cyclotomic_identity(6469693230, 6).lhs(), ValueError, "limit"),
        (lambda: prime_identity(6, 3), ValueError, "divides a"),
        (lambda: tower_identity(7), ValueError, "two primes"),
        (lambda: WeilRestriction(6, 3, 7), ValueError, "divides a"),
        (lambda: WeilRestriction(6, 4, 7), ValueError, "not prime"),
        (lambda: WeilRestriction(6, 5, 6), ValueError, "prime power"),
        (lambda: WeilRestriction(6, 5, 2)(Torus(6, 2).gen(), 1), TypeError, "x is not in"),
        (lambda: WeilRestriction(2, 3, 2, bijection=True).projections(), ValueError, "coprime"),
        (lambda: WeilRestriction(2, 3, 2, bijection=True)(1, 1, "sigma"), ValueError, "coprime"),
        (lambda: StableBijection(6, 1, 5)([1]), ValueError, "3 entries"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()
