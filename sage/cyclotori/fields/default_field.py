"""The rule that fixes the model of F_{p^N}. Stored data depends on it, so it never changes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from math import gcd
from typing import Any

from sage.libs.pari import pari
from sage.rings.finite_rings.element_pari_ffelt import FiniteFieldElement_pari_ffelt
from sage.rings.finite_rings.finite_field_constructor import GF
from sage.rings.integer import Integer

_PROVED_BITS = 512  # Sage proves primality, which takes minutes at 2048 bits


def prime_field(p: int) -> Any:
    return GF(p) if p.bit_length() <= _PROVED_BITS else GF(p, proof=False)


def digits(index: int, p: int, length: int) -> list[int]:
    """The coefficients c_i of the polynomial whose index is the sum of c_i p^i."""
    return [int(digit) for digit in Integer(index).digits(p, padto=length)]


def multiplicative_order(x: int, modulus: int) -> int:
    return int(pari.Mod(x, modulus).znorder())


def is_primitive(x: int, prime: int) -> bool:
    return x % prime != 0 and multiplicative_order(x, prime) == prime - 1


def is_irreducible(polynomial: Sequence[int], p: int) -> bool:
    return bool((pari.Polrev(polynomial) * pari.Mod(1, p)).polisirreducible())


def period_conductor(p: int, degree: int) -> int:
    """The least prime r whose Gaussian periods of this degree are a normal basis modulo p."""
    candidates = (r for r in count(degree + 1, degree) if r != p and pari(r).isprime())
    return next(r for r in candidates if gcd((r - 1) // multiplicative_order(p, r), degree) == 1)


@lru_cache(maxsize=256)
def default_modulus(p: int, degree: int) -> tuple[int, ...]:
    """Small integer coefficients, from the lowest; see docs/tori.md for the rule."""
    if degree == 1:
        return (-1, 1)
    if degree == 6 and p % 9 in (2, 5):
        return (1, 0, 0, 1, 0, 0, 1)
    if degree == 2 and p % 4 == 3:
        return (1, 0, 1)
    if degree % p:
        period = pari.polsubcyclo(period_conductor(p, degree), degree)
        return tuple(map(int, (period[0] if period.type() == "t_VEC" else period).Vecrev()))
    monic = ((*digits(index, p, degree), 1) for index in count(1))
    return next(f for f in monic if f[0] and is_irreducible(f, p))


def field_with_modulus(p: int, modulus: Sequence[int], name: str | None = None) -> Any:
    """F_p[z]/(modulus), for a modulus that is known to be irreducible."""
    base, degree = prime_field(p), len(modulus) - 1
    if degree == 1:
        return base
    name = name or f"z{degree}"
    options = {"modulus": base["x"](list(modulus)), "check_irreducible": False}
    if p.bit_length() <= _PROVED_BITS:
        return GF((p, degree), name, **options)
    field = GF((p, degree), name, proof=False, check_prime=False, **options)
    # Otherwise Sage builds GF(p) again, with a proof, to list or to hash an element.
    field.prime_subfield = field.base_ring
    field.polynomial_ring = lambda variable_name=None: base[variable_name or name]
    return field


@lru_cache(maxsize=64)
def default_field(p: int, degree: int) -> Any:
    return field_with_modulus(p, default_modulus(p, degree))


def coordinates(x: Any) -> list[int]:
    """The coefficients of an element of a Sage finite field, in the power basis."""
    if hasattr(x, "_power_coordinates"):  # of a field in model.py
        return x._power_coordinates()
    degree = x.parent().degree()
    if degree == 1:
        return [int(x)]
    if isinstance(x, FiniteFieldElement_pari_ffelt):
        return list(map(int, x.__pari__().getattr("pol").Vecrev(degree)))
    return list(map(int, x.polynomial().padded_list(degree)))


def from_coordinates(field: Any, values: Sequence[int]) -> Any:
    if hasattr(field, "_from_power_coordinates"):
        return field._from_power_coordinates(values)
    if field.degree() == 1:
        return field(values[0])
    if isinstance(z := field.gen(), FiniteFieldElement_pari_ffelt):
        return field(pari.Polrev(values).subst("x", z.__pari__()))
    return field(list(values))


def index(x: Any) -> int:
    """The sum of c_i p^i, by which "least" compares elements."""
    return int(Integer(coordinates(x), x.parent().characteristic()))


def candidates(field: Any) -> Iterator[Any]:
    """The nonzero elements by index, cyclically from z + 2, or from 2 in a prime field."""
    p, degree, size = int(field.characteristic()), int(field.degree()), int(field.order())
    start = p + 2 if degree > 1 else 2
    for number in range(start, start + size):
        if number % size:
            yield from_coordinates(field, digits(number % size, p, degree))


def from_residues(field: Any, residues: Sequence[int]) -> tuple[Any, ...]:
    """The elements whose coordinates stand end to end."""
    k = int(field.degree())
    return tuple(
        from_coordinates(field, residues[at : at + k]) for at in range(0, len(residues), k)
    )
