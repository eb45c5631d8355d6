"""`python -m vectors` solves the catalogue, and writes the same vectors.json again."""

import json
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import islice
from typing import Any

import numpy as np
import sympy

from svmref.arithmetic.numbers import to_text
from svmref.arithmetic.rationals import Array
from svmref.errors import NotSeparable
from svmref.models.bounded import BoundedSolution
from svmref.models.classification import Problem
from svmref.models.solution import ExactSolution, Solution
from svmref.solver import solve
from svmref.solver.within_bounds import enclosures
from svmref.testing.cases import VECTORS, VERSION, statement_of
from vectors import TIERS
from vectors.shapes import Recipe


def document() -> str:
    """One vector to a line, so that a change shows in a diff."""
    found = [vector(recipe, tier) for tier, groups in TIERS.items() for group in groups for recipe in group()]
    lines = ",\n".join(json.dumps(v, separators=(",", ":"), allow_nan=False) for v in found)
    return f'{{"format":"svmref-vectors","version":{VERSION},"vectors":[\n{lines}\n]}}\n'


def vector(recipe: Recipe, tier: str) -> dict[str, Any]:
    problem = recipe.problem
    try:
        solution = optimum(problem)
        expected = exact(solution) if isinstance(solution, ExactSolution) else bounded(solution)
        left_open = not_unique(solution)
    except NotSeparable as error:
        expected, left_open = {"kind": "not_separable", "hull_weights": texts(error.witness)}, []
    head = {"id": recipe.id, "tier": tier, "catches": recipe.catches, "open": left_open}
    return {**head, "problem": statement_of(problem), "expected": expected}


def optimum(problem: Problem) -> Solution:
    """The same on every machine: found with no floats, or else to far more digits than are kept."""
    if problem.rational:
        return solve(problem, exact=True, start="zero")
    for enclosure in islice(enclosures(problem.form), 4):  # with L1 the distance is never known
        if enclosure.distance < 1e-14:
            break
    return BoundedSolution(problem, enclosure)


def texts(fractions: Any) -> list[str] | None:
    return None if fractions is None else [to_text(number) for number in fractions]


def exact(solution: ExactSolution) -> dict[str, Any]:
    floats = solution.floats()
    return {
        "kind": "exact",
        "objective": [floats.objective] * 2,
        "w": None if floats.w is None else floats.w.tolist(),
        "b": list(floats.b_interval),
        "alpha": floats.alpha.tolist(),
        "fractions": {
            "objective": to_text(solution.objective),
            "w": texts(solution.w),
            "b": texts(solution.b_interval),
            "alpha": texts(solution.alpha),
        },
    }


def bounded(solution: Solution) -> dict[str, Any]:
    lower, upper = solution.bounds

    def short(values: Any) -> Any:
        return None if values is None else [round(float(value), 9) + 0.0 for value in values]

    return {
        "kind": "bounds",
        "objective": [
            float(Context(9, ROUND_FLOOR).create_decimal(lower)),
            float(Context(9, ROUND_CEILING).create_decimal(upper)),
        ],
        "w": short(solution.w),
        "b": short(solution.b_interval if solution.problem.loss == "hinge" else [solution.b] * 2),
        "alpha": short(solution.alpha),
    }


def not_unique(solution: Solution) -> list[str]:
    """The parts in which two right answers can differ. With L1, the objective alone is promised."""
    p, (low, high) = solution.problem, solution.b_interval
    if p.penalty == "l1":
        return ["w", "b", "alpha"] if p.intercept != "none" else ["w", "alpha"]
    if p.loss != "hinge" and not p.hard:
        return []
    if isinstance(solution, ExactSolution):
        return ["b"] * (low < high) + ["alpha"] * alpha_can_move(solution)
    distinct = np.unique(p.X.floats, axis=0)  # on these, an RBF kernel is definite
    return ["b"] * (high - low > 1e-3) + ["alpha"] * (len(distinct) < p.n_rows)


def alpha_can_move(solution: ExactSolution) -> bool:
    """Whether some change to the α of the rows on the margin keeps their bounds, w and Σ αᵢyᵢ."""
    p, alpha = solution.problem, solution.alpha
    X = p.features.design.rationals().fractions()
    A = p.y[:, None] * np.column_stack([X, np.full(p.n_rows, int(p.intercept != "none"))])
    on_margin, capped = p.active & (solution.margins == 1), (alpha == p.costs.fractions()) & (not p.hard)
    free = on_margin & (alpha > 0) & ~capped
    across = sympy.Matrix(int(free.sum()), A.shape[1], list(A[free].flat)).nullspace()
    if len(across) + free.sum() > A.shape[1]:
        return True  # the free rows are dependent
    inwards = (A * np.where(capped, -1, 1)[:, None])[on_margin & ~free]
    if not len(inwards) or not across:
        return bool(len(inwards))
    return surround_origin(inwards @ np.array(sympy.Matrix.hstack(*across)))


def surround_origin(points: Array) -> bool:
    """The origin is in the points' convex hull just when no plane through it has them all on one side."""
    try:
        solve(
            Problem(
                np.vstack([points, -points]), [1] * len(points) + [-1] * len(points), "inf", intercept="none"
            )
        )
    except NotSeparable:
        return True
    return False


if __name__ == "__main__":
    VECTORS.write_bytes(document().encode())
