"""A torus in a cyclotomic field, for every prime of one residue class at once."""

from collections.abc import Sequence
from math import comb, gcd, prod
from typing import Any

from sage.arith.misc import euler_phi
from sage.misc.cachefunc import cached_method
from sage.misc.functional import cyclotomic_polynomial
from sage.rings.finite_rings.integer_mod import Mod
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing
from sage.structure.sage_object import SageObject
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.formulas.cyclotomic_ring import GenericElement, fold
from cyclotori.formulas.derivation import derive
from cyclotori.formulas.formula import Formula
from cyclotori.support import arguments

MAX_CONDUCTOR = 256
_MAX_RELATION_TERMS = 100_000
_MAX_SQUARING_DEGREE = 18


def _generators(conductor: int) -> list[int]:
    units = (r for r in range(conductor) if gcd(r, conductor) == 1)
    return [r for r in units if Mod(r, conductor).multiplicative_order() == euler_phi(conductor)]


class GenericTorus(UniqueRepresentation, SageObject):
    r"""
    `T_n(F_p)` inside `F_p[z]/(\Phi_r)`, `n = \varphi(r)`, for all `p` of one class modulo `r`.

    The basis is `z, \dots, z^n`, or `1, z` for `r = 4` (Stam and Lenstra, Section 2.3).

    INPUT:

    - ``conductor`` -- `r`: 4, a power of an odd prime or twice one; at most 256
    - ``residue`` -- the class of `p`, which must generate the units modulo `r`

    EXAMPLES::

        sage: from cyclotori import GenericTorus
        sage: A = GenericTorus(9, 2); A
        Generic torus T_6 for p = 2 mod 9
        sage: A.generic_element().frobenius().list()
        [a4, a0 - a3, a5, a1, -a3, a2]
        sage: GenericTorus(9, 4)
        Traceback (most recent call last):
        ...
        ValueError: Phi_9 is reducible modulo every prime p = 4 mod 9;
        the residue must be one of 2, 5
    """

    @staticmethod
    def __classcall__(cls: type, conductor: int, residue: int) -> "GenericTorus":
        r = arguments.integer(conductor, "the conductor", 3, MAX_CONDUCTOR)
        residue = arguments.residue(residue, "the residue", r)
        if not (generators := _generators(r)):
            raise ValueError(
                f"the units modulo {r} are not cyclic, so Phi_{r} is reducible modulo every prime; "
                "the conductor must be 4, a power of an odd prime, or twice one"
            )
        if residue not in generators:
            raise ValueError(
                f"Phi_{r} is reducible modulo every prime p = {residue} mod {r}; "
                f"the residue must be one of {', '.join(map(str, generators))}"
            )
        return UniqueRepresentation.__classcall__(cls, r, residue)

    def __init__(self, conductor: int, residue: int) -> None:
        self._conductor = conductor
        self._residue = residue
        self._n = int(euler_phi(conductor))

    def _repr_(self) -> str:
        return f"Generic torus T_{self._n} for p = {self._residue} mod {self._conductor}"

    def _latex_(self) -> str:
        return rf"T_{{{self._n}}}(\Bold{{F}}_p),\ p \equiv {self._residue} \bmod {self._conductor}"

    def conductor(self) -> Integer:
        """Return `r`."""
        return Integer(self._conductor)

    def residue(self) -> Integer:
        """Return the class of `p` modulo `r`."""
        return Integer(self._residue)

    def degree(self) -> Integer:
        """Return `n`, the number of coordinates."""
        return Integer(self._n)

    def dimension(self) -> Integer:
        r"""Return `\varphi(n)`."""
        return euler_phi(self._n)

    def element(self, coordinates: Sequence[Any]) -> GenericElement:
        """Return the element with these coordinates, which may lie in any ring."""
        coordinates = arguments.sequence(coordinates, "the coordinates", self._n)
        return GenericElement(self._conductor, self._residue, coordinates)

    def z(self) -> GenericElement:
        """Return the primitive `r`-th root of unity."""
        return self.element(fold(self._conductor, {1: 1}))

    def generic_element(self, name: str = "a") -> GenericElement:
        """Return the element whose coordinates are the variables ``a0, a1, ...`` over ZZ."""
        return self.generic_elements(name)[0]

    def generic_elements(self, *names: str) -> tuple[GenericElement, ...]:
        r"""
        Return independent generic elements, over one ring that has their coordinates in order.

        EXAMPLES::

            sage: from cyclotori import GenericTorus
            sage: a, b = GenericTorus(4, 3).generic_elements("a", "b")
            sage: (a * b).list()
            [a0*b0 - a1*b1, a1*b0 + a0*b1]
        """
        n = self._n
        variables = PolynomialRing(ZZ, [f"{name}{i}" for name in names for i in range(n)]).gens()
        return tuple(self.element(variables[at : at + n]) for at in range(0, len(variables), n))

    def _relations(self, a: GenericElement, highest_degree: int | None = None) -> list[Any]:
        # Every class gives the same torus, so the least one names its equations.
        a = GenericElement(self._conductor, _generators(self._conductor)[0], a.list())
        exponents = cyclotomic_polynomial(self._n).list()
        degree = sum(c for c in exponents if c > 0)
        equations = []
        if highest_degree is None or degree <= highest_degree:
            if (terms := comb(self._n + degree - 1, degree)) > _MAX_RELATION_TERMS:
                raise ValueError(
                    f"the relations of T_{self._n} have degree {degree} and up to {terms} terms "
                    f"each, above the limit of {_MAX_RELATION_TERMS}"
                )
            left, right = (
                prod(a.frobenius(i) ** (sign * c) for i, c in enumerate(exponents) if sign * c > 0)
                for sign in (1, -1)
            )
            equations.append(left - right)
        if degree > 2:
            equations.append(a * a.frobenius(self._n // 2) - 1)
        relations: dict[Any, Any] = {}
        for f in (f for equation in equations for f in equation if f):
            positive = f if f.lc() > 0 else -f
            relations[positive] = positive if positive in relations else f
        return list(relations.values())

    def relations(self, element: GenericElement | None = None) -> list[Any]:
        r"""
        Return polynomials that vanish when ``element``, by default the generic one, is on the
        torus.

        They are the distinct coordinates of `a^{\Phi_n(p)} = 1` with the negative powers moved to
        the right, so 0 may satisfy them too. Where that equation is not quadratic, those of the
        norm to `F_{p^{n/2}}` follow.

        EXAMPLES::

            sage: from cyclotori import GenericTorus
            sage: GenericTorus(3, 2).relations()
            [a0^2 - a0*a1 + a1^2 - 1]
            sage: GenericTorus(9, 2).relations()[0]
            a1^2 - a0*a2 - a4^2 + a3*a5 - a4
        """
        return self._relations(self.generic_element() if element is None else self.element(element))

    @cached_method
    def squaring(self) -> Formula:
        r"""
        Derive from the quadratic relations a formula for squaring on the torus, and prove it.

        For conductor 9 it is Stam and Lenstra's (3). The degree `n` may be at most 18.

        EXAMPLES::

            sage: from cyclotori import GenericTorus
            sage: GenericTorus(9, 2).squaring().cost()["M"]
            6
            sage: GenericTorus(4, 3).squaring().cost()
            2S + 2D + 1A1
        """
        if self._n > _MAX_SQUARING_DEGREE:
            raise ValueError(
                f"a squaring is derived for degrees up to {_MAX_SQUARING_DEGREE}, not {self._n}"
            )
        a = self.generic_element()
        square, relations = (a * a).list(), self._relations(a, highest_degree=2)
        formula = Formula(derive(square, relations), self._n, f"squaring in T_{self._n}")
        formula.prove(square, modulo=relations)
        return formula

    def _projection(self, x: GenericElement) -> tuple[GenericElement, Any]:
        """x^((p^n - 1)/Phi_n(p)), as a numerator and a scalar denominator."""
        variable = PolynomialRing(ZZ, "x").gen()
        exponents = (variable**self._n - 1) // cyclotomic_polynomial(self._n, "x")
        # The norm is the product of all conjugates; each power of it clears one inversion.
        clearing = -min(exponents)
        numerator = prod(x.frobenius(i) ** (exponents[i] + clearing) for i in range(self._n))
        norm: Any = prod(x.frobenius(i) for i in range(self._n))
        index, unit = next((i, c) for i, c in enumerate(x**0) if c)
        return numerator, (norm[index] * unit) ** clearing

    def h(self, f: Any = None) -> GenericElement:
        r"""
        Return `h_f = (z + f)^{(p^n - 1)/\Phi_n(p)}`, a point of the torus for every `p` at once.

        Its coordinates are rational functions of `f`, or their values if ``f`` is given (Stam and
        Lenstra, Sections 2.42 and 4.4).

        EXAMPLES::

            sage: from cyclotori import GenericTorus
            sage: (19 * GenericTorus(9, 2).h(1/2)).list()
            [0, -12, 9, 6, 6, 1]
        """
        variable = PolynomialRing(ZZ, "f").gen()
        numerator, denominator = self._projection(self.z() + variable)
        coordinates = [c / denominator for c in numerator]
        if f is not None and not denominator(f):
            raise ValueError(f"z + f is not invertible for f = {f}; take another f")
        return self.element(coordinates if f is None else [c(f) for c in coordinates])
