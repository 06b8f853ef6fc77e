"""Claims, and the evidence from which their outcomes are computed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sage.all import seed

from cyclotori import Cost, Formula, Table, named_formulas
from cyclotori.formulas.certificate import certify, common_ring
from cyclotori.support.arguments import brief

SEED = 0
OUTCOMES = ("refuted", "misprint", "measured", "checked", "proved")
"""A claim's outcome is the first of these for which it has evidence, unless it `failed`."""


class ClaimError(Exception):
    """The evidence does not bear out what a claim's function expected."""


class Evidence:
    """What a claim's function has established so far. Each method raises if its fact is false."""

    def __init__(self, quick: bool) -> None:
        self.quick = quick
        self.kinds: list[str] = []
        self.lines: list[str] = []

    def _record(self, kind: str | None, line: str, holds: bool = True) -> None:
        if not holds:
            raise ClaimError(f"this does not hold: {line}")
        if kind:
            self.kinds.append(kind)
        self.lines.append(line)

    def outcome(self) -> str:
        if not self.kinds:
            raise ClaimError("the claim gave no evidence")
        if {"refuted", "misprint"}.issuperset(self.kinds):
            raise ClaimError("the claim shows an error but does not bear out a correction")
        return next(outcome for outcome in OUTCOMES if outcome in self.kinds)

    def exact(self, text: str, holds: bool) -> None:
        """A fact that a symbolic computation or a complete count settles."""
        self._record("proved", text, holds)

    def identity(
        self, text: str, left: Iterable[Any], right: Iterable[Any], modulo: Sequence[Any] = ()
    ) -> None:
        left, right = list(left), list(right)
        certify(common_ring([*left, *right, *modulo]), left, right, modulo)
        self._record("proved", f"{text}, over ZZ")

    def formula(self, name: str, paper: str | None = None) -> Formula:
        """Prove a named formula, and count it beside the paper's cost, such as "2M + 2D + 3A1".

        Products and reductions must agree, though a product may turn out to be a squaring.
        Additions, which the papers count loosely, are only shown.
        """
        formula = named_formulas(name)
        formula.certificate()
        line, agrees = f"{name} proved over ZZ; counted: {formula.cost()}", True
        if paper is not None:
            printed = parse_cost(paper)
            cost = formula.cost()
            agrees = all(cost[unit] == printed[unit] for unit in "DI") and cost["S"] >= printed["S"]
            agrees &= cost["M"] + cost["S"] == printed["M"] + printed["S"]
            line += f" (paper: {paper})"
        self._record("proved", line, agrees)
        return formula

    def instances(self, text: str, cases: Iterable[tuple[Any, bool]]) -> None:
        """A statement on instances, each given with whether it holds there."""
        count = 0
        for instance, holds in cases:
            if not holds:
                raise ClaimError(f"this does not hold at {brief(instance)}: {text}")
            count += 1
        self._record("checked", f"{text} ({count} instance{'s' * (count != 1)})", count > 0)

    def measure(self, text: str, ours: float, paper: float, within: float | None = None) -> None:
        """Our figure beside the paper's. `within` is the relative distance that is agreement;
        figures that depend on the machine have none."""
        agrees = within is None or abs(ours - paper) <= within * abs(paper)
        self._record("measured", f"{text}: {float(ours):.4g} (paper: {float(paper):.4g})", agrees)

    def timing(self, text: str) -> None:
        """Figures of this machine, where the paper has none to set beside them."""
        self._record("measured", text)

    def misprint(self, counterexample: str, printed_holds: bool) -> None:
        """The text is false as printed, and what it means is plain."""
        self._record("misprint", counterexample, not printed_holds)

    def refute(self, counterexample: str, claim_holds: bool) -> None:
        """The claim is false within the paper's own scope."""
        self._record("refuted", counterexample, not claim_holds)

    def caveat(self, text: str, shown: bool) -> None:
        """An edge case of a claim that holds."""
        self._record(None, f"caveat: {text}", shown)

    def remark(self, text: str) -> None:
        """Words that add nothing to the outcome."""
        self._record(None, text)


def parse_cost(text: str) -> Cost:
    terms = re.findall(r"(\d*) ?(A[12]|[MSDI])\b", text)
    return Cost({unit: int(count or 1) for count, unit in terms})


@dataclass(frozen=True)
class Result:
    """
    What running a claim gave. ``outcome`` is ``proved``, ``checked``, ``measured``, ``misprint``,
    ``refuted`` or ``failed``, and ``evidence`` has a line for each fact.

    EXAMPLES::

        sage: from cyclotori_experiments import claims
        sage: result = next(c for c in claims("stam-lenstra") if c.label == "Lemma 3.12.i").run()
        sage: result.outcome, result.detail
        ('proved', 'omega-frobenius proved over ZZ; counted: free (paper: free)')
    """

    paper: str
    label: str
    statement: str
    outcome: str
    evidence: tuple[str, ...]

    @property
    def detail(self) -> str:
        """The evidence, as one text."""
        return "\n".join(self.evidence)

    def __repr__(self) -> str:
        lines = [f"{self.label}: {self.outcome}", f"  {self.statement}"]
        return "\n".join([*lines, *(f"  - {line}" for line in self.evidence)])


@dataclass(frozen=True)
class Claim:
    """
    One statement of a paper, with the function that examines it.

    EXAMPLES::

        sage: from cyclotori_experiments import claims
        sage: claim = next(c for c in claims("stam-lenstra") if c.label == "Equation (3)"); claim
        Claim stam-lenstra, Equation (3)
        sage: claim.run().outcome
        'proved'
    """

    paper: str
    label: str
    statement: str
    _examine: Callable[[Evidence], None]

    def __repr__(self) -> str:
        return f"Claim {self.paper}, {self.label}"

    def run(self, quick: bool = False) -> Result:
        """Compute the outcome; ``quick`` takes smaller samples. A claim that breaks has
        ``failed``."""
        evidence = Evidence(quick)
        try:
            with seed(SEED):  # the same samples in every run, and the user's own state left alone
                self._examine(evidence)
            outcome = evidence.outcome()
        except Exception as error:  # one broken claim must not stop the others
            outcome = "failed"
            evidence.lines.append(f"{type(error).__name__}: {error}")
        return Result(self.paper, self.label, self.statement, outcome, tuple(evidence.lines))


@dataclass
class Paper:
    """A paper's claims in order, its tables, and its figures for Matplotlib; their functions take
    `quick`."""

    name: str
    citation: str
    claims: list[Claim] = field(default_factory=list)
    tables: dict[str, Callable[[bool], Table]] = field(default_factory=dict)
    figures: dict[str, Callable[[bool], Any]] = field(default_factory=dict)

    def claim(self, label: str, statement: str) -> Callable[[Callable[[Evidence], None]], None]:
        return lambda examine: self.claims.append(Claim(self.name, label, statement, examine))

    def formula_claim(self, label: str, statement: str, name: str, cost: str) -> None:
        """A claim that a named formula is right and has the given cost."""

        @self.claim(label, statement.format(cost))
        def examine(evidence: Evidence) -> None:
            evidence.formula(name, cost)
