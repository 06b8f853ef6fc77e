"""What a search is asked for, and the phases of tasks that answer it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, lru_cache
from inspect import signature
from json import loads
from math import gcd, log2
from typing import Any

from sage.functions.transcendental import dickman_rho
from sage.rings.integer import Integer

from cyclotori.amns import constructions
from cyclotori.amns.given_prime import MAX_REDUCED_DEGREE
from cyclotori.amns.system import AMNS
from cyclotori.fields.backends import has_tower
from cyclotori.fields.default_field import is_primitive
from cyclotori.parameters.files import Record, record_of, torus_record
from cyclotori.parameters.strategies import (
    L_FIRST_MARGIN,
    Curves,
    Goal,
    LFirst,
    Listing,
    QFirst,
    Sieve,
    Strategy,
)
from cyclotori.parameters.stripping import TRIAL_BOUND
from cyclotori.support import arguments
from cyclotori.support.documents import decimal
from cyclotori.support.factoring import is_prime

METHODS = ("l-first", "q-first", "ecm", "sieve")
_ANY_LENGTH = (1, arguments.MAX_FIELD_BITS)
_MOST_MODULUS = 1 << 20
_MOST_CANDIDATES = 10**8
_MOST_TRIED_EXCESS = 24  # bits of cofactor, past which the sieve beats trial division
_MOST_STRIPPED_BITS = 340  # by the sieve and curves together: days for one set
_MOST_SIEVED_ROOM = 4096

Classes = tuple[tuple[int, ...], int]
"""Residues, and their modulus."""

_TUNED_CLASSES: dict[int, Classes] = {2: ((3,), 4), 6: ((2, 5), 9)}


class Request(ABC):
    """Its phases run in order. `options` is JSON from which `make_request` builds it again."""

    options: dict[str, Any]

    @abstractmethod
    def phases(self) -> Sequence[int | None]:
        """The number of tasks in each; None if a phase goes on until it only repeats itself."""

    @abstractmethod
    def run(self, seed: str, phase: int, index: int) -> list[Record]: ...

    @abstractmethod
    def shortfall(self, found: int) -> str:
        """Why the phases gave no more sets than this."""


def primitive_classes(prime: int) -> Classes:
    return tuple(r for r in range(1, prime) if is_primitive(r, prime)), prime


def _lengths(l_bits: Any) -> tuple[int, int]:
    if l_bits is None:
        return _ANY_LENGTH
    pair = (
        arguments.sequence(l_bits, "l_bits", 2)
        if isinstance(l_bits, tuple | list)
        else [l_bits] * 2
    )
    shortest, longest = (arguments.integer(b, "l_bits", 2, arguments.MAX_FIELD_BITS) for b in pair)
    if shortest > longest:
        raise ValueError(f"l_bits = ({shortest}, {longest}) is empty; give the smaller size first")
    return shortest, longest


def _congruence(value: Any) -> Classes:
    given, modulus = arguments.sequence(value, "congruence, a pair (residue, modulus),", 2)
    modulus = arguments.integer(modulus, "the modulus", 1, _MOST_MODULUS)
    listed = given if isinstance(given, list | tuple) and given else [given]
    residues = sorted({arguments.residue(r, "the residue", modulus) for r in listed})
    for residue in residues:
        if gcd(residue, modulus) > 1:
            raise ValueError(
                f"no large prime is {residue} mod {modulus}: they have a common factor"
            )
    return tuple(residues), modulus


class TorusRequest(Request):
    def __init__(
        self, n: Any, q_bits: Any, l_bits: Any = None, congruence: Any = None, method: Any = None
    ) -> None:
        self._n = n = arguments.integer(n, "n", 1, arguments.MAX_DEGREE)
        q_bits = arguments.integer(q_bits, "q_bits", 2, arguments.MAX_Q_BITS)
        arguments.check_field_size(n, q_bits)
        self._method = method and arguments.choice(method, "the method", METHODS)
        lengths, given = _lengths(l_bits), None if congruence is None else _congruence(congruence)
        tuned = [_TUNED_CLASSES[n]] if n in _TUNED_CLASSES else []
        tuned += [primitive_classes(n + 1)] if n > 2 and is_prime(n + 1) else []
        if n == 30:  # past one word, only the tower is tuned
            tuned.insert(q_bits <= 64, (tuple(filter(has_tower, range(99))), 99))
        classes = [given] if given else [*tuned, ((0,), 1)]
        self._goals = [Goal(n, q_bits, *lengths, *listed) for listed in classes]
        self.options = {
            "kind": "torus",
            "n": n,
            "q_bits": q_bits,
            "l_bits": None if l_bits is None else list(lengths),
            "congruence": given and [list(given[0]), given[1]],
            "method": self._method,
        }

    def _fastest(self, goal: Goal) -> str:
        if goal.longest >= goal.room - log2(TRIAL_BOUND) > goal.q_bits or goal.shortest == 1:
            return "q-first"
        if goal.shortest <= goal.q_bits + L_FIRST_MARGIN:
            return "l-first"
        is_near = goal.room - goal.longest <= _MOST_TRIED_EXCESS
        return "q-first" if is_near or goal.room > _MOST_SIEVED_ROOM else "sieve"

    def _strategies(self, goal: Goal) -> list[Strategy]:
        if (1 << goal.q_bits) // goal.modulus <= 1 << Listing.MOST_BITS:
            return [Listing(goal)]
        if goal.shortest - 1 >= goal.room or not goal.some_l_fits():
            return []
        method, excess = self._method or self._fastest(goal), max(0, goal.room - goal.longest)
        if method == "l-first":
            if goal.shortest > goal.q_bits + L_FIRST_MARGIN or goal.shortest == 1:
                raise ValueError("the method 'l-first' needs l_bits no greater than about q_bits")
            return [LFirst(goal)]
        if method == "q-first":
            is_hopeless = dickman_rho(excess / log2(TRIAL_BOUND)) * _MOST_CANDIDATES < min(
                goal.longest, goal.room
            )
        elif goal.room > _MOST_SIEVED_ROOM:
            raise ValueError(
                f"the method {method!r} has a limit of {_MOST_SIEVED_ROOM} bits on Phi_n(q)"
            )
        else:
            is_hopeless = Sieve(goal).excess > _MOST_STRIPPED_BITS
        if is_hopeless:
            raise ValueError(
                f"an l of {goal.longest} bits would leave a cofactor of {excess:.0f} bits, "
                "which the "
                f"method {method!r} almost never finds; ask for an l no longer than q, for one of "
                f"nearly {goal.room:.0f} bits, or leave l_bits out"
            )
        if method != "sieve":
            return [QFirst(goal) if method == "q-first" else Curves(goal)]
        extras = range(0, Sieve.BOUND_BITS.stop - Sieve(goal).bound_bits, Sieve.BOUND_BITS.step)
        return [*(Sieve(goal, extra) for extra in extras), Curves(goal)]

    @cached_property
    def _phases(self) -> list[Strategy]:
        return [strategy for goal in self._goals for strategy in self._strategies(goal)]

    def phases(self) -> list[int | None]:
        return [strategy.tasks for strategy in self._phases]

    def run(self, seed: str, phase: int, index: int) -> list[Record]:
        return [
            torus_record(self._n, q, l)
            for q, l in self._phases[phase].run(f"{seed}/{phase}", index)
        ]

    def shortfall(self, found: int) -> str:
        goal, n = self._goals[-1], self._n
        upper = (
            " or more"
            if goal.longest == _ANY_LENGTH[1]
            else f" to {goal.longest}" * (goal.longest > goal.shortest)
        )
        size = f" of {goal.shortest}{upper} bits" * (goal.shortest > 1)
        where = f"in Phi_{n}(q) for a prime q of {goal.q_bits} bits" + " in that class" * bool(
            self.options["congruence"]
        )
        if not found:
            most = int(goal.cyclotomic(2 * goal.low - 1)).bit_length()
            return f"there is no prime l{size} {where}; Phi_{n}(q) has at most {most} bits"
        how = "it has tried every q" if self._phases[-1].tasks else "it now only repeats them"
        return f"the search finds only {found} sets with a prime l{size} {where}: {how}"


class SystemRequest(Request):
    """By lattice, one system of each degree from the least; by resultant, a new prime for each."""

    def __init__(
        self,
        prime: Any = None,
        n: Any = None,
        bits: Any = None,
        lam: Any = None,
        word: Any = None,
        additions: Any = None,
        algorithm: Any = None,
        block_size: Any = None,
        extension: Any = None,
    ) -> None:
        numbers = {
            "n": n,
            "bits": bits,
            "lam": lam,
            "word": word,
            "additions": additions,
            "block_size": block_size,
            "extension": extension,
        }
        self._given: dict[str, Any] = {
            name: arguments.integer(x, name) for name, x in numbers.items() if x is not None
        }
        if algorithm is not None:
            self._given["algorithm"] = arguments.choice(algorithm, "the algorithm", ("LLL", "BKZ"))
        self._prime = (
            None
            if prime is None
            else constructions.odd_prime(Integer(prime) if isinstance(prime, str) else prime)
        )
        self.options = {
            "kind": "amns",
            **({"prime": decimal(self._prime)} if self._prime else {}),
            **self._given,
        }
        names = set(self._given)
        by_resultant = {"n", "bits"} <= names <= {
            "n",
            "bits",
            "lam",
            "word",
            "additions",
        } or names == {"extension", "bits"}
        if "bits" in names if self._prime else not by_resultant:
            raise ValueError(
                "give either a prime; or n and bits, with lam, word or additions; "
                "or extension and bits alone"
            )

    def _make(self, seed: str, **more: int) -> Any:
        options: dict[str, Any] = self._given | more
        if self._prime:
            system = AMNS.for_prime(self._prime, **options)
            return system.extension(options["extension"]) if "extension" in options else system
        if "extension" in options:
            return AMNS.for_extension(options["extension"], options["bits"], seed=seed)
        return AMNS.from_resultant(**options, seed=seed)

    def phases(self) -> list[int | None]:
        if not self._prime:
            return [None]
        return [1] if "n" in self._given else [1, MAX_REDUCED_DEGREE - 1]

    @cached_property
    def _least(self) -> Any:
        return self._make("")

    def run(self, seed: str, phase: int, index: int) -> list[Record]:
        if not self._prime:
            return [record_of(self._make(f"{seed}/{index}"))]
        if phase == 0:
            return [record_of(self._least)]
        try:
            return [record_of(self._make(seed, n=index + 2))]
        except ValueError:  # phase 0 has accepted the options, so this degree has no system
            return []

    def shortfall(self, found: int) -> str:
        if self._prime:
            return f"the search gives one system for each degree, and so finds only {found}"
        return f"the search finds only {found} systems, and now repeats them"


def make_request(kind: Any, **options: Any) -> Request:
    kinds: dict[str, Any] = {"torus": TorusRequest, "amns": SystemRequest}
    make = kinds[arguments.choice(kind, "the kind", kinds)]
    try:
        signature(make).bind(**options)
    except TypeError as error:
        names = ", ".join(signature(make).parameters)
        raise TypeError(f"{error}; the options of {kind!r} are {names}") from None
    return make(**options)


@lru_cache(maxsize=4)
def request_from_json(options: str) -> Request:
    return make_request(**loads(options))
