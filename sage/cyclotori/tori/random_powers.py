"""Random powers from tabulated squares, by long exponents of low weight (Lenstra, Section 5.4)."""

from functools import reduce
from math import comb, log2
from random import Random
from typing import Any

import numpy as np
from sage.rings.integer import Integer
from sage.structure.sage_object import SageObject

from cyclotori.fields.arithmetic import KernelArithmetic
from cyclotori.support import arguments
from cyclotori.support.progress import Progress
from cyclotori.tori.element import GroupElement
from cyclotori_native.kernel import Call

_MOST_WEIGHT = 512
_MOST_CELLS = 1 << 24  # weight times order, for an exact distribution


class RandomPowers(SageObject):
    r"""
    Powers of ``g`` from the table of its squares `g^{2^j}`, `2^j < p`, and their conjugates.

    :meth:`sample` adds up ``weight`` distinct numbers `2^j p^i`, so a power takes ``weight - 1``
    products. **Its exponents are not uniform**, and the paper leaves open how safe they are;
    nothing else in the toolkit draws exponents this way.

    EXAMPLES::

        sage: from cyclotori import RandomPowers, Torus
        sage: g = Torus(10, 13).subgroup(2411).gen()
        sage: R = RandomPowers(g, weight=8)
        sage: k, h = R.sample(); h == g^k, R.power(1000) == g^1000
        (True, True)
        sage: R.positions(), R.distance_from_uniform() < RandomPowers(g, 4).distance_from_uniform()
        (40, True)
    """

    def __init__(self, g: GroupElement, weight: int) -> None:
        if not isinstance(g, GroupElement):
            raise TypeError(
                f"g must be an element of a torus or a subgroup, not {arguments.brief(g)}"
            )
        self._g, self._group = g, g._group
        self._field = field = g._group._arithmetic
        self._bits = (field.p - 1).bit_length()
        self._weight = arguments.integer(
            weight, "the weight", 1, min(_MOST_WEIGHT, self.positions())
        )
        self._squares = [g._value]
        with Progress("a table of squares", self._bits, "rows") as progress:
            while len(self._squares) < self._bits:
                self._squares.append(field.square(self._squares[-1]))
                progress.advance()
        self._table = (
            field.plan.table_of(self._squares) if isinstance(field, KernelArithmetic) else None
        )
        self._conjugators = [pow(field.p, i, self._group._order) for i in range(field.degree)]

    def __reduce__(self) -> tuple[Any, ...]:
        return RandomPowers, (self._g, self._weight)

    def _repr_(self) -> str:
        return f"Random powers of weight {self._weight} of an element of {self._group}"

    def positions(self) -> int:
        """Return how many numbers `2^j p^i` there are to choose from."""
        return self._bits * self._field.degree

    def entropy_bound(self) -> float:
        """Return the bits of choice in a sample. Many choices give one exponent, so it has
        fewer."""
        return log2(comb(self.positions(), self._weight))

    def _call(self, terms: list[tuple[int, int]]) -> Call:
        return self._field.plan.table_product(self._table, terms)

    def _product(self, terms: list[tuple[int, int]]) -> GroupElement:
        """The product of the g^(2^j p^i), given the (i, j)."""
        field = self._field
        if self._table is not None and len(terms) <= _MOST_WEIGHT:
            return self._group._wrap(self._call(terms)())
        value = reduce(
            lambda a, term: field.multiply(a, self._squares[term[1]], term[0]), terms, field.one
        )
        return self._group._wrap(value)

    def _terms_of(self, exponent: int) -> list[tuple[int, int]]:
        digits = map(int, Integer(exponent).digits(self._field.p))
        return [
            (i, j) for i, digit in enumerate(digits) for j in range(self._bits) if digit >> j & 1
        ]

    def power(self, exponent: Any) -> GroupElement:
        """Return ``g ** exponent`` with no squaring: a product for each set bit of a base-`p`
        digit."""
        group = self._group
        return self._product(
            self._terms_of(group._exponent(exponent, self._g._value) % group._order)
        )

    def _draw(self, rng: Random) -> list[tuple[int, int]]:
        return [divmod(at, self._bits) for at in rng.sample(range(self.positions()), self._weight)]

    def sample(self, rng: Random | None = None) -> tuple[Integer, GroupElement]:
        """Return `k` modulo the group's order, and `g^k`. Randomness is the system's, or
        ``rng``'s."""
        terms = self._draw(arguments.random_source(rng))
        k = sum(self._conjugators[i] << j for i, j in terms) % self._group._order
        return Integer(k), self._product(terms)

    def distance_from_uniform(self) -> float:
        """Return the statistical distance of `k` from uniform, from its whole distribution.

        The weight times the group's order may be at most `2^{24}`.
        """
        order = self._group._order
        if self._weight * order > _MOST_CELLS:
            raise ValueError(
                f"the weight times the group's order is above the limit of {_MOST_CELLS}; "
                "the distance is computed on small groups only"
            )
        # counts[w][k]: the subsets of the positions so far that have w members and the sum k.
        counts = np.zeros((self._weight + 1, order), dtype=np.longdouble)
        counts[0, 0] = 1
        with Progress("the distribution", self.positions(), "positions") as progress:
            for conjugator in self._conjugators:
                for j in range(self._bits):
                    counts[1:] += np.roll(counts[:-1], (conjugator << j) % order, axis=1)
                    progress.advance()
        return float(np.abs(counts[-1] / counts[-1].sum() - 1 / order).sum() / 2)
