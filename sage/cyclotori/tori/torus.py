"""The torus T_n(F_q) and its subgroups."""

from functools import cached_property
from typing import Any, ClassVar

from sage.misc.cachefunc import cached_method
from sage.misc.functional import cyclotomic_polynomial
from sage.rings.finite_rings.finite_field_base import FiniteField
from sage.rings.integer import Integer
from sage.rings.polynomial.cyclotomic import cyclotomic_value
from sage.schemes.affine.affine_space import AffineSpace
from sage.structure.element import parent
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.backends import torus_arithmetic
from cyclotori.fields.default_field import coordinates, default_field
from cyclotori.fields.maps import Embedding
from cyclotori.fields.model import ModelField
from cyclotori.fields.subfields import Span, powers, subfield_generator
from cyclotori.support import arguments
from cyclotori.tori.element import GroupElement
from cyclotori.tori.group import CyclicGroup
from cyclotori.tori.theta import Theta, theta_for
from cyclotori.tori.variety import norm_equations
from cyclotori_native import cpu


def _check_field(field: Any, p: int, degree: int) -> None:
    if not isinstance(field, FiniteField | ModelField):
        raise TypeError(
            "field must be a Sage finite field from GF, or a NormalBasisField, not "
            f"{arguments.brief(field)}; "
            "for a tower, use an absolute field of the same order"
        )
    if (field.characteristic(), field.degree()) != (p, degree):
        raise ValueError(
            f"field must have order q^n = {arguments.brief(p)}^{degree}, "
            f"but has order {arguments.brief(field.characteristic())}^{field.degree()}"
        )


