"""A progress line on standard error, for work that turns out to be long."""

import sys
import time
from typing import Self

_QUIET_SECONDS = 3


class Progress:
    """Silent at first; then one line that is rewritten on a terminal, or a line every 10 s."""

    def __init__(self, task: str, total: int | None = None, unit: str = "steps") -> None:
        self._task = task
        self._total = total
        self._unit = unit
        self._done = 0
        self._start = time.monotonic()
        self._due = self._start + _QUIET_SECONDS
        self._on_screen = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._on_screen:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def advance(self, count: int = 1, detail: str = "") -> None:
        self._done += count
        if (now := time.monotonic()) < self._due:
            return
        elapsed = now - self._start
        line = f"{self._task}: {self._done} {self._unit} in {elapsed:.0f} s"
        if self._total and self._done:
            left = elapsed * max(0, self._total - self._done) / self._done
            rate = self._done / elapsed
            pace = f"{rate:.3g} a second" if rate >= 1 else f"{60 * rate:.3g} a minute"
            line += f", of {self._total}; {pace}; about {left:.0f} s left"
        line += f" ({detail})" * bool(detail)
        self._on_screen = sys.stderr.isatty()
        self._due = now + (0.5 if self._on_screen else 10)
        sys.stderr.write(f"\r\x1b[K{line}" if self._on_screen else f"{line}\n")
        sys.stderr.flush()
