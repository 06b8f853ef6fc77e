"""Count a program's operations, in the units of Stam and Lenstra, Section 2.1."""

from collections.abc import Mapping

from cyclotori_native.program import Program

UNITS = ("M", "S", "I", "D", "A", "A0", "A1", "A2")
_SMALL_FACTOR = 1 << 32


class Cost(dict[str, int]):
    """
    How often a formula uses each operation; a dictionary that prints as a sum.

    ``M``, ``S`` and ``I`` are products, squarings and inversions, and ``D`` reductions, each put
    off for as long as possible. ``A = A0 + A1 + A2`` counts additions: ``A1`` of reduced values,
    ``A2`` with an unreduced product, and ``A0`` those that the papers neglect (negations, doublings
    and added constants). A product with an integer below `2^{32}` counts as its doublings and
    additions.

    EXAMPLES::

        sage: from cyclotori import Formula
        sage: cost = Formula(lambda a, b, c: (a * b + 3 * c**2 - 1,)).cost(); cost
        1M + 1S + 1D + 2A2
        sage: cost["A"], cost["A0"], cost.multiplications()
        (4, 2, 1.3)
    """

    def __init__(self, counts: Mapping[str, int] | None = None) -> None:
        super().__init__(dict.fromkeys(UNITS, 0) | dict(counts or {}))
        self["A"] = self["A0"] + self["A1"] + self["A2"]

    def __repr__(self) -> str:
        shown = (unit for unit in UNITS if unit not in ("A", "A0") and self[unit])
        return " + ".join(f"{self[unit]}{unit}" for unit in shown) or "free"

    def multiplications(self, squaring: float = 0.3) -> float:
        """Return the cost in modular products: M = D = 0.5, S as given, and the rest free."""
        return (self["M"] + self["D"]) / 2 + float(squaring) * self["S"]


def count(program: Program) -> Cost:
    counts = dict.fromkeys(UNITS, 0)
    wide: set[int] = set()
    reduced = set(program.outputs)
    for position, (op, args, data) in enumerate(program.steps):
        if op in ("mul", "square", "invert") or (op == "scale" and abs(data) >= _SMALL_FACTOR):
            counts[{"square": "S", "invert": "I"}.get(op, "M")] += 1
            reduced.update(args)
            if op != "invert":
                wide.add(position)
        elif op == "settle":
            reduced.update(args)
        elif args:
            if wide.intersection(args):
                wide.add(position)
            addition = "A2" if position in wide else "A1"
            if op == "scale":
                counts[addition] += data.bit_count() - 1
                counts["A0"] += data.bit_length() - 1 + (data < 0)
            elif len(set(args)) == 1 or any(program.steps[a].op == "constant" for a in args):
                counts["A0"] += 1
            else:
                counts[addition] += 1
    counts["D"] = len(wide & reduced)
    return Cost(counts)
