import signal
import time

import pytest
from sage.all import (
    GF,
    QQ,
    Zmod,
    discrete_log,
    dumps,
    latex,
    loads,
    next_prime,
    prod,
    set_random_seed,
)
from sage.all import TestSuite as SageSuite
from sage.groups.generic import bsgs

from cyclotori import Torus
from cyclotori_experiments import primes

T = Torus(6, 101)  # of order 3 * 7 * 13 * 37


def groups():
    yield from (
        Torus(6, 11),
        Torus(1, 2),
        Torus(3, 4),
        Torus(6, 11).subgroup(1),
        Torus(6, 11).subgroup(111),
    )
    yield Torus(2, 13, field=GF(169, "a")).subgroup(7)
    yield Torus(6, primes.T6_170[0])
    yield Torus(6, primes.T6_170[0]).subgroup(primes.T6_170[1])


def test_sage_accepts_them_as_parents(backend):
    for group in groups():
        SageSuite(group).run(raise_on_failure=True)
        g = group.random_element()
        assert loads(dumps(group)) is group
        assert loads(dumps(g)) == g
        assert loads(dumps(group.fixed_base(g))).power(3) == g**3
        assert "T_{" in latex(group)
        assert latex(g) == latex(g.lift())


def test_a_pickle_crosses_back_ends(monkeypatch):
    stored, expected = dumps(T.subgroup(37).gen()), T.subgroup(37).gen().lift()
    monkeypatch.setenv("CYCLOTORI_BACKEND", "sage")
    g = loads(stored)
    assert (g.lift(), g.parent().backend()) == (expected, "sage")


def test_subgroups_coerce():
    g, h = T.subgroup(7).gen(), T.subgroup(13).gen()
    assert T(g) == g
    assert hash(T(g)) == hash(g)
    assert (g * h).parent() is T
    assert (g * T.subgroup(91).gen()).parent() is T.subgroup(91)
    assert T.subgroup(7)(T(g)).parent() is g.parent()
    assert (g in T, T(g) in g.parent(), h in g.parent(), g.lift() in g.parent()) == (
        True,
        True,
        False,
        True,
    )
    assert g**7 == h**13
    assert T.one() == T(1) == g**7 == 1 != g
    assert (g**7 != 1, g**7 == 102, hash(g**7)) == (False, False, hash(1))
    assert prod([g, h]) == g * h
    assert g != Torus(6, 11).gen()
    assert not any(
        x in T for x in (0, "1", None, 1.5, QQ((1, 101)), Torus(6, 11).gen(), [1], GF(7)(1))
    )


