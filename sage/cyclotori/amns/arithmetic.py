"""The arithmetic of number systems and their extension fields, on a kernel or on Sage.

A value is opaque, and unlike those of fields/arithmetic.py it is not unique.
"""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

from cyclotori.amns import lagrange
from cyclotori.amns.lattice import Lattice, Reduction, spread
from cyclotori.amns.spectral import Spectral
from cyclotori.fields.arithmetic import LONGEST_CALL_NS
from cyclotori.fields.default_field import coordinates, from_coordinates
from cyclotori.support.c_text import initialiser, macros
from cyclotori.support.progress import Progress
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import (
    Call,
    Kernel,
    from_signed_words,
    from_words,
    signed_words,
    to_words,
    word_count,
)

_LANES = {"ifma": 8, "avx2": 4, "portable": 2}


class Arithmetic(ABC):
    backend: str

    @abstractmethod
    def from_coordinates(self, vector: Sequence[int]) -> Any: ...

    @abstractmethod
    def coordinates(self, a: Any) -> list[int]: ...

    @abstractmethod
    def multiply(self, a: Any, b: Any) -> Any: ...

    @abstractmethod
    def add(self, a: Any, b: Any, sign: int) -> Any: ...

    @abstractmethod
    def power(self, a: Any, e: int) -> Any: ...

    def equal(self, a: Any, b: Any) -> bool:
        return self.coordinates(a) == self.coordinates(b)


class OnSage(Arithmetic):
    """Values are elements of a Sage field, so no bound is needed."""

    backend = "sage"

    def __init__(self, field: Any) -> None:
        self._field = field

    def from_coordinates(self, vector: Sequence[int]) -> Any:
        return from_coordinates(self._field, vector)

    def coordinates(self, a: Any) -> list[int]:
        return coordinates(a)

    def multiply(self, a: Any, b: Any) -> Any:
        return a * b

    def add(self, a: Any, b: Any, sign: int) -> Any:
        return a + sign * b

    def power(self, a: Any, e: int) -> Any:
        return a**e


def vector_shape(reduction: Reduction) -> dict[str, Any]:
    """The macros of amns/vectors.h."""
    return {
        "DEGREE": reduction.lattice.n,
        "MODULUS": initialiser(reduction.lattice.modulus[:-1]),
        "PHI_BITS": reduction.phi_log2,
        "CENTRED": int(reduction.is_centred),
    }


def _system_bytes(reduction: Reduction) -> bytes:
    lattice = reduction.lattice
    matrices = lattice.basis.transpose().list() + reduction.negated_inverse.list()
    return signed_words([*matrices, *lattice.encode(reduction.phi**2)])


def _library(name: str, backend: str, shape: dict[str, Any]) -> Any:
    source = f'{macros(shape)}#include "amns/{name}.c"\n'
    flags = (*cpu.COMPILER_FLAGS[backend], "-O2" if name == "spectral" else "-O3")
    return load_library(f"amns-{name}", source, flags, ("gmp", "m"))


class Converter:
    """amns/conversion.c: between residues, and the words of their reduced vectors."""

    def __init__(self, lattice: Lattice, backend: str) -> None:
        self._p, self._n, self.words = lattice.p, lattice.n, word_count(lattice.p)
        self.powers = to_words([lattice.p, *lattice.gamma_powers], self.words)
        places = (
            (entry << 64 * i + 192) // lattice.scale % (1 << 256)
            for entry in lattice.first_inverse_row
            for i in range(self.words)
        )
        tables = self.powers + signed_words(lattice.basis.list()) + to_words(places, 4)
        self._kernel = Kernel(
            _library("conversion", backend, {}), to_words([self._n, self.words]) + tables
        )

    def encode(self, values: Iterable[int], scale: int = 1) -> bytes:
        residues = [x * scale % self._p for x in values]
        count, stored = len(residues), to_words(residues, self.words)
        return Call(self._kernel, "ct_encode", 8 * self._n * count, stored, n=count)()

    def decode(self, vectors: bytes) -> list[int]:
        count = len(vectors) // (8 * self._n)
        call = Call(self._kernel, "ct_decode", 8 * self.words * count, vectors, n=count)
        return from_words(call(), self.words)


