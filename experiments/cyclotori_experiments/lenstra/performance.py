"""Section 4: the cost of a power, beside ElGamal's, Schnorr's and RSA's on GMP."""

from functools import cache
from math import log2
from statistics import fmean
from typing import Any

from sage.all import ZZ, next_probable_prime

from cyclotori import NormalBasisField, Table, encode_public_key, find_subgroup
from cyclotori.fields.backends import field_arithmetic
from cyclotori.fields.exponentiators import Exponentiators
from cyclotori.timing.benchmark import distinct_bases, kernel_exponentiator, race, random_exponents
from cyclotori.timing.peers import residue_ring_jobs
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.primes import largest_primitive_prime
from cyclotori_native import cpu
from cyclotori_native.kernel import Call

SECTION = Paper("lenstra", "Section 4")

Sizes = tuple[int, int, int]
"""t, and the bits of the field and of the subgroup."""

MAIN: Sizes = (30, 960, 224)
_ELGAMAL, _SCHNORR, _CYCLOTOMIC, _CRT, _RSA = (
    "(I) ElGamal",
    "(II) Schnorr",
    "(III) cyclotomic",
    "RSA-CRT",
    "RSA",
)
_DEFAULT, _PORTABLE = "(III), our default", "(III), our default in portable C"
_TABLE_4_3 = {
    _ELGAMAL: (6.6, 0.83, 1920),
    _SCHNORR: (1.5, 0.23, 448),
    _CYCLOTOMIC: (0.5, 0.09, 448),
    _CRT: (1.6, 0.24, 960),
    _RSA: (6.6, 0.82, 960),
}
_TABLE_4_5: dict[Sizes, tuple[float, float, float]] = {
    (18, 512, 160): (0.18, 0.06, 0.02),
    (30, 900, 220): (0.68, 0.22, 0.08),
    (30, 953, 165): (0.83, 0.18, 0.07),
    (36, 960, 315): (0.83, 0.34, 0.13),
    (36, 1032, 307): (1.00, 0.38, 0.14),
}


@cache
def field_of(sizes: Sizes) -> NormalBasisField:
    t, bits, _ = sizes
    return NormalBasisField(
        largest_primitive_prime(int(ZZ(2**bits).nth_root(t, truncate_mode=True)[0]), t), t
    )


def _field_calls(field: Any, exponent_bits: int, powers: Any) -> list[Call]:
    pairs = zip(distinct_bases(field), random_exponents(1 << exponent_bits))
    return [powers.power_call(powers.arithmetic.encode(x.lift()), e) for x, e in pairs]


def _gmp_calls(modulus_bits: int, exponent_bits: int) -> list[Call]:
    modulus = int(next_probable_prime(3 << modulus_bits - 2))
    [calls] = residue_ring_jobs(modulus, "power", random_exponents(1 << exponent_bits, 4)).values()
    return calls