def test_stored_samples_of_generators():
    assert [Torus(n, q).gen().lift().to_integer() for n, q in [(2, 5), (2, 7), (6, 2), (3, 4)]] == [
        20,
        16,
        9,
        28,
    ]
    assert Torus(1, 7).gen().lift() == 3
    p, l = primes.T6_170
    group = Torus(6, p).subgroup(l)
    assert group.gen().lift() == (group.field().gen() + 2) ** ((p**6 - 1) // l)


def test_random_elements_follow_the_seed_and_cover_the_group(backend):
    group = Torus(6, 11).subgroup(37)
    draws = []
    for _ in range(2):
        set_random_seed(5)
        draws.append([group.random_element() for _ in range(400)])
    assert draws[0] == draws[1]
    assert set(draws[0]) == set(group)


def test_logarithms():
    g = T.gen()
    assert discrete_log(g**1234, g) == bsgs(g, g**1234, (0, 2000)) == (g**1234).log(g) == 1234
    assert (g**-3).log(g, bounds=(-10, 10)) == -3
    assert (g**7).log(g.lift()) == 7
    big = Torus(6, primes.T6_170[0]).subgroup(primes.T6_170[1]).gen()
    assert (big ** (10**40 + 10**6)).log(big, bounds=(10**40, 10**40 + 10**7)) == 10**40 + 10**6
    smooth = Torus(2, 2**127 - 1).gen()
    assert (smooth**3**70).log(smooth) == 3**70


def test_hard_factorisations_give_up_and_name_the_way_out():
    torus = Torus(6, next_prime(2**400))
    g = torus.random_element()
    for action in (torus.gen, g.order, lambda: (g * g).log(g)):
        with pytest.raises(ValueError, match=r"subgroup\(l\)"):
            action()
    assert torus.one().order() == 1
    known = Torus(6, primes.T6_512[0])
    assert known(known.subgroup(primes.T6_512[1]).gen()).order() == primes.T6_512[1]


def test_exponents_may_be_residues():
    g = T.subgroup(37).gen()
    assert g ** Zmod(37)(40) == g ** GF(37)(3) == T(g) ** Zmod(74)(3) == g ** QQ(3) == g**3


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: Torus(6, 12), ValueError, "not a prime power"),
        (lambda: Torus(6, 1), ValueError, "not a prime power"),
        (lambda: Torus(6, -7), ValueError, "not a prime power"),
        (lambda: Torus(0, 7), ValueError, "at least 1"),
        (lambda: Torus(6.0, 7), TypeError, "n must be an integer"),
        (lambda: Torus(6, "7"), TypeError, "q must be an integer"),
        (lambda: Torus(10**9, 7), ValueError, "limit of 1024"),
        (lambda: Torus(6, 2**200), ValueError, "degree 1200 .* limit of 1024"),
        (lambda: Torus(2, 2**10**6 + 1), ValueError, "limit of 16384"),
        (lambda: Torus(1000, 2**4423 - 1), ValueError, "limit of 2097152"),
        (lambda: Torus(6, 11, field=GF(121, "a")), ValueError, r"order q\^n = 11\^6"),
        (lambda: Torus(6, 11, field=QQ), TypeError, "finite field"),
        (lambda: T.subgroup(5), ValueError, "does not divide"),
        (lambda: T.subgroup(0), ValueError, "at least 1"),
        (lambda: T.subgroup(7).subgroup(13), ValueError, "does not divide 7"),
        (lambda: T(0), ValueError, "0 is not in the torus"),
        (lambda: T(T.field().gen()), ValueError, "not in the torus T_6"),
        (lambda: T.subgroup(7)(T.gen()), ValueError, "not in its subgroup of order 7"),
        (lambda: T(GF(101**6, "a").gen()), TypeError, "field=K"),
        (lambda: T(Torus(6, 11).gen()), TypeError, "another group"),
        (lambda: T.gen() * Torus(6, 11).gen(), TypeError, r"GF\(101\).*GF\(11\)"),
        (lambda: T.multi_power([Torus(6, 11).gen()], [1]), TypeError, "a base is not in"),
        (lambda: T.multi_power([T.gen()], [1, 2]), ValueError, "one for each base"),
        (lambda: T.gen() ** 0.5, TypeError, "must be an integer"),
        (lambda: T.gen() ** QQ((1, 2)), TypeError, "must be an integer"),
        (lambda: T.gen() ** Zmod(37)(2), ValueError, "no multiple of the base's order"),
        (lambda: T.power(T.gen(), 2, method="fast"), ValueError, "one of 'default'"),
        (lambda: T.gen().trace(4), ValueError, "no subfield"),
        (lambda: T.gen().log(T.gen() ** 3), ValueError, "not a power"),
        (lambda: T.gen().log(T.gen(), bounds=(2, 9)), ValueError, "within the bounds"),
        (lambda: T.gen().log(T.gen(), bounds=(9, 2)), ValueError, "empty"),
        (lambda: list(Torus(6, 2**61 - 1)), ValueError, "limit for iteration"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()


def test_logarithms_past_the_limit_are_refused():
    g = Torus(6, primes.T6_170[0]).subgroup(primes.T6_170[1]).gen()
    with pytest.raises(ValueError, match=r"160 bits.*subgroup\(l\)"):
        (g * g).log(g)
    with pytest.raises(ValueError, match="limit"):
        (g * g).log(g, bounds=(0, 2**60))


def test_a_million_powers_leave_memory_flat(python):
    script = """
from resource import RUSAGE_SELF, getrusage
from cyclotori import Torus
g = Torus(6, 1000037).gen()
def peak_after(count):
    for e in range(count):
        g ** e
    return getrusage(RUSAGE_SELF).ru_maxrss
before = peak_after(10**4)
print(peak_after(10**6) / before)
"""
    assert float(python("-c", script).communicate()[0]) < 1.01


def test_a_long_power_shows_progress_and_stops_on_ctrl_c(python):
    process = python(
        "-c",
        "from cyclotori import Torus; T = Torus(60, 2**521 - 1); "
        "T.powers([T.random_element()] * 999, [3**5000] * 999)",
    )
    assert " in " in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    time.sleep(0.1)
    assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
