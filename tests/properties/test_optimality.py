"""The KKT conditions, the case table and the interval of optimal b."""

from fractions import Fraction

import numpy as np

from svmref.equations import kkt, lagrangian, losses, primal, squared_hinge
from svmref.testing import strategies
from tests.properties.models import (
    NUMBERS,
    costs,
    feasible_plane,
    full_expansion,
    is_squared,
    law,
    margins,
    primal_value,
    rows,
    signs,
    solved,
    vectors,
    weights_of,
)

TINY = Fraction(1, 10**40)


@law("hinge", "variants")
def test_6_7_w_is_the_expansion_and_the_classes_balance(problem, draw):
    optimum, y = solved(problem), signs(problem)
    assert list(optimum.w) == list(
        sum(a * s * x for a, s, x in zip(optimum.alpha, y, rows(problem), strict=True))
    )
    assert not lagrangian.gradient_w(rows(problem), y, optimum.w, optimum.alpha).any()
    balance = lagrangian.balance(y, optimum.alpha)
    if problem.intercept == "free":
        assert balance == 0
    else:
        assert optimum.b == (
            problem.intercept_scaling**2 * balance if problem.intercept == "penalized" else 0
        )


@law("l1")
def test_G4_with_l1_the_expansion_is_a_subgradient_of_the_penalty(problem, draw):
    optimum = solved(problem)
    penalised = [*optimum.w, *[optimum.b] * (problem.intercept == "penalized")]
    for weight, v in zip(penalised, full_expansion(problem, optimum.alpha), strict=True):
        assert abs(v) <= 1 if weight == 0 else v == (1 if weight > 0 else -1)


@law()
def test_8_10_complementary_slackness(problem, draw):
    optimum, C = solved(problem), costs(problem)
    alpha, xi, m = optimum.alpha, optimum.xi, margins(problem, weights_of(optimum), optimum.b)
    assert list(xi) == list(losses.hinge(m))
    assert min(alpha) >= 0 and min(xi) >= 0 and min(primal.surplus(m, xi)) >= 0
    assert not kkt.margin_slackness(alpha, m, xi).any()
    if problem.hard:
        assert not xi[problem.active].any()
    elif is_squared(problem):
        assert list(alpha) == list(squared_hinge.multipliers(xi, C))
    else:
        assert min(optimum.mu) >= 0 and not lagrangian.gradient_xi(alpha, optimum.mu, C).any()
        assert not kkt.slack_slackness(optimum.mu, xi).any()


@law(loss="hinge")
def test_S6_every_row_is_in_exactly_one_case_of_the_table(problem, draw):
    optimum = solved(problem)
    m = margins(problem, weights_of(optimum), optimum.b)
    for i, (alpha, xi) in enumerate(zip(optimum.alpha, optimum.xi, strict=True)):
        C = problem.C * problem.weights[i] if problem.active[i] else 0
        table = {
            "no weight": alpha == C == 0,
            "outside": alpha == 0 < C and xi == 0 and m[i] > 1,
            "candidate": alpha == 0 < C and xi == 0 and m[i] == 1,
            "free": 0 < alpha < C and xi == 0 and m[i] == 1,
            "bounded": 0 < alpha == C and xi == 0 and m[i] == 1,
            "inside": 0 < alpha == C and 0 < xi < 1 and 0 < m[i] < 1,
            "on plane": 0 < alpha == C and xi == 1 and m[i] == 0,
            "misclassified": 0 < alpha == C and xi > 1 and m[i] < 0,
        }
        assert [name for name, holds in table.items() if holds] == [optimum.cases[i]]
    assert list(optimum.support) == list(np.flatnonzero(optimum.alpha > 0))
    assert list(optimum.candidates) == list(np.flatnonzero(problem.active & (optimum.alpha == 0) & (m == 1)))


def assert_the_interval_is_every_optimal_b(problem):
    optimum = solved(problem)
    w, (lo, hi) = weights_of(optimum), optimum.b_interval
    assert lo <= hi and optimum.b == (lo + hi) / 2
    for b in (lo, optimum.b, hi):
        assert primal_value(problem, w, b) == optimum.objective
    for b in (lo - TINY, hi + TINY, lo - 1, hi + 1):
        assert primal_value(problem, w, b) > optimum.objective


@law(share=1)
def test_S12_the_ends_of_the_interval_are_optimal_and_nothing_beyond_them_is(problem, draw):
    assert_the_interval_is_every_optimal_b(problem)


@law("l1", share=1, kind=strategies.degenerate, loss="hinge", intercept="penalized", C=1, intercept_scaling=1)
def test_S12_the_interval_is_right_where_the_l1_price_of_b_ties_with_the_loss(problem, draw):
    assert_the_interval_is_every_optimal_b(problem)


@law("hinge", share=1, C=strategies.COSTS)
def test_S12_the_formula_gives_the_interval(problem, draw):
    optimum, positive = solved(problem), problem.y > 0
    g = kkt.boundary_intercepts(rows(problem), signs(problem), optimum.w)
    below_cap, above_zero = optimum.alpha < costs(problem), optimum.alpha > 0
    lo = g[positive & below_cap | ~positive & above_zero].max()
    hi = g[positive & above_zero | ~positive & below_cap].min()
    assert optimum.b_interval == (lo, hi)
    assert set(g[below_cap & above_zero]) <= {lo} & {hi}


@law("hinge", C=strategies.COSTS)
def test_S3_no_feasible_slack_is_cheaper_than_the_hinge(problem, draw):
    (w, b), C = feasible_plane(problem, draw), costs(problem)
    m = margins(problem, w, b)
    xi = np.maximum(np.maximum(draw(vectors(problem.n_rows)), 1 - m), 0)
    assert (xi >= losses.hinge(m)).all()
    assert primal.objective(w, xi, C) >= primal.hinge_objective(rows(problem), signs(problem), w, b, C)


@law(C=strategies.COSTS)
def test_S9_the_slacks_bound_the_number_of_errors(problem, draw):
    optimum = solved(problem)
    X = rows(problem)
    assert (optimum.predict(X) != problem.labels).sum() <= (optimum.margins <= 0).sum() <= optimum.xi.sum()
    m = margins(problem, draw(vectors(len(weights_of(optimum)))), draw(NUMBERS))
    assert (m <= 0).sum() <= min(losses.hinge(m).sum(), losses.squared_hinge(m).sum())
