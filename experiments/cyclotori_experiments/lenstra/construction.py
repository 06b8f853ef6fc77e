"""Sections 2 and 3: normal bases, cyclotomic polynomials, and the search for subgroups."""

import time
from functools import cache
from math import log
from typing import Any

from sage.all import GF, ZZ, Mod, cyclotomic_polynomial, cyclotomic_value, euler_phi, prime_range

from cyclotori import NormalBasisField, Table, Torus, find_normal_basis_subgroup
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.primes import largest_primitive_prime
from cyclotori_native import cpu

SECTION = Paper("lenstra", "Sections 2 and 3")

EXAMPLE = (2718153587, 2448277722258422505098253208658636091688096875721)
"""p and l of Section 3.3, for t = 30."""

_TABLE = {
    (18, 32): (74, 163, 189),
    (10, 64): (114, 210, 254),
    (30, 32): (120, 214, 251),
    (18, 64): (209, 340, 380),
    (30, 64): (240, 446, 506),
}


def weight(e: int, p: int) -> int:
    """w(e): the set bits of all the base-p digits."""
    return sum(digit.popcount() for digit in ZZ(e).digits(p))


@SECTION.claim(
    "Section 2.1",
    "In the basis alpha, ..., alpha^t a product is a cyclic convolution and Frobenius a "
    "permutation; "
    "x^e takes log2 p squarings and w(e) - 1 products.",
)
def _(evidence: Evidence) -> None:
    fields = [
        NormalBasisField(largest_primitive_prime(2**bits, t), t)
        for t, bits in ((4, 4), (10, 64), (18, 32), (30, 32))
    ]

    def by_definition(field: Any) -> bool:
        p, size = field.characteristic(), field.degree() + 1
        x, y = field.random_element(), field.random_element()
        a, b = [0, *x.list()], [0, *y.list()]
        convolution = [sum(a[i] * b[(k - i) % size] for i in range(size)) for k in range(size)]
        moved = [0, *(x**p).list()]
        return (x * y).list() == [(c - convolution[0]) % p for c in convolution[1:]] and all(
            moved[i * p % size] == a[i] for i in range(size)
        )

    def counted(field: Any) -> bool:
        p, e = field.characteristic(), ZZ.random_element(field.order() // 2, field.order() - 1)
        cost, x = field.power_cost(e, "digits"), field.random_element()
        within = cost["squarings"] < p.nbits() and cost["products"] == weight(e, p) - 1
        return within and field.power(x, e, "digits").lift() == x.lift() ** e

    evidence.instances("products and p-th powers", ((F, by_definition(F)) for F in fields * 5))
    evidence.instances("the power by digits, and its count", ((F, counted(F)) for F in fields * 5))


@SECTION.claim(
    "Section 2.3",
    "A factor of p^t - 1 that divides no smaller p^s - 1, s | t, divides Phi_t(p); and "
    "phi(n) > n/(6 ln ln n) for n > 6.",
)
def _(evidence: Evidence) -> None:
    def is_new(l: int, p: int, t: int) -> bool:
        return all((p**s - 1) % l for s in ZZ(t).divisors()[:-1])

    cases = [
        (l, p, t)
        for p in prime_range(30)
        for t in range(1, 13)
        for l in (p**t - 1).prime_divisors()
        if is_new(l, p, t)
    ]
    evidence.instances(
        "for prime factors", (((l, p, t), cyclotomic_value(t, p) % l == 0) for l, p, t in cases)
    )
    evidence.caveat(
        "the factors must be prime: 8 divides 3^2 - 1, but neither 3 - 1 nor Phi_2(3)",
        is_new(8, 3, 2) and cyclotomic_value(2, 3) % 8 != 0,
    )
    bound = 10**4 if evidence.quick else 10**5
    evidence.instances(
        "the bound on phi", ((n, euler_phi(n) > n / (6 * log(log(n)))) for n in range(7, bound))
    )


@SECTION.claim(
    "Lemma 2.4",
    "A prime l > t that divides Phi_t(p) divides no Phi_s(p) for a proper divisor s of t.",
)
def _(evidence: Evidence) -> None:
    cases = [
        (l, p, t)
        for p in prime_range(30)
        for t in range(1, 19)
        for l in cyclotomic_value(t, p).prime_divisors()
        if l > t
    ]
    evidence.instances(
        "the lemma",
        (
            ((l, p, t), all(cyclotomic_value(s, p) % l for s in ZZ(t).divisors()[:-1]))
            for l, p, t in cases
        ),
    )
    evidence.caveat(
        "the proof infers t | l - 1 from p^t = 1 mod l and l > t alone, which fails for t = 4, p "
        "= 13, l = 7",
        pow(13, 4, 7) == 1 and (7 - 1) % 4 != 0,
    )

    def fills_the_gap(l: int, p: int, t: int) -> bool:
        x = GF(l, proof=False)["x"].gen()
        vanishing = [s for s in ZZ(t).divisors() if cyclotomic_polynomial(s)(p) % l == 0]
        return (
            (x**t - 1).is_squarefree()
            and vanishing == [t]
            and Mod(p, l).multiplicative_order() == t
            and (l - 1) % t == 0
        )

    evidence.instances(
        "the missing step: l does not divide t, so X^t - 1 is square-free modulo l, p is a root of "
        "Phi_t alone, its order is t, and t divides l - 1",
        ((case, fills_the_gap(*case)) for case in cases if case[0] < 2**40),
    )


@cache
def _searches(quick: bool) -> dict[tuple[int, int], tuple[float, list[Any]]]:
    """For each row, the seconds for ten searches, and their groups."""
    found = {}
    for t, bits in _TABLE:
        start = time.process_time()
        groups = [
            find_normal_basis_subgroup(t, bits, seed=seed) for seed in range(3 if quick else 10)
        ]
        found[t, bits] = (time.process_time() - start) * 10 / len(groups), groups
    return found


def table(quick: bool) -> Table:
    rows = []
    for (t, bits), (seconds, groups) in _searches(quick).items():
        lengths, (paper_seconds, *paper_range) = (
            [G.order().nbits() for G in groups],
            _TABLE[t, bits],
        )
        rows.append(
            (
                t,
                bits,
                euler_phi(t),
                seconds,
                paper_seconds,
                f"{min(lengths)}-{max(lengths)}",
                "{}-{}".format(*paper_range),
            )
        )
    columns = ["t", "p bits", "phi(t)", "seconds", "seconds (paper)", "l bits", "l bits (paper)"]
    notes = [
        f"Ours: Python and PARI on {cpu.processor_name()}{', scaled from three' * quick}. The "
        "paper's: a 166 MHz Pentium."
    ]
    return Table("Lenstra, Section 3.2: finding ten subgroups", columns, rows, notes)


@SECTION.claim(
    "Section 3.1",
    "Trial division of Phi_t(p) finds subgroups of prime order above 2^160 that lie in no proper "
    "subfield.",
)
def _(evidence: Evidence) -> None:
    def holds(group: Any) -> bool:
        g, l, t = group.gen().lift().lift(), group.order(), group.degree()
        is_new = all(g.frobenius(s) != g for s in t.divisors()[:-1])
        return l.nbits() >= 160 and l.is_pseudoprime() and g != 1 and g**l == 1 and is_new

    groups = [group for _, groups in _searches(evidence.quick).values() for group in groups]
    evidence.instances(
        "each group found, with its generator, checked in Sage's own field",
        ((G, holds(G)) for G in groups),
    )


@SECTION.claim(
    "Section 3.2",
    "Ten such subgroups take minutes to find, and l is within some 50 bits of Phi_t(p).",
)
def _(evidence: Evidence) -> None:
    for (t, bits), (seconds, groups) in _searches(evidence.quick).items():
        paper_seconds, low, high = _TABLE[t, bits]
        evidence.measure(f"t = {t}, {bits}-bit p: seconds", seconds, paper_seconds)
        mean = sum(group.order().nbits() for group in groups) / len(groups)
        evidence.measure(
            "mean bits of l, beside the middle of the paper's range",
            mean,
            (low + high) / 2,
            within=0.1,
        )


@SECTION.claim("Section 3.3", "The printed 161-bit prime divides Phi_30(2718153587).")
def _(evidence: Evidence) -> None:
    p, l = map(ZZ, EXAMPLE)
    g = Torus(30, p, field=NormalBasisField(p, 30)).subgroup(l).gen().lift().lift()
    holds = p.is_prime() and l.is_prime() and l.nbits() == 161 and g != 1 and g**l == 1
    evidence.instances(
        f"both are prime, p is primitive modulo 31, and the field has {(p**30).nbits()} bits",
        [(EXAMPLE, holds)],
    )
