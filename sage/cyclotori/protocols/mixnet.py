"""Re-encrypting mix-nets with threshold decryption (van Dijk et al., Section 4.4)."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import prod
from random import Random
from typing import Any

from sage.rings.integer import Integer

from cyclotori.protocols.elgamal import ElGamal
from cyclotori.protocols.scheme import Scheme, SecretKey
from cyclotori.protocols.wire import Kind
from cyclotori.support import arguments
from cyclotori.support.progress import Progress
from cyclotori.support.wire import number_bytes
from cyclotori.tori.element import GroupElement

MAX_SERVERS = 100

Pair = tuple[GroupElement, GroupElement]


def _lagrange(points: Sequence[int], at: int, order: int) -> list[int]:
    """The weights that take a polynomial's values at the points to its value at `at`."""
    return [
        prod((at - y) * pow(x - y, -1, order) for y in points if y != x) % order for x in points
    ]


def _sizes(servers: Any, threshold: Any, order: int) -> tuple[int, int]:
    servers = arguments.integer(servers, "the number of servers", 1, min(MAX_SERVERS, order - 1))
    return servers, arguments.integer(
        servers if threshold is None else threshold, "the threshold", 1, servers
    )


class MixNet(Scheme):
    r"""
    Servers that each shuffle and re-encrypt a batch of :class:`ElGamal` ciphertexts, and of which
    any ``threshold`` can decrypt it together.

    **The shuffle is not proved**: a server that replaces ciphertexts is not caught. Decryption
    shares are proved. A dealer makes the keys, and must be trusted to forget them.

    INPUT:

    - ``server_keys`` -- `g` to the power of each server's share; servers count from 0
    - ``threshold`` -- how many servers decrypt; by default all

    EXAMPLES::

        sage: from cyclotori import ElGamal, MixNet, find_subgroup
        sage: G = find_subgroup(30, 32, seed=1)
        sage: net, shares = MixNet.deal(G, servers=3, threshold=2)
        sage: batch = net.batch([ElGamal(G).encrypt(net.public(), m) for m in range(10)])
        sage: mixed, transcript = net.mix_in_sequence(batch)
        sage: parts = {i: net.decryption_share(i, shares[i], mixed) for i in (0, 2)}
        sage: sorted(net.decrypt(mixed, parts, bound=10)) == list(range(10))
        True
    """

    def __init__(
        self, group: Any, server_keys: Sequence[Any], threshold: int | None = None
    ) -> None:
        super().__init__(group)
        self._keys = list(map(self._public, arguments.sequence(server_keys, "the servers' keys")))
        self._servers, self._threshold = _sizes(len(self._keys), threshold, self._order)
        self._elgamal = ElGamal(group)
        points, keys = range(1, self._threshold + 1), self._keys[: self._threshold]
        public, *implied = (
            group.multi_power(keys, _lagrange(points, at, self._order))
            for at in range(self._servers + 1)
        )
        if implied != self._keys:
            raise ValueError(
                f"the servers' keys are no sharing of one key with the threshold {self._threshold}"
            )
        self._public_key = self._public(public)

    @classmethod
    def deal(
        cls, group: Any, servers: int, threshold: int | None = None, rng: Random | None = None
    ) -> tuple["MixNet", list[SecretKey]]:
        """Return a net and its servers' shares of a fresh key, by Shamir's sharing."""
        scheme = Scheme(group)
        order = scheme._order
        servers, threshold = _sizes(servers, threshold, order)
        shares = [0]
        while not all(shares):  # a share of 0 would have the identity for its key
            coefficients = [scheme._draw(rng, int(i == 0)) for i in range(threshold)]
            shares = [
                sum(c * x**i for i, c in enumerate(coefficients)) % order
                for x in range(1, servers + 1)
            ]
        net = cls(group, [group.gen() ** share for share in shares], threshold)
        return net, [SecretKey(share, order) for share in shares]

    def __reduce__(self) -> tuple[Any, ...]:
        return MixNet, (self._group, self._keys, self._threshold)

    def _repr_(self) -> str:
        return f"Mix-net of {self._servers} servers, of which {self._threshold} decrypt"

    def public(self) -> GroupElement:
        """Return the key under which messages are encrypted."""
        return self._public_key

    def server_keys(self) -> list[GroupElement]:
        """Return the servers' public keys, from which anyone can build the same net."""
        return list(self._keys)

    @cached_property
    def _public_power(self) -> Callable[[int], GroupElement]:
        return self._group.fixed_base(self._public_key).power

    def _write(self, pairs: Sequence[Pair]) -> bytes:
        return self._wire.long(Kind.BATCH, [], [g for pair in pairs for g in pair])

    def _read(self, batch: bytes) -> list[Pair]:
        _, elements = self._wire.read_long(Kind.BATCH, batch, 0)
        if len(elements) % 2:
            raise ValueError("the batch has an odd number of elements")
        return list(zip(elements[::2], elements[1::2]))

    def batch(self, ciphertexts: Sequence[bytes]) -> bytes:
        """Pack ciphertexts into one batch."""
        listed, pairs = arguments.sequence(ciphertexts, "the ciphertexts"), []
        with Progress("a batch", len(listed), "ciphertexts") as progress:
            for ciphertext in listed:
                d, e = self._elgamal._read(ciphertext)
                pairs.append((d, e))
                progress.advance()
        return self._write(pairs)

    def ciphertexts(self, batch: bytes) -> list[bytes]:
        """Return the ciphertexts of a batch."""
        return [self._elgamal._write(*pair) for pair in self._read(batch)]

    def _shuffle(self, pairs: list[Pair], rng: Random | None) -> list[Pair]:
        mixed = []
        with Progress("a shuffle", len(pairs), "ciphertexts") as progress:
            for d, e in pairs:
                k = self._draw(rng)
                mixed.append((d * self._generator_power(k), e * self._public_power(k)))
                progress.advance()
        arguments.random_source(rng).shuffle(mixed)
        return mixed

    def mix(self, batch: bytes, rng: Random | None = None) -> bytes:
        """Do one server's work: check a batch, re-encrypt it and shuffle it."""
        return self._write(self._shuffle(self._read(batch), rng))

    def mix_in_sequence(self, batch: bytes, rng: Random | None = None) -> tuple[bytes, list[bytes]]:
        """Play each server in turn. Return the last batch, and every batch that a server sent."""
        transcript = []
        with Progress("a mix", self._servers, "servers") as progress:
            for _ in range(self._servers):
                transcript.append(batch := self.mix(batch, rng))
                progress.advance()
        return batch, transcript

    def mix_in_parallel(self, batch: bytes, rng: Random | None = None) -> tuple[bytes, list[bytes]]:
        """
        The same in Golle and Juels's pattern, where the servers work on disjoint parts at once.

        Each part passes through every server; each is then dealt out to all; and each new part
        passes through every server again. The servers are played one after the other.
        """
        count, pairs = self._servers, self._read(batch)
        parts, transcript = [self._write(pairs[i::count]) for i in range(count)], []
        with Progress("a mix", 2 * count, "rounds") as progress:
            for turn in range(1, 2 * count + 1):
                mixed = [self._shuffle(self._read(part), rng) for part in parts]
                if turn == count:  # server i sends a piece to each server j
                    pieces = [
                        [self._write(own[(j - i) % count :: count]) for i, own in enumerate(mixed)]
                        for j in range(count)
                    ]
                    transcript += [piece for received in pieces for piece in received]
                    parts = [
                        self._write([pair for piece in received for pair in self._read(piece)])
                        for received in pieces
                    ]
                else:
                    parts = [self._write(own) for own in (mixed[-1], *mixed[:-1])]
                    transcript += parts
                progress.advance()
        return self._write([pair for part in parts for pair in self._read(part)]), transcript

    def _share_challenge(
        self, server: int, bases: list[GroupElement], powers: list[GroupElement], c: int, z: int
    ) -> int:
        """Chaum and Pedersen's proof (c, z) of equal exponents, on one random product of the
        pairs."""
        group, key = self._group, self._keys[server]
        statement = number_bytes(server), group.pack([key, *bases, *powers])
        weights = self._wire.hash_to_scalars(len(bases), "MixNet weights", *statement)
        pairs = [group.gen(), key], [group.multi_power(side, weights) for side in (bases, powers)]
        commitments = [group.multi_power(pair, [z, c]) for pair in pairs]
        return self._wire.hash_to_scalar("MixNet share", *statement, self._wire.short(commitments))

    def _server(self, server: Any) -> int:
        return arguments.integer(server, "the server's number", 0, self._servers - 1)

    def decryption_share(
        self, server: int, share: Any, batch: bytes, rng: Random | None = None
    ) -> bytes:
        """Return one server's part of the decryption of a batch, with its proof."""
        server, a, nonce = self._server(server), self._secret(share), self._draw(rng, 0)
        if self._generator_power(a) != self._keys[server]:
            raise ValueError(f"the share is not that of server {server}")
        bases = [d for d, _ in self._read(batch)]
        powers = self._group.powers(bases, [a] * len(bases))
        c = self._share_challenge(server, bases, powers, 0, nonce)
        return self._wire.long(Kind.DECRYPTION_SHARE, [c, (nonce - c * a) % self._order], powers)

    def _checked_share(
        self, server: int, data: bytes, bases: list[GroupElement]
    ) -> list[GroupElement]:
        try:
            (c, z), powers = self._wire.read_long(Kind.DECRYPTION_SHARE, data, 2, len(bases))
            if c != self._share_challenge(server, bases, powers, c, z):
                raise ValueError("its proof is false")
        except ValueError as error:
            raise ValueError(f"the share of server {server} is refused: {error}") from None
        return powers

    def decrypt(
        self, batch: bytes, shares: Mapping[int, bytes], bound: int = 1 << 20
    ) -> list[Integer]:
        """Return the messages, each below the bound, from the decryption shares by server."""
        if not isinstance(shares, Mapping):
            raise TypeError(
                "the shares must be a dictionary from each server's number to its bytes"
            )
        if len(shares) < self._threshold:
            raise ValueError(
                f"decryption takes {self._threshold} shares, and there are {len(shares)}"
            )
        (bound, method), pairs = self._elgamal._checked_bound(bound, None), self._read(batch)
        bases = [d for d, _ in pairs]
        checked = {
            i: self._checked_share(self._server(i), data, bases) for i, data in shares.items()
        }
        weights, messages = _lagrange([int(i) + 1 for i in checked], 0, self._order), []
        with Progress("a decryption", len(pairs), "ciphertexts") as progress:
            for (_, e), *powers in zip(pairs, *checked.values()):
                power = e / self._group.multi_power(powers, weights)
                messages.append(self._elgamal._logarithm(power, bound, method, len(pairs)))
                progress.advance()
        return messages
