"""El Mrabet and Gama, "Efficient Multiplication over Extension Fields"."""

from cyclotori_experiments.amns import arithmetic, construction, open_problems, timings
from cyclotori_experiments.claim import Paper

PAPER = Paper(
    "amns",
    "El Mrabet and Gama, Efficient Multiplication over Extension Fields",
    claims=[
        claim
        for part in (arithmetic, construction, timings, open_problems)
        for claim in part.SECTION.claims
    ],
    tables={
        "1": arithmetic.table_1,
        "figure-1": timings.figure_table,
        "losses": timings.losses_table,
        "constructions": construction.table,
        "equality": open_problems.equality_table,
        "division": open_problems.division_table,
        "key-agreement": open_problems.key_agreement_table,
    },
    figures={"1": timings.figure},
)

__all__: list[str] = []
