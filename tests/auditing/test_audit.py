import json
import math

import numpy as np
import pytest
from scipy.sparse import csr_array

import svmref
from svmref import BadInput, Problem, audit
from svmref.auditing import reference

X = np.array([[9.0], [0], [1], [4], [6]])
WEIGHTED = Problem(X, [1, -1, -1, 1, 1], sample_weight=[0, 1, 1, 1, 1])
RIGHT = {"w": [2 / 3], "b": -5 / 3, "alpha": [0, 0, 2 / 9, 2 / 9, 0]}
F = X[:, 0] * 2 / 3 - 5 / 3


def test_answers_that_only_look_wrong_pass():
    interval = Problem([[-3], [-1], [1], [2]], [-1, -1, 1, 1], C=0.01)
    assert [audit(interval, [0.07], b).passed for b in (-0.79, 0, 0.86, 0.88)] == [True, True, True, False]
    weighted = Problem([[-4], [-1], [0], [1]], [-1, -1, 1, 1], 0.01, [1, 4, 2, 3])
    assert audit(weighted, [0.11], -0.56) and audit(weighted, [0.11], 0.165)
    grid = Problem([[0, 0], [0, 1], [0, 2], [2, 0], [2, 1], [2, 2], [2, 1]], [-1, -1, -1, 1, 1, 1, 1])
    for support in [0, 3], [1, 6], [2, 5]:
        assert audit(grid, [1, 0], -1, np.isin(range(7), support) / 2, support=support)


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_parts_that_agree_pass(form):
    assert audit(WEIGHTED, **RIGHT, support=[3, 2], support_vectors=form([[4.0], [1]]), decision_values=F)


@pytest.mark.parametrize(
    "wrong, words",
    [
        ({"alpha": [0, 0, 0.3, 0.3, 0]}, "w is not Σ"),
        ({"alpha": [0, 0.1, 2 / 9, 2 / 9, 0]}, "Σ αᵢyᵢ is -0.1"),
        ({"alpha": [0.05, 0.05, 2 / 9, 2 / 9, 0]}, "row 0 is 0.05, above its cap 0"),
        ({"support": [1, 2], "support_vectors": [[1], [4]]}, "count only the rows whose weight is not zero"),
        ({"support": [2, 3], "support_vectors": [[1], [math.nan]]}, "such as row 3"),
        ({"support": [2]}, "row 3 has α"),
        ({"support": [2, 3, 5]}, "outside the rows"),
        ({"decision_values": F + [0, 0, 0.02, 0, 0]}, "in 1 of 5 rows: row 2"),
        ({"decision_values": F * math.nan}, "in 5 of 5 rows"),
        ({"alpha": [0, 0, math.nan, 0, 0]}, "nan in alpha[2]"),
    ],
)
def test_parts_that_disagree_fail(wrong, words):
    report = audit(WEIGHTED, **RIGHT | wrong)
    assert report.verdict == "fail" and words in " ".join(report.causes)


def test_a_penalised_b_must_come_from_alpha():
    problem = Problem([[0], [2]], [-1, 1], C=10, intercept="penalized")
    assert audit(problem, [1], -1, [1.5, 0.5])
    assert "b is -1, where α" in audit(problem, [1], -1, [0.5, 0.5]).reasons[0]


@pytest.mark.parametrize(
    "wrong, words",
    [
        ({"w": [1, 2]}, "w has the shape"),
        ({"w": [[1], [2, 3]]}, "w is ragged"),
        ({"alpha": [1]}, "alpha has the shape"),
        ({"b": [1, 2]}, "b has the shape"),
        ({"w": ["x"]}, "finite number"),
        ({"w": None, "alpha": None}, "nothing to audit"),
        ({"rtol": 0}, "rtol"),
        ({"precision": "half"}, "precision"),
        ({"support": [0.5]}, "row numbers"),
        ({"support": [2, 3], "support_vectors": [[1, 4]]}, "shape"),
        ({"support_vectors": [[1], [4]]}, "indices"),
        ({"decision_values": [1]}, "shape"),
        ({"b": None, "decision_values": F}, "only if b"),
        ({"reference": svmref.Reference(WEIGHTED.replace(C=2))}, "this very Problem"),
    ],
)
def test_bad_input(wrong, words):
    with pytest.raises(BadInput, match=words):
        audit(WEIGHTED, **RIGHT | wrong)


