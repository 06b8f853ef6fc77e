"""Exact worst-case bounds of a number system, column by column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import inf, isqrt, log2
from typing import Any, NamedTuple

from cyclotori.amns.lattice import Reduction, Vector, shifts, spread
from cyclotori.support.table import Table


class Condition(NamedTuple):
    """The worst case of a quantity, which must stay below a limit."""

    name: str
    worst: Any
    limit: Any

    @property
    def ok(self) -> bool:
        return bool(self.worst < self.limit)

    @property
    def slack(self) -> float:
        """The bits to spare; negative if the condition fails."""
        return log2(self.limit) - log2(self.worst) if self.worst else inf


class Audit(Table):
    r"""
    The worst-case conditions of a number system or of an extension field, each with its slack.

    ``ok`` says whether all hold, and ``conditions`` has each one's ``name``, exact ``worst`` case,
    ``limit``, ``ok`` and ``slack`` in bits. ``least_rho`` is the least `\rho` that would pass, or
    ``None``. A set that fails is unproven: the worst case may never occur.

    EXAMPLES::

        sage: from cyclotori import AMNS
        sage: S = AMNS.from_polynomial([2, 1, 0, 0]); audit = S.audit()
        sage: audit.ok, audit.least_rho, [c.ok for c in audit.conditions]
        (True, 2, [True, True, True])
    """

    def __init__(self, conditions: Iterable[Condition], least_rho: int | None = None) -> None:
        self.conditions = tuple(conditions)
        self.least_rho = least_rho
        self.ok = all(condition.ok for condition in self.conditions)
        rows = [
            (c.name, log2(c.worst) if c.worst else None, log2(c.limit), c.slack, _VERDICTS[c.ok])
            for c in self.conditions
        ]
        columns = ["condition", "log2 worst", "log2 limit", "slack, bits", "verdict"]
        notes = [] if least_rho is None else [f"The least rho that passes is {least_rho}."]
        title = (
            f"Worst-case audit: {'passed' if self.ok else 'FAILED, so the set is not certified'}"
        )
        Table.__init__(self, title, columns, rows, notes)

    def __bool__(self) -> bool:
        return self.ok

    def problems(self) -> list[str]:
        """Return a line for each condition that fails."""
        return [f"'{c.name}' fails by {-c.slack:.2g} bits" for c in self.conditions if not c.ok]


_VERDICTS = {True: "holds", False: "FAILS"}


@lru_cache(maxsize=256)
def product_weights(modulus: Vector) -> Vector:
    """w_j, such that coefficient j of ab modulo E is at most w_j |a| |b|."""
    n = len(modulus) - 1
    monomials = shifts((1, *[0] * (n - 1)), modulus, 2 * n - 1)
    return tuple(
        sum(min(s + 1, 2 * n - 1 - s) * abs(c) for s, c in enumerate(column))
        for column in zip(*monomials)
    )


def _quotient_term(column: Sequence[int], phi: int, is_centred: bool) -> int:
    """T_j, the greatest absolute value of coefficient j of QB."""
    if is_centred:
        return phi // 2 * sum(map(abs, column))
    return (phi - 1) * max(sum(c for c in column if c > 0), -sum(c for c in column if c < 0))


@dataclass(frozen=True)
class Bounds:
    """For reducing what is at most `growth` times a product of reduced vectors."""

    reduction: Reduction
    growth: int = 1

    def _columns(self) -> list[tuple[int, int]]:
        lattice, phi = self.reduction.lattice, self.reduction.phi
        return [
            (self.growth * w, _quotient_term(column, phi, self.reduction.is_centred))
            for w, column in zip(product_weights(lattice.modulus), zip(*lattice.rows))
        ]

    def quotient_term(self) -> int:
        return max(term for _, term in self._columns())

    def condition(self, rho: int) -> Condition:
        worst, j = max((w * (rho - 1) ** 2 + t, j) for j, (w, t) in enumerate(self._columns()))
        return Condition(
            f"a product is below rho again (column {j})", worst, rho * self.reduction.phi
        )

    def least_rho(self) -> int | None:
        """Each column allows an interval of rho, between the roots of a quadratic."""
        phi, least = self.reduction.phi, 1
        for w, term in self._columns():
            if (discriminant := phi**2 - 4 * w * (term - phi)) < 0:
                return None
            least = max(least, (phi - isqrt(discriminant) - 1) // (2 * w))
        return next((rho for rho in range(least, least + 4) if self.condition(rho).ok), None)

    def chosen_rho(self) -> int:
        """mu + 1, which leaves half of the room to the product; else the least that passes."""
        rho = spread(self.reduction.lattice.rows) + 1
        return rho if self.condition(rho).ok else self.least_rho() or rho


def word_bits(phi_log2: int) -> int:
    return 32 if phi_log2 <= 32 else -(-phi_log2 // 64) * 64


def audit_system(reduction: Reduction, rho: int, additions: int) -> Audit:
    bounds, word = Bounds(reduction, (additions + 1) ** 2), word_bits(reduction.phi_log2)
    product = bounds.condition(rho)
    conditions = [
        product,
        Condition(f"an operand fits {word} bits", (additions + 1) * (rho - 1), 1 << word - 1),
        Condition(f"c + QB fits {2 * word} bits", product.worst, 1 << 2 * word - 1),
    ]
    return Audit(conditions, bounds.least_rho())
