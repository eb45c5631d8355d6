"""Learners whose w is a combination of the rows (D14): the perceptron, ridge and logistic regression."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.linear_systems import solve as solve_linear
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import geometry, hard_margin, kernels, losses, regularization
from svmref.equations.lagrangian import balance, expansion
from svmref.errors import TooLarge
from svmref.models.classification import Problem
from svmref.solver import solve
from svmref.textbook.values import limit, positive, soft_problem, table, vector

MAX_UNKNOWNS = 500  # of a dense linear system


class Represented(NamedTuple):
    """A plane, and one coefficient for each row that w is made of."""

    w: Array
    b: Any
    coefficients: Array


class Projection(NamedTuple):
    """w = Σ coefficients[i]·xᵢ + remainder, and the remainder is orthogonal to every row."""

    coefficients: Array
    remainder: Array


@with_standard_floats
def perceptron(X: Any, y: Any, max_updates: int = 10_000) -> Represented:
    """From w = 0 and b = 0, add yᵢ(xᵢ, 1) for the first row with mᵢ ≤ 0, until there is none. Exact.

    The coefficients βᵢ count the updates, so w = Σ βᵢyᵢxᵢ. Raises NotSeparable where it would never stop.
    """
    problem = Problem(X, y, math.inf)
    rows, signs = Rationals.of(table(problem.X)), problem.y
    solve(problem)  # raises NotSeparable
    w, b = Rationals.zeros(problem.n_features), Fraction(0)
    counts = np.zeros(problem.n_rows, dtype=int)
    while len(mistakes := np.flatnonzero(geometry.margins(rows, signs, w, b).sign() <= 0)):
        if counts.sum() >= max_updates:
            raise TooLarge(f"the data are separable, but not within max_updates = {max_updates:,} updates")
        i = mistakes[0]
        w, b = w + rows[i] * signs[i], b + int(signs[i])
        counts[i] += 1
    return Represented(w.fractions(), b, counts)


@with_standard_floats
def ridge_regression(X: Any, targets: Any, strength: Any = 1) -> Represented:
    """The exact minimiser of Σ (tᵢ − w·xᵢ − b)² + strength·‖w‖², with w = Σ βᵢxᵢ.

    The normal equations give w. They also say that βᵢ = (tᵢ − f(xᵢ))/strength represents it.
    """
    rows = Rationals.of(table(X))
    ridge = positive(strength, "strength")
    N, d = rows.shape
    t = Rationals.of(vector(targets, "targets", N))
    limit(d, MAX_UNKNOWNS, "features")
    mean = np.ones(N, dtype=int) @ rows / N
    centred = rows - mean
    w = solve_linear(centred.T @ centred + Rationals.of(np.eye(d)) * ridge, t @ centred)
    b = t.sum() / N - mean @ w
    return Represented(w.fractions(), b, ((t - geometry.decision(rows, w, b)) / ridge).fractions())


@with_standard_floats
def logistic_regression(X: Any, y: Any, C: Any = 1) -> Represented:
    """The minimiser of ½‖w‖² + C Σ ln(1 + exp(−mᵢ)), by Newton's method. In floats, since it is irrational.

    The gradient vanishes where w = Σ αᵢyᵢxᵢ with αᵢ = C/(1 + exp(mᵢ)), so no coefficient is zero.
    """
    problem = soft_problem(X, y, C)
    limit(problem.n_features, MAX_UNKNOWNS, "features")
    rows = table(problem.X).astype(float)
    signs, costs = problem.y, problem.costs.floats()
    mean = rows.mean(axis=0)  # b is free, so centring moves only b
    centred = rows - mean
    design = np.column_stack([centred, np.ones(len(rows))])
    penalised = np.append(np.ones(problem.n_features), 0)

    def value(plane: Array) -> Any:
        m = geometry.margins(design, signs, plane, 0)
        return regularization.objective(hard_margin.objective(plane[:-1]), losses.logistic(m), costs)

    plane = np.zeros(len(penalised))
    with np.errstate(all="ignore"):
        for _ in range(200):
            w = plane[:-1]
            m = geometry.margins(design, signs, plane, 0)
            alpha = costs * np.exp(-losses.logistic(-m))
            gradient = np.append(w - expansion(centred, signs, alpha), -balance(signs, alpha))
            if (abs(gradient) <= 1e-11 * (alpha @ abs(design))).all() and np.isfinite(gradient).all():
                return Represented(w, float(plane[-1] - w @ mean), alpha)
            hessian = np.diag(penalised) + design.T * (alpha * np.exp(-losses.logistic(m))) @ design
            try:
                step = np.linalg.solve(hessian, gradient)
            except np.linalg.LinAlgError:
                break
            while value(plane - step) > value(plane) * (1 + 1e-12) and np.isfinite(step).all():
                step /= 2
            plane = plane - step
    raise TooLarge("Newton's method did not converge in doubles: C or the features are too large")


@with_standard_floats
def project(X: Any, w: Any) -> Projection:
    """The part of w that the rows span, exactly. The remainder adds to ‖w‖ and changes no decision value.

    So an L2 penalty leaves no remainder at the optimum, whatever the loss.
    """
    rows = table(X)
    normal = vector(w, "w", rows.shape[1])
    limit(min(rows.shape), MAX_UNKNOWNS, "rows, and as many features or more")
    # Independent rows that span the rest.
    chosen = list(DomainMatrix.from_list(Rationals.of(rows.T).integers().tolist(), QQ).rref()[1])
    basis = Rationals.of(rows[chosen])
    weights = solve_linear(kernels.linear(basis, basis), basis @ normal)
    coefficients = Rationals.zeros(len(rows)).put(chosen, weights).fractions()
    return Projection(coefficients, normal - coefficients @ rows)
