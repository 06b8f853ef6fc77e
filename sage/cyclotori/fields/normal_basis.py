"""F_{p^t} in an optimal normal basis (Lenstra, Section 2.1), and in a sparse one (Section 5.1)."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from sage.libs.pari import pari
from sage.misc.cachefunc import cached_method
from sage.rings.integer import Integer
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.fields.default_field import digits, field_with_modulus, is_irreducible, is_primitive
from cyclotori.fields.extension import NormalBasisExtension
from cyclotori.fields.model import ModelField
from cyclotori.fields.model_element import ModelElement
from cyclotori.fields.word_kernels import least_trinomial
from cyclotori.support import arguments
from cyclotori_native import cpu

_SEARCHED_BITS = 1024  # the longest prime for which an error looks for a neighbour


def _prime_and_degree(p: Any, t: Any) -> tuple[int, int]:
    t = arguments.integer(t, "t", 2, arguments.MAX_DEGREE)
    p = arguments.prime(p)
    arguments.check_field_size(t, p.bit_length())
    return p, t


def nearest_degree(t: int, p: int | None = None) -> int:
    """The nearest degree that has an optimal normal basis, for this p or for some."""
    nearby = (u for distance in count() for u in (t + distance, t - distance) if u >= 2)
    return next(
        u for u in nearby if pari(u + 1).isprime() and (p is None or is_primitive(p, u + 1))
    )


def _check_optimal(p: int, t: int) -> None:
    if not pari(t + 1).isprime():
        raise ValueError(
            f"t + 1 = {t + 1} is not prime, so there is no such basis of degree {t}; "
            f"t = {nearest_degree(t, p)} works with this p, and SparseField(p, {t}) has this degree"
        )
    if not is_primitive(p, t + 1):
        remedy = f"t = {nearest_degree(t, p)} works with this p"
        if p.bit_length() <= _SEARCHED_BITS:
            nearby = (q for distance in count(1) for q in (p - distance, p + distance) if q > 1)
            q = next(q for q in nearby if is_primitive(q, t + 1) and pari.ispseudoprime(q))
            remedy = f"p = {Integer(q)} works with this t, and {remedy}"
        raise ValueError(
            f"p = {arguments.brief(p)} is not primitive modulo t + 1 = {t + 1}; {remedy}"
        )


class NormalBasisField(UniqueRepresentation, ModelField):
    r"""
    `F_{p^t}` in the basis `\alpha, \dots, \alpha^t`, where `\alpha^{t+1} = 1`.

    `t + 1` must be prime, and `p` primitive modulo it. A product is then a cyclic convolution, and
    Frobenius a permutation. The arithmetic does not run in constant time.

    EXAMPLES::

        sage: from cyclotori import NormalBasisField, Torus
        sage: F = NormalBasisField(7, 4); F
        Finite field of order 7^4 in an optimal normal basis
        sage: x = F([2, 4, 2, 2])
        sage: (x * F([2, 0, 2, 0])).list(), F.one().list(), F(x.lift()) == x
        ([6, 3, 3, 3], [6, 6, 6, 6], True)
        sage: Torus(4, 7, field=F).gen().lift().parent() is F
        True
        sage: TestSuite(F).run()

    ::

        sage: NormalBasisField(11, 4)
        Traceback (most recent call last):
        ...
        ValueError: p = 11 is not primitive modulo t + 1 = 5; p = 13 works with this t, and t = 2
        works with this p
    """

    _basis_name = ("alpha", 1)

    @staticmethod
    def __classcall__(cls: type, p: int, t: int) -> "NormalBasisField":
        p, t = _prime_and_degree(p, t)
        _check_optimal(p, t)
        return UniqueRepresentation.__classcall__(cls, p, t, cpu.requested_backend())

    def __init__(self, p: int, t: int, _backend: str | None = None) -> None:
        ModelField.__init__(self, p, t, _backend)

    def __reduce__(self) -> tuple[Any, ...]:
        return NormalBasisField, (self._p, self._degree)

    def _repr_(self) -> str:
        order = f"{self.characteristic()}^{self._degree}"
        return f"Finite field of order {order} in an optimal normal basis"

    @cached_method
    def sage_field(self) -> Any:
        r"""Return Sage's own field with the modulus `1 + X + \dots + X^t`."""
        return field_with_modulus(self._p, (1,) * (self._degree + 1))

    def _list(self, x: ModelElement) -> list[Any]:
        constant, *rest = x._power_coordinates()  # 1 = -alpha - ... - alpha^t
        return [Integer((c - constant) % self._p) for c in (*rest, 0)]

    def _from_list(self, values: Sequence[Any]) -> ModelElement:
        *rest, last = self._residues(values, "the coordinates")
        return self._from_power_coordinates([(c - last) % self._p for c in (0, *rest)])

    def extension(self, k: int) -> NormalBasisExtension:
        """Return the extension of a small degree ``k``; see :class:`NormalBasisExtension`."""
        return NormalBasisExtension(self, k)


def sparse_modulus(p: int, t: int) -> tuple[int, ...]:
    """X^t - X - c for the least c that serves; else the least X^t + g with small coefficients."""
    others = ((*digits(index, min(p, 5), t), 1) for index in count(1))
    return least_trinomial(p, t) or next(f for f in others if is_irreducible(f, p))


class SparseField(UniqueRepresentation, ModelField):
    r"""
    `F_{p^t}` in the power basis of a sparse modulus, for any prime `p` and degree `t \geq 2`.

    The modulus is `X^t - X - c` for the least `0 < c < 2000` that makes it irreducible; if there is
    none, the least irreducible polynomial whose coefficients are below 5. Frobenius is a matrix.

    EXAMPLES::

        sage: from cyclotori import SparseField
        sage: F = SparseField(101, 7); X = F.gen()
        sage: X^7, (X^7).list()
        (10 + X, [10, 1, 0, 0, 0, 0, 0])
        sage: TestSuite(F).run()
    """

    _basis_name = ("X", 0)

    @staticmethod
    def __classcall__(cls: type, p: int, t: int) -> "SparseField":
        return UniqueRepresentation.__classcall__(
            cls, *_prime_and_degree(p, t), cpu.requested_backend()
        )

    def __init__(self, p: int, t: int, _backend: str | None = None) -> None:
        ModelField.__init__(self, p, t, _backend)

    def __reduce__(self) -> tuple[Any, ...]:
        return SparseField, (self._p, self._degree)

    def _repr_(self) -> str:
        return f"Finite field of order {self.characteristic()}^{self._degree} with a sparse modulus"

    @cached_method
    def sage_field(self) -> Any:
        """Return Sage's own field with the same modulus."""
        return field_with_modulus(self._p, sparse_modulus(self._p, self._degree))

    def _list(self, x: ModelElement) -> list[Any]:
        return x.power_basis_list()

    def _from_list(self, values: Sequence[Any]) -> ModelElement:
        return self.from_power_basis(values)
