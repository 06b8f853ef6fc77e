"""Charts of T_6 for q = 2 and 5 mod 9, on the coordinates of sextic.py.

Let x = z^3, y1 = z + 1/z and y2 = y1^2 - 2; the cubic subfield has the basis 1, y1, y2. Every
g other than 1 is (c + x)/(c + x^2) for one c = (u1, u2, u3)/w in that subfield, and c lies on the
quadric u1^2 - u1 w - u2^2 - u3^2 + u2 u3 = 0. A chart projects the quadric onto a plane: CEILIDH
from its point 0, and the total chart from a point at infinity.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sage.matrix.constructor import matrix

from cyclotori.formulas.cyclotomic_ring import fold
from cyclotori.formulas.derivation import linear_combination

Cubic = Sequence[Any]


@cache
def tower_basis() -> Any:
    """Its columns are the coordinates of 1, y1, y2, x, x y1, x y2. They span a sublattice of
    index 3."""
    powers = [[shift + j for j in cubic] for shift in (0, 3) for cubic in ([0], [1, -1], [2, -2])]
    return matrix([fold(9, dict.fromkeys(terms, 1)) for terms in powers]).transpose()


def _apply(rows: Any, values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(linear_combination(list(zip(map(int, row), values))) for row in rows)


def _from_products(p0: Any, p1: Any, p2: Any, m01: Any, m02: Any, m12: Any) -> list[Any]:
    """A product in the cubic field, from the a_i b_i and the a_i b_j + a_j b_i."""
    return [p0 + 2 * (p1 + p2) - m12, m01 + m12 - p2, m02 + p1 - p2]


def _product(a: Cubic, b: Cubic) -> list[Any]:
    p = [x * y for x, y in zip(a, b)]
    mixed = (p[i] + p[j] - (a[i] - a[j]) * (b[i] - b[j]) for i, j in ((0, 1), (0, 2), (1, 2)))
    return _from_products(*p, *mixed)


def _adjugate(a: Cubic) -> list[Any]:
    """The product of the two other conjugates."""
    difference = a[1] - a[2]
    return _product((a[0], -a[2], difference), (a[0], -difference, -a[1]))


def _norm(a: Cubic, adjugate: Cubic) -> Any:
    b0, b1, b2 = adjugate
    return a[0] * b0 + a[1] * (2 * b1 - b2) + a[2] * (2 * b2 - b1)


def to_quadric(*a: Any) -> tuple[Any, ...]:
    """(u1, u2, u3, w) for g = G0 + G1 x, where c = (1 + G0)/G1."""
    tripled = _apply(3 * tower_basis().inverse(), a)
    adjugate = _adjugate(tripled[3:])
    return (*_product((tripled[0] + 3, *tripled[1:3]), adjugate), _norm(tripled[3:], adjugate))


def from_quadric(u: Cubic, w: Any, square: Cubic) -> tuple[Any, ...]:
    """(u + wx)/(u + wx^2) = 1 + (u - 2w) k + (2u - w) k x, where k = w/(u^2 - uw + w^2)."""
    denominator = [square[0] + w * (w - u[0]), square[1] - u[1] * w, square[2] - u[2] * w]
    adjugate = _adjugate(denominator)
    scale = w * (1 / _norm(denominator, adjugate))
    k = [x * scale for x in adjugate]
    uk, wk = _product(u, k), [w * x for x in k]
    g0, g1 = [s - 2 * t for s, t in zip(uk, wk)], [2 * s - t for s, t in zip(uk, wk)]
    return _apply(tower_basis(), [g0[0] + 1, *g0[1:], *g1])


def ceilidh_projection(u1: Any, u2: Any, u3: Any, w: Any) -> tuple[Any, Any]:
    scale = 1 / u1
    return u2 * scale, u3 * scale


def ceilidh_point(v1: Any, v2: Any) -> tuple[Cubic, Any, Cubic]:
    """u, w and u^2 above a point of the plane; w is the paper's f."""
    p1, p2, m = v1 * v1, v2 * v2, v1 * v2
    return (1, v1, v2), 1 - (p1 + p2 - m), _from_products(1, p1, p2, 2 * v1, 2 * v2, 2 * m)


def total_projection(u1: Any, u2: Any, u3: Any, w: Any) -> tuple[Any, Any]:
    scale = 1 / w
    a = (u1 - u2) * scale
    return a, 2 * a + u3 * scale - 1


def total_point(a: Any, d: Any) -> tuple[Cubic, Any, Cubic]:
    u3 = d + 1 - 2 * a
    u1 = a * (a + u3) + u3 * u3
    u = (u1, u1 - a * d, u3 * d)
    return u, d, _product(u, u)


def rho(*a: Any) -> tuple[Any, Any]:
    """CEILIDH's compression."""
    return ceilidh_projection(*to_quadric(*a))


def psi(v1: Any, v2: Any) -> tuple[Any, ...]:
    """CEILIDH's decompression."""
    return from_quadric(*ceilidh_point(v1, v2))
