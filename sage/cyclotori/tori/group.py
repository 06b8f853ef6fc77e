"""The interface that a torus and its subgroups share."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from sage.arith.misc import euler_phi
from sage.categories.groups import Groups
from sage.misc.cachefunc import cached_method
from sage.rings.finite_rings.integer_mod import IntegerMod_abstract
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.structure.parent import Parent

from cyclotori.exponents.methods import Methods
from cyclotori.exponents.powers import count_operations
from cyclotori.fields.arithmetic import Arithmetic
from cyclotori.fields.default_field import candidates, digits
from cyclotori.fields.exponentiators import Exponentiators
from cyclotori.security.estimates import Security, estimate_group
from cyclotori.support import arguments
from cyclotori.support.factoring import partial_factorization
from cyclotori.tori.compression import Compression
from cyclotori.tori.element import GroupElement
from cyclotori.tori.fixed_base import FixedBase

_MOST_ITERATED_BITS = 32


class CyclicGroup(Compression, Parent):
    """The subgroup of one order in a torus, which may be the whole torus.

    Its elements hold values of the torus's arithmetic, so coercion between groups is free.
    """

    Element = GroupElement

    def __init__(self, torus: Any, order: int) -> None:
        self._torus = torus
        self._order = order
        self._methods = Methods(torus._n, torus._p, torus._k, order)
        Parent.__init__(self, category=Groups().Finite().Commutative())

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return self._torus._arithmetic

    def _wrap(self, value: Any) -> GroupElement:
        return self.element_class(self, value)

    # Structure

    def ambient(self) -> Any:
        """Return the torus."""
        return self._torus

    def order(self) -> Integer:
        """Return the number of elements."""
        return Integer(self._order)

    cardinality = order

    def cofactor(self) -> Integer:
        """Return the index of this group in the torus."""
        return Integer(self._torus._order // self._order)

    def degree(self) -> Integer:
        """Return the `n` of the torus `T_n`."""
        return Integer(self._torus._n)

    def dimension(self) -> Integer:
        r"""Return `\varphi(n)`, the dimension of the torus."""
        return euler_phi(self._torus._n)

    def embedding_degree(self) -> Integer:
        r"""
        Return the least `d` for which this group lies in `F_{q^d}`.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: [Torus(6, 11).subgroup(l).embedding_degree() for l in (1, 3, 37)]
            [1, 2, 6]
        """
        q, order = self._torus._q, self._order
        return next(d for d in self.degree().divisors() if (pow(q, int(d), order) - 1) % order == 0)

    def security(self) -> Security:
        r"""
        Return estimates of the cost of logarithms here, attack by attack; see docs/security.md.

        EXAMPLES::

            sage: from cyclotori import find_subgroup
            sage: find_subgroup(6, 170, 160, seed=1).security().verdict
            'obsolete'
        """
        torus = self._torus
        return estimate_group(torus._p, torus._n * torus._k, self._order, int(self.cofactor()))

    def field(self) -> Any:
        """Return `F_{q^n}`, a Sage finite field."""
        return self._torus._field

    def base_field(self) -> Any:
        """Return `F_q`."""
        return self._torus._subfield(1)[0]

    def subfield(self, d: int) -> tuple[Any, Any]:
        r"""
        Return `F_{q^d}` and its embedding into :meth:`field`, for a divisor ``d`` of `n`.

        The embedding is a Sage morphism, and its ``preimage`` is the way back.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: K, embedding = Torus(6, 11).subfield(2)
            sage: K.modulus(), embedding(K.gen())^2
            (x^2 + 1, 10)
        """
        d, n = arguments.integer(d, "d", 1), self._torus._n
        if n % d:
            raise ValueError(
                f"F_(q^{n}) has no subfield F_(q^{arguments.brief(d)}); "
                f"d must be one of {Integer(n).divisors()}"
            )
        return self._torus._subfield(d)

    def subgroup(self, l: int) -> Any:
        r"""
        Return the subgroup of order ``l``.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(6, 11).subgroup(37)
            Subgroup of order 37 of Torus T_6 over GF(11)
            sage: Torus(6, 11).subgroup(5)
            Traceback (most recent call last):
            ...
            ValueError: l = 5 does not divide 111, the order of Torus T_6 over GF(11)
        """
        l = arguments.integer(l, "l", 1)
        if self._order % l:
            raise ValueError(
                f"l = {arguments.brief(l)} does not divide {arguments.brief(self._order)}, "
                f"the order of {self}"
            )
        return self._torus._subgroup(l)

    def backend(self) -> str:
        """Return the name of the back end, compiling its kernel if this is the first use."""
        return self._arithmetic.backend

    # Elements

    def _coerce_map_from_(self, other: Any) -> bool:
        is_sibling = isinstance(other, CyclicGroup) and other._torus is self._torus
        # The subgroup of full order goes into the torus and not back, lest the two form a cycle.
        return is_sibling and other is not self._torus and self._order % other._order == 0

    def _pushout_(self, other: Any) -> Any:
        return (
            self._torus if isinstance(other, CyclicGroup) and other._torus is self._torus else None
        )

    def _element_constructor_(self, x: Any) -> GroupElement:
        if isinstance(x, GroupElement) and x._group._torus is self._torus:
            value, known_order = x._value, x._group._order
        else:
            value, known_order = self._torus._value_of(x), self._torus._order
        if self._order % known_order:
            power = self._torus._subgroup_or_self(known_order)._raise(value, self._order)
            if power != self._arithmetic.one:
                raise ValueError(
                    f"the element lies in the torus, but not in its subgroup of order "
                    f"{arguments.brief(self._order)}; its power by cofactor() does"
                )
        return self._wrap(value)

    def __contains__(self, x: Any) -> bool:
        try:
            self(x)
        except (TypeError, ValueError):
            return False
        return True

    def _member(self, x: Any, name: str) -> GroupElement:
        """An argument that should be an element of this group."""
        if isinstance(x, GroupElement) and x._group is self:
            return x
        try:
            return self(x)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name} is not in {self}: {error}") from None

    @cached_method
    def one(self) -> GroupElement:
        """Return the identity."""
        return self._wrap(self._arithmetic.one)

    def _project(self, value: Any) -> GroupElement:
        """The power by (q^n - 1)/order of a nonzero field element."""
        torus = self._torus
        value = torus._into_torus(value)
        return self._wrap(value if self is torus else torus._raise(value, int(self.cofactor())))

    def _projected_candidates(self) -> Iterator[GroupElement]:
        arithmetic = self._arithmetic
        return (self._project(arithmetic.encode(x)) for x in candidates(arithmetic.field))

    def _an_element_(self) -> GroupElement:
        return next(self._projected_candidates())

    def some_elements(self) -> list[GroupElement]:
        """Return a few elements, for Sage's test suite."""
        return [self.one(), *(g for g, _ in zip(self._projected_candidates(), range(3)))]

    def random_element(self) -> GroupElement:
        """Return a uniformly random element. It follows ``set_random_seed``, so it is no secret."""
        p, degree = self._arithmetic.p, self._arithmetic.degree
        vector = digits(ZZ.random_element(1, p**degree), p, degree)
        return self._project(self._arithmetic.from_coordinates(vector))

    def _factorization(self) -> tuple[dict[int, int], int]:
        return partial_factorization(self._order, self._torus._factor_hints())

    def _hard_factorization(self, purpose: str, rest: int) -> ValueError:
        return ValueError(
            f"{purpose} needs the factors of the group's order, and a part of {rest.bit_length()} "
            "bits resists a short search; work in subgroup(l) for a prime l that you know"
        )

    @cached_method
    def _generator(self) -> GroupElement:
        primes, rest = self._factorization()
        if rest > 1:
            raise self._hard_factorization("a generator", rest)
        return next(
            g
            for g in self._projected_candidates()
            if not any((g ** (self._order // prime)).is_one() for prime in primes)
        )

    def gen(self, index: int = 0) -> GroupElement:
        r"""
        Return a generator, the same in every run and release.

        It is the first generator among the powers by `(q^n - 1)/\text{order}` of `z + 2, z + 3,
        \dots`, which in `T_6` are Stam and Lenstra's `h_f`; see docs/tori.md.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: G = Torus(6, 11).subgroup(37); z = G.field().gen()
            sage: G.gen().lift() == (z + 2)^((11^6 - 1) // 37)
            True
        """
        if index != 0:
            raise ValueError("a cyclic group has one generator, number 0")
        return self._generator()

    def gens(self) -> tuple[GroupElement]:
        """Return the tuple of :meth:`gen`."""
        return (self.gen(),)

    group_generators = gens

    def ngens(self) -> int:
        """Return 1."""
        return 1

    def __iter__(self) -> Iterator[GroupElement]:
        if self._order > 1 << _MOST_ITERATED_BITS:
            raise ValueError(
                f"the group has more than 2^{_MOST_ITERATED_BITS} elements, the limit for iteration"
            )
        g, power = self.gen(), self.one()
        for _ in range(self._order):
            yield power
            power *= g

    # Powers

    def _invert(self, value: Any) -> Any:
        k = self._methods.inverse
        return self._arithmetic.conjugate(value, k) if k else self._arithmetic.invert(value)

    @cached_property
    def _exponentiator(self) -> Exponentiators:
        return Exponentiators(self._arithmetic, self._methods)

    @cached_property
    def _default_power(self) -> Callable[[Any, int], Any]:
        return self._exponentiator("default").power

    def _raise(self, value: Any, exponent: int) -> Any:
        if exponent < 0:  # reducing it instead would make a short exponent long
            value, exponent = self._invert(value), -exponent
        if exponent >= self._order:
            exponent %= self._order
        return self._default_power(value, exponent)

    def _exponent(self, exponent: Any, base: Any) -> int:
        """An integer, or a residue whose modulus kills the base, as an int."""
        if not isinstance(exponent, IntegerMod_abstract):
            return arguments.integer(exponent, "the exponent")
        modulus = int(exponent.modulus())
        if modulus % self._order and self._raise(base, modulus) != self._arithmetic.one:
            raise ValueError(
                f"the exponent is a residue modulo {arguments.brief(modulus)}, which is no "
                "multiple "
                "of the base's order, so the power is not defined; pass an integer"
            )
        return int(exponent)

    def _operands(
        self, bases: Sequence[Any], exponents: Sequence[Any]
    ) -> tuple[list[Any], list[int]]:
        values = [self._member(g, "a base")._value for g in arguments.sequence(bases, "the bases")]
        given = arguments.sequence(exponents, "the exponents, one for each base,", len(values))
        return values, [self._exponent(e, value) % self._order for e, value in zip(given, values)]

    def power_methods(self) -> list[str]:
        r"""
        Return the names of the methods for :meth:`power`; docs/powers.md describes them.

        Signed digits need a free inverse, so odd `n` has fewer.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(3, 11).power_methods()
            ['default', 'frobenius', 'binary', 'window', 'shamir', 'digits', 'm-ary']
        """
        return self._methods.names()

    def power(self, g: Any, exponent: Any, method: str | None = None) -> GroupElement:
        r"""
        Return ``g ** exponent`` by the named method.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: T = Torus(6, 101); g = T.gen()
            sage: all(T.power(g, 4321, method=m) == g^4321 for m in T.power_methods())
            True
        """
        [value], [e] = self._operands([g], [exponent])
        return self._wrap(self._exponentiator(method).power(value, e))

    def multi_power(
        self, bases: Sequence[Any], exponents: Sequence[Any], method: str | None = None
    ) -> GroupElement:
        r"""
        Return the product of ``bases[i] ** exponents[i]``, with the squarings shared.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: T = Torus(6, 101); g = T.gen(); h = g^5
            sage: T.multi_power([g, h], [3, -7], method="jsf") == g^-32
            True
        """
        return self._wrap(
            self._exponentiator(method).multi_power(*self._operands(bases, exponents))
        )

    def powers(
        self, bases: Sequence[Any], exponents: Sequence[Any], method: str | None = None
    ) -> list[GroupElement]:
        r"""
        Return the list of ``bases[i] ** exponents[i]``, computed on every core.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: T = Torus(6, 101); g = T.gen()
            sage: T.powers([g, ~g], [2, 3]) == [g^2, g^-3]
            True
        """
        values = self._exponentiator(method).powers(*self._operands(bases, exponents))
        return list(map(self._wrap, values))

    def fixed_base(self, g: Any) -> FixedBase:
        """Return a table for many powers of ``g``; see :class:`FixedBase`."""
        return FixedBase(self._member(g, "the base"))

    def split_exponent(self, exponent: Any, method: str = "jsf") -> tuple[list[Integer], Integer]:
        r"""
        Return the parts `e_i` into which a method cuts an exponent, and the `\lambda` for which
        their sum `\sum e_i \lambda^i` is the exponent modulo the order.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(6, 101).subgroup(10101).split_exponent(5000)
            ([-50, 50], 101)
        """
        split = self._methods[method].split
        parts = split(arguments.residue(exponent, "the exponent", self._order))
        return list(map(Integer, parts)), Integer(self._torus._p) ** split.step

    def power_cost(self, exponents: Any, method: str | None = None) -> dict[str, int]:
        r"""
        Count the group operations of one power, or of one multiple power for a list of exponents.

        For the default in `T_2`, which is a ladder on traces, it counts ``"frobenius"``.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(6, 101).power_cost(0b1111111, "binary")
            {'conjugates': 0, 'products': 6, 'squarings': 6}
            sage: Torus(6, 101).power_cost(0b1111111, "naf")
            {'conjugates': 1, 'products': 1, 'squarings': 7}
        """
        given = list(exponents) if isinstance(exponents, list | tuple) else [exponents]
        reduced = [arguments.residue(e, "an exponent", self._order) for e in given]
        return count_operations(self._methods[method], reduced)
