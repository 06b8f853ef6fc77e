"""ElGamal's signature with compression (van Dijk et al., Section 4.2), and Schnorr's."""

from functools import cached_property
from random import Random
from typing import Any

from sage.rings.integer import Integer

from cyclotori.protocols.scheme import KeyedScheme
from cyclotori.protocols.wire import Kind, Numbers, frame, require_end, unframe
from cyclotori.support.wire import as_bytes

_MOST_DRAWS = 200


class _Signature(KeyedScheme):
    def _accepts(self, public: Any, message: bytes, signature: Any) -> bool:
        raise NotImplementedError

    def verify(self, public: Any, message: bytes, signature: Any) -> bool:
        """Return whether the signature is valid. A malformed one is not; a bad key raises."""
        public, message = self._public(public), as_bytes(message, "the message")
        try:
            return self._accepts(public, message, signature)
        except (TypeError, ValueError):
            return False


class ElGamalSignature(_Signature):
    r"""
    The signature `(d, e)` with `A^{h(d)} d^e = g^{h(M)}`. The low digits of `e` travel free, as the
    affine input that compresses `d`.

    EXAMPLES::

        sage: from cyclotori import ElGamalSignature, find_subgroup
        sage: scheme = ElGamalSignature(find_subgroup(30, 32, seed=1))
        sage: secret, public = scheme.keygen(); signature = scheme.sign(secret, b"yes")
        sage: scheme.verify(public, b"yes", signature), scheme.verify(public, b"no", signature)
        (True, False)
    """

    @cached_property
    def _high_part(self) -> Numbers:
        return Numbers(-(-self._order // self._wire.capacity))

    def _hashes(self, message: bytes, d: Any) -> tuple[int, int]:
        wire = self._wire
        return (
            wire.hash_to_scalar("ElGamalSignature message", message),
            wire.hash_to_scalar("ElGamalSignature element", wire.short([d])),
        )

    def sign(self, secret: Any, message: bytes, rng: Random | None = None) -> bytes:
        """Sign a message."""
        a, message, order = self._secret(secret), as_bytes(message, "the message"), self._order
        for _ in range(_MOST_DRAWS):
            d = self._generator_power(k := self._draw(rng))
            of_message, of_d = self._hashes(message, d)
            if e := int(Integer(k).inverse_mod(order)) * (of_message - a * of_d) % order:
                high, low = divmod(e, self._wire.capacity)
                return (
                    frame(Kind.ELGAMAL_SIGNATURE)
                    + self._wire.short([d], low)
                    + self._high_part.write([high])
                )
        raise ValueError("every k gives e = 0 for this message; the group is too small")

    def _accepts(self, public: Any, message: bytes, signature: Any) -> bool:
        kind = Kind.ELGAMAL_SIGNATURE
        [d], low, rest = self._wire.read_short(kind, unframe(kind, signature), 1, carrying=True)
        [high], rest = self._high_part.read(kind, rest, 1)
        require_end(kind, rest)
        e = high * self._wire.capacity + low
        if d.is_one() or not 0 < e < self._order:  # the bare equation would accept e + l too
            return False
        of_message, of_d = self._hashes(message, d)
        return self._group.multi_power([public, d], [of_d, e]) == self._generator_power(of_message)


class Schnorr(_Signature):
    r"""
    The signature `(c, s)` with `c = h(g^s A^c, M)`: two numbers below the order.

    EXAMPLES::

        sage: from cyclotori import Schnorr, find_subgroup
        sage: scheme = Schnorr(find_subgroup(6, 170, 160, seed=1))
        sage: secret, public = scheme.keygen(); signature = scheme.sign(secret, b"yes")
        sage: scheme.verify(public, b"yes", signature), len(signature)
        (True, 41)
    """

    def _challenge(self, commitment: Any, message: bytes) -> int:
        return self._wire.hash_to_scalar("Schnorr", self._wire.short([commitment]), message)

    def sign(self, secret: Any, message: bytes, rng: Random | None = None) -> bytes:
        """Sign a message."""
        a, message, k = self._secret(secret), as_bytes(message, "the message"), self._draw(rng)
        c = self._challenge(self._generator_power(k), message)
        return frame(Kind.SCHNORR_SIGNATURE) + self._wire.scalars.write(
            [c, (k - a * c) % self._order]
        )

    def _accepts(self, public: Any, message: bytes, signature: Any) -> bool:
        kind = Kind.SCHNORR_SIGNATURE
        (c, s), rest = self._wire.scalars.read(kind, unframe(kind, signature), 2)
        require_end(kind, rest)
        return c == self._challenge(self._generator_power(s) * public**c, message)
