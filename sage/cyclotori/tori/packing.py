"""The packed format: a header over the codec of chaining.py. docs/formats.md describes the
bytes."""

import hashlib
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from cyclotori.support import arguments
from cyclotori.tori.chaining import Chain
from cyclotori.tori.charts import MissingPoint
from cyclotori.tori.digits import Digits

VERSION = 1
CHAINS = ("sequential", "tree")
_FIXED_HEADER = 4
_LONGEST_NUMBER = 8  # bytes


def _tag(torus: Any) -> bytes:
    return hashlib.sha256(f"{torus._n:x} {torus._q:x}".encode()).digest()[:2]


def _number(x: int) -> bytes:
    """Seven bits a byte from the lowest; the top bit says that more follow."""
    return bytes([x]) if x < 128 else bytes([x & 127 | 128]) + _number(x >> 7)


def _is_tree(torus: Any, tree: bool, elements: int) -> bool:
    """Whether the tree differs from the sequential chain; if not, only that one is written."""
    return tree and elements > 2 and Chain(torus, tree).arity > 1


def pack(torus: Any, values: Sequence[Any], chain: str) -> bytes:
    tree = _is_tree(torus, arguments.choice(chain, "chain", CHAINS) == "tree", len(values))
    residues, escapes = Chain(torus, tree).encode(values)
    gaps = (b - a - 1 for a, b in pairwise([-1, *escapes]))
    numbers = b"".join(map(_number, [len(values), len(escapes), *gaps]))
    return bytes([VERSION, tree]) + _tag(torus) + numbers + Digits(torus._p).write(residues)


class Packed:
    """Packed bytes whose header has been checked, and their length against it."""

    def __init__(self, torus: Any, data: Any) -> None:
        if not isinstance(data, bytes | bytearray | memoryview):
            raise TypeError(f"packed data must be bytes, not {type(data).__name__}")
        self._data, self._at = memoryview(bytes(data)), _FIXED_HEADER
        if self._data and self._data[0] != VERSION:
            raise ValueError(
                f"the data has format version {self._data[0]}, and this release reads version "
                f"{VERSION}; it is from a later release, or not from pack()"
            )
        self.count, escapes = self._read_number(), self._read_number()
        if self._data[2:4] != _tag(torus):
            raise ValueError(f"the data was packed for another torus than {torus}, or is damaged")
        tree = self._data[1]
        if tree != _is_tree(torus, bool(tree), self.count):
            raise ValueError("the data is not canonical: pack() writes no such kind of chain")
        self._chain = Chain(torus, bool(tree))
        # Each gap takes a byte, so a forged number of them soon runs out of data.
        steps = (1 + self._read_number() for _ in range(escapes))
        self._escapes = [total - 1 for total in accumulate(steps)]
        if self._escapes and self._escapes[-1] >= self.count:
            raise ValueError("the data is damaged: it names an element past its last")
        digits, length = Digits(torus._p), self._chain.length(self.count, escapes)
        if (expected := self._at + digits.size(length)) != len(self._data):
            problem = "cut short" if expected > len(self._data) else "too long"
            raise ValueError(
                f"the data is {problem}: it has {len(self._data)} bytes, and its header says "
                f"{expected}"
            )
        self._read = digits.reader(self._data[self._at :], length)

    def _read_number(self) -> int:
        number = 0
        for i, byte in enumerate(self._data[self._at : self._at + _LONGEST_NUMBER]):
            number |= (byte & 127) << 7 * i
            if byte < 128:
                if i and not byte:
                    break
                self._at += i + 1
                return number
        else:
            if len(self._data) < self._at + _LONGEST_NUMBER:
                raise ValueError("the data is cut short, inside its header")
        raise ValueError("the data is not canonical: a number in its header is too long")

    def values(self, index: int | None = None) -> list[Any]:
        """All the values in order, or the one of this index."""
        try:
            decoded = self._chain.decode(self._read, self.count, self._escapes, index)
            return list(decoded)[::-1] if index is None else [*deque(decoded, maxlen=1)]
        except ValueError as error:
            cause = (
                "it holds coordinates of no element" if isinstance(error, MissingPoint) else error
            )
            raise ValueError(f"the data is damaged or not canonical: {cause}") from None
