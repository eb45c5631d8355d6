"""The SVM as the notes train it: assemble a QP, hand it to a QP solver, and read off the plane."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import kkt, qp
from svmref.equations.lagrangian import expansion
from svmref.models.classification import Problem
from svmref.textbook.quadratic import MAX_SIZE, QP, InfeasibleQP, UnboundedQP
from svmref.textbook.values import data, limit, soft_problem


class Route(NamedTuple):
    """One exact optimum of the SVM, and the QP that gave it."""

    w: Array
    b: Fraction
    alpha: Array
    objective: Fraction
    qp: QP


@with_standard_floats
def hard_margin_by_primal(X: Any, y: Any) -> Route:
    """H9: d + 1 variables and N constraints. Raises NotSeparable."""
    problem = Problem(X, y, math.inf)
    _limit(problem.n_features + 1, problem.n_rows)
    program = QP(*qp.hard_margin_primal(*data(problem)))
    try:
        u, objective, alpha = program.solve()
    except InfeasibleQP as error:
        raise problem.not_separable(Rationals.of(error.witness)) from None
    return Route(u[1:], u[0], alpha, objective, program)


@with_standard_floats
def hard_margin_by_dual(X: Any, y: Any) -> Route:
    """D11: N variables and N + 2 constraints, then w by (6) and b by D9. Raises NotSeparable."""
    problem = Problem(X, y, math.inf)
    _limit(problem.n_rows, problem.n_rows + 2)
    rows, signs = data(problem)
    program = QP(*qp.hard_margin_dual(rows, signs))
    try:
        alpha, negated_dual, _ = program.solve()
    except UnboundedQP as error:
        raise problem.not_separable(Rationals.of(error.witness)) from None
    w = expansion(rows, signs, alpha)
    return Route(w, kkt.boundary_intercepts(rows, signs, w)[alpha > 0][0], alpha, -negated_dual, program)


@with_standard_floats
def soft_margin_by_primal(X: Any, y: Any, C: Any = 1, sample_weight: Any = None) -> Route:
    """(4): d + 1 + N variables and 2N constraints. Where several b are optimal, this gives one of them."""
    problem = soft_problem(X, y, C, sample_weight)
    N, d = problem.n_rows, problem.n_features
    _limit(d + 1 + N, 2 * N)
    program = QP(*qp.soft_margin_primal(*data(problem), problem.costs.fractions()))
    u, objective, multipliers = program.solve()
    return Route(u[1 : d + 1], u[0], multipliers[:N], objective, program)


def _limit(variables: int, constraints: int) -> None:
    limit(variables + constraints, MAX_SIZE, "variables and constraints in this QP (svmref.solve needs none)")
