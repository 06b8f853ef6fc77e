"""Extension fields F_q[Y]/(Y^m - alpha) over a number system."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any

from sage.misc.cachefunc import cached_method
from sage.rings.integer import Integer
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.amns import lagrange, spectral
from cyclotori.amns.arithmetic import Arithmetic, LagrangeKernel, OnSage, SpectralKernel
from cyclotori.amns.audit import Audit
from cyclotori.amns.elements import AMNSExtensionElement
from cyclotori.amns.given_prime import has_root_of_order
from cyclotori.amns.lattice import Lattice, Reduction, coefficients, text, value_at
from cyclotori.fields.base import ModelFieldBase
from cyclotori.fields.default_field import field_with_modulus
from cyclotori.support import arguments
from cyclotori_native import cpu
from cyclotori_native.kernel import compiled_or_none

METHODS = ("float", "lazy", "paper")
"""The fastest first."""
MAX_EXTENSION = 128
MAX_ALPHA = 1 << 20


def binomial_divisor(m: int) -> int:
    """Some Y^m - alpha is irreducible over F_q exactly when this divides q - 1."""
    return int(Integer(m).radical()) * (2 if m % 4 == 0 else 1)


def _power_index(alpha: int, m: int, q: int) -> int | None:
    """A prime r that divides m, such that alpha is an r-th power."""
    primes = map(int, Integer(m).prime_divisors())
    return next((r for r in primes if pow(alpha, (q - 1) // r, q) in (0, 1)), None)


def choose_alpha(q: int, m: int, given: Any = None) -> int:
    """The given alpha, or the least positive one, if Y^m - alpha is irreducible."""
    if (q - 1) % (divisor := binomial_divisor(m)):
        raise ValueError(
            f"every Y^{m} - alpha is reducible, because q is {q % divisor} modulo {divisor} and "
            f"not 1; take another prime, as AMNS.for_extension({m}, bits) does"
        )
    least = next(alpha for alpha in count(2) if _power_index(alpha, m, q) is None)
    if given is None:
        return least
    alpha = arguments.integer(given, "alpha", -MAX_ALPHA, MAX_ALPHA)
    if r := _power_index(alpha, m, q):
        raise ValueError(
            f"Y^{m} - alpha is reducible for alpha = {alpha}, which is a power of exponent {r} "
            f"modulo q; alpha = {least} works"
        )
    return alpha


def _lagrange_obstacle(lattice: Lattice, m: int) -> str | None:
    if not lattice.is_negacyclic:
        return f"E is {text(lattice.modulus)}, not X^n + 1"
    if lattice.n % m:
        return f"m = {m} does not divide n = {lattice.n}"
    if not has_root_of_order(lattice.gamma, lattice.n, m, lattice.p):
        return f"gamma^(n/m) has not the order 2m = {2 * m}"
    return None


def audit_method(reduction: Reduction, m: int, alpha: int, method: str) -> Audit:
    if method == "float":
        return spectral.Spectral(reduction.lattice, m, alpha).audit()
    return lagrange.audit_lagrange(reduction, m, alpha, method == "lazy")


def obstacle(reduction: Reduction, m: int, alpha: int, method: str) -> str | None:
    """Why the system cannot carry the field by this method, if it cannot."""
    if method == "float" and not spectral.applies(reduction.lattice):
        return f"E is not X^n + 1 for a power of two n >= {spectral.LEAST_DEGREE}"
    if method != "float" and (problem := _lagrange_obstacle(reduction.lattice, m)):
        return problem
    return "; ".join(audit_method(reduction, m, alpha, method).problems()) or None


def make_extension(system: Any, m: Any, alpha: Any, method: Any) -> "AMNSExtension":
    m = arguments.integer(m, "m", 2, MAX_EXTENSION)
    methods = METHODS if method is None else [arguments.choice(method, "the method", METHODS)]
    alpha = choose_alpha(system._p, m, alpha)
    problems = []
    for name in methods:
        if not (problem := obstacle(system._centred_reduction, m, alpha, name)):
            return AMNSExtension(system, m, alpha, name, cpu.requested_backend())
        problems.append(f"for the method {name!r}, {problem}")
    raise ValueError(
        f"this system cannot carry an extension of degree {m}: {'; '.join(problems)}. Use "
        f"AMNS.for_prime(p, extension={m}) or AMNS.for_extension({m}, bits)"
    )


class AMNSExtension(UniqueRepresentation, ModelFieldBase):
    r"""
    `F_q[Y]/(Y^m - \alpha)` over a number system, from ``S.extension`` or ``AMNS.for_extension``.

    Its product is exact for all operands, as :meth:`audit` shows. It is not constant-time.

    EXAMPLES::

        sage: from cyclotori import AMNS
        sage: F = AMNS.for_extension(8, 328, seed=1)
        sage: F.characteristic().nbits(), F.method(), F.audit().ok
        (328, 'float', True)
        sage: x = F.random_element(); (x^5 / (x + 1)).lift() == x.lift()^5 / (x.lift() + 1)
        True
        sage: F.gen()^8 == F.alpha()
        True
    """

    Element = AMNSExtensionElement
    _basis_name = ("Y", 0)

    def __init__(self, system: Any, m: int, alpha: int, method: str, _backend: str | None) -> None:
        self._system, self._alpha, self._method = system, alpha, method
        self._reduction: Reduction = system._centred_reduction
        ModelFieldBase.__init__(self, system._p, m, _backend)

    def __reduce__(self) -> tuple[Any, ...]:
        return make_extension, (self._system, self._degree, self._alpha, self._method)

    def _repr_(self) -> str:
        modulus = text([-self._alpha, *[0] * (self._degree - 1), 1]).replace("X", "Y")
        return f"Extension by {modulus}, with the method {self._method!r}, of the {self._system}"

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        m, alpha, reduction = self._degree, self._alpha, self._reduction

        def build(backend: str) -> Arithmetic | None:
            backend = backend if backend in cpu.TUNED else "portable"
            if self._method == "float":
                return SpectralKernel(spectral.Spectral(reduction.lattice, m, alpha), backend)
            if reduction.phi_log2 > 64:
                return None
            return LagrangeKernel(reduction, m, alpha, self._method == "lazy", backend)

        return compiled_or_none(build, self._requested_backend, "ifma") or OnSage(self.sage_field())

    @cached_method
    def sage_field(self) -> Any:
        r"""Return Sage's own field with the modulus `Y^m - \alpha`."""
        return field_with_modulus(self._p, [-self._alpha, *[0] * (self._degree - 1), 1])

    def _list(self, x: Any) -> list[Any]:
        return x.power_basis_list()

    def _from_list(self, values: Sequence[Any]) -> Any:
        return self.from_power_basis([int(c) if _is_in(c, self._system) else c for c in values])

    def _element_constructor_(self, x: Any) -> Any:
        return ModelFieldBase._element_constructor_(self, int(x) if _is_in(x, self._system) else x)

    def _coerce_map_from_(self, other: Any) -> bool:
        return other is self._system or ModelFieldBase._coerce_map_from_(self, other)

    def system(self) -> Any:
        """Return the number system of `F_q`."""
        return self._system

    def alpha(self) -> Integer:
        r"""Return `\alpha`."""
        return Integer(self._alpha)

    def method(self) -> str:
        """Return the name of the product: ``"float"``, ``"lazy"`` or ``"paper"``."""
        return self._method

    def audit(self) -> Audit:
        """Return the worst-case conditions under which the product is exact."""
        return audit_method(self._reduction, self._degree, self._alpha, self._method)

    def _require_lagrange(self) -> None:
        if problem := _lagrange_obstacle(self._reduction.lattice, self._degree):
            raise ValueError(f"this field has no Lagrange form: {problem}; use method='paper'")

    def _lagrange_form(self, polynomial: Sequence[int]) -> list[list[Integer]]:
        self._require_lagrange()
        lattice, q = self._reduction.lattice, self._p
        points = (
            pow(lattice.gamma, i * lattice.n // self._degree, q) for i in range(2 * self._degree)
        )
        return [list(map(Integer, lattice.encode(value_at(polynomial, z, q)))) for z in points]

    def lagrange_product(self, u: Any, v: Any) -> list[list[Integer]]:
        r"""
        Run Algorithm 3 on bare Lagrange forms. The result is that of `(2m/\phi^3) UV`.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: S = AMNS.for_prime(17, extension=4); F = S.extension(4); x = F([1, 2, 3, 4])
            sage: w = F.lagrange_product(x.lagrange_form(), x.lagrange_form())
            sage: scaled = (8 * x * x / S.phi()^3).lagrange_form()
            sage: list(map(S.from_coefficients, w)) == list(map(S.from_coefficients, scaled))
            True
        """
        self._require_lagrange()
        n, points = self._reduction.lattice.n, 2 * self._degree
        u, v = (
            [
                coefficients(c, "a value", n)
                for c in arguments.sequence(x, "a Lagrange form", points)
            ]
            for x in (u, v)
        )
        product = lagrange.algorithm_3(self._reduction, self._alpha, u, v)
        return [list(map(Integer, value)) for value in product]


def _is_in(x: Any, system: Any) -> bool:
    return getattr(x, "_field", None) is system
