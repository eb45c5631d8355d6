"""`solve` on problems with known answers, on hostile numbers, and with a search that misleads it."""

import logging
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import svmref
from svmref.search import guess
from svmref.search.float_form import Estimate

# Modelled on public bug reports. name: (rows, labels, C, weights, objective, w, the interval of b)
KNOWN = {
    "shift_control": ("0; 1; 3; 4", "--++", "1", "", "1/2", "1", "-2 -2"),
    "shift_5000": ("5000; 5001; 5003; 5004", "--++", "1", "", "1/2", "1", "-5002 -5002"),
    "shift_unix_time": (
        "1700000000; 1700000001; 1700000003; 1700000004",
        "--++",
        "1",
        "",
        "1/2",
        "1",
        "-1700000002 -1700000002",
    ),
    "huge_C_overlap": ("0; 1; 2; 3", "-+-+", "1000000000", "", "24000000002/9", "2/3", "-1 -1"),
    "intercept_interval": ("-3; -1; 1; 2", "--++", "0.01", "", "751/20000", "7/100", "-79/100 43/50"),
    "intercept_jumps_up": (
        "-3; -1; 1; 2",
        "--++",
        "0.01",
        "1 1 1 1.000001",
        "751/20000",
        "7/100",
        "43/50 43/50",
    ),
    "weights_vs_repeats_weighted": (
        "-4; -1; 0; 1",
        "--++",
        "0.01",
        "1 4 2 3",
        "1879/20000",
        "11/100",
        "-14/25 89/100",
    ),
    "zero_weight_shifts_support": ("9; 0; 1; 4; 6", "+--++", "1", "0 1 1 1 1", "2/9", "2/3", "-5/3 -5/3"),
    "balanced_ignores_sample_weight": (
        "0; 2; 3; 5",
        "--++",
        "1",
        "2.5 7.5 1.25 8.75",
        "55/32",
        "5/4",
        "-7/2 -7/2",
    ),
    "w_zero_majority": ("-2; 1; 3", "-+-", "5", "", "10", "0", "-1 -1"),
    "contradictory_pair": ("2 1; 2 1", "-+", "3", "", "6", "0 0", "-1 1"),
    "support_set_not_unique": (
        "0 0; 0 1; 0 2; 2 0; 2 1; 2 2; 2 1",
        "---++++",
        "1",
        "",
        "1/2",
        "1 0",
        "-1 -1",
    ),
    "label_order_sign": ("0; 1; 4", "--+", "1", "", "2/9", "2/3", "-5/3 -5/3"),
    "linearsvc_other_problem": ("10; 11; 13; 14", "--++", "1", "", "1/2", "1", "-12 -12"),
    "decimal_vs_double": (
        "0.1; 0.2; 0.3",
        "--+",
        "0.1",
        "0.1 0.2 0.3",
        "7499/125000",
        "1/250",
        "-2501/2500 2497/2500",
    ),
}
STARTS = ["search", "zero"]


def fractions(text):
    return [Fraction(word) for word in text.split()]


def proven(problem, **options):
    """The solution, once the independent checker has accepted it."""
    solution = svmref.solve(problem, **options)
    svmref.verify(solution.certificate())
    return solution


def noisy(seed, N, d):
    rng = np.random.default_rng(seed)
    X = rng.integers(-3, 4, (N, d)).astype(float)
    return rng, X, np.where(X[:, 0] + X[:, -1] + 2 * rng.normal(size=N) > 0, 1, -1)


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("name", KNOWN)
def test_known_optima(name, start):
    rows, labels, C, weights, objective, w, interval = KNOWN[name]
    X, y = [row.split() for row in rows.split(";")], [sign == "+" for sign in labels]
    solution = proven(svmref.Problem(X, y, C, weights.split() or None), start=start)
    assert solution.exact and solution.bounds == (Fraction(objective),) * 2
    assert list(solution.w) == fractions(w) and list(solution.b_interval) == fractions(interval)
    assert solution.b == sum(fractions(interval)) / 2


