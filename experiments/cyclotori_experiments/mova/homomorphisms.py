"""Sections 2, 3 and 5: the scheme and its homomorphisms."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import gcd
from random import Random
from typing import Any

from sage.all import Zmod, kronecker, randint

from cyclotori import MOVA, GaussianArithmetic, HiddenLogarithm, quartic_symbol
from cyclotori.protocols.mova.setting import HOMOMORPHISMS
from cyclotori_experiments.claim import Evidence, Paper

SECTION = Paper("mova", "Sections 2, 3 and 5")


def _key(name: str) -> MOVA:
    return MOVA.keygen(name, 256, logarithm="bsgs", rng=Random(0))


@SECTION.claim("Section 2", "The signer confirms a valid signature, and denies an invalid one.")
def _scheme(evidence: Evidence) -> None:
    def works(key: MOVA) -> bool:
        public, good, bad = key.public(), key.sign(b"a"), key.sign(b"b")
        proofs = [
            prove(key.prover(), b"a", s)
            for prove in (public.confirm, public.deny)
            for s in (good, bad)
        ]
        return proofs == [True, False, False, True]

    evidence.instances(
        "with each homomorphism", ((name, works(_key(name))) for name in HOMOMORPHISMS)
    )
    n, d, key_points = 65, 4, (2, 3)
    units = [r for r in range(n) if gcd(r, n) == 1]

    def blends(x: int, c: int) -> Counter[int]:
        return Counter(
            r**d * key_points[0] ** a * key_points[1] ** b * x**c % n
            for r, a, b in product(units, range(d), range(d))
        )

    evidence.instances(
        "for n = 65 and d = 4 a challenge is uniform whatever the exponent of the signed point, so "
        "a prover who lies must guess it",
        (((x, c), blends(x, c) == Counter(units * d**2)) for x in units for c in range(d)),
    )
    evidence.remark(
        "The paper omits the protocols; ours are reconstructed. Unforgeability is assumed."
    )


@SECTION.claim("Section 3.1, Jacobi", "Z_n^* has exactly four characters of order dividing 2.")
def _jacobi(evidence: Evidence) -> None:
    def holds(p: int, q: int) -> bool:
        units = [x for x in range(p * q) if gcd(x, p * q) == 1]
        symbols = {tuple(kronecker(x, m) for x in units) for m in (1, p, q, p * q)}
        return len(symbols) == 4 == len(units) // len({x * x % (p * q) for x in units})

    evidence.instances(
        "the squares have index 4, and the symbols modulo 1, p, q and n differ",
        ((pair, holds(*pair)) for pair in product((3, 5, 7), (11, 13, 17))),
    )


@SECTION.claim("Section 3.1, quartic", "chi_pi-sigma squared is (a/n), so one bit of it is public.")
def _composite(evidence: Evidence) -> None:
    split = GaussianArithmetic().split_prime
    evidence.instances(
        "for every a and small primes",
        (
            ((a, p, q), quartic_symbol(a, split(p) * split(q)) ** 2 == kronecker(a, p * q))
            for p, q in product((5, 13), (17, 29))
            for a in range(p * q)
        ),
    )


@SECTION.claim(
    "Section 3.1, two levels", "Who holds pi-sigma signs and confirms; converting needs more."
)
def _levels(evidence: Evidence) -> None:
    key = _key("quartic-composite")
    delegate, public = key.delegate(), key.public()

    def cases() -> Iterator[tuple[Any, bool]]:
        for message in (b"", b"offer", b"contract"):
            signature = delegate.sign(message)
            is_confirmed = public.confirm(delegate.prover(), message, signature)
            yield (
                message,
                is_confirmed and public.verify_converted(message, signature, key.convert(message)),
            )

    evidence.instances("the delegate signs and confirms, and the company converts", cases())
    pi, sigma = (GaussianArithmetic().split_prime(key._secret[name]) for name in "pq")
    (a, b), (c, d) = list(pi * sigma), list(pi * sigma.conjugate())
    evidence.caveat(
        "two delegates with pi-sigma and with pi times sigma's conjugate could factor n together",
        gcd(int(a * d - b * c), int(key.modulus())) in (key._secret["p"], key._secret["q"]),
    )
    evidence.remark("That pi-sigma alone does not factor n is an assumption.")


@SECTION.claim(
    "Sections 3.1 to 3.3", "The characters, RSA and the hidden logarithm are homomorphisms."
)
def _homomorphisms(evidence: Evidence) -> None:
    def cases() -> Iterator[tuple[Any, bool]]:
        for name in HOMOMORPHISMS:
            key = _key(name)
            f, n, d = key.homomorphism, key.modulus(), key.order()
            for _ in range(20):
                x, y = randint(1, n - 1), randint(1, n - 1)
                yield (name, x, y), f(x * y) == ((f(x) + f(y)) % d if d else f(x) * f(y) % n)

    evidence.instances("f(xy) is f(x) f(y) in the image", cases())


@SECTION.claim(
    "Sections 5 and 6.2", "A hash table with no keys gives logarithms, in 64 MB for a 20-bit d."
)
def _table(evidence: Evidence) -> None:
    p, d = 2039, 1019
    logs = [HiddenLogarithm(p, d, 4, method) for method in ("table", "bsgs", "rho")]
    evidence.instances(
        "the table, baby and giant steps, and rho are right on all of a small field",
        ((x, pow(4, int(f(x)), p) == x * x % p) for f in logs for x in range(1, p)),
    )
    d = 2**20 - 3
    p = next(p for p in range(2 * d + 1, 200 * d, 2 * d) if Zmod(p).is_field())
    evidence.exact(
        "for a 20-bit d it has 2^24 slots of 32 bits",
        HiddenLogarithm(p, d).table_bytes() == 64 << 20,
    )
    evidence.caveat("the entries should stop at d - 1, as g^d repeats g^0", pow(4, 1019, 2039) == 1)
    evidence.remark(
        "The paper describes only the lookup. "
        "On a collision we flag the slot and move both entries."
    )
