"""Run tasks in processes of their own, from local threads or from Dask's.

A task and its result are JSON, one line each. The thread that asks owns its process and imports
nothing of the work, so PARI always runs on a main thread and Dask needs no configuration. A process
ends when its input closes, so none outlives a killed parent by more than one task.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

_MOST_RESIDENT_BYTES = 800 << 20  # past this a process retires, whatever its libraries leak
_ATTEMPTS = 3
_CONNECT_SECONDS = 10
_LAST_WORDS_SECONDS = 5

_own = threading.local()


def serve(handle: Callable[[Any], Any]) -> None:
    """The main loop of a worker's module."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for line in sys.stdin:
        try:
            reply = {"result": handle(json.loads(line))}
        except ValueError as error:
            reply = {"refusal": str(error)}
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
            1 if sys.platform == "darwin" else 1024
        )
        print(
            json.dumps(reply | {"retires": peak > _MOST_RESIDENT_BYTES}), file=replies, flush=True
        )


class _Process:
    def __init__(self, module: str) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C goes to the parent alone
        )

    def ask(self, task: Any) -> dict[str, Any] | None:
        with suppress(BrokenPipeError, json.JSONDecodeError):
            self._process.stdin.write(json.dumps(task).encode() + b"\n")
            self._process.stdin.flush()
            return json.loads(self._process.stdout.readline())
        with suppress(subprocess.TimeoutExpired):  # its output closes before it writes the cause
            self._process.wait(_LAST_WORDS_SECONDS)
        return None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> str:
        """End the process, and return its last words."""
        self.kill()
        with suppress(BrokenPipeError, ValueError), self._process, self._errors:
            self._errors.seek(0)
            return (self._errors.read().decode(errors="replace").splitlines() or ["it was killed"])[
                -1
            ]
        return "it was killed"


def run_task(module: str, task: Any, start: Callable[[str], _Process] = _Process) -> Any:
    """In this thread's process. If that dies, another takes the task."""
    for _ in range(_ATTEMPTS):
        process = _own.process = getattr(_own, "process", None) or start(module)
        reply = process.ask(task)
        if reply is None or reply["retires"]:
            _own.process, cause = None, process.close()
        if reply and "refusal" in reply:
            raise ValueError(reply["refusal"])
        if reply:
            return reply["result"]
    raise RuntimeError(f"a worker's process failed {_ATTEMPTS} times on one task: {cause}")


class Pool(NamedTuple):
    submit: Callable[[Any], Any]
    """Returns a future, with `result(timeout)` and `cancel()`."""
    width: Callable[[], int]


@contextmanager
def local_pool(module: str, jobs: int) -> Iterator[Pool]:
    processes: list[_Process] = []
    lock, stopping = threading.Lock(), threading.Event()

    def start(module: str) -> _Process:
        with lock:
            if stopping.is_set():
                raise CancelledError
            processes.append(_Process(module))
            return processes[-1]

    threads = ThreadPoolExecutor(jobs)
    try:
        yield Pool(lambda task: threads.submit(run_task, module, task, start), lambda: jobs)
    finally:
        with lock:
            stopping.set()
        for process in processes:
            process.kill()
        threads.shutdown(cancel_futures=True)
        for process in processes:
            process.close()


@contextmanager
def cluster_pool(module: str, address: str) -> Iterator[Pool]:
    try:
        from distributed import Client  # an optional extra, and slow to import
    except ImportError:
        raise RuntimeError("a scheduler needs Dask; install the extra cyclotori[cluster]") from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            yield Pool(
                lambda task: client.submit(run_task, module, task, pure=False),
                lambda: sum(client.nthreads().values()),
            )
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise RuntimeError(f"the Dask scheduler at {address} was lost") from None
