"""Section 3: systems from a resultant, and from a reduced lattice."""

import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from math import log2
from statistics import fmean
from typing import Any

from sage.all import GF, ZZ, is_pseudoprime, matrix, randint

from cyclotori import AMNS, Table, amns_lattice
from cyclotori.amns import free_prime, given_prime
from cyclotori.amns.lattice import Lattice, binomial, spread, value_at
from cyclotori_experiments.amns.arithmetic import random_vector
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("amns", "Section 3")


def _random_lattice(n: int, bits: int) -> Lattice:
    """Reduced, for X^n + 1 and a gamma of order 2n."""
    q = 1
    while not is_pseudoprime(q):
        q = randint(2 ** (bits - 1), 2**bits) // (2 * n) * 2 * n + 1
    modulus = binomial(n, -1)
    gamma = next(
        x for x in given_prime.roots(modulus, q) if given_prime.has_root_of_order(x, n, n, q)
    )
    return given_prime.reduced_lattice(q, modulus, gamma)


@SECTION.claim(
    "Section 3.1", "The rows q and X^i - gamma^i span L, which has a vector near q^(1/n)."
)
def _lattice(evidence: Evidence) -> None:
    def holds(n: int) -> bool:
        lattice = _random_lattice(n, 160)
        unreduced = amns_lattice(lattice.p, lattice.gamma, n)
        shortest = min(max(map(abs, row)) for row in lattice.rows)
        spans = unreduced.det() == lattice.p and not any(lattice.value(row) for row in unreduced)
        return spans and shortest**n <= 2**n * lattice.p

    evidence.instances(
        "they vanish, have index q, and LLL finds a norm below 2 q^(1/n)",
        ((n, holds(n)) for n in (4, 8, 16) for _ in range(3)),
    )


@SECTION.claim(
    "Theorem 1",
    "Any m of odd resultant r, and any q that divides r, give a basis by the Hermite form.",
)
def _theorem_1(evidence: Evidence) -> None:
    modulus = binomial(4, -1)
    for c in (2, 2**80 + 214):
        q, m = c**2 + 1, (c, 0, 1, 0)
        evidence.refute(
            f"m = X^2 + {c} has the odd resultant q^2 with X^4 + 1, where q = {c}^2 + 1 is prime; "
            "but X^4 + 1 has no root modulo q, and the Hermite form has two entries q",
            not is_pseudoprime(q)
            or free_prime.resultant(m, modulus) != q**2
            or bool(given_prime.roots(modulus, q))
            or free_prime.hermite_form(m, modulus).diagonal().count(q) != 2,
        )

    def cases() -> Iterator[tuple[Any, bool]]:
        for n, lam in product((3, 4, 5, 8), (-1, 2, -3)):
            for _ in range(10 if evidence.quick else 60):
                m, modulus = tuple(random_vector(n, 30)), binomial(n, lam)
                r = ZZ(free_prime.resultant(m, modulus))
                for q in [q for q, power in r.factor() if power == 1] if r % 2 else []:
                    by_gcd, by_form = (
                        AMNS.from_polynomial(m, lam, prime=q, root=root)
                        for root in ("gcd", "hermite")
                    )
                    yield (m, lam, q), by_gcd is by_form and by_gcd.audit().ok

    evidence.instances(
        "corrected: if the prime q divides r just once, the gcd and the Hermite form give the same "
        "gamma, and the theorem's rho and phi pass the audit",
        cases(),
    )


@SECTION.claim("Algorithm 4", "It draws m until its resultant has a large prime factor.")
def _algorithm_4(evidence: Evidence) -> None:
    modulus = binomial(4, -1)
    drawn = list(product(range(-2, 2), repeat=4))
    even = sum(free_prime.resultant(m, modulus) % 2 == 0 for m in drawn)
    evidence.misprint(
        f"line 4 omits that the resultant be odd, as the text requires; {even} of {len(drawn)} "
        "small m for X^4 + 1 have no inverse in line 7",
        even == 0,
    )
    system = AMNS.from_polynomial([2, 1, 0, 0])
    evidence.misprint(
        f"line 5 omits a logarithm: phi would be 2^{16 * system.rho()} where Theorem 1 has "
        f"{system.phi()}",
        2 ** (16 * system.rho()) == system.phi(),
    )
    shapes = [(4, 160), (5, 160), (16, 700)] + [(17, 700), (32, 1400)] * (not evidence.quick)
    evidence.instances(
        "so corrected, it gives systems that pass the audit",
        ((shape, AMNS.from_resultant(*shape).audit().ok) for shape in shapes),
    )
    evidence.caveat(
        "unless n is a power of two X^n + 1 factors, and so does each resultant; q is then the "
        "resultant with Phi_2n",
        len(free_prime.main_factor(binomial(5, -1))) == 5,
    )


