"""The bijections of van Dijk et al., Theorem 4, between products of tori."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sage.rings.integer import Integer
from sage.structure.sage_object import SageObject

from cyclotori.support import arguments
from cyclotori.tori.element import GroupElement
from cyclotori.tori.identities import CyclotomicIdentity, cyclotomic_identity
from cyclotori.tori.torus import Torus
from cyclotori.tori.weil import WeilRestriction

Pieces = dict[int, list[GroupElement]]
"""Elements of the tori T_e(F_q), by e."""


class StableBijection(SageObject):
    r"""
    The bijection `T_n(F_q) \times \prod T_m(F_{q^d}) \to \prod T_m(F_{q^d})` of Theorem 4.

    `n` is square-free and `m` divides it; the factors are those of ``cyclotomic_identity(n, m)``.
    Both sides are cut by Weil restrictions into the same tori over `F_q`, for any `q`. With `m = 1`
    it is van Dijk and Woodruff's map.

    EXAMPLES::

        sage: from cyclotori import StableBijection
        sage: B = StableBijection(6, 1, 5)
        sage: [[T.order() for T in side] for side in (B.domain(), B.codomain())]
        [[21, 24, 124], [4, 15624]]
        sage: elements = tuple(T.random_element() for T in B.domain())
        sage: B.inverse(B(elements)) == elements
        True
    """

    def __init__(self, n: int, m: int, q: int) -> None:
        self._identity = cyclotomic_identity(n, m)
        self._q = Torus(n, q)._q
        self._sides = self._identity.factors()
        self._restrictions: dict[tuple[int, int], tuple[WeilRestriction, int]] = {}

    def _repr_(self) -> str:
        return f"Bijection for {self._identity} at x = {arguments.brief(self._q)}"

    def _latex_(self) -> str:
        sides = (
            r" \times ".join(T._latex_() for T in side) for side in (self.domain(), self.codomain())
        )
        return r" \to ".join(sides)

    def identity(self) -> CyclotomicIdentity:
        """Return the identity between the orders."""
        return self._identity

    def _tori(self, side: int) -> list[Torus]:
        return [Torus(m, self._q**d) for m, d in self._sides[side]]

    def domain(self) -> list[Torus]:
        """Return the tori on the left, with `T_n(F_q)` first."""
        return self._tori(0)

    def codomain(self) -> list[Torus]:
        """Return the tori on the right."""
        return self._tori(1)

    def _restriction(self, m: int, d: int) -> tuple[WeilRestriction, int]:
        """T_m(F_{q^d}) as a product, by the largest prime r of d; and r."""
        if (m, d) not in self._restrictions:
            r = int(Integer(d).prime_divisors()[-1])
            self._restrictions[m, d] = WeilRestriction(m, r, self._q ** (d // r), bijection=True), r
        return self._restrictions[m, d]

    def _cut(self, g: Any, m: int, d: int, pieces: Pieces) -> None:
        if d == 1:
            pieces[m].append(Torus(m, self._q)._member(g, "an element"))
            return
        restriction, r = self._restriction(m, d)
        for part, index in zip(restriction.inverse(g), (m * r, m)):
            self._cut(part, index, d // r, pieces)

    def _assemble(self, m: int, d: int, pieces: Pieces) -> GroupElement:
        if d == 1:
            return pieces[m].pop(0)
        restriction, r = self._restriction(m, d)
        return restriction(self._assemble(m * r, d // r, pieces), self._assemble(m, d // r, pieces))

    def _map(self, elements: Sequence[Any], source: int) -> tuple[GroupElement, ...]:
        pieces: Pieces = defaultdict(list)
        given = arguments.sequence(
            elements, "the elements, one for each torus,", len(self._sides[source])
        )
        for g, (m, d) in zip(given, self._sides[source]):
            self._cut(g, m, d, pieces)
        return tuple(self._assemble(m, d, pieces) for m, d in self._sides[1 - source])

    def __call__(self, elements: Sequence[Any]) -> tuple[GroupElement, ...]:
        """Map one element of each torus of the domain to one of each of the codomain."""
        return self._map(elements, 0)

    def inverse(self, elements: Sequence[Any]) -> tuple[GroupElement, ...]:
        """The map back."""
        return self._map(elements, 1)
