"""T_2 as the kernels compute it, in the basis 1, X of F_p[X]/(X^2 + bX + c)."""

from dataclasses import dataclass
from typing import Any

from cyclotori.formulas import quadratic
from cyclotori.formulas.quadratic import Pair


@dataclass(frozen=True)
class QuadraticModel:
    """The formulas for small integers b and c. They are the paper's for Phi_4 and Phi_3."""

    b: int
    c: int

    def conjugate(self, x: Any, y: Any) -> Pair:
        return (x - self.b * y if self.b else x), -y

    def trace(self, x: Any, y: Any) -> tuple[Any]:
        return (2 * x - self.b * y if self.b else 2 * x,)

    def product(self, x: Any, y: Any, s: Any, t: Any) -> Pair:
        if (self.b, self.c) == (0, 1):
            return quadratic.i_product(x, y, s, t)
        low, high = x * s, y * t
        cross = low - (x - y) * (s - t)
        return low - self.c * high, cross if self.b == 1 else cross + (1 - self.b) * high

    def square(self, x: Any, y: Any) -> Pair:
        """The square of an element of norm one."""
        if (self.b, self.c) == (0, 1):
            return quadratic.i_torus_square(x, y)
        if (self.b, self.c) == (1, 1):  # x + yX = (y - x) X - x X^2
            a0, a1 = quadratic.omega_torus_square(x - y, x)
            return -a1, a0 - a1
        (t,) = self.trace(x, y)  # g^2 = tg - 1
        return t * x - 1, t * y

    def recover(self, x: Any, y: Any, v: Any, v_next: Any) -> Pair:
        """h from g = x + yX and the traces of h and hg, if y is not 0."""
        (t,) = self.trace(x, y)
        s = (2 * v_next - t * v) / ((self.b**2 - 4 * self.c) * y)
        return (v + self.b * s if self.b else v) / 2, s
