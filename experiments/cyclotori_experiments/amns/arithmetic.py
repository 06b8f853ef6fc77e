"""Section 2: the representation, its product, and Lagrange form."""

from collections.abc import Iterator
from itertools import product
from typing import Any
from unittest.mock import Mock

from sage.all import GF, SR, ZZ, PolynomialRing, matrix, next_probable_prime, randint, var

from cyclotori import AMNS, Table
from cyclotori.amns import lagrange
from cyclotori.amns.audit import product_weights
from cyclotori.amns.given_prime import reduced_lattice
from cyclotori.amns.lattice import (
    POLYNOMIALS,
    Lattice,
    Reduction,
    binomial,
    shifts,
    spread,
    value_at,
)
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("amns", "Section 2")

_TABLE_1 = [
    (1, 0, 0), (1, -1, -1), (-1, -1, 1), (0, -1, 1), (1, -1, -1), (-1, 1, 0),
    (0, 1, 0), (1, 1, 0), (1, 0, -1), (-1, 0, 1), (0, 0, 1), (1, 0, 1),
    (1, -1, 0), (-1, 1, -1), (0, 1, -1), (1, 1, -1), (-1, 1, 1), (-1, 0, 0),
]  # fmt: skip


def _representations(x: int) -> list[tuple[int, ...]]:
    return [a for a in product((-1, 0, 1), repeat=3) if value_at(a, 7, 19) == x]


def table_1(quick: bool) -> Table:
    rows = [
        [
            x,
            "; ".join(str(POLYNOMIALS(a)) for a in _representations(x)),
            str(POLYNOMIALS(printed)),
            value_at(printed, 7, 19),
        ]
        for x, printed in enumerate(_TABLE_1, 1)
    ]
    columns = ["element", "all its representations", "paper", "the paper's, at 7"]
    return Table("Table 1: F_19 with gamma = 7 and digits -1, 0, 1", columns, rows)


def random_vector(n: int, bound: int) -> list[int]:
    return [randint(-bound, bound) for _ in range(n)]


def generic_vectors(count: int, n: int) -> list[list[Any]]:
    gens = PolynomialRing(ZZ, count * n, "u").gens()
    return [list(gens[at : at + n]) for at in range(0, count * n, n)]


def _times(a: list[Any], b: list[Any], lam: Any) -> list[Any]:
    x = a[0].parent()["X"].gen()
    return (x.parent()(a) * x.parent()(b) % (x ** len(a) - lam)).padded_list(len(a))


@SECTION.claim("Example 1", "(19, 3, 7, 2, 1) is a basis, and the digits -1, 0 and 1 cover F_19.")
def _example(evidence: Evidence) -> None:
    evidence.exact("7^3 = 1 modulo 19", pow(7, 3, 19) == 1)
    evidence.exact("each of the 19 elements has such digits", all(map(_representations, range(19))))


@SECTION.claim("Table 1", "The polynomials stand for 1 to 18.")
def _table(evidence: Evidence) -> None:
    wrong = [x for x, a in enumerate(_TABLE_1, 1) if value_at(a, 7, 19) != x]
    evidence.misprint("entry 5 repeats entry 2", wrong != [5] or _TABLE_1[4] != _TABLE_1[1])
    evidence.exact(
        "X^2 - X + 1 is 5, and the other 17 are right", (1, -1, 1) in _representations(5)
    )


@SECTION.claim("Remark 1", "An n-th root in F_{p^t}, t > 2, is as hard as factoring p^t - 1.")
def _roots(evidence: Evidence) -> None:
    def found(t: int) -> bool:
        field = GF((next_probable_prime(2**300), t), "z")
        lam = field.random_element() ** 6
        roots = (field["X"].gen() ** 6 - lam).roots(multiplicities=False)
        return bool(roots) and all(root**6 == lam for root in roots)

    evidence.refute(
        "factoring the polynomial X^6 - lambda finds its roots at once in a field of 2100 bits, "
        "with no factor of p^t - 1",
        not found(7),
    )
    evidence.instances(
        "Cantor and Zassenhaus's method finds them", ((t, found(t)) for t in (3, 4, 5))
    )


@SECTION.claim(
    "Remark 2", "The system is redundant; evaluation and lattice rounding test equality."
)
def _redundancy(evidence: Evidence) -> None:
    evidence.exact(
        "X^2 + 1 and -X are both 12", {(1, 0, 1), (0, -1, 0)} <= set(_representations(12))
    )
    system = AMNS.for_prime(19, n=3, lam=1)
    evidence.instances(
        "both tests are right on every pair of F_19",
        (
            ((a, b), (system(a) * 7).equals(7 * b, method) == (a == b))
            for a, b, method in product(range(19), range(19), ("evaluation", "rounding"))
        ),
    )


