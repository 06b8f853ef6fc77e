"""The bytes of an element of F_{p^12} in each library."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Layout(NamedTuple):
    order: tuple[int, ...]
    endian: Literal["big", "little"]

    def write(self, coefficients: Sequence[int], size: int) -> bytes:
        return b"".join(int(coefficients[at]).to_bytes(size, self.endian) for at in self.order)

    def read(self, data: bytes, size: int) -> list[int]:
        starts = (self.order.index(at) * size for at in range(12))
        return [int.from_bytes(data[start : start + size], self.endian) for start in starts]


LAYOUTS = {
    "gnark": Layout(tuple(range(11, -1, -1)), "big"),
    "arkworks": Layout(tuple(range(12)), "little"),
    "blst": Layout((0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11), "big"),
    "cfrg": Layout(tuple(range(12)), "big"),
}
