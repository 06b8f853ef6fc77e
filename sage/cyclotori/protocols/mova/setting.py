"""What everybody knows of a key's two groups, and the hashes into them. docs/formats.md has the
rules."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gmpy2 import gcd, jacobi, mpz, powmod

from cyclotori.protocols.wire import (
    VERSION,
    Kind,
    Numbers,
    frame,
    require_end,
    unframe,
    with_lengths,
)
from cyclotori.support.wire import number_bytes

ORDERS = {"jacobi": 2, "cubic": 3, "quartic": 4, "quartic-composite": 4}
"""d, for the characters."""
HOMOMORPHISMS = (*ORDERS, "hidden-log", "rsa")
SEED_BYTES = 32
_KEY_ERROR_BITS = 64
_RSA_CHALLENGES = 1024
_MARGIN_BITS = 128


class Stream:
    """Numbers drawn from a hash of a label and some parts."""

    def __init__(self, label: str, *parts: bytes) -> None:
        self._hash = hashlib.shake_256(
            with_lengths([b"cyclotori %d" % VERSION, label.encode(), *parts])
        )
        self._draws = 0

    def take(self, size: int) -> bytes:
        draw = self._hash.copy()
        draw.update(self._draws.to_bytes(8, "little"))
        self._draws += 1
        return draw.digest(size)

    def digits(self, base: int, count: int) -> list[int]:
        size = (count * base.bit_length() + _MARGIN_BITS + 7) // 8
        number, digits = int.from_bytes(self.take(size), "little"), []
        for _ in range(count):
            number, digit = divmod(number, base)
            digits.append(digit)
        return digits

    def unit(self, n: int) -> int:
        while gcd(x := self.digits(n, 1)[0], n) != 1:
            pass
        return x


def least_power(base: int, bits: int) -> int:
    """The least k with base^k >= 2^bits."""
    return next(k for k in range(1, bits + 1) if base**k >> bits)


@dataclass(frozen=True)
class Setting:
    """For a homomorphism from the units modulo n onto Z_d. A signature has `length` values."""

    name: str
    n: int
    d: int
    length: int
    seed: bytes

    @property
    def challenges(self) -> int:
        """A denial's round has this many: the least prime of d."""
        return 2 if self.d == 4 else self.d

    @property
    def confirmation_odds(self) -> int:
        """A lie survives one round of a confirmation at most once in this many times."""
        return self.challenges

    @property
    def value_bound(self) -> int:
        return self.d

    @property
    def exponent_bound(self) -> int:
        return self.d

    @property
    def sent_bound(self) -> int:
        """For the numbers of a signature; the public half of a composite symbol is not sent."""
        return 2 if self.name == "quartic-composite" else self.value_bound

    def stream(self, label: str, *parts: bytes) -> Stream:
        numbers = b"".join(map(number_bytes, (self.n, self.d, self.length)))
        return Stream(f"MOVA {label}", self.name.encode(), numbers, self.seed, *parts)

    def _points(self, stream: Stream, count: int) -> list[int]:
        return [stream.unit(self.n) for _ in range(count)]

    @cached_property
    def key_points(self) -> list[int]:
        """So many that, whatever the seed, they all but surely generate a group of rank 2."""
        return self._points(
            self.stream("key"), 2 + least_power(self.confirmation_odds, _KEY_ERROR_BITS)
        )

    def message_points(self, message: bytes) -> list[int]:
        return self._points(self.stream("message", message), self.length)

    def product(self, points: Sequence[int], exponents: Sequence[int], start: int = 1) -> int:
        """Points with one exponent are multiplied first, as there are few exponents."""
        n, by_exponent = mpz(self.n), dict[int, Any]()
        for x, a in zip(points, exponents, strict=True):
            if a:
                by_exponent[a] = by_exponent.get(a, mpz(1)) * x % n
        for a, x in by_exponent.items():
            start = start * powmod(x, a, n) % n
        return int(start)

    def mask(self, stream: Stream) -> int:
        """A random element of the kernel that anybody can make."""
        return int(powmod(stream.unit(self.n), self.d, self.n))

    def combine(self, values: Sequence[int], exponents: Sequence[int]) -> int:
        """The image of `product`."""
        return sum(y * a for y, a in zip(values, exponents, strict=True)) % self.d

    def solve(self, claimed: int, true: int, sent: int, found: int) -> int | None:
        """The challenge c with sent - found = c (claimed - true)."""
        error, gap = (claimed - true) % self.d, (sent - found) % self.d
        c = int(gap != 0) if self.d == 4 else gap * pow(error, -1, self.d) % self.d
        return c if c * error % self.d == gap else None

    def write_signature(self, values: Sequence[int]) -> bytes:
        sent = [y * self.sent_bound // self.d for y in values]
        return frame(Kind.MOVA_SIGNATURE) + Numbers(self.sent_bound).write(sent)

    def _sent(self, signature: bytes) -> list[int]:
        kind = Kind.MOVA_SIGNATURE
        sent, rest = Numbers(self.sent_bound).read(kind, unframe(kind, signature), self.length)
        require_end(kind, rest)
        return sent

    def read_signature(self, points: Sequence[int], signature: bytes) -> list[int]:
        """The values that it claims for the message's points."""
        if self.sent_bound == self.d:
            return self._sent(signature)
        return [2 * bit + (jacobi(x, self.n) < 0) for x, bit in zip(points, self._sent(signature))]


class RSASetting(Setting):
    """The order is hidden, and d is 0. Points and values are squares: for safe primes their group
    is cyclic, with no small subgroup. A signature is the smaller square root x^e or -x^e."""

    @property
    def challenges(self) -> int:
        return _RSA_CHALLENGES

    @property
    def confirmation_odds(self) -> int:
        return 1 << min(self.n.bit_length() // 2 - 3, _MARGIN_BITS - 8)

    @property
    def value_bound(self) -> int:
        return self.n

    @property
    def exponent_bound(self) -> int:
        return self.n << _MARGIN_BITS

    def _points(self, stream: Stream, count: int) -> list[int]:
        return [x * x % self.n for x in super()._points(stream, count)]

    def root_of_message_point(self, message: bytes) -> int:
        return self.stream("message", message).unit(self.n)

    def mask(self, stream: Stream) -> int:
        return 1

    def combine(self, values: Sequence[int], exponents: Sequence[int]) -> int:
        return self.product(values, exponents)

    def solve(self, claimed: int, true: int, sent: int, found: int) -> int | None:
        error, solution = claimed * pow(true, -1, self.n) % self.n, None
        for c in range(self.challenges):
            solution = c if found == sent else solution
            found = found * error % self.n
        return solution

    def write_signature(self, values: Sequence[int]) -> bytes:
        return frame(Kind.MOVA_SIGNATURE) + Numbers(self.n).write(
            [min(y, self.n - y) for y in values]
        )

    def read_signature(self, points: Sequence[int], signature: bytes) -> list[int]:
        [root] = self._sent(signature)
        if 2 * root > self.n or gcd(root, self.n) != 1:
            raise ValueError("the signature is not the smaller of a unit and its negative")
        return [root * root % self.n]


def make_setting(name: str, n: int, d: int, length: int, seed: bytes) -> Setting:
    return (RSASetting if name == "rsa" else Setting)(name, n, d, length, seed)
