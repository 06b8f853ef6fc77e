"""Section 2: tori, rationality, CEILIDH, and van Dijk and Woodruff's map."""

from itertools import product
from math import prod
from typing import Any

from sage.all import ZZ, cyclotomic_value, prime_powers

from cyclotori import (
    BirationalChart,
    Ceilidh,
    GenericTorus,
    MissingPoint,
    StableBijection,
    Torus,
    cyclotomic_identity,
)
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("tori", "Section 2")


def round_trips(bijection: StableBijection, count: int) -> Any:
    for _ in range(count):
        elements = tuple(torus.random_element() for torus in bijection.domain())
        image = bijection(elements)
        lands = all(g.lift() ** torus.order() == 1 for g, torus in zip(image, bijection.codomain()))
        yield (bijection, elements), lands and bijection.inverse(image) == elements


@SECTION.claim(
    "Lemma 1.1",
    "The elements of norm one to every proper subfield are the subgroup of order Phi_n(q).",
)
def _(evidence: Evidence) -> None:
    def holds(n: int, q: int) -> bool:
        torus = Torus(n, q)
        equations = torus.equations()
        zeros = {
            x for x in product(torus.base_field(), repeat=n) if not any(f(*x) for f in equations)
        }
        return zeros == {g.point() for g in torus} and len(zeros) == cyclotomic_value(n, q)

    cases = [
        (n, q)
        for n in (*range(2, 11), 12)  # the equation of T_11 is past the limit on terms
        for q in prime_powers(2, 10)
        if q**n <= (800 if evidence.quick else 5000)
    ]
    evidence.instances(
        "the zeros of the Weil-restricted norm equations are that subgroup",
        ((c, holds(*c)) for c in cases),
    )


@SECTION.claim(
    "Lemma 1.2",
    "An element of T_n(F_q) whose prime order does not divide n lies in no proper subfield.",
)
def _(evidence: Evidence) -> None:
    cases = [
        (n, q, l)
        for n in range(2, 31)
        for q in prime_powers(2, 12)
        for l in cyclotomic_value(n, q).prime_divisors()
        if n % l
    ]
    evidence.instances(
        "l divides no q^d - 1 for a proper divisor d of n",
        (((n, q, l), all((q**d - 1) % l for d in ZZ(n).divisors()[:-1])) for n, q, l in cases),
    )


@SECTION.claim(
    "Definition 1",
    "T_2 and T_6 are rational: they have mutually inverse rational maps to affine space.",
)
def _(evidence: Evidence) -> None:
    for conductor, residue, method in (
        (3, 2, "total"),
        (4, 3, "total"),
        (9, 2, "total"),
        (9, 2, "ceilidh"),
    ):
        certificates = BirationalChart(GenericTorus(conductor, residue), method).certificates()
        text = f"conductor {conductor}, chart '{method}': {len(certificates)} certificates over ZZ"
        evidence.exact(text, all(certificate.verify() for certificate in certificates.values()))


@SECTION.claim("Section 2.2", "T_n is rational if n has at most two prime factors.")
def _(evidence: Evidence) -> None:
    def holds(torus: Torus) -> bool:
        g = torus.random_element()
        return len(v := torus.compress(g)) == torus.dimension() and torus.decompress(v) == g

    tori = [Torus(n, 2**61 - 1) for n in range(1, 16 if evidence.quick else 37) if n != 30]
    evidence.instances(
        "a chart with phi(n) coordinates returns a random element", ((T, holds(T)) for T in tori)
    )


@SECTION.claim(
    "Section 2.3",
    "CEILIDH is a bijection from the plane without V(f) to T_6(F_q) without two points.",
)
def _(evidence: Evidence) -> None:
    def holds(q: int) -> bool:
        maps = Ceilidh(q)
        torus, images = maps.torus(), {}
        for v in product(torus.base_field(), repeat=2):
            try:
                images[maps.psi(v)] = v
            except MissingPoint:
                if maps.f(v):
                    return False
        missed = sorted(g.order() for g in torus if g not in images)
        return (
            missed == [1, 3]
            and len(images) == q * q - q - 1
            and all(maps.rho(g) == v for g, v in images.items())
        )

    fields = (2, 5, 11) if evidence.quick else (2, 5, 11, 23, 29, 32)
    evidence.instances(
        "on whole fields: V(f) has q + 1 points, and 1 and z^6 are missed",
        ((q, holds(q)) for q in fields),
    )


@SECTION.claim(
    "Equation (1)",
    "T_30 x F_q^* x F_q6^* x F_q10^* x F_q15^* is in bijection with F_q2^* x F_q3^* x F_q5^* x "
    "F_q30^*.",
)
def _(evidence: Evidence) -> None:
    small = StableBijection(6, 1, 2)
    images = {small(elements) for elements in product(*small.domain())}
    evidence.instances(
        "onto, for n = 6 and q = 2",
        [(small, len(images) == prod(T.order() for T in small.codomain()))],
    )
    for q in (31,) if evidence.quick else (2, 29, 31):
        evidence.instances(
            f"inverted for n = 30, q = {q}", round_trips(StableBijection(30, 1, q), 3)
        )


@SECTION.claim(
    "Equation (2)",
    "Phi_30 (x - 1)(x^6 - 1)(x^10 - 1)(x^15 - 1) = (x^2 - 1)(x^3 - 1)(x^5 - 1)(x^30 - 1).",
)
def _(evidence: Evidence) -> None:
    identity, x = cyclotomic_identity(30, 1), ZZ["x"].gen()
    left = x.parent().cyclotomic_polynomial(30) * prod(x**d - 1 for d in (1, 6, 10, 15))
    right = prod(x**d - 1 for d in (2, 3, 5, 30))
    evidence.identity(
        "it holds, and is Theorem 3 for m = 1",
        [left, left, right],
        [right, identity.lhs(), identity.rhs()],
    )


@SECTION.claim(
    "Section 2.4, the carry",
    "An image is split into y1 in A^8 and y2 in A^32, and y1 is the next affine input.",
)
def _(evidence: Evidence) -> None:
    needed = sum(d for _, d in cyclotomic_identity(30, 1).factors()[0][1:])
    evidence.misprint(f"the affine input has {needed} coordinates, and y1 has 8", needed == 8)
    evidence.exact("y2 has the right size, which gives the stated 8m + 32", needed == 32)
