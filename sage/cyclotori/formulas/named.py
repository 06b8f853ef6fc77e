"""Formulas that come with their statements."""

from collections.abc import Callable, Sequence
from typing import Any

from cyclotori.formulas.certificate import Certificate, common_ring
from cyclotori.formulas.formula import Formula


class NamedFormula(Formula):
    """A formula that knows its target, and the relations under which it meets it."""

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        target: Any,
        modulo: Sequence[Any] = (),
    ) -> None:
        self._target, self._modulo = list(target), list(modulo)
        super().__init__(function, common_ring(self._target).ngens(), name)

    def _found_by(self, lookup: Callable[..., Any], *arguments: Any) -> "NamedFormula":
        """It pickles as lookup(*arguments, name)."""
        self._origin = lookup, (*arguments, self._name)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._origin

    def target(self) -> list[Any]:
        """Return what the outputs are, as polynomials in the inputs."""
        return list(self._target)

    def certificate(self) -> Certificate:
        """Prove the formula."""
        return self.prove(self._target, self._modulo)
