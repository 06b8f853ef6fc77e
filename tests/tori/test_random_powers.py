from collections import Counter
from itertools import combinations
from random import Random

import pytest

from cyclotori import RandomPowers, Torus
from cyclotori_experiments import primes


@pytest.mark.parametrize(
    ("n", "q", "l"),
    [(30, *primes.TORI_TABLE_2[0]), (6, *primes.T6_170), (5, 2, 31), (3, 9, 13)],
    ids=["t30", "t6", "binary", "power"],
)
def test_samples_and_tabulated_powers(backend, n, q, l):
    g = Torus(n, q).subgroup(l).gen()
    sampler = RandomPowers(g, 3)
    for rng in (None, Random(1)):
        k, h = sampler.sample(rng)
        assert h.lift() == g.lift() ** k
    assert sampler.sample(Random(2)) == sampler.sample(Random(2))
    assert all(sampler.power(e) == g**e for e in (0, 1, -1, l, 3**200))


@pytest.mark.parametrize("weight", [1, 2, 3])
def test_the_distance_is_that_of_all_choices(weight):
    numbers = [2**j * 11**i for i in range(6) for j in range(4)]
    counts = Counter(sum(choice) % 37 for choice in combinations(numbers, weight))
    expected = sum(abs(counts[k] / counts.total() - 1 / 37) for k in range(37)) / 2
    assert RandomPowers(
        Torus(6, 11).subgroup(37).gen(), weight
    ).distance_from_uniform() == pytest.approx(expected)


def test_bad_input():
    g = Torus(6, 11).gen()
    with pytest.raises(ValueError, match="limit of 24"):
        RandomPowers(g, 25)
    with pytest.raises(TypeError, match="element of a torus"):
        RandomPowers(g.lift(), 2)
    with pytest.raises(TypeError, match=r"random\.Random"):
        RandomPowers(g, 2).sample(5)
    with pytest.raises(ValueError, match="small groups only"):
        RandomPowers(Torus(6, 1000037).an_element(), 2).distance_from_uniform()
