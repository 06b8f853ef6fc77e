"""Parameter sets as Sage, PARI/GP, LaTeX and C that need nothing of this toolkit.

A set's name enters only as an escaped string: never a comment, an identifier or a file's name.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cyclotori.amns.extension import AMNSExtension
from cyclotori.fields.default_field import coordinates
from cyclotori.parameters import files
from cyclotori.parameters.files import ParameterSet
from cyclotori.support import arguments
from cyclotori.support.c_text import c_integer, c_lines, c_string, macros
from cyclotori.support.documents import decimal
from cyclotori.support.files import write_whole
from cyclotori.support.table import latex_text
from cyclotori_kernels import expand
from cyclotori_native.kernel import word_count

_TEST_EXPONENT = 0x9E3779B97F4A7C15


def _name(given: ParameterSet) -> str:
    return f"set {given.number}" if given.name is None else given.name


def _values(given: ParameterSet) -> dict[str, Any]:
    """Integers, and lists of them. A subgroup gets its field's modulus and its generator."""
    subject = files.object_of(given)
    if given.kind == "torus":
        field, p = subject.field(), subject._torus._p
        try:
            generator = coordinates(subject.gen().lift())
        except ValueError as error:
            raise ValueError(f"{given.label}: {error}") from None
        modulus = [int(c) - p * (2 * int(c) > p) for c in field.modulus()]
        numbers = {key: given.values[key] for key in "nql"}
        return numbers | {"p": p, "modulus": modulus, "generator": generator}
    system = subject.system() if isinstance(subject, AMNSExtension) else subject
    values = {key: given.values[key] for key in ("p", "E", "gamma", "rho", "phi_log2", "additions")}
    values |= {"centred": int(system.quotient() == "centred"), "basis": system._lattice.rows}
    return values | {
        key: x for key, x in given.values.get("extension", {}).items() if key != "method"
    }


def _literal(value: Any) -> str:
    return (
        f"[{', '.join(map(_literal, value))}]"
        if isinstance(value, list | tuple)
        else decimal(value)
    )


def _is_plain(character: str) -> bool:
    return character.isascii() and (character.isalnum() or character in " -_")


def _sage(sets: Sequence[ParameterSet]) -> dict[str, str]:
    entries = []
    for given in sets:
        name = "".join(c if _is_plain(c) else f"\\U{ord(c):08x}" for c in _name(given))
        values = "".join(f'        "{key}": {_literal(x)},\n' for key, x in _values(given).items())
        entries.append(
            f'    {{\n        "name": "{name}",\n        "kind": "{given.kind}",\n{values}    }},\n'
        )
    return {
        "parameters.sage": f"""\
# Parameter sets, written by cyclotori. Polynomials are lists, low degree first.
# Running this checks each set, and gives each subgroup its "field" and its generator "g".
from sage.all import GF, ZZ, cyclotomic_value, matrix

SETS = [
{"".join(entries)}]

for entry in SETS:
    base = GF(entry["p"], proof=False)
    if entry["kind"] == "torus":
        field = base.extension(base["z"](entry["modulus"]), "z", proof=False)
        entry["field"], entry["g"] = field, ZZ["z"](entry["generator"])(field.gen())
        assert cyclotomic_value(entry["n"], ZZ(entry["q"])) % entry["l"] == 0
        assert entry["g"] ** entry["l"] == 1
    else:
        polynomials = [entry["E"], *entry["basis"]]
        assert all(base["X"](f)(entry["gamma"]) == 0 for f in polynomials)
        assert matrix(GF(2), entry["basis"]).is_invertible()
    print(entry["name"] + ": self-test passed")
"""
    }


def _gp(sets: Sequence[ParameterSet]) -> dict[str, str]:
    entries = []
    for given in sets:
        text = _name(given)
        name = (
            f'"{text}"'
            if all(map(_is_plain, text))
            else f"strchr({_literal([b or 32 for b in text.encode()])})"
        )
        rows = [f'"name", {name}', f'"kind", "{given.kind}"']
        rows += [f'"{key}", {_literal(x)}' for key, x in _values(given).items()]
        entries.append("  Map([" + ";\n       ".join(rows) + "])")
    separator = ",\n"
    return {
        "parameters.gp": f"""\
\\\\ Parameter sets, written by cyclotori. Polynomials are vectors, low degree first.
\\\\ Each set is a Map, so mapget(SETS[1], "p") is a prime. Reading this checks them.
{{SETS = [
{separator.join(entries)}
];}}

\\\\ The generator of a subgroup, as an element of its field.
subgroup_generator(s) =
{{
  my(z = ffgen(Polrev(mapget(s, "modulus")) * Mod(1, mapget(s, "p")), 'z));
  subst(Polrev(mapget(s, "generator")), 'x, z) * z^0;
}}

is_consistent(s) =
{{
  if (mapget(s, "kind") == "torus",
    my(l = mapget(s, "l"));
    return(polcyclo(mapget(s, "n"), mapget(s, "q")) % l == 0 && subgroup_generator(s)^l == 1));
  my(root = Mod(mapget(s, "gamma"), mapget(s, "p")), rows = mapget(s, "basis"));
  [subst(Polrev(f), 'x, root) * root^0 | f <- concat([mapget(s, "E")], rows)] == 0
    && matdet(matrix(#rows, #rows, i, j, rows[i][j])) % 2;
}}

{{foreach(SETS, s,
  if (!is_consistent(s), error(mapget(s, "name"), ": self-test FAILED"));
  print(mapget(s, "name"), ": self-test passed"));}}
"""
    }


