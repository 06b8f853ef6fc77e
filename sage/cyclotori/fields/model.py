"""What the fields in Lenstra's models share: unique values, and every method for powers."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from cyclotori.exponents.methods import Methods
from cyclotori.exponents.powers import count_operations
from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.backends import field_arithmetic
from cyclotori.fields.base import ModelFieldBase
from cyclotori.fields.circuit import Builder, Circuit, Vector
from cyclotori.fields.exponentiators import Exponentiators
from cyclotori.fields.inversions import Inversions
from cyclotori.fields.model_element import ModelElement
from cyclotori.support import arguments


def _sum(sign: int, ops: Builder, x: Vector, y: Vector) -> Vector:
    return ops.add([x, y], [1, sign])


class ModelField(ModelFieldBase):
    """A subclass gives the Sage field, and the conversions for its own basis."""

    Element = ModelElement

    def __init__(self, p: int, degree: int, backend: str | None, base: Any = None) -> None:
        ModelFieldBase.__init__(self, p, degree, backend, base)
        self._methods = Methods(1, p, degree, self._unit_order)

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return field_arithmetic(self.sage_field(), self._requested_backend)

    @cached_property
    def _zero_value(self) -> Any:
        return self._arithmetic.from_coordinates([0] * self._degree)

    @cached_property
    def _sums(self) -> dict[int, Circuit]:
        sizes = self._degree, self._degree
        return {sign: Circuit(self._arithmetic, partial(_sum, sign), *sizes) for sign in (1, -1)}

    @cached_property
    def _exponentiator(self) -> Exponentiators:
        return Exponentiators(self._arithmetic, self._methods)

    @cached_property
    def _default_power(self) -> Callable[[Any, int], Any]:
        return self._exponentiator(None).power

    @cached_property
    def _inversions(self) -> Inversions:
        return Inversions(self._arithmetic, self._default_power)

    def power_methods(self) -> list[str]:
        """Return the names of the methods for :meth:`power`; docs/powers.md describes them."""
        return self._methods.names()

    def power(self, x: Any, exponent: int, method: str | None = None) -> ModelElement:
        r"""
        Return ``x ** exponent`` by the named method; ``"digits"`` and ``"m-ary"`` are the paper's.

        EXAMPLES::

            sage: from cyclotori import NormalBasisField
            sage: F = NormalBasisField(7, 4)
            sage: F.power([2, 4, 2, 2], 267, method="digits").list()
            [0, 3, 6, 6]
        """
        base, e, exponentiator = (
            self(x),
            arguments.integer(exponent, "the exponent"),
            self._exponentiator(method),
        )
        if e < 0:
            base, e = ~base, -e
        if e and not base:  # reducing the exponent could make it 0
            return base
        return self.element_class(self, exponentiator.power(base._value, e % self._unit_order))

    def power_cost(self, exponent: int, method: str | None = None) -> dict[str, int]:
        r"""
        Count the field operations of one power.

        EXAMPLES::

            sage: from cyclotori import NormalBasisField
            sage: NormalBasisField(7, 4).power_cost(267, "digits")    # 267 has the digits 5, 3, 1
            {'conjugates': 2, 'products': 4, 'squarings': 2}
        """
        e = arguments.residue(exponent, "the exponent", self._unit_order)
        return count_operations(self._methods[method], [e])
