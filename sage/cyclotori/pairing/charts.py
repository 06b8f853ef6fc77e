"""Compression in a tower's own coefficients: by 3, by 2, and Karabina's. All are total on T_12."""

from collections.abc import Callable
from typing import Any

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.circuit import Builder, Circuit, Vector
from cyclotori.fields.default_field import from_coordinates
from cyclotori.fields.subfields import Span
from cyclotori.formulas.cyclotomic_squares import karabina_decompress, karabina_decompress_rare
from cyclotori.pairing.curves import Tower
from cyclotori.tori.charts import no_image, over_conjugate, solve_for_c
from cyclotori_native.kernel import from_words, to_words


def tower_basis(field: Any, tower: Tower) -> list[Any]:
    """The elements that the twelve coefficients multiply."""
    units = ([int(i == j) for j in range(12)] for i in range(12))
    return [from_coordinates(field, tower.from_coefficients(unit)) for unit in units]


class TowerChart:
    """g = (m + w)/(m - w) for m = m0 + m1 v + m2 v^2 has the coordinates (m1, m2).

    g lies in T_12 just if 3 m0 m1 = 1 + 3 xi m2^2. As -3 xi is no square, m1 is never 0; so the
    identity takes (0, 0).
    """

    length = 4

    def __init__(self, arithmetic: Arithmetic, tower: Tower) -> None:
        self._basis = basis = tower_basis(arithmetic.field, tower)
        span, w = Span([*basis[2:6], *basis[:2]], 1), basis[6]
        self.encode = Circuit(arithmetic, lambda ops, g: solve_for_c(ops, g, w, 0, span, 4), 12)
        self.decode = Circuit(arithmetic, self._decoder, 4)

    def _decoder(self, ops: Builder, v: Vector) -> Vector:
        """h/h' for h = 3 m1 (m + w), which at (0, 0) is 1."""
        units, w = self._basis[:2], self._basis[6]
        m1, m2 = (ops.combine(half, [3 * unit for unit in units]) for half in (v[:2], v[2:]))
        rest = ops.multiply(m1, ops.combine(v, self._basis[2:6], w))
        first = ops.multiply(m2, ops.combine(v[2:], [w**6 * unit for unit in units]))
        stored = ops.arithmetic.basis
        return over_conjugate(
            ops, ops.combine([*ops.store(first), *ops.store(rest)], stored * 2, 1)
        )

    def compress(self, g: bytes) -> bytes:
        return self.encode(g)

    def decompress(self, v: bytes) -> bytes:
        if any(v) and not any(v[: len(v) // 2]):
            raise no_image("tower's chart", "only the identity has m1 = 0")
        return self.decode(v)


class _CheckedChart:
    """Most tuples are the image of nothing."""

    def __init__(self, arithmetic: Arithmetic, tower: Tower, holds: Callable[[Any], bool]) -> None:
        self._arithmetic, self._tower, self._holds = arithmetic, tower, holds
        self._basis = tower_basis(arithmetic.field, tower)

    def _checked(self, g: bytes, name: str) -> bytes:
        if not self._holds(self._arithmetic.from_stored(g)):
            raise no_image(name, "they lead outside the cyclotomic subgroup")
        return g


class NormOneChart(_CheckedChart):
    """All of m, as gnark-crypto has it. The identity takes 0, which there stands for -1."""

    length = 6

    def __init__(self, arithmetic: Arithmetic, tower: Tower, holds: Callable[[Any], bool]) -> None:
        super().__init__(arithmetic, tower, holds)
        span, w = Span(self._basis[:6], 1), self._basis[6]
        self.encode = Circuit(arithmetic, lambda ops, g: solve_for_c(ops, g, w, 0, span, 6), 12)
        self.decode = Circuit(
            arithmetic, lambda ops, m: over_conjugate(ops, ops.combine(m, span.basis, w)), 6
        )

    def compress(self, g: bytes) -> bytes:
        return self.encode(g)

    def decompress(self, v: bytes) -> bytes:
        if not any(v):
            return self._arithmetic.to_stored(self._arithmetic.one)
        return self._checked(self.decode(v), "chart of gnark-crypto")


class KarabinaChart(_CheckedChart):
    """The coefficients of w, w^2, w^4 and w^5."""

    length = 8
    _PLACES = (6, 7, 2, 3, 4, 5, 10, 11)

    def compress(self, g: bytes) -> bytes:
        field = self._arithmetic
        coefficients = self._tower.coefficients(field.coordinates(field.from_stored(g)))
        return to_words((coefficients[at] for at in self._PLACES), field.words)

    def decompress(self, v: bytes) -> bytes:
        field, u, w = self._arithmetic, self._basis[1], self._basis[6]
        given = from_words(v, field.words)
        c1, c2, c4, c5 = (x + y * u for x, y in zip(given[::2], given[1::2]))
        if c1:
            c0, c3 = karabina_decompress(c1, c2, c4, c5, w**6)
        else:
            c0, c3 = karabina_decompress_rare(c2, c4, c5, w**6) if c4 else (1, 0)
        g = sum(c * w**k for k, c in enumerate((c0, c1, c2, c3, c4, c5)))
        return self._checked(field.to_stored(field.encode(g)), "chart of Karabina")
