"""Section 5: other degrees, m-ary powers, inversion, and random powers."""

from functools import cache
from random import Random
from statistics import fmean
from typing import Any

from sage.all import ZZ, prime_range

from cyclotori import NormalBasisField, RandomPowers, SparseField, Table, Torus
from cyclotori.exponents import powers
from cyclotori.timing.benchmark import (
    distinct_bases,
    kernel_exponentiator,
    race,
    random_exponents,
    require_kernel,
)
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.lenstra.construction import EXAMPLE
from cyclotori_experiments.lenstra.performance import MAIN, field_of
from cyclotori_experiments.primes import largest_primitive_prime
from cyclotori_native.circuit import Opcode
from cyclotori_native.kernel import Call

SECTION = Paper("lenstra", "Section 5")

_DEGREE, _EXPONENT_BITS = 36, 224
[_EXPONENT] = random_exponents(1 << _EXPONENT_BITS, 1)


class _Recorder:
    """An extension's arithmetic, keeping the call to C for each operation."""

    def __init__(self, arithmetic: Any) -> None:
        self._arithmetic = arithmetic
        self.one = arithmetic.one
        self.calls: list[Call] = []
        self.base_products = 0

    def _run(self, a: bytes, b: bytes, k: int) -> bytes:
        circuit = self._arithmetic.circuit(k)
        self.calls.append(circuit.call(a, b))
        self.base_products += _base_products(circuit)
        return self.calls[-1]()

    def multiply(self, a: bytes, b: bytes) -> bytes:
        return self._run(a, b, 0)

    def square(self, a: bytes) -> bytes:
        return self._run(a, a, 0)

    def conjugate(self, a: bytes, k: int) -> bytes:
        return self._run(self.one, a, k) if k else a


def _base_products(circuit: Any) -> int:
    return sum(step.op == Opcode.MULTIPLY for step in circuit._program.instructions)


def _extension_power(field: Any) -> tuple[list[Call], float]:
    """The calls of one power, and its products in F_p."""
    require_kernel(field)
    recorder, x = _Recorder(field._arithmetic), field.random_element()
    result = powers.multi_power(recorder, field._methods[None], [x._value], [_EXPONENT])
    if result != field(x.lift() ** _EXPONENT)._value:
        raise ArithmeticError("the recorded power is wrong")
    return recorder.calls, recorder.base_products * float(field.base_ring().degree()) ** 2


def _kernel_power(field: Any) -> tuple[list[Call], float]:
    """The same, where a conjugate is free in a normal basis, and else a matrix."""
    counts = field.power_cost(_EXPONENT)
    free = counts["conjugates"] * isinstance(field, NormalBasisField)
    call = kernel_exponentiator(field).power_call(field.random_element()._value, _EXPONENT)
    return [call], (sum(counts.values()) - free) * _DEGREE**2


