"""The files of a reproduction: one HTML page that stands alone, and JSON, CSV, LaTeX and PDF."""

import base64
import io
import json
from datetime import date
from html import escape
from importlib.resources import files
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from cyclotori import Table
from cyclotori.support.files import write_whole
from cyclotori.support.table import latex_text
from cyclotori_experiments import doctor
from cyclotori_experiments.claim import SEED, Result
from cyclotori_experiments.reproduction import Chapter, Reproduction
from cyclotori_native import cpu

_MEANINGS = {
    "proved": "a polynomial identity over the integers, or a complete count",
    "checked": "true on the stated number of instances",
    "measured": "our figure stands beside the paper's",
    "misprint": "false as printed, but the intended reading is plain, and holds",
    "refuted": "false within the paper's own scope; a corrected statement holds",
    "failed": "our check broke, which says nothing against the paper",
}
_NOTABLE = ("misprint", "refuted", "failed")


def _plain(cell: Any) -> int | float | str:
    """A table's cell that is one of Sage's numbers or objects."""
    if isinstance(cell, Integral):
        return int(cell)
    return float(cell) if isinstance(cell, Real) else str(cell)


def json_text(answer: dict[str, Any], indent: int | None = None) -> str:
    return json.dumps(answer, indent=indent, default=_plain)


def figure_bytes(figure: Any, suffix: str) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format=suffix, metadata={"Creator": "cyclotori"})
    return data.getvalue()


def write_table(table: Table, folder: Path, stem: str) -> None:
    write_whole(folder / f"{stem}.csv", table.to_csv())
    write_whole(folder / f"{stem}.tex", table.to_latex())


def _badge(outcome: str) -> str:
    return f'<span class="outcome {outcome}">{outcome}</span>'


def _table(table: Table) -> str:
    return f'<div class="table" tabindex="0">{table._repr_html_()}</div>'


def _definitions(pairs: dict[str, str]) -> str:
    """The terms are HTML, and the definitions text."""
    items = "".join(f"<dt>{term}</dt><dd>{escape(text)}</dd>" for term, text in pairs.items())
    return f"<dl>{items}</dl>"


def _claim(result: Result, anchor: str) -> str:
    evidence = "".join(f"<li>{escape(line)}</li>" for line in result.evidence)
    return (
        f'<article id="{anchor}"><h4>{escape(result.label)} {_badge(result.outcome)}</h4>'
        f"<p>{escape(result.statement)}</p><ul>{evidence}</ul></article>"
    )


def _figure(name: str, figure: Any) -> str:
    data = base64.b64encode(figure_bytes(figure, "svg")).decode()
    caption = f"Figure {escape(name)}, from this run's measurements"
    return (
        f'<figure><div class="table"><img alt="{caption}" src="data:image/svg+xml;base64,{data}">'
        f"</div><figcaption>{caption}</figcaption></figure>"
    )


def _chapter(chapter: Chapter) -> str:
    name = escape(chapter.paper.name)
    anchored = [(result, f"{name}-{i}") for i, result in enumerate(chapter.results, 1)]
    parts = [f'<section id="{name}"><h2>{escape(chapter.paper.citation)}</h2>']
    for outcome in _NOTABLE:
        links = [
            f'<a href="#{a}">{escape(r.label)}</a>' for r, a in anchored if r.outcome == outcome
        ]
        if links:
            parts.append(f"<p>{_badge(outcome)} {'; '.join(links)}</p>")
    parts += [f"<p>{_badge('failed')} {escape(error)}</p>" for error in chapter.errors]
    parts += ["<h3>Claims</h3>", *(_claim(*pair) for pair in anchored)]
    if chapter.tables or chapter.figures:
        parts += ["<h3>Tables and figures</h3>", *map(_table, chapter.tables.values())]
        parts += [_figure(*pair) for pair in chapter.figures.items()]
    return "\n".join([*parts, "</section>"])


def _page(run: Reproduction) -> str:
    style = files("cyclotori_experiments").joinpath("report.css").read_text("utf-8")
    contents = "".join(
        f'<li><a href="#{escape(c.paper.name)}">{escape(c.paper.citation)}</a></li>'
        for c in run.chapters
    )
    counts = [[c.paper.name, *(c.counts()[outcome] for outcome in _MEANINGS)] for c in run.chapters]
    setting = {
        "date": date.today().isoformat(),
        "samples": "small (--quick)" if run.quick else "full",
        "seed": str(SEED),
        "processor": cpu.processor_name(),
        "back end": cpu.requested_backend() or cpu.available_backends()[0],
        "versions": ", ".join(f"{name} {number}" for name, number in doctor.versions().items()),
    }
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>cyclotori: the papers, reproduced</title><style>{style}</style></head><body>",
            "<h1>The papers, reproduced</h1>",
            "<p>Each outcome was computed by cyclotori from the evidence under it. "
            "A figure is ours "
            "unless it is marked as the paper's. The papers were read as extracted text, so a "
            "misprint may be damage from the extraction.</p>",
            f"<nav><ol>{contents}</ol></nav>",
            _table(Table(run.tally(), ["paper", *_MEANINGS], counts)),
            _definitions({_badge(outcome): text for outcome, text in _MEANINGS.items()}),
            "<h3>This run</h3>",
            _definitions(setting),
            *map(_chapter, run.chapters),
            "</body></html>\n",
        ]
    )


def write_reproduction(run: Reproduction, folder: Path) -> Path:
    """Write every file, and return the page's path. `report.tex` takes in all the others."""
    latex = [
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\begin{document}",
    ]
    for chapter in run.chapters:
        latex.append(rf"\section{{{latex_text(chapter.paper.citation)}}}")
        for name, table in chapter.tables.items():
            write_table(table, folder, stem := f"{chapter.paper.name}-{name}")
            latex.append(rf"\input{{{stem}}}")
        for name, figure in chapter.figures.items():
            stem = f"{chapter.paper.name}-figure-{name}"
            write_whole(folder / f"{stem}.pdf", figure_bytes(figure, "pdf"))
            latex.append(rf"\noindent\includegraphics[width=\linewidth]{{{stem}}}")
        latex.append(r"\clearpage")
    write_whole(folder / "report.tex", "\n".join([*latex, r"\end{document}", ""]))
    write_whole(folder / "claims.json", json_text(run.summary(), indent=1) + "\n")
    write_whole(folder / "report.html", _page(run))
    return folder / "report.html"
