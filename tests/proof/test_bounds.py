"""What a bounded solution calls proven holds the optimum, and its certificate verifies."""

import json
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import svmref
from svmref import RBF, Polynomial, Precomputed, Problem
from svmref.arithmetic.precise import precision
from svmref.arithmetic.rationals import Rationals
from svmref.checker import loads
from svmref.exact.certificate import confirm_data
from svmref.exact.start import feasible
from svmref.models.bounded import BoundedSolution
from svmref.proof.duality import DualityGap
from svmref.search.point import best_enclosure, near_optimum
from svmref.solver import precisely
from svmref.testing.strategies import COSTS, problems, separable
from tests import real_data
from tests.proof import oracle
from tests.proof.oracle import SLACK, precise

HINGES, SMOOTH = st.sampled_from(["hinge", "squared_hinge"]), st.sampled_from(["logistic", "exponential"])
RBFS = st.builds(RBF, st.sampled_from([1, "1/3", 0.01, 9]))
RATIONAL = st.sampled_from([None, None, Polynomial(2, "1/3", 1), Precomputed()])
SHAPE = {
    "max_rows": 4,
    "max_features": 2,
    "weighted": True,
    "intercept": st.sampled_from(["free", "free", "none", "penalized"]),
    "intercept_scaling": st.sampled_from([1, 10, "1/3"]),
    "C": COSTS | st.sampled_from([1e-6, "1/3", 1e6, 1e12]),
}
IRRATIONAL = (
    problems(loss=HINGES, kernel=RBFS, **SHAPE)
    | problems(loss=SMOOTH, kernel=RBFS | RATIONAL, **SHAPE)
    | separable(kernel=RBFS, **SHAPE | {"C": math.inf})
)
EXACT = problems(loss=HINGES, kernel=RATIONAL, **SHAPE) | separable(loss=HINGES, **SHAPE | {"C": math.inf})
L1 = problems(loss=HINGES, penalty="l1", **SHAPE) | separable(penalty="l1", **SHAPE | {"C": math.inf})


def examples(share):
    return settings(max_examples=int(share * settings().max_examples))


def certified(outcome):
    certificate = loads(json.dumps(outcome.certificate()))
    statement, p = svmref.verify(certificate), outcome.problem
    confirm_data(certificate, p.X, p.labels, p.weights)
    return statement


@mpmath.workdps(200)
def assert_holds_the_optimum(solution):
    p, (lower, upper) = solution.problem, solution.bounds
    truth = oracle.optimum(p)
    assert lower - SLACK <= truth.objective <= upper + SLACK
    assert certified(solution).startswith("bounds")
    if p.penalty == "l2":
        w = precise(solution.enclosure.w.fractions())
        error = (w if p.kernel is None else w[p.active] @ truth.features) - truth.w
        assert mpmath.sqrt(error @ error) <= solution.distance + SLACK
        (lo, hi), (least, greatest) = solution.b_interval, truth.b_interval
        assert lo - SLACK <= least and greatest <= hi + SLACK


def assert_solved(problem):
    solution = svmref.solve(problem, exact=False)
    assert_holds_the_optimum(solution)
    assert not solution.exact and solution.width <= 1e-9
    return solution


@given(IRRATIONAL | EXACT)
def test_bounds_hold_the_optimum(problem):
    assert_solved(problem)


@examples(0.15)
@given(problems(loss="logistic", penalty="l1", **SHAPE))
def test_bounds_hold_the_optimum_of_l1_logistic_regression(problem):
    assert_solved(problem)


@examples(0.4)
@given(IRRATIONAL, st.sampled_from([10**4, 10**9, 10**12 + Fraction(1, 3)]))
def test_offsets(problem, offset):
    if problem.kernel is None or isinstance(problem.kernel, RBF):
        assert_solved(problem.replace(X=problem.X.rationals().fractions() + offset))


@examples(0.5)
@given(L1)
def test_bounds_hold_the_exact_optimum_with_l1(problem):
    solution, exact = svmref.solve(problem, exact=False), svmref.solve(problem)
    assert solution.bounds[0] <= exact.objective <= solution.bounds[1] and solution.width <= 1e-9
    assert certified(solution).startswith("bounds")


@given(IRRATIONAL | EXACT, st.integers(0, 99), st.sampled_from([1e-12, 1e-5, 1e-2, 3]))
def test_a_poor_point_proves_nothing_false(problem, seed, noise):
    """Near the optimum every bound is so narrow that a missing term could go unseen."""
    rng, e = np.random.default_rng(seed), svmref.solve(problem, exact=False).enclosure

    def shaken(values):
        return values * Rationals.of(1 + noise * rng.normal(size=len(values)))

    alpha = feasible(problem.form, shaken(e.alpha), np.arange(0))
    w = shaken(e.w) if problem.kernel is None else problem.by_row(alpha) * problem.y
    u = e.u + Fraction(noise * rng.normal())
    enclosure = best_enclosure(DualityGap(problem.form, w, alpha), u)
    assert_holds_the_optimum(BoundedSolution(problem, enclosure))


