"""The named methods of raising to a power in a subgroup of F_{p^N}^*."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from math import gcd

from sage.arith.misc import divisors, euler_phi
from sage.rings.polynomial.cyclotomic import cyclotomic_value

from cyclotori.exponents.splits import DigitSplit, LatticeSplit, Split
from cyclotori.support import arguments

_MOST_PARTS = 16
_MOST_DIGITS = 64
_LEAST_PART_BITS = 6
_MOST_LATTICE_BITS = 1 << 16  # parts times the length of the order; reduction takes seconds there


class Recoding(IntEnum):
    """As ct_recoding in groups/powers.c. The joint recodings take the parts two by two."""

    WINDOWS = 0
    JOINT_WINDOWS = 1
    JOINT_SPARSE = 2


@dataclass(frozen=True)
class Method:
    """A width of 0 is chosen for each exponent.

    In the group, a^(p^inverse) = 1/a and a^(p^quotient) = a/a^lambda; 0 says that there is no such
    power.
    """

    split: Split
    recoding: Recoding
    signed: bool
    width: int
    degree: int
    inverse: int
    quotient: int


# name: (split, recoding, signed, width); signed is None where the group decides.
_METHODS = {
    "default": ("full", Recoding.WINDOWS, None, 0),
    "frobenius": ("full", Recoding.WINDOWS, None, 0),
    "binary": ("none", Recoding.WINDOWS, False, 1),
    "naf": ("none", Recoding.WINDOWS, True, 2),
    "window": ("none", Recoding.WINDOWS, False, 4),
    "signed-window": ("none", Recoding.WINDOWS, True, 5),
    "shamir": ("halves", Recoding.JOINT_WINDOWS, False, 1),
    "shamir-naf": ("halves", Recoding.JOINT_WINDOWS, True, 2),
    "jsf": ("halves", Recoding.JOINT_SPARSE, True, 2),
    "digits": ("digits", Recoding.WINDOWS, False, 1),
    "m-ary": ("digits", Recoding.WINDOWS, False, 0),
    "q-ary": ("digits", Recoding.JOINT_SPARSE, True, 2),
}


@dataclass(frozen=True)
class Methods:
    """The methods for the subgroup of this order in T_n(F_q), q = p^k."""

    n: int
    p: int
    k: int
    order: int

    @property
    def degree(self) -> int:
        return self.n * self.k

    @property
    def inverse(self) -> int:
        return self.degree // 2 if self.n % 2 == 0 else 0

    def names(self) -> list[str]:
        return [name for name, (_, _, signed, _) in _METHODS.items() if self.inverse or not signed]

    @cached_property
    def _rank(self) -> int:
        """The degree of the least polynomial with small coefficients that kills p in the group."""
        indices = (m for m in divisors(self.degree) if m % self.n == 0)
        shared = {m: gcd(self.order, int(cyclotomic_value(m, self.p))) for m in indices}
        return sum(int(euler_phi(m)) for m in shared if shared[m] > self.degree)

    def _split(self, step: int, parts: int) -> Split:
        if parts < 2:
            return Split(self.order)
        if self.inverse and parts * self.order.bit_length() <= _MOST_LATTICE_BITS:
            return LatticeSplit(self.order, self.p, step, parts)
        return DigitSplit(self.order, self.p, step, parts)

    @cached_property
    def none(self) -> Split:
        return Split(self.order)

    @cached_property
    def halves(self) -> Split:
        """Two parts. If 6 divides n, lambda^2 - lambda + 1 = 0, as in Stam and Lenstra."""
        step = self.n // 6 if self.n % 6 == 0 else int(euler_phi(self.n)) // 2
        return self._split(step * self.k, 2 if step else 1)

    @cached_property
    def digits(self) -> Split:
        """The digits in base p (Lenstra, Section 2.1; van Dijk et al., Section 5.4)."""
        return DigitSplit(self.order, self.p, 1, _MOST_DIGITS)

    @cached_property
    def full(self) -> Split:
        """As many parts as shorten the exponent."""
        limit = _MOST_PARTS if self.inverse else _MOST_DIGITS
        most = min(limit, max(2, self.order.bit_length() // _LEAST_PART_BITS))
        if self._rank <= most:
            return self._split(1, self._rank)
        # Long steps keep the parts of like length when p is small beside the order.
        step = -(-self.order.bit_length() // (most * self.p.bit_length()))
        return self._split(step, min(most, -(-self._rank // step)))

    def name(self, name: str | None) -> str:
        return arguments.choice("default" if name is None else name, "the method", self.names())

    def __getitem__(self, name: str | None) -> Method:
        split_name, recoding, signed, width = _METHODS[self.name(name)]
        split = getattr(self, split_name)
        wanted = (1 - pow(self.p, split.step, self.order)) % self.order
        joint = range(1, self.degree) if recoding != Recoding.WINDOWS else ()
        quotient = next((k for k in joint if pow(self.p, k, self.order) == wanted), 0)
        signed = bool(self.inverse) if signed is None else signed
        return Method(split, recoding, signed, width, self.degree, self.inverse, quotient)
