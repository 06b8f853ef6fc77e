"""Orders and discrete logarithms, on the bare values of a group."""

from math import isqrt, prod
from random import Random
from typing import Any

from sage.arith.misc import CRT_list
from sage.rings.integer import Integer

from cyclotori.support.progress import Progress

MAX_SEARCH_BITS = 44
"""The longest interval that is searched: 2^21 stored steps, and then at most 2^23."""
_MOST_BABY_STEPS = 1 << 21
_JUMPS = 32


def element_order(group: Any, value: Any, primes: dict[int, int]) -> dict[int, int]:
    """The factored order of a value, given a factored multiple of it."""
    exponents = dict(primes)
    order = prod(prime**exponent for prime, exponent in primes.items())
    for prime in primes:
        while exponents[prime] and group._raise(value, order // prime) == group._arithmetic.one:
            order //= prime
            exponents[prime] -= 1
    return {prime: exponent for prime, exponent in exponents.items() if exponent}


def stride_for(span: int) -> int:
    """How many baby steps to keep, for giant steps that cover this span in all."""
    return min(isqrt(span) + 1, _MOST_BABY_STEPS)


class BabySteps:
    """The first `stride` powers of a base, for any number of searches by giant steps."""

    def __init__(self, group: Any, base: Any, stride: int) -> None:
        self._group, self._base, self.stride = group, base, stride
        # A step is kept by its hash, which is much smaller than it; a match is checked by a power.
        self._steps: dict[int, int] = {}
        self._collided: dict[Any, int] = {}
        multiply, value = group._arithmetic.multiply, group._arithmetic.one
        with Progress("a table of powers", stride) as progress:
            for j in range(stride):
                if self._steps.setdefault(hash(value), j) != j:
                    self._collided.setdefault(value, j)
                value = multiply(value, base)
                progress.advance()
        self._giant = group._invert(value)

    def search(self, target: Any, low: int, high: int) -> int | None:
        """The least x in [low, high] with base^x = target."""
        group, multiply = self._group, self._group._arithmetic.multiply
        value = multiply(target, group._raise(self._base, -low)) if low else target
        with Progress("a logarithm", (high - low) // self.stride + 1) as progress:
            for start in range(low, high + 1, self.stride):
                if (first := self._steps.get(hash(value))) is not None:
                    for j in (first, self._collided.get(value, first)):
                        if group._raise(self._base, j) == value:
                            return start + j if start + j <= high else None
                value = multiply(value, self._giant)
                progress.advance()
        return None


def search(group: Any, base: Any, target: Any, low: int, high: int) -> int | None:
    stride = stride_for(high - low)
    return BabySteps(group, base, stride).search(target, low, high)


def kangaroo(group: Any, base: Any, target: Any, bound: int) -> int | None:
    """The x in [0, bound) with base^x = target, by Pollard's lambda method; the order is prime.

    A tame walk from the middle and a wild one from the target jump alike from equal values, by r/2
    on average, r being the root of the bound. The one behind catches up within about r jumps, and
    then lands on the other's trail with chance 2/r a jump: after 8r jumps, e^-14 is left.
    """
    root, multiply, rng = isqrt(bound) + _JUMPS, group._arithmetic.multiply, Random(0)
    lengths = [rng.randint(1, root) for _ in range(_JUMPS)]
    jumps = [group._raise(base, length) for length in lengths]
    rarity = 1 + root // 4096  # one value in so many is remembered
    walks = [(bound // 2, group._raise(base, bound // 2)), (0, target)]
    trails: list[dict[Any, int]] = [{}, {}]
    with Progress("a logarithm", 8 * root) as progress:
        for _ in range(8 * root):
            for is_wild, (distance, value) in enumerate(walks):
                mark, choice = divmod(hash(value), _JUMPS)
                if mark % rarity == 0:
                    trails[is_wild][value] = distance
                    if value in trails[not is_wild]:
                        x = (trails[0][value] - trails[1][value]) % group._order
                        return x if x < bound else None
                walks[is_wild] = (distance + lengths[choice], multiply(value, jumps[choice]))
            progress.advance()
    return None


def pohlig_hellman(group: Any, base: Any, target: Any, primes: dict[int, int]) -> int:
    """The logarithm of a target that is a power of the base, whose factored order is given."""
    moduli = [prime**exponent for prime, exponent in primes.items()]
    order, residues = prod(moduli), []
    for prime, exponent in primes.items():
        stride = stride_for(prime)
        steps, x = BabySteps(group, group._raise(base, order // prime), stride), 0
        for i in range(exponent):
            rest = group._arithmetic.multiply(target, group._raise(base, -x))
            digit = steps.search(group._raise(rest, order // prime ** (i + 1)), 0, prime - 1)
            assert digit is not None
            x += digit * prime**i
        residues.append(x)
    return int(CRT_list(list(map(Integer, residues)), list(map(Integer, moduli))))
