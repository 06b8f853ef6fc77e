"""The larger named sets beside a prime field and beside P-256."""

from random import Random
from typing import Any

from cyclotori.parameters.named import named_parameters
from cyclotori.support.table import Table
from cyclotori.timing.benchmark import (
    distinct_bases,
    kernel_exponentiator,
    race,
    random_exponents,
    timing_seconds,
)
from cyclotori.timing.peers import residue_ring_jobs
from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.kernel import Call, Kernel, from_words, to_words

_FIELD_BITS = (3072, 5400)
_LIST_LENGTH = 64


def compare_parameters(seconds: float = 2) -> Table:
    r"""
    Time one power in each named set of 3072 and 5400 bits, in a prime field, and on P-256.

    EXAMPLES::

        sage: from cyclotori import compare_parameters
        sage: table = compare_parameters(seconds=0)
        sage: dict(zip(table.column("group"), table.column("bytes alone")))["P-256 (OpenSSL)"]
        33
    """
    seconds, short = timing_seconds(seconds), random_exponents(1 << 256, 4)
    jobs: dict[str, Any] = {}
    sizes: dict[str, list[Any]] = {}
    for bits in _FIELD_BITS:
        for n in (2, 6, 30):
            [group] = named_parameters(name := f"t{n}-{bits}")
            pairs = zip(distinct_bases(group, 4), random_exponents(group._order, 4))
            jobs[name] = [kernel_exponentiator(group).power_call(g._value, e) for g, e in pairs]
            elements = distinct_bases(group, _LIST_LENGTH)
            packed = len(group.pack(elements[:1])), round(len(group.pack(elements)) / _LIST_LENGTH)
            sizes[name] = [group._order.bit_length(), *packed]
        modulus = Random(0).getrandbits(bits) | 1 << bits - 1 | 1  # the time is that of a prime
        name = f"prime field, {bits} bits (GMP)"
        [jobs[name]] = residue_ring_jobs(modulus, "power", short).values()
        sizes[name] = [256, bits // 8, bits // 8]
    library = load_library("p256", '#include "peers/p256.c"\n', libraries=("crypto",))
    jobs[name := "P-256 (OpenSSL)"] = [
        Call(Kernel(library, to_words([e], 4)), "ct_multiple", 8) for e in short
    ]
    sizes[name] = [256, *from_words(jobs[name][0](), 1) * 2]
    rows = [[name, ns / 1e3, *sizes[name]] for name, ns in race(jobs, seconds).items()]
    columns = ["group", "us", "bits of the exponent", "bytes alone", "bytes in a list"]
    notes = [
        "One power of an arbitrary base, timed in C. OpenSSL's runs in constant time, "
        "and ours do not.",
        "T_30 has long exponents, since a short l would need Phi_30(q) factored.",
        f"Equal field sizes are not equal security. Processor: {cpu.processor_name()}.",
    ]
    return Table("The named sets, a prime field and P-256", columns, rows, notes)
