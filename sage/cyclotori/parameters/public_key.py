"""The short public key of Lenstra, Section 4.4. docs/formats.md describes the bytes."""

from typing import Any

from cyclotori.fields.default_field import from_coordinates
from cyclotori.support import arguments
from cyclotori.support.wire import Header, number_bytes
from cyclotori.tori.digits import Digits
from cyclotori.tori.element import GroupElement
from cyclotori.tori.torus import Torus
from cyclotori_native.kernel import from_words, to_words

VERSION = 1


def _check_key(g: GroupElement, y: GroupElement) -> None:
    if g.is_one() or y.is_one():
        raise ValueError("the identity is no part of a public key")


def _check_order(order: int) -> None:
    refusal = "a public key needs a subgroup of prime order; take g in subgroup(l)"
    arguments.check_prime_order(order, "subgroup", refusal)


def encode_public_key(g: GroupElement, y: Any, compressed: bool = False) -> bytes:
    r"""
    Return a whole public key as bytes: `n`, `q`, the cofactor in place of `l`, then `g` and `y`.

    ``g`` generates a subgroup of prime order that holds ``y``. With ``compressed``, the two are
    packed, which the paper could not yet do.

    EXAMPLES::

        sage: from cyclotori import decode_public_key, encode_public_key, find_normal_basis_subgroup
        sage: g = find_normal_basis_subgroup(30, 32, seed=1).gen(); y = g^12345
        sage: len(encode_public_key(g, y)) < 260, len(encode_public_key(g, y, True)) < 100
        (True, True)
    """
    if not isinstance(g, GroupElement):
        raise TypeError(f"g must be an element of a subgroup, not {arguments.brief(g)}")
    group = g.parent()
    torus, field, y = group.ambient(), group._arithmetic, group._member(y, "y")
    if torus._model_numbers():
        raise ValueError(
            "this format names no tower; send a target group's elements by pack or to_bytes"
        )
    _check_order(group._order)
    _check_key(g, y)
    header = b"".join(
        map(number_bytes, (VERSION, bool(compressed), torus._n, torus._q, int(group.cofactor())))
    )
    if compressed:
        return header + group.pack([g, y])
    residues = [*field.coordinates(g._value), *field.coordinates(y._value)]
    return header + Digits(field.p).write(to_words(residues, field.words))


def decode_public_key(data: bytes, field: Any = None) -> tuple[GroupElement, GroupElement]:
    r"""
    Return `g` and `y`, after checking the group and both elements. ``field`` is as for
    :class:`Torus`.

    EXAMPLES::

        sage: from cyclotori import Torus, decode_public_key, encode_public_key
        sage: g = Torus(10, 13).subgroup(2411).gen()
        sage: decode_public_key(encode_public_key(g, g^5)) == (g, g^5)
        True
    """
    header = Header(data, VERSION, "encode_public_key()")
    compressed, n, q = header.number(), header.number(), header.number(arguments.MAX_Q_BITS)
    if compressed > 1:
        raise ValueError("the data is damaged: its second byte must be 0 or 1")
    torus = Torus(n, q, field)
    cofactor = header.number(torus._order.bit_length())
    if not cofactor or torus._order % cofactor:
        raise ValueError("the data is damaged: its cofactor does not divide the order of its torus")
    _check_order(torus._order // cofactor)
    group, degree, digits = (
        torus.subgroup(torus._order // cofactor),
        torus._n * torus._k,
        Digits(torus._p),
    )
    if compressed:
        elements = group.unpack(header.rest)
        if len(elements) != 2:
            raise ValueError(f"the data holds {len(elements)} elements, and a public key has 2")
    else:
        read = digits.reader(header.body(digits.size(2 * degree)), 2 * degree)
        vectors = (from_words(read(at, degree), torus._arithmetic.words) for at in (0, degree))
        elements = [
            group(torus._into_field(from_coordinates(torus._default_field, vector)))
            for vector in vectors
        ]
    _check_key(*elements)
    return elements[0], elements[1]