def test_doubles_are_not_the_decimals_that_they_print_as():
    """0.1 + 0.2 > 0.3 in doubles, so the positive row is the scarce one, and the first row is left free."""
    x = [0.1, 0.2, 0.3]
    solution = proven(svmref.Problem(x, [-1, -1, 1], 0.1, x))
    a, b, c = map(Fraction, x)
    alpha = [a * c - a * b, a * b, a * c]
    w = alpha[2] * c - alpha[1] * b - alpha[0] * a
    assert list(solution.alpha) == alpha and list(solution.w) == [w]
    assert solution.b_interval == (-1 - w * a,) * 2


@pytest.mark.parametrize("start", STARTS)
def test_other_formulations(start):
    X, y = [10, 11, 13, 14], [-1, -1, 1, 1]
    penalised = proven(svmref.Problem(X, y, intercept="penalized"), start=start)
    assert [penalised.objective, *penalised.w, penalised.b] == fractions("1373/394 20/197 -83/197")
    origin = proven(svmref.Problem([[1, 1], [1, 0]], [-1, 1], 10, intercept="none"), start=start)
    assert [origin.objective, *origin.w, origin.b] == fractions("5/2 1 -2 0")
    # ½w² + 2(1 − w)² is least at 4/5.
    squared = proven(svmref.Problem([-1, 1], [-1, 1], loss="squared_hinge"), start=start)
    assert [squared.objective, *squared.w, squared.b] == fractions("2/5 4/5 0")


@pytest.mark.parametrize("start", STARTS)
def test_the_witness_lies_in_both_hulls(start):
    with pytest.raises(svmref.NotSeparable) as caught:
        svmref.solve(svmref.Problem([0, 2, 5], [1, -1, 1], math.inf), start=start)
    assert list(caught.value.witness) == fractions("3/5 1 2/5") and list(caught.value.point) == [2]
    svmref.verify(caught.value.certificate())


def test_a_row_of_no_weight_is_no_part_of_a_kernel_witness():
    K = [[1, 1, 7], [1, 1, 0], [7, 0, -1]]
    with pytest.raises(svmref.NotSeparable):
        svmref.solve(svmref.Problem(K, [0, 1, 1], math.inf, [1, 1, 0], kernel=svmref.Precomputed()))


@pytest.mark.parametrize("C", [1e-12, 1, 1e12])
@pytest.mark.parametrize(
    "kind", ["huge", "tiny", "columns", "rows", "offset", "near ties", "low rank", "wide"]
)
def test_badly_scaled_data(kind, C):
    rng, X, y = noisy(1, 14 if kind == "rows" else 30, 3)
    X = {
        "huge": X * 1e150,
        "tiny": X * 1e-150,
        "columns": X * [1e150, 1, 1e-150],
        "rows": X * 10.0 ** rng.integers(-150, 150, (len(X), 1)),
        "offset": X / 10 + 1e9,
        "near ties": X @ np.linalg.qr(rng.normal(size=(3, 3)))[0],
        "low rank": X @ rng.normal(size=(3, 6)),
        "wide": np.hstack([X, rng.integers(0, 2, (len(X), 60))]),
    }[kind]
    searched, alone = (proven(svmref.Problem(X, y, C), start=start) for start in STARTS)
    assert list(searched.w) == list(alone.w) and searched.b_interval == alone.b_interval