class OnKernel(Arithmetic):
    """Values are the bytes of an `element` of amns/entries.h."""

    size: int
    one: bytes
    product_ns: float
    """A generous guess."""

    def _load(self, name: str, backend: str, shape: dict[str, Any], context: bytes) -> None:
        self.backend = backend
        self.kernel = Kernel(_library(name, backend, shape), context)

    def product_call(self, a: bytes, b: bytes, count: int = 1) -> Call:
        return Call(self.kernel, "ct_multiply", self.size, a, b, count)

    def power_call(self, a: bytes, e: int, start: bytes | None = None, bits: int = 0) -> Call:
        """start^(2^bits) a^e; by default a^e."""
        exponent = to_words([e], word_count(max(e, (1 << bits) - 1)))
        pair = (start or self.one) + a
        return Call(self.kernel, "ct_power", self.size, pair, exponent, bits or e.bit_length())

    def multiply(self, a: bytes, b: bytes) -> bytes:
        return self.product_call(a, b)()

    def add(self, a: bytes, b: bytes, sign: int) -> bytes:
        return Call(self.kernel, "ct_add", self.size, a, b, sign)()

    def power(self, a: bytes, e: int) -> bytes:
        step = max(8, int(LONGEST_CALL_NS / self.product_ns))
        lower = range(step * ((e.bit_length() - 1) // step) - step, -1, -step)
        result = self.power_call(a, e >> step * len(lower))()
        if lower:
            with Progress("a power", len(lower), "parts") as progress:
                for at in lower:
                    result = self.power_call(a, e >> at & (1 << step) - 1, result, step)()
                    progress.advance()
        return result


class PrimeKernel(OnKernel):
    """amns/prime.c. A value is a vector for the element times phi, and its number of terms."""

    def __init__(self, reduction: Reduction, additions: int, backend: str) -> None:
        self._reduction, self._lattice = reduction, reduction.lattice
        shape = vector_shape(reduction) | {"TERMS": additions + 1}
        self._load("prime", backend, shape, _system_bytes(reduction))
        self._converter = Converter(self._lattice, backend)
        self._unscale = pow(reduction.phi, -1, self._lattice.p)
        self.size, self.product_ns = 8 * (self._lattice.n + 1), 5 * self._lattice.n**2
        self.one = self.from_coordinates([1])

    def from_coordinates(self, vector: Sequence[int]) -> bytes:
        return self._converter.encode(vector, self._reduction.phi) + to_words([1])

    def coordinates(self, a: bytes) -> list[int]:
        return [self._converter.decode(a[:-8])[0] * self._unscale % self._lattice.p]

    def vector(self, a: bytes) -> list[int]:
        return from_signed_words(a)[:-1]

    def evaluation_call(self, a: bytes, b: bytes) -> Call:
        powers, words = self._converter.powers, self._converter.words
        return Call(self.kernel, "ct_equal_by_evaluation", 8, a + b, powers, words)

    def rounding_call(self, a: bytes, b: bytes, table: bytes) -> Call:
        return Call(self.kernel, "ct_equal_by_rounding", 8, a + b, table)

    def equal(self, a: bytes, b: bytes) -> bool:
        return any(self.evaluation_call(a, b)())


def rounding_table(whole: Lattice, difference: int) -> bytes | None:
    """What ct_equal_by_rounding needs, if doubles suffice for differences up to this size.

    A coordinate is a sum of n products of two rounded numbers, so its error is below
    (n + 3) 2^-53 times the sum of their absolute values.
    """
    inverse = whole.inverse()
    coordinate = difference * max(sum(map(abs, column)) for column in inverse.columns())
    if 2 * (whole.n + 3) * coordinate >= 1 << 53 or max(difference, spread(whole.rows)) >= 1 << 63:
        return None
    doubles = array("d", map(float, inverse.list()))
    return signed_words(whole.basis.transpose().list()) + doubles.tobytes()


class LagrangeKernel(OnKernel):
    """amns/lagrange.c. A value is the Lagrange form of the element over the product's factor."""

    def __init__(self, reduction: Reduction, m: int, alpha: int, lazy: bool, backend: str) -> None:
        self._m, self._q, n = m, reduction.lattice.p, reduction.lattice.n
        self._converter, self._phi = Converter(reduction.lattice, backend), reduction.phi
        self._factor = lagrange.product_factor(reduction, m, lazy)
        self.size, self.product_ns = 16 * m * n, 10 * m * n * (2 * n + m)
        self.one = self._converter.encode([1] * 2 * m, pow(self._factor, -1, self._q))
        shape = vector_shape(reduction) | {"EXTENSION": m, "ALPHA": alpha, "LAZY": int(lazy)}
        self._load("lagrange", backend, shape, _system_bytes(reduction) + self.one)
        # Algorithm 3 needs reduced values, which costs one division by phi.
        self._scale = pow(self._factor, -1, self._q) * (1 if lazy else reduction.phi)

    def from_coordinates(self, vector: Sequence[int]) -> bytes:
        vectors = self._converter.encode(vector, self._scale)
        return Call(self.kernel, "ct_from_coefficients", self.size, vectors)()

    def coordinates(self, a: bytes) -> list[int]:
        vectors = Call(self.kernel, "ct_coefficients", self.size // 2, a)()
        scale = self._factor * self._phi * pow(2 * self._m, -1, self._q)
        return [c * scale % self._q for c in self._converter.decode(vectors)]


class SpectralKernel(OnKernel):
    """amns/spectral.c. A value is the transform of the element's reduced coefficients."""

    def __init__(self, spectral: Spectral, backend: str) -> None:
        self.lattice, self._m = spectral.lattice, spectral.m
        self._converter = Converter(self.lattice, backend)
        n, m = self.lattice.n, self._m
        lanes = min(_LANES[backend], n // 4)
        shape = {"DEGREE": n, "EXTENSION": m, "LANES": lanes}
        self._load("spectral", backend, shape, spectral.context(lanes))
        self.size, self.product_ns = 8 * n * (m + m % 2 + 1), m * n * (20 + m / 2)
        self.one = self.from_coordinates([1] + [0] * (m - 1))

    def from_vectors(self, words: bytes) -> bytes:
        return Call(self.kernel, "ct_from_coefficients", self.size, words)()

    def vectors(self, a: bytes) -> bytes:
        return Call(self.kernel, "ct_coefficients", 8 * self._m * self.lattice.n, a)()

    def from_coordinates(self, vector: Sequence[int]) -> bytes:
        return self.from_vectors(self._converter.encode(vector))

    def coordinates(self, a: bytes) -> list[int]:
        return self._converter.decode(self.vectors(a))