def test_an_infeasible_point_is_refused():
    problem = Problem([[0], [1]], [0, 1], kernel=RBF(1))
    for alpha, w in ([2, 2], [-2, 2]), ([1, 0], [-1, 0]), ([-1, -1], [1, -1]), ([1, 1], [0, 0]):
        with pytest.raises(RuntimeError, match="not feasible"):
            DualityGap(problem.form, Rationals.of(w), Rationals.of(alpha))


def test_with_l1_and_a_hard_margin_every_b_that_fits_the_plane_is_in_the_interval():
    problem, w = Problem([[0], [2]], [0, 1], C=math.inf, penalty="l1"), Rationals.of([3])
    enclosure = DualityGap(problem.form, w, Rationals.of([1, 1])).enclosure(Rationals.of([-3]))
    assert BoundedSolution(problem, enclosure).b_interval == pytest.approx((-5, -1))


X, Y = np.array([[0.0, 1], [1, 3], [2, 0], [3, 2.5]]), [0, 1, 1, 0]
MODELS = [{"kernel": RBF(1)}, {"loss": "logistic"}, {"loss": "exponential"}, {"loss": "squared_hinge"}, {}]


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize(("scale", "C"), [(1e-170, 1), (1e170, 1), (1, 1e-320), (1, 1e308), (1e300, 1e300)])
def test_the_ends_of_the_doubles_give_true_bounds(model, scale, C):
    solution = svmref.solve(Problem(X * scale, Y, C=C, **model), exact=False)
    assert certified(solution).startswith("bounds")
    assert not np.isnan([*solution.bounds, *solution.b_interval, solution.distance]).any()


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_sparse_rows_and_a_wild_row_without_weight(model):
    wide = csr_array(np.hstack([np.vstack([X, [1e300, -1e300]]), np.zeros((5, 2**14))]))
    solution = svmref.solve(Problem(wide, [*Y, 1], sample_weight=[1, 1, 1, 1, 0], **model), exact=False)
    with mpmath.workdps(200):
        assert solution.bounds[0] <= oracle.optimum(Problem(X, Y, **model)).objective <= solution.bounds[1]
    assert solution.width <= 1e-9 and certified(solution).startswith("bounds")


@pytest.mark.parametrize("intercept", ["free", "none", "penalized"])
@pytest.mark.parametrize(("x", "gamma"), [([0, 1, 0], 1), ([0, 1, 2], 0)])
def test_rows_that_rbf_cannot_tell_apart_are_not_separable(x, gamma, intercept):
    with pytest.raises(svmref.NotSeparable) as caught:
        svmref.solve(Problem(x, [0, 1, 1], C=math.inf, kernel=RBF(gamma), intercept=intercept))
    assert certified(caught.value).startswith("not separable")


def test_a_sigmoid_has_a_certificate_about_its_data_for_each_outcome():
    kernel = svmref.Sigmoid()
    solution = svmref.solve(Problem(np.eye(2), [0, 1], kernel=kernel))
    assert solution.objective == pytest.approx(2 - math.tanh(1)) and "REPAIRED" in certified(solution)
    with pytest.raises(svmref.NotSeparable) as caught:
        svmref.solve(Problem([1, 1], [0, 1], C=math.inf, kernel=kernel))
    assert "REPAIRED" in certified(caught.value)
    with pytest.raises(svmref.NotConvex) as caught:
        svmref.solve(Problem([1, 2, 3], [0, 1, 1], kernel=kernel))
    assert "REPAIRED" not in certified(caught.value)


@pytest.mark.parametrize("exact", [None, False])
def test_a_kernel_on_which_others_fail_to_converge_and_one_that_is_indefinite(exact):
    solution = svmref.solve(Problem([[3, 40003], [5, 40003]], [-1, 1], kernel=Polynomial(2, 1, 0)), exact)
    (lower, upper), (lo, hi) = solution.bounds, solution.b_interval
    assert lower <= Fraction(1, 6400960164) <= upper <= lower * (1 + Fraction(1, 10**9) * (exact is False))
    assert lo <= Fraction(-2133653368, 533413347) <= hi and certified(solution)
    K = np.array([[2, 3, -3, 0], [3, 2, 0, -1], [-3, 0, 2, -3], [0, -1, -3, 2]])
    with pytest.raises(svmref.NotConvex) as caught:
        svmref.solve(Problem(K, [1, 1, -1, -1], kernel=Precomputed()), exact)
    assert caught.value.witness @ K @ caught.value.witness < 0 and certified(caught.value)


@pytest.mark.parametrize(
    ("name", "gamma", "optimum"),
    [
        ("heart_scale", 1 / 13, "100.87729156"),
        ("a1a", 1 / 119, "673.03141137"),
        ("svmguide1", 1 / 4, "1061.5289674"),
    ],
)
def test_known_rbf_optima(name, gamma, optimum):
    solution = svmref.solve(Problem(*real_data.load(name), kernel=RBF(gamma)))
    assert f"{solution.objective:.11g}" == optimum and solution.width <= 1e-9
    if name != "svmguide1":  # nine million kernel values take the checker too long for a test
        assert svmref.verify(solution.certificate()).startswith("bounds")


