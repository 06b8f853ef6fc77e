"""One run through papers: their claims, tables and figures. Nothing that breaks stops the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sage.all import seed

from cyclotori import Table
from cyclotori_experiments import doctor
from cyclotori_experiments.claim import SEED, Paper, Result
from cyclotori_native import cpu

_CLAIM_KEYS = ("paper", "label", "statement", "outcome", "detail")


@dataclass
class Chapter:
    """What one paper gave. `errors` has a line for each table or figure that broke."""

    paper: Paper
    results: list[Result] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    def counts(self) -> Counter[str]:
        return Counter(result.outcome for result in self.results)


@dataclass
class Reproduction:
    quick: bool
    chapters: list[Chapter]

    def counts(self) -> Counter[str]:
        return sum((chapter.counts() for chapter in self.chapters), Counter())

    def tally(self) -> str:
        counts = self.counts()
        parts = ", ".join(f"{n} {outcome}" for outcome, n in counts.most_common())
        return f"{counts.total()} claims: {parts}"

    def errors(self) -> list[str]:
        return [error for chapter in self.chapters for error in chapter.errors]

    def is_sound(self) -> bool:
        return not (self.errors() or self.counts()["failed"])

    def summary(self) -> dict[str, Any]:
        """The run as one JSON object."""
        return {
            "claims": [
                {key: getattr(result, key) for key in _CLAIM_KEYS}
                for chapter in self.chapters
                for result in chapter.results
            ],
            "tables": [
                {"paper": chapter.paper.name, "name": name, **vars(table)}
                for chapter in self.chapters
                for name, table in chapter.tables.items()
            ],
            "processor": cpu.processor_name(),
            "versions": doctor.versions(),
            "seed": SEED,
            "quick": self.quick,
        }


def _compute(
    chapter: Chapter, kind: str, makers: dict[str, Callable[[bool], Any]], quick: bool
) -> dict[str, Any]:
    made = {}
    for name, make in makers.items():
        try:
            with seed(SEED):
                made[name] = make(quick)
        except Exception as error:  # one broken table must not stop the others
            chapter.errors.append(f"{kind} {name} of {chapter.paper.name} failed: {error}")
    return made


def reproduce(
    papers: Sequence[Paper],
    quick: bool,
    show: Callable[[Result | Table | str], None],
    with_figures: bool,
) -> Reproduction:
    """`show` is handed each citation, result and table along the way."""
    chapters = list(map(Chapter, papers))
    for chapter in chapters:
        show(chapter.paper.citation)
        for claim in chapter.paper.claims:
            chapter.results.append(claim.run(quick))
            show(chapter.results[-1])
        chapter.tables = _compute(chapter, "table", chapter.paper.tables, quick)
        for table in chapter.tables.values():
            show(table)
        if with_figures:
            chapter.figures = _compute(chapter, "figure", chapter.paper.figures, quick)
    return Reproduction(quick, chapters)