@pytest.mark.parametrize("junk", [np.nan, np.inf, -1.0, 0.3, 1.0, "random"])
@pytest.mark.parametrize(
    "model",
    [{}, {"C": math.inf, "kernel": svmref.Polynomial(5, 1, 1)}, {"penalty": "l1"}, {"loss": "squared_hinge"}],
)
def test_a_broken_search_costs_only_time(monkeypatch, junk, model):
    rng, X, y = noisy(2, 12, 3)
    problem = svmref.Problem(X, y, **model)

    def broken(model, hint=None):
        alpha = rng.uniform(-1, 2, len(model.caps)) if junk == "random" else junk
        return Estimate(rng.normal(size=len(model.ridge)), alpha * model.caps, True)

    monkeypatch.setattr(guess, "estimate", broken)
    assert proven(problem).objective == proven(problem, start="zero").objective


@pytest.mark.parametrize("model", [{"C": 1}, {"C": 1e-12}, {"penalty": "l1"}, {"loss": "squared_hinge"}])
def test_the_search_leaves_few_pivots_among_many_near_ties(caplog, model):
    _, X, y = noisy(3, 4500, 4)
    with caplog.at_level(logging.INFO, "svmref"):
        proven(svmref.Problem(X / 10 + 0.3, y, **model))
    assert caplog.records and sum("pivots" in record.message for record in caplog.records) < 20


def test_the_exact_method_runs_without_scipy_or_flint():
    script = (
        "import sys; sys.modules.update(scipy=None, flint=None, threadpoolctl=None); import svmref;"
        "print(svmref.solve(svmref.Problem([0, 1, 4], [0, 0, 1]), start='zero').objective)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "2/9"


def test_fractions_longer_than_str_allows():
    x = Fraction(3**9100 + 1, 3**9100)
    solution = proven(svmref.Problem([0, x], [0, 1], math.inf))
    assert solution.w[0] == 2 / x and solution.w[0].denominator > 10**4300 and "exact" in repr(solution)


def test_an_exact_solve_beyond_the_limit_is_refused_and_bounds_are_not():
    N = 3300
    problem = svmref.Problem(sparse.eye_array(N), np.arange(N) % 2, C=1 / 2, loss="squared_hinge")
    with pytest.raises(svmref.TooLarge, match="exact=False"):
        svmref.solve(problem, exact=True)
    lower, upper = svmref.solve(problem, exact=False).bounds
    assert lower <= N / 4 <= upper <= lower * (1 + 1e-9)  # each row pays ½w² + ½(1 − w)² at w = ½


def test_exact_means_exact_or_an_error():
    with pytest.raises(svmref.BadInput, match="irrational"):
        svmref.solve(svmref.Problem([0, 1], [0, 1], kernel=svmref.RBF(1)), exact=True)


def test_a_repair_does_not_get_to_separate_a_hard_margin():
    x = np.array([0.1, 0.7, 0.3, 1.1, 0.9, 0.6])
    problem = svmref.Problem(np.outer(x, x), [0, 0, 1, 1, 0, 1], math.inf, kernel=svmref.Precomputed())
    assert problem.repair
    with pytest.raises(svmref.BadInput, match="only the repair"):
        svmref.solve(problem)


@pytest.mark.parametrize("C", [100, 1e12])
def test_the_search_leaves_few_pivots_with_a_kernel_on_unscaled_columns(caplog, C):
    rng, X, y = noisy(4, 120, 3)
    X = (X + rng.normal(size=X.shape)) * [1e-3, 1, 1e4]
    with caplog.at_level(logging.INFO, "svmref"):
        proven(svmref.Problem(X, y, C, kernel=svmref.Polynomial(3, 1, 1)))
    assert caplog.records and sum("pivots" in record.message for record in caplog.records) < 20


@pytest.mark.parametrize("no", [False, np.False_, 0])
def test_every_way_to_say_no_gives_bounds(no):
    assert not svmref.solve(svmref.Problem([0, 1], [0, 1]), exact=no).exact


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_many_rows_of_zeros_with_no_intercept_each_pay_C(loss, penalty):
    N = 5000
    problem = svmref.Problem(np.zeros((N, 1)), np.arange(N) % 2, loss=loss, penalty=penalty, intercept="none")
    assert proven(problem).objective == N
