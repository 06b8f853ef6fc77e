"""What the formulas of cyclotomic_squares.py and dodecic.py satisfy, over any ring and in a
tower."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing

from cyclotori.formulas import cyclotomic_squares as squares
from cyclotori.formulas.dodecic import Dodecic
from cyclotori.formulas.lanes import on_scalars
from cyclotori.formulas.named import NamedFormula

_KEPT = (1, 2, 4, 5)


def _times(a: Sequence[Any], b: Sequence[Any], xi: Any) -> list[Any]:
    """By the definition, with w^6 = xi."""
    return [
        sum(
            (a[i] * b[k - i] if i <= k else xi * (a[i] * b[k - i]) for i in range(1, 6)),
            a[0] * b[k],
        )
        for k in range(6)
    ]


def relations(c: Sequence[Any], xi: Any) -> list[Any]:
    """Polynomials that vanish on T_6(F_q): e^(q^2 + q^4) = e^(q^3), and e^(1 + q^3) = 1.

    The three powers take w to omega w, to omega^2 w and to -w. In the first product, c_i c_j comes
    with omega^(i - j) + omega^(j - i), which is 2 if 3 divides i - j and otherwise -1.
    """
    inverse = [x * (-1) ** k for k, x in enumerate(c)]
    product = [x * 0 for x in c]
    for i in range(6):
        for j in range(i, 6):
            term = c[i] * c[j] * (1 if i == j else 2 if j - i == 3 else -1)
            product[(i + j) % 6] += xi * term if i + j > 5 else term
    norm = _times(c, inverse, xi)
    return [*(x - y for x, y in zip(product, inverse)), norm[0] - 1, norm[2], norm[4]]


def generic_formulas() -> list[NamedFormula]:
    """Each takes c0, ..., c5 and xi, whichever of them it uses."""
    *c, xi = PolynomialRing(ZZ, "c0, c1, c2, c3, c4, c5, xi").gens()
    torus, square = relations(c, xi), _times(c, c, xi)

    def on(function: Callable[..., Any], *used: int) -> Callable[..., Any]:
        return lambda *values: function(*(values[k] for k in used), values[-1])

    return [
        NamedFormula("granger-scott-square", squares.granger_scott_square, square, torus),
        NamedFormula(
            "karabina-square",
            on(squares.karabina_square, *_KEPT),
            [square[k] for k in _KEPT],
            torus,
        ),
        NamedFormula(
            "karabina-decompress", on(squares.karabina_decompress, *_KEPT), [c[0], c[3]], torus
        ),
        NamedFormula(
            "karabina-decompress-rare",
            on(squares.karabina_decompress_rare, 2, 4, 5),
            [c[0], c[3]],
            [*torus, c[1]],
        ),
        NamedFormula(
            "karabina-identity-branch",
            on(squares.karabina_identity_branch, 0, 2, 3, 5),
            [0 * xi] * 3,
            [*torus, c[1], c[4]],
        ),
    ]


@dataclass(frozen=True)
class _Quadratic:
    """x + yu with u^2 = beta, over any ring. A product takes three of its products, a square
    two."""

    x: Any
    y: Any
    beta: int

    def __add__(self, other: Any) -> "_Quadratic":
        return _Quadratic(self.x + other.x, self.y + other.y, self.beta)

    def __sub__(self, other: Any) -> "_Quadratic":
        if isinstance(other, int):
            return _Quadratic(self.x - other, self.y, self.beta)
        return _Quadratic(self.x - other.x, self.y - other.y, self.beta)

    def __neg__(self) -> "_Quadratic":
        return self * -1

    def __mul__(self, other: Any) -> "_Quadratic":
        x, y, beta = self.x, self.y, self.beta
        if isinstance(other, int):
            return _Quadratic(x * other, y * other, beta)
        if isinstance(x, int):  # xi
            return _Quadratic(other.x * x + other.y * (beta * y), other.x * y + other.y * x, beta)
        if other is self:
            xy = x * y
            return _Quadratic((x + y) * (x + y * beta) - xy * (1 + beta), xy * 2, beta)
        xx, yy = x * other.x, y * other.y
        return _Quadratic(xx + yy * beta, (x + y) * (other.x + other.y) - xx - yy, beta)

    __rmul__ = __mul__

    def __pow__(self, two: int) -> "_Quadratic":
        return self * self


def tower_formulas(beta: int, xi: tuple[int, int]) -> list[NamedFormula]:
    """Over F_p. An element is the two parts of c0, then of c1, and so on; for the kernel's
    formulas, the six parts at 1 and then those at u."""
    twist, kernel = _Quadratic(*xi, beta), Dodecic(beta, xi)

    def paired(values: Sequence[Any]) -> list[_Quadratic]:
        return [_Quadratic(x, y, beta) for x, y in zip(values[::2], values[1::2])]

    def flat(pairs: Sequence[_Quadratic]) -> list[Any]:
        return [part for pair in pairs for part in (pair.x, pair.y)]

    def from_lanes(values: Sequence[Any]) -> list[_Quadratic]:
        return [_Quadratic(x, y, beta) for x, y in zip(values[:6], values[6:])]

    def in_lanes(pairs: Sequence[_Quadratic]) -> list[Any]:
        return flat(pairs)[::2] + flat(pairs)[1::2]

    def granger_scott(*values: Any) -> list[Any]:
        return flat(squares.granger_scott_square(*[*paired(values), twist]))

    def karabina(*values: Any) -> list[Any]:
        return flat(squares.karabina_square(*[*(paired(values)[k] for k in _KEPT), twist]))

    def kernel_square(*vectors: Any) -> Any:
        return kernel.leave(*kernel.scaled_square(*kernel.enter(*vectors)))

    def kernel_product(x: Any, y: Any, *other: Any) -> Any:
        return kernel.multiply(x, y, *kernel.prepare(*other))

    gens, both = PolynomialRing(ZZ, 12, "a").gens(), PolynomialRing(ZZ, 24, "a").gens()
    e, f = paired(gens), from_lanes(gens)
    square, torus = _times(e, e, twist), flat(relations(e, twist)[:6])
    return [
        NamedFormula("granger-scott-square", granger_scott, flat(square), torus),
        NamedFormula("karabina-square", karabina, flat([square[k] for k in _KEPT]), torus),
        NamedFormula(
            "kernel-square",
            on_scalars(kernel_square, 6),
            in_lanes(_times(f, f, twist)),
            flat(relations(f, twist)[:6]),
        ),
        NamedFormula(
            "kernel-product",
            on_scalars(kernel_product, 6),
            in_lanes(_times(from_lanes(both[:12]), from_lanes(both[12:]), twist)),
        ),
    ]
