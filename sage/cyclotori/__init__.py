"""Cryptography in the cyclotomic subgroups of finite fields, for SageMath.

The names in ``__all__`` are the public interface; the subpackages are internal. This is a research
tool: nothing in it runs in constant time.
"""

import sage.all  # noqa: F401 (Sage's modules can be imported only after this one)

from cyclotori.amns.audit import Audit
from cyclotori.amns.extension import AMNSExtension
from cyclotori.amns.given_prime import amns_lattice
from cyclotori.amns.system import AMNS
from cyclotori.characters.logarithm import HiddenLogarithm
from cyclotori.characters.symbols import (
    EisensteinArithmetic,
    GaussianArithmetic,
    cubic_symbol,
    quartic_symbol,
)
from cyclotori.exponents.recoding import joint_sparse_form, non_adjacent_form, signed_windows
from cyclotori.fields.extension import NormalBasisExtension
from cyclotori.fields.normal_basis import NormalBasisField, SparseField
from cyclotori.formulas.birational import BirationalChart
from cyclotori.formulas.catalogue import named_formulas
from cyclotori.formulas.certificate import Certificate
from cyclotori.formulas.cost import Cost
from cyclotori.formulas.formula import CompiledFormula, Formula
from cyclotori.formulas.generic_torus import GenericTorus
from cyclotori.pairing.target import TargetGroup
from cyclotori.parameters.export import export_parameters
from cyclotori.parameters.files import load_parameters, save_parameters
from cyclotori.parameters.generation import SearchExhausted, generate_parameters
from cyclotori.parameters.named import named_parameters, parameter_recipe
from cyclotori.parameters.public_key import decode_public_key, encode_public_key
from cyclotori.parameters.search import find_normal_basis_subgroup, find_subgroup
from cyclotori.parameters.verification import verify_parameters
from cyclotori.protocols.elgamal import ElGamal, HybridElGamal
from cyclotori.protocols.key_agreement import DiffieHellman, TraceDiffieHellman
from cyclotori.protocols.mixnet import MixNet
from cyclotori.protocols.mova.keys import MOVA, MOVAPublicKey
from cyclotori.protocols.scheme import SecretKey
from cyclotori.protocols.signatures import ElGamalSignature, Schnorr
from cyclotori.protocols.voting import CheatingVoter, Election
from cyclotori.security.estimates import Security
from cyclotori.support.table import Table
from cyclotori.timing.benchmark import benchmark
from cyclotori.timing.comparison import compare_parameters
from cyclotori.tori.bijection import StableBijection
from cyclotori.tori.ceilidh import Ceilidh
from cyclotori.tori.charts import MissingPoint
from cyclotori.tori.fixed_base import FixedBase
from cyclotori.tori.identities import (
    CyclotomicIdentity,
    affine_surplus,
    cyclotomic_identity,
    prime_identity,
    tower_identity,
)
from cyclotori.tori.random_powers import RandomPowers
from cyclotori.tori.torus import Subgroup, Torus
from cyclotori.tori.traces import LUC, XTR
from cyclotori.tori.weil import WeilRestriction

__version__ = "0.1.0"

__all__ = [
    "AMNS",
    "LUC",
    "MOVA",
    "XTR",
    "AMNSExtension",
    "Audit",
    "BirationalChart",
    "Ceilidh",
    "Certificate",
    "CheatingVoter",
    "CompiledFormula",
    "Cost",
    "CyclotomicIdentity",
    "DiffieHellman",
    "EisensteinArithmetic",
    "ElGamal",
    "ElGamalSignature",
    "Election",
    "FixedBase",
    "Formula",
    "GaussianArithmetic",
    "GenericTorus",
    "HiddenLogarithm",
    "HybridElGamal",
    "MOVAPublicKey",
    "MissingPoint",
    "MixNet",
    "NormalBasisExtension",
    "NormalBasisField",
    "RandomPowers",
    "Schnorr",
    "SearchExhausted",
    "SecretKey",
    "Security",
    "SparseField",
    "StableBijection",
    "Subgroup",
    "Table",
    "TargetGroup",
    "Torus",
    "TraceDiffieHellman",
    "WeilRestriction",
    "affine_surplus",
    "amns_lattice",
    "benchmark",
    "compare_parameters",
    "cubic_symbol",
    "cyclotomic_identity",
    "decode_public_key",
    "encode_public_key",
    "export_parameters",
    "find_normal_basis_subgroup",
    "find_subgroup",
    "generate_parameters",
    "joint_sparse_form",
    "load_parameters",
    "named_formulas",
    "named_parameters",
    "non_adjacent_form",
    "parameter_recipe",
    "prime_identity",
    "quartic_symbol",
    "save_parameters",
    "signed_windows",
    "tower_identity",
    "verify_parameters",
]
