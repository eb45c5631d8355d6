"""Each mistake is made on purpose, and must be the only cause that is named."""

import math

import numpy as np
import pytest

import svmref
from svmref import Problem, audit
from svmref.auditing import causes

rng = np.random.default_rng(0)
Y = np.repeat([-1, 1], [25, 15])
X = rng.normal(size=(40, 3)).round(2) + np.outer(Y, [1, 0.5, 0]) + 1
PROBLEM = Problem(X, Y, C=0.5, sample_weight=rng.integers(1, 4, 40))
BEST = svmref.solve(PROBLEM).floats()


def cause(problem=PROBLEM, **answer):
    report = audit(problem, **answer)
    assert report.verdict == "fail"
    (found,) = (cause for cause in report.causes if cause not in report.reasons)
    return found


@pytest.mark.parametrize(
    "answer, words",
    [
        ({"w": -BEST.w, "b": -BEST.b}, "(−w, −b) passes"),
        ({"w": -BEST.w, "b": -BEST.b, "alpha": BEST.alpha}, "(−w, −b) passes"),
        ({"w": -BEST.w, "b": BEST.b}, "(−w, b) passes"),
        ({"w": BEST.w, "b": -BEST.b}, "rho"),
        ({"alpha": BEST.alpha, "b": -BEST.b}, "rho has, or the label order is flipped"),
        ({"alpha": BEST.alpha * Y, "b": BEST.b}, "alpha carries signs"),
        ({"w": BEST.w, "b": BEST.b + 0.3}, f"b is wrong: it passes with b = {BEST.b:.3f}"[:-1]),
        ({"alpha": BEST.alpha, "b": BEST.b + 0.3}, "w is right and b is wrong"),
    ],
)
def test_slips(answer, words):
    assert words in cause(**answer)


@pytest.mark.parametrize("parts", ["w b", "alpha b"])
@pytest.mark.parametrize(
    "changes, words",
    [
        ({"intercept": "penalized"}, "passes with a penalised intercept"),
        ({"intercept": "none"}, "passes with no intercept"),
        ({"loss": "squared_hinge"}, "passes with the squared hinge loss"),
        ({"loss": "squared_hinge", "intercept": "penalized"}, "squared hinge loss and a penalised intercept"),
        ({"sample_weight": None}, "weights ignored"),
        ({"C": 0.05}, "C = 0.05, not 0.5"),
        ({"C": 0.03}, "C = 0.03, not 0.5"),
    ],
)
def test_answers_to_other_problems(changes, words, parts):
    other = svmref.solve(PROBLEM.replace(**changes)).floats()
    assert words in cause(**{name: getattr(other, name) for name in parts.split()})


@pytest.mark.parametrize(
    "model", [{"loss": "squared_hinge"}, {"loss": "logistic"}, {"kernel": svmref.RBF(1)}]
)
def test_another_C_of_other_models(model):
    solution = svmref.solve(PROBLEM.replace(C=7, **model))
    other, other_f = solution.floats(), solution.decision_function(X).astype(float)
    answer = {"alpha": other.alpha} if other.w is None else {"w": other.w}
    found = cause(PROBLEM.replace(**model), **answer, b=other.b, rtol=1e-3)
    named = svmref.solve(PROBLEM.replace(C=found.split("C = ")[1].split(",")[0], **model))
    assert named.decision_function(X).astype(float) == pytest.approx(other_f, rel=2e-3, abs=2e-3)


def test_a_soft_margin_given_for_a_hard_one():
    assert "C = 0.1, not inf" in cause(Problem([[-1], [1]], [-1, 1], C=math.inf), alpha=[0.1, 0.1], b=0)


@pytest.mark.parametrize("answer", [{"alpha": [0, 1, 1, 0]}, {"w": [2]}])
def test_what_libsvm_gave_on_shifted_rows(answer):
    assert "float32 kernel" in cause(Problem([5000, 5001, 5003, 5004], [-1, -1, 1, 1]), **answer, b=-10004)
    assert "float32" not in str(audit(Problem([0, 1, 3, 4], [-1, -1, 1, 1]), **answer, b=-4))


