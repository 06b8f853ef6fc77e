"""Section 4: the sizes of real messages, beside the paper's."""

import time
from functools import cache
from math import ceil, log2
from random import Random
from typing import Any

from cyclotori import Election, ElGamal, ElGamalSignature, MixNet, Schnorr, Table, Torus
from cyclotori.tori.digits import Digits
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.primes import TORI_TABLE_2

SECTION = Paper("tori", "Section 4")

Q, L = TORI_TABLE_2[0]
_T30, _T6, _PLAIN = "T_30", "T_6 over F_q5", "uncompressed"
_CIPHERTEXT, _SIGNATURE, _POST, _BATCH = (
    "a ciphertext",
    "an ElGamal signature",
    "a post, for each voter",
    "a batch, for each ciphertext",
)
_PAILLIER_BITS = 8 * 1024  # for each voter, by the paper's arithmetic; nothing here runs Paillier


def _groups() -> dict[str, Any]:
    """One subgroup, compressed by theta or by the chart of T_6 alone."""
    return {_T30: Torus(30, Q).subgroup(L), _T6: Torus(6, Q**5).subgroup(L)}


@cache
def _election(name: str, voters: int) -> tuple[Election, bool, float]:
    start, rng = time.process_time(), Random(0)
    votes = [rng.randrange(2) for _ in range(voters)]
    election = Election.simulate(_groups()[name], votes, rng)
    return election, election.tally() == sum(votes), time.process_time() - start


@cache
def _mix(name: str, count: int, pattern: str) -> tuple[list[bytes], bool, float]:
    """Through three servers, from encryption to threshold decryption."""
    start, rng, group = time.process_time(), Random(0), _groups()[name]
    net, shares = MixNet.deal(group, 3, 2, rng)
    scheme = ElGamal(group)
    batch = net.batch([scheme.encrypt(net.public(), m, rng) for m in range(count)])
    mixed, transcript = getattr(net, f"mix_in_{pattern}")(batch, rng)
    messages = net.decrypt(
        mixed, {i: net.decryption_share(i, shares[i], mixed, rng) for i in (0, 2)}, count
    )
    return (
        transcript,
        messages != sorted(messages) == list(range(count)),
        time.process_time() - start,
    )


def _sample_sizes(quick: bool, name: str) -> tuple[int, int]:
    """Voters, and ciphertexts in a mix."""
    return (10, 200) if quick else (50, 10**4 if name == _T30 else 1000)


@cache
def _bits(quick: bool) -> dict[tuple[str, str], float]:
    bits: dict[tuple[str, str], float] = {}
    for name, group in _groups().items():
        rng, (voters, count) = Random(0), _sample_sizes(quick, name)
        secret, public = ElGamal(group).keygen(rng)
        bits[_CIPHERTEXT, name] = 8 * len(ElGamal(group).encrypt(public, 42, rng))
        bits[_SIGNATURE, name] = 8 * len(ElGamalSignature(group).sign(secret, b"message", rng))
        bits[_POST, name] = 8 * len(_election(name, voters)[0].transcript()[0][0]) / voters
        bits[_BATCH, name] = 8 * len(_mix(name, count, "sequence")[0][0]) / count
    # The same messages, with each element as its 30 coordinates.
    for message, elements, scalars in (
        (_CIPHERTEXT, 2, 0),
        (_SIGNATURE, 1, 1),
        (_POST, 4, 1),
        (_BATCH, 2, 0),
    ):
        bits[message, _PLAIN] = 8 * (Digits(Q).size(30 * elements) + Digits(L).size(scalars))
    return bits


def table(quick: bool) -> Table:
    bits, symbol = _bits(quick), log2(Q)
    stated = {
        _CIPHERTEXT: 18 * symbol,
        _SIGNATURE: 8 * symbol + 160,
        _POST: 32 * symbol + 160,
        _BATCH: 16 * symbol,
    }
    rows = [
        (message, *(float(bits[message, name]) for name in (_T30, _T6, _PLAIN)), paper)
        for message, paper in stated.items()
    ]
    notes = [
        f"Real messages with their framing, for q = {Q} and a 160-bit l; the uncompressed ones "
        "have no framing."
    ]
    return Table(
        "Tori, Section 4: bits in a message",
        ["message", _T30, _T6, _PLAIN, "T_30 by the paper's formula"],
        rows,
        notes,
    )


