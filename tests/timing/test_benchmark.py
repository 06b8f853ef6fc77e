"""What the benchmarks compute and refuse. No test depends on a time."""

import pytest
from sage.all import GF

from cyclotori import LUC, XTR, Torus, benchmark, named_formulas
from cyclotori.timing import peers


def test_every_kind_of_object():
    objects = [
        Torus(6, 2**61 - 1),
        Torus(1, 101),
        XTR(101),
        LUC(101),
        GF(2**89 - 1),
        GF(3**5),
        named_formulas("i-square").compile(103),
    ]
    table = benchmark(objects, seconds=0)
    assert [ns is not None and ns > 0 for ns in table.column("ns")] == [True] * 4 + [False] * 2 + [
        True
    ]
    assert [(peer or "").split(" ")[0] in ("FLINT", "NTL") for peer in table.column("peer")] == [
        True,
        False,
        True,
        True,
        False,
        True,
        False,
    ]
    assert table.column("ratio")[0] == table.column("peer ns")[0] / table.column("ns")[0]


@pytest.mark.parametrize("operation", ["power", "product", "square"])
@pytest.mark.parametrize(
    ("p", "degree"),
    [(2**31 - 1, 5), (2**64 - 59, 2), (2**89 - 1, 3), (2**89 - 1, 12), (1019, 10), (2, 8)],
)
def test_each_peer_variant_agrees_with_pari(p, degree, operation):
    """Building the jobs runs each variant and compares it."""
    jobs = peers.field_jobs(p, degree, operation, [p**degree // 3, p**degree // 5])
    assert {library for library, _ in jobs} == {"FLINT", "NTL"}
    assert any("split" in variant for _, variant in jobs) == (operation == "power" and degree > 2)


def test_a_wrong_peer_is_caught(monkeypatch):
    monkeypatch.setattr(peers, "_expected_exponent", lambda operation, exponent: exponent + 1)
    with pytest.raises(ArithmeticError, match="wrong result"):
        peers.field_jobs(101, 6, "power", [1000])


def test_a_benchmark_never_falls_back(monkeypatch):
    monkeypatch.setenv("CYCLOTORI_BACKEND", "sage")
    with pytest.raises(RuntimeError, match="only kernels are timed"):
        benchmark([Torus(6, 11)])


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: benchmark(["T6"]), TypeError, "times tori"),
        (lambda: benchmark([Torus(6, 11)], operation="root"), ValueError, "one of 'power'"),
        (lambda: benchmark([LUC(11)], operation="product"), ValueError, "traces have no product"),
        (lambda: benchmark([Torus(6, 11)], seconds=float("nan")), ValueError, "seconds"),
        (lambda: benchmark([Torus(210, 2**521 - 1)]), ValueError, "limit"),
    ],
)
def test_bad_input(action, error, message):
    with pytest.raises(error, match=message):
        action()
