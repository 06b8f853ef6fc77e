"""Numbers in the headers of stored bytes: seven bits a byte, the lowest first, with the top bit set
if more follow."""

from typing import Any


def number_bytes(x: int) -> bytes:
    groups = [x >> at & 127 for at in range(0, max(1, x.bit_length()), 7)]
    return bytes([*(group | 128 for group in groups[:-1]), groups[-1]])


def as_bytes(data: Any, name: str) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview):
        remedy = "; encode the text first" * isinstance(data, str)
        raise TypeError(f"{name} must be bytes, not {type(data).__name__}{remedy}")
    return bytes(data)


class Header:
    """Reads the start of bytes whose first byte is their format's version."""

    def __init__(self, data: Any, version: int, writer: str) -> None:
        self.rest = memoryview(as_bytes(data, "the data"))
        if (found := self.take(1)[0]) != version:
            raise ValueError(
                f"the data has format version {found}, and this release reads version {version}; "
                f"it is from a later release, or not from {writer}"
            )

    def take(self, count: int) -> bytes:
        if len(self.rest) < count:
            raise ValueError("the data is cut short, inside its header")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return bytes(taken)

    def number(self, most_bits: int = 56) -> int:
        number = 0
        for shift in range(0, most_bits, 7):
            [byte] = self.take(1)
            number |= (byte & 127) << shift
            if byte < 128 and (byte or not shift):
                return number
            if byte < 128:
                break
        raise ValueError("the data is not canonical: a number in its header is too long")

    def body(self, size: int) -> memoryview:
        """What follows the header, which must have this size."""
        if size != len(self.rest):
            problem = "cut short" if size > len(self.rest) else "too long"
            raise ValueError(
                f"the data is {problem}: {len(self.rest)} bytes follow its header, which calls "
                f"for {size}"
            )
        return self.rest
