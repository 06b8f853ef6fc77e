"""Polynomials modulo E that stand for their values at gamma, and a lattice of those that vanish.

Everything here is exact, on integers of any length. A vector is a list, low degree first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sage.matrix.constructor import matrix
from sage.modules.free_module_element import vector
from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_element import Polynomial
from sage.rings.rational_field import QQ

from cyclotori.support import arguments

MAX_DEGREE = 256
MAX_WORD = 4096
"""The greatest length in bits of phi, and of a coefficient of E or of a basis."""

Vector = tuple[int, ...]
POLYNOMIALS = ZZ["X"]


def coefficients(value: Any, name: str, length: int | None = None) -> Vector:
    """The integer coefficients of a list or a Sage polynomial, padded to `length`."""
    listed = value.list() if isinstance(value, Polynomial) else arguments.sequence(value, name)
    if len(listed) > (most := length or MAX_DEGREE + 1):
        raise ValueError(f"{name} has {len(listed)} coefficients, and may have at most {most}")
    numbers = [arguments.integer(c, f"a coefficient of {name}") for c in listed]
    return (*numbers, *[0] * ((length or 0) - len(numbers)))


def short_coefficients(value: Any, name: str, length: int | None = None) -> Vector:
    """The same for a part of a system."""
    numbers = coefficients(value, name, length)
    if any(c.bit_length() > MAX_WORD for c in numbers):
        raise ValueError(f"a coefficient of {name} is above the limit of {MAX_WORD} bits")
    return numbers


def monic(value: Any) -> Vector:
    modulus = short_coefficients(value, "E")
    if len(modulus) < 2 or modulus[-1] != 1:
        raise ValueError(
            f"E must be monic and not constant, with its lowest coefficient first, "
            f"not {arguments.brief(list(modulus))}; X^3 - 2 is [-2, 0, 0, 1]"
        )
    return modulus


def binomial(n: int, lam: int) -> Vector:
    return (-lam, *[0] * (n - 1), 1)


def text(polynomial: Sequence[int]) -> str:
    return arguments.brief(POLYNOMIALS(list(polynomial)))


def shifts(first: Sequence[int], modulus: Vector, count: int | None = None) -> tuple[Vector, ...]:
    """X^i times the vector, modulo E, for i below `count`; by default below n."""
    rows = [tuple(first)]
    while len(rows) < (count or len(first)):
        *rest, top = rows[-1]
        rows.append(tuple(c - top * e for c, e in zip((0, *rest), modulus)))
    return tuple(rows)


def value_at(polynomial: Sequence[int], x: int, p: int) -> int:
    total = 0
    for c in reversed(polynomial):
        total = (total * x + c) % p
    return total


def centred(x: int, modulus: int) -> int:
    return (x + modulus // 2) % modulus - modulus // 2


def row_times(row: Sequence[int], rows: Any) -> list[int]:
    return list(map(int, vector(ZZ, row) * rows))


def spread(rows: Sequence[Vector]) -> int:
    """The greatest sum of a column's absolute values, mu."""
    return max(sum(map(abs, column)) for column in zip(*rows))


@dataclass(frozen=True)
class Lattice:
    """`rows` vanish at gamma modulo p. If they are the shifts of the first, `is_circulant`."""

    p: int
    modulus: Vector
    gamma: int
    rows: tuple[Vector, ...]

    @property
    def n(self) -> int:
        return len(self.modulus) - 1

    @property
    def is_negacyclic(self) -> bool:
        return self.modulus == binomial(self.n, -1)

    @cached_property
    def is_circulant(self) -> bool:
        return self.rows == shifts(self.rows[0], self.modulus)

    @cached_property
    def basis(self) -> Any:
        return matrix(ZZ, self.rows, immutable=True)

    @cached_property
    def _scaled_inverse(self) -> tuple[Any, int]:
        """An integer matrix and a positive integer, whose quotient is the basis's inverse."""
        if not self.is_circulant:
            inverse = self.basis.inverse()
            scale = inverse.denominator()
            return matrix(ZZ, inverse * scale), int(scale)
        ring = POLYNOMIALS.change_ring(QQ)
        inverse = ring(list(self.rows[0])).inverse_mod(ring(list(self.modulus)))
        first = list(map(int, inverse.numerator().padded_list(self.n)))
        return matrix(ZZ, shifts(first, self.modulus)), int(inverse.denominator())

    def inverse(self) -> Any:
        """The inverse of the basis, over the rationals."""
        numerators, scale = self._scaled_inverse
        return numerators / scale

    def negated_inverse(self, phi: int) -> Any:
        """-1/B modulo phi, as an integer matrix."""
        numerators, scale = self._scaled_inverse
        factor = -pow(scale, -1, phi)
        return matrix(ZZ, self.n, [int(x) * factor % phi for x in numerators.list()])

    @cached_property
    def gamma_powers(self) -> list[int]:
        return [pow(self.gamma, i, self.p) for i in range(self.n)]

    def value(self, a: Sequence[int]) -> int:
        return sum(c * power for c, power in zip(a, self.gamma_powers)) % self.p

    def product(self, a: Sequence[int], b: Sequence[int]) -> list[int]:
        """ab modulo E."""
        full = POLYNOMIALS(list(a)) * POLYNOMIALS(list(b))
        return list(map(int, (full % POLYNOMIALS(list(self.modulus))).padded_list(self.n)))

    def round_off(self, a: Sequence[int]) -> list[int]:
        """Babai's rounding: a - round(a/B) B, of the same value and at most mu/2."""
        numerators, scale = self._scaled_inverse
        return self._subtract_nearest(a, row_times(a, numerators), scale)

    def _subtract_nearest(self, a: Sequence[int], scaled: Sequence[int], scale: int) -> list[int]:
        nearest = [(2 * x + scale) // (2 * scale) for x in scaled]
        return [c - d for c, d in zip(a, row_times(nearest, self.basis))]

    @property
    def scale(self) -> int:
        return self._scaled_inverse[1]

    @cached_property
    def first_inverse_row(self) -> list[int]:
        """Times `scale`."""
        return list(map(int, self._scaled_inverse[0][0]))

    def encode(self, x: int) -> list[int]:
        """`round_off` of the constant x."""
        x %= self.p
        scaled = [x * entry for entry in self.first_inverse_row]
        return self._subtract_nearest([x, *[0] * (self.n - 1)], scaled, self.scale)


@dataclass(frozen=True)
class Reduction:
    """Algorithms 1 and 2 on a lattice of odd determinant."""

    lattice: Lattice
    phi_log2: int
    is_centred: bool = True

    @property
    def phi(self) -> int:
        return 1 << self.phi_log2

    @cached_property
    def negated_inverse(self) -> Any:
        return self.lattice.negated_inverse(self.phi)

    def reduce(self, c: Sequence[int]) -> list[int]:
        """(c + QB)/phi, where Q = -c/B modulo phi."""
        phi, quotient = self.phi, row_times(c, self.negated_inverse)
        quotient = [centred(q, phi) if self.is_centred else q % phi for q in quotient]
        return [(x + y) // phi for x, y in zip(c, row_times(quotient, self.lattice.basis))]

    def product(self, a: Sequence[int], b: Sequence[int]) -> list[int]:
        return self.reduce(self.lattice.product(a, b))
