"""Section 6: Tables 4 and 5 timed in C, and the new map beside van Dijk and Woodruff's."""

from collections.abc import Sequence
from functools import cache, partial
from random import Random
from typing import Any

from sage.all import cyclotomic_value

from cyclotori import Formula, StableBijection, Table, Torus, affine_surplus, find_subgroup
from cyclotori.fields.arithmetic import KernelArithmetic
from cyclotori.fields.backends import tower_arithmetic
from cyclotori.fields.exponentiators import KernelExponentiator
from cyclotori.timing.benchmark import (
    distinct_bases,
    kernel_exponentiator,
    race,
    random_exponents,
    require_kernel,
)
from cyclotori.timing.compression import theta_calls
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.primes import TORI_TABLE_2
from cyclotori_experiments.tori.arithmetic import QUINTIC, SEXTIC, TOWER, formula
from cyclotori_experiments.tori.parameters import decompression_exponent
from cyclotori_native import cpu
from cyclotori_native.kernel import Call, to_words

SECTION = Paper("tori", "Section 6")

Q_SMALL, L_SMALL = TORI_TABLE_2[0]
_REPEATS = 200

_T6, _T30 = "T_6(F_qL)", "T_30(F_qS)"
_TABLE_4 = {
    "F_qL": {"add": 0.80, "square": 2.51, "multiply": 2.58, "inverse": 92.71},
    "F_qS": {"add": 0.52, "square": 0.61, "multiply": 0.62, "inverse": 2.04},
    "F_qS5": {"add": 0.82, "Frobenius": 0.48, "multiply": 3.78, "inverse": 16.03},
    _T6: {"Frobenius": 1.64, "square": 13.80, "multiply": 32.30, "inverse": 1.82},
    _T30: {"Frobenius": 1.10, "square": 21.61, "multiply": 65.92, "inverse": 1.29},
}
_TABLE_5: dict[str, dict[str, Any]] = {
    _T6: {"compress": 131.30, "decompress": 188.61, "binary": 5210, "window": 4390, "jsf": 2790},
    _T30: {
        "compress": 130,
        "decompress": 4920,
        "binary": 9120,
        "window": 7530,
        "q-ary": 3110,
        "jsf": 4570,
    },
}
_PRIME_FIELD = {
    "add": Formula(lambda a, b: (a + b,)),
    "square": Formula(lambda a: (a * a,)),
    "multiply": Formula(lambda a, b: (a * b,)),
    "inverse": Formula(lambda a: (1 / a,)),
}


@cache
def _groups() -> dict[str, Any]:
    return {
        _T6: find_subgroup(6, 176, 160, seed=1, congruence=(2, 9)),
        _T30: Torus(30, Q_SMALL).subgroup(L_SMALL),
    }


def _formula_call(f: Formula, q: int) -> Call:
    kernel, rng = f.compile(q), Random(0)
    require_kernel(kernel)
    return kernel._call([rng.randrange(q) for _ in range(kernel._program.inputs)], _REPEATS)


def _formula_jobs() -> dict[tuple[str, str], list[Call]]:
    large = _groups()[_T6].ambient()._q
    quintic_sum = Formula(lambda *a: tuple(x + y for x, y in zip(a[:5], a[5:])), 10)
    cells = {
        **{("F_qL", name): (f, large) for name, f in _PRIME_FIELD.items()},
        **{("F_qS", name): (f, Q_SMALL) for name, f in _PRIME_FIELD.items()},
        **{
            ("F_qS5", name): (quintic_sum if name == "add" else formula(QUINTIC, name), Q_SMALL)
            for name in _TABLE_4["F_qS5"]
        },
        **{
            (_T6, name): (formula(SEXTIC, name), large)
            for name in (*_TABLE_4[_T6], "compress", "decompress")
        },
        **{
            (_T30, name): (formula(TOWER, name), Q_SMALL)
            for name in (*_TABLE_4[_T30], "compress", "decompress")
        },
        **{
            ("T_6(F_qS)", name): (formula(SEXTIC, name), Q_SMALL)
            for name in ("compress", "decompress")
        },
    }
    return {cell: [_formula_call(*what)] for cell, what in cells.items()}


def _paper_powers(group: Any, method: str, pairs: Sequence[tuple[Any, int]]) -> list[Call]:
    """In T_6 over F_q or F_q5, as in the paper, though T_30 has a faster kernel of another kind."""
    if group._methods.degree == 6:
        exponentiator = kernel_exponentiator(group, method)
    else:
        exponentiator = KernelExponentiator(_tower(group.backend()), group._methods[method], 1)
    return [
        exponentiator.power_call(exponentiator.arithmetic.encode(g.lift()), e) for g, e in pairs
    ]


@cache
def _tower(backend: str) -> KernelArithmetic:
    return tower_arithmetic(Q_SMALL, backend)


def _group_jobs() -> dict[tuple[str, str], list[Call]]:
    jobs = {}
    for name, group in _groups().items():
        pairs = list(zip(distinct_bases(group), random_exponents(group._order)))
        jobs[name, "default"] = [
            kernel_exponentiator(group).power_call(g._value, e) for g, e in pairs
        ]
        for method in ("binary", "window", "q-ary", "jsf", "frobenius"):
            jobs[name, method] = _paper_powers(group, method, pairs)
        affine = to_words(range(3, 3 + group.surplus()))
        forward, backward = theta_calls(group.ambient(), group.gen()._value, affine)
        jobs[name, "our compress"], jobs[name, "our decompress"] = forward, backward
    product = Torus(6, Q_SMALL**5).subgroup(L_SMALL * cyclotomic_value(6, Q_SMALL))
    exponent = decompression_exponent(Q_SMALL, L_SMALL)
    jobs[_T30, "extract"] = _paper_powers(
        product, "q-ary", [(z, exponent) for z in distinct_bases(product, 4)]
    )
    return jobs


