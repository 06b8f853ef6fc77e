"""A plain function that is proved, counted and compiled."""

import inspect
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from sage.rings.finite_rings.integer_mod_ring import Zmod
from sage.rings.integer import Integer
from sage.rings.rational_field import QQ
from sage.structure.element import Element
from sage.structure.sage_object import SageObject

from cyclotori.formulas.certificate import Certificate, certify, common_ring
from cyclotori.formulas.cost import Cost, count
from cyclotori.formulas.tracer import MAX_STEPS, as_tuple, evaluate, trace
from cyclotori.support import arguments
from cyclotori_kernels import expand
from cyclotori_native import cpu
from cyclotori_native.generator import Recipe, Routine, Source, best_source
from cyclotori_native.kernel import Call, Kernel, compiled_or_none, from_words, to_words, word_count
from cyclotori_native.program import Program

_DEFAULT_BITS = 256


def _count_inputs(function: Callable[..., Any]) -> int | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return None
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return None
    return sum(p.default is p.empty and p.kind is not p.VAR_KEYWORD for p in parameters)


def _polynomials(values: Any, name: str) -> list[Any]:
    """A list from a list, an ideal, a generic element or one polynomial."""
    if hasattr(values, "gens"):
        return list(values.gens())
    if isinstance(values, Element) and hasattr(values, "numerator"):
        return [values]
    return arguments.sequence(values, name)


class Formula(SageObject):
    r"""
    A function of ring elements that can be proved, counted and turned into C.

    INPUT:

    - ``function`` -- takes ring elements and returns a tuple of them. It may add, subtract,
      multiply, divide, raise to fixed powers and use integers and fractions, but not branch on
      a value.
    - ``inputs`` -- the number of inputs; needed only if the function takes ``*args``
    - ``name`` -- for printing; by default, that of the function

    EXAMPLES::

        sage: from cyclotori import Formula, GenericTorus
        sage: def square(x, y):
        ....:     return 2*x^2 - 1, (x + y)^2 - 1
        sage: f = Formula(square); f
        Formula square with 2 inputs and 2 outputs
        sage: A = GenericTorus(4, 3); a = A.generic_element()
        sage: f.prove((a * a).list(), modulo=A.relations())
        Certificate over ZZ for 2 identities modulo 1 relation
        sage: f.cost()
        2S + 2D + 1A1
        sage: f.compile(7)(2, 2)
        (0, 1)

    A wrong formula is rejected::

        sage: wrong = Formula(lambda x, y: (2*x^2 - 1, (x + y)^2))
        sage: wrong.prove((a * a).list(), modulo=A.relations())
        Traceback (most recent call last):
        ...
        ValueError: output 1 is wrong: the difference 1 remains modulo the relations
    """

    def __init__(
        self, function: Callable[..., Any], inputs: int | None = None, name: str | None = None
    ) -> None:
        if not callable(function):
            raise TypeError(f"a formula is made from a function, not {arguments.brief(function)}")
        self._function = function
        self._name = str(getattr(function, "__name__", "formula") if name is None else name)
        self._inputs = (
            _count_inputs(function)
            if inputs is None
            else arguments.integer(inputs, "inputs", 0, MAX_STEPS)
        )
        self._traced: Program | None = None

    def __call__(self, *values: Any) -> tuple[Any, ...]:
        """Run the function on elements of any ring."""
        if self._inputs not in (None, len(values)):
            raise TypeError(f"the formula takes {self._inputs} inputs, not {len(values)}")
        return as_tuple(self._function(*values))

    def _program(self) -> Program:
        if self._inputs is None:
            raise TypeError(
                "the function takes *args; say how many with Formula(function, inputs=n)"
            )
        if self._traced is None:
            self._traced = trace(self._function, self._inputs)
        return self._traced

    def _repr_(self) -> str:
        if self._inputs is None:
            return f"Formula {self._name}"
        inputs, outputs = self._inputs, len(self._program().outputs)
        return (
            f"Formula {self._name} with {inputs} input{'s' * (inputs != 1)} "
            f"and {outputs} output{'s' * (outputs != 1)}"
        )

    def prove(self, target: Sequence[Any], modulo: Sequence[Any] = ()) -> Certificate:
        r"""
        Prove that the outputs equal ``target`` wherever the polynomials ``modulo`` vanish.

        The variables of the target's ring stand for the inputs, in order. What is proved is the
        recorded program, the same that :meth:`compile` turns into C. If the claim is false, the
        ``ValueError`` shows the difference that remains.

        EXAMPLES::

            sage: from cyclotori import Formula
            sage: R.<a, b> = ZZ[]
            sage: Formula(lambda a, b: ((a^2 - b^2) / (a - b),)).prove([a + b]).verify()
            True
        """
        targets = _polynomials(target, "the target")
        relations = _polynomials(() if modulo is None else modulo, "modulo")
        ring = common_ring([*targets, *relations])
        if self._inputs not in (None, ring.ngens()):
            raise ValueError(
                f"the formula has {self._inputs} inputs, but the target's ring has {ring.ngens()} "
                f"variables, {ring.variable_names()}; it needs one for each input"
            )
        program = trace(self._function, ring.ngens()) if self._inputs is None else self._program()
        if len(program.outputs) != len(targets):
            raise ValueError(
                f"the formula has {len(program.outputs)} outputs, but the target has {len(targets)}"
            )

        def constant(c: Fraction) -> Any:
            return ring(c.numerator) if c.denominator == 1 else QQ(c) * ring.one()

        return certify(ring, evaluate(program, ring.gens(), constant), targets, relations)

    def cost(self) -> Cost:
        r"""
        Count the operations on which the outputs depend; see :class:`Cost`.

        EXAMPLES::

            sage: from cyclotori import Formula
            sage: Formula(lambda a, b: (3*a*b, 1/(a + b))).cost()
            1M + 1I + 1D + 2A1
        """
        return count(self._program())

    def _source(self, backend: str, p: int) -> Source:
        program = self._program()
        routine = Routine("formula", program, (program.inputs,), calls=1)
        defines = (("CT_INPUTS", program.inputs), ("CT_OUTPUTS", len(program.outputs)))
        return best_source([Recipe("formula", "formula.c", (routine,), defines)], backend, p)

    def to_c(self, p: int | None = None) -> str:
        r"""
        Return portable C for primes of the size of ``p``, by default 256 bits.

        The text is one whole file, and its opening comment says how to call it.

        EXAMPLES::

            sage: from cyclotori import Formula
            sage: "fpw_mul_add" in Formula(lambda a, b, c: (a*b + b*c,)).to_c()
            True
        """
        largest = (1 << _DEFAULT_BITS) - 1 if p is None else arguments.prime(p)
        source = self._source("portable", largest)
        constants = ", ".join(str(lanes[0]) for lanes in source.constants) or "none"
        header = [
            f"The formula {re.sub(r'[^A-Za-z0-9_ <>-]', '_', self._name)}, generated by cyclotori.",
            f"Cost: {self.cost()}. Not constant-time.",
            f"Exact for {'odd ' * (largest != 2)}primes p up to {largest:#x} that have as many",
            "64-bit words. Pass to ct_new that number of words, and p; then",
            f"2^{2 * (source.layout.radix.bit_length() - 1)} and the constants ({constants}), each",
            "modulo p. Then call ct_evaluate, which is at the end of the file.",
        ]
        return "/* " + "\n * ".join(header) + " */\n" + expand(source.text)

    def compile(self, p: int) -> "CompiledFormula":
        r"""
        Compile the formula for the integers modulo the prime ``p``.

        EXAMPLES::

            sage: from cyclotori import Formula
            sage: Formula(lambda a, b: (a * b, a / b)).compile(101)(3, 50)
            (49, 95)
        """
        return CompiledFormula(self, arguments.prime(p))


