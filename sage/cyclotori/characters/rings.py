"""Gaussian and Eisenstein integers as pairs (x, y) for x + y theta, and the laws of their symbols.

The kernel's twin is characters/ring.h.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from sage.rings.integer import Integer

Pair = tuple[int, int]
ZERO, ONE = (0, 0), (1, 0)


class Split(NamedTuple):
    """theta^unit ramified^power primary; for Eisenstein integers, up to a sign."""

    unit: int
    power: int
    primary: Pair


class Ring(ABC):
    order: int
    """Of theta, and so of the symbol."""
    trace: int
    """theta^2 = trace theta - 1."""
    ramified: Pair

    def multiply(self, a: Pair, b: Pair) -> Pair:
        return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0] + self.trace * a[1] * b[1]

    def conjugate(self, z: Pair) -> Pair:
        return z[0] + self.trace * z[1], -z[1]

    def norm(self, z: Pair) -> int:
        return z[0] * (z[0] + self.trace * z[1]) + z[1] * z[1]

    def approximate_norm(self, z: Pair) -> int:
        """From the eight leading bits of each coordinate."""

        def leading(c: int) -> int:
            shift = max(0, c.bit_length() - 8)
            return (abs(c) >> shift << shift) * (-1 if c < 0 else 1)

        return self.norm((leading(z[0]), leading(z[1])))

    def reduce(self, a: Pair, b: Pair) -> Pair:
        """Red: a - b round(a/b), with ties rounded away from 0."""
        norm = self.norm(b)
        x, y = (
            (abs(c) + norm // 2) // norm * (-1 if c < 0 else 1)
            for c in self.multiply(a, self.conjugate(b))
        )
        multiple = self.multiply((x, y), b)
        return a[0] - multiple[0], a[1] - multiple[1]

    def is_ramified(self, z: Pair) -> bool:
        return (z[0] + z[1]) % self.norm(self.ramified) == 0

    def turn(self, z: Pair, times: int = 1) -> Pair:
        """z/theta^times."""
        for _ in range(times % self.order):
            z = z[1] + self.trace * z[0], -z[0]
        return z

    def divide(self, z: Pair, r: int) -> Pair:
        """z/ramified^r, if that is an integer. The square of the prime is 2i, or -3 omega."""
        p = self.norm(self.ramified)
        whole = (p if self.order == 4 else -p) ** (r // 2)
        z = self.turn((z[0] // whole, z[1] // whole), r // 2)
        if r % 2:
            x, y = self.multiply(z, self.conjugate(self.ramified))
            return x // p, y // p
        return z

    @abstractmethod
    def split(self, z: Pair) -> Split:
        """For z other than 0."""

    @abstractmethod
    def supplement(self, a: Split, b: Pair) -> int:
        """The exponent of the symbol of a's unit and ramified part, modulo a primary b."""

    def reciprocity(self, a: Pair, b: Pair) -> int:
        """What exchanging two primary elements adds to the exponent."""
        return 2 * (self.order == 4 and a[1] % 4 == b[1] % 4 == 2)


def _valuation(z: Pair, p: int) -> int:
    return min(int(Integer(c).valuation(p)) for c in z if c)


class _Gaussian(Ring):
    order, trace, ramified = 4, 0, (1, 1)

    def split(self, z: Pair) -> Split:
        power = 2 * _valuation(z, 2)
        power += self.is_ramified(self.divide(z, power))
        z, unit = self.divide(z, power), 0
        while z[1] % 2 or (z[0] + z[1]) % 4 != 1:
            z, unit = self.turn(z), unit + 1
        return Split(unit, power, z)

    def supplement(self, a: Split, b: Pair) -> int:
        x, y = b[0] % 16, b[1] % 16
        return a.unit * ((x * x + y * y - 1) // 4) + a.power * ((x - y - y * y - 1) // 4)


class _Eisenstein(Ring):
    order, trace, ramified = 3, -1, (1, -1)

    def split(self, z: Pair) -> Split:
        power = 2 * _valuation(z, 3)
        power += self.is_ramified(self.divide(z, power))
        z, unit = self.divide(z, power), 0
        while z[1] % 3:
            z, unit = self.turn(z), unit + 1
        return Split(unit, power, z if z[0] % 3 == 1 else (-z[0], -z[1]))

    def supplement(self, a: Split, b: Pair) -> int:
        m, n = b[0] % 9 // 3, b[1] % 9 // 3
        return a.power * m - a.unit * (m + n)


GAUSSIAN, EISENSTEIN = _Gaussian(), _Eisenstein()
