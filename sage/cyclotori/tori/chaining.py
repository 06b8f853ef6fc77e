"""The codec under pack: many elements to one string of residues, with no header.

Element i takes as its affine input piece (i - 1) mod k of the output of element (i - 1) div k;
k = 1 is the sequential chain. Whatever no element takes is sent. Where theta misses, the element
*escapes*: its output is the start of its own coordinates followed by its affine input, and the rest
of those is sent at the end.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count as count_from
from typing import Any

from cyclotori.support.progress import Progress
from cyclotori.tori.charts import MissingPoint
from cyclotori_native.kernel import from_words, to_words

Reader = Callable[[int, int], bytes]
"""Stored residues, by the position of the first and their number."""


class Chain:
    """Sizes are in residues modulo p."""

    def __init__(self, torus: Any, tree: bool) -> None:
        self._torus = torus
        self._field = torus._arithmetic
        self._theta = torus._theta(None)
        self._piece = int(torus.surplus()) * torus._k
        self._output = int(torus.dimension()) * torus._k + self._piece
        self._escape = self._field.degree + self._piece - self._output
        self._unit = 8 * self._field.words
        self.arity = (self._output // self._piece if tree else 1) if self._piece else 0

    def length(self, elements: int, escapes: int) -> int:
        return self._offset(elements, elements) + escapes * self._escape

    def _offset(self, i: int, elements: int) -> int:
        """Where element i's share starts."""
        return i * self._output - self._piece * min(self.arity * i, max(elements - 1, 0))

    def _children(self, i: int, elements: int) -> range:
        return range(min(self.arity * i + 1, elements), min(self.arity * (i + 1) + 1, elements))

    @cached_property
    def _first_input(self) -> bytes:
        """Element 0's affine input. Zeros stand for the identity in T_6, and for nothing in other
        charts, which get residues that have no structure."""
        if self._torus._n % 6 == 0:
            return bytes(self._piece * self._unit)
        digests = (hashlib.sha256(f"cyclotori {i}".encode()).digest() for i in range(self._piece))
        return to_words(
            (int.from_bytes(d, "little") % self._field.p for d in digests), self._field.words
        )

    def encode(self, values: Sequence[Any], start: bytes | None = None) -> tuple[bytes, list[int]]:
        """The stored residues, and the indices of the elements that escape.

        `start` replaces the fixed affine input of element 0.
        """
        field, size, output_size = self._field, self._piece * self._unit, self._output * self._unit
        inputs = {0: self._first_input if start is None else start}
        sent, rests, escapes = bytearray(), bytearray(), []
        with Progress("packing", len(values), "elements") as progress:
            for i, value in enumerate(values):
                v = inputs.pop(i, b"")
                try:
                    output = self._theta.forward(field.to_stored(value), v)
                except MissingPoint:
                    output = to_words(field.coordinates(value), field.words) + v
                    rests += output[output_size:]
                    escapes.append(i)
                children = self._children(i, len(values))
                for j, child in enumerate(children):
                    inputs[child] = output[j * size : (j + 1) * size]
                sent += output[len(children) * size : output_size]
                progress.advance()
        return bytes(sent + rests), escapes

    def _unescape(self, data: bytes) -> tuple[bytes, bytes]:
        field, cut = self._field, self._field.degree * self._unit
        value, v = field.from_coordinates(from_words(data[:cut], field.words)), data[cut:]
        if not self._torus._holds(value):
            raise ValueError("an uncompressed element is not in the torus")
        try:
            self._theta.forward(field.to_stored(value), v)
        except MissingPoint:
            return field.to_stored(value), v
        raise ValueError("an element is left uncompressed without need")

    def _backward(self, output: bytes) -> tuple[bytes, bytes]:
        try:
            return self._theta.backward(output)
        except MissingPoint:
            raise ValueError("it holds coordinates of no element") from None

    def _subtree(self, root: int, elements: int) -> list[range]:
        if self.arity == 1 or root == 0 < self.arity:
            return [range(root, elements)]
        levels = [range(root, root + 1)]
        while first := self._children(levels[-1][0], elements):
            levels.append(range(first.start, self._children(levels[-1][-1], elements).stop))
        return levels

    def decode(
        self,
        read: Reader,
        elements: int,
        escapes: Sequence[int],
        root: int | None = None,
        start: Callable[[bytes], None] | None = None,
    ) -> Iterator[Any]:
        """The values from the last to the first; or of just the subtree of `root`, ending with it.

        If given, `start` receives the affine input of element 0, which need not be the fixed one.
        """
        levels = [range(elements)] if root is None else self._subtree(root, elements)
        rests = dict(zip(escapes, count_from(self.length(elements, 0), self._escape)))
        inputs: dict[int, bytes] = {}
        with Progress("unpacking", sum(map(len, levels)), "elements") as progress:
            for i in (i for level in reversed(levels) for i in reversed(level)):
                children = self._children(i, elements)
                share = read(self._offset(i, elements), self._output - len(children) * self._piece)
                output = b"".join([*map(inputs.pop, children), share])
                if i in rests:
                    g, v = self._unescape(output + read(rests[i], self._escape))
                else:
                    g, v = self._backward(output)
                if i == 0 and start:
                    start(v)
                elif i == 0 and v != self._first_input:
                    raise ValueError("the chain does not end at its fixed start")
                if self._piece:
                    inputs[i] = v
                progress.advance()
                yield self._field.from_stored(g)
