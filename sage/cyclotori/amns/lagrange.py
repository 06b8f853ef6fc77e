"""Lagrange form and Algorithm 3, exactly, with their bounds: the paper's Section 2.3.

E is X^n + 1 and m divides n. With z = X^(n/m), a polynomial in Y is kept as its values at z^0,
..., z^(2m-1). The kernel is amns/lagrange.c.
"""

from collections.abc import Sequence

from cyclotori.amns.audit import Audit, Bounds, Condition, word_bits
from cyclotori.amns.lattice import Reduction

Vectors = Sequence[Sequence[int]]


def is_power_of_two(m: int) -> bool:
    return m & (m - 1) == 0


def shift(u: Sequence[int], e: int) -> list[int]:
    """Lemma 2: X^e u modulo X^n + 1, for any integer e."""
    n = len(u)
    sign, j = -1 if e // n % 2 else 1, e % n
    return [-sign * c for c in u[n - j :]] + [sign * c for c in u[: n - j]]


def dft(vectors: Vectors, e: int) -> list[list[int]]:
    """Entry i is the sum of X^(eij) vectors[j]."""
    return [
        [sum(column) for column in zip(*(shift(u, e * i * j) for j, u in enumerate(vectors)))]
        for i in range(len(vectors))
    ]


def fft(vectors: Vectors, e: int) -> list[list[int]]:
    """The same, for a power of two that is the order of X^e."""
    if len(vectors) == 1:
        return [list(vectors[0])]
    even, odd = fft(vectors[::2], 2 * e), fft(vectors[1::2], 2 * e)
    return [
        [a + b for a, b in zip(u, shift(v, e * i))]
        for i, (u, v) in enumerate(zip(even * 2, odd * 2))
    ]


def transform(vectors: Vectors, e: int) -> list[list[int]]:
    return (fft if is_power_of_two(len(vectors)) else dft)(vectors, e)


def evaluate(coefficients: Vectors) -> list[list[int]]:
    """The 2m values of a polynomial with m coefficients."""
    m, n = len(coefficients), len(coefficients[0])
    return transform([*coefficients, *[[0] * n] * m], n // m)


def algorithm_3(reduction: Reduction, alpha: int, u: Vectors, v: Vectors) -> list[list[int]]:
    """The Lagrange form of (2m/phi^3) UV modulo Y^m - alpha."""
    m = len(u) // 2
    products = [reduction.product(a, b) for a, b in zip(u, v)]
    a = transform(products, -(reduction.lattice.n // m))
    b = [reduction.reduce([x + alpha * y for x, y in zip(a[j], a[j + m])]) for j in range(m)]
    return [reduction.reduce(value) for value in evaluate(b)]


def product_factor(reduction: Reduction, m: int, is_lazy: bool) -> int:
    """A kernel's product of U and V is UV times this, modulo q."""
    q = reduction.lattice.p
    gain = 1 if is_lazy and is_power_of_two(m) else 2 * m
    return gain * pow(reduction.phi, -1 if is_lazy else -3, q) % q


def audit_lagrange(reduction: Reduction, m: int, alpha: int, is_lazy: bool) -> Audit:
    """The bounds of lagrange.c, for a rho of its own.

    The lazy product reduces only the m folded coefficients. For a power of two the transforms are
    exact modulo X^n + 1, so those are the schoolbook's. Otherwise they are right only at gamma,
    and are bounded term by term: 2m products of values, each value a sum of m reduced vectors.
    A sum times the constant 1 is within either bound.
    """
    fold, word = 1 + abs(alpha), max(64, word_bits(reduction.phi_log2))
    growth = 1 + abs(alpha) * (m - 1) if is_power_of_two(m) else 2 * m**3 * fold
    bounds = Bounds(reduction, growth if is_lazy else 1)
    rho = bounds.chosen_rho()
    product = bounds.condition(rho)
    conditions = [
        product,
        Condition(f"a sum of 2m vectors fits {word} bits", 2 * m * (rho - 1), 1 << word - 1),
        Condition(f"c + QB fits {2 * word} bits", product.worst, 1 << 2 * word - 1),
    ]
    if not is_lazy:
        worst = 2 * m * fold * (rho - 1) + bounds.quotient_term()
        conditions.append(Condition("line 3 is below rho again", worst, rho * reduction.phi))
    elif is_power_of_two(m):
        worst = 2 * m * growth * reduction.lattice.n * (rho - 1) ** 2
        conditions.append(Condition(f"2m c fits {2 * word} bits", worst, 1 << 2 * word - 1))
    return Audit(conditions)
