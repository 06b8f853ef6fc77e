"""The steps of LUC and XTR (Stam and Lenstra, Section 2.5). Elements stand for their traces."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cyclotori.formulas import quadratic


class TraceFormulas(NamedTuple):
    """Functions of coordinates. `add` takes x, y, x/y and, for XTR, x/y^2; it returns xy."""

    size: int
    identity: tuple[int, ...]
    invert: Callable[..., tuple[Any, ...]]
    double: Callable[..., tuple[Any, ...]]
    add: Callable[..., tuple[Any, ...]]


def _xtr_add(twisted_product: Callable[..., tuple[Any, Any]]) -> Callable[..., tuple[Any, ...]]:
    def add(
        x0: Any, x1: Any, y0: Any, y1: Any, d0: Any, d1: Any, e0: Any, e1: Any
    ) -> tuple[Any, ...]:
        r0, r1 = twisted_product(x0, x1, d0, d1, y0, y1)
        return r0 + e0, r1 + e1

    return add


# A double is c^2 - 2c^p. In both bases the linear term moves into the factors of the square.
def _omega_double(c0: Any, c1: Any) -> tuple[Any, Any]:
    return c1 * (c1 - 2 * c0 - 2), c0 * (c0 - 2 * c1 - 2)


def _i_double(c0: Any, c1: Any) -> tuple[Any, Any]:
    shifted = c0 - 1
    return (shifted + c1) * (shifted - c1) - 1, 2 * c1 * (c0 + 1)


LUC = TraceFormulas(1, (2,), lambda v: (v,), lambda v: (v**2 - 2,), lambda x, y, d: (x * y - d,))
XTR_OMEGA = TraceFormulas(
    2, (-3, -3), quadratic.omega_frobenius, _omega_double, _xtr_add(quadratic.omega_twisted_product)
)
XTR_I = TraceFormulas(
    2, (3, 0), quadratic.i_frobenius, _i_double, _xtr_add(quadratic.i_twisted_product)
)
