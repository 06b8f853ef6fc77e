"""The faults are those that users of pairing libraries report."""

import json
import shutil
from itertools import product
from random import Random

import pytest
import sage.all
from sage.all import dumps, loads

from cyclotori import (
    ElGamal,
    MissingPoint,
    Schnorr,
    TargetGroup,
    Torus,
    encode_public_key,
    load_parameters,
    save_parameters,
    verify_parameters,
)
from cyclotori.fields.arithmetic import KernelArithmetic
from cyclotori.formulas.recipes import dodecic_recipes
from cyclotori.pairing.layouts import LAYOUTS
from cyclotori.pairing.vectors import ZERO_PLACES, cyclotomic_with_zero
from cyclotori_experiments import bench, cli
from cyclotori_native.generator import best_source

CURVES = ["BLS12-381", "BLS12-377", "BN254", "BN462"]
METHODS = ("default", "gnark", "karabina")


@pytest.fixture
def GT():
    return TargetGroup("BLS12-381")


def by_definition(group, c):
    (beta, (a, b)), w = group.tower(), group.field().gen()
    u = (w**6 - a) / b
    assert u**2 == beta
    return sum(
        c[6 * i + 2 * j + k] * w ** (i + 2 * j) * u**k
        for i, j, k in product((0, 1), range(3), (0, 1))
    )


