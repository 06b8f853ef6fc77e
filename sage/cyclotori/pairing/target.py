"""The target group of a pairing."""

from functools import cached_property
from typing import Any

from sage.rings.integer import Integer
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.exponents.recoding import windows
from cyclotori.fields.circuit import Builder, Circuit, Register, Vector
from cyclotori.formulas.named import NamedFormula
from cyclotori.formulas.pairing_statements import tower_formulas
from cyclotori.pairing.curves import NAMED, Curve, make_curve
from cyclotori.pairing.layouts import LAYOUTS
from cyclotori.pairing.torus import TowerElement, TowerSubgroup, TowerTorus
from cyclotori.pairing.vectors import make_vectors
from cyclotori.security.estimates import Security, estimate_group
from cyclotori.support import arguments
from cyclotori.support.wire import as_bytes
from cyclotori.tori.charts import MissingPoint
from cyclotori.tori.element import GroupElement
from cyclotori_native.kernel import from_words, to_words


def target_group(family: str, seed: Any, beta: Any = None, xi: Any = None) -> "TargetGroup":
    curve = make_curve(family, seed, beta, xi)
    torus: Any = TowerTorus(curve.tower)  # type: ignore[call-arg]
    return UniqueRepresentation.__classcall__(TargetGroup, torus, curve)


