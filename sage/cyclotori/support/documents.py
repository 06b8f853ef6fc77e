"""Versioned JSON documents, which people may have edited."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sage.rings.integer import Integer

from cyclotori.support.arguments import brief

MAX_FILE_BYTES = 1 << 26
MAX_DIGITS = 1 << 17

_INTEGER = re.compile(r"([+-]?)(?:0[xX]([0-9a-fA-F]+)|([0-9]+))")


def read_file(path: Any) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise type(error)(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is above the limit of {MAX_FILE_BYTES >> 20} MB")
    return data


class _Number(str):
    """The digits of a long JSON integer. `integer` converts it, and knows its key if it is too
    long."""

    __slots__ = ()


def _number(digits: str) -> int | _Number:
    return int(digits) if len(digits) < 100 else _Number(digits)


def parse_integer(text: str) -> int | None:
    if not (match := _INTEGER.fullmatch(text.strip())):
        return None
    sign, hexadecimal, digits = match.groups()
    return int(Integer(sign + (hexadecimal or digits), 16 if hexadecimal else 10))


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if entries.setdefault(key, value) != value:
            raise ValueError(f"the key {brief(key)} appears twice in one object, with two values")
    return entries


def parse(data: bytes, kind: str, version: int) -> "Fields":
    """The top object of a document whose "format" is `kind`."""
    try:
        document = json.loads(data, parse_int=_number, object_pairs_hook=_unique_keys)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"the file is not JSON: {error.msg}, at {place}") from None
    except UnicodeDecodeError:
        raise ValueError("the file is not JSON in UTF-8 or UTF-16; save it as UTF-8") from None
    except RecursionError:
        raise ValueError("the file is nested too deeply") from None
    if not isinstance(document, dict) or document.get("format") != kind:
        raise ValueError(f'the file must be one object, with "format": "{kind}"')
    fields = Fields(document, "the file")
    if (found := fields.integer("version")) != version:
        cause = "; it is from a later release" * (found > version)
        raise ValueError(
            f"the file has version {brief(found)}, and this release reads version {version}{cause}"
        )
    return fields


def text_of(document: Mapping[str, Any]) -> str:
    return json.dumps(document, indent=1) + "\n"


def fingerprint(value: Any) -> Any:
    """Lists and objects as tuples, which can be hashed."""
    if isinstance(value, dict | list):
        return tuple(map(fingerprint, value.values() if isinstance(value, dict) else value))
    return value


def decimal(x: Any) -> str:
    """Unlike str, it has no limit on the length."""
    return str(Integer(x))


class Fields:
    """One object. An error names it and the key, and never shows a value that may be a secret."""

    def __init__(self, entries: Any, place: str) -> None:
        if not isinstance(entries, dict):
            raise ValueError(f"{place} must be an object, in braces")
        self.entries, self.place = entries, place

    def __contains__(self, key: str) -> bool:
        return self.entries.get(key) is not None

    def error(self, key: str, problem: str) -> ValueError:
        return ValueError(f'{self.place}: "{key}" {problem}')

    def _get(self, key: str) -> Any:
        if key not in self:
            raise self.error(key, "is missing")
        return self.entries[key]

    def text(self, key: str, choices: Any = None) -> str:
        if not isinstance(value := self._get(key), str):
            raise self.error(key, "must be text, in quotes")
        if choices and value not in choices:
            raise self.error(key, f"must be one of {', '.join(choices)}, not {brief(value)}")
        return str(value)

    def _integer(self, value: Any, key: str) -> int:
        if isinstance(value, float):
            raise self.error(key, "is a float; write an integer, with all its digits")
        if isinstance(value, str) and len(value) > MAX_DIGITS:
            raise self.error(key, f"is above the limit of {MAX_DIGITS} digits")
        if type(number := parse_integer(value) if isinstance(value, str) else value) is not int:
            raise self.error(key, "must be an integer: decimal digits, or hexadecimal after 0x")
        return number

    def integer(self, key: str) -> int:
        return self._integer(self._get(key), key)

    def _list(self, value: Any, key: str) -> list[Any]:
        if not isinstance(value, list):
            raise self.error(key, "must be a list, in brackets")
        return value

    def items(self, key: str) -> list[Any]:
        return self._list(self._get(key), key)

    def integers(self, key: str) -> list[int]:
        return [self._integer(x, f"{key}[{i}]") for i, x in enumerate(self.items(key))]

    def rows(self, key: str) -> list[list[int]]:
        return [
            [
                self._integer(x, f"{key}[{i}][{j}]")
                for j, x in enumerate(self._list(row, f"{key}[{i}]"))
            ]
            for i, row in enumerate(self.items(key))
        ]
