"""van Dijk, Granger, Page, Rubin, Silverberg, Stam and Woodruff, "Practical Cryptography in High
Dimensional Tori"."""

from cyclotori_experiments.claim import Paper
from cyclotori_experiments.tori import (
    applications,
    arithmetic,
    construction,
    parameters,
    rationality,
    timings,
)

PAPER = Paper(
    "tori",
    "van Dijk et al., Practical Cryptography in High Dimensional Tori",
    claims=[
        *rationality.SECTION.claims,
        *construction.SECTION.claims,
        *applications.SECTION.claims,
        *arithmetic.SECTION.claims,
        *parameters.SECTION.claims,
        *timings.SECTION.claims,
    ],
    tables={
        "1": arithmetic.table,
        "2": parameters.table_2,
        "3": parameters.table_3,
        "4": timings.table_4,
        "5": timings.table_5,
        "sizes": applications.table,
        "maps": timings.maps_table,
    },
)

__all__: list[str] = []
