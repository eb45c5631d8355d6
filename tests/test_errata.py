"""The counterexamples of docs/errata.md. Every figure on that page is computed here, exactly."""

import math
import re
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
import sympy

import svmref
from svmref import textbook
from svmref.equations import dual, geometry, hard_margin, kkt, lagrangian, losses, primal, qp
from svmref.textbook import QP


def exact(values):
    return np.vectorize(F, otypes=[object])(np.array(values, dtype=object))


def data(X, y):
    return exact(X).reshape(len(y), -1), exact(y)


PAIR = data([-1, 1], [-1, 1])
CLASH = data([0, 0], [-1, 1])
CORNER = data([[0, 0], [1, 0], [0, 1]], [-1, 1, 1])
CAND = data([[-1, 0], [1, 0], [1, 1]], [-1, 1, 1])
LINE = data([0, 1, 2, 4], [-1, -1, 1, 1])
TOY = data(*textbook.TOY)
HARD = math.inf


def optimum(rows, C, **model):
    solution = svmref.solve(svmref.Problem(*rows, C, **model))
    svmref.verify(solution.certificate())
    return solution


def plane(solution):
    """w, and b where only one is optimal."""
    lo, hi = solution.b_interval
    return list(solution.w), lo if lo == hi else (lo, hi)


def ranges(A, c):
    """The least and greatest value of each variable subject to Au ≥ c, by linear programming."""
    flat, axes = np.zeros((A.shape[1],) * 2), np.eye(A.shape[1])
    return [tuple(s * QP(flat, s * axis, A, c).solve().objective for s in (1, -1)) for axis in axes]


def alpha_ranges(rows, C):
    """Each αᵢ's range over all dual optima: the feasible α with the optimum's w and the optimum's Σα."""
    (X, y), solution = rows, optimum(rows, C)
    N = len(y)
    equal, to = (
        np.vstack([y, (y[:, None] * X).T, np.ones(N)]),
        np.array([0, *solution.w, solution.alpha.sum()]),
    )
    A, c = np.vstack([equal, -equal, np.eye(N)]), [*to, *-to, *[0] * N]
    return ranges(A, c) if C == HARD else ranges(np.vstack([A, -np.eye(N)]), c + [-C] * N)


def only(*values):
    return [(value, value) for value in values]


def test_the_page_and_the_tests_name_each_other():
    page = (Path(__file__).parents[1] / "docs" / "errata.md").read_text(encoding="utf-8")
    sections = re.findall(r"^### E(\d+)\n(.*?)(?=^#|\Z)", page, re.MULTILINE | re.DOTALL)
    assert [int(number) for number, _ in sections] == list(range(1, 28))
    for number, text in sections:
        tests = {name for name in globals() if name.startswith(f"test_E{number}_")}
        assert re.match(r"\n- \*\*Where\.\*\* (The (soft-margin|C-SVM|lecture) note|Not in the notes)", text)
        assert tests and tests == set(re.findall(r"test_E\w+", text))


def test_E1_the_exponential_loss_is_not_a_constant():
    assert sympy.exp(-1) < textbook.loss("zero_one", -1) == 1 < textbook.loss("exponential", -1)
    assert textbook.loss("exponential", 0) == 1


def test_E2_the_natural_logistic_loss_is_no_upper_bound():
    z = sympy.Symbol("z", real=True)
    logistic, crossing = sympy.log(1 + sympy.exp(-z)), -sympy.log(sympy.E - 1)
    assert F(9740, 10000) < logistic.subs(z, F(-1, 2)) < F(9741, 10000) < textbook.loss("zero_one", "-1/2")
    assert textbook.loss("logistic", "-1/2") == pytest.approx(0.974077, abs=1e-6)
    assert logistic.subs(z, crossing) == 1 and F(-5414, 10000) < crossing < F(-5413, 10000)
    assert logistic.diff(z).is_negative and logistic.subs(z, 0) / sympy.log(2) == 1