def test_problems_without_an_optimum():
    report = audit(Problem([[0], [2], [5]], [1, -1, 1], C=math.inf), [1], 0)
    assert report.verdict == "fail" and "no plane separates" in report.reasons[0]
    with pytest.raises(svmref.NotConvex):
        audit(Problem([[1, 2], [2, 1]], [-1, 1], kernel=svmref.Precomputed()), alpha=[1, 1], b=0)


def test_a_reference_is_solved_once_and_only_as_far_as_needed(monkeypatch):
    made, enclosures = [], reference.enclosures
    monkeypatch.setattr(reference, "enclosures", lambda *a: (made.append(e) or e for e in enclosures(*a)))
    shared = svmref.Reference(WEIGHTED)
    for w, verdict in (2 / 3, "pass"), (1, "fail"), (0.667, "pass"):
        assert audit(WEIGHTED, [w], -5 / 3, reference=shared, diagnose=False).verdict == verdict
    assert [e.exact is not None for e in made] == [False]
    assert audit(WEIGHTED, **RIGHT, rtol=1e-14, reference=shared) and [e.exact is not None for e in made] == [
        False,
        True,
    ]


def test_the_report():
    shifted = Problem([[5000], [5001], [5003], [5004]], [-1, -1, 1, 1])
    report = audit(shifted, [2], -10004)  # P = 2 and P* = 1/2
    assert report.excess[0] <= 1.5 <= report.excess[1] and report.excess == pytest.approx((1.5, 1.5))
    assert {row.row for row in report.worst_rows} == {1, 2} and not report
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["verdict"] == "fail"
    with pytest.raises(AssertionError, match=r"(?s)FAIL.*error in w +100%.*objective +300%.*likely cause"):
        report.assert_passed()
    assert audit(shifted, [math.nan], 0).to_json()["excess"] == [0, None]
    assert "no b was given" in str(audit(shifted, [1]))
    assert audit(shifted, [-1], 5002).changed_predictions == (4, 4)
    assert audit(shifted, alpha=[0, 1.25, 1, 0], b=0).dual_infeasibility == pytest.approx(0.25)


def test_indices_that_name_no_row():
    problem = svmref.Problem([[-1], [1]], [-1, 1])
    assert "index 7 is outside the rows 0 to 1" in svmref.audit(problem, [1], 0, support=[0, 7]).reasons[0]
    with pytest.raises(svmref.BadInput, match="flat list"):
        svmref.audit(problem, [1], 0, support=[[0], [0, 1]])


def test_no_alpha_is_reported_that_the_solver_did_not_give():
    report = audit(Problem([[0], [4]], [-1, 1]), w=[1.0], b=-2.0)  # the optimum has α = 1/8
    assert report.worst_rows and all(row.alpha is None for row in report.worst_rows)
    assert "α =" not in str(report) and "breaks KKT" not in str(report)


@pytest.mark.parametrize("part", ["w", "alpha", "decision_values", "support"])
def test_masked_parts_of_an_answer_are_refused(part):
    parts = {"w": [0.5], "b": -1, "alpha": [0.125, 0.125], "decision_values": [-1, 1], "support": [0, 1]}
    parts[part] = [np.ma.masked_array(value, mask=True) for value in parts[part]]
    with pytest.raises(svmref.BadInput, match="masked"):
        audit(Problem([[0], [4]], [-1, 1]), **parts)
