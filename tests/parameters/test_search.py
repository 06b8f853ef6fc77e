import pytest
from sage.all import cyclotomic_value, prime_range, set_random_seed

from cyclotori import find_subgroup


@pytest.mark.parametrize(
    ("n", "q_bits", "l_bits"),
    [
        (1, 256, 160),
        (2, 512, 160),
        (2, 128, None),
        (2, 64, 63),
        (2, 64, 62),
        (3, 100, 80),
        (6, 170, 170),
        (6, 170, (150, 160)),
        (6, 64, None),
        (6, 64, 120),
        (6, 40, 60),
        (6, 100, 3),
        (6, 17, 21),
        (12, 64, 60),
        (30, 32, None),
        (30, 32, (220, 250)),
        (18, 64, None),
        (6, 8, None),
        (30, 5, (10, 30)),
        (30, 32, 160),
        (18, 64, 300),
        (6, 256, 300),
        (7, 24, 100),
    ],
)
def test_groups_have_what_was_asked_for(n, q_bits, l_bits):
    group = find_subgroup(n, q_bits, l_bits, seed=1)
    q, l = group.base_field().order(), group.order()
    low, high = l_bits if isinstance(l_bits, tuple) else (l_bits or 2, l_bits or 10**6)
    assert (q.is_prime(), q.nbits(), l.is_prime(proof=False)) == (True, q_bits, True)
    assert low <= l.nbits() <= high
    assert cyclotomic_value(n, q) % l == 0
    assert group.embedding_degree() == n
    assert group.gen().order() == l


def test_seeds():
    assert find_subgroup(6, 80, 60, seed=7) is find_subgroup(6, 80, 60, seed=7)
    assert find_subgroup(6, 80, 60, seed=7) is not find_subgroup(6, 80, 60, seed="seven")
    found = []
    for _ in range(2):
        set_random_seed(3)
        found.append(find_subgroup(6, 80, 60))
    assert found[0] is found[1] is not find_subgroup(6, 80, 60)


def test_the_class_of_q():
    assert all(
        find_subgroup(6, 64, 40, seed=s).base_field().order() % 9 in (2, 5) for s in range(10)
    )
    assert find_subgroup(6, 64, 40, seed=1, congruence=(7, 36)).base_field().order() % 36 == 7


@pytest.mark.parametrize("n", [1, 2, 6])
def test_tiny_requests_fail_only_if_nothing_exists(n):
    for q_bits in range(2, 8):
        primes = prime_range(2 ** (q_bits - 1), 2**q_bits)
        lengths = {
            l.nbits() for q in primes for l in cyclotomic_value(n, q).prime_divisors() if n % l
        }
        for l_bits in range(2, 16):
            if l_bits in lengths:
                assert find_subgroup(n, q_bits, l_bits, seed=0).order().nbits() == l_bits
            else:
                with pytest.raises(ValueError, match="there is no prime l"):
                    find_subgroup(n, q_bits, l_bits, seed=0)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((6, 64, 200), {}, "at most 128 bits"),
        ((2, 64, 64), {}, "there is no prime l"),
        ((30, 64, 3), {}, "there is no prime l"),
        ((2, 64, 2), {"congruence": (1, 3)}, "in that class"),
        ((6, 18, 10), {"congruence": (1, 2**19)}, "in that class"),
        ((30, 64, 200), {"method": "q-first"}, "almost never"),
        ((30, 128, 256), {}, "almost never"),
        ((30, 32, 160), {"method": "l-first"}, "no greater than"),
        ((6, 64, (50, 40)), {}, "empty"),
        ((6, 10**6, 100), {}, "limit"),
        ((6, 64, 40), {"congruence": (3, 9)}, "common factor"),
    ],
)
def test_requests_that_cannot_be_met(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        find_subgroup(*arguments, seed=1, **options)
