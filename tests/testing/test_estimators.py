import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM

import svmref
from svmref.testing import check_solver
from tests.testing.smo import smo


def models(result):
    names = ("kernel", "loss", "penalty", "intercept")
    return {" ".join(o.case.statement[name] for name in names) for o in result.outcomes if o.passed}


@pytest.mark.parametrize(
    ("estimator", "declared", "checked"),
    [
        (SVC(kernel="linear", class_weight="balanced"), {}, {"linear hinge l2 free"}),
        (
            SVC(kernel="poly"),
            {"only": ["basic-*", "poly*-gamma"]},
            {"linear hinge l2 free", "polynomial hinge l2 free"},
        ),
        (LinearSVC(random_state=0), {}, {"linear squared_hinge l2 penalized"}),
        (
            LogisticRegression(),
            {"intercept": ["free", "none", "penalized"]},
            {"linear logistic l2 free", "linear logistic l2 none"},
        ),
    ],
)
def test_an_estimator_is_checked_on_the_models_that_it_solves(estimator, declared, checked):
    before = estimator.get_params()
    result = check_solver(estimator, in_process=True, **declared)
    result.assert_passed()
    assert models(result) == checked
    assert estimator.get_params() == before and not hasattr(estimator, "classes_")


def test_a_wrong_answer_and_an_admission_cross_from_the_worker():
    result = check_solver(SVC(max_iter=100), only=["rbf-ring", "cost-1024", "huge-C-cloud", "offset-5000"])
    found = {outcome.case.id: outcome.kind for outcome in result.outcomes}
    assert found == {
        "rbf-ring": "pass",
        "cost-1024": "pass",
        "huge-C-cloud": "not_converged",
        "offset-5000": "wrong",
    }


class Homemade(BaseEstimator):
    def __init__(self, C=1, gamma=1):
        self.C, self.gamma = C, gamma

    def fit(self, X, y):
        answer = smo(X, y, self.C * self.gamma)
        self.coef_, self.intercept_ = answer["w"], answer["b"]


def test_an_unknown_estimator_is_taken_to_be_plain_and_keeps_its_other_parameters():
    assert check_solver(Homemade(), only="cap-*", in_process=True)
    assert check_solver(Homemade(gamma=2), only="cap-*", in_process=True).counts["wrong"]


class Unscaled(BaseEstimator):
    """LinearSVC without the parameter intercept_scaling."""

    def __init__(self, C=1, loss="squared_hinge", penalty="l2"):
        self.C, self.loss, self.penalty = C, loss, penalty

    def fit(self, X, y):
        real = LinearSVC(C=self.C, tol=1e-8).fit(X, y)
        self.classes_, self.coef_, self.intercept_ = real.classes_, real.coef_, real.intercept_


class FixedWidth(SVC):
    def __init__(self, C=1, kernel="rbf"):
        super().__init__(C=C, kernel=kernel, gamma=7, tol=1e-8)


@pytest.mark.parametrize(
    ("lacking", "whole", "only"),
    [
        (Unscaled(), LinearSVC(tol=1e-8), "squared-hinge-l2-penalized-scaling"),
        (FixedWidth(), SVC(tol=1e-8), "rbf-ring"),
    ],
)
def test_an_estimator_is_judged_on_the_vectors_problem_and_not_its_own(lacking, whole, only):
    options = {"only": only, "intercept_scaling": True, "in_process": True}
    assert check_solver(whole, **options).counts["pass"] == 1
    assert check_solver(lacking, **options).counts["wrong"] == 1


class Fitter(RegressorMixin, Homemade):
    pass


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (SVR(), "SVR is not a classifier"),
        (LinearSVR(), "LinearSVR is not a classifier"),
        (NuSVR(), "NuSVR is not a classifier"),
        (OneClassSVM(), "OneClassSVM is not a classifier"),
        (Fitter(), "Fitter is not a classifier"),
        (NuSVC(), "no parameter C"),
        (SVC, "not its class"),
        (LinearSVC(multi_class="crammer_singer"), "Crammer-Singer"),
    ],
)
def test_what_cannot_be_checked_is_refused(estimator, words):
    with pytest.raises(svmref.BadInput, match=words):
        check_solver(estimator)
