"""Thousands of small problems rich in ties: every start, the checker, brute force and Clarabel all agree."""

import json
import math
from fractions import Fraction

import clarabel
import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import sparse

import svmref
from tests.properties.brute_force import optimal_objective
from tests.properties.models import design, is_squared, law, vectors

BAD_ALPHAS = st.sampled_from([10**9, -1, 0, Fraction(1, 3), 1e-300, 1])


def by_clarabel(problem):
    """The primal in (w, b, ξ, t), where t ≥ |w| stands in for the L1 penalty. None if it is infeasible."""
    X, y = design(problem)[problem.active].astype(float), problem.y[problem.active]
    (N, d), C = X.shape, problem.costs.floats()[problem.active]
    l2, n = problem.penalty == "l2", d + 1
    theta, xi, t = np.split(np.eye(2 * n + N), [n, n + N])  # each picks its own variables out of all
    B = float(problem.intercept_scaling)
    prices = np.append(np.ones(d), problem.intercept == "penalized")
    plane = np.column_stack([X, np.full(N, B * (problem.intercept != "none"))])
    norm = np.diag(prices)
    if problem.kernel:
        norm[:d, :d] = design(problem).astype(float)
    P = l2 * theta.T @ norm @ theta + is_squared(problem) * xi.T @ np.diag(2 * C) @ xi
    q = (not l2) * prices @ t + (not is_squared(problem)) * C @ xi
    at_least = [y[:, None] * plane @ theta + (not problem.hard) * xi, xi]
    A = np.vstack(at_least + [(t - theta)[prices > 0], (t + theta)[prices > 0]] * (not l2))
    c = np.append(np.ones(N), np.zeros(len(A) - N))
    options = clarabel.DefaultSettings()
    options.verbose = False
    cones = [clarabel.NonnegativeConeT(len(A))]
    result = clarabel.DefaultSolver(
        sparse.csc_matrix(np.triu(P)), q, sparse.csc_matrix(-A), -c, cones, options
    ).solve()
    assert str(result.status) in ("Solved", "AlmostSolved", "PrimalInfeasible", "AlmostPrimalInfeasible")
    return None if "Infeasible" in str(result.status) else result.obj_val


def outcome(problem, start):
    """What is unique about the optimum, once the checker has accepted it. None if there is no optimum."""
    try:
        found = svmref.solve(problem, start=start)
    except svmref.NotSeparable as error:
        found = error
    svmref.verify(json.loads(json.dumps(found.certificate())))
    if isinstance(found, svmref.NotSeparable):
        return None
    if problem.penalty == "l1":
        return {"objective": found.objective}
    function = found.margins if problem.kernel else found.w
    return {"objective": found.objective, "b": found.b_interval, "function": list(function)}


def assert_all_agree(problem, draw):
    found = outcome(problem, "search")
    assert outcome(problem, "zero") == found
    assert outcome(problem, draw(vectors(problem.n_rows, BAD_ALPHAS))) == found
    objective = found and found["objective"]
    assert objective == optimal_objective(problem)
    assert by_clarabel(problem) == (found and pytest.approx(float(objective), rel=1e-5, abs=1e-7))


@law("hinge", share=12, max_rows=6)
def test_every_method_agrees_on_the_hinge(problem, draw):
    assert_all_agree(problem, draw)


@law("variants", "kernel", share=3, max_rows=5)
def test_every_method_agrees_on_the_other_l2_models(problem, draw):
    assert_all_agree(problem, draw)


@law("l1", share=2, max_rows=5, max_features=2)
def test_every_method_agrees_on_l1(problem, draw):
    assert_all_agree(problem, draw)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("intercept", ["free", "none", "penalized"])
def test_every_start_agrees_where_dozens_of_rows_tie(penalty, loss, intercept):
    """Too many rows to enumerate, on so few points that most pivots are degenerate."""
    random = np.random.default_rng(0)
    for C in (1, Fraction(1, 8), 100, math.inf):
        X = random.integers(-1, 2, size=(40, 4))
        noise = 0 if math.isinf(C) else random.integers(-1, 2, size=40)
        problem = svmref.Problem(X, X[:, :3].sum(1) + noise > 0, C, None, loss, penalty, intercept)
        found = outcome(problem, "search")
        assert outcome(problem, "zero") == outcome(problem, random.normal(size=40) * 1000) == found
        assert by_clarabel(problem) == (found and pytest.approx(float(found["objective"]), rel=1e-5))
