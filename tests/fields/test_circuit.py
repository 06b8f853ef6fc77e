"""The circuit machine on every back end, against Python's integers and Sage's fields."""

from random import Random

import pytest

from cyclotori import Torus
from cyclotori.fields.circuit import Circuit
from cyclotori_native.kernel import from_words, to_words


@pytest.mark.parametrize("p", [2, 3, 2**32 - 5, 2**32 + 15, 2**64 - 59, 2**89 - 1])
def test_affine_maps_of_every_height(p, backend):
    """Rows run in blocks of eight. The second map reads the first, and names positions twice."""
    field, rng = Torus(3, p)._arithmetic, Random(p)

    def residues(count):
        return [rng.choice([0, p - 1, p - 1, rng.randrange(p)]) for _ in range(count)]

    def image(vector, columns, constant):
        return [
            (start + sum(x * c for x, c in zip(vector, row))) % p
            for start, row in zip(constant, zip(*columns))
        ]

    for height in (1, 7, 8, 9, 16, 17):
        first = [residues(height) for _ in range(40)], residues(height)
        second = [residues(height) for _ in range(2 * height)], residues(height)

        def build(ops, v, first=first, second=second):
            return ops.affine([*ops.affine(v, *first)] * 2, *second)

        circuit = Circuit(field, build, 40)
        for vector in ([0] * 40, [p - 1] * 40, residues(40)):
            found = from_words(circuit(to_words(vector, field.words)), field.words)
            assert found == image(image(vector, *first) * 2, *second), height


@pytest.mark.parametrize(("n", "p"), [(30, 2229155309), (10, 2**64 - 59), (6, 101), (3, 2**89 - 1)])
def test_products_that_share_a_factor(n, p, backend):
    """A factor is used again only for the same register and, on most kernels, conjugate."""
    field = Torus(n, p)._arithmetic
    factors = [(0, 0), (0, 0), (0, 1), (1, 1), (1, 1), (1, n - 1), (0, n - 1), (0, 0)]

    def build(ops, *inputs):
        registers = list(map(ops.load, inputs))
        result = registers[1]
        for i, k in factors:
            result = ops.multiply(result, registers[i], k)
        return ops.store_all([result, *(ops.conjugate_product(result, 2, c) for c in (3, 6, 7))])

    pair = [field.field.random_element() for _ in range(2)]
    x = pair[1]
    for i, k in factors:
        x *= pair[i] ** p**k
    expected = [x, *(x ** sum(p ** (2 * i) for i in range(c)) for c in (3, 6, 7))]
    stored = [field.to_stored(field.encode(y)) for y in pair + expected]
    assert Circuit(field, build, n, n)(*stored[:2]) == b"".join(stored[2:])