@cache
def _models() -> dict[str, tuple[Any, str | None]]:
    """One field in four models, each with what the paper expects of it."""
    p = largest_primitive_prime(2**32, _DEGREE, _DEGREE // 2, _DEGREE // 3)
    return {
        "optimal normal basis": (NormalBasisField(p, _DEGREE), None),
        "quadratic extension": (
            NormalBasisField(p, _DEGREE // 2).extension(2),
            "hardly more than 1",
        ),
        "cubic extension": (NormalBasisField(p, _DEGREE // 3).extension(3), "hardly more than 1"),
        "sparse modulus": (SparseField(p, _DEGREE), "about 1.5"),
    }


@cache
def models_table(quick: bool) -> Table:
    jobs, products = {}, {}
    for name, (field, _) in _models().items():
        jobs[name], products[name] = (_extension_power if "extension" in name else _kernel_power)(
            field
        )
    times = {
        name: ns * len(jobs[name]) / 1000 for name, ns in race(jobs, 0.5 if quick else 2).items()
    }
    optimal = next(iter(jobs))
    rows = [
        (name, times[name], times[name] / times[optimal], products[name] / products[optimal], paper)
        for name, (_, paper) in _models().items()
    ]
    notes = [
        "Timed in C. An extension has no kernel of its own, and spends most of its time moving "
        "values",
        "in and out of its base's; its count of products in F_p is the fairer test of the paper.",
    ]
    title = f"Lenstra, Section 5.1: a {_EXPONENT_BITS}-bit power for t = {_DEGREE} and a 32-bit p"
    return Table(
        title, ["model", "microseconds", "relative time", "relative products", "paper"], rows, notes
    )


@SECTION.claim(
    "Section 5.1, the factor s",
    "If t has a large prime factor s with s + 1 prime, F_(p^t) is a small extension of F_(p^s).",
)
def _(evidence: Evidence) -> None:
    both = [s for s in prime_range(10**4) if ZZ(s + 1).is_prime()]
    evidence.misprint(
        f"of two consecutive numbers one is even, so such a prime s is in {both}", max(both) > 2
    )

    def holds(field: Any) -> bool:
        x, y = field.random_element(), field.random_element()
        return (x * y.frobenius()).lift() == x.lift() * y.lift() ** field.characteristic()

    fields = [
        NormalBasisField(p, s).extension(k) for p, s, k in ((7, 4, 2), (13, 10, 3), (29, 18, 2))
    ]
    evidence.instances(
        "for any factor s, the extension multiplies and applies Frobenius",
        ((F, holds(F)) for F in fields * 3),
    )


@SECTION.claim(
    "Section 5.1, costs",
    "A quadratic extension's product takes five in the base; a small extension costs hardly more "
    "than an optimal basis, and a sparse modulus about 50 % more.",
)
def _(evidence: Evidence) -> None:
    circuit = _models()["quadratic extension"][0]._arithmetic.circuit(0)
    evidence.measure("products in the base", _base_products(circuit), 5, within=0)
    for (name, _, time, products, _), paper in zip(
        models_table(evidence.quick).rows[1:], (1, 1, 1.5)
    ):
        evidence.measure(f"{name}, products in F_p over the optimal basis's", products, paper)
        evidence.remark(f"it takes {time:.1f} times as long here")


@SECTION.claim("Section 5.2", "m-ary exponentiation improves the figures by about 20 %.")
def _(evidence: Evidence) -> None:
    field, (t, _, bits) = field_of(MAIN), MAIN

    def cost(method: str) -> float:
        counts = [field.power_cost(e, method) for e in random_exponents(1 << bits, 100)]
        return fmean(c["products"] + c["squarings"] * (t + 1) / (2 * t) for c in counts)

    evidence.measure(
        "row (III), saving in multiplications, in %", 100 * (1 - cost("m-ary") / cost("digits")), 20
    )


@SECTION.claim(
    "Section 5.3, the count",
    "From x^(p-2) and x^(p-1), 1/x follows after t - 2 multiplications and t - 1 p-th powers.",
)
def _(evidence: Evidence) -> None:
    field, t = field_of(MAIN), MAIN[0]
    products = _base_products(field._inversions.power_circuit) - 1  # the first makes x^(p-1)
    evidence.misprint(f"for t = {t}, the t factors take {products} products", products == t - 2)
    elements = [field.random_element() for _ in range(10)]
    evidence.instances(
        "with t - 1 products it is the inverse",
        ((x, products == t - 1 and x.inverse("power").lift() * x.lift() == 1) for x in elements),
    )


@SECTION.claim(
    "Section 5.3, speed",
    "If log2 p and t are comparable, so are inversion by a power and by Euclid.",
)
def _(evidence: Evidence) -> None:
    field = field_of(MAIN)
    inversions, x = field._inversions, field.random_element()._value
    power = kernel_exponentiator(field).power_call(x, field._p - 2)
    jobs = {
        "euclid": [inversions.euclid_call(x)],
        "norm": [inversions.norm_circuit.call(x)],
        "power": [power, inversions.power_circuit.call(x, power())],
    }
    times = {name: ns * len(jobs[name]) / 1000 for name, ns in race(jobs, 0.3).items()}
    evidence.measure(
        "the power's time over that of FLINT's Euclid, for t = 30 and a 32-bit p",
        times["power"] / times["euclid"],
        1,
    )
    evidence.remark(
        "microseconds in C: " + ", ".join(f"{name} {time:.1f}" for name, time in times.items())
    )


_SMALL_GROUPS = ((10, 13, 2411), (18, 3, 37), (6, 101, 37), (4, 503, 25301))
_WEIGHTS = (2, 4, 6, 8, 12)


@cache
def _distances() -> dict[tuple[int, int, int], list[float]]:
    generators = {(t, p, l): Torus(t, p).subgroup(l).gen() for t, p, l in _SMALL_GROUPS}
    return {
        key: [RandomPowers(g, w).distance_from_uniform() for w in _WEIGHTS]
        for key, g in generators.items()
    }


def random_table(quick: bool) -> Table:
    columns = ["t", "p", "l", *(f"weight {w}" for w in _WEIGHTS)]
    notes = [
        "From the exact distribution of k. The paper poses this question, and gives no figure."
    ]
    rows = [(*key, *distances) for key, distances in _distances().items()]
    return Table(
        "Lenstra, Section 5.4: statistical distance of k from uniform", columns, rows, notes
    )


@SECTION.claim(
    "Section 5.4",
    "Tabulated squares save every squaring, and long exponents of low weight give fast random "
    "powers; how random is left open.",
)
def _(evidence: Evidence) -> None:
    group = Torus(30, EXAMPLE[0]).subgroup(EXAMPLE[1])
    g, exponents, rng = group.gen(), random_exponents(EXAMPLE[1]), Random(0)
    weight = next(
        w for w in range(1, 100) if RandomPowers(g, w).entropy_bound() >= group.order().nbits()
    )
    sampler = RandomPowers(g, weight)
    evidence.instances(
        "a sample is g^k", ((k, h == g**k) for k, h in (sampler.sample(rng) for _ in range(20)))
    )
    tabulated = [sampler._terms_of(e) for e in exponents]
    evidence.measure(
        "products for a uniform k from the squares, beside log2(l)/2",
        fmean(map(len, tabulated)) - 1,
        161 / 2,
        within=0.05,
    )
    fixed = kernel_exponentiator(group).fixed_base_calls(g._value)
    jobs = {
        "the paper's power": [
            kernel_exponentiator(group, "digits").power_call(h._value, e)
            for h, e in zip(distinct_bases(group), exponents)
        ],
        "tabulated squares": list(map(sampler._call, tabulated)),
        f"weight {weight}": [sampler._call(sampler._draw(rng)) for _ in exponents],
        "fixed_base, with a uniform k": list(map(fixed, exponents)),
    }
    evidence.remark(
        "microseconds in C: "
        + ", ".join(f"{name} {ns / 1000:.1f}" for name, ns in race(jobs, 0.5).items())
    )
    evidence.instances(
        "on small groups the distance from uniform falls as the weight grows; see the table "
        "'random'",
        (
            (key, distances == sorted(distances, reverse=True))
            for key, distances in _distances().items()
        ),
    )
    evidence.caveat(
        "p^(t/2) = -1 modulo l, so positions cancel in pairs, and k has less entropy than the "
        "choice of positions",
        pow(EXAMPLE[0], 15, EXAMPLE[1]) == EXAMPLE[1] - 1,
    )
