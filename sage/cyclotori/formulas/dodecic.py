"""T_12 as the kernels compute it, in a pairing's tower: u^2 = beta and w^6 = xi, in F_p[u].

An element is the sum of c_k w^k, held as two vectors of six lanes: the parts of the c_k at 1 and at
u. Lanes i and i + 3 make one element g + hs of F_{p^4}, where s = w^3; the element is
a + bw + cw^2 for three of those.
"""

from dataclasses import dataclass
from typing import Any

from cyclotori.formulas.lanes import settle
from cyclotori.formulas.sextic_lanes import HIGHS, LOWS, SWAPPED, symmetric_operands, symmetric_rows

Pair = tuple[Any, Any]


def _add(a: Pair, b: Pair) -> Pair:
    return a[0] + b[0], a[1] + b[1]


def _subtract(a: Pair, b: Pair) -> Pair:
    return a[0] - b[0], a[1] - b[1]


def _shuffle(a: Pair, b: Pair, lanes: tuple[int, ...]) -> Pair:
    return a[0].shuffle(b[0], *lanes), a[1].shuffle(b[1], *lanes)


def _settle(a: Pair) -> Pair:
    return settle(a[0]), settle(a[1])


def _combine(j: int, x: Any, k: int, y: Any) -> Any:
    """jx + ky, with no needless step."""
    if not j or not k:
        return x * j if j else y * k
    if j < 0 < k:
        return y * k - x * -j
    return x * j + y * k if k > 0 else x * j - y * -k


def _product(a: Pair, factor: tuple[Any, ...]) -> Pair:
    """In F_{p^2}, by three products."""
    shared = (a[0] + a[1]) * factor[0]
    return shared + a[1] * factor[1], shared + a[0] * factor[2]


@dataclass(frozen=True)
class Dodecic:
    beta: int
    xi: tuple[int, int]

    def _times_xi(self, a: Pair) -> Pair:
        x, y = self.xi
        return _combine(x, a[0], self.beta * y, a[1]), _combine(y, a[0], x, a[1])

    def _factor(self, b: Pair) -> tuple[Any, ...]:
        """b's side of `_product`."""
        return b[0], _combine(self.beta, b[1], -1, b[0]), b[1] - b[0]

    def enter(self, x: Any, y: Any) -> Pair:
        return settle(x * 3), settle(y * 3)

    def leave(self, x: Any, y: Any) -> Pair:
        return x / 3, y / 3

    def invert(self, x: Any, y: Any) -> Pair:
        """The p^6-th power: w goes to -w."""
        return x.blend(-x, 1, 3, 5), y.blend(-y, 1, 3, 5)

    def conjugate(self, constants: tuple[Pair, ...], is_odd: bool, x: Any, y: Any) -> Pair:
        """The power of p that takes w^k to constants[k] w^k. An even one has them in F_p."""
        if not is_odd:
            return x * tuple(c[0] for c in constants), y * tuple(c[0] for c in constants)
        return _product((x, -y), tuple(zip(*map(self._factor, constants))))

    def scaled_square(self, x: Any, y: Any) -> Pair:
        """From 3e to 3e^2, by Granger and Scott: e^2 = 3 (a^2 + s c^2 w + b^2 w^2) - 2/e.

        Each (g + hs)^2 comes from gh and (g + h)(g + xi h), which share a vector: 18 products.
        """
        e = x, y
        swapped = _shuffle(e, e, SWAPPED)
        left = _shuffle(e, _add(e, swapped), LOWS)
        right = _shuffle(swapped, _add(e, self._times_xi(swapped)), LOWS)
        products = _settle(_product(left, self._factor(right)))
        twisted = self._times_xi(products)
        even = _subtract(_subtract(_shuffle(products, products, SWAPPED), products), twisted)
        odd = _shuffle(products, twisted, (0, 1, 8, 3, 4, 5))
        squares, inverse = _shuffle(even, _add(odd, odd), (0, 8, 1, 6, 2, 7)), self.invert(x, y)
        return _settle(_subtract(squares, _add(inverse, inverse)))

    def prepare(self, x: Any, y: Any) -> tuple[Any, ...]:
        """The sums on one side of a product.

        As in sextic_lanes.py, the product applies a symmetric matrix, here with the rows
        (sb, sc, a), (sc, a, b), (a, b, c). Its row sums take three lanes, and its entries at
        (i, i + 1) the other three. In a gather, k stands for c_k and k + 6 for xi c_k.
        """
        e = x, y
        twisted = self._times_xi(e)
        ahead = _shuffle(e, twisted, (10, 11, 0, 1, 2, 3))
        behind = _shuffle(e, twisted, (11, 0, 1, 2, 3, 4))
        entries = _settle(_shuffle(e, twisted, (11, 1, 0, 2, 4, 3)))
        sums = _settle(_add(_add(ahead, behind), e))
        g, h = _shuffle(sums, entries, LOWS), _shuffle(sums, entries, HIGHS)
        parts = g, _subtract(self._times_xi(h), g), _subtract(h, g)
        return tuple(value for part in parts for value in self._factor(part))

    def multiply(self, x: Any, y: Any, *factor: Any) -> Pair:
        """The product with a prepared element, by six products in F_{p^4}: 54 in F_p."""
        g, h = zip(symmetric_operands(x), symmetric_operands(y))
        shared = _product(_add(g, h), factor[:3])
        g, h = _add(shared, _product(h, factor[3:6])), _add(shared, _product(g, factor[6:]))
        return symmetric_rows(g[0], h[0]), symmetric_rows(g[1], h[1])
