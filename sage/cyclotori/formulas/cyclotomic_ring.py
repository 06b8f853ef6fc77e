"""Elements of Z[z]/(Phi_r) with polynomial coordinates, in Stam and Lenstra's basis."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sage.misc.latex import latex
from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing
from sage.structure.element import coercion_model, parent
from sage.structure.sage_object import SageObject

from cyclotori.support.arguments import integer


def first_power(conductor: int) -> int:
    """The basis is z^k, z^(k+1), ... for this k."""
    return 0 if conductor == 4 else 1


@cache
def powers_of_z(conductor: int) -> tuple[tuple[int, ...], ...]:
    """The coordinates of z^0, ..., z^(conductor - 1)."""
    ring = PolynomialRing(ZZ, "z")
    modulus = ring.cyclotomic_polynomial(conductor)
    shifted = (ring.gen() ** ((j - first_power(conductor)) % conductor) for j in range(conductor))
    return tuple(tuple(map(int, (z % modulus).padded_list(modulus.degree()))) for z in shifted)


def fold(conductor: int, terms: dict[int, Any]) -> list[Any]:
    """The coordinates of the sum of terms[j] z^j, by additions and subtractions alone."""
    table = powers_of_z(conductor)
    coordinates: list[Any] = [0] * len(table[0])
    for j, term in terms.items():
        for i, c in enumerate(table[j % conductor]):
            if c:
                coordinates[i] = coordinates[i] + term if c == 1 else coordinates[i] - (-c) * term
    return coordinates


def conjugate(conductor: int, power: int, coordinates: Sequence[Any]) -> list[Any]:
    """Apply z -> z^power."""
    first = first_power(conductor)
    return fold(conductor, {(first + i) * power: c for i, c in enumerate(coordinates)})


class GenericElement(SageObject):
    r"""
    An element of `F_p[z]/(\Phi_r)` for all `p` of one class, with coordinates in any ring.

    It need not lie on the torus: that is what :meth:`GenericTorus.relations` say.

    EXAMPLES::

        sage: from cyclotori import GenericTorus
        sage: a = GenericTorus(3, 2).generic_element(); a
        a0*z + a1*z^2
        sage: (a * a.frobenius() - 1).list()
        [-a0^2 + a0*a1 - a1^2 + 1, -a0^2 + a0*a1 - a1^2 + 1]
    """

    def __init__(self, conductor: int, residue: int, coordinates: Sequence[Any]) -> None:
        self._conductor = conductor
        self._residue = residue
        ring = coercion_model.common_parent(ZZ, *map(parent, coordinates))
        self._coordinates = [ring(c) for c in coordinates]

    def _like(self, coordinates: Sequence[Any]) -> "GenericElement":
        return GenericElement(self._conductor, self._residue, coordinates)

    def _operand(self, other: Any) -> "GenericElement":
        if not isinstance(other, GenericElement):
            return self._like(fold(self._conductor, {0: other}))
        if (other._conductor, other._residue) != (self._conductor, self._residue):
            raise TypeError("the elements belong to different generic tori")
        return other

    def list(self) -> list[Any]:
        """Return the coordinates."""
        return self._coordinates[:]

    def __iter__(self) -> Any:
        return iter(self._coordinates)

    def __getitem__(self, index: Any) -> Any:
        return self._coordinates[index]

    def frobenius(self, k: int = 1) -> "GenericElement":
        """Return the `p^k`-th power, for coordinates in `F_p`."""
        power = pow(self._residue, integer(k, "k"), self._conductor)
        return self._like(conjugate(self._conductor, power, self._coordinates))

    def __add__(self, other: Any) -> "GenericElement":
        return self._like([a + b for a, b in zip(self, self._operand(other))])

    __radd__ = __add__

    def __neg__(self) -> "GenericElement":
        return self._like([-a for a in self])

    def __sub__(self, other: Any) -> "GenericElement":
        return self + -other

    def __rsub__(self, other: Any) -> "GenericElement":
        return -self + other

    def __mul__(self, other: Any) -> "GenericElement":
        terms: dict[int, Any] = {}
        first, factor = first_power(self._conductor), self._operand(other)
        for i, a in enumerate(self, first):
            for j, b in enumerate(factor, first):
                power = (i + j) % self._conductor
                terms[power] = terms.get(power, 0) + a * b
        return self._like(fold(self._conductor, terms))

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "GenericElement":
        power = self._operand(1)
        for bit in f"{integer(exponent, 'the exponent of a generic element', 0):b}":
            power = power * power * self if bit == "1" else power * power
        return power

    def __eq__(self, other: object) -> bool:
        try:
            return self._coordinates == self._operand(other)._coordinates
        except TypeError:
            return False

    def __hash__(self) -> int:
        return hash(tuple(self._coordinates))

    def _polynomial(self) -> Any:
        ring = PolynomialRing(parent(self._coordinates[0]), "z")
        return ring([0] * first_power(self._conductor) + self._coordinates)

    def _repr_(self) -> str:
        terms = sorted(self._polynomial().dict().items())
        z = self._polynomial().parent().gen()
        return " + ".join(repr(c * z**j) for j, c in terms).replace("+ -", "- ") or "0"

    def _latex_(self) -> str:
        return latex(self._polynomial())
