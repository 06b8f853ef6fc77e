"""Time competing jobs in one interleaved run.

A job is a list of inputs, each a `Call` (timed in C) or a Python callable (timed around the
interpreter). It is cut into pieces of consecutive inputs that last about 0.2 ms. Every pass times
every piece of every job, and a job's figure is the sum of its pieces' least times over the number
of inputs. A short job runs several times in a pass: with pieces of like length, and about as many
of them, each job has the same chance of warm caches and of an undisturbed turn.
"""

import ctypes
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from math import inf
from typing import Any, TypeVar

from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call

Key = TypeVar("Key", bound=Hashable)
Job = Sequence[Callable[[], Any]]

_PIECE_NS = 2e5
_LEAST_PASSES = 3
_MOST_TURNS = 16


class _CCall(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("entry", "context", "out", "a", "b")),
        ("n", ctypes.c_int),
    )


def _address(data: Any) -> int | None:
    return ctypes.cast(data, ctypes.c_void_p).value


def _c_timer(calls: Sequence[Call], time_calls: Any) -> Callable[[int], float]:
    out = ctypes.create_string_buffer(max(call.out_size for call in calls))
    array = (_CCall * len(calls))()
    for slot, call in zip(array, calls):
        slot.entry, slot.context = _address(call.kernel.entry(call.entry)), call.kernel.address
        slot.out, slot.a, slot.b = _address(out), _address(call.a), _address(call.b)
        slot.n = call.n

    def timer(repeats: int, alive: object = (calls, out)) -> float:
        if (elapsed := time_calls(array, len(array), repeats)) < 0:
            raise ArithmeticError(f"{calls[0].entry} failed while it was being timed")
        return elapsed

    return timer


def _python_timer(functions: Job) -> Callable[[int], float]:
    def timer(repeats: int) -> float:
        sequence = list(functions) * repeats
        start = time.thread_time_ns()
        for function in sequence:
            function()
        return time.thread_time_ns() - start

    return timer


class _Piece:
    def __init__(self, inputs: Job, repeats: int, time_calls: Any) -> None:
        calls = [call for call in inputs if isinstance(call, Call)]
        self.timer = _c_timer(calls, time_calls) if calls else _python_timer(inputs)
        self.repeats = repeats
        self.least = inf

    def run(self) -> None:
        self.least = min(self.least, self.timer(self.repeats) / self.repeats)


def _cut(job: Job, time_calls: Any) -> list[_Piece]:
    probe = _Piece(job[:1], 1, time_calls)
    probe.run()
    if probe.least < 1e8:  # the first run may have had set-up to do
        probe.run()
    size = max(1, round(_PIECE_NS / max(probe.least, 1)))
    repeats = max(1, size // len(job))
    return [_Piece(job[at : at + size], repeats, time_calls) for at in range(0, len(job), size)]


def race(
    jobs: Mapping[Key, Job], seconds: float, tick: Callable[[], None] = lambda: None
) -> dict[Key, float]:
    """Nanoseconds of thread CPU time per input, for each job. `tick` is called between pieces."""
    time_calls = load_library("clock", '#include "clock.c"\n', libraries=()).ct_time
    time_calls.restype = ctypes.c_double
    pieces = {key: _cut(job, time_calls) for key, job in jobs.items()}
    lengths = {key: len(pieces[key]) for key in jobs}
    turns = {key: min(_MOST_TURNS, max(lengths.values()) // lengths[key]) for key in jobs}
    deadline, passes = time.monotonic() + seconds, 0
    while passes < _LEAST_PASSES or time.monotonic() < deadline:
        for key in jobs:
            for piece in pieces[key] * turns[key]:
                piece.run()
                tick()
        passes += 1
    return {key: sum(piece.least for piece in pieces[key]) / len(jobs[key]) for key in jobs}
