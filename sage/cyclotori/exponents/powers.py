"""The reference powers: groups/powers.c in Python, on any arithmetic.

They run on the `sage` back end and in fields so large that a power must be interruptible, and
they count operations.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any, Protocol

from cyclotori.exponents.methods import Method, Recoding
from cyclotori.exponents.recoding import best_width, joint_sparse_form, windows
from cyclotori.support.progress import Progress

Row = tuple[Sequence[Any], Callable[[Any], Any]]
"""Digits from the lowest, with None or 0 for no product, and the factor for each other digit."""


class Operations(Protocol):
    @property
    def one(self) -> Any: ...

    def multiply(self, a: Any, b: Any) -> Any: ...

    def square(self, a: Any) -> Any:
        """The square of an element of the group."""

    def conjugate(self, a: Any, k: int) -> Any:
        """a^(p^k), for 0 <= k < N."""


class _OperationCounter:
    """An arithmetic with no values, which counts what is asked of it."""

    one = object()

    def __init__(self) -> None:
        self.counts = {"squarings": 0, "products": 0, "conjugates": 0}

    def _count(self, operation: str, weight: int = 1) -> object:
        self.counts[operation] += weight
        return object()

    def multiply(self, a: Any, b: Any) -> object:
        return self._count("products")

    def square(self, a: Any) -> object:
        return self._count("squarings")

    def conjugate(self, a: Any, k: int) -> object:
        return self._count("conjugates", k != 0)


def _conjugate(ops: Operations, method: Method, a: Any, k: int, inverted: bool) -> Any:
    return ops.conjugate(a, (k + inverted * method.inverse) % method.degree)


def _window_rows(
    ops: Operations, method: Method, base: Any, parts: list[int], width: int
) -> list[Row]:
    odd = [base]
    if (size := 1 << width - 1 - method.signed) > 1:
        square = ops.square(base)
        while len(odd) < size:
            odd.append(ops.multiply(odd[-1], square))

    def row(i: int) -> Row:
        @cache
        def factor(digit: int) -> Any:
            return _conjugate(ops, method, odd[abs(digit) // 2], i * method.split.step, digit < 0)

        return windows(parts[i], width, method.signed), factor

    return [row(i) for i in range(len(parts))]


def _joint_row(ops: Operations, method: Method, terms: Sequence[tuple[Any, int, int]]) -> Row:
    """Shamir's trick for one or two terms (base, k, e), each standing for (base^(p^k))^e."""
    exponents = [e for _, _, e in terms]
    if method.recoding == Recoding.JOINT_SPARSE and len(terms) == 2:
        digits: Sequence[list[int]] = joint_sparse_form(*exponents)
    else:
        digits = [windows(e, method.width, method.signed) for e in (*exponents, 0)][:2]

    @cache
    def factor(column: tuple[int, int]) -> Any:
        if 0 in column:
            base, k, _ = terms[column[0] == 0]
            return _conjugate(ops, method, base, k, sum(column) < 0)
        if column[0] < 0:
            return _conjugate(ops, method, factor((1, -column[1])), 0, True)
        (x, k, _), (y, _, _) = terms
        if column[1] < 0 and method.quotient and x is y and method.split.parts % 2 == 0:
            return _conjugate(ops, method, x, k + method.quotient, False)  # Lange's remark
        return ops.multiply(factor((1, 0)), factor((0, column[1])))

    return [column if any(column) else None for column in zip_longest(*digits, fillvalue=0)], factor


def multi_power(
    ops: Operations, method: Method, bases: Sequence[Any], exponents: Sequence[int]
) -> Any:
    """The product of bases[i]^exponents[i], for exponents in [0, order)."""
    splits = [method.split(e) for e in exponents]
    if method.recoding == Recoding.WINDOWS:
        bits = sum(part.bit_length() for parts in splits for part in parts)
        width = method.width or best_width(bits // len(bases), method.signed)
        rows = [
            row for pair in zip(bases, splits) for row in _window_rows(ops, method, *pair, width)
        ]
    else:
        terms = [
            (base, i * method.split.step, part)
            for base, parts in zip(bases, splits)
            for i, part in enumerate(parts)
        ]
        rows = [_joint_row(ops, method, terms[at : at + 2]) for at in range(0, len(terms), 2)]

    length = max(len(digits) for digits, _ in rows)
    result = None
    with Progress("a power", length, "bits") as progress:
        for at in reversed(range(length)):
            if result is not None:
                result = ops.square(result)
            for digits, factor in rows:
                if at < len(digits) and digits[at]:
                    entry = factor(digits[at])
                    result = entry if result is None else ops.multiply(result, entry)
            progress.advance()
    return ops.one if result is None else result


def count_operations(method: Method, exponents: Sequence[int]) -> dict[str, int]:
    """What multi_power does for these exponents."""
    counter = _OperationCounter()
    if exponents:
        multi_power(counter, method, [object() for _ in exponents], exponents)
    return counter.counts


def fixed_rows(method: Method) -> int:
    """How many digits of method.width bits any part needs."""
    return -(-(method.split.part_bits + method.signed) // method.width)


def fixed_row_size(method: Method) -> int:
    """The largest such digit."""
    return 1 << method.width - 1 if method.signed else (1 << method.width) - 1


def fixed_table(ops: Operations, method: Method, base: Any) -> list[list[Any]]:
    """Row i holds base^(j 2^(width i)) for j = 1, 2, ..."""
    table = []
    with Progress("a table for a fixed base", fixed_rows(method), "rows") as progress:
        for _ in range(fixed_rows(method)):
            row = [base]
            while len(row) < fixed_row_size(method):
                row.append(ops.multiply(row[-1], base))
            table.append(row)
            for _ in range(method.width):
                base = ops.square(base)
            progress.advance()
    return table


def fixed_power(ops: Operations, method: Method, table: list[list[Any]], e: int) -> Any:
    result = ops.one
    for i, part in enumerate(method.split(e)):
        rest = abs(part)
        for row in table:
            digit = rest % (1 << method.width)
            digit -= (digit > len(row)) << method.width
            rest = rest - digit >> method.width
            if digit:
                k, inverted = i * method.split.step, (digit < 0) != (part < 0)
                result = ops.multiply(
                    result, _conjugate(ops, method, row[abs(digit) - 1], k, inverted)
                )
    return result
