"""The papers' claims and tables, the benchmarks, and the command line.

The names in ``__all__`` are the public interface; the modules are internal.
"""

from cyclotori_experiments.benchmarks import bench, bench_cases
from cyclotori_experiments.claim import Claim, Result
from cyclotori_experiments.registry import claims, paper_figure, paper_table, paper_tables, papers

__all__ = [
    "Claim",
    "Result",
    "bench",
    "bench_cases",
    "claims",
    "paper_figure",
    "paper_table",
    "paper_tables",
    "papers",
]
