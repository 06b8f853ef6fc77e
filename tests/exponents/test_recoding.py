from itertools import pairwise, product
from random import Random

import pytest
from sage.all import cyclotomic_value

from cyclotori import joint_sparse_form, non_adjacent_form, signed_windows
from cyclotori.exponents.methods import Methods
from cyclotori_experiments import primes


def value(digits):
    return sum(digit << i for i, digit in enumerate(digits))


@pytest.mark.parametrize("width", [2, 3, 5])
def test_signed_windows(width):
    for e in [*range(-300, 300), 2**200 - 1, 2**200 + 1]:
        digits = signed_windows(e, width)
        places = [i for i, digit in enumerate(digits) if digit]
        assert value(digits) == e
        assert all(digits[i] % 2 and abs(digits[i]) < 1 << width - 1 for i in places), e
        assert all(j - i >= width for i, j in pairwise(places)), e


def test_the_joint_sparse_form_has_the_least_weight_of_all_signed_forms():
    least = {}
    for columns in product(product((-1, 0, 1), repeat=2), repeat=5):
        pair = tuple(map(value, zip(*columns)))
        least[pair] = min(least.get(pair, 5), sum(map(any, columns)))
    for a, b in product(range(-15, 16), repeat=2):
        rows = joint_sparse_form(a, b)
        assert (value(rows[0]), value(rows[1])) == (a, b)
        assert sum(map(any, zip(*rows))) == least[a, b], (a, b)
        assert joint_sparse_form(a, 0)[0] == non_adjacent_form(a)


@pytest.mark.parametrize(
    ("n", "p", "k", "order"),
    [(6, primes.T6_512[0], 1, primes.T6_512[1])]
    + [
        (n, p, k, int(cyclotomic_value(n, p**k)))
        for n, p, k in [
            (6, 2, 1),
            (6, 101, 1),
            (30, 2**31 - 1, 1),
            (210, 29, 1),
            (15, 1009, 1),
            (2, 3, 40),
            (1, 7, 9),
        ]
    ],
)
def test_splits_represent_the_exponent_within_their_bound(n, p, k, order):
    methods, rng = Methods(n, p, k, order), Random(n)
    for split in (methods.none, methods.halves, methods.full):
        for e in [0, order - 1, order // 2, *(rng.randrange(order) for _ in range(100))]:
            parts = split(e)
            assert sum(x * p ** (split.step * i) for i, x in enumerate(parts)) % order == e
            assert max(x.bit_length() for x in parts) <= split.part_bits, (split, e)
    assert methods.full.part_bits * methods.full.parts <= 1.3 * order.bit_length() + 40
