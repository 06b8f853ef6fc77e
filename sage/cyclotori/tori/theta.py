"""theta: T_n x A^D -> A^(phi(n) + D) on stored elements and vectors, for square-free n.

With n = mr for its largest prime r, T_n(F) x T_m(F) is T_m(F^r) (van Dijk et al., Theorem 5). So
theta for n is: make an element of T_m(F) from the affine input by theta's inverse for m; multiply;
and apply theta for m over F^r. For m with two primes, theta is a chart.
"""

from typing import Protocol

from sage.arith.misc import euler_phi
from sage.rings.integer import Integer

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.tori.ceilidh_chart import CeilidhChart
from cyclotori.tori.charts import Chart, LineChart, QuadraticChart, SexticChart
from cyclotori.tori.linear_charts import PrimeChart, TwoPrimeChart
from cyclotori.tori.product import TorusMaker, product_for


def surplus(n: int) -> int:
    """D, in elements of the base field, for any n."""
    primes = Integer(n).prime_divisors()
    if len(primes) <= 2:
        return 0
    smallest = primes[0] * primes[1]
    return int(n // smallest * euler_phi(smallest) - euler_phi(n))


class Theta(Protocol):
    def forward(self, g: bytes, v: bytes) -> bytes: ...

    def backward(self, w: bytes) -> tuple[bytes, bytes]: ...


class Rational:
    """No affine input is needed."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart

    def forward(self, g: bytes, v: bytes) -> bytes:
        return self.chart.compress(g)

    def backward(self, w: bytes) -> tuple[bytes, bytes]:
        return self.chart.decompress(w), b""


class StablyRational:
    def __init__(
        self,
        arithmetic: Arithmetic,
        n: int,
        scalars: int,
        method: str | None,
        make_torus: TorusMaker,
    ) -> None:
        r = int(Integer(n).prime_divisors()[-1])
        m, symbol_size = n // r, 8 * arithmetic.words * scalars
        torus = make_torus(m, arithmetic.p**scalars)
        self.small = torus._theta(method)
        self.product = product_for(arithmetic, torus, r, make_torus)
        self.large = theta_for(arithmetic, m, scalars * r, method, make_torus)
        self._small_surplus = surplus(m) * symbol_size
        self._small_size = self._small_surplus + int(euler_phi(m)) * symbol_size

    def forward(self, g: bytes, v: bytes) -> bytes:
        y, returned = self.small.backward(v[: self._small_size])
        return self.large.forward(self.product.join(g, y), returned + v[self._small_size :])

    def backward(self, w: bytes) -> tuple[bytes, bytes]:
        z, v = self.large.backward(w)
        g, y = self.product.split(z)
        return g, self.small.forward(y, v[: self._small_surplus]) + v[self._small_surplus :]


def _chart(arithmetic: Arithmetic, n: int, scalars: int, method: str | None) -> Chart:
    primes = list(map(int, Integer(n).prime_divisors()))
    if n == 6:
        return (CeilidhChart if method == "ceilidh" else SexticChart)(arithmetic, scalars)
    if method == "ceilidh":
        raise ValueError("CEILIDH is a chart of T_6, so it needs an n that 6 divides")
    if n == 1:
        return LineChart(arithmetic)
    if n == 2:
        return QuadraticChart(arithmetic, scalars)
    if len(primes) == 1:
        return PrimeChart(arithmetic, n, scalars)
    return TwoPrimeChart(arithmetic, primes[0], primes[1], scalars)


def theta_for(
    arithmetic: Arithmetic, n: int, scalars: int, method: str | None, make_torus: TorusMaker
) -> Theta:
    """For T_n over the field of degree `scalars`, inside the arithmetic's field."""
    if surplus(n):
        return StablyRational(arithmetic, n, scalars, method, make_torus)
    return Rational(_chart(arithmetic, n, scalars, method))
