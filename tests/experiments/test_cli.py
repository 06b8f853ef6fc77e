import json
import re
import shutil
import subprocess
from html import escape

import gmpy2
import pytest
from matplotlib.figure import Figure

from cyclotori import Table
from cyclotori_experiments import Claim, cli, registry, scaling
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
    assert {path.suffix for path in (tmp_path / "new").iterdir()} == {
        ".json",
        ".csv",
        ".tex",
        ".html",
    }
    page = (tmp_path / "new" / "report.html").read_text("utf-8")
    assert all(escape(claim["statement"]) in page for claim in report["claims"])
    assert all(escape(text) in page for text in (report["processor"], report["versions"]["FLINT"]))


def test_the_report_keeps_text_as_text_and_outlives_what_breaks(capsys, monkeypatch, tmp_path):
    text = "<script>a & b_1 % {x}</script>"

    def broken(quick):
        raise KeyError(text)

    def figure(quick):
        drawing = Figure()
        drawing.subplots().plot([1, 2])
        return drawing

    paper = Paper(
        "p",
        text,
        [Claim("p", text, text, lambda evidence: evidence.exact(text, True))],
        {"1": broken, "2": lambda quick: Table(text, [text], [[text]], [text])},
        {"1": broken, "2": figure},
    )
    monkeypatch.setattr(registry, "load_paper", lambda name: paper)
    assert cli.main(["reproduce", "mova", "--out", str(tmp_path)]) == 1
    assert capsys.readouterr().err.count("1 of p failed") == 2
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script" not in page
    assert page.count(escape(text)) == 11
    assert [link[:5] for link in re.findall(r'(?:src|href)="([^#].*?)"', page)] == ["data:"]
    assert (tmp_path / "p-figure-2.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "p-2.tex").read_text("utf-8").count(r"a \& b\_1 \% \{x\}") == 4
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "report.tex"]
        subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)


def test_doctor(capsys, monkeypatch, tmp_path):
    assert cli.main(["doctor", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)["facts"]
    assert facts["GMP"] == gmpy2.mp_version().split()[-1]
    (tmp_path / "file").touch()
    monkeypatch.setenv("CYCLOTORI_CACHE", str(tmp_path / "file"))
    monkeypatch.setenv("CYCLOTORI_CC", "no-such-compiler")
    assert cli.main(["doctor"]) == 1
    compiler, cache = re.findall("problem: .*", capsys.readouterr().out)
    assert "no-such-compiler" in compiler
    assert "cannot be written" in cache


def test_scaling(capsys, monkeypatch, tmp_path):
    monkeypatch.setitem(scaling.FAMILIES, "t2", scaling.FAMILIES["t2"]._replace(sizes=(512, 600)))
    assert cli.main(["scaling", "t2", "--seconds", "0", "--json", "--out", str(tmp_path)]) == 0
    points = json.loads(capsys.readouterr().out)["points"]
    assert [point["field_bits"] for point in points] == [1024, 1200]
    assert {path.suffix for path in tmp_path.iterdir()} == {".csv", ".tex", ".pdf", ".svg"}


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
        (["scaling", "t7"], {}, "'t30'"),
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
