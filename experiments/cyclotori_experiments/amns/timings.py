"""Section 4: Figure 1 on this machine, and where a number system loses."""

from functools import cache, partial
from typing import Any

from matplotlib.figure import Figure

from cyclotori import AMNS, Table
from cyclotori.support.progress import Progress
from cyclotori.timing import number_systems
from cyclotori.timing.benchmark import race, require_kernel
from cyclotori_experiments import primes
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_native import cpu

SECTION = Paper("amns", "Section 4")

_CURVES = ("Algorithm 3", "our default", "NTL ZZ_pE", "best of FLINT")


def _paper_verdict(m: int, bits: int) -> str | None:
    wins = {8: bits < 180, 16: False, 32: bits >= 300, 64: bits >= 800}
    return None if m not in wins else "AMNS" if wins[m] else "NTL"


@cache
def field(m: int, bits: int, method: str | None = None) -> Any:
    made = AMNS.for_extension(m, bits, method=method, seed=1)
    require_kernel(made)
    return made


def _product_times(ours: dict[str, Any], seconds: float) -> dict[Any, float]:
    """Microseconds for our fields, of one size, and for the peers in the first of them."""
    first = next(iter(ours.values()))
    jobs: dict[Any, Any] = {name: number_systems.product_job(x) for name, x in ours.items()}
    times = race(jobs | number_systems.product_peer_jobs(first), seconds)
    return {key: ns / 1e3 / number_systems.chain_length(first) for key, ns in times.items()}


def _best(times: dict[Any, float], *libraries: str) -> float:
    return min(us for key, us in times.items() if key[0] in libraries)


@cache
def figure_table(quick: bool) -> Table:
    degrees = (8, 17) if quick else (8, 16, 17, 32, 64)
    sizes = (150, 300) if quick else (150, 300, 500, 800, 1100, 1500)
    rows = []
    with Progress("Figure 1", len(degrees) * len(sizes), "points") as progress:
        for m in degrees:
            for bits in sizes:
                fields = {"default": field(m, bits), "paper": field(m, bits, "paper")}
                times = _product_times(fields, 0.05 if quick else 0.4)
                figures = [
                    times["paper"],
                    times["default"],
                    times["NTL", "ZZ_pE"],
                    _best(times, "FLINT"),
                ]
                winner = "AMNS" if figures[0] < figures[2] else "NTL"
                n = int(fields["paper"].system().degree())
                rows.append([m, bits, n, *figures, winner, _paper_verdict(m, bits)])
                progress.advance()
    columns = ["m", "bits of q", "n", *_CURVES, "Algorithm 3 or NTL", "paper"]
    notes = [
        "Microseconds for one product. Algorithm 3 has 64-bit words and the least multiple n of m "
        "that holds q; the paper has 32-bit words and n = m.",
        f"Processor: {cpu.processor_name()}.",
    ]
    return Table("Figure 1: a product in F_q[Y]/(Y^m - alpha)", columns, rows, notes)


def figure(quick: bool) -> Figure:
    table = figure_table(quick)
    degrees = sorted(set(table.column("m")))
    drawing = Figure(figsize=(max(7, 1 + 2.2 * len(degrees)), 3.4), layout="constrained")
    panels = drawing.subplots(1, len(degrees), sharey=True)
    for m, panel in zip(degrees, panels):
        rows = [dict(zip(table.columns, row)) for row in table.rows if row[0] == m]
        for name, style in zip(_CURVES, ("o-", "s-", "^--", "v--")):
            points = [(row["bits of q"], row[name]) for row in rows]
            panel.semilogy(*zip(*points), style, label=name, markersize=4)
        panel.set(title=f"m = {m}", xlabel="bits of q")
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("microseconds for a product")
    drawing.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return drawing


@cache
def losses_table(quick: bool) -> Table:
    seconds = 0.05 if quick else 0.4
    rows: list[list[Any]] = []
    for m, bits in ((17, 300),) if quick else ((17, 300), (16, 150), (64, 800)):
        times = _product_times({"paper": field(m, bits, "paper")}, seconds)
        rows.append(
            [f"Algorithm 3, m = {m}, {bits} bits", times["paper"], "FLINT", _best(times, "FLINT")]
        )
    for m, bits in ((8, 300),) if quick else ((8, 300), (32, 1100)):
        made = field(m, bits)
        x, y = (z.list() for z in number_systems.operands(made))
        once = partial(lambda made, x, y: (made(x) * made(y)).list(), made, x, y)
        times = race({"ours": [once], **number_systems.product_peer_jobs(made)}, seconds)
        peer_us = _best(times, "FLINT") / number_systems.chain_length(made) / 1e3
        name = f"one product with its conversions, m = {m}, {bits} bits"
        rows.append([name, times["ours"] / 1e3, "FLINT", peer_us])
    for p in (primes.SECP256K1,) if quick else (primes.SECP256K1, 2**521 - 1, primes.MODP_2048):
        require_kernel(system := AMNS.for_prime(p))
        times = _product_times({"ours": system}, seconds)
        rows.append(
            [f"a prime field of {p.bit_length()} bits", times["ours"], "GMP", _best(times, "GMP")]
        )
    columns = ["product", "AMNS, us", "peer", "peer, us", "ratio"]
    notes = [
        "AMNS loses where the ratio is below 1. The paper has no such figures.",
        "Conversions are timed at the prompt; a number system pays only in a long computation.",
    ]
    return Table("Where AMNS is weakest", columns, [[*row, row[3] / row[1]] for row in rows], notes)


@SECTION.claim(
    "Figure 1",
    "AMNS beats NTL for m = 8 below 180 bits, m = 32 from 300 and m = 64 from 800, "
    "but not for m = 16.",
)
def _figure(evidence: Evidence) -> None:
    table = figure_table(evidence.quick)
    for m in sorted(set(table.column("m"))):
        rows = [row for row in table.rows if row[0] == m]
        wins = [[row[1] for row in rows if row[3] < row[peer]] or "no" for peer in (5, 6)]
        ratios = [row[6] / row[4] for row in rows]
        evidence.timing(
            f"m = {m}: Algorithm 3 beats NTL at {wins[0]} bits and FLINT at {wins[1]} bits; our "
            f"default is {min(ratios):.1f} to {max(ratios):.1f} times as fast as FLINT"
        )
