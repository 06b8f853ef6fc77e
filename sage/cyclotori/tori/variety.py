"""The equations of a torus over its base field, by Weil restriction of the norm conditions."""

from collections import Counter
from math import comb
from typing import Any

from sage.rings.integer import Integer
from sage.rings.polynomial.polydict import ETuple
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing

from cyclotori.fields.default_field import from_coordinates
from cyclotori.fields.subfields import Span, frobenius, powers, subfield_generator
from cyclotori.support.progress import Progress

_MAX_TERMS = 300_000

Monomial = tuple[int, ...]
"""The indices of its variables, in order."""


def _norm_form(basis: list[Any], step: int, count: int, progress: Progress) -> dict[Monomial, Any]:
    """The product of the conjugates of x0 basis[0] + x1 basis[1] + ..."""
    form: dict[Monomial, Any] = {(): basis[0].parent().one()}
    for i in range(count):
        conjugates = [frobenius(b, step * i) for b in basis]
        grown: dict[Monomial, Any] = {}
        for monomial, c in form.items():
            for j, b in enumerate(conjugates):
                key = tuple(sorted((*monomial, j)))
                grown[key] = grown[key] + c * b if key in grown else c * b
            progress.advance()
        form = grown
    return form


def norm_equations(field: Any, n: int, k: int, base: Any) -> tuple[Any, ...]:
    """For T_n(F_q), q = p^k, in the default field of degree nk; `base` is F_q."""
    if n == 1:
        raise ValueError("T_1 has no norm conditions: it is the line without its point 0")
    primes = list(map(int, Integer(n).prime_divisors()))
    if (terms := comb(n + primes[-1] - 1, primes[-1])) > _MAX_TERMS:
        raise ValueError(
            f"the equations of T_{n} have up to {terms} terms each, above the limit of {_MAX_TERMS}"
        )
    ring = PolynomialRing(base, n, "x")
    equations: list[Any] = []
    with Progress("the equations", unit="terms") as progress:
        for r in primes:
            d = n // r
            form = _norm_form(powers(field.gen(), n), d * k, r, progress) | {(): -field.one()}
            subfield = Span(powers(subfield_generator(field, d * k), d), k)
            rows: list[dict[Any, Any]] = [{} for _ in range(d)]
            for monomial, c in form.items():
                exponents, vector = ETuple(dict(Counter(monomial)), n), subfield.vector(c)
                for i, row in enumerate(rows):
                    if any(part := vector[i * k : (i + 1) * k]):
                        row[exponents] = from_coordinates(base, part)
                progress.advance()
            equations += map(ring, rows)
    return tuple(equations)
