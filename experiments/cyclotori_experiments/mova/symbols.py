"""Section 4: the laws of the quartic symbol, and Algorithms 1 and 2 as printed."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from sage.all import GF, ZZ, GaussianIntegers, prod

from cyclotori import GaussianArithmetic
from cyclotori.characters import algorithms
from cyclotori.characters.rings import GAUSSIAN, ONE, ZERO, Pair
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("mova", "Section 4")
_RING = GAUSSIAN


@cache
def _prime_factors(beta: Pair) -> list[tuple[Any, int]]:
    """For each prime of beta, with its multiplicity, the image of i in its residue field."""
    found = []
    for prime, power in GaussianIntegers().number_field()(list(beta)).factor():
        a, b = map(ZZ, prime)
        root = (
            GF(a * a + b * b)(-a) / b
            if a and b
            else GF((abs(a + b), 2), "i", modulus=[1, 0, 1]).gen()
        )
        found.append((root, power))
    return found


def by_definition(alpha: Pair, beta: Pair) -> int | None:
    """Definition 3: Euler's criterion at each prime."""
    total = 0
    for i, power in _prime_factors(beta):
        if not (value := (alpha[0] + alpha[1] * i) ** ((i.parent().order() - 1) // 4)):
            return None
        total += power * i.powers(4).index(value)
    return int(total % 4)


def _box(size: int) -> list[Pair]:
    return [(x, y) for x, y in product(range(-size, size + 1), repeat=2) if x or y]


def _primary(size: int) -> list[Pair]:
    return [z for z in _box(size) if (z[0] % 4, z[1] % 4) in ((1, 0), (3, 2))]


def _coprime(alphas: list[Pair], betas: list[Pair]) -> Iterator[tuple[Pair, Pair, int]]:
    for alpha, beta in product(alphas, betas):
        if (t := by_definition(alpha, beta)) is not None:
            yield alpha, beta, t


@SECTION.claim(
    "Theorem 4", "The symbol is periodic and multiplicative, and has its reciprocity laws."
)
def _laws(evidence: Evidence) -> None:
    primary, small = _primary(9 if evidence.quick else 17), _box(3)
    pairs = list(_coprime(small, primary))
    evidence.instances(
        "modularity, by Euler's criterion",
        (((a, b), by_definition((a[0] - b[1], a[1] + b[0]), b) == t) for a, b, t in pairs),
    )
    evidence.instances(
        "multiplicativity",
        (
            ((a, c, b), by_definition(_RING.multiply(a, c), b) == (t + u) % 4)
            for a, b, t in pairs
            for c, _, u in _coprime(small[::9], [b])
        ),
    )
    evidence.instances(
        "reciprocity",
        (
            (
                (a, b),
                by_definition(b, a) == (t + (_RING.norm(a) - 1) * (_RING.norm(b) - 1) // 8) % 4,
            )
            for a, b, t in _coprime(primary, primary)
        ),
    )
    evidence.instances(
        "the symbols of i and of 1 + i",
        (
            (
                (a, b),
                [by_definition(x, (a, b)) for x in ((0, 1), (1, 1))]
                == [(a * a + b * b - 1) // 4 % 4, (a - b - b * b - 1) // 4 % 4],
            )
            for a, b in primary
        ),
    )


@SECTION.claim("Section 4.1", "An element of odd norm has exactly one primary associate.")
def _associates(evidence: Evidence) -> None:
    classes = [z for z in product(range(4), repeat=2) if sum(z) % 2]
    turns = [[_RING.turn((x, y), k) for k in range(4)] for x, y in classes]
    evidence.exact(
        "in each of the 8 odd classes modulo 4",
        all(sum((x % 4, y % 4) in ((1, 0), (3, 2)) for x, y in listed) == 1 for listed in turns),
    )


@SECTION.claim("Section 4.2", "Shifts, swaps and additions divide by (1 + i)^r.")
def _division(evidence: Evidence) -> None:
    a, b, i = ZZ["a, b, i"].gens()
    evidence.identity(
        "(1 + i)((a + b) + (b - a)i) = 2(a + bi), and i^3 (1 + i)^2 = 2",
        [(1 + i) * (a + b + (b - a) * i), i**3 * (1 + i) ** 2],
        [2 * (a + b * i), 2 + 0 * i],
        modulo=[i**2 + 1],
    )
    ramified, divide = GaussianIntegers()([1, 1]), GaussianArithmetic().divide_by_ramified
    evidence.exact(
        "our division undoes (1 + i)^r",
        all(divide(3 * prod([ramified] * r), r) == 3 for r in range(9)),
    )


def _agreement(evidence: Evidence, *names: str) -> None:
    betas = [z for z in _box(5 if evidence.quick else 9) if sum(z) % 2]
    for name in names:
        evidence.instances(
            f"so corrected, {name!r} gives the definition's value, in Python and in C",
            (
                (
                    (a, b),
                    algorithms.ALGORITHMS[name](_RING, a, b)[0]
                    == algorithms.run(_RING, a, b, name)[0]
                    == by_definition(a, b),
                )
                for a, b in product(_box(4), betas)
            ),
        )


@SECTION.claim("Algorithm 1", "It loops while N(alpha) > 1, and returns the symbol.")
def _algorithm_1(evidence: Evidence) -> None:
    alpha, beta = (2, 0), (-1, 2)
    alpha, beta = beta, _RING.split(_RING.reduce(alpha, beta)).primary  # lines 1 to 6
    evidence.misprint(
        "lines 8 and 17 should test N(beta): for alpha = 2 and beta = -1 + 2i the loop starts with "
        "beta = 1, and line 11 gets 0, which has no primary part",
        not (_RING.norm(alpha) > 1 and beta == ONE and _RING.reduce(alpha, beta) == ZERO),
    )
    _agreement(evidence, "basic")


def _algorithm_2_with(line: int, alpha: Pair, beta: Pair) -> int:
    """With that one line as printed."""
    parts, beta = _RING.split(alpha), _RING.split(beta).primary
    alpha, t, is_first = parts.primary, _RING.supplement(parts, beta), True
    while True:
        if _RING.approximate_norm(alpha) < _RING.approximate_norm(beta):
            alpha, beta = beta, alpha
            norm = _RING.approximate_norm if is_first and line == 6 else _RING.norm
            t += (norm(alpha) - 1) * (norm(beta) - 1) // (2 if line == 16 and not is_first else 8)
        if alpha == beta:
            return t % 4
        parts, (m, n) = _RING.split((alpha[0] - beta[0], alpha[1] - beta[1])), beta
        t += (m - n * (line != 12) - n * n - 1) // 4 * parts.power + (
            m * m + n * n - 1
        ) // 4 * parts.unit
        alpha, is_first = parts.primary, False


@SECTION.claim("Algorithm 2", "Damgard and Frandsen's subtractions give the symbol.")
def _algorithm_2(evidence: Evidence) -> None:
    errors = {
        6: ("has approximate norms in the sign", (168, 734), (989, 2400)),
        12: ("omits -n", (1, 2), (-3, 0)),
        16: ("divides by 2 and not by 8", (2, 3), (1, 4)),
    }
    for line, (text, alpha, beta) in errors.items():
        printed, right = _algorithm_2_with(line, alpha, beta), by_definition(alpha, beta)
        evidence.misprint(
            f"line {line} {text}: for alpha = {alpha} and beta = {beta} it gives i^{printed}, "
            f"not i^{right}",
            printed == right or _algorithm_2_with(0, alpha, beta) != right,
        )
    _agreement(evidence, "damgard-frandsen", "damgard-frandsen-approximate", "mixed")
