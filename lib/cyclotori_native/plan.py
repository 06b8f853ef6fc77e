"""The entry points of groups/powers.c: products and powers in any group kernel."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cyclotori_native.cache import load_library
from cyclotori_native.kernel import (
    Call,
    Kernel,
    aligned_buffer,
    from_words,
    raise_for_status,
    to_words,
)


class PlanHeader(NamedTuple):
    """How to raise to a power; the fields are those of ct_plan and ct_split, in ct_new's order."""

    inverse: int = 0
    recoding: int = 0
    is_signed: bool = False
    width: int = 0
    step: int = 0
    quotient: int = 0
    split_kind: int = 0
    parts: int = 1
    exponent_words: int = 1
    part_words: int = 1


_PRODUCTS_ONLY = PlanHeader()


def bind(kernel: Kernel, entry: str, out_size: int) -> Callable[[Any, Any, int], bytes]:
    """An entry point as a function of (a, b, n), with the least overhead that ctypes allows."""
    function, buffer_type = kernel.entry(entry), ctypes.c_char * out_size

    def call(a: Any, b: Any, n: int) -> bytes:
        out = buffer_type()
        if status := function(kernel.context, out, a, b, n):
            raise_for_status(status)
        return out.raw

    return call


class Plan:
    """A group kernel with one method. Elements are bytes, and exponents lie in [0, order)."""

    def __init__(
        self, group: Kernel, one: bytes, header: PlanHeader = _PRODUCTS_ONLY, data: bytes = b""
    ) -> None:
        library = load_library("powers", '#include "groups/powers.c"\n')
        parameters = to_words([group.address, *header, len(data) // 8]) + one + data
        self.kernel = Kernel(library, parameters, needs=group)
        self.size = len(one)
        self.exponent_words = header.exponent_words
        self.multiply = bind(self.kernel, "ct_multiply", self.size)

    def _call(
        self, entry: str, results: int, bases: Sequence[bytes], exponents: Sequence[int]
    ) -> Call:
        words = to_words(exponents, self.exponent_words)
        return Call(self.kernel, entry, results * self.size, b"".join(bases), words, len(bases))

    def multi_power(self, bases: Sequence[bytes], exponents: Sequence[int]) -> Call:
        return self._call("ct_multi_power", 1, bases, exponents)

    def powers(self, bases: Sequence[bytes], exponents: Sequence[int]) -> Call:
        return self._call("ct_powers", len(bases), bases, exponents)

    def repeat(self, a: bytes, b: bytes | None, times: int) -> Call:
        """Square a, or multiply it by b, so many times."""
        return Call(self.kernel, "ct_repeat", self.size, a, b, times)

    def element_size(self) -> int:
        return from_words(Call(self.kernel, "ct_element_size", 8)(), 1)[0]

    def fixed_table(self, base: bytes, rows: int, row_size: int) -> Any:
        table = aligned_buffer(rows * row_size * self.element_size())
        Call(self.kernel, "ct_fixed_table", len(table), base, None, rows).write_to(table)
        return table

    def fixed_power(self, table: Any, rows: int, exponent: int) -> Call:
        words = to_words([exponent], self.exponent_words)
        return Call(self.kernel, "ct_fixed_power", self.size, table, words, rows)

    def table_of(self, elements: Sequence[bytes]) -> Any:
        table = aligned_buffer(len(elements) * self.element_size())
        Call(
            self.kernel, "ct_load_table", len(table), b"".join(elements), None, len(elements)
        ).write_to(table)
        return table

    def table_product(self, table: Any, terms: Sequence[tuple[int, int]]) -> Call:
        """The product of the table[j]^(p^k), given the (k, j)."""
        pairs = to_words(number for term in terms for number in term)
        return Call(self.kernel, "ct_table_product", self.size, table, pairs, len(terms))
