"""A number system for a given prime, by lattice reduction: the paper's Section 3.3."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from math import gcd, log2
from typing import Any

from fpylll import BKZ, LLL, IntegerMatrix, load_strategies_json
from fpylll.util import ReductionError
from sage.libs.pari import pari
from sage.matrix.constructor import matrix
from sage.modules.free_module_element import vector
from sage.rings.finite_rings.finite_field_constructor import GF
from sage.rings.integer_ring import ZZ

from cyclotori.amns.audit import Bounds, product_weights
from cyclotori.amns.lattice import (
    MAX_DEGREE,
    POLYNOMIALS,
    Lattice,
    Reduction,
    Vector,
    binomial,
    row_times,
    shifts,
    spread,
    text,
    value_at,
)
from cyclotori.support import arguments
from cyclotori.support.progress import Progress

MAX_REDUCED_DEGREE = 128
MAX_BLOCK_SIZE = 40
_BKZ_TOURS = 8
_LAMBDAS = (-1, 1, *(sign * size for size in range(2, 17) for sign in (1, -1)))
_ROOTS_TRIED = 4  # for one polynomial
_LATTICES_TRIED = 16  # for one degree, among those that the volume allows


def _unreduced_rows(p: int, gamma: int, n: int) -> list[list[int]]:
    return [[-pow(gamma, i, p) if i else p, *(int(i == j) for j in range(1, n))] for i in range(n)]


def amns_lattice(p: int, gamma: int, n: int) -> Any:
    r"""
    Return the unreduced basis of the polynomials of degree below `n` that vanish at `\gamma`.

    Its rows are `p` and `X^i - (\gamma^i \bmod p)`, as in El Mrabet and Gama, Section 3.1.

    EXAMPLES::

        sage: from cyclotori import amns_lattice
        sage: amns_lattice(19, 7, 3)
        [ 19   0   0]
        [ -7   1   0]
        [-11   0   1]
    """
    p = arguments.prime(p)
    n = arguments.integer(n, "n", 1, MAX_DEGREE)
    return matrix(ZZ, _unreduced_rows(p, arguments.residue(gamma, "gamma", p), n))


def reduced_lattice(p: int, modulus: Vector, gamma: int, block_size: int | None = None) -> Lattice:
    """The whole lattice, reduced by LLL and then by BKZ if there is a block size."""
    n = len(modulus) - 1
    if n > MAX_REDUCED_DEGREE:
        raise ValueError(f"the degree {n} is above the limit of {MAX_REDUCED_DEGREE} for reduction")
    basis = IntegerMatrix.from_matrix(_unreduced_rows(p, gamma, n))
    try:
        LLL.reduction(basis)
        if block_size and n > 2:
            _bkz(basis, min(block_size, n))
    except (ReductionError, RuntimeError) as error:
        raise ValueError(
            f"fplll could not reduce the lattice of {text(modulus)} ({error}); "
            "try algorithm='LLL', a smaller block_size or another n"
        ) from None
    lattice = Lattice(p, modulus, gamma, tuple(tuple(map(int, row)) for row in basis))
    if any(map(lattice.value, lattice.rows)) or abs(lattice.basis.det()) != p:
        raise ArithmeticError("fplll returned a basis of another lattice")
    return lattice


@cache
def _strategies() -> Any:
    return load_strategies_json(BKZ.DEFAULT_STRATEGY)


def _bkz(basis: Any, block_size: int) -> None:
    lengths = [max(abs(c) for c in row).bit_length() for row in basis]
    is_skewed = max(lengths) - min(lengths) > 10 or max(lengths) > 400 or len(lengths) > 100
    floats = {"float_type": "mpfr", "precision": 2 * max(lengths) + 100} if is_skewed else {}
    options = BKZ.Param(
        block_size,
        strategies=_strategies(),
        max_loops=_BKZ_TOURS,
        flags=BKZ.MAX_LOOPS | BKZ.AUTO_ABORT,
    )
    BKZ.reduction(basis, options, **floats)


def is_invertible(polynomial: Sequence[int], modulus: Vector) -> bool:
    """Whether it is invertible modulo E and every power of two: its resultant is odd."""
    ring = GF(2)["X"]
    return bool(ring(list(polynomial)).gcd(ring(list(modulus))) == 1)


def short_invertible(lattice: Lattice) -> Lattice:
    """The shifts of one short polynomial that is invertible, from a basis of the whole lattice.

    Against Lemma 4, it may be that no row is. Then sums of two rows are tried, and last the sum
    of rows that is 1 modulo 2, which exists since p is odd.
    """
    rows, modulus = lattice.rows, lattice.modulus

    def sums() -> Iterator[Vector]:
        for u, v in islice(combinations(rows, 2), 4 * lattice.n):
            yield tuple(a + b for a, b in zip(u, v))
        chosen = matrix(GF(2), rows).solve_left(vector(GF(2), lattice.n, {0: 1}))
        yield tuple(row_times(list(map(int, chosen)), lattice.basis))

    candidates = [row for row in rows if is_invertible(row, modulus)] or [
        row for row in sums() if is_invertible(row, modulus)
    ]
    best = min((shifts(row, modulus) for row in candidates), key=spread)
    return Lattice(lattice.p, modulus, lattice.gamma, best)


def roots(modulus: Vector, p: int) -> list[int]:
    """The roots of E modulo p, in increasing order."""
    n, lam = len(modulus) - 1, -modulus[0]
    if modulus != binomial(n, lam) or lam % p == 0 or n % p == 0:
        return sorted(int(x.lift()) for x in pari.Polrev(modulus).polrootsmod(p))
    count = gcd(n, p - 1)
    if pow(lam, (p - 1) // count, p) != 1:
        return []
    root, unity = (int(x.lift()) for x in pari.Mod(lam, p).sqrtn(n))
    return sorted(root * pow(unity, k, p) % p for k in range(count))


def has_root_of_order(gamma: int, n: int, m: int, p: int) -> bool:
    """Whether z = gamma^(n/m) has order exactly 2m, given that gamma^n = -1."""
    return all(pow(gamma, 2 * n // r, p) != 1 for r in map(int, ZZ(m).prime_divisors()))


class Search:
    """Tries degrees upwards, and for each the smallest lambda first."""

    def __init__(
        self,
        p: int,
        word: int,
        additions: int,
        block_size: int | None,
        one_polynomial: bool,
        extension: int | None,
        carries: Callable[[Reduction], bool],
    ) -> None:
        self.p, self.word, self.growth = p, word, (additions + 1) ** 2
        self.block_size, self.one_polynomial = block_size, one_polynomial
        self.extension, self.carries = extension, carries

    def _room(self, modulus: Vector) -> float:
        """log2 of the greatest geometric mean of the column sums that could pass."""
        weights = product_weights(modulus)
        return self.word - 1 - log2(self.growth) - sum(map(log2, weights)) / len(weights)

    def _promising_roots(self, modulus: Vector) -> list[int]:
        """The roots of those factors of E that leave room; in degree d that mean is >= p^(1/d)."""
        room = self._room(modulus)
        if log2(self.p) > room * (len(modulus) - 1):
            return []
        factors = [
            list(map(int, f))
            for f, _ in POLYNOMIALS(list(modulus)).factor()
            if log2(self.p) <= room * f.degree()
        ]
        found = roots(modulus, self.p) if factors else []
        if self.extension:
            n = len(modulus) - 1
            found = [x for x in found if has_root_of_order(x, n, self.extension, self.p)]
        return [x for x in found if any(value_at(f, x, self.p) == 0 for f in factors)][
            :_ROOTS_TRIED
        ]

    def _attempt(self, modulus: Vector, gamma: int) -> Reduction | None:
        lattice = reduced_lattice(self.p, modulus, gamma, self.block_size)
        reduction = Reduction(
            short_invertible(lattice) if self.one_polynomial else lattice, self.word
        )
        passes = Bounds(reduction, self.growth).least_rho() is not None
        return reduction if passes and self.carries(reduction) else None

    def run(self, degrees: Sequence[Sequence[Vector]]) -> Reduction | None:
        """`degrees` has the polynomials to try at each degree."""
        with Progress("a search for a number system", unit="lattices") as progress:
            for moduli in degrees:
                pairs = ((e, x) for e in moduli for x in self._promising_roots(e))
                for modulus, gamma in islice(pairs, _LATTICES_TRIED):
                    if reduction := self._attempt(modulus, gamma):
                        return reduction
                    progress.advance()
        return None


def binomials(n: int, lam: int | None, p: int) -> list[Vector]:
    return [binomial(n, value) for value in ([lam] if lam else _LAMBDAS) if value % p]
