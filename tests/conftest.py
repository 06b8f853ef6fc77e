import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from sage.all import set_random_seed

from cyclotori_native import cpu

ROOT = Path(__file__).resolve().parents[1]


def pytest_configure(config):
    """Kernels are cached beside pytest's own cache, so that a fresh clone compiles them all."""
    os.environ["CYCLOTORI_CACHE"] = str(ROOT / ".pytest_cache" / "kernels")
    os.environ.pop("CYCLOTORI_BACKEND", None)
    config.addinivalue_line("filterwarnings", "error::cyclotori_native.cache.CompilerWarning")
    config.addinivalue_line("filterwarnings", "error:.*Sage's own arithmetic:RuntimeWarning")


@pytest.fixture(autouse=True)
def seeded():
    set_random_seed(1)


@pytest.fixture(params=cpu.available_backends())
def backend(request, monkeypatch):
    monkeypatch.setenv("CYCLOTORI_BACKEND", request.param)
    return request.param


def _integers(value):
    if isinstance(value, dict):
        return {key: _integers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_integers, value))
    return int(value) if isinstance(value, str) and value.lstrip("-").isdigit() else value


@pytest.fixture
def data():
    """Read a JSON file of tests/data, with its decimal strings as integers."""
    return lambda name: _integers(json.loads((ROOT / "tests" / "data" / name).read_bytes()))


@pytest.fixture
def outside():
    """The same for other projects' data, which is kept beside the checkout and not in it."""

    def read(name):
        path = ROOT.parent / "shared" / "outside" / name
        if not path.exists():
            pytest.skip(f"../shared/outside/{name} is absent")
        return _integers(json.loads(path.read_bytes()))

    return read


@pytest.fixture
def python(tmp_path):
    """Start Python in an empty folder, with further environment variables."""

    def start(*arguments, **variables):
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in variables.items()},
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start
