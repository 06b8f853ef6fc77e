"""Time the user's groups, trace systems, compiled formulas and fields in one interleaved run."""

import numbers
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from sage.rings.finite_rings.finite_field_base import FiniteField

from cyclotori.amns.extension import AMNSExtension
from cyclotori.amns.system import AMNS
from cyclotori.fields.arithmetic import product_ns
from cyclotori.fields.exponentiators import KernelExponentiator
from cyclotori.fields.model import ModelField
from cyclotori.formulas.formula import CompiledFormula
from cyclotori.support import arguments
from cyclotori.support.progress import Progress
from cyclotori.support.table import Table
from cyclotori.timing import number_systems
from cyclotori.timing import peers as libraries
from cyclotori.timing.peers import REPEATS, PeerJobs
from cyclotori.tori.group import CyclicGroup
from cyclotori.tori.traces import LUC, XTR
from cyclotori_native import clock, cpu
from cyclotori_native.kernel import Call

Key = TypeVar("Key", bound=Hashable)

INPUTS = 16
_OPERATIONS = ("power", "product", "square")
_LONGEST_NS = 1e8
_MOST_SECONDS = 3600


def race(jobs: Mapping[Key, clock.Job], seconds: float) -> dict[Key, float]:
    """clock.race, with a progress line if it runs long."""
    with Progress("timing", unit="pieces") as progress:
        return clock.race(jobs, seconds, progress.advance)


def timing_seconds(seconds: Any) -> float:
    if not isinstance(seconds, numbers.Real) or not 0 <= float(seconds) <= _MOST_SECONDS:
        raise ValueError(
            f"seconds must be a number from 0 to {_MOST_SECONDS}, not {arguments.brief(seconds)}"
        )
    return float(seconds)


