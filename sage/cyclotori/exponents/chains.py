"""The reference powers on traces: traces.c in Python, for LUC and XTR alike.

A trace is a tuple of coordinates in any ring, and an element stands for its trace. The product xy
can be had only from x, y, x/y and, for XTR, x/y^2; so the chains keep those quotients at hand.
"""

from math import isqrt
from typing import Any

from cyclotori.formulas.traces import TraceFormulas
from cyclotori.support.progress import Progress

Trace = tuple[Any, ...]


class Chains:
    """Powers on the given formulas. `counts` tallies the doublings and additions."""

    def __init__(self, formulas: TraceFormulas, ring: Any) -> None:
        self._formulas = formulas
        self._is_xtr = formulas.size == 2
        self._identity = tuple(map(ring, formulas.identity))
        self.counts = {"doublings": 0, "additions": 0}

    def _invert(self, x: Trace) -> Trace:
        return self._formulas.invert(*x)

    def _double(self, x: Trace) -> Trace:
        self.counts["doublings"] += 1
        return self._formulas.double(*x)

    def _add(self, x: Trace, y: Trace, quotient: Trace, second: Trace) -> Trace:
        self.counts["additions"] += 1
        return self._formulas.add(*x, *y, *quotient, *(second if self._is_xtr else ()))

    def _ladder(self, state: tuple[Trace, ...], g: Trace, t: int, bits: int) -> tuple[Trace, ...]:
        """From h/g, h, hg to the same for h^(2^bits) g^m: m = t for LUC, 2t + 1 - 2^bits for
        XTR."""
        low, middle, high = state
        with Progress("a ladder", bits, "bits") as progress:
            for at in reversed(range(bits)):
                bit = t >> at & 1
                if not self._is_xtr:
                    product = self._add(high, middle, g, ())
                    middle, high = (
                        (product, self._double(high)) if bit else (self._double(middle), product)
                    )
                elif bit:
                    product = self._add(high, middle, g, self._invert(low))
                    low, middle, high = self._double(middle), product, self._double(high)
                else:
                    product = self._add(low, middle, self._invert(g), self._invert(high))
                    low, middle, high = self._double(low), product, self._double(middle)
                progress.advance()
        return low, middle, high

    def ladder_power(self, g: Trace, e: int) -> Trace:
        if not self._is_xtr:
            return self._ladder((g, self._identity, g), g, e, e.bit_length())[1]
        start = (self._identity, g, self._double(g))
        return self._ladder(start, g, e // 2, (e // 2).bit_length())[e % 2]

    def ladder_double_power(self, traces: list[Trace], d: int, e: int, order: int) -> Trace:
        """u^d v^e from u, v, u/v, u/v^2, by two ladders. The odd prime order does not divide d."""
        u, v, quotient, second = (*traces, ())[:4]
        bits = order.bit_length()
        m = d * pow(2, -bits, order) % order
        t = e * pow(m, -1, order)
        if self._is_xtr:
            t = (t + (1 << bits) - 1) * pow(2, -1, order)
        start = (quotient, u, self._add(u, v, quotient, second))
        return self.ladder_power(self._ladder(start, v, t % order, bits)[1], m)

    def chain_double_power(self, traces: list[Trace], d: int, e: int) -> Trace:
        """u^d v^e for positive d and e, by Montgomery's Euclidean chain with Stam and Lenstra's
        rules: subtract while the exponents are within a factor of 4, and otherwise halve."""
        u, v, quotient, second = (*traces, traces[0])[:4]
        add, invert = self._add, self._invert

        def double_second(x: Trace) -> Trace:  # LUC has no use for u/v^2
            return self._double(x) if self._is_xtr else x

        with Progress("a Euclidean chain") as progress:
            while d != e:
                larger, smaller = max(d, e), min(d, e)
                cut = max(0, larger.bit_length() - 62)
                if larger >> cut <= 4 * (smaller >> cut):
                    product = add(u, v, quotient, second)
                    if d > e:
                        u, v, quotient, second = product, u, v, invert(quotient)
                    else:
                        u, quotient, second = product, u, quotient
                    d, e = smaller, larger - smaller
                elif d & e & 1:
                    product = add(u, v, quotient, second)
                    if d < e:
                        u, v, quotient = v, u, invert(quotient)
                    u, v, second = self._double(u), product, invert(double_second(v))
                    d, e = (larger - smaller) // 2, smaller
                elif d == (smaller if larger & 1 else larger):
                    quotient, second = add(u, quotient, v, invert(second)), double_second(quotient)
                    u, d = self._double(u), d // 2
                else:
                    turned = invert(second) if self._is_xtr else add(quotient, v, u, ())
                    u, v, quotient, second = (
                        self._double(v),
                        u,
                        turned,
                        invert(double_second(quotient)),
                    )
                    d, e = e // 2, d
                progress.advance()
        product = add(u, v, quotient, second)
        return product if d == 1 else self.ladder_power(product, d)

    def chain_power(self, g: Trace, e: int) -> Trace:
        """Cutting e in the golden ratio makes half the chain Fibonacci steps, the cheapest."""
        if e < 2:
            return self.ladder_power(g, e)
        d = (isqrt(5 * e * e) - e) // 2
        return self.chain_double_power([g, g, self._identity, self._invert(g)], d, e - d)
