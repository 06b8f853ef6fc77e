"""The programs of groups/circuit.c: products in a field, and affine maps over its prime field."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Kernel, from_words, to_words, word_count

Row = tuple[int, list[tuple[int, int]]]
"""A constant, and the (tape position, coefficient) of each term."""

_SHORT_ROWS = 8  # as in circuit.c


class Opcode(IntEnum):
    LOAD = 0
    STORE = 1
    MULTIPLY = 2
    AFFINE = 3
    DIVIDE = 4
    ENTER = 5
    SQUARE = 6
    LEAVE = 7


class Instruction(NamedTuple):
    """As in circuit.c, but that an affine map carries its rows."""

    op: Opcode
    target: int
    a: int = 0
    b: int = 0
    n: int = 0
    rows: Sequence[Row] = ()


@dataclass
class CircuitProgram:
    p: int
    degree: int
    input_lengths: tuple[int, int]
    tape_length: int = 0
    registers: int = 0
    output: range = range(0)
    instructions: list[Instruction] = field(default_factory=list)

    def _block(self, rows: Sequence[Row], height: int) -> bytes:
        words, padding = word_count(self.p), [0] * (height - len(rows))
        columns: dict[int, list[int]] = defaultdict(lambda: [0] * height)
        for i, (_, terms) in enumerate(rows):
            for position, coefficient in terms:
                columns[position][i] = (columns[position][i] + coefficient) % self.p
        parts = [to_words([len(columns)]), to_words([c for c, _ in rows] + padding, words)]
        parts += [to_words([at]) + to_words(column, words) for at, column in columns.items()]
        return b"".join(parts)

    def load(self, group: Kernel, backend: str) -> Kernel:
        words, height = word_count(self.p), 1 if self.p >> 32 else _SHORT_ROWS
        code, data = [], bytearray()
        for op, target, a, b, n, rows in self.instructions:
            code += [op, target, len(data) // 8 if op == Opcode.AFFINE else a, b, n]
            for start in range(0, len(rows), height):
                data += self._block(rows[start : start + height], height)
        sizes = [words, self.tape_length, self.registers, *self.input_lengths]
        ends = [self.output.start, len(self.output), len(self.instructions), len(data) // 8]
        parameters = to_words([group.address, *sizes, *ends]) + to_words([self.p], words)
        library = load_library(
            "circuit",
            '#include "groups/circuit.c"\n',
            cpu.COMPILER_FLAGS[backend],
            ("flint", "gmp"),
        )
        return Kernel(library, parameters + to_words(code) + data, needs=group)

    def interpret(
        self,
        inputs: bytes,
        load: Callable[[bytes], Any],
        store: Callable[[Any], bytes],
        multiply: Callable[[Any, Any, int], Any],
    ) -> bytes:
        """What the C does, on any arithmetic."""
        p, words = self.p, word_count(self.p)
        tape = from_words(inputs, words)
        registers = {}
        for op, target, a, b, n, rows in self.instructions:  # the tape is written in order
            if op == Opcode.LOAD:
                registers[target] = load(to_words(tape[a : a + self.degree], words))
            elif op == Opcode.STORE:
                tape += from_words(store(registers[a]), words)
            elif op == Opcode.MULTIPLY:
                registers[target] = multiply(registers[a], registers[b], n)
            elif op in (Opcode.ENTER, Opcode.SQUARE, Opcode.LEAVE):
                registers[target] = registers[a]
                for _ in range(n):
                    registers[target] = multiply(registers[target], registers[target], 0)
            elif op == Opcode.AFFINE:
                tape += [sum((tape[i] * c for i, c in terms), start) % p for start, terms in rows]
            else:
                inverse = tape[b] and pow(tape[b], -1, p)
                tape += [x * inverse % p for x in tape[a : a + n]]
        return to_words(tape[self.output.start : self.output.stop], words)
