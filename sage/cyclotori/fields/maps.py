"""Embeddings of one finite field into another, with their inverses."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, repeat
from operator import mul
from typing import Any

from sage.categories.homset import Hom
from sage.libs.pari import pari
from sage.rings.morphism import RingHomomorphism

from cyclotori.fields.default_field import coordinates, from_coordinates, index


def modulus_of(field: Any) -> tuple[int, ...]:
    return tuple(map(int, field.modulus()))


def _root_of_modulus(field: Any) -> Any:
    degree = field.degree()
    return from_coordinates(field, [int(i == 1 % degree) for i in range(degree)])


@lru_cache(maxsize=64)
def least_root(polynomial: tuple[int, ...], field: Any) -> Any:
    """The root of least index of a polynomial over the prime field that splits in `field`."""
    p, degree = int(field.characteristic()), int(field.degree())
    extension = [pari.Polrev(modulus_of(field), "y"), p] if degree > 1 else p
    roots = pari.polrootsmod(pari.Polrev(polynomial), extension).liftall()
    elements = (from_coordinates(field, list(map(int, root.Vecrev(degree)))) for root in roots)
    return min(elements, key=index)


class LinearMap:
    """An injective linear map over F_p, on lists of integers; `columns` are the basis's images."""

    def __init__(self, columns: Sequence[Sequence[int]], p: int) -> None:
        self._matrix = pari([pari(list(column)).Col() for column in columns]).Mat()
        self._p = p

    def __call__(self, vector: Sequence[int]) -> list[int]:
        return list(map(int, self._matrix * pari(list(vector)).Col() % self._p))

    @cached_property
    def _left_inverse(self) -> tuple[list[int], Any]:
        modular = self._matrix * pari.Mod(1, self._p)
        rows, columns = modular.matindexrank()
        return [int(row) - 1 for row in rows], (modular.vecextract(rows, columns) ** -1).lift()

    def preimage(self, vector: Sequence[int]) -> list[int]:
        """The inverse, for a vector that is known to be an image."""
        rows, inverse = self._left_inverse
        return list(map(int, inverse * pari([vector[row] for row in rows]).Col() % self._p))


class Embedding(RingHomomorphism):
    """The Sage morphism between finite fields that sends the generator to `image`."""

    def __init__(self, domain: Any, codomain: Any, image: Any) -> None:
        super().__init__(Hom(domain, codomain))
        self._image = codomain(image)
        self._is_identity = domain.degree() == codomain.degree() and image == _root_of_modulus(
            codomain
        )

    @classmethod
    def by_least_root(cls, domain: Any, codomain: Any) -> "Embedding":
        """Through the least root of the domain's modulus, or the identity if the moduli agree."""
        if domain.degree() == 1:
            return cls(domain, codomain, 1)
        if modulus_of(domain) == modulus_of(codomain):
            return cls(domain, codomain, _root_of_modulus(codomain))
        return cls(domain, codomain, least_root(modulus_of(domain), codomain))

    def __reduce__(self) -> tuple[Any, ...]:
        return Embedding, (self.domain(), self.codomain(), self._image)

    def __copy__(self) -> "Embedding":
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Embedding) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.domain(), self.codomain()))

    def _repr_defn(self) -> str:
        return f"{_root_of_modulus(self.domain())} |--> {self._image}"

    @cached_property
    def _linear(self) -> LinearMap:
        factors = repeat(self._image, self.domain().degree() - 1)
        powers = accumulate(factors, mul, initial=self.codomain().one())
        return LinearMap(list(map(coordinates, powers)), int(self.domain().characteristic()))

    def _up(self, vector: list[int]) -> list[int]:
        """The map on coordinates."""
        return vector if self._is_identity else self._linear(vector)

    def _down(self, vector: list[int]) -> list[int]:
        """Its inverse, on the coordinates of an image."""
        return vector if self._is_identity else self._linear.preimage(vector)

    def _call_(self, x: Any) -> Any:
        return from_coordinates(self.codomain(), self._up(coordinates(x)))

    def is_injective(self) -> bool:
        return True

    def is_surjective(self) -> bool:
        return self.domain().degree() == self.codomain().degree()

    def preimage(self, y: Any) -> Any:
        """Return the element that maps to ``y``."""
        vector = coordinates(self.codomain()(y))
        if self._up(small := self._down(vector)) != vector:
            raise ValueError(f"the element does not lie in the image of {self.domain()}")
        return from_coordinates(self.domain(), small)

    inverse_image = preimage

    def section(self) -> Any:
        """Return :meth:`preimage`, as a function."""
        return self.preimage
