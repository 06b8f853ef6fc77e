"""Searches for many sets, on many processes, that can stop and go on."""

import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from cyclotori.parameters import files
from cyclotori.parameters.driver import SEARCH_VERSION, WORKER, State, advance
from cyclotori.parameters.requests import Request, make_request
from cyclotori.support import arguments, documents
from cyclotori.support.documents import Fields
from cyclotori.support.files import write_whole
from cyclotori_native.workers import Pool, cluster_pool, local_pool

_MOST_JOBS = 1024


class SearchExhausted(ValueError):
    r"""
    A search found fewer sets than were asked for. ``found`` has them, and so has its file.

    EXAMPLES::

        sage: from cyclotori import SearchExhausted, generate_parameters
        sage: try:
        ....:     generate_parameters("torus", n=6, q_bits=4, count=5)
        ....: except SearchExhausted as error:
        ....:     sorted(G.order() for G in error.found)
        [37, 157]
    """

    def __init__(self, reason: str, found: list[Any] | None = None) -> None:
        super().__init__(reason)
        self.found = found or []


class Generation:
    """One search, and the parameter file that is its checkpoint too."""

    def __init__(self, request: Request, count: Any, seed: Any, out: Any) -> None:
        self.request, self.count = request, arguments.integer(count, "count", 1, files.MAX_SETS)
        self._path = None if out is None else Path(out).expanduser()
        self._others: dict[str, Any] = {}
        self._due, self._saved = 0.0, -1
        self.state = State(str(arguments.search_seed(seed)))
        request.phases()  # refuses what is hopeless, before a file is made
        if self._path and self._path.exists():
            self._resume(self._path, seed is None)

    def _resume(self, path: Path, takes_its_seed: bool) -> None:
        try:
            document = files.parse(documents.read_file(path))
            search = Fields(document.entries.get("search"), 'its "search"')
            seed, place = (
                search.text("seed"),
                list(map(search.integer, ("phase", "task", "repeats"))),
            )
            if search.entries.get("request") != self.request.options or min(place) < 0:
                raise ValueError("it is from another search")
            if not takes_its_seed and seed != self.state.seed:
                raise ValueError(f"it is from the seed {arguments.brief(seed)}")
            if search.integer("version") != SEARCH_VERSION:
                raise ValueError("it is from another release, whose search differs")
            files.read_sets(document)
        except ValueError as error:
            cause = "it is from no search" if 'its "search" must' in str(error) else error
            raise FileExistsError(
                f"{path} exists, and cannot be continued: {cause}; choose another file"
            ) from None
        self.state = State(seed, document.items("sets"), *place)
        self._others = {key: x for key, x in document.entries.items() if key not in files.OWN_KEYS}

    def document(self, sets: list[files.Record]) -> dict[str, Any]:
        state = self.state
        place = {"phase": state.phase, "task": state.task, "repeats": state.repeats}
        search = {"version": SEARCH_VERSION, "request": self.request.options, "seed": state.seed}
        return files.document(sets, **self._others, search=search | place)

    def _save(self, at_once: bool = False) -> None:
        """A new set is saved at once, unless saving has come to take a tenth of the time."""
        start = time.monotonic()
        wait = 0 if len(self.state.sets) > self._saved else 2
        if self._path and (at_once or start >= self._due + wait):
            write_whole(self._path, documents.text_of(self.document(self.state.sets)))
            self._saved, self._due = len(self.state.sets), start + 10 * (time.monotonic() - start)

    def run(self, jobs: Any, scheduler: Any) -> list[files.Record]:
        """The sets found, which are fewer than `count` if no more can be."""
        jobs, state = arguments.integer(jobs, "jobs", 1, _MOST_JOBS), self.state
        if scheduler is not None and jobs > 1:
            raise ValueError(
                "give jobs or a scheduler, and not both: a cluster has its own workers"
            )
        workers: AbstractContextManager[Pool | None] = nullcontext()
        if scheduler is not None:
            workers = cluster_pool(WORKER, str(scheduler))
        elif jobs > 1:
            workers = local_pool(WORKER, jobs)
        if len(state.sets) < self.count:
            is_new = bool(self._path and not self._path.exists())
            self._save(at_once=True)
            try:
                with workers as pool:
                    advance(self.request, state, self.count, pool, self._save)
            finally:
                self._save(at_once=True)
                has_nothing = not state.sets and (
                    not state.task or state.phase >= len(self.request.phases())
                )
                if self._path and is_new and has_nothing:
                    self._path.unlink()
        return state.sets[: self.count]


def generate_parameters(
    kind: str,
    *,
    count: int = 1,
    seed: int | str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    out: Any = None,
    **options: Any,
) -> list[Any]:
    r"""
    Return ``count`` different subgroups or number systems, the same on any number of workers.

    INPUT:

    - ``kind`` -- ``"torus"``, with the options of :func:`find_subgroup`; or ``"amns"``, with
      ``prime``, or ``n`` and ``bits``, or ``extension`` and ``bits``
    - ``jobs`` -- local processes; or ``scheduler``, the address of a Dask cluster
    - ``out`` -- a parameter file, which gets each set as it is found. If it holds the same search,
      that goes on; any other file is refused.

    EXAMPLES::

        sage: from cyclotori import generate_parameters
        sage: groups = generate_parameters("torus", n=30, q_bits=32, l_bits=160, count=3, seed=1)
        sage: [G.order().nbits() for G in groups]
        [160, 160, 160]
    """
    generation = Generation(make_request(kind, **options), count, seed, out)
    found = files.objects_of(generation.run(jobs, scheduler))
    if len(found) < generation.count:
        raise SearchExhausted(generation.request.shortfall(len(found)), found)
    return found
