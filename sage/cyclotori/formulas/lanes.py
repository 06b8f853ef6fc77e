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

    def shuffle(self, other: "Lanes", *lanes: int) -> "Lanes":
        """These lanes of the two vectors laid end to end."""
        return Lanes((self.values + other.values)[lane] for lane in lanes)

    def pick(self, *lanes: int) -> "Lanes":
        return self.shuffle(self, *lanes)

    def blend(self, other: "Lanes", *lanes: int) -> "Lanes":
        """These values, but with those of `other` in the given lanes."""
        return self.shuffle(other, *(i + len(self) * (i in lanes) for i in range(len(self))))

    def __len__(self) -> int:
        return len(self.values)


def on_scalars(function: Callable[..., Any], lanes: int) -> Callable[..., tuple[Any, ...]]:
    """The same function, taking and returning the lanes' elements one after the other."""

    def flattened(*values: Any) -> tuple[Any, ...]:
        vectors = (Lanes(values[at : at + lanes]) for at in range(0, len(values), lanes))
        return tuple(value for vector in function(*vectors) for value in vector.values)

    return flattened


def settle(value: Any) -> Any:
    """The same value. A kernel reduces it here, by the cheapest means, so that its sums stay
    light."""
    if isinstance(value, Lanes):
        return type(value)(map(settle, value.values))
    return value.settled() if hasattr(value, "settled") else value


class Halves(Lanes):
    """Six lanes as two vectors of three. Moving a whole half costs nothing."""

    def _apply(self, operation: Callable[[Any, Any], Any], other: Any) -> "Halves":
        return Halves(
            super()
            ._apply(operation, (other[:3], other[3:]) if isinstance(other, tuple) else other)
            .values
        )

    def __len__(self) -> int:
        return 6

    def __neg__(self) -> "Halves":
        return Halves(-half for half in self.values)

    def shuffle(self, other: Lanes, *lanes: int) -> "Halves":
        vectors = (*self.values, *other.values)

        def gather(wanted: tuple[int, ...]) -> Any:
            first, *others = dict.fromkeys(lane // 3 for lane in wanted)
            result, places = vectors[first], [lane % 3 for lane in wanted]
            for source in others:
                taken = (
                    lane % 3 + 3 if lane // 3 == source else at for lane, at in zip(wanted, places)
                )
                result, places = result.shuffle(vectors[source], *taken), [0, 1, 2]
            return result if places == [0, 1, 2] else result.pick(*places)

        return Halves([gather(lanes[:3]), gather(lanes[3:])])


def on_halves(function: Callable[..., Any]) -> Callable[..., tuple[Any, ...]]:
    """A function on six lanes, taking and returning each vector as two of three lanes."""

    def halved(*values: Any) -> tuple[Any, ...]:
        vectors = (Halves(values[at : at + 2]) for at in range(0, len(values), 2))
        return tuple(half for vector in function(*vectors) for half in vector.values)

    return halved
