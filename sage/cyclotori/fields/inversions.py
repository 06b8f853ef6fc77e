"""Three ways to invert in a field of degree above 1 (Lenstra, Section 5.3)."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from cyclotori.fields.arithmetic import Arithmetic, KernelArithmetic
from cyclotori.fields.backends import flint_arithmetic
from cyclotori.fields.circuit import Builder, Circuit, Vector
from cyclotori.support import arguments
from cyclotori_native.kernel import Call


def _by_norm(ops: Builder, x: Vector) -> Vector:
    """The product of the other conjugates, over the norm."""
    others, norm = ops.quotient(ops.constant(1), ops.load(x), len(x))
    return ops.divide(ops.store(others), norm)


def _after_the_power(ops: Builder, x: Vector, y: Vector) -> Vector:
    """From y = x^(p-2): p^t - 2 has the digit p - 2, and then t - 1 digits p - 1."""
    result = ops.load(y)
    unit = ops.multiply(result, ops.load(x))
    for i in range(1, len(x)):
        result = ops.multiply(result, unit, i)
    return ops.store(result)


class Inversions:
    """On the nonzero values of an arithmetic, given its function for powers."""

    def __init__(self, arithmetic: Arithmetic, power: Callable[[Any, int], Any]) -> None:
        self._arithmetic = arithmetic
        self._power = power

    def method(self, name: str) -> Callable[[Any], Any]:
        methods = {"norm": self._norm, "euclid": self._euclid, "power": self._by_power}
        return methods[arguments.choice(name, "the method", methods)]

    @cached_property
    def norm_circuit(self) -> Circuit:
        return Circuit(self._arithmetic, _by_norm, self._arithmetic.degree)

    @cached_property
    def power_circuit(self) -> Circuit:
        degree = self._arithmetic.degree
        return Circuit(self._arithmetic, _after_the_power, degree, degree)

    @cached_property
    def _flint(self) -> KernelArithmetic:
        return flint_arithmetic(self._arithmetic.field)

    def euclid_call(self, a: Any) -> Call:
        """FLINT's extended Euclidean algorithm, in the power basis."""
        stored = self._flint.from_coordinates(self._arithmetic.coordinates(a))
        return Call(self._flint.kernel, "ct_invert", len(stored), stored)

    def _norm(self, a: Any) -> Any:
        return self._arithmetic.from_stored(self.norm_circuit(self._arithmetic.to_stored(a)))

    def _euclid(self, a: Any) -> Any:
        if not isinstance(self._arithmetic, KernelArithmetic):
            return self._arithmetic.invert(a)
        return self._arithmetic.from_coordinates(self._flint.coordinates(self.euclid_call(a)()))

    def _by_power(self, a: Any) -> Any:
        field = self._arithmetic
        y = self._power(a, field.p - 2)
        return field.from_stored(self.power_circuit(field.to_stored(a), field.to_stored(y)))
