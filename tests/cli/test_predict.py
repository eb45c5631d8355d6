"""`svmref solve TRAIN --predict TEST`."""

import numpy as np
import pytest

from tests.cli.command import refusal, saved, svmref

rng = np.random.default_rng(5)
CODES = rng.integers(0, 3, 60)
X = rng.normal(size=(60, 4)) + np.eye(4)[CODES]
X[:30, 3] = 0  # only the test rows have the last feature
LABELS = np.array([7, 1, 4])[CODES]


def text(rows, labels, first=1):
    pairs = [" ".join(f"{j}:{v!r}" for j, v in enumerate(x, first) if v) for x in rows.tolist()]
    return "".join(f"{label} {row}\n" for label, row in zip(labels, pairs, strict=True))


@pytest.fixture
def predict(tmp_path):
    def run(training, test, *options):
        return svmref(
            "solve", saved(tmp_path, training), "--predict", saved(tmp_path, test, "test"), *options
        )

    return run


def test_the_index_base_is_the_training_file_s(predict):
    found = predict("-1 0:1\n1 1:1\n", "1 1:2 2:1\n", "--json").json["predictions"]  # w = (−1, 1)
    assert (found["labels"], found["decision_values"], found["correct"]) == ([1], [2], 1)


@pytest.mark.parametrize("labels", [LABELS, np.minimum(LABELS, 4)], ids=["three", "two"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "precomputed"])
def test_predictions_are_those_of_svc(predict, kernel, labels):
    svm = pytest.importorskip("sklearn.svm")
    rows, first, train = X, 1, np.arange(30)
    if kernel == "precomputed":  # of which the file has some rows, in another order
        rows, first, train = np.column_stack([np.arange(1, 61), X @ X[:30].T]), 0, np.arange(29, 4, -1)
    files = text(rows[train], labels[train], first), text(rows[30:], labels[30:], first)
    found = predict(*files, "--kernel", kernel, "--json").json["predictions"]

    svc = svm.SVC(kernel=kernel.replace("precomputed", "linear"), gamma=1 / 3, tol=1e-9)
    svc.set_params(decision_function_shape="ovo").fit(X[train], labels[train])
    sign = 1 if len(svc.classes_) == 2 else -1  # with more classes, SVC has the lesser label positive
    assert found["decision_values"] == pytest.approx(sign * svc.decision_function(X[30:]), abs=1e-4)
    assert found["labels"] == svc.predict(X[30:]).tolist()
    assert found["correct"] == (svc.predict(X[30:]) == labels[30:]).sum()


def test_the_report(predict):
    training = "x,label\n0,a\n2,b\n6,c\n"  # the boundaries are at 1, 3 and 4
    out = predict(training, "label,x\na,0.5\nc,3.5\nc,5\n").out
    assert out.endswith("correct    2 of 3 rows\nrow 1      a\nrow 2      b; the file has c\nrow 3      c\n")
    assert predict(training, "1\n4\n", "--json").json["predictions"]["labels"] == ["b", "c"]
    found = predict(training, "x,label\n0,a\n3,c\n9,a\n", "--positive", "b,c", "--json").json["predictions"]
    assert (found["labels"], found["correct"]) == (["a", "b, c", "b, c"], 2)


def test_a_prediction_that_depends_on_b_is_marked(predict):
    # w = 1/2, and every b from −1/2 to 1/2 is optimal.
    arguments = "-1 1:-1\n1 1:1\n", "1 1:3\n1 1:0.5\n", "-C", "1/4"
    assert predict(*arguments, "--json").json["predictions"]["undetermined"] == [1]
    assert "row 2      1; f: 1/4 = 0.25; another optimal b" in predict(*arguments).out


def test_no_optimum_predicts_nothing(predict):
    result = predict("1 1:0\n-1 1:1\n1 1:4\n", "1 1:1\n", "-C", "inf", "--json")
    assert (result.status, result.json["predictions"]) == (1, None)


def test_the_test_file_is_an_input(tmp_path):
    data, test = saved(tmp_path, "-1 1:-1\n1 1:1\n"), saved(tmp_path, "1 1:1\n", "test")
    assert "is an input" in refusal("solve", data, "--predict", test, "--certificate", test)
    assert "standard input" in refusal("solve", "-", "--predict", "-")
