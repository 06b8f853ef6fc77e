"""Elections and mix-nets."""

from itertools import combinations, product
from random import Random

import pytest
from sage.all import dumps, loads

from cyclotori import CheatingVoter, Election, ElGamal, MixNet, Torus
from cyclotori.protocols.wire import Kind
from cyclotori_experiments import primes

G = Torus(30, primes.TORI_TABLE_2[0][0]).subgroup(primes.TORI_TABLE_2[0][1])
TINY = [(30, 2, 331), (2, 13, 7), (3, 4, 7)]


def board(posts=3, name=b"test"):
    rng = Random(1)
    secrets, publics = zip(*(ElGamal(G).keygen(rng) for _ in range(3)))
    election = Election(G, publics, name)
    for voter in range(posts):
        election.add_post(voter, election.make_post(voter, rng))
    return election, secrets


def test_stored_samples_of_version_1(data):
    sample = data("protocols_version_1.json")[0]
    stored = {
        key: [bytes.fromhex(x[2:]) for x in values] for key, values in sample["lists"].items()
    }
    scheme = ElGamal(G)
    election = Election(G, list(map(scheme.decode_public, stored["voters"])), b"sample")
    for add, key in ((election.add_post, "posts"), (election.add_ballot, "ballots")):
        for voter, message in enumerate(stored[key]):
            add(voter, message)
    assert election.tally() == 1
    net = MixNet(G, list(map(scheme.decode_public, stored["servers"])))
    assert net.decrypt(stored["batch"][0], dict(enumerate(stored["shares"])), 10) == [3, 4]


@pytest.mark.parametrize(("n", "q", "l"), TINY)
def test_every_outcome_in_tiny_groups(n, q, l):
    group, rng = Torus(n, q).subgroup(l), Random(l)
    for votes in product((0, 1), repeat=4):
        assert Election.simulate(group, votes, rng).tally() == sum(votes)


def test_fifty_voters_and_a_second_board():
    votes = [i % 3 % 2 for i in range(50)]
    election = Election.simulate(G, votes)
    assert election.tally() == loads(dumps(election)).tally() == sum(votes)


def test_a_cheating_post_names_its_voter():
    election, _ = board(posts=1)
    honest = election.make_post(1)
    responses, elements = election._wire.read_long(Kind.POST, honest, 3, 12)
    twisted = [*elements[:3], elements[3] * G.gen(), *elements[4:]]
    for post, cause in (
        (election._post_of(1, [1, 2, 3], None), "add up to 0"),
        (election._wire.long(Kind.POST, responses, twisted), "proof"),
        (election.transcript()[0][0], "proof"),  # another voter's
        (board(0, b"another election")[0].make_post(1), "proof"),
        (election._wire.long(Kind.POST, responses, elements[:-1]), "11 elements"),
        (honest[:-1], "cut short"),
    ):
        with pytest.raises(CheatingVoter, match=f"voter 1 cheats: .*{cause}") as caught:
            election.add_post(1, post)
        assert loads(dumps(caught.value)).voter == 1
    election.add_post(1, honest)  # nothing of the refused posts remains
    assert (
        election._masks[0]
        == election._wire.read_long(Kind.POST, election.transcript()[0][0], 3)[1][3] * elements[3]
    )


def test_a_cheating_ballot_names_its_voter():
    election, secrets = board()
    a = int(secrets[2])
    blind = election._masks[2] ** pow(a, -1, G.order())
    forged = [
        election._ballot_of(2, a, b, blind * election._f**vote, None)
        for b in (0, 1)
        for vote in (2, -1, 1 - b)
    ]
    for ballot in (*forged, election.make_ballot(0, secrets[0], 1)):
        with pytest.raises(CheatingVoter, match="voter 2 cheats: the proof"):
            election.add_ballot(2, ballot)
    for voter, secret in enumerate(secrets):
        election.add_ballot(voter, election.make_ballot(voter, secret, 1))
    assert election.tally() == 3


