from random import Random

import pytest

from cyclotori import (
    NormalBasisField,
    Torus,
    decode_public_key,
    encode_public_key,
    find_normal_basis_subgroup,
)

G = Torus(10, 13).subgroup(2411)


def test_stored_samples_of_version_1(backend, data):
    for sample in data("public_key_version_1.json"):
        g = Torus(sample["n"], sample["q"]).subgroup(sample["l"]).gen()
        key, stored = (g, g ** sample["secret"]), bytes.fromhex(sample["hex"][2:])
        assert decode_public_key(stored) == key
        assert encode_public_key(*key, sample["compressed"]) == stored


def test_the_bytes_are_as_documented():
    g, y = G.gen(), G.gen() ** 5
    number = sum(int(c) * 13**i for i, c in enumerate([*g.lift().list(), *y.lift().list()]))
    assert encode_public_key(g, y) == bytes([1, 0, 10, 13, 11]) + number.to_bytes(10, "little")


@pytest.mark.parametrize("compressed", [False, True])
def test_a_key_in_a_normal_basis_returns_there(compressed):
    group = find_normal_basis_subgroup(6, 40, 60, seed=3)
    key = group.gen(), group.gen() ** 777
    assert isinstance(group.field(), NormalBasisField)
    assert decode_public_key(encode_public_key(*key, compressed), field=group.field()) == key


@pytest.mark.parametrize("compressed", [False, True])
def test_whatever_is_accepted_encodes_to_the_same_bytes(compressed):
    data, rng, refused = encode_public_key(G.gen(), G.gen() ** 5, compressed), Random(1), 0
    changes = [data[:at] for at in range(len(data))] + [data + b"\0"]
    changes += [
        data[:at] + bytes([rng.randrange(40)]) + data[at + 1 :]
        for at in range(len(data))
        for _ in range(6)
    ]
    for changed in changes:
        try:
            assert encode_public_key(*decode_public_key(changed), bool(changed[1])) == changed
        except ValueError:
            refused += 1
    assert refused > len(changes) / 2


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: encode_public_key(G.gen(), 1), "identity"),
        (lambda: encode_public_key(G.ambient().gen(), G.gen()), "prime order"),
        (lambda: encode_public_key(G.gen(), G.ambient().gen()), "y is not in"),
        (lambda: decode_public_key(b"\2\0\6\13\3"), "version 2"),
        (lambda: decode_public_key(b"\1\0\6\13\5"), "does not divide"),
        (lambda: find_normal_basis_subgroup(20, 32), "21 is not prime; t = 22 works"),
        (lambda: find_normal_basis_subgroup(10, 32), "160 or more bits.*at most 128"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises(ValueError, match=message):
        action()
