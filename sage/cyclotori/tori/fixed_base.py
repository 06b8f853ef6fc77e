"""Powers of one base from a table."""

from typing import Any

from sage.structure.sage_object import SageObject

from cyclotori.tori.element import GroupElement


class FixedBase(SageObject):
    r"""
    A table for the powers of one element, which then take no squaring.

    EXAMPLES::

        sage: from cyclotori import Torus
        sage: T = Torus(6, 101); g = T.gen()
        sage: table = T.fixed_base(g)
        sage: table.power(-77) == g^-77, table.base() == g
        (True, True)
    """

    def __init__(self, base: GroupElement) -> None:
        self._base = base
        self._power = base._group._exponentiator("default").fixed_base(base._value)

    def __reduce__(self) -> tuple[Any, ...]:
        return FixedBase, (self._base,)

    def _repr_(self) -> str:
        return f"Table of the powers of an element of {self._base.parent()}"

    def base(self) -> GroupElement:
        """Return the element whose powers these are."""
        return self._base

    def power(self, exponent: Any) -> GroupElement:
        """Return the base to this power."""
        group = self._base._group
        return group._wrap(self._power(group._exponent(exponent, self._base._value) % group._order))
