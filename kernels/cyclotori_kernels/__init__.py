"""The C sources of cyclotori's kernels, as package data."""

import re
from importlib.resources import files

__all__: list[str] = []

_INCLUDE = re.compile(r'^#include "([\w/.]+)"\n', re.MULTILINE)


def expand(source: str) -> str:
    """Return `source` with each quoted include replaced by that file of this package.

    A file enters once, so the headers need no guards. The result stands alone, and its
    hash covers everything of ours that the compiler reads.
    """
    seen: set[str] = set()

    def contents(match: re.Match[str]) -> str:
        name = match[1]
        if name in seen:
            return ""
        seen.add(name)
        return _INCLUDE.sub(contents, files(__name__).joinpath(name).read_text("utf-8"))

    return _INCLUDE.sub(contents, source)
