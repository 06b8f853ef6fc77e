"""Certificates that polynomials lie in an ideal over ZZ, and so in every characteristic."""

from collections.abc import Sequence
from typing import Any

from sage.arith.functions import lcm
from sage.libs.pari import pari
from sage.matrix.constructor import matrix
from sage.modules.free_module_element import vector
from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing
from sage.rings.rational_field import QQ
from sage.structure.element import parent
from sage.structure.sage_object import SageObject

from cyclotori.support.arguments import brief


class Certificate(SageObject):
    r"""
    A proof that some polynomials vanish wherever some relations do, in every commutative ring.

    Each difference is the sum of its cofactors times the relations, in a polynomial ring over ZZ.
    If a formula divides, its differences are numerators, and the identity holds wherever
    :meth:`denominators` are invertible.

    EXAMPLES::

        sage: from cyclotori import Formula
        sage: R.<x, y> = ZZ[]
        sage: c = Formula(lambda x, y: (2*x^2 - 1,)).prove([x^2 - y^2], modulo=[x^2 + y^2 - 1]); c
        Certificate over ZZ for 1 identity modulo 1 relation
        sage: c.differences(), c.cofactors(), c.verify()
        ([x^2 + y^2 - 1], [[1]], True)
    """

    def __init__(
        self,
        differences: Sequence[Any],
        relations: Sequence[Any],
        cofactors: Sequence[Sequence[Any]],
        denominators: Sequence[Any] = (),
    ) -> None:
        self._differences = list(differences)
        self._relations = list(relations)
        self._cofactors = [list(row) for row in cofactors]
        self._denominators = list(denominators)

    def differences(self) -> list[Any]:
        """Return each output of the formula less its target."""
        return list(self._differences)

    def relations(self) -> list[Any]:
        """Return the polynomials that are assumed to vanish."""
        return list(self._relations)

    def cofactors(self) -> list[list[Any]]:
        """Return a row for each difference, with an entry for each relation."""
        return [list(row) for row in self._cofactors]

    def denominators(self) -> list[Any]:
        """Return what must be invertible for the identities to make sense."""
        return list(self._denominators)

    def verify(self) -> bool:
        """Check the certificate by expanding it, with no Groebner basis."""
        return all(
            all(parent(c) is ZZ or parent(c).base_ring() is ZZ for c in row)
            and difference == sum(c * r for c, r in zip(row, self._relations, strict=True))
            for difference, row in zip(self._differences, self._cofactors, strict=True)
        )

    def _repr_(self) -> str:
        identities, relations = len(self._differences), len(self._relations)
        text = f"Certificate over ZZ for {identities} identit{'y' if identities == 1 else 'ies'}"
        if relations:
            text += f" modulo {relations} relation{'s' * (relations != 1)}"
        return text + (f", away from the zeros of {self._denominators}" * bool(self._denominators))


def integer_solution(vectors: Sequence[Sequence[Any]], target: Sequence[Any]) -> list[Any] | None:
    """Integers c with target the sum of c[i] vectors[i]."""
    columns = matrix(ZZ, len(vectors), len(target), vectors).transpose()
    try:
        rational = columns.change_ring(QQ).solve_right(vector(QQ, target))
    except ValueError:
        return None
    if rational.denominator() == 1:
        return [ZZ(c) for c in rational]
    solution = pari.matsolvemod(columns, 0, pari(list(target)).Col())
    return [ZZ(c) for c in solution] if solution.type() == "t_COL" else None


def _constant_cofactors(difference: Any, relations: list[Any]) -> list[Any] | None:
    terms = [
        f.dict() if f.degree() <= difference.degree() else {} for f in (difference, *relations)
    ]
    monomials = list(set().union(*terms))
    target, *vectors = ([f.get(monomial, 0) for monomial in monomials] for f in terms)
    return integer_solution(vectors, target)


def _cofactors(difference: Any, relations: list[Any], label: str) -> list[Any]:
    ring = difference.parent()
    if not difference:
        return [ring.zero()] * len(relations)
    if not any(relations):
        raise ValueError(f"{label} is wrong: the difference {brief(difference)} remains")
    if (constants := _constant_cofactors(difference, relations)) is not None:
        return [ring(c) for c in constants]
    rational = ring.change_ring(QQ)
    ideal = rational.ideal([rational(relation) for relation in relations])
    if remainder := ideal.reduce(rational(difference)):
        raise ValueError(
            f"{label} is wrong: the difference {brief(remainder)} remains modulo the relations"
        )
    cofactors = rational(difference).lift(ideal)
    denominator = lcm([c.denominator() for c in cofactors])
    if denominator == 1:
        return [ring(c) for c in cofactors]
    if difference not in ring.ideal(relations):
        primes = " or ".join(map(str, denominator.prime_divisors()))
        raise ValueError(
            f"{label} is right over QQ, but not in characteristic {primes}: the difference "
            f"{brief(difference)} is no combination of the relations over ZZ"
        )
    return list(difference.lift(ring.ideal(relations)))


def common_ring(polynomials: Sequence[Any]) -> Any:
    """ZZ[the variables] for polynomials, or rational functions, over ZZ or QQ."""
    names: list[tuple[str, ...]] = []
    for ring in {parent(polynomial) for polynomial in polynomials}:
        if ring in (int, ZZ, QQ):
            continue
        if not hasattr(ring, "variable_names") or ring.base_ring() not in (ZZ, QQ):
            raise TypeError(
                f"targets and relations must be polynomials over ZZ or QQ, not in {ring}"
            )
        names.append(ring.variable_names())
    widest = max(names, key=len, default=())
    if not widest:
        raise TypeError("the target must hold polynomials, whose variables stand for the inputs")
    if any(not set(widest).issuperset(others) for others in names):
        raise ValueError("the targets and the relations lie in different polynomial rings")
    return PolynomialRing(ZZ, len(widest), widest)


def as_quotient(value: Any, ring: Any) -> tuple[Any, Any]:
    """A polynomial or a rational function over QQ, as a numerator and a denominator in `ring`."""
    if parent(value) in (int, ZZ, ring):
        return ring(value), ring.one()
    rational = ring.change_ring(QQ)
    top, bottom = rational(value.numerator()), rational(value.denominator())
    scale = lcm(top.denominator(), bottom.denominator())
    return ring(scale * top), ring(scale * bottom)


def certify(
    ring: Any, values: Sequence[Any], targets: Sequence[Any], relations: Sequence[Any] = ()
) -> Certificate:
    """Prove values[i] = targets[i] modulo the relations, or raise ValueError with what remains."""
    relations = [as_quotient(relation, ring)[0] for relation in relations]
    differences, denominators = [], []
    for value, target in zip(values, targets, strict=True):
        (a, b), (c, d) = as_quotient(value, ring), as_quotient(target, ring)
        differences.append(a - c if b == d else a * d - c * b)
        denominators += [
            x for x in dict.fromkeys((b, d)) if not x.is_unit() and x not in denominators
        ]
    cofactors = [_cofactors(d, relations, f"output {i}") for i, d in enumerate(differences)]
    for denominator in denominators:
        if relations and denominator in ring.change_ring(QQ).ideal(relations):
            raise ValueError(
                f"the formula divides by {brief(denominator)}, which the relations kill"
            )
    certificate = Certificate(differences, relations, cofactors, denominators)
    if not certificate.verify():
        raise ArithmeticError("the cofactors that were found do not expand to the differences")
    return certificate
