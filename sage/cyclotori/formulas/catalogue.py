"""The toolkit's own formulas by name, each with the statement that it satisfies."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any, overload

from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing

from cyclotori.formulas import quadratic, quintic, sextic, sextic_lanes, traces
from cyclotori.formulas.generic_torus import GenericTorus
from cyclotori.formulas.lanes import on_scalars
from cyclotori.formulas.named import NamedFormula
from cyclotori.formulas.pairing_statements import generic_formulas
from cyclotori.formulas.quadratic_power_basis import QuadraticModel
from cyclotori.support import arguments


def _quadratic(basis: str, torus: GenericTorus, xtr: traces.TraceFormulas) -> list[NamedFormula]:
    x = torus.generic_element()
    a, b = torus.generic_elements("a", "b")
    u, v, w = torus.generic_elements("a", "b", "c")
    s, t, d, e = torus.generic_elements("x", "y", "d", "e")
    statements: dict[str, list[Any]] = {
        "frobenius": [x.frobenius()],
        "square": [x * x],
        "product": [a * b],
        "twisted-product": [u * w - v * w.frobenius()],
        "norm": [[(x * x.frobenius())[0] * (x**0)[0]]],
        "torus-square": [x * x, torus.relations()],
        "product-and-quotient": [[*(a * b), *(a * b.frobenius())]],
    }
    return [
        *(
            NamedFormula(
                f"{basis}-{name}",
                getattr(quadratic, f"{basis}_{name.replace('-', '_')}"),
                *statement,
            )
            for name, statement in statements.items()
        ),
        NamedFormula(f"xtr-{basis}-double", xtr.double, x * x - 2 * x.frobenius()),
        NamedFormula(f"xtr-{basis}-add", xtr.add, s * t - d * t.frobenius() + e),
    ]


def _luc() -> list[NamedFormula]:
    v = PolynomialRing(ZZ, 1, "v").gen()
    x, y, d = PolynomialRing(ZZ, "x, y, d").gens()
    return [
        NamedFormula("luc-double", traces.LUC.double, [v * v - 2]),
        NamedFormula("luc-add", traces.LUC.add, [x * y - d]),
    ]


def _sextic() -> list[NamedFormula]:
    torus = GenericTorus(9, 2)
    x = torus.generic_element()
    a, b = torus.generic_elements("a", "b")
    polynomials = a[0].parent()["x"]
    return [
        NamedFormula(
            "quintic-polynomial-product",
            sextic.quintic_polynomial_product,
            polynomials(a.list()) * polynomials(b.list()),
        ),
        NamedFormula("sextic-product", sextic.product, a * b),
        NamedFormula("sextic-square", sextic.square, x * x),
        *(
            NamedFormula(
                f"sextic-frobenius-{k}", partial(sextic.frobenius, 2**k % 9), x.frobenius(k)
            )
            for k in range(1, 6)
        ),
        NamedFormula("sextic-relations", sextic.relations, torus.relations()),
        NamedFormula("sextic-torus-square", sextic.torus_square, x * x, torus.relations()),
    ]


def _sextic_kernel() -> list[NamedFormula]:
    """In the power basis: the coordinates of x there are those of xz in the paper's basis."""
    torus = GenericTorus(9, 2)
    z = torus.z()
    x, a, b = (y * z**8 for y in (torus.generic_element(), *torus.generic_elements("a", "b")))
    lanes = sextic_lanes

    def square(*vectors: Any) -> Any:
        return lanes.scaled_square(*lanes.enter(*vectors))

    def product(a: Any, b: Any) -> Any:
        return lanes.multiply(a, *lanes.prepare(b))

    def round_trip(*vectors: Any) -> Any:
        return lanes.leave(*lanes.enter(*vectors))

    return [
        NamedFormula(
            "t6-kernel-scaled-square", on_scalars(square, 6), 3 * x * x * z, torus.relations(x)
        ),
        NamedFormula("t6-kernel-scaling", on_scalars(round_trip, 6), x * z),
        NamedFormula("t6-kernel-product", on_scalars(product, 6), a * b * z),
        *(
            NamedFormula(
                f"t6-kernel-frobenius-{k}",
                on_scalars(partial(lanes.conjugate, 2**k % 9), 6),
                x.frobenius(k) * z,
            )
            for k in range(1, 6)
        ),
    ]


