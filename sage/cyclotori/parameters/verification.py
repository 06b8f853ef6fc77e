"""Recheck a parameter file from its integers alone, with PARI.

On purpose, this shares nothing with the searches, the groups or the audit, but the file's reader.
"""

from collections.abc import Callable, Iterator
from typing import Any

from sage.libs.pari import pari

from cyclotori.parameters.files import ParameterSet, read_file
from cyclotori.support.progress import Progress

_MOST_PROVED_BITS = 8192


def _curve_problems(
    given: tuple[int, ...], family: str, seed: int, beta: int, xi: list[int]
) -> Iterator[str]:
    if family == "BN":
        q = int(pari.Pol([36, 36, 24, 6, 1])(seed))
        made = 12, q, q - 6 * seed**2
    else:
        l = int(pari.polcyclo(12, seed))
        made = 12, pari((seed - 1) ** 2 * l) / 3 + seed, l
    if given != made:
        yield "n, q and l are not those of the curve's seed"
    elif pari.ispseudoprime(q := given[1]):
        w = pari("x") * pari.Mod(1, q)
        if not ((w**6 - xi[0]) ** 2 - beta * xi[1] ** 2).polisirreducible():
            yield "the tower is reducible"


def _torus_problems(
    is_prime: Callable[[Any], bool], n: int, q: int, l: int, curve: Any = None
) -> Iterator[str]:
    if curve:
        yield from _curve_problems((n, q, l), **curve)
    if not is_prime(pari(q).ispower()[1] if q > 3 else q):
        yield "q is not a prime or a power of one"
    if not is_prime(l):
        yield "l is not prime"
    if pari.polcyclo(n).subst("x", pari.Mod(q, l)) != 0:
        yield f"l does not divide Phi_{n}(q)"
    if (
        d := next((d for d in range(1, n) if n % d == 0 and pow(q, d, l) == 1 % l), None)
    ) is not None:
        yield f"the subgroup lies in the proper subfield F_(q^{d})"


def _overflowing_columns(modulus: Any, rows: list[list[int]], values: dict[str, Any]) -> list[int]:
    n, phi, rho = len(rows), 2 ** values["phi_log2"], values["rho"]
    weights, monomial = [0] * n, pari.Mod(1, modulus)
    for s in range(2 * n - 1):
        ways = sum(0 <= s - i < n for i in range(n))
        weights = [w + ways * abs(int(c)) for w, c in zip(weights, monomial.lift().Vecrev(n))]
        monomial *= pari("x")
    columns = []
    for j, column in enumerate(zip(*rows)):
        positive, negative = sum(max(c, 0) for c in column), sum(max(-c, 0) for c in column)
        is_centred = values["quotient"] == "centred"
        added = (
            phi // 2 * (positive + negative) if is_centred else (phi - 1) * max(positive, negative)
        )
        if weights[j] * ((values["additions"] + 1) * (rho - 1)) ** 2 + added >= rho * phi:
            columns.append(j)
    return columns


def _system_problems(is_prime: Callable[[Any], bool], values: dict[str, Any]) -> Iterator[str]:
    p, n = values["p"], len(values["E"]) - 1
    if not (is_field := p % 2 == 1 and is_prime(p)):
        yield "p is not an odd prime"
    if n < 1 or values["E"][-1] != 1:
        yield "E is not monic, with its lowest coefficient first"
        return
    if any(len(row) > n for row in [values["M"] or [], *(values["basis"] or [])]) or (
        values["basis"] is not None and len(values["basis"]) != n
    ):
        yield f"M, or the basis, has not the degree of E: {n} rows of {n} coefficients"
        return
    modulus, gamma = pari.Polrev(values["E"]), pari.Mod(values["gamma"], p)
    if modulus.subst("x", gamma) != 0:
        yield "gamma is not a root of E modulo p"
    rows = [[*row, *[0] * (n - len(row))] for row in values["basis"] or []]
    if values["M"] is not None:
        shifts = (pari.Polrev([0] * i + values["M"]) % modulus for i in range(n))
        made = [list(map(int, shift.Vecrev(n))) for shift in shifts]
        if rows and rows != made:
            yield "the basis is not the shifts of M"
        rows = rows or made
    if off := [
        i for i, row in enumerate(rows) if pari.Polrev(row).subst("x", gamma) * gamma**0 != 0
    ]:
        yield f"row {off[0]} of the basis does not vanish at gamma modulo p"
    if (pari.matrix(n, n, [c for row in rows for c in row]) * pari.Mod(1, 2)).matdet() == 0:
        yield "the basis has an even determinant, and so no inverse modulo phi"
    if columns := _overflowing_columns(modulus, rows, values):
        yield f"the worst-case bound fails in column {columns[0]}: a product may reach rho"
    if (field := values.get("extension")) and is_field:
        binomial = (pari("x") ** field["m"] - field["alpha"]) * pari.Mod(1, p)
        if not binomial.polisirreducible():
            yield f"Y^{field['m']} - alpha is reducible modulo p"


def problems_of(given: ParameterSet, prove: bool) -> list[str]:
    def is_prime(x: Any) -> bool:
        if prove and int(x).bit_length() > _MOST_PROVED_BITS:
            raise ValueError(f"{given.label}: a proof has a limit of {_MOST_PROVED_BITS} bits")
        return bool(pari.ispseudoprime(x) and (not prove or pari.isprime(x)))

    if given.kind == "torus":
        return list(_torus_problems(is_prime, **given.values))
    return list(_system_problems(is_prime, given.values))


def verify_sets(sets: list[ParameterSet], prove: bool) -> dict[str, Any]:
    reports = []
    with Progress("verifying", len(sets), "sets") as progress:
        for given in sets:
            problems = problems_of(given, prove)
            reports.append({"name": given.name, "ok": not problems, "problems": problems})
            progress.advance()
    primality = "proved" if prove else "Baillie-PSW"
    return {"ok": all(report["ok"] for report in reports), "primality": primality, "sets": reports}


def verify_parameters(path: Any, *, prove: bool = False) -> dict[str, Any]:
    r"""
    Recheck every condition of every set in a parameter file; ``prove`` proves the primes.

    The result is what ``cyclotori verify --json`` prints. It says nothing of security.

    EXAMPLES::

        sage: from cyclotori import Torus, save_parameters, verify_parameters
        sage: save_parameters([Torus(6, 11).subgroup(l) for l in (37, 3)], path := tmp_dir() + "f")
        sage: [entry["problems"] for entry in verify_parameters(path, prove=True)["sets"]]
        [[], ['the subgroup lies in the proper subfield F_(q^2)']]
    """
    return verify_sets(read_file(path), bool(prove))
