"""Elements of tori and of their subgroups."""

from math import prod
from typing import Any

from sage.misc.latex import latex
from sage.rings.integer import Integer
from sage.structure.element import MultiplicativeGroupElement
from sage.structure.richcmp import op_EQ, op_NE

from cyclotori.fields.default_field import from_coordinates
from cyclotori.support import arguments
from cyclotori.tori import logarithms


class GroupElement(MultiplicativeGroupElement):
    r"""
    An element of a torus or of one of its subgroups. It prints as its :meth:`lift`.

    EXAMPLES::

        sage: from cyclotori import Torus
        sage: g = Torus(2, 7).gen(); g
        2*z2 + 2
        sage: g^8, g^-1 == ~g == g.frobenius(), g / g
        (1, True, 1)
    """

    def __init__(self, parent: Any, value: Any) -> None:
        MultiplicativeGroupElement.__init__(self, parent)
        self._group = parent
        self._value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return self._group, (self.lift(),)

    def __copy__(self) -> "GroupElement":
        return self

    def _coordinates(self) -> list[int]:
        """In the power basis of the group's field."""
        group = self._group
        return group.ambient()._into_field._up(group._arithmetic.coordinates(self._value))

    def _repr_(self) -> str:
        return repr(self.lift())

    def _latex_(self) -> str:
        return latex(self.lift())

    def __eq__(self, other: object) -> Any:
        if isinstance(
            other, int | Integer
        ):  # there is no coercion from ZZ, but 1 names the identity
            return other == 1 and self.is_one()
        return MultiplicativeGroupElement.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        # The identity equals the integer 1, so it must hash like it.
        return 1 if self.is_one() else hash(self._value)

    def _richcmp_(self, other: "GroupElement", op: int) -> Any:
        return (
            (self._value == other._value) == (op == op_EQ)
            if op in (op_EQ, op_NE)
            else NotImplemented
        )

    def __bool__(self) -> bool:
        return True

    def _mul_(self, other: "GroupElement") -> "GroupElement":
        group = self._group
        return type(self)(group, group._arithmetic.multiply(self._value, other._value))

    def __invert__(self) -> "GroupElement":
        return type(self)(self._group, self._group._invert(self._value))

    def _div_(self, other: "GroupElement") -> "GroupElement":
        return self._mul_(~other)

    def __pow__(self, exponent: Any, modulus: None = None) -> "GroupElement":
        group = self._group
        if type(exponent) is Integer:
            exponent = int(exponent)
        elif type(exponent) is not int:
            exponent = group._exponent(exponent, self._value)
        if modulus is not None:
            raise TypeError("a power in a group takes no modulus")
        return type(self)(group, group._raise(self._value, exponent))

    def is_one(self) -> bool:
        """Return whether this is the identity."""
        return self._value == self._group._arithmetic.one

    def lift(self) -> Any:
        r"""
        Return this element in the Sage field ``parent().field()``.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(2, 7).gen().lift().parent()
            Finite Field in z2 of size 7^2
        """
        return from_coordinates(self._group.field(), self._coordinates())

    def point(self) -> tuple[Any, ...]:
        r"""
        Return the coordinates over `F_q` in the basis `1, z, \dots, z^{n-1}` of the default field.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(2, 7).gen().point()
            (2, 2)
        """
        group = self._group
        return group._symbols(
            group.ambient()._over_base.vector(group._arithmetic.decode(self._value))
        )

    def frobenius(self, k: int = 1) -> "GroupElement":
        r"""
        Return the `q^k`-th power, for any integer ``k``.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: g = Torus(6, 25).gen()
            sage: g.frobenius(2) == g^(25^2)
            True
        """
        group, torus = self._group, self._group.ambient()
        steps = arguments.integer(k, "k") % torus._n * torus._k
        return type(self)(group, group._arithmetic.conjugate(self._value, steps))

    def trace(self, d: int = 1) -> Any:
        r"""
        Return the trace to `F_{q^d}`, as an element of ``parent().subfield(d)[0]``.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: T = Torus(6, 11); g = T.gen(); x = g.lift()
            sage: T.subfield(2)[1](g.trace(2)) == x + x^(11^2) + x^(11^4)
            True
        """
        _, embedding = self._group.subfield(d)
        conjugates = [self]
        while len(conjugates) * d < self._group.ambient()._n:
            conjugates.append(conjugates[-1].frobenius(d))
        return embedding.preimage(sum(conjugate.lift() for conjugate in conjugates))

    def _factored_order(self, purpose: str) -> dict[int, int]:
        group = self._group
        if self.is_one():
            return {}
        primes, rest = group._factorization()
        if rest > 1 and not (self ** (group._order // rest)).is_one():
            raise group._hard_factorization(purpose, rest)
        return logarithms.element_order(group, self._value, primes)

    def order(self) -> Integer:
        r"""
        Return the order of this element.

        If that needs a hard factorisation, the ``ValueError`` comes within seconds.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: g = Torus(6, 11).gen()
            sage: g.order(), (g^3).order()
            (111, 37)
        """
        factors = self._factored_order("the order of this element")
        return Integer(prod(prime**exponent for prime, exponent in factors.items()))

    multiplicative_order = order

    def log(self, base: Any, bounds: tuple[int, int] | None = None) -> Integer:
        r"""
        Return the least `x \geq 0`, or the least within ``bounds``, with ``base^x == self``.

        The bounds are inclusive. They may be `2^{44}` apart; without them, that is the limit on
        each prime in the order of the base.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: g = Torus(6, 11).gen()
            sage: (g^50).log(g), (g^50).log(g, bounds=(100, 200))
            (50, 161)
            sage: g.log(g^3)
            Traceback (most recent call last):
            ...
            ValueError: the element is not a power of the base
        """
        if not isinstance(base, GroupElement) or base._group.ambient() is not self._group.ambient():
            base = self._group.ambient()._member(base, "the base")
        group, limit = base._group, logarithms.MAX_SEARCH_BITS
        if bounds is not None:
            low, high = (
                arguments.integer(b, "a bound") for b in arguments.sequence(bounds, "bounds", 2)
            )
            if high < low:
                raise ValueError(f"the bounds ({low}, {high}) are empty; give the lower one first")
            high = min(high, low + group._order - 1)
            if high - low > 1 << limit:
                raise ValueError(f"the bounds are more than 2^{limit} apart, which is the limit")
            if (x := logarithms.search(group, base._value, self._value, low, high)) is None:
                raise ValueError("the element is not a power of the base within the bounds")
            return Integer(x)
        if self.is_one():
            return Integer(0)
        primes = base._factored_order("a logarithm without bounds")
        if not (self ** prod(prime**exponent for prime, exponent in primes.items())).is_one():
            raise ValueError("the element is not a power of the base")
        if (largest := max(primes)) > 1 << limit:
            raise ValueError(
                f"the base's order has a prime factor of {largest.bit_length()} bits, above the "
                f"limit of {limit}; pass bounds=(low, high), or work in a smaller subgroup(l)"
            )
        return Integer(logarithms.pohlig_hellman(group, base._value, self._value, primes))
