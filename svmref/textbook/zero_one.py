"""Problem (2), which charges Cᵢ for each row with mᵢ < 1, solved exactly by enumeration."""

import math
from fractions import Fraction
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.rationals import Array
from svmref.equations import geometry, primal
from svmref.errors import NotSeparable
from svmref.models.classification import Problem
from svmref.solver import solve
from svmref.textbook.planes import Plane
from svmref.textbook.values import data, limit, soft_problem

MAX_ROWS = 12


class ZeroOneOptimum(NamedTuple):
    """One global optimum. The problem is not convex, so others may have a different w."""

    w: Array
    b: Fraction
    objective: Fraction
    violations: Array  # the rows with mᵢ < 1


@with_standard_floats
def solve_zero_one(X: Any, y: Any, C: Any = 1, sample_weight: Any = None) -> ZeroOneOptimum:
    """Try each set of rows to give up on, cheapest first, with the hard margin for the rest.

    >>> solve_zero_one([-1, 1], [-1, 1], C="1/4").objective
    Fraction(1, 4)
    """
    problem = soft_problem(X, y, C, sample_weight)
    limit(problem.n_rows, MAX_ROWS, "rows, and the 0/1 problem tries every subset of them")
    rows, signs = data(problem)

    def evaluate(plane: Plane) -> ZeroOneOptimum:
        violations = np.flatnonzero(geometry.margins(rows, signs, *plane) < 1)
        value = primal.zero_one_objective(rows, signs, *plane, problem.costs.fractions())
        return ZeroOneOptimum(*plane, value, violations)

    # Where the rest are all of one class, the hard margin is w = 0 with b = ±1.
    best = min((evaluate(Plane(rows[0] * 0, Fraction(b))) for b in (1, -1)), key=attrgetter("objective"))
    subsets = np.array(list(product([False, True], repeat=problem.n_rows)))
    prices = subsets @ problem.costs
    conflicts: list[Array] = []  # sets of rows that are not worth keeping together
    for k in np.argsort(prices.integers(), kind="stable"):
        if prices[k] >= best.objective:
            break
        kept = ~subsets[k]
        if any(kept[conflict].all() for conflict in conflicts):
            continue
        # Giving up on a whole class costs at least best.objective, so both classes are still here.
        try:
            solution = solve(Problem(problem.X, problem.y, math.inf, sample_weight=kept), exact=True)
        except NotSeparable as error:
            conflicts.append(np.flatnonzero(error.witness))
            continue
        # Any set that holds these has this ‖w‖ or more, at no less a price.
        conflicts.append(solution.support)
        best = min(best, evaluate(Plane(solution.w, solution.b)), key=attrgetter("objective"))
    return best
