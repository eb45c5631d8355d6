"""The search alone, in doubles, comes near enough to the optimum for weak duality to prove it."""

import numpy as np
import pytest
from scipy import sparse

import svmref
from svmref.search import newton
from svmref.solver.within_bounds import enclosures
from svmref.threads import one_thread


def planted(X, noise):
    rng = np.random.default_rng(1)
    scores = X @ rng.normal(size=X.shape[1])
    return X, scores / scores.std() + noise * rng.normal(size=len(scores)) > 0


def first_bounds_are_tight(*arguments, **options):
    with one_thread():
        return next(enclosures(svmref.Problem(*arguments, **options).form)).tight


@pytest.mark.parametrize("C", [1, 1e3, 1e6])
@pytest.mark.parametrize("loss", ["squared_hinge", "logistic"])
def test_rows_that_are_barely_separable(loss, C):
    X, y = planted(np.random.default_rng(0).normal(size=(2000, 150)), 0.05)
    assert first_bounds_are_tight(X, y, C, loss=loss)


@pytest.mark.parametrize("loss", ["squared_hinge", "logistic", "exponential"])
def test_a_class_that_a_sample_would_miss(loss):
    X = np.random.default_rng(0).normal(size=(20_000, 8))
    assert first_bounds_are_tight(X, X[:, 0] > np.sort(X[:, 0])[-4], 1000, loss=loss)


@pytest.mark.parametrize("loss", ["squared_hinge", "logistic"])
def test_l1_on_columns_with_long_tails(loss):
    logs, y = planted(np.random.default_rng(0).normal(size=(5000, 12)), 0.5)
    assert first_bounds_are_tight(np.exp(logs) * np.arange(1, 13), y, loss=loss, penalty="l1")


@pytest.mark.parametrize("max_order", [newton.MAX_ORDER, 0], ids=["factoring", "conjugate gradients"])
def test_l1_on_sparse_columns_that_repeat(monkeypatch, max_order):
    monkeypatch.setattr(newton, "MAX_ORDER", max_order)
    counts = np.random.default_rng(0).poisson(0.02, (2000, 80)) * 1.0
    X, y = planted(sparse.csr_array(np.hstack([counts, counts])), 0.3)
    assert first_bounds_are_tight(X, y, loss="squared_hinge", penalty="l1")
