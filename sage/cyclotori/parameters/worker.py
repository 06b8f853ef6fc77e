"""The program that a search's worker processes run."""

from typing import Any

from cyclotori.parameters.driver import SEARCH_VERSION
from cyclotori.parameters.requests import request_from_json
from cyclotori_native.workers import serve


def _handle(task: list[Any]) -> Any:
    version, options, *place = task
    if version != SEARCH_VERSION:
        raise ValueError("a worker has another release of cyclotori; install the same one on all")
    return request_from_json(options).run(*place)


if __name__ == "__main__":
    serve(_handle)
