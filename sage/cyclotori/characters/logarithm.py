"""The logarithm in a hidden subgroup: Monnerat, Oswald and Vaudenay, Sections 3.3, 5 and 6.2."""

from functools import cached_property
from itertools import count
from math import isqrt
from typing import Any

from sage.groups.generic import bsgs
from sage.rings.integer import Integer
from sage.structure.sage_object import SageObject

from cyclotori.fields.default_field import prime_field
from cyclotori.support import arguments
from cyclotori.support.progress import Progress
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call, Kernel, compiled_or_none, from_words, to_words, word_count

METHODS = ("table", "bsgs", "rho")
"""In the order of characters/logarithm.c."""
_MOST_TABLE_BITS = 22
_MOST_ORDER_BITS = 40
_MOST_WORK = 1 << 29  # steps of a search, times the squared words of p: a few seconds


class HiddenLogarithm(SageObject):
    r"""
    The homomorphism `x \mapsto \log_g(x^r \bmod p)` onto `Z_d`, where `p = rd + 1`.

    INPUT:

    - ``p``, ``d`` -- primes
    - ``g`` -- an element of order `d`; by default the first `h^r` other than 1
    - ``method`` -- ``"table"``, the paper's keyless hash table, for `d` of up to 22 bits; or
      ``"bsgs"`` or ``"rho"``, for up to 40

    EXAMPLES::

        sage: from cyclotori import HiddenLogarithm
        sage: f = HiddenLogarithm(607, 101); f(2), f(3), f(6)
        (1, 78, 79)
        sage: HiddenLogarithm(607, 101, method="rho")(6), f.table_bytes()
        (79, 8192)
    """

    def __init__(self, p: int, d: int, g: int | None = None, method: str = "table") -> None:
        self._p, self._d = p, d = arguments.prime(p), arguments.prime(d, "d")
        self._method = arguments.choice(method, "the method", METHODS)
        if (p - 1) % d:
            raise ValueError(f"d = {arguments.brief(d)} does not divide p - 1")
        most = _MOST_TABLE_BITS if method == "table" else _MOST_ORDER_BITS
        if d.bit_length() > most:
            raise ValueError(f"d has {d.bit_length()} bits, and the limit for {method!r} is {most}")
        if isqrt(d) * word_count(p) ** 2 > _MOST_WORK:
            raise ValueError("one logarithm would take too long; lower d or p")
        if g is None:
            g = next(g for h in count(2) if (g := pow(h, (p - 1) // d, p)) != 1)
        self._g = arguments.residue(g, "g", p)
        if self._g == 1 or pow(self._g, d, p) != 1:
            raise ValueError("g must have order d modulo p")
        self._entries = {"table": d, "bsgs": isqrt(d - 1) + 1, "rho": 0}[method]
        self._index_bits = self._entries.bit_length() + 4
        self._requested_backend = cpu.requested_backend()

    def __reduce__(self) -> tuple[Any, ...]:
        return HiddenLogarithm, (self._p, self._d, self._g, self._method)

    def _repr_(self) -> str:
        return f"Logarithm in a hidden subgroup of order {self._d}, by {self._method!r}"

    def _build(self, backend: str) -> Kernel:
        words = word_count(self._p)
        shape = [METHODS.index(self._method), self._d, self._entries, self._index_bits, words]
        library = load_library("logarithm", '#include "characters/logarithm.c"\n')
        kernel = Kernel(library, to_words(shape) + to_words([self._p, self._g], words))
        step = max(16, (1 << 23) // (words + 8) ** 2)
        with Progress("a table of logarithms", self._entries, "entries") as progress:
            for at in range(0, self._entries, step):
                size = min(step, self._entries - at)
                Call(kernel, "ct_fill", 8, to_words([at]), n=size)()
                progress.advance(size)
        return kernel

    @cached_property
    def _kernel(self) -> Kernel | None:
        return compiled_or_none(self._build, self._requested_backend)

    def _call(self, x: int) -> Call:
        assert self._kernel
        return Call(self._kernel, "ct_logarithm", 8, to_words([x % self._p], word_count(self._p)))

    def __call__(self, x: int) -> Integer:
        p, d = self._p, self._d
        if (x := arguments.residue(x, "x", p)) == 0:
            raise ValueError("x is 0 modulo p, so it has no logarithm")
        if self._kernel:
            return Integer(from_words(self._call(x)(), 1)[0])
        field = prime_field(p)
        return Integer(bsgs(field(self._g), field(x) ** ((p - 1) // d), (0, d - 1)))

    def backend(self) -> str:
        """Return ``"portable"`` or ``"sage"``, building the table if this is the first use."""
        return "portable" if self._kernel else "sage"

    def table_bytes(self) -> Integer:
        """Return the size of the kernel's table."""
        low_words = 8 * self._entries * (self._method == "bsgs")
        return Integer(self._entries and (4 << self._index_bits) + low_words)