def check_products(arithmetic, rng):
    p, field = arithmetic.p, arithmetic.field
    edges = [0, 1, p - 1, p // 2, p // 2 + 1]
    for k in range(36):
        a, b = (
            arithmetic.from_stored(
                b"".join(
                    int(rng.choice(edges) if k % 3 else rng.randrange(p)).to_bytes(
                        8 * arithmetic.words, "little"
                    )
                    for _ in range(12)
                )
            )
            for _ in "ab"
        )
        x, y = arithmetic.decode(a), arithmetic.decode(b)
        assert arithmetic.decode(arithmetic.multiply(a, b, k % 12)) == x * y.frobenius(k % 12)
    x = field.random_element() ** ((p**6 - 1) * (p**2 + 1))
    if isinstance(arithmetic, KernelArithmetic):
        assert arithmetic.decode(
            arithmetic.plan.repeat(arithmetic.encode(x), None, 500)()
        ) == x ** (2**500)


@pytest.mark.parametrize("name", CURVES)
def test_every_back_end_against_sage(backend, name):
    group, rng = TargetGroup(name), Random(0)
    assert group.backend() == backend and group.has_fast_membership()
    assert group.base_field().order().nbits() == int(name[-3:])
    check_products(group._arithmetic, rng)
    g, e = group.random_element(), rng.randrange(group.order())
    assert (g**e).lift() == g.lift() ** e == by_definition(group, (g**e).coefficients())
    assert group.is_member(g.coefficients()) and not group.is_member(
        group.ambient().random_element()
    )
    assert all(group.decompress(group.compress(g, method), method) == g for method in METHODS)


def test_the_ifma_kernel_by_its_plain_twin(GT):
    tower, p = GT._curve.tower, GT._curve.tower.p
    recipes = dodecic_recipes(
        tower.beta, tower.xi, tuple(map(tower.frobenius_constants, range(12))), "ifma"
    )
    source = best_source(recipes[:1], "ifma", p)
    assert source.layout.kind == "ifma"
    check_products(
        KernelArithmetic(GT.field(), "ifma", source.load("portable", p), tower), Random(1)
    )


@pytest.mark.parametrize(
    ("family", "seed", "tower"),
    [
        ("bn", -1, {}),
        ("bn", 1, {"beta": -4}),
        ("bls12", 4, {}),
        ("bls12", -2, {}),
        ("bn", 6518589491078791937, {"xi": (3, 1)}),
        (
            "bls12",
            -0xD201000000010000,
            {"beta": -4, "xi": (1, pow(2, -1, int(TargetGroup("BLS12-381").base_field().order())))},
        ),
    ],
)
def test_other_seeds_and_towers(family, seed, tower):
    group = getattr(TargetGroup, family)(seed, **tower)
    check_products(group._arithmetic, Random(2))
    g = group.gen()
    assert by_definition(group, g.coefficients()) == g.lift() and g.order() == group.order()
    assert group.unpack(group.pack([g, g**0])) == [g, 1] and loads(dumps(group)) is group


@pytest.mark.parametrize(("family", "seed"), [("bn", -1), ("bls12", -2), ("bn", 1)])
def test_a_tiny_torus_prime_by_prime(family, seed):
    group = getattr(TargetGroup, family)(seed)
    torus = group.ambient()
    for order in torus.order().divisors():
        for x in [torus.subgroup(order).gen(), *([] if order > 2000 else torus.subgroup(order))]:
            assert group.is_member(x) == (x.lift() ** group.order() == 1) == (x in group)
            assert all(
                torus.decompress(torus.compress(x, method), method) == x for method in METHODS
            )


def test_the_chart_is_a_bijection_on_a_whole_torus():
    torus = TargetGroup.bn(-1).ambient()
    images = {torus._theta(None).forward(x._value, b"") for x in torus}
    assert len(images) == torus.order() == 19**4 - 19**2 + 1
    lanes = (
        torus._tower.preimage(torus._arithmetic.coordinates(x._value)) for x in torus if x != 1
    )
    assert {k for c in lanes for k in range(6) if c[k] == c[k + 6] == 0} == set(ZERO_PLACES)


def test_the_fast_test_is_not_used_where_its_gcd_is_too_large(GT, monkeypatch):
    seeds = [TargetGroup.bn(z) for z in (-2, -1, 1, 5, 6, 7, 20)] + [
        TargetGroup.bls12(z) for z in (-2, 4, -5)
    ]
    for group in seeds:
        z, p = group.seed(), group.base_field().order()
        e = p - z if "BLS" in repr(group) else z + 1 + z * p + z * p**2 - 2 * z * p**3
        assert group.has_fast_membership() == (e.gcd(p**4 - p**2 + 1) == group.order())
    monkeypatch.setitem(vars(GT), "_fast_test", None)
    assert [GT.is_member(x) for x in (GT.gen(), 0, -1, GT.ambient().subgroup(4513).gen())] == [
        True,
        False,
        False,
        False,
    ]


def test_the_published_data(GT, outside):
    [curve] = outside("gt_bls12_381.json")["curves"]
    assert (GT.seed(), GT.base_field().order(), GT.order()) == (
        curve["seed"],
        curve["p"],
        curve["r"],
    )
    g = GT.from_coefficients(curve["members"][0]["coeffs"])

    def as_bytes(text, length=1152):  # the reader of the data takes all-digit text for a number
        return bytes.fromhex(text if isinstance(text, str) else str(text).zfill(length))

    for entry in curve["members"] + curve["non_members"]:
        c = entry["coeffs"]
        assert [GT.is_norm_one(c), GT.is_cyclotomic(c), GT.is_member(c)] == [
            entry[key] for key in ("in_T2", "in_cyclotomic", "in_gt")
        ]
        assert "e" not in entry or (g ** entry["e"]).coefficients() == c
        for name, text in entry["bytes"].items():
            if entry["in_gt"]:
                assert GT.to_bytes(GT.from_coefficients(c), name) == as_bytes(text)
                assert GT.from_bytes(as_bytes(text), name).coefficients() == c
            else:
                with pytest.raises(ValueError, match="fails the test"):
                    GT.from_bytes(as_bytes(text), name)
        if entry.get("gnark_t2"):
            assert list(GT.compress_norm_one(c)) == entry["gnark_t2"]
            assert GT.decompress_norm_one(entry["gnark_t2"]) == GT.field_element(c)
        elif "gnark_t2" in entry:
            with pytest.raises(MissingPoint):
                GT.compress_norm_one(c)
        if entry["in_cyclotomic"]:
            x = GT.ambient()(GT.field_element(c))
            assert all(
                GT.ambient().decompress(GT.ambient().compress(x, m), m) == x for m in METHODS
            )
    for entry in curve["bad_encodings"]:
        with pytest.raises(ValueError, match=r"test of (length|range)"):
            GT.from_bytes(as_bytes(entry["hex"], 1150), entry["layout"])


def test_fault_1_the_identity_compresses_alone_and_in_a_batch(GT):
    g = GT.gen()
    for method, length in zip(METHODS, (4, 6, 8)):
        assert (
            GT.compress(g * ~g, method) == (0,) * length
            and GT.decompress((0,) * length, method) == 1
        )
    assert GT.unpack(GT.pack([g, g / g, ~g])) == [g, 1, ~g]
    assert GT.compress(g, "gnark") == GT.compress_norm_one(g)


def test_fault_2_zero_is_no_member(GT):
    assert not any(test([0] * 12) for test in (GT.is_norm_one, GT.is_cyclotomic, GT.is_member))
    with pytest.raises(ValueError, match="test for zero"):
        GT.from_bytes(bytes(576))


def test_fault_3_the_three_tests_are_kept_apart(GT):
    small = GT.ambient().subgroup(4513).gen()
    for x, test in (
        (2, "for norm one"),
        (-1, "for the cyclotomic subgroup"),
        (small * GT.gen(), "for order r"),
    ):
        with pytest.raises(ValueError, match=test):
            GT(x)
    for read, data in (
        (GT.unpack, GT.ambient().pack([small])),
        (GT.decompress, GT.ambient().compress(small)),
    ):
        with pytest.raises(ValueError, match=r"not in this subgroup|order r"):
            read(data)


@pytest.mark.parametrize("k", ZERO_PLACES)
def test_fault_4_a_zero_coefficient_takes_karabinas_rare_branch(GT, k):
    c, torus = cyclotomic_with_zero(GT._curve.tower, k, Random(k)), GT.ambient()
    x = torus(by_definition(GT, c))
    assert c[6 * (k % 2) + k // 2 * 2 :][:2] == [0, 0] and x != 1
    assert torus.decompress(torus.compress(x, "karabina"), "karabina") == x
    with pytest.raises(MissingPoint, match="outside the cyclotomic"):
        torus.decompress([0, 0, 1, 0, 0, 0, 0, 0], "karabina")


def test_fault_5_every_integer_is_an_exponent(GT):
    g, r, small = GT.gen(), GT.order(), GT.ambient().subgroup(4513).gen()
    for e in (0, -1, r - 1, r, r + 1, -(r**2) - 5, 2**600):
        assert (g**e).lift() == g.lift() ** e and ((g * small) ** e).lift() == (
            g * small
        ).lift() ** e
        assert len({GT.power(g, e, method) for method in GT.power_methods()}) == 1


@pytest.mark.parametrize(
    ("written", "read"), [pair for pair in product(LAYOUTS, repeat=2) if pair[0] != pair[1]]
)
def test_fault_6_a_read_names_the_layout_that_would_succeed(GT, written, read):
    with pytest.raises(ValueError, match=f"fails the test.*a member in the format '{written}'"):
        GT.from_bytes(GT.to_bytes(GT.gen(), written), read)


@pytest.mark.parametrize("name", CURVES)
def test_fault_7_compression_by_3_is_in_the_users_coefficients(name):
    group = TargetGroup(name)
    g, w = group.gen(), group.field().gen()
    symbols = list(map(int, group.compress(g)))
    m1, m2 = (by_definition(group, [*half, *[0] * 10]) for half in (symbols[:2], symbols[2:]))
    m = (1 + 3 * w**6 * m2**2) / (3 * m1) + m1 * w**2 + m2 * w**4
    assert (m + w) / (m - w) == g.lift()
    assert 3 * len(group.pack([g] * 100)) < 1.02 * 100 * len(group.to_bytes(g))


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize(
    ("formula", "products"),
    [
        ("granger-scott-square", 18),
        ("karabina-square", 12),
        ("kernel-square", 30),
        ("kernel-product", 54),
    ],
)
def test_formulas_in_each_tower_are_proved_and_counted(name, formula, products):
    f = TargetGroup(name).formula(formula)
    assert f.certificate().verify() and f.cost()["M"] == products and loads(dumps(f)) is f
    with pytest.raises(ValueError, match="output 0 is wrong"):
        f.prove([f.target()[0] + 1, *f.target()[1:]], f._modulo)


def test_the_compiled_squarings(GT):
    g, p = GT.gen(), GT.base_field().order()
    before, after = (
        [x.coefficients()[6 * (k % 2) + k // 2 * 2 + i] for k in range(6) for i in (0, 1)]
        for x in (g, g * g)
    )
    assert list(GT.formula("granger-scott-square").compile(p)(*before)) == after
    assert list(GT.formula("karabina-square").compile(p)(*before)) == after[2:6] + after[8:]


def test_the_interface_of_a_subgroup(GT, tmp_path):
    sage.all.TestSuite(GT).run()
    g, h = GT.gen(), GT.random_element()
    assert (
        GT
        is TargetGroup("bls12_381")
        is TargetGroup.bls12(GT.seed())
        is GT.ambient().subgroup(GT.order())
    )
    assert (
        GT.powers([g, h], [2, 3]) == [g * g, h * h * h]
        and GT.multi_power([g, h], [2, 3]) == g**2 * h**3
    )
    assert (
        GT.fixed_base(g).power(77) == g**77
        and (g**77).log(g, (0, 100)) == 77
        and GT.embedding_degree() == 12
    )
    assert GT.subfield(2)[1](g.trace(2)) == sum(g.frobenius(k).lift() for k in range(0, 12, 2))
    assert 110 < GT.security().bits < 128 and TargetGroup("BN254").security().verdict == "obsolete"
    secret, public = ElGamal(GT).keygen()
    assert ElGamal(GT).decrypt(secret, ElGamal(GT).encrypt(public, 42), bound=100) == 42
    assert Schnorr(GT).verify(public, b"m", Schnorr(GT).sign(secret, b"m"))
    save_parameters([GT], path := tmp_path / "f")
    assert load_parameters(path) == [GT] and verify_parameters(path)["ok"]
    path.write_text(path.read_text().replace('"beta": "-1"', '"beta": "1"'))
    assert verify_parameters(path)["sets"][0]["problems"] == ["the tower is reducible"]


def test_stored_samples_of_version_1(backend, data):
    for name, text in data("target_groups_version_1.json").items():
        group = TargetGroup(name)
        assert group.pack([group.gen(), group.one()]).hex() == text
        assert group.unpack(bytes.fromhex(text)) == [group.gen(), 1]


@pytest.mark.parametrize(
    ("curve", "layout"), [("BLS12-381", "blst"), ("BN254", "arkworks"), ("BN:1", "cfrg")]
)
def test_vectors_against_plain_sage(capsys, curve, layout):
    assert cli.main(["vectors", curve, "--layout", layout]) == 0
    vectors = json.loads(capsys.readouterr().out)
    group = TargetGroup.bn(1) if ":" in curve else TargetGroup(curve)
    p, r = int(vectors["curve"]["p"]), int(vectors["curve"]["r"])
    for entry in vectors["members"] + vectors["non_members"]:
        x = by_definition(group, list(map(int, entry["coefficients"])))
        assert [entry[key] for key in ("norm_one", "cyclotomic", "member")] == [
            x**e == 1 for e in (p**6 + 1, p**4 - p**2 + 1, r)
        ]
        assert entry["member"] == ("exponent" in entry)
        if entry["member"]:
            assert (
                x
                == group.gen().lift() ** int(entry["exponent"])
                == group.from_bytes(bytes.fromhex(entry["bytes"]), layout).lift()
            )
    assert {"zero", "minus_one", "cyclotomic_zero_at_w1"} <= {
        entry["name"] for entry in vectors["non_members"]
    }
    for entry in vectors["bad_encodings"]:
        with pytest.raises(ValueError, match="fails the test of"):
            group.from_bytes(bytes.fromhex(entry["bytes"]), layout)


def test_without_cargo_flint_stands_in_and_there_is_no_target(monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "cargo" else which(name))
    table = bench("gt-bls12-381", seconds=0)
    assert table.column("peer")[0] in ("FLINT", "NTL") and table.column("target") == [None]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: TargetGroup("P-256"), "one of"),
        (lambda: TargetGroup.bn(2), "p = 973, which is not prime"),
        (lambda: TargetGroup.bn(0), "not prime"),
        (lambda: TargetGroup.bn(3), "r = 4069, which is not prime|p = 4123"),
        (lambda: TargetGroup.bls12(0xD201000000010000), "check its sign"),
        (lambda: TargetGroup.bn(2**701), "limit"),
        (lambda: TargetGroup.bn(1, beta=4), "beta is a square.*beta=-1"),
        (lambda: TargetGroup.bn(1, xi=(2, 0)), "xi is a square"),
        (lambda: TargetGroup.bn(4965661367192848881, xi=(2, 1)), r"xi is a cube.*xi=\(9, 1\)"),
        (
            lambda: TargetGroup.bn(1).from_coefficients([104] + [0] * 11),
            "coefficient 0 fails the test of range",
        ),
        (lambda: TargetGroup.bn(1).from_coefficients([1]), "12 entries"),
        (lambda: TargetGroup.bn(1).decompress([0, 0, 1, 0]), "only the identity"),
        (lambda: TargetGroup.bn(1).to_bytes(1, "relic"), "one of"),
        (lambda: TargetGroup.bn(1).unpack(Torus(12, 103).pack([1])), "another torus"),
        (lambda: encode_public_key(*[TargetGroup.bn(1).gen()] * 2), "names no tower"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
