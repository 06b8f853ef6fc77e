"""The maps psi, rho, psi' and rho' of van Dijk et al., Sections 2.3 and 3."""

from typing import Any

from sage.structure.sage_object import SageObject

from cyclotori.formulas.ceilidh import ceilidh_point
from cyclotori.support import arguments
from cyclotori.tori.charts import MissingPoint
from cyclotori.tori.element import GroupElement
from cyclotori.tori.torus import Torus


class Ceilidh(SageObject):
    r"""
    The CEILIDH maps between `T_6(F_q)` and the plane, for `q = 2` or `5 \bmod 9`.

    EXAMPLES::

        sage: from cyclotori import Ceilidh
        sage: C = Ceilidh(11); g = C.psi((3, 4))
        sage: C.rho(g), g in C.torus()
        ((3, 4), True)
        sage: C.f((1, 0)), C.psi_prime((1, 0)) == (C.psi((2, 0)), 1), C.rho_prime(1)
        (0, True, (1, 0))
    """

    def __init__(self, q: int) -> None:
        self._torus = Torus(6, q)
        self._torus._theta("ceilidh")  # refuses a q of another class

    def _repr_(self) -> str:
        return f"CEILIDH on {self._torus}"

    def torus(self) -> Torus:
        """Return `T_6(F_q)`."""
        return self._torus

    def _pair(self, v: Any) -> tuple[Any, ...]:
        return self._torus._symbols(self._torus._residues(arguments.sequence(v, "v"), "v", 2))

    def f(self, v: Any) -> Any:
        """Return `1 - v_1^2 - v_2^2 + v_1 v_2`; :meth:`psi` is undefined at its zeros."""
        return ceilidh_point(*self._pair(v))[1]

    def psi(self, v: Any) -> GroupElement:
        """Decompress."""
        return self._torus.decompress(v, "ceilidh")

    def rho(self, g: Any) -> tuple[Any, ...]:
        """Compress; 1 and `z^6` are missed."""
        return self._torus.compress(g, "ceilidh")

    def psi_prime(self, v: Any) -> tuple[GroupElement, int]:
        """Map the whole plane injectively to an element and a flag. It needs an odd `q`."""
        v1, v2 = self._pair(v)
        if self.f(v):
            return self.psi(v), 0
        if self._torus._p == 2:
            raise MissingPoint(
                "psi' needs an odd q: in characteristic 2 its shift v1 + 2 does nothing"
            )
        return self.psi((v1 + (2 if v2 else 1), v2)), 1

    def rho_prime(self, g: Any) -> tuple[Any, ...]:
        """Map the whole torus injectively to the plane: 1 goes to (1, 0), and `z^6` to (0, 1)."""
        try:
            return self.rho(g)
        except MissingPoint:
            return self._pair((1, 0) if self._torus(g).is_one() else (0, 1))
