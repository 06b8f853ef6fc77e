"""Which formulas go into which kernel. Each is proved in catalogue.py."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from cyclotori.formulas import sextic_lanes
from cyclotori.formulas.dodecic import Dodecic
from cyclotori.formulas.lanes import on_halves, on_scalars
from cyclotori.formulas.quadratic_power_basis import QuadraticModel
from cyclotori.formulas.quintic import over_quintic
from cyclotori.formulas.tracer import trace
from cyclotori.formulas.traces import LUC, TraceFormulas
from cyclotori_native.generator import Recipe, Routine

Function = Callable[..., Any]


def _unchanged(*values: Any) -> tuple[Any, ...]:
    return values


def group_recipe(
    name: str,
    *,
    conjugates: Sequence[Function],
    square: Function,
    multiply: Function,
    prepare: Function = _unchanged,
    scaling: tuple[Function, Function] | None = None,
    lanes: int = 1,
    template: str = "groups/generated.c",
    extra: Sequence[Routine] = (),
    checked: Sequence[Function] | None = None,
    weight_limit: int = 8,
) -> Recipe:
    """A kernel for groups/generated.c. conjugates[k - 1] raises to the power p^k.

    The bounds are checked for each conjugate, or for those in `checked` if every other one is one
    of them after a permutation of its inputs.
    """
    size = (len(conjugates) + 1) // lanes

    def routine(name: str, function: Function, *arguments: int, **options: Any) -> Routine:
        return Routine(name, trace(function, sum(arguments), lanes), arguments, **options)

    def pipeline(conjugate: Function, *values: Any) -> Any:
        return multiply(*values[:size], *prepare(*conjugate(*values[size:])))

    preparation = routine("prepare", prepare, size, staged=True)
    factor_size = len(preparation.program.outputs)
    conjugations = [
        routine(f"conjugate_{k}", conjugate, size, staged=True)
        for k, conjugate in enumerate(conjugates, 1)
    ]
    routines = (
        routine("square", square, size, calls=2),
        routine("multiply", multiply, size, factor_size, calls=1, staged=True),
        preparation,
        *conjugations,
        *(routine(*named, size) for named in zip(("enter", "leave"), scaling or ())),
        *extra,
    )
    defines = (
        ("CT_DEGREE", size * lanes),
        ("CT_FACTOR_SIZE", factor_size),
        ("CT_CONJUGATES", ", ".join(conjugation.name for conjugation in conjugations)),
        *([("CT_SCALED", 1)] if scaling else []),
    )
    pipelines = [
        trace(partial(pipeline, f), 2 * size, lanes) for f in (_unchanged, *(checked or conjugates))
    ]
    return Recipe(name, template, routines, defines, tuple(pipelines), weight_limit)


_FORMS: dict[int, Function] = {6: partial, 3: on_halves, 1: partial(on_scalars, lanes=6)}
"""A formula on six lanes, for kernels with so many."""
MOST_LANES = {"ifma": 6, "avx2": 3, "portable": 1}


def _sextic_recipe(name: str, form: Function, lanes: int, **options: Any) -> Recipe:
    return group_recipe(
        name,
        square=form(sextic_lanes.scaled_square),
        prepare=form(sextic_lanes.prepare),
        multiply=form(sextic_lanes.multiply),
        scaling=(form(sextic_lanes.enter), form(sextic_lanes.leave)),
        lanes=lanes,
        **options,
    )


@cache
def sextic_recipes(residue: int) -> list[Recipe]:
    """T_6 for p = residue mod 9, on vectors and on scalars."""
    conjugates = [partial(sextic_lanes.conjugate, residue**k % 9) for k in range(1, 6)]
    return [
        _sextic_recipe("t6", form, lanes, conjugates=list(map(form, conjugates)))
        for lanes, form in _FORMS.items()
    ]


@cache
def tower_recipe(residue: int, places: int, lanes: int) -> Recipe:
    """T_6 over F_{p^5}, for p = residue mod 9 whose Frobenius shifts F_{p^5} by `places`.

    A stored element lists six coordinates for each quintic basis element.
    """

    def form(function: Function, shift: int = 0) -> Function:
        return _FORMS[lanes](over_quintic(function, shift))

    def conjugate(k: int, shift: int) -> Function:
        return form(partial(sextic_lanes.conjugate, residue**k % 9), shift)

    conjugates = [conjugate(k, k * places) for k in range(1, 30)]
    checked = [conjugate(k, 0) for k in range(1, 6)]
    return _sextic_recipe(
        "t30", form, lanes, conjugates=conjugates, checked=checked, weight_limit=16
    )


@lru_cache(maxsize=16)
def dodecic_recipes(
    beta: int, xi: tuple[int, int], constants: tuple[Any, ...], backend: str
) -> list[Recipe]:
    """T_12 in a tower, on the back end's vectors and on scalars. constants[k] are for p^k."""
    tower = Dodecic(beta, xi)
    conjugates = [
        tower.invert if k == 6 else partial(tower.conjugate, constants[k], k % 2 == 1)
        for k in range(1, 12)
    ]
    return [
        group_recipe(
            "t12",
            conjugates=list(map(form, conjugates)),
            checked=[form(conjugates[k - 1]) for k in (1, 2, 6)],  # the others differ in constants
            square=form(tower.scaled_square),
            prepare=form(tower.prepare),
            multiply=form(tower.multiply),
            scaling=(form(tower.enter), form(tower.leave)),
            lanes=lanes,
            weight_limit=1024,
        )
        for lanes, form in _FORMS.items()
        if lanes <= MOST_LANES[backend]
    ]


def _trace_identity(formulas: TraceFormulas) -> Routine:
    return Routine("trace_identity", trace(lambda: formulas.identity, 0), ())


def _lucas_step(calls: float) -> Routine:
    """The two halves of a ladder's step in one routine, so that they overlap in the processor."""
    program = trace(lambda x, y, quotient: (*LUC.double(x), *LUC.add(x, y, quotient)), 3)
    return Routine("trace_step", program, (1, 1, 1), calls)


@cache
def quadratic_recipes(b: int, c: int) -> list[Recipe]:
    """T_2 in F_p[X]/(X^2 + bX + c), for odd p."""
    model = QuadraticModel(b, c)
    ladder = [
        Routine("trace", trace(model.trace, 2), (2,)),
        Routine("recover", trace(model.recover, 4), (2, 2)),
        _trace_identity(LUC),
        _lucas_step(calls=10),
    ]
    recipe = group_recipe(
        "t2",
        conjugates=[model.conjugate],
        square=model.square,
        multiply=model.product,
        template="groups/quadratic.c",
        extra=ladder,
    )
    return [recipe]


@cache
def trace_recipes(formulas: TraceFormulas) -> list[Recipe]:
    size = formulas.size
    operands = (size,) * (size + 2)
    routines = (
        Routine("trace_double", trace(formulas.double, size), (size,), calls=1),
        Routine("trace_add", trace(formulas.add, sum(operands)), operands, calls=2),
        Routine("trace_invert", trace(formulas.invert, size), (size,)),
        _trace_identity(formulas),
        *([_lucas_step(calls=1)] if formulas is LUC else []),
    )
    name = "luc" if formulas.size == 1 else "xtr"
    return [Recipe(name, "traces.c", routines, (("CT_TRACE_SIZE", formulas.size),))]
