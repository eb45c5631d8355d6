"""Answers on public data that no single measure would judge rightly."""

import numpy as np
import pytest

import svmref
from svmref import Problem, audit, audit_estimator
from tests import real_data
from tests.cli.command import refusal
from tests.cli.command import svmref as command

svm = pytest.importorskip("sklearn.svm")


def share(error, whole):
    return error[0] / whole[1]


@pytest.mark.parametrize("name, C", [("colon-discrete", 1), ("mushrooms", 100)])
def test_a_large_excess_objective_can_pass(name, C):
    X, y = real_data.load(name)
    report = audit_estimator(svm.SVC(kernel="linear", C=C).fit(X, y), X, y)
    assert report.passed and share(report.excess, report.optimum) > 0.1


@pytest.mark.parametrize(
    "change, words", [({"C": 0.5}, "C = 0.5"), ({"intercept": "penalized"}, "penalised")]
)
def test_a_tiny_excess_objective_can_fail(change, words):
    problem = Problem(*real_data.load("a9a"))
    other = svmref.solve(problem.replace(**change), exact=False)
    report = audit(problem, other.w, other.b)
    assert report.verdict == "fail" and words in " ".join(report.causes)
    assert share(report.excess, report.optimum) < 1e-4 and share(report.w_error, report.w_scale) > 0.1


def test_w_alone_can_fail():
    problem = Problem(*real_data.load("heart_scale"), C=1e-5)
    report = audit(problem, np.zeros(13), -1)
    assert report.verdict == "fail" and report.decision_error[1] < 0.01


def test_the_decision_values_alone_can_fail():
    X, y = real_data.load("heart_scale")
    problem = Problem(np.column_stack([X.toarray(), 1e4 + np.arange(270) % 7]), y, intercept="none")
    w = svmref.solve(problem).floats().w
    report = audit(problem, [*w[:-1], 0])
    assert report.verdict == "fail" and report.w_error[1] < 1e-4 * report.w_scale[0]


def test_svc_on_unscaled_data_fails_for_its_float32_kernel():
    X, y = real_data.load("heart")
    report = audit_estimator(svm.SVC(kernel="linear").fit(X, y), X, y)
    assert report.verdict == "fail" and "float32 kernel" in report.causes[0]


@pytest.mark.parametrize("estimator", [svm.SVC(), svm.SVC(kernel="linear"), svm.LinearSVC(random_state=0)])
def test_iris(estimator):
    X, y = real_data.load("iris.scale")
    report = audit_estimator(estimator.fit(X, y), X, y)
    assert report.passed and len(report.parts) == 3


@pytest.mark.parametrize("name", ["heart_scale", "breast-cancer_scale"])
def test_published_libsvm_models(name):
    files = real_data.path(name), real_data.path(f"{name}.model")
    assert command("audit", *files, "-C", 1).status == 0
    status, out, _ = command("audit", *files, "-C", 4)
    assert status == 1 and "it passes with C = 1, not 4" in out
    assert "other data" in refusal("audit", real_data.path(name.removesuffix("_scale")), files[1], "-C", 1)


def test_published_liblinear_models():
    data, dual = real_data.path("heart_scale"), real_data.path("heart_scale.liblinear_l2loss_dual.model")
    status, out, _ = command("audit", data, dual, "-C", 1)
    assert status == 1 and "its own tolerance" in out
    assert command("audit", data, dual, "-C", 1, "--rtol", 0.02).status == 0
    assert "Crammer-Singer" in refusal(
        "audit", data, real_data.path("heart_scale.liblinear_mcsvm_cs.model"), "-C", 1
    )


@pytest.mark.parametrize(
    "data, port", [("tenths.txt", "thundersvm"), ("tenths.txt", "e1071"), ("tenths.csv", "e1071")]
)
def test_models_that_ports_wrote(data, port):
    files = real_data.path(data), real_data.path(f"tenths.{port}.model")
    assert command("audit", *files, "-C", 100).status == 0
    assert command("audit", *files, "-C", 1).status == 1
