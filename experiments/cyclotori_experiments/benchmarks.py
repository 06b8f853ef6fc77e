"""The named cases of `cyclotori bench`: one of our operations against its peer, in one run."""

import operator
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from sage.arith.misc import next_probable_prime
from sage.rings.integer import Integer

from cyclotori import (
    AMNS,
    LUC,
    XTR,
    EisensteinArithmetic,
    ElGamal,
    ElGamalSignature,
    GaussianArithmetic,
    HiddenLogarithm,
    HybridElGamal,
    NormalBasisField,
    Schnorr,
    Table,
    TargetGroup,
    Torus,
    find_subgroup,
    generate_parameters,
)
from cyclotori.protocols.wire import Wire
from cyclotori.support import arguments
from cyclotori.support.primes import random_prime
from cyclotori.timing import number_systems, peers, symbols
from cyclotori.timing.benchmark import (
    distinct_bases,
    kernel_exponentiator,
    race,
    random_exponents,
    require_kernel,
    timing_seconds,
    trace_calls,
)
from cyclotori.timing.compression import theta_calls
from cyclotori_experiments import mcl, primes
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.clock import Job
from cyclotori_native.kernel import Call, Kernel, from_words, to_words, word_count

SECONDS = 4.0


class Contest(NamedTuple):
    """Our job, and the peer's variants by (library, variant). The fastest of them counts."""

    backend: str
    ours: Job
    peers: dict[tuple[str, str], Any]
    our_scale: float = 1  # from the time of one of our inputs to the figure reported
    peer_scale: float = 1
    has_target: bool = True  # not against a stand-in for a peer that is absent
    is_long: bool = False  # each side runs just once


@dataclass(frozen=True)
class Case:
    """`target` is the ratio that the case should reach with AVX2, and by default with IFMA."""

    timed: str
    prepare: Callable[[], Contest]
    target: float | None = None
    ifma_target: float | None = None


def _prompt_powers(group: Any, bound: int | None = None) -> Job:
    require_kernel(group)
    exponents = random_exponents(bound or group._order)
    return [partial(pow, g, Integer(e)) for g, e in zip(distinct_bases(group), exponents)]


def _prompt_power(group: Any) -> Contest:
    ours, exponents = _prompt_powers(group), random_exponents(group._order)
    jobs = peers.field_jobs(group._methods.p, group._methods.degree, "power", exponents)
    return Contest(group.backend(), ours, jobs)


def _field_power(p: int, t: int, bits: int, beside_gmp: bool = False) -> Contest:
    field, exponents = NormalBasisField(p, t), random_exponents(1 << bits)
    ours = _prompt_powers(field, 1 << bits)
    if beside_gmp:
        jobs = peers.residue_ring_jobs(int(next_probable_prime(field.order())), "power", exponents)
    else:
        jobs = peers.field_jobs(p, t, "power", exponents)
    return Contest(field.backend(), ours, jobs)


def _field_case(p: int, t: int, bits: int, *targets: float, beside_gmp: bool = False) -> Case:
    return Case("x ** e at the prompt", partial(_field_power, p, t, bits, beside_gmp), *targets)


def _trace_power(system: LUC | XTR, l: int) -> Contest:
    bases, exponents = distinct_bases(system.torus().subgroup(l)), random_exponents(l)
    ours = trace_calls(system, bases, exponents, "euclid")
    words, size = word_count(system._p), system._formulas.size
    inputs = [x for g, e in zip(bases, exponents) for x in (*system._read(system.trace(g)), e)]
    library = load_library(
        "cryptopp", '#include "peers/cryptopp.cpp"\n', libraries=("cryptopp",), language="c++"
    )
    kernel = Kernel(
        library, to_words([words, size, len(bases)]) + to_words([system._p, *inputs], words)
    )
    theirs = [Call(kernel, "ct_run", 8, n=i) for i in range(len(bases))]
    for our_call, their_call in zip(ours, theirs):
        their_call()
        if from_words(Call(kernel, "ct_result", 8 * words * size)(), words) != from_words(
            our_call(), words
        ):
            raise ArithmeticError(f"Crypto++ and {type(system).__name__} disagree")
    return Contest(
        system.backend(), ours, {("Crypto++", "Lucas" if size == 1 else "XTR_Exponentiate"): theirs}
    )


def _t30_power_beside_the_first(q: int, l: int) -> Contest:
    first = _prompt_powers(Torus(30, primes.TORI_TABLE_2[0][0]).subgroup(primes.TORI_TABLE_2[0][1]))
    group = Torus(30, q).subgroup(l)
    return Contest(group.backend(), _prompt_powers(group), {("t30-32", "g ** e"): first})


