"""What each case of the benchmark times: one of our operations, and its peer's variants."""

import operator
import time
import tracemalloc
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from sage.arith.misc import next_probable_prime
from sage.rings.integer import Integer

from cyclotori import (
    LUC,
    XTR,
    ElGamal,
    ElGamalSignature,
    HiddenLogarithm,
    HybridElGamal,
    NormalBasisField,
    Schnorr,
    TargetGroup,
    Torus,
    find_subgroup,
    generate_parameters,
)
from cyclotori.protocols.wire import Wire
from cyclotori.support.primes import random_prime
from cyclotori.timing import number_systems, peers, symbols
from cyclotori.timing.benchmark import (
    distinct_bases,
    kernel_exponentiator,
    race,
    random_exponents,
    require_kernel,
    trace_calls,
)
from cyclotori.timing.compression import theta_calls
from cyclotori_experiments import mcl, primes
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.clock import Job
from cyclotori_native.kernel import Call, Kernel, from_words, to_words, word_count


class Contest(NamedTuple):
    """Our job, and the peer's variants by (library, variant). The fastest of them counts."""

    backend: str
    ours: Job
    peers: dict[tuple[str, str], Any]
    our_scale: float = 1  # from the time of one of our inputs to the figure reported
    peer_scale: float = 1
    has_target: bool = True  # not against a stand-in for a peer that is absent
    is_long: bool = False  # each side runs just once

    def run(self, seconds: float) -> tuple[float, tuple[str, str], float]:
        """Our nanoseconds, the peer's fastest variant, and its nanoseconds."""
        jobs: dict[Any, Job] = {"ours": self.ours, **self.peers}
        if self.is_long:
            times = {key: _time_once(job) for key, job in jobs.items()}
        else:
            times = race(jobs, seconds)
        best = min(self.peers, key=times.__getitem__)
        return times["ours"] * self.our_scale, best, times[best] * self.peer_scale


def _time_once(job: Job) -> float:
    start = time.process_time_ns()
    job[0]()
    return time.process_time_ns() - start


def _prompt_powers(group: Any, bound: int | None = None) -> Job:
    require_kernel(group)
    exponents = random_exponents(bound or group._order)
    return [partial(pow, g, Integer(e)) for g, e in zip(distinct_bases(group), exponents)]


def prompt_power(group: Any, bound: int | None = None) -> Contest:
    ours, exponents = _prompt_powers(group, bound), random_exponents(bound or group._order)
    jobs = peers.field_jobs(group._methods.p, group._methods.degree, "power", exponents)
    return Contest(group.backend(), ours, jobs)


def field_power(p: int, t: int, bits: int, beside_gmp: bool = False) -> Contest:
    field, exponents = NormalBasisField(p, t), random_exponents(1 << bits)
    ours = _prompt_powers(field, 1 << bits)
    if beside_gmp:
        jobs = peers.residue_ring_jobs(int(next_probable_prime(field.order())), "power", exponents)
    else:
        jobs = peers.field_jobs(p, t, "power", exponents)
    return Contest(field.backend(), ours, jobs)


def trace_power(system: LUC | XTR, l: int) -> Contest:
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


def t30_power_beside_the_first(q: int, l: int) -> Contest:
    first = _prompt_powers(Torus(30, primes.TORI_TABLE_2[0][0]).subgroup(primes.TORI_TABLE_2[0][1]))
    group = Torus(30, q).subgroup(l)
    return Contest(group.backend(), _prompt_powers(group), {("t30-32", "g ** e"): first})


def t30_compression(row: int, backward: bool) -> Contest:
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


def packing(backward: bool) -> Contest:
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


def protocol(n: int, pair: tuple[int, int], operation: str) -> Contest:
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


def amns_product(field: Any) -> Contest:
    require_kernel(field)
    scale = 1 / number_systems.chain_length(field)
    jobs = number_systems.product_job(field), number_systems.product_peer_jobs(field)
    return Contest(field.backend(), *jobs, scale, scale)


def symbol(arithmetic: Any, norm_bits: int) -> Contest:
    """Many inputs, lest either side's branches be learnt."""
    rng = Random(0)
    beta = symbols.composite_modulus(arithmetic, norm_bits, rng)
    norm = arithmetic._ring.norm(beta)
    points = [rng.randrange(norm) for _ in range(256)]
    ours = symbols.symbol_job(arithmetic, [((x, 0), beta) for x in points], "lehmer")
    peer = {("GMP", "mpz_jacobi"): symbols.jacobi_job(points, norm)}
    return Contest(arithmetic.backend(), ours, peer)


def table_logarithm() -> Contest:
    rng, d = Random(0), 1048573
    logarithm = HiddenLogarithm(p := random_prime(512, rng, 1, 2 * d), d)
    require_kernel(logarithm)
    ours = [logarithm._call(rng.randrange(1, p)) for _ in range(256)]
    [power] = peers.residue_ring_jobs(p, "power", [p // d] * 256).values()
    variant = f"mpz_powm; our table has {logarithm.table_bytes() >> 20} MB"
    return Contest(logarithm.backend(), ours, {("GMP", variant): power})


def t30_search() -> Contest:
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


def target_power(name: str) -> Contest:
    group = TargetGroup(name)
    ours, exponents = _prompt_powers(group), random_exponents(group._order)
    if name == "BLS12-381" and (jobs := mcl.power_jobs(group, distinct_bases(group), exponents)):
        return Contest(group.backend(), ours, jobs)
    return prompt_power(group)._replace(has_target=False)


def target_membership() -> Contest:
    group: Any = TargetGroup("BLS12-381")
    powers, bases = kernel_exponentiator(group), [g._value for g in distinct_bases(group)]
    peer = list(map(powers.power_call, bases, random_exponents(group._order)))
    return Contest(
        group.backend(), list(map(group._fast_test.call, bases)), {("one power", "in C"): peer}
    )
