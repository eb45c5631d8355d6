"""`solve`: the exact optimum, or proven bounds on it. The other files here see only the problem's form."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.rationals import Rationals
from svmref.errors import BadInput, TooLarge
from svmref.exact.active_set import Unbounded
from svmref.inputs import as_vector
from svmref.models.classification import Problem
from svmref.models.solution import ExactSolution, Solution
from svmref.solver import exactly
from svmref.solver.cost import CHEAP, LIMIT, PATIENT, Cost

if TYPE_CHECKING:
    from svmref.models.bounded import BoundedSolution

MAX_REPAIR_EFFECT = 1e-3  # on a hard margin's mᵢ
USELESS = 1e-6  # the width of bounds past which it is better to wait for the fractions


@with_standard_floats
def solve(problem: Problem, exact: bool | None = None, *, start: Any = "search") -> Solution:
    """The best proven answer that is cheap: the exact optimum, or else bounds on it.

    It is exact where it is rational, unless a count predicts over about 10 s or 1 GB. With exact=True the
    answer is exact or an error; with exact=False it is bounds for any model. Raises NotSeparable or
    NotConvex, with a witness, where there is no optimum.

    `start` changes the time that an exact solve takes, never the optimum. "search" guesses in floating point,
    "zero" runs the exact method alone from α = 0, and an array is your own guess at α.

    >>> solve(Problem([[5000], [5001], [5003], [5004]], [-1, -1, 1, 1])).w
    array([Fraction(1, 1)], dtype=object)
    """
    return solve_within(problem, exact, CHEAP, start)


def solve_within(problem: Problem, exact: bool | None, cheap: Cost, start: Any = "search") -> Solution:
    """`solve`, for a caller with its own idea of what is cheap."""
    if not isinstance(problem, Problem):
        raise BadInput(f"solve takes a svmref.Problem, not {type(problem).__name__}")
    if exact not in (None, True, False):
        raise BadInput(f"exact is {exact!r}; it must be None, True or False")
    try:
        if exact:
            return _exact_solution(problem, start, LIMIT)
        if exact is not None or not problem.rational or problem.repair:
            return _bounded_solution(problem)
        with suppress(TooLarge):
            return _exact_solution(problem, start, cheap)
        solution = _bounded_solution(problem)
        if problem.hard and solution.bounds[1] == math.inf:  # which leaves open whether there is an optimum
            return _exact_solution(problem, start, LIMIT)
        if solution.width > USELESS:
            with suppress(TooLarge):
                return _exact_solution(problem, start, PATIENT)
        return solution
    except Unbounded as unbounded:
        raise problem.not_separable(unbounded.ray) from None


def _exact_solution(problem: Problem, start: Any, limit: Cost) -> Solution:
    if not problem.rational:
        raise BadInput("this problem's optimum is irrational, so it has no exact solve; use exact=False")
    if problem.repair:
        raise BadInput(
            "rounding has spoilt the kernel matrix's convexity, so it has no exact solve; use exact=False"
        )
    form = problem.form
    if not isinstance(start, str):
        optimum = exactly.from_guess(form, as_vector(start, "start", problem.n_rows)[form.rows], limit)
    elif start == "zero":
        optimum = exactly.from_guess(form, Rationals.zeros(len(form)), limit, use_floats=False)
    elif start == "search":
        optimum = exactly.by_search(form, limit)
    else:
        raise BadInput(f"start is {start!r}; it must be 'search', 'zero' or an array of multipliers")
    return ExactSolution(problem, optimum)


def _bounded_solution(problem: Problem) -> "BoundedSolution":
    from svmref.models.bounded import BoundedSolution  # these load scipy, which is slow
    from svmref.solver.within_bounds import tightest

    solution = BoundedSolution(problem, tightest(problem.form))
    if problem.hard and problem.repair and float(problem.repair) * solution.alpha.max() > MAX_REPAIR_EFFECT:
        raise BadInput("only the repair of the kernel matrix's rounding separates these rows; use a finite C")
    return solution
