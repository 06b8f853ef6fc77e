"""Conversion into a signature that anybody can check: each point as r^d times powers of the
key's."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

from sage.matrix.constructor import matrix
from sage.modules.free_module_element import vector
from sage.rings.finite_rings.integer_mod_ring import Zmod

from cyclotori.characters.logarithm import HiddenLogarithm
from cyclotori.protocols.mova.proofs import Step, read_step, write_step
from cyclotori.protocols.mova.setting import Setting, Stream
from cyclotori.protocols.wire import Kind, Numbers, require_end
from cyclotori.support.wire import number_bytes


class Expert:
    """Who knows the factors of n, and so the units modulo their d-th powers."""

    def __init__(self, setting: Setting, p: int, q: int) -> None:
        self._setting, self._p, self._q = setting, p, q
        self._logs = [self._logarithm(prime) for prime in (p, q) if (prime - 1) % setting.d == 0]

    def _logarithm(self, prime: int) -> Any:
        d, r = self._setting.d, (prime - 1) // self._setting.d
        if d > 4:
            return HiddenLogarithm(prime, d, method="bsgs")
        powers = (pow(h, r, prime) for h in range(2, prime))
        root = next(z for z in powers if pow(z, d // self._setting.challenges, prime) != 1)
        logs = {pow(root, k, prime): k for k in range(d)}
        return lambda x: logs[pow(x, r, prime)]

    def _class(self, x: int) -> list[int]:
        return [log(x) for log in self._logs]

    @cached_property
    def pivots(self) -> tuple[Sequence[int], Any] | None:
        """The places of the first key points that generate, and the inverse of their classes."""
        points, ring = self._setting.key_points, Zmod(self._setting.d)
        chosen = sorted(combinations(range(len(points)), len(self._logs)), key=max)
        for places in chosen:
            classes = matrix(ring, [self._class(points[j]) for j in places])
            if classes.det().is_unit():
                return places, classes.inverse_of_unit()
        return None

    def _root(self, x: int) -> int:
        """The one d-th root of a d-th power that is a d-th power itself."""
        d, p, q = self._setting.d, self._p, self._q
        at_p, at_q = (
            pow(x, pow(d, -1, (f - 1) // d if (f - 1) % d == 0 else f - 1), f) for f in (p, q)
        )
        return at_p + p * ((at_q - at_p) * pow(p, -1, q) % q)

    def _represent(self, x: int, stream: Stream) -> tuple[int, list[int]]:
        """Uniform among all (r, a), and the same each time: two roots of one value would factor
        n."""
        assert self.pivots
        setting, (places, inverse) = self._setting, self.pivots
        n, points = setting.n, setting.key_points
        r, exponents = stream.unit(n), stream.digits(setting.d, len(points))

        def rest() -> int:
            return x * pow(setting.product(points, exponents, pow(r, setting.d, n)), -1, n) % n

        for j, change in zip(places, vector(self._class(rest())) * inverse):
            exponents[j] = (exponents[j] + int(change)) % setting.d
        return r * self._root(rest()) % n, exponents

    def convert(self, message: bytes) -> bytes:
        setting, secret = self._setting, number_bytes(self._p) + number_bytes(self._q)
        roots, rows = zip(
            *(
                self._represent(x, setting.stream("conversion", secret, number_bytes(x)))
                for x in setting.message_points(message)
            )
        )
        exponents = Numbers(setting.d).write([a for row in rows for a in row])
        return write_step(Step.CONVERSION, Numbers(setting.n).write(roots) + exponents)


def converted_values(
    setting: Setting, key_values: Sequence[int], message: bytes, conversion: bytes
) -> list[int]:
    """The values of the message's points that a conversion proves."""
    kind, points, size = Kind.MOVA_MESSAGE, setting.key_points, len(key_values)
    roots, rest = Numbers(setting.n).read(
        kind, read_step(Step.CONVERSION, conversion), setting.length
    )
    exponents, rest = Numbers(setting.d).read(kind, rest, setting.length * size)
    require_end(kind, rest)
    rows = [exponents[at : at + size] for at in range(0, len(exponents), size)]
    made = [
        setting.product(points, row, pow(r, setting.d, setting.n)) for r, row in zip(roots, rows)
    ]
    if made != setting.message_points(message):
        raise ValueError("the conversion is not for this key and this message")
    return [setting.combine(key_values, row) for row in rows]