@SECTION.claim("Section 2.2", "A product has norm at most n (lambda + 1) |a| |b|.")
def _product_bound(evidence: Evidence) -> None:
    shapes = list(product(range(2, 9), (-3, -2, -1, 1, 2, 3)))

    def terms(n: int, lam: int) -> int:
        a, b = generic_vectors(2, n)
        return max(sum(map(abs, c.coefficients())) for c in _times(a, b, lam))

    evidence.exact(
        "for n up to 8 and |lambda| up to 3, a generic product's coefficients have total weight "
        "at most w = 1 + |lambda| (n - 1), which is the audit's w and below n (|lambda| + 1)",
        all(
            terms(n, lam) == max(product_weights(binomial(n, lam))) == 1 + abs(lam) * (n - 1)
            for n, lam in shapes
        ),
    )
    evidence.caveat("lambda means |lambda|: at -1 the bound would be 0", terms(2, -1) > 0)


def _systems(evidence: Evidence) -> Iterator[Any]:
    for n, lam in ((4, -1), (5, 2), (6, -2), (3, 3))[: 2 if evidence.quick else 4]:
        yield AMNS.from_resultant(n, 40 * n, lam)


@SECTION.claim("Algorithm 1", "It divides by phi exactly, and keeps the value.")
def _algorithm_1(evidence: Evidence) -> None:
    def cases() -> Iterator[tuple[Any, bool]]:
        for system in _systems(evidence):
            for _ in range(50):
                a = random_vector(system.degree(), system.rho() ** 2)
                reduced = system.montgomery_reduction(a)
                same = system.from_coefficients(reduced) * system.phi() == system.from_coefficients(
                    a
                )
                yield a, same and max(map(abs, reduced)) < system.rho()

    evidence.instances("the result is reduced, and stands for a/phi", cases())


@SECTION.claim("Algorithm 2", "Its last line returns (c + m')/phi.")
def _algorithm_2(evidence: Evidence) -> None:
    system = next(_systems(evidence))
    c = system._lattice.product([9, -7, 4, 1], [-5, 12, 0, 2])
    inverse = -system._reduction.negated_inverse[0]
    evidence.misprint(
        "c + m' is no multiple of phi; line 3 means (c - q m)/phi, as in Algorithm 1",
        all((x + y) % system.phi() == 0 for x, y in zip(c, inverse)),
    )

    def cases() -> Iterator[tuple[Any, bool]]:
        for system in _systems(evidence):
            for _ in range(50):
                a, b = (random_vector(system.degree(), system.rho() - 1) for _ in "ab")
                x, y, z = map(system.from_coefficients, (a, b, system.montgomery_product(a, b)))
                yield (
                    (a, b),
                    int(z) * system.phi() % system.prime() == int(x) * int(y) % system.prime(),
                )

    evidence.instances("so read, it gives ab/phi", cases())


@SECTION.claim(
    "Lemma 1", "If phi > 4n lambda rho^2 and |m| <= rho/n, Algorithm 1 returns a norm up to rho."
)
def _lemma_1(evidence: Evidence) -> None:
    n, lam, rho, modulus = 3, 3, 18, binomial(3, 3)
    m, a = (-5, -6, -6), (4465, 738, -4066)
    reduction = Reduction(Lattice(1097, modulus, 13, shifts(m, modulus)), 14)
    whole = reduced_lattice(1097, modulus, 13)
    evidence.exact(
        "q = 1097, n = 3, lambda = 3, gamma = 13, m = -(5, 6, 6), rho = 18, phi = 2^14 and "
        "a = (4465, 738, -4066) meet the hypotheses, and rho is a covering radius",
        value_at(m, 13, 1097) == value_at(modulus, 13, 1097) == 0
        and reduction.phi > 4 * n * lam * rho**2
        and n * max(map(abs, m)) <= rho
        and max(map(abs, a)) <= 2 * n * lam * rho**2
        and all(max(map(abs, whole.encode(x))) <= rho for x in range(1097)),
    )
    output = reduction.reduce(a)
    evidence.refute(
        f"the output is {tuple(output)}: the proof bounds a' m as if lambda were 1",
        max(map(abs, output)) <= rho,
    )
    evidence.exact(
        "the shifts of m have column sums mu <= w |m|, and here mu exceeds 2 rho",
        2 * rho < spread(reduction.lattice.rows) <= max(product_weights(modulus)) * 6,
    )
    k, r, phi, mu, s, t = PolynomialRing(ZZ, "k, r, phi, mu, s, t").gens()
    evidence.identity(
        "corrected: with k = n |lambda|, mu = rho - s and phi = 4 k rho + t, the room "
        "2 rho phi - (4 k rho^2 + phi mu) is rho t + phi s, "
        "so mu <= rho and phi >= 4 k rho suffice",
        [2 * r * phi - (4 * k * r**2 + phi * mu)],
        [r * t + phi * s],
        modulo=[mu - r + s, phi - 4 * k * r - t],
    )
    size, radius = var("n rho")
    worst = radius * (2 * size - 1) / (2 * size) + SR(1) / 2
    evidence.exact(
        "as printed it holds for |lambda| <= 2, the paper's examples: the norm is below "
        "rho - rho/2n + 1/2, and rho >= n",
        bool((radius - worst - (radius - size) / (2 * size)).expand() == 0),
    )


