"""One row for each attack that applies. docs/security.md has the models and their limits."""

from collections.abc import Iterator
from functools import cache
from math import log, log2, pi, prod
from typing import NamedTuple

from sage.libs.pari import pari
from sage.rings.integer import Integer

from cyclotori.support.factoring import partial_factorization
from cyclotori.support.table import Table

UNKNOWN = "unknown"
_SMALL_PRIME_BITS = 20
_LEAST_CURRENT_BITS = 112
_LEAST_CURRENT_FIELD_BITS = 2040  # a field of nominally 2048 bits


class Attack(NamedTuple):
    name: str
    bits: int | str | None
    """The cost; None for a row that is no attack on a logarithm by itself."""
    model: str
    record: str | None = None
    is_within_record: bool = False


def _l_bits(field_bits: float, c: float) -> float:
    """log2 of exp(c (ln Q)^(1/3) (ln ln Q)^(2/3))."""
    size = max(field_bits * log(2), 3)
    return c * size ** (1 / 3) * log(size) ** (2 / 3) / log(2)


def _sieve_bits(field_bits: float, c: float) -> int:
    """Calibrated so that a prime field of 3072 bits has 128."""
    return max(0, round(_l_bits(field_bits, c) - _l_bits(3072, 1.923) + 128))


def _characteristic_scale(p: int, field_bits: float) -> float:
    """The a with ln p = (ln Q)^a (ln ln Q)^(1 - a): up to 1/3 is small, and from 2/3 large."""
    size = log(max(field_bits * log(2), 4))
    return (log(log(p)) - log(size)) / (size - log(size))


def _number_field_sieve(p: int, degree: int, bits: float, is_special: bool) -> Attack:
    is_composite = degree > 3 and not Integer(degree).is_prime()
    if is_composite:
        c, variant = (
            (1.526, "exTNFS for a special prime") if is_special else (1.74, "exTNFS at its best")
        )
    elif degree <= 3 or _characteristic_scale(p, bits) >= 2 / 3:
        c, variant = 1.923, "large characteristic"
    else:
        c, variant = 2.21, "medium characteristic"
    record, field = (795, "a prime field") if degree == 1 else (521, "F_(p^6)")
    model = f"L(1/3, {c}), {variant}"
    return Attack(
        "number field sieve",
        _sieve_bits(bits, c),
        model,
        f"{field} of {record} bits",
        bits <= record,
    )


def _index_calculus(p: int, degree: int, is_special: bool) -> Iterator[Attack]:
    bits = degree * log2(p)
    scale = _characteristic_scale(p, bits)
    yield _number_field_sieve(p, degree, bits, is_special)
    record = "1051 bits, in a characteristic of 22 bits"
    if degree > 3 and scale <= 1 / 3:
        model = "L(1/3, 1.442), not calibrated; pinpointing may give 0.961"
        yield Attack(
            "function field sieve", round(_l_bits(bits, 1.442)), model, record, bits <= 1051
        )
    elif degree > 3 and scale <= 1 / 2:
        yield Attack("function field sieve", UNKNOWN, "p is not far above its range", record)
    if degree > 1 and p <= degree**2:
        model = "a small characteristic gives no security"
        yield Attack("quasi-polynomial descent", UNKNOWN, model, "F_(2^6120)", True)
    if degree % 2 == 0 and degree not in (2, 6):
        n = 6 if degree % 6 == 0 else 2
        model = f"Granger and Vercauteren's, in T_{n} over F_(p^{degree // n})"
        yield Attack("index calculus in the torus", UNKNOWN, model)


@cache
def _small_primes() -> Integer:
    return Integer(pari.vecprod(pari.primes([2, 1 << _SMALL_PRIME_BITS])))


def _small_subgroups(cofactor: int) -> Attack:
    primes = _small_primes().gcd(cofactor).prime_divisors()
    model = f"the cofactor has no prime below 2^{_SMALL_PRIME_BITS}"
    if primes:
        leak = log2(prod(int(r) ** int(Integer(cofactor).valuation(r)) for r in primes))
        model = f"{leak:.0f} bits leak without a membership test: {', '.join(map(str, primes))}"
    return Attack("small subgroups", None, model)


class Security(Table):
    r"""
    What is known of the cost of logarithms in a group: a row for each attack that applies.

    ``verdict`` is ``"broken"`` if the group is no larger than a record of its kind, ``"obsolete"``
    below 112 bits or a 2048-bit field, and otherwise ``"unbroken"``, which is no promise. ``bits``
    is the least figure of a row; an attack whose cost is unknown may take less. ``field_bits`` is
    the size of the least field that holds the group's largest part.

    EXAMPLES::

        sage: from cyclotori import named_parameters
        sage: estimate = named_parameters("tori-table-2")[0].security()
        sage: estimate.verdict, estimate.column("attack")[3:]
        ('broken', ['number field sieve', 'function field sieve', 'index calculus in the torus'])
    """

    def __init__(self, attacks: list[Attack], field_bits: int) -> None:
        self.field_bits = field_bits
        self.bits = min(attack.bits for attack in attacks if isinstance(attack.bits, int))
        if records := [attack.name for attack in attacks if attack.is_within_record]:
            self.verdict, reason = "broken", f"it is no larger than a record ({', '.join(records)})"
        elif self.bits < _LEAST_CURRENT_BITS or field_bits < _LEAST_CURRENT_FIELD_BITS:
            self.verdict, reason = (
                "obsolete",
                f"at most {self.bits} bits, in a field of {field_bits}",
            )
        else:
            self.verdict, reason = "unbroken", f"at most {self.bits} bits by these models"
        if any(attack.bits == UNKNOWN for attack in attacks) and not records:
            reason += "; the true figure is unknown"
        notes = [
            "These are models: each L leaves out an unknown o(1), and attacks improve.",
            "The papers' sizes, with fields of about 1024 bits, are obsolete.",
        ]
        rows = [attack[:4] for attack in attacks]
        Table.__init__(
            self,
            f"Security: {self.verdict}; {reason}",
            ["attack", "bits", "model", "nearest record"],
            rows,
            notes,
        )


def estimate_field(p: int, degree: int) -> Security:
    """For a field in which no group has been chosen."""
    return Security(list(_index_calculus(p, degree, False)), (p**degree).bit_length())


def estimate_group(
    p: int, degree: int, order: int, cofactor: int, is_special: bool = False
) -> Security:
    """For the subgroup of this order in F_(p^degree). Its largest prime is what counts."""
    primes, rest = partial_factorization(order)
    largest = max([rest, *primes])
    least = int(
        next(d for d in Integer(degree).divisors() if (pow(p, int(d), largest) - 1) % largest == 0)
    )
    field_bits = (p**least).bit_length()
    part = "prime" if largest in primes else "part, which may split further,"
    model = f"sqrt(pi l/4d), for a largest {part} of {largest.bit_length()} bits"
    bits = max(0, round((log2(largest) + log2(pi / (4 * least))) / 2))
    where = f"the group lies in F_(p^{least}), of {field_bits} bits"
    attacks = [
        Attack("Pollard's rho", bits, model, "an order of 114 bits", largest.bit_length() <= 114),
        Attack(
            "subfield",
            None,
            where + (", and in no smaller field" if least == degree else ", a proper subfield"),
        ),
        _small_subgroups(cofactor),
        *_index_calculus(p, least, is_special),
    ]
    return Security(attacks, field_bits)
