"""A loaded kernel with its context, and the words that cross to it (see common.h)."""

import ctypes
import warnings
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from cyclotori_native import cpu
from cyclotori_native.toolchain import BuildError

T = TypeVar("T")

_ALIGNMENT = 64
_warned = False


def word_count(x: int) -> int:
    return max(1, (x.bit_length() + 63) // 64)


def to_words(values: Iterable[Any], words: int = 1) -> bytes:
    """Non-negative integers, each as `words` little-endian words."""
    size = 8 * words
    return b"".join([int(value).to_bytes(size, "little") for value in values])


def signed_words(values: Iterable[Any]) -> bytes:
    """Integers modulo 2^64, one word each."""
    return to_words(int(value) % (1 << 64) for value in values)


def from_signed_words(data: bytes) -> list[int]:
    return memoryview(data).cast("q").tolist()


def from_words(data: bytes, words: int) -> list[int]:
    size = 8 * words
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def aligned_buffer(size: int) -> ctypes.Array[ctypes.c_char]:
    memory = ctypes.create_string_buffer(size + _ALIGNMENT)
    return (ctypes.c_char * size).from_buffer(memory, -ctypes.addressof(memory) % _ALIGNMENT)


def raise_for_status(status: int) -> None:
    if status & 1:
        raise MemoryError("a kernel ran out of memory")
    if status:
        raise ZeroDivisionError("the formula divides by zero at these values")


class Kernel:
    """One context of a compiled library. `needs` is kept alive for as long as the context."""

    def __init__(self, library: ctypes.CDLL, parameters: bytes, needs: object = None) -> None:
        library.ct_new.restype = ctypes.c_void_p
        self.library = library
        self.address: int = library.ct_new(parameters)
        if not self.address:
            raise MemoryError("a kernel ran out of memory")
        self.context = ctypes.c_void_p(self.address)
        self._needs = needs
        # A thread may still be inside the kernel when the interpreter exits.
        finalizer: Any = weakref.finalize(self, library.ct_free, self.context)
        finalizer.atexit = False

    def entry(self, name: str) -> Any:
        return getattr(self.library, name)


@dataclass(frozen=True, slots=True)
class Call:
    """An entry point with its arguments. It can be run, or timed in C."""

    kernel: Kernel
    entry: str
    out_size: int
    a: Any = None
    b: Any = None
    n: int = 0

    def __call__(self) -> bytes:
        out = ctypes.create_string_buffer(self.out_size)
        self.write_to(out)
        return out.raw

    def write_to(self, out: Any) -> None:
        kernel = self.kernel
        if status := kernel.entry(self.entry)(kernel.context, out, self.a, self.b, self.n):
            raise_for_status(status)


def compiled_or_none(
    build: Callable[[str], T], requested: str | None, best: str = "avx2"
) -> T | None:
    """Call `build` with the back end in force; None stands for the back end `sage`.

    `best` is the best back end that `build` knows, and stands in for those above it.
    If compiling fails, a requested back end raises. Otherwise there is one warning per process.
    """
    global _warned
    backend = max(requested or cpu.available_backends()[0], best, key=cpu.BACKENDS.index)
    if backend == "sage":
        return None
    try:
        return build(backend)
    except BuildError as error:
        if requested:
            raise
        if not _warned:
            _warned = True
            message = f"{error}. cyclotori uses Sage's own arithmetic instead, which is slower."
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        return None
