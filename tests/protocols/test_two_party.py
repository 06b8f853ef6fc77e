"""Key agreement, encryption and signatures."""

import hashlib
from itertools import product
from random import Random

import pytest
from sage.all import dumps, loads

from cyclotori import (
    DiffieHellman,
    Election,
    ElGamal,
    ElGamalSignature,
    HybridElGamal,
    MixNet,
    Schnorr,
    Torus,
    TraceDiffieHellman,
)
from cyclotori.protocols.wire import Kind, Wire, frame
from cyclotori_experiments import primes

LARGE = {"t30": (30, *primes.TORI_TABLE_2[0]), "t6": (6, *primes.T6_170), "t2": (2, *primes.T2_512)}
# In these, escapes, e = 0 and k that cancel all occur.
TINY = {
    "t30-2": (30, 2, 331),
    "t6-11": (6, 11, 37),
    "t2-13": (2, 13, 7),
    "t3-4": (3, 4, 7),
    "t1": (1, 23, 11),
    "t10": (10, 2, 11),
}
GROUPS = LARGE | TINY


def group_of(name):
    n, q, l = GROUPS[name]
    return Torus(n, q).subgroup(l)


def changes(data):
    yield from (data[:at] for at in range(len(data)))
    yield from (data + b"\0", b"\0" + data)
    yield from (
        data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :] for at in range(len(data))
    )


def test_stored_samples_of_version_1(backend, data):
    for sample in data("protocols_version_1.json"):
        group = Torus(sample["n"], sample["q"]).subgroup(sample["l"])
        stored = {key: bytes.fromhex(value[2:]) for key, value in sample["bytes"].items()}
        scheme = ElGamal(group)
        secret, public = (
            scheme.decode_secret(stored["secret"]),
            scheme.decode_public(stored["public"]),
        )
        assert (scheme.encode_secret(secret), scheme.encode_public(group.gen() ** secret)) == (
            stored["secret"],
            stored["public"],
        )
        assert scheme.decrypt(secret, stored["ciphertext"], 100) == 42
        assert HybridElGamal(group).decrypt(secret, stored["hybrid"]) == b"sample"
        assert ElGamalSignature(group).verify(public, b"sample", stored["elgamal_signature"])
        assert Schnorr(group).verify(public, b"sample", stored["schnorr"])
        assert DiffieHellman(group).agree([secret], stored["offer"]) == [stored["key"]]
        if "trace_offer" in stored:
            assert TraceDiffieHellman(group).agree([secret], stored["trace_offer"]) == [
                stored["trace_key"]
            ]


@pytest.mark.parametrize("name", GROUPS)
def test_elgamal_by_its_definition(name):
    group, rng = group_of(name), Random(1)
    scheme, l = ElGamal(group), int(group.order())
    secret, public = scheme.keygen(rng)
    g, bound = group.gen().lift(), min(l, 50)
    assert g ** int(secret) == public.lift()
    for m in range(bound):
        c = scheme.encrypt(public, m, rng)
        d, e = (x.lift() for x in scheme._read(c))
        assert (d != 1, e) == (True, g**m * d ** int(secret))
        fresh = scheme.rerandomize(public, c, rng)
        assert fresh != c
        assert {
            scheme.decrypt(secret, fresh, bound, method) for method in (None, "table", "bsgs")
        } == {m}
        assert scheme.decrypt(secret, scheme.add(c, fresh), 2 * bound) == 2 * m % l


