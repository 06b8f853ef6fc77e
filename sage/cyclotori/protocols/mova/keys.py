"""MOVA's public and secret keys."""

from functools import cached_property
from math import gcd
from pathlib import Path
from random import Random
from typing import Any

from sage.rings.integer import Integer
from sage.structure.sage_object import SageObject

from cyclotori.characters.logarithm import METHODS
from cyclotori.protocols.mova import homomorphisms, key_files, proofs
from cyclotori.protocols.mova.conversion import Expert, converted_values
from cyclotori.protocols.mova.homomorphisms import Secret
from cyclotori.protocols.mova.key_files import MODULUS_BITS, MOST_LOG_BITS, MOST_SIGNATURE_BITS
from cyclotori.protocols.mova.proofs import Prover, Statement, Step
from cyclotori.protocols.mova.setting import (
    HOMOMORPHISMS,
    ORDERS,
    SEED_BYTES,
    RSASetting,
    Setting,
    least_power,
    make_setting,
)
from cyclotori.support import arguments, documents
from cyclotori.support.files import write_whole
from cyclotori.support.primes import random_prime
from cyclotori.support.wire import as_bytes


class _Key(SageObject):
    def __init__(self, setting: Setting, values: tuple[int, ...], secret: Secret) -> None:
        self._setting, self._values, self._secret = setting, values, secret

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self._setting)

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (self.to_bytes(),)

    def _repr_(self) -> str:
        role = "secret" if "p" in self._secret else "delegate's" if self._secret else "public"
        return f"MOVA {role} key ({self._setting.name}, {self._setting.n.bit_length()} bits)"

    def modulus(self) -> Integer:
        """Return `n`."""
        return Integer(self._setting.n)

    def order(self) -> Integer | None:
        """Return `d`, the order of the homomorphism's image; ``None`` for RSA, which hides it."""
        return Integer(self._setting.d) or None

    def to_bytes(self) -> bytes:
        """Return what :meth:`save` writes, which :meth:`MOVA.from_bytes` reads."""
        return key_files.write(self._setting, self._values, self._secret)

    def save(self, path: Any, *, overwrite: bool = False) -> None:
        """Write the key, for :meth:`MOVA.load`. A secret key's file is for its owner alone."""
        target = Path(path).expanduser()
        write_whole(target, self.to_bytes(), overwrite=overwrite, private=bool(self._secret))

    def _require_conversion(self) -> None:
        if isinstance(self._setting, RSASetting):
            raise ValueError(
                "RSA signatures have no conversion, because the group's order is hidden"
            )


