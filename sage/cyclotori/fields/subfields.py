"""Subfields inside a default field, and coordinates over them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from cyclotori.fields.default_field import coordinates, default_field, from_coordinates
from cyclotori.fields.maps import Embedding, LinearMap, least_root


@lru_cache(maxsize=256)
def subfield_embedding(field: Any, degree: int) -> Embedding:
    """From the default field of this degree over the prime field, by the least root."""
    return Embedding.by_least_root(default_field(int(field.characteristic()), degree), field)


def subfield_generator(field: Any, degree: int) -> Any:
    embedding = subfield_embedding(field, degree)
    return embedding(embedding.domain().gen())


def ninth_root(field: Any) -> Any:
    return least_root((1, 0, 0, 1, 0, 0, 1), field)


def powers(x: Any, count: int) -> list[Any]:
    """1, x, ..., x^(count - 1)."""
    listed = [x.parent().one()]
    while len(listed) < count:
        listed.append(listed[-1] * x)
    return listed[:count]


def frobenius(x: Any, k: int) -> Any:
    """x^(p^k)."""
    k %= x.parent().degree()
    return x.frobenius(k) if k else x


class Span:
    """The span of independent elements over the subfield of degree `scalars`.

    A vector lists, for each element in turn, the `scalars` coordinates of its coefficient.
    """

    def __init__(self, elements: Sequence[Any], scalars: int) -> None:
        self._field = field = elements[0].parent()
        units = powers(subfield_generator(field, scalars), scalars)
        self.basis = [element * unit for element in elements for unit in units]
        self._map = LinearMap(list(map(coordinates, self.basis)), int(field.characteristic()))

    def element(self, vector: Sequence[int]) -> Any:
        return from_coordinates(self._field, self._map(vector))

    def vector(self, x: Any) -> list[int]:
        """The inverse of `element`. Outside the span it is some linear extension."""
        return self._map.preimage(coordinates(x))
