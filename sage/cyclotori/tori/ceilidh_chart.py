"""CEILIDH as Rubin and Silverberg published it, on the formulas of formulas/ceilidh.py."""

from typing import Any

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.default_field import coordinates, default_field, from_residues
from cyclotori.fields.subfields import Span, ninth_root, powers
from cyclotori.formulas import ceilidh
from cyclotori.support.arguments import brief
from cyclotori.tori.charts import has_ninth_roots, missed, no_image
from cyclotori.tori.linear_charts import FieldChart


class CeilidhChart(FieldChart):
    def __init__(self, arithmetic: Arithmetic, scalars: int) -> None:
        if not has_ninth_roots(arithmetic.p, scalars):
            order = arithmetic.p**scalars
            raise ValueError(
                f"CEILIDH needs a field of order 2 or 5 mod 9, and {brief(order)} is {order % 9} "
                "mod 9; "
                "the default chart takes any field"
            )
        super().__init__(arithmetic, 6, scalars)
        self._base = default_field(arithmetic.p, scalars)
        self._span = Span(powers(ninth_root(arithmetic.field), 7)[1:], scalars)

    def _vector(self, g: Any) -> list[int]:
        try:
            pair = ceilidh.rho(*from_residues(self._base, self._span.vector(g)))
        except ZeroDivisionError:
            raise missed("chart CEILIDH", "1 and z^6") from None
        return [c for symbol in pair for c in coordinates(symbol)]

    def _element(self, vector: list[int]) -> Any:
        pair = from_residues(self._base, vector)
        if not ceilidh.ceilidh_point(*pair)[1]:
            raise no_image("chart CEILIDH", "they are a zero of f = 1 - v1^2 - v2^2 + v1 v2")
        return self._span.element([c for symbol in ceilidh.psi(*pair) for c in coordinates(symbol)])
