"""One method of raising to a power, bound to one arithmetic. Exponents lie in [0, order)."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import reduce
from typing import Any

from cyclotori.exponents import powers
from cyclotori.exponents.methods import Method, Methods
from cyclotori.fields.arithmetic import LONGEST_CALL_NS, Arithmetic, KernelArithmetic, product_ns
from cyclotori.support.progress import Progress
from cyclotori_native import cpu
from cyclotori_native.kernel import Call, to_words
from cyclotori_native.plan import Plan, PlanHeader, bind

_BATCH_CALL_NS = 2e7
_MOST_BASES = 32  # in one multiple power; more would only push the tables out of the cache
_TABLE_BYTES = 1 << 20


def _chunks(size: int, *columns: Sequence[Any]) -> Iterator[tuple[Sequence[Any], ...]]:
    for at in range(0, len(columns[0]), size):
        yield tuple(column[at : at + size] for column in columns)


class Exponentiator:
    """The reference algorithms, on the arithmetic's products."""

    def __init__(self, arithmetic: Arithmetic, method: Method) -> None:
        self.arithmetic = arithmetic
        self.method = method
        self.bases_per_call = _MOST_BASES

    def _multi_power(self, bases: Sequence[Any], exponents: Sequence[int]) -> Any:
        return powers.multi_power(self.arithmetic, self.method, bases, exponents)

    def _batches(self, bases: Sequence[Any], exponents: Sequence[int]) -> Iterator[list[Any]]:
        return ([self.power(base, e)] for base, e in zip(bases, exponents))

    def power(self, base: Any, exponent: int) -> Any:
        return self._multi_power([base], [exponent])

    def multi_power(self, bases: Sequence[Any], exponents: Sequence[int]) -> Any:
        products = []
        with Progress("a multiple power", len(bases), "bases") as progress:
            for chunk in _chunks(self.bases_per_call, bases, exponents):
                products.append(self._multi_power(*chunk))
                progress.advance(len(chunk[0]))
        return reduce(self.arithmetic.multiply, products) if products else self.arithmetic.one

    def powers(self, bases: Sequence[Any], exponents: Sequence[int]) -> list[Any]:
        results: list[Any] = []
        with Progress("a batch", len(bases), "powers") as progress:
            for batch in self._batches(bases, exponents):
                results += batch
                progress.advance(len(batch))
        return results

    def _fixed_method(self, element_bytes: int) -> Method:
        """The widest digits, up to 8 bits, whose table stays in the processor's cache."""
        for width in range(8, 0, -1):
            method = replace(self.method, width=width)
            entries = powers.fixed_rows(method) * powers.fixed_row_size(method)
            if entries * element_bytes <= _TABLE_BYTES:
                break
        return method

    def fixed_base(self, base: Any) -> Callable[[int], Any]:
        arithmetic = self.arithmetic
        method = self._fixed_method(1024 + arithmetic.degree * arithmetic.p.bit_length() // 8)
        table = powers.fixed_table(arithmetic, method, base)
        return lambda e: powers.fixed_power(arithmetic, method, table, e)


def _plan(arithmetic: KernelArithmetic, method: Method) -> Plan:
    split = method.split
    header = PlanHeader(
        inverse=method.inverse,
        recoding=method.recoding,
        is_signed=method.signed,
        width=method.width,
        step=split.step,
        quotient=method.quotient,
        split_kind=split.kind,
        parts=split.parts,
        exponent_words=split.exponent_words,
        part_words=split.part_words,
    )
    data = b"".join(to_words([x], words) for x, words in split.data())
    return Plan(arithmetic.kernel, arithmetic.one, header, data)


class KernelExponentiator(Exponentiator):
    """The same algorithms in C, with the splitting and the recoding."""

    arithmetic: KernelArithmetic

    def __init__(self, arithmetic: KernelArithmetic, method: Method, power_ns: float) -> None:
        super().__init__(arithmetic, method)
        self.plan = _plan(arithmetic, method)
        self.bases_per_call = max(1, min(_MOST_BASES, int(LONGEST_CALL_NS / power_ns)))
        self._batch_size = max(1, int(_BATCH_CALL_NS / power_ns))
        self._exponent_bytes = 8 * method.split.exponent_words
        self._run, self._n = bind(self.plan.kernel, "ct_multi_power", self.plan.size), 1

    def power(self, base: bytes, exponent: int) -> bytes:
        return self._run(base, exponent.to_bytes(self._exponent_bytes, "little"), self._n)

    def power_call(self, base: bytes, exponent: int) -> Call:
        """What `power` runs, for timing in C."""
        return self.plan.multi_power([base], [exponent])

    def _multi_power(self, bases: Sequence[bytes], exponents: Sequence[int]) -> bytes:
        return self.plan.multi_power(bases, exponents)()

    def _batch(self, chunk: tuple[Sequence[Any], ...]) -> list[bytes]:
        data, size = self.plan.powers(*chunk)(), self.plan.size
        return [data[at : at + size] for at in range(0, len(data), size)]

    def _batches(self, bases: Sequence[Any], exponents: Sequence[int]) -> Iterator[list[Any]]:
        cores = cpu.usable_cores()
        if len(bases) * 8 < self._batch_size:  # over before a thread would have started
            yield from map(self._batch, _chunks(self._batch_size, bases, exponents))
            return
        size = min(self._batch_size, -(-len(bases) // cores)) or 1
        pool = ThreadPoolExecutor(cores)
        try:
            yield from pool.map(self._batch, _chunks(size, bases, exponents))
        finally:
            pool.shutdown(cancel_futures=True)

    def fixed_base_calls(self, base: bytes) -> Callable[[int], Call]:
        method = self._fixed_method(self.plan.element_size())
        plan, rows = _plan(self.arithmetic, method), powers.fixed_rows(method)
        table = plan.fixed_table(base, rows, powers.fixed_row_size(method))
        return lambda e: plan.fixed_power(table, rows, e)

    def fixed_base(self, base: bytes) -> Callable[[int], bytes]:
        call = self.fixed_base_calls(base)
        return lambda e: call(e)()


class LucasExponentiator(KernelExponentiator):
    """For the kernels of T_2: single powers by a ladder on the trace, and the rest as above."""

    def __init__(self, arithmetic: KernelArithmetic, method: Method, power_ns: float) -> None:
        super().__init__(arithmetic, method, power_ns)
        self._run = bind(arithmetic.kernel, "ct_lucas_power", self.plan.size)
        self._n = method.split.exponent_words

    def power_call(self, base: bytes, exponent: int) -> Call:
        words = to_words([exponent], self._n)
        return Call(self.arithmetic.kernel, "ct_lucas_power", self.plan.size, base, words, self._n)

    def _batch(self, chunk: tuple[Sequence[Any], ...]) -> list[bytes]:
        return list(map(self.power, *chunk))


class Exponentiators:
    """A group's exponentiators, by the method's name; each is built at its first use."""

    def __init__(self, arithmetic: Arithmetic, methods: Methods) -> None:
        self._arithmetic, self._methods = arithmetic, methods
        self._built: dict[str, Exponentiator] = {}

    def __call__(self, name: str | None) -> Exponentiator:
        if (name := self._methods.name(name)) not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def _build(self, name: str) -> Exponentiator:
        """C runs the whole power, unless that could keep Ctrl-C waiting."""
        arithmetic, method = self._arithmetic, self._methods[name]
        power_ns = self._methods.order.bit_length() * product_ns(arithmetic.p, arithmetic.degree)
        if not isinstance(arithmetic, KernelArithmetic) or power_ns > LONGEST_CALL_NS:
            return Exponentiator(arithmetic, method)
        if name == "default" and hasattr(arithmetic.kernel.library, "ct_lucas_power"):
            return LucasExponentiator(arithmetic, method, power_ns)
        return KernelExponentiator(arithmetic, method, power_ns)
