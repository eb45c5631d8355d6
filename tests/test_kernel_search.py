"""Ordinary kernel problems get tight bounds, and ordinary fits get a verdict."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC

import svmref
from svmref.search import kernel, kernel_dual
from svmref.sklearn import ReferenceSVC
from tests.real_data import load


def rbf(X, y, C, **model):
    return svmref.Problem(X, y, C, kernel=svmref.RBF(1 / (X.shape[1] * X.var())), **model)


def standardised(X):
    return (X - X.mean(0)) / X.std(0)


def test_a_large_C_on_raw_data():
    X, y = load_breast_cancer(return_X_y=True)
    fitted = ReferenceSVC(C=3e4).fit(X, y)
    assert fitted.solutions_[0, 1].width <= 1e-8
    svmref.audit_estimator(fitted, X, y).assert_passed()
    svmref.audit_estimator(SVC(C=1e4).fit(X, y), X, y).assert_passed()


def test_public_sets_at_a_large_C():
    X, y = load("svmguide1")
    assert svmref.solve(rbf(X.toarray(), y, 3e3)).width <= 1e-8
    X, y = load("spambase.data")
    assert svmref.solve(rbf(standardised(X), y, 1000)).width <= 1e-9


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("intercept", ["free", "penalized", "none"])
@pytest.mark.parametrize("limits", [None, "small cache", "small block"])
def test_every_model_with_repeated_rows_and_weights(monkeypatch, loss, intercept, limits):
    if limits == "small cache":
        monkeypatch.setattr(kernel_dual, "CACHE_ENTRIES", 1)
    if limits == "small block":
        monkeypatch.setattr(kernel, "FIRST_BLOCK", 10)
    rng = np.random.default_rng(0)
    X = rng.integers(-2, 3, (500, 4)).astype(float)
    y = X[:, 0] * X[:, 1] + rng.normal(size=500) > 0
    problem = rbf(X, y, 2, sample_weight=rng.integers(0, 3, 500), loss=loss, intercept=intercept)
    solution = svmref.solve(problem)
    assert solution.width <= 1e-9
    svmref.verify(solution.certificate())
