import json
import stat
from functools import cache
from pathlib import Path
from random import Random

import pytest
from sage.all import dumps, loads

from cyclotori import MOVA
from cyclotori.protocols.mova import proofs
from cyclotori.protocols.mova.proofs import Statement, Step, write_step
from cyclotori.protocols.mova.setting import HOMOMORPHISMS
from cyclotori.protocols.wire import Numbers

SAMPLES = json.loads((Path(__file__).parents[1] / "data" / "mova_version_1.json").read_bytes())
REFUSAL = write_step(Step.REFUSAL)
every = pytest.mark.parametrize("name", HOMOMORPHISMS)


@cache
def key_of(name, signature_bits=20):
    return MOVA.keygen(name, 192, signature_bits, logarithm="bsgs", rng=Random(1))


@every
def test_the_papers_sizes(name):
    key = MOVA.keygen(name, rng=Random(2))
    public, prover, good, bad = key.public(), key.prover(), key.sign(b"m"), key.sign(b"other")
    assert (key.modulus().nbits(), len(good)) == (1024, 129 if name == "rsa" else 4)
    assert public.confirm(prover, b"m", good) and not public.confirm(prover, b"m", bad)
    assert public.deny(prover, b"m", bad) and not public.deny(prover, b"m", good)
    if name != "rsa":
        conversion = key.convert(b"m")
        assert public.verify_converted(b"m", good, conversion) and conversion == key.convert(b"m")
        assert not public.verify_converted(b"m", bad, conversion)
        assert not public.verify_converted(b"other", bad, conversion)
        assert not public.verify_converted(b"m", good, conversion[:-1])


@every
@pytest.mark.parametrize(("bits", "size"), [(64, 1), (65, 45)])
def test_odd_sizes(backend, name, bits, size):
    key = MOVA.keygen(name, bits, size, logarithm="rho", rng=Random(3))
    assert key.modulus().nbits() == bits
    assert key.public().confirm(key.prover(), b"", key.sign(b""), error_bits=4)
    assert name == "rsa" or key.public().converted_signature(b"", key.convert(b"")) == key.sign(b"")


