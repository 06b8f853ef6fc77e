"""Sections 3.3, 4.3 and 4.4: what a power costs, counted by running it."""

from functools import cache
from math import log
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from sage.all import ZZ, PolynomialRing

from cyclotori import Table, Torus, find_subgroup, named_formulas
from cyclotori.exponents.chains import Chains
from cyclotori.formulas import traces
from cyclotori_experiments import primes
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("stam-lenstra", "Sections 3.3 and 4.3")

_FORMULAS = {2: ("i-torus-square", "i-product"), 6: ("sextic-torus-square", "sextic-product")}


def _units(name: str, squaring: float = 0.3) -> float:
    return named_formulas(name).cost().multiplications(squaring)


def _samples(bound: int, bases: int, quick: bool) -> list[list[int]]:
    rng = Random(bases)
    return [[rng.randrange(1, bound) for _ in range(bases)] for _ in range(100 if quick else 1000)]


def _mean_cost(group: Any, samples: list[list[int]], method: str, squaring: float = 0.3) -> float:
    """Multiplications in F_p, from the group operations that the reference power performs."""
    square, product = (_units(name, squaring) for name in _FORMULAS[int(group.degree())])
    counts = [group.power_cost(exponents, method) for exponents in samples]
    return fmean(count["squarings"] * square + count["products"] * product for count in counts)


def _mean_trace_cost(name: str, samples: list[list[int]], method: str, order: int) -> float:
    formulas = traces.LUC if name == "luc" else traces.XTR_OMEGA
    chains = Chains(formulas._replace(double=lambda *x: x, add=lambda *x: x[: formulas.size]), int)
    one = formulas.identity
    for exponents in samples:
        if len(exponents) == 1:
            getattr(chains, f"{method}_power")(one, *exponents)
        elif method == "ladder":
            chains.ladder_double_power([one] * 4, exponents[0], exponents[1], order)
        else:
            chains.chain_double_power([one] * 4, *exponents)
    cost = chains.counts["doublings"] * _units(f"{name}-double") + chains.counts[
        "additions"
    ] * _units(f"{name}-add")
    return cost / len(samples)


class _Row(NamedTuple):
    group: str
    bits: int
    bases: int
    method: str
    counted: float
    paper: float | None


@cache
def _quadratic_group() -> Any:
    return Torus(2, primes.T2_512[0]).subgroup(primes.T2_512[1])


@cache
def _sextic_group() -> Any:
    return find_subgroup(6, 170, 170, seed=1, congruence=(2, 9))


@cache
def _rows(quick: bool) -> dict[tuple[str, int, str], _Row]:
    stated = {
        ("T_2", 1, "signed-window"): lambda k: 19.1 + 2 * k,
        ("T_2", 2, "jsf"): lambda k: 4 + 2.85 * k,
        ("T_6", 1, "jsf"): lambda k: 6 + 6 * k,
        ("T_6", 2, "jsf"): lambda k: 12 + 9 * k,
    }
    rows = {}
    for name, group, system in (
        ("T_2", _quadratic_group(), "luc"),
        ("T_6", _sextic_group(), "xtr-omega"),
    ):
        order, k = int(group.order()), group.order().nbits()
        for bases in (1, 2):
            samples = _samples(order, bases, quick)
            for method in ("binary", "signed-window", "shamir", "jsf", "frobenius"):
                paper = stated.get((name, bases, method), lambda k: None)(k)
                rows[name, bases, method] = _Row(
                    name, k, bases, method, _mean_cost(group, samples, method), paper
                )
            for method in ("ladder", "chain"):
                label, cost = system[:3].upper(), _mean_trace_cost(system, samples, method, order)
                rows[label, bases, method] = _Row(label, k, bases, method, cost, None)
    return rows


def table(quick: bool) -> Table:
    rows = [
        (*row[:-1], None if row.paper is None else float(row.paper))
        for row in _rows(quick).values()
    ]
    notes = [
        "Means over random exponents, with M = D = 0.5, S = 0.3 and additions free (Section 2.1)."
    ]
    columns = ["group", "k", "bases", "method", "counted", "paper"]
    return Table(
        "Stam-Lenstra: multiplications in F_p for a power with k-bit exponents",
        columns,
        rows,
        notes,
    )


def _measure(evidence: Evidence, group: str, bases: int, method: str) -> None:
    row = _rows(evidence.quick)[group, bases, method]
    assert row.paper is not None
    text = f"{'single' if bases == 1 else 'double'} power by '{method}', k = {row.bits}"
    evidence.measure(text, row.counted, row.paper, within=0.03)


