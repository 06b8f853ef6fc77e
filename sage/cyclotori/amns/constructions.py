"""The ways to generate a number system: their arguments, their loops and their refusals."""

from collections.abc import Iterator
from itertools import islice
from math import log2
from random import Random
from typing import Any

from cyclotori.amns import extension, free_prime, given_prime, spectral
from cyclotori.amns.audit import Bounds, product_weights
from cyclotori.amns.lattice import (
    MAX_DEGREE,
    MAX_WORD,
    Reduction,
    Vector,
    binomial,
    monic,
    text,
)
from cyclotori.support import arguments

MAX_ADDITIONS = 1 << 30
MAX_LAMBDA = 1 << 32
_PRIMES_TRIED = 8  # by resultant, for one degree
_EXTRA_DEGREES = 24  # tried past the least that the volume allows


def odd_prime(p: Any) -> int:
    if (p := arguments.prime(p)) == 2:
        raise ValueError("p must be odd, since phi is a power of two")
    return p


def checked_lambda(lam: Any) -> int:
    if (lam := arguments.integer(lam, "lam", -MAX_LAMBDA, MAX_LAMBDA)) == 0:
        raise ValueError("lam must not be 0, since X^n has no root but 0")
    return lam


def checked_additions(additions: Any) -> int:
    return arguments.integer(additions, "additions", 0, MAX_ADDITIONS)


def _block_size(algorithm: Any, block_size: Any) -> int | None:
    if arguments.choice(algorithm, "the algorithm", ("LLL", "BKZ")) == "BKZ":
        size = 20 if block_size is None else block_size
        return arguments.integer(size, "block_size", 2, given_prime.MAX_BLOCK_SIZE)
    if block_size is not None:
        raise ValueError("block_size is an option of BKZ; pass algorithm='BKZ' too")
    return None


