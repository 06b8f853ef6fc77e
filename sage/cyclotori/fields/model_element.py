"""Elements of the fields of model.py."""

from typing import Any

from sage.rings.integer import Integer
from sage.structure.richcmp import op_EQ, op_NE

from cyclotori.fields.base import ModelElementBase
from cyclotori.support import arguments


class ModelElement(ModelElementBase):
    r"""
    An element of a field in one of Lenstra's models. It prints in that model's basis.

    EXAMPLES::

        sage: from cyclotori import NormalBasisField
        sage: F = NormalBasisField(7, 4); x = F([2, 4, 2, 2]); x
        2*alpha + 4*alpha^2 + 2*alpha^3 + 2*alpha^4
        sage: (~x).list(), x.frobenius().list(), (x - x).list()
        ([1, 5, 6, 3], [2, 2, 2, 4], [0, 0, 0, 0])
    """

    def _richcmp_(self, other: "ModelElement", op: int) -> Any:
        if op not in (op_EQ, op_NE):
            return NotImplemented
        return (self._value == other._value) == (op == op_EQ)

    def __bool__(self) -> bool:
        return self._value != self._field._zero_value

    def _linear(self, circuit: Any, other: "ModelElement") -> "ModelElement":
        arithmetic = self._field._arithmetic
        stored = circuit(arithmetic.to_stored(self._value), arithmetic.to_stored(other._value))
        return type(self)(self._field, arithmetic.from_stored(stored))

    def _add_(self, other: "ModelElement") -> "ModelElement":
        return self._linear(self._field._sums[1], other)

    def _sub_(self, other: "ModelElement") -> "ModelElement":
        return self._linear(self._field._sums[-1], other)

    def inverse(self, method: str = "norm") -> "ModelElement":
        r"""
        Return the inverse, by the ``"norm"``, by ``"euclid"``, or by the ``"power"`` of Section
        5.3.

        EXAMPLES::

            sage: from cyclotori import NormalBasisField
            sage: F = NormalBasisField(13, 10); x = F.gen() + 2
            sage: [x * x.inverse(method) == 1 for method in ("norm", "euclid", "power")]
            [True, True, True]
        """
        invert = self._field._inversions.method(method)
        if not self:
            raise ZeroDivisionError("0 has no inverse")
        return type(self)(self._field, invert(self._value))

    def __pow__(self, exponent: Any, modulus: None = None) -> "ModelElement":
        field = self._field
        if type(exponent) is Integer:
            exponent = int(exponent)
        if type(exponent) is int and 0 <= exponent < field._unit_order and modulus is None:
            return type(self)(field, field._default_power(self._value, exponent))
        if modulus is not None:
            raise TypeError("a power in a field takes no modulus")
        return field.power(self, exponent)

    def frobenius(self, k: int = 1) -> "ModelElement":
        """Return the `p^k`-th power, for any integer ``k``."""
        arithmetic = self._field._arithmetic
        steps = arguments.integer(k, "k") % arithmetic.degree
        return type(self)(self._field, arithmetic.conjugate(self._value, steps))
