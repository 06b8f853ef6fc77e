"""Charts of T_1, T_2 and T_6, as circuits. docs/compression.md fixes their constants.

A chart belongs to T_n(F), where F has degree `scalars` over F_p and the arithmetic has degree n
times that. It maps stored elements to stored vectors, which list the F_p-coordinates of phi(n)
elements of F.
"""

from typing import Any, Protocol

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.circuit import Builder, Circuit, Register, Vector
from cyclotori.fields.subfields import Span, frobenius, ninth_root, powers, subfield_generator
from cyclotori_native.kernel import from_words, to_words


class MissingPoint(ValueError):
    r"""
    A chart misses this element, or these coordinates are the image of none.

    EXAMPLES::

        sage: from cyclotori import MissingPoint, Torus
        sage: try:
        ....:     Torus(2, 7).compress(1)
        ....: except MissingPoint as error:
        ....:     print(error)
        the chart of T_2 misses the identity; pack() takes every element
    """


def missed(chart: str, element: str = "this element") -> MissingPoint:
    return MissingPoint(f"the {chart} misses {element}; pack() takes every element")


def no_image(chart: str, cause: str) -> MissingPoint:
    return MissingPoint(f"the {chart} gives these coordinates to no element: {cause}")


class Chart(Protocol):
    def compress(self, g: bytes) -> bytes: ...

    def decompress(self, v: bytes) -> bytes: ...


class LineChart:
    """T_1: an element is its own coordinate."""

    def __init__(self, arithmetic: Arithmetic) -> None:
        self._arithmetic = arithmetic

    def compress(self, g: bytes) -> bytes:
        field = self._arithmetic
        return to_words(field.coordinates(field.from_stored(g)), field.words)

    def decompress(self, v: bytes) -> bytes:
        field = self._arithmetic
        if not any(v):
            raise no_image("chart of T_1", "0 has no inverse")
        return field.to_stored(field.from_coordinates(from_words(v, field.words)))


def solve_for_c(ops: Builder, g: Vector, x: Any, origin: Any, span: Span, length: int) -> Vector:
    """The first coordinates of c - origin, where g = (c + x)/(c + x'); zeros if g = 1."""
    field = ops.arithmetic
    other = frobenius(x, field.degree // 2)
    numerator = ops.combine(g, [-(other + origin) * b for b in field.basis], x + origin)
    quotient, scalar = ops.quotient(numerator, ops.combine(g, field.basis, -1), field.degree)
    return ops.divide(ops.measure(quotient, lambda c: span.vector(c)[:length]), scalar)


def over_conjugate(ops: Builder, h: Register) -> Vector:
    """h/h', as h^2 over the norm hh', which lies in the subfield of half the degree."""
    half = ops.arithmetic.degree // 2
    quotient, scalar = ops.quotient(ops.multiply(h, h), ops.multiply(h, h, half), half)
    return ops.divide(ops.store(quotient), scalar)


class QuadraticChart:
    """T_2: g = (c + z)/(c + z') has the coordinate c, where z is the field's generator."""

    def __init__(self, arithmetic: Arithmetic, scalars: int) -> None:
        z = arithmetic.field.gen()
        line = Span([z**0], scalars)
        self._one = arithmetic.to_stored(arithmetic.one)
        self.encode = Circuit(
            arithmetic, lambda ops, g: solve_for_c(ops, g, z, 0, line, scalars), 2 * scalars
        )
        self.decode = Circuit(
            arithmetic, lambda ops, c: over_conjugate(ops, ops.combine(c, line.basis, z)), scalars
        )

    def compress(self, g: bytes) -> bytes:
        if g == self._one:
            raise missed("chart of T_2", "the identity")
        return self.encode(g)

    def decompress(self, v: bytes) -> bytes:
        return self.decode(v)


def has_ninth_roots(p: int, scalars: int) -> bool:
    """Whether Phi_9 is irreducible over the field of this degree."""
    return pow(p, scalars, 9) in (2, 5)


class SexticChart:
    """T_6, totally: (a, d) with d nonzero, or (0, 0) for the identity.

    g = (c + x)/(c + x') for a c in the cubic extension of F, on the quadric
    Q(c) = Tr(c^(1 + |F|)) + t Tr(c) + t^2 - n, where x has trace t and norm n. The direction e lies
    on the quadric at infinity, so each line w + Fe meets the quadric once. With
    w = origin + a e1 + d e2, the constants make that point c = w - (Q(w)/d) e.
    """

    def __init__(self, arithmetic: Arithmetic, scalars: int) -> None:
        self._scalars = scalars
        self._half = 8 * arithmetic.words * scalars
        field = arithmetic.field
        constants = (
            self._ninth_constants
            if has_ninth_roots(arithmetic.p, scalars)
            else self._general_constants
        )
        self._x, self._origin, *directions = constants(field)
        self._span = span = Span(directions, scalars)
        self._e = directions[2]
        self.encode = Circuit(
            arithmetic,
            lambda ops, g: solve_for_c(ops, g, self._x, self._origin, span, 2 * scalars),
            6 * scalars,
        )
        self.decode = Circuit(arithmetic, self._decoder, 2 * scalars)

    def _trace(self, c: Any) -> Any:
        return c + frobenius(c, self._scalars) + frobenius(c, 2 * self._scalars)

    def _ninth_constants(self, field: Any) -> tuple[Any, ...]:
        z = ninth_root(field)
        y1, y2 = z + 1 / z, z**2 + z**-2
        return z**3, y2, -y1 - 2 * y2, y2, (1 + y1) / 3

    def _general_constants(self, field: Any) -> tuple[Any, ...]:
        s, trace = self._scalars, self._trace
        x, b = subfield_generator(field, 2 * s), subfield_generator(field, 3 * s)
        e = 1 / (frobenius(b, s) - b)
        slopes = {w: trace(w) * trace(e) - trace(w * e) for w in powers(b, 3)}
        e2 = next(w / slope for w, slope in slopes.items() if slope)
        level = (w - slope * e2 for w, slope in slopes.items())
        e1 = next(w for w in level if frobenius(w / e, s) != w / e)
        return x, -(x + frobenius(x, s)) * trace(e) * e2, e1, e2, e

    def _decoder(self, ops: Builder, v: Vector) -> Vector:
        """h/h' for h = d(c + x) = d(w + x) - Q(w) e. At (0, 0), h is in the cubic field."""
        s, x, trace = self._scalars, self._x, self._trace
        base, plane = Span([x**0], s), self._span.basis[: 2 * s]
        t, n = x + frobenius(x, s), x * frobenius(x, s)
        w = ops.combine(v, plane, self._origin)
        dw = ops.store(ops.multiply(ops.combine(v[s:], base.basis), w))
        quadratic = ops.measure(ops.multiply(w, w, s), lambda c: base.vector(trace(c)))
        linear = [-t * trace(direction) * self._e for direction in plane]
        h = ops.combine(
            [*dw, *quadratic, *v],
            [
                *ops.arithmetic.basis,
                *(-unit * self._e for unit in base.basis),
                *linear[:s],
                *(term + unit * x for term, unit in zip(linear[s:], base.basis)),
            ],
            -(t * trace(self._origin) + t * t - n) * self._e,
        )
        return over_conjugate(ops, h)

    def compress(self, g: bytes) -> bytes:
        return self.encode(g)

    def decompress(self, v: bytes) -> bytes:
        if not any(v[self._half :]) and any(v):
            raise no_image("chart of T_6", "only the identity, (0, 0), has the second coordinate 0")
        return self.decode(v)
