"""The promises of docs/auditing.md, against the rule restated in plain Fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st

import svmref
from svmref import Problem, audit
from svmref.auditing.answer import Answer
from svmref.proof import verdict as rule_in_use
from svmref.proof.duality import enclosure_of
from svmref.solver.within_bounds import enclosures
from tests.auditing.rule import Rule
from tests.properties.models import COSTS, L2, law, rows, signs, solved, vectors, with_rows

RTOLS = st.sampled_from([1e-2, 0.3, 1e-6])
STEPS = st.sampled_from([Fraction(1, 300), Fraction(1, 2000), 0, Fraction(1, 20), 1, Fraction(1, 10**7)])
PRECISIONS = st.sampled_from(["float32", "float64"])
NEAR = Fraction(1, 10**4)


def outputs(problem, draw, w, b, alpha):
    """Any choice of the parts that a solver may return."""
    choices = ["alpha b", "alpha"] if problem.kernel else ["w b", "w b alpha"]
    choices += ["w", "alpha b", "alpha", "w alpha"] * (problem.penalty == "l2" and not problem.kernel)
    return {name: {"w": w, "b": b, "alpha": alpha}[name] for name in draw(st.sampled_from(choices)).split()}


def candidate(problem, draw):
    """An optimum, an Answer near it or far from it, and that answer's w."""
    optimum = solved(problem)
    b = draw(st.sampled_from(optimum.b_interval)) + draw(vectors(1))[0] * draw(STEPS)
    if problem.penalty == "l1" or (problem.kernel is None and draw(st.booleans())):
        w = optimum.w + draw(vectors(problem.n_features)) * draw(STEPS)
        return optimum, Answer(problem, w, b, None, "float64"), w
    alpha = optimum.alpha + draw(vectors(problem.n_rows)) * draw(STEPS)
    beta = alpha * signs(problem)
    if isinstance(problem.kernel, svmref.Precomputed):  # there the α of a row of no weight is no part of w
        beta = beta * problem.active
    return (
        optimum,
        Answer(problem, None, b, alpha, "float64"),
        beta if problem.kernel else beta @ rows(problem),
    )


def tiers(optimum):
    """The enclosure in floats, and the exact one."""
    return next(enclosures(optimum.problem.form)), enclosure_of(optimum.optimum)


def judge(answer, enclosure, rtol):
    return rule_in_use.judge(enclosure, answer.w, answer.b, answer.plane_rounding(answer.has_w), rtol)


@law(share=0.6)
def test_every_optimal_answer_passes(problem, draw):
    # Solving in another order, from nothing, finds another α, and with L1 another w.
    solved(problem)
    order = np.array(draw(st.permutations(range(problem.n_rows))))
    other = svmref.solve(with_rows(problem, order), start="zero")
    low, high = other.b_interval
    b = low + (high - low) * draw(st.sampled_from([0, 1, Fraction(1, 3)]))
    given = outputs(problem, draw, other.w, b, other.alpha[order.argsort()])
    report = audit(problem, **given, rtol=draw(RTOLS), support=order[other.support])
    assert report.verdict == "pass", report


@law(share=0.8, C=COSTS | st.sampled_from([1e9, 1e15, 1e30, 1e-9, 0.1]))
def test_the_rounded_optimum_never_fails(problem, draw):
    if problem.kernel is None:  # thirds do not round well, and an offset makes b cancel
        problem = problem.replace(X=rows(problem) / 3 + draw(st.sampled_from([0, 5000, 1_700_000_000])))
    optimum, precision = solved(problem), draw(PRECISIONS)
    given = outputs(problem, draw, optimum.w, draw(st.sampled_from(optimum.b_interval)), optimum.alpha)
    with np.errstate(over="ignore"):
        given = {name: np.array(part, dtype=float).astype(precision) for name, part in given.items()}
    report = audit(problem, **given, rtol=draw(RTOLS | st.just(1e-12)), precision=precision)
    assert report.verdict != "fail", report


