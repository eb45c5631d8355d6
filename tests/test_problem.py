"""Every form of input states the same problem, and bad input is named with its place."""

import math
import re
from collections import deque
from datetime import date
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import svmref

X, Y = [[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1]  # H10: w = (1, −1), b = −1
FORMS = {
    **{
        str(t): np.array(X, dtype=t)
        for t in ("u1", "i8", "f2", "f4", "f8", np.longdouble, "c16", str, object)
    },
    **{
        form: sparse.coo_matrix(X).asformat(form)
        for form in ("coo", "csr", "csc", "lil", "dok", "dia", "bsr")
    },
    **{kind.__name__: [[kind(x) for x in row] for row in X] for kind in (Fraction, Decimal, str, float)},
    "tuples": tuple(map(tuple, X)),
    "rows of arrays": [np.array(row) for row in X],
    "fortran order": np.asfortranarray(X),
    "frame": pd.DataFrame({"a": [0, 2, 2, 3], "b": [0.0, 2.0, 0.0, 0.0]}),
    "two columns of one name": pd.DataFrame(X, columns=["a", "b"])
    .astype({"b": float})
    .set_axis(["a", "a"], axis=1),
    "arrays with no axes": [[np.array(x) for x in row] for row in X],
    "nullable frame": pd.DataFrame(X).astype("Int64"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_X(form):
    solution = svmref.solve(svmref.Problem(FORMS[form], Y))
    assert [*solution.w, solution.b] == [1, -1, -1]
    assert {type(x) for x in [*solution.w, *solution.alpha, *solution.xi, *solution.mu, solution.b]} == {
        Fraction
    }


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series])
@pytest.mark.parametrize(
    "low, high",
    [
        (0, 1),
        (2.0, 4.0),
        (False, True),
        ("no", "yes"),
        ("-1", "+1"),
        ("9", "10"),
        (b"a", b"b"),
        (date(2020, 1, 1), date(2020, 1, 2)),
    ],
)
def test_the_greater_label_is_positive(low, high, wrap):
    solution = svmref.solve(svmref.Problem(X[::-1], wrap([high, high, low, low])))
    assert list(solution.w) == [1, -1] and list(solution.predict([[9, 0], [0, 9]])) == [high, low]


BIG = 2**62 + 1  # no double


@pytest.mark.parametrize(
    "rows",
    [
        [[BIG, 0.5], [BIG + 2, 0.5]],
        np.array([[BIG, 1], [BIG + 2, 1]]),
        pd.DataFrame({"a": [BIG, BIG + 2], "b": [0.5, 0.5]}),
        pd.DataFrame({"a": [BIG, BIG + 2], "b": [0.5, 0.5]}).astype("category"),
        sparse.csr_array(([BIG, BIG + 2], ([0, 1], [0, 0])), shape=(2, 10**5)),
    ],
)
def test_large_integers_are_not_rounded(rows):
    solution = svmref.solve(svmref.Problem(rows, [0, 1]))
    assert (solution.w[0], solution.b) == (1, -BIG - 1)


def test_a_float32_is_the_number_that_it_is():
    solution = svmref.solve(svmref.Problem(np.float32([0, 0.1]), [0, 1], math.inf))
    assert solution.w[0] == 2 / Fraction(13421773, 2**27)


@pytest.mark.parametrize("make", [np.array, lambda X: sparse.csr_array(np.pad(X, [(0, 0), (0, 10**5)]))])
def test_a_problem_keeps_its_own_copy(make):
    rows = make(np.array(X, dtype=float))
    problem = svmref.Problem(rows, Y)
    rows *= 2
    assert list(svmref.solve(problem).w[:2]) == [1, -1]


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"X": [[0, 0], [2, math.nan], [2, 0], [3, 0]]}, r"X\[1, 1\] is nan"),
        ({"X": np.array([[0, 0], [2, 2], [-math.inf, 0], [3, 0]])}, r"X\[2, 0\] is -inf"),
        ({"X": sparse.csr_array(([np.nan], ([3], [7])), shape=(4, 10**5))}, r"X\[3, 7\] is nan"),
        ({"X": [[0, 0], [2, "two"], [2, 0], [3, 0]]}, r"X\[1, 1\] is 'two'"),
        ({"X": [[0, 0], [2, None], [2, 0], [3, 0]]}, r"X\[1, 1\] is None"),
        ({"X": [[0, 0], [2, "1/0"], [2, 0], [3, 0]]}, r"X\[1, 1\] is '1/0'"),
        ({"X": [[0, 0], [2, "1e999999999"], [2, 0], [3, 0]]}, r"X\[1, 1\] takes more than"),
        ({"X": np.array(X) * 1j}, r"X\[1, 0\] is complex"),
        ({"X": np.ma.masked_equal(X, 3)}, r"X\[3, 0\] is masked"),
        ({"X": [[0, 0], [2, 2], [2], [3, 0]]}, "ragged: row 2"),
        ({"X": [], "y": []}, "no rows"),
        ({"X": np.zeros((4, 2, 2))}, "table of rows"),
        ({"X": sparse.coo_array((4, 2**31))}, "features; the limit"),
        ({"y": [1, 1, 1, 1]}, "only one class"),
        ({"y": [1, 2, 3, 1]}, "3 classes"),
        ({"y": [0, 1, 1]}, "X has 4 rows and y has 3"),
        ({"y": [0, 1, math.nan, 1]}, r"y\[2\] is nan"),
        ({"y": ["a", "b", None, "a"]}, r"y\[2\] is None"),
        ({"y": ["a", 1, "a", 1]}, r"must have an order, but y\[0\] is 'a' and y\[1\] is 1"),
        ({"y": np.array(["2020", "2021", "NaT", "2020"], "M8[Y]")}, r"y\[2\] is NaT"),
        ({"y": pd.Series([True, None, False, True], dtype="boolean")}, r"y\[1\] is <NA>"),
        ({"y": [Decimal(1), Decimal(0), Decimal("NaN"), Decimal(1)]}, r"y\[2\] is NaN"),
        ({"y": [Decimal(1), Decimal(1), Decimal("-NaN"), Decimal(1)]}, r"y\[2\] is -NaN"),
        ({"y": [Decimal(1), Decimal(1), Decimal("inf"), Decimal(1)]}, r"y\[2\] is Infinity"),
        ({"y": [Decimal(1), Decimal(1), Decimal("-inf"), Decimal(1)]}, r"y\[2\] is -Infinity"),
        ({"X": pd.DataFrame({"a": [0.5] * 4, "b": np.arange(4).astype("M8[ns]")})}, r"X\[0, 1\] is np.date"),
        ({"X": pd.DataFrame({"a": [0.5] * 4, "b": np.arange(4).astype("m8[ns]")})}, r"X\[0, 1\] is np.time"),
        ({"C": 0}, "C is 0; it must be positive"),
        ({"C": -math.inf}, "C is -inf"),
        ({"C": math.nan}, "C is nan"),
        ({"sample_weight": [1, -2, 1, 1]}, r"sample_weight\[1\] is -2"),
        ({"sample_weight": [1, 1, math.inf, 1]}, r"sample_weight\[2\] is inf"),
        ({"sample_weight": [1, 1]}, "sample_weight has 2"),
        ({"sample_weight": [1, 1, 0, 0]}, "class 1 has no weight"),
        ({"loss": "huber"}, "loss is 'huber'"),
        ({"kernel": "rbf"}, "kernel is 'rbf'"),
        ({"kernel": svmref.Precomputed()}, "must be square"),
        ({"C": math.inf, "loss": "logistic"}, "C must be finite"),
        ({"penalty": "l1", "kernel": svmref.RBF()}, "L1 penalty is not supported"),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises(svmref.BadInput, match=message):
        svmref.Problem(**{"X": X, "y": Y, **changes})