@cache
def _microseconds(quick: bool) -> dict[tuple[str, str], float]:
    formulas, groups = _formula_jobs(), _group_jobs()
    raw = race({**formulas, **groups}, 1 if quick else 4)
    times = {cell: raw[cell] / _REPEATS / 1000 for cell in formulas}
    times |= {
        cell: raw[cell] * (len(calls) if cell[1].startswith("our") else 1) / 1000
        for cell, calls in groups.items()
    }
    # The paper's theta: CEILIDH over F_q, a product, and CEILIDH over F_q5; and back with a power.
    times[_T30, "compress"] += times["T_6(F_qS)", "decompress"] + times[_T30, "multiply"]
    times[_T30, "decompress"] += (
        times[_T30, "extract"] + times[_T30, "multiply"] + times["T_6(F_qS)", "compress"]
    )
    return times


def _timed_table(number: int, paper: dict[str, dict[str, Any]], quick: bool, *notes: str) -> Table:
    times = _microseconds(quick)
    rows = [
        (
            structure,
            operation,
            times[structure, operation],
            None if figure is None else float(figure),
        )
        for structure, column in paper.items()
        for operation, figure in column.items()
    ]
    machines = f"Ours: timed in C on {cpu.processor_name()}. The paper's: a 2.8 GHz Pentium 4."
    sizes = f"qL has 176 bits, qS = {Q_SMALL}, and l has 160 bits."
    return Table(
        f"Tori, Table {number}: microseconds",
        ["in", "operation", "ours", "paper"],
        rows,
        [machines, sizes, *notes],
    )


def table_4(quick: bool) -> Table:
    return _timed_table(
        4,
        _TABLE_4,
        quick,
        "Each cell is one compiled formula, on scalars, with its results reduced.",
    )


def table_5(quick: bool) -> Table:
    ours = dict.fromkeys(("default", "our compress", "our decompress"))
    note = "'default' and 'our' rows are the toolkit's own methods; the others follow the paper."
    return _timed_table(5, {name: column | ours for name, column in _TABLE_5.items()}, quick, note)


@cache
def maps_table(quick: bool) -> Table:
    jobs = {}
    for m in (1, 6):
        bijection = StableBijection(30, m, Q_SMALL)
        elements = [torus.an_element() ** 12345 for torus in bijection.domain()]
        jobs[m, "forward"] = [partial(bijection, elements)]
        jobs[m, "back"] = [partial(bijection.inverse, bijection(elements))]
    times = race(jobs, 0.5 if quick else 2)
    rows = [
        (name, affine_surplus(m, 30), stated, times[m, "forward"] / 1000, times[m, "back"] / 1000)
        for name, m, stated in (
            ("van Dijk and Woodruff, m = 1", 1, 32),
            ("the new map, m = 6", 6, 2),
        )
    ]
    notes = ["Both are StableBijection at the prompt, so Python's overhead is in both."]
    return Table(
        "Tori: the bijections of Theorem 4 for T_30, in microseconds",
        ["map", "surplus", "surplus (paper)", "forward", "back"],
        rows,
        notes,
    )


@SECTION.claim(
    "Table 4", "A product or a squaring in T_30(F_qS) costs about twice one in T_6(F_qL)."
)
def _(evidence: Evidence) -> None:
    times = _microseconds(evidence.quick)
    for operation in ("square", "multiply"):
        paper = _TABLE_4[_T30][operation] / _TABLE_4[_T6][operation]
        evidence.measure(
            f"{operation}, T_30 over T_6", times[_T30, operation] / times[_T6, operation], paper
        )


@SECTION.claim(
    "Table 5",
    "Powers in T_30 and T_6 take comparable times; decompression in T_30 costs 1.6 powers.",
)
def _(evidence: Evidence) -> None:
    times, paper = _microseconds(evidence.quick), _TABLE_5
    evidence.measure(
        "q-ary in T_30 over JSF in T_6",
        times[_T30, "q-ary"] / times[_T6, "jsf"],
        paper[_T30]["q-ary"] / paper[_T6]["jsf"],
    )
    stated = paper[_T30]["decompress"] / paper[_T30]["q-ary"]
    evidence.measure(
        "the paper's decompression, in q-ary powers",
        times[_T30, "decompress"] / times[_T30, "q-ary"],
        stated,
    )
    evidence.measure(
        "our decompression, in default powers",
        times[_T30, "our decompress"] / times[_T30, "default"],
        stated,
    )
    evidence.remark(
        "the eight-way split, which the paper leaves aside, takes "
        f"{times[_T30, 'frobenius'] / times[_T30, 'q-ary']:.2f} of the q-ary time"
    )


@SECTION.claim(
    "Section 1",
    "The new map is faster than van Dijk and Woodruff's, and cuts the surplus from 32 to 2.",
)
def _(evidence: Evidence) -> None:
    old, new = maps_table(evidence.quick).rows
    for row in (old, new):
        evidence.measure(f"the surplus of {row[0]}", row[1], row[2], within=0)
    evidence.remark(
        f"the new map is {old[3] / new[3]:.0f} times as fast forward, and {old[4] / new[4]:.0f} "
        "times back"
    )
