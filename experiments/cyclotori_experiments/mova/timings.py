"""Sections 6 and 7: Tables 1 and 2, and the approximate norm."""

from functools import cache
from math import log2
from random import Random
from statistics import fmean
from typing import Any

from cyclotori import MOVA, GaussianArithmetic, HiddenLogarithm, Table
from cyclotori.characters.rings import Pair
from cyclotori.timing import symbols
from cyclotori.timing.benchmark import race, require_kernel
from cyclotori.timing.peers import residue_ring_jobs
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_native import cpu

SECTION = Paper("mova", "Sections 6 and 7")

_TABLE_1 = {"basic": (32.12, 248.81), "damgard-frandsen": (50.63, 766.12), "mixed": (24.65, 511.92)}
_TABLE, _RSA, _CRT = "logarithm, table", "RSA", "RSA with the CRT"
_TABLE_2 = {
    "quartic, pi-sigma": 493.01,
    "quartic, pi": 90.32,
    "Jacobi, ordinary": 25.22,
    "Jacobi, mpz_jacobi": 2.32,
    _TABLE: 9.66,
    "logarithm, bsgs": 19.47,
    "logarithm, rho": 74.93,
    _RSA: 33.87,
}


def _notes() -> list[str]:
    return [f"The paper's processor ran at 1.4 GHz. Ours: {cpu.processor_name()}."]


def _random_pair(bits: int, rng: Random, is_odd: bool = False) -> Pair:
    x, y = (rng.getrandbits(bits) | 1 << bits - 1 for _ in "xy")
    return (x | 1, y & ~1) if is_odd else (x, y)


@cache
def table_1(quick: bool) -> Table:
    arithmetic, rng = GaussianArithmetic(), Random(0)
    moduli = [symbols.composite_modulus(arithmetic, 1024, rng) for _ in range(4)]
    pairs = [(_random_pair(1024, rng), moduli[i % 4]) for i in range(100 if quick else 1000)]
    names = [*_TABLE_1, "lehmer"]
    times = race(
        {name: symbols.symbol_job(arithmetic, pairs[:100], name) for name in names},
        0.1 if quick else 2,
    )
    rows = []
    for name in names:
        paper_ms, paper_count = _TABLE_1.get(name, (None, None))
        count = fmean(int(arithmetic.iterations(a, b, name)) for a, b in pairs)
        rows.append([name, times[name] / 1e6, paper_ms, count, paper_count])
    columns = ["algorithm", "ms", "paper, ms", "iterations", "paper, iterations"]
    notes = [
        f"alpha has parts of 1024 bits, and beta a norm of 1024; {len(pairs)} trials.",
        *_notes(),
    ]
    return Table("Table 1: a quartic symbol modulo pi-sigma", columns, rows, notes)


@cache
def table_2(quick: bool) -> Table:
    rng, arithmetic = Random(0), GaussianArithmetic()
    composite, hidden = (
        MOVA.keygen(name, logarithm="bsgs", rng=rng) for name in ("quartic-composite", "hidden-log")
    )
    n, p, q = int(composite.modulus()), composite._secret["p"], composite._secret["q"]
    points = [rng.randrange(n) for _ in range(20 if quick else 200)]
    jobs: dict[str, Any] = {}
    counts = {"Jacobi, ordinary": 20, "Jacobi, mpz_jacobi": 20, _CRT: 2}
    pi = tuple(map(int, arithmetic.split_prime(p)))
    for name, beta, count in (
        ("pi-sigma", (composite._secret["a"], composite._secret["b"]), 20),
        ("pi", pi, 10),
    ):
        pairs: list[Any] = [((x, 0), beta) for x in points]
        for algorithm, suffix in (("mixed", ""), ("lehmer", ", our default")):
            jobs[f"quartic, {name}{suffix}"] = symbols.symbol_job(arithmetic, pairs, algorithm)
            counts[f"quartic, {name}{suffix}"] = count
    jobs["Jacobi, ordinary"] = symbols.jacobi_job(points, p, by_gmp=False)
    jobs["Jacobi, mpz_jacobi"] = symbols.jacobi_job(points, p)
    for method in ("table", "bsgs", "rho"):
        logarithm = HiddenLogarithm(
            hidden._secret["p"], hidden._setting.d, hidden._secret["g"], method
        )
        require_kernel(logarithm)
        jobs[f"logarithm, {method}"] = list(map(logarithm._call, points))
    [jobs[_RSA]] = residue_ring_jobs(n, "power", points[:20]).values()
    [jobs[_CRT]] = residue_ring_jobs(q, "power", [x % q for x in points[:20]]).values()

    times = {
        name: ns * counts.get(name, 1) / 1e6 for name, ns in race(jobs, 0.1 if quick else 3).items()
    }
    rows = []
    for name, ms in times.items():
        paper = _TABLE_2.get(name)
        rows.append([name, ms, paper, times[_RSA] / ms, paper and _TABLE_2[_RSA] / paper])
    columns = ["homomorphism", "ms", "paper, ms", "times RSA's speed", "paper, times RSA's speed"]
    notes = ["n has 1024 bits. The paper's symbols use the mixed algorithm.", *_notes()]
    return Table("Table 2: a signature of 20 bits, less its hashing", columns, rows, notes)