def _t30_compression(row: int, backward: bool) -> Contest:
    q, l = primes.TORI_TABLE_2[row]
    group = Torus(30, q).subgroup(l)
    pairs = list(zip(distinct_bases(group), random_exponents(l)))
    powers = [kernel_exponentiator(group).power_call(g._value, e) for g, e in pairs]
    steps = [
        theta_calls(group.ambient(), g._value, to_words([e % q, e // q % q]))[backward]
        for g, e in pairs
    ]
    ours = [call for calls in steps for call in calls]
    return Contest(group.backend(), ours, {("one power", "in C"): powers}, our_scale=len(steps[0]))


def _packing(backward: bool) -> Contest:
    """The cost for each element of a list of 10^5, against that for lists of 10^4."""
    torus = Torus(30, primes.TORI_TABLE_2[0][0])
    require_kernel(torus)
    elements = list(accumulate([torus.an_element()] * 10**5, operator.mul))
    long, short = (
        partial(torus.unpack, torus.pack(part)) if backward else partial(torus.pack, part)
        for part in (elements, elements[: 10**4])
    )
    peaks = []
    for job in (long, short):
        tracemalloc.start()
        job()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    memory = f"peak bytes each: {peaks[1] // 10**4} there, {peaks[0] // 10**5} at 10^5"
    return Contest(torus.backend(), [long], {("10^4 elements", memory): [short]}, 1e-5, 1e-4)


def _protocol(n: int, pair: tuple[int, int], operation: str) -> Contest:
    """One call of a protocol, against the powers and the packing in it, done one by one."""
    group = Torus(n, pair[0]).subgroup(pair[1])
    require_kernel(group)
    secret, public = ElGamal(group).keygen(Random(0))
    wire = Wire(group)
    one, two = partial(wire.short, [public]), partial(wire.short, [public, public])
    carrying = partial(wire.short, [public], int(secret) % wire.capacity)
    ours, powers, packs = {
        "encrypt": (partial(ElGamal(group).encrypt, public, 42), 2, [two]),
        "hybrid": (partial(HybridElGamal(group).encrypt, public, bytes(32)), 2, [one, one]),
        "sign": (partial(ElGamalSignature(group).sign, secret, bytes(32)), 1, [one, carrying]),
        "schnorr": (partial(Schnorr(group).sign, secret, bytes(32)), 1, [one]),
    }[operation]
    parts = [*_prompt_powers(group)[:powers], *packs]
    peer = ("its parts", f"powers: {powers}, packings: {len(packs)}")
    return Contest(group.backend(), [ours], {peer: parts}, peer_scale=len(parts))


def _amns_product(field: Any) -> Contest:
    require_kernel(field)
    scale = 1 / number_systems.chain_length(field)
    jobs = number_systems.product_job(field), number_systems.product_peer_jobs(field)
    return Contest(field.backend(), *jobs, scale, scale)


def _extension_case(m: int, bits: int, *targets: float, method: str | None = None) -> Case:
    make = partial(AMNS.for_extension, m, bits, method=method, seed=1)
    return Case("product in C", lambda: _amns_product(make()), *targets)


def _system_case(p: int) -> Case:
    return Case("product in C", lambda: _amns_product(AMNS.for_prime(p)))


def _symbol(arithmetic: Any, norm_bits: int) -> Contest:
    """Many inputs, lest either side's branches be learnt."""
    rng = Random(0)
    beta = symbols.composite_modulus(arithmetic, norm_bits, rng)
    norm = arithmetic._ring.norm(beta)
    points = [rng.randrange(norm) for _ in range(256)]
    ours = symbols.symbol_job(arithmetic, [((x, 0), beta) for x in points], "lehmer")
    peer = {("GMP", "mpz_jacobi"): symbols.jacobi_job(points, norm)}
    return Contest(arithmetic.backend(), ours, peer)


def _symbol_case(arithmetic: Any, norm_bits: int, target: float | None = None) -> Case:
    return Case("symbol in C", partial(_symbol, arithmetic, norm_bits), target)


def _table_logarithm() -> Contest:
    rng, d = Random(0), 1048573
    logarithm = HiddenLogarithm(p := random_prime(512, rng, 1, 2 * d), d)
    require_kernel(logarithm)
    ours = [logarithm._call(rng.randrange(1, p)) for _ in range(256)]
    [power] = peers.residue_ring_jobs(p, "power", [p // d] * 256).values()
    variant = f"mpz_powm; our table has {logarithm.table_bytes() >> 20} MB"
    return Contest(logarithm.backend(), ours, {("GMP", variant): power})


def _search() -> Contest:
    """Twenty sets in the paper's class, from one seed."""
    options: dict[str, Any] = {
        "n": 30,
        "q_bits": 32,
        "l_bits": 160,
        "congruence": (29, 99),
        "count": 20,
        "seed": 1,
    }
    search: Any = partial(generate_parameters, "torus", **options)
    find_subgroup(6, 64, 90, seed=1, method="sieve")  # compiles the kernel, and no more
    peer = {("the paper's method", "GMP-ECM"): [partial(search, method="ecm")]}
    backend = "sage" if cpu.requested_backend() == "sage" else "portable"
    return Contest(backend, [search], peer, is_long=True)


def _time_once(job: Job) -> float:
    start = time.process_time_ns()
    job[0]()
    return time.process_time_ns() - start


def _target_power(name: str) -> Contest:
    group = TargetGroup(name)
    ours, exponents = _prompt_powers(group), random_exponents(group._order)
    if name == "BLS12-381" and (jobs := mcl.power_jobs(group, distinct_bases(group), exponents)):
        return Contest(group.backend(), ours, jobs)
    return _prompt_power(group)._replace(has_target=False)


def _target_membership() -> Contest:
    group: Any = TargetGroup("BLS12-381")
    powers, bases = kernel_exponentiator(group), [g._value for g in distinct_bases(group)]
    peer = list(map(powers.power_call, bases, random_exponents(group._order)))
    return Contest(
        group.backend(), list(map(group._fast_test.call, bases)), {("one power", "in C"): peer}
    )


def _power_case(n: int, q: int, l: int, *targets: float) -> Case:
    return Case("g ** e at the prompt", lambda: _prompt_power(Torus(n, q).subgroup(l)), *targets)


def _searched_case(n: int, q_bits: int, l_bits: int, congruence: tuple[int, int]) -> Case:
    search = partial(find_subgroup, n, q_bits, l_bits, seed=1, congruence=congruence)
    return Case("g ** e at the prompt", lambda: _prompt_power(search()))


def _trace_case(system: type[LUC | XTR], p: int, l: int, target: float) -> Case:
    return Case("power in C", lambda: _trace_power(system(p), l), target)


CASES = {
    "t2-512": _power_case(2, *primes.T2_512, 3.5),
    "t6-170": _power_case(6, *primes.T6_170, 15, 24),
    "t6-512": _power_case(6, *primes.T6_512, 6, 20),
    "xtr-170": _trace_case(XTR, *primes.T6_170, target=5),
    "luc-512": _trace_case(LUC, *primes.T2_512, target=1.5),
    "t30-32": _power_case(30, *primes.TORI_TABLE_2[0], 7, 9),
    **{
        f"t30-32-row{row}": Case(
            "g ** e at the prompt", partial(_t30_power_beside_the_first, *pair), target=0.5
        )
        for row, pair in enumerate(primes.TORI_TABLE_2[1:], 2)
    },
    "t30-compress": Case("theta in C", partial(_t30_compression, 0, False), target=1),
    "t30-decompress": Case("theta's inverse in C", partial(_t30_compression, 0, True), target=1),
    "t30-compress-row2": Case("theta in C", partial(_t30_compression, 1, False), target=1),
    "t30-decompress-row2": Case(
        "theta's inverse in C", partial(_t30_compression, 1, True), target=1
    ),
    "t30-pack": Case("one of 10^5 elements", partial(_packing, False)),
    "t30-unpack": Case("one of 10^5 elements", partial(_packing, True)),
    "t30-64": _power_case(30, *primes.TORI_TABLE_3[0]),
    "onb-30-32": _field_case(3918287897, 30, 224, 7, 8),
    "onb-18-64": _field_case(16192123764447938071, 18, 360, 4, 5),
    "onb-30-64": _field_case(18434894489702345849, 30, 200, 3.5, 6),
    "onb-30-32-gmp": _field_case(3918287897, 30, 224, beside_gmp=True),
    **{
        f"{name}-{operation}": Case(
            "at the prompt", partial(_protocol, n, pair, operation), target=0.5
        )
        for name, n, pair in (("t30", 30, primes.TORI_TABLE_2[0]), ("t6", 6, primes.T6_170))
        for operation in ("encrypt", "hybrid", "sign", "schnorr")
    },
    "amns-8-328": _extension_case(8, 328, 3.5, 5),
    "amns-16-616": _extension_case(16, 616, 3.5, 5),
    "amns-32-1152": _extension_case(32, 1152, 4, 5),
    "quartic-512": _symbol_case(GaussianArithmetic(), 512, 1.1),
    "quartic-1024": _symbol_case(GaussianArithmetic(), 1024, 1.1),
    "cubic-512": _symbol_case(EisensteinArithmetic(), 512, 0.5),
    "cubic-1024": _symbol_case(EisensteinArithmetic(), 1024, 0.5),
    "log-table-512": Case("logarithm in C", _table_logarithm, 1 / 1.2),
    "search-t30-32": Case("20 sets", _search, 20),
    "gt-bls12-381": Case("g ** e at the prompt", partial(_target_power, "BLS12-381"), 1.1, 2),
    "gt-membership": Case("membership in C", _target_membership, 2),
    # Other sizes and classes.
    **{
        f"gt-{name.lower()}": Case("g ** e at the prompt", partial(_target_power, name))
        for name in ("BLS12-377", "BN254", "BN462")
    },
    "quartic-4096": _symbol_case(GaussianArithmetic(), 4096),
    "amns-17-600": _extension_case(17, 600),
    "amns-64-1500": _extension_case(64, 1500),
    "amns-8-328-lazy": _extension_case(8, 328, method="lazy"),
    "amns-8-328-paper": _extension_case(8, 328, method="paper"),
    "amns-p256": _system_case(primes.SECP256K1),
    "amns-p521": _system_case(2**521 - 1),
    "amns-p2048": _system_case(primes.MODP_2048),
    "onb-10-64": _field_case(primes.largest_primitive_prime(2**64, 10), 10, 224),
    "onb-18-32": _field_case(primes.largest_primitive_prime(2**32, 18), 18, 160),
    "onb-36-32": _field_case(primes.largest_primitive_prime(2**32, 36), 36, 315),
    "onb-36-64": _field_case(primes.largest_primitive_prime(2**64, 36), 36, 400),
    "t2-512-omega": _searched_case(2, 512, 160, (5, 12)),
    "t2-512-period": _searched_case(2, 512, 160, (1, 12)),
    "t2-1536": _searched_case(2, 1536, 256, (3, 4)),
    "t6-160": _searched_case(6, 160, 160, (5, 9)),
    "t6-176": _searched_case(6, 176, 160, (5, 9)),
    "t6-256": _searched_case(6, 256, 192, (2, 9)),
    "t6-384": _searched_case(6, 384, 256, (5, 9)),
    "t6-520": _searched_case(6, 520, 256, (5, 9)),
    "t6-900": _searched_case(6, 900, 320, (2, 9)),
}


def bench_cases() -> list[str]:
    """
    Return the names of the benchmark's cases.

    EXAMPLES::

        sage: from cyclotori_experiments import bench_cases
        sage: bench_cases()[:3]
        ['t2-512', 't6-170', 't6-512']
    """
    return list(CASES)


def _row(name: str, seconds: float) -> list[Any]:
    case = CASES[name]
    contest = case.prepare()
    jobs: dict[Any, Job] = {"ours": contest.ours, **contest.peers}
    times = (
        {key: _time_once(job) for key, job in jobs.items()}
        if contest.is_long
        else race(jobs, seconds)
    )
    best = min(contest.peers, key=times.__getitem__)
    ns, peer_ns = times["ours"] * contest.our_scale, times[best] * contest.peer_scale
    has_avx2 = (cpu.requested_backend() or cpu.available_backends()[0]) in ("ifma", "avx2")
    target = (contest.backend == "ifma" and case.ifma_target) or case.target
    return [
        name,
        contest.backend,
        case.timed,
        ns,
        *best,
        peer_ns,
        peer_ns / ns,
        target if has_avx2 and contest.has_target else None,
    ]


def bench(cases: Sequence[str] | str | None = None, seconds: float = SECONDS) -> Table:
    """
    Time the named cases, by default all that have a target; docs/benchmarks.md has the method.

    EXAMPLES::

        sage: from cyclotori_experiments import bench
        sage: bench("luc-512", seconds=0).column("peer")
        ['Crypto++']
    """
    if cases is None:
        cases = [name for name, case in CASES.items() if case.target]
    given = [cases] if isinstance(cases, str) else arguments.sequence(cases, "the cases")
    names = [arguments.choice(name, "a case", CASES) for name in given]
    seconds = timing_seconds(seconds)
    columns = [
        "name",
        "backend",
        "timed",
        "ns",
        "peer",
        "peer_variant",
        "peer_ns",
        "ratio",
        "target",
    ]
    notes = [f"ratio = peer_ns / ns. Processor: {cpu.processor_name()}."]
    return Table("Benchmark", columns, [_row(name, seconds) for name in names], notes)
