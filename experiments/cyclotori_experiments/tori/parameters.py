"""Sections 5.4 and 5.5: the splits of an exponent, and Tables 2 and 3."""

from functools import cache
from random import Random
from typing import Any

from sage.all import ZZ, cyclotomic_value

from cyclotori import Table, Torus
from cyclotori_experiments.claim import Evidence, Paper
from cyclotori_experiments.primes import TORI_TABLE_2, TORI_TABLE_3

SECTION = Paper("tori", "Section 5")

_TABLES = {2: (TORI_TABLE_2, 32, (160, 160)), 3: (TORI_TABLE_3, 64, (198, 202))}


def decompression_exponent(q: int, l: int) -> int:
    """alpha Phi_30(q) modulo l Phi_6(q), which extracts y from xy (Section 5.2)."""
    large, small = int(cyclotomic_value(30, q)), int(cyclotomic_value(6, q))
    return pow(large, -1, small) * large % (l * small)


@cache
def _conditions(q: int, l: int) -> dict[str, bool]:
    return {
        "q prime": ZZ(q).is_prime(proof=True),
        "l prime": ZZ(l).is_prime(proof=True),
        "l | Phi_30(q)": cyclotomic_value(30, q) % l == 0,
        "q = 2 mod 9": q % 9 == 2,
        "q = 7 mod 11": q % 11 == 7,
    }


def _table(number: int) -> Table:
    pairs = _TABLES[number][0]
    rows = [
        (q, l, q.bit_length(), l.bit_length(), *map(str, _conditions(q, l).values()))
        for q, l in pairs
    ]
    columns = ["q (paper)", "l (paper)", "q bits", "l bits", *_conditions(*pairs[0])]
    return Table(f"Tori, Table {number}: the parameters, verified", columns, rows)


def table_2(quick: bool) -> Table:
    return _table(2)


def table_3(quick: bool) -> Table:
    return _table(3)


@SECTION.claim("Section 5.4, the split", "With m = m1 + m2 q^5 mod l, a^m is a^m1 (a^q)^m2.")
def _(evidence: Evidence) -> None:
    q, l = TORI_TABLE_2[0]
    group, rng = Torus(30, q).subgroup(l), Random(0)
    a, exponents = group.gen(), [rng.randrange(l) for _ in range(20)]

    def holds(m: int, k: int) -> bool:
        (m1, m2), step = group.split_exponent(m, "jsf")
        return (
            step == q**5
            and max(m1.nbits(), m2.nbits()) <= 81
            and a**m1 * a.frobenius(k) ** m2 == a**m
        )

    evidence.misprint("with a^q it fails for the first row of Table 2", holds(exponents[0], 1))
    evidence.instances(
        "with a^(q^5) it holds, for halves of at most 81 bits",
        ((m, holds(m, 5)) for m in exponents),
    )


@SECTION.claim(
    "Section 5.4, five and seven digits",
    "For q^30 near 2^1024, a 160-bit exponent has five digits in base q, and that of "
    "decompression seven.",
)
def _(evidence: Evidence) -> None:
    q = ZZ(2**1024).nth_root(30, truncate_mode=True)[0]
    bounds = {5: ZZ(2**160), 7: 2**160 * cyclotomic_value(6, q)}
    evidence.instances(
        "the greatest exponents have those lengths",
        ((n, bound.ndigits(q) == n) for n, bound in bounds.items()),
    )
    digits = [
        (ZZ(l).ndigits(q), ZZ(decompression_exponent(q, l)).ndigits(q)) for q, l in TORI_TABLE_2
    ]
    evidence.caveat(
        f"Table 2's smaller q give the lengths {digits}", any(pair != (5, 7) for pair in digits)
    )


def _table_claim(number: int) -> None:
    pairs, q_bits, (shortest, longest) = _TABLES[number]

    @SECTION.claim(
        f"Table {number}",
        f"Six {q_bits}-bit primes q, 2 mod 9 and 7 mod 11, with a prime l dividing Phi_30(q).",
    )
    def _(evidence: Evidence) -> None:
        def holds(q: int, l: int) -> Any:
            sized = q.bit_length() == q_bits and shortest <= l.bit_length() <= longest
            g = Torus(30, q).subgroup(l).gen().lift()
            return sized and all(_conditions(q, l).values()) and g != 1 and g**l == 1

        evidence.instances(
            "every row, with primality proved and a generator found",
            ((pair, holds(*pair)) for pair in pairs),
        )


_table_claim(2)
_table_claim(3)