def test_one_vs_one_keeps_row_numbers_and_skips_a_class_with_no_weight():
    (pair,) = svmref.one_vs_one([0, 1, 4, 5, 8, 9], [0, 0, 1, 1, 2, 2], sample_weight=[0, 0, 1, 1, 1, 1])
    solution = svmref.solve(pair.problem)
    assert list(pair.rows) == [2, 3, 4, 5] and list(pair.problem.classes) == [1, 2]
    assert (solution.w[0], solution.b) == (Fraction(2, 3), Fraction(-13, 3))


MASKED_X, MASKED_ROW = np.ma.masked_equal(X, 3), np.ma.array([1, 1, 2, 2], mask=[0, 0, 1, 0])


@pytest.mark.parametrize(
    "changes, place",
    [
        ({"X": list(MASKED_X)}, "X[3, 0]"),
        ({"X": tuple(MASKED_X)}, "X[3, 0]"),
        ({"X": deque(MASKED_X)}, "X[3, 0]"),
        ({"X": [list(row) for row in MASKED_X]}, "X[3, 0]"),
        ({"X": np.array([list(row) for row in MASKED_X], dtype=object)}, "X[3, 0]"),
        ({"X": pd.DataFrame({"a": pd.Series(list(MASKED_ROW), dtype=object)})}, "X[2, 0]"),
        ({"X": [0, 1, np.ma.array(2, mask=True), 3]}, "X[2]"),
        ({"y": MASKED_ROW}, "y[2]"),
        ({"y": list(MASKED_ROW)}, "y[2]"),
        ({"y": list(MASKED_ROW[:, None])}, "y[2, 0]"),
        ({"y": ["a", "a", np.ma.masked, "b"]}, "y[2]"),
        ({"sample_weight": list(MASKED_ROW)}, "sample_weight[2]"),
        ({"sample_weight": list(MASKED_ROW[:, None])}, "sample_weight[2, 0]"),
    ],
)
def test_a_masked_value_is_never_used(changes, place):
    with pytest.raises(svmref.BadInput, match=re.escape(f"{place} is masked")):
        svmref.Problem(**{"X": X, "y": Y, **changes})


def test_a_mask_that_hides_nothing_is_accepted():
    solution = svmref.solve(svmref.Problem(list(np.ma.masked_equal(X, 9)), np.ma.masked_equal(Y, 9)))
    assert (list(solution.w), solution.b) == ([1, -1], -1)


@pytest.mark.parametrize("make", [list, np.array, pd.Series])
def test_labels_in_two_normal_forms_are_one_class(make):
    solution = svmref.solve(svmref.Problem(X, make(["f", "f", "e\u0301", "\xe9"])))
    assert (solution.problem.classes.tolist(), list(solution.w)) == (["f", "\xe9"], [1, -1])


def test_labels_in_one_normal_form_keep_their_spelling_and_order():
    labels = ["e\u0301", "e\u0301", "f", "f"]
    solution = svmref.solve(svmref.Problem(X, labels))
    assert (solution.predict(X).tolist(), list(solution.w)) == (labels, [1, -1])