class MOVAPublicKey(_Key):
    r"""
    The verifier's side of MOVA, from ``key.public()`` or ``MOVA.load``.

    A prover is any object whose ``respond`` takes bytes and returns bytes, so it may stand for a
    pipe to another process. A false statement passes with probability at most ``2^-error_bits``.

    EXAMPLES::

        sage: from cyclotori import MOVA
        sage: key = MOVA.keygen("cubic", 512); public = MOVA.from_bytes(key.public().to_bytes())
        sage: public, public.rounds(), public.confirm(key.prover(), b"yes", key.sign(b"yes"))
        (MOVA public key (cubic, 512 bits), (26, 26), True)
    """

    def rounds(self, error_bits: int = 40) -> tuple[int, int]:
        """Return the numbers of parallel rounds of a confirmation and of a denial."""
        bits, setting = (
            arguments.integer(error_bits, "error_bits", 1, proofs.MAX_ROUNDS),
            self._setting,
        )
        return least_power(setting.confirmation_odds, bits), least_power(setting.challenges, bits)

    def _verify(
        self, step: Step, prover: Any, message: Any, signature: Any, bits: int, rng: Any
    ) -> bool:
        if not callable(getattr(prover, "respond", None)):
            raise TypeError("the prover must have a method respond(bytes); pass key.prover()")
        message, signature = as_bytes(message, "the message"), as_bytes(signature, "the signature")
        statement = Statement(step, self.rounds(bits)[step == Step.DENY], message, signature)
        source = arguments.random_source(rng)
        try:
            self._setting.read_signature(self._setting.message_points(message), signature)
        except ValueError:
            return step == Step.DENY
        return proofs.verify(self._setting, self._values, statement, prover.respond, source)

    def confirm(
        self,
        prover: Any,
        message: bytes,
        signature: bytes,
        *,
        error_bits: int = 40,
        rng: Random | None = None,
    ) -> bool:
        """Return whether the prover shows that the signature is valid. ``False`` proves nothing."""
        return self._verify(Step.CONFIRM, prover, message, signature, error_bits, rng)

    def deny(
        self,
        prover: Any,
        message: bytes,
        signature: bytes,
        *,
        error_bits: int = 40,
        rng: Random | None = None,
    ) -> bool:
        """Return whether the prover shows that the signature is invalid, as a malformed one is."""
        return self._verify(Step.DENY, prover, message, signature, error_bits, rng)

    def converted_signature(self, message: bytes, conversion: bytes) -> bytes:
        """Return the message's one valid signature, which a conversion proves; or raise
        ``ValueError``."""
        self._require_conversion()
        message, conversion = (
            as_bytes(message, "the message"),
            as_bytes(conversion, "the conversion"),
        )
        values = converted_values(self._setting, self._values, message, conversion)
        return self._setting.write_signature(values)

    def verify_converted(self, message: bytes, signature: bytes, conversion: bytes) -> bool:
        """Return whether the conversion shows the signature to be valid, with no interaction."""
        self._require_conversion()
        signature = as_bytes(signature, "the signature")
        try:
            return self.converted_signature(message, conversion) == signature
        except ValueError:
            return False