def test_a_ciphertext_has_18_symbols_and_refuses_damage():
    scheme = ElGamal(group_of("t30"))
    secret, public = scheme.keygen()
    c = scheme.encrypt(public, 7)
    assert len(c) == 2 + -(-(primes.TORI_TABLE_2[0][0] ** 18).bit_length() // 8)
    for changed in changes(c):
        with pytest.raises(ValueError, match="ciphertext"):
            scheme.decrypt(secret, changed, 100)


@pytest.mark.parametrize("method", ["table", "bsgs", "lambda"])
def test_each_method_at_the_ends_of_its_range(method):
    scheme = ElGamal(group_of("t6"))
    secret, public = scheme.keygen()
    for bound in (1, 2, 1000, 1024 if method == "table" else 2**22):
        for m in (0, bound // 2, bound - 1):
            assert scheme.decrypt(secret, scheme.encrypt(public, m), bound, method) == m
        for m in (bound, bound + 7, scheme.group().order() - 1):
            with pytest.raises(ValueError, match="not below the bound"):
                scheme.decrypt(secret, scheme.encrypt(public, m), bound, method)


def test_a_bound_of_2_to_the_32_takes_2_to_the_17_products(monkeypatch):
    group = group_of("t30")
    scheme, calls, multiply = ElGamal(group), [], group._arithmetic.multiply
    secret, public = scheme.keygen()
    c = scheme.encrypt(public, 2**32 - 1)
    monkeypatch.setattr(group._arithmetic, "multiply", lambda *a: calls.append(1) or multiply(*a))
    assert scheme.decrypt(secret, c, bound=2**32) == 2**32 - 1
    assert 2**17 - 10 < len(calls) < 2**17 + 10


@pytest.mark.parametrize("name", GROUPS)
def test_hybrid_encryption(name):
    scheme = HybridElGamal(group_of(name))
    secret, public = scheme.keygen()
    for data in (b"", bytes(range(256)) * 100, b"x"):
        c = scheme.encrypt(public, data)
        assert scheme.decrypt(secret, c) == data
    for changed in changes(c):
        with pytest.raises(ValueError, match="ciphertext"):
            scheme.decrypt(secret, changed)
    with pytest.raises(ValueError, match="another key"):
        scheme.decrypt(int(secret) % (scheme.group().order() - 1) + 1, c)


@pytest.mark.parametrize(("kind", "name"), list(product((ElGamalSignature, Schnorr), LARGE)))
def test_a_changed_signature_is_false(kind, name):
    scheme = kind(group_of(name))
    (secret, public), (_, other) = scheme.keygen(), scheme.keygen()
    signature = scheme.sign(secret, b"message")
    assert loads(dumps(scheme)).verify(public, b"message", signature) is True
    assert not scheme.verify(public, b"massage", signature)
    assert not scheme.verify(other, b"message", signature)
    assert not any(
        scheme.verify(public, b"message", changed)
        for changed in [*changes(signature), None, "text", 5]
    )


@pytest.mark.parametrize(("kind", "name"), list(product((ElGamalSignature, Schnorr), TINY)))
def test_signatures_in_tiny_groups(kind, name):
    scheme, rng = kind(group_of(name)), Random(2)
    lengths = set()
    for i in range(300):
        secret, public = scheme.keygen(rng)
        signature = scheme.sign(secret, b"%d" % i, rng)
        assert scheme.verify(public, b"%d" % i, signature)
        lengths.add(len(signature))
    assert len(lengths) > 1 or (kind, name) != (ElGamalSignature, "t30-2")  # some escape


def test_elgamal_signatures_need_e_in_range():
    """Of all the pairs (d, e), just those with 0 < e < l that meet the equation are accepted."""
    group = Torus(30, 2).subgroup(331)
    scheme, wire, a = ElGamalSignature(group), Wire(group), 5
    for k in range(1, 331, 3):
        d = group.gen() ** k
        of_message, of_d = scheme._hashes(b"m", d)
        e = (of_message - a * of_d) * pow(k, -1, 331) % 331
        for tried in {e, e + 331, (e + 1) % 331, 0}:
            high, low = divmod(tried, 4)
            signature = frame(Kind.ELGAMAL_SIGNATURE) + wire.short([d], low) + bytes([high])
            assert scheme.verify(group.gen() ** a, b"m", signature) == (tried == e != 0)


def test_a_schnorr_signature_is_as_documented():
    group = Torus(6, 11).subgroup(37)
    signature = Schnorr(group).sign(5, b"m", Random(0))
    s, c = divmod(int.from_bytes(signature[1:], "little"), 37)
    a, d = map(int, group.compress(group.gen() ** (s + 5 * c)))
    fields = [b"cyclotori 1", b"Schnorr", bytes([6, 11, 37]), bytes([0, a + 11 * d]), b"m"]
    digest = hashlib.shake_256(b"".join(len(f).to_bytes(8, "little") + f for f in fields)).digest(
        17
    )
    assert (signature[0], c) == (0x16, int.from_bytes(digest, "little") % 37)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *product([DiffieHellman], GROUPS),
        *product([TraceDiffieHellman], ("t6", "t2", "t6-11", "t2-13")),
    ],
)
def test_both_parties_agree(kind, name):
    scheme = kind(group_of(name))
    (ours, sent), (theirs, received) = scheme.offer(20), scheme.offer(20)
    keys = scheme.agree(ours, received)
    assert keys == scheme.agree(theirs, sent)
    assert len(set(keys)) == 20 or name in TINY
    with pytest.raises(ValueError, match="offer"):
        scheme.agree(ours[:5], received)