class TargetGroup(TowerSubgroup):
    r"""
    The subgroup of order `r` in `T_{12}(F_p)` where a BN or BLS12 pairing takes its values.

    ``name`` is ``"BLS12-381"``, ``"BLS12-377"``, ``"BN254"`` or ``"BN462"``; :meth:`bn` and
    :meth:`bls12` take any seed. The tower has `u^2 = \beta`, `v^3 = \xi` and `w^2 = v`. It has the
    whole interface of a subgroup, computes no pairings, and does not run in constant time.

    EXAMPLES::

        sage: from cyclotori import TargetGroup
        sage: GT = TargetGroup("BLS12-381"); GT
        Target group of BLS12-381
        sage: g = GT.gen()^5; data = GT.to_bytes(g, format="blst")
        sage: len(data), len(GT.pack([g])), GT.from_coefficients(g.coefficients()) == g
        (576, 197, True)
        sage: GT.from_bytes(data, format="gnark")
        Traceback (most recent call last):
        ...
        ValueError: the element fails the test for norm one: x^(p^6 + 1) is not 1; the bytes are a
        member in the format 'blst'
    """

    @staticmethod
    def __classcall__(cls: type, name: str) -> "TargetGroup":
        spelling = name.upper().replace("_", "-") if isinstance(name, str) else name
        return target_group(*NAMED[arguments.choice(spelling, "the curve", NAMED)])

    def __init__(self, torus: Any, curve: Any = None) -> None:
        self._curve: Curve = curve
        self._coefficient_bytes = (curve.tower.p.bit_length() + 7) // 8
        TowerSubgroup.__init__(self, torus, curve.r)
        torus._targets[curve.r] = self
        torus._known_divisors.add(curve.r)

    @staticmethod
    def bn(x: int, beta: int | None = None, xi: tuple[int, int] | None = None) -> "TargetGroup":
        r"""
        Return the group of the BN curve with the seed ``x``; ``xi=(a, b)`` means `a + bu`.

        By default `\beta` is the first of `-1, -2, \dots` that serves, and `\xi` the first of
        `u, 1 + u, \dots`.

        EXAMPLES::

            sage: from cyclotori import TargetGroup
            sage: TargetGroup.bn(1).order(), TargetGroup.bn(4965661367192848881)
            (97, Target group of BN254)
        """
        return target_group("BN", x, beta, xi)

    @staticmethod
    def bls12(x: int, beta: int | None = None, xi: tuple[int, int] | None = None) -> "TargetGroup":
        """Return the group of the BLS12 curve with the seed ``x``; the tower is as for
        :meth:`bn`."""
        return target_group("BLS12", x, beta, xi)

    def _description(self) -> tuple[Any, ...]:
        curve = self._curve
        return curve.family, curve.seed, curve.tower.beta, curve.tower.xi

    def __reduce__(self) -> tuple[Any, ...]:
        return target_group, self._description()

    def _repr_(self) -> str:
        custom = "the {} curve with the seed {}, beta = {}, xi = {}".format(*self._description())
        return (
            f"Target group of {next((n for n in NAMED if NAMED[n] == self._description()), custom)}"
        )

    def seed(self) -> Integer:
        """Return the curve's seed."""
        return Integer(self._curve.seed)

    def tower(self) -> tuple[Integer, tuple[Integer, ...]]:
        r"""Return `\beta`, and the pair `(a, b)` with `\xi = a + bu`."""
        return Integer(self._curve.tower.beta), tuple(map(Integer, self._curve.tower.xi))

    def security(self) -> Security:
        """Return estimates for the target group alone, whose prime has a special form."""
        return estimate_group(
            self._torus._p, 12, self._order, int(self.cofactor()), is_special=True
        )

    # Membership

    def _field_value(self, x: Any) -> Any:
        """Of twelve coefficients, an element of a group here, or one of `field()`."""
        torus, p = self._torus, self._torus._p
        if not isinstance(x, list | tuple):
            return self._arithmetic.from_coordinates(torus._field_coordinates(x))
        listed = arguments.sequence(x, "the coefficients", 12)
        values = [
            arguments.residue(c, "a coefficient", p)
            if hasattr(c, "modulus")
            else arguments.integer(c, "a coefficient")
            for c in listed
        ]
        for at, c in enumerate(values):
            if not 0 <= c < p:
                raise ValueError(
                    f"coefficient {at} fails the test of range: "
                    f"it is {'negative' if c < 0 else 'p or more'}"
                )
        return self._arithmetic.from_coordinates(torus._tower.from_coefficients(values))

    def _has_norm_one(self, value: Any) -> bool:
        return self._arithmetic.multiply(value, value, 6) == self._arithmetic.one

    def _frobenius_power(
        self, ops: Builder, x: Register, polynomial: list[int], start: Register
    ) -> Register:
        for i, c in enumerate(polynomial):
            for _ in range(abs(c)):
                start = ops.multiply(start, x, i + 6 * (c < 0))
        return start

    def _tests(self, ops: Builder, stored: Vector) -> Vector:
        """x^(p^4 + 1) and x^(p^2), which agree in the cyclotomic subgroup; then x^(A + seed B)."""
        assert self._curve.relation
        (a, b), seed, x = self._curve.relation, self._curve.seed, ops.load(stored)
        *digits, _ = min(
            (windows(abs(seed), 1 + signed, signed) for signed in (False, True)),
            key=lambda d: sum(map(bool, d)),
        )
        power = ops.cyclotomic_power(x, digits, 6)
        one = ops.constant(1)
        if seed < 0:
            b = [-c for c in b]
        start, b = (power, [b[0] - 1, *b[1:]]) if b[0] > 0 else (one, b)
        result = self._frobenius_power(ops, x, a, self._frobenius_power(ops, power, b, start))
        return ops.store_all([ops.multiply(x, x, 4), ops.multiply(one, x, 2), result])

    @cached_property
    def _fast_test(self) -> Circuit | None:
        return Circuit(self._arithmetic, self._tests, 12) if self._curve.relation else None

    def _contains(self, value: Any) -> bool:
        """For any element of the field. Zero meets the first relation, but not the second."""
        if not self._fast_test:
            return self._torus._holds(value) and TowerSubgroup._are_members(self, [value])
        field = self._arithmetic
        one, found = field.to_stored(field.one), self._fast_test(field.to_stored(value))
        return found == 2 * found[: len(one)] + one

    def _are_members(self, values: list[Any]) -> bool:
        return all(map(self._contains, values))

    def _checked(self, value: Any) -> Any:
        if self._contains(value):
            return self._wrap(value)
        if not any(self._arithmetic.to_stored(value)):
            test = "for zero: 0 has no inverse"
        elif not self._has_norm_one(value):
            test = "for norm one: x^(p^6 + 1) is not 1"
        elif not self._torus._holds(value):
            test = "for the cyclotomic subgroup: it has norm one, but x^(p^4 - p^2 + 1) is not 1"
        else:
            test = "for order r: it is cyclotomic, but x^r is not 1"
        raise ValueError(f"the element fails the test {test}")

    def _element_constructor_(self, x: Any) -> Any:
        if isinstance(x, GroupElement) and x._group._torus is self._torus:
            return (
                self._wrap(x._value)
                if self._order % x._group._order == 0
                else self._checked(x._value)
            )
        return self._checked(self._field_value(x))

    def is_norm_one(self, x: Any) -> bool:
        """Return whether `x^{p^6 + 1} = 1`, for twelve coefficients or an element of
        :meth:`field`."""
        return self._has_norm_one(self._field_value(x))

    def is_cyclotomic(self, x: Any) -> bool:
        """Return whether `x^{p^4 - p^2 + 1} = 1`, so that `x` lies in :meth:`ambient`."""
        return bool(self._torus._holds(self._field_value(x)))

    def is_member(self, x: Any) -> bool:
        r"""
        Return whether `x^r = 1`.

        EXAMPLES::

            sage: from cyclotori import TargetGroup
            sage: GT = TargetGroup("BLS12-381"); small = GT.ambient().subgroup(4513).gen()
            sage: [[test(x) for test in (GT.is_norm_one, GT.is_cyclotomic, GT.is_member)]
            ....:  for x in (0, -1, small)]
            [[False, False, False], [True, False, False], [True, True, False]]
        """
        return self._contains(self._field_value(x))

    def has_fast_membership(self) -> bool:
        """Return whether the seed's gcd condition holds; if not, :meth:`is_member` raises to
        `r`."""
        return self._curve.relation is not None

    # Coefficients and bytes

    def from_coefficients(self, c: Any) -> TowerElement:
        """Return the member whose `c[6i + 2j + k]`, in `[0, p)`, multiplies `w^i v^j u^k`."""
        return self._checked(self._field_value(arguments.sequence(c, "the coefficients")))

    def field_element(self, c: Any) -> Any:
        """Return the element of :meth:`field` with these twelve coefficients, member or not."""
        return self._arithmetic.decode(self._field_value(arguments.sequence(c, "the coefficients")))

    def to_bytes(self, g: Any, format: str = "gnark") -> bytes:
        """Return a member in the layout of ``"gnark"``, ``"arkworks"``, ``"blst"`` or
        ``"cfrg"``."""
        layout = LAYOUTS[arguments.choice(format, "the format", LAYOUTS)]
        return layout.write(
            self._torus._coefficients(self._member(g, "g")._value), self._coefficient_bytes
        )

    def from_bytes(self, data: bytes, format: str = "gnark") -> TowerElement:
        """Return the member that :meth:`to_bytes` wrote. An error names the test that failed."""
        layout = LAYOUTS[arguments.choice(format, "the format", LAYOUTS)]
        data, size = as_bytes(data, "the data"), self._coefficient_bytes
        if len(data) != 12 * size:
            raise ValueError(
                f"the data fails the test of length: it has {len(data)} bytes, not {12 * size}"
            )
        try:
            return self.from_coefficients(layout.read(data, size))
        except ValueError as error:
            others = [
                repr(name) for name, other in LAYOUTS.items() if other.read(data, size) in self
            ]
            hint = f"; the bytes are a member in the format {' or '.join(others)}" * bool(others)
            raise ValueError(f"{error}{hint}") from None

    def compress_norm_one(self, x: Any) -> tuple[Any, ...]:
        """
        Return the six coefficients of `m`, where `x = (m + w)/(m - w)`, just as gnark-crypto does.

        It takes any element of norm one but 1 and -1. ``compress(g, method="gnark")`` takes 1 too.
        """
        field, value = self._arithmetic, self._field_value(x)
        if not self._has_norm_one(value):
            raise ValueError("the element fails the test for norm one: x^(p^6 + 1) is not 1")
        if not any(m := self._torus._theta("gnark").chart.encode(field.to_stored(value))):
            raise MissingPoint(
                "gnark-crypto compresses neither 1 nor -1; compress() takes the identity"
            )
        return self._symbols(from_words(m, field.words))

    def decompress_norm_one(self, m: Any) -> Any:
        """Return `(m + w)/(m - w)` in :meth:`field`, with no test of membership."""
        field = self._arithmetic
        stored = to_words(self._residues(m, "the coefficients of m", 6), field.words)
        return field.decode(field.from_stored(self._torus._theta("gnark").chart.decode(stored)))

    # For implementers

    @cached_property
    def _formulas(self) -> dict[str, NamedFormula]:
        made = tower_formulas(self._curve.tower.beta, self._curve.tower.xi)
        return {formula._name: formula._found_by(TargetGroup.formula, self) for formula in made}

    def formula(self, name: str) -> NamedFormula:
        r"""
        Return ``"granger-scott-square"``, ``"karabina-square"``, ``"kernel-square"`` or
        ``"kernel-product"`` as a :class:`Formula` over `F_p` in this tower; see docs/pairings.md.

        EXAMPLES::

            sage: from cyclotori import TargetGroup
            sage: f = TargetGroup("BLS12-381").formula("granger-scott-square")
            sage: f.cost()["M"], f.certificate().verify()
            (18, True)
        """
        return self._formulas[arguments.choice(name, "the name", self._formulas)]

    def test_vectors(self, format: str = "gnark", seed: int | str = 0) -> dict[str, Any]:
        r"""
        Return members, powers, rare elements, non-members and bad encodings, as JSON's data.

        EXAMPLES::

            sage: from cyclotori import TargetGroup
            sage: [entry["name"] for entry in TargetGroup.bn(1).test_vectors()["non_members"]][:3]
            ['zero', 'minus_one', 'minus_g']
        """
        return make_vectors(
            self, arguments.choice(format, "the format", LAYOUTS), arguments.search_seed(seed)
        )