_LATEX_HEAD = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\begin{document}
\raggedright
Polynomials are lists, low degree first.

"""
_LATEX_NAMES = {"gamma": r"\gamma", "rho": r"\rho", "phi_log2": r"\log_2\phi", "alpha": r"\alpha"}


def _latex_name(key: str) -> str:
    return _LATEX_NAMES.get(key, key if len(key) == 1 else rf"\mathrm{{{key}}}")


def _breakable(value: Any) -> str:
    """TeX breaks no number by itself."""
    if isinstance(value, list | tuple):
        return "(" + ",\\allowbreak\n".join(map(_breakable, value)) + ")"
    digits = decimal(value)
    return "\\allowbreak\n".join(digits[at : at + 20] for at in range(0, len(digits), 20))


def _latex(sets: Sequence[ParameterSet]) -> dict[str, str]:
    parts = []
    for given in sets:
        kind = (
            "A subgroup of order $l$ of the torus $T_n(F_q)$."
            if given.kind == "torus"
            else "An AMNS modulo $p$."
        )
        lines = [f"${_latex_name(key)} = {_breakable(x)}$" for key, x in _values(given).items()]
        parts.append(
            f"\\subsection*{{{latex_text(_name(given))}}}\n{kind}\n\n" + "\n\n".join(lines) + "\n\n"
        )
    return {"parameters.tex": f"{_LATEX_HEAD}{''.join(parts)}\\end{{document}}\n"}


def _field_source(given: ParameterSet) -> str:
    values, group = _values(given), files.object_of(given)
    p, degree, order_words = values["p"], len(values["generator"]), word_count(values["l"])
    words = word_count(p)

    def residues(name: str, listed: Sequence[int]) -> str:
        rows = c_lines(c_integer(c % p, words) for c in listed)
        return f"const uint64_t {name}[DEGREE][WORDS] = {rows};"

    return expand(f"""\
/* A subgroup of order ORDER of the torus T_{values["n"]}, in F_p[z]/(f), written by cyclotori.
 * Compile with -DCYCLOTORI_NO_MAIN to leave out the self-test. */
{macros({"WORDS": words, "DEGREE": degree, "ORDER_WORDS": order_words})}#include "common.h"

const char SET_NAME[] = {c_string(_name(given))};
const uint64_t PRIME[WORDS] = {c_integer(p, words)};
const uint64_t R_SQUARED[WORDS] = {c_integer(pow(2, 128 * words * (words > 1), p), words)};
const uint64_t ORDER[ORDER_WORDS] = {c_integer(values["l"], order_words)};
const uint64_t EXPONENT = {_TEST_EXPONENT:#x}u;
{residues("MODULUS", values["modulus"][:-1])}
{residues("GENERATOR", values["generator"])}
{residues("POWER", coordinates(group.gen().lift() ** _TEST_EXPONENT))}

#include "exported_field.c"
""")


def _system_source(given: ParameterSet) -> str:
    subject = files.object_of(given)
    try:
        source = (subject.system() if isinstance(subject, AMNSExtension) else subject).to_c()
    except ValueError as error:
        raise ValueError(f"{given.label}: {error}") from None
    switch = "#ifndef CYCLOTORI_NO_MAIN\n#define AMNS_SELF_TEST\n#endif\n"
    return f"{switch}const char SET_NAME[] = {c_string(_name(given))};\n\n{source}"


def _c(sets: Sequence[ParameterSet]) -> dict[str, str]:
    return {
        f"set-{given.number}.c": (_field_source if given.kind == "torus" else _system_source)(given)
        for given in sets
    }


LANGUAGES: dict[str, Callable[[Sequence[ParameterSet]], dict[str, str]]] = {
    "c": _c,
    "sage": _sage,
    "gp": _gp,
    "latex": _latex,
}


def export_parameters(source: Any, to: str, out: Any, *, overwrite: bool = False) -> list[Path]:
    r"""
    Write parameter sets into the folder ``out``, and return the files.

    INPUT:

    - ``source`` -- a parameter file, or what :func:`save_parameters` takes
    - ``to`` -- ``"c"``, ``"sage"``, ``"gp"`` or ``"latex"``
    - ``overwrite`` -- whether to replace files that have other contents

    EXAMPLES::

        sage: from cyclotori import export_parameters, named_parameters
        sage: [path.name for path in export_parameters(named_parameters("t6-3072"), "c", tmp_dir())]
        ['set-1.c']
    """
    write = LANGUAGES[arguments.choice(to, "the language", LANGUAGES)]
    if isinstance(source, str | os.PathLike):
        sets = files.read_file(source)
    else:
        sets = [files.read_set(record, i) for i, record in enumerate(files.records_of(source), 1)]
    folder = Path(out).expanduser()
    texts = {folder / name: text.encode() for name, text in write(sets).items()}
    for path, text in texts.items():
        if not overwrite and path.exists() and path.read_bytes() != text:
            raise FileExistsError(
                f"{path} exists, with other contents; choose another folder, or overwrite"
            )
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        write_whole(path, text)
    return list(texts)
