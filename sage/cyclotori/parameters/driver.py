"""Run a request's tasks and take their results in order, so that no number of workers shows."""

import json
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count as integers
from itertools import islice
from typing import Any

from cyclotori.parameters.files import Record, identity_of
from cyclotori.parameters.requests import Request
from cyclotori.support.progress import Progress
from cyclotori_native.workers import Pool

SEARCH_VERSION = 1
"""Raise it when a seed would give other sets."""
WORKER = "cyclotori.parameters.worker"
_AHEAD = 8  # tasks in flight for each worker, so that a slow one does not hold up the others
_POLL_SECONDS = 0.5


@dataclass
class State:
    """How far a search has come: the sets of all tasks before `task` of `phase`."""

    seed: str
    sets: list[Record] = field(default_factory=list)
    phase: int = 0
    task: int = 0
    repeats: int = 0
    """The sets in a row that had been found before."""

    def only_repeats(self) -> bool:
        """If sets are drawn evenly, a further one would have shown but for odds of e^-20."""
        return self.repeats > 100 + 20 * len(self.sets)


def _results(
    request: Request, state: State, pool: Pool | None, tick: Callable[[], None]
) -> Generator[Any, None, None]:
    """Of the rest of the state's phase."""
    total, seed, phase = request.phases()[state.phase], state.seed, state.phase
    indices = integers(state.task) if total is None else iter(range(state.task, total))
    if pool is None:
        yield from (request.run(seed, phase, index) for index in indices)
        return
    options, pending = json.dumps(request.options), deque[Any]()
    try:
        while True:
            for index in islice(indices, max(0, _AHEAD * max(1, pool.width()) - len(pending))):
                pending.append(pool.submit([SEARCH_VERSION, options, seed, phase, index]))
            if not pending:
                return
            result = None
            with suppress(TimeoutError):
                result = pending[0].result(_POLL_SECONDS)
            if result is None:
                tick()
            else:
                pending.popleft()
                yield result
    finally:
        for future in pending:
            with suppress(Exception):  # a lost cluster has nothing to cancel
                future.cancel()


def advance(
    request: Request,
    state: State,
    count: int,
    pool: Pool | None = None,
    checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """Go on until the state has `count` sets, or the phases end."""
    known, phases, tasks = set(map(identity_of, state.sets)), request.phases(), 0
    with Progress("a search", count - len(state.sets), "sets") as progress:

        def tick(sets: int = 0) -> None:
            waiting = "; no worker has joined" * bool(pool and not tasks and not pool.width())
            progress.advance(sets, f"{tasks} tasks done{waiting}")
            checkpoint()

        while len(state.sets) < count and state.phase < len(phases):
            with closing(_results(request, state, pool, tick)) as results:
                for records in results:
                    before, tasks = len(state.sets), tasks + 1
                    for record in records:
                        if (identity := identity_of(record)) in known:
                            state.repeats += 1
                            continue
                        known.add(identity)
                        state.sets.append(record)
                        state.repeats = 0
                        if len(state.sets) == count:
                            return  # the task may have more, so it is not done
                    state.task += 1
                    tick(len(state.sets) - before)
                    if phases[state.phase] is None and state.only_repeats():
                        break
            state.phase, state.task, state.repeats = state.phase + 1, 0, 0
