"""T_6 as the kernels compute it: Stam and Lenstra's formulas, rearranged on six lanes.

The lanes are the coordinates in the power basis 1, ..., z^5. With w = z^3 they are u and v for the
element u + vw, so lanes i and i + 3 make one element of F_{p^2}: the coefficient of z^i.
"""

from typing import Any

LOWS, HIGHS, SWAPPED = (0, 1, 2, 6, 7, 8), (3, 4, 5, 9, 10, 11), (3, 4, 5, 0, 1, 2)
"""Shuffles: the first halves of two vectors, their second halves, and one vector's exchanged."""


def symmetric_operands(e: Any) -> tuple[Any, Any]:
    """For a symmetric matrix S times x, the three coefficients of e from the last to the first.

    Row i is (row sum) x_i + Q_i - Q_(i-1), where Q_i = S_(i,i+1) (x_(i+1) - x_i). These two vectors
    are the two parts of the six operands: the x_i, and then their differences.
    """
    reverse = e.pick(2, 1, 0, 5, 4, 3)
    steps = e.pick(1, 0, 2, 4, 3, 5) - reverse
    return reverse.shuffle(steps, *LOWS), reverse.shuffle(steps, *HIGHS)


def symmetric_rows(first: Any, second: Any) -> Any:
    """The rows, from the two parts of those six products."""
    whole = first.shuffle(second, *LOWS) + first.shuffle(second, *HIGHS)
    return whole - first.shuffle(second, 5, 3, 4, 11, 9, 10)


def _times_w(e: Any) -> Any:
    return (-e).shuffle(e - e.pick(*SWAPPED), 3, 4, 5, 6, 7, 8)


def _over_w(e: Any) -> Any:
    return (e.pick(*SWAPPED) - e).shuffle(-e, *LOWS)


def conjugate(power: int, e: Any) -> tuple[Any]:
    """The automorphism z -> z^power."""
    if power % 3 == 2:
        e = (e - e.pick(*SWAPPED)).shuffle(-e, 0, 2, 1, 9, 11, 10)
    # z^j goes to z^(j power) = w^t z^lane.
    twists = {j * power % 3: j * power % 9 // 3 for j in range(3)}
    for twist, apply in ((1, _times_w), (2, _over_w)):
        if lanes := [lane + half for lane in twists if twists[lane] == twist for half in (0, 3)]:
            e = e.blend(apply(e), *lanes)
    return (e,)


def enter(e: Any) -> tuple[Any]:
    return (e * 3,)


def leave(e: Any) -> tuple[Any]:
    return (e / 3,)


def scaled_square(e: Any) -> tuple[Any]:
    """From 3a to 3a^2, for a in T_6: six products, six reductions and nothing after them.

    For a = a0 + a1 z + a2 z^2, equation (3) says that the coefficients of a^2 are 3b^2 - 2b't,
    where b = (a0, a2/w, a1), b' is its conjugate and t = (1, w, w^2). Scaling by 3 removes the
    factor 3, and the linear terms then move into the factors as small constants. Here b = u + vw.
    """
    u = e.shuffle(e.pick(*SWAPPED) - e, 0, 8, 1, 0, 8, 1)
    v = e.shuffle(-e, 3, 8, 4, 3, 8, 4)
    d = u - v
    left = d.shuffle(v, *LOWS) + (0, -1, 1, 0, -1, 1)
    right = u + (-2, 1, 1, 2, -1, -1) + v.shuffle(d, *LOWS)
    return (left * right + (0, 1, -1, 0, -1, 1),)


def prepare(b: Any) -> tuple[Any, ...]:
    """The sums on b's side of a product ab.

    Multiplying by b applies to (a2, a1, a0) the symmetric matrix with the rows (w b1, w b2, b0),
    (w b2, b0, b1), (b0, b1, b2). We keep its row sums, and its entries at (i, i + 1).
    """
    twisted = _times_w(b)
    sums = b + b.shuffle(twisted, 7, 8, 0, 10, 11, 3) + b.shuffle(twisted, 8, 0, 1, 11, 3, 4)
    entries = b.shuffle(twisted, 8, 1, 0, 11, 4, 3)
    s, t = sums.shuffle(entries, *LOWS), sums.shuffle(entries, *HIGHS)
    return s, t, s - t


def multiply(a: Any, s: Any, t: Any, difference: Any) -> tuple[Any]:
    """ab in 18 products, given prepare(b).

    In F_{p^2}, (u + vw)(s + tw) = m + u(s - t) + (m + vs) w with m = (u - v) t.
    """
    u, v = symmetric_operands(a)
    shared = (u - v) * t
    return (symmetric_rows(shared + u * difference, shared + v * s),)
