"""Emit the operations of words.h in x86-64 assembly, with mulx, adcx and adox.

N running words live in r8, r9, and so on. A row of a product has two carry chains: adox adds the
low halves of its products, and adcx the high halves. rdx holds the row's multiplier, and rax and
rbx the low and the high half of one product. The bounds and the aliasing are those of words.h.
"""

MOST_WORDS = 8

_LOW, _HIGH, _MULTIPLIER = "%%rax", "%%rbx", "%%rdx"
_POINTER_REGISTERS = {"r": "D", "a": "S", "b": "c", "m": "d"}


def _word(pointer: str, index: int) -> str:
    return f"{8 * index}(%[{pointer}])"


def _chain(first: str, later: str, registers: list[str], pointer: str, at: int = 0) -> list[str]:
    """registers = registers (op) memory; the lowest word uses `first`, and the others `later`."""
    return [
        f"{later if i else first} {_word(pointer, at + i)}, {register}"
        for i, register in enumerate(registers)
    ]


def _store(registers: list[str], at: int = 0) -> list[str]:
    return [f"mov {register}, {_word('r', at + i)}" for i, register in enumerate(registers)]


def _store_sum(registers: list[str], modulus: str, at: int = 0) -> list[str]:
    """Store the registers, which with the carry flag are below 2p, modulo p."""
    return [
        "mov $0, %%eax",
        "adc $0, %%eax",
        *_store(registers, at),
        *_chain("sub", "sbb", registers, modulus),
        "sbb $0, %%rax",
        *_chain("cmovc", "cmovc", registers, "r", at),
        *_store(registers, at),
    ]


def _store_difference(registers: list[str], modulus: str, at: int = 0) -> list[str]:
    """Store the registers, plus p if the carry flag shows a borrow."""
    return [
        "sbb %%rax, %%rax",
        *_store(registers, at),
        *_chain("add", "adc", registers, modulus),
        "test %%rax, %%rax",
        *_chain("cmovz", "cmovz", registers, "r", at),
        *_store(registers, at),
    ]


def _first_row(window: list[str], top: str, sources: list[str], done: str) -> list[str]:
    """(window, top) = multiplier * sources. `done` gets window[0], whose register may be `top`."""
    targets = [*window[1:], top]
    lines = [f"mulx {sources[0]}, {_LOW}, {targets[0]}", f"mov {_LOW}, {done}"]
    for j, source in enumerate(sources[1:]):
        lines.append(f"mulx {source}, {_LOW}, {targets[j + 1]}")
        lines.append(f"{'adc' if j else 'add'} {_LOW}, {targets[j]}")
    return [*lines, f"adc $0, {top}"] if len(sources) > 1 else lines


def _row(window: list[str], top: str, sources: list[str], done: str | None = None) -> list[str]:
    """(window, top) = window + multiplier * sources, with `done` and `top` as above."""
    lines = ["xor %%eax, %%eax"]
    for j, (register, source) in enumerate(zip(window, sources)):
        if j:
            lines.append(f"adcx {_HIGH}, {register}")
        lines.append(f"mulx {source}, {_LOW}, {top if j == len(sources) - 1 else _HIGH}")
        lines.append(f"adox {_LOW}, {register}")
        if j == 0 and done:
            lines.append(f"mov {register}, {done}")
    return [*lines, "mov $0, %%eax", f"adcx {_LOW}, {top}", f"adox {_LOW}, {top}"]


def _rotated(registers: list[str], by: int) -> list[str]:
    by %= len(registers)
    return registers[by:] + registers[:by]


def _product(registers: list[str]) -> list[str]:
    n = len(registers)
    sources = [_word("b", j) for j in range(n)]
    lines = []
    for i in range(n):
        window = _rotated(registers, i)
        lines.append(f"mov {_word('a', i)}, {_MULTIPLIER}")
        lines += (_row if i else _first_row)(window, window[0], sources, _word("r", i))
    return lines + _store(registers, n)


