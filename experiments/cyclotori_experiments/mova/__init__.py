"""Monnerat, Oswald and Vaudenay, "Optimization of the MOVA Undeniable Signature Scheme"."""

from cyclotori_experiments.claim import Paper
from cyclotori_experiments.mova import homomorphisms, symbols, timings

PAPER = Paper(
    "mova",
    "Monnerat, Oswald and Vaudenay, Optimization of the MOVA Undeniable Signature Scheme",
    claims=[claim for part in (homomorphisms, symbols, timings) for claim in part.SECTION.claims],
    tables={"1": timings.table_1, "2": timings.table_2, "norms": timings.norms_table},
)

__all__: list[str] = []
