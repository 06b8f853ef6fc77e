import subprocess
from itertools import product
from random import Random

import pytest
import sage.all
from sage.all import GF, ZZ, dumps, latex, loads, matrix, set_random_seed

from cyclotori import AMNS, amns_lattice, benchmark
from cyclotori_experiments import primes
from cyclotori_native.kernel import signed_words
from cyclotori_native.toolchain import find_compiler

BLS12_381 = (-0xD201000000010000 - 1) ** 2 * (
    0xD201000000010000**4 - 0xD201000000010000**2 + 1
) // 3 - 0xD201000000010000
P384 = 2**384 - 2**128 - 2**96 + 2**32 - 1
TINY = {"p": 19, "E": [-1, 0, 0, 1], "gamma": 7, "rho": 3, "phi_log2": 8, "M": [-2, 3]}


def value(system, vector):
    return ZZ["X"](list(vector))(system.gamma()) % system.prime()


def published(entry):
    names = ("p", "E", "gamma", "rho", "phi_log2", "M", "basis", "quotient")
    return AMNS(**{name: entry[name] for name in names if name in entry})


@pytest.mark.parametrize(
    ("p", "n"),
    [(primes.SECP256K1, 5), (BLS12_381, 7), (P384, 7), (2**521 - 1, 9), (primes.MODP_2048, 39)],
    ids=lambda x: x.bit_length(),
)
def test_least_degrees(p, n):
    system = AMNS.for_prime(p)
    assert (system.degree(), system.audit().ok) == (n, True)
    assert int(system(3) ** (p - 2)) == pow(3, -1, p)


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "BKZ", "block_size": 4},
        {"algorithm": "BKZ", "n": 12},
        {"form": "polynomial"},
        {"word": 32},
        {"word": 52, "additions": 3},
        {"word": 160},
        {"lam": 2, "n": 7},
    ],
    ids=str,
)
def test_options_for_a_given_prime(options):
    system = AMNS.for_prime(p := primes.SECP256K1, **options)
    assert system.audit().ok
    assert system.phi() == 2 ** options.get("word", 64)
    assert system.degree() == options.get("n", system.degree())
    assert (system.short_polynomial() is not None) or "form" not in options
    assert int((system(p - 2) + 7) ** 300) == pow(5, 300, p)


def test_a_polynomial_of_the_users_own():
    assert AMNS.for_prime(2**255 - 19, E=[-1, -1, 0, 0, 0, 0, 1], word=52).audit().ok


def test_the_unreduced_basis():
    basis = amns_lattice(1097, 13, 5)
    assert basis.det() == 1097
    assert not any(ZZ["X"](list(row))(13) % 1097 for row in basis)


def test_published_sets(outside):
    sets = outside("pmns_published.json")["sets"]
    assert len(sets) == 8
    for entry in sets:
        system = published(entry)
        audit = system.audit()
        assert (audit.ok, audit.least_rho) == (entry["worst_case_ok"], entry["least_rho"])
        assert ("FAILS" in repr(audit)) != audit.ok
        assert (system.backend() == "sage") != audit.ok
        for case in filter(None, (entry["product"], entry["overflow_witness"])):
            assert system.montgomery_product(case["a"], case["b"]) == case["out"]
            a, b, out = (system.from_coefficients(case[name]) for name in ("a", "b", "out"))
            assert a * b == out * system.phi()
        if audit.ok:
            a, b, out = (signed_words([*entry["product"][name], 1]) for name in ("a", "b", "out"))
            assert system._arithmetic.multiply(a, b) == out


def test_products_computed_from_the_definition(data):
    for entry in data("amns.json"):
        modulus = [-entry["lambda"], *[0] * (entry["n"] - 1), 1]
        phi_log2 = entry["phi"].bit_length() - 1
        system = AMNS(entry["q"], modulus, entry["gamma"], entry["rho"], phi_log2, basis=entry["B"])
        for case in entry["cases"]:
            assert (
                value(system, system.montgomery_product(case["a"], case["b"])) == case["montgomery"]
            )