@SECTION.claim(
    "Section 4.1", "An ElGamal ciphertext takes 18 symbols, 10 % fewer than with CEILIDH."
)
def _(evidence: Evidence) -> None:
    bits = _bits(evidence.quick)
    symbols = {name: int((bits[_CIPHERTEXT, name] - 16) / log2(Q)) for name in (_T30, _T6)}
    evidence.instances(
        f"the symbols in real ciphertexts: {symbols}", [(symbols, symbols == {_T30: 18, _T6: 20})]
    )
    evidence.remark(
        "with framing, they are "
        f"{100 * (1 - bits[_CIPHERTEXT, _T30] / bits[_CIPHERTEXT, _T6]):.1f} % shorter (paper: 10 "
        "%)"
    )
    g = _groups()[_T30].gen()
    evidence.caveat("k = l must be left out: then d = 1, and e shows g^M", (g**L).is_one())


@SECTION.claim("Section 4.1, notation", "Alice sets e = q^M (q^a)^k.")
def _(evidence: Evidence) -> None:
    group = _groups()[_T30]
    evidence.misprint(
        "q is 0 in the field, and no element of the group; the base is g, here and in 4.2 and 4.3",
        Q in group,
    )
    scheme, rng = ElGamal(group), Random(0)
    secret, public = scheme.keygen(rng)
    evidence.instances(
        "with g, ciphertexts decrypt",
        ((m, scheme.decrypt(secret, scheme.encrypt(public, m, rng), 10) == m) for m in range(10)),
    )


@SECTION.claim("Section 4.2", "Part of e travels in the affine input of theta, without loss.")
def _(evidence: Evidence) -> None:
    scheme, rng = ElGamalSignature(_groups()[_T30]), Random(0)
    secret, public = scheme.keygen(rng)
    signatures = [scheme.sign(secret, b"message", rng) for _ in range(10)]
    most = ceil((8 * log2(Q) + log2(L)) / 8) + 3
    evidence.instances(
        "signatures verify, and take 8 symbols and e, with 2 bytes of framing and 1 of rounding",
        ((s, scheme.verify(public, b"message", s) and len(s) <= most) for s in signatures),
    )
    evidence.remark(
        f"{len(signatures[0])} bytes; Schnorr's takes "
        f"{len(Schnorr(scheme.group()).sign(secret, b'message', rng))}"
    )


@SECTION.claim(
    "Section 4.3, notation", "Voter i's exponents satisfy sum_i s_ij = 0, and t_i = sum_i s_ij."
)
def _(evidence: Evidence) -> None:
    shares = [
        [1, -1],
        [2, -2],
    ]  # each voter's own add up to 0, which is all that a voter can arrange
    columns = [sum(column) for column in zip(*shares)]
    evidence.misprint(
        f"for the shares {shares} the sums over i are {columns}: the zero sum is over j, and t_j "
        "is over i",
        not any(columns),
    )
    election, is_right, _ = _election(_T30, _sample_sizes(evidence.quick, _T30)[0])
    evidence.instances("read so, an election gives the right tally", [(election, is_right)])


@SECTION.claim(
    "Section 4.3", "A voter sends about 1253 L bits, against 8192 L with Paillier: a factor of 6.5."
)
def _(evidence: Evidence) -> None:
    stated = 32 * 1024 / 30 + 160
    evidence.measure("the paper's formula, for q^30 = 2^1024", stated, 1253, within=0.001)
    evidence.measure(
        "the factor, with the Paillier side by the paper's arithmetic",
        _PAILLIER_BITS / stated,
        6.5,
        within=0.01,
    )
    measured = _bits(evidence.quick)[_POST, _T30]
    evidence.measure(
        f"a real post, beside that formula for a field of {30 * log2(Q):.0f} bits",
        measured,
        32 * log2(Q) + 160,
        within=0.02,
    )
    voters = _sample_sizes(evidence.quick, _T30)[0]
    evidence.remark(
        f"the election of {voters} voters, with every proof checked, took "
        f"{_election(_T30, voters)[2]:.1f} s"
    )


@SECTION.claim("Section 4.4", "T_30 saves a mix-net a factor of 30/8, in sequence or in parallel.")
def _(evidence: Evidence) -> None:
    count = _sample_sizes(evidence.quick, _T30)[1]
    for pattern, passes in (("sequence", 3), ("parallel", 6)):
        transcript, is_right, seconds = _mix(_T30, count, pattern)
        evidence.instances(
            f"{count} messages come out of a mix in {pattern}, permuted, in {seconds:.1f} s",
            [(pattern, is_right)],
        )
        plain = Digits(Q).size(60 * count * passes)
        evidence.measure(
            "its uncompressed traffic over the real one",
            plain / sum(map(len, transcript)),
            30 / 8,
            within=0.02,
        )
