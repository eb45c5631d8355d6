"""What a solution says besides w and b, on problems small enough to work by hand."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import svmref
from svmref.arithmetic.numbers import to_float


def test_the_toy_example():
    solution = svmref.solve(svmref.Problem([[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1], math.inf))
    assert list(solution.margins) == [1, 1, 1, 2] and solution.mu is None
    assert list(solution.cases) == ["free", "free", "free", "outside"] and list(solution.support) == [0, 1, 2]
    assert solution.margin_width == pytest.approx(math.sqrt(2), rel=1e-15)
    assert list(solution.decision_function([["1/3", 0], [1, 0]])) == [Fraction(-2, 3), 0]
    assert list(solution.predict([[1, 0], [1, 1e-300]])) == [1, -1]


def test_every_row_of_a_line_is_a_support_vector():
    solution = svmref.solve(svmref.Problem([0, 1, 2, 4, 9], [-1, -1, 1, 1, -1], "1/4", [1, 1, 1, 1, 0]))
    assert list(solution.cases) == ["free", "inside", "on plane", "free", "no weight"]
    floats = solution.floats()
    assert list(floats.alpha) == [1 / 16, 1 / 4, 1 / 4, 1 / 16, 0] and list(floats.mu) == [
        3 / 16,
        0,
        0,
        3 / 16,
        0,
    ]
    assert list(floats.xi[:4]) == [0, 1 / 2, 1, 0] and (floats.w[0], floats.b) == (1 / 2, -1)


def test_a_candidate_is_on_the_boundary_with_no_multiplier():
    solution = svmref.solve(svmref.Problem([[-1, 0], [1, 0], [1, 1]], [-1, 1, 1]))
    assert list(solution.candidates) == [2] and list(solution.support) == [0, 1]


def test_predictions_that_the_choice_of_b_leaves_open():
    solution = svmref.solve(svmref.Problem([-1, 1], [-1, 1], "1/4"))  # w = ½ and −½ ≤ b ≤ ½
    assert list(solution.undetermined([-2, -1, 0, "0.999", 1, 2])) == [False, True, True, True, False, False]


def test_the_margin_is_infinite_at_w_zero_and_finite_beyond_the_range_of_its_square():
    assert svmref.solve(svmref.Problem([2, 2], [0, 1])).margin_width == math.inf
    assert svmref.solve(svmref.Problem([0, 1e200], [0, 1])).margin_width == pytest.approx(1e200)


def test_new_rows_must_have_the_same_features():
    with pytest.raises(svmref.BadInput, match="2 features, and the problem has 1"):
        svmref.solve(svmref.Problem([0, 1], [0, 1])).predict([[1, 2]])


@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("size", [1e-30, 1, 1e30])
def test_floats_are_the_nearest_doubles(size, loss, container):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4)) * [1, 1, 1, size]
    y = np.sign(X[:, 0] + rng.normal(size=200))
    solution = svmref.solve(svmref.Problem(container(X), y, "1/3", rng.integers(0, 3, 200), loss))
    scores = np.vectorize(Fraction)(X) @ solution.w + solution.b
    floats = solution.floats()
    assert list(floats.xi) == [float(max(0, 1 - int(sign) * f)) for sign, f in zip(y, scores, strict=True)]
    assert list(floats.alpha) == [float(alpha) for alpha in solution.alpha]


@pytest.mark.parametrize("nudge", [-1, 0, 1])
@pytest.mark.parametrize("places", [60, 95, 97, 161, 1200])
def test_a_slack_at_or_beside_a_tie_is_rounded_rightly(places, nudge):
    ties = [0, 1 + Fraction(1, 2**53), 1 + Fraction(3, 2**53), 2**70 + 2**17, 2**70 + 3 * 2**17]
    slacks = [tie + Fraction(nudge, 2**places) for tie in ties]
    X = [-3, 3] + [3 * (1 - slack) for slack in slacks]  # w = ⅓ and b = 0
    solution = svmref.solve(svmref.Problem(X, [-1] + [1] * 6, math.inf, [1, 1] + [0] * 5))
    assert list(solution.floats().xi[2:]) == [float(max(slack, 0)) for slack in slacks]


def test_a_slack_whose_terms_cancel_or_overflow():
    X = [[-3, -6], [3, 6], [2e60, -1e60], [-1e308, -1e308]]
    for scale in (1, Fraction(1, 1000)):  # w = (1, 2)/(15·scale)
        rows = [[x * scale for x in row] for row in X[:2]] + X[2:]
        solution = svmref.solve(svmref.Problem(rows, [-1, 1, 1, 1], math.inf, [1, 1, 0, 0]))
        assert list(solution.floats().xi) == [0, 0, 1, to_float(1 + Fraction(1e308) / (5 * scale))]
