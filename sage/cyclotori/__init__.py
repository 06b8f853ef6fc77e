"""Cryptography in the cyclotomic subgroups of finite fields, for SageMath.

The names in ``__all__`` are the public interface; the subpackages are internal. This is a research
tool: nothing in it runs in constant time.
"""

import sage.all  # noqa: F401 (Sage's modules can be imported only after this one)

from cyclotori.exponents.recoding import joint_sparse_form, non_adjacent_form, signed_windows
from cyclotori.formulas.catalogue import named_formulas
from cyclotori.formulas.certificate import Certificate
from cyclotori.formulas.cost import Cost
from cyclotori.formulas.formula import CompiledFormula, Formula
from cyclotori.formulas.generic_torus import GenericTorus
from cyclotori.parameters.search import find_subgroup
from cyclotori.support.table import Table
from cyclotori.timing.benchmark import benchmark
from cyclotori.tori.fixed_base import FixedBase
from cyclotori.tori.torus import Subgroup, Torus
from cyclotori.tori.traces import LUC, XTR

__version__ = "0.1.0"

__all__ = [
    "LUC",
    "XTR",
    "Certificate",
    "CompiledFormula",
    "Cost",
    "FixedBase",
    "Formula",
    "GenericTorus",
    "Subgroup",
    "Table",
    "Torus",
    "benchmark",
    "find_subgroup",
    "joint_sparse_form",
    "named_formulas",
    "non_adjacent_form",
    "signed_windows",
]
