"""Stam and Lenstra, Section 4: F_{p^6} and T_6, in the basis z, ..., z^6 with z^6 + z^3 + 1 = 0.

An element is G0 z + G1 z^4 with G0 and G1 quadratic in z. Products and squares are the same for
p = 2 and p = 5 mod 9.
"""

from collections.abc import Sequence
from typing import Any

from cyclotori.formulas.cyclotomic_ring import conjugate

Vector = Sequence[Any]


def _minus(g: Vector, h: Vector) -> list[Any]:
    return [a - b for a, b in zip(g, h)]


def _six_products(g: Vector, h: Vector) -> list[Any]:
    crossed = ((g[i] - g[j]) * (h[i] - h[j]) for i, j in ((0, 1), (0, 2), (1, 2)))
    return [g[0] * h[0], g[1] * h[1], g[2] * h[2], *crossed]


def _coefficients(products: Vector) -> list[Any]:
    c0, c1, c2, c3, c4, c5 = products
    low = c0 + c1
    return [c0, low - c3, low + c2 - c4, c1 + c2 - c5, c2]


def quadratic_product(g: Vector, h: Vector) -> list[Any]:
    """The five coefficients of a product of two quadratics, in six products (Section 4.1)."""
    return _coefficients(_six_products(g, h))


def _karatsuba(g: Vector, h: Vector) -> tuple[list[Any], list[Any], list[Any]]:
    """The six products for each of C0, C1 and C2."""
    difference = _six_products(_minus(g[:3], g[3:]), _minus(h[:3], h[3:]))
    return _six_products(g[:3], h[:3]), _six_products(g[3:], h[3:]), difference


def quintic_polynomial_product(*coefficients: Any) -> tuple[Any, ...]:
    """Equation (1): the 11 coefficients of a product of two polynomials of degree five."""
    c0, c1, c2 = map(_coefficients, _karatsuba(coefficients[:6], coefficients[6:]))
    middle = [x + y - z for x, y, z in zip(c0, c1, c2)]
    low = (*c0[:3], c0[3] + middle[0], c0[4] + middle[1])
    return (*low, middle[2], middle[3] + c1[0], middle[4] + c1[1], *c1[2:])


def _collect(s: Vector, t: Vector) -> tuple[Any, ...]:
    """The coordinates of s z^2 + t z^5, for s and t of degree four."""
    return -t[2], s[0] - t[3], s[1] - t[4], s[2] - t[2], s[3] + t[0] - t[3], s[4] + t[1] - t[4]


def product(*coordinates: Any) -> tuple[Any, ...]:
    """ab = (C0 - C1) z^2 + (C0 - C2) z^5, in 18 products (Section 4.21)."""
    c0, c1, c2 = _karatsuba(coordinates[:6], coordinates[6:])
    return _collect(_coefficients(_minus(c0, c1)), _coefficients(_minus(c0, c2)))


def square(*a: Any) -> tuple[Any, ...]:
    """a^2 = (G0 - G1)(G0 + G1) z^2 + (2 G0 - G1) G1 z^5, in 12 products (Section 4.21)."""
    g0, g1 = a[:3], a[3:]
    difference = _minus(g0, g1)
    s = quadratic_product(difference, [x + y for x, y in zip(g0, g1)])
    t = quadratic_product([x + y for x, y in zip(difference, g0)], g1)
    return _collect(s, t)


def frobenius(power: int, *a: Any) -> tuple[Any, ...]:
    """The automorphism z -> z^power. The power 8 inverts an element of the torus."""
    return tuple(conjugate(9, power, a))


def relations(*a: Any) -> tuple[Any, ...]:
    """The coordinates of a^(p^2) a - a^p for p = 2 mod 9: relations (2), by one product."""
    return tuple(_minus(product(*frobenius(4, *a), *a), frobenius(2, *a)))


def torus_square(a0: Any, a1: Any, a2: Any, a3: Any, a4: Any, a5: Any) -> tuple[Any, ...]:
    """Equation (3): a^2 for a in T_6, in six products."""
    d03 = a0 - a3
    return (
        2 * a1 + 3 * (a4 * (a4 - 2 * a1)),
        2 * a0 + 3 * ((a0 + a3) * d03),
        3 * (a5 * (a5 - 2 * a2)) - 2 * a5,
        2 * (a1 - a4) + 3 * (a1 * (a1 - 2 * a4)),
        2 * d03 + 3 * (a3 * (a0 + d03)),
        3 * (a2 * (a2 - 2 * a5)) - 2 * a2,
    )
