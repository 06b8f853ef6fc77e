"""Confirmation and denial. The paper omits them, so they are reconstructed; see docs/mova.md.

The verifier sends a challenge, the prover commits to its answers, the verifier reveals the seed
from which it built the challenge, and the prover opens only if it can build the same bytes.
"""

import hmac
from collections.abc import Callable, Sequence
from enum import IntEnum
from math import gcd
from random import Random
from typing import Any, NamedTuple

from cyclotori.protocols.mova.setting import SEED_BYTES, Setting
from cyclotori.protocols.wire import Kind, Numbers, frame, require_end, unframe
from cyclotori.support.wire import Header, as_bytes, number_bytes

MAX_ROUNDS = 256
_KIND = Kind.MOVA_MESSAGE


class Step(IntEnum):
    CONFIRM = 1
    DENY = 2
    COMMITMENT = 3
    REVELATION = 4
    OPENING = 5
    REFUSAL = 6
    CONVERSION = 7


def write_step(step: Step, body: bytes = b"") -> bytes:
    return frame(_KIND) + bytes([step]) + body


def read_step(step: Step, data: Any) -> bytes:
    if (body := unframe(_KIND, data))[:1] != bytes([step]):
        raise ValueError(f"these bytes are no {step.name.lower()}")
    return body[1:]


class Statement(NamedTuple):
    """That the signature is valid (CONFIRM) or invalid (DENY), to be shown in so many rounds."""

    step: Step
    rounds: int
    message: bytes
    signature: bytes

    def head(self) -> bytes:
        lengths = map(number_bytes, (self.rounds, len(self.message), len(self.signature)))
        return write_step(self.step, b"".join([*lengths, self.message, self.signature]))


def _read_statement(request: bytes) -> tuple[Statement, bytes]:
    header = Header(unframe(_KIND, request), request[1] if len(request) > 1 else 0, "a verifier")
    step, rounds, lengths = Step(request[1]), header.number(), (header.number(), header.number())
    if step not in (Step.CONFIRM, Step.DENY) or not 1 <= rounds <= MAX_ROUNDS:
        raise ValueError("these bytes are no challenge")
    message, signature = map(header.take, lengths)
    return Statement(step, rounds, message, signature), bytes(header.rest)


def build_challenge(
    setting: Setting, key_values: Sequence[int], statement: Statement, seed: bytes
) -> tuple[bytes, list[int]]:
    """The verifier's first message, and the answers that it expects."""
    points = setting.message_points(statement.message)
    claimed = setting.read_signature(points, statement.signature)
    stream, key_points = setting.stream("challenge", statement.head(), seed), setting.key_points

    def blend(more: Sequence[int], values: Sequence[int], fixed: Sequence[int]) -> tuple[int, int]:
        count = len(key_points) + len(more) - len(fixed)
        exponents = [*stream.digits(setting.exponent_bound, count), *fixed]
        u = setting.product([*key_points, *more], exponents, setting.mask(stream))
        return u, setting.combine([*key_values, *values], exponents)

    if statement.step == Step.CONFIRM:
        blends, images = zip(*(blend(points, claimed, []) for _ in range(statement.rounds)))
        return statement.head() + Numbers(setting.n).write(blends), list(images)
    answers = stream.digits(setting.challenges, statement.rounds)
    blends, images = zip(*(blend([x], [z], [c]) for c in answers for x, z in zip(points, claimed)))
    body = Numbers(setting.n).write(blends) + Numbers(setting.value_bound).write(images)
    return statement.head() + body, answers


def commit(setting: Setting, answers: Sequence[int], salt: bytes) -> bytes:
    digest = setting.stream("commitment", salt, b"".join(map(number_bytes, answers))).take(
        SEED_BYTES
    )
    return write_step(Step.COMMITMENT, digest)


def verify(
    setting: Setting,
    key_values: Sequence[int],
    statement: Statement,
    respond: Callable[[bytes], Any],
    rng: Random,
) -> bool:
    """The verifier's side. It knows the answers, so an opening is only the commitment's salt."""
    seed = rng.randbytes(SEED_BYTES)
    challenge, answers = build_challenge(setting, key_values, statement, seed)
    commitment = as_bytes(respond(challenge), "the prover's reply")
    if not commitment.startswith(write_step(Step.COMMITMENT)):
        return False
    opening = as_bytes(respond(write_step(Step.REVELATION, seed)), "the prover's reply")
    salt = opening[-SEED_BYTES:]
    return opening == write_step(Step.OPENING, salt) and commitment == commit(
        setting, answers, salt
    )


class Prover:
    """The signer's side of any number of proofs, one after another; `respond` is its interface."""

    def __init__(
        self,
        setting: Setting,
        key_values: Sequence[int],
        secret_map: Callable[[int], int],
        rng: Random,
    ) -> None:
        self._setting, self._key_values, self._map, self._rng = setting, key_values, secret_map, rng
        self._pending: tuple[Statement, bytes, bytes] | None = None

    def __repr__(self) -> str:
        return f"Prover for a MOVA key ({self._setting.name})"

    def respond(self, request: bytes) -> bytes:
        """Return the reply to a verifier's message. Anything amiss gets the same refusal."""
        request, pending, self._pending = as_bytes(request, "the request"), self._pending, None
        try:
            if pending and request.startswith(write_step(Step.REVELATION)):
                return self._open(*pending, read_step(Step.REVELATION, request))
            statement, body = _read_statement(request)
            answers, salt = self._answers(statement, body), self._rng.randbytes(SEED_BYTES)
        except ValueError:
            return write_step(Step.REFUSAL)
        self._pending = statement, request, salt
        return commit(self._setting, answers, salt)

    def _answers(self, statement: Statement, body: bytes) -> list[int]:
        setting, rounds = self._setting, statement.rounds
        points = setting.message_points(statement.message)
        claimed, true = (
            setting.read_signature(points, statement.signature),
            list(map(self._map, points)),
        )
        # Opening a confirmation of a false signature would give away the true one.
        if (claimed == true) != (is_confirmation := statement.step == Step.CONFIRM):
            raise ValueError("the statement is false")
        count = rounds if is_confirmation else rounds * setting.length
        blends, body = Numbers(setting.n).read(_KIND, body, count)
        images, body = Numbers(setting.value_bound).read(
            _KIND, body, 0 if is_confirmation else count
        )
        require_end(_KIND, body)
        if any(gcd(u, setting.n) != 1 for u in blends):
            raise ValueError("a point is no unit")
        if is_confirmation:
            return list(map(self._map, blends))
        # Where no challenge fits, any will do: refusing here would leak a fact about the map.
        k = next(k for k in range(setting.length) if claimed[k] != true[k])
        pairs = list(zip(images, blends))[k :: setting.length]
        return [setting.solve(claimed[k], true[k], w, self._map(u)) or 0 for w, u in pairs]

    def _open(self, statement: Statement, challenge: bytes, salt: bytes, seed: bytes) -> bytes:
        rebuilt, _ = build_challenge(self._setting, self._key_values, statement, seed)
        if not hmac.compare_digest(rebuilt, challenge):
            raise ValueError("the challenge was not built from this seed")
        return write_step(Step.OPENING, salt)