def test_what_svc_gave_with_a_zero_weight():
    x, y, weights = np.array([9.0, 0, 1, 4, 6]), [1, -1, -1, 1, 1], [0, 1, 1, 1, 1]
    shifted = {"alpha": [0, 2 / 9, 2 / 9, 0, 0], "b": -5 / 3}
    linear, gram = (
        Problem(x, y, 1, weights),
        Problem(np.outer(x, x), y, 1, weights, kernel=svmref.Precomputed()),
    )
    assert "only the rows whose weight is not zero" in cause(linear, w=[2 / 3], **shifted)
    assert "only the rows whose weight is not zero" in cause(gram, **shifted)


def test_what_linearsvc_gave_on_two_rows():
    report = audit(Problem([[1, 1], [1, 0]], [-1, 1], C=10, intercept="none"), w=[0.5, -1.5])
    assert report.verdict == "fail" and report.excess == pytest.approx((3.75, 3.75))
    assert "stopping early" in report.causes[0] and "90%" in report.causes[0]  # α = (1.5, 2): D = 2.25 of 2.5


def test_a_solver_that_met_its_own_tolerance():
    problem = Problem([[-1], [1]], [-1, 1])
    assert "its own tolerance: it meets KKT within 0.0004" in cause(
        problem, alpha=[0.4999] * 2, b=0, rtol=1e-6
    )


def test_nothing_is_guessed():
    assert audit(PROBLEM, BEST.w[[1, 0, 2]], BEST.b).causes == []
    assert "other data" in cause(w=-BEST.w[[1, 0, 2]], b=3)


def test_the_diagnosis_can_be_skipped_and_its_solves_are_limited(monkeypatch):
    solved = []
    monkeypatch.setattr(causes, "Reference", lambda *a: solved.append(a) or svmref.Reference(*a))
    assert audit(PROBLEM, BEST.w * 2, -BEST.b, diagnose=False).causes == [] == solved
    monkeypatch.setattr(causes, "WORK", 2.5 * causes.size(PROBLEM))
    assert "not ruled out" in audit(PROBLEM, BEST.w * 2, 0).notes[0] and len(solved) == 2


def test_a_near_miss_is_not_blamed_on_a_nearby_problem():
    # The optimum is 4C/(1 + 4C) along the first axis. C = 1.05 would pass, at an error of 0.9% for 1.2%.
    problem = Problem([[-1, 0], [1, 0]], [-1, 1], loss="squared_hinge")
    assert "stopping early" in cause(problem, w=[0.8 * 1.008, 0.8 * 0.009], b=0)
    assert "another C" in cause(problem, w=[0.8 * 1.012, 0], b=0)


def test_a_primal_solver_has_no_kernel_to_round():
    problem = Problem([5000, 5001, 5003, 5004], [-1, -1, 1, 1], loss="squared_hinge")  # w = 0.8
    assert "float32" not in str(audit(problem, w=[2], b=-10004.5))


def test_a_wrong_b_is_shown_to_enough_digits():
    problem = Problem([10**9 - 1, 10**9 + 1], [-1, 1])
    assert "b = -1000000000, not -1000000002" in cause(problem, w=[1], b=-(10**9) - 2)


def test_an_ignored_intercept_scaling_is_named():
    other = svmref.solve(PROBLEM.replace(intercept="penalized")).floats()
    scaled = PROBLEM.replace(intercept="penalized", intercept_scaling=10)
    assert "passes with intercept_scaling = 1" in cause(scaled, w=other.w, b=other.b)


def test_class_weights_are_read_from_alpha():
    # With caps 0.2 and 0.1, every α is at its cap, so w = 0.4, and b = 0 leaves every margin below 1.
    problem = Problem([-1, 1, 1], [-1, 1, 1], C=0.1)
    found = cause(problem, alpha=[0.2, 0.1, 0.1], b=0)
    assert "C = 0.2 in the class of row 0, and C = 0.1 in the other" in found


@pytest.mark.parametrize("C", [1e308, "1e-400"])
def test_causes_are_sought_at_the_ends_of_the_doubles(C):
    report = svmref.audit(svmref.Problem([0, 1, 4], [-1, -1, 1], C), w=[0], b=5)
    assert report.verdict == "fail"  # b = 5 puts both negative rows on the wrong side
