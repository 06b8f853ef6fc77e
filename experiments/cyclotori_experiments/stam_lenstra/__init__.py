"""Stam and Lenstra, "Efficient Subgroup Exponentiation in Quadratic and Sixth Degree Extensions".

The paper calls the order of the subgroup q; the evidence calls it l, like the rest of the toolkit.
"""

from cyclotori_experiments.claim import Paper
from cyclotori_experiments.stam_lenstra import (
    appendix,
    costs,
    exponentiation,
    preliminaries,
    quadratic,
    sextic,
    timings,
)

PAPER = Paper(
    "stam-lenstra",
    "Stam and Lenstra, Efficient Subgroup Exponentiation in Quadratic and Sixth Degree Extensions",
    claims=[
        *preliminaries.SECTION.claims,
        *quadratic.SECTION.claims,
        *sextic.SECTION.claims,
        *exponentiation.SECTION.claims,
        *timings.SECTION.claims,
        *appendix.SECTION.claims,
    ],
    tables={"costs": costs.table, "powers": exponentiation.table, "1": timings.table},
)

__all__: list[str] = []
