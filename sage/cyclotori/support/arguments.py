"""Checks on what users pass in, and the limits on its size."""

import operator
from collections.abc import Collection, Iterable
from functools import lru_cache
from random import Random, SystemRandom
from typing import Any

from sage.libs.pari import pari
from sage.misc.randstate import current_randstate
from sage.rings.integer import Integer
from sage.rings.rational import Rational
from sage.structure.element import Vector

MAX_Q_BITS = 16384
MAX_DEGREE = 1024
"""The greatest degree of a field over its prime field."""
MAX_FIELD_BITS = 1 << 21

_MOST_ORDER_BITS = 1 << 14  # a longer order takes many seconds to test
_SYSTEM_RANDOM = SystemRandom()


def brief(value: Any) -> str:
    """The value as text that fits an error message."""
    if isinstance(value, int | Integer) and int(value).bit_length() > 600:
        return f"<an integer of {int(value).bit_length()} bits>"
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:120]} ... {text[-60:]}"


def integer(value: Any, name: str, minimum: int | None = None, maximum: int | None = None) -> int:
    """The value as an int. Floats, residues and strings are refused."""
    is_rational = isinstance(value, Rational)
    is_integer = value.denominator() == 1 if is_rational else hasattr(value, "__index__")
    if not is_integer or hasattr(value, "modulus"):
        raise TypeError(f"{name} must be an integer, not {brief(value)} ({type(value).__name__})")
    number = operator.index(value)  # Errors show `value`, which for a secret key hides the number.
    if minimum is not None and number < minimum:
        raise ValueError(f"{name} must be at least {minimum}, not {brief(value)}")
    if maximum is not None and number > maximum:
        raise ValueError(f"{name} is {brief(value)}, above the limit of {maximum}")
    return number


def residue(value: Any, name: str, modulus: int) -> int:
    """An integer, or an element of Zmod(modulus), as an int in [0, modulus)."""
    if type(value) is int:
        return value % modulus
    if hasattr(value, "modulus") and hasattr(value, "__index__"):
        if value.modulus() != modulus:
            raise ValueError(
                f"{name} is a residue modulo {brief(value.modulus())}, not {brief(modulus)}; "
                "pass an integer"
            )
        return int(value)
    return integer(value, name) % modulus


def sequence(values: Any, name: str, length: int | None = None) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable | Vector):
        raise TypeError(f"{name} must be a list or a tuple, not {brief(values)}")
    items = list(values)
    if length is not None and len(items) != length:
        raise ValueError(f"{name} must have {length} entries, not {len(items)}")
    return items


def choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(
            f"{name} must be one of {', '.join(map(repr, choices))}, not {brief(value)}"
        )
    return value


def random_source(rng: Any) -> Random:
    """Where secrets come from: the operating system, unless the user gives a generator."""
    if rng is not None and not isinstance(rng, Random):
        raise TypeError(f"rng must be a random.Random, not {type(rng).__name__}")
    return _SYSTEM_RANDOM if rng is None else rng


def search_seed(seed: Any) -> int | str:
    """The seed of a search; without one it follows set_random_seed."""
    if seed is None:
        return int(current_randstate().python_random().getrandbits(128))
    return seed if isinstance(seed, str) else integer(seed, "the seed")


def check_prime_order(order: int, group: str, refusal: str) -> None:
    if order.bit_length() > _MOST_ORDER_BITS:
        raise ValueError(f"the {group}'s order is above the limit of {_MOST_ORDER_BITS} bits")
    if not pari.ispseudoprime(order):
        raise ValueError(refusal)


@lru_cache(maxsize=256)
def _prime_and_exponent(q: int) -> tuple[int, int]:
    p, k = Integer(q).is_pseudoprime_power(get_data=True)
    return int(p), int(k)


def _within_limit(value: Any, name: str) -> int:
    number = integer(value, name)
    if number.bit_length() > MAX_Q_BITS:
        raise ValueError(f"{name} has {number.bit_length()} bits, above the limit of {MAX_Q_BITS}")
    return number


def prime_power(value: Any, name: str = "q") -> tuple[int, int]:
    """(p, k) with value = p^k. Primality is by the Baillie-PSW test."""
    q = _within_limit(value, name)
    if q < 2 or _prime_and_exponent(q)[1] == 0:
        raise ValueError(
            f"{name} = {brief(q)} is not a prime power, so no field has that order; "
            f"next_probable_prime({name}) is one"
        )
    return _prime_and_exponent(q)


def prime(value: Any, name: str = "p") -> int:
    p = _within_limit(value, name)
    if p < 2 or _prime_and_exponent(p)[1] != 1:
        raise ValueError(f"{name} = {brief(p)} is not prime; next_probable_prime({name}) is")
    return p


def check_field_size(degree: int, p_bits: int) -> None:
    if degree > MAX_DEGREE:
        raise ValueError(
            f"the field would have degree {brief(degree)} over its prime field, "
            f"above the limit of {MAX_DEGREE}"
        )
    if degree * p_bits > MAX_FIELD_BITS:
        raise ValueError(
            f"the field would have {degree * p_bits} bits, above the limit of {MAX_FIELD_BITS}"
        )