class MOVA(_Key):
    r"""
    A secret key of the MOVA undeniable signature, from :meth:`keygen` or :meth:`load`.

    A signature is a few values of a secret homomorphism, and only the signer can show whether it is
    valid. The protocols are reconstructed (docs/mova.md). Nothing here runs in constant time.

    EXAMPLES::

        sage: from cyclotori import MOVA
        sage: key = MOVA.keygen("quartic", modulus_bits=1024, signature_bits=20); key
        MOVA secret key (quartic, 1024 bits)
        sage: public, signature = key.public(), key.sign(b"message"); len(signature)
        4
        sage: public.confirm(key.prover(), b"message", signature)
        True
        sage: public.deny(key.prover(), b"message", signature)
        False
        sage: public.verify_converted(b"message", signature, key.convert(b"message"))
        True
    """

    def __init__(
        self, setting: Setting, values: tuple[int, ...], secret: Secret, logarithm: str
    ) -> None:
        if not isinstance(setting, Setting):
            raise TypeError("a key comes from MOVA.keygen or MOVA.load")
        self._map = homomorphisms.secret_map(setting.name, setting.n, setting.d, secret, logarithm)
        super().__init__(setting, values, secret)

    @staticmethod
    def keygen(
        homomorphism: str = "quartic",
        modulus_bits: int = 1024,
        signature_bits: int = 20,
        *,
        logarithm: str = "table",
        rng: Random | None = None,
    ) -> "MOVA":
        r"""
        Return a new secret key. The default sizes are the paper's, and are obsolete.

        INPUT:

        - ``homomorphism`` -- ``"jacobi"``, ``"cubic"``, ``"quartic"``, ``"quartic-composite"``,
          ``"hidden-log"`` or ``"rsa"``
        - ``signature_bits`` -- a guess is right about once in ``2^signature_bits``; an RSA
          signature is as long as the modulus
        - ``logarithm`` -- the method of :class:`HiddenLogarithm`, for ``"hidden-log"``
        """
        name = arguments.choice(homomorphism, "the homomorphism", HOMOMORPHISMS)
        bits = arguments.integer(modulus_bits, "modulus_bits", *MODULUS_BITS)
        size = arguments.integer(signature_bits, "signature_bits", 1, MOST_SIGNATURE_BITS)
        logarithm, source = (
            arguments.choice(logarithm, "the logarithm", METHODS),
            arguments.random_source(rng),
        )
        d, length = 0, 1
        if name == "hidden-log":
            length = -(-size // MOST_LOG_BITS)
            d = random_prime(max(3, -(-size // length)), source)
        elif name != "rsa":
            d = ORDERS[name]
            length = least_power(2 if name == "quartic-composite" else d, size)
        secret = homomorphisms.draw_secret(name, bits, d, source)
        while True:
            setting = make_setting(
                name, secret["p"] * secret["q"], d, length, source.randbytes(SEED_BYTES)
            )
            key = MOVA(setting, (), secret, logarithm)
            if name == "rsa" or key._expert.pivots:
                key._values = tuple(map(key._map, setting.key_points))
                return key

    @staticmethod
    def from_bytes(data: bytes, *, logarithm: str = "table") -> Any:
        """Return the public, secret or delegate's key that ``to_bytes`` wrote, after checking
        it."""
        return _from_bytes(
            as_bytes(data, "the key"), arguments.choice(logarithm, "the logarithm", METHODS)
        )

    @staticmethod
    def load(path: Any, *, logarithm: str = "table") -> Any:
        """Return the public, secret or delegate's key that ``save`` wrote, after checking it."""
        return MOVA.from_bytes(documents.read_file(path), logarithm=logarithm)

    @cached_property
    def _expert(self) -> Expert:
        return Expert(self._setting, self._secret["p"], self._secret["q"])

    def public(self) -> MOVAPublicKey:
        """Return the public key."""
        return MOVAPublicKey(self._setting, self._values, {})

    def homomorphism(self, x: int) -> Integer:
        """Return the secret map's value at a unit modulo `n`: a residue modulo `d`, or `x^e`."""
        if gcd(x := arguments.residue(x, "x", self._setting.n), self._setting.n) != 1:
            raise ValueError("x is no unit modulo n")
        return Integer(self._map(x))

    def sign(self, message: bytes) -> bytes:
        """Return the signature: one byte of framing, and the values at the message's points."""
        message, setting = as_bytes(message, "the message"), self._setting
        if isinstance(setting, RSASetting):
            return setting.write_signature([self._map(setting.root_of_message_point(message))])
        return setting.write_signature(list(map(self._map, setting.message_points(message))))

    def prover(self, rng: Random | None = None) -> Prover:
        """Return the side that confirms and denies. Its ``respond`` takes and returns bytes."""
        return Prover(self._setting, self._values, self._map, arguments.random_source(rng))

    def convert(self, message: bytes) -> bytes:
        """Return bytes with which anybody can check the message's signature."""
        self._require_conversion()
        if "p" not in self._secret:
            raise ValueError("a delegate cannot convert, since that needs the factors of n")
        return self._expert.convert(as_bytes(message, "the message"))

    def delegate(self) -> "MOVA":
        r"""
        Return a key that holds only `\pi\sigma`: it signs and proves, but cannot convert.

        EXAMPLES::

            sage: from cyclotori import MOVA
            sage: key = MOVA.keygen("quartic-composite", 512); key.delegate()
            MOVA delegate's key (quartic-composite, 512 bits)
            sage: key.delegate().sign(b"offer") == key.sign(b"offer")
            True
        """
        if self._setting.name != "quartic-composite":
            raise ValueError(
                f"only 'quartic-composite' has two levels of secret; the map of "
                f"{self._setting.name!r} gives away the factors of n"
            )
        return MOVA(
            self._setting, self._values, {name: self._secret[name] for name in "ab"}, "table"
        )


def _from_bytes(data: bytes, logarithm: str = "table") -> Any:
    setting, values, secret = key_files.read(data)
    if not secret:
        return MOVAPublicKey(setting, values, secret)
    key = MOVA(setting, values, secret, logarithm)
    if tuple(map(key._map, setting.key_points)) != values:
        raise ValueError("the key is damaged: its secret does not give its public values")
    return key
