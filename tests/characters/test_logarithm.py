from random import Random

import pytest
from sage.all import dumps, loads

from cyclotori import HiddenLogarithm
from cyclotori.support.primes import random_prime

methods = pytest.mark.parametrize("method", ["table", "bsgs", "rho"])


@methods
@pytest.mark.parametrize(("p", "d"), [(3, 2), (7, 3), (19, 3), (607, 101), (2039, 1019)])
def test_every_unit_of_a_tiny_field(backend, method, p, d):
    f = HiddenLogarithm(p, d, method=method)
    assert all(
        0 <= f(x) < d and pow(f._g, int(f(x)), p) == pow(x, (p - 1) // d, p) for x in range(1, p)
    )


@pytest.mark.parametrize(
    ("method", "d"), [("table", 1048573), ("bsgs", 2**31 - 1), ("rho", 2**31 - 1)]
)
def test_the_papers_sizes(method, d):
    rng = Random(1)
    f = HiddenLogarithm(p := random_prime(512, rng, 1, 2 * d), d, method=method)
    assert f.table_bytes() <= 64 << 20
    for x in [1, p - 1, *(rng.randrange(1, p) for _ in range(2000 if method == "table" else 10))]:
        assert pow(f._g, int(f(x)), p) == pow(x, p // d, p)


def test_a_table_whose_keys_share_most_windows():
    """The subgroup is the powers of 2."""
    f = HiddenLogarithm(p := 2**521 - 1, 521, 2)
    assert [f(2**j) for j in range(521)] == [j * (p // 521) % 521 for j in range(521)]
    assert loads(dumps(f))(3) == f(3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: HiddenLogarithm(607, 7), "does not divide"),
        (lambda: HiddenLogarithm(607, 6), "not prime"),
        (lambda: HiddenLogarithm(607, 101, 3), "order d"),
        (lambda: HiddenLogarithm(607, 101)(607), "no logarithm"),
        (lambda: HiddenLogarithm(46 * (2**31 - 1) + 1, 2**31 - 1), "limit for 'table'"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
