"""F_{q^5} in its Gaussian normal basis (van Dijk et al., Section 5.1).

The basis is b_i = t^(7^i) + t^(-7^i) for a primitive 11th root of unity t. It needs q mod 11 to be
none of 0, 1 and 10. The identity is -(b_0 + ... + b_4), and q = 7 mod 11 makes Frobenius a shift
by one place.
"""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

MINIMAL_POLYNOMIAL = (1, 3, -3, -4, 1, 1)
"""Of every b_i, from the constant term."""

PLACE = {sign * 7**i % 11: i for i in range(5) for sign in (1, -1)}
"""t^e + t^-e is b_PLACE[e]; so Frobenius shifts by PLACE[q mod 11]."""


def product(*coordinates: Any) -> tuple[Any, ...]:
    """ab in 15 products.

    b_i b_j is the sum of two basis elements, and b_i^2 is one plus 2. Writing a_i b_j + a_j b_i
    through (a_i - a_j)(b_j - b_i) cancels every a_i b_i in coordinate k but a_k b_k.
    """
    a, b = coordinates[:5], coordinates[5:]
    terms: list[list[Any]] = [[] for _ in range(5)]
    for i, j in combinations(range(5), 2):
        crossed = (a[i] - a[j]) * (b[j] - b[i])
        for exponent in (7**i + 7**j, 7**i - 7**j):
            terms[PLACE[exponent % 11]].append(crossed)
    return tuple(sum(row[1:], row[0]) - x * y for row, x, y in zip(terms, a, b))


def shift(places: int, *a: Any) -> tuple[Any, ...]:
    return tuple(a[(i - places) % 5] for i in range(5))


def inverse(*a: Any) -> tuple[Any, ...]:
    """1/a by Itoh and Tsujii: the product of the other conjugates, over the norm."""
    two = product(*shift(1, *a), *shift(2, *a))
    others = product(*two, *shift(2, *two))
    scale = -1 / product(*a, *others)[0]
    return tuple(x * scale for x in others)


class Quintic:
    """An element of F_{q^5}, on which formulas over any ring can run. Its coordinates may have
    lanes; a constant is then as for `lanes.Lanes`."""

    def __init__(self, coordinates: Iterable[Any]) -> None:
        self.coordinates = tuple(coordinates)

    def _each(self, operation: Callable[..., Any], *others: "Quintic") -> "Quintic":
        return Quintic(map(operation, self.coordinates, *(y.coordinates for y in others)))

    def __add__(self, other: Any) -> "Quintic":
        if isinstance(other, Quintic):
            return self._each(lambda x, y: x + y, other)
        return self._each(lambda x: x - other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Quintic":
        if isinstance(other, Quintic):
            return self._each(lambda x, y: x - y, other)
        return self._each(lambda x: x + other)

    def __rsub__(self, other: Any) -> "Quintic":
        return -(self - other)

    def __neg__(self) -> "Quintic":
        return self._each(lambda x: -x)

    def __mul__(self, other: Any) -> "Quintic":
        if isinstance(other, Quintic):
            return Quintic(product(*self.coordinates, *other.coordinates))
        return self._each(lambda x: x * other)

    __rmul__ = __mul__

    def __truediv__(self, other: int) -> "Quintic":
        return self._each(lambda x: x / other)

    def __rtruediv__(self, other: int) -> "Quintic":
        return Quintic(inverse(*self.coordinates)) * other

    def pick(self, *lanes: int) -> "Quintic":
        return self._each(lambda x: x.pick(*lanes))

    def shuffle(self, other: "Quintic", *lanes: int) -> "Quintic":
        return self._each(lambda x, y: x.shuffle(y, *lanes), other)

    def blend(self, other: "Quintic", *lanes: int) -> "Quintic":
        return self._each(lambda x, y: x.blend(y, *lanes), other)


def over_quintic(function: Callable[..., Any], places: int = 0) -> Callable[..., tuple[Any, ...]]:
    """The same formula over F_{q^5}: five coordinates for each input and output. The inputs are
    first shifted by `places`."""

    def extended(*values: Any) -> tuple[Any, ...]:
        inputs = (Quintic(shift(places, *values[at : at + 5])) for at in range(0, len(values), 5))
        return tuple(x for output in function(*inputs) for x in output.coordinates)

    return extended