def test_E3_the_two_objectives_feed_the_loss_different_arguments():
    m = exact([1])
    assert (losses.hinge(m - 1)[0], losses.hinge(m)[0]) == (1, 0)
    for rows, C in [(PAIR, F(1, 2)), (LINE, F(1, 2))]:
        Q, p, A, c = qp.soft_margin_primal(*rows, exact([C] * len(rows[1])))
        literal, halved = QP(Q, p, A, 2 * c).solve(), optimum(rows, C / 2)  # mᵢ + ξᵢ ≥ 2
        assert literal.u[1] == 2 * halved.w[0] and literal.objective == 4 * halved.objective
        assert halved.b_interval[0] <= literal.u[0] / 2 <= halved.b_interval[1]


def test_E4_the_hinge_objective_does_not_bound_the_zero_one_objective():
    assert (textbook.loss("hinge", F(1, 2)), textbook.loss("zero_one", F(1, 2) - 1)) == (F(1, 2), 1)
    counted, hinged = textbook.solve_zero_one(*PAIR, F(1, 4)), optimum(PAIR, F(1, 4))
    assert (counted.w[0], counted.objective) == (0, F(1, 4))
    assert (hinged.w[0], hinged.b, hinged.objective) == (F(1, 2), 0, F(3, 8))
    assert primal.zero_one_objective(*PAIR, hinged.w, hinged.b, exact([F(1, 4)] * 2)) == F(5, 8)
    assert textbook.objective(*PAIR, [0], 1, F(1, 4)) == F(1, 2)
    assert textbook.objective(*PAIR, [0], 1, F(1, 4), loss="zero_one") == F(1, 4)


def test_E5_an_infinite_C_is_neither_sufficient_nor_necessary():
    for C in (1, 1000):
        clash = optimum(CLASH, C)
        assert (clash.w[0], clash.xi.sum(), clash.objective) == (0, 2, 2 * C)
    assert plane(optimum(PAIR, F(1, 2))) == plane(optimum(PAIR, HARD)) == ([1], 0)
    assert max(optimum(TOY, HARD).alpha) == 1 and plane(optimum(TOY, 1)) == plane(optimum(TOY, HARD))
    assert list(optimum(TOY, F(99, 100)).w) == [F(99, 100), F(-99, 100)]


def test_E6_the_conditions_without_stationarity_accept_a_wrong_point():
    w, zero, xi, C = exact([0]), exact([0, 0]), exact([1, 1]), exact([1, 1])
    m = geometry.margins(*PAIR, w, 0)
    assert min(primal.surplus(m, xi)) >= 0
    assert not kkt.margin_slackness(zero, m, xi).any() and not kkt.slack_slackness(zero, xi).any()
    assert lagrangian.gradient_xi(zero, zero, C).all()
    assert (primal.objective(w, xi, C), optimum(PAIR, 1).objective) == (2, F(1, 2))


def test_E7_a_large_slack_is_not_inside_the_margin():
    far = optimum(data([0, 1, 2, 4], [-1, 1, 1, -1]), 1)
    assert plane(far) == ([F(-2, 3)], F(5, 3))
    assert (far.xi[0], far.margins[0], far.cases[0]) == (F(8, 3), F(-5, 3), "misclassified")
    capped = optimum(PAIR, F(1, 2))
    assert list(capped.alpha) == [F(1, 2)] * 2 and not capped.xi.any()
    line = optimum(LINE, F(1, 4))
    assert plane(line) == ([F(1, 2)], -1) and list(line.xi) == [0, F(1, 2), 1, 0]
    assert line.cases[2] == "on plane"


def test_E8_a_row_with_zero_alpha_can_constrain_b():
    assert plane(optimum(PAIR, F(1, 4))) == ([F(1, 2)], (F(-1, 2), F(1, 2)))
    rows = data([-1, 1, 2], [-1, 1, 1])
    assert plane(optimum(rows, F(1, 4))) == ([F(1, 2)], (0, F(1, 2)))
    assert alpha_ranges(rows, F(1, 4)) == only(F(1, 4), F(1, 4), 0)
    assert textbook.objective(*rows, [F(1, 2)], F(-1, 2), F(1, 4)) == F(1, 2)
    assert optimum(rows, F(1, 4)).objective == F(3, 8)


