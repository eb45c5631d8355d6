"""ReferenceSVC passes scikit-learn's own checks, and agrees with SVC wherever SVC converges."""

import importlib
import math
import pickle
import sys
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array, csr_matrix, issparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import svmref
from svmref.arithmetic.matrix import dense
from svmref.sklearn import ReferenceSVC


@parametrize_with_checks([ReferenceSVC(gamma=0.5), ReferenceSVC(kernel="linear", gamma=1)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def spelling_of_nine():
    """How class_weight must spell the label "9". Some releases of scikit-learn want the number."""
    try:
        SVC(class_weight={"9": 2}).fit([[0], [1]], ["9", "a"])
    except ValueError:
        return 9
    return "9"


def blobs(classes, n=48, seed=0):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.arange(n) % (classes + 1) % classes)  # the first class is the largest
    X = rng.normal(size=(n, 3)) + np.eye(4, 3)[codes]
    return X, np.array(["10", "9", "b", "a"])[codes], rng.uniform(0.5, 2, n)


def assert_alike(ours, theirs, X):
    for name in "classes_", "support_", "n_support_", "shape_fit_", "fit_status_", "class_weight_":
        assert np.array_equal(getattr(ours, name), getattr(theirs, name)), name
    assert hasattr(ours, "coef_") == hasattr(theirs, "coef_")
    for name in "dual_coef_", "intercept_", "support_vectors_", *["coef_"] * hasattr(theirs, "coef_"):
        a, b = getattr(ours, name), getattr(theirs, name)
        assert (issparse(a), a.shape) == (issparse(b), b.shape), name
        np.testing.assert_allclose(dense(a), dense(b), atol=2e-4, err_msg=name)  # SVC's cache is float32
    for options in (
        {"decision_function_shape": "ovo"},
        {"decision_function_shape": "ovr"},
        {"break_ties": True},
    ):
        ours.set_params(**options), theirs.set_params(**options)
        np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-4)
        assert (ours.predict(X) == theirs.predict(X)).all()


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("store", [np.array, csr_matrix, csr_array])
@pytest.mark.parametrize(
    "model",
    [
        {},
        {"gamma": "auto", "C": 3, "class_weight": "balanced"},
        {"kernel": "linear", "class_weight": {spelling_of_nine(): 2.5}},
        {"kernel": "poly", "degree": 2, "coef0": 1},
    ],
    ids=str,
)
def test_it_agrees_with_svc(model, store, classes):
    X, y, weights = blobs(classes)
    ours, theirs = (kind(tol=1e-10, **model).fit(store(X), y, weights) for kind in (ReferenceSVC, SVC))
    assert_alike(ours, theirs, store(blobs(classes, 100, seed=1)[0]))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", ["precomputed", rbf_kernel])
def test_kernels_of_ones_own(kernel, classes):
    (X, y, _), new = blobs(classes), blobs(classes, 20, seed=1)[0]
    X, new = (X, new) if callable(kernel) else (rbf_kernel(X), rbf_kernel(new, X))
    ours, theirs = (kind(kernel=kernel, tol=1e-10) for kind in (ReferenceSVC, SVC))
    assert (cross_val_predict(ours, X, y, cv=2) == cross_val_predict(theirs, X, y, cv=2)).all()
    assert_alike(ours.fit(X, y), theirs.fit(X, y), new)


def test_a_sigmoid_that_is_convex_and_one_that_is_not():
    X, y = np.eye(4) + 0.1 * np.arange(4), [0, 1, 0, 1]
    ours, theirs = (
        kind(kernel="sigmoid", gamma=0.3, coef0=0.1, C=4, tol=1e-10) for kind in (ReferenceSVC, SVC)
    )
    assert_alike(ours.fit(X, y), theirs.fit(X, y), X)
    with pytest.raises(svmref.NotConvex):
        ours.fit(*blobs(2)[:2])


def test_ties_in_the_votes():
    X, y, _ = blobs(4)
    new = np.random.default_rng(2).normal(size=(600, 3))
    plain, broken = (
        [
            kind(kernel="linear", tol=1e-5, break_ties=flag).fit(X, y).predict(new)
            for kind in (ReferenceSVC, SVC)
        ]
        for flag in (False, True)
    )
    assert (plain[0] == plain[1]).all() and (broken[0] == broken[1]).all() and (plain[0] != broken[0]).any()


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 2]])
def test_a_row_on_the_plane(y):
    ours, theirs = (kind(kernel="linear").fit([[-1], [1], [3]][: len(y)], y) for kind in (ReferenceSVC, SVC))
    assert_alike(ours, theirs, [[0], [2]])


@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_rows_without_weight_keep_their_numbers(kernel):
    X, y, weights = blobs(3)
    weights[::3] = 0
    kept = np.flatnonzero(weights)
    ours = ReferenceSVC(kernel=kernel, gamma=0.5).fit(
        data := X if kernel == "rbf" else rbf_kernel(X, gamma=0.5), y, weights
    )
    theirs = SVC(gamma=0.5, tol=1e-10).fit(X[kept], y[kept], weights[kept])
    assert (ours.support_ == kept[theirs.support_]).all()
    np.testing.assert_allclose(ours.decision_function(data), theirs.decision_function(X), atol=2e-4)


