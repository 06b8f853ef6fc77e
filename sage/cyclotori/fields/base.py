"""A Sage field, with its elements, whose values live in an arithmetic of ours."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any, Self

from sage.categories.finite_fields import FiniteFields
from sage.misc.cachefunc import cached_method
from sage.misc.latex import latex
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.rings.ring import Field
from sage.structure.element import FieldElement, parent

from cyclotori.fields.default_field import coordinates, digits, prime_field
from cyclotori.support import arguments


class ModelElementBase(FieldElement):
    """A subclass adds sums, comparison, powers and `inverse`."""

    def __init__(self, parent: Any, value: Any) -> None:
        FieldElement.__init__(self, parent)
        self._field = parent
        self._value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return self._field, (self.list(),)

    def __copy__(self) -> Self:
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

    def _neg_(self) -> Self:
        return self._field.zero()._sub_(self)

    def _mul_(self, other: Self) -> Self:
        return type(self)(self._field, self._field._arithmetic.multiply(self._value, other._value))

    def _div_(self, other: Self) -> Self:
        return self._mul_(~other)

    def __invert__(self) -> Self:
        return self.inverse()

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


class ModelFieldBase(Field):
    """A subclass gives the Sage field, the conversions for its own basis, and `_arithmetic`."""

    _basis_name: tuple[str, int]
    """The basis is the powers of this name from this exponent on."""

    def __init__(self, p: int, degree: int, backend: str | None, base: Any = None) -> None:
        self._p, self._degree = p, degree
        self._requested_backend = backend
        self._unit_order = p**degree - 1
        base = prime_field(p) if base is None else base
        Field.__init__(self, base, names=(self._basis_name[0],), category=FiniteFields())

    def _latex_(self) -> str:
        return rf"\Bold{{F}}_{{{self.characteristic()}^{{{self._degree}}}}}"

    def sage_field(self) -> Any:
        """Return Sage's own model of this field, in which ``lift`` takes its values."""
        raise NotImplementedError

    def _list(self, x: ModelElementBase) -> list[Any]:
        raise NotImplementedError

    def _from_list(self, values: Sequence[Any]) -> ModelElementBase:
        raise NotImplementedError

    def _residues(self, values: Any, name: str) -> list[int]:
        listed = arguments.sequence(values, name, self._degree)
        return [arguments.residue(c, "a coordinate", self._p) for c in listed]

    def _from_power_coordinates(self, vector: Sequence[int]) -> ModelElementBase:
        return self.element_class(self, self._arithmetic.from_coordinates(vector))

    def from_power_basis(self, values: Sequence[int]) -> ModelElementBase:
        """Return the element with these coordinates in the power basis of :meth:`sage_field`."""
        return self._from_power_coordinates(self._residues(values, "the coordinates"))

    def _element_constructor_(self, x: Any) -> ModelElementBase:
        if isinstance(x, list | tuple):
            return self._from_list(x)
        if hasattr(x, "_group") and x.parent().field() is self:
            return x.lift()
        field = self.sage_field()
        if parent(x) is not field and getattr(parent(x), "degree", lambda: 1)() > 1:
            if not hasattr(parent(x), "modulus") or parent(x).modulus() != field.modulus():
                raise TypeError(
                    f"{arguments.brief(x)} lies in {arguments.brief(parent(x))}, and not in this "
                    "field's sage_field() or one with its modulus"
                )
            return self.from_power_basis(coordinates(x))
        if isinstance(x, str | float) or not getattr(parent(x), "is_exact", lambda: True)():
            raise TypeError(
                f"{arguments.brief(x)} is neither a field element nor a list of coordinates"
            )
        return self._from_power_coordinates(coordinates(field(x)))

    def _coerce_map_from_(self, other: Any) -> bool:
        return prime_field(self._p).has_coerce_map_from(other)

    def characteristic(self) -> Integer:
        """Return `p`."""
        return Integer(self._p)

    def degree(self) -> Integer:
        """Return the degree over the prime field."""
        return Integer(self._degree)

    def order(self) -> Integer:
        """Return the number of elements."""
        return Integer(self._unit_order + 1)

    cardinality = order

    def modulus(self) -> Any:
        """Return the modulus of :meth:`sage_field`."""
        return self.sage_field().modulus()

    def backend(self) -> str:
        """Return the name of the back end, compiling its kernel if this is the first use."""
        return self._arithmetic.backend

    @cached_method
    def _generator(self) -> ModelElementBase:
        return self(self.sage_field().gen())

    def gen(self, index: int = 0) -> ModelElementBase:
        """Return the element whose powers are the basis."""
        if index != 0:
            raise ValueError("the field has one generator, number 0")
        return self._generator()

    def ngens(self) -> int:
        """Return 1."""
        return 1

    def _from_index(self, index: int) -> ModelElementBase:
        return self._from_power_coordinates(digits(index, self._p, self._degree))

    def _an_element_(self) -> ModelElementBase:
        return self._from_index(self._unit_order // 2)

    def some_elements(self) -> list[ModelElementBase]:
        """Return a few elements, for Sage's test suite."""
        return [self.zero(), self.one(), self.gen(), self._from_index(self._unit_order // 3)]

    def random_element(self) -> ModelElementBase:
        """Return a uniformly random element. It follows ``set_random_seed``, so it is no secret."""
        return self._from_index(ZZ.random_element(self._unit_order + 1))

    def _test_random(self, **options: Any) -> None:
        if (
            self._unit_order.bit_length() < sys.float_info.max_exp
        ):  # Sage takes the order as a float
            super()._test_random(**options)

    def __iter__(self) -> Iterator[ModelElementBase]:
        return map(self._from_index, range(self._unit_order + 1))
