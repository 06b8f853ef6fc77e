"""A small extension of a field with an optimal normal basis (Lenstra, Section 5.1)."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from sage.misc.cachefunc import cached_method
from sage.rings.integer import Integer
from sage.structure.element import parent
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.fields.arithmetic import Arithmetic, StoredArithmetic
from cyclotori.fields.circuit import Builder, Circuit, Register, Vector
from cyclotori.fields.default_field import candidates, coordinates, default_field, index
from cyclotori.fields.maps import Embedding, LinearMap
from cyclotori.fields.model import ModelField
from cyclotori.fields.model_element import ModelElement
from cyclotori.support import arguments

MAX_EXTENSION = 8


class ExtensionArithmetic(StoredArithmetic):
    """B[X]/(X^k - c) on the arithmetic of B. A value is the k stored coefficients, end to end."""

    def __init__(self, base: Arithmetic, k: int, c: Any) -> None:
        field = default_field(base.p, base.degree * k)
        embedding = Embedding.by_least_root(base.field, field)
        root = min(embedding(c).nth_root(k, all=True), key=index)
        basis = [embedding(b) * root**i for i in range(k) for b in base.basis]
        super().__init__(field, LinearMap(list(map(coordinates, basis)), base.p))
        self.backend = base.backend
        self._base, self._k, self._c = base, k, c
        self._circuits: dict[int, Circuit] = {}

    def circuit(self, k: int) -> Circuit:
        """a b^(p^k)."""
        if k not in self._circuits:
            self._circuits[k] = Circuit(
                self._base, partial(self._product, k), self.degree, self.degree
            )
        return self._circuits[k]

    def multiply(self, a: bytes, b: bytes, k: int = 0) -> bytes:
        return self.circuit(k)(a, b)

    def _product(self, j: int, ops: Builder, a: Vector, b: Vector) -> Vector:
        """By the schoolbook: k^2 products, k - 1 by c, and k - 1 more for a conjugate."""
        k, s, power = self._k, self._base.degree, self.p**j
        left, right = ([ops.load(x[at : at + s]) for at in range(0, k * s, s)] for x in (a, b))
        # X^(i p^j) is a power of c times X^(i p^j mod k).
        factors: dict[int, tuple[Register, int]] = {0: (right[0], j)}
        for i in range(1, k):
            exponent, place = divmod(i * power, k)
            twisted = ops.multiply(ops.constant(self._c**exponent), right[i], j) if j else right[i]
            factors[place] = (twisted, 0)
        terms: list[list[Vector]] = [[] for _ in range(2 * k - 1)]
        for i, x in enumerate(left):
            for place, (y, conjugate) in factors.items():
                terms[i + place].append(ops.store(ops.multiply(x, y, conjugate)))
        c = ops.constant(self._c)
        for low, high in zip(terms, terms[k:]):
            total = ops.add(high) if len(high) > 1 else high[0]
            low.append(ops.store(ops.multiply(ops.load(total), c)))
        sums = [ops.add(row) for row in terms[:k]]  # consecutive on the tape
        return range(sums[0].start, sums[-1].stop)


class NormalBasisExtension(UniqueRepresentation, ModelField):
    r"""
    `F[X]/(X^k - c)` over a :class:`NormalBasisField` `F`, for `2 \leq k \leq 8`.

    `c` is the first of `\alpha + 2, \alpha + 3, \dots` that makes the modulus irreducible. The
    coordinates of an element are `k` elements of `F`.

    EXAMPLES::

        sage: from cyclotori import NormalBasisField
        sage: F = NormalBasisField(7, 4); E = F.extension(2); X = E.gen()
        sage: E.degree(), X^2 == E.constant(), (3*X + F.gen()).list() == [F.gen(), 3]
        (8, True, True)
        sage: (X + 1).frobenius() == (X + 1)^7
        True
        sage: TestSuite(E).run()
    """

    _basis_name = ("X", 0)

    @staticmethod
    def __classcall__(cls: type, base: Any, k: int) -> "NormalBasisExtension":
        if not isinstance(base, ModelField) or isinstance(base, NormalBasisExtension):
            raise TypeError(f"the base must be a NormalBasisField, not {arguments.brief(base)}")
        k = arguments.integer(k, "k", 2, MAX_EXTENSION)
        arguments.check_field_size(k * base._degree, base._p.bit_length())
        if base._unit_order % (needed := Integer(k).radical() * (1 if k % 4 else 2)):
            raise ValueError(
                f"no X^{k} - c is irreducible, as {needed} does not divide p^t - 1; "
                f"take another k, or SparseField(p, {k * base._degree})"
            )
        return UniqueRepresentation.__classcall__(cls, base, k)

    def __init__(self, base: Any, k: int) -> None:
        self._small, self._k = base, k
        ModelField.__init__(self, base._p, base._degree * k, base._requested_backend, base)

    def __reduce__(self) -> tuple[Any, ...]:
        return NormalBasisExtension, (self._small, self._k)

    def _repr_(self) -> str:
        return f"Extension of degree {self._k} of {self._small}"

    @cached_method
    def constant(self) -> ModelElement:
        """Return `c`."""
        order, primes = self._small._unit_order, Integer(self._k).prime_divisors()
        units = map(self._small, candidates(self._small.sage_field()))
        return next(c for c in units if all(c ** (order // r) != 1 for r in primes))

    def sage_field(self) -> Any:
        """Return the default field of this order; `X` is there the least `k`-th root of `c`."""
        return default_field(self._p, self._degree)

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return ExtensionArithmetic(self._small._arithmetic, self._k, self.constant().lift())

    @cached_method
    def _generator(self) -> ModelElement:
        return self([0, 1, *[0] * (self._k - 2)])

    def _list(self, x: ModelElement) -> list[Any]:
        small, size = self._small, len(x._value) // self._k
        parts = (x._value[at : at + size] for at in range(0, len(x._value), size))
        return [small.element_class(small, small._arithmetic.from_stored(part)) for part in parts]

    def _from_list(self, values: Sequence[Any]) -> ModelElement:
        parts = map(self._small, arguments.sequence(values, "the coordinates", self._k))
        return self.element_class(
            self, b"".join(self._small._arithmetic.to_stored(x._value) for x in parts)
        )

    def _element_constructor_(self, x: Any) -> ModelElement:
        return super()._element_constructor_(
            [x, *[0] * (self._k - 1)] if parent(x) is self._small else x
        )

    def _coerce_map_from_(self, other: Any) -> bool:
        return other is self._small or super()._coerce_map_from_(other)