@cache
def _microseconds(quick: bool) -> dict[tuple[Sizes, str], float]:
    """One power each, which is nearly all of a signature."""
    jobs = {}
    for sizes in (MAIN, *_TABLE_4_5):
        _, bits, l_bits = sizes
        jobs[sizes, _ELGAMAL], jobs[sizes, _SCHNORR] = (
            _gmp_calls(bits, bits),
            _gmp_calls(bits, l_bits),
        )
        field = field_of(sizes)
        for name, method in ((_CYCLOTOMIC, "digits"), (_DEFAULT, None)):
            jobs[sizes, name] = _field_calls(field, l_bits, kernel_exponentiator(field, method))
    _, bits, l_bits = MAIN
    jobs[MAIN, _RSA], jobs[MAIN, _CRT] = _gmp_calls(bits, bits), _gmp_calls(bits // 2, bits // 2)
    field = field_of(MAIN)
    portable = Exponentiators(field_arithmetic(field.sage_field(), "portable"), field._methods)
    jobs[MAIN, _PORTABLE] = _field_calls(field, l_bits, portable(None))
    times = {key: ns / 1000 for key, ns in race(jobs, 1 if quick else 4).items()}
    times[MAIN, _CRT] *= 2  # one power for each prime
    return times


def _field_products(sizes: Sizes, method: str = "digits") -> float:
    """Products in F_p for a power, with t^2 for a product and t(t + 1)/2 for a squaring."""
    t, _, l_bits = sizes
    counts = [field_of(sizes).power_cost(e, method) for e in random_exponents(1 << l_bits, 200)]
    return fmean(c["products"] * t * t + c["squarings"] * t * (t + 1) / 2 for c in counts)


def _binary_products(bits: int) -> float:
    """Modular products for a binary power, where a squaring counts 3/4 (Section 4.2)."""
    return fmean(
        0.75 * (e.bit_length() - 1) + e.bit_count() - 1 for e in random_exponents(1 << bits, 200)
    )


def _standard_multiplies() -> dict[str, float]:
    """Section 4.3: a product of words takes three, or four modulo a 32-bit p; Montgomery's product
    of n words takes 2n^2 products of words."""
    _, bits, l_bits = MAIN

    def power(modulus_bits: int, exponent_bits: int) -> float:
        return _binary_products(exponent_bits) * 2 * (modulus_bits / 32) ** 2 * 3

    return {
        _ELGAMAL: power(bits, bits),
        _SCHNORR: power(bits, l_bits),
        _CYCLOTOMIC: 4 * _field_products(MAIN),
        _CRT: 2 * power(bits // 2, bits // 2),
        _RSA: power(bits, bits),
    }


def _machines() -> str:
    return (
        f"Ours: one power, timed in C on {cpu.processor_name()}; prime fields and RSA by GMP's "
        "mpz_powm. The paper's: a 166 MHz Pentium."
    )


def table_4_3(quick: bool) -> Table:
    times, multiplies, (_, bits, l_bits) = _microseconds(quick), _standard_multiplies(), MAIN
    lengths = {
        _ELGAMAL: 2 * bits,
        _SCHNORR: 2 * l_bits,
        _CYCLOTOMIC: 2 * l_bits,
        _CRT: bits,
        _RSA: bits,
    }
    rows: list[tuple[Any, ...]] = [
        (
            name,
            multiplies[name] / 1e6,
            millions,
            times[MAIN, name],
            seconds * 1e6,
            lengths[name],
            length,
        )
        for name, (millions, seconds, length) in _TABLE_4_3.items()
    ]
    rows += [
        (name, None, None, times[MAIN, name], None, 2 * l_bits, None)
        for name in (_DEFAULT, _PORTABLE)
    ]
    columns = [
        "scheme",
        "million multiplies",
        "(paper)",
        "microseconds",
        "microseconds (paper)",
        "signature bits",
        "bits (paper)",
    ]
    return Table("Lenstra, Section 4.3: one signature at 960 bits", columns, rows, [_machines()])


def table_4_5(quick: bool) -> Table:
    times = _microseconds(quick)
    rows = [
        (*sizes, name, times[sizes, name], None if seconds is None else seconds * 1e6)
        for sizes, figures in _TABLE_4_5.items()
        for name, seconds in zip((_ELGAMAL, _SCHNORR, _CYCLOTOMIC, _DEFAULT), (*figures, None))
    ]
    notes = [
        _machines(),
        "The paper prints no primes: ours are the largest that give fields of these sizes.",
    ]
    return Table(
        "Lenstra, Section 4.5: microseconds for a signature",
        ["t", "field bits", "l bits", "scheme", "ours", "paper"],
        rows,
        notes,
    )


@SECTION.claim("Section 4.1", "A power takes about t^2 (log2 p + log2 l)/2 multiplications in F_p.")
def _(evidence: Evidence) -> None:
    for t, bits, l_bits in (MAIN, *_TABLE_4_5):
        stated = t * t * (bits / t + l_bits) / 2
        evidence.measure(
            f"t = {t}, {bits} and {l_bits} bits",
            _field_products((t, bits, l_bits)),
            stated,
            within=0.06,
        )


@SECTION.claim(
    "Section 4.2", "By operation count, the new variant is about twice as fast as Schnorr's."
)
def _(evidence: Evidence) -> None:
    for sizes in ((30, 960, 160), (18, 18 * 64, 160), MAIN):
        t, bits, l_bits = sizes
        ratio = _binary_products(l_bits) * t * t / _field_products(sizes)
        evidence.measure(f"{bits // t}-bit p, {l_bits}-bit l", ratio, 2, within=0.15)


@SECTION.claim(
    "Section 4.3", "The multiplications, times and signature lengths of five schemes at 960 bits."
)
def _(evidence: Evidence) -> None:
    for name, count in _standard_multiplies().items():
        evidence.measure(
            f"{name}, million multiplies", count / 1e6, _TABLE_4_3[name][0], within=0.12
        )


@SECTION.claim(
    "Section 4.4",
    "A public key has 3104 bits in Schnorr's variant and 2206 in the new one; the cofactor saves "
    "a little more.",
)
def _(evidence: Evidence) -> None:
    t, bits, l_bits = MAIN
    sums = {3104: 3 * bits + l_bits, 2206: bits // t + t + l_bits + 2 * bits}
    evidence.instances("both sums", ((stated, total == stated) for stated, total in sums.items()))
    evidence.remark(
        f"the 30 in the second sum is t itself, which {int(log2(t)) + 1} bits would hold"
    )
    g = find_subgroup(t, bits // t, l_bits, seed=1).gen()
    short, packed = (
        8 * len(encode_public_key(g, g**12345, compressed)) for compressed in (False, True)
    )
    evidence.instances(
        f"a real key takes {short} bits with the cofactor, and {packed} compressed",
        [(g, packed < short < 2206)],
    )


@SECTION.claim(
    "Section 4.5",
    "At five more sizes, the new variant is between two and three times as fast as Schnorr's.",
)
def _(evidence: Evidence) -> None:
    times = _microseconds(evidence.quick)
    for sizes, (_, schnorr, cyclotomic) in _TABLE_4_5.items():
        evidence.measure(
            f"{sizes}, by the paper's method",
            times[sizes, _SCHNORR] / times[sizes, _CYCLOTOMIC],
            schnorr / cyclotomic,
        )


@SECTION.claim(
    "Section 1", "At 960 bits, the new variant is about three times faster than Schnorr's."
)
def _(evidence: Evidence) -> None:
    times = _microseconds(evidence.quick)
    for name, how in (
        (_CYCLOTOMIC, f"the paper's method on '{field_of(MAIN).backend()}'"),
        (_DEFAULT, "our default"),
        (_PORTABLE, "portable C, which has only the kernel for 64-bit primes"),
    ):
        ratio = times[MAIN, _SCHNORR] / times[MAIN, name]
        evidence.measure(
            f"{'holds' if ratio >= 3 else 'does not hold'} on this processor for {how}, against "
            "GMP",
            ratio,
            3,
        )