@pytest.mark.parametrize("quotient", ["centred", "nonnegative"])
def test_the_audit_bounds_every_product_of_a_tiny_system(quotient):
    least = AMNS(**TINY, quotient=quotient).audit().least_rho
    assert not AMNS(**TINY | {"rho": least - 1}, quotient=quotient).audit().ok
    system = AMNS(**TINY | {"rho": least}, quotient=quotient)
    vectors = list(product(range(1 - least, least), repeat=3))
    assert system.audit().ok
    for a, b in product(vectors, vectors[:: len(vectors) // 20]):
        assert max(map(abs, system.montgomery_product(a, b))) < least


@pytest.mark.parametrize("quotient", ["centred", "nonnegative"])
def test_all_of_a_tiny_field(backend, quotient):
    system, field = AMNS(**TINY | {"rho": 5}, quotient=quotient), GF(19)
    assert system.backend() == backend.replace("flint", "portable")
    for x, y in product(field, field):
        a, b = system(x), system(y)
        assert [c.lift() for c in (a + b, a - b, a * b, a ** int(y))] == [
            x + y,
            x - y,
            x * y,
            x ** int(y),
        ]
        assert (a * b).equals(x, "rounding") == (a * b == x) == (x * y == x)
        assert not y or (a / b).lift() == (a * b.inverse("power")).lift() == x / y


@pytest.mark.parametrize("additions", [0, 3])
def test_extreme_operands_and_long_sums(backend, additions):
    system, rng = AMNS.for_prime(p := P384, additions=additions), Random(1)
    total, expected, term = system(0), 0, system(p // 3)
    for step in range(300):
        total, expected = (
            (total + total, 2 * expected) if step % 3 else (total - term, expected - p // 3)
        )
        assert max(map(abs, total.coefficients())) < system.rho()
        assert value(system, total.coefficients()) == expected % p
    assert int(total * total) == expected**2 % p
    if backend != "sage":
        top = (additions + 1) * (system.rho() - 1)
        for _ in range(100):
            a, b = ([rng.choice((-top, top)) for _ in range(system.degree())] for _ in "ab")
            x, y = (system.element_class(system, signed_words([*v, additions + 1])) for v in (a, b))
            assert system._arithmetic.vector((x * y)._value) == system.montgomery_product(a, b)
            assert int(x - y) == (int(x) - int(y)) % p
            assert (x * 1).equals(x, "rounding") and (x.equals(y, "rounding") == (a == b))


@pytest.mark.parametrize(
    ("n", "bits", "lam"),
    [(2, 3, -1), (4, 200, -1), (6, 160, -1), (5, 256, 2), (17, 700, -1), (3, 90, -7)],
)
def test_a_free_prime(n, bits, lam):
    system = AMNS.from_resultant(n, bits, lam, seed=1)
    assert system is AMNS.from_resultant(n, bits, lam, seed=1)
    assert system.prime().nbits() == bits and system.prime().is_pseudoprime()
    assert system.audit().ok and system.polynomial().list() == [-lam, *[0] * (n - 1), 1]
    x = system.random_element()
    assert (x * x * x).equals(int(x) ** 3, "rounding") and not x.equals(x + 1, "rounding")


def test_searches_follow_sages_seed():
    def drawn():
        set_random_seed(5)
        return AMNS.from_resultant(4, 100)

    assert drawn() is drawn() is not AMNS.from_resultant(4, 100)


def test_theorem_1_on_a_long_polynomial():
    system = AMNS.from_polynomial(ZZ["X"]([2**100 + 180, 1]), root="hermite", prime=None)
    assert system.audit().ok and system.backend() == "sage"


def test_a_sage_parent():
    system = AMNS.for_prime(2**127 - 1)
    sage.all.TestSuite(system).run()
    assert loads(dumps(system)) is system and loads(dumps(system(5))) == 5
    assert hash(system(5) * 7) == hash(35) and ZZ(system(-1)) == 2**127 - 2
    assert "AMNS" in latex(system) and latex(system(0)) == "0"
    assert system(0) ** 0 == 1 and system(0) ** (2**127 - 2) == 0 and system(2) ** -1 == 2**126
    assert system(AMNS.for_prime(2**127 - 1, n=4)(9)) == 9
    with pytest.raises(ZeroDivisionError):
        system(1) / 0
    table = benchmark([system], "product", seconds=0), benchmark([system], seconds=0)
    assert [t.column("peer") for t in table] == [["GMP (Montgomery)"], ["GMP (mpz_powm)"]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: AMNS.for_prime(2**128 + 1), "not prime"),
        (lambda: AMNS.for_prime(2), "must be odd"),
        (lambda: AMNS.for_prime(2**127 - 1, n=4, lam=-1), "no root"),
        (lambda: AMNS.for_prime(2**127 - 1, lam=0), "must not be 0"),
        (lambda: AMNS.for_prime(P384, n=5), "cannot hold.*raise n or word"),
        (lambda: AMNS.for_prime(P384, word=8), "cannot hold"),
        (lambda: AMNS.for_prime(2**9689 - 1), "cannot hold"),
        (lambda: AMNS.for_prime(P384, block_size=5), "option of BKZ"),
        (lambda: AMNS.for_prime(P384, algorithm="HKZ"), "one of"),
        (lambda: AMNS.for_prime(P384, extension=8), "1 modulo 16"),
        (lambda: AMNS.for_prime(BLS12_381, 3, extension=3), "cannot hold.*2k divides"),
        (lambda: AMNS.from_resultant(4, 1000), "cannot hold.*would do"),
        (lambda: AMNS.from_resultant(16, 5), "raise bits"),
        (lambda: AMNS.from_polynomial([-3, -2, 1, 2]), "even"),
        (lambda: AMNS.from_polynomial([0, 0]), "even"),
        (lambda: AMNS.from_polynomial([1, 0]), "is 1"),
        (lambda: AMNS.from_polynomial([2, 0, 1, 0]), "no common root"),
        (lambda: AMNS.from_polynomial([2, 0, 1, 0], root="hermite"), "shape of Theorem 1"),
        (lambda: AMNS.from_polynomial([2, 1, 0, 0], prime=13), "does not divide"),
        (lambda: AMNS(**TINY | {"gamma": 8}), "no root of E"),
        (lambda: AMNS(**TINY | {"M": [-2, 4]}), "off the lattice"),
        (lambda: AMNS(**TINY | {"M": [-4, 6]}), "no inverse"),
        (lambda: AMNS(**TINY | {"M": None}), "give the short"),
        (lambda: AMNS(**TINY, basis=19 * matrix.identity(3)), "just one"),
        (lambda: AMNS(**TINY | {"E": [-1, 0, 0, 2]}), "monic"),
        (lambda: AMNS(**TINY).from_coefficients([1, 2, 3, 4]), "at most 3"),
        (lambda: AMNS(**TINY | {"rho": 1}).to_c(), "fails by"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.parametrize("options", [{}, {"word": 32, "additions": 2}], ids=str)
def test_the_c_stands_alone_and_its_self_test_can_fail(tmp_path, options):
    source = AMNS.for_prime(primes.SECP256K1, **options).to_c()
    for text, status in ((source, 0), (source.replace("a, b, -1);", "a, b, 1);"), 1)):
        (tmp_path / "amns.c").write_text(text)
        flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-DAMNS_SELF_TEST"]
        subprocess.run([find_compiler("c"), *flags, "amns.c"], cwd=tmp_path, check=True)
        assert subprocess.run([tmp_path / "a.out"], capture_output=True).returncode == status
