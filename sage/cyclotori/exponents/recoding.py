"""Signed-digit forms of exponents (Stam and Lenstra, Appendix A). Digits run from the lowest."""

from cyclotori.support.arguments import integer

MAX_WIDTH = 12


def windows(x: int, width: int, signed: bool) -> list[int]:
    """Odd digits below 2^width or, if signed, below 2^(width - 1); they take the sign of x."""
    sign, bits = -1 if x < 0 else 1, f"{abs(x):b}"[::-1]
    digits = [0] * (len(bits) + 1)
    at = carry = 0
    while at < len(bits) or carry:
        if int(bits[at : at + 1] or 0) == carry:
            at += 1
            continue
        digit = int(bits[at : at + width][::-1] or "0", 2) + carry
        carry = signed and digit >> width - 1
        digits[at] = sign * (digit - (carry << width))
        at += width
    while digits and not digits[-1]:
        digits.pop()
    return digits


def best_width(bits: int, signed: bool) -> int:
    """The width at which the table and the windows take the fewest products together."""
    width = 1 + signed
    while width < 8 and bits > (1 << width - 1 - signed) * (width + 1) * (width + 2):
        width += 1
    return width


def signed_windows(e: int, width: int) -> list[int]:
    r"""
    Return the digits of ``e``, lowest first, in signed windows of this width.

    Nonzero digits are odd, below `2^{width - 1}` in size, and at least ``width`` places apart.

    EXAMPLES::

        sage: from cyclotori import signed_windows
        sage: signed_windows(1000, 4)
        [0, 0, 0, -3, 0, 0, 0, 0, 0, 0, 1]
    """
    return windows(integer(e, "the exponent"), integer(width, "the width", 2, MAX_WIDTH), True)


def non_adjacent_form(e: int) -> list[int]:
    r"""
    Return the digits of ``e`` in `\{-1, 0, 1\}`, lowest first, with no two adjacent ones nonzero.

    EXAMPLES::

        sage: from cyclotori import non_adjacent_form
        sage: non_adjacent_form(7)
        [-1, 0, 0, 1]
    """
    return signed_windows(e, 2)


def joint_sparse_form(a: int, b: int) -> tuple[list[int], list[int]]:
    r"""
    Return Solinas's joint sparse form: two digit lists of one length, lowest first.

    On average half of its columns are zero.

    EXAMPLES::

        sage: from cyclotori import joint_sparse_form
        sage: joint_sparse_form(53, 102)
        ([-1, -1, 0, -1, 0, 0, 1], [0, -1, 0, 1, 0, 1, 1])
    """
    rest = [integer(a, "a"), integer(b, "b")]
    rows: tuple[list[int], list[int]] = ([], [])
    while any(rest):
        low = [x & 7 for x in rest]
        for i, row in enumerate(rows):
            digit = 2 - low[i] % 4 if low[i] % 2 else 0
            if low[i] in (3, 5) and low[1 - i] % 4 == 2:
                digit = -digit
            row.append(digit)
            rest[i] = rest[i] - digit >> 1
    return rows
