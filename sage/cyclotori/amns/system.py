"""An adapted modular number system, as a Sage field."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from sage.misc.cachefunc import cached_method
from sage.misc.latex import latex
from sage.rings.integer import Integer
from sage.rings.integer_ring import ZZ
from sage.structure.element import Matrix
from sage.structure.unique_representation import UniqueRepresentation

from cyclotori.amns import constructions, free_prime
from cyclotori.amns.arithmetic import Arithmetic, OnSage, PrimeKernel, rounding_table
from cyclotori.amns.audit import Audit, Bounds, audit_system
from cyclotori.amns.c_source import standalone_source
from cyclotori.amns.elements import AMNSElement
from cyclotori.amns.extension import AMNSExtension, make_extension
from cyclotori.amns.given_prime import reduced_lattice
from cyclotori.amns.lattice import (
    MAX_DEGREE,
    MAX_WORD,
    POLYNOMIALS,
    Lattice,
    Reduction,
    Vector,
    binomial,
    coefficients,
    monic,
    shifts,
    short_coefficients,
    text,
    value_at,
)
from cyclotori.fields.base import ModelFieldBase
from cyclotori.fields.default_field import prime_field
from cyclotori.support import arguments
from cyclotori_native import cpu
from cyclotori_native.kernel import compiled_or_none

QUOTIENTS = ("centred", "nonnegative")


def _rows(modulus: Vector, polynomial: Any, basis: Any) -> tuple[Vector, ...]:
    n = len(modulus) - 1
    if polynomial is None and basis is None:
        raise ValueError("give the short polynomial M or a basis; AMNS.for_prime finds one")
    rows = None if polynomial is None else shifts(short_coefficients(polynomial, "M", n), modulus)
    if basis is None:
        return rows or ()
    listed = arguments.sequence(basis.rows() if isinstance(basis, Matrix) else basis, "basis", n)
    given = tuple(short_coefficients(row, "a row of the basis", n) for row in listed)
    if rows and rows != given:
        raise ValueError("the basis is not the shifts of M; give just one of them")
    return given


def _checked_lattice(p: Any, polynomial: Any, gamma: Any, short: Any, basis: Any) -> Lattice:
    p, modulus = constructions.odd_prime(p), monic(polynomial)
    gamma = arguments.residue(gamma, "gamma", p)
    if value_at(modulus, gamma, p):
        raise ValueError(
            f"gamma is no root of E = {text(modulus)} modulo p; check that the lowest coefficient "
            "of E is first, and that X^n - lam starts with -lam"
        )
    lattice = Lattice(p, modulus, gamma, _rows(modulus, short, basis))
    name = "M" if basis is None else "the basis"
    for i, row in enumerate(lattice.rows):
        if lattice.value(row):
            which = name if basis is None else f"row {i} of {name}"
            raise ValueError(
                f"{which} is off the lattice: it does not vanish at gamma modulo p; a polynomial "
                "is a row, with its lowest coefficient first"
            )
    if not lattice.basis.change_ring(prime_field(2)).is_invertible():
        raise ValueError(
            f"{name} has no inverse modulo phi, since its determinant is even; a reduced basis of "
            "the whole lattice always has one"
        )
    return lattice


class AMNS(UniqueRepresentation, ModelFieldBase):
    r"""
    The field `F_p` in an adapted modular number system.

    A vector of `n` small integers stands for its value at `\gamma`, a root of `E` modulo `p`.
    :meth:`for_prime`, :meth:`from_resultant` and :meth:`from_polynomial` generate systems, and
    this constructor takes a set from elsewhere. The arithmetic does not run in constant time.

    INPUT:

    - ``E`` -- a monic polynomial of degree `n`; polynomials are lists, low degree first
    - ``rho`` -- a vector is reduced if its coefficients are below this in absolute value
    - ``phi_log2`` -- a reduction divides by `\phi`, this power of two
    - ``M`` or ``basis`` -- one polynomial, or `n` of them, that vanish at `\gamma`
    - ``quotient`` -- ``"centred"`` or ``"nonnegative"``, the range of a reduction's quotient
    - ``additions`` -- how many sums an operand may have had without a reduction

    A set with unsafe bounds is built, and :meth:`audit` says so. Its elements then run on Sage.

    EXAMPLES::

        sage: from cyclotori import AMNS
        sage: S = AMNS(19, [-1, 0, 0, 1], 7, rho=3, phi_log2=8, M=[-2, 3]); S
        AMNS modulo 19 with E = X^3 - 1
        sage: S(5) * S(8), S.from_coefficients([1, -1, 1]), S.audit().ok
        (2, 5, True)
        sage: TestSuite(S).run()
    """

    Element = AMNSElement
    _basis_name = ("X", 0)

    @staticmethod
    def __classcall__(
        cls: type,
        p: int,
        E: Any,
        gamma: int,
        rho: int,
        phi_log2: int,
        M: Any = None,
        basis: Any = None,
        quotient: str = "centred",
        additions: int = 0,
    ) -> "AMNS":
        reduction = Reduction(
            _checked_lattice(p, E, gamma, M, basis),
            arguments.integer(phi_log2, "phi_log2", 1, MAX_WORD),
            arguments.choice(quotient, "the quotient", QUOTIENTS) == "centred",
        )
        if (rho := arguments.integer(rho, "rho", 1)).bit_length() > 2 * MAX_WORD:
            raise ValueError(f"rho is above the limit of {2 * MAX_WORD} bits")
        additions = constructions.checked_additions(additions)
        return UniqueRepresentation.__classcall__(
            cls, reduction, rho, additions, cpu.requested_backend()
        )

    def __init__(
        self, reduction: Reduction, rho: int, additions: int, _backend: str | None
    ) -> None:
        self._reduction, self._lattice = reduction, reduction.lattice
        self._rho, self._additions = rho, additions
        ModelFieldBase.__init__(self, self._lattice.p, 1, _backend)

    @staticmethod
    def _generated(reduction: Reduction, additions: int = 0, rho: int | None = None) -> Any:
        lattice = reduction.lattice
        rho = rho or Bounds(reduction, (additions + 1) ** 2).chosen_rho()
        make: Any = AMNS
        return make(
            lattice.p,
            lattice.modulus,
            lattice.gamma,
            rho,
            reduction.phi_log2,
            basis=lattice.rows,
            additions=additions,
        )

    @staticmethod
    def for_prime(
        p: int,
        n: int | None = None,
        lam: int | None = None,
        *,
        E: Any = None,
        word: int = 64,
        additions: int = 0,
        algorithm: str = "LLL",
        block_size: int | None = None,
        form: str = "basis",
        extension: int | None = None,
    ) -> "AMNS":
        r"""
        Return a system for this prime, of the least degree that the search finds (Section 3.3).

        INPUT:

        - ``n``, ``lam`` -- fix either part of `E = X^n - \lambda`; or ``E``, any monic polynomial
        - ``word`` -- `\log_2 \phi`; the kernels take up to 64
        - ``algorithm`` -- ``"LLL"``, or ``"BKZ"`` with a ``block_size``, by default 20
        - ``form`` -- keep the whole ``"basis"``, or one invertible ``"polynomial"`` as in the paper
        - ``extension`` -- a degree `m` for :meth:`extension`; `p` must be 1 modulo `2m`

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: AMNS.for_prime(2^256 - 2^32 - 977).polynomial()
            X^5 - 2
            sage: AMNS.for_prime(2^256 - 2^32 - 977, n=3)
            Traceback (most recent call last):
            ...
            ValueError: words of 64 bits cannot hold a prime of 256 bits in any system tried, of
            degree 3; raise n or word
        """
        additions = constructions.checked_additions(additions)
        reduction = constructions.for_prime(
            p, n, lam, E, word, additions, algorithm, block_size, form, extension
        )
        return AMNS._generated(reduction, additions)

    @staticmethod
    def from_resultant(
        n: int,
        bits: int,
        lam: int = -1,
        *,
        word: int = 64,
        additions: int = 0,
        seed: int | str | None = None,
    ) -> "AMNS":
        r"""
        Return a system for a new prime of exactly ``bits`` bits, by Algorithm 4.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: S = AMNS.from_resultant(8, 400, seed=1)
            sage: S.prime().nbits(), S.prime() == S.short_polynomial().resultant(S.polynomial())
            (400, True)
        """
        additions = constructions.checked_additions(additions)
        reduction = constructions.from_resultant(n, bits, lam, word, additions, seed)
        return AMNS._generated(reduction, additions)

    @staticmethod
    def from_polynomial(
        M: Any, lam: int = -1, *, n: int | None = None, prime: int | None = None, root: str = "gcd"
    ) -> "AMNS":
        r"""
        Return the system of Theorem 1 for a short polynomial, with the theorem's `\rho` and `\phi`.

        INPUT:

        - ``n`` -- by default, the number of coefficients of ``M``
        - ``prime`` -- a factor of the resultant with `X^n - \lambda`; by default the largest
        - ``root`` -- find `\gamma` by ``"gcd"`` or by the ``"hermite"`` form

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: S = AMNS.from_polynomial([2, 1, 0, 0]); S.prime(), S.gamma(), S.rho(), S.phi()
            (17, 15, 8, 256)
        """
        n = None if n is None else arguments.integer(n, "n", 2, MAX_DEGREE)
        polynomial, lam = short_coefficients(M, "M", n), constructions.checked_lambda(lam)
        n = arguments.integer(len(polynomial), "the number of coefficients of M", 2, MAX_DEGREE)
        method = arguments.choice(root, "root", free_prime.ROOT_METHODS)
        modulus, rho = binomial(n, lam), n * abs(lam) * max(map(abs, polynomial))
        if n * rho.bit_length() > 2 * arguments.MAX_Q_BITS:
            raise ValueError(f"M is too long: the limit for a prime is {arguments.MAX_Q_BITS} bits")
        q = free_prime.prime_of(polynomial, modulus, prime)
        lattice = free_prime.lattice_of(polynomial, modulus, q, method)
        return AMNS._generated(Reduction(lattice, (4 * n * abs(lam) * rho).bit_length()), rho=rho)

    @staticmethod
    def for_extension(
        m: int, bits: int, *, method: str | None = None, seed: int | str | None = None
    ) -> AMNSExtension:
        r"""
        Return `F_q[Y]/(Y^m - \alpha)` for a new prime `q` of ``bits`` bits.

        `q` and the system are shaped for ``method``, by default the fastest that is exact.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: [AMNS.for_extension(17, 300, method=name, seed=1).system().degree()
            ....:  for name in ("float", "paper")]
            [32, 17]
        """
        reduction, name = constructions.for_extension(m, bits, method, seed)
        return AMNS._generated(reduction).extension(m, method=name)

    def __reduce__(self) -> tuple[Any, ...]:
        lattice, phi_log2 = self._lattice, self._reduction.phi_log2
        given = lattice.p, lattice.modulus, lattice.gamma, self._rho, phi_log2
        return AMNS, (*given, None, lattice.rows, self.quotient(), self._additions)

    def _repr_(self) -> str:
        bits = self._p.bit_length()
        prime = self._p if bits <= 64 else f"a prime of {bits} bits"
        return f"AMNS modulo {prime} with E = {text(self._lattice.modulus)}"

    def _latex_(self) -> str:
        return rf"\mathrm{{AMNS}}\left({self.prime()}, {latex(self.polynomial())}\right)"

    def _fits_a_kernel(self) -> bool:
        return self._reduction.phi_log2 <= 64 and self._lattice.n > 1 and self.audit().ok

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        def build(backend: str) -> Arithmetic | None:
            if not self._fits_a_kernel():
                return None
            tuned = backend if backend in cpu.TUNED else "portable"
            return PrimeKernel(self._reduction, self._additions, tuned)

        return compiled_or_none(build, self._requested_backend, "ifma") or OnSage(self.sage_field())

    @cached_property
    def _centred_reduction(self) -> Reduction:
        return replace(self._reduction, is_centred=True)

    @cached_property
    def _whole_lattice(self) -> Lattice:
        """The basis may span only a part of the polynomials that vanish at gamma."""
        lattice = self._lattice
        if abs(lattice.basis.det()) == lattice.p:
            return lattice
        return reduced_lattice(lattice.p, lattice.modulus, lattice.gamma)

    @cached_property
    def _rounding_table(self) -> bytes | None:
        return rounding_table(self._whole_lattice, 2 * (self._additions + 1) * self._rho)

    def _list(self, x: Any) -> list[Any]:
        return x.coefficients()

    def _from_list(self, values: Sequence[Any]) -> AMNSElement:
        return self.from_coefficients(values)

    def _element_constructor_(self, x: Any) -> Any:
        if isinstance(x, AMNSElement):
            if x.parent()._p != self._p:
                raise TypeError(f"{arguments.brief(x)} is a residue modulo another prime")
            x = int(x)
        return ModelFieldBase._element_constructor_(self, x)

    @cached_method
    def sage_field(self) -> Any:
        """Return Sage's own `F_p`."""
        return prime_field(self._p)

    def prime(self) -> Integer:
        """Return `p`."""
        return Integer(self._p)

    def degree(self) -> Integer:
        """Return `n`, the number of coefficients of a vector."""
        return Integer(self._lattice.n)

    def polynomial(self) -> Any:
        """Return `E`."""
        return POLYNOMIALS(list(self._lattice.modulus))

    def gamma(self) -> Integer:
        r"""Return `\gamma`."""
        return Integer(self._lattice.gamma)

    def rho(self) -> Integer:
        r"""Return `\rho`; the coefficients of a reduced vector are below it in absolute value."""
        return Integer(self._rho)

    def phi(self) -> Integer:
        r"""Return `\phi`."""
        return ZZ(self._reduction.phi)

    def basis(self) -> Any:
        """Return the matrix `B`, whose rows a reduction adds."""
        return self._lattice.basis

    def short_polynomial(self) -> Any:
        """Return `M` if the rows of :meth:`basis` are its shifts, and otherwise ``None``."""
        return POLYNOMIALS(list(self._lattice.rows[0])) if self._lattice.is_circulant else None

    def quotient(self) -> str:
        """Return the range of a reduction's quotient: ``"centred"`` or ``"nonnegative"``."""
        return QUOTIENTS[not self._reduction.is_centred]

    def additions(self) -> Integer:
        """Return the number of sums that an operand may have had without a reduction."""
        return Integer(self._additions)

    @cached_method
    def audit(self) -> Audit:
        """Return the worst-case conditions, each with its slack; docs/amns.md states them."""
        return audit_system(self._reduction, self._rho, self._additions)

    def _vector(self, value: Any, name: str) -> Vector:
        return coefficients(value, name, self._lattice.n)

    def from_coefficients(self, c: Any) -> AMNSElement:
        r"""Return the element `c(\gamma)`. The vector need not be reduced."""
        return self._from_power_coordinates([self._lattice.value(self._vector(c, "the vector"))])

    def montgomery_reduction(self, c: Any) -> list[Integer]:
        r"""Run Algorithm 1 on a bare vector: return `(c + QB)/\phi`, with `Q = -c/B \bmod \phi`."""
        return list(map(Integer, self._reduction.reduce(self._vector(c, "the vector"))))

    def montgomery_product(self, a: Any, b: Any) -> list[Integer]:
        r"""
        Run Algorithm 2 on bare vectors, exactly: the :meth:`montgomery_reduction` of `ab \bmod E`.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: S = AMNS(19, [-1, 0, 0, 1], 7, rho=3, phi_log2=8, M=[-2, 3])
            sage: S.from_coefficients(S.montgomery_product([1, 1], [0, 1])) * S.phi() == 8 * 7
            True
        """
        product = self._reduction.product(self._vector(a, "a"), self._vector(b, "b"))
        return list(map(Integer, product))

    def extension(
        self, m: int, alpha: int | None = None, *, method: str | None = None
    ) -> AMNSExtension:
        r"""
        Return the field `F_p[Y]/(Y^m - \alpha)`, by default for the least positive `\alpha`.

        ``method`` is ``"paper"`` for Algorithm 3, ``"lazy"`` for the same with one reduction, or
        ``"float"`` for an FFT in doubles. The default is the fastest that is exact here.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: S = AMNS.from_resultant(8, 300, seed=1)
            sage: S.extension(8).method(), S.extension(4, method="paper").degree()
            ('lazy', 4)
        """
        return make_extension(self, m, alpha, method)

    def to_c(self) -> str:
        r"""
        Return C source for this system that needs no library; docs/amns.md lists its functions.

        Compiled with ``-DAMNS_SELF_TEST`` it is a program that tests itself.

        EXAMPLES::

            sage: from cyclotori import AMNS
            sage: "void amns_mul(" in AMNS.for_prime(2^127 - 1).to_c()
            True
        """
        if not self._fits_a_kernel():
            cause = "; ".join(self.audit().problems()) or "it needs n > 1 and phi <= 2^64"
            raise ValueError(f"this system has no C: {cause}; AMNS.for_prime makes one that has")
        return standalone_source(self._reduction, self._rho, self._additions)
