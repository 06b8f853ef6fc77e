"""T_{ar}(F) x T_a(F) -> T_a(F^r) on stored elements, for a prime r that does not divide a.

The first and the last torus lie in one field, that of the given arithmetic.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from sage.rings.integer import Integer

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.circuit import Builder, Circuit, Vector
from cyclotori.fields.default_field import coordinates, from_coordinates
from cyclotori.fields.subfields import subfield_embedding

TorusMaker = Callable[[int, int], Any]


class Product:
    """(x, y) -> xy: the paper's sigma'. It is an isomorphism unless r divides the order of y's
    torus."""

    def __init__(self, arithmetic: Arithmetic, small: Any, r: int) -> None:
        self.arithmetic, self.small, self.r = arithmetic, small, r
        self._embedding = subfield_embedding(arithmetic.field, small._arithmetic.degree)
        self.multiply = Circuit(
            arithmetic, self._multiply, arithmetic.degree, small._arithmetic.degree
        )
        self.norm = Circuit(arithmetic, self._norm, arithmetic.degree)

    def _multiply(self, ops: Builder, x: Vector, y: Vector) -> Vector:
        images = list(map(self._embedding, self.small._arithmetic.basis))
        return ops.store(ops.multiply(ops.load(x), ops.combine(y, images)))

    def _norm(self, ops: Builder, z: Vector) -> Vector:
        field = self.small._arithmetic

        def down(x: Any) -> list[int]:
            return field.model(from_coordinates(field.field, self._embedding._down(coordinates(x))))

        return ops.measure(ops.conjugate_product(ops.load(z), field.degree, self.r), down)

    @cached_property
    def root_exponent(self) -> int:
        return pow(self.r, -1, self.small._order)

    def join(self, x: bytes, y: bytes) -> bytes:
        return self.multiply(x, y)

    def split(self, z: bytes) -> tuple[bytes, bytes]:
        """The norm of xy is y^r, so y takes only a power in the small torus."""
        small, field = self.small, self.small._arithmetic
        y = small._raise(field.from_stored(self.norm(z)), self.root_exponent)
        return self.multiply(z, field.to_stored(small._invert(y))), field.to_stored(y)


class Bijection(Product):
    """A bijection where the two orders share the prime r (Theorem 4).

    Let gamma be gen() of the r-part of the product, and r^s and r^t the r-parts of the two orders.
    The parts prime to r are multiplied. The r-parts gamma^(i r^t) and gamma^(j r^s) go to
    gamma^(i + r^s j).
    """

    def __init__(self, arithmetic: Arithmetic, small: Any, r: int, make_torus: TorusMaker) -> None:
        super().__init__(arithmetic, small, r)
        self._whole = whole = make_torus(small._n, small._q**r)
        self._y_part = r ** int(Integer(small._order).valuation(r))
        part = r ** int(Integer(whole._order).valuation(r))
        self._x_part = part // self._y_part
        self._gamma = whole.subgroup(part).gen()
        rest = whole._order // part
        self._onto_r_part = rest * pow(rest, -1, part)
        self._one = arithmetic.to_stored(arithmetic.one)

    @cached_property
    def root_exponent(self) -> int:
        return pow(self.r, -1, self.small._order // self._y_part)

    def _element(self, stored: bytes) -> Any:
        vector = self.arithmetic.coordinates(self.arithmetic.from_stored(stored))
        return self._whole._wrap(self._whole._arithmetic.from_coordinates(vector))

    def _read(self, stored: bytes) -> tuple[Any, int]:
        """An element's part prime to r, and the logarithm of its r-part."""
        g = self._element(stored)
        r_part = g**self._onto_r_part
        return g / r_part, int(r_part.log(self._gamma))

    def _write(self, g: Any) -> bytes:
        return self.arithmetic.to_stored(self.arithmetic.from_coordinates(g._coordinates()))

    def join(self, x: bytes, y: bytes) -> bytes:
        (x_rest, i), (y_rest, j) = self._read(x), self._read(self.multiply(self._one, y))
        return self._write(x_rest * y_rest * self._gamma ** (i // self._y_part + j))

    def split(self, z: bytes) -> tuple[bytes, bytes]:
        rest, logarithm = self._read(z)
        x_rest, y_rest = super().split(self._write(rest))
        i = logarithm % self._x_part
        x = self._element(x_rest) * self._gamma ** (i * self._y_part)
        y = self._element(self.multiply(self._one, y_rest)) * self._gamma ** (logarithm - i)
        field = self.small._arithmetic
        return self._write(x), field.to_stored(field.encode(self._embedding.preimage(y.lift())))


def product_for(arithmetic: Arithmetic, small: Any, r: int, make_torus: TorusMaker) -> Product:
    if small._order % r:
        return Product(arithmetic, small, r)
    return Bijection(arithmetic, small, r, make_torus)
