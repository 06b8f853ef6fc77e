"""Section 3, and the chaining of Section 4: the new map, and its missing points."""

from itertools import permutations, product
from math import gcd, log2
from typing import Any

from sage.all import ZZ, cyclotomic_polynomial, cyclotomic_value, prime_powers, prime_range

from cyclotori import (
    Ceilidh,
    MissingPoint,
    StableBijection,
    Torus,
    WeilRestriction,
    affine_surplus,
    cyclotomic_identity,
    prime_identity,
    tower_identity,
)
from cyclotori.tori.chaining import Chain
from cyclotori_experiments import primes
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.tori.rationality import round_trips

SECTION = Paper("tori", "Section 3")

_SQUAREFREE = [n for n in range(1, 331) if ZZ(n).is_squarefree()]


def _expand(evidence: Evidence, indices: str, identities: list[Any]) -> None:
    holds = all(identity.lhs() == identity.rhs() and identity.verify() for identity in identities)
    evidence.exact(
        f"both sides expand alike for each of the {len(identities)} cases with {indices}", holds
    )


@SECTION.claim(
    "Proposition 1", "Phi_ap(x) Phi_a(x) = Phi_a(x^p) for a prime p that does not divide a."
)
def _(evidence: Evidence) -> None:
    _expand(
        evidence,
        "a <= 30, p <= 13",
        [prime_identity(a, p) for a in range(1, 31) for p in prime_range(14) if a % p],
    )


@SECTION.claim(
    "Theorem 2",
    "If Phi_ap(q) and Phi_a(q) are coprime, T_ap(F_q) x T_a(F_q) is isomorphic to T_a(F_(q^p)).",
)
def _(evidence: Evidence) -> None:
    def is_onto(a: int, p: int, q: int) -> bool:
        restriction = WeilRestriction(a, p, q, bijection=True)
        i, j = restriction.embeddings()
        products = {i(x) * j(y) for x, y in product(*restriction.factors())}
        return len(products) == restriction.codomain().order()

    bound = 200 if evidence.quick else 2000
    cases = [
        (a, p, q)
        for a, p, q in product(range(1, 7), (2, 3, 5), prime_powers(2, 8))
        if a % p and cyclotomic_value(a, q**p) <= bound
    ]
    coprime = {
        (a, p, q): gcd(cyclotomic_value(a * p, q), cyclotomic_value(a, q)) == 1 for a, p, q in cases
    }
    evidence.instances(
        "multiplication is an isomorphism, on whole groups",
        ((c, is_onto(*c)) for c in cases if coprime[c]),
    )
    evidence.instances(
        "and never is without the hypothesis",
        ((c, not is_onto(*c)) for c in cases if not coprime[c]),
    )


@SECTION.claim(
    "Theorem 3",
    "Phi_n(x) times the Phi_m(x^d) with mu(n/md) = -1 is the product of those with mu(n/md) = 1.",
)
def _(evidence: Evidence) -> None:
    _expand(
        evidence,
        "n <= 330",
        [cyclotomic_identity(n, m) for n in _SQUAREFREE for m in ZZ(n).divisors()],
    )


@SECTION.claim("Theorem 4", "The tori whose orders Theorem 3 relates are in efficient bijection.")
def _(evidence: Evidence) -> None:
    cases = [(30, 6, 29), (30, 2, 7), (42, 6, 3)] + [(210, 6, 29), (210, 6, 3)] * (
        not evidence.quick
    )
    for n, m, q in cases:
        evidence.instances(
            f"inverted for n = {n}, m = {m}, q = {q}", round_trips(StableBijection(n, m, q), 3)
        )
    shared = WeilRestriction(2, 3, 5, bijection=True)
    images = {shared(x, y) for x, y in product(*shared.factors())}
    evidence.caveat(
        "where two orders share a prime it is a bijection but no isomorphism, as for T_6 x T_2 at "
        "q = 5",
        not shared.is_isomorphism() and len(images) == shared.codomain().order(),
    )


@SECTION.claim(
    "Equation (3)",
    "T_n x A^D ~ A^(phi(n) + D), with D(1, 30) = 32, D(6, 30) = 2 and D(6, 210) = 24.",
)
def _(evidence: Evidence) -> None:
    stated = {(1, 30): 32, (6, 30): 2, (6, 210): 24}
    evidence.instances(
        "the values of D", ((pair, affine_surplus(*pair) == d) for pair, d in stated.items())
    )
    evidence.instances(
        "the dimensions of the two sides agree",
        (
            (
                (m, n),
                cyclotomic_identity(n, m).rhs().degree()
                == cyclotomic_polynomial(n).degree() + affine_surplus(m, n),
            )
            for n in _SQUAREFREE
            for m in ZZ(n).divisors()
        ),
    )


