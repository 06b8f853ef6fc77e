"""Compile a source once, and keep the library in the user's cache folder.

An entry is named `<name>-<key>-<digest>.so`. The key covers the source, the command, the compiler,
the linked libraries and the processor's features. The digest covers the file's own bytes, so a
damaged entry is seen before it is loaded. Entries appear by atomic rename, so processes need no
lock: at worst two of them compile the same thing.
"""

import ctypes
import hashlib
import os
import tempfile
import threading
import warnings
from contextlib import suppress
from pathlib import Path

from cyclotori_kernels import expand
from cyclotori_native import cpu, toolchain
from cyclotori_native.toolchain import BuildError

_loaded: dict[str, ctypes.CDLL] = {}
_lock = threading.Lock()


class CompilerWarning(UserWarning):
    """The compiler accepted a kernel but had something to say."""


def cache_folder() -> Path:
    if folder := os.environ.get("CYCLOTORI_CACHE"):
        return Path(os.path.expanduser(folder)).absolute()
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(base, "cyclotori").absolute()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _load_entry(folder: Path, stem: str) -> ctypes.CDLL | None:
    with suppress(OSError):
        for entry in folder.glob(f"{stem}-*.so"):
            with suppress(OSError):
                if entry.name == f"{stem}-{_digest(entry.read_bytes())}.so":
                    return ctypes.CDLL(str(entry))
                entry.unlink()
    return None


def _store_entry(folder: Path, name: str, data: bytes) -> None:
    """Add an entry if the folder takes it. If not, the next process compiles again."""
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as scratch:
            partial = Path(scratch, name)
            partial.write_bytes(data)
            partial.replace(folder / name)


def _build(command: list[str], source: str, folder: Path, stem: str) -> ctypes.CDLL:
    try:
        with tempfile.TemporaryDirectory(prefix="cyclotori-") as scratch:
            output = Path(scratch, f"{stem}.so")
            if messages := toolchain.compile_library(command, source, output):
                warnings.warn(f"compiling {stem}:\n{messages}", CompilerWarning, stacklevel=2)
            data = output.read_bytes()
            _store_entry(folder, f"{stem}-{_digest(data)}.so", data)
            return _load_entry(folder, stem) or ctypes.CDLL(str(output))
    except OSError as error:
        raise BuildError(f"the kernel {stem} cannot be written or loaded: {error}") from None


def load_library(
    name: str,
    source: str,
    flags: tuple[str, ...] = (),
    libraries: tuple[str, ...] = ("gmp",),
    language: str = "c",
) -> ctypes.CDLL:
    """The shared library for `source`, which may include files of cyclotori_kernels."""
    source = expand(source)
    command = toolchain.command_line(language, flags, libraries)
    identity = (source, command, toolchain.fingerprint(command), sorted(cpu.features()))
    stem = f"{name}-{_digest(repr(identity).encode())}"
    with _lock:
        if stem not in _loaded:
            folder = cache_folder()
            _loaded[stem] = _load_entry(folder, stem) or _build(command, source, folder, stem)
        return _loaded[stem]
