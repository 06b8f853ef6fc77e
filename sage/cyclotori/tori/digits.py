"""Residues modulo p as bytes, in blocks: almost no space is lost, and each block reads alone."""

from collections.abc import Callable
from functools import cache, lru_cache

from cyclotori_native.kernel import from_words, to_words, word_count

_BLOCK_BITS = 2048


class Digits:
    """A block is the little-endian number with up to `per_block` base-p digits, the lowest first,
    in the fewest bytes that hold every such number."""

    def __init__(self, p: int) -> None:
        self._p = p
        self._words = word_count(p)
        self._per_block = -(-_BLOCK_BITS // (p.bit_length() - 1))
        self._bytes_for = cache(lambda digits: ((p**digits - 1).bit_length() + 7) // 8)
        self._block_size = self._bytes_for(self._per_block)

    def size(self, count: int) -> int:
        blocks, rest = divmod(count, self._per_block)
        return blocks * self._block_size + self._bytes_for(rest)

    def write(self, stored: bytes) -> bytes:
        blocks, step, p = [], 8 * self._words * self._per_block, self._p
        for at in range(0, len(stored), step):
            digits, number = from_words(stored[at : at + step], self._words), 0
            for digit in reversed(digits):
                number = number * p + digit
            blocks.append(number.to_bytes(self._bytes_for(len(digits)), "little"))
        return b"".join(blocks)

    def reader(self, data: memoryview, count: int) -> Callable[[int, int], bytes]:
        """Random access to `count` digits, in data of exactly size(count) bytes."""
        per_block, size, unit = self._per_block, self._block_size, 8 * self._words

        @lru_cache(maxsize=4)
        def block(index: int) -> bytes:
            number, digits = int.from_bytes(data[index * size : (index + 1) * size], "little"), []
            for _ in range(min(per_block, count - index * per_block)):
                number, digit = divmod(number, self._p)
                digits.append(digit)
            if number:
                raise ValueError("a block of digits is out of range")
            return to_words(digits, self._words)

        def read(start: int, length: int) -> bytes:
            blocks = range(start // per_block, -(-(start + length) // per_block))
            first = start % per_block * unit
            return b"".join(map(block, blocks))[first : first + length * unit]

        return read
