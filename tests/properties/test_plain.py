"""The notes' own solver obeys the laws, and agrees with `solve`."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import svmref
from svmref import plain
from svmref.equations.lagrangian import balance, expansion
from tests.properties.models import (
    dual_value,
    feasible_alpha,
    feasible_plane,
    law,
    primal_value,
    rows,
    signs,
    solved,
)

plain_law = law("hinge", share=2, weighted=False, max_rows=10)


def plainly_solved(problem):
    solved(problem)  # leaves out the problems that have no optimum
    optimum = plain.solve(rows(problem).tolist(), problem.y.tolist(), problem.C)
    return np.array(optimum.w), optimum.b, np.array(optimum.alpha), optimum.objective


@plain_law
def test_weak_duality(problem, draw):
    *_, objective = plainly_solved(problem)
    assert dual_value(problem, feasible_alpha(problem, draw)) <= objective
    assert objective <= primal_value(problem, *feasible_plane(problem, draw))


@plain_law
def test_strong_duality(problem, draw):
    w, b, alpha, objective = plainly_solved(problem)
    assert primal_value(problem, w, b) == dual_value(problem, alpha) == objective


@plain_law
def test_w_is_the_expansion_and_the_classes_balance(problem, draw):
    w, _, alpha, _ = plainly_solved(problem)
    assert list(w) == list(expansion(rows(problem), signs(problem), alpha))
    assert balance(signs(problem), alpha) == 0


@plain_law
def test_it_agrees_with_solve(problem, draw):
    arguments = rows(problem).tolist(), problem.y.tolist(), problem.C
    try:
        expected = svmref.solve(problem)
    except svmref.NotSeparable:
        with pytest.raises(ValueError, match="cannot be separated"):
            plain.solve(*arguments)
    else:
        found = plain.solve(*arguments)
        assert (found.w, found.b, found.objective) == (list(expected.w), expected.b, expected.objective)
        assert {type(x) for x in [*found.w, found.b, *found.alpha, found.objective]} == {Fraction}


@pytest.mark.parametrize("C", [Fraction(1, 100), 1, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_it_ends_on_many_rows_that_are_full_of_ties(seed, C):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-1, 2, (40, 4)), rng.choice([-1, 1], 40)
    assert plain.solve(X, y, C).w == list(svmref.solve(svmref.Problem(X, y, C)).w)


def test_numbers_beyond_floats_and_int64():
    far = np.int64(2**62)
    assert plain.solve([[-far], [far]], [-1, 1], math.inf).w == [Fraction(1, 2**62)]
    assert plain.solve([[0.0], [5e-324]], [-1, 1], math.inf).w == [2**1075]
    assert plain.solve([["0"], ["0.1"]], [-1, 1], "1/2").w == [Fraction(1, 20)]


def test_an_answer_that_breaks_kkt_is_withheld():
    X, y, C = plain.read([[0], [2]], [-1, 1], 1)
    one, half = Fraction(1), Fraction(1, 2)
    plain.check(X, y, C, np.array([one]), -one, np.array([half, half]))
    for w, b, alpha in (one, -half, half), (half, -one, half), (half, -half, half / 2):
        with pytest.raises(RuntimeError, match="KKT"):
            plain.check(X, y, C, np.array([w]), b, np.array([alpha, alpha]))


@pytest.mark.parametrize(
    ("X", "y", "C", "cause"),
    [
        ([[0], [1]], [0, 1], 1, "label"),
        ([[0], [1]], [1, 1], 1, "both"),
        ([[0], [1], [2]], [-1, 1], 1, "label for each"),
        ([[0], [1]], [-1, 1], 0, "positive"),
        ([[0], [math.nan]], [-1, 1], 1, "finite"),
    ],
)
def test_bad_input(X, y, C, cause):
    with pytest.raises(ValueError, match=cause):
        plain.solve(X, y, C)


def test_tables_go_by_their_values():
    rows = [[0, 3], [1, 5]]
    for X in pd.DataFrame(rows, columns=["1", "2"]), np.array(rows, dtype=np.longdouble):
        assert plain.solve(X, [-1, 1]).w == [Fraction(2, 5), Fraction(4, 5)]
