"""Squarings in T_6(F_q), q = 1 mod 6, for the sum of c_k w^k with w^6 = xi.

Granger and Scott, "Faster Squaring in the Cyclotomic Subgroup of Sixth Degree Extensions";
Karabina, "Squaring in Cyclotomic Subgroups". Karabina's g0, ..., g5 are c0, c3, c1, c4, c2, c5. A
pairing's group has q = p^2.
"""

from typing import Any


def _square(g: Any, h: Any, xi: Any) -> tuple[Any, Any]:
    """(g + hs)^2 for s^2 = xi."""
    gg, hh = g * g, h * h
    return gg + xi * hh, (g + h) ** 2 - gg - hh


def _thrice_less_twice(square: Any, c: Any) -> Any:
    return 2 * (square - c) + square


def karabina_square(c1: Any, c2: Any, c4: Any, c5: Any, xi: Any) -> tuple[Any, ...]:
    """These four coefficients of the square depend on just these four: six squarings."""
    b, c = _square(c1, c4, xi), _square(c2, c5, xi)
    return tuple(map(_thrice_less_twice, (xi * c[1], b[0], c[0], b[1]), (-c1, c2, c4, -c5)))


def granger_scott_square(
    c0: Any, c1: Any, c2: Any, c3: Any, c4: Any, c5: Any, xi: Any
) -> tuple[Any, ...]:
    """Nine squarings."""
    d0, d3 = map(_thrice_less_twice, _square(c0, c3, xi), (c0, -c3))
    d1, d2, d4, d5 = karabina_square(c1, c2, c4, c5, xi)
    return d0, d1, d2, d3, d4, d5


def _with_c0(c1: Any, c2: Any, c3: Any, c4: Any, c5: Any, xi: Any) -> tuple[Any, Any]:
    return xi * (2 * c3**2 + c1 * c5 - 3 * (c2 * c4)) + 1, c3


def karabina_decompress(c1: Any, c2: Any, c4: Any, c5: Any, xi: Any) -> tuple[Any, Any]:
    """c0 and c3, where c1 is not 0."""
    return _with_c0(c1, c2, (xi * c5**2 + 3 * c2**2 - 2 * c4) / (4 * c1), c4, c5, xi)


def karabina_decompress_rare(c2: Any, c4: Any, c5: Any, xi: Any) -> tuple[Any, Any]:
    """c0 and c3, where c1 is 0 and c4 is not. Where both are 0, the element is 1."""
    c3 = 2 * (c2 * c5) / c4
    return xi * (2 * c3**2 - 3 * (c2 * c4)) + 1, c3


def karabina_identity_branch(c0: Any, c2: Any, c3: Any, c5: Any, xi: Any) -> tuple[Any, ...]:
    """Three values that vanish where c1 and c4 do.

    As xi is no square, and -1 and -3 are squares in F_{p^2}, they force c2 = c5 = 0, then c3 = 0,
    and then c0 = 1.
    """
    return c2**2 + xi * c5**2, c3 * (4 * xi * c3**2 + 3), c0 - 1 - 2 * xi * c3**2
