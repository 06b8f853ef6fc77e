from functools import cache
from itertools import product
from random import Random

import pytest
from sage.all import (
    GF,
    QQ,
    EisensteinIntegers,
    GaussianIntegers,
    I,
    QuadraticField,
    prime_range,
    prod,
)

from cyclotori import EisensteinArithmetic, GaussianArithmetic, cubic_symbol, quartic_symbol
from cyclotori.characters import algorithms
from cyclotori.characters.rings import EISENSTEIN, GAUSSIAN
from cyclotori.support.primes import random_prime

KINDS = {
    4: (quartic_symbol, GaussianArithmetic(), GAUSSIAN),
    3: (cubic_symbol, EisensteinArithmetic(), EISENSTEIN),
}
both = pytest.mark.parametrize("order", KINDS)


@cache
def theta(order):
    return (GaussianIntegers() if order == 4 else EisensteinIntegers()).gen(1)


@cache
def residue_field(order, a, b):
    """The image of theta modulo the prime a + b theta, and the prime's norm."""
    norm = int((a + b * theta(order)).norm())
    if (p := abs(a or b)) ** 2 == norm:
        root = GF((p, 2), "t", modulus=theta(order).minpoly()).gen()
    else:
        root = GF(norm, proof=False)(-a) / b
    return root, norm


