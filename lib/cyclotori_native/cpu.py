"""What the processor can run, and which back end the user asked for."""

import os
import platform
import sys
from functools import cache
from pathlib import Path

BACKENDS = ("ifma", "avx2", "portable", "flint", "sage")
"""The back ends, best first."""

TUNED = ("ifma", "avx2", "portable")

_AVX2 = ("avx2", "fma", "bmi1", "bmi2", "adx")
_NEEDS = {"ifma": (*_AVX2, "avx512f", "avx512dq", "avx512vl", "avx512ifma"), "avx2": _AVX2}

COMPILER_FLAGS = {
    backend: tuple(f"-m{feature}".replace("bmi1", "bmi") for feature in _NEEDS.get(backend, ()))
    for backend in BACKENDS
}


@cache
def _cpuinfo() -> dict[str, str]:
    try:
        first_processor = Path("/proc/cpuinfo").read_text("utf-8", "replace").split("\n\n")[0]
    except OSError:
        return {}
    fields = (line.partition(":") for line in first_processor.splitlines())
    return {name.strip(): value.strip() for name, _, value in fields}


def features() -> frozenset[str]:
    """The processor's features among those that a kernel could use."""
    return frozenset(_NEEDS["ifma"]).intersection(_cpuinfo().get("flags", "").split())


def processor_name() -> str:
    info = _cpuinfo()
    if "model name" not in info:
        return platform.processor() or platform.machine()
    return f"{info['model name']} (family {info.get('cpu family')}, model {info.get('model')})"


def available_backends() -> tuple[str, ...]:
    """The back ends that this processor runs, best first."""
    if sys.byteorder != "little" or sys.maxsize < 2**32:
        return ("sage",)
    return tuple(name for name in BACKENDS if features().issuperset(_NEEDS.get(name, ())))


def requested_backend() -> str | None:
    """The back end that CYCLOTORI_BACKEND forces, if any."""
    name = os.environ.get("CYCLOTORI_BACKEND", "").strip().lower()
    if not name:
        return None
    if name not in available_backends():
        cause = "this processor cannot run it" if name in BACKENDS else "there is no such back end"
        raise ValueError(
            f"CYCLOTORI_BACKEND is {name!r}, but {cause}; "
            f"unset it, or choose from {', '.join(available_backends())}"
        )
    return name


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
