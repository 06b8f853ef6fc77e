"""Ring elements side by side, as in the lanes of a vector register.

A formula written on lanes runs on `Lanes` to be proved, counted or compiled for scalars, and on the
tracer's symbols to be compiled for vectors.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any


class Lanes:
    """Operations act lane by lane. A constant is one number, or a tuple with one for each lane."""

    def __init__(self, values: Iterable[Any]) -> None:
        self.values = tuple(values)

    def _apply(self, operation: Callable[[Any, Any], Any], other: Any) -> "Lanes":
        if isinstance(other, Lanes):
            other = other.values
        elif not isinstance(other, tuple):
            other = (other,) * len(self.values)
        return Lanes(map(operation, self.values, other))

    def __add__(self, other: Any) -> "Lanes":
        return self._apply(operator.add, other)

    def __sub__(self, other: Any) -> "Lanes":
        return self._apply(operator.sub, other)

    def __mul__(self, other: Any) -> "Lanes":
        return self._apply(operator.mul, other)

    def __truediv__(self, other: Any) -> "Lanes":
        return self._apply(operator.truediv, other)

    def __neg__(self) -> "Lanes":
        return Lanes(-value for value in self.values)

    def pick(self, *lanes: int) -> "Lanes":
        return Lanes(self.values[lane] for lane in lanes)

    def blend(self, other: "Lanes", *lanes: int) -> "Lanes":
        """These values, but with those of `other` in the given lanes."""
        pairs = enumerate(zip(self.values, other.values))
        return Lanes(theirs if lane in lanes else ours for lane, (ours, theirs) in pairs)


def on_scalars(function: Callable[..., Any], lanes: int) -> Callable[..., tuple[Any, ...]]:
    """The same function, taking and returning the lanes' elements one after the other."""

    def flattened(*values: Any) -> tuple[Any, ...]:
        vectors = (Lanes(values[at : at + lanes]) for at in range(0, len(values), lanes))
        return tuple(value for vector in function(*vectors) for value in vector.values)

    return flattened
