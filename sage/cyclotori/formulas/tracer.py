"""Run a plain function on symbols, and record what it does as a straight-line program."""

import numbers
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from sage.rings.rational import Rational

from cyclotori.support.arguments import brief, integer
from cyclotori_native.program import Program, Step

MAX_STEPS = 50_000


def _fraction(value: Any) -> Fraction:
    if isinstance(value, numbers.Integral):
        return Fraction(int(value))
    if isinstance(value, Rational):
        return Fraction(int(value.numerator()), int(value.denominator()))
    if isinstance(value, Fraction):
        return value
    raise TypeError(
        f"a formula uses the constant {brief(value)} ({type(value).__name__}), which does not lie "
        "in every ring; write it as an integer or a fraction, or make it an input"
    )


class _Tape:
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        self.steps: list[Step] = []

    def record(self, op: str, *operands: "Symbol", data: Any = None) -> "Symbol":
        if len(self.steps) >= MAX_STEPS:
            raise ValueError(f"the formula takes more than {MAX_STEPS} steps, which is the limit")
        self.steps.append(Step(op, tuple(operand.position for operand in operands), data))
        return Symbol(self, len(self.steps) - 1)

    def symbol(self, value: Any) -> "Symbol":
        if isinstance(value, Symbol):
            if value.tape is not self:
                raise ValueError("a formula keeps a value from an earlier call; it must be pure")
            return value
        lanes = value if isinstance(value, tuple) and self.lanes > 1 else (value,) * self.lanes
        return self.record("constant", data=tuple(map(_fraction, lanes)))


class Symbol:
    """A value on a tape. With several lanes it behaves like `lanes.Lanes`."""

    def __init__(self, tape: _Tape, position: int) -> None:
        self.tape = tape
        self.position = position

    def _sum(self, op: str, other: Any) -> "Symbol":
        if not isinstance(other, Symbol | tuple) and _fraction(other) == 0:
            return self
        return self.tape.record(op, self, self.tape.symbol(other))

    def __add__(self, other: Any) -> "Symbol":
        return self._sum("add", other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Symbol":
        return self._sum("sub", other)

    def __rsub__(self, other: Any) -> "Symbol":
        return -self if _fraction(other) == 0 else self.tape.symbol(other) - self

    def __neg__(self) -> "Symbol":
        return self.tape.record("neg", self)

    def __pos__(self) -> "Symbol":
        return self

    def __mul__(self, other: Any) -> Any:
        if other is self:
            return self.tape.record("square", self)
        if isinstance(other, Symbol | tuple) or _fraction(other).denominator != 1:
            return self.tape.record("mul", self, self.tape.symbol(other))
        factor = int(other)
        if factor == 0:
            return self.tape.symbol(0)
        if factor in (1, -1):
            return self if factor == 1 else -self
        return self.tape.record("scale", self, data=factor)

    __rmul__ = __mul__

    def __invert__(self) -> "Symbol":
        return self.tape.record("invert", self)

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, Symbol):
            return self * ~other
        if _fraction(other) == 0:
            raise ZeroDivisionError("the formula divides by the constant 0")
        return self * (1 / _fraction(other))

    def __rtruediv__(self, other: Any) -> Any:
        return ~self * other

    def __pow__(self, exponent: Any) -> "Symbol":
        exponent = integer(exponent, "an exponent in a formula")
        if exponent <= 0:
            return (~self) ** -exponent if exponent else self.tape.symbol(1)
        power = self
        for bit in f"{exponent:b}"[1:]:
            power = power * power * self if bit == "1" else power * power
        return power

    def settled(self) -> "Symbol":
        return self.tape.record("settle", self)

    def shuffle(self, other: "Symbol", *lanes: int) -> "Symbol":
        return self.tape.record("shuffle", self, other, data=lanes)

    def pick(self, *lanes: int) -> "Symbol":
        return self.tape.record("shuffle", self, self, data=lanes)

    def blend(self, other: "Symbol", *lanes: int) -> "Symbol":
        count = self.tape.lanes
        sources = tuple(lane + count * (lane in lanes) for lane in range(count))
        return self.tape.record("shuffle", self, other, data=sources)

    def _no_branch(self, *_: object) -> NoReturn:
        raise TypeError("a formula may not compare or branch on a value; use ring operations only")

    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _no_branch

    def __xor__(self, _: object) -> NoReturn:
        raise TypeError("a formula uses ^, which outside Sage's preparser is not a power; write **")


def as_tuple(result: Any) -> tuple[Any, ...]:
    """What a formula returned, as a tuple; a bare value is one output."""
    if result is None:
        raise TypeError("the formula returned nothing; it must return a tuple of ring elements")
    return tuple(result) if isinstance(result, tuple | list) else (result,)


def trace(function: Callable[..., Any], inputs: int, lanes: int = 1) -> Program:
    tape = _Tape(lanes)
    result = function(*(tape.record("input", data=number) for number in range(inputs)))
    outputs = [tape.symbol(value).position for value in as_tuple(result)]
    return Program.pruned(inputs, tape.steps, outputs, lanes)


def evaluate(
    program: Program, values: Sequence[Any], constant: Callable[[Fraction], Any]
) -> list[Any]:
    """Run a one-lane program on ring elements; `constant` maps a fraction into their ring."""
    operations: dict[str, Callable[..., Any]] = {
        "input": lambda number: values[number],
        "constant": lambda lanes: constant(lanes[0]),
        "add": lambda _, a, b: a + b,
        "sub": lambda _, a, b: a - b,
        "neg": lambda _, a: -a,
        "scale": lambda factor, a: factor * a,
        "mul": lambda _, a, b: a * b,
        "square": lambda _, a: a * a,
        "invert": lambda _, a: ~a,
        "settle": lambda _, a: a,
    }
    results: list[Any] = []
    for op, args, data in program.steps:
        results.append(operations[op](data, *(results[arg] for arg in args)))
    return [results[output] for output in program.outputs]
