"""The tables and the error bound of amns/spectral.c. docs/amns.md has the proof."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from sage.rings.complex_arb import ComplexBallField
from sage.rings.real_arb import RealBallField

from cyclotori.amns.audit import Audit, Condition
from cyclotori.amns.lagrange import is_power_of_two
from cyclotori.amns.lattice import POLYNOMIALS, Lattice, shifts, spread

LEAST_DEGREE = 8
_REALS, _COMPLEX = RealBallField(192), ComplexBallField(192)
_STEP_ERROR = _REALS(2) ** -50  # eta: eight units of a double's roundoff
_OVERSHOOT = _REALS(1) / 64  # delta


@lru_cache(maxsize=32)
def _tree(length: int, top: Any) -> tuple[list[Any], list[Any]]:
    """The w that splits each node of Z^length - top, and the roots at its leaves."""
    nodes, roots = [None, _COMPLEX(top)], [_COMPLEX(1)]
    for k in range(1, length):
        is_left = nodes[k].real().mid() < 0  # keep clear of the square root's cut
        roots.append((-nodes[k]).sqrt() * _COMPLEX(0, 1) if is_left else nodes[k].sqrt())
        nodes += [roots[k], -roots[k]]
    return roots, nodes[length:]


def rounding_conditions(n: int, m: int, alpha: int, least: Any, peak: Any) -> list[Condition]:
    """`least` and `peak` bound |M| at the roots of X^n + 1."""

    def error(steps: int) -> Any:
        return (1 + _STEP_ERROR) ** steps - 1

    x_stages, peak = n.bit_length() - 2, _REALS(peak)
    row = peak * _REALS(n).sqrt() * (_REALS(0.5) + _OVERSHOOT)
    if is_power_of_two(m):
        steps = 3 * (x_stages + m.bit_length() - 1) + 2
        weights = sum(_REALS(abs(alpha)) ** (_REALS(2 * j) / m) for j in range(m))
        gain = _REALS(n // 2 * m).sqrt() * weights
    else:
        steps = 3 * x_stages + 3 + (m + 1) // 2
        gain = _REALS(n // 2).sqrt() * (1 + abs(alpha) * (m - 1))
    quotient = error(steps) * gain * row**2 / _REALS(least)
    result = peak * (quotient + error(2 * x_stages + 1) * _REALS(n).sqrt() / 2)
    return [
        Condition("the error of c/M is below 1/64", float(quotient.upper()), float(_OVERSHOOT)),
        Condition("the error of the result is below 1/2", float(result.upper()), 0.5),
    ]


def applies(lattice: Lattice) -> bool:
    return lattice.is_negacyclic and lattice.n >= LEAST_DEGREE and is_power_of_two(lattice.n)


def _flattest(lattice: Lattice) -> Lattice:
    """The shifts of the row for which the bound is least; it need not be odd."""
    if lattice.is_circulant:
        return lattice
    n, scale = lattice.n, spread(lattice.rows)
    rows = np.array([[c / scale for c in row] for row in lattice.rows])
    sizes = abs(np.fft.fft(rows * np.exp(1j * np.pi / n * np.arange(n))))
    best = lattice.rows[np.argmin(sizes.max(axis=1) ** 3 / (sizes.min(axis=1) + 1e-30))]
    return Lattice(lattice.p, lattice.modulus, lattice.gamma, shifts(best, lattice.modulus))


def _doubles(values: Iterable[Any]) -> bytes:
    return array("d", [float(x.mid()) for x in values]).tobytes()


def _vector(values: Sequence[Any]) -> bytes:
    return _doubles(z.real() for z in values) + _doubles(z.imag() for z in values)


class Spectral:
    """F_q[Y]/(Y^m - alpha) over the multiples of one polynomial M."""

    def __init__(self, lattice: Lattice, m: int, alpha: int) -> None:
        self.lattice, self.m, self.alpha = _flattest(lattice), m, alpha
        self._half = lattice.n // 2
        self._x_roots, self._leaves = _tree(self._half, _COMPLEX(0, 1).mid())

    @cached_property
    def _spectrum(self) -> list[Any]:
        polynomial = POLYNOMIALS(list(self.lattice.rows[0])).change_ring(_COMPLEX)
        return [polynomial(leaf) for leaf in self._leaves]

    def audit(self) -> Audit:
        sizes = [abs(z) for z in self._spectrum]
        least, peak = min(x.lower() for x in sizes), max(x.upper() for x in sizes)
        least = max(least, _REALS(peak).lower() ** (1 - self._half))  # their product is at least 1
        return Audit(rounding_conditions(self.lattice.n, self.m, self.alpha, least, peak))

    def context(self, lanes: int) -> bytes:
        """The bytes of the kernel's context. `held` follows which index each lane holds."""
        half, width = self._half, self._half // lanes
        held = [list(range(at, at + lanes)) for at in range(0, half, lanes)]
        lane_roots, distance = [], lanes // 2
        while distance:
            for u, v in zip(held[::2], held[1::2]):
                for i in range(lanes):
                    if i & distance:
                        u[i], v[i - distance] = v[i - distance], u[i]
                lane_roots.append([self._x_roots[(half + t) // (2 * distance)] for t in u])
            distance //= 2

        y_gain = self.m if is_power_of_two(self.m) else 1
        y_roots = _tree(self.m, self.alpha)[0] if y_gain > 1 else [_COMPLEX(1)] * self.m
        multiplier = [[self._spectrum[t] / half for t in row] for row in held]
        divisor = [[~(self._spectrum[t] * half * y_gain) for t in row] for row in held]
        roots = [
            z for tree in (self._x_roots[:width], y_roots) for z in (*tree, *(~w for w in tree))
        ]
        vectors = [*lane_roots, *multiplier, *divisor, *([z] for z in roots)]
        return b"".join(map(_vector, vectors)) + _doubles([_REALS(self.alpha)]) + bytes(8 * lanes)