@pytest.mark.parametrize("store", [np.array, csr_array])
def test_a_class_without_weight_keeps_its_place_and_is_never_predicted(store):
    X, y = store([[0.0], [1], [4], [5], [8], [9]]), [0, 0, 1, 1, 2, 2]
    fitted = ReferenceSVC(kernel="linear").fit(X, y, [0, 0, 1, 1, 1, 1])
    assert fitted.predict(X).tolist() == fitted.decision_function(X).argmax(1).tolist() == [1, 1, 1, 1, 2, 2]
    assert fitted.n_support_.tolist() == [0, 1, 1] and fitted.support_.tolist() == [3, 4]
    assert dense(fitted.coef_).tolist() == [[0], [0], [-2 / 3]]
    assert fitted.intercept_.tolist() == [-1, -1, 13 / 3]
    ((pair, solution),) = fitted.solutions_.items()
    assert (pair, fitted.rows_[pair].tolist(), solution.objective) == ((1, 2), [2, 3, 4, 5], Fraction(2, 9))
    assert svmref.verify(solution.certificate()).startswith("optimal")


@pytest.mark.parametrize("absent", [(0, 1), (0, 3), (2, 3)])
def test_two_classes_without_weight(absent):
    X, y = np.arange(4.0)[:, None], np.arange(4)
    for flag in False, True:
        fitted = ReferenceSVC(break_ties=flag, class_weight=dict.fromkeys(absent, 0)).fit(X, y)
        assert set(fitted.predict(X)) == set(y) - set(absent)


def test_it_takes_every_parameter_of_svc():
    assert set(ReferenceSVC(**SVC().get_params()).fit([[0], [1]], [0, 1]).get_params()) == {
        "exact",
        *SVC().get_params(),
    }


@pytest.mark.parametrize(
    ("model", "weights", "message"),
    [
        ({"probability": True}, None, "probability"),
        ({"kernel": "cubic"}, None, "kernel is 'cubic'"),
        ({"gamma": "large"}, None, "gamma is 'large'"),
        ({"C": 0}, None, "C is 0"),
        ({"exact": True}, None, "irrational"),
        ({"decision_function_shape": "ova"}, None, "decision_function_shape"),
        ({"decision_function_shape": "ovo", "break_ties": True}, None, "break_ties"),
        ({"kernel": "precomputed"}, None, "square"),
        ({}, [1, -1, 1], r"sample_weight\[1\]"),
        ({}, [0, 1, 1], "only one class"),
    ],
)
def test_what_it_cannot_honour_is_refused_by_name(model, weights, message):
    with pytest.raises(svmref.BadInput, match=message):
        ReferenceSVC(**model).fit([[0], [1], [2]], [0, 1, 1], weights).predict([[0]])


def test_the_hard_margin_and_bounds_on_request():
    fitted = ReferenceSVC(kernel="linear", C=math.inf, exact=False).fit([[0], [4]], [0, 1])
    assert not fitted.solutions_[0, 1].exact and fitted.coef_[0, 0] == pytest.approx(0.5)
    with pytest.raises(svmref.NotSeparable):
        fitted.fit([[0], [4], [8]], [0, 1, 0])


def test_wide_bounds_are_not_passed_off_as_the_optimum():
    with pytest.warns(
        ConvergenceWarning, match="proven only"
    ):  # the objective is among the subnormal doubles
        assert ReferenceSVC(C=1e-320).fit([[0], [1]], [0, 1]).fit_status_ == 1


@pytest.mark.parametrize("store", [np.array, csr_array])
@pytest.mark.parametrize("scale", [1e-154, 1, 1e155, 1e300])
def test_gamma_scale_makes_the_fit_independent_of_scale(scale, store):
    X = store(np.array([[0], [1], [3], [4]]) * scale)
    fitted = ReferenceSVC().fit(X, [0, 0, 1, 1])
    np.testing.assert_allclose(fitted.decision_function(X), [-1, -1, 1, 1], atol=1e-8)


@pytest.mark.parametrize("store", [np.array, csr_array])
def test_a_gamma_beyond_the_doubles_is_refused(store):
    with pytest.raises(svmref.TooLarge, match="gamma"):
        ReferenceSVC().fit(store(np.array([[0], [1], [3], [4]]) * 1e-170), [0, 0, 1, 1])


def test_the_variance_of_sparse_rows_survives_an_offset():
    X = csr_array(np.array([[0], [1], [3], [4]]) + 1e9)
    fitted = ReferenceSVC().fit(X, [0, 0, 1, 1])
    assert float(fitted.solutions_[0, 1].problem.kernel.gamma) == 1 / 2.5


@pytest.mark.parametrize("scale", [1, 2**520])
def test_the_variance_of_rows_that_stay_sparse_counts_their_zeros(scale):
    n = 100_000
    X = csr_array(([float(scale)] * 2, ([0, 1], [0, 1])), shape=(2, n))  # the variance is (n − 1)/n²
    gamma = ReferenceSVC(kernel="poly").fit(X, [0, 1]).solutions_[0, 1].problem.kernel.gamma
    assert float(gamma * scale**2) == pytest.approx(n / (n - 1), rel=1e-12)


@pytest.mark.parametrize("store", [np.array, csr_array])
@pytest.mark.parametrize(
    "name", ["coef_", "dual_coef_", "intercept_", "support_", "support_vectors_", "n_support_"]
)
def test_a_write_that_would_be_lost_is_refused(name, store):
    fitted = ReferenceSVC(kernel="linear").fit(store([[1.0], [5]]), [0, 1])
    for model in fitted, pickle.loads(pickle.dumps(fitted, protocol=4)):
        array = getattr(model, name)
        with pytest.raises(ValueError, match="read-only"):
            array[(0,) * array.ndim] = 7
        with pytest.raises(AttributeError):
            setattr(model, name, array)


def test_a_missing_scikit_learn_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "svmref.sklearn")
    with pytest.raises(ImportError, match=r"\.\[sklearn\]"):
        importlib.import_module("svmref.sklearn")
