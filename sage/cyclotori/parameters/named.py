"""The sets that ship with the toolkit: parameter files, most with the search that made them."""

from importlib.resources import files as resources
from typing import Any

from cyclotori.parameters import files
from cyclotori.support import arguments
from cyclotori.support.documents import Fields

_FOLDER = resources("cyclotori.parameters") / "sets"


def _names() -> list[str]:
    return sorted(entry.name.removesuffix(".json") for entry in _FOLDER.iterdir())


def named_document(name: str) -> Fields:
    return files.parse(
        (_FOLDER / f"{arguments.choice(name, 'the name', _names())}.json").read_bytes()
    )


def named_parameters(name: str | None = None) -> list[Any]:
    r"""
    Return the names of the shipped sets; or, for a name, its list of groups.

    The papers' own sets are obsolete, as each group's ``security()`` says.

    EXAMPLES::

        sage: from cyclotori import named_parameters
        sage: "t6-3072" in named_parameters(), named_parameters("tori-table-2")[0].base_field()
        (True, Finite Field of size 2229155309)
    """
    return (
        _names()
        if name is None
        else list(map(files.object_of, files.read_sets(named_document(name))))
    )


def parameter_recipe(name: str) -> dict[str, Any]:
    r"""
    Return the arguments, with the seed, from which :func:`generate_parameters` makes a named set.

    EXAMPLES::

        sage: from cyclotori import generate_parameters, named_parameters, parameter_recipe
        sage: generate_parameters(**parameter_recipe("t6-3072")) == named_parameters("t6-3072")
        True
    """
    if "search" not in (document := named_document(name)):
        raise ValueError(f"the sets {name!r} are a paper's own, and have no seed")
    search = document.entries["search"]
    options = {key: x for key, x in search["request"].items() if x is not None}
    return options | {"seed": search["seed"], "count": len(document.items("sets"))}
