"""T_12(F_p), the cyclotomic subgroup, inside a tower."""

from functools import cached_property
from typing import Any, ClassVar

from sage.misc.cachefunc import cached_method
from sage.rings.integer import Integer
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.backends import best_arithmetic, generated_arithmetic
from cyclotori.fields.default_field import field_with_modulus
from cyclotori.formulas.recipes import dodecic_recipes
from cyclotori.pairing.charts import KarabinaChart, NormOneChart, TowerChart
from cyclotori.pairing.curves import Tower
from cyclotori.tori.element import GroupElement
from cyclotori.tori.theta import Rational, Theta
from cyclotori.tori.torus import Subgroup, Torus
from cyclotori_native import cpu

_MOST_TUNED_WEIGHT = (
    64  # of a product by beta and by xi; past it, sums need reductions of their own
)


class TowerElement(GroupElement):
    """An element of a target group, or of its cyclotomic subgroup."""

    def coefficients(self) -> list[Any]:
        """Return the twelve integers `c`, of which `c[6i + 2j + k]` multiplies `w^i v^j u^k`."""
        return self._group._torus._coefficients(self._value)


class TowerTorus(Torus):
    """Its default field is F_p[w], so everything that a torus stores is in the tower."""

    Element = TowerElement
    _chart_lengths: ClassVar[dict[str, int | None]] = {
        "default": None,
        "gnark": NormOneChart.length,
        "karabina": KarabinaChart.length,
    }

    @staticmethod
    def __classcall__(cls: type, tower: Tower) -> "TowerTorus":  # type: ignore[override]
        return UniqueRepresentation.__classcall__(cls, tower, cpu.requested_backend())

    def __init__(self, tower: Tower, _backend: str | None) -> None:
        self._tower = tower
        Torus.__init__(self, 12, tower.p, None, _backend)

    def __reduce__(self) -> tuple[Any, ...]:
        return TowerTorus, (self._tower,)

    def _repr_(self) -> str:
        tower = self._tower
        return f"{Torus._repr_(self)} in the tower with beta = {tower.beta}, xi = {tower.xi}"

    def _model_numbers(self) -> tuple[int, ...]:
        return tuple(c % self._p for c in (self._tower.beta, *self._tower.xi))

    @cached_property
    def _default_field(self) -> Any:
        return field_with_modulus(self._p, self._tower.modulus, "w")

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        tower = self._tower
        (x, y), beta = tower.xi, abs(tower.beta)

        def tuned(backend: str) -> Arithmetic | None:
            if (1 + abs(x) + beta * abs(y)) * (1 + beta) > _MOST_TUNED_WEIGHT:
                return None
            constants = tuple(map(tower.frobenius_constants, range(12)))
            recipes = dodecic_recipes(tower.beta, tower.xi, constants, backend)
            return generated_arithmetic(self._default_field, backend, recipes, tower)

        return best_arithmetic(self._default_field, self._requested_backend, tuned)

    def _coefficients(self, value: Any) -> list[Any]:
        return list(map(Integer, self._tower.coefficients(self._arithmetic.coordinates(value))))

    @cached_method
    def _theta(self, method: str | None) -> Theta:
        if method is None:
            return Rational(TowerChart(self._arithmetic, self._tower))
        chart: Any = NormOneChart if method == "gnark" else KarabinaChart
        return Rational(chart(self._arithmetic, self._tower, self._holds))

    def _subgroup(self, l: int) -> Any:
        self._known_divisors.add(l)
        return self._targets.get(l) or TowerSubgroup(self, l)

    @cached_property
    def _targets(self) -> dict[int, Any]:
        return {}


class TowerSubgroup(Subgroup):
    Element = TowerElement
