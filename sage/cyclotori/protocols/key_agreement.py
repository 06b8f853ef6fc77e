"""Diffie-Hellman, on packed elements and on traces."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cyclotori.protocols.scheme import KeyedScheme, Scheme, SecretKey
from cyclotori.protocols.wire import Kind, Numbers, frame, require_end, unframe
from cyclotori.support import arguments
from cyclotori.support.progress import Progress
from cyclotori.tori.traces import LUC, XTR

MAX_KEYS = 10**7


class _Agreement(Scheme):
    """Each party makes an offer, and agrees with the other's. Neither is authenticated."""

    def _write_offer(self, exponents: list[int]) -> bytes:
        raise NotImplementedError

    def _shared(self, exponents: list[int], offer: bytes) -> list[bytes]:
        raise NotImplementedError

    def offer(self, count: int = 1, rng: Random | None = None) -> tuple[list[SecretKey], bytes]:
        """Return the secrets for ``count`` keys, and the message for the other party."""
        exponents = [self._draw(rng) for _ in range(arguments.integer(count, "count", 1, MAX_KEYS))]
        return [SecretKey(e, self._order) for e in exponents], self._write_offer(exponents)

    def agree(self, secrets: Sequence[Any], offer: bytes) -> list[bytes]:
        """Return the keys, of 32 bytes each, from one's own secrets and the other party's offer."""
        if not isinstance(secrets, list | tuple):
            raise TypeError("the secrets must be the list that offer() returned")
        shared = self._shared(list(map(self._secret, secrets)), offer)
        return [self._derive_key(type(self).__name__, secret) for secret in shared]


class DiffieHellman(_Agreement, KeyedScheme):
    r"""
    Agreement on one key, or on a sequence of keys whose public halves are packed in one chain.

    EXAMPLES::

        sage: from cyclotori import DiffieHellman, find_subgroup
        sage: scheme = DiffieHellman(find_subgroup(30, 32, seed=1))
        sage: (a, A), (b, B) = scheme.keygen(), scheme.keygen()
        sage: scheme.shared_key(a, B) == scheme.shared_key(b, A)
        True
        sage: (ours, sent), (theirs, received) = scheme.offer(10), scheme.offer(10)
        sage: scheme.agree(ours, received) == scheme.agree(theirs, sent)
        True
    """

    def shared_key(self, secret: Any, public: Any) -> bytes:
        """Return 32 bytes from one's own secret key and the other party's public key."""
        shared = self._public(public) ** self._secret(secret)
        return self._derive_key("DiffieHellman", self._wire.short([shared]))

    def _write_offer(self, exponents: list[int]) -> bytes:
        return self._wire.long(
            Kind.OFFER, [], self._group.powers([self._group.gen()] * len(exponents), exponents)
        )

    def _shared(self, exponents: list[int], offer: bytes) -> list[bytes]:
        _, publics = self._wire.read_long(Kind.OFFER, offer, 0, len(exponents))
        return [
            self._wire.short([g])
            for g in self._group.powers(list(map(self._public, publics)), exponents)
        ]


class TraceDiffieHellman(_Agreement):
    r"""
    Key agreement on traces alone: LUC in a subgroup of `T_2(F_p)`, and XTR in one of `T_6(F_p)`.

    EXAMPLES::

        sage: from cyclotori import TraceDiffieHellman, find_subgroup
        sage: scheme = TraceDiffieHellman(find_subgroup(6, 170, 160, seed=1))
        sage: (ours, sent), (theirs, received) = scheme.offer(), scheme.offer()
        sage: scheme.agree(ours, received) == scheme.agree(theirs, sent), len(sent)
        (True, 44)
    """

    def __init__(self, group: Any) -> None:
        super().__init__(group)
        torus = group.ambient()
        if torus._n not in (2, 6) or torus._k > 1:
            raise ValueError(
                "traces need a subgroup of T_2 or T_6 over a prime field; use DiffieHellman"
            )
        self._system = (LUC if torus._n == 2 else XTR)(torus._p)
        self._coordinates = Numbers(torus._p)

    def _write_offer(self, exponents: list[int]) -> bytes:
        system = self._system
        g = system._read(system.trace(self._group.gen()))
        coordinates: list[int] = []
        with Progress("an offer", len(exponents), "keys") as progress:
            for e in exponents:
                coordinates += system._power(g, e, "euclid")
                progress.advance()
        return frame(Kind.TRACE_OFFER) + self._coordinates.write(coordinates)

    def _shared(self, exponents: list[int], offer: bytes) -> list[bytes]:
        system, kind, size = self._system, Kind.TRACE_OFFER, self._system._formulas.size
        coordinates, rest = self._coordinates.read(
            kind, unframe(kind, offer), size * len(exponents)
        )
        require_end(kind, rest)
        identity, shared = system._read(system.trace(self._group.one())), []
        with Progress("an agreement", len(exponents), "keys") as progress:
            for i, e in enumerate(exponents):
                c = tuple(coordinates[size * i : size * (i + 1)])
                if c == identity:
                    raise ValueError("the identity is no public key")
                # Roots of order 3 can lie in F_{p^2} without being conjugate; no others can.
                is_trace = self._order != 3 or system._write(c) in system
                if not is_trace or system._power(c, self._order, "euclid") != identity:
                    raise ValueError(
                        "the offer holds a value that is the trace of no element of the subgroup"
                    )
                shared.append(self._coordinates.write(system._power(c, e, "euclid")))
                progress.advance()
        return shared
