"""The bytes of the protocols' messages, and their hashes. docs/formats.md describes both."""

import hashlib
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from cyclotori.support.wire import as_bytes, number_bytes
from cyclotori.tori.chaining import Chain
from cyclotori.tori.digits import Digits
from cyclotori.tori.element import GroupElement
from cyclotori_native.kernel import from_words, to_words, word_count

VERSION = 1
_HASH_MARGIN = 16  # bytes beyond the modulus, which make a reduced hash all but uniform


class Kind(IntEnum):
    SECRET_KEY = 1
    PUBLIC_KEY = 2
    CIPHERTEXT = 3
    HYBRID_CIPHERTEXT = 4
    ELGAMAL_SIGNATURE = 5
    SCHNORR_SIGNATURE = 6
    OFFER = 7
    TRACE_OFFER = 8
    POST = 9
    BALLOT = 10
    BATCH = 11
    DECRYPTION_SHARE = 12
    MOVA_SIGNATURE = 13
    MOVA_MESSAGE = 14

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Short(NamedTuple):
    """A few elements read from the start of a message."""

    elements: list[GroupElement]
    carried: int
    rest: bytes


def frame(kind: Kind) -> bytes:
    return bytes([VERSION << 4 | kind])


def unframe(kind: Kind, data: Any) -> bytes:
    """What follows the first byte."""
    data = as_bytes(data, f"the {kind}")
    if not data:
        raise ValueError(f"the {kind} is empty")
    if data[0] >> 4 != VERSION:
        raise ValueError(
            f"the {kind} has format version {data[0] >> 4}, and this release reads version "
            f"{VERSION}"
        )
    if data[0] & 15 != kind:
        raise ValueError(f"these bytes are another kind of message, and no {kind}")
    return data[1:]


def with_lengths(parts: Sequence[bytes]) -> bytes:
    return b"".join([len(part).to_bytes(8, "little") + part for part in parts])


def _take(kind: Kind, data: bytes, size: int) -> tuple[bytes, bytes]:
    if len(data) < size:
        raise ValueError(f"the {kind} is cut short")
    return data[:size], data[size:]


def require_end(kind: Kind, rest: bytes) -> None:
    if rest:
        raise ValueError(f"the {kind} is too long")


class Numbers:
    """A known count of integers below one bound, as digits."""

    def __init__(self, bound: int) -> None:
        self._words = word_count(bound)
        self._digits = Digits(bound) if bound > 1 else None

    def write(self, numbers: Sequence[int]) -> bytes:
        return self._digits.write(to_words(numbers, self._words)) if self._digits else b""

    def read(self, kind: Kind, data: bytes, count: int) -> tuple[list[int], bytes]:
        """The numbers, and what follows them."""
        if not self._digits:
            return [0] * count, data
        taken, rest = _take(kind, data, self._digits.size(count))
        try:
            return from_words(
                self._digits.reader(memoryview(taken), count)(0, count), self._words
            ), rest
        except ValueError:
            raise ValueError(f"a number in the {kind} is out of range") from None


class Wire:
    """For one subgroup of prime order. Every element that is read is checked to lie in it."""

    def __init__(self, group: Any) -> None:
        self._group, torus = group, group.ambient()
        self._chain, self._field = Chain(torus, tree=False), group._arithmetic
        self._digits = Digits(torus._p)
        self._places = [torus._p**i for i in range(int(torus.surplus()) * torus._k)]
        self.capacity = torus._p ** len(self._places)
        """An integer below this travels free, as the first affine input."""
        self.scalars = Numbers(group._order)
        self._prefixes: dict[str, bytes] = {}
        self._name = b"".join(
            map(number_bytes, (torus._n, torus._q, group._order, *torus._model_numbers()))
        )

    def short(self, elements: Sequence[GroupElement], carried: int | None = None) -> bytes:
        """Up to eight elements: a byte that marks those that escape, and then the digits."""
        field, start = self._field, None
        if carried is not None:
            start = to_words([carried // place % field.p for place in self._places], field.words)
        residues, escapes = self._chain.encode([g._value for g in elements], start)
        return bytes([sum(1 << i for i in escapes)]) + self._digits.write(residues)

    def read_short(self, kind: Kind, data: bytes, count: int, carrying: bool = False) -> Short:
        [mask], data = _take(kind, data, 1)
        escapes = [i for i in range(8) if mask >> i & 1]
        length = self._chain.length(count, len(escapes))
        taken, rest = _take(kind, data, self._digits.size(length))
        starts: list[bytes] = []
        try:
            if mask >> count:
                raise ValueError("it names an element past its last")
            read = self._digits.reader(memoryview(taken), length)
            values = list(
                self._chain.decode(read, count, escapes, start=starts.append if carrying else None)
            )
            elements = self._group._checked_members(values[::-1])
        except ValueError as error:
            raise ValueError(f"the {kind} is damaged: {error}") from None
        carried = from_words(b"".join(starts), self._field.words)
        return Short(
            elements, sum(digit * place for digit, place in zip(carried, self._places)), rest
        )

    def long(self, kind: Kind, scalars: Sequence[int], elements: Sequence[GroupElement]) -> bytes:
        """A whole message: scalars, whose number the reader knows, and any number of elements."""
        return frame(kind) + self.scalars.write(scalars) + self._group.pack(elements)

    def read_long(
        self, kind: Kind, data: Any, scalars: int, elements: int | None = None
    ) -> tuple[list[int], list[GroupElement]]:
        numbers, rest = self.scalars.read(kind, unframe(kind, data), scalars)
        try:
            members = self._group.unpack(rest)
        except ValueError as error:
            raise ValueError(f"the {kind} cannot be read: {error}") from None
        if elements not in (None, len(members)):
            raise ValueError(f"the {kind} has {len(members)} elements, and should have {elements}")
        return numbers, members

    def context(self, label: str, *parts: bytes) -> bytes:
        """The label, the group and the parts, each after its length."""
        if label not in self._prefixes:
            self._prefixes[label] = with_lengths((b"cyclotori 1", label.encode(), self._name))
        return self._prefixes[label] + with_lengths(parts)

    def hash_to_scalars(self, count: int, label: str, *parts: bytes) -> list[int]:
        return self._hash_below(self._group._order, count, label, *parts)

    def hash_to_scalar(self, label: str, *parts: bytes) -> int:
        return self._hash_below(self._group._order, 1, label, *parts)[0]

    def _hash_below(self, bound: int, count: int, label: str, *parts: bytes) -> list[int]:
        size = (bound.bit_length() + 7) // 8 + _HASH_MARGIN
        stream = hashlib.shake_256(self.context(label, *parts)).digest(size * count)
        return [
            int.from_bytes(stream[at : at + size], "little") % bound
            for at in range(0, len(stream), size)
        ]

    def hash_to_generator(self, label: str) -> GroupElement:
        """A generator whose logarithm nobody knows."""
        field, attempt = self._field, 0
        while True:
            vector = self._hash_below(field.p, field.degree, label, number_bytes(attempt))
            if (
                any(vector)
                and not (g := self._group._project(field.from_coordinates(vector))).is_one()
            ):
                return g
            attempt += 1
