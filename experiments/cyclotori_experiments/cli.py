"""The `cyclotori` command. Exit status: 0 fine, 1 a check failed, 2 bad usage or input."""

import argparse
import io
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NoReturn

from cyclotori import Table, __version__
from cyclotori.support.files import write_whole
from cyclotori_experiments import benchmarks, parameter_commands, registry
from cyclotori_native import cpu

_INTERRUPTED = 130
_BROKEN_PIPE = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see `{self.prog} --help`")


def _output_folder(folder: Path | None) -> None:
    """Find out before the work, not after it, whether the folder can be written."""
    if folder:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise ValueError(f"cannot write to the folder {folder}: {error.strerror}") from None


def _plain(cell: Any) -> int | float | str:
    """A table's cell that is one of Sage's numbers or objects."""
    if isinstance(cell, Integral):
        return int(cell)
    return float(cell) if isinstance(cell, Real) else str(cell)


def _json(report: dict[str, Any], indent: int | None = None) -> str:
    return json.dumps(report, indent=indent, default=_plain)


def _reproduce(options: argparse.Namespace) -> tuple[dict[str, Any], bool]:
    papers = [
        registry.load_paper(name) for name in dict.fromkeys(options.papers or registry.papers())
    ]
    _output_folder(options.out)
    text = sys.stderr if options.json else sys.stdout
    claims, tables, ok = [], [], True
    for paper in papers:
        print(f"{paper.citation}\n", file=text)
        for claim in paper.claims:
            result = claim.run(options.quick)
            print(
                f"{result.label}: {result.outcome}" if options.json else f"{result}\n",
                file=text,
                flush=True,
            )
            fields = ("paper", "label", "statement", "outcome", "detail")
            claims.append({name: getattr(result, name) for name in fields})
        for name, compute in paper.tables.items():
            try:
                table = compute(options.quick)
            except Exception as error:  # one broken table must not stop the others
                print(f"cyclotori: table {name} of {paper.name} failed: {error}", file=sys.stderr)
                ok = False
                continue
            if not options.json:
                print(f"{table}\n", flush=True)
            tables.append({"paper": paper.name, "name": name, **vars(table)})
            if options.out:
                write_whole(options.out / f"{paper.name}-{name}.csv", table.to_csv())
                write_whole(options.out / f"{paper.name}-{name}.tex", f"{table._latex_()}\n")
        for name, draw in paper.figures.items() if options.out and ok else ():
            pdf = io.BytesIO()
            draw(options.quick).savefig(pdf, format="pdf")
            write_whole(options.out / f"{paper.name}-figure-{name}.pdf", pdf.getvalue())

    tally = Counter(claim["outcome"] for claim in claims)
    print(
        f"{len(claims)} claims: {', '.join(f'{n} {name}' for name, n in tally.most_common())}",
        file=text,
    )
    report = {"claims": claims, "tables": tables, "processor": cpu.processor_name()}
    if options.out:
        write_whole(options.out / "claims.json", _json(report, indent=1) + "\n")
    return report, ok and not tally["failed"]


def _bench(options: argparse.Namespace) -> tuple[dict[str, Any], bool]:
    if options.list:
        names = benchmarks.bench_cases()
        if not options.json:
            print("\n".join(names))
        return {"names": names}, True
    table: Table = benchmarks.bench(options.cases or None, seconds=options.seconds)
    if not options.json:
        print(table)
    cases = [dict(zip(table.columns, row)) for row in table.rows]
    return {"cases": cases, "processor": cpu.processor_name()}, True


def _parser() -> argparse.ArgumentParser:
    shared = _Parser(add_help=False)
    shared.add_argument(
        "--json",
        action="store_true",
        default=argparse.SUPPRESS,
        help="print one JSON object, and progress to standard error",
    )
    parser = _Parser(
        prog="cyclotori",
        parents=[shared],
        description="Cryptography in cyclotomic subgroups, for research.",
    )
    parser.add_argument("--version", action="version", version=f"cyclotori {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    reproduce = commands.add_parser(
        "reproduce", parents=[shared], help="prove, check and time the papers' claims"
    )
    reproduce.add_argument(
        "papers", nargs="*", metavar="PAPER", help=f"{', '.join(registry.papers())}; by default all"
    )
    reproduce.add_argument("--quick", action="store_true", help="take smaller samples")
    reproduce.add_argument(
        "--out", type=Path, metavar="DIR", help="also write JSON, CSV, LaTeX and PDF there"
    )
    reproduce.set_defaults(run=_reproduce)

    bench = commands.add_parser(
        "bench", parents=[shared], help="time the kernels beside their peers"
    )
    bench.add_argument(
        "cases", nargs="*", metavar="CASE", help="by default, all that have a target"
    )
    bench.add_argument("--list", action="store_true", help="name the cases")
    bench.add_argument(
        "--seconds", type=float, default=benchmarks.SECONDS, help="of timing for each case"
    )
    bench.set_defaults(run=_bench)
    parameter_commands.add_commands(commands, shared)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments, argparse.Namespace(json=False))
        cpu.requested_backend()
        report, ok = options.run(options)
        if options.json:
            print(_json(report))
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("cyclotori: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return _BROKEN_PIPE
    except (ValueError, RuntimeError, OSError, ArithmeticError) as error:
        print(f"cyclotori: {' '.join(str(error).split())}", file=sys.stderr)
        return 1 if isinstance(error, ArithmeticError) else 2
    return 0 if ok else 1