@law(share=0.3)
def test_the_optimum_in_doubles_passes_where_nothing_is_extreme(problem, draw):
    optimum = solved(problem).floats()
    audit(problem, **outputs(problem, draw, optimum.w, optimum.b, optimum.alpha)).assert_passed()


@law("variants", share=0.4, C=st.sampled_from([1, 0.01, 1000]))
def test_an_irrational_optimum_rounded_never_fails(problem, draw):
    models = [
        {"kernel": svmref.RBF(0.5)},
        {"loss": "logistic"},
        {"loss": "exponential"},
        {"loss": "logistic", "penalty": "l1"},
    ]
    problem, precision = problem.replace(**draw(st.sampled_from(models))), draw(PRECISIONS)
    near = svmref.solve(problem)
    given = outputs(problem, draw, near.w, near.b, near.alpha)
    given = {name: np.array(part).astype(precision) for name, part in given.items()}
    assert (report := audit(problem, **given, precision=precision)).verdict != "fail", report


@law(share=1)
def test_the_bounds_contain_the_exact_errors(problem, draw):
    optimum, answer, w = candidate(problem, draw)
    rule, rtol = Rule(optimum, w, answer.b), draw(RTOLS)
    for enclosure in tiers(optimum):
        found = judge(answer, enclosure, rtol)
        assert found.excess[0] <= rule.excess <= found.excess[1]
        if problem.penalty == "l1":
            continue
        low, high = found.w_error
        assert Fraction(low) ** 2 <= rule.squared_error and (
            high == math.inf or rule.squared_error <= Fraction(high) ** 2
        )
        low, high = found.decision_error
        assert not low or not rule.decisions_within(Fraction(low) * (1 - Fraction(1, 10**30)))
        assert high == math.inf or rule.decisions_within(Fraction(high))
        low, high = found.changed_predictions
        assert low <= rule.fewest_changed_predictions() <= high


@law(share=1)
def test_the_verdict_is_the_rule(problem, draw):
    optimum, answer, w = candidate(problem, draw)
    rule, rtol = Rule(optimum, w, answer.b), draw(RTOLS)
    due = "pass" if rule.holds(rtol) else "fail"
    in_floats, exactly = (judge(answer, enclosure, rtol).verdict for enclosure in tiers(optimum))
    assert in_floats in (due, "undecided") and exactly in (due, "undecided")
    if rule.holds(rtol * (1 - NEAR)) == rule.holds(rtol * (1 + NEAR)) and rule.squared_scale:
        assert exactly == due


@law(*L2, share=0.5)
def test_without_b_a_pass_has_a_b_that_passes_and_a_fail_has_none(problem, draw):
    optimum, answer, w = candidate(problem, draw)
    rtol = draw(RTOLS)
    for enclosure in tiers(optimum):
        found = judge(answer.replace(b=None), enclosure, rtol)
        if found.verdict == "pass":
            assert Rule(optimum, w, found.b).holds(rtol)
        elif found.verdict == "fail":
            others = [answer.b, *optimum.b_interval] * (answer.replace(b=None).b is None)
            assert not any(Rule(optimum, w, b).holds(rtol) for b in [found.b, *others])


def test_a_far_row_does_not_drag_the_supplied_b():
    problem = Problem([[-1], [1], [1000]], [-1, 1, 1])  # w = 1, b = 0; the far row's error of 9 is 0.9%
    assert audit(problem, w=[1.009], b=0).passed and audit(problem, w=[1.009]).passed
    assert audit(problem, w=[1.011]).verdict == "fail"


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_an_intercept_that_the_problem_lacks_fails(penalty):
    problem = Problem([[1], [3]], [-1, 1], C=10, penalty=penalty, intercept="none")
    report = audit(problem, w=[1], b=-2)  # whose objective would be below the optimum
    assert (report.verdict, report.excess) == ("fail", (math.inf, math.inf))


