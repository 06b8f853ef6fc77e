import hashlib
import tracemalloc
from math import log2
from random import Random

import pytest

from cyclotori import Torus
from cyclotori.tori.theta import StablyRational
from cyclotori_experiments import primes

CHAINS = ("sequential", "tree")
T30 = Torus(30, primes.TORI_TABLE_2[0][0])


def test_stored_samples_of_version_1(backend, data):
    """Each holds the listed powers of one element."""
    for sample in data("packed_version_1.json"):
        torus = Torus(sample["n"], sample["q"])
        h = torus(sample["element"])
        elements, packed = [h**e for e in sample["exponents"]], bytes.fromhex(sample["hex"][2:])
        assert torus.unpack(packed) == elements, sample["n"]
        assert torus.pack(elements, sample["chain"]) == packed


def test_the_bytes_are_as_documented():
    torus = Torus(30, 101)
    elements = [torus.gen() ** e for e in range(1, 8)]
    outputs = [torus.theta(elements[0], (0, 0))]
    for i in range(1, 7):
        parent, piece = divmod(i - 1, 5)
        outputs.append(torus.theta(elements[i], outputs[parent][2 * piece : 2 * piece + 2]))
    symbols = [*outputs[1][2:], *(x for output in outputs[2:] for x in output)]
    number = sum(int(x) * 101**i for i, x in enumerate(symbols))
    header = bytes([1, 1]) + hashlib.sha256(b"1e 65").digest()[:2] + bytes([7, 0])
    assert torus.pack(elements, "tree") == header + number.to_bytes(49, "little")


@pytest.mark.parametrize("chain", CHAINS)
@pytest.mark.parametrize(
    ("n", "q"),
    [(1, 2), (1, 9), (2, 2), (2, 3), (3, 4), (6, 2), (6, 3), (10, 2), (15, 2), (30, 2), (42, 2)],
)
def test_every_element_of_a_tiny_torus_packs(n, q, chain):
    torus = Torus(n, q)
    everything = list(torus)[:400]
    for elements in (
        [],
        everything,
        everything[::-1],
        [torus.one()] * 9,
        *([g] for g in everything[:30]),
    ):
        data = torus.pack(elements, chain)
        assert torus.unpack(data) == elements
        assert [torus.unpack_one(data, i) for i in range(len(elements))[:12]] == elements[:12]


@pytest.mark.parametrize(
    ("n", "q"),
    [
        (1, 2**32 + 15),
        (2, 2**31 + 11),
        (2, primes.T2_512[0]),
        (5, 2**33),
        (6, primes.T6_170[0]),
        (12, 3**21),
        (30, T30.base_field().order()),
        (30, 2**64 - 59),
        (70, 2**32 - 5),
    ],
    ids=lambda value: str(value)[-6:],
)
def test_sizes_meet_the_bound(n, q):
    torus = Torus(n, q)
    elements = [torus.random_element() for _ in range(300 if n in (1, 2, 6, 30) else 8)]
    for m in (0, 1, 2, 7, len(elements)):
        for chain in CHAINS:
            data = torus.pack(elements[:m], chain)
            assert len(data) <= 1.01 * (m * torus.dimension() + torus.surplus()) * log2(q) / 8 + 16
            assert torus.unpack(data) == elements[:m]


def test_one_element_of_a_tree_takes_few_steps(monkeypatch):
    g = T30.random_element()
    elements = [g**e for e in range(1000)]
    data, steps = T30.pack(elements, "tree"), []
    backward = StablyRational.backward
    monkeypatch.setattr(StablyRational, "backward", lambda *a: steps.append(1) or backward(*a))
    assert [T30.unpack_one(data, i) for i in range(1000)] == elements
    assert len(steps) / 1000 < 5.1
    assert T30.unpack_one(data, -1) == elements[-1]


def mutations(data, rng):
    for _ in range(300):
        changed, at = bytearray(data), rng.randrange(len(data))
        kind = rng.randrange(5)
        if kind == 0:
            del changed[at:]
        elif kind == 1:
            changed.insert(at, rng.choice([0, 1, 128, rng.randrange(256)]))
        elif kind == 2:
            changed[at] = rng.randrange(256)
        else:
            changed[at] ^= 1 << rng.randrange(8)
        yield bytes(changed)


@pytest.mark.parametrize(
    ("n", "q"), [(1, 3), (2, 5), (3, 2), (6, 4), (10, 3), (30, 2), (30, 5), (70, 2)]
)
def test_whatever_is_accepted_packs_to_the_same_bytes(n, q):
    torus, rng, accepted, refused = Torus(n, q), Random(n * q), 0, 0
    for m, chain in ((1, "sequential"), (4, "sequential"), (4, "tree")):
        data = torus.pack([torus.one(), *(torus.random_element() for _ in range(m - 1))], chain)
        for changed in list(mutations(data, rng))[:: 1 if n < 70 else 10]:
            try:
                elements = torus.unpack(changed)
            except ValueError:
                refused += 1
            else:
                accepted += 1
                assert torus.pack(elements, CHAINS[changed[1]]) == changed
    assert refused > 0
    assert accepted > 0 or n == 70


def test_a_subgroup_refuses_the_rest_of_the_torus():
    group = T30.subgroup(primes.TORI_TABLE_2[0][1])
    members = [group.one(), group.gen()]
    assert [g.parent() for g in group.unpack(T30.pack(members))] == [group] * 2
    data = T30.pack([*members, T30.random_element()])
    for action in (group.unpack, lambda data: group.unpack_one(data, 2)):
        with pytest.raises(ValueError, match="not in this subgroup"):
            action(data)
    with pytest.raises(ValueError, match="not in"):
        group.pack([T30.random_element()])


def test_a_forged_length_allocates_nothing():
    data = T30.pack([T30.one()])
    huge = b"\xff" * 7 + b"\x7f"
    tracemalloc.start()
    for forged in (data[:4] + huge + data[5:], data[:5] + huge + data[6:]):
        with pytest.raises(ValueError, match="cut short"):
            T30.unpack(forged)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda data: b"", ValueError, "cut short"),
        (lambda data: data[:-1], ValueError, "cut short"),
        (lambda data: data + b"\0", ValueError, "too long"),
        (lambda data: b"\2" + data[1:], ValueError, "version 2"),
        (lambda data: data[:1] + b"\1" + data[2:], ValueError, "not canonical"),
        (lambda data: data[:4] + b"\x81\0" + data[5:], ValueError, "not canonical"),
        (lambda data: data[:-1] + b"\xff", ValueError, "out of range"),
        (lambda data: Torus(30, 101).pack([1]), ValueError, "another torus"),
        (lambda data: data.hex(), TypeError, "must be bytes"),
    ],
)
def test_bad_bytes(change, error, message):
    with pytest.raises(error, match=message):
        T30.unpack(change(T30.pack([T30.random_element()])))


def test_bad_arguments():
    with pytest.raises(TypeError, match=r"pass \[g\]"):
        T30.pack(T30.one())
    with pytest.raises(ValueError, match="'sequential', 'tree'"):
        T30.pack([], chain="ring")
    with pytest.raises(IndexError, match="holds 1 element"):
        T30.unpack_one(T30.pack([1]), 1)
