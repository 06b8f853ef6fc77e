"""ElGamal encryption, for small numbers and for any bytes (van Dijk et al., Section 4.1)."""

from random import Random
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from sage.rings.integer import Integer

from cyclotori.protocols.scheme import KeyedScheme, hidden_integer
from cyclotori.protocols.wire import Kind, frame, require_end, unframe
from cyclotori.support import arguments
from cyclotori.support.wire import as_bytes
from cyclotori.tori import logarithms
from cyclotori.tori.element import GroupElement

_LIMIT_BITS = {"table": 16, "bsgs": 40, "lambda": 48}
_TABLE_BITS = 12  # up to here a whole table is the default
_NONCE = bytes(12)  # each key is used once
_MOST_BYTES = (1 << 31) - 32


class ElGamal(KeyedScheme):
    r"""
    Encryption of a small number `M` as `(g^k, g^M A^k)`, packed: 18 symbols over `T_{30}`.

    It is additively homomorphic, and so malleable on purpose.

    EXAMPLES::

        sage: from cyclotori import ElGamal, find_subgroup
        sage: scheme = ElGamal(find_subgroup(30, 32, seed=1)); secret, public = scheme.keygen()
        sage: c = scheme.add(scheme.encrypt(public, 40), scheme.encrypt(public, 2))
        sage: scheme.decrypt(secret, scheme.rerandomize(public, c), bound=100)
        42
        sage: scheme.decrypt(secret, c, bound=42)
        Traceback (most recent call last):
        ...
        ValueError: the message is not below the bound 42; or the key is another, or the ciphertext
        damaged
    """

    _steps: logarithms.BabySteps | None = None

    def _write(self, d: GroupElement, e: GroupElement) -> bytes:
        return frame(Kind.CIPHERTEXT) + self._wire.short([d, e])

    def _read(self, ciphertext: bytes) -> list[GroupElement]:
        pair, _, rest = self._wire.read_short(
            Kind.CIPHERTEXT, unframe(Kind.CIPHERTEXT, ciphertext), 2
        )
        require_end(Kind.CIPHERTEXT, rest)
        return pair

    def encrypt(self, public: Any, message: int, rng: Random | None = None) -> bytes:
        """Encrypt an integer from 0 to the order less 1. Only small ones can be decrypted."""
        public = self._public(public)
        m = hidden_integer(message, "the message", 0, self._order, "from 0 to the order less 1")
        k = self._draw(rng)
        return self._write(self._generator_power(k), self._generator_power(m) * public**k)

    def add(self, first: bytes, second: bytes) -> bytes:
        """Return an encryption of the sum of the two messages, modulo the order."""
        (d1, e1), (d2, e2) = self._read(first), self._read(second)
        return self._write(d1 * d2, e1 * e2)

    def rerandomize(self, public: Any, ciphertext: bytes, rng: Random | None = None) -> bytes:
        """Return a fresh encryption of the same message."""
        (d, e), k = self._read(ciphertext), self._draw(rng)
        return self._write(d * self._generator_power(k), e * self._public(public) ** k)

    def _checked_bound(self, bound: Any, method: str | None) -> tuple[int, str]:
        bound = min(arguments.integer(bound, "the bound", 1), self._order)
        if method is None:
            fitting = (
                name
                for name, bits in (_LIMIT_BITS | {"table": _TABLE_BITS}).items()
                if bound <= 1 << bits
            )
            method = next(fitting, "lambda")
        if bound > 1 << (bits := _LIMIT_BITS[arguments.choice(method, "the method", _LIMIT_BITS)]):
            raise ValueError(
                f"the bound is above 2^{bits}, the limit for '{method}'; HybridElGamal takes long "
                "messages"
            )
        return bound, method

    def _logarithm(self, power: GroupElement, bound: int, method: str, count: int = 1) -> Integer:
        """M from g^M. The baby steps are kept, and are more if `count` such searches will
        follow."""
        group, g = self._group, self._group.gen()._value
        if method == "lambda":
            m = logarithms.kangaroo(group, g, power._value, bound)
        else:
            stride = (
                bound
                if method == "table"
                else min(bound, logarithms.stride_for((bound - 1) * count))
            )
            if self._steps is None or self._steps.stride < stride:
                self._steps = logarithms.BabySteps(group, g, stride)
            m = self._steps.search(power._value, 0, bound - 1)
        if m is None:
            raise ValueError(
                f"the message is not below the bound {bound}; or the key is another, or the "
                "ciphertext damaged"
            )
        return Integer(m)

    def decrypt(
        self, secret: Any, ciphertext: bytes, bound: int = 1 << 20, method: str | None = None
    ) -> Integer:
        r"""
        Return the message, which must lie in `[0, \text{bound})`.

        By default the bound chooses the method: ``"table"`` up to `2^{12}`, ``"bsgs"`` up to
        `2^{40}`, and ``"lambda"`` up to `2^{48}`. The last needs little memory, but misses a
        message about once in a million times.
        """
        exponent, (bound, method) = self._secret(secret), self._checked_bound(bound, method)
        d, e = self._read(ciphertext)
        return self._logarithm(e / d**exponent, bound, method)


class HybridElGamal(KeyedScheme):
    r"""
    Encryption of any bytes: `g^k` packed, then ChaCha20-Poly1305 under a key from `A^k` by HKDF.

    EXAMPLES::

        sage: from cyclotori import HybridElGamal, find_subgroup
        sage: scheme = HybridElGamal(find_subgroup(6, 170, 160, seed=1))
        sage: secret, public = scheme.keygen(); c = scheme.encrypt(public, b"any bytes")
        sage: scheme.decrypt(secret, c), len(c) - len(b"any bytes")
        (b'any bytes', 61)
    """

    def _cipher(self, head: bytes, shared: GroupElement) -> ChaCha20Poly1305:
        return ChaCha20Poly1305(self._derive_key("HybridElGamal", self._wire.short([shared]), head))

    def encrypt(self, public: Any, data: bytes, rng: Random | None = None) -> bytes:
        """Encrypt just under 2 GB or less."""
        public, data, k = self._public(public), as_bytes(data, "the data"), self._draw(rng)
        if len(data) > _MOST_BYTES:
            raise ValueError(f"the data is longer than the limit of {_MOST_BYTES} bytes")
        head = frame(Kind.HYBRID_CIPHERTEXT) + self._wire.short([self._generator_power(k)])
        return head + self._cipher(head, public**k).encrypt(_NONCE, data, None)

    def decrypt(self, secret: Any, ciphertext: bytes) -> bytes:
        """Return the data. Any change to the ciphertext raises ``ValueError``."""
        kind, exponent = Kind.HYBRID_CIPHERTEXT, self._secret(secret)
        body = unframe(kind, ciphertext)
        [d], _, sealed = self._wire.read_short(kind, body, 1)
        try:
            if not d.is_one() and len(sealed) <= _MOST_BYTES + 16:
                head = frame(kind) + body[: len(body) - len(sealed)]
                return self._cipher(head, d**exponent).decrypt(_NONCE, sealed, None)
        except InvalidTag:
            pass
        raise ValueError("the ciphertext has been changed, or is for another key")