def _moduli(
    p: int, n: Any, lam: Any, polynomial: Any, m: int | None, word: int
) -> list[list[Vector]]:
    """The polynomials E to try, degree by degree."""
    if polynomial is not None:
        if n is not None or lam is not None:
            raise ValueError("give either E, or n and lam")
        return [[monic(polynomial)]]
    lam = None if lam is None else checked_lambda(lam)
    if m:
        if lam not in (None, -1):
            raise ValueError(f"an extension needs lam = -1, not {lam}")
        lam = -1
    if n is not None:
        degrees = [arguments.integer(n, "n", 2, given_prime.MAX_REDUCED_DEGREE)]
    else:
        least = max(2, -(-p.bit_length() // word))
        most = given_prime.MAX_REDUCED_DEGREE
        degrees = list(range(least, 1 + (most if lam else min(most, 2 * least + _EXTRA_DEGREES))))
    if m and n is not None and n % m:
        raise ValueError(f"an extension of degree {m} needs a multiple of it for n, not {n}")
    return [given_prime.binomials(k, lam, p) for k in degrees if not m or k % m == 0]


def for_prime(
    p: Any,
    n: Any,
    lam: Any,
    polynomial: Any,
    word: Any,
    additions: int,
    algorithm: Any,
    block_size: Any,
    form: Any,
    m: Any,
) -> Reduction:
    p, word = odd_prime(p), arguments.integer(word, "word", 2, MAX_WORD)
    block_size = _block_size(algorithm, block_size)
    one_polynomial = arguments.choice(form, "the form", ("basis", "polynomial")) == "polynomial"
    if m is not None:
        m = arguments.integer(m, "extension", 2, extension.MAX_EXTENSION)
        if (p - 1) % (2 * m):
            raise ValueError(
                f"an extension of degree {m} needs p = 1 modulo {2 * m}, and p is {p % (2 * m)}; "
                f"take another prime, as AMNS.for_extension({m}, bits) does"
            )
    degrees = _moduli(p, n, lam, polynomial, m, word)
    moduli = [modulus for listed in degrees for modulus in listed]
    if len(degrees) == 1 and not any(given_prime.roots(modulus, p) for modulus in moduli):
        which = text(moduli[0]) if len(moduli) == 1 else "X^n - lam, for any small lam,"
        raise ValueError(
            f"{which} has no root modulo p; choose another n or lam, or leave them out"
        )

    def carries(reduction: Reduction) -> bool:
        return not m or not extension.obstacle(reduction, m, extension.choose_alpha(p, m), "paper")

    search = given_prime.Search(p, word, additions, block_size, one_polynomial, m, carries)
    if reduction := search.run(degrees):
        return reduction
    last = len(moduli[-1]) - 1 if moduli else given_prime.MAX_REDUCED_DEGREE
    tried = f"degree {last}" if len(degrees) == 1 else f"degree up to {last}"
    remedy = "raise n or word" + (", or lower additions" if additions else "")
    if m or lam == -1:
        remedy += "; X^n + 1 spreads p over phi(2k) coefficients only where 2k divides p - 1"
    raise ValueError(
        f"words of {word} bits cannot hold a prime of {p.bit_length()} bits in any system tried, "
        f"of {tried}; {remedy}"
    )


def _fits(modulus: Vector, bits: int, word: int, growth: int) -> bool:
    """Whether a typical random polynomial leaves room, to within a bit."""
    spread = free_prime.coefficient_bits(modulus, bits) + log2(len(modulus) - 1) - 1
    return spread + log2(2 * max(product_weights(modulus)) * growth) <= word


def _checked_bits(bits: Any) -> int:
    return arguments.integer(bits, "bits", 3, arguments.MAX_Q_BITS)


def from_resultant(n: Any, bits: Any, lam: Any, word: Any, additions: int, seed: Any) -> Reduction:
    n, bits = arguments.integer(n, "n", 2, MAX_DEGREE), _checked_bits(bits)
    word, growth = arguments.integer(word, "word", 2, MAX_WORD), (additions + 1) ** 2
    modulus, rng = binomial(n, checked_lambda(lam)), Random(arguments.search_seed(seed))
    drawn = 0
    if _fits(modulus, bits, word, growth):
        for lattice in islice(free_prime.draw_lattices(modulus, bits, rng), _PRIMES_TRIED):
            drawn += 1
            if Bounds(reduction := Reduction(lattice, word), growth).least_rho():
                return reduction
        if not drawn:
            raise ValueError(
                f"no resultant with {text(modulus)} was a prime of {bits} bits; "
                "raise bits or lower n"
            )
    larger = (
        k for k in range(n + 1, MAX_DEGREE + 1) if _fits(binomial(k, lam), bits, word - 2, growth)
    )
    remedy = f"n = {k} would do, or raise word" if (k := next(larger, None)) else "raise word"
    raise ValueError(
        f"words of {word} bits cannot hold a prime of {bits} bits in degree {n}; {remedy}"
    )


def _degrees(m: int, bits: int, method: str) -> Iterator[int]:
    """The degrees, least first, at which the method may be exact."""
    if method != "float":
        yield from (n for n in range(m, MAX_DEGREE + 1, m) if _fits(binomial(n, -1), bits, 64, 1))
        return
    for n in (
        1 << k for k in range(spectral.LEAST_DEGREE.bit_length() - 1, MAX_DEGREE.bit_length())
    ):
        size = 2 ** min(64, (bits - 0.5) / n)
        if all(condition.ok for condition in spectral.rounding_conditions(n, m, 3, size, size)):
            yield n


def for_extension(m: Any, bits: Any, method: Any, seed: Any) -> tuple[Reduction, str]:
    m, bits = arguments.integer(m, "m", 2, extension.MAX_EXTENSION), _checked_bits(bits)
    known = extension.METHODS
    methods = known if method is None else [arguments.choice(method, "the method", known)]
    rng, divisor = Random(arguments.search_seed(seed)), extension.binomial_divisor(m)
    is_too_short = False
    for name in methods:
        shape = free_prime.flat if name == "float" else free_prime.uniform
        for n in _degrees(m, bits, name):
            drawn = free_prime.draw_lattices(binomial(n, -1), bits, rng, shape, divisor)
            is_too_short = True
            for lattice in islice(drawn, _PRIMES_TRIED):
                is_too_short = False
                reduction, alpha = Reduction(lattice, 64), extension.choose_alpha(lattice.p, m)
                if Bounds(reduction).least_rho() and not extension.obstacle(
                    reduction, m, alpha, name
                ):
                    return reduction, name
            if is_too_short:
                break
    if is_too_short:
        raise ValueError(
            f"no resultant was a prime of {bits} bits that suits degree {m}; raise bits"
        )
    raise ValueError(
        f"words of 64 bits cannot hold a prime of {bits} bits in degree {MAX_DEGREE} or less, for "
        f"an extension of degree {m} by {' or '.join(map(repr, methods))}; lower bits"
    )
