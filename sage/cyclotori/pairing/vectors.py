"""Test vectors for implementers, with the elements that random tests never meet."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

from sage.misc.misc_c import prod
from sage.rings.integer import Integer

from cyclotori.fields.default_field import coordinates, field_with_modulus, from_coordinates
from cyclotori.pairing.curves import Tower
from cyclotori.pairing.layouts import LAYOUTS
from cyclotori.support.documents import decimal

FORMAT, VERSION = "cyclotori-gt-vectors", 1
_SMALL_BOUND = 1 << 20
_TRIES = 60  # each finds a root about half of the time
ZERO_PLACES = (0, 1, 5)
"""Of a whole small torus, only the identity has a zero at w^2, w^3 or w^4."""


def cyclotomic_with_zero(tower: Tower, k: int, rng: Random) -> list[int] | None:
    """The coefficients of an element of T_12 that has none of w^k; a tiny torus may have none.

    In the chart of charts.py it is h/h', which is h times the other conjugates of h' over their
    norm. With m2 drawn, that coefficient is a polynomial in m1.
    """
    p, base = tower.p, field_with_modulus(tower.p, [-tower.beta, 0, 1])
    xi, zeta = base(list(tower.xi)), base(list(tower.xi_power((p * p - 1) // 6)))
    m1 = base["m1"].gen()
    w = m1.parent()["w"].gen()
    for _ in range(_TRIES):
        m2 = base([rng.randrange(p), rng.randrange(p)])
        h = 1 + 3 * xi * m2**2 + 3 * m1 * (m1 * w**2 + m2 * w**4 + w)
        numerator = h * prod(h(zeta**i * w) for i in (0, 1, 2, 4, 5)) % (w**6 - xi)
        for root in sorted(filter(None, numerator[k].roots(multiplicities=False)), key=coordinates):
            scale = (prod(h(zeta**i * w) for i in range(6)) % (w**6 - xi))[0](root)
            parts = [coordinates(numerator[i](root) / scale) for i in (0, 2, 4, 1, 3, 5)]
            return [c for part in parts for c in part]
    return None


def _non_members(group: Any, rng: Random) -> Iterator[tuple[str, Any]]:
    field, tower, p = group.field(), group._torus._tower, group._torus._p
    g, h = group.gen().lift(), int(group.cofactor())
    draws = (from_coordinates(field, [rng.randrange(p) for _ in range(12)]) for _ in count())
    x = next(
        x
        for x in draws
        if x and not group.is_cyclotomic(x ** (p**6 - 1)) and (x ** ((p**12 - 1) // h) != 1)
    )
    cyclotomic = x ** ((p**6 - 1) * (p**2 + 1))
    yield from {"zero": 0, "minus_one": -1, "minus_g": -g, "two": 2, "random": x}.items()
    yield "cube_root_of_unity", field.gen() ** (p**4 - 1)
    yield "norm_one_outside_cyclotomic", x ** (p**6 - 1)
    yield "cyclotomic_outside_gt", cyclotomic
    yield "order_divides_cofactor", cyclotomic**group._order
    for prime, _ in Integer(h).factor(limit=_SMALL_BOUND):
        if prime < _SMALL_BOUND:
            small = next(y for x in draws if x and (y := x ** ((p**12 - 1) // prime)) != 1)
            yield from {f"order_{prime}": small, f"g_times_order_{prime}": g * small}.items()
    for k in ZERO_PLACES:
        if found := cyclotomic_with_zero(tower, k, rng):
            yield f"cyclotomic_zero_at_w{k}", found


def make_vectors(group: Any, layout: str, seed: int | str) -> dict[str, Any]:
    rng, curve, r, g = Random(seed), group._curve, group._order, group.gen()
    p, size, torus = curve.tower.p, group._coefficient_bytes, group._torus

    def entry(name: str, x: Any, **more: Any) -> dict[str, Any]:
        coefficients = torus._coefficients(group._field_value(x))
        found = {
            "name": name,
            **more,
            "coefficients": list(map(decimal, coefficients)),
            "bytes": LAYOUTS[layout].write(coefficients, size).hex(),
            "norm_one": group.is_norm_one(x),
            "cyclotomic": group.is_cyclotomic(x),
            "member": group.is_member(x),
        }
        if found["cyclotomic"]:
            y = torus._wrap(group._field_value(x))
            found["square"] = LAYOUTS[layout].write((y * y).coefficients(), size).hex()
            for method in torus._chart_lengths:
                found[f"compressed_{method}"] = list(map(decimal, torus.compress(y, method)))
        return found

    exponents = {
        "g": 1,
        "identity": 0,
        "square": 2,
        "inverse": -1,
        "r_minus_1": r - 1,
        "r": r,
        "r_plus_1": r + 1,
        "seed": curve.seed,
        "p": p,
        "all_ones": 2 ** (r.bit_length() + 1) - 1,
        "twice_as_long": rng.randrange(r * r),
        **{f"random_{i}": rng.randrange(r) for i in range(4)},
    }
    one, write = group.one().coefficients(), LAYOUTS[layout].write
    bad = {
        "identity_written_as_p_plus_1": write([p + 1, *one[1:]], size),
        "zero_written_as_p": write([*one[:-1], p], size),
        "one_byte_short": write(one, size)[:-1],
        "one_byte_long": write(one, size) + b"\0",
        "empty": b"",
    }
    numbers = {"seed": curve.seed, "p": p, "r": r, "beta": curve.tower.beta}
    return {
        "format": FORMAT,
        "version": VERSION,
        "curve": {
            "family": curve.family,
            **{k: decimal(x) for k, x in numbers.items()},
            "xi": list(map(decimal, curve.tower.xi)),
        },
        "layout": layout,
        "members": [entry(name, g**e, exponent=decimal(e)) for name, e in exponents.items()],
        "non_members": [
            e for name, x in _non_members(group, rng) if not (e := entry(name, x))["member"]
        ],
        "bad_encodings": [{"name": name, "bytes": data.hex()} for name, data in bad.items()],
    }
