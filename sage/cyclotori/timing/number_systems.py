"""Jobs for number systems and for their peers: FLINT and NTL in an extension, GMP in F_p."""

from random import Random
from typing import Any

from cyclotori.timing.peers import REPEATS, PeerJobs
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call, Kernel, from_words, signed_words, to_words, word_count

_ROUTES = (
    ("FLINT", "fq_mul"),
    ("FLINT", "fmpz_poly, folded"),
    ("FLINT", "mpn_mod, folded"),
    ("NTL", "ZZ_pE"),
    ("NTL", "ZZ_pX, folded"),
)
"""As Route in peers/binomial.cpp."""
_MPN_MOD_WORDS = range(2, 17)


def operands(field: Any) -> list[Any]:
    rng = Random(0)
    return [
        field._from_power_coordinates([rng.randrange(1, field._p) for _ in range(field._degree)])
        for _ in range(2)
    ]


def chain_length(field: Any) -> int:
    """Products are timed in a chain, each on the last result; this many make one call."""
    return max(8, min(REPEATS, 10**6 // (field._degree * field._p.bit_length())))


def product_job(field: Any) -> list[Call]:
    x, y = operands(field)
    call = field._arithmetic.product_call(x._value, y._value, chain_length(field))
    if field.element_class(field, call()).lift() != x.lift() * y.lift() ** call.n:
        raise ArithmeticError(f"the kernel of the {field} gives a wrong result")
    return [call]


def extension_peer_jobs(field: Any, exponent: int | None = None) -> PeerJobs:
    """The same chain of products, or a power with an exponent of five bits or more."""
    source = '#include "peers/binomial.cpp"\n'
    library = load_library("binomial", source, libraries=("flint", "ntl", "gmp"), language="c++")
    q, m, words, (x, y) = field._p, field._degree, word_count(field._p), operands(field)
    count = chain_length(field)
    expected = field(y.lift() ** exponent if exponent else x.lift() * y.lift() ** count).list()
    jobs: PeerJobs = {}
    for number, route in enumerate(_ROUTES):
        if "mpn_mod" in route[1] and words not in _MPN_MOD_WORDS:
            continue
        header = signed_words([number, words, m, field._alpha])
        kernel = Kernel(library, header + to_words([q, *x.list(), *y.list()], words))
        if exponent:
            digits = to_words([exponent], word_count(exponent))
            call = Call(kernel, "ct_power", 8, None, digits, exponent.bit_length())
        else:
            call = Call(kernel, "ct_multiply", 8, n=count)
        call()
        if from_words(Call(kernel, "ct_result", 8 * words * m)(), words) != expected:
            raise ArithmeticError("the peer {} ({}) gives a wrong result".format(*route))
        jobs[route] = [call]
    return jobs


def montgomery_jobs(system: Any) -> PeerJobs:
    p, words, count = system._p, word_count(system._p), chain_length(system)
    library = load_library("montgomery", '#include "peers/montgomery.c"\n')
    kernel = Kernel(library, to_words([words]) + to_words([p], words))
    x, y = map(int, operands(system))
    call = Call(
        kernel, "ct_montgomery", 8 * words, to_words([x], words), to_words([y], words), count
    )
    if (from_words(call(), words)[0] << 64 * words * count) % p != x * pow(y, count, p) % p:
        raise ArithmeticError("the peer GMP gives a wrong result")
    return {("GMP", "Montgomery"): [call]}


def product_peer_jobs(field: Any) -> PeerJobs:
    return extension_peer_jobs(field) if field._degree > 1 else montgomery_jobs(field)
