"""What the processor can run, and which back end the user asked for."""

import os
import platform
import sys
from functools import cache
from pathlib import Path

BACKENDS = ("avx2", "portable", "flint", "sage")
"""The back ends, best first."""

TUNED = ("avx2", "portable")

COMPILER_FLAGS = {
    "avx2": ("-mavx2", "-mfma", "-mbmi", "-mbmi2", "-madx"),
    "portable": (),
    "flint": (),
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
    wanted = {"avx2", "fma", "bmi1", "bmi2", "adx", "avx512ifma"}
    return frozenset(wanted.intersection(_cpuinfo().get("flags", "").split()))


def processor_name() -> str:
    info = _cpuinfo()
    if "model name" not in info:
        return platform.processor() or platform.machine()
    return f"{info['model name']} (family {info.get('cpu family')}, model {info.get('model')})"


def available_backends() -> tuple[str, ...]:
    """The back ends that this processor runs, best first."""
    if sys.byteorder != "little" or sys.maxsize < 2**32:
        return ("sage",)
    return BACKENDS if features() >= {"avx2", "fma", "bmi1", "bmi2", "adx"} else BACKENDS[1:]


def requested_backend() -> str | None:
    """The back end that CYCLOTORI_BACKEND forces, if any."""
    name = os.environ.get("CYCLOTORI_BACKEND", "").strip().lower()
    if not name:
        return None
    if name not in available_backends():
        if name == "ifma":
            cause = "this version has no AVX-512 IFMA kernels"
        elif name in BACKENDS:
            cause = "this processor cannot run it"
        else:
            cause = "there is no such back end"
        raise ValueError(
            f"CYCLOTORI_BACKEND is {name!r}, but {cause}; "
            f"unset it, or choose from {', '.join(available_backends())}"
        )
    return name


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