@SECTION.claim(
    "Theorem 3.31",
    "If M = D and S = 0.3M, a^m costs 19.1 + 2k multiplications in F_p, and a^m b^n costs 4 + "
    "2.85k.",
)
def _(evidence: Evidence) -> None:
    def per_bit(squaring: float) -> tuple[float, float]:
        square, product = (_units(name, squaring) for name in _FORMULAS[2])
        return round(square + product / 6, 2), round(square + product / 2, 2)

    literal, meant = per_bit(0.3 * 0.5), per_bit(0.3)
    evidence.misprint(
        f"S = 0.3M gives {literal[0]} and {literal[1]} for each bit", literal[1] == 2.85
    )
    evidence.exact(
        f"S = 0.3 = 0.6M, as in Section 2.1, gives {meant[0]} and {meant[1]}", meant == (2.02, 2.85)
    )
    squarings = named_formulas("i-torus-square").cost()["S"]
    evidence.misprint(
        f"Section 3.3 prints 3S + 2D for a squaring, which takes {squarings}S + 2D", squarings == 3
    )
    _measure(evidence, "T_2", 1, "signed-window")
    _measure(evidence, "T_2", 2, "jsf")


@SECTION.claim(
    "Section 4.3",
    "m = m1 + m2 p mod l with m1 and m2 of k/2 bits, and a^p/a = a^(p^2) saves a product.",
)
def _(evidence: Evidence) -> None:
    group = _sextic_group()
    l, p = group.order(), group.base_field().order()

    def holds(m: int) -> bool:
        (m1, m2), _ = group.split_exponent(m)
        return (m1 + m2 * p - m) % l == 0 and max(m1.nbits(), m2.nbits()) <= l.nbits() // 2 + 1

    evidence.instances(
        "the halves have at most k/2 + 1 bits",
        ((m, holds(m)) for [m] in _samples(l, 1, evidence.quick)),
    )
    x = PolynomialRing(ZZ, 1, "p").gen()
    evidence.identity("p - 1 = p^2 modulo the order", [x - 1], [x**2], [x**2 - x + 1])


@SECTION.claim(
    "Theorem 4.31", "If M = D, a^m costs 6 + 6k multiplications in F_p, and a^m b^n costs 12 + 9k."
)
def _(evidence: Evidence) -> None:
    _measure(evidence, "T_6", 1, "jsf")
    _measure(evidence, "T_6", 2, "jsf")


@SECTION.claim(
    "Section 4.4, cost",
    "Raising h to the power (p^2 - p + 1)/l takes 8 log p + 90 multiplications; logarithms are "
    "natural.",
)
def _(evidence: Evidence) -> None:
    group = _sextic_group()
    p = int(group.base_field().order())
    ours = _mean_cost(group.ambient(), _samples(p, 1, evidence.quick), "signed-window")
    natural = 8 * log(p) + 90
    evidence.misprint(
        f"the natural logarithm gives {natural:.0f}, against {ours:.0f} counted",
        abs(ours / natural - 1) < 0.2,
    )
    evidence.measure(
        "by signed windows, against 8 log2 p + 90", ours, 8 * log(p, 2) + 90, within=0.03
    )


@SECTION.claim(
    "Section 1",
    "Single and double powers cost about 60% and 75% of traditional ones in G_(p+1), and 26% and "
    "33% "
    "in G_(p^2-p+1); LUC is faster, and improved XTR a little faster, but not the original XTR.",
)
def _(evidence: Evidence) -> None:
    rows = _rows(evidence.quick)
    evidence.remark(
        "traditional: square and multiply, with Shamir's trick for two bases; in F_(p^6) a product "
        "is 18 multiplications, and a squaring 80% of that"
    )
    for group, square, product, stated in (
        (
            "T_2",
            _units("i-square"),
            _units("i-product"),
            {(1, "signed-window"): 60, (2, "jsf"): 75},
        ),
        ("T_6", 0.8 * 18, 18, {(1, "jsf"): 26, (2, "jsf"): 33}),
    ):
        for (bases, method), percent in stated.items():
            row = rows[group, bases, method]
            traditional = row.bits * (square + product * (1 - 0.5**bases))
            evidence.measure(
                f"{group}, {bases} base(s), in %",
                100 * row.counted / traditional,
                percent,
                within=0.1,
            )
    ranked = {
        "LUC < T_2": [("LUC", 1, "chain"), ("T_2", 1, "signed-window")],
        "improved XTR < T_6 < original XTR": [
            ("XTR", 1, "chain"),
            ("T_6", 1, "jsf"),
            ("XTR", 1, "ladder"),
        ],
    }
    for text, keys in ranked.items():
        costs = [round(rows[key].counted) for key in keys]
        evidence.instances(f"{text}: {costs} for a single power", [(costs, costs == sorted(costs))])