@SECTION.claim("Lemma 2", "A product with X^j modulo X^n + 1 rotates the coefficients.")
def _lemma_2(evidence: Evidence) -> None:
    def monomial_product(u: list[Any], j: int, lam: int) -> list[Any]:
        return _times(u, [int(i == j) for i in range(len(u))], lam)

    [u] = generic_vectors(1, 4)
    evidence.misprint(
        "the coefficients that wrap round lack their minus sign",
        monomial_product(u, 1, -1) == u[-1:] + u[:-1],
    )
    pairs = [(u, j) for n in range(2, 9) for u in generic_vectors(1, n) for j in range(n)]
    evidence.exact(
        "with it the lemma holds for generic u, for n up to 8 and every j",
        all(monomial_product(u, j, -1) == lagrange.shift(u, j) for u, j in pairs),
    )


@SECTION.claim("Remark 3", "Lemma 2 holds for any lambda, and a shift keeps the norm.")
def _remark_3(evidence: Evidence) -> None:
    *u, lam = generic_vectors(1, 6)[0]
    evidence.identity(
        "for n = 5, the coefficients that wrap round are multiplied by lambda",
        [c for j in range(5) for c in _times(u, [int(i == j) for i in range(5)], lam)],
        [c for j in range(5) for c in [lam * c for c in u[5 - j :]] + u[: 5 - j]],
    )
    evidence.caveat(
        "the norm is kept only for lambda = 1 or -1", shifts((0, 1), binomial(2, 2))[1] == (2, 0)
    )


@SECTION.claim("Lemma 3", "By the DFT at powers of gamma, a product takes O(m) products in F_q.")
def _lemma_3(evidence: Evidence) -> None:
    def products(m: int) -> tuple[int, int]:
        field = AMNS.for_extension(m, 60, method="paper")
        watched = Mock(wraps=field._reduction, lattice=field._reduction.lattice)
        form = field.random_element().lagrange_form()
        lagrange.algorithm_3(watched, field._alpha, form, form)
        return watched.product.call_count, watched.reduce.call_count

    evidence.instances(
        "Algorithm 3 makes exactly 2m, and 3m further reductions",
        ((m, products(m) == (2 * m, 3 * m)) for m in (4, 5, 8)),
    )


@SECTION.claim("Algorithm 3", "It returns the Lagrange form of (m/phi^3) UV.")
def _algorithm_3(evidence: Evidence) -> None:
    def has_factor(field: Any, numerator: int) -> bool:
        system, x, y = field.system(), field.random_element(), field.random_element()
        found = field.lagrange_product(x.lagrange_form(), y.lagrange_form())
        scale = field.sage_field()(numerator) / system.phi() ** 3
        wanted = field(scale * x.lift() * y.lift()).lagrange_form()
        return all(
            system._lattice.value(a) == system._lattice.value(b) for a, b in zip(found, wanted)
        )

    degrees = (4, 5) if evidence.quick else (4, 5, 8, 16, 17)
    fields = [AMNS.for_extension(m, 30 * m, method="paper") for m in degrees]
    evidence.instances(
        "by FFT and by DFT it gives UV times a constant",
        ((f, has_factor(f, 2 * f.degree())) for f in fields for _ in range(3)),
    )
    evidence.caveat(
        "the inverse DFT without division gives 2m A, "
        "so the constant is 2m/phi^3 unless line 2 halves",
        not has_factor(fields[0], fields[0].degree()),
    )
    evidence.caveat(
        "the root must have order 2m; gamma = -1 has gamma^5 = -1, but a singular DFT",
        matrix(10, 10, lambda i, j: (-1) ** (i * j)).rank() < 10,
    )


@SECTION.claim("Section 2.3, the FFT", "The FFT computes the DFT by shifts and additions.")
def _fft(evidence: Evidence) -> None:
    for m in (2, 4, 8):
        vectors = generic_vectors(2 * m, m)
        evidence.exact(
            f"length {2 * m} modulo X^{m} + 1, on generic vectors",
            lagrange.fft(vectors, 1) == lagrange.dft(vectors, 1),
        )
    evidence.caveat(
        "its gamma has order n, and the gamma of the number system has order 2n",
        GF(17)(AMNS.for_prime(17, 4, -1).gamma()).multiplicative_order() == 8,
    )