def random_exponents(bound: int, count: int = INPUTS, seed: int = 0) -> list[int]:
    """Exponents below the bound that have as many bits as the largest such."""
    rng, bits = Random(seed), max(1, (bound - 1).bit_length())
    low = min(1 << bits - 1, 3 * bound // 4 or 1)
    return [rng.randrange(low, max(low + 1, bound)) for _ in range(count)]


def distinct_bases(group: CyclicGroup | ModelField, count: int = INPUTS) -> list[Any]:
    g = group.an_element()
    return [g**e for e in random_exponents(group._methods.order, count, seed=1)]


def require_kernel(subject: Any) -> None:
    if subject.backend() == "sage":
        raise RuntimeError(
            f"{arguments.brief(subject)} runs on the back end 'sage', and only kernels are timed; "
            "install a C compiler, or unset CYCLOTORI_BACKEND"
        )


def kernel_exponentiator(
    group: CyclicGroup | ModelField, method: str | None = None
) -> KernelExponentiator:
    require_kernel(group)
    exponentiator = group._exponentiator(method)
    if not isinstance(exponentiator, KernelExponentiator):
        raise ValueError(
            f"a power in {arguments.brief(group)} is not one call to C, so it cannot be timed there"
        )
    return exponentiator


def trace_calls(
    system: LUC | XTR, bases: Sequence[Any], exponents: Sequence[int], method: str
) -> list[Call]:
    require_kernel(system)
    algorithm = "ladder_power" if method == "ladder" else "chain_power"
    return [
        system._call(algorithm, [system._read(system.trace(g))], [e])
        for g, e in zip(bases, exponents)
    ]


@dataclass
class _Entrant:
    name: str
    backend: str | None
    operation: str
    exponent_bits: int | None
    calls: list[Call] | None
    peers: PeerJobs = field(default_factory=dict)
    repeats: int | None = None
    """The operations in one call, if not the usual number."""


def _short(number: Any) -> str:
    return str(number) if int(number).bit_length() <= 32 else f"{int(number).bit_length()} bits"


def _check_length(p: int, degree: int, bits: int) -> None:
    if bits * product_ns(p, degree) > _LONGEST_NS:
        raise ValueError(
            "one operation here takes more than a tenth of a second, which is the limit for "
            "benchmark(); lower exponent_bits, or use Sage's timeit"
        )


def _number_system_entrant(
    subject: AMNS | AMNSExtension, operation: str, bits: int | None, with_peers: bool
) -> _Entrant:
    require_kernel(subject)
    p, degree = subject._p, subject._degree
    kernel: Any = subject._arithmetic
    name = f"AMNS, p: {_short(p)}, degree {degree}"
    if operation == "square":
        raise ValueError("a number system squares by its product; time operation='product'")
    if operation == "product":
        jobs = number_systems.product_peer_jobs(subject) if with_peers else {}
        calls, repeats = number_systems.product_job(subject), number_systems.chain_length(subject)
        return _Entrant(name, subject.backend(), operation, None, calls, jobs, repeats)
    bits = bits or p.bit_length()
    _check_length(p, degree, bits // 10)
    [e] = random_exponents(1 << max(bits, 5), 1)
    calls, jobs = [kernel.power_call(number_systems.operands(subject)[1]._value, e)], {}
    if with_peers and degree > 1:
        jobs = number_systems.extension_peer_jobs(subject, e)
    elif with_peers:
        jobs = libraries.residue_ring_jobs(p, operation, [e])
    return _Entrant(name, subject.backend(), operation, e.bit_length(), calls, jobs)


def _entrant(subject: Any, operation: str, bits: int | None, with_peers: bool) -> _Entrant:
    if isinstance(subject, AMNS | AMNSExtension):
        return _number_system_entrant(subject, operation, bits, with_peers)
    if isinstance(subject, CompiledFormula):
        require_kernel(subject)
        rng = Random(0)
        points = [
            [rng.randrange(subject._p) for _ in range(subject._program.inputs)] for _ in range(4)
        ]
        name = f"{subject._formula._name}, p: {_short(subject._p)}"
        calls = [subject._call(inputs, 10 * REPEATS) for inputs in points]
        return _Entrant(name, subject.backend(), "formula", None, calls)
    if isinstance(subject, FiniteField):
        p, degree, order = (
            int(subject.characteristic()),
            int(subject.degree()),
            int(subject.order()) - 1,
        )
    elif isinstance(subject, CyclicGroup | ModelField | LUC | XTR):
        group = subject.torus() if isinstance(subject, LUC | XTR) else subject
        p, degree, order = group._methods.p, group._methods.degree, group._methods.order
    else:
        raise TypeError(
            "benchmark() times tori, subgroups, LUC, XTR, number systems, "
            "compiled formulas and finite fields, "
            f"not {arguments.brief(subject)}"
        )
    exponents = random_exponents(order if bits is None else min(order, 1 << bits))
    length = max(exponents).bit_length() if operation == "power" else None
    _check_length(p, degree, length or REPEATS)
    if isinstance(subject, FiniteField):
        jobs = libraries.field_jobs(p, degree, operation, exponents)
        return _Entrant(
            f"field of degree {degree}, p: {_short(p)}", None, operation, length, None, jobs
        )

    sizes = f"p: {_short(p)}, degree {degree}, order: {_short(order)}"
    if isinstance(subject, CyclicGroup | ModelField):
        exponentiator, values = (
            kernel_exponentiator(group),
            [g._value for g in distinct_bases(group)],
        )
        if operation == "power":
            calls = [exponentiator.power_call(a, e % order) for a, e in zip(values, exponents)]
        else:
            repeat = exponentiator.plan.repeat
            calls = [repeat(a, a if operation == "product" else None, REPEATS) for a in values]
        kind = f"T_{group.degree()}" if isinstance(subject, CyclicGroup) else "field"
        name = f"{kind}, {sizes}"
    elif operation == "power":
        calls = trace_calls(subject, distinct_bases(group), exponents, "euclid")
        name = f"{type(subject).__name__}, {sizes}"
    else:
        raise ValueError(f"traces have no {operation}; only their powers can be timed")
    jobs = libraries.field_jobs(p, degree, operation, exponents) if with_peers else {}
    return _Entrant(name, subject.backend(), operation, length, calls, jobs)


def benchmark(
    objects: Any,
    operation: str = "power",
    *,
    exponent_bits: int | None = None,
    peers: bool = True,
    seconds: float = 1,
) -> Table:
    r"""
    Time an operation in C for each object, beside the best of FLINT and NTL in the same field.

    INPUT:

    - ``objects`` -- tori, subgroups, LUC and XTR systems, number systems and their
      extensions, compiled formulas and finite fields.
      A field from ``GF`` is timed by the peers alone; a prime field's peer is GMP.
    - ``operation`` -- ``"power"``, ``"product"`` or ``"square"``; a formula is just evaluated
    - ``exponent_bits`` -- by default, a group takes exponents as long as its order, and the other
      objects as long as the first group's
    - ``peers`` -- whether to time the peers for groups and traces too
    - ``seconds`` -- how long to repeat the passes

    OUTPUT: a :class:`Table`. Times are in nanoseconds, and ``ratio`` is the peer's over ours.

    EXAMPLES::

        sage: from cyclotori import Torus, benchmark
        sage: table = benchmark([Torus(6, 101), GF(2^127 - 1)], peers=False, seconds=0.05)
        sage: table.columns
        ('object', 'backend', 'operation', 'exponent bits', 'ns', 'peer', 'peer ns', 'ratio')
        sage: table.column("exponent bits"), table.column("peer")
        ([14, 14], [None, 'GMP (mpz_powm)'])
    """
    arguments.choice(operation, "the operation", _OPERATIONS)
    seconds = timing_seconds(seconds)
    subjects = list(objects) if isinstance(objects, list | tuple) else [objects]
    if exponent_bits is not None:
        exponent_bits = arguments.integer(
            exponent_bits, "exponent_bits", 1, arguments.MAX_FIELD_BITS
        )
    lengths = (g._order.bit_length() for g in subjects if isinstance(g, CyclicGroup))
    borrowed = exponent_bits or next(lengths, None)
    entrants = [
        _entrant(
            subject,
            operation,
            exponent_bits if isinstance(subject, CyclicGroup) else borrowed,
            peers,
        )
        for subject in subjects
    ]

    jobs: dict[tuple[int, Any], list[Call]] = {}
    for number, entrant in enumerate(entrants):
        ours = {None: entrant.calls} if entrant.calls else {}
        jobs |= {(number, variant): calls for variant, calls in (ours | entrant.peers).items()}
    times = race(jobs, seconds)

    rows = []
    for number, entrant in enumerate(entrants):
        usual = {"power": 1, "formula": 10 * REPEATS}.get(entrant.operation, REPEATS)
        repeats = entrant.repeats or usual
        ns = times[number, None] / repeats if entrant.calls else None
        peer, peer_ns = None, None
        if entrant.peers:
            best = min((times[number, variant], variant) for variant in entrant.peers)[1]
            peer, peer_ns = "{} ({})".format(*best), times[number, best] / repeats
        ratio = peer_ns / ns if ns and peer_ns else None
        rows.append(
            [
                entrant.name,
                entrant.backend,
                entrant.operation,
                entrant.exponent_bits,
                ns,
                peer,
                peer_ns,
                ratio,
            ]
        )
    columns = ["object", "backend", "operation", "exponent bits", "ns", "peer", "peer ns", "ratio"]
    return Table("Timed in C", columns, rows, [f"Processor: {cpu.processor_name()}."])
