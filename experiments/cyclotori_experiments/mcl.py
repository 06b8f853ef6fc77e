"""mcl, an optional peer. Cargo fetches it from crates.io and builds it, once, in the cache
folder."""

import ctypes
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from cyclotori.support.files import write_whole
from cyclotori.timing.peers import PeerJobs
from cyclotori_native.cache import cache_folder
from cyclotori_native.kernel import Call, Kernel

_BUILD_SECONDS = 900


def _library(cargo: str) -> ctypes.CDLL | None:
    crate = files("cyclotori_kernels") / "peers" / "mcl"
    sources = {name: (crate / name).read_bytes() for name in ("Cargo.toml", "lib.rs")}
    folder = cache_folder() / f"mcl-{hashlib.sha256(b''.join(sources.values())).hexdigest()[:24]}"
    built = folder / "release" / f"libcyclotori_mcl.{'dylib' if sys.platform == 'darwin' else 'so'}"
    try:
        if not built.exists():
            print("cyclotori: building the peer mcl with cargo", file=sys.stderr)
            folder.mkdir(parents=True, exist_ok=True)
            for name, text in sources.items():
                write_whole(folder / name, text)
            command = [cargo, "build", "--release", "--target-dir", "."]
            subprocess.run(
                command,
                cwd=folder,
                check=True,
                capture_output=True,
                text=True,
                timeout=_BUILD_SECONDS,
            )
        return ctypes.CDLL(str(built))
    except (OSError, subprocess.SubprocessError) as error:
        lines = [line for line in str(getattr(error, "stderr", "")).splitlines() if "error" in line]
        print(f"cyclotori: going on without mcl: {lines[0] if lines else error}", file=sys.stderr)
        return None


def power_jobs(group: Any, bases: Sequence[Any], exponents: Sequence[int]) -> PeerJobs:
    """For BLS12-381; empty if mcl cannot be had."""
    if not (cargo := shutil.which("cargo")) or not (library := _library(cargo)):
        return {}
    calls = []
    for g, e in zip(bases, exponents):
        kernel = Kernel(library, group.to_bytes(g, "arkworks") + e.to_bytes(32, "little"))
        calls.append(Call(kernel, "ct_power", 8))
        calls[-1]()
        if Call(kernel, "ct_result", 576)() != group.to_bytes(g**e, "arkworks"):
            raise ArithmeticError("mcl and cyclotori disagree on a power")
    return {("mcl", "GT::pow"): calls}
