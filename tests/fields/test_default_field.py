import pytest
from sage.all import GF, Hom, dumps, loads, pari, prime_range

from cyclotori import Torus
from cyclotori.fields.default_field import default_modulus


def modulus_by_the_rule(p, degree):
    """The rule of docs/tori.md, read literally."""
    ring = GF(p)["x"]
    for special, conductor in ((6, 9), (2, 4)):
        if degree == special and (f := ring.cyclotomic_polynomial(conductor)).is_irreducible():
            return f
    if degree % p:
        for r in prime_range(10**4):
            if (
                r % degree == 1
                and r != p
                and ((r - 1) // GF(r)(p).multiplicative_order()).gcd(degree) == 1
            ):
                f = pari.polsubcyclo(r, degree)
                return ring(f[0] if f.type() == "t_VEC" else f)
    irreducible = (
        f for f in ring.polynomials(of_degree=degree) if f.is_monic() and f.is_irreducible()
    )
    return min(irreducible, key=lambda f: sum(int(c) * p**i for i, c in enumerate(f)))


@pytest.mark.parametrize("p", prime_range(40))
def test_the_modulus_follows_the_rule(p):
    for degree in range(2, 13):
        if degree % p or p**degree < 10**4:
            f = Torus(degree, p).field().modulus()
            assert f == modulus_by_the_rule(p, degree), degree
            assert f.is_irreducible()


def test_stored_samples_of_the_rule():
    assert default_modulus(13, 2) == (-1, 1, 1)
    assert default_modulus(2, 8) == (1, 1, 0, 1, 1, 0, 0, 0, 1)
    assert default_modulus(2229155309, 30) == (1,) * 31
    assert Torus(6, 32).field() is Torus(30, 2).field()


@pytest.mark.parametrize(
    ("n", "q"), [(6, 11), (12, 5), (4, 9), (6, 4), (2, 2**61 - 1), (1, 27), (1, 7)]
)
def test_subfields_embed_by_their_least_root(n, q):
    torus = Torus(n, q)
    field = torus.field()
    for d in torus.degree().divisors():
        small, embedding = torus.subfield(d)
        assert small.order() == q**d
        assert embedding in Hom(small, field)
        assert loads(dumps(embedding)) == embedding
        x, y = small.random_element(), small.random_element()
        assert embedding(x * y + x) == embedding(x) * embedding(y) + embedding(x)
        assert embedding.preimage(embedding(x)) == x
        if d < n:
            with pytest.raises(ValueError, match="image"):
                embedding.preimage(field.gen())
            if small.degree() > 1:
                roots = small.modulus().roots(field, multiplicities=False)
                assert embedding(small.gen()) == min(roots, key=lambda r: r.to_integer())


def test_a_large_field_is_used_without_a_proof_of_primality():
    """A proof for this Mersenne prime would take Sage many minutes."""
    torus = Torus(2, 2**4423 - 1)
    x = torus.random_element().lift()
    assert torus.field()(x.list()) == x
    assert len({x, x + 1}) == 2
    assert (torus(x) ** 12345).lift() == x**12345
    assert torus(x).trace() == x + 1 / x
