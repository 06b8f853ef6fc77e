"""Stam and Lenstra, Section 3: F_{p^2} and its subgroup of order p + 1.

The `omega` formulas are for p = 2 mod 3, in the basis (w, w^2) with w^2 + w + 1 = 0. The `i`
formulas are for p = 3 mod 4, in the basis (1, i).
"""

from typing import Any

Pair = tuple[Any, Any]


def omega_frobenius(a0: Any, a1: Any) -> Pair:
    return a1, a0


def omega_square(a0: Any, a1: Any) -> Pair:
    return a1 * (a1 - 2 * a0), a0 * (a0 - 2 * a1)


def omega_product(a0: Any, a1: Any, b0: Any, b1: Any) -> Pair:
    shared = (a0 - a1) * (b0 - b1)
    return shared - a0 * b0, shared - a1 * b1


def omega_twisted_product(a0: Any, a1: Any, b0: Any, b1: Any, c0: Any, c1: Any) -> Pair:
    """ac - bc^p, the costly part of a step of XTR."""
    s, t = b0 - a1, b1 - a0
    return c0 * (s - b1) + c1 * (t + a1), c0 * (s + a0) + c1 * (t - b0)


def omega_norm(a0: Any, a1: Any) -> tuple[Any]:
    return ((a0 - a1) ** 2 + a0 * a1,)


def omega_torus_square(a0: Any, a1: Any) -> Pair:
    s0, s1 = a0**2, a1**2
    rest = 2 - (s0 + s1)
    return rest - s0, rest - s1


def omega_product_and_quotient(a0: Any, a1: Any, b0: Any, b1: Any) -> tuple[Any, ...]:
    """ab and ab^p, which is a/b for b in the torus, from the four products a_i b_j."""
    p00, p01, p10, p11 = a0 * b0, a0 * b1, a1 * b0, a1 * b1
    crossed, straight = p01 + p10, p00 + p11
    return p11 - crossed, p00 - crossed, p10 - straight, p01 - straight


def i_frobenius(a0: Any, a1: Any) -> Pair:
    return a0, -a1


def i_square(a0: Any, a1: Any) -> Pair:
    return (a0 + a1) * (a0 - a1), 2 * a0 * a1


def i_product(a0: Any, a1: Any, b0: Any, b1: Any) -> Pair:
    p00, p11 = a0 * b0, a1 * b1
    return p00 - p11, (a0 + a1) * (b0 + b1) - p00 - p11


def i_twisted_product(a0: Any, a1: Any, b0: Any, b1: Any, c0: Any, c1: Any) -> Pair:
    """ac - bc^p. Section 3.21 prints the real part of ac + bc^p in place of the first output."""
    return (a0 - b0) * c0 - (a1 + b1) * c1, (a1 - b1) * c0 + (a0 + b0) * c1


def i_norm(a0: Any, a1: Any) -> tuple[Any]:
    return (a0**2 + a1**2,)


def i_torus_square(a0: Any, a1: Any) -> Pair:
    return 2 * a0**2 - 1, (a0 + a1) ** 2 - 1


def i_product_and_quotient(a0: Any, a1: Any, b0: Any, b1: Any) -> tuple[Any, ...]:
    """ab and ab^p, which is a/b for b in the torus, from the four products a_i b_j."""
    p00, p01, p10, p11 = a0 * b0, a0 * b1, a1 * b0, a1 * b1
    return p00 - p11, p01 + p10, p00 + p11, p10 - p01
