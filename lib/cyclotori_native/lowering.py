"""Turn a program into operations of the prime-field layer, with reductions put off.

A product is *wide*, and stays so through sums until another product or an output needs it
*narrow*. Each reduction is therefore shared by all the products that feed it.

For the layers whose sums carry nothing, each value is also tracked exactly, as an integer linear
form (narrow) or quadratic form (wide) in *reduced* values: inputs, constants and the results of
reductions. The sum of a form's absolute coefficients, its *weight*, bounds both the value and each
of its limbs, and it sees the cancellation in tricks such as Karatsuba's.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from cyclotori_native.program import Program, Step

Form = dict[Any, int]

_LARGEST_SUMMED_FACTOR = 16


class Operation(NamedTuple):
    """A step of program.py, or `reduce`; never `scale`."""

    op: str
    args: tuple[int, ...]
    data: Any
    wide: bool


class Weights(NamedTuple):
    """The greatest weight of a factor of a product, and of the input of a reduction."""

    factor: int
    reduction: int
    terms: int = 1
    """The most products in the input of a reduction, with none cancelled."""
    settles: bool = False


@dataclass(frozen=True)
class Lowered:
    operations: tuple[Operation, ...]
    outputs: tuple[int, ...]
    weights: Weights
    refreshes: int


def _combine(a: Form, b: Form, sign: int) -> Form:
    total = dict(a)
    for term, coefficient in b.items():
        total[term] = total.get(term, 0) + sign * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def _multiply(a: Form, b: Form) -> Form:
    product: Counter[tuple[int, int]] = Counter()
    for x, c in a.items():
        for y, d in b.items():
            product[min(x, y), max(x, y)] += c * d
    return dict(product)


class _Lowerer:
    def __init__(self, lanes: int, limit: int | None, settling: bool) -> None:
        self.lanes = lanes
        self.limit = limit
        self.settling = settling
        self.operations: list[Operation] = []
        self.forms: list[list[Form]] = []
        self.narrowed: dict[int, int] = {}
        self.factor_weight = 1
        self.reduction_weight = 1
        self.refreshes = 0
        self.terms: list[int] = []

    def weight(self, value: int) -> int:
        return max(sum(map(abs, form.values())) for form in self.forms[value])

    def lane_forms(self, op: str, args: tuple[int, ...], data: Any) -> list[Form]:
        if self.limit is None:
            return [{}]
        operands = [self.forms[arg] for arg in args]
        if op in ("add", "sub"):
            return [_combine(a, b, 1 if op == "add" else -1) for a, b in zip(*operands)]
        if op == "neg":
            return [_combine({}, a, -1) for a in operands[0]]
        if op in ("mul", "square"):
            return [_multiply(a, b) for a, b in zip(operands[0], operands[-1])]
        if op == "shuffle":
            return [(operands[0] + operands[1])[lane] for lane in data]
        first = len(self.operations) * self.lanes
        return [{first + lane: 1} for lane in range(self.lanes)]

    def emit(self, op: str, *args: int, data: Any = None, wide: bool = False) -> int:
        self.forms.append(self.lane_forms(op, args, data))
        self.operations.append(Operation(op, args, data, wide))
        counts = [self.terms[arg] for arg in args] if wide and op not in ("mul", "square") else []
        self.terms.append(max(counts) if op == "shuffle" and counts else sum(counts) or 1)
        return len(self.operations) - 1

    def constant(self, value: int) -> int:
        return self.emit("constant", data=(Fraction(value),) * self.lanes)

    def is_wide(self, value: int) -> bool:
        return self.operations[value].wide

    def narrow(self, value: int) -> int:
        if not self.is_wide(value):
            return value
        if value not in self.narrowed:
            self.reduction_weight = max(self.reduction_weight, self.weight(value))
            self.narrowed[value] = self.emit("reduce", value)
        return self.narrowed[value]

    def product(self, *factors: int) -> int:
        a, b = self.narrow(factors[0]), self.narrow(factors[-1])
        if a == b:  # the layer doubles one factor of a square
            self.factor_weight = max(self.factor_weight, 2 * self.weight(a))
            return self.emit("square", a, wide=True)
        self.factor_weight = max(self.factor_weight, self.weight(a), self.weight(b))
        return self.emit("mul", a, b, wide=True)

    def widen(self, value: int) -> int:
        operation = self.operations[value]
        if operation.wide:
            return value
        if operation.op == "constant":
            return self.emit("constant", data=operation.data, wide=True)
        return self.product(value, self.constant(1))

    def refresh(self, value: int) -> int:
        """A reduced value for the same residue."""
        self.refreshes += 1
        return self.settle(value) if self.settling else self.narrow(self.widen(value))

    def bounded(self, value: int) -> int:
        """The value, refreshed if a further sum could make it too heavy."""
        if self.limit is None:
            return value
        limit = 4 * self.limit**2 if self.is_wide(value) else self.limit
        return self.refresh(value) if self.weight(value) > limit else value

    def linear(self, op: str, *operands: int, data: Any = None) -> int:
        operands = tuple(map(self.bounded, operands))
        wide = [value for value in operands if self.is_wide(value)]
        if wide and len(wide) < len(operands):
            # A narrow sum of limbs needs a refresh, and widening any but a constant a product.
            has_constant = any(self.operations[value].op == "constant" for value in operands)
            is_cheap = self.limit is None or (self.settling and not has_constant)
            if is_cheap or wide[0] in self.narrowed:
                operands = tuple(map(self.narrow, operands))
            else:
                operands = tuple(map(self.widen, operands))
        return self.emit(op, *operands, data=data, wide=self.is_wide(operands[0]))

    def scale(self, value: int, factor: int) -> int:
        if abs(factor) > _LARGEST_SUMMED_FACTOR:
            return self.product(value, self.constant(factor))
        total = value
        for bit in f"{abs(factor):b}"[1:]:
            total = self.linear("add", total, total)
            if bit == "1":
                total = self.linear("add", total, value)
        return self.linear("neg", total) if factor < 0 else total

    def reduced(self, value: int) -> int:
        value = self.narrow(value)
        return self.refresh(value) if self.weight(value) > 1 else value

    def settle(self, value: int) -> int:
        if self.is_wide(value) or self.limit is None:
            return self.narrow(value)
        self.factor_weight = max(self.factor_weight, self.weight(value))
        return self.emit("settle", value)

    def step(self, step: Step, args: list[int]) -> int:
        if step.op in ("input", "constant"):
            return self.emit(step.op, data=step.data)
        if step.op in ("mul", "square"):
            return self.product(*args)
        if step.op == "scale":
            return self.scale(args[0], step.data)
        if step.op == "settle":
            return self.settle(args[0])
        if step.op == "invert":
            return self.emit("invert", self.reduced(args[0]))
        return self.linear(step.op, *args, data=step.data)


@lru_cache(maxsize=256)
def lower(
    program: Program, limit: int | None, loose: bool = False, settling: bool = False
) -> Lowered:
    """Lower a program whose inputs are reduced.

    `limit` is None for a layer that corrects every sum. Otherwise a narrow value is refreshed
    before a sum once its weight exceeds `limit`, and the outputs are reduced unless `loose`. A
    refresh is a product by 1 and a reduction or, with `settling`, a `settle`.
    """
    lowerer = _Lowerer(program.lanes, limit, settling)
    values: list[int] = []
    for step in program.steps:
        values.append(lowerer.step(step, [values[arg] for arg in step.args]))
    finish = lowerer.narrow if loose else lowerer.reduced
    outputs = tuple(finish(values[output]) for output in program.outputs)
    settles = any(operation.op == "settle" for operation in lowerer.operations)
    weights = Weights(
        lowerer.factor_weight, lowerer.reduction_weight, max(lowerer.terms, default=1), settles
    )
    return Lowered(tuple(lowerer.operations), outputs, weights, lowerer.refreshes)
