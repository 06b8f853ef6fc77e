"""Straight-line programs over a ring: what a traced formula is, and what C is emitted from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Step(NamedTuple):
    """One value. `args` are the positions of earlier steps.

    ========  ======  ==========================================================
    op        args    data
    ========  ======  ==========================================================
    input             its number
    constant          a Fraction for each lane
    add, sub  2
    neg       1
    scale     1       an integer factor
    mul       2
    square    1
    invert    1
    settle    1
    shuffle   2       for each lane, a lane of the two operands laid end to end
    ========  ======  ==========================================================

    `settle` changes no value. It asks a kernel for a reduced one.
    """

    op: str
    args: tuple[int, ...] = ()
    data: Any = None


@dataclass(frozen=True)
class Program:
    """Every value of a program is `lanes` ring elements side by side."""

    inputs: int
    steps: tuple[Step, ...]
    outputs: tuple[int, ...]
    lanes: int = 1

    @classmethod
    def pruned(
        cls, inputs: int, steps: Sequence[Step], outputs: Sequence[int], lanes: int = 1
    ) -> "Program":
        """The program of just those steps on which the outputs depend."""
        needed = set(outputs)
        for position in reversed(range(len(steps))):
            if position in needed:
                needed.update(steps[position].args)
        moved = {old: new for new, old in enumerate(sorted(needed))}
        kept = (steps[old]._replace(args=tuple(moved[a] for a in steps[old].args)) for old in moved)
        return cls(inputs, tuple(kept), tuple(moved[old] for old in outputs), lanes)
