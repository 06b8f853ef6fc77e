"""Ways to write an exponent as e_0 + e_1 lambda + ..., where lambda = p^step acts by Frobenius.

Each split also describes itself in words for groups/recoding.h.
"""

from sage.matrix.constructor import matrix
from sage.rings.integer_ring import ZZ

from cyclotori_native.kernel import word_count


class Split:
    """No split: the exponent is its only part. `part_bits` bounds the length of any part."""

    kind = 0

    def __init__(self, order: int) -> None:
        self.parts = 1
        self.step = 0
        self.exponent_words = word_count(order)
        self.part_bits = order.bit_length()
        self.part_words = self.exponent_words

    def __call__(self, e: int) -> list[int]:
        return [e]

    def data(self) -> list[tuple[int, int]]:
        """Integers for the kernel, each with its number of words."""
        return []


class LatticeSplit(Split):
    """Short signed parts modulo the order, by rounding in a reduced basis of the vectors that
    represent 0 (Stam and Lenstra, Section 4.3, in any dimension)."""

    kind = 1

    def __init__(self, order: int, p: int, step: int, parts: int) -> None:
        super().__init__(order)
        self.parts, self.step = parts, step
        rows = matrix.identity(ZZ, parts)
        rows.set_column(0, [order, *(-pow(p, step * i, order) for i in range(1, parts))])
        basis = rows.LLL()
        self._point = 64 * (self.exponent_words + 1)
        inverse = basis.solve_left(matrix.identity(ZZ, parts)[0])
        self._basis = [[int(x if c >= 0 else -x) for x in row] for c, row in zip(inverse, basis)]
        self._rounding = [int((abs(c) * 2**self._point).round()) for c in inverse]
        # Each coefficient is off by at most 1/2 + 2^-65, so a part is at most this long.
        spread = max(sum(map(abs, column)) for column in zip(*self._basis))
        self.part_bits = (spread // 2 + (spread >> 64) + 1).bit_length()
        self.part_words = word_count(1 << self.part_bits)  # with a sign bit

    def __call__(self, e: int) -> list[int]:
        parts = [e] + [0] * (self.parts - 1)
        for rounding, row in zip(self._rounding, self._basis):
            multiple = e * rounding + (1 << self._point - 1) >> self._point
            parts = [part - multiple * x for part, x in zip(parts, row)]
        return parts

    def data(self) -> list[tuple[int, int]]:
        entry_words = self.exponent_words + 1 + self.part_words
        entries = [(x, entry_words) for x in self._rounding]
        entries += [(x, self.part_words) for row in self._basis for x in row]
        return [(x % (1 << 64 * words), words) for x, words in entries]


class DigitSplit(Split):
    """The digits in base p^step; the last part takes all that remains."""

    kind = 2

    def __init__(self, order: int, p: int, step: int, most_parts: int) -> None:
        super().__init__(order)
        self.step = step
        self._radix = p**step
        while self.parts < most_parts and self._radix**self.parts < order:
            self.parts += 1
        last = order // self._radix ** (self.parts - 1)
        self.part_bits = max(self._radix, last).bit_length()
        self.part_words = word_count(max(self._radix, last))

    def __call__(self, e: int) -> list[int]:
        digits = []
        for _ in range(self.parts - 1):
            e, digit = divmod(e, self._radix)
            digits.append(digit)
        return [*digits, e]

    def data(self) -> list[tuple[int, int]]:
        return [(self._radix, self.part_words)]
