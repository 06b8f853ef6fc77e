"""Sections 4.1, 4.2 and 4.4: F_{p^6}, its subgroup of order p^2 - p + 1, and generators."""

from typing import Any

from sage.all import GF, QQ, ZZ, PolynomialRing, matrix, prime_range, vector

from cyclotori import Formula, GenericTorus, Torus, named_formulas
from cyclotori.formulas import sextic
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.stam_lenstra.costs import PRINTED, printed

SECTION = Paper("stam-lenstra", "Section 4")

TORUS = GenericTorus(9, 2)
A = TORUS.generic_element()
a0, a1, a2, a3, a4, a5 = A


@SECTION.claim(
    "Equation (1)",
    "GH = C0 + (C0 + C1 - C2) x^3 + C1 x^6 multiplies quintics in 18M + 24A1 + 21A2, of which each "
    "Ci takes 6M + 6A1 + 7A2.",
)
def _(evidence: Evidence) -> None:
    cost = evidence.formula("quintic-polynomial-product").cost()
    evidence.exact(
        "it has 18 products and 24 A1; D counts the unreduced coefficients",
        (cost["M"], cost["A1"]) == (18, 24),
    )
    inner = Formula(lambda *c: sextic.quadratic_product(c[:3], c[3:]), 6).cost()
    evidence.exact(f"one Ci: {inner['M']}M + {inner['A1']}A1 + {inner['A2']}A2", inner["M"] == 6)
    collecting = cost["A2"] - 3 * inner["A2"]
    evidence.caveat(
        f"the paper's 21A2 are those of the three Ci; combining them takes {collecting} more, "
        "which Section 4.21 counts with the reduction",
        collecting > 0,
    )


@SECTION.claim("Lemma 4.22.i", "a^p and a^(p^5) cost A1 each.")
def _(evidence: Evidence) -> None:
    evidence.identity("a^p is as printed", A.frobenius(), [a4, a0 - a3, a5, a1, -a3, a2])
    for name in ("sextic-frobenius-1", "sextic-frobenius-5"):
        evidence.exact(
            "the additions agree", evidence.formula(name, printed(name)).cost()["A1"] == 1
        )


@SECTION.claim("Lemma 4.22.ii", "a^(p^2), a^(p^3) and a^(p^4) cost 2A1 each.")
def _(evidence: Evidence) -> None:
    costs = [evidence.formula(f"sextic-frobenius-{k}", "2A1").cost() for k in (2, 3, 4)]
    evidence.exact("the additions agree", all(cost["A1"] == 2 for cost in costs))


for _name, _statement in (("sextic-square", "a^2 costs {}."), ("sextic-product", "ab costs {}.")):
    SECTION.formula_claim(PRINTED[_name][0], f"In F_(p^6), {_statement}", _name, printed(_name))


@SECTION.claim("Equation (2)", "The coordinates of a^(p^2) a - a^p are the six polynomials v_i.")
def _(evidence: Evidence) -> None:
    as_printed = [
        a1**2 - a0 * a2 - a4 - a4**2 + a3 * a5,
        -a0 + a1 * a2 + a3 - 2 * a0 * a3 + a3**2 - a2 * a4 - a1 * a5,
        -a0 * a1 + a3 * a4 - a5 - 2 * a2 * a5 + a5**2,
        -a1 - a2 * a3 + 2 * a1 * a4 - a4**2 - a0 * a5 + a3 * a5,
        a0**2 + a1 * a2 + a3 - 2 * a0 * a3 - a4 * a5,
        -a2 + a2**2 - a1 * a3 - a0 * a4 + a3 * a4 - 2 * a2 * a5,
    ]
    evidence.identity(
        "the relations derived from Phi_9 are the printed ones", TORUS.relations(), as_printed
    )


@SECTION.claim(
    "Equation (3)", "Adding 2 M V to a^2, for the printed matrix M, leaves six products."
)
def _(evidence: Evidence) -> None:
    entries = {
        (0, 3): -1,
        (1, 1): -1,
        (1, 4): 1,
        (2, 2): 1,
        (3, 0): 1,
        (3, 3): -1,
        (4, 1): -1,
        (5, 5): 1,
    }
    corrected = vector((A * A).list()) + 2 * matrix(ZZ, 6, 6, entries) * vector(TORUS.relations())
    evidence.identity("a^2 + 2 M V is the printed vector", corrected, sextic.torus_square(*A))
    derived = TORUS.squaring()
    evidence.identity(
        f"a search from the modulus alone finds the same, in {derived.cost()}",
        derived(*A),
        corrected,
    )
    others = {n: GenericTorus(n, r).squaring().cost() for n, r in ((5, 2), (7, 3), (18, 5))}
    evidence.remark(
        "the same search elsewhere: "
        + "; ".join(f"conductor {n}: {c['M']}M + {c['S']}S" for n, c in others.items())
    )


def _subfield_claim(item: str, degree: int, shape: list[Any]) -> None:
    @SECTION.claim(
        f"Lemma 4.24.{item}", f"a lies in F_(p^{degree}) iff its coordinates are {shape}."
    )
    def _(evidence: Evidence) -> None:
        fixed, differences = (A.frobenius(degree) - A).list(), [a - b for a, b in zip(A, shape)]
        evidence.identity("that shape is fixed by Frobenius", fixed, [0] * 6, differences)
        # In characteristic 3, which the paper's p avoids, the converse would fail.
        evidence.identity(
            "what is fixed has that shape, as 3 is invertible",
            [3 * d for d in differences],
            [0] * 6,
            fixed,
        )