@pytest.mark.parametrize(
    ("n", "p", "l"), [(2, 13, 7), (2, 5, 2), (2, 11, 3), (6, 11, 37), (6, 11, 3), (6, 7, 43)]
)
def test_just_the_traces_of_generators_are_accepted(n, p, l):
    group = Torus(n, p).subgroup(l)
    scheme = TraceDiffieHellman(group)
    accepted = set()
    for c in product(range(p), repeat=scheme._system._formulas.size):
        try:
            scheme.agree([1], frame(Kind.TRACE_OFFER) + scheme._coordinates.write(c))
            accepted.add(c)
        except ValueError:
            pass
    assert accepted == {scheme._system._read(scheme._system.trace(g)) for g in group if g != 1}


G = Torus(6, 101).subgroup(37)
OUTSIDE = G.ambient().gen()


def test_elements_outside_the_subgroup_are_refused():
    wire = Wire(G)
    for action, data in (
        (ElGamal(G).decode_public, frame(Kind.PUBLIC_KEY) + wire.short([OUTSIDE])),
        (
            lambda c: ElGamal(G).decrypt(1, c),
            frame(Kind.CIPHERTEXT) + wire.short([G.gen(), OUTSIDE]),
        ),
        (
            lambda c: HybridElGamal(G).decrypt(1, c),
            frame(Kind.HYBRID_CIPHERTEXT) + wire.short([OUTSIDE]) + bytes(16),
        ),
        (
            lambda offer: DiffieHellman(G).agree([1], offer),
            frame(Kind.OFFER) + G.ambient().pack([OUTSIDE]),
        ),
    ):
        with pytest.raises(ValueError, match="not in this subgroup"):
            action(data)


def test_secrets_come_from_the_system_and_do_not_show():
    scheme = ElGamal(group_of("t6"))
    assert scheme.keygen(Random(1)) == scheme.keygen(Random(1))
    secret, public = scheme.keygen()
    number = int(secret)
    assert loads(dumps(secret)) == secret != scheme.keygen()[0]
    texts = [repr(secret), str(secret), repr(scheme)]
    for action in (
        lambda: scheme.decrypt(number + scheme.group().order(), b""),
        lambda: scheme.decrypt(str(number), b""),
        lambda: scheme.encrypt(number, 1),
        lambda: scheme.encrypt(secret, 1),
        lambda: scheme.decrypt(scheme.encrypt(public, 1), secret),
        lambda: ElGamal(G).decrypt(secret, b""),
    ):
        with pytest.raises((TypeError, ValueError)) as caught:
            action()
        texts.append(str(caught.value))
    assert not any(str(number)[:12] in text for text in texts)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: ElGamal(G.ambient()), ValueError, "prime order"),
        (lambda: ElGamal(37), TypeError, "subgroup of a torus"),
        (lambda: TraceDiffieHellman(Torus(30, 2).subgroup(331)), ValueError, "T_2 or T_6"),
        (lambda: ElGamal(G).encrypt(G.one(), 1), ValueError, "identity is no public key"),
        (lambda: Schnorr(G).verify(G.one(), b"", b""), ValueError, "identity is no public key"),
        (
            lambda: DiffieHellman(G).agree([1], frame(Kind.OFFER) + G.pack([1])),
            ValueError,
            "identity",
        ),
        (lambda: DiffieHellman(G).shared_key(1, OUTSIDE), ValueError, "public key is not in"),
        (lambda: ElGamal(G).encrypt(G.gen(), -1), ValueError, "message is out of range"),
        (lambda: ElGamal(G).encrypt(G.gen(), 37), ValueError, "message is out of range"),
        (lambda: Schnorr(G).sign(0, b""), ValueError, "secret key is out of range"),
        (lambda: Schnorr(G).sign(1, "text"), TypeError, "encode the text"),
        (lambda: ElGamal(G).keygen(rng=5), TypeError, r"random\.Random"),
        (lambda: ElGamal(G).decrypt(1, Schnorr(G).sign(1, b"")), ValueError, "another kind"),
        (lambda: ElGamal(G).decrypt(1, b"\x23"), ValueError, "version 2"),
        (lambda: ElGamal(G).decode_secret(b"\x11\x25"), ValueError, "out of range"),
        (lambda: ElGamal(group_of("t6")).decrypt(1, b"", bound=2**49), ValueError, "limit"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()


def test_a_secret_in_the_wrong_place_does_not_show():
    group = group_of("t6")
    secret, public = ElGamal(group).keygen()
    election = Election(group, [public, public**2], b"")
    net, _ = MixNet.deal(group, 2, 2)
    for action in (
        lambda: DiffieHellman(group).offer(secret),
        lambda: election.make_ballot(secret, 0, 1),
        lambda: net.decryption_share(secret, 0, net.batch([])),
        lambda: MixNet.deal(group, secret, 1),
    ):
        with pytest.raises(ValueError, match="<secret key>, above the limit"):
            action()
