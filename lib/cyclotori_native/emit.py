"""Write a lowered program as a C function on the prime-field layer."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from cyclotori_native.lowering import Lowered, Operation

Constants = list[tuple[Fraction, ...]]


def _fuse(lowered: Lowered) -> dict[int, Operation]:
    """Merge each product into the sum that is its only use, as `mul_add`."""
    operations = dict(enumerate(lowered.operations))
    uses = Counter(arg for operation in lowered.operations for arg in operation.args)
    for position, operation in enumerate(lowered.operations):
        if operation.op == "add":
            for other, term in (operation.args, operation.args[::-1]):
                if uses[term] == 1 and operations[term].op == "mul":
                    args = (other, *operations.pop(term).args)
                    operations[position] = Operation("mul_add", args, None, True)
                    break
    return operations


def _statement(operation: Operation, target: str, operands: Sequence[str]) -> str:
    pointers = ", ".join(f"&{name}" for name in (target, *operands))
    function = f"{'fpw' if operation.wide else 'fp'}_{operation.op}"
    if operation.op == "invert":
        return f"status |= fp_invert({pointers}, field);"
    if operation.op == "shuffle":
        lanes = ", ".join(str(lane + lane // 3) for lane in operation.data)
        return f"{function}({pointers}, {lanes});"
    return f"{function}({pointers}, &field->modulus);"


class Body:
    """The statements of one routine, with temporaries that are reused once they are dead.

    The routine is `int name(fp *r, const fp *a0, const fp *a1, ..., const ct_field *field)`, with
    one pointer for each entry of `arguments`, which counts the inputs behind it. r may overlap any
    of them. New constants are appended to `constants`.
    """

    def __init__(
        self, lowered: Lowered, arguments: Sequence[int], constants: Constants, fuse: bool
    ) -> None:
        self.arguments = arguments
        self.statements: list[str] = []
        self.counts = {"t": 0, "w": 0}
        operations = _fuse(lowered) if fuse else dict(enumerate(lowered.operations))
        last_use = {arg: position for position, op in operations.items() for arg in op.args}
        last_use |= dict.fromkeys(lowered.outputs, len(lowered.operations))
        # An output is computed in place once no later statement reads an input.
        inputs = [position for position, op in operations.items() if op.op == "input"]
        inputs_read = max((last_use.get(position, 0) for position in inputs), default=0)

        names: dict[int, str] = {}
        free: dict[str, list[str]] = {"t": [], "w": []}
        for position, operation in operations.items():
            if operation.op == "input":
                names[position] = self._input(operation.data)
                continue
            if operation.op == "constant":
                if operation.data not in constants:
                    constants.append(operation.data)
                table = "wide_constant" if operation.wide else "constant"
                names[position] = f"field->{table}[{constants.index(operation.data)}]"
                continue
            operands = [names[arg] for arg in operation.args]
            for arg in dict.fromkeys(operation.args):
                if last_use[arg] == position and names[arg][0] in free:
                    free[names[arg][0]].append(names[arg])
            if position in lowered.outputs and position >= inputs_read:
                names[position] = f"r[{lowered.outputs.index(position)}]"
            else:
                pool = "w" if operation.wide else "t"
                names[position] = free[pool].pop() if free[pool] else self._temporary(pool)
            self.statements.append(_statement(operation, names[position], operands))

        for position in inputs:
            if position in lowered.outputs:
                source, names[position] = names[position], self._temporary("t")
                self.statements.append(f"{names[position]} = {source};")
        for index, position in enumerate(lowered.outputs):
            if names[position] != f"r[{index}]":
                self.statements.append(f"r[{index}] = {names[position]};")

    def _temporary(self, pool: str) -> str:
        self.counts[pool] += 1
        return f"{pool}[{self.counts[pool] - 1}]"

    def _input(self, number: int) -> str:
        ends = list(accumulate(self.arguments))
        group = next(group for group, end in enumerate(ends) if number < end)
        return f"a{group}[{number - ends[group] + self.arguments[group]}]"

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
