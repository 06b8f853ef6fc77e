"""Constants as C source."""

from collections.abc import Iterable
from typing import Any


def macros(values: dict[str, Any]) -> str:
    return "".join(f"#define {name} {value}\n" for name, value in values.items())


def initialiser(values: Iterable[Any]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def c_lines(rows: Iterable[str]) -> str:
    """An initialiser with one entry to a line."""
    return "{\n" + "".join(f"    {row},\n" for row in rows) + "}"


def c_words(values: Iterable[int]) -> str:
    return initialiser(f"{int(value):#x}u" for value in values)


def c_integer(x: int, words: int) -> str:
    return c_words(x >> 64 * i & (1 << 64) - 1 for i in range(words))


def c_string(text: str) -> str:
    """All but letters, digits and spaces go in octal, so nothing can end the string."""
    escaped = (chr(b) if b == 32 or bytes([b]).isalnum() else f"\\{b:03o}" for b in text.encode())
    return f'"{"".join(escaped)}"'
