"""Section 5: equality, division, and a protocol."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from cyclotori import AMNS, Table
from cyclotori.timing import number_systems
from cyclotori.timing.benchmark import race, random_exponents, require_kernel
from cyclotori_experiments import primes
from cyclotori_experiments.amns.timings import field
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_native.kernel import Call

SECTION = Paper("amns", "Section 5")
_OPEN = "The paper leaves this open."


@cache
def _systems(quick: bool) -> list[Any]:
    systems = [AMNS.for_prime(primes.SECP256K1), AMNS.for_prime(2**521 - 1)]
    systems += [] if quick else [AMNS.from_resultant(32, 1536, seed=1)]
    for system in systems:
        require_kernel(system)
    return systems


@cache
def equality_table(quick: bool) -> Table:
    rows = []
    for system in _systems(quick):
        x, y = number_systems.operands(system)
        kernel, table = system._arithmetic, system._rounding_table
        jobs: dict[Any, list[Call]] = {"product": number_systems.product_job(system)}
        for is_equal, other in ((True, x * y / y), (False, y)):
            pair = x._value, other._value
            for call in (kernel.evaluation_call(*pair), kernel.rounding_call(*pair, table)):
                if any(call()) != is_equal:
                    raise ArithmeticError(f"{call.entry} gives a wrong answer")
                jobs[is_equal, call.entry] = [call]
        product, *tests = race(jobs, 0.05 if quick else 0.3).values()
        size = [system._p.bit_length(), int(system.degree())]
        rows.append([*size, *tests, product / number_systems.chain_length(system)])
    columns = [
        "bits of p",
        "n",
        "equal, evaluation",
        "equal, rounding",
        "unequal, evaluation",
        "unequal, rounding",
        "a product",
    ]
    return Table("Equality, in nanoseconds in C", columns, rows, [_OPEN])


@cache
def division_table(quick: bool) -> Table:
    rows = []
    for subject in [*_systems(quick), field(8, 300)]:
        x = number_systems.operands(subject)[0]
        jobs = {method: [partial(x.inverse, method)] for method in ("euclid", "power")}
        if any(job() * x != 1 for [job] in jobs.values()):
            raise ArithmeticError("an inverse is wrong")
        times = race(jobs, 0.05 if quick else 0.3)
        rows.append(
            [subject._p.bit_length(), subject._degree, *(ns / 1e3 for ns in times.values())]
        )
    columns = ["bits of q", "m", "convert, Euclid, convert", "Fermat's power in AMNS"]
    return Table("An inverse, in microseconds at the prompt", columns, rows, [_OPEN])


def _party(convert: Callable[[Any], Any], base: list[int], secret: int) -> list[int]:
    """One power of a key agreement, from coefficients and back to them."""
    return (convert(base) ** secret).list()


@cache
def key_agreement_table(quick: bool) -> Table:
    rows = []
    for m, bits in ((8, 300),) if quick else ((8, 300), (16, 500), (32, 1100)):
        made, (a, b) = field(m, bits), random_exponents(1 << 256, 2)
        g = number_systems.operands(made)[1]
        keys = [
            _party(form, _party(form, g.list(), first), second)
            for form in (made, made.sage_field())
            for first, second in ((a, b), (b, a))
        ]
        if any(list(map(int, key)) != list(map(int, keys[0])) for key in keys):
            raise ArithmeticError("the parties, or the two forms, disagree on the key")
        jobs: dict[Any, Any] = {
            "converted": [partial(_party, made, g.list(), a)],
            "bare": [made._arithmetic.power_call(g._value, a)],
        }
        times = race(jobs | number_systems.extension_peer_jobs(made, a), 0.05 if quick else 0.5)
        classical = [
            min(ns for key, ns in times.items() if key[0] == name) for name in ("FLINT", "NTL")
        ]
        figures = [2 * ns / 1e6 for ns in (times["bare"], times["converted"], *classical)]
        rows.append([m, bits, *figures, min(figures[2:]) / figures[1]])
    columns = ["m", "bits of q", "AMNS, in C", "AMNS, with conversions", "FLINT", "NTL", "ratio"]
    notes = [
        "Milliseconds for one party's two powers, with 256-bit secrets and the same windows.",
        f"The messages are ordinary coefficients, and both forms give one key. {_OPEN}",
    ]
    return Table("Diffie and Hellman's key agreement in F_{q^m}", columns, rows, notes)


@SECTION.claim("Open problem 1", "How do the tests of equality compare?")
def _equality(evidence: Evidence) -> None:
    for bits, _, evaluation, rounding, _, _, product in equality_table(evidence.quick).rows:
        evidence.timing(
            f"{bits} bits: evaluation takes {evaluation:.0f} ns and rounding {rounding:.0f} ns on "
            f"equal elements; a product takes {product:.0f} ns"
        )


@SECTION.claim("Open problem 2", "How should a number system divide?")
def _division(evidence: Evidence) -> None:
    for bits, m, euclid, power in division_table(evidence.quick).rows:
        evidence.timing(
            f"{bits} bits, m = {m}: {euclid:.0f} us by leaving the system for Euclid's algorithm, "
            f"{power:.0f} us by a power inside it"
        )


@SECTION.claim("Open problem 3", "Is a whole protocol faster in a number system?")
def _protocol(evidence: Evidence) -> None:
    for m, bits, *_, ratio in key_agreement_table(evidence.quick).rows:
        evidence.timing(
            f"m = {m}, {bits} bits: with its conversions, a key agreement is {ratio:.2f} times as "
            "fast as in classical form"
        )
