"""Elements of number systems and of their extension fields."""

from typing import Any, Self

from sage.rings.integer import Integer
from sage.structure.richcmp import op_EQ, op_NE

from cyclotori.amns.arithmetic import PrimeKernel
from cyclotori.fields.base import ModelElementBase
from cyclotori.fields.default_field import from_coordinates
from cyclotori.support import arguments


class RedundantElement(ModelElementBase):
    """An element that has many values."""

    def _new(self, value: Any) -> Self:
        return type(self)(self._field, value)

    def _richcmp_(self, other: Self, op: int) -> Any:
        if op not in (op_EQ, op_NE):
            return NotImplemented
        return self._field._arithmetic.equal(self._value, other._value) == (op == op_EQ)

    def __bool__(self) -> bool:
        return any(self._power_coordinates())

    def _add_(self, other: Self) -> Self:
        return self._new(self._field._arithmetic.add(self._value, other._value, 1))

    def _sub_(self, other: Self) -> Self:
        return self._new(self._field._arithmetic.add(self._value, other._value, -1))

    def __pow__(self, exponent: Any, modulus: None = None) -> Self:
        if modulus is not None:
            raise TypeError("a power in a field takes no modulus")
        e = arguments.integer(exponent, "the exponent")
        base = ~self if e < 0 else self
        reduced = e and (abs(e) - 1) % self._field._unit_order + 1  # not to 0, for the base 0
        return self._new(self._field._arithmetic.power(base._value, reduced))

    def lift(self) -> Any:
        """Return this element in ``parent().sage_field()``."""
        return from_coordinates(self._field.sage_field(), self._power_coordinates())

    def inverse(self, method: str = "euclid") -> Self:
        r"""
        Return the inverse: by ``"euclid"`` outside the number system, or by a ``"power"`` in it.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: a = AMNS.for_prime(2^127 - 1)(3)
            sage: a * a.inverse() == a * a.inverse("power") == 1
            True
        """
        arguments.choice(method, "the method", ("euclid", "power"))
        if not self:
            raise ZeroDivisionError("0 has no inverse")
        if method == "power":
            return self ** (self._field._unit_order - 1)
        return self._field(~self.lift())


class AMNSElement(RedundantElement):
    r"""
    An element of `F_p` in a number system. It prints as its integer.

    EXAMPLES::

        sage: from cyclotori import AMNS
        sage: S = AMNS.for_prime(2^127 - 1); a = S(2^100) / 8 + 1; a
        158456325028528675187087900673
        sage: ZZ["X"](a.coefficients())(S.gamma()) % S.prime() == int(a)
        True
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return self._field, (int(self),)

    def _repr_(self) -> str:
        return str(Integer(int(self)))

    _latex_ = _repr_

    def __int__(self) -> int:
        return self._power_coordinates()[0]

    def _integer_(self, ring: Any = None) -> Integer:
        return Integer(int(self))

    def coefficients(self) -> list[Integer]:
        r"""Return a reduced vector whose value at `\gamma` is this element. It is not unique."""
        system, arithmetic = self._field, self._field._arithmetic
        if isinstance(arithmetic, PrimeKernel):
            return list(map(Integer, system._reduction.reduce(arithmetic.vector(self._value))))
        return list(map(Integer, system._lattice.encode(int(self))))

    def equals(self, other: Any, method: str = "evaluation") -> bool:
        r"""
        Compare by ``"evaluation"`` at `\gamma`, as ``==`` does, or by lattice ``"rounding"``.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: S = AMNS.for_prime(2^127 - 1)
            sage: (S(6) * 7).equals(42, "rounding"), (S(6) * 7).equals(43, "rounding")
            (True, False)
        """
        system, other = self._field, self._field(other)
        if arguments.choice(method, "the method", ("evaluation", "rounding")) == "evaluation":
            return bool(self == other)
        if isinstance(system._arithmetic, PrimeKernel) and (table := system._rounding_table):
            return any(system._arithmetic.rounding_call(self._value, other._value, table)())
        difference = [int(a - b) for a, b in zip(self.coefficients(), other.coefficients())]
        return not any(system._whole_lattice.round_off(difference))


class AMNSExtensionElement(RedundantElement):
    r"""
    An element of `F_q[Y]/(Y^m - \alpha)` in a number system.

    EXAMPLES::

        sage: from cyclotori import AMNS
        sage: F = AMNS.for_prime(17, extension=4).extension(4)
        sage: x = F([1, 2, 3, 4]); x^2
        8 + 8*Y + 7*Y^2 + 3*Y^3
    """

    def frobenius(self, k: int = 1) -> Self:
        """Return the `q^k`-th power, for any integer ``k``."""
        field = self._field
        q, m = field._p, field._degree
        turns, place = divmod(
            q ** (arguments.integer(k, "k") % m), m
        )  # Y^(q^k) = alpha^turns Y^place
        image, factor = [0] * m, pow(field._alpha, turns % (q - 1), q)
        for j, c in enumerate(self._power_coordinates()):
            image[j * place % m] = c * pow(factor, j, q) * field._alpha ** (j * place // m) % q
        return field._from_power_coordinates(image)

    def lagrange_form(self) -> list[list[Integer]]:
        """Return reduced vectors for the `2m` values at the powers of `z`, with no factor."""
        return self._field._lagrange_form(self._power_coordinates())
