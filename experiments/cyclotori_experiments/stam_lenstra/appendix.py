"""Appendix A: Shamir's trick and the joint sparse form."""

from itertools import product, zip_longest
from random import Random
from statistics import fmean

from cyclotori import joint_sparse_form, non_adjacent_form
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("stam-lenstra", "Appendix A")


def _binary(e: int) -> list[int]:
    return [e >> i & 1 for i in range(e.bit_length())]


@SECTION.claim(
    "Appendix A, densities",
    "The share of nonzero digits or columns is 1/2 in binary, 1/3 in the NAF, 3/4 by Shamir's "
    "trick, 5/9 for two NAFs, and 1/2 in the joint sparse form.",
)
def _(evidence: Evidence) -> None:
    rng, bits = Random(0), 1024
    pairs = [
        (rng.getrandbits(bits), rng.getrandbits(bits)) for _ in range(30 if evidence.quick else 300)
    ]
    forms = {
        "binary": (1 / 2, [[_binary(a)] for a, _ in pairs]),
        "NAF": (1 / 3, [[non_adjacent_form(a)] for a, _ in pairs]),
        "Shamir's trick": (3 / 4, [list(map(_binary, pair)) for pair in pairs]),
        "two NAFs": (5 / 9, [list(map(non_adjacent_form, pair)) for pair in pairs]),
        "joint sparse form": (1 / 2, [list(joint_sparse_form(*pair)) for pair in pairs]),
    }
    for name, (paper, samples) in forms.items():
        ours = fmean(sum(map(any, zip_longest(*rows))) / bits for rows in samples)
        evidence.measure(f"{name}, {bits} bits", ours, paper, within=0.02)


@SECTION.claim("Appendix A, properties", "The joint sparse form has the three listed properties.")
def _(evidence: Evidence) -> None:
    def holds(a: int, b: int) -> bool:
        rows = [[*row, 0, 0] for row in joint_sparse_form(a, b)]
        places = range(len(rows[0]) - 2)
        represents = [sum(d << i for i, d in enumerate(row)) for row in rows] == [a, b]
        sparse = all(any(rows[0][j] == rows[1][j] == 0 for j in (i, i + 1, i + 2)) for i in places)
        adjacent = [
            (x[i] * x[i + 1], y[i], y[i + 1]) for x, y in (rows, rows[::-1]) for i in places
        ]
        return (
            represents
            and sparse
            and all(s == 0 or (s == 1 and not u and v) for s, u, v in adjacent)
        )

    bound = 64 if evidence.quick else 256
    evidence.instances(
        f"all pairs below {bound}",
        ((pair, holds(*pair)) for pair in product(range(bound), repeat=2)),
    )
