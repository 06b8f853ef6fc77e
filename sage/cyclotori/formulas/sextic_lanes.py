"""T_6 as the kernels compute it: Stam and Lenstra's formulas, rearranged on three lanes.

With w = z^3, an element is u + vw, where u and v each hold the coefficients of 1, z, z^2. Read
one after the other, u and v are its coordinates in the power basis 1, ..., z^5. So each lane holds
one element of F_{p^2}, and z^3 = w links the lanes.
"""

from typing import Any

Element = tuple[Any, Any]


def _pick(a: Element, *lanes: int) -> Element:
    return a[0].pick(*lanes), a[1].pick(*lanes)


def _times_w(a: Element, *lanes: int) -> Element:
    u, v = a
    return u.blend(-v, *lanes), v.blend(u - v, *lanes)


def _over_w(a: Element, *lanes: int) -> Element:
    u, v = a
    return u.blend(v - u, *lanes), v.blend(-u, *lanes)


def conjugate(power: int, u: Any, v: Any) -> Element:
    """The automorphism z -> z^power."""
    a = (u, v) if power % 3 == 1 else _pick((u - v, -v), 0, 2, 1)
    # z^j goes to z^(j power) = w^t z^lane.
    twists = {j * power % 3: j * power % 9 // 3 for j in range(3)}
    for twist, apply in ((1, _times_w), (2, _over_w)):
        if lanes := [lane for lane in twists if twists[lane] == twist]:
            a = apply(a, *lanes)
    return a


def enter(u: Any, v: Any) -> Element:
    return u * 3, v * 3


def leave(u: Any, v: Any) -> Element:
    return u / 3, v / 3


def scaled_square(u: Any, v: Any) -> Element:
    """From 3a to 3a^2, for a in T_6: six products, six reductions and nothing after them.

    For a = a0 + a1 z + a2 z^2, equation (3) says that the lanes of a^2 are 3b^2 - 2b't, where
    b = (a0, a2/w, a1), b' is its conjugate and t = (1, w, w^2). Scaling by 3 removes the factor 3,
    and the linear terms then move into the factors as small constants.
    """
    u, v = _over_w(_pick((u, v), 0, 2, 1), 1)
    d = u - v
    return (
        (d + (0, -1, 1)) * (u + v + (-2, 1, 1)) + (0, 1, -1),
        (v + (0, -1, 1)) * (d + u + (2, -1, -1)) + (0, -1, 1),
    )


def prepare(u: Any, v: Any) -> tuple[Any, ...]:
    """The sums on b's side of a product ab.

    Multiplying by b applies to (a2, a1, a0) the symmetric matrix with the rows (w b1, w b2, b0),
    (w b2, b0, b1), (b0, b1, b2). We keep its row sums, and its entries at (i, i + 1).
    """
    b = (u, v)
    ahead, behind = _times_w(_pick(b, 1, 2, 0), 0, 1), _times_w(_pick(b, 2, 0, 1), 0)
    sums = (u + ahead[0] + behind[0], v + ahead[1] + behind[1])
    entries = _times_w(_pick(b, 2, 1, 0), 0)
    return tuple(x for s, t in (sums, entries) for x in (s, t, s - t))


def multiply(u: Any, v: Any, *factor: Any) -> Element:
    """ab in 18 products, given prepare(b).

    Row i of a symmetric matrix S times x is (row sum) x_i + Q_i - Q_(i-1), where
    Q_i = S_(i,i+1) (x_(i+1) - x_i). In F_{p^2}, (u + vw)(s + tw) = m + u(s - t) + (m + vs) w
    with m = (u - v) t.
    """
    sum_s, sum_t, sum_d, entry_s, entry_t, entry_d = factor
    u, v = _pick((u, v), 2, 1, 0)
    du, dv = u.pick(1, 2, 0) - u, v.pick(1, 2, 0) - v
    shared = (du - dv) * entry_t
    qu, qv = shared + du * entry_d, shared + dv * entry_s
    shared = (u - v) * sum_t
    return (
        shared + qu - qu.pick(2, 0, 1) + u * sum_d,
        shared + qv - qv.pick(2, 0, 1) + v * sum_s,
    )
