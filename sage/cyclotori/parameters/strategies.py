"""The ways to find primes q and l with l dividing Phi_n(q). Each is cut into short tasks, and a
task's result depends on nothing but its seed and its number."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from math import ceil, floor, gcd, lcm, log2, prod
from random import Random
from typing import Any

from sage.arith.misc import crt
from sage.misc.functional import cyclotomic_polynomial

from cyclotori.parameters.sieve import Segment, cyclotomic_roots, sieve
from cyclotori.parameters.stripping import strip_by_curves, without_small_primes
from cyclotori.support.factoring import is_prime, partial_factorization

L_FIRST_MARGIN = 6  # bits by which l may exceed q; each halves the chance that an l has a q
Pair = tuple[int, int]


@dataclass(frozen=True)
class Goal:
    """q has q_bits bits and one of the residues; l has from shortest to longest bits."""

    n: int
    q_bits: int
    shortest: int
    longest: int
    residues: tuple[int, ...]
    modulus: int

    @cached_property
    def cyclotomic(self) -> Any:
        return cyclotomic_polynomial(self.n)

    @property
    def low(self) -> int:
        return 1 << self.q_bits - 1

    @cached_property
    def odd_classes(self) -> tuple[list[int], int]:
        modulus = lcm(2, self.modulus)
        return [
            r for base in self.residues for r in range(base, modulus, self.modulus) if r % 2
        ], modulus

    @cached_property
    def room(self) -> float:
        """How many bits l can have, beside the factors that q's class forces on Phi_n(q)."""
        classes, modulus = self.odd_classes
        forced = min((gcd(int(self.cyclotomic(r)), modulus) for r in classes), default=1)
        return log2(int(self.cyclotomic(2 * self.low - 1))) - log2(forced)

    def is_q(self, q: int) -> bool:
        return q.bit_length() == self.q_bits and q % self.modulus in self.residues and is_prime(q)

    def is_l(self, l: int | None) -> bool:
        return bool(
            l and self.shortest <= l.bit_length() <= self.longest and self.n % l and is_prime(l)
        )

    def some_l_fits(self) -> bool:
        """Whether a prime of the right length can divide Phi_n(q) for a q of this class."""
        step = lcm(2, self.n)
        first = -(-((1 << self.shortest - 1) - 1) // step) * step + 1
        return self.longest > 24 or any(
            self.modulus % l or any(self.cyclotomic(r) % l == 0 for r in self.residues)
            for l in filter(is_prime, range(first, 1 << self.longest, step))
        )

    def split_prime(self, bits: int, rng: Random) -> int | None:
        """One try at a prime of this length modulo which Phi_n splits."""
        step = lcm(2, self.n)
        p = rng.randrange(1 << bits - 1, 1 << bits) // step * step + 1
        return p if p.bit_length() == bits and is_prime(p) else None


class Strategy(ABC):
    tasks: int | None = None
    """Their number, if it is finite."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    @abstractmethod
    def run(self, seed: str, index: int) -> list[Pair]: ...


def _shuffled(seed: str, index: int, size: int) -> int:
    """A permutation of range(size) that follows the seed, and needs no memory."""
    rng = Random(seed)
    stride = next(s for s in count(rng.randrange(size)) if gcd(s, size) == 1)
    return (rng.randrange(size) + stride * index) % size


class Listing(Strategy):
    """Every q of a small class, with Phi_n(q) factored, so that a failure is definite."""

    MOST_BITS = 16
    _PER_TASK = 32

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self._size = (goal.low // goal.modulus + 1) * len(goal.residues)
        self.tasks = -(-self._size // self._PER_TASK)

    def run(self, seed: str, index: int) -> list[Pair]:
        goal, found = self.goal, []
        for place in range(self._size)[index * self._PER_TASK :][: self._PER_TASK]:
            k, which = divmod(_shuffled(seed, place, self._size), len(goal.residues))
            if goal.is_q(
                q := goal.low + (goal.residues[which] - goal.low) % goal.modulus + k * goal.modulus
            ):
                primes, rest = partial_factorization(int(goal.cyclotomic(q)))
                chosen = sorted(filter(goal.is_l, primes), reverse=True)
                found += [(q, l) for l in (chosen if goal.shortest > 1 else chosen[: rest == 1])]
        return found


class _Draws(Strategy):
    """A task is some attempts, and ends at its first set."""

    @abstractmethod
    def attempts(self, rng: Random) -> Iterator[Pair | None]: ...

    def budget(self) -> int:
        return max(
            1,
            min(
                20_000,
                10**11 // max(self.goal.q_bits, int(self.goal.room) // 2) ** 2 // self.goal.q_bits,
            ),
        )

    def run(self, seed: str, index: int) -> list[Pair]:
        attempts = islice(self.attempts(Random(f"{seed}/{index}")), self.budget())
        return list(islice(filter(None, attempts), 1))


class LFirst(_Draws):
    """Draw l, then look for q among the roots of Phi_n modulo l (Stam and Lenstra, 2.41)."""

    def budget(self) -> int:
        """Enough that the search for l is not most of a task."""
        return max(super().budget(), 2 * min(self.goal.longest, self.goal.q_bits))

    def attempts(self, rng: Random) -> Iterator[Pair | None]:
        goal = self.goal
        longest = min(goal.longest, goal.q_bits + L_FIRST_MARGIN, int(goal.room) + 1)
        low, high, tries = goal.low, 2 * goal.low, goal.q_bits**2
        while True:
            l = goal.split_prime(rng.randint(max(2, goal.shortest), longest), rng)
            yield None
            for r in cyclotomic_roots(goal.n, l) if l else ():
                assert l
                start = rng.randrange(low, high) if high > l * tries else low
                for q in islice(range(start + (r - start) % l, high, l), tries):
                    yield (q, l) if goal.is_q(q) else None


class QFirst(_Draws):
    """Draw q, and divide the small primes out of Phi_n(q) (Lenstra, Section 3.1)."""

    def attempts(self, rng: Random) -> Iterator[Pair | None]:
        goal = self.goal
        while True:
            q = rng.randrange(goal.low, 2 * goal.low)
            q += rng.choice(goal.residues) - q % goal.modulus
            l = without_small_primes(goal.cyclotomic(q), goal.n) if goal.is_q(q) else 0
            yield (q, l) if goal.is_l(l) else None


class Curves(Strategy):
    """van Dijk et al., Section 5.5: draw a prime p a little shorter than q, take q of order n
    modulo p, and strip Phi_n(q)/p by the elliptic curve method."""

    _CANDIDATES = 32
    _EFFORT = 10_000
    _MOST_DRAWS = 100_000

    def run(self, seed: str, index: int) -> list[Pair]:
        goal, rng = self.goal, Random(f"{seed}/{index}")
        bits = min(goal.q_bits - 2 - (goal.q_bits > 32), int(goal.room - goal.longest) - 16)
        bits = max(bits, goal.n.bit_length() + 8)

        def candidates() -> Iterator[Pair]:
            for p in filter(None, (goal.split_prime(bits, rng) for _ in range(self._MOST_DRAWS))):
                start = (
                    rng.randrange(goal.low, 2 * goal.low) if bits < goal.q_bits - 3 else goal.low
                )
                for r in cyclotomic_roots(goal.n, p):
                    near = islice(range(start + (r - start) % p, 2 * goal.low, p), 8)
                    yield from ((q, p) for q in near if goal.is_q(q))

        found = []
        for q, p in islice(candidates(), self._CANDIDATES):
            rest = without_small_primes(goal.cyclotomic(q) // p, goal.n)
            if goal.is_l(
                l := strip_by_curves(rest, goal.shortest, goal.longest, self._EFFORT, rng) or 0
            ):
                found.append((q, l))
        return found


class Sieve(Strategy):
    """Sieve for the q whose Phi_n(q) has the most in small primes.

    A long q is confined to a root modulo a random prime, which is then one more known factor. If
    the sieve's primes can seldom make up the cofactor, the best places go on to elliptic curves.
    """

    BOUND_BITS = range(16, 27, 2)
    _FACTORS = 4.4  # the sieve alone strips up to this many times the bits of its bound
    _MOST_LENGTH_BITS = 24
    _LEAST_SIEVED_BITS = 24
    _EFFORT = 200_000
    _SLACK = 2  # for the rounding of logarithms

    def __init__(self, goal: Goal, extra_bits: int = 0) -> None:
        super().__init__(goal)
        self._classes, self._step = goal.odd_classes
        spare = goal.q_bits - 1 - self._step.bit_length() - self._MOST_LENGTH_BITS
        self._forced_bits = min(spare, int(goal.room - goal.longest) - self._LEAST_SIEVED_BITS)
        self._forced_bits *= self._forced_bits >= goal.n.bit_length() + 10
        self.excess = goal.room - goal.longest - self._forced_bits
        """The bits that the sieve and the curves have to strip."""
        enough = (bits for bits in self.BOUND_BITS if self.excess <= self._FACTORS * bits)
        self.bound_bits = next(enough, self.BOUND_BITS[-1]) + extra_bits
        self._uses_curves = self.excess > self._FACTORS * self.bound_bits
        self._length = 1 << min(self._MOST_LENGTH_BITS, self.bound_bits)
        if not self._forced_bits:
            self.tasks = len(self._classes) * -(-goal.low // (self._step * self._length))

    def _progression(self, seed: str, index: int, rng: Random) -> tuple[int, int, int]:
        """Its first q, its step, and the prime that it forces."""
        low, step = self.goal.low, self._step
        if self.tasks:
            segment, which = divmod(_shuffled(seed, index, self.tasks), len(self._classes))
            return (
                low + (self._classes[which] - low) % step + segment * step * self._length,
                step,
                1,
            )
        draws = (self.goal.split_prime(self._forced_bits, rng) for _ in count())
        p = next(p for p in draws if p and step % p)
        residue = int(
            crt(rng.choice(self._classes), rng.choice(cyclotomic_roots(self.goal.n, p)), step, p)
        )
        start = low + rng.randrange(max(1, low - step * p * self._length))
        return start + (residue - start) % (step * p), step * p, p

    def run(self, seed: str, index: int) -> list[Pair]:
        goal, rng = self.goal, Random(f"{seed}/{index}")
        first, step, forced = self._progression(seed, index, rng)
        length = min(self._length, -((first - 2 * goal.low) // step))
        if length <= 0:
            return []
        known = gcd(int(goal.cyclotomic(first)), step)  # divides every place, and is not sieved
        least, most = (
            log2(int(goal.cyclotomic(q)) // known) for q in (first, first + step * length)
        )
        lowest = 1 if self._uses_curves else max(1, floor(least - goal.longest) - self._SLACK)
        highest = min(255, ceil(most - goal.shortest) + 1 + self._SLACK)
        kept = 2 * goal.q_bits if self._uses_curves else max(4, min(4096, 10**11 // int(most) ** 3))
        segment, found = Segment(first, step, length, lowest, max(lowest, highest), kept), []
        for q, primes in sieve(goal.n, 1 << self.bound_bits, segment):
            if not goal.is_q(q):
                continue
            rest = int(goal.cyclotomic(q)) // forced
            while (common := gcd(rest, goal.n * self._step * prod(primes))) > 1:
                rest //= common
            l = (
                strip_by_curves(rest, goal.shortest, goal.longest, self._EFFORT, rng)
                if self._uses_curves
                else rest
            )
            if l and goal.is_l(l):
                found.append((q, l))
        return found