_subfield_claim("i", 1, [0, 0, a2, 0, 0, a2])
_subfield_claim("ii", 2, [0, 0, a2, 0, 0, a5])
_subfield_claim("iii", 3, [a3 - a4, -a3 + a4, a5, a3, a4, a5])


@SECTION.claim(
    "Lemma 4.24.iv", "a lies in G_(p^2-p+1) iff every v_i is 0, a test that costs about 18M + 6D."
)
def _(evidence: Evidence) -> None:
    relations = evidence.formula("sextic-relations", printed("sextic-relations"))
    evidence.remark("for a other than 0, a^(p^2) a = a^p says that a^(p^2 - p + 1) = 1")
    evidence.caveat("0 satisfies the relations and is no member", not any(relations(*[0] * 6)))


@SECTION.claim("Lemma 4.24.v", "In G_(p^2-p+1), 1/a = a^(p^3) costs 2A1.")
def _(evidence: Evidence) -> None:
    b = A.frobenius()  # 0 satisfies the relations, so the identity needs a factor that is a unit
    evidence.identity(
        "a^p (a a^(p^3) - 1) = 0 modulo the relations", b * A * A.frobenius(3), b, TORUS.relations()
    )
    evidence.formula("sextic-frobenius-3", "2A1")


SECTION.formula_claim(
    "Lemma 4.24.vi",
    "In G_(p^2-p+1), a^2 costs {}.",
    "sextic-torus-square",
    printed("sextic-torus-square"),
)


@SECTION.claim(
    "Equation (4)",
    "h_f is the printed vector over f^6 - f^3 + 1, with the printed h_(1/2) and h_2.",
)
def _(evidence: Evidence) -> None:
    f = PolynomialRing(ZZ, 1, "f").gen()
    numerator = TORUS.element(
        [
            -f + f**2 + 3 * f**3 - f**4 - 2 * f**5,
            -f - 2 * f**2 + 3 * f**3 + 2 * f**4 - 2 * f**5,
            (1 - f**2) ** 3,
            f - f**2 + f**4 - f**5,
            f - f**2 + f**4 - f**5,
            -(f**3) * (1 - 3 * f + f**3),
        ]
    )
    x, denominator = TORUS.z() + f, f**6 - f**3 + 1
    left, right = numerator * x * x.frobenius(), denominator * x.frobenius(3) * x.frobenius(4)
    evidence.identity("it solves h (z + f)^(1 + p) = (z + f)^(p^3 + p^4)", left, right)
    evidence.identity(
        "it is the h_f that we derive", TORUS.h(f), [c / denominator for c in numerator]
    )
    values = {
        QQ((1, 2)): vector(QQ, [0, -12, 9, 6, 6, 1]) / 19,
        QQ(2): vector(QQ, [6, 2, 3, 2, 2, QQ((8, 3))]) * -3 / 19,
    }
    evidence.exact(
        "both values are as printed", all(TORUS.h(f).list() == list(h) for f, h in values.items())
    )


@SECTION.claim(
    "Section 4.4, generators",
    "h^((p^2 - p + 1)/l) is 1 with probability about 1/l, independently for each h.",
)
def _(evidence: Evidence) -> None:
    l, failures, trials = 13, 0, 0
    for p in prime_range(20, 20000 if evidence.quick else 100000):
        if p % 9 == 2 and (p * p - p + 1) % l == 0:
            torus = Torus(6, p)
            for f in range(2, 22):
                coordinates = [GF(p)(c) for c in TORUS.h(f)] if (f**6 - f**3 + 1) % p else []
                h = torus(torus.field()(coordinates) * torus.field().gen())
                failures += (h ** (torus.order() // l)).is_one()
                trials += 1
    evidence.measure(
        f"rate of failure for l = {l}, in {trials} trials", failures / trials, 1 / l, within=0.35
    )
    f = PolynomialRing(QQ, "f").fraction_field().gen()
    evidence.caveat(
        "h_f h_(1/f) = z^3 has order 3, so h_2 and h_(1/2) fail together; retry with f = 3, 4, ...",
        TORUS.h(f) * TORUS.h(1 / f) == TORUS.z() ** 3,
    )


@SECTION.claim(
    "Remark 4.41", "The methods work, at the same cost, for p = 5 mod 9, the only other class."
)
def _(evidence: Evidence) -> None:
    evidence.exact(
        "2 and 5 are the generators modulo 9",
        [r for r in range(9) if len({r**i % 9 for i in range(6)}) == 6] == [2, 5],
    )
    other = GenericTorus(9, 5)
    b = other.generic_element()
    own_relations = (b.frobenius(2) * b - b.frobenius()).list()
    evidence.identity(
        "the relations for p = 5 mod 9 imply (2)", TORUS.relations(), [0] * 6, own_relations
    )
    evidence.identity(
        "and (2) implies them, so (3) holds", own_relations, [0] * 6, TORUS.relations()
    )
    evidence.exact(
        "a^(p^k) is the other class's a^(p^-k)",
        all(b.frobenius(k).list() == A.frobenius(-k).list() for k in range(6)),
    )
    evidence.exact(
        "h_f is the image of (4) under z -> z^5", other.h().list() == TORUS.h().frobenius(5).list()
    )


@SECTION.claim(
    "Kernels for T_6", "Ours: the rearranged formulas that the kernels for T_6 are compiled from."
)
def _(evidence: Evidence) -> None:
    for name in named_formulas():
        if name.startswith("t6-kernel"):
            evidence.formula(name)
