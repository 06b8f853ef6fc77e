from itertools import product
from random import Random

import pytest
from sage.all import GF, dumps, loads, lucas_number2

from cyclotori import LUC, XTR, Torus
from cyclotori.tori import traces
from cyclotori_experiments import primes


def test_the_vectors(backend, data):
    vectors = data("stam_lenstra.json")
    for method in ("ladder", "euclid"):
        for case in vectors["xtr"]:
            if (case["basis"] == "omega") == (case["p"] % 3 == 2):
                for e, expected in case["traces"]:
                    assert XTR(case["p"]).power(case["c"], e, method) == tuple(expected)
        for case in vectors["luc"]:
            for e, expected in case["traces"]:
                assert LUC(case["p"]).power(case["V1"], e, method) == expected


def test_data_from_cryptopp(backend, outside):
    case = outside("xtr_cryptopp_171.json")
    xtr = XTR(case["p"])
    for power in case["powers"]:
        assert xtr.power(case["trace"], power["e"]) == tuple(power["trace"])
    assert xtr.power(case["dh"]["public_a"], case["dh"]["b"]) == tuple(case["dh"]["shared"])
    assert [c["trace"] in xtr for c in case["non_members"]] == [
        c["in_torus"] for c in case["non_members"]
    ]
    assert all(g in xtr.torus().subgroup(case["q"]) for g in xtr.lifts(case["trace"]))


@pytest.mark.parametrize("p", [2, 3, 5, 13])
def test_luc_is_the_lucas_sequence_for_every_value(backend, p):
    for v, e, method in product(range(p), [*range(30), p * p - 1, 3 * p * p], ("ladder", "euclid")):
        assert (
            LUC(p).power(v, e, method) == LUC(p).power(v, -e, method) == lucas_number2(e, v, 1) % p
        )


@pytest.mark.parametrize("p", [2, 3, 5, 7])
def test_xtr_follows_its_recurrence_for_every_value(backend, p):
    field = GF((p, 2), "t", modulus=[1, 1, 1] if p % 3 == 2 else [1, 0, 1])
    basis = [field.gen(), field.gen() ** 2] if p % 3 == 2 else [1, field.gen()]
    for pair in product(range(p), repeat=2):
        c = pair[0] * basis[0] + pair[1] * basis[1]
        sequence = [c**p, field(3), c]  # from the exponent -1
        for e in range(-1, 80):
            for method in ("ladder", "euclid"):
                x, y = XTR(p).power(pair, e, method)
                assert x * basis[0] + y * basis[1] == sequence[e + 1], (pair, e, method)
            sequence.append(c * sequence[-1] - c**p * sequence[-2] + sequence[-3])


@pytest.mark.parametrize(
    ("system", "p"),
    [(LUC, 2), (LUC, 3), (LUC, 13), (XTR, 2), (XTR, 3), (XTR, 5), (XTR, 7), (XTR, 17)],
)
def test_lifts_are_the_fibres_of_the_trace(system, p):
    traces, fibres = system(p), {}
    for g in traces.torus():
        fibres.setdefault(traces.trace(g), set()).add(g)
    for c in range(p) if system is LUC else product(range(p), repeat=2):
        assert (c in traces) == (c in fibres), c
        if c in fibres:
            assert sorted(traces.lifts(c), key=hash) == sorted(fibres[c], key=hash)
        else:
            with pytest.raises(ValueError, match="not the trace"):
                traces.lifts(c)


@pytest.mark.parametrize(
    ("system", "p", "l"),
    [
        (LUC, 41, 7),
        (LUC, *primes.T2_512),
        (XTR, 101, 37),
        (XTR, 19, 7),
        (XTR, *primes.T6_170),
        (XTR, *primes.T6_512),
    ],
    ids=lambda value: str(value)[-6:],
)
def test_single_and_double_powers_match_the_torus(backend, system, p, l):
    traces, rng = system(p), Random(p)
    uses_ifma = system is XTR and p > 2**448
    assert traces.backend() == (backend if uses_ifma else backend.replace("ifma", "avx2"))
    assert loads(dumps(traces)) is traces
    group = traces.torus().subgroup(l)
    g, h = group.gen(), group.random_element()
    given = traces.double_traces(g, h)
    edges = [0, 1, -2, 6, l, 2**64, rng.randrange(l), -rng.randrange(l), 3**700]
    for a, b in (
        product(edges, repeat=2) if l < 100 else zip(edges * 2, edges[::-1] + edges[1:] + edges)
    ):
        expected = traces.trace(g**a * h**b)
        assert traces.double_power(given, a, b) == expected, (a, b)
        assert traces.double_power(given, a, b, "ladder", order=l) == expected, (a, b)
        assert (
            traces.power(given[0], a, "ladder") == traces.power(given[0], a) == traces.trace(g**a)
        )


def test_xtr_in_the_basis_with_i_for_a_large_prime(backend):
    xtr = XTR(2**127 - 1)
    g = xtr.torus().random_element()
    i = min((xtr.torus().field()(-1)).sqrt(all=True), key=lambda root: root.to_integer())
    c0, c1 = xtr.power(xtr.trace(g), 3**100)
    x = g.lift() ** 3**100
    assert c0 + c1 * i == x + x.frobenius(2) + x.frobenius(4)


def test_a_trace_is_the_same_in_the_users_field():
    assert XTR(11).trace(Torus(6, 11, field=GF(11**6, "a")).gen()) == XTR(11).trace(
        Torus(6, 11).gen()
    )


def test_long_powers_are_driven_from_python(monkeypatch):
    expected = XTR(101).power((4, 8), 10**6)
    monkeypatch.setattr(traces, "_LONGEST_CALL", 0)
    assert XTR(101).power((4, 8), 10**6) == expected


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: XTR(13), ValueError, "1 mod 12"),
        (lambda: XTR(25), ValueError, "not prime"),
        (lambda: LUC(15), ValueError, "not prime"),
        (lambda: XTR(11).power(5, 2), TypeError, "list or a tuple"),
        (lambda: XTR(11).power((1, 2, 3), 2), ValueError, "2 entries"),
        (lambda: LUC(11).power(5, 2.0), TypeError, "exponent"),
        (lambda: LUC(11).power(5, 2, "prac"), ValueError, "'ladder', 'euclid'"),
        (lambda: LUC(11).double_power([3, 4], 1, 1), ValueError, "3 entries"),
        (lambda: LUC(41).double_power([14, 14, 2], 1, 1, "ladder"), ValueError, "needs order"),
        (
            lambda: LUC(41).double_power([14, 14, 2], 1, 1, "ladder", 21),
            ValueError,
            "not a prime factor",
        ),
        (lambda: LUC(41).double_power([14, 14, 2], 1, 1, "ladder", 3), ValueError, "do not lie"),
        (lambda: XTR(11).trace(Torus(6, 5).gen()), TypeError, r"belongs to Torus T_6 over GF\(5\)"),
        (lambda: XTR(11).trace(0), ValueError, "0 is not"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()