def test_the_checker_takes_logistic_regression_on_a9a():
    solution = svmref.solve(Problem(*real_data.load("a9a"), loss="logistic"))
    assert solution.width <= 1e-9 and svmref.verify(solution.certificate()).startswith("bounds")


@pytest.mark.parametrize(
    "x, kernel",
    [(np.arange(20) / 10, RBF(1)), ([0, 1e-9], RBF(1)), (np.arange(2000, 2004), Polynomial(3, 1, 1))],
)
def test_a_hard_margin_predicts_its_own_rows_where_the_kernel_terms_cancel(x, kernel):
    y = np.resize([-1, 1], len(x))
    solution = svmref.solve(Problem(x, y, math.inf, kernel=kernel), exact=False)
    assert (y * solution.decision_function(x)).min() == pytest.approx(1, abs=1e-5)
    assert list(solution.predict(x)) == list(y)


@pytest.mark.parametrize(
    "rows, model",
    [
        ([[-1e20, -1e50], [0, -1e50]], {"C": 1e12}),
        (np.zeros((2, 0)), {"intercept": "none"}),
        ([[1e150], [2e150]], {"penalty": "l1"}),
    ],
)
def test_logistic_regression_on_extreme_rows(rows, model):
    solution = svmref.solve(Problem(rows, [0, 1], loss="logistic", **model))
    assert solution.width <= 1e-9 and certified(solution).startswith("bounds")


def test_a_tiny_C_with_too_many_rows_for_higher_precision():
    """At w = 0 the smaller class pays 2C a row, and w can gain at most ½(ΣC)² on that."""
    rng, C = np.random.default_rng(4), 1e-12
    x = rng.normal(size=(900, 2))
    y = x[:, 0] + 3 * rng.normal(size=900) > 0.1
    solution = svmref.solve(Problem(x, y, C, kernel=RBF(0.1)))
    assert solution.width <= 1e-9
    assert solution.objective == pytest.approx(2 * C * min(y.sum(), (~y).sum()), rel=1e-9, abs=0)


def test_non_convexity_is_certified_with_a_smooth_loss_too():
    with pytest.raises(svmref.NotConvex) as caught:
        svmref.solve(Problem([[1, 2], [2, 1]], [0, 1], loss="logistic", kernel=Precomputed()))
    assert certified(caught.value).startswith("not convex")


def test_a_smooth_loss_with_a_kernel_on_repeated_rows_at_a_huge_C():
    """The penalty hardly counts, so each point pays the entropy of its labels: one row in three is odd."""
    x, y, C = np.repeat([0.0, 1, 2, 3], 3), [0, 0, 1, 0, 1, 1] * 2, 1e12
    solution = svmref.solve(Problem(x, y, C, loss="logistic", kernel=RBF(1)))
    assert solution.width <= 1e-9
    assert solution.objective == pytest.approx(4 * C * (math.log(3) + 2 * math.log(1.5)), rel=1e-9)


def test_higher_precision_gives_up_with_true_bounds_when_its_work_is_spent(monkeypatch):
    monkeypatch.setattr("svmref.solver.precisely.MAX_WORK", 0)
    solution = svmref.solve(Problem([0, 1e-9, 2e-9], [0, 1, 0], math.inf, kernel=RBF(1)))
    assert solution.width > 1e-9
    assert_holds_the_optimum(solution)


def test_a_smooth_loss_with_no_features_at_all():
    problem = Problem(
        [[0], [0]], [0, 1], 1e-30, loss="logistic", intercept="none", kernel=svmref.Polynomial(2)
    )
    assert svmref.solve(problem).objective == pytest.approx(2e-30 * math.log(2), rel=1e-9, abs=0)


@pytest.mark.parametrize("kernel", [RBF("1/4"), Polynomial(3, "1/4", 1)])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_higher_precision_needs_only_the_rows_that_matter(kernel, loss, monkeypatch):
    rng, y = np.random.default_rng(0), np.arange(450) % 2
    problem = Problem(rng.normal(size=(450, 2)) + 2 * y[:, None], y, C=10**5, kernel=kernel, loss=loss)
    form = problem.form
    w, u, alpha = near_optimum(form)
    monkeypatch.setattr(precisely, "BLOCK_VALUES", 1000)
    first, second = precisely.precise_enclosures(form, w, u, alpha, 1e8)
    assert "design" not in vars(form.features)
    with precision(128):
        every = best_enclosure(DualityGap(form, w, alpha, precise=[slice(None)]), u)
    assert first.distance == pytest.approx(every.distance, rel=1e-6)
    assert np.all(abs(first.f.mid - every.f.mid) <= first.f.rad + every.f.rad)
    assert np.count_nonzero(first.f.rad > 10 * every.f.rad) > 200
    assert every.lower <= second.upper and second.lower <= every.upper
    assert second.upper - second.lower < 1e-13 * second.lower and second.distance < every.distance / 10
    assert certified(BoundedSolution(problem, second)).startswith("bounds")
