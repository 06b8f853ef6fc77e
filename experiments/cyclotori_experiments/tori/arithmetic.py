"""Sections 5.1 to 5.3: the representations, the two Chinese remainder maps, and Table 1."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from sage.all import GF, PolynomialRing, prime_range

from cyclotori import Formula, Table, WeilRestriction, named_formulas
from cyclotori.formulas import ceilidh, quintic, sextic
from cyclotori_experiments import primes
from cyclotori_experiments.claim import Evidence, Paper, parse_cost

SECTION = Paper("tori", "Section 5")

QUINTIC, SEXTIC, TOWER = "F_q5", "T_6(F_q)", "T_6(F_q5)"

_SEXTIC: dict[str, tuple[Callable[..., Any], int]] = {
    "multiply": (sextic.product, 12),
    "square": (sextic.torus_square, 6),
    "inverse": (partial(sextic.frobenius, 8), 6),
    "Frobenius": (partial(sextic.frobenius, 2), 6),
    "compress": (ceilidh.rho, 6),
    "decompress": (ceilidh.psi, 2),
}
_PRINTED = {
    QUINTIC: {"multiply": "15M + 75A", "inverse": "65M + 300A + I", "Frobenius": "0"},
    SEXTIC: dict(
        zip(_SEXTIC, ("18M + 53A", "6M + 21A", "2A", "1A", "15M + 31A + I", "27M + 52A + I"))
    ),
    TOWER: dict(
        zip(
            _SEXTIC,
            ("270M + 1615A", "90M + 555A", "10A", "5A", "290M + 1580A + I", "470M + 2585A + I"),
        )
    ),
}


@cache
def formula(structure: str, operation: str) -> Formula:
    """An entry of Table 1, for q = 2 mod 9 and 7 mod 11."""
    if structure == QUINTIC:
        names = {"multiply": "product", "inverse": "inverse", "Frobenius": "frobenius"}
        return named_formulas(f"quintic-{names[operation]}")
    function, inputs = _SEXTIC[operation]
    if structure == SEXTIC:
        return Formula(function, inputs, operation)
    return Formula(
        quintic.over_quintic(function, int(operation == "Frobenius")), 5 * inputs, operation
    )


def _counted(structure: str, operation: str) -> dict[str, int]:
    """In the paper's units, which have no squarings and one kind of addition."""
    cost = formula(structure, operation).cost()
    return {"M": cost["M"] + cost["S"], "A": cost["A1"] + cost["A2"], "I": cost["I"]}


def _printed(structure: str, operation: str) -> dict[str, int]:
    cost = parse_cost(_PRINTED[structure][operation].replace("A", "A1"))
    return {"M": cost["M"], "A": cost["A1"], "I": cost["I"]}


def _text(counts: dict[str, int]) -> str:
    return " + ".join(f"{count}{unit}" for unit, count in counts.items() if count) or "0"


def table(quick: bool) -> Table:
    rows = [
        (structure, operation, _text(_counted(structure, operation)), cost)
        for structure, column in _PRINTED.items()
        for operation, cost in column.items()
    ]
    notes = [
        "Counted by running each formula; negations, doublings and added constants are left out."
    ]
    return Table(
        "Tori, Table 1: operations in F_q", ["in", "operation", "counted", "paper"], rows, notes
    )


@SECTION.claim(
    "Section 5.1",
    "The Gaussian periods of conductor 11 are a normal basis of F_q5 if q is not 1 or -1 mod 11.",
)
def _(evidence: Evidence) -> None:
    def is_irreducible(p: int) -> bool:
        return PolynomialRing(GF(p), "x")(list(quintic.MINIMAL_POLYNOMIAL)).is_irreducible()

    for name in ("product", "frobenius", "inverse"):
        evidence.formula(f"quintic-{name}")
    evidence.instances(
        "their polynomial is irreducible just for those q",
        ((p, is_irreducible(p) == (p % 11 not in (1, 10))) for p in prime_range(500) if p != 11),
    )
    evidence.caveat("the characteristic must not be 11", not is_irreducible(11))


@SECTION.claim(
    "Section 5.2",
    "sigma(x, y) = x^beta y^alpha is inverted by z -> (z^Phi_6(q), z^Phi_30(q)), and sigma'(x, y) "
    "= xy "
    "by y = z^(alpha Phi_30(q)).",
)
def _(evidence: Evidence) -> None:
    def holds(q: int) -> bool:
        restriction = WeilRestriction(6, 5, q)
        (large, small), (i, j) = restriction.factors(), restriction.embeddings()
        x, y = large.random_element(), small.random_element()
        _, alpha, beta = large.order().xgcd(small.order())
        z, z_prime = restriction(x, y, "sigma"), restriction(x, y)
        return (
            z == i(x) ** beta * j(y) ** alpha
            and (z ** small.order(), z ** large.order()) == (i(x), j(y))
            and z_prime ** (alpha * large.order()) == j(y)
            and restriction.inverse(z, "sigma") == restriction.inverse(z_prime) == (x, y)
        )

    fields = [2, 4, 5, 29, primes.TORI_TABLE_2[0][0]] * 3
    evidence.instances("both maps and both inverses", ((q, holds(q)) for q in fields))
    evidence.remark(
        "our inverse of sigma' takes y as a fifth root of the norm of z, a power in T_6(F_q) alone"
    )


@SECTION.claim("Table 1", "The costs of arithmetic in F_q5, T_6(F_q) and T_6(F_q5).")
def _(evidence: Evidence) -> None:
    product, inverse = _printed(QUINTIC, "multiply"), _printed(QUINTIC, "inverse")

    def follows(operation: str) -> bool:
        base = _printed(SEXTIC, operation)
        composed = {
            u: base["M"] * product[u] + base["I"] * inverse[u] + 5 * base["A"] * (u == "A")
            for u in "MAI"
        }
        return composed == _printed(TOWER, operation)

    evidence.exact("the paper's last column follows from its first two", all(map(follows, _SEXTIC)))
    for structure, column in _PRINTED.items():
        for operation in column:
            ours, paper = _counted(structure, operation), _printed(structure, operation)
            evidence.exact(
                f"{structure}, {operation}: {_text(ours)} (paper: {column[operation]})",
                ours["M"] <= paper["M"] and ours["I"] == paper["I"],
            )
    evidence.remark("every count of products is met or bettered; additions differ either way")
