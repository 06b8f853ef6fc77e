import json

import pytest

from cyclotori_experiments import Claim, cli, registry
from cyclotori_experiments.claim import Paper


def test_reproduce_prints_one_json_object_and_writes_files(capsys, tmp_path):
    assert (
        cli.main(["reproduce", "stam-lenstra", "--quick", "--json", "--out", str(tmp_path / "new")])
        == 0
    )
    output, progress = capsys.readouterr()
    report = json.loads(output)
    assert all(
        claim.keys() >= {"paper", "label", "outcome", "detail"} for claim in report["claims"]
    )
    assert "Table 1: measured" in progress
    assert json.loads((tmp_path / "new" / "claims.json").read_bytes()) == report
    assert {path.suffix for path in (tmp_path / "new").iterdir()} == {".json", ".csv", ".tex"}


def test_a_broken_claim_gives_status_1_and_stops_no_other(capsys, monkeypatch):
    broken, sound = (
        Claim("p", "c", "s", lambda e, holds=holds: e.exact("fact", holds))
        for holds in (False, True)
    )
    monkeypatch.setattr(
        registry, "load_paper", lambda name: Paper(name, "citation", [broken, sound])
    )
    assert cli.main(["--json", "reproduce", "stam-lenstra"]) == 1
    assert [c["outcome"] for c in json.loads(capsys.readouterr().out)["claims"]] == [
        "failed",
        "proved",
    ]


def test_bench(capsys):
    assert (
        cli.main(["bench", "t6-170", "xtr-170", "t30-decompress", "--json", "--seconds", "0"]) == 0
    )
    cases = json.loads(capsys.readouterr().out)["cases"]
    assert [case["name"] for case in cases] == ["t6-170", "xtr-170", "t30-decompress"]
    assert cases[0]["peer"] in ("FLINT", "NTL")
    assert all(case["ratio"] == case["peer_ns"] / case["ns"] and case["backend"] for case in cases)


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        ([], {}, "COMMAND"),
        (["reproduce", "euclid"], {}, "'stam-lenstra'"),
        (["reproduce", "--out", __file__], {}, "cannot write"),
        (["bench", "t7"], {}, "'t6-170'"),
        (["bench", "--seconds", "-1"], {}, "seconds"),
        (["bench", "t6-170"], {"CYCLOTORI_BACKEND": "sage"}, "only kernels are timed"),
        (["reproduce"], {"CYCLOTORI_BACKEND": "gpu"}, "no such back end"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(capsys, monkeypatch, arguments, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert cli.main(arguments) == 2
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert cause in errors


def test_the_module_runs_from_another_folder(python):
    process = python("-m", "cyclotori_experiments", "bench", "--list")
    assert "t6-170\n" in process.communicate()[0]
    assert process.returncode == 0