@SECTION.claim("Lemma 4", "Every basis of L has a row that is invertible modulo (X^n + 1, 2^k).")
def _lemma_4(evidence: Evidence) -> None:
    small = given_prime.reduced_lattice(41, binomial(5, -1), 31)
    resultants = [free_prime.resultant(row, small.modulus) for row in small.rows]
    evidence.refute(
        "for q = 41, n = 5 and gamma = 31, "
        f"the rows of an LLL basis have the resultants {resultants}",
        any(r % 2 for r in resultants),
    )
    trials = 10 if evidence.quick else 60
    lattices = {n: [_random_lattice(n, 160) for _ in range(trials)] for n in (5, 6, 7, 17)}
    failures = {
        n: sum(not any(given_prime.is_invertible(row, x.modulus) for row in x.rows) for x in listed)
        for n, listed in lattices.items()
    }
    evidence.remark(
        f"of {trials} random primes of 160 bits, this many have no such row, by n: {failures}"
    )
    x = GF(2)["X"].gen()
    evidence.exact(
        "it holds if n is a power of two, as in Figure 1: X^n + 1 = (X + 1)^n modulo 2 (expanded "
        "up to n = 128), so a row is invertible if its sum is odd, and the odd q is a sum of rows",
        all(x**n + 1 == (x + 1) ** n for n in (2**k for k in range(8))),
    )
    evidence.instances(
        "corrected: for every n, some sum of rows is invertible",
        (
            (x.p, value_at(m.rows[0], x.gamma, x.p) == 0 and matrix(m.rows).det() % 2 == 1)
            for listed in [[small], *lattices.values()]
            for x in listed
            for m in [given_prime.short_invertible(x)]
        ),
    )


def _timed(make: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return make(), time.process_time() - start


@cache
def table(quick: bool) -> Table:
    rows = []
    for n in (8, 16) if quick else (8, 16, 32, 64):
        bits = 40 * n
        figures: dict[str, list[Any]] = {name: [] for name in ("resultant", "LLL", "BKZ-20")}
        for seed in range(2 if quick or n > 32 else 5):
            system, seconds = _timed(partial(AMNS.from_resultant, n, bits, seed=seed))
            figures["resultant"].append((system._lattice, seconds))
            given = _random_lattice(n, bits)
            for name, block_size in (("LLL", None), ("BKZ-20", 20)):
                reduce = partial(
                    given_prime.reduced_lattice, given.p, given.modulus, given.gamma, block_size
                )
                lattice, seconds = _timed(reduce)
                figures[name].append((given_prime.short_invertible(lattice), seconds))
        for name, runs in figures.items():
            excess = [
                fmean(log2(size(x)) - log2(x.p) / n for x, _ in runs)
                for size in (lambda x: max(map(abs, x.rows[0])), lambda x: spread(x.rows))
            ]
            rows.append([n, bits, name, 1e3 * fmean(seconds for _, seconds in runs), *excess])
    columns = ["n", "bits of q", "construction", "ms", "norm of m", "column sum"]
    notes = [
        "Means over a few primes; the paper has no figures. Norms are in bits above q^(1/n).",
        "The resultant's time includes the search for its prime; the lattices get a random prime.",
    ]
    return Table("The constructions of Section 3, for X^n + 1", columns, rows, notes)


@SECTION.claim(
    "Section 3.2, speed", "The resultant needs no costly reduction, and gives a short m."
)
def _speed(evidence: Evidence) -> None:
    for n, _, name, ms, norm, _ in table(evidence.quick).rows[-3:]:
        evidence.timing(f"n = {n}, {name}: {ms:.3g} ms, and a norm of 2^{norm:.2f} q^(1/n)")
