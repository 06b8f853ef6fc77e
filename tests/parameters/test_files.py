import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cyclotori import (
    AMNS,
    Torus,
    export_parameters,
    load_parameters,
    save_parameters,
    verify_parameters,
)
from cyclotori.parameters import verification
from cyclotori_experiments import cli
from cyclotori_native.toolchain import find_compiler

SAMPLE = Path(__file__).parents[1] / "data" / "parameters_version_1.json"
DOCUMENT = json.loads(SAMPLE.read_bytes())
NAME = "a \"b\" \\ */ %s ??/ $x^2$ \\end{document}\n\"); quit(3) #é'''"


@pytest.fixture
def edited(tmp_path):
    """A file with one set of the sample, changed."""

    def write(number, **changes):
        entry = {key: x for key, x in (DOCUMENT["sets"][number] | changes).items() if x is not ...}
        (path := tmp_path / "edited.json").write_text(json.dumps(DOCUMENT | {"sets": [entry]}))
        return path

    return write


def test_the_stored_sample_of_version_1(tmp_path):
    objects = load_parameters(SAMPLE)
    assert objects[1] is Torus(6, 25).subgroup(601)
    assert objects[4] is AMNS(19, [-1, 0, 0, 1], 7, 3, 8, M=[-2, 3])
    assert (objects[5].alpha(), objects[5].method(), objects[5].system().additions()) == (
        3,
        "paper",
        2,
    )
    assert verify_parameters(SAMPLE, prove=True)["ok"]
    save_parameters(objects, path := tmp_path / "again.json")
    assert load_parameters(path) == objects
    with pytest.raises(FileExistsError):
        save_parameters([], path)
    with pytest.raises(TypeError, match="holds subgroups"):
        save_parameters([5], path, overwrite=True)
    assert load_parameters(path) == objects


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_files_as_editors_save_them(tmp_path, encoding):
    text = (
        SAMPLE.read_text()
        .replace('"25"', "25")
        .replace('"601"', '" 0X259 "')
        .replace('"-2"', '"-0x2"')
    )
    (path := tmp_path / "saved.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_parameters(path) == load_parameters(SAMPLE)


def test_a_number_longer_than_python_converts(tmp_path):
    q = 2**15000 + 1
    text = json.dumps(DOCUMENT | {"sets": [{"kind": "torus", "n": 1, "q": 0, "l": 2}]})
    (path := tmp_path / "long.json").write_text(
        text.replace('"q": 0', f'"q": {verification.pari(q)}')
    )
    assert verify_parameters(path)["sets"][0]["problems"] == ["q is not a prime or a power of one"]


@pytest.mark.parametrize(
    ("number", "changes", "problem"),
    [
        (0, {"q": 2229155311}, "does not divide"),
        (1, {"q": 6, "l": 31}, "q is not a prime"),
        (1, {"q": 11, "l": 111}, "l is not prime"),
        (1, {"q": 11, "l": 3}, "proper subfield"),
        (1, {"l": 1}, "l is not prime"),
        (4, {"p": 57}, "not an odd prime"),
        (4, {"E": [-1, 0, 0, 2]}, "not monic"),
        (4, {"E": []}, "not monic"),
        (4, {"gamma": 8}, "not a root"),
        (4, {"M": [-2, 4]}, "does not vanish"),
        (4, {"M": [-4, 6]}, "even determinant"),
        (4, {"M": []}, "even determinant"),
        (4, {"M": [1, 2, 3, 4]}, "not the degree"),
        (4, {"rho": 2}, "worst-case bound"),
        (4, {"additions": 5}, "worst-case bound"),
        (5, {"M": [1, 4]}, "not the shifts"),
        (5, {"basis": [[1, 4]]}, "not the degree"),
        (5, {"extension": {"m": 2, "alpha": 2}}, "reducible"),
    ],
)
def test_verify_names_each_broken_condition(edited, capsys, number, changes, problem):
    assert cli.main(["verify", str(edited(number, **changes)), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert not report["ok"] and problem in " ".join(report["sets"][0]["problems"])


def test_verify_agrees_with_the_published_sets(outside, tmp_path):
    sets = outside("pmns_published.json")["sets"]
    (path := tmp_path / "f").write_text(
        json.dumps(DOCUMENT | {"sets": [x | {"kind": "amns"} for x in sets]})
    )
    assert [x["ok"] for x in verify_parameters(path)["sets"]] == [x["worst_case_ok"] for x in sets]


def test_verify_shares_only_the_reader():
    tree = ast.parse(Path(verification.__file__).read_text())
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert {m for m in modules if "cyclotori" in m} == {
        "cyclotori.parameters.files",
        "cyclotori.support.progress",
    }


@pytest.mark.parametrize(
    ("number", "changes", "cause"),
    [
        (0, {"q": 2229155309.0}, "set 1 ('Table 2, row 1'): \"q\" is a float"),
        (1, {"q": "2.5e1"}, '"q" must be an integer'),
        (1, {"n": True}, '"n" must be an integer'),
        (1, {"l": ...}, 'set 1: "l" is missing'),
        (1, {"l": -601}, "must be positive"),
        (1, {"n": 10**6}, "limit"),
        (1, {"q": "9" * 6000}, "limit"),
        (1, {"q": "9" * 10**6}, "limit"),
        (1, {"kind": "curve"}, "one of torus, amns"),
        (1, {"name": 5}, '"name" must be text'),
        (1, {"name": "\ud800"}, '"name" must be Unicode'),
        (4, {"M": ...}, '"basis" is missing'),
        (4, {"E": "x^3 - 1"}, "must be a list"),
        (5, {"basis": [[1, 4], [1, 0.5]]}, '"basis[1][1]" is a float'),
    ],
)
def test_a_malformed_set_is_one_line(edited, capsys, number, changes, cause):
    assert cli.main(["verify", str(edited(number, **changes))]) == 2
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1) and cause in errors and len(errors) < 300


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON"),
        (b'{"sets": [1,]}', "line 1, column"),
        (b"[" * 10**6, "nested"),
        (b'{"name": "\xe9"}', "UTF-8"),
        (b"[]", "one object"),
        (b'{"q": 1, "q": 2}', "twice"),
        (json.dumps(DOCUMENT | {"version": 2}).encode(), "later release"),
        (json.dumps(DOCUMENT | {"sets": [3]}).encode(), "set 1 must be an object"),
        (b" " * (2**26 + 1), "limit of 64 MB"),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_a_malformed_file(tmp_path, data, cause):
    (path := tmp_path / "f").write_bytes(data)
    with pytest.raises(ValueError, match=cause):
        load_parameters(path)


@pytest.fixture
def named(tmp_path):
    sets = [DOCUMENT["sets"][0] | {"name": NAME}, *DOCUMENT["sets"][1:]]
    (path := tmp_path / "named.json").write_text(json.dumps(DOCUMENT | {"sets": sets}))
    return path


def run(*command, **options):
    return subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )


PASSED = "".join(
    f"{name}: self-test passed\n" for name in [NAME, *(f"set {i}" for i in range(2, 7))]
)


def test_the_sage_runs(named, tmp_path):
    [script] = export_parameters(named, "sage", tmp_path / "out")
    assert run(sys.executable, "-m", "sage.cli", script).stdout == PASSED
    assert "import cyclotori" not in script.read_text()


def test_the_gp_runs_and_can_fail(named, tmp_path):
    [script] = export_parameters(named, "gp", tmp_path / "out")
    gp = shutil.which("gp", path=Path(sys.executable).parent) or "gp"
    done = run(gp, "-qf", script)
    assert (done.stdout, done.stderr) == (PASSED, "")
    script.write_text(script.read_text().replace('"l", 601', '"l", 607'))
    assert "set 2: self-test FAILED" in run(gp, "-qf", script).stderr


def test_the_c_runs_and_can_fail(named, tmp_path):
    def self_test(source):
        run(
            find_compiler("c"),
            "-O1",
            "-Wall",
            "-Wextra",
            "-Werror",
            source,
            cwd=tmp_path,
            check=True,
        )
        return run(tmp_path / "a.out")

    sources = export_parameters(named, "c", tmp_path / "out")
    results = list(map(self_test, sources))
    assert [done.returncode for done in results] == [0] * 6
    assert results[0].stdout == f"{NAME}: self-test passed\n"
    sources[3].write_text(sources[3].read_text().replace("term, -1", "term, 1"))
    assert self_test(sources[3]).returncode == 1


def test_the_latex_keeps_a_name_as_text(named, tmp_path):
    text = export_parameters(named, "latex", tmp_path)[0].read_text()
    assert text.count(r"\end{document}") == 1 and r"\%s ??/ \$x\textasciicircum{}2\$" in text


def test_an_export_replaces_nothing_unasked(named, tmp_path, capsys):
    command = ["export", str(named), "--to", "c", "--out", str(out := tmp_path / "out")]
    out.mkdir()
    (out / "set-3.c").write_text("mine")
    assert cli.main(command) == 2 and "exists" in capsys.readouterr().err
    assert [path.read_text() for path in out.iterdir()] == ["mine"]
    assert cli.main([*command, "--overwrite"]) == cli.main(command) == 0
