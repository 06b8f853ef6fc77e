"""Derive a cheap formula for quadratic polynomials, modulo quadratic relations.

We want few products of two linear forms whose span, together with the relations, holds the
quadratic part of every target. The candidates are products of short forms with small coefficients.
The search is greedy, and runs modulo a prime:

1. Work in the space of quadratic forms modulo the relations and the targets.
2. Every candidate that is zero there is free: take those that are independent.
3. While they do not span the targets, divide the space by the direction that the most
   candidates share, and return to step 2.

The coefficients are then solved for over ZZ, with plain monomials added if that needs them. The
result is a good formula, and not always the best one.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
from sage.matrix.constructor import matrix
from sage.rings.integer_ring import ZZ

from cyclotori.formulas.certificate import integer_solution

Form = tuple[tuple[int, int], ...]  # (variable, coefficient) pairs
Product = tuple[Form, Form]

_PRIME = 1_000_003  # small, so that sums of products fit 64 bits
_WIDE_SEARCH = 6  # with more variables, the two factors of a candidate share two of them


def _candidates(n: int) -> list[Product]:
    """Squares first, then the products with the fewest additions."""

    def forms(variables: Sequence[int]) -> list[Form]:
        pairs = ((1, 1), (1, -1), (1, -2), (2, -1), (1, 2), (2, 1))
        binomials = [((i, a), (j, b)) for i, j in combinations(variables, 2) for a, b in pairs]
        return [*(((i, 1),) for i in variables), *binomials]

    groups = [range(n)] if n <= _WIDE_SEARCH else combinations(range(n), 2)
    products = (combinations_with_replacement(forms(group), 2) for group in groups)
    unique = dict.fromkeys(product for group in products for product in group)
    return sorted(unique, key=lambda p: (p[0] != p[1], sum(abs(c) for _, c in p[0] + p[1])))


def _divide_by(rows: Any, direction: Any) -> None:
    """Reduce the rows modulo a vector, in place."""
    if direction.any():
        pivot = np.flatnonzero(direction)[0]
        unit = direction * pow(int(direction[pivot]), -1, _PRIME) % _PRIME
        affected = np.flatnonzero(rows[:, pivot])
        rows[affected] = (rows[affected] - np.outer(rows[affected, pivot], unit)) % _PRIME


def _commonest_direction(rows: Any) -> int:
    """The first row among the most that are nonzero multiples of one another."""
    projections = np.random.default_rng(0).integers(1, _PRIME, (rows.shape[1], 3))
    lines: dict[tuple[int, int], list[int]] = {}
    for index, (x, y, z) in enumerate((rows @ projections % _PRIME).tolist()):
        if x:
            scale = pow(x, -1, _PRIME)
            lines.setdefault((y * scale % _PRIME, z * scale % _PRIME), []).append(index)
    return max(lines.values(), key=len)[0]


def _select(candidates: Any, targets: Any, relations: Any) -> list[int]:
    count = len(candidates)
    unspanned = np.vstack([candidates, targets, relations]) % _PRIME
    for row in range(count + len(targets), len(unspanned)):
        _divide_by(unspanned, unspanned[row].copy())
    price = unspanned.copy()
    for row in range(count, count + len(targets)):
        _divide_by(price, price[row].copy())

    chosen: list[int] = []
    while unspanned[count:].any():
        useful = unspanned[:count].any(axis=1)
        free = np.flatnonzero(useful & ~price[:count].any(axis=1))
        if len(free):
            chosen.append(int(free[0]))
            _divide_by(unspanned, unspanned[free[0]].copy())
        else:
            _divide_by(price, price[_commonest_direction(price[:count])].copy())
    return chosen


def _lattice(rows: Sequence[Any]) -> Any:
    return matrix(ZZ, rows).hermite_form(algorithm="flint", include_zero_rows=False)


def linear_combination(terms: Sequence[tuple[int, Any]]) -> Any:
    """The sum of c x over the (c, x), with no negation that a subtraction can absorb."""
    total: Any = 0
    for c, x in sorted(terms, key=lambda term: term[0] < 0):
        if c:
            total = total + c * x if c > 0 else total - (-c) * x
    return total


def derive(targets: Sequence[Any], relations: Sequence[Any]) -> Callable[..., tuple[Any, ...]]:
    """A function that computes the targets wherever the relations vanish; all have degree <= 2."""
    variables = targets[0].parent().gens()
    pairs = list(combinations_with_replacement(range(len(variables)), 2))
    column = {pair: index for index, pair in enumerate(pairs)}

    def quadratic_part(f: Any) -> list[int]:
        return [int(f.monomial_coefficient(variables[i] * variables[j])) for i, j in pairs]

    def expanded(product: Product) -> list[int]:
        row = [0] * len(pairs)
        for i, a in product[0]:
            for j, b in product[1]:
                row[column[min(i, j), max(i, j)]] += a * b
        return row

    candidates = _candidates(len(variables))
    goals, known = list(map(quadratic_part, targets)), list(map(quadratic_part, relations))
    chosen = _select(np.array(list(map(expanded, candidates))), np.array(goals), np.array(known))
    products = [candidates[index] for index in chosen]

    def spans(products: list[Product]) -> bool:
        lattice = _lattice([*map(expanded, products), *known])
        return lattice == _lattice([*lattice, *goals])

    if not spans(products):  # they span the targets over QQ alone
        monomials: list[Product] = [(((i, 1),), ((j, 1),)) for i, j in pairs]
        if len(variables) <= _WIDE_SEARCH:
            products += [monomial for monomial in monomials if monomial not in products]
            for product in products[::-1]:
                if spans(fewer := [other for other in products if other != product]):
                    products = fewer
        else:  # pruning would take minutes: keep the monomials that no relation gives
            echelon = _lattice(known)
            given = {j for row, j in zip(echelon, echelon.pivots()) if row[j] == 1}
            products = [monomial for j, monomial in enumerate(monomials) if j not in given]

    def multiply_out(values: Sequence[Any]) -> list[Any]:
        forms = dict.fromkeys(form for product in products for form in product)
        sums = {form: linear_combination([(c, values[i]) for i, c in form]) for form in forms}
        return [sums[left] * sums[right] for left, right in products]

    rows = []
    for target, goal in zip(targets, goals):
        solution = integer_solution([*map(expanded, products), *known], goal)
        assert solution is not None
        rest = target - sum(c * f for c, f in zip(solution, [*multiply_out(variables), *relations]))
        linear = [rest.monomial_coefficient(x) for x in variables]
        rows.append(
            [int(c) for c in (*linear, rest.constant_coefficient(), *solution[: len(products)])]
        )

    def derived(*values: Any) -> tuple[Any, ...]:
        terms = [*values, 1, *multiply_out(values)]  # reduced terms first: their sums are cheaper
        return tuple(linear_combination(list(zip(row, terms))) for row in rows)

    return derived
