"""Assemble routines and a hand-written template into a kernel, in the best exact layout."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cyclotori_native import cpu
from cyclotori_native.cache import load_library
from cyclotori_native.emit import Body, Constants
from cyclotori_native.kernel import Kernel, to_words, word_count
from cyclotori_native.layouts import Layout, signed_kinds, signed_layout, word_layouts
from cyclotori_native.lowering import Lowered, Weights, lower
from cyclotori_native.program import Program

_STACK_LIMIT = 1 << 20  # bytes that one routine may keep on the stack
_INLINE_BUDGET = 6000  # lines times limbs, past which a source compiles too slowly inlined
_CALLS_PER_BLOCK = 200


@dataclass(frozen=True)
class Routine:
    """A program that the template calls by `name`; `arguments` counts the inputs per pointer.

    `calls` is how often it runs in typical use, relative to the recipe's other routines. A
    `staged` routine takes or returns unreduced sums, so its bounds are not its own: see Recipe.
    """

    name: str
    program: Program
    arguments: tuple[int, ...]
    calls: float = 0
    staged: bool = False


@dataclass(frozen=True)
class Recipe:
    """All that goes into a kernel but the prime.

    `pipelines` holds, as one program each, every way in which the template chains staged routines.
    `weight_limit` is the `limit` of `lower`.
    """

    name: str
    template: str
    routines: tuple[Routine, ...]
    defines: tuple[tuple[str, object], ...] = ()
    pipelines: tuple[Program, ...] = ()
    weight_limit: int = 8

    @property
    def lanes(self) -> int:
        return self.routines[0].program.lanes

    def _on_limbs(self, program: Program, kind: str, staged: bool = False) -> Lowered:
        return lower(program, self.weight_limit, staged, settling=kind == "spread")

    def lowered(self, routine: Routine, layout: Layout) -> Lowered:
        if layout.is_lazy:
            return self._on_limbs(routine.program, layout.kind, routine.staged)
        return lower(routine.program, None, routine.staged)

    def weights(self, kind: str = "scalar") -> Weights:
        """The greatest weights that any use of the kernel reaches on this kind of signed limbs."""
        pipelines = [self._on_limbs(program, kind) for program in self.pipelines]
        stages = [self._on_limbs(r.program, kind, staged=True) for r in self.routines if r.staged]
        if any(part.refreshes for part in pipelines + stages):
            # The stages, lowered one by one, would then differ from the pipeline that is checked.
            raise ValueError(
                f"the stages of {self.name} need a weight limit above {self.weight_limit}"
            )
        whole = [self._on_limbs(r.program, kind) for r in self.routines if not r.staged]
        return Weights(*map(max, zip(*(part.weights for part in pipelines + whole))))

    def layouts(self, backend: str, p: int) -> Iterator[Layout]:
        """The layouts that are exact for p and that the back end may use."""
        for kind in signed_kinds(backend, self.lanes):
            if p % 2 and (layout := signed_layout(kind, self.weights(kind), p)):
                yield layout
        if self.lanes == 1:
            yield from word_layouts(backend, p)

    def cycles(self, layout: Layout) -> float:
        return sum(
            routine.calls * sum(map(layout.cycles, self.lowered(routine, layout).operations))
            for routine in self.routines
        )


class Source:
    """The C of one recipe in one layout. It serves every prime that the layout is exact for."""

    def __init__(self, recipe: Recipe, layout: Layout) -> None:
        self.recipe = recipe
        self.layout = layout
        self.constants: Constants = []
        bodies = {
            routine.name: Body(
                recipe.lowered(routine, layout),
                routine.arguments,
                self.constants,
                layout,
            )
            for routine in recipe.routines
        }
        held = max(sum(body.counts.values()) + sum(body.arguments) for body in bodies.values())
        if held * layout.wide_size > _STACK_LIMIT:
            raise ValueError(
                f"{recipe.name} keeps {held} values at once, and a kernel for this prime holds at "
                f"most {_STACK_LIMIT // layout.wide_size}; compile it in smaller pieces"
            )
        lines = sum(text.count(";") for body in bodies.values() for text in body.statements)
        inline = layout.is_short and lines * layout.count <= _INLINE_BUDGET
        defines = {
            "CT_SUMS": "CT_UNROLL" if inline else "",
            "CT_PRODUCT": "CT_INLINE" if inline else "CT_CALLED",
            "CT_CONSTANTS": len(self.constants),
            **dict(recipe.defines),
        }
        block_size = lines if inline else _CALLS_PER_BLOCK
        routines = "".join(body.function(name, block_size) for name, body in bodies.items())
        self.text = "".join(
            [
                *(f"#define {name} {value}\n" for name, value in defines.items()),
                layout.header(),
                '#include "prime_field/field.h"\n',
                '#include "prime_field/inverse.h"\n' if "fp_invert" in routines else "",
                routines,
                f'\n#include "{recipe.template}"\n',
            ]
        )

    def parameters(self, p: int) -> bytes:
        """What ct_field_init reads."""
        constants = (constant for lanes in self.constants for constant in lanes)
        residues = [c.numerator * pow(c.denominator, -1, p) % p for c in constants]
        words = word_count(p)
        return to_words([words]) + to_words([p, self.layout.radix**2 % p, *residues], words)

    def backend(self, allowed: str) -> str:
        """The back end that it runs on, given the best that it may: `ifma` only if it uses IFMA."""
        return "avx2" if allowed == "ifma" and not self.layout.uses_ifma else allowed

    def load(self, backend: str, p: int) -> Kernel:
        parameters = self.parameters(p)
        # Left to itself, the compiler vectorises sums of scalar limbs, and stalls on the loads.
        flags = (*cpu.COMPILER_FLAGS[self.backend(backend)], "-fno-tree-vectorize", "-Wno-psabi")
        return Kernel(
            load_library(f"{self.recipe.name}-{self.layout}", self.text, flags), parameters
        )


def best_source(recipes: Sequence[Recipe], backend: str, p: int) -> Source:
    """Of recipes that compute the same thing, the one and the layout that should run fastest."""
    choices = [(recipe, layout) for recipe in recipes for layout in recipe.layouts(backend, p)]
    return Source(*min(choices, key=lambda choice: choice[0].cycles(choice[1])))
