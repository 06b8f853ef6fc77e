"""The named cases of `cyclotori bench`: one of our operations against its peer, in one run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cyclotori import (
    AMNS,
    LUC,
    XTR,
    EisensteinArithmetic,
    GaussianArithmetic,
    Table,
    Torus,
    find_subgroup,
)
from cyclotori.support import arguments
from cyclotori.timing.benchmark import (
    timing_seconds,
)
from cyclotori_experiments import contests, primes
from cyclotori_experiments.contests import Contest
from cyclotori_native import cpu

SECONDS = 4.0


@dataclass(frozen=True)
class Case:
    """`target` is the ratio that the case should reach with AVX2, and by default with IFMA."""

    timed: str
    prepare: Callable[[], Contest]
    target: float | None = None
    ifma_target: float | None = None


def _field_case(p: int, t: int, bits: int, *targets: float, beside_gmp: bool = False) -> Case:
    return Case(
        "x ** e at the prompt", partial(contests.field_power, p, t, bits, beside_gmp), *targets
    )


def _extension_case(m: int, bits: int, *targets: float, method: str | None = None) -> Case:
    make = partial(AMNS.for_extension, m, bits, method=method, seed=1)
    return Case("product in C", lambda: contests.amns_product(make()), *targets)


def _system_case(p: int) -> Case:
    return Case("product in C", lambda: contests.amns_product(AMNS.for_prime(p)))


def _symbol_case(arithmetic: Any, norm_bits: int, target: float | None = None) -> Case:
    return Case("symbol in C", partial(contests.symbol, arithmetic, norm_bits), target)


def _power_case(n: int, q: int, l: int, *targets: float) -> Case:
    return Case(
        "g ** e at the prompt", lambda: contests.prompt_power(Torus(n, q).subgroup(l)), *targets
    )


def _searched_case(n: int, q_bits: int, l_bits: int, congruence: tuple[int, int]) -> Case:
    search = partial(find_subgroup, n, q_bits, l_bits, seed=1, congruence=congruence)
    return Case("g ** e at the prompt", lambda: contests.prompt_power(search()))


def _trace_case(system: type[LUC | XTR], p: int, l: int, target: float) -> Case:
    return Case("power in C", lambda: contests.trace_power(system(p), l), target)


CASES = {
    "t2-512": _power_case(2, *primes.T2_512, 3.5),
    "t6-170": _power_case(6, *primes.T6_170, 15, 24),
    "t6-512": _power_case(6, *primes.T6_512, 6, 20),
    "xtr-170": _trace_case(XTR, *primes.T6_170, target=5),
    "luc-512": _trace_case(LUC, *primes.T2_512, target=1.5),
    "t30-32": _power_case(30, *primes.TORI_TABLE_2[0], 7, 9),
    **{
        f"t30-32-row{row}": Case(
            "g ** e at the prompt", partial(contests.t30_power_beside_the_first, *pair), target=0.5
        )
        for row, pair in enumerate(primes.TORI_TABLE_2[1:], 2)
    },
    "t30-compress": Case("theta in C", partial(contests.t30_compression, 0, False), target=1),
    "t30-decompress": Case(
        "theta's inverse in C", partial(contests.t30_compression, 0, True), target=1
    ),
    "t30-compress-row2": Case("theta in C", partial(contests.t30_compression, 1, False), target=1),
    "t30-decompress-row2": Case(
        "theta's inverse in C", partial(contests.t30_compression, 1, True), target=1
    ),
    "t30-pack": Case("one of 10^5 elements", partial(contests.packing, False)),
    "t30-unpack": Case("one of 10^5 elements", partial(contests.packing, True)),
    "t30-64": _power_case(30, *primes.TORI_TABLE_3[0]),
    "onb-30-32": _field_case(3918287897, 30, 224, 7, 8),
    "onb-18-64": _field_case(16192123764447938071, 18, 360, 4, 5),
    "onb-30-64": _field_case(18434894489702345849, 30, 200, 3.5, 6),
    "onb-30-32-gmp": _field_case(3918287897, 30, 224, beside_gmp=True),
    **{
        f"{name}-{operation}": Case(
            "at the prompt", partial(contests.protocol, n, pair, operation), target=0.5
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
    "log-table-512": Case("logarithm in C", contests.table_logarithm, 1 / 1.2),
    "search-t30-32": Case("20 sets", contests.t30_search, 20),
    "gt-bls12-381": Case(
        "g ** e at the prompt", partial(contests.target_power, "BLS12-381"), 1.1, 2
    ),
    "gt-membership": Case("membership in C", contests.target_membership, 2),
    # Other sizes and classes.
    **{
        f"gt-{name.lower()}": Case("g ** e at the prompt", partial(contests.target_power, name))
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
    ns, best, peer_ns = contest.run(seconds)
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