def test_the_posts_do_not_show_a_vote():
    """The product of the commitments is u^(t_j); it would unblind the ballot if u were g."""
    election, secrets = board()
    posts = [election._wire.read_long(Kind.POST, post, 3)[1] for post in election.transcript()[0]]
    [ballot] = election._wire.read_long(Kind.BALLOT, election.make_ballot(0, secrets[0], 0), 4)[1]
    assert ballot != posts[0][0] * posts[1][0] * posts[2][0]
    assert len({G.gen(), election._u, election._f}) == 3


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: board(2)[0].make_ballot(0, 1, 1), r"no post .* voters \[2\]"),
        (lambda: board()[0].tally(), r"no ballot .* voters \[0, 1, 2\]"),
        (lambda: board()[0].add_post(0, b""), "already"),
        (lambda: board()[0].make_post(3), "limit of 2"),
        (lambda: board()[0].make_ballot(0, 5, 1), "not that of voter 0"),
        (lambda: Election.simulate(G, [0, 2]), "0 or 1"),
        (lambda: Election(G, [G.gen(), G.one()]), "identity"),
        (lambda: Election.simulate(Torus(2, 13).subgroup(7), [0] * 7), "must exceed"),
        (lambda: MixNet.deal(G, 3, 4), "limit of 3"),
        (lambda: MixNet(G, [G.gen() ** e for e in (1, 2, 4)], 2), "no sharing"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises(ValueError, match=message):
        action()


@pytest.mark.parametrize("pattern", ["sequence", "parallel"])
@pytest.mark.parametrize(
    ("n", "q", "l"), [(30, *primes.TORI_TABLE_2[0]), *TINY], ids=lambda value: str(value)[:5]
)
def test_a_mix_permutes_and_any_threshold_decrypts(pattern, n, q, l):
    group, rng = Torus(n, q).subgroup(l), Random(3)
    net, shares = MixNet.deal(group, 3, 2, rng)
    for count in (0, 1, 20):
        messages = [i % 7 for i in range(count)]
        ciphertexts = [ElGamal(group).encrypt(net.public(), m, rng) for m in messages]
        assert net.ciphertexts(net.batch(ciphertexts)) == ciphertexts
        mixed, transcript = getattr(net, f"mix_in_{pattern}")(net.batch(ciphertexts), rng)
        assert len(transcript) == {"sequence": 3, "parallel": 24}[pattern]
        parts = {i: net.decryption_share(i, share, mixed, rng) for i, share in enumerate(shares)}
        results = [
            net.decrypt(mixed, {i: parts[i] for i in chosen}, 7)
            for chosen in [*combinations(parts, 2), parts]
        ]
        assert all(result == results[0] for result in results)
        assert sorted(results[0]) == sorted(messages)
    assert results[0] != messages
    assert l < 1000 or not set(ciphertexts) & set(net.ciphertexts(mixed))


def test_a_false_or_missing_share_is_refused():
    net, shares = MixNet.deal(G, 3, 2)
    batch = net.batch([ElGamal(G).encrypt(net.public(), m) for m in range(3)])
    parts = {i: loads(dumps(net)).decryption_share(i, shares[i], batch) for i in (0, 1)}
    proof, (a, b, c) = net._wire.read_long(Kind.DECRYPTION_SHARE, parts[1], 2)
    shifted = net._wire.long(Kind.DECRYPTION_SHARE, proof, [a * G.gen(), b / G.gen(), c])
    for false in (shifted, parts[0], net.decryption_share(1, shares[1], net.mix(batch))):
        with pytest.raises(ValueError, match="server 1 is refused: its proof is false"):
            net.decrypt(batch, parts | {1: false}, 3)
    with pytest.raises(ValueError, match="takes 2 shares"):
        net.decrypt(batch, {0: parts[0]}, 3)
    with pytest.raises(ValueError, match="not that of server 2"):
        net.decryption_share(2, shares[0], batch)
