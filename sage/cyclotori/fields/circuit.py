"""Maps made of field products and F_p-affine maps, written once and run in one call to C.

A circuit's inputs and output are *stored* vectors: residues as bytes. A field element is stored in
the basis of its arithmetic.
"""

from collections.abc import Callable, Sequence
from typing import Any

from cyclotori.fields.arithmetic import LONGEST_CALL_NS, Arithmetic, KernelArithmetic, product_ns
from cyclotori_native.circuit import CircuitProgram, Instruction, Opcode
from cyclotori_native.kernel import Call, Kernel
from cyclotori_native.plan import bind

Vector = range
"""Positions on the tape."""
Register = int


class Builder:
    """Records a circuit. Linear maps are described on the elements of the Sage field."""

    def __init__(self, arithmetic: Arithmetic, lengths: tuple[int, int]) -> None:
        self.arithmetic = arithmetic
        self.program = CircuitProgram(arithmetic.p, arithmetic.degree, lengths)
        self.inputs = [self._vector(length) for length in lengths]

    def _vector(self, length: int) -> Vector:
        self.program.tape_length += length
        return range(self.program.tape_length - length, self.program.tape_length)

    def _into_register(self, op: Opcode, a: int, b: int = 0, n: int = 0) -> Register:
        self.program.instructions.append(Instruction(op, self.program.registers, a, b, n))
        self.program.registers += 1
        return self.program.registers - 1

    def _onto_tape(self, length: int, op: Opcode, a: int = 0, b: int = 0, rows: Any = ()) -> Vector:
        target = self._vector(length)
        self.program.instructions.append(Instruction(op, target.start, a, b, length, rows))
        return target

    def load(self, vector: Vector) -> Register:
        return self._into_register(Opcode.LOAD, vector.start)

    def store(self, a: Register) -> Vector:
        return self._onto_tape(self.arithmetic.degree, Opcode.STORE, a)

    def multiply(self, a: Register, b: Register, k: int = 0) -> Register:
        """a b^(p^k). Consecutive products are faster if they share b."""
        return self._into_register(Opcode.MULTIPLY, a, b, k % self.arithmetic.degree)

    def cyclotomic_power(self, a: Register, digits: Sequence[int], inverse: int) -> Register:
        """For a in the arithmetic's group, where a^(p^inverse) = 1/a. The exponent has a leading
        1 above these digits, which are -1, 0 or 1, the lowest first."""
        power, owed = self._into_register(Opcode.ENTER, a), 0
        for digit in reversed(digits):
            owed += 1
            if digit:
                power = self._into_register(Opcode.SQUARE, power, n=owed)
                power, owed = self.multiply(power, a, inverse * (digit < 0)), 0
        return self._into_register(Opcode.LEAVE, self._into_register(Opcode.SQUARE, power, n=owed))

    def store_all(self, registers: Sequence[Register]) -> Vector:
        stored = list(map(self.store, registers))
        return range(stored[0].start, stored[-1].stop)

    def divide(self, vector: Vector, scalar: Vector) -> Vector:
        """The vector over a vector of length one, or zeros if that is zero."""
        return self._onto_tape(len(vector), Opcode.DIVIDE, vector.start, scalar.start)

    def affine(
        self,
        positions: Sequence[int],
        columns: Sequence[Sequence[int]],
        constant: Sequence[int] = (),
    ) -> Vector:
        """The constant plus each position's residue times its column."""
        rows = [
            (constant[i] if constant else 0, [(at, c) for at, c in zip(positions, row) if c])
            for i, row in enumerate(zip(*columns))
        ]
        return self._onto_tape(len(rows), Opcode.AFFINE, rows=rows)

    def combine(
        self, positions: Sequence[int], elements: Sequence[Any], constant: Any = 0
    ) -> Register:
        """The field element: the constant plus each position's residue times its element."""
        model = self.arithmetic.model
        return self.load(self.affine(positions, list(map(model, elements)), model(constant)))

    def constant(self, x: Any) -> Register:
        return self.combine([0], [0], x)

    def add(self, vectors: Sequence[Vector], signs: Sequence[int] = ()) -> Vector:
        """The sum of vectors of one length, each with its sign if signs are given."""
        units = [sign % self.arithmetic.p for sign in signs] or [1] * len(vectors)
        rows = [(0, list(zip(positions, units))) for positions in zip(*vectors)]
        return self._onto_tape(len(rows), Opcode.AFFINE, rows=rows)

    def measure(self, a: Register, linear: Callable[[Any], Sequence[int]]) -> Vector:
        """Apply an F_p-linear map from the field to vectors."""
        return self.affine(self.store(a), list(map(linear, self.arithmetic.basis)))

    def conjugate_product(self, a: Register, step: int, count: int) -> Register:
        """The product of a^(p^(step i)) for 0 <= i < count, by doubling."""
        result, done = a, 1
        for bit in f"{count:b}"[1:]:
            result, done = self.multiply(result, result, step * done), 2 * done
            if bit == "1":
                result, done = self.multiply(result, a, step * done), done + 1
        return result

    def quotient(self, a: Register, b: Register, degree: int) -> tuple[Register, Vector]:
        """a/b for b in the subfield of this degree, as an element and the scalar to divide it
        by."""
        if degree > 1:
            others = self.conjugate_product(b, 1, degree - 1)
            a, b = self.multiply(a, others, 1), self.multiply(b, others, 1)
        at, unit = next((at, c) for at, c in zip(self.store(b), self.arithmetic.model(1)) if c)
        return a, self.affine([at], [[pow(unit, -1, self.arithmetic.p)]])


class Circuit:
    """`build(builder, first, second)` returns the output, given inputs of these lengths."""

    def __init__(
        self, arithmetic: Arithmetic, build: Callable[..., Vector], first: int, second: int = 0
    ) -> None:
        builder = Builder(arithmetic, (first, second))
        self._arithmetic = arithmetic
        self._program = builder.program
        self._program.output = build(builder, *builder.inputs[: 1 + bool(second)])
        self._size = 8 * arithmetic.words * len(self._program.output)
        self._kernel: Kernel | None = None
        duration = len(self._program.instructions) * product_ns(arithmetic.p, arithmetic.degree)
        if isinstance(arithmetic, KernelArithmetic) and duration <= LONGEST_CALL_NS:
            self._kernel = self._program.load(arithmetic.kernel, arithmetic.backend)
            self._run = bind(self._kernel, "ct_run", self._size)

    def __call__(self, first: bytes, second: bytes = b"") -> bytes:
        if self._kernel:
            return self._run(first, second, 0)
        field = self._arithmetic
        return self._program.interpret(
            first + second, field.from_stored, field.to_stored, field.multiply
        )

    def call(self, first: bytes, second: bytes = b"") -> Call:
        """The same, for timing in C."""
        assert self._kernel is not None
        return Call(self._kernel, "ct_run", self._size, first, second)
