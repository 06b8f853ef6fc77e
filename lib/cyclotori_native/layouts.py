"""The ways to hold a residue, the bounds that make each one exact, and what each costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from cyclotori_native import adx
from cyclotori_native.kernel import word_count
from cyclotori_native.lowering import Operation, Weights

# For each kind of signed limb: the bits of a limb and of a column, and the most limbs. Past that
# count, unrolled products outgrow the instruction cache and GMP is faster.
_SIGNED = {"scalar": (64, 128, 12), "avx2": (32, 64, 34), "ifma": (64, 64, 40)}
_IFMA_BITS = 52
_FEWEST_SPREAD, _MOST_UNCARRIED = 6, 24  # digits; see spread.h
_LANES = {"scalar": 1, "spread": 1, "avx2": 3, "ifma": 6}
_KINDS = {"ifma": tuple(_LANES), "avx2": ("scalar", "avx2"), "portable": ("scalar",)}


@dataclass(frozen=True)
class Layout:
    """`count` limbs of `bits` bits.

    The kinds are `scalar`, `avx2` and `ifma` (signed limbs, limbs.h), `spread` (spread.h), and
    `adx`, `gmp` and `division` (full words, words.h). All but the last use Montgomery's form.
    """

    kind: str
    count: int
    bits: int = 64

    @property
    def is_lazy(self) -> bool:
        """Whether sums carry nothing, so that the weights matter."""
        return self.kind in _LANES

    @property
    def uses_ifma(self) -> bool:
        return self.kind in ("ifma", "spread")

    @property
    def is_short(self) -> bool:
        """Whether its operations are worth inlining, so that values stay in registers."""
        return self.kind in _SIGNED and self.count <= 6

    @property
    def radix(self) -> int:
        return 1 if self.kind == "division" else 1 << self.count * self.bits

    @property
    def wide_size(self) -> int:
        """At least the bytes of an unreduced product."""
        if self.kind == "spread":
            return 16 * self.count + 64
        return self.count * {"scalar": 32, "avx2": 64, "ifma": 128}.get(self.kind, 16)

    def __str__(self) -> str:
        return f"{self.kind}-{self.count}x{self.bits}"

    def header(self) -> str:
        """C that defines fp, fpw and their operations."""
        if self.kind == "spread":
            return (
                f"#define CT_DIGITS {self.count}\n#define CT_MOST_UNCARRIED {_MOST_UNCARRIED}\n"
                '#include "prime_field/spread.h"\n'
            )
        text = f"#define CT_LIMBS {self.count}\n"
        if self.is_lazy:
            return text + (
                f"#define CT_LIMB_BITS {self.bits}\n"
                f'#include "prime_field/{self.kind}.h"\n'
                '#include "prime_field/limbs.h"\n'
                f'#include "prime_field/{"halves" if self.kind == "ifma" else "columns"}.h"\n'
            )
        if self.kind == "adx":
            return text + '#include "prime_field/words.h"\n' + adx.operations(self.count)
        if self.kind == "gmp":
            text += "#define CT_MONTGOMERY\n"
        return text + '#include "prime_field/gmp.h"\n'

    def cycles(self, operation: Operation) -> float:
        """A rough cost, fitted to Zen 3 and 4. It only ranks layouts that are all exact."""
        n = self.count
        per_product, per_call, per_sum = {
            "scalar": (1.75, 0, 0.45),
            "avx2": (0.62 if n <= 6 else 0.85, 0, 0.4),
            "ifma": (1.2 if n <= 18 else 2.6, 1, 0.5),
            "spread": (0.24, 55, 0.1),
            "adx": (1.2, 8, 2.2),
        }.get(self.kind, (1.6, 25, 2.5))
        if operation.op in ("mul", "square"):
            return per_product * n * n * (1 if operation.op == "mul" else 0.7) + per_call
        if operation.op == "reduce":
            return per_product * n * n + 3 * n + per_call
        if operation.op == "settle":
            return 6 * per_sum * n + per_call
        if self.kind == "spread":
            per_call = 0  # its sums are in line
        if operation.op in ("input", "constant", "invert"):
            return 0
        return per_sum * n * (1.7 if operation.wide else 1) + per_call / 2


def limbs_fit(layout: Layout, weights: Weights) -> bool:
    """Whether no limb and no column can overflow, whatever the operands.

    Let h = 2^(W-1) bound the limbs of a reduced value, of p and of the quotient q. A factor's limbs
    are at most weights.factor h. A column on its way through a reduction holds at most
    weights.reduction N h^2 from the input and N h^2 from qp, then h for rounding, and a carry that
    is at most the column before it over 2^W.

    With IFMA, h = 2^(W+1). Each product adds to a column 2N halves and a correction for two signs,
    the reduction 2N + 2 more halves, and fp_settle takes off a limb of p for each unit of weight.
    """
    if layout.kind == "ifma":
        halves = weights.terms * (2 * layout.count + 3) + 2 * layout.count + 3
        return (
            layout.bits == _IFMA_BITS
            and max(halves, 4 * weights.factor + 8) < 1 << 63 - layout.bits
        )
    limb_bits, column_bits, _ = _SIGNED[layout.kind]
    half = 1 << layout.bits - 1
    carry = (1 << column_bits - 1 - layout.bits) + 1
    column = (weights.reduction + 1) * layout.count * half**2 + half + carry
    return weights.factor * half < 1 << limb_bits - 1 and column < 1 << column_bits - 1


def values_fit(layout: Layout, weights: Weights, p: int) -> bool:
    """Whether every reduction returns a value below p, given operands of at most p.

    The result is (c + qp)/R, with |c| <= weights.reduction p^2 and |q| < R 2^(W-1)/(2^W - 1). With
    4p <= R, the top limb of such a value is within 2^(W-1) like the others. fp_settle needs 16 bits
    of p in its two top limbs, and with IFMA a factor must stay below R/2.
    """
    has_head = layout.count > 1 and p.bit_length() >= (layout.count - 2) * layout.bits + 16
    if weights.settles and not (has_head and weights.factor < 1 << 11):
        return False
    if layout.kind == "ifma" and 2 * weights.factor * p >= layout.radix:
        return False
    quotient = Fraction(1 << layout.bits - 1, (1 << layout.bits) - 1)
    return 4 * p <= layout.radix and Fraction(weights.reduction * p, layout.radix) + quotient < 1


def _spread_layout(weights: Weights, p: int) -> Layout | None:
    """The bounds of spread.h. A product is at most 2^14 p^2, and its columns at most 2N 2^52, or
    2^53 once carried. The reduction adds 2N halves to a column, and 2^51 for rounding."""
    count = -(-(weights.terms * p << 14).bit_length() // _IFMA_BITS)
    halves = weights.terms * (2 * count if count <= _MOST_UNCARRIED else 2) + 2 * count + 1
    has_head = p.bit_length() >= (count - 2) * _IFMA_BITS + 16
    is_exact = weights.factor <= 32 and halves < 1 << 63 - _IFMA_BITS and has_head
    return Layout("spread", count, _IFMA_BITS) if is_exact and count >= _FEWEST_SPREAD else None


def signed_kinds(backend: str, lanes: int) -> list[str]:
    """The kinds of signed limbs that the back end has for so many residues side by side."""
    return [kind for kind in _KINDS.get(backend, ()) if _LANES[kind] == lanes]


def signed_layout(kind: str, weights: Weights, p: int) -> Layout | None:
    """The fewest signed limbs that are exact for p; their width does not depend on p."""
    if kind == "spread":
        return _spread_layout(weights, p)
    limb_bits, _, most = _SIGNED[kind]
    for count in range(1, most + 1):
        widths = (Layout(kind, count, bits) for bits in range(limb_bits - 2, 8, -1))
        layout = next((layout for layout in widths if limbs_fit(layout, weights)), None)
        if layout and values_fit(layout, weights, p):
            return layout
    return None


def word_layouts(backend: str, p: int) -> Iterator[Layout]:
    count = word_count(p)
    if backend == "flint" or p % 2 == 0:
        yield Layout("division", count)
    elif backend in ("ifma", "avx2") and 2 <= count <= adx.MOST_WORDS:
        yield Layout("adx", count)
    else:
        yield Layout("gmp", count)
