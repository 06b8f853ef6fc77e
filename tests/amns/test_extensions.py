from itertools import product
from math import cos, pi
from random import Random

import pytest
import sage.all
from sage.all import GF, dumps, loads, next_probable_prime

from cyclotori import AMNS, benchmark
from cyclotori.amns import arithmetic, lagrange
from cyclotori.amns.lattice import row_times
from cyclotori_experiments import paper_figure
from cyclotori_native.kernel import from_signed_words, signed_words


def oracle(field):
    """Plain Sage, and the map to it."""
    ring = GF(field.characteristic(), proof=False)["y"]
    quotient = ring.quotient(ring.gen() ** field.degree() - field.alpha())
    return lambda x: quotient(x.list())


def check_a_chain(field, steps=12):
    image, q, m = oracle(field), field.characteristic(), field.degree()
    edges = [field([c] * m) for c in (0, 1, q - 1, q // 2)]
    x = field.random_element()
    for y in [*edges[1:], *(field.random_element() for _ in range(steps))]:
        expected = (image(x) * image(y) - image(x)) ** 2 + image(y)
        x = (x * y - x) ** 2 + y
        assert image(x) == expected
    assert x * edges[0] == 0 and image(x**1025) == image(x) ** 1025


@pytest.mark.parametrize(
    ("m", "bits", "method"),
    [
        (8, 328, None),
        (5, 200, None),
        (2, 40, None),
        (8, 328, "paper"),
        (4, 150, "lazy"),
        (5, 150, "lazy"),
    ],
)
def test_every_back_end_against_sage(backend, m, bits, method):
    field = AMNS.for_extension(m, bits, method=method, seed=1)
    assert field.backend() == backend.replace("flint", "portable")
    assert (field.characteristic().nbits(), field.method()) == (bits, method or "float")
    assert field.audit().ok and field.system().audit().ok and field.modulus().is_irreducible()
    check_a_chain(field)


@pytest.mark.parametrize(
    ("m", "bits", "method"),
    [
        (16, 616, None),
        (32, 1152, None),
        (17, 300, "paper"),
        (17, 300, None),
        (6, 300, "paper"),
        (12, 100, None),
    ],
)
def test_more_shapes(m, bits, method):
    check_a_chain(AMNS.for_extension(m, bits, method=method, seed=1), 3)


@pytest.mark.parametrize("method", ["lazy", "paper"])
@pytest.mark.parametrize(("q", "m", "alpha"), [(5, 2, None), (5, 2, -2), (7, 3, None)])
def test_all_of_a_tiny_field(q, m, alpha, method):
    field = AMNS.for_prime(q, extension=m).extension(m, alpha, method=method)
    image, elements = oracle(field), list(field)
    for x, y in product(elements, elements[:: 1 if m == 2 else 40]):
        assert (image(x * y), image(x - y)) == (image(x) * image(y), image(x) - image(y))
    for x in elements[1:]:
        assert x * ~x == x * x.inverse("power") == 1 and x.frobenius(-1) ** q == x


@pytest.mark.parametrize(("m", "bits"), [(8, 520), (3, 305), (32, 880)])
def test_the_corners_of_the_densest_floating_point_shapes(m, bits):
    """Operands M f with f = 1/2 or -1/2, alike in each power of Y, and aimed at one root."""
    field, rng = AMNS.for_extension(m, bits, seed=1), Random(0)
    kernel, image = field._arithmetic, oracle(field)
    n, inverse = kernel.lattice.n, kernel.lattice.inverse()
    assert field.audit().conditions[1].slack < 3
    for trial in range(8):
        aimed = [1 if cos(pi * (2 * trial + 1) * (k + 0.25) / n) > 0 else -1 for k in range(n)]
        signs = aimed if trial < 5 else [rng.choice((-1, 1)) for _ in range(n)]
        corner = [c // 2 for c in row_times(signs, kernel.lattice.basis)]
        x = field.element_class(field, kernel.from_vectors(signed_words(corner * m)))
        assert (image(x * x), image(x + x)) == (image(x) ** 2, 2 * image(x))
        reduced = from_signed_words(kernel.vectors((x * x)._value))[:n]
        assert max(map(abs, inverse.row_space().ambient()(reduced) * inverse)) * 64 <= 33


def test_the_kernel_is_algorithm_3_word_for_word():
    for m in (4, 5):
        field = AMNS.for_extension(m, 150, method="paper", seed=1)
        u, v = (field.random_element().lagrange_form() for _ in "uv")
        words = [signed_words(sum(form, [])) for form in (u, v, field.lagrange_product(u, v))]  # noqa: RUF017
        assert field._arithmetic.multiply(*words[:2]) == words[2]


def test_shifts_by_any_power():
    assert [lagrange.shift([1, 2, 3], e) for e in (1, 4, -1, 6)] == [
        [-3, 1, 2],
        [3, -1, -2],
        [2, 3, -1],
        [1, 2, 3],
    ]


def test_a_given_prime_gets_the_fastest_exact_method():
    q = next(q for k in range(10**4) if (q := next_probable_prime(2**255 + 1000 * k)) % 64 == 1)
    system = AMNS.for_prime(q, extension=8)
    assert (system.degree(), system.extension(8).method()) == (8, "lazy")
    field = AMNS.for_prime(q, n=32, extension=8).extension(8)
    assert field.method() == "float"
    check_a_chain(field, 3)
    assert system.extension(8)(field.gen()) == system.extension(8).gen()
    tight = AMNS.from_resultant(8, 455, seed=1)
    assert tight.extension(8).method() == "paper"
    check_a_chain(tight.extension(8), 3)


def test_a_long_power_runs_in_parts(monkeypatch):
    field = AMNS.for_extension(8, 328, seed=1)
    x = field.random_element()
    monkeypatch.setattr(arithmetic, "LONGEST_CALL_NS", 100 * field._arithmetic.product_ns)
    for e in (2**100 - 1, 2**100, 2**200 + 1, 3**500, -7):
        assert (x**e).lift() == x.lift() ** e


def test_a_sage_parent():
    field = AMNS.for_extension(4, 64, seed=1)
    sage.all.TestSuite(field).run()
    x, c = field.random_element(), field.system()(7)
    assert loads(dumps(field)) is field and loads(dumps(x)) == x and hash(x * 1) == hash(x)
    assert c * x == 7 * x and field([c, 0, 0, 0]) == 7
    assert x.frobenius(3) == x ** (field.characteristic() ** 3)
    for operation in ("product", "power"):
        assert benchmark([field], operation, seconds=0).column("ratio")[0] > 0


def test_figure_1_has_a_panel_for_each_degree():
    assert [panel.get_title() for panel in paper_figure("amns", 1, quick=True).axes] == [
        "m = 8",
        "m = 17",
    ]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: AMNS.for_prime(17, extension=4).extension(4, 2), "reducible.*alpha = 3 works"),
        (lambda: AMNS.for_prime(17, extension=4).extension(4, 0), "reducible"),
        (lambda: AMNS.for_prime(19).extension(4), "every Y.* is reducible"),
        (lambda: AMNS.for_prime(17, 2, 2).extension(2), r"not X\^n \+ 1"),
        (lambda: AMNS.for_prime(17, extension=4).extension(8), "does not divide n"),
        (lambda: AMNS.from_resultant(8, 400, seed=1).extension(8, method="float"), "error of"),
        (lambda: AMNS.for_extension(8, 16000), "cannot hold.*lower bits"),
        (lambda: AMNS.for_extension(17, 5), "raise bits"),
        (lambda: AMNS.for_extension(1, 100), "at least 2"),
        (lambda: AMNS.for_extension(5, 200, seed=1).gen().lagrange_form(), "no Lagrange form"),
        (lambda: AMNS.for_extension(8, 328, seed=1)([1, 2]), "8 entries"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
