"""LUC and XTR: powers of torus elements computed on their traces alone."""

from collections.abc import Sequence
from functools import cached_property
from math import lcm
from typing import Any

from sage.libs.pari import pari
from sage.rings.finite_rings.integer_mod_ring import Zmod
from sage.rings.integer import Integer
from sage.structure.sage_object import SageObject
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.exponents.chains import Chains
from cyclotori.fields.default_field import coordinates, from_coordinates, index
from cyclotori.fields.maps import LinearMap, least_root
from cyclotori.formulas import traces
from cyclotori.formulas.recipes import trace_recipes
from cyclotori.support import arguments
from cyclotori.tori.element import GroupElement
from cyclotori.tori.torus import Torus
from cyclotori_native import cpu
from cyclotori_native.generator import best_source
from cyclotori_native.kernel import Call, Kernel, compiled_or_none, from_words, to_words, word_count

Trace = tuple[int, ...]

_METHODS = ("ladder", "euclid")
_LONGEST_CALL = 1 << 25  # bits of exponent times words of p squared; about a second


class _TraceSystem(UniqueRepresentation, SageObject):
    """What LUC and XTR share. Inside, a trace is a tuple of ints in [0, p)."""

    _n: int
    _formulas: traces.TraceFormulas

    @staticmethod
    def __classcall__(cls: type, p: int) -> Any:
        return UniqueRepresentation.__classcall__(cls, arguments.prime(p), cpu.requested_backend())

    def __init__(self, p: int, _backend: str | None = None) -> None:
        self._p = p
        self._words = word_count(p)
        self._requested_backend = _backend
        # The roots of any trace's polynomial, on the torus or not, have an order that divides this.
        self._period = lcm(p * p - 1, p * p - p + 1 if self._n == 6 else 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._p,)

    def _repr_(self) -> str:
        return f"{type(self).__name__} over GF({Integer(self._p)})"

    def _latex_(self) -> str:
        return rf"\mathrm{{{type(self).__name__}}}(\Bold{{F}}_{{{Integer(self._p)}}})"

    def _read(self, trace: Any) -> Trace:
        raise NotImplementedError

    def _write(self, trace: Sequence[Any]) -> Any:
        raise NotImplementedError

    def _basis(self, torus: Torus) -> list[Any]:
        """The basis in which traces are written, inside the torus's default field."""
        raise NotImplementedError

    @cached_property
    def _compiled(self) -> tuple[str, Kernel] | None:
        def build(backend: str) -> tuple[str, Kernel]:
            source = best_source(trace_recipes(self._formulas), backend, self._p)
            return source.backend(backend), source.load(backend, self._p)

        return compiled_or_none(build, self._requested_backend, "ifma")

    def prime(self) -> Integer:
        """Return `p`."""
        return Integer(self._p)

    def torus(self) -> Torus:
        """Return the torus whose traces these are."""
        return Torus(self._n, self._p)

    def backend(self) -> str:
        """Return the name of the back end, compiling its kernel if this is the first use."""
        return self._compiled[0] if self._compiled else "sage"

    def power_methods(self) -> list[str]:
        """Return the names of the methods: the binary ladder, and the Euclidean chain."""
        return list(_METHODS)

    # Powers

    def _call(self, algorithm: str, given: Sequence[Trace], exponents: Sequence[int]) -> Call:
        assert self._compiled is not None
        words = word_count(max(exponents))
        data = to_words([c for trace in given for c in trace], self._words)
        size = 8 * self._words * self._formulas.size
        return Call(
            self._compiled[1], f"ct_{algorithm}", size, data, to_words(exponents, words), words
        )

    def _run(self, algorithm: str, given: Sequence[Trace], exponents: Sequence[int]) -> Trace:
        """An entry point of traces.c; or the method of Chains with its name, which Ctrl-C stops."""
        if self._compiled and max(exponents).bit_length() * self._words**2 <= _LONGEST_CALL:
            return tuple(from_words(self._call(algorithm, given, exponents)(), self._words))
        ring = Zmod(self._p)
        operands = [tuple(map(ring, trace)) for trace in given]
        run = getattr(Chains(self._formulas, ring), algorithm)
        return tuple(map(int, run(operands if len(given) > 1 else operands[0], *exponents)))

    def _invert(self, trace: Trace) -> Trace:
        return tuple(c % self._p for c in self._formulas.invert(*trace))

    def _power(self, trace: Trace, exponent: int, method: str) -> Trace:
        algorithm = "ladder_power" if method == "ladder" else "chain_power"
        base = self._invert(trace) if exponent < 0 else trace
        return self._run(algorithm, [base], [abs(exponent) % self._period])

    def power(self, trace: Any, exponent: int, method: str = "euclid") -> Any:
        r"""
        Return the trace of `g^e` from that of `g`, for any integer `e`.

        The method is ``"euclid"`` or ``"ladder"``. The argument is not tested for being a trace,
        which costs a power: the recurrences hold for any value. Use ``in`` for the test.

        EXAMPLES::

            sage: from cyclotori import LUC, XTR
            sage: LUC(41).power(14, 3), XTR(11).power((4, 8), 2, method="ladder")
            (37, (6, 10))
        """
        arguments.choice(method, "the method", _METHODS)
        e = arguments.integer(exponent, "the exponent")
        return self._write(self._power(self._read(trace), e, method))

    def _add(self, *given: Trace) -> Trace:
        flat = (c for trace in given[: self._formulas.size + 2] for c in trace)
        return tuple(c % self._p for c in self._formulas.add(*flat))

    def _invert_second_base(self, state: list[Trace]) -> list[Trace]:
        """From the traces for the pair (g, h) to those for (g, 1/h)."""
        product = self._add(*state)
        further = [self._add(product, state[1], state[0], state[2])] if self._n == 6 else []
        return [state[0], self._invert(state[1]), product, *further]

    def double_power(
        self,
        traces: Sequence[Any],
        a: int,
        b: int,
        method: str = "euclid",
        order: int | None = None,
    ) -> Any:
        r"""
        Return the trace of `g^a h^b`, for any integers `a` and `b`.

        INPUT:

        - ``traces`` -- those of `g`, `h`, `g/h` and, for XTR, `g/h^2`, as from
          :meth:`double_traces`; those of `g` and `h` alone do not determine the result
        - ``method`` -- ``"euclid"``, or ``"ladder"``, which runs two ladders and needs ``order``
        - ``order`` -- the odd prime order of the subgroup that holds `g` and `h`

        EXAMPLES::

            sage: from cyclotori import XTR
            sage: X = XTR(101); g = X.torus().subgroup(37).gen(); h = g^5
            sage: traces = X.double_traces(g, h)
            sage: X.double_power(traces, 20, -3) == X.trace(g^20 * h^-3)
            True
            sage: X.double_power(traces, 20, -3, "ladder", order=37) == X.trace(g^5)
            True
        """
        arguments.choice(method, "the method", _METHODS)
        given = arguments.sequence(traces, "the traces", self._formulas.size + 2)
        state = [self._read(trace) for trace in given]
        d, e = arguments.integer(a, "a"), arguments.integer(b, "b")
        if method == "ladder" or order is not None:
            l = self._checked_order(order, state)
            d, e = d % l, e % l
        if d < 0:
            state, d, e = list(map(self._invert, state)), -d, -e
        if e < 0:
            state, e = self._invert_second_base(state), -e
        d, e = d % self._period, e % self._period
        if d == 0 or e == 0:
            return self._write(self._power(state[d == 0], d + e, method))
        if method == "ladder":
            return self._write(self._run("ladder_double_power", state, [d, e, l]))
        return self._write(self._run("chain_double_power", state, [d, e]))

    def _checked_order(self, order: int | None, state: list[Trace]) -> int:
        if order is None:
            raise ValueError("the ladder for a double power needs order=l, the bases' prime order")
        l = arguments.integer(order, "the order", 3)
        if self.torus().order() % l or not pari(l).ispseudoprime():
            raise ValueError(
                f"order = {arguments.brief(l)} is not a prime factor of the torus's order"
            )
        identity = tuple(c % self._p for c in self._formulas.identity)
        if any(self._power(trace, l, "euclid") != identity for trace in state[:2]):
            raise ValueError(f"the bases do not lie in the subgroup of order {arguments.brief(l)}")
        return l

    # Between traces and elements

    @cached_property
    def _into_field(self) -> LinearMap:
        return LinearMap(list(map(coordinates, self._basis(self.torus()))), self._p)

    def trace(self, g: GroupElement) -> Any:
        r"""
        Return the trace of an element of the torus or of one of its subgroups.

        EXAMPLES::

            sage: from cyclotori import LUC, XTR
            sage: LUC(41).trace(LUC(41).torus().one()), XTR(11).trace(XTR(11).torus().one())
            (2, (8, 8))
        """
        element = g if isinstance(g, GroupElement) else self.torus()._member(g, "the argument")
        torus, arithmetic = element._group.ambient(), element._group._arithmetic
        if (torus._n, torus._q) != (self._n, self._p):
            raise TypeError(f"the element belongs to {torus}, not to {self.torus()}")
        steps = range(0, self._n, self._formulas.size)
        conjugates = (
            arithmetic.coordinates(arithmetic.conjugate(element._value, k)) for k in steps
        )
        return self._write(self._into_field.preimage([sum(column) for column in zip(*conjugates)]))

    def double_traces(self, g: GroupElement, h: GroupElement) -> tuple[Any, ...]:
        """Return what :meth:`double_power` needs to know of ``g`` and ``h``."""
        elements = (g, h, g / h, g / h**2)
        return tuple(map(self.trace, elements[: self._formulas.size + 2]))

    def __contains__(self, trace: Any) -> bool:
        """Whether some element of the torus has this trace."""
        try:
            c = self._read(trace)
        except (TypeError, ValueError):
            return False
        identity = tuple(x % self._p for x in self._formulas.identity)
        return self._power(c, int(self.torus().order()), "euclid") == identity and bool(
            self._lifts(c)
        )

    def _lifts(self, trace: Trace) -> list[GroupElement]:
        torus = self.torus()
        c = from_coordinates(torus.field(), self._into_field(trace))
        polynomial = [1, -c, 1] if self._n == 2 else [1, -c, c**self._p, -1]
        roots = pari([torus.field()(x) for x in polynomial]).Pol().polrootsmod()
        members = (torus(x) for x in sorted(map(torus.field(), roots), key=index) if x in torus)
        return [g for g in members if self._read(self.trace(g)) == trace]

    def lifts(self, trace: Any) -> list[GroupElement]:
        r"""
        Return the elements of the torus with this trace, which are conjugate; the least first.

        EXAMPLES::

            sage: from cyclotori import XTR
            sage: X = XTR(11); g = X.torus().gen()
            sage: set(X.lifts(X.trace(g))) == {g, g.frobenius(2), g.frobenius(4)}
            True
            sage: (0, 0) in X
            False
        """
        if elements := self._lifts(self._read(trace)):
            return elements
        raise ValueError(
            f"{arguments.brief(trace)} is not the trace of any element of {self.torus()}: "
            "the roots of its polynomial lie in a smaller field"
        )


