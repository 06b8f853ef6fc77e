"""What every protocol has: a group of prime order, keys, randomness, and key derivation."""

from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import Any

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from sage.rings.integer import Integer
from sage.structure.sage_object import SageObject

from cyclotori.protocols.wire import Kind, Wire, frame, require_end, unframe
from cyclotori.support import arguments
from cyclotori.tori.element import GroupElement
from cyclotori.tori.group import CyclicGroup

KEY_BYTES = 32


class SecretKey:
    r"""
    A secret exponent, which does not print. ``int(secret)`` reveals it; an integer serves as well.

    EXAMPLES::

        sage: from cyclotori import ElGamal, Torus
        sage: G = Torus(6, 11).subgroup(37); secret, public = ElGamal(G).keygen(); secret
        <secret key>
        sage: G.gen()^int(secret) == public
        True
    """

    __slots__ = ("_exponent", "_order")

    def __init__(self, exponent: int, order: int) -> None:
        self._exponent, self._order = int(exponent), int(order)

    def __reduce__(self) -> tuple[Any, ...]:
        return SecretKey, (self._exponent, self._order)

    def __repr__(self) -> str:
        return "<secret key>"

    def __index__(self) -> int:
        return self._exponent

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SecretKey) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self._order)


def hidden_integer(value: Any, name: str, low: int, bound: int, limits: str) -> int:
    """An integer in [low, bound). No error shows it."""
    try:
        number = arguments.integer(value, name)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not low <= number < bound:
        raise ValueError(f"{name} is out of range: it must be {limits}")
    return number


class Scheme(SageObject):
    """Secrets come from the operating system, unless a method is given ``rng``, a
    ``random.Random``."""

    def __init__(self, group: Any) -> None:
        if not isinstance(group, CyclicGroup):
            raise TypeError(
                f"a protocol runs in a subgroup of a torus, not in {arguments.brief(group)}"
            )
        refusal = "a protocol needs a group of prime order; take subgroup(l) for a prime l"
        arguments.check_prime_order(group._order, "group", refusal)
        self._group: Any = group
        self._order = group._order

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._group,)

    def _repr_(self) -> str:
        return f"{type(self).__name__} in {self._group}"

    def group(self) -> Any:
        """Return the group."""
        return self._group

    @cached_property
    def _wire(self) -> Wire:
        return Wire(self._group)

    @cached_property
    def _generator_power(self) -> Callable[[int], GroupElement]:
        return self._group.fixed_base(self._group.gen()).power

    def _draw(self, rng: Random | None, low: int = 1) -> int:
        return arguments.random_source(rng).randrange(low, self._order)

    def _secret(self, secret: Any) -> int:
        if isinstance(secret, SecretKey) and secret._order != self._order:
            raise ValueError("the secret key belongs to a group of another order")
        return hidden_integer(
            secret, "the secret key", 1, self._order, "from 1 to the order less 1"
        )

    def _public(self, public: Any) -> GroupElement:
        if not isinstance(public, GroupElement) and not hasattr(public, "frobenius"):
            # It may be a secret key in the wrong place, so it is not shown.
            if isinstance(public, int | Integer) and public == 1:
                raise ValueError("the identity is no public key")
            raise TypeError(
                f"the public key must be an element of the group, not {type(public).__name__}"
            )
        element = self._group._member(public, "the public key")
        if element.is_one():
            raise ValueError("the identity is no public key")
        return element

    def _derive_key(self, label: str, secret: bytes, *parts: bytes) -> bytes:
        return HKDF(SHA256(), KEY_BYTES, None, self._wire.context(label, *parts)).derive(secret)


class KeyedScheme(Scheme):
    """The keys of all these schemes have one form: a and g^a, where g is the group's gen()."""

    def keygen(self, rng: Random | None = None) -> tuple[SecretKey, GroupElement]:
        """Return a secret key and its public key."""
        exponent = self._draw(rng)
        return SecretKey(exponent, self._order), self._generator_power(exponent)

    def encode_public(self, public: Any) -> bytes:
        """Return a public key as bytes."""
        return frame(Kind.PUBLIC_KEY) + self._wire.short([self._public(public)])

    def decode_public(self, data: bytes) -> GroupElement:
        """Return the public key in these bytes, after checking it."""
        [public], _, rest = self._wire.read_short(
            Kind.PUBLIC_KEY, unframe(Kind.PUBLIC_KEY, data), 1
        )
        require_end(Kind.PUBLIC_KEY, rest)
        return self._public(public)

    def encode_secret(self, secret: Any) -> bytes:
        """Return a secret key, or a share of one, as bytes. They are not encrypted."""
        return frame(Kind.SECRET_KEY) + self._wire.scalars.write([self._secret(secret)])

    def decode_secret(self, data: bytes) -> SecretKey:
        """Return the secret key in these bytes."""
        [exponent], rest = self._wire.scalars.read(
            Kind.SECRET_KEY, unframe(Kind.SECRET_KEY, data), 1
        )
        require_end(Kind.SECRET_KEY, rest)
        return SecretKey(self._secret(exponent), self._order)