class CompiledFormula(SageObject):
    r"""
    A formula compiled for one prime. It takes integers and returns a tuple of residues in `[0, p)`.

    EXAMPLES::

        sage: from cyclotori import Formula
        sage: inverse = Formula(lambda a: (1/a,)).compile(7)
        sage: inverse(-2), inverse.prime()
        ((3,), 7)
        sage: inverse(14)
        Traceback (most recent call last):
        ...
        ZeroDivisionError: the formula divides by zero at these values
    """

    def __init__(self, formula: Formula, p: int) -> None:
        self._formula = formula
        self._program = formula._program()
        self._p = p
        for step in self._program.steps:
            if step.op == "constant" and step.data[0].denominator % p == 0:
                raise ValueError(f"the formula's constant {step.data[0]} has no value modulo {p}")

        def build(backend: str) -> tuple[str, Kernel]:
            source = formula._source(backend, p)
            return source.backend(backend), source.load(backend, p)

        compiled = compiled_or_none(build, cpu.requested_backend(), "ifma")
        self._kernel: Kernel | None
        self._backend, self._kernel = compiled or ("sage", None)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._formula.compile, (self._p,)

    def _repr_(self) -> str:
        return f"Formula {self._formula._name} compiled for p = {arguments.brief(self._p)}"

    def prime(self) -> Integer:
        """Return the prime."""
        return Integer(self._p)

    def backend(self) -> str:
        """Return the name of the back end that runs the formula."""
        return self._backend

    def _call(self, residues: Sequence[int], repeats: int = 1) -> Call:
        assert self._kernel is not None
        words = word_count(self._p)
        size = 8 * words * len(self._program.outputs)
        return Call(self._kernel, "ct_evaluate", size, to_words(residues, words), n=repeats)

    def __call__(self, *values: Any) -> tuple[Integer, ...]:
        if len(values) != self._program.inputs:
            raise TypeError(f"the formula takes {self._program.inputs} inputs, not {len(values)}")
        residues = [arguments.residue(value, "an input", self._p) for value in values]
        if self._kernel is not None:
            return tuple(map(Integer, from_words(self._call(residues)(), word_count(self._p))))
        ring = Zmod(self._p)
        try:
            results = evaluate(self._program, list(map(ring, residues)), lambda c: ring(QQ(c)))
        except ZeroDivisionError:
            raise ZeroDivisionError("the formula divides by zero at these values") from None
        return tuple(map(Integer, results))
