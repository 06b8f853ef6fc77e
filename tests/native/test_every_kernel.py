"""One pass through each family of kernels on each back end: the short form of `make sanitize`."""

import os
from random import Random

import pytest
from sage.all import GF

from cyclotori import (
    AMNS,
    LUC,
    XTR,
    EisensteinArithmetic,
    GaussianArithmetic,
    HiddenLogarithm,
    NormalBasisField,
    TargetGroup,
    Torus,
    cubic_symbol,
    find_subgroup,
    quartic_symbol,
)
from cyclotori.fields.arithmetic import KernelArithmetic
from cyclotori.fields.word_kernels import ifma_convolution
from cyclotori_experiments import primes

GROUPS = {
    "t2": lambda: Torus(2, primes.T2_512[0]),
    "t2-long": lambda: Torus(2, 2**607 - 1),
    "t6": lambda: Torus(6, primes.T6_170[0]),
    "t30": lambda: Torus(30, primes.TORI_TABLE_2[0][0]),
    "onb": lambda: NormalBasisField(primes.largest_primitive_prime(2**64, 10), 10),
    "gt": lambda: TargetGroup("BN254"),
}


@pytest.mark.parametrize("name", GROUPS)
def test_powers(backend, name):
    group = GROUPS[name]()
    g = group.random_element()
    for e in (0, 1, -1, 2**64 - 1, 3**150):
        expected = g.lift() ** e
        assert all(group.power(g, e, m).lift() == expected for m in group.power_methods())
    if name != "onb":
        assert group.unpack(group.pack([g, g**0, ~g])) == [g, g**0, ~g]


@pytest.mark.parametrize(
    ("system", "p"), [(LUC, primes.T2_512[0]), (XTR, primes.T6_170[0]), (XTR, 2**521 - 1)]
)
def test_traces(backend, system, p):
    traces = system(p)
    g = traces.torus().random_element()
    assert traces.power(traces.trace(g), 3**150) == traces.trace(g**3**150)


def test_number_systems(backend):
    system = AMNS.for_prime(primes.SECP256K1)
    assert int((system(-3) ** 1000 + 1) / 7) == (GF(primes.SECP256K1)(-3) ** 1000 + 1) / 7
    x = AMNS.for_extension(8, 328, seed=1).random_element()
    assert (x * x - x).lift() == x.lift() ** 2 - x.lift()


def test_symbols_and_logarithms(backend):
    p = next(p for p in range(2**200 + 9, 2**201, 12) if pow(2, p - 1, p) == 1)
    for symbol, ring, d in (
        (quartic_symbol, GaussianArithmetic(), 4),
        (cubic_symbol, EisensteinArithmetic(), 3),
    ):
        prime = ring.split_prime(p)
        for a in (7**k + 1 for k in range(0, 300, 10)):
            assert (symbol(a, prime) == 1) == (pow(a, (p - 1) // d, p) == 1)
    logarithm = HiddenLogarithm(2**127 - 1, 5419)
    assert logarithm(35) == (logarithm(5) + logarithm(7)) % 5419


def test_the_sieve(backend):
    group = find_subgroup(6, 64, 90, seed=1, method="sieve")
    q = group.base_field().order()
    assert group.order().is_prime()
    assert (q * q - q + 1) % group.order() == 0


@pytest.mark.parametrize(("t", "bits"), [(30, 32), (4, 5), (10, 64)])
def test_the_ifma_convolution_by_its_plain_twin(t, bits):
    p = primes.largest_primitive_prime(2**bits, t)
    field, rng = NormalBasisField(p, t).sage_field(), Random(0)
    arithmetic = KernelArithmetic(field, "portable", ifma_convolution(p, t + 1, "portable"))
    values = [field([p - 1] * t), *(field([rng.randrange(p) for _ in range(t)]) for _ in range(4))]
    for x in values:
        for y in values:
            product = arithmetic.multiply(arithmetic.encode(x), arithmetic.encode(y))
            assert arithmetic.decode(product) == x * y


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("char *volatile s = malloc(n); return s[n];", "heap-buffer-overflow"),
        ("return 2147483647 + n;", "signed integer overflow"),
    ],
)
@pytest.mark.skipif("CYCLOTORI_SANITIZE" not in os.environ, reason="runs in `make sanitize`")
def test_the_sanitizers_catch_a_planted_fault(python, body, complaint):
    source = f'#include <stdlib.h>\n__attribute__((visibility("default"))) int f(int n) {{{body}}}'
    script = f"""from cyclotori_native.cache import load_library
load_library("fault", {source!r}).f(8)"""
    process = python("-c", script)
    assert complaint in process.communicate()[1]
    assert process.returncode != 0