def euler(order, alpha, prime):
    (x, y), (root, norm) = alpha, residue_field(order, *map(int, prime))
    power = (x + y * root) ** ((norm - 1) // order)
    return next((theta(order) ** k for k in range(order) if root**k == power), 0)


@both
def test_values_from_the_definition(backend, data, order):
    symbol = KINDS[order][0]
    for alpha, beta, k in data("symbols.json")[str(order)]:
        expected = 0 if k is None else theta(order) ** k
        assert [symbol(alpha, beta, name) for name in algorithms.ALGORITHMS] == [expected] * 5, (
            alpha,
            beta,
        )


@both
def test_all_small_operands(order):
    symbol, arithmetic, ring = KINDS[order]
    for beta in product(range(-9, 10), repeat=2):
        if ring.is_ramified(beta):
            continue
        factors = arithmetic.ring().number_field()(list(beta)).factor()
        for alpha in product(range(-5, 7, 1 + beta[0] % 2), range(-2, 5)):
            expected = prod(euler(order, alpha, prime) ** e for prime, e in factors)
            assert {symbol(alpha, beta, name) for name in algorithms.ALGORITHMS} == {expected}, (
                alpha,
                beta,
            )


def operand(rng, bits):
    shape = rng.randrange(4)
    sparse = sum(rng.choice((-1, 1)) << rng.randrange(bits) for _ in range(rng.randrange(4)))
    return [rng.getrandbits(bits), sparse, 3 ** rng.randrange(bits), (1 << bits) - 1][
        shape
    ] * rng.choice((-1, 1))


@both
def test_composite_sparse_and_unequal_operands(backend, order):
    (symbol, arithmetic, _), rng = KINDS[order], Random(order)
    primes = [
        arithmetic.split_prime(random_prime(bits, rng, 1, 12)) for bits in (9, 24, 49, 64, 97, 300)
    ]
    primes += [arithmetic.ring()(11), *(prime.conjugate() for prime in primes[::2])]
    for _ in range(30 if backend == "sage" else 300):
        chosen = rng.choices(primes, k=rng.randrange(1, 5))
        beta = prod(chosen) * (-theta(order)) ** rng.randrange(12)
        alpha = tuple(operand(rng, rng.choice((3, 24, 48, 64, 200, 900))) for _ in "xy")
        expected = prod(euler(order, alpha, prime) for prime in chosen)
        assert [symbol(alpha, beta, name) for name in algorithms.ALGORITHMS] == [expected] * 5, (
            alpha,
            beta,
        )
        assert symbol((alpha[0] + alpha[1] * theta(order)) * chosen[0], beta) == 0


@both
def test_lehmer_on_chosen_quotients_and_sparse_moduli(order):
    ring, rng = KINDS[order][2], Random(1)
    for trial in range(4000):
        a, b = (1, 0), (0, 0)
        for _ in range(rng.randrange(12)):
            bits = rng.choice((1, 2, 12, 23, 24, 25, 26, 27, 50, 53, 100))
            multiple = ring.multiply((operand(rng, bits), operand(rng, bits)), a)
            a, b = (multiple[0] + b[0], multiple[1] + b[1]), a
        if trial % 2:
            a, b = (tuple(operand(rng, rng.randrange(1, 400)) for _ in "xy") for _ in "ab")
        if not ring.is_ramified(b):
            assert algorithms.run(ring, a, b)[0] == algorithms.run(ring, a, b, "basic")[0], (a, b)


@both
def test_the_longest_operands_obey_multiplicativity(order):
    symbol, rng = KINDS[order][0], Random(2)
    x, y, beta = (
        rng.getrandbits(2**17),
        rng.getrandbits(2**17),
        (12 * rng.getrandbits(2**17) + 1, 6 * rng.getrandbits(2**17)),
    )
    assert symbol(x * y, beta) == symbol(x, beta) * symbol(y, beta) != 0


@both
def test_c_and_python_count_the_same_iterations(order):
    _, arithmetic, ring = KINDS[order]
    alpha, beta = (3**150, -(7**80)), (12**40 + 1, 6**50)
    for name in list(algorithms.ALGORITHMS)[1:]:
        assert (
            arithmetic.iterations(alpha, beta, name)
            == algorithms.ALGORITHMS[name](ring, alpha, beta)[1]
            > 0
        )


@both
def test_the_arithmetic_against_sages_rings(order):
    _, arithmetic, ring = KINDS[order]
    ramified = ring.ramified[0] + ring.ramified[1] * theta(order)
    conductor = ramified**3 if order == 4 else 3
    for x, y in product(range(-18, 19, 3), range(1, 17)):
        z = x + y * theta(order)
        unit, power, primary = arithmetic.decompose(z)
        assert unit * ramified**power * primary == z and unit.norm() == 1
        assert ((primary - 1) / conductor).is_integral() and arithmetic.primary(-primary) == primary
        assert arithmetic.divide_by_ramified(z, power) == unit * primary
        remainder = arithmetic.reduce(1000, z)
        assert ((1000 - remainder) / z).is_integral() and 4 * remainder.norm() <= 3 * z.norm()
    for p in prime_range(200):
        if p % order == 1:
            assert arithmetic.split_prime(p).norm() == p


def test_the_forms_of_an_argument():
    i = theta(4)
    forms = [(2, 3), [2, 3], 2 + 3 * i, 2 + 3 * I, QuadraticField(-1, "j")([2, 3])]
    assert {quartic_symbol(alpha, (1, 4)) for alpha in forms} == {-i}
    assert quartic_symbol(QQ(2), 5).parent() is GaussianIntegers()
    assert cubic_symbol(i * i, 5).parent() is EisensteinIntegers()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: quartic_symbol(1, 0), ValueError, "must not be 0"),
        (lambda: quartic_symbol(1, (3, 1)), ValueError, "ramified prime 1 . i"),
        (lambda: cubic_symbol(1, (2, 1)), ValueError, "ramified prime 1 - omega"),
        (lambda: quartic_symbol(1.0, 3), TypeError, "integer"),
        (lambda: quartic_symbol(1j, 3), TypeError, "integer"),
        (lambda: quartic_symbol(I / 2, 3), TypeError, "integer"),
        (lambda: quartic_symbol(theta(3), 3), TypeError, "GaussianIntegers"),
        (lambda: quartic_symbol((1, 2, 3), 3), ValueError, "2 entries"),
        (lambda: quartic_symbol(1, 3, "fast"), ValueError, "one of"),
        (lambda: quartic_symbol(2**300000, 3), ValueError, "limit"),
        (lambda: quartic_symbol(2**9000, 3, "basic"), ValueError, "limit"),
        (lambda: GaussianArithmetic().split_prime(7), ValueError, "does not split"),
        (lambda: GaussianArithmetic().divide_by_ramified(2, 3), ValueError, "only 2 times"),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