def _square(registers: list[str]) -> list[str]:
    """Sum the products a[i] a[j] for i < j into r; then double them and add the squares."""
    n = len(registers)
    lines = []
    for i in range(n - 1):
        # Word k of the sum lives in register k mod n. This row completes words 2i + 1 and 2i + 2.
        sources = [_word("a", j) for j in range(i + 1, n)]
        *window, top = _rotated(registers, 2 * i + 1)[: len(sources) + 1]
        lines.append(f"mov {_word('a', i)}, {_MULTIPLIER}")
        lines += (_row if i else _first_row)(window, top, sources, _word("r", 2 * i + 1))
        lines += _store([[*window, top][1]], 2 * i + 2)
    lines.append("xor %%eax, %%eax")
    for i in range(n):
        lines += [f"mov {_word('a', i)}, {_MULTIPLIER}", f"mulx {_MULTIPLIER}, {_LOW}, {_HIGH}"]
        for k, register, half in zip((2 * i, 2 * i + 1), registers, (_LOW, _HIGH)):
            lines.append(f"mov {_word('r', k) if 0 < k < 2 * n - 1 else '$0'}, {register}")
            lines += [f"adcx {register}, {register}", f"adox {half}, {register}"]
            lines += _store([register], k)
    return lines


def _reduction(registers: list[str]) -> list[str]:
    """Montgomery's reduction of a by the modulus b, whose word n is -1/p."""
    n = len(registers)
    sources = [_word("b", j) for j in range(n)]
    lines = _chain("mov", "mov", registers, "a")
    for i in range(n):
        window = _rotated(registers, i)
        lines += [f"mov {window[0]}, {_MULTIPLIER}", f"imul {_word('b', n)}, {_MULTIPLIER}"]
        lines += _row(window, window[0], sources)
    return lines + _chain("add", "adc", registers, "a", n) + _store_sum(registers, "b")


def _sum(registers: list[str], subtract: bool, wide: bool) -> list[str]:
    first, later = ("sub", "sbb") if subtract else ("add", "adc")
    at = len(registers) if wide else 0
    lines = _chain("mov", "mov", registers, "a") + _chain(first, later, registers, "b")
    if wide:
        lines += _store(registers)
        lines += _chain("mov", "mov", registers, "a", at) + _chain(later, later, registers, "b", at)
    return lines + (_store_difference if subtract else _store_sum)(registers, "m", at)


def _function(signature: str, pointers: dict[str, str], lines: list[str], count: int) -> str:
    operands = ", ".join(
        f'[{name}] "{_POINTER_REGISTERS[name]}"({value})' for name, value in pointers.items()
    )
    scratch = ["rax"] if "m" in pointers else ["rax", "rbx", "rdx"]
    clobbers = [*scratch, *(f"r{8 + i}" for i in range(count)), "cc", "memory"]
    body = "".join(f'        "{line}\\n"\n' for line in lines)
    clobbered = ", ".join(f'"{name}"' for name in clobbers)
    return (
        f"\nCT_CALLED void {signature}, CT_UNUSED const ct_modulus *m)\n"
        f"{{\n    __asm__ volatile(\n{body}        :\n"
        f"        : {operands}\n        : {clobbered});\n}}\n"
    )


def operations(count: int) -> str:
    """C functions for residues of `count` words, 2 <= count <= MOST_WORDS."""
    registers = [f"%%r{8 + i}" for i in range(count)]
    r_a = {"r": "r", "a": "a"}
    functions = [
        ("fpw_mul(fpw *r, const fp *a, const fp *b", r_a | {"b": "b"}, _product(registers)),
        ("fpw_square(fpw *r, const fp *a", r_a, _square(registers)),
        ("fp_reduce(fp *r, const fpw *a", r_a | {"b": "m"}, _reduction(registers)),
    ]
    for kind in ("fp", "fpw"):
        for op in ("add", "sub"):
            signature = f"{kind}_{op}({kind} *r, const {kind} *a, const {kind} *b"
            lines = _sum(registers, subtract=op == "sub", wide=kind == "fpw")
            functions.append((signature, r_a | {"b": "b", "m": "m"}, lines))
    return "".join(_function(*function, count) for function in functions)
