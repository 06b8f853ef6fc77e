"""One subgroup, found by the strategies of strategies.py."""

from typing import Any

from cyclotori.fields.normal_basis import NormalBasisField, nearest_degree
from cyclotori.parameters.driver import State, advance
from cyclotori.parameters.files import read_set
from cyclotori.parameters.requests import TorusRequest, primitive_classes
from cyclotori.support import arguments
from cyclotori.support.factoring import is_prime
from cyclotori.tori.torus import Subgroup, Torus


def _first(request: TorusRequest, seed: Any) -> tuple[int, int]:
    advance(request, state := State(str(arguments.search_seed(seed))), 1)
    if not state.sets:
        raise ValueError(request.shortfall(0))
    values = read_set(state.sets[0]).values
    return values["q"], values["l"]


def find_subgroup(
    n: int,
    q_bits: int,
    l_bits: int | tuple[int, int] | None = None,
    *,
    seed: int | str | None = None,
    congruence: tuple[int, int] | None = None,
    method: str | None = None,
) -> Subgroup:
    r"""
    Find a subgroup of prime order `l` in a torus `T_n(F_q)`, with `q` prime.

    `l` does not divide `n`, so the subgroup lies in no proper subfield. Primality is by the
    Baillie-PSW test.

    INPUT:

    - ``q_bits`` -- the length of `q`
    - ``l_bits`` -- the length of `l`, or its least and greatest; ``None`` takes what is left of
      `\Phi_n(q)` without its small primes
    - ``seed`` -- the same seed gives the same group; by default it follows ``set_random_seed``
    - ``congruence`` -- ``(residue, modulus)`` for `q`; by default a class with a tuned kernel
    - ``method`` -- ``"l-first"``, ``"q-first"``, ``"ecm"`` or ``"sieve"``; by default the fastest

    EXAMPLES::

        sage: from cyclotori import find_subgroup
        sage: G = find_subgroup(6, 170, 160, seed=1)
        sage: q = G.base_field().order()
        sage: q.nbits(), q % 9 in (2, 5), G.order().nbits(), G.order().is_pseudoprime()
        (170, True, 160, True)
        sage: find_subgroup(6, 32, 100)
        Traceback (most recent call last):
        ...
        ValueError: there is no prime l of 100 bits in Phi_6(q) for a prime q of 32 bits;
        Phi_6(q) has at most 64 bits
    """
    q, l = _first(TorusRequest(n, q_bits, l_bits, congruence, method), seed)
    return Torus(n, q).subgroup(l)


def find_normal_basis_subgroup(
    t: int, p_bits: int, least_l_bits: int = 160, *, seed: int | str | None = None
) -> Subgroup:
    r"""
    Run the search of Lenstra, Section 3.1, and return the subgroup inside a ``NormalBasisField``.

    It draws primes `p` of ``p_bits`` bits that are primitive modulo the prime `t + 1`, until
    `\Phi_t(p)` without its primes below `10^5` is a prime of at least ``least_l_bits`` bits.

    EXAMPLES::

        sage: from cyclotori import find_normal_basis_subgroup
        sage: G = find_normal_basis_subgroup(18, 32, seed=1); F = G.field()
        sage: F.characteristic().nbits(), 160 <= G.order().nbits() <= 192
        (32, True)
        sage: G.gen().lift() == (F.gen() + 2)^((F.order() - 1) // G.order())
        True
    """
    t = arguments.integer(t, "t", 2, arguments.MAX_DEGREE)
    if not is_prime(t + 1):
        raise ValueError(f"t + 1 = {t + 1} is not prime; t = {nearest_degree(t)} works")
    lengths = least_l_bits, arguments.MAX_FIELD_BITS
    p, l = _first(TorusRequest(t, p_bits, lengths, primitive_classes(t + 1), "q-first"), seed)
    return Torus(t, p, field=NormalBasisField(p, t)).subgroup(l)
