"""The methods by which a torus or a subgroup compresses its elements."""

from collections.abc import Sequence
from typing import Any

from sage.rings.integer import Integer
from sage.structure.element import parent

from cyclotori.fields.default_field import coordinates, from_residues
from cyclotori.support import arguments
from cyclotori.tori import packing, theta
from cyclotori.tori.element import GroupElement
from cyclotori_native.kernel import from_words, to_words

_CHECKED_AT_ONCE = 1 << 14


class Compression:
    """A part of CyclicGroup, which is the type of `self`."""

    def _symbols(self: Any, residues: Sequence[int]) -> tuple[Any, ...]:
        """Residues, taken k at a time as elements of F_q."""
        return from_residues(self.base_field(), residues)

    def _residues(self: Any, symbols: Any, name: str, length: int) -> list[int]:
        base, residues = self.base_field(), []
        for symbol in arguments.sequence(symbols, name, length):
            if not base.has_coerce_map_from(parent(symbol)):
                raise TypeError(
                    f"the entries of {name} must be integers or elements of base_field(), "
                    f"not {arguments.brief(symbol)} in {arguments.brief(parent(symbol))}"
                )
            residues += coordinates(base(symbol))
        return residues

    def _theta_map(self: Any, method: str | None) -> theta.Theta:
        name = arguments.choice(
            "default" if method is None else method, "the method", self._torus._chart_lengths
        )
        return self._torus._theta(None if name == "default" else name)

    def _require_rational(self: Any) -> None:
        if self.surplus():
            raise ValueError(
                f"no chart of T_{self.degree()} is known, as {self.degree()} has more than two "
                "prime "
                "factors; use theta(g, v) or pack(elements)"
            )

    def surplus(self: Any) -> Integer:
        r"""
        Return the number `D` of elements of `F_q` that :meth:`theta` takes beside a group element.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: [Torus(n, 29).surplus() for n in (6, 30, 60, 105, 210)]
            [0, 2, 4, 8, 22]
        """
        return Integer(theta.surplus(self._torus._n))

    def compress(self: Any, g: Any, method: str | None = None) -> tuple[Any, ...]:
        r"""
        Return the `\varphi(n)` coordinates of ``g`` over `F_q`; `n` has at most two prime factors.

        If those primes are 2 and 3, the default chart is total. Other charts, and
        ``method="ceilidh"``, raise :class:`MissingPoint` at a few elements.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: T = Torus(6, 13); g = T.gen()
            sage: T.compress(T.one()), T.decompress(T.compress(g)) == g
            ((0, 0), True)
        """
        self._require_rational()
        return self.theta(g, (), method)

    def decompress(self: Any, v: Sequence[Any], method: str | None = None) -> GroupElement:
        r"""
        Return the element with these coordinates, or raise :class:`MissingPoint` if none has them.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: Torus(6, 5).decompress((0, 0), method="ceilidh")
            z6^3
        """
        self._require_rational()
        return self.theta_inverse(v, method)[0]

    def theta(self: Any, g: Any, v: Sequence[Any], method: str | None = None) -> tuple[Any, ...]:
        r"""
        Map an element and `D` elements of `F_q` to `\varphi(n) + D` elements of `F_q`.

        It raises :class:`MissingPoint` at a few inputs. With ``method="ceilidh"`` it is built on
        CEILIDH, as in the paper, and not on the total chart.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: T = Torus(30, 29); g = T.random_element()
            sage: w = T.theta(g, (3, 4)); len(w), T.theta_inverse(w) == (g, (3, 4))
            (10, True)
        """
        field, value = self._arithmetic, self._member(g, "the element")._value
        affine = to_words(self._residues(v, "the affine input", self.surplus()), field.words)
        output = self._theta_map(method).forward(field.to_stored(value), affine)
        return self._symbols(from_words(output, field.words))

    def theta_inverse(
        self: Any, w: Sequence[Any], method: str | None = None
    ) -> tuple[GroupElement, tuple[Any, ...]]:
        """Return the element and the affine input that :meth:`theta` maps to ``w``."""
        field = self._arithmetic
        chart, length = self._theta_map(method), self._torus._chart_lengths[method or "default"]
        residues = self._residues(w, "the coordinates", length or self.dimension() + self.surplus())
        g, v = chart.backward(to_words(residues, field.words))
        return self(self._torus._wrap(field.from_stored(g))), self._symbols(
            from_words(v, field.words)
        )

    def pack(self: Any, elements: Sequence[Any], chain: str = "sequential") -> bytes:
        r"""
        Return canonical bytes for any list of elements: `m \varphi(n) + D` symbols of `F_q` for
        `m` random ones. From ``chain="tree"``, :meth:`unpack_one` reads one element quickly.

        The bytes are not authenticated.

        EXAMPLES::

            sage: from cyclotori import Torus
            sage: T = Torus(30, 2229155309)
            sage: elements = [T.one()] + [T.random_element() for _ in range(99)]
            sage: data = T.pack(elements, chain="tree")
            sage: len(data), T.unpack(data) == elements, T.unpack_one(data, 42) == elements[42]
            (3130, True, True)
        """
        if isinstance(elements, GroupElement):
            raise TypeError("pack takes a list of elements; for one element g, pass [g]")
        listed = arguments.sequence(elements, "the elements")
        return packing.pack(
            self._torus, [self._member(g, "an element")._value for g in listed], chain
        )

    def _are_members(self: Any, values: list[Any]) -> bool:
        """For elements of the torus."""
        powers = self._torus._exponentiator(None).powers(values, [self._order] * len(values))
        return all(power == self._arithmetic.one for power in powers)

    def _checked_members(self: Any, values: list[Any]) -> list[GroupElement]:
        chunks = (
            values[at : at + _CHECKED_AT_ONCE] for at in range(0, len(values), _CHECKED_AT_ONCE)
        )
        if self._order < self._torus._order and not all(map(self._are_members, chunks)):
            raise ValueError("the data holds an element of the torus that is not in this subgroup")
        return list(map(self._wrap, values))

    def unpack(self: Any, data: bytes) -> list[GroupElement]:
        """Return the elements that :meth:`pack` wrote. Any other bytes raise ``ValueError``."""
        return self._checked_members(packing.Packed(self._torus, data).values())

    def unpack_one(self: Any, data: bytes, index: int) -> GroupElement:
        """
        Return one of the packed elements; a negative index counts from the end.

        It decodes, and so checks, only the elements that this one depends on: on average
        `O(\\log m)` in a tree, and all later ones in a sequential chain with a surplus.
        """
        packed, i = packing.Packed(self._torus, data), arguments.integer(index, "the index")
        if not -packed.count <= i < packed.count:
            raise IndexOutOfRange(
                f"the data holds {packed.count} elements, so none has the index "
                f"{arguments.brief(i)}"
            )
        return self._checked_members(packed.values(i % packed.count))[0]


class IndexOutOfRange(IndexError, ValueError):
    """Both what Python raises for a bad index, and what the toolkit raises for a bad argument."""
