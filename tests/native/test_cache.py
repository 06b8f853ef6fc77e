"""An absent compiler, a bad cache and racing first uses give no wrong result and no crash."""

import pytest

from cyclotori import Torus
from cyclotori_native import cache, cpu
from cyclotori_native.toolchain import BuildError

SCRIPT = """
from cyclotori import LUC, Formula, Torus
g = Torus(2, 1019).gen()
assert (g**500).lift() == g.lift()**500
assert LUC(41).power(14, 3) == 37
assert Formula(lambda a, b: (a * b,)).compile(7)(3, 5) == (1,)
print(g.parent().backend())
"""
BEST = cpu.available_backends()[0].replace("ifma", "avx2") + "\n"


def test_racing_first_uses_and_then_a_damaged_cache(python, tmp_path):
    folder = tmp_path / "a folder, with 'marks'"
    racers = [python("-c", SCRIPT, CYCLOTORI_CACHE=folder, CFLAGS="--nonsense") for _ in range(2)]
    assert [racer.communicate() for racer in racers] == [(BEST, "")] * 2
    entries = sorted(folder.iterdir())
    assert len(entries) >= 4
    assert all(entry.suffix == ".so" for entry in entries)

    stamps = [entry.stat().st_mtime_ns for entry in entries]
    assert python("-c", SCRIPT, CYCLOTORI_CACHE=folder).communicate() == (BEST, "")
    assert [entry.stat().st_mtime_ns for entry in entries] == stamps

    originals = [entry.read_bytes() for entry in entries]
    for i, (entry, whole) in enumerate(zip(entries, originals)):
        half = len(whole) // 2
        damages = [b"", whole[:half], whole[:4096] + bytes(len(whole) - 4096), originals[i - 1]]
        entry.write_bytes(damages[i % 4])
    assert python("-c", SCRIPT, CYCLOTORI_CACHE=folder).communicate() == (BEST, "")
    assert all(entry.stem.endswith(cache._digest(entry.read_bytes())) for entry in folder.iterdir())


def test_a_cache_that_cannot_be_written(python, tmp_path):
    (tmp_path / "file").write_text("not a folder")  # which stops root too, unlike a permission
    process = python("-c", SCRIPT, CYCLOTORI_CACHE=tmp_path / "file" / "cache")
    assert process.communicate() == (BEST, "")


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false", "true"])
def test_without_a_working_compiler_there_is_one_warning(python, compiler):
    output, errors = python(
        "-W", "always::RuntimeWarning", "-c", SCRIPT, CYCLOTORI_CC=compiler
    ).communicate()
    assert output == "sage\n"
    assert errors.count("RuntimeWarning: ") == 1
    assert compiler in errors


def test_a_forced_back_end_does_not_fall_back(monkeypatch):
    monkeypatch.setenv("CYCLOTORI_CC", "no-such-compiler")
    monkeypatch.setenv("CYCLOTORI_BACKEND", "portable")
    with pytest.raises(BuildError, match="no-such-compiler"):
        Torus(6, 1000037).backend()


@pytest.mark.parametrize(
    ("name", "cause"), [("ifma", "this processor cannot run it"), ("gpu", "no such back end")]
)
def test_a_back_end_that_cannot_run_is_named(monkeypatch, name, cause):
    monkeypatch.setattr(cpu, "features", frozenset)
    monkeypatch.setenv("CYCLOTORI_BACKEND", name)
    with pytest.raises(ValueError, match=cause):
        Torus(6, 11)


def test_a_warning_from_the_compiler_is_passed_on(monkeypatch, tmp_path):
    monkeypatch.setenv("CYCLOTORI_CACHE", str(tmp_path))
    with pytest.warns(cache.CompilerWarning, match="unused"):
        cache.load_library("untidy", "int f(int unused) { return 0; }\n")
