"""Charts of T_n for a prime n and for a product of two primes, by linear algebra.

They follow the constructive proof of rationality by Florence and van Garrel. As in charts.py, the
torus lies over the field F of degree `scalars`; s is the Frobenius of F.
"""

from typing import Any

from sage.libs.pari import pari

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.subfields import Span, frobenius, powers, subfield_generator
from cyclotori.tori.charts import MissingPoint, missed, no_image
from cyclotori_native.kernel import from_words, to_words


class FieldChart:
    """A chart that computes with the elements of the Sage field."""

    def __init__(self, arithmetic: Arithmetic, n: int, scalars: int) -> None:
        self._arithmetic = arithmetic
        self._n = n
        self._scalars = scalars
        self._name = f"chart of T_{n}"

    def _vector(self, g: Any) -> list[int]:
        raise NotImplementedError

    def _element(self, vector: list[int]) -> Any:
        raise NotImplementedError

    def compress(self, g: bytes) -> bytes:
        field = self._arithmetic
        return to_words(self._vector(field.decode(field.from_stored(g))), field.words)

    def decompress(self, v: bytes) -> bytes:
        field = self._arithmetic
        return field.to_stored(field.encode(self._element(from_words(v, field.words))))

    def _s(self, x: Any, k: int) -> Any:
        return frobenius(x, k * self._scalars)

    def _norm(self, x: Any, d: int) -> Any:
        """Down to the extension of F of degree d."""
        product = x
        for _ in range(self._n // d - 1):
            product = x * self._s(product, d)
        return product

    def _hilbert_90(self, g: Any, d: int) -> Any:
        """A y with y/s^d(y) = g, for g of norm 1 down to degree d."""
        for r in powers(g.parent().gen(), self._n):
            total = r
            for _ in range(self._n // d - 1):
                total = r + g * self._s(total, d)
            if total:
                return total
        raise ArithmeticError("the automorphisms of a field are independent, so a sum is nonzero")


class PrimeChart(FieldChart):
    """g = y/s(y), where y = c_0 + c_1 z + ... + z^(n-1) has the coordinates c_i."""

    def __init__(self, arithmetic: Arithmetic, n: int, scalars: int) -> None:
        super().__init__(arithmetic, n, scalars)
        self._powers = powers(arithmetic.field.gen(), n)
        self._span, self._base = Span(self._powers, scalars), Span(self._powers[:1], scalars)

    def _vector(self, g: Any) -> list[int]:
        y = self._hilbert_90(g, 1)
        if not (leading := self._base.element(self._span.vector(y)[-self._scalars :])):
            raise missed(self._name)
        return self._span.vector(y / leading)[: -self._scalars]

    def _element(self, vector: list[int]) -> Any:
        y = self._span.element(vector + [0] * self._scalars) + self._powers[-1]
        return y / self._s(y, 1)


class TwoPrimeChart(FieldChart):
    """For n = ab with primes a < b, whose subfields A and B have the generators alpha and beta.

    With ua + vb = ab + 1, g = (x/y)^((s^a - 1)(s^b - 1)) for x = 1 + x_1 beta + ... with u terms
    and coefficients in A, and y = 1 + y_1 alpha + ... with v terms and coefficients in B. The
    coordinates are those of the x_i in the powers of alpha, then of the y_j in those of beta.
    """

    def __init__(self, arithmetic: Arithmetic, a: int, b: int, scalars: int) -> None:
        super().__init__(arithmetic, a * b, scalars)
        self._a, self._b = a, b
        u = pow(a, -1, b)
        v = (a * b + 1 - u * a) // b
        alphas, betas = (
            powers(subfield_generator(arithmetic.field, r * scalars), r) for r in (a, b)
        )
        self._by_beta = Span([alpha * beta for beta in betas for alpha in alphas], scalars)
        self._by_alpha = Span([alpha * beta for alpha in alphas for beta in betas], scalars)
        # Each half: its span, the length of a coefficient, and the length of x or y.
        self._halves = (
            (self._by_beta, a * scalars, u * a * scalars),
            (self._by_alpha, b * scalars, v * b * scalars),
        )

    def _root(self, g: Any) -> Any:
        """A z with z^((s^a - 1)(s^b - 1)) = g."""
        a, b = self._a, self._b
        w = 1 / self._hilbert_90(g, a)
        i = pow(a, -1, b)
        w /= self._norm(w, b) ** i * self._norm(w, a) ** ((1 - i * a) // b)
        return 1 / self._hilbert_90(w, b)

    def _vector(self, g: Any) -> list[int]:
        z, degree = self._root(g), self._arithmetic.degree
        (_, _, x_length), (_, _, y_length) = self._halves
        # The y for which zy has the shape of x are one line over F, or the point is missed.
        columns = [self._by_beta.vector(z * y)[x_length:] for y in self._by_alpha.basis[:y_length]]
        system = pari([pari(column).Col() for column in columns]).Mat()
        kernel = (system * pari.Mod(1, self._arithmetic.p)).matker().lift()
        if len(kernel) != self._scalars:
            raise missed(self._name)
        y = self._by_alpha.element([*map(int, kernel[0]), *[0] * (degree - y_length)])
        vector = []
        for half, (span, size, length) in zip((z * y, y), self._halves):
            if not (first := span.element(span.vector(half)[:size] + [0] * (degree - size))):
                raise missed(self._name)
            vector += span.vector(half / first)[size:length]
        return vector

    def _element(self, vector: list[int]) -> Any:
        rest, halves = vector, []
        for span, size, length in self._halves:
            tail, rest = rest[: length - size], rest[length - size :]
            halves.append(
                1 + span.element([0] * size + tail + [0] * (self._arithmetic.degree - length))
            )
        z = halves[0] / halves[1]
        w = self._s(z, self._b) / z
        g = self._s(w, self._a) / w
        try:
            if self._vector(g) == vector:
                return g
        except MissingPoint:
            pass
        raise no_image(self._name, "they lead to an element that the chart misses")
