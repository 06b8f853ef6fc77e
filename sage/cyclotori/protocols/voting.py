"""Kiayias and Yung's self-tallying election (van Dijk et al., Section 4.3).

Voter j has the key A_j = g^(a_j). In the first round voter i draws s_i1, ..., s_iL with sum 0, and
posts each u^(s_ij) and A_j^(s_ij), with a proof that the two exponents are equal. With t_j the sum
of s_ij over i, voter j alone can then compute g^(t_j), and casts g^(t_j) f^(b_j) with a proof that
b_j is 0 or 1. The t_j add up to 0, so the ballots multiply to f^tally. u and f are generators from
a hash: were u equal to g, everyone could compute g^(t_j).
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from math import prod
from random import Random
from typing import Any

from sage.rings.integer import Integer

from cyclotori.protocols.scheme import KeyedScheme, Scheme, hidden_integer
from cyclotori.protocols.wire import Kind
from cyclotori.support import arguments
from cyclotori.support.progress import Progress
from cyclotori.support.wire import as_bytes, number_bytes
from cyclotori.tori.element import GroupElement

MAX_VOTERS = 2000


class CheatingVoter(ValueError):
    r"""
    A post or a ballot is not well formed. ``voter`` is the number of the voter who sent it.

    EXAMPLES::

        sage: from cyclotori import CheatingVoter, ElGamal, Election, Torus
        sage: G = Torus(6, 101).subgroup(37)
        sage: election = Election(G, [ElGamal(G).keygen()[1] for _ in range(3)])
        sage: try:
        ....:     election.add_post(2, b"nonsense")
        ....: except CheatingVoter as error:
        ....:     print(error.voter)
        2
    """

    def __init__(self, voter: int, cause: str) -> None:
        super().__init__(voter, cause)
        self.voter = voter

    def __str__(self) -> str:
        return "voter {} cheats: {}".format(*self.args)


class Election(Scheme):
    r"""
    The bulletin board of a yes-or-no election that needs no authority to count it.

    Each party keeps its own board, and adds every post and then every ballot to it; each is checked
    as it is added. Every voter must take part in both rounds, and the last to vote can see the
    others' tally first. The board does not authenticate who sent a message.

    INPUT:

    - ``public_keys`` -- the voters' keys, from any scheme's ``keygen``; voters count from 0
    - ``name`` -- bytes that the proofs are bound to, different for each election

    EXAMPLES::

        sage: from cyclotori import ElGamal, Election, find_subgroup
        sage: G = find_subgroup(30, 32, seed=1); keys = [ElGamal(G).keygen() for _ in range(3)]
        sage: election = Election(G, [public for _, public in keys], name=b"lunch")
        sage: for i in range(3):
        ....:     election.add_post(i, election.make_post(i))
        sage: for i, vote in enumerate([1, 0, 1]):
        ....:     election.add_ballot(i, election.make_ballot(i, keys[i][0], vote))
        sage: election.tally()
        2
    """

    def __init__(self, group: Any, public_keys: Sequence[Any], name: bytes = b"") -> None:
        super().__init__(group)
        self._keys = list(map(self._public, arguments.sequence(public_keys, "the public keys")))
        arguments.integer(len(self._keys), "the number of voters", 2, MAX_VOTERS)
        if len(self._keys) >= self._order:
            raise ValueError(
                "the group's order must exceed the number of voters, or the tally wraps"
            )
        self._name = as_bytes(name, "the name")
        self._posts: dict[int, bytes] = {}
        self._ballots: dict[int, bytes] = {}
        self._masks = [group.one()] * len(self._keys)  # A_j^(t_j), once every post is in
        self._product = group.one()

    def __reduce__(self) -> tuple[Any, ...]:
        return Election, (self._group, self._keys, self._name), (self._posts, self._ballots)

    def __setstate__(self, state: tuple[dict[int, bytes], dict[int, bytes]]) -> None:
        for add, messages in zip((self.add_post, self.add_ballot), state):
            for voter, message in messages.items():
                add(voter, message)

    def _repr_(self) -> str:
        received = f"{len(self._posts)} posts and {len(self._ballots)} ballots"
        return f"Election of {len(self._keys)} voters, with {received}"

    @cached_property
    def _u(self) -> GroupElement:
        return self._wire.hash_to_generator("Election commitments")

    @cached_property
    def _f(self) -> GroupElement:
        return self._wire.hash_to_generator("Election votes")

    @cached_property
    def _packed_keys(self) -> bytes:
        return self._group.pack(self._keys)

    def _challenge(self, kind: Kind, voter: int, elements: Sequence[GroupElement]) -> int:
        parts = self._name, self._packed_keys, number_bytes(voter), self._group.pack(elements)
        return self._wire.hash_to_scalar(f"Election {kind}", *parts)

    def _voter(self, voter: Any) -> int:
        return arguments.integer(voter, "the voter's number", 0, len(self._keys) - 1)

    def _require_all(self, messages: dict[int, bytes], kind: Kind) -> None:
        if missing := [voter for voter in range(len(self._keys)) if voter not in messages]:
            raise ValueError(
                f"no {kind} has been added yet for the voters {arguments.brief(missing)}"
            )

    @contextmanager
    def _adding(
        self, voter: int, message: bytes, messages: dict[int, bytes], kind: Kind
    ) -> Iterator[None]:
        """A ValueError from inside blames the voter; otherwise the message goes on the board."""
        message = as_bytes(message, f"the {kind}")
        if voter in messages:
            raise ValueError(f"voter {voter} has a {kind} on the board already")
        try:
            yield
        except ValueError as error:
            raise CheatingVoter(voter, str(error)) from None
        messages[voter] = message

    def _post_bases(self) -> list[GroupElement]:
        return [self._u] * len(self._keys) + self._keys

    def make_post(self, voter: int, rng: Random | None = None) -> bytes:
        """Return a voter's first message: 4L elements and L exponents, for L voters."""
        shares = [self._draw(rng, 0) for _ in self._keys[1:]]
        return self._post_of(self._voter(voter), [*shares, -sum(shares)], rng)

    def _post_of(self, voter: int, shares: list[int], rng: Random | None) -> bytes:
        nonces = [self._draw(rng, 0) for _ in shares]
        elements = self._group.powers(self._post_bases() * 2, shares * 2 + nonces * 2)
        c = self._challenge(Kind.POST, voter, elements)
        return self._wire.long(
            Kind.POST, [(r + c * s) % self._order for r, s in zip(nonces, shares)], elements
        )

    def add_post(self, voter: int, post: bytes) -> None:
        """Check a post and put it on the board, or raise :class:`CheatingVoter`."""
        voter, count, group = self._voter(voter), len(self._keys), self._group
        with self._adding(voter, post, self._posts, Kind.POST):
            responses, elements = self._wire.read_long(Kind.POST, post, count, 4 * count)
            values, commitments = elements[: 2 * count], elements[2 * count :]
            if not prod(values[:count], start=group.one()).is_one():
                raise ValueError("the shares of the post do not add up to 0")
            raised = group.powers(
                values, [self._challenge(Kind.POST, voter, elements)] * len(values)
            )
            if group.powers(self._post_bases(), responses * 2) != [
                a * b for a, b in zip(commitments, raised)
            ]:
                raise ValueError("the proof of the post is false")
        self._masks = [mask * value for mask, value in zip(self._masks, values[count:])]

    def _ballot_challenge(
        self, voter: int, ballot: GroupElement, proofs: Sequence[tuple[int, int]]
    ) -> int:
        """proofs[b] = (c, z) shows that one exponent takes g to A and ballot/f^b to the mask."""
        g, key, mask = self._group.gen(), self._keys[voter], self._masks[voter]
        commitments = [
            self._group.multi_power(pair, [z, c])
            for b, (c, z) in enumerate(proofs)
            for pair in ([g, key], [ballot / self._f**b, mask])
        ]
        return self._challenge(Kind.BALLOT, voter, [mask, ballot, *commitments])

    def make_ballot(self, voter: int, secret: Any, vote: int, rng: Random | None = None) -> bytes:
        """Return a voter's ballot for the vote 0 or 1, once every post is on the board."""
        voter, a = self._voter(voter), self._secret(secret)
        self._require_all(self._posts, Kind.POST)
        if self._generator_power(a) != self._keys[voter]:
            raise ValueError(f"the secret key is not that of voter {voter}")
        b = hidden_integer(vote, "the vote", 0, 2, "0 or 1")
        return self._ballot_of(
            voter, a, b, self._masks[voter] ** pow(a, -1, self._order) * self._f**b, rng
        )

    def _ballot_of(
        self, voter: int, a: int, b: int, ballot: GroupElement, rng: Random | None
    ) -> bytes:
        """The other vote's proof is simulated, and this one's gets what is left of the
        challenge."""
        proofs = [(self._draw(rng, 0), self._draw(rng, 0))] * 2
        proofs[b] = (0, nonce := self._draw(rng, 0))
        c = (self._ballot_challenge(voter, ballot, proofs) - proofs[1 - b][0]) % self._order
        proofs[b] = (c, (nonce - c * a) % self._order)
        return self._wire.long(Kind.BALLOT, [*proofs[0], *proofs[1]], [ballot])

    def add_ballot(self, voter: int, ballot: bytes) -> None:
        """Check a ballot and put it on the board, or raise :class:`CheatingVoter`."""
        voter = self._voter(voter)
        self._require_all(self._posts, Kind.POST)
        with self._adding(voter, ballot, self._ballots, Kind.BALLOT):
            (c0, z0, c1, z1), [element] = self._wire.read_long(Kind.BALLOT, ballot, 4, 1)
            if (c0 + c1) % self._order != self._ballot_challenge(
                voter, element, [(c0, z0), (c1, z1)]
            ):
                raise ValueError("the proof that the vote is 0 or 1 is false")
        self._product *= element

    def tally(self) -> Integer:
        """Return the number of votes 1, once every ballot is on the board."""
        self._require_all(self._ballots, Kind.BALLOT)
        return self._product.log(self._f, bounds=(0, len(self._keys)))

    def transcript(self) -> tuple[list[bytes], list[bytes]]:
        """Return the posts and the ballots that are on the board, in the voters' order."""
        posts, ballots = (
            [messages[i] for i in sorted(messages)] for messages in (self._posts, self._ballots)
        )
        return posts, ballots

    @classmethod
    def simulate(cls, group: Any, votes: Sequence[int], rng: Random | None = None) -> "Election":
        r"""
        Play every voter, with fresh keys, and return the finished board.

        EXAMPLES::

            sage: from cyclotori import Election, Torus
            sage: Election.simulate(Torus(6, 101).subgroup(37), [1, 1, 0, 1]).tally()
            3
        """
        votes = [
            hidden_integer(vote, "a vote", 0, 2, "0 or 1")
            for vote in arguments.sequence(votes, "the votes")
        ]
        arguments.integer(len(votes), "the number of voters", 2, MAX_VOTERS)
        scheme = KeyedScheme(group)
        keys = [scheme.keygen(rng) for _ in votes]
        election = cls(group, [public for _, public in keys])
        with Progress("an election", len(votes), "posts") as progress:
            for voter in range(len(votes)):
                election.add_post(voter, election.make_post(voter, rng))
                progress.advance()
        for voter, ((secret, _), vote) in enumerate(zip(keys, votes)):
            election.add_ballot(voter, election.make_ballot(voter, secret, vote, rng))
        return election
