"""The Weil restriction T_a(F_{q^p}) as a product of two tori (van Dijk et al., Theorem 2)."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from sage.categories.groups import Groups
from sage.categories.homset import Hom
from sage.categories.morphism import SetMorphism
from sage.structure.sage_object import SageObject
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.support import arguments
from cyclotori.tori.element import GroupElement
from cyclotori.tori.product import Product, product_for
from cyclotori.tori.torus import Torus

_METHODS = ("sigma'", "sigma")


def _moved(g: GroupElement, torus: Torus) -> GroupElement:
    """The same field element, which is known to lie in the other torus."""
    return torus._wrap(torus._arithmetic.from_coordinates(g._coordinates()))


class WeilRestriction(UniqueRepresentation, SageObject):
    r"""
    The isomorphism `T_{ap}(F_q) \times T_a(F_q) \to T_a(F_{q^p})`, for a prime `p` not dividing
    `a`.

    If the two orders share a factor, which can only be `p`, there is none; ``bijection=True`` then
    gives the bijection of Theorem 4, which is no homomorphism.

    EXAMPLES::

        sage: from cyclotori import WeilRestriction
        sage: W = WeilRestriction(6, 5, 29); W
        Weil restriction T_30(F_q) x T_6(F_q) -> T_6(F_q^5) for q = 29
        sage: X, Y = W.factors(); x, y = X.random_element(), Y.random_element()
        sage: i, j = W.embeddings()
        sage: W(x, y) == i(x) * j(y), W.inverse(W(x, y)) == (x, y)
        (True, True)
        sage: W.inverse(W(x, y, method="sigma"), method="sigma") == (x, y)
        True

    ::

        sage: WeilRestriction(2, 3, 2)
        Traceback (most recent call last):
        ...
        ValueError: the orders of T_6 and T_2 share the factor 3 at this q, so their product is not
        cyclic; pass bijection=True for a bijection that is no homomorphism
    """

    @staticmethod
    def __classcall__(
        cls: type, a: int, p: int, q: int, bijection: bool = False
    ) -> "WeilRestriction":
        a, p = arguments.integer(a, "a", 1), arguments.prime(p)
        if a % p == 0:
            raise ValueError(
                f"p = {p} divides a = {a}; then T_{a * p}(F_q) alone is T_{a}(F_(q^{p}))"
            )
        large = Torus(a * p, q)
        return UniqueRepresentation.__classcall__(cls, a, p, large._q, bool(bijection), large)

    def __init__(self, a: int, p: int, q: int, bijection: bool = False, _large: Any = None) -> None:
        self._arguments = (a, p, q, bijection)
        self._large, self._small, self._whole = _large, Torus(a, q), Torus(a, q**p)
        if not (bijection or self.is_isomorphism()):
            raise ValueError(
                f"the orders of T_{a * p} and T_{a} share the factor {p} at this q, so their "
                "product "
                "is not cyclic; pass bijection=True for a bijection that is no homomorphism"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return WeilRestriction, self._arguments

    def _repr_(self) -> str:
        a, p, q, _ = self._arguments
        factors = f"T_{a * p}(F_q) x T_{a}(F_q)"
        return f"Weil restriction {factors} -> T_{a}(F_q^{p}) for q = {arguments.brief(q)}"

    def _latex_(self) -> str:
        return (
            rf"{self._large._latex_()} \times {self._small._latex_()} \to {self._whole._latex_()}"
        )

    @cached_property
    def _product(self) -> Product:
        return product_for(self._large._arithmetic, self._small, self._arguments[1], Torus)

    def factors(self) -> tuple[Torus, Torus]:
        """Return `T_{ap}(F_q)` and `T_a(F_q)`."""
        return self._large, self._small

    def codomain(self) -> Torus:
        """Return `T_a(F_{q^p})`."""
        return self._whole

    def is_isomorphism(self) -> bool:
        """Return whether the two orders are coprime."""
        return self._small._order % self._arguments[1] != 0

    def _require_isomorphism(self, what: str) -> None:
        if not self.is_isomorphism():
            raise ValueError(f"{what} needs coprime orders, and these share {self._arguments[1]}")

    def _join(self, join: Callable[[bytes, bytes], bytes], x: Any, y: Any) -> GroupElement:
        large, small = self._large._arithmetic, self._small._arithmetic
        z = large.from_stored(join(large.to_stored(x._value), small.to_stored(y._value)))
        return self._whole._wrap(self._whole._arithmetic.from_coordinates(large.coordinates(z)))

    def _split(self, z: GroupElement) -> tuple[GroupElement, GroupElement]:
        large, small = self._large._arithmetic, self._small._arithmetic
        x, y = self._product.split(large.to_stored(large.from_coordinates(z._coordinates())))
        return self._large._wrap(large.from_stored(x)), self._small._wrap(small.from_stored(y))

    def __call__(self, x: Any, y: Any, method: str = "sigma'") -> GroupElement:
        r"""
        Map a pair by `\sigma'(x, y) = xy`, or by `\sigma(x, y) = x^\beta y^\alpha`, where
        `\alpha \Phi_{ap}(q) + \beta \Phi_a(q) = 1` (Section 5.2).
        """
        x, y = self._large._member(x, "x"), self._small._member(y, "y")
        if arguments.choice(method, "the method", _METHODS) == "sigma":
            self._require_isomorphism("sigma")
            orders = self._large._order, self._small._order
            x, y = x ** pow(orders[1], -1, orders[0]), y ** pow(orders[0], -1, orders[1])
        return self._join(self._product.join, x, y)

    def inverse(self, z: Any, method: str = "sigma'") -> tuple[GroupElement, GroupElement]:
        """Return the pair that maps to ``z``."""
        z = self._whole._member(z, "z")
        if arguments.choice(method, "the method", _METHODS) == "sigma'":
            return self._split(z)
        self._require_isomorphism("sigma")
        _, embedding = self._large.subfield(self._small.degree())
        y = embedding.preimage((z**self._large._order).lift())
        return _moved(z**self._small._order, self._large), self._small(y)

    def _morphism(self, domain: Torus, codomain: Torus, function: Callable[[Any], Any]) -> Any:
        return SetMorphism(Hom(domain, codomain, Groups()), function)

    def embeddings(self) -> tuple[Any, Any]:
        """Return the inclusions of the two factors in the codomain, as Sage morphisms."""
        one = self._large.one()
        return (
            self._morphism(self._large, self._whole, lambda x: _moved(x, self._whole)),
            self._morphism(
                self._small, self._whole, lambda y: self._join(self._product.multiply, one, y)
            ),
        )

    def projections(self) -> tuple[Any, Any]:
        """Return the projections of the codomain onto the two factors, as Sage morphisms."""
        self._require_isomorphism("a projection")
        return (
            self._morphism(self._whole, self._large, lambda z: self._split(z)[0]),
            self._morphism(self._whole, self._small, lambda z: self._split(z)[1]),
        )
