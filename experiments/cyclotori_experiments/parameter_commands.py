"""The commands generate, verify, export, parameters and vectors."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any, TextIO

from sage.rings.integer import Integer

from cyclotori import TargetGroup, compare_parameters, export_parameters, named_parameters
from cyclotori.pairing.curves import FAMILIES, NAMED
from cyclotori.pairing.layouts import LAYOUTS
from cyclotori.pairing.target import target_group
from cyclotori.parameters import files
from cyclotori.parameters.export import LANGUAGES
from cyclotori.parameters.files import ParameterSet
from cyclotori.parameters.generation import Generation
from cyclotori.parameters.named import named_document
from cyclotori.parameters.requests import METHODS, make_request
from cyclotori.parameters.verification import verify_sets
from cyclotori.security.estimates import estimate_field
from cyclotori.support import documents
from cyclotori.support.documents import decimal
from cyclotori.support.files import write_whole

Outcome = tuple[dict[str, Any], bool]
"""What --json prints, and whether all is well."""


def _integer(text: str) -> int:
    if (value := documents.parse_integer(text)) is None:
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is no decimal or hexadecimal integer")
    return value


def _lengths(text: str) -> list[int]:
    if not (match := re.fullmatch(r"(\d{1,9})(?:[:-](\d{1,9}))?", text.strip())):
        raise argparse.ArgumentTypeError("write a length such as 160, or a range such as 198:202")
    return [int(match[1]), int(match[2] or match[1])]


def _congruence(text: str) -> list[int]:
    if not (match := re.fullmatch(r"(-?\d{1,9}):(\d{1,9})", text.strip())):
        raise argparse.ArgumentTypeError("write RESIDUE:MODULUS, such as 29:99")
    return [int(match[1]), int(match[2])]


def _seed(text: str) -> int | str:
    return int(Integer(text, 10)) if re.fullmatch(r"-?[0-9]{1,100}", text) else text


def _describe(given: ParameterSet, stream: TextIO) -> None:
    values, subject = given.values, files.object_of(given)
    print(
        f"{given.label}: " + (f"T_{values['n']}" if given.kind == "torus" else str(subject)),
        file=stream,
    )
    for key in ("q", "l") if given.kind == "torus" else ("p",):
        print(f"  {key} = {decimal(values[key])} ({values[key].bit_length()} bits)", file=stream)
    if given.kind == "torus":
        print(f"{subject.security()}\n", file=stream)
    else:
        print("A number system chooses no group. For logarithms in its field:", file=stream)
        print(f"{estimate_field(subject._p, subject._degree)}\n", file=stream)


def _generate(options: argparse.Namespace) -> Outcome:
    request = make_request(options.kind, **{name: getattr(options, name) for name in options.names})
    generation = Generation(request, options.count, options.seed, options.out)
    text = sys.stderr if options.json else sys.stdout
    try:
        generation.run(options.jobs, options.scheduler)
    except KeyboardInterrupt:
        if not options.out:  # there is no file to keep them
            for record in generation.state.sets:
                print(documents.text_of(record), end="", file=text)
        raise
    records = generation.state.sets[: generation.count]
    report = generation.document(records)
    for number, record in enumerate(records, 1):
        _describe(files.read_set(record, number), text)
    if len(records) < generation.count:
        if options.json and records:
            print(documents.text_of(report), end="")
        raise ValueError(request.shortfall(len(records)))
    print(f"The seed is {generation.state.seed}.", file=text)
    return report, True


def _verify(options: argparse.Namespace) -> Outcome:
    sets = files.read_file(options.file)
    report = verify_sets(sets, options.prove)
    for given, entry in zip(sets, report["sets"]) if not options.json else ():
        print(
            f"{given.label}: "
            + ("; ".join(["FAILED", *entry["problems"]]) if entry["problems"] else "ok")
        )
        if entry["ok"] and given.kind == "torus":
            print(f"{files.object_of(given).security()}\n")
    if not options.json:
        good = sum(entry["ok"] for entry in report["sets"])
        print(
            f"{good} of {len(sets)} sets meet their conditions. Primality: {report['primality']}."
        )
    return report, report["ok"]


def _export(options: argparse.Namespace) -> Outcome:
    written = export_parameters(options.file, options.to, options.out, overwrite=options.overwrite)
    if not options.json:
        print("\n".join(map(str, written)))
    return {"files": list(map(str, written))}, True


def _parameters(options: argparse.Namespace) -> Outcome:
    if options.compare:
        table = compare_parameters()
        report, lines = dict(vars(table)), str(table)
    elif options.name is None:
        report, lines = {"names": named_parameters()}, "\n".join(named_parameters())
    else:
        document = named_document(options.name)
        if options.out:
            write_whole(options.out, documents.text_of(document.entries), overwrite=False)
        for given in files.read_sets(document):
            _describe(given, sys.stderr if options.json else sys.stdout)
        return document.entries, True
    if options.out:
        raise ValueError("--out needs the name of a set")
    if not options.json:
        print(lines)
    return report, True


def _vectors(options: argparse.Namespace) -> Outcome:
    family, is_custom, seed = options.curve.upper().partition(":")
    if is_custom and family in FAMILIES and (z := documents.parse_integer(seed)) is not None:
        group = target_group(family, z, options.beta, options.xi)
    elif is_custom or options.beta is not None or options.xi:
        raise ValueError(
            "a curve of your own is BN:SEED or BLS12:SEED, and only that takes a tower"
        )
    else:
        group = TargetGroup(options.curve)
    vectors = group.test_vectors(options.layout, options.seed)
    if options.out:
        write_whole(options.out, documents.text_of(vectors), overwrite=False)
    elif not options.json:
        print(documents.text_of(vectors), end="")
    return vectors, True


def add_commands(commands: Any, shared: argparse.ArgumentParser) -> None:
    search = argparse.ArgumentParser(add_help=False)
    search.add_argument("--count", type=int, default=1, help="how many sets")
    search.add_argument("--seed", type=_seed, help="a number or a word; by default a random one")
    search.add_argument("--jobs", type=int, default=1, help="local processes")
    search.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster")
    search.add_argument("--out", type=Path, metavar="FILE", help="save there, or go on with it")
    generate = commands.add_parser("generate", parents=[shared], help="search for parameter sets")
    kinds = generate.add_subparsers(required=True, dest="kind", metavar="KIND")

    torus = kinds.add_parser(
        "torus", parents=[shared, search], help="subgroups of a torus T_n(F_q)"
    )
    torus.add_argument("--n", type=int, required=True)
    torus.add_argument("--q-bits", type=int, required=True, metavar="B")
    torus.add_argument(
        "--l-bits", type=_lengths, metavar="L[:L2]", help="by default the large cofactor"
    )
    torus.add_argument("--congruence", type=_congruence, metavar="R:M", help="q = R modulo M")
    torus.add_argument("--method", choices=METHODS, help="by default the fastest")
    torus.set_defaults(run=_generate, names=("n", "q_bits", "l_bits", "congruence", "method"))

    amns = kinds.add_parser("amns", parents=[shared, search], help="adapted modular number systems")
    numbers = {
        "prime": "the prime, for lattice reduction",
        "bits": "or the length of a prime to find, by resultant",
        "n": "the degree",
        "lam": "E is X^n - LAM",
        "word": "log2 of phi",
        "additions": "free sums before a product",
        "block_size": "for BKZ",
        "extension": "the degree of an extension field",
    }
    for name, text in numbers.items():
        amns.add_argument(f"--{name.replace('_', '-')}", type=_integer, help=text)
    amns.add_argument("--algorithm", choices=("LLL", "BKZ"), type=str.upper)
    amns.set_defaults(run=_generate, names=(*numbers, "algorithm"))

    verify = commands.add_parser("verify", parents=[shared], help="recheck a parameter file")
    verify.add_argument("file", type=Path, metavar="FILE")
    verify.add_argument("--prove", action="store_true", help="prove primality, with PARI")
    verify.set_defaults(run=_verify)

    export = commands.add_parser("export", parents=[shared], help="write sets in another language")
    export.add_argument("file", type=Path, metavar="FILE")
    export.add_argument("--to", required=True, choices=LANGUAGES, type=str.lower)
    export.add_argument("--out", required=True, type=Path, metavar="DIR")
    export.add_argument("--overwrite", action="store_true", help="replace files that differ")
    export.set_defaults(run=_export)

    named = commands.add_parser(
        "parameters", parents=[shared], help="the sets that ship with cyclotori"
    )
    which = named.add_mutually_exclusive_group()
    which.add_argument("name", nargs="?", metavar="NAME", help="by default, list the names")
    which.add_argument(
        "--compare", action="store_true", help="time them beside a prime field and P-256"
    )
    named.add_argument("--out", type=Path, metavar="FILE", help="save the named sets there")
    named.set_defaults(run=_parameters)

    vectors = commands.add_parser(
        "vectors", parents=[shared], help="test vectors for a pairing's target group"
    )
    vectors.add_argument(
        "curve", metavar="CURVE", help=f"{', '.join(NAMED)}; or BN:SEED, BLS12:SEED"
    )
    vectors.add_argument("--layout", "--format", choices=LAYOUTS, default="gnark", type=str.lower)
    vectors.add_argument("--beta", type=_integer, help="u^2, for a curve of your own")
    vectors.add_argument("--xi", type=_integer, nargs=2, metavar=("A", "B"), help="v^3 = A + Bu")
    vectors.add_argument("--seed", type=_seed, default=0, help="for the random elements")
    vectors.add_argument("--out", type=Path, metavar="FILE", help="by default, standard output")
    vectors.set_defaults(run=_vectors)
