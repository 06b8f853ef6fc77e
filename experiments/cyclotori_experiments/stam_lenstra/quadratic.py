"""Sections 3.1 and 3.2: F_{p^2} and its subgroup of order p + 1."""

from math import gcd
from typing import Any

from cyclotori import Formula, GenericTorus, named_formulas
from cyclotori.formulas.catalogue import quadratic_kernel
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.stam_lenstra.costs import PRINTED, printed

SECTION = Paper("stam-lenstra", "Section 3")


def _costed(name: str, statement: str) -> None:
    SECTION.formula_claim(PRINTED[name][0], statement, name, printed(name))


def _field_lemma(basis: str, condition: str) -> None:
    _costed(f"{basis}-frobenius", f"For {condition}, the cost of a^p is: {{}}.")
    _costed(f"{basis}-square", f"For {condition}, a^2 costs {{}}.")
    _costed(f"{basis}-product", f"For {condition}, ab costs {{}}.")
    _costed(f"{basis}-twisted-product", f"For {condition}, ac - bc^p costs {{}}.")


def _subgroup_lemma(lemma: str, basis: str, torus: GenericTorus, rational: str, norm: str) -> None:
    a = torus.generic_element()

    @SECTION.claim(f"Lemma {lemma}.i", f"a lies in F_p iff {rational} = 0.")
    def _(evidence: Evidence) -> None:
        moved, form = a - a.frobenius(), a[0].parent()(rational)
        multiples = [int(c // form) for c in moved]
        evidence.identity(
            f"a - a^p = ({rational}) times {multiples}", moved, [m * form for m in multiples]
        )
        evidence.exact(
            "that vector is not 0 modulo any p of the class",
            gcd(*multiples) in (1, gcd(2, torus.conductor())),
        )

    _costed(f"{basis}-norm", f"a lies in G_(p+1) iff {norm} = 1, and the test costs {{}}.")

    @SECTION.claim(
        f"Lemma {lemma}.iii",
        f"In G_(p+1), 1/a = a^p, whose cost is: {printed(f'{basis}-frobenius')}.",
    )
    def _(evidence: Evidence) -> None:
        evidence.identity(
            "a a^p = 1 modulo the relation", a * a.frobenius(), a**0, torus.relations()
        )
        evidence.formula(f"{basis}-frobenius", printed(f"{basis}-frobenius"))

    @SECTION.claim(
        f"Lemma {lemma}.iv", f"In G_(p+1), a^2 costs {printed(f'{basis}-torus-square')}."
    )
    def _(evidence: Evidence) -> None:
        evidence.formula(f"{basis}-torus-square", printed(f"{basis}-torus-square"))
        derived = torus.squaring().cost()
        evidence.exact(
            f"derived from the modulus alone: {derived}", (derived["S"], derived["M"]) == (2, 0)
        )

    _costed(f"{basis}-product-and-quotient", "For b in G_(p+1), ab and a/b together cost {}.")


_field_lemma("omega", "p = 2 mod 3")
_subgroup_lemma("3.14", "omega", GenericTorus(3, 2), "a0 - a1", "a0^2 - a0 a1 + a1^2")


@SECTION.claim(
    "Section 3.21",
    "For p = 3 mod 4, ac - bc^p = (b0 + a0) c0 + (b1 - a1) c1 + ((a1 - b1) c0 + (a0 + b0) c1) i.",
)
def _(evidence: Evidence) -> None:
    def as_printed(a0: Any, a1: Any, b0: Any, b1: Any, c0: Any, c1: Any) -> tuple[Any, Any]:
        return (b0 + a0) * c0 + (b1 - a1) * c1, (a1 - b1) * c0 + (a0 + b0) * c1

    a, b, c = GenericTorus(4, 3).generic_elements("a", "b", "c")
    point = (0, 0, 1, 0, 1, 0)
    got, right = as_printed(*point)[0], (a * c - b * c.frobenius())[0](*point)
    evidence.misprint(
        f"at a = 0, b = c = 1 the printed real part is {got}, not {right}", got == right
    )
    Formula(as_printed).prove([(a * c + b * c.frobenius())[0], (a * c - b * c.frobenius())[1]])
    evidence.remark(
        "it is the real part of ac + bc^p; the right one is (a0 - b0) c0 - (a1 + b1) c1"
    )
    evidence.formula("i-twisted-product", printed("i-twisted-product"))


_field_lemma("i", "p = 3 mod 4")


@SECTION.claim("Section 3.22, XTR", "XTR extends to p = 3 mod 4 without loss of efficiency.")
def _(evidence: Evidence) -> None:
    for step in ("double", "add"):
        omega, i = (evidence.formula(f"xtr-{basis}-{step}").cost() for basis in ("omega", "i"))
        evidence.exact(
            f"the step '{step}' has the same M, S and D in both bases",
            all(omega[u] == i[u] for u in "MSD"),
        )


_subgroup_lemma("3.24", "i", GenericTorus(4, 3), "a1", "a0^2 + a1^2")


@SECTION.claim("Kernels for T_2", "Ours: the formulas that the kernels for T_2 are compiled from.")
def _(evidence: Evidence) -> None:
    for name in named_formulas():
        if name.startswith("t2-kernel"):
            evidence.formula(name)
    constants = [c for c in range(-12, 13) if c not in (0, 1)]
    evidence.exact(
        f"the same for the moduli X^2 + X + c, {constants[0]} <= c <= {constants[-1]}",
        all(
            formula.certificate().verify() for c in constants for formula in quadratic_kernel(1, c)
        ),
    )