@SECTION.claim(
    "Theorem 5", "Phi_n(x) times the Phi_(p1...pi)(x^(p(i+2)...pk)) is Phi_(p1 p2)(x^(p3...pk))."
)
def _(evidence: Evidence) -> None:
    orders = (order for n in _SQUAREFREE for order in permutations(ZZ(n).prime_divisors()))
    _expand(
        evidence,
        "n <= 330, the primes in any order",
        [tower_identity(order) for order in orders if len(order) > 1],
    )


@SECTION.claim(
    "Equation (4)", "For 6 | n, T_n x A^(n/3 - phi(n)) ~ A^(n/3); so T_210 x A^22 ~ A^70."
)
def _(evidence: Evidence) -> None:
    def holds(n: int) -> bool:
        torus = Torus(n, 2**31 - 1)
        g, v = (
            torus.random_element(),
            tuple(torus.base_field().random_element() for _ in range(torus.surplus())),
        )
        return len(w := torus.theta(g, v)) == n // 3 and torus.theta_inverse(w) == (g, v)

    evidence.instances(
        "theta has n/3 outputs and is inverted, for n = 30, 42, 66, 210",
        ((n, holds(n)) for n in (30, 42, 66, 210)),
    )


@SECTION.claim("Section 3, T_30", "Phi_30(q) and Phi_6(q) are coprime for every q.")
def _(evidence: Evidence) -> None:
    resultant = cyclotomic_polynomial(30).resultant(cyclotomic_polynomial(6))
    evidence.exact(
        f"the resultant is {resultant}, so only 5 could divide both",
        resultant.prime_divisors() == [5],
    )
    values = {int(cyclotomic_value(6, q) % 5) for q in range(5)}
    evidence.exact(f"Phi_6 takes the values {sorted(values)} modulo 5", values == {1, 2, 3})


@SECTION.claim("Section 3, rho'", "There is an injection rho' from T_6(F_q) x {0, 1} to the plane.")
def _(evidence: Evidence) -> None:
    q = 5
    size = 2 * Torus(6, q).order()
    evidence.misprint(
        f"for q = {q} that domain has {size} points, and the plane {q * q}", size <= q * q
    )

    def injective(maps: Ceilidh) -> bool:
        return len(set(map(maps.rho_prime, maps.torus()))) == maps.torus().order()

    evidence.instances(
        "on T_6 alone, as the paper constructs it, it is injective",
        ((q, injective(Ceilidh(q))) for q in (2, 5, 11, 23)),
    )


@SECTION.claim(
    "Section 3, psi'",
    "Shifting v1 on V(f) gives an injection psi' from the plane to T_6(F_q) x {0, 1}.",
)
def _(evidence: Evidence) -> None:
    def injective(q: int) -> bool:
        maps = Ceilidh(q)
        try:
            return (
                len(set(map(maps.psi_prime, product(maps.torus().base_field(), repeat=2)))) == q * q
            )
        except MissingPoint:
            return False

    evidence.instances("on whole planes", ((q, injective(q)) for q in (5, 11, 23)))
    evidence.caveat(
        "q must be odd: at q = 2 and 32 the shift by 2 stays on V(f)",
        not injective(2) and not injective(32),
    )


@SECTION.claim("Section 3, 8m + 2", "m elements of T_30(F_q) compress to 8m + 2 elements of F_q.")
def _(evidence: Evidence) -> None:
    q = primes.TORI_TABLE_2[0][0]
    torus = Torus(30, q)

    def holds(m: int, tree: bool) -> bool:
        elements = [torus.random_element() for _ in range(m)]
        residues, _ = Chain(torus, tree).encode([g._value for g in elements])
        data = torus.pack(elements, "tree" if tree else "sequential")
        return (
            len(residues) == 8 * (8 * m + 2)
            and torus.unpack(data) == elements
            and len(data) <= (8 * m + 2) * log2(q) / 8 * 1.01 + 16
        )

    evidence.instances(
        "by either chain", ((case, holds(*case)) for case in product((1, 2, 7, 100), (False, True)))
    )
    evidence.caveat(
        "T_30 x A^2 has more points than A^10, so a share of about 1/q must be sent otherwise",
        torus.order() * q**2 > q**10,
    )


@SECTION.claim(
    "Section 4, the tree",
    "Element 1 feeds elements 2 to 6, element 2 feeds 7 to 12, and one element takes O(log m) "
    "steps.",
)
def _(evidence: Evidence) -> None:
    chain = Chain(Torus(30, primes.TORI_TABLE_2[0][0]), tree=True)
    fed = [i + 1 for i in chain._children(1, 100)]
    evidence.misprint(
        f"an output has five pieces, so element 2 feeds {fed[0]} to {fed[-1]}", fed[-1] == 12
    )
    means = {
        m: sum(len(level) for i in range(m) for level in chain._subtree(i, m)) / m
        for m in (10, 100, 1000, 10000)
    }
    evidence.instances(
        f"the mean steps, {', '.join(f'{mean:.1f} at m = {m}' for m, mean in means.items())}, are "
        "below log_5 m + 1.5",
        ((m, mean < log2(m) / log2(5) + 1.5) for m, mean in means.items()),
    )