def _quintic() -> list[NamedFormula]:
    """Against the Gaussian periods inside Z[t]/(Phi_11)."""
    torus = GenericTorus(11, 7)
    periods = [torus.z() ** (7**i % 11) + torus.z() ** (-(7**i) % 11) for i in range(5)]

    def element(coordinates: Sequence[Any]) -> Any:
        return sum(period * c for period, c in zip(periods, coordinates))

    def coordinates(x: Any) -> list[Any]:
        return [x[7**i % 11 - 1] for i in range(5)]

    pair = PolynomialRing(ZZ, [f"{name}{i}" for name in "ab" for i in range(5)]).gens()
    a = PolynomialRing(ZZ, 5, "a").gens()
    others = (
        element(a).frobenius(1)
        * element(a).frobenius(2)
        * element(a).frobenius(3)
        * element(a).frobenius(4)
    )
    norm = -(others * element(a))[0]
    return [
        NamedFormula(
            "quintic-product", quintic.product, coordinates(element(pair[:5]) * element(pair[5:]))
        ),
        NamedFormula(
            "quintic-frobenius", partial(quintic.shift, 1), coordinates(element(a).frobenius())
        ),
        NamedFormula("quintic-inverse", quintic.inverse, [c / norm for c in coordinates(others)]),
    ]


def quadratic_kernel(b: int, c: int, prefix: str = "t2-kernel") -> list[NamedFormula]:
    """The formulas of the kernel for T_2 in F_p[X]/(X^2 + bX + c)."""
    model = QuadraticModel(b, c)

    def times(g: Sequence[Any], h: Sequence[Any]) -> list[Any]:
        polynomials = g[0].parent()["X"]
        product = polynomials(list(g)) * polynomials(list(h))
        return (product % polynomials([c, b, 1])).padded_list(2)

    def recovered(x: Any, y: Any, s: Any, t: Any) -> Any:
        return model.recover(x, y, *model.trace(s, t), *model.trace(*model.product(x, y, s, t)))

    x, y = g = PolynomialRing(ZZ, "x, y").gens()
    pair = PolynomialRing(ZZ, "x, y, s, t").gens()
    conjugate = [x - b * y, -y]  # the other root of the modulus is -b - X
    return [
        NamedFormula(f"{prefix}-frobenius", model.conjugate, conjugate),
        NamedFormula(f"{prefix}-trace", model.trace, [x + conjugate[0]]),
        NamedFormula(f"{prefix}-product", model.product, times(pair[:2], pair[2:])),
        NamedFormula(f"{prefix}-square", model.square, times(g, g), [times(g, conjugate)[0] - 1]),
        NamedFormula(f"{prefix}-recover", recovered, pair[2:]),
    ]


@cache
def _catalogue() -> dict[str, NamedFormula]:
    formulas = [
        *_quadratic("omega", GenericTorus(3, 2), traces.XTR_OMEGA),
        *_quadratic("i", GenericTorus(4, 3), traces.XTR_I),
        *_luc(),
        *_sextic(),
        *_sextic_kernel(),
        *_quintic(),
        *generic_formulas(),
        *quadratic_kernel(1, 1, "t2-kernel-omega"),
        *quadratic_kernel(0, 1, "t2-kernel-i"),
    ]
    return {formula._name: formula._found_by(named_formulas) for formula in formulas}


@overload
def named_formulas(name: None = None) -> list[str]: ...
@overload
def named_formulas(name: str) -> NamedFormula: ...
def named_formulas(name: str | None = None) -> list[str] | NamedFormula:
    r"""
    Return the names of the papers' formulas and of the kernels', or the formula of one name.

    Such a :class:`Formula` also has ``target()``, and ``certificate()``, which proves it.

    EXAMPLES::

        sage: from cyclotori import named_formulas
        sage: "omega-product" in named_formulas()
        True
        sage: f = named_formulas("sextic-torus-square")
        sage: f.cost(), f.certificate()
        (6M + 6D + 8A1 + 12A2, Certificate over ZZ for 6 identities modulo 6 relations)
    """
    formulas = _catalogue()
    return (
        list(formulas) if name is None else formulas[arguments.choice(name, "the name", formulas)]
    )
