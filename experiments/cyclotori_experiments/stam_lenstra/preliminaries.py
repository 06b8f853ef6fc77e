"""Section 2: cyclotomic fields, key generation, LUC and XTR."""

from math import gcd, prod
from typing import Any

from sage.all import GF, ZZ, Mod, PolynomialRing, cyclotomic_polynomial, euler_phi, prime_range

from cyclotori import GenericTorus, Torus, find_subgroup
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("stam-lenstra", "Section 2")


@SECTION.claim(
    "Theorem 2.31",
    "For n prime to p, the n-th cyclotomic field over F_(p^e) has the degree d of p^e modulo n.",
)
def _(evidence: Evidence) -> None:
    def holds(q: int, n: int) -> bool:
        factors = cyclotomic_polynomial(n).change_ring(GF(q, "t")).factor()
        return {f.degree() for f, _ in factors} == {Mod(q, n).multiplicative_order()}

    cases = [(p**e, n) for p in prime_range(12) for e in (1, 2, 3) for n in range(2, 31) if n % p]
    evidence.instances(
        "every factor of Phi_n over F_(p^e) has degree d", ((c, holds(*c)) for c in cases)
    )


@SECTION.claim(
    "Section 2.2",
    "A subgroup of prime order l > d in F_(p^d) lies in no proper subfield iff l divides Phi_d(p).",
)
def _(evidence: Evidence) -> None:
    def holds(p: int, d: int, l: int) -> bool:
        in_subfield = any((p**s - 1) % l == 0 for s in range(1, d) if d % s == 0)
        return in_subfield != (cyclotomic_polynomial(d)(p) % l == 0)

    fields = [(p, d) for p in prime_range(40) for d in range(1, 13)]
    cases = [(p, d, l) for p, d in fields for l in (p**d - 1).prime_divisors() if l > d]
    evidence.instances("the equivalence, for p < 40 and d <= 12", ((c, holds(*c)) for c in cases))


@SECTION.claim(
    "Section 2.3",
    "For d < 105, Phi_d has coefficients 0, 1 and -1, so membership of the subgroup is an equation "
    "between products of conjugates, in at most phi(d) multiplications.",
)
def _(evidence: Evidence) -> None:
    heights = {d: max(map(abs, cyclotomic_polynomial(d))) for d in range(1, 106)}
    evidence.exact(
        "105 is the first index with a larger coefficient",
        [d for d in heights if heights[d] > 1] == [105],
    )
    terms = {d: cyclotomic_polynomial(d).number_of_terms() for d in range(1, 105)}
    evidence.exact(
        "|P| + |N| - 1 <= phi(d) for every d < 105",
        all(terms[d] - 1 <= euler_phi(d) for d in terms),
    )
    tori = [Torus(d, p) for d, p in ((2, 5), (2, 7), (3, 3), (4, 3), (6, 2), (6, 3), (10, 2))]
    evidence.instances(
        "the test agrees with a^Phi_d(p) = 1 on whole fields",
        ((a, (a in T) == (a ** T.order() == 1)) for T in tori for a in T.field()),
    )
    evidence.caveat(
        "0 satisfies the equation for d = 6, so a test must reject it first",
        not any(f(*[0] * 6) for f in GenericTorus(9, 2).relations()),
    )


@SECTION.claim(
    "Section 2.41",
    "Choosing l first, and then p as a root of Phi_d modulo l plus a multiple of l, yields keys.",
)
def _(evidence: Evidence) -> None:
    def holds(d: int, bits: int, residue: int, n: int, seed: int) -> bool:
        group = find_subgroup(d, bits, 160, seed=seed, congruence=(residue, n))
        p, l = group.base_field().order(), group.order()
        generates = Mod(p, n).multiplicative_order() == d
        return (
            generates
            and p.is_pseudoprime()
            and l.is_prime()
            and cyclotomic_polynomial(d)(p) % l == 0
        )

    shapes = ((2, 512, 2, 3), (2, 512, 3, 4), (6, 170, 2, 9), (6, 170, 5, 9))
    cases = [(*shape, seed) for shape in shapes for seed in range(1 if evidence.quick else 3)]
    evidence.instances(
        "p and l are prime, l divides Phi_d(p), p generates the units",
        ((c, holds(*c)) for c in cases),
    )


@SECTION.claim(
    "Section 2.42",
    "h_f = (z + f)^((p^d - 1)/Phi_d(p)) depends only on the class of p, so it can be solved for "
    "before p is chosen.",
)
def _(evidence: Evidence) -> None:
    def holds(n: int, p: int, f: int) -> bool:
        generic = GenericTorus(n, p % n)
        d = generic.degree()
        z = GF((p, d), "z", modulus=cyclotomic_polynomial(n)).gen()
        ours = sum(GF(p)(c) * z**i for i, c in enumerate(generic.h(f), int(n != 4)))
        return ours == (z + f) ** ((p**d - 1) // cyclotomic_polynomial(d)(p))

    def suits(n: int, p: int) -> bool:
        return gcd(p, n) == 1 and Mod(p, n).multiplicative_order() == euler_phi(n)

    cases = [(n, p, f) for n in (3, 4, 5, 7, 9) for p in prime_range(20, 80) for f in (2, 3)]
    evidence.instances(
        "the symbolic h_f equals the power in F_(p^d), for conductors 3, 4, 5, 7, 9",
        ((c, holds(*c)) for c in cases if suits(*c[:2])),
    )


@SECTION.claim(
    "Section 2.5",
    "V_(n+m) = V_n V_m - V_(n-m) and c_(n+m) = c_n c_m - c_m^p c_(n-m) + c_(n-2m); an element is a "
    "root of X^2 - V X + 1, or of X^3 - c X^2 + c^p X - 1.",
)
def _(evidence: Evidence) -> None:
    for name, size in (("LUC", 2), ("XTR", 3)):
        # Variables for the conjugates of g^n and of g^m. The product of g^m's conjugates is 1.
        *variables, X = PolynomialRing(
            ZZ, [f"{v}{i}" for v in "xy" for i in range(size)] + ["X"]
        ).gens()
        xs, ys = variables[:size], variables[size:]
        norm = [prod(ys) - 1]
        inverses = [prod(ys) // y for y in ys]

        def shifted(factors: list[Any], xs: list[Any] = xs) -> Any:
            return sum(x * factor for x, factor in zip(xs, factors))

        if name == "LUC":
            recurrence, polynomial = sum(xs) * sum(ys) - shifted(inverses), X**2 - sum(ys) * X + 1
        else:  # g^(p^3) = 1/g, so c^p is the trace of the inverse
            recurrence = (
                sum(xs) * sum(ys)
                - sum(inverses) * shifted(inverses)
                + shifted([y**2 for y in inverses])
            )
            polynomial = X**3 - sum(ys) * X**2 + sum(inverses) * X - 1
        evidence.identity(
            f"{name}'s recurrence and polynomial",
            [shifted(ys), prod(X - y for y in ys)],
            [recurrence, polynomial],
            norm,
        )
    for name in ("luc", "xtr-omega", "xtr-i"):
        evidence.formula(f"{name}-double")
        evidence.formula(f"{name}-add")
