"""Section 5: Table 1, timed in C."""

from functools import cache
from random import Random
from typing import Any

from cyclotori import XTR, Table, Torus
from cyclotori.timing.benchmark import (
    distinct_bases,
    kernel_exponentiator,
    race,
    random_exponents,
    trace_calls,
)
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call, Kernel, from_words, to_words, word_count

SECTION = Paper("stam-lenstra", "Section 5")

_BITS = 170
_SYSTEMS = ("XTR, ladder", "XTR, Euclidean chain", "subgroup, JSF")
_PAPER_MS = {
    "key generation": (64, 62, 85),
    "single exponentiation": (10, 7.4, 8.9),
    "double exponentiation": (21, 8.6, 13),
}
_DEFAULT = "subgroup, our default"


def _searches(modulus: int, count: int) -> list[Call]:
    """Searches for p = 2 mod `modulus`, from fixed starting points."""
    library = load_library("sextic-primes", '#include "sextic_primes.c"\n')
    kernel, rng, words = (
        Kernel(library, to_words([_BITS, modulus])),
        Random(0),
        word_count(1 << _BITS),
    )
    starts = (rng.randrange(1 << _BITS - 1, 15 << _BITS - 4) for _ in range(count))
    return [
        Call(kernel, "ct_search", 16 * words, to_words([start], words), n=words) for start in starts
    ]


def _power_jobs(group: Any, count: int) -> dict[tuple[str, str], list[Call]]:
    torus, l = group.ambient(), int(group.order())
    xtr, h = XTR(torus.base_field().order()), torus.an_element()
    bases, exponents = distinct_bases(group, count), random_exponents(l, count)
    pairs = [([bases[i - 1], bases[i]], [exponents[i - 1], exponents[i]]) for i in range(count)]
    traces = [[xtr._read(c) for c in xtr.double_traces(*both)] for both, _ in pairs]

    jobs = {}
    for system, method, algorithm, order in (
        (_SYSTEMS[0], "ladder", "ladder_double_power", [l]),
        (_SYSTEMS[1], "euclid", "chain_double_power", []),
    ):
        jobs["generator", system] = trace_calls(xtr, [h], [int(group.cofactor())], method)
        jobs["single exponentiation", system] = trace_calls(xtr, bases, exponents, method)
        jobs["double exponentiation", system] = [
            xtr._call(algorithm, given, [*both, *order]) for given, (_, both) in zip(traces, pairs)
        ]
    for system, subgroup_method, for_generator in (
        (_SYSTEMS[2], "jsf", "signed-window"),
        (_DEFAULT, None, None),
    ):
        powers = kernel_exponentiator(group, subgroup_method)
        jobs["generator", system] = [
            kernel_exponentiator(torus, for_generator).power_call(h._value, int(group.cofactor()))
        ]
        jobs["single exponentiation", system] = [
            powers.power_call(g._value, e) for g, e in zip(bases, exponents)
        ]
        jobs["double exponentiation", system] = [
            powers.plan.multi_power([g._value for g in both], e) for both, e in pairs
        ]
    return jobs


def _sample_sizes(quick: bool) -> tuple[int, int, int]:
    """Searches, groups, and powers in each group."""
    return (6, 2, 8) if quick else (40, 10, 16)


@cache
def _microseconds(quick: bool) -> dict[tuple[str, str], float]:
    searches, groups, powers = _sample_sizes(quick)
    jobs = {
        ("primes", "XTR"): _searches(3, searches),
        ("primes", "subgroup"): _searches(9, searches),
    }
    for search in jobs["primes", "subgroup"][:groups]:
        p, l = from_words(search(), search.n)
        for key, calls in _power_jobs(Torus(6, p).subgroup(l), powers).items():
            jobs.setdefault(key, []).extend(calls)
    times = {key: ns / 1000 for key, ns in race(jobs, 1 if quick else 4).items()}
    for system in (*_SYSTEMS, _DEFAULT):
        times["key generation", system] = (
            times["primes", system.split(",")[0]] + times["generator", system]
        )
    return times


def table(quick: bool) -> Table:
    times = _microseconds(quick)
    rows = [
        (operation, system, times[operation, system], None if ms is None else 1000.0 * ms)
        for operation, figures in _PAPER_MS.items()
        for system, ms in zip((*_SYSTEMS, _DEFAULT), (*figures, None))
    ]
    notes = [
        "Ours: timed in C on {}; means over {} searches, and {} groups with {} powers each.".format(
            cpu.processor_name(), *_sample_sizes(quick)
        ),
        "The paper's: a 600 MHz Pentium III. Its XTR columns are the original and the improved "
        "XTR.",
    ]
    title = f"Stam-Lenstra, Table 1: microseconds for {_BITS}-bit p and l"
    return Table(title, ["operation", "system", "ours", "paper"], rows, notes)


@SECTION.claim(
    "Table 1", "The subgroup's powers beat the original XTR, and nearly match the improved XTR."
)
def _(evidence: Evidence) -> None:
    times = _microseconds(evidence.quick)
    for operation, figures in _PAPER_MS.items():
        for system, ms in zip(_SYSTEMS[:2], figures):
            ours = times[operation, _SYSTEMS[2]] / times[operation, system]
            evidence.measure(
                f"{operation}, time of the subgroup over that of {system}", ours, figures[2] / ms
            )
    evidence.remark("with AVX2 the subgroup's formulas run on three lanes, and XTR's on scalars")
