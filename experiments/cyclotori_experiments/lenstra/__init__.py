"""Lenstra, "Using Cyclotomic Polynomials to Construct Efficient Discrete Logarithm Cryptosystems
over Finite Fields".

The paper calls the order of the subgroup q; the evidence calls it l, like the rest of the toolkit.
"""

from cyclotori_experiments.claim import Paper
from cyclotori_experiments.lenstra import construction, performance, remarks

PAPER = Paper(
    "lenstra",
    "Lenstra, Using Cyclotomic Polynomials to Construct Efficient Discrete Logarithm Cryptosystems "
    "over Finite Fields",
    claims=[*construction.SECTION.claims, *performance.SECTION.claims, *remarks.SECTION.claims],
    tables={
        "3.2": construction.table,
        "4.3": performance.table_4_3,
        "4.5": performance.table_4_5,
        "models": remarks.models_table,
        "random": remarks.random_table,
    },
)

__all__: list[str] = []
