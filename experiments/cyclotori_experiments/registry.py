"""The papers by name."""

from importlib import import_module
from typing import Any

from cyclotori import Table
from cyclotori.support import arguments
from cyclotori_experiments.claim import Claim, Paper

_PAPERS = ("stam-lenstra", "tori", "lenstra", "amns", "mova")


def load_paper(name: str) -> Paper:
    module = arguments.choice(name, "the paper", _PAPERS).replace("-", "_")
    return import_module(f"cyclotori_experiments.{module}").PAPER


def papers() -> list[str]:
    """
    Return the names of the papers that can be reproduced.

    EXAMPLES::

        sage: from cyclotori_experiments import papers
        sage: "stam-lenstra" in papers()
        True
    """
    return list(_PAPERS)


def claims(paper: str) -> list[Claim]:
    """
    Return the claims of a paper, in its order.

    EXAMPLES::

        sage: from cyclotori_experiments import claims
        sage: claims("stam-lenstra")[0]
        Claim stam-lenstra, Theorem 2.31
    """
    return list(load_paper(paper).claims)


def paper_tables(paper: str) -> list[str]:
    """
    Return the names of a paper's tables: its own by number, and ours by a word.

    EXAMPLES::

        sage: from cyclotori_experiments import paper_tables
        sage: paper_tables("stam-lenstra")
        ['costs', 'powers', '1']
    """
    return list(load_paper(paper).tables)


def paper_table(paper: str, table: int | str, quick: bool = False) -> Table:
    """
    Compute a table, with the paper's figures beside ours. Timings are taken once in a process.

    EXAMPLES::

        sage: from cyclotori_experiments import paper_table
        sage: paper_table("stam-lenstra", "costs").rows[1]
        ('Lemma 3.12.ii', 'omega-square', '2M + 2D + 2A1', '2M + 2D + 3A1')
    """
    tables = load_paper(paper).tables
    return tables[arguments.choice(str(table), "the table", tables)](bool(quick))


def paper_figure(paper: str, figure: int | str, quick: bool = False) -> Any:
    """
    Draw a figure from our own measurements, as a Matplotlib ``Figure``; ``savefig`` writes it.

    EXAMPLES::

        sage: from cyclotori_experiments import paper_figure
        sage: paper_figure("amns", 2)
        Traceback (most recent call last):
        ...
        ValueError: the figure must be one of '1', not '2'
    """
    if not (figures := load_paper(paper).figures):
        raise ValueError(f"the paper {paper!r} has no figures")
    return figures[arguments.choice(str(figure), "the figure", figures)](bool(quick))
