"""The KKT check lets through exactly the optima, as judged by a duality gap taken in plain Fractions."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import svmref
from svmref.arithmetic.rationals import Rationals
from svmref.exact import active_set
from svmref.proof.optimality import NotOptimal, Optimum, is_ray
from tests.properties.models import is_squared

X, Y = [Fraction(-1), Fraction(1), Fraction(2)], [-1, 1, 1]


def is_optimum(problem, w, b, alpha):
    form = problem.form
    if alpha[~problem.active].any() or (b and not len(form.p)):  # the form cannot even state these
        return False
    try:
        Optimum(form, w, Rationals.of([b])[: len(form.p)], alpha[form.rows])
    except NotOptimal:
        return False
    return True


def has_no_gap(problem, w, b, alpha):
    C = [problem.C * weight if weight else 0 for weight in problem.weights.fractions()]
    power = 2 if is_squared(problem) else 1
    slack = [max(0, 1 - y * (w * x + b)) for x, y in zip(X, Y, strict=True)]
    v, s = sum(a * y * x for a, x, y in zip(alpha, X, Y, strict=True)), np.dot(alpha, Y)
    if any(a < 0 or (a > c and (power == 1 or not c)) for a, c in zip(alpha, C, strict=True)):
        return False
    if {"free": s, "none": b, "penalized": 0}[problem.intercept]:
        return False
    planes, pulls = ([w, b], [v, s]) if problem.intercept == "penalized" else ([w], [v])
    primal = sum(c * xi**power for c, xi in zip(C, slack, strict=True) if xi)
    dual = sum(a - (a * a / (4 * c) if power == 2 and a else 0) for a, c in zip(alpha, C, strict=True))
    if problem.penalty == "l1":
        return max(map(abs, pulls)) <= 1 and primal + sum(map(abs, planes)) == dual
    return primal + sum(t * t for t in planes) / 2 == dual - sum(t * t for t in pulls) / 2


@pytest.mark.parametrize("intercept", ["free", "none", "penalized"])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize(
    "loss, C, weights",
    [
        ("hinge", "1/4", None),
        ("hinge", 1, [1, 1, 0]),
        ("hinge", math.inf, [1, 1, 0]),
        ("squared_hinge", "1/4", [1, 1, 0]),
    ],
)
def test_the_check_agrees_with_the_gap_on_a_grid(loss, C, weights, penalty, intercept):
    problem = svmref.Problem(X, Y, C, weights, loss, penalty, intercept)
    halves, quarters = ([Fraction(k, n) for k in range(-1, 3)] for n in (2, 4))
    passed = 0
    for w, b, *alpha in product(halves[1:], halves, quarters[1:], quarters, quarters[:3]):
        verdict = is_optimum(problem, Rationals.of([w]), b, Rationals.of(alpha))
        assert verdict == has_no_gap(problem, w, b, alpha), (w, b, alpha)
        passed += verdict
    assert passed


@pytest.mark.parametrize("intercept", ["free", "none", "penalized"])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_squared_hinge_may_leave_alpha_to_the_check(penalty, intercept):
    problem = svmref.Problem(X, Y, "1/2", [1, 2, 3], "squared_hinge", penalty, intercept)
    form, solution = problem.form, svmref.solve(problem, start="zero")
    steps = [Fraction(k, 3) for k in range(-4, 5)]
    passed = 0
    for step, shift in product(steps, steps if len(form.p) else [0]):
        w, b = solution.w[0] + step, solution.b + shift
        alpha = [c * max(0, 1 - y * (w * x + b)) for c, x, y in zip([1, 2, 3], X, Y, strict=True)]
        try:
            optimum = Optimum(form, Rationals.of([w]), Rationals.of([b])[: len(form.p)], None)
        except NotOptimal:
            assert not has_no_gap(problem, w, b, alpha)
        else:
            assert has_no_gap(problem, w, b, alpha) and list(optimum.alpha.fractions()) == alpha
            passed += 1
    assert passed


def test_the_hinge_may_not_leave_alpha_to_the_check():
    form = svmref.Problem([-1, 1], [-1, 1], 1).form
    with pytest.raises(NotOptimal):  # the squared hinge's optimum, from w = 4(1 − w). The hinge's is w = 1
        Optimum(form, Rationals.of([Fraction(4, 5)]), Rationals.of([0]), None)


def test_only_a_true_ray_proves_non_separability():
    problem = svmref.Problem([0, 2, 5, 2], [1, -1, 1, 1], math.inf, [1, 1, 1, 0])
    assert is_ray(problem.form, Rationals.of([3, 5, 2]))
    for false in ([0, 0, 0], [-3, -5, -2], [4, 5, 2], [2, 5, 3], [0, 1, 0]):
        assert not is_ray(problem.form, Rationals.of(false))
        with pytest.raises(RuntimeError, match="withheld"):
            problem.not_separable(Rationals.of(false))
    assert not is_ray(problem.replace(C=1).form, Rationals.of([3, 5, 2]))


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_least_index_rule_reaches_the_same_optimum(monkeypatch, penalty):
    rng = np.random.default_rng(0)
    problem = svmref.Problem(rng.integers(0, 2, (40, 4)), rng.integers(0, 2, 40), penalty=penalty)
    expected = svmref.solve(problem)
    svmref.verify(expected.certificate())
    monkeypatch.setattr(active_set, "PATIENCE", 0)
    assert svmref.solve(problem, start="zero").objective == expected.objective
