"""Time against the size of the field, beside FLINT, up to ten times the usual size."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from sage.arith.misc import is_pseudoprime

from cyclotori import AMNS, Table, Torus
from cyclotori.support import arguments
from cyclotori.support.progress import Progress
from cyclotori.timing.benchmark import timing_seconds
from cyclotori_experiments import contests, primes
from cyclotori_experiments.contests import Contest
from cyclotori_native import cpu

_EXPONENT_BITS = 256


class Family(NamedTuple):
    """`prepare` takes the bits of the prime, and the field has `degree` times as many."""

    title: str
    degree: int
    sizes: tuple[int, ...]
    prepare: Callable[[int], Contest]


def _torus_power(n: int, residue: int, modulus: int, bits: int) -> Contest:
    """On the largest prime of the class: the hardest for each layout."""
    top = (1 << bits) - 1
    q = next(filter(is_pseudoprime, range(top - (top - residue) % modulus, 0, -modulus)))
    return contests.prompt_power(Torus(n, q), 1 << _EXPONENT_BITS)


def _normal_basis_power(bits: int) -> Contest:
    return contests.field_power(primes.largest_primitive_prime(1 << bits, 30), 30, _EXPONENT_BITS)


def _amns_product(bits: int) -> Contest:
    return contests.amns_product(AMNS.for_extension(8, bits, seed=1))


_WORD_SIZES = (32, 33, 48, 64, 65, 96, 128, 192, 256, 320)
FAMILIES = {
    "t2": Family(
        "a power in T_2",
        2,
        (256, 384, 512, 513, 640, 768, 1024, 1536, 2048, 2049, 3072, 5120),
        partial(_torus_power, 2, 3, 4),
    ),
    "t6": Family(
        "a power in T_6",
        6,
        (128, 170, 256, 384, 512, 768, 900, 1024, 1300, 1700),
        partial(_torus_power, 6, 2, 9),
    ),
    "t30": Family("a power in T_30", 30, _WORD_SIZES, partial(_torus_power, 30, 29, 99)),
    "onb": Family("a power in a normal basis, t = 30", 30, _WORD_SIZES, _normal_basis_power),
    "amns": Family("an AMNS product, m = 8", 8, (164, 328, 656, 1150, 1640, 3280), _amns_product),
}


def scaling_table(families: Sequence[str], seconds: float) -> Table:
    names = [arguments.choice(name, "a family", FAMILIES) for name in dict.fromkeys(families)]
    seconds = timing_seconds(seconds)
    points = [(name, bits) for name in names for bits in FAMILIES[name].sizes]
    rows = []
    with Progress("Scaling", len(points), "points") as progress:
        for name, bits in points:
            contest = FAMILIES[name].prepare(bits)
            flint = {key: job for key, job in contest.peers.items() if key[0] == "FLINT"}
            ns, _, flint_ns = contest._replace(peers=flint).run(seconds)
            sizes = bits, bits * FAMILIES[name].degree
            rows.append([name, *sizes, contest.backend, ns, flint_ns, flint_ns / ns])
            progress.advance()
    columns = ["family", "prime_bits", "field_bits", "backend", "ns", "flint_ns", "ratio"]
    notes = [f"Exponents have {_EXPONENT_BITS} bits. Processor: {cpu.processor_name()}."]
    return Table("Time against the size of the field", columns, rows, notes)


def scaling_figure(table: Table) -> Figure:
    names = list(dict.fromkeys(table.column("family")))
    drawing = Figure(figsize=(1 + 2.3 * len(names), 3.4), layout="constrained")
    [panels] = drawing.subplots(1, len(names), squeeze=False)
    for name, panel in zip(names, panels):
        rows: list[Any] = [dict(zip(table.columns, row)) for row in table.rows if row[0] == name]
        sizes = [row["field_bits"] for row in rows]
        for column, label, style in (("ns", "cyclotori", "o-"), ("flint_ns", "FLINT", "v--")):
            times = [row[column] / 1e3 for row in rows]
            panel.loglog(sizes, times, style, label=label, markersize=4)
        ticks = [tick for tick in (1000, 3000, 10000, 30000) if sizes[0] <= tick <= sizes[-1]]
        panel.set_xticks(ticks, map(str, ticks))
        panel.tick_params(which="minor", labelbottom=False, labelleft=False)
        panel.set_title(FAMILIES[name].title, fontsize=10)
        panel.set_xlabel("bits of the field")
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("microseconds")
    drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return drawing