def test_E9_every_row_can_be_a_support_vector():
    assert alpha_ranges(PAIR, 1) == only(F(1, 2), F(1, 2))
    assert alpha_ranges(LINE, F(1, 4)) == only(F(1, 16), F(1, 4), F(1, 4), F(1, 16))


@pytest.mark.parametrize("C", [1, HARD])
def test_E10_a_row_on_the_boundary_need_not_be_a_support_vector(C):
    solution = optimum(CAND, C)
    assert plane(solution) == ([1, 0], 0) and list(solution.margins) == [1, 1, 1]
    assert alpha_ranges(CAND, C) == only(F(1, 2), F(1, 2), 0)


def test_E11_raising_C_can_change_nothing_or_raise_one_slack():
    assert plane(optimum(PAIR, 1)) == plane(optimum(PAIR, 10)) == ([1], 0)
    assert plane(optimum(TOY, 1)) == plane(optimum(TOY, 10))
    rows = data([[1, 0], [0, 0], [2, 0], [0, 2]], [-1, -1, 1, 1])
    before, after = optimum(rows, F(1, 2)), optimum(rows, 1)
    assert plane(before) == ([F(1, 2), 1], -1) and list(before.xi) == [F(1, 2), 0, 1, 0]
    assert plane(after) == ([1, 1], -1) and list(after.xi) == [1, 0, 0, 0]


def test_E12_the_sum_of_slacks_is_not_the_error_count():
    solution = optimum(PAIR, F(1, 4))
    assert solution.b == 0 and list(solution.margins) == [F(1, 2)] * 2 and solution.xi.sum() == 1


@pytest.mark.parametrize(
    "rows, C, w, b",
    [(CORNER, 3, [2, 2], -1), (data([[1, 0], [0, 1], [-1, 0], [0, -1]], [1, 1, -1, -1]), 1, [1, 1], 0)],
)
def test_E13_l1_can_be_dense_and_l2_sparse(rows, C, w, b):
    solution, N = optimum(rows, C, penalty="l1"), len(rows[1])
    assert plane(solution) == (w, b)
    # No other (b, w, ξ) does as well: ‖w‖₁ is the greatest of ±w₁ ± w₂.
    _, _, A, c = qp.soft_margin_primal(*rows, exact([C] * N))
    as_good = [[0, s, t, *[-C] * N] for s in (1, -1) for t in (1, -1)]
    assert ranges(np.vstack([A, as_good]), [*c, *[-solution.objective] * 4])[:3] == only(b, *w)
    assert list(optimum(CAND, 1).w) == [1, 0]


def test_E14_a_feasible_slack_can_exceed_the_hinge():
    m = geometry.margins(*PAIR, exact([1]), 0)
    assert min(primal.surplus(m, exact([1, 1]))) >= 0 and list(losses.hinge(m)) == [0, 0]


def test_E15_C_is_an_inverse_strength():
    assert [optimum(PAIR, C).w[0] for C in (F(1, 8), F(1, 4))] == [F(1, 4), F(1, 2)]
    C = F(1, 4)
    Q, p, A, c = qp.soft_margin_primal(*PAIR, exact([1, 1]))
    assert QP(2 * (1 / (2 * C)) * Q, p, A, c).solve().u[1] == optimum(PAIR, C).w[0]  # Σ ξ + λ‖w‖²


def test_E16_relaxing_the_scale_keeps_optima_only_and_needs_both_classes():
    assert list(geometry.margins(*PAIR, exact([2]), 0)) == [2, 2]
    one_class = data([-1, 1], [1, 1])
    Q, p, A, c = qp.hard_margin_primal(*one_class)
    u = exact([2, 0])
    assert qp.objective(Q, p, u) == QP(Q, p, A, c).solve().objective == 0
    assert list(geometry.margins(*one_class, u[1:], u[0])) == [2, 2]
    with pytest.raises(svmref.BadInput, match="does not separate"):
        textbook.canonical(*PAIR, [1], 1)


def test_E17_margin_means_two_things():
    for rows, half, full in [(PAIR, 1, 4), (TOY, F(1, 2), 2)]:
        w = optimum(rows, HARD).w
        assert (geometry.squared_margin(w), geometry.squared_width(w)) == (half, full)