def test_a_b_that_is_optimal_for_costs_within_rounding_passes():
    # As doubles 0.1 + 0.2 > 0.3, and b is one point near −1. As decimals, it is any of [−1.0004, 0.9988].
    X, y = [[0.1], [0.2], [0.3]], [-1, -1, 1]
    assert audit(Problem(X, y, 0.1, [0.1, 0.2, 0.3]), w=[0.004], b=0.5).passed
    assert audit(Problem(X, y, 0.1, [0.1, 0.2000001, 0.3]), w=[0.004], b=0.5).verdict == "fail"


def test_float32_cannot_express_huge_multipliers():
    problem = Problem([[0], [1], [2], [3]], [-1, 1, -1, 1], C=1e9)
    alpha = np.array([3000000002 / 9, 1e9, 1e9, 3000000002 / 9])
    assert audit(problem, alpha=alpha, b=-1).passed
    report = audit(problem, alpha=alpha.astype(np.float32), b=-1, precision="float32")
    assert report.verdict == "undecided" and "float32 cannot express" in report.causes[0]
    assert audit(problem, alpha=alpha.astype(np.float32), b=-1).verdict == "fail"


def test_noise_passes_where_w_is_zero():
    problem = Problem([[-2], [1], [3]], [-1, 1, -1], C=5)  # S = 1/3
    assert [audit(problem, w=[w], b=-1).verdict for w in (0, 1e-9, 0.003, 0.004)] == ["pass"] * 3 + ["fail"]


def test_a_tiny_optimum_is_not_zero():
    problem = Problem([[-1], [1]], [-1, 1], C=1e-12)
    assert [audit(problem, w=[w], b=0).verdict for w in (2e-12, 0)] == ["pass", "fail"]
    faint = Problem([[-1e-200], [1e-200]], [-1, 1])
    assert not audit(faint, w=[-2e-200], b=0).passed


def test_rows_without_weight_are_not_judged():
    assert audit(Problem([[-1, 0], [1, 0], [0, 1e9]], [-1, 1, 1], sample_weight=[1, 1, 0]), [1, 1e-3], 0)


@pytest.mark.parametrize(
    "model", [{}, {"loss": "logistic"}, {"loss": "exponential"}, {"loss": "squared_hinge", "penalty": "l1"}]
)
@pytest.mark.parametrize("w, b", [(1e200, 0), (-1e300, 1), (1, 1e300), (math.nan, 0), (1, math.inf)])
def test_wild_numbers_fail(model, w, b):
    assert audit(Problem([[-1], [1], [2]], [-1, 1, -1], **model), [w], b).verdict == "fail"


@pytest.mark.parametrize("share, verdict", [(0, "pass"), (0.009, "pass"), (0.011, "fail"), (-0.011, "fail")])
def test_irrational_optima(share, verdict):
    # Two rows: the logistic w solves w = 2/(1 + eʷ), and the RBF's α is 1/(1 − K).
    w = 0.5
    for _ in range(100):
        w = 2 / (1 + math.exp(w))
    X, y, factor = [[-1], [1]], [-1, 1], 1 + share
    assert audit(Problem(X, y, loss="logistic"), [w * factor], 0).verdict == verdict
    alpha = [factor / (1 - math.exp(-1))] * 2
    assert audit(Problem(X, y, C=10, kernel=svmref.RBF(0.25)), alpha=alpha, b=0).verdict == verdict


def test_with_l1_any_optimal_w_passes():
    problem = Problem([[-1, -1], [1, 1]], [-1, 1], penalty="l1")
    assert all(audit(problem, w, 0) for w in ([1, 0], [0, 1], [0.25, 0.75]))
    assert audit(problem, [1.5, -0.5], 0).verdict == "fail"


@pytest.mark.parametrize("loss, b", [("hinge", -1), ("squared_hinge", -1 / 3), ("logistic", -math.log(2))])
def test_noise_passes_where_every_row_is_zero(loss, b):
    problem = Problem([[0], [0], [0], [7]], [-1, -1, 1, 1], sample_weight=[1, 1, 1, 0], loss=loss)  # S = 1
    assert [audit(problem, [w], b).verdict for w in (0, 1e-7, 0.009, 0.011)] == ["pass"] * 3 + ["fail"]
    assert audit(problem, [0], b + 0.02).verdict == "fail"
