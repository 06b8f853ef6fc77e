"""A curve's numbers: its primes, from a seed, and its tower."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import gcd
from typing import Any

from sage.libs.pari import pari

from cyclotori.support import arguments
from cyclotori.support.factoring import is_prime

FAMILIES = ("BN", "BLS12")
MAX_SEED_BITS = 700


@dataclass(frozen=True)
class Tower:
    """F_p[u, v, w] with u^2 = beta, v^3 = xi and w^2 = v.

    An element's *coefficients* c[6i + 2j + k] multiply w^i v^j u^k; its *coordinates* multiply the
    powers of w; and its *lanes* are the parts at 1 of the coefficients of w^0, ..., w^5, then at u.
    """

    p: int
    beta: int
    xi: tuple[int, int]

    @property
    def modulus(self) -> list[int]:
        x, y = self.xi
        return [x * x - self.beta * y * y, *[0] * 5, -2 * x, *[0] * 5, 1]

    @cached_property
    def _over_y(self) -> int:
        return pow(self.xi[1], -1, self.p)

    def __call__(self, lanes: Sequence[int]) -> list[int]:
        """The coordinates, as u = (w^6 - x)/y for xi = x + yu."""
        high = [c * self._over_y % self.p for c in lanes[6:]]
        return [(c - self.xi[0] * d) % self.p for c, d in zip(lanes, high)] + high

    def preimage(self, coordinates: Sequence[int]) -> list[int]:
        """The lanes."""
        (x, y), p, high = self.xi, self.p, coordinates[6:]
        return [(c + x * d) % p for c, d in zip(coordinates, high)] + [y * d % p for d in high]

    def from_coefficients(self, c: Sequence[int]) -> list[int]:
        return self([c[6 * (power % 2) + power // 2 * 2 + k] for k in (0, 1) for power in range(6)])

    def coefficients(self, coordinates: Sequence[int]) -> list[int]:
        lanes = self.preimage(coordinates)
        return [lanes[6 * k + 2 * j + i] for i in (0, 1) for j in range(3) for k in (0, 1)]

    def xi_power(self, exponent: int) -> tuple[int, int]:
        xi = pari.Mod(pari.Polrev(self.xi) * pari.Mod(1, self.p), pari.Polrev([-self.beta, 0, 1]))
        x, y = (xi**exponent).liftall().Vecrev(2)
        return int(x), int(y)

    def frobenius_constants(self, k: int) -> tuple[tuple[int, int], ...]:
        """The p^k-th powers of w^0, ..., w^5, each over itself."""
        return tuple(self.xi_power(j * (self.p**k - 1) // 6 % (self.p**2 - 1)) for j in range(6))

    def defect(self) -> str | None:
        """Why it is no field, if it is none."""
        if pari.kronecker(self.beta, self.p) != -1:
            return "beta is a square modulo p"
        powers = {"square": 2, "cube": 3}
        found = (
            name
            for name, r in powers.items()
            if self.xi_power((self.p**2 - 1) // r) in ((1, 0), (0, 0))
        )
        return next((f"xi is a {name} in F_(p^2)" for name in found), None)


def _tower(p: int, beta: Any, xi: Any) -> Tower:
    """By default beta is the first of -1, -2, ... that serves, and xi the first of u, 1 + u, ..."""

    def centred(value: Any, name: str) -> int:
        return (arguments.residue(value, name, p) + p // 2) % p - p // 2

    first_beta = next(b for b in count(-1, -1) if pari.kronecker(b, p) == -1)
    beta = first_beta if beta is None else centred(beta, "beta")
    usable_beta = beta if pari.kronecker(beta, p) == -1 else first_beta
    default = next(t for x in count() if not (t := Tower(p, usable_beta, (x, 1))).defect())
    given = default.xi if xi is None else arguments.sequence(xi, "xi, a pair (x, y) for x + yu,", 2)
    tower = Tower(p, beta, (centred(given[0], "xi"), centred(given[1], "xi")))
    if defect := tower.defect():
        raise ValueError(
            f"the tower is reducible: {defect}; beta={default.beta}, xi={default.xi} would do"
        )
    return tower


@dataclass(frozen=True)
class Curve:
    family: str
    seed: int
    r: int
    tower: Tower

    @cached_property
    def relation(self) -> tuple[list[int], list[int]] | None:
        """Polynomials A and B with A(p) + seed B(p) = 0 modulo r, if they make a test.

        They do if that number shares nothing else with Phi_12(p); then in the cyclotomic subgroup
        it kills just the elements of order r.
        """
        p = self.tower.p
        a, b = ([0, 1], [-1]) if self.family == "BLS12" else ([1], [1, 1, 1, -2])
        exponent = sum(c * p**i for i, c in enumerate(a)) + self.seed * sum(
            c * p**i for i, c in enumerate(b)
        )
        return (a, b) if gcd(exponent, p**4 - p**2 + 1) == self.r else None


def make_curve(family: str, seed: Any, beta: Any = None, xi: Any = None) -> Curve:
    if (z := arguments.integer(seed, "the seed")).bit_length() > MAX_SEED_BITS:
        raise ValueError(f"the seed is above the limit of {MAX_SEED_BITS} bits")
    if family == "BN":
        r = 36 * z**4 + 36 * z**3 + 18 * z**2 + 6 * z + 1
        p = r + 6 * z**2
    elif z % 3 != 1:
        raise ValueError("the seed of a BLS12 curve must be 1 modulo 3; check its sign")
    else:
        r = z**4 - z**2 + 1
        p = (z - 1) ** 2 * r // 3 + z
    for name, value in (("p", p), ("r", r)):
        if not is_prime(value):
            raise ValueError(
                f"this {family} seed gives {name} = {arguments.brief(value)}, which is not prime"
            )
    return Curve(family, z, r, _tower(p, beta, xi))


NAMED = {
    "BLS12-381": ("BLS12", -0xD201000000010000, -1, (1, 1)),
    "BLS12-377": ("BLS12", 0x8508C00000000001, -5, (0, 1)),
    "BN254": ("BN", 4965661367192848881, -1, (9, 1)),
    "BN462": ("BN", 2**114 + 2**101 - 2**14 - 1, -1, (2, 1)),
}
