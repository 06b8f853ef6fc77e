"""The `cyclotori` command. Exit status: 0 fine, 1 a check failed, 2 bad usage or input."""

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from cyclotori import Table, __version__
from cyclotori.support.files import write_whole
from cyclotori_experiments import benchmarks, doctor, parameter_commands, registry, report, scaling
from cyclotori_experiments.claim import Result
from cyclotori_experiments.reproduction import reproduce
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


def _reproduce(options: argparse.Namespace) -> tuple[dict[str, Any], bool]:
    names = dict.fromkeys(options.papers or registry.papers())
    papers = list(map(registry.load_paper, names))
    _output_folder(options.out)
    text = sys.stderr if options.json else sys.stdout

    def show(item: Result | Table | str) -> None:
        if not options.json:
            print(f"{item}\n", flush=True)
        elif not isinstance(item, Table):
            line = f"{item.label}: {item.outcome}" if isinstance(item, Result) else item
            print(line, file=text, flush=True)

    run = reproduce(papers, options.quick, show, with_figures=bool(options.out))
    print(run.tally(), file=text)
    for error in run.errors():
        print(f"cyclotori: {error}", file=sys.stderr)
    if options.out:
        print(f"The report is {report.write_reproduction(run, options.out)}", file=text)
    return run.summary(), run.is_sound()


def _scaling(options: argparse.Namespace) -> tuple[dict[str, Any], bool]:
    _output_folder(options.out)
    table = scaling.scaling_table(options.families or list(scaling.FAMILIES), options.seconds)
    if not options.json:
        print(table)
    if options.out:
        figure = scaling.scaling_figure(table)
        report.write_table(table, options.out, "scaling")
        for suffix in ("pdf", "svg"):
            write_whole(options.out / f"scaling.{suffix}", report.figure_bytes(figure, suffix))
    points = [dict(zip(table.columns, row)) for row in table.rows]
    return {"points": points, "processor": cpu.processor_name()}, True


def _doctor(options: argparse.Namespace) -> tuple[dict[str, Any], bool]:
    facts, problems = doctor.examine()
    if not options.json:
        width = max(map(len, facts))
        print("\n".join(f"{name:{width}}  {fact}" for name, fact in facts.items()))
        print("\n".join(f"problem: {text}" for text in problems) or "No problems.")
    return {"ok": not problems, "facts": facts, "problems": problems}, not problems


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
        "--out", type=Path, metavar="DIR", help="write the report, its tables and plots there"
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

    scale = commands.add_parser(
        "scaling", parents=[shared], help="time powers and products against the field's size"
    )
    scale.add_argument(
        "families",
        nargs="*",
        metavar="FAMILY",
        help=f"{', '.join(scaling.FAMILIES)}; by default all",
    )
    scale.add_argument("--seconds", type=float, default=0.5, help="of timing for each point")
    scale.add_argument("--out", type=Path, metavar="DIR", help="write the table and the plot there")
    scale.set_defaults(run=_scaling)

    parameter_commands.add_commands(commands, shared)
    commands.add_parser(
        "doctor", parents=[shared], help="report the versions, compiler, processor and cache"
    ).set_defaults(run=_doctor)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments, argparse.Namespace(json=False))
        cpu.requested_backend()
        answer, ok = options.run(options)
        if options.json:
            print(report.json_text(answer))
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