class Torus(UniqueRepresentation, CyclicGroup):
    r"""
    The algebraic torus `T_n(F_q)`: the cyclic subgroup of order `\Phi_n(q)` in `F_{q^n}^*`.

    INPUT:

    - ``n`` -- a positive integer
    - ``q`` -- a prime power of at most 16384 bits
    - ``field`` -- a Sage field of order `q^n` to work in; by default the one that the rule in
      docs/tori.md fixes

    The field may have degree 1024 over its prime field, and `2^{21}` bits. The arithmetic does not
    run in constant time.

    EXAMPLES::

        sage: from cyclotori import Torus
        sage: T = Torus(6, 11); T
        Torus T_6 over GF(11)
        sage: T.order(), T.dimension(), T.field().modulus()
        (111, 2, x^6 + x^3 + 1)
        sage: z = T.field().gen()
        sage: z^3 in T, z in T, 0 in T
        (True, False, False)
        sage: T(z^3)^2 == T(z^6)
        True
        sage: TestSuite(T).run()

    ::

        sage: Torus(6, 12)
        Traceback (most recent call last):
        ...
        ValueError: q = 12 is not a prime power, so no field has that order;
        next_probable_prime(q) is one
    """

    _chart_lengths: ClassVar[dict[str, int | None]] = {"default": None, "ceilidh": None}
    """The methods of compression, each with its number of symbols if that is not the usual one."""

    @staticmethod
    def __classcall__(cls: type, n: int, q: int, field: Any = None) -> "Torus":
        n = arguments.integer(n, "n", 1, arguments.MAX_DEGREE)
        p, k = arguments.prime_power(q)
        arguments.check_field_size(n * k, p.bit_length())
        if field is not None:
            _check_field(field, p, n * k)
            if field is default_field(p, n * k):
                field = None
        return UniqueRepresentation.__classcall__(cls, n, p**k, field, cpu.requested_backend())

    def __init__(self, n: int, q: int, field: Any = None, _backend: str | None = None) -> None:
        self._n, self._q = n, q
        self._p, self._k = arguments.prime_power(q)
        self._user_field = field
        self._requested_backend = _backend
        self._known_divisors: set[int] = set()
        CyclicGroup.__init__(self, self, int(cyclotomic_value(n, Integer(self._q))))

    def __reduce__(self) -> tuple[Any, ...]:
        return Torus, (self._n, self._q, self._user_field)

    def _model_numbers(self) -> tuple[int, ...]:
        """What stored bytes depend on, beside n and q."""
        return ()

    def _q_text(self, power: str) -> str:
        p = Integer(self._p)  # Python will not print an int of more than 4300 digits
        return f"{p}" if self._k == 1 else power.format(p, self._k)

    def _repr_(self) -> str:
        inside = "" if self._user_field is None else f" in {self._user_field}"
        return f"Torus T_{self._n} over GF({self._q_text('{}^{}')}){inside}"

    def _latex_(self) -> str:
        return rf"T_{{{self._n}}}(\Bold{{F}}_{{{self._q_text('{}^{{{}}}')}}})"

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return torus_arithmetic(self._n, self._p, self._k, self._requested_backend)

    @cached_property
    def _default_field(self) -> Any:
        return default_field(self._p, self._n * self._k)

    @cached_property
    def _field(self) -> Any:
        return self._default_field if self._user_field is None else self._user_field

    @cached_property
    def _into_field(self) -> Embedding:
        """From the default field, in which values are held, to the user's."""
        return Embedding.by_least_root(self._default_field, self._field)

    @cached_method
    def _subfield(self, d: int) -> tuple[Any, Embedding]:
        if d == self._n:
            return self._field, Embedding.by_least_root(self._field, self._field)
        small = default_field(self._p, d * self._k)
        image = subfield_generator(self._default_field, d * self._k)
        return small, Embedding(small, self._field, self._into_field(image))

    @cached_method
    def _theta(self, method: str | None) -> Theta:
        radical = int(Integer(self._n).radical())
        return theta_for(self._arithmetic, radical, self._n // radical * self._k, method, Torus)

    def equations(self) -> list[Any]:
        r"""
        Return the polynomials over `F_q` whose common zeros in `F_q^n` are the torus.

        They are the coordinates of "the norm to `F_{q^{n/r}}` is 1", for each prime `r` dividing
        `n`. The variables are those of :meth:`GroupElement.point`. An equation may have 300000
        terms, which admits `T_{30}`.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(2, 7).equations()
            [x0^2 + x1^2 - 1]
            sage: T = Torus(6, 4); [f.degree() for f in T.equations()]
            [2, 2, 2, 3, 3]
            sage: {f(*T.gen().point()) for f in T.equations()}
            {0}
        """
        return list(self._equations())

    @cached_method
    def _equations(self) -> tuple[Any, ...]:
        return norm_equations(self._default_field, self._n, self._k, self.base_field())

    def variety(self) -> Any:
        r"""
        Return the zeros of :meth:`equations`, as a Sage subscheme of affine space.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: V = Torus(6, 2).variety()
            sage: V.dimension(), len(V.rational_points())
            (2, 3)
        """
        equations = self.equations()
        return AffineSpace(equations[0].parent()).subscheme(equations)

    @cached_property
    def _over_base(self) -> Span:
        return Span(powers(self._default_field.gen(), self._n), self._k)

    def _subgroup(self, l: int) -> "Subgroup":
        self._known_divisors.add(l)
        return Subgroup(self, l)

    def _subgroup_or_self(self, l: int) -> CyclicGroup:
        return self if l == self._order else self._subgroup(l)

    def _factor_hints(self) -> list[int]:
        """The algebraic factors of the order, and the orders of the subgroups asked for so far."""
        indices = (m for m in Integer(self._n * self._k).divisors() if m % self._n == 0)
        algebraic = [int(cyclotomic_value(m, Integer(self._p))) for m in indices]
        return [*algebraic, *sorted(self._known_divisors)]

    def _sides(self, value: Any, polynomial: Any) -> tuple[Any, Any]:
        """The numerator and the denominator of value^polynomial(q)."""
        exponents = list(map(int, polynomial))
        product = self._arithmetic.frobenius_product
        return product(value, exponents, self._k), product(value, [-c for c in exponents], self._k)

    @cached_property
    def _polynomial(self) -> Any:
        return cyclotomic_polynomial(self._n)

    def _into_torus(self, value: Any) -> Any:
        """The power by (q^n - 1)/Phi_n(q) of a nonzero field element."""
        x = self._polynomial.parent().gen()
        numerator, denominator = self._sides(value, (x**self._n - 1) // self._polynomial)
        return self._arithmetic.multiply(numerator, self._arithmetic.invert(denominator))

    def _field_coordinates(self, x: Any) -> list[int]:
        field = self._field
        if isinstance(x, GroupElement):
            if x._group.field() is not field:
                raise TypeError(
                    f"the element belongs to another group, {x.parent()}, in a different field"
                )
            return x._coordinates()
        if isinstance(x, list | tuple):
            if isinstance(field, ModelField):
                return coordinates(field(x))
            vector = arguments.sequence(x, "a list of coordinates", field.degree())
            return [arguments.residue(c, "a coordinate", self._p) for c in vector]
        if not field.has_coerce_map_from(parent(x)):
            raise TypeError(
                f"{arguments.brief(x)} lies in {arguments.brief(parent(x))}, not in the torus's "
                "field(); to work in a field K of your own, build Torus(n, q, field=K)"
            )
        return coordinates(field(x))

    def _holds(self, value: Any) -> bool:
        """Whether a field element lies in the torus (Stam and Lenstra, Section 2.3)."""
        numerator, denominator = self._sides(value, self._polynomial)
        return numerator == denominator and any(self._arithmetic.to_stored(value))

    def _value_of(self, x: Any) -> Any:
        """The value of a field element, which must lie in the torus."""
        vector = self._field_coordinates(x)
        if not any(vector):
            raise ValueError("0 is not in the torus: it has no inverse")
        value = self._arithmetic.from_coordinates(self._into_field._down(vector))
        if not self._holds(value):
            raise ValueError(
                f"the element is not in the torus T_{self._n}: its power by Phi_{self._n}(q) is "
                f"not 1; its power by (q^{self._n} - 1)/Phi_{self._n}(q) is a member"
            )
        return value


class Subgroup(UniqueRepresentation, CyclicGroup):
    r"""
    The subgroup of one order in a torus; :meth:`Torus.subgroup` builds it.

    It has the torus's methods, and coerces into it.

    EXAMPLES::

        sage: from cyclotori import Torus
        sage: T = Torus(6, 11); G = T.subgroup(37); g = G.gen()
        sage: G.cofactor(), G.ambient() is T, (g * T.gen()).parent() is T
        (3, True, True)
        sage: g^Zmod(37)(-1) == ~g
        True
        sage: TestSuite(G).run()
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return CyclicGroup.subgroup, (self._torus, self._order)

    def _repr_(self) -> str:
        return f"Subgroup of order {Integer(self._order)} of {self._torus}"

    def _latex_(self) -> str:
        return rf"G_{{{Integer(self._order)}}} \subset {self._torus._latex_()}"