def test_E18_the_hard_margin_shatters_a_triangle():
    X = CORNER[0]
    assert textbook.shatters(X)
    assert min(textbook.widest_squared_margin(X, y) for y in textbook.dichotomies(X)) == F(1, 8)
    assert len(textbook.dichotomies([[0, 0], [1, 0], [2, 0]])) == 6


def test_E19_the_vc_bound_needs_its_ceiling():
    X, rho2 = exact([[1, 0], [F(-3, 5), F(4, 5)], [F(-3, 5), F(-4, 5)]]), F(64, 125)
    assert [x @ x for x in X] == [1, 1, 1] and textbook.shatters(X, squared_margin=rho2)
    assert (
        min(1 / rho2, 2) + 1 == F(189, 64) < 3 == textbook.vc_bound(2, squared_radius=1, squared_margin=rho2)
    )


def test_E20_a_feasible_plane_can_make_the_terms_zero():
    assert list(1 - optimum(PAIR, HARD).margins) == [0, 0]
    assert list(1 - optimum(TOY, HARD).margins) == [0, 0, 0, -1]
    for alpha in ([0, 0], [5, 7]):
        assert hard_margin.lagrangian(*PAIR, exact([1]), 0, exact(alpha)) == F(1, 2)
    assert list(1 - geometry.margins(*PAIR, exact([1]), 1)) == [1, -1]


def test_E21_a_dual_value_need_not_be_reachable():
    assert (dual.objective(*PAIR, exact([0, 0])), optimum(PAIR, HARD).objective) == (0, F(1, 2))


def test_E22_separability_is_an_assumption():
    with pytest.raises(textbook.InfeasibleQP):
        QP(*qp.hard_margin_primal(*CLASH)).solve()
    with pytest.raises(textbook.UnboundedQP):
        QP(*qp.hard_margin_dual(*CLASH)).solve()
    t = sympy.Symbol("t")
    assert dual.objective(*CLASH, np.array([t, t])) == 2 * t
    assert optimum(CLASH, 1).objective == dual.objective(*CLASH, exact([1, 1])) == 2


def test_E23_an_unviolated_constraint_can_have_a_positive_multiplier():
    assert list(optimum(PAIR, HARD).margins) == [1, 1] and alpha_ranges(PAIR, HARD) == only(F(1, 2), F(1, 2))
    both = optimum(CAND, HARD)
    assert both.alpha[2] == 1 - both.margins[2] == 0


@pytest.mark.parametrize(
    "rows, C, estimates, mean, b",
    [(CORNER, 1, [-1, F(1, 2), F(1, 2)], 0, F(1, 2)), (LINE, F(1, 4), [-1, F(-3, 2), 0, -1], F(-7, 8), -1)],
)
def test_E24_averaging_over_support_vectors_misses_b(rows, C, estimates, mean, b):
    solution = optimum(rows, C)
    assert min(least for least, _ in alpha_ranges(rows, C)) > 0
    g = kkt.boundary_intercepts(*rows, solution.w)
    assert (list(g), g.sum() / len(g), solution.b_interval) == (estimates, mean, (b, b))


def test_E25_the_dual_matrix_is_twice_as_large_in_doubles():
    assert qp.signed_gram(*TOY).shape == (4, 4)
    N, GB = 30_000, 10**9
    sizes = [np.dtype(kind).itemsize for kind in (np.float32, np.float64)]
    assert [F(N * N * size, GB) for size in sizes] == [F("3.6"), F("7.2")]
    assert [round(F(math.comb(N + 1, 2) * size, GB), 1) for size in sizes] == [F("1.8"), F("3.6")]


def test_E26_the_support_vectors_need_not_be_unique():
    assert alpha_ranges(data([-1, 1, 1], [-1, 1, 1]), HARD) == [*only(F(1, 2)), (0, F(1, 2)), (0, F(1, 2))]


def test_E27_an_unpenalised_optimum_can_leave_the_span():
    X, w = exact([[1, 0]]), exact([1, 5])
    assert list(geometry.decision(X, w, 0)) == [1]
    assert list(textbook.project(X, w).remainder) == [0, 5]