@cache
def norms_table(quick: bool) -> Table:
    arithmetic, rng, rows = GaussianArithmetic(), Random(0), []
    for bits in (
        (64, 256, 512, 1024, 2048) if quick else (64, 128, 256, 512, 1024, 2048, 4096, 8192)
    ):
        pairs = [
            (_random_pair(bits, rng), _random_pair(bits, rng, True))
            for _ in range(4 + 4096 // bits)
        ]
        names = ("damgard-frandsen", "damgard-frandsen-approximate")
        jobs = {name: symbols.symbol_job(arithmetic, pairs, name) for name in names}
        exact, approximate = race(jobs, 0.02 if quick else 0.4).values()
        rows.append([bits, exact / 1e6, approximate / 1e6, exact / approximate])
    columns = ["bits of a part", "exact norm, ms", "approximate norm, ms", "gain"]
    notes = ["The paper finds a gain only above 2048 bits, for one norm.", *_notes()]
    return Table("Damgard and Frandsen's algorithm with either norm", columns, rows, notes)


@SECTION.claim("Section 4.3", "With approximate norms, Algorithm 2 takes quadratic time.")
def _quadratic(evidence: Evidence) -> None:
    *_, shorter, longer = norms_table(evidence.quick).rows
    evidence.measure(
        f"the exponent of the time, from {shorter[0]} to {longer[0]} bits",
        log2(longer[2] / shorter[2]),
        2,
    )


@SECTION.claim("Section 6.1", "The approximate norm pays only for parts of more than 2048 bits.")
def _break_even(evidence: Evidence) -> None:
    rows = norms_table(evidence.quick).rows
    losing = [i for i, row in enumerate(rows) if row[3] < 1]
    if losing and losing[-1] == len(rows) - 1:
        evidence.timing(f"it still loses at {rows[-1][0]} bits, the most that were tried")
    else:
        first = rows[losing[-1] + 1 if losing else 0][0]
        evidence.measure("the least length tried from which the whole algorithm gains", first, 2048)


@SECTION.claim(
    "Table 1", "The three algorithms take 249, 766 and 512 iterations; the mixed is fastest."
)
def _iterations(evidence: Evidence) -> None:
    rows = table_1(evidence.quick).rows[:3]
    for name, _, _, count, paper in rows:
        evidence.measure(f"iterations of {name!r}", count, paper, within=0.03)
    for name, ms, paper_ms, _, _ in rows[:2]:
        evidence.measure(
            f"the time of {name!r} over the mixed", ms / rows[2][1], paper_ms / rows[2][2]
        )


@SECTION.claim("Table 2", "A signature by the table of logarithms is three times as fast as RSA.")
def _signatures(evidence: Evidence) -> None:
    ms = {row[0]: row[1] for row in table_2(evidence.quick).rows}
    for slow, fast in (
        (_RSA, _TABLE),
        ("quartic, pi", "Jacobi, ordinary"),
        ("quartic, pi", "Jacobi, mpz_jacobi"),
    ):
        evidence.measure(
            f"{slow!r} over {fast!r}", ms[slow] / ms[fast], _TABLE_2[slow] / _TABLE_2[fast]
        )
    evidence.timing(
        "against RSA with the CRT, which the paper does not time, "
        f"it is {ms[_CRT] / ms[_TABLE]:.2f}"
    )
