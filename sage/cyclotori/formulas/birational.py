"""The charts of T_2 and T_6 as rational functions, with proofs that they are mutually inverse."""

from collections.abc import Callable, Sequence
from typing import Any

from sage.misc.latex import latex
from sage.rings.integer_ring import ZZ
from sage.rings.polynomial.polynomial_ring_constructor import PolynomialRing
from sage.structure.sage_object import SageObject

from cyclotori.formulas import ceilidh
from cyclotori.formulas.certificate import Certificate, certify, common_ring
from cyclotori.formulas.formula import Formula
from cyclotori.formulas.generic_torus import GenericTorus
from cyclotori.support import arguments

_SEXTIC = {
    "total": (ceilidh.total_projection, ceilidh.total_point),
    "ceilidh": (ceilidh.ceilidh_projection, ceilidh.ceilidh_point),
}


def _identity(left: Any, right: Any, modulo: Sequence[Any] = ()) -> Certificate:
    left, right = list(left), list(right)
    return certify(common_ring([*left, *right, *modulo]), left, right, modulo)


def _quadratic_maps(conductor: int) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """g = (c + z)/(c + z'), with z' the conjugate of z; so 1 + g is a multiple of c + z."""
    if conductor == 4:
        return (
            lambda a0, a1: ((1 + a0) / a1,),
            lambda c: ((c**2 - 1) / (c**2 + 1), 2 * c / (c**2 + 1)),
        )
    return (
        lambda a0, a1: ((1 - a1) / (a0 - a1),),
        lambda c: (c * (2 - c) / (c**2 - c + 1), (1 - c**2) / (c**2 - c + 1)),
    )


class BirationalChart(SageObject):
    r"""
    A chart of a generic torus, as two formulas.

    INPUT:

    - ``torus`` -- a :class:`GenericTorus` of conductor 3, 4 or 9
    - ``method`` -- ``"total"``, the chart that ``compress`` uses by default, or for conductor 9
      ``"ceilidh"``

    EXAMPLES::

        sage: from cyclotori import BirationalChart, GenericTorus
        sage: chart = BirationalChart(GenericTorus(4, 3))
        sage: chart.compression_functions(), chart.decompression_functions()
        ([(a0 + 1)/a1], [(v1^2 - 1)/(v1^2 + 1), 2*v1/(v1^2 + 1)])
        sage: all(c.verify() for c in chart.certificates().values())
        True
        sage: BirationalChart(GenericTorus(9, 2), "ceilidh").decompression().cost()["I"]
        1
    """

    def __init__(self, torus: GenericTorus, method: str = "total") -> None:
        if not isinstance(torus, GenericTorus) or torus.conductor() not in (3, 4, 9):
            raise ValueError(
                "rational functions are given for a GenericTorus of conductor 3, 4 or 9, "
                f"not for {arguments.brief(torus)}"
            )
        self._torus = torus
        is_sextic = torus.conductor() == 9
        self._method = arguments.choice(method, "the method", _SEXTIC if is_sextic else ["total"])
        if is_sextic:
            projection, point = _SEXTIC[method]
            self._maps: tuple[Callable[..., Any], Callable[..., Any]] = (
                lambda *a: projection(*ceilidh.to_quadric(*a)),
                lambda *v: ceilidh.from_quadric(*point(*v)),
            )
        else:
            self._maps = _quadratic_maps(torus.conductor())
        names = [f"v{i + 1}" for i in range(torus.dimension())]
        self._plane = PolynomialRing(ZZ, len(names), names).gens()

    def __reduce__(self) -> tuple[Any, ...]:
        return BirationalChart, (self._torus, self._method)

    def _repr_(self) -> str:
        return f"Birational chart '{self._method}' of {self._torus}"

    def _latex_(self) -> str:
        return rf"{latex(self._plane)} \mapsto {latex(tuple(self.decompression_functions()))}"

    def compression(self) -> Formula:
        """Return the map from the torus's coordinates to the plane's."""
        return Formula(self._maps[0], self._torus.degree(), f"{self._method} compression")

    def decompression(self) -> Formula:
        """Return the map from the plane's coordinates to the torus's."""
        return Formula(self._maps[1], self._torus.dimension(), f"{self._method} decompression")

    def compression_functions(self) -> list[Any]:
        """Return :meth:`compression` as rational functions of ``a0, a1, ...``."""
        return list(self.compression()(*self._torus.generic_element()))

    def decompression_functions(self) -> list[Any]:
        """Return :meth:`decompression` as rational functions of ``v1, v2, ...``."""
        return list(self.decompression()(*self._plane))

    def certificates(self) -> dict[str, Certificate]:
        """Prove that the two maps are inverse wherever they are defined, statement by statement."""
        torus, compress, decompress = self._torus, *self._maps
        a, image = torus.generic_element(), torus.element(self.decompression_functions())
        relations = [f(*image) for f in torus.relations()]
        proofs = {
            "decompression lands on the torus": _identity(relations, [0] * len(relations)),
            "compression undoes decompression": _identity(compress(*image), self._plane),
        }
        if torus.conductor() != 9:
            proofs["decompression undoes compression"] = _identity(
                decompress(*compress(*a)), a, torus.relations()
            )
            return proofs
        # Composed, the maps have degree 18 or more. So this half goes by way of the quadric.
        return proofs | self._sextic_certificates(image)

    def _sextic_certificates(self, image: Any) -> dict[str, Certificate]:
        torus, (projection, point) = self._torus, _SEXTIC[self._method]
        a = torus.generic_element()
        on_torus = [*torus.relations(), *(f for f in a * a.frobenius(3) - 1 if f)]

        def quadric(u1: Any, u2: Any, u3: Any, w: Any) -> Any:
            return u1**2 - u1 * w - u2**2 - u3**2 + u2 * u3

        def is_quotient(
            g: Any, u: Sequence[Any], w: Any, modulo: Sequence[Any] = ()
        ) -> Certificate:
            columns = ceilidh.tower_basis().columns()
            h = sum(torus.element(column) * c for column, c in zip(columns, [*u, w]))
            return _identity(g * h.frobenius(3), h, modulo)

        *u, w = ceilidh.to_quadric(*a)
        *free_u, free_w = free = PolynomialRing(ZZ, "u1, u2, u3, w").gens()
        back_u, back_w, _ = point(*projection(*free))
        return {
            "g = (c + x)/(c + x^2) for the c that compression finds": is_quotient(
                a, u, w, on_torus
            ),
            "that c lies on the quadric": _identity([quadric(*[*u, w])], [0], on_torus),
            "decompression finds the same c": _identity(
                [x / back_w for x in back_u], [x / free_w for x in free_u], [quadric(*free)]
            ),
            "and returns (c + x)/(c + x^2)": is_quotient(image, *point(*self._plane)[:2]),
        }
