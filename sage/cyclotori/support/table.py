"""A table of results that prints and typesets."""

import csv
import html
import io
from collections.abc import Iterable, Sequence
from typing import Any

from sage.structure.sage_object import SageObject

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "*": "{*}",
    }
)


def latex_text(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text).translate(_LATEX)


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
    return "-" if cell is None else str(cell)


class Table(SageObject):
    r"""
    Rows under a title and column names, with notes on how they were obtained.

    EXAMPLES::

        sage: from cyclotori import Table
        sage: t = Table("Orders", ["group", "order"], [["T_2", 12], ["T_6", 111]]); t
        Orders
        group  order
        -----  -----
        T_2       12
        T_6      111
        sage: t.column("order")
        [12, 111]
        sage: r"T\_6 & 111" in latex(t)
        True
    """

    def __init__(
        self,
        title: str,
        columns: Sequence[str],
        rows: Iterable[Sequence[Any]],
        notes: Sequence[str] = (),
    ) -> None:
        self.title = title
        self.columns = tuple(columns)
        self.rows = [tuple(row) for row in rows]
        self.notes = tuple(notes)
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"every row must have {len(self.columns)} cells, one for each column")

    def column(self, name: str) -> list[Any]:
        """Return the cells of the column with this name."""
        if name not in self.columns:
            raise ValueError(f"no column is named {name!r}; there are {self.columns}")
        return [row[self.columns.index(name)] for row in self.rows]

    def to_csv(self) -> str:
        """Return the column names and the rows as CSV text, with numbers unrounded."""
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([self.columns, *self.rows])
        return text.getvalue()

    def to_latex(self) -> str:
        r"""
        Return a ``table`` for a paper, with its caption and notes, shrunk if it is wider than the
        text. It needs the packages booktabs and graphicx.

        EXAMPLES::

            sage: from cyclotori import Table
            sage: print(Table("Orders", ["group"], [["T_2"]]).to_latex())
            \begin{table}[htbp]
            ...
            \midrule
            T\_2 \\
            \bottomrule
            ...
        """
        lines = [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\caption{{{latex_text(self.title)}}}",
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            self._tabular(r"\toprule", r"\midrule", r"\bottomrule") + "}",
        ]
        if self.notes:
            lines.append(
                rf"\par\smallskip\raggedright\footnotesize {latex_text(' '.join(self.notes))}"
            )
        return "\n".join([*lines, r"\end{table}", ""])

    def _cells(self) -> list[list[str]]:
        return [[_text(cell) for cell in row] for row in (self.columns, *self.rows)]

    def _is_text(self) -> list[bool]:
        return [any(isinstance(row[i], str) for row in self.rows) for i in range(len(self.columns))]

    def _repr_(self) -> str:
        header, *rows = self._cells()
        widths = [max(map(len, column)) for column in zip(header, *rows)]
        pads = [str.ljust if is_text else str.rjust for is_text in self._is_text()]
        lines = [
            "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths)).rstrip()
            for row in (header, ["-" * width for width in widths], *rows)
        ]
        return "\n".join([self.title, *lines, *self.notes])

    def _latex_(self) -> str:
        return self._tabular(r"\hline", r"\hline", r"\hline")

    def _tabular(self, top: str, middle: str, bottom: str) -> str:
        header, *rows = (
            " & ".join(latex_text(cell) for cell in row) + r" \\" for row in self._cells()
        )
        alignment = "".join("l" if is_text else "r" for is_text in self._is_text())
        lines = [rf"\begin{{tabular}}{{{alignment}}}", top, header, middle, *rows]
        return "\n".join([*lines, bottom, r"\end{tabular}"])

    def _repr_html_(self) -> str:
        styles = [' style="text-align:left"' * is_text for is_text in self._is_text()]
        rows = ""
        for tag, row in zip(["th"] + ["td"] * len(self.rows), self._cells()):
            cells = (f"<{tag}{style}>{html.escape(x)}</{tag}>" for style, x in zip(styles, row))
            rows += f"<tr>{''.join(cells)}</tr>"
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        return f"<table><caption>{html.escape(self.title)}</caption>{rows}</table>{notes}"
