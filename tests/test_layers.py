"""Imports point down only."""

import ast
from pathlib import Path

import pytest

import cyclotori
import cyclotori_experiments

ROOT = Path(__file__).resolve().parents[1]
LAYERS = {
    "kernels": "cyclotori_kernels",
    "lib": "cyclotori_native",
    "sage": "cyclotori",
    "experiments": "cyclotori_experiments",
}
SUBPACKAGES = [
    "support",
    "formulas",
    "exponents",
    "fields",
    "security",
    "tori",
    "pairing",
    "amns",
    "characters",
    "protocols",
    "parameters",
    "timing",
]


def imports(folder):
    files = list(folder.rglob("*.py"))
    assert files, folder
    for file in files:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{file} has a relative import"
                yield file, node.module.split(".")


@pytest.mark.parametrize("folder", LAYERS)
def test_a_layer_imports_none_above_it(folder):
    position = list(LAYERS).index(folder)
    forbidden = set(list(LAYERS.values())[position + 1 :]) | ({"sage"} if position < 2 else set())
    assert [(file, name) for file, name in imports(ROOT / folder) if name[0] in forbidden] == []


@pytest.mark.parametrize("subpackage", SUBPACKAGES)
def test_a_subpackage_imports_only_those_before_it(subpackage):
    allowed = [[name] for name in SUBPACKAGES[: SUBPACKAGES.index(subpackage) + 1]]
    found = imports(ROOT / "sage" / "cyclotori" / subpackage)
    assert [
        (f, name) for f, name in found if name[0] == "cyclotori" and name[1:2] not in allowed
    ] == []


def test_the_order_names_every_subpackage_and_nothing_shadows_sage():
    assert {path.parent.name for path in (ROOT / "sage/cyclotori").glob("*/__init__.py")} == set(
        SUBPACKAGES
    )
    assert [path.name for path in (ROOT / "sage").iterdir()] == ["cyclotori"]


@pytest.mark.parametrize("package", [cyclotori, cyclotori_experiments])
def test_every_public_name_has_an_example(package):
    assert [
        name for name in package.__all__ if "sage: " not in getattr(package, name).__doc__
    ] == []


def test_importing_and_building_a_torus_compile_nothing(python, tmp_path):
    script = "import cyclotori; print(cyclotori.Torus(6, 11).subgroup(37).cofactor())"
    assert python("-c", script, CYCLOTORI_CACHE=tmp_path / "cache").communicate() == ("3\n", "")
    assert not (tmp_path / "cache").exists()