class LUC(_TraceSystem):
    r"""
    Traces `V = g + 1/g` of the elements of `T_2(F_p)`, as integers. ``p`` is any prime.

    EXAMPLES::

        sage: from cyclotori import LUC
        sage: L = LUC(41); g = L.torus().gen()
        sage: L.power(L.trace(g), 1000) == L.trace(g^1000)
        True
        sage: set(L.lifts(L.trace(g))) == {g, ~g}
        True
    """

    _n = 2
    _formulas = traces.LUC

    def _read(self, trace: Any) -> Trace:
        return (arguments.residue(trace, "a LUC trace", self._p),)

    def _write(self, trace: Sequence[Any]) -> Integer:
        return Integer(trace[0])

    def _basis(self, torus: Torus) -> list[Any]:
        return [torus.field().one()]


class XTR(_TraceSystem):
    r"""
    Traces to `F_{p^2}` of the elements of `T_6(F_p)`, as pairs of integers.

    The basis is `(w, w^2)` with `w^2 + w + 1 = 0` if `p = 2 \bmod 3`, and else `(1, i)` if
    `p = 3 \bmod 4`. In the torus's default field, `w` or `i` is the least root of its polynomial.

    EXAMPLES::

        sage: from cyclotori import XTR
        sage: X = XTR(19); g = X.torus().gen()
        sage: X.power(X.trace(g), -100) == X.trace(g^-100)
        True
        sage: XTR(13)
        Traceback (most recent call last):
        ...
        ValueError: XTR needs p = 2 mod 3 or p = 3 mod 4, and p = 13 is 1 mod 12;
        Torus(6, p) takes any p
    """

    _n = 6

    def __init__(self, p: int, _backend: str | None = None) -> None:
        if p % 12 == 1:
            raise ValueError(
                f"XTR needs p = 2 mod 3 or p = 3 mod 4, and p = {arguments.brief(p)} is 1 mod 12; "
                "Torus(6, p) takes any p"
            )
        super().__init__(p, _backend)
        self._formulas = traces.XTR_OMEGA if p % 3 == 2 else traces.XTR_I

    def _read(self, trace: Any) -> Trace:
        pair = arguments.sequence(trace, "an XTR trace", 2)
        return tuple(arguments.residue(c, "a coordinate of a trace", self._p) for c in pair)

    def _write(self, trace: Sequence[Any]) -> tuple[Integer, ...]:
        return tuple(map(Integer, trace))

    def _basis(self, torus: Torus) -> list[Any]:
        if self._formulas is traces.XTR_OMEGA:
            w = least_root((1, 1, 1), torus.field())
            return [w, w**2]
        return [torus.field().one(), least_root((1, 0, 1), torus.field())]
