"""Parameter files; docs/formats.md describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cyclotori.amns.extension import MAX_ALPHA, MAX_EXTENSION, METHODS, AMNSExtension
from cyclotori.amns.lattice import MAX_DEGREE, MAX_WORD
from cyclotori.amns.system import AMNS, QUOTIENTS
from cyclotori.pairing.curves import FAMILIES, MAX_SEED_BITS
from cyclotori.pairing.target import TargetGroup, target_group
from cyclotori.support import arguments, documents
from cyclotori.support.documents import Fields, decimal
from cyclotori.support.files import write_whole
from cyclotori.tori.group import CyclicGroup
from cyclotori.tori.torus import Torus

FORMAT, VERSION = "cyclotori-parameters", 1
OWN_KEYS = ("format", "version", "sets", "search")
MAX_SETS = 100_000
MAX_ORDER_BITS = 1 << 15
_MOST_NAME_CHARACTERS = 1000

Record = dict[str, Any]
"""A set, as JSON."""


@dataclass(frozen=True)
class ParameterSet:
    """A set whose values have the right types and sizes. They may not fit together."""

    number: int
    name: str | None
    kind: str
    values: dict[str, Any]

    @property
    def label(self) -> str:
        return _label(self.number, self.name)


def _label(number: int, name: Any) -> str:
    return f"set {number}" + (f" ({arguments.brief(name)})" if isinstance(name, str) else "")


def torus_record(n: int, q: int, l: int) -> Record:
    return {"kind": "torus", "n": n, "q": decimal(q), "l": decimal(l)}


def record_of(subject: Any) -> Record:
    if isinstance(subject, TargetGroup):
        family, seed, beta, xi = subject._description()
        curve = {
            "family": family,
            "seed": decimal(seed),
            "beta": decimal(beta),
            "xi": list(map(decimal, xi)),
        }
        return torus_record(12, subject._torus._q, subject._order) | {"curve": curve}
    if isinstance(subject, CyclicGroup):
        return torus_record(subject._torus._n, subject._torus._q, subject._order)
    if isinstance(subject, AMNSExtension):
        field = {"m": subject._degree, "alpha": subject._alpha, "method": subject.method()}
        return record_of(subject.system()) | {"extension": field}
    if not isinstance(subject, AMNS):
        raise TypeError(
            f"a parameter file holds subgroups and number systems, not {arguments.brief(subject)}"
        )
    lattice = subject._lattice
    rows = [list(map(decimal, row)) for row in lattice.rows]
    return {
        "kind": "amns",
        "p": decimal(lattice.p),
        "E": list(map(decimal, lattice.modulus)),
        "gamma": decimal(lattice.gamma),
        "rho": decimal(subject.rho()),
        "phi_log2": subject._reduction.phi_log2,
        **({"M": rows[0]} if lattice.is_circulant else {"basis": rows}),
        "quotient": subject.quotient(),
        "additions": int(subject.additions()),
    }


def _bounded(fields: Fields, key: str, least: int, most: int) -> int:
    if not least <= (value := fields.integer(key)) <= most:
        raise fields.error(key, f"must be from {least} to the limit of {most}")
    return value


def _long(fields: Fields, key: str, most_bits: int, is_signed: bool = False) -> int:
    if (value := fields.integer(key)).bit_length() > most_bits:
        raise fields.error(key, f"has {value.bit_length()} bits, above the limit of {most_bits}")
    if value < 1 and not is_signed:
        raise fields.error(key, "must be positive")
    return value


def _torus_values(fields: Fields) -> dict[str, Any]:
    n, q = _bounded(fields, "n", 1, arguments.MAX_DEGREE), _long(fields, "q", arguments.MAX_Q_BITS)
    if n * q.bit_length() > arguments.MAX_FIELD_BITS:
        raise fields.error("q", f"makes a field above the limit of {arguments.MAX_FIELD_BITS} bits")
    values: dict[str, Any] = {"n": n, "q": q, "l": _long(fields, "l", MAX_ORDER_BITS)}
    if "curve" in fields:
        curve = Fields(fields.entries["curve"], f'{fields.place}, "curve"')
        if len(xi := curve.integers("xi")) != 2:
            raise curve.error("xi", "must have two entries")
        values["curve"] = {
            "family": curve.text("family", FAMILIES),
            "seed": _long(curve, "seed", MAX_SEED_BITS, is_signed=True),
            "beta": curve.integer("beta"),
            "xi": xi,
        }
    return values


def _system_values(fields: Fields) -> dict[str, Any]:
    values: dict[str, Any] = {
        "p": _long(fields, "p", arguments.MAX_Q_BITS),
        "E": fields.integers("E"),
        "gamma": _long(fields, "gamma", arguments.MAX_Q_BITS, is_signed=True),
        "rho": _long(fields, "rho", 2 * MAX_WORD),
        "phi_log2": _bounded(fields, "phi_log2", 1, MAX_WORD),
        "M": fields.integers("M") if "M" in fields else None,
        "basis": fields.rows("basis") if "basis" in fields or "M" not in fields else None,
        "quotient": fields.text("quotient", (*QUOTIENTS, "centered")).replace(
            "centered", "centred"
        ),
        "additions": _bounded(fields, "additions", 0, 1 << 30) if "additions" in fields else 0,
    }
    for key, rows in (
        ("E", [values["E"]]),
        ("M", [values["M"] or []]),
        ("basis", values["basis"] or []),
    ):
        if any(len(listed) > MAX_DEGREE + 1 for listed in (rows, *rows)):
            raise fields.error(key, f"is above the limit of degree {MAX_DEGREE}")
        if any(c.bit_length() > MAX_WORD for row in rows for c in row):
            raise fields.error(key, f"has a coefficient above the limit of {MAX_WORD} bits")
    if "extension" in fields:
        field = Fields(fields.entries["extension"], f'{fields.place}, "extension"')
        values["extension"] = {
            "m": _bounded(field, "m", 2, MAX_EXTENSION),
            "alpha": _bounded(field, "alpha", -MAX_ALPHA, MAX_ALPHA),
            "method": field.text("method", METHODS) if "method" in field else None,
        }
    return values


def read_set(record: Any, number: int = 1) -> ParameterSet:
    fields = Fields(
        record, _label(number, record.get("name") if isinstance(record, dict) else None)
    )
    name = fields.text("name") if "name" in fields else None
    if name and (len(name) > _MOST_NAME_CHARACTERS or any("\ud800" <= c <= "\udfff" for c in name)):
        raise fields.error(
            "name", f"must be Unicode text of at most {_MOST_NAME_CHARACTERS} characters"
        )
    kind = fields.text("kind", ("torus", "amns"))
    return ParameterSet(
        number, name, kind, (_torus_values if kind == "torus" else _system_values)(fields)
    )


def identity_of(record: Record) -> Any:
    """The same for all spellings of one set."""
    return documents.fingerprint(read_set(record).values)


def parse(data: bytes) -> Fields:
    return documents.parse(data, FORMAT, VERSION)


def read_sets(top: Fields) -> list[ParameterSet]:
    if len(records := top.items("sets")) > MAX_SETS:
        raise top.error("sets", f"is above the limit of {MAX_SETS} sets")
    return [read_set(record, number) for number, record in enumerate(records, 1)]


def read_file(path: Any) -> list[ParameterSet]:
    return read_sets(parse(documents.read_file(path)))


def object_of(given: ParameterSet) -> Any:
    values = dict(given.values)
    try:
        if "curve" in values:
            group = target_group(**values.pop("curve"))
            if values != {"n": 12, "q": group._torus._q, "l": group._order}:
                raise ValueError("n, q and l are not those of the curve's seed")
            return group
        if given.kind == "torus":
            return Torus(values["n"], values["q"]).subgroup(values["l"])
        field, make = values.pop("extension", None), AMNS
        system: Any = make(**values)
        return system.extension(**field) if field else system
    except ValueError as error:
        raise ValueError(f"{given.label}: {error}") from None


def objects_of(records: Sequence[Record]) -> list[Any]:
    return [object_of(read_set(record, number)) for number, record in enumerate(records, 1)]


def records_of(objects: Any) -> list[Record]:
    """Of one object, a list of them, or a dictionary from names to them."""
    if isinstance(objects, Mapping):
        return [{"name": str(name)} | record_of(subject) for name, subject in objects.items()]
    return list(map(record_of, objects if isinstance(objects, list | tuple) else [objects]))


def document(records: Sequence[Record], **more: Any) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, **more, "sets": list(records)}


def save_parameters(objects: Any, path: Any, *, overwrite: bool = False) -> None:
    r"""
    Write subgroups, number systems and their extension fields to a parameter file.

    ``objects`` is a list, or a dictionary from names to objects. A subgroup is saved without a
    ``field=`` of your own. An existing file is replaced only with ``overwrite=True``.

    EXAMPLES::

        sage: from cyclotori import AMNS, Torus, load_parameters, save_parameters
        sage: objects, path = [Torus(6, 11).subgroup(37), AMNS.for_prime(19)], tmp_dir() + "f"
        sage: save_parameters(objects, path); load_parameters(path) == objects
        True
    """
    text = documents.text_of(document(records_of(objects)))
    read_sets(parse(text.encode()))  # what could not be read back is not written
    write_whole(Path(path).expanduser(), text, overwrite=overwrite)


def load_parameters(path: Any) -> list[Any]:
    r"""
    Return the subgroups and number systems of a parameter file, in its order.

    It checks what their constructors check; :func:`verify_parameters` checks the rest.

    EXAMPLES::

        sage: from cyclotori import load_parameters
        sage: path = tmp_filename()
        sage: _ = open(path, "w").write('''{"format": "cyclotori-parameters", "version": 1,
        ....:     "sets": [{"kind": "torus", "n": 6, "q": "0xb", "l": 37}]}''')
        sage: load_parameters(path)
        [Subgroup of order 37 of Torus T_6 over GF(11)]
    """
    return list(map(object_of, read_file(path)))
