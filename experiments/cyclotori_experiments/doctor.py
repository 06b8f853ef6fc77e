"""What this installation runs on, and whether its kernels can be built."""

import ctypes
import platform
import shutil
import subprocess
import tempfile
from functools import cache, partial
from importlib.util import find_spec

from sage.libs.pari import pari
from sage.version import version as sage_version

from cyclotori import __version__
from cyclotori_native import cpu, toolchain
from cyclotori_native.cache import cache_folder, load_library
from cyclotori_native.toolchain import BuildError

_LIBRARIES = {  # language, library, header, and the expression of its version for printf
    "GMP": ("c", "gmp", "gmp.h", '"%s", gmp_version'),
    "FLINT": ("c", "flint", "flint/flint.h", '"%s", flint_version'),
    "NTL": ("c++", "ntl", "NTL/version.h", '"%s", NTL_VERSION'),
    "Crypto++": ("c++", "cryptopp", "cryptopp/config.h", '"%d", CRYPTOPP_VERSION'),
}
_NEEDED = ("C compiler", "GMP", "FLINT")
_LONGEST_VERSION = 64


def _library_version(name: str) -> str:
    """Asked of a small library that is built and loaded as the kernels are."""
    language, library, header, version = _LIBRARIES[name]
    source = f"""#include <stdio.h>
#include <{header}>
{'extern "C"' * (language == "c++")} __attribute__((visibility("default")))
void ct_version(char *text) {{ snprintf(text, {_LONGEST_VERSION}, {version}); }}
"""
    built = load_library("version", source, libraries=(library,), language=language)
    text = ctypes.create_string_buffer(_LONGEST_VERSION)
    built.ct_version(text)
    return text.value.decode()


def _compiler_version(language: str) -> str:
    compiler = toolchain.find_compiler(language)
    try:
        answer = subprocess.run(
            [compiler, "--version"], capture_output=True, text=True, check=True, timeout=20
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise BuildError(f"the compiler {compiler} does not run: {error}") from None
    return answer.stdout.partition("\n")[0]


def _probe() -> tuple[dict[str, str], dict[str, str]]:
    """The versions that were found, and why each of the others was not."""
    found = {
        "cyclotori": __version__,
        "SageMath": sage_version,
        "Python": platform.python_version(),
        "PARI": ".".join(map(str, pari.version())),
    }
    missing = {}
    probes = {f"{name.upper()} compiler": partial(_compiler_version, name) for name in ("c", "c++")}
    for name, probe in (probes | {n: partial(_library_version, n) for n in _LIBRARIES}).items():
        try:
            found[name] = probe()
        except BuildError as error:
            missing[name] = str(error)
    return found, missing


@cache
def versions() -> dict[str, str]:
    return _probe()[0]


def _cache() -> tuple[str, list[str]]:
    folder = cache_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        sizes = [entry.stat().st_size for entry in folder.glob("*.so")]
    except OSError as error:
        advice = "each process will compile for itself; set CYCLOTORI_CACHE"
        return str(folder), [f"the cache {folder} cannot be written ({error.strerror}): {advice}"]
    return f"{folder}: {len(sizes)} kernels, {sum(sizes) / 1e6:.1f} MB", []


def examine() -> tuple[dict[str, str], list[str]]:
    """Facts by name, and the problems among them. A peer that is absent is no problem."""
    found, missing = _probe()
    cache_fact, problems = _cache()
    facts = found | {name: f"absent: {cause}" for name, cause in missing.items()}
    facts |= {
        "cargo, for mcl": shutil.which("cargo") or "absent",
        "Dask distributed": "installed" if find_spec("distributed") else "absent",
        "processor": cpu.processor_name(),
        "features": " ".join(sorted(cpu.features())) or "none that a kernel uses",
        "cores": str(cpu.usable_cores()),
        "back ends": ", ".join(cpu.available_backends()),
        "forced back end": cpu.requested_backend() or "none",
        "cache": cache_fact,
    }
    causes = dict.fromkeys(missing[name] for name in _NEEDED if name in missing)
    return facts, [*causes, *problems]
