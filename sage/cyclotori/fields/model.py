"""What the fields in Lenstra's models share: a Sage field whose elements live in an arithmetic."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from sage.categories.finite_fields import FiniteFields
from sage.misc.cachefunc import cached_method
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.rings.ring import Field
from sage.structure.element import parent

from cyclotori.exponents.methods import Methods
from cyclotori.exponents.powers import count_operations
from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.backends import field_arithmetic
from cyclotori.fields.circuit import Builder, Circuit, Vector
from cyclotori.fields.default_field import coordinates, digits, prime_field
from cyclotori.fields.exponentiators import Exponentiators
from cyclotori.fields.inversions import Inversions
from cyclotori.fields.model_element import ModelElement
from cyclotori.support import arguments


def _sum(sign: int, ops: Builder, x: Vector, y: Vector) -> Vector:
    return ops.add([x, y], [1, sign])


class ModelField(Field):
    """A subclass gives the Sage field, and the conversions for its own basis."""

    Element = ModelElement

    _basis_name: tuple[str, int]
    """The basis is the powers of this name from this exponent on."""

    def __init__(self, p: int, degree: int, backend: str | None, base: Any = None) -> None:
        self._p, self._degree = p, degree
        self._requested_backend = backend
        self._unit_order = p**degree - 1
        self._methods = Methods(1, p, degree, self._unit_order)
        base = prime_field(p) if base is None else base
        Field.__init__(self, base, names=(self._basis_name[0],), category=FiniteFields())

    def _latex_(self) -> str:
        return rf"\Bold{{F}}_{{{self.characteristic()}^{{{self._degree}}}}}"

    def sage_field(self) -> Any:
        """Return Sage's own model of this field, in which ``lift`` takes its values."""
        raise NotImplementedError

    def _list(self, x: ModelElement) -> list[Any]:
        raise NotImplementedError

    def _from_list(self, values: Sequence[Any]) -> ModelElement:
        raise NotImplementedError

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

    def _residues(self, values: Any, name: str) -> list[int]:
        listed = arguments.sequence(values, name, self._degree)
        return [arguments.residue(c, "a coordinate", self._p) for c in listed]

    def _from_power_coordinates(self, vector: Sequence[int]) -> ModelElement:
        return self.element_class(self, self._arithmetic.from_coordinates(vector))

    def from_power_basis(self, values: Sequence[int]) -> ModelElement:
        """Return the element with these coordinates in the power basis of :meth:`sage_field`."""
        return self._from_power_coordinates(self._residues(values, "the coordinates"))

    def _element_constructor_(self, x: Any) -> ModelElement:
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
    def _generator(self) -> ModelElement:
        return self(self.sage_field().gen())

    def gen(self, index: int = 0) -> ModelElement:
        """Return the element whose powers are the basis."""
        if index != 0:
            raise ValueError("the field has one generator, number 0")
        return self._generator()

    def ngens(self) -> int:
        """Return 1."""
        return 1

    def _from_index(self, index: int) -> ModelElement:
        return self._from_power_coordinates(digits(index, self._p, self._degree))

    def _an_element_(self) -> ModelElement:
        return self._from_index(self._unit_order // 2)

    def some_elements(self) -> list[ModelElement]:
        """Return a few elements, for Sage's test suite."""
        return [self.zero(), self.one(), self.gen(), self._from_index(self._unit_order // 3)]

    def random_element(self) -> ModelElement:
        """Return a uniformly random element. It follows ``set_random_seed``, so it is no secret."""
        return self._from_index(ZZ.random_element(self._unit_order + 1))

    def _test_random(self, **options: Any) -> None:
        if (
            self._unit_order.bit_length() < sys.float_info.max_exp
        ):  # Sage takes the order as a float
            super()._test_random(**options)

    def __iter__(self) -> Iterator[ModelElement]:
        return map(self._from_index, range(self._unit_order + 1))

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
