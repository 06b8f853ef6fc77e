"""Multiplication in a Sage field F_{p^N}, on Sage or on a kernel.

An arithmetic works on *values*, which are unique for each field element, hashable, and otherwise
opaque. If the arithmetic was chosen for a torus, `square` may assume that its operand lies in it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from cyclotori.fields.default_field import coordinates, from_coordinates
from cyclotori_native.kernel import Kernel, from_words, to_words, word_count
from cyclotori_native.plan import Plan

LONGEST_CALL_NS = 5e8  # Ctrl-C waits for the call that is running


def product_ns(p: int, degree: int) -> float:
    """A generous guess at the time of one product in C."""
    return 50 + 10 * (degree * word_count(p)) ** 1.6


class Arithmetic(ABC):
    backend: str

    def __init__(self, field: Any) -> None:
        self.field = field
        self.p, self.degree = int(field.characteristic()), int(field.degree())
        self.words = word_count(self.p)

    @cached_property
    def one(self) -> Any:
        return self.from_coordinates([1] + [0] * (self.degree - 1))

    @abstractmethod
    def from_coordinates(self, vector: Sequence[int]) -> Any:
        """The value with these coordinates, each in [0, p), in the field's power basis."""

    @abstractmethod
    def coordinates(self, a: Any) -> list[int]: ...

    @abstractmethod
    def multiply(self, a: Any, b: Any, k: int = 0) -> Any:
        """a b^(p^k), for 0 <= k < N."""

    def square(self, a: Any) -> Any:
        return self.multiply(a, a)

    def conjugate(self, a: Any, k: int) -> Any:
        return self.multiply(self.one, a, k) if k else a

    def encode(self, x: Any) -> Any:
        return self.from_coordinates(coordinates(x))

    def decode(self, a: Any) -> Any:
        return from_coordinates(self.field, self.coordinates(a))

    def to_stored(self, a: Any) -> bytes:
        """The value's coordinates in `basis`, as words."""
        return to_words(self.coordinates(a), self.words)

    def from_stored(self, data: bytes) -> Any:
        return self.from_coordinates(from_words(data, self.words))

    def model(self, x: Any) -> list[int]:
        """The coordinates in `basis` of a field element or an integer."""
        return from_words(self.to_stored(self.encode(self.field(x))), self.words)

    @cached_property
    def basis(self) -> list[Any]:
        """The field elements whose coefficients a stored element lists."""
        units = ([int(i == j) for j in range(self.degree)] for i in range(self.degree))
        return [self.decode(self.from_stored(to_words(unit, self.words))) for unit in units]

    def invert(self, a: Any) -> Any:
        """The inverse of any nonzero element of the field."""
        return self.encode(~self.decode(a))

    def frobenius_product(self, a: Any, exponents: Sequence[int], step: int) -> Any:
        """a^f(p^step), where f has these small coefficients, of which the negative count as 0."""
        result = self.one
        for exponent in reversed(exponents):
            result = self.multiply(a if exponent > 0 else self.one, result, step % self.degree)
            for _ in range(exponent - 1):
                result = self.multiply(result, a)
        return result


class SageArithmetic(Arithmetic):
    """Values are elements of the field."""

    backend = "sage"

    def from_coordinates(self, vector: Sequence[int]) -> Any:
        return from_coordinates(self.field, vector)

    def coordinates(self, a: Any) -> list[int]:
        return coordinates(a)

    def multiply(self, a: Any, b: Any, k: int = 0) -> Any:
        return a * (b.frobenius(k) if k else b)


class StoredArithmetic(Arithmetic):
    """Values are stored vectors. `change` takes their coordinates to the field's, if they
    differ."""

    def __init__(self, field: Any, change: Any = None) -> None:
        super().__init__(field)
        self._change = change

    def from_coordinates(self, vector: Sequence[int]) -> bytes:
        return to_words(self._change.preimage(vector) if self._change else vector, self.words)

    def coordinates(self, a: bytes) -> list[int]:
        vector = from_words(a, self.words)
        return self._change(vector) if self._change else vector

    def to_stored(self, a: bytes) -> bytes:
        return a

    def from_stored(self, data: bytes) -> bytes:
        return data


class KernelArithmetic(StoredArithmetic):
    """Values are the stored form of groups/group.h, as bytes."""

    def __init__(self, field: Any, backend: str, kernel: Kernel, change: Any = None) -> None:
        super().__init__(field, change)
        self.backend = backend
        self.kernel = kernel
        self.plan = Plan(kernel, self.one)

    def multiply(self, a: bytes, b: bytes, k: int = 0) -> bytes:
        return self.plan.multiply(a, b, k)

    def square(self, a: bytes) -> bytes:
        return self.plan.repeat(a, None, 1)()
