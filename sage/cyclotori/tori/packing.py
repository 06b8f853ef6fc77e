"""The packed format: a header over the codec of chaining.py. docs/formats.md describes the
bytes."""

import hashlib
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from cyclotori.support import arguments
from cyclotori.support.wire import Header, number_bytes
from cyclotori.tori.chaining import Chain
from cyclotori.tori.digits import Digits

VERSION = 1
CHAINS = ("sequential", "tree")


def _tag(torus: Any) -> bytes:
    name = " ".join(f"{x:x}" for x in (torus._n, torus._q, *torus._model_numbers()))
    return hashlib.sha256(name.encode()).digest()[:2]


def _is_tree(torus: Any, tree: bool, elements: int) -> bool:
    """Whether the tree differs from the sequential chain; if not, only that one is written."""
    return tree and elements > 2 and Chain(torus, tree).arity > 1


def pack(torus: Any, values: Sequence[Any], chain: str) -> bytes:
    tree = _is_tree(torus, arguments.choice(chain, "chain", CHAINS) == "tree", len(values))
    residues, escapes = Chain(torus, tree).encode(values)
    gaps = (b - a - 1 for a, b in pairwise([-1, *escapes]))
    numbers = b"".join(map(number_bytes, [len(values), len(escapes), *gaps]))
    return bytes([VERSION, tree]) + _tag(torus) + numbers + Digits(torus._p).write(residues)


class Packed:
    """Packed bytes whose header has been checked, and their length against it."""

    def __init__(self, torus: Any, data: Any) -> None:
        header = Header(data, VERSION, "pack()")
        [tree], tag, self.count, escapes = (
            header.take(1),
            header.take(2),
            header.number(),
            header.number(),
        )
        if tag != _tag(torus):
            raise ValueError(f"the data was packed for another torus than {torus}, or is damaged")
        if tree != _is_tree(torus, bool(tree), self.count):
            raise ValueError("the data is not canonical: pack() writes no such kind of chain")
        self._chain = Chain(torus, bool(tree))
        # Each gap takes a byte, so a forged number of them soon runs out of data.
        steps = (1 + header.number() for _ in range(escapes))
        self._escapes = [total - 1 for total in accumulate(steps)]
        if self._escapes and self._escapes[-1] >= self.count:
            raise ValueError("the data is damaged: it names an element past its last")
        digits, length = Digits(torus._p), self._chain.length(self.count, escapes)
        self._read = digits.reader(header.body(digits.size(length)), length)

    def values(self, index: int | None = None) -> list[Any]:
        """All the values in order, or the one of this index."""
        try:
            decoded = self._chain.decode(self._read, self.count, self._escapes, index)
            return list(decoded)[::-1] if index is None else [*deque(decoded, maxlen=1)]
        except ValueError as error:
            raise ValueError(f"the data is damaged or not canonical: {error}") from None
