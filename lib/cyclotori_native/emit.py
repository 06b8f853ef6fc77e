"""Write a lowered program as a C function on the prime-field layer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby

from cyclotori_native.layouts import Layout
from cyclotori_native.lowering import Lowered, Operation

Constants = list[tuple[Fraction, ...]]
Operations = dict[int, Operation]

_LINEAR = {"add": "{} + {}", "sub": "{} - {}", "neg": "-{}", "shuffle": "limb_shuffle({}, {}, {})"}
_MOST_REORDERED = 200  # in a longer routine, a new order would keep too many values alive
_MOST_SUMS_IN_A_LOOP = 64


def _fuse(operations: Operations) -> Operations:
    """Merge each product into the sum that is its only use, as `mul_add`."""
    fused = dict(operations)
    uses = Counter(arg for operation in operations.values() for arg in operation.args)
    for position, operation in operations.items():
        if operation.op == "add":
            for other, term in (operation.args, operation.args[::-1]):
                if uses[term] == 1 and fused[term].op == "mul":
                    fused[position] = Operation(
                        "mul_add", (other, *fused.pop(term).args), None, True
                    )
                    break
    return fused


def _by_stage(operations: Operations) -> Operations:
    """Order by depth in products and reductions. Neighbouring products are then independent, so
    they overlap in the processor, and sums gather in runs."""
    stage: dict[int, int] = {}
    for position, operation in operations.items():
        ready = max((stage[arg] for arg in operation.args), default=0)
        # Sums take the even stages, and share them; the rest take the odd ones.
        is_sum = operation.op in _LINEAR or not operation.args
        stage[position] = ready + ready % 2 + (not is_sum)
    return dict(sorted(operations.items(), key=lambda item: (stage[item[0]], item[1].wide)))


def _runs(operations: Operations, lazy: bool) -> Iterator[Operations]:
    """Single operations or, on signed limbs, runs of sums that can share one loop over the
    limbs."""

    def kind(item: tuple[int, Operation]) -> object:
        return ("sums", item[1].wide) if lazy and item[1].op in _LINEAR else item[0]

    for _, items in groupby((item for item in operations.items() if item[1].args), kind):
        run = list(items)
        for at in range(0, len(run), _MOST_SUMS_IN_A_LOOP):
            yield dict(run[at : at + _MOST_SUMS_IN_A_LOOP])


class Body:
    """The statements of one routine, with temporaries that are reused once they are dead.

    The routine is `int name(fp *r, const fp *a0, const fp *a1, ..., const ct_field *field)`, with
    one pointer for each entry of `arguments`, which counts the inputs behind it. r may overlap any
    of them. New constants are appended to `constants`.
    """

    def __init__(
        self, lowered: Lowered, arguments: Sequence[int], constants: Constants, layout: Layout
    ) -> None:
        self.arguments = arguments
        self.statements: list[str] = []
        self.counts = {"t": 0, "w": 0}
        self._free: dict[str, list[str]] = {"t": [], "w": []}
        self._names: dict[int, str] = {}
        self._outputs = lowered.outputs

        operations = dict(enumerate(lowered.operations))
        if layout.is_lazy:
            operations = _fuse(operations)
        if len(operations) <= _MOST_REORDERED and not layout.is_short:
            operations = _by_stage(operations)
        runs = list(_runs(operations, layout.is_lazy))
        last_use = {
            arg: time for time, run in enumerate(runs) for op in run.values() for arg in op.args
        }
        last_use |= dict.fromkeys(lowered.outputs, len(runs))
        inputs = [position for position, op in operations.items() if op.op == "input"]
        inputs_read = max((last_use.get(position, 0) for position in inputs), default=0)

        for position, operation in operations.items():
            if operation.op == "input":
                self._names[position] = self._input(operation.data)
            elif operation.op == "constant":
                if operation.data not in constants:
                    constants.append(operation.data)
                table = "wide_constant" if operation.wide else "constant"
                self._names[position] = f"field->{table}[{constants.index(operation.data)}]"

        for time, run in enumerate(runs):
            # A run reads all its operands before it writes, so its results may take their places.
            for arg in dict.fromkeys(
                arg for op in run.values() for arg in op.args if arg not in run
            ):
                if last_use[arg] == time and (pool := self._names[arg][0]) in self._free:
                    self._free[pool].append(self._names[arg])
            kept = [position for position in run if last_use[position] > time]
            for position in kept:
                self._names[position] = self._place(position, run[position], time >= inputs_read)
            is_loop = layout.is_lazy and run[kept[0]].op in _LINEAR
            self.statements.append(self._loop(run, kept) if is_loop else self._call(*run.popitem()))

        for position in inputs:
            if position in lowered.outputs:
                source, self._names[position] = self._names[position], self._temporary("t")
                self.statements.append(f"{self._names[position]} = {source};")
        for index, position in enumerate(lowered.outputs):
            if self._names[position] != f"r[{index}]":
                self.statements.append(f"r[{index}] = {self._names[position]};")

    def _temporary(self, pool: str) -> str:
        if self._free[pool]:
            return self._free[pool].pop()
        self.counts[pool] += 1
        return f"{pool}[{self.counts[pool] - 1}]"

    def _place(self, position: int, operation: Operation, inputs_are_read: bool) -> str:
        if inputs_are_read and position in self._outputs:
            return f"r[{self._outputs.index(position)}]"
        return self._temporary("w" if operation.wide else "t")

    def _input(self, number: int) -> str:
        ends = list(accumulate(self.arguments))
        group = next(group for group, end in enumerate(ends) if number < end)
        return f"a{group}[{number - ends[group] + self.arguments[group]}]"

    def _call(self, position: int, operation: Operation) -> str:
        pointers = ", ".join(f"&{self._names[value]}" for value in (position, *operation.args))
        if operation.op == "invert":
            return f"status |= fp_invert({pointers}, field);"
        return f"{'fpw' if operation.wide else 'fp'}_{operation.op}({pointers}, &field->modulus);"

    def _loop(self, run: Operations, kept: list[int]) -> str:
        unit = "column" if run[kept[0]].wide else "limb"
        lines = []
        for position, (op, args, data, _) in run.items():
            operands = [
                f"x{arg}" if arg in run else f"{self._names[arg]}.{unit}[i]" for arg in args
            ]
            # A vector of three lanes has room for four, and one of six for eight.
            lanes = ", ".join(str(i + i // len(data) * len(data) // 3) for i in data or ())
            lines.append(f"const {unit} x{position} = {_LINEAR[op].format(*operands, lanes)};")
        lines += [f"{self._names[position]}.{unit}[i] = x{position};" for position in kept]
        header = f"CT_SUMS for (int i = 0; i < CT_{unit.upper()}S; i++) {{"
        return "\n        ".join([header, *lines]) + "\n    }"

    def function(self, name: str, block_size: int) -> str:
        """The C text. A long body is cut into functions of `block_size` statements."""
        inputs = [f"a{group}" for group in range(len(self.arguments))]
        parameters = ["fp *r", *(f"const fp *{a}" for a in inputs), "const ct_field *field"]

        def define(name: str, parameters: list[str], lines: list[str]) -> str:
            signature = ", ".join(f"CT_UNUSED {parameter}" for parameter in parameters)
            body = ["int status = CT_OK;", *lines, "return status;"]
            indented = "".join(f"    {line}\n" for line in body)
            return f"\nCT_CALLED int {name}({signature})\n{{\n{indented}}}\n"

        text, lines = "", self.statements
        if len(lines) > block_size:
            blocks = [lines[at : at + block_size] for at in range(0, len(lines), block_size)]
            passed = ", ".join(["r", *inputs, "field", "t", "w"])
            lines = [f"status |= {name}_{i}({passed});" for i in range(len(blocks))]
            for i, block in enumerate(blocks):
                text += define(f"{name}_{i}", [*parameters, "fp *t", "fpw *w"], block)
        declarations = [
            f"CT_UNUSED {kind} {pool}[{max(1, self.counts[pool])}];"
            for kind, pool in (("fp", "t"), ("fpw", "w"))
        ]
        return text + define(name, parameters, declarations + lines)