@pytest.mark.parametrize("name", HOMOMORPHISMS[:-1])
def test_the_map_against_eulers_criterion(name):
    key = key_of(name)
    d, secret = int(key.order()), key._secret
    for x in range(2, 40):
        powers = []
        for p in [secret["p"], secret["q"]][: 1 + (name == "quartic-composite")]:
            root = secret.get("g") or (-secret["a"] * pow(secret["b"], -1, p) if d > 2 else -1)
            candidates = range(d) if d <= 4 else [int(key.homomorphism(x))]
            powers += [k for k in candidates if pow(root, k, p) == pow(x, (p - 1) // d, p)]
        assert powers and sum(powers) % d == key.homomorphism(x)


@every
def test_every_damaged_bit_is_denied(name):
    key = key_of(name)
    good, public = key.sign(b"m"), key.public()
    flipped = [
        bytes([*good[: i // 8], good[i // 8] ^ 1 << i % 8, *good[i // 8 + 1 :]]) for i in range(32)
    ]
    for bad in [*flipped, b"", good[:-1], good + b"\0"]:
        assert public.deny(key.prover(), b"m", bad, error_bits=3)
        assert not public.confirm(key.prover(), b"m", bad, error_bits=3)


class Liar(proofs.Prover):
    """Knows the secret, and answers as well as it can for a statement that is false."""

    def _answers(self, statement, body):
        setting = self._setting
        if statement.step == Step.DENY:
            return [self._rng.randrange(setting.challenges) for _ in range(statement.rounds)]
        blends, _ = Numbers(setting.n).read(None, body, statement.rounds)
        return list(map(self._map, blends))


@pytest.mark.parametrize(
    ("name", "odds"),
    [("jacobi", 2), ("cubic", 3), ("quartic", 2), ("quartic-composite", 2), ("hidden-log", 7)],
)
def test_a_liar_passes_no_more_often_than_the_bound(name, odds):
    key, rng = key_of(name, 2), Random(4)
    setting, public, good = key._setting, key.public(), key.sign(b"m")
    liar = Liar(setting, key._values, key._map, rng)
    values = setting.read_signature(setting.message_points(b"m"), good)
    bad = setting.write_signature([(values[0] + setting.d // odds) % setting.d, *values[1:]])
    assert setting.challenges == odds
    for prove, signature in ((public.confirm, bad), (public.deny, good)):
        passes = sum(prove(liar, b"m", signature, error_bits=1, rng=rng) for _ in range(400))
        assert abs(passes - 400 / odds) < 3.5 * (400 / odds) ** 0.5
        assert not any(prove(liar, b"m", signature, error_bits=24, rng=rng) for _ in range(10))


def test_a_liar_fails_with_rsa():
    key, rng = key_of("rsa"), Random(5)
    liar, public = Liar(key._setting, key._values, key._map, rng), key.public()
    assert not any(
        public.confirm(liar, b"m", key.sign(b"x"), error_bits=1, rng=rng) for _ in range(50)
    )
    assert (
        sum(public.deny(liar, b"m", key.sign(b"m"), error_bits=10, rng=rng) for _ in range(300))
        <= 3
    )


@every
@pytest.mark.parametrize("step", [Step.CONFIRM, Step.DENY])
def test_a_malformed_challenge_gets_no_value_of_the_map(name, step):
    key, seed = key_of(name), bytes(32)
    statement = Statement(step, 1, b"m", key.sign(b"m" if step == Step.CONFIRM else b"x"))
    honest, _ = proofs.build_challenge(key._setting, key._values, statement, seed)
    reveal, at = write_step(Step.REVELATION, seed), len(statement.head())
    prover = key.prover()
    assert prover.respond(reveal) == REFUSAL
    assert REFUSAL not in (prover.respond(honest), prover.respond(reveal))
    assert prover.respond(reveal) == REFUSAL

    def commitment(request):
        return key.prover(Random(0)).respond(request)[:2]

    for byte in set(range(8)) - {honest[at]}:  # points whose values the verifier would like to know
        chosen = honest[:at] + bytes([byte]) + honest[at + 1 :]
        assert commitment(chosen) == commitment(honest) != REFUSAL
        assert prover.respond(chosen) != prover.respond(chosen)
        assert prover.respond(reveal) == REFUSAL
    for broken in (
        b"",
        honest[:1],
        honest[:2],
        honest[:-1],
        honest + b"\0",
        honest[:at] + bytes(len(honest) - at),
    ):
        assert prover.respond(broken) == REFUSAL


@every
def test_a_false_signature_is_not_confirmed_even_to_an_honest_challenge(name):
    key = key_of(name)
    statement = Statement(Step.CONFIRM, 8, b"m", key.sign(b"x"))
    challenge, _ = proofs.build_challenge(key._setting, key._values, statement, bytes(32))
    assert key.prover().respond(challenge) == REFUSAL


def test_two_processes(python, tmp_path):
    key = key_of("quartic")
    key.save(tmp_path / "secret.json")
    key.public().save(tmp_path / "public.json")
    script = f"""if True:
        import subprocess, sys
        from cyclotori import MOVA
        serve = '''if True:
            import sys
            from cyclotori import MOVA
            prover = MOVA.load("secret.json").prover()
            for line in sys.stdin:
                print(prover.respond(bytes.fromhex(line)).hex(), flush=True)'''
        signer = subprocess.Popen([sys.executable, "-c", serve], stdin=-1, stdout=-1, text=True)

        class Pipe:
            def respond(self, request):
                print(request.hex(), file=signer.stdin, flush=True)
                return bytes.fromhex(signer.stdout.readline())

        public, signature = MOVA.load("public.json"), {key.sign(b"m")!r}
        proofs = public.confirm, public.deny
        print([f(Pipe(), m, signature) for f in proofs for m in (b"m", b"x")])
        signer.communicate()"""
    assert python("-c", script).communicate() == ("[True, False, False, True]\n", "")


def test_a_delegate(tmp_path):
    key = key_of("quartic-composite")
    key.delegate().save(tmp_path / "key")
    delegate, public = MOVA.load(tmp_path / "key"), key.public()
    assert set(json.loads((tmp_path / "key").read_bytes())["secret"]) == {"a", "b"}
    assert public.confirm(delegate.prover(), b"m", delegate.sign(b"m"))
    assert public.deny(delegate.prover(), b"m", delegate.sign(b"x"))
    with pytest.raises(ValueError, match="cannot convert"):
        delegate.convert(b"m")


def test_files(tmp_path):
    key, path = key_of("cubic"), tmp_path / "key.json"
    key.save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert MOVA.load(path) == loads(dumps(key)) == key != key.public()
    with pytest.raises(FileExistsError, match="overwrite=True"):
        key.public().save(path)
    key.public().save(path, overwrite=True)
    assert b"secret" not in path.read_bytes() and list(tmp_path.iterdir()) == [path]
    key.save(path, overwrite=True)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.write_bytes(key.to_bytes().decode().replace("\n", "\r\n").encode("utf-16"))
    assert MOVA.load(path) == key


@every
def test_stored_samples_of_version_1(name):
    sample = SAMPLES[name]
    key = MOVA.from_bytes(json.dumps(sample["key"]).encode(), logarithm="bsgs")
    assert key.sign(b"sample").hex() == sample["signature"]
    assert name == "rsa" or key.convert(b"sample").hex() == sample["conversion"]
    prover = key.prover(Random(0))
    for request, reply in sample["confirmation"] + sample["denial"]:
        assert prover.respond(bytes.fromhex(request)).hex() == reply


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "later release"),
        ({"format": "other"}, "cyclotori-mova-key"),
        ({"d": 3}, '"d" does not suit'),
        ({"n": 15.0}, '"n" is a float'),
        ({"length": 10**9}, '"length"'),
        ({"seed": 1}, "does not give its public values"),
        ({"values": [0]}, '"values"'),
        ({"secret": {"p": 5, "q": 13, "a": 1, "b": 2}}, "does not belong"),
        ({"secret": {"p": 5}}, 'the secret: "q" is missing'),
    ],
)
def test_a_damaged_key(change, cause):
    with pytest.raises(ValueError, match=cause):
        MOVA.from_bytes(json.dumps(SAMPLES["quartic"]["key"] | change).encode())


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: MOVA.keygen("quintic"), ValueError, "one of"),
        (lambda: MOVA.keygen("rsa", 10**6), ValueError, "limit"),
        (lambda: key_of("rsa").convert(b""), ValueError, "no conversion"),
        (lambda: key_of("quartic").delegate(), ValueError, "two levels"),
        (lambda: key_of("quartic").sign("text"), TypeError, "encode"),
        (lambda: key_of("quartic").homomorphism(0), ValueError, "no unit"),
        (
            lambda: key_of("quartic").public().confirm(key_of("quartic"), b"", b""),
            TypeError,
            "prover",
        ),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
