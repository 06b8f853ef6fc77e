"""MOVA's keys as JSON; docs/formats.md describes it."""

from collections.abc import Sequence
from math import gcd

from cyclotori.protocols.mova.homomorphisms import SECRET_NAMES, Secret, is_consistent
from cyclotori.protocols.mova.setting import (
    HOMOMORPHISMS,
    ORDERS,
    SEED_BYTES,
    Setting,
    make_setting,
)
from cyclotori.support import documents
from cyclotori.support.documents import Fields, decimal
from cyclotori.support.factoring import is_prime

MODULUS_BITS = (64, 8192)
MOST_SIGNATURE_BITS = 256
MOST_LOG_BITS = 20
_FORMAT, _VERSION = "cyclotori-mova-key", 1


def write(setting: Setting, values: Sequence[int], secret: Secret) -> bytes:
    entries = {
        "format": _FORMAT,
        "version": _VERSION,
        "homomorphism": setting.name,
        "n": decimal(setting.n),
        "d": setting.d,
        "length": setting.length,
        "seed": f"{int.from_bytes(setting.seed):#0{2 + 2 * SEED_BYTES}x}",
        "values": list(map(decimal, values)),
    }
    if secret:
        entries["secret"] = {name: decimal(secret[name]) for name in sorted(secret)}
    return documents.text_of(entries).encode()


def _setting(fields: Fields) -> Setting:
    name = fields.text("homomorphism", HOMOMORPHISMS)
    n, d, length, seed = map(fields.integer, ("n", "d", "length", "seed"))
    if n < 0 or gcd(n, 6) > 1 or not MODULUS_BITS[0] <= n.bit_length() <= MODULUS_BITS[1]:
        raise fields.error("n", "must be prime to 6, and have {} to {} bits".format(*MODULUS_BITS))
    is_log_order = 4 < d < 1 << MOST_LOG_BITS and is_prime(d)
    if not (is_log_order if name == "hidden-log" else d == ORDERS.get(name, 0)):
        raise fields.error("d", f"does not suit the homomorphism {name!r}")
    if not 1 <= length <= (most := 1 if name == "rsa" else MOST_SIGNATURE_BITS):
        raise fields.error("length", f"must be from 1 to {most}")
    if not 0 <= seed < 1 << 8 * SEED_BYTES:
        raise fields.error("seed", f"must be a number of at most {SEED_BYTES} bytes")
    return make_setting(name, n, d, length, seed.to_bytes(SEED_BYTES))


def read(data: bytes) -> tuple[Setting, tuple[int, ...], Secret]:
    fields = documents.parse(data, _FORMAT, _VERSION)
    setting, values = _setting(fields), tuple(fields.integers("values"))
    if len(values) != len(setting.key_points) or not all(
        0 <= y < setting.value_bound for y in values
    ):
        bound = "n" if setting.name == "rsa" else "d"
        raise fields.error("values", f"must be {len(setting.key_points)} numbers below {bound}")
    if "secret" not in fields:
        return setting, values, {}
    given = Fields(fields.entries["secret"], "the secret")
    is_delegate = setting.name == "quartic-composite" and "p" not in given
    secret = {
        name: given.integer(name) for name in ("ab" if is_delegate else SECRET_NAMES[setting.name])
    }
    if not is_consistent(setting.name, setting.n, setting.d, secret):
        raise ValueError("the key is damaged: its secret does not belong to its modulus")
    return setting, values, secret
