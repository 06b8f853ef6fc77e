"""Elements of the fields of model.py."""

from typing import Any

from sage.misc.latex import latex
from sage.rings.integer import Integer
from sage.structure.element import FieldElement
from sage.structure.richcmp import op_EQ, op_NE

from cyclotori.fields.default_field import coordinates
from cyclotori.support import arguments


class ModelElement(FieldElement):
    r"""
    An element of a field in one of Lenstra's models. It prints in that model's basis.

    EXAMPLES::

        sage: from cyclotori import NormalBasisField
        sage: F = NormalBasisField(7, 4); x = F([2, 4, 2, 2]); x
        2*alpha + 4*alpha^2 + 2*alpha^3 + 2*alpha^4
        sage: (~x).list(), x.frobenius().list(), (x - x).list()
        ([1, 5, 6, 3], [2, 2, 2, 4], [0, 0, 0, 0])
    """

    def __init__(self, parent: Any, value: Any) -> None:
        FieldElement.__init__(self, parent)
        self._field = parent
        self._value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return self._field, (self.list(),)

    def __copy__(self) -> "ModelElement":
        return self

    def _text(self, show: Any, times: str, power: str, brackets: str) -> str:
        name, first = self._field._basis_name
        terms = []
        for i, c in enumerate(self.list(), first):
            coefficient = str(show(c))
            coefficient = brackets.format(coefficient) if "+" in coefficient else coefficient
            monomial = power.format(name, i) if i > 1 else name * i
            if c:
                terms.append(times.join([coefficient] * (c != 1 or not i) + [monomial] * bool(i)))
        return " + ".join(terms) or "0"

    def _repr_(self) -> str:
        return self._text(repr, "*", "{}^{}", "({})")

    def _latex_(self) -> str:
        text = self._text(latex, " ", "{}^{{{}}}", r"\left({}\right)")
        return text.replace("\\alpha", "alpha").replace("alpha", "\\alpha")

    def _power_coordinates(self) -> list[int]:
        return self._field._arithmetic.coordinates(self._value)

    def __hash__(self) -> int:
        constant, *rest = self._power_coordinates()  # an integer hashes like its residue
        return hash((constant, *rest) if any(rest) else constant)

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

    def _neg_(self) -> "ModelElement":
        return self._field.zero()._sub_(self)

    def _mul_(self, other: "ModelElement") -> "ModelElement":
        return type(self)(self._field, self._field._arithmetic.multiply(self._value, other._value))

    def _div_(self, other: "ModelElement") -> "ModelElement":
        return self._mul_(~other)

    def __invert__(self) -> "ModelElement":
        return self.inverse()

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

    def lift(self) -> Any:
        """Return this element in ``parent().sage_field()``."""
        return self._field._arithmetic.decode(self._value)

    def power_basis_list(self) -> list[Integer]:
        """Return the coordinates of :meth:`lift`, in the power basis of its field."""
        return list(map(Integer, coordinates(self)))

    def norm(self) -> Any:
        """Return the norm to the prime field."""
        return self.lift().norm()

    def trace(self) -> Any:
        """Return the trace to the prime field."""
        return self.lift().trace()

    def list(self) -> Any:
        """Return the coordinates in the model's own basis."""
        return self._field._list(self)
