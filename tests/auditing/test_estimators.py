"""The real scikit-learn at a tight tolerance must pass, which shows that we derive the problem it solves."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_matrix

import svmref
from svmref import BadInput, Unsupported, audit_estimator

pytest.importorskip("sklearn")
from sklearn.decomposition import PCA  # noqa: E402
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, SGDClassifier  # noqa: E402
from sklearn.model_selection import GridSearchCV  # noqa: E402
from sklearn.multiclass import OneVsRestClassifier  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.preprocessing import StandardScaler, TargetEncoder  # noqa: E402
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, OneClassSVM  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")

rng = np.random.default_rng(1)
CODES = rng.permutation(np.repeat([0, 1, 2, 3], [22, 10, 16, 12]))
X = (rng.normal(size=(60, 4)) + np.eye(4)[CODES] * 1.5 + 0.5) * (rng.random((60, 4)) < 0.8)
MANY, TWO = np.array(["d", "b", "c", "a"])[CODES], np.where(CODES == 0, "b", "a")
WEIGHTS = rng.uniform(0.2, 3, 60)
TIGHT = {"tol": 1e-8, "max_iter": 10**6, "random_state": 0}
SVMS = {
    "linear": lambda: SVC(kernel="linear", C=0.7, **TIGHT),
    "rbf": lambda: SVC(C=3, **TIGHT),
    "poly": lambda: SVC(kernel="poly", degree=2, gamma="auto", coef0=1, **TIGHT),
    "squared hinge": lambda: LinearSVC(C=0.3, intercept_scaling=3, **TIGHT),
    "hinge": lambda: LinearSVC(loss="hinge", fit_intercept=False, **TIGHT),
    "l1": lambda: LinearSVC(penalty="l1", intercept_scaling=0.5, **TIGHT),
}
LOGISTIC = {
    "lbfgs": lambda: LogisticRegression(C=2, **TIGHT),
    "liblinear": lambda: LogisticRegression(solver="liblinear", intercept_scaling=2, **TIGHT),
    "liblinear l1": lambda: LogisticRegression(solver="liblinear", **L1, **TIGHT),
    "saga l1": lambda: LogisticRegression(solver="saga", **L1, **TIGHT),
}
L1 = {"l1_ratio": 1} if LogisticRegression().l1_ratio == 0 else {"penalty": "l1"}


@pytest.mark.parametrize("class_weight", [None, "balanced", {"b": 2.5}], ids=str)
@pytest.mark.parametrize("name, y", [(n, TWO) for n in SVMS | LOGISTIC] + [(n, MANY) for n in SVMS])
def test_converged_estimators_pass_and_only_for_their_own_problem(name, y, class_weight):
    fitted = (SVMS | LOGISTIC)[name]().set_params(class_weight=class_weight).fit(X, y, WEIGHTS)
    audit_estimator(fitted, X, y, WEIGHTS, rtol=1e-3).assert_passed()
    assert audit_estimator(fitted, X, y, rtol=1e-3, diagnose=False).verdict == "fail"


@pytest.mark.parametrize("form", [csr_matrix, np.float32, np.ndarray.tolist, "frame"])
@pytest.mark.parametrize(
    "name, y", [("linear", TWO), ("linear", MANY), ("rbf", MANY), ("l1", MANY), ("lbfgs", TWO)]
)
def test_forms_of_data(name, y, form):
    data = pytest.importorskip("pandas").DataFrame(X, columns=list("pqrs")) if form == "frame" else form(X)
    fitted = (SVMS | LOGISTIC)[name]().fit(data, y)
    report = audit_estimator(fitted, data, y)
    assert report.passed and len(report.parts) == (0 if y is TWO else 4 if name == "l1" else 6), report
    # Whether lbfgs keeps float32 depends on the release of scikit-learn. LIBSVM and LIBLINEAR never do.
    assert report.precision == (fitted.coef_.dtype.name if name == "lbfgs" else "float64")


def test_data_that_stay_sparse():
    wide = csr_matrix((rng.random((200, 3000)) < 0.01) * 1.0)
    y = np.arange(200) % 3
    for fitted in SVC(kernel="linear", **TIGHT), SVC(**TIGHT), LinearSVC(**TIGHT):
        audit_estimator(fitted.fit(wide, y), wide, y).assert_passed()


@pytest.mark.parametrize("y", [TWO, MANY])
def test_a_precomputed_kernel(y):
    K = X @ X.T  # singular, so that rounding leaves it indefinite
    audit_estimator(SVC(kernel="precomputed", **TIGHT).fit(K, y), K, y).assert_passed()


def test_a_sigmoid_kernel_that_is_not_convex():
    with pytest.raises(svmref.NotConvex):
        audit_estimator(SVC(kernel="sigmoid").fit(X, TWO), X, TWO)


def test_pipelines_and_searches():
    pipeline = make_pipeline(StandardScaler(), "passthrough", PCA(3), SVC(**TIGHT))
    for data in X, X.astype(np.float32):
        audit_estimator(pipeline.fit(data, MANY), data, MANY).assert_passed()
    audit_estimator(GridSearchCV(pipeline, {"svc__C": [2, 5]}, cv=2).fit(X, TWO), X, TWO).assert_passed()


def test_ignored_weights_are_named():
    report = audit_estimator(SVMS["linear"]().fit(X, TWO), X, TWO, WEIGHTS)
    assert "weights ignored" in report.causes[0]


def test_one_wrong_machine_fails_the_model():
    fitted = SVMS["squared hinge"]().fit(X, MANY)
    fitted.intercept_[2] *= -1
    report = audit_estimator(fitted, X, MANY)
    assert [part.verdict for part in report.parts.values()] == ["pass", "pass", "fail", "pass"]
    assert report.verdict == "fail" and report.causes[0].startswith(
        "c against the rest: b has the wrong sign"
    )
    assert str(report).count("rho") == 1 and report.excess[0] > 0
    assert json.loads(json.dumps(report.to_json()))["parts"]["c against the rest"]["verdict"] == "fail"


def test_a_pair_reports_the_rows_of_the_whole_data():
    report = audit_estimator(SVC(kernel="linear", max_iter=3).fit(X, MANY), X, MANY, diagnose=False)
    rows = [row.row for row in report.parts["a against b"].worst_rows]
    assert len(rows) == 5 and set(MANY[rows]) <= {"a", "b"}


@pytest.mark.parametrize("name", ["rbf", "squared hinge"])
@pytest.mark.parametrize("y", [TWO, MANY])
def test_its_own_predictions_and_decision_values_are_checked(name, y):
    fitted = SVMS[name]().fit(X, y)
    fitted.predict = lambda rows: np.full(len(rows), "a")
    assert "predictions do not follow" in audit_estimator(fitted, X, y).reasons[0]
    fitted = SVMS[name]().fit(X, y)
    fitted.decision_function_shape, true = "ovo", fitted.decision_function
    fitted.decision_function = lambda rows: 1.05 * true(rows)
    assert "its own decision values" in audit_estimator(fitted, X, y).causes[0]


def test_a_class_weight_of_zero_leaves_its_pairs_unjudged():
    report = audit_estimator(SVMS["hinge"]().set_params(class_weight={"a": 0}).fit(X, MANY), X, MANY)
    assert report.passed and len(report.parts) == 3 and "a against the rest" in report.notes[0]


def pinned_svc(**attributes):
    """What scikit-learn 1.9.1 returned, kept so that these tests outlive its faults."""
    arrays = {name: np.array(value) for name, value in attributes.items()}
    return SimpleNamespace(C=1, kernel="linear", **arrays)


def test_zero_weights_shift_the_support_indices():
    fitted = pinned_svc(
        classes_=[-1, 1],
        support_=[1, 2],
        support_vectors_=[[1.0], [4]],
        dual_coef_=[[-2 / 9, 2 / 9]],
        intercept_=[-5 / 3],
        coef_=[[2 / 3]],
    )
    data = [[9], [0], [1], [4], [6]], [1, -1, -1, 1, 1], [0, 1, 1, 1, 1]
    report = audit_estimator(fitted, *data)
    assert report.verdict == "fail" and "only the rows whose weight is not zero" in report.causes[0]
    fitted.support_ += 1
    assert audit_estimator(fitted, *data)


def test_a_class_without_weight_shifts_the_labels():
    fitted = pinned_svc(
        classes_=[0, 1, 2],
        support_=[1, 2],
        support_vectors_=[[5.0], [8]],
        n_support_=[1, 1],
        dual_coef_=[[2 / 9, -2 / 9]],
        intercept_=[13 / 3],
    )
    fitted.predict = lambda rows: (rows[:, 0] > 6.5) * 1
    data = [[0], [1], [4], [5], [8], [9]], [0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 1]
    assert [
        words in reason
        for words, reason in zip(
            ["indices count only", "have shifted"], audit_estimator(fitted, *data).reasons, strict=True
        )
    ] == [True, True]
    fitted.support_ += 2  # so that the labels alone are wrong
    (reason,) = audit_estimator(fitted, *data).reasons
    assert "the labels after it have shifted" in reason
    fitted.predict = lambda rows: (rows[:, 0] > 6.5) + 1
    assert audit_estimator(fitted, *data)


def test_the_real_svc_is_judged_by_what_it_predicts_for_a_class_without_weight():
    data = [[0], [1], [4], [5], [8], [9]], [0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 1]
    fitted = SVC(kernel="linear").fit(*data)
    right = fitted.predict(data[0]).tolist() == [1, 1, 1, 1, 2, 2] and fitted.support_.tolist() == [3, 4]
    assert audit_estimator(fitted, *data).verdict == ("pass" if right else "fail")


@pytest.mark.parametrize("dropped", [0, 2])
def test_the_real_linear_svc_with_a_class_without_weight(dropped):
    x, y = [[0], [1], [4], [5], [8], [9]], np.repeat([0, 1, 2], 2)
    fitted = LinearSVC(**TIGHT).fit(x, y, y != dropped)
    assert audit_estimator(fitted, x, y, y != dropped).passed == (dropped not in fitted.predict(x))


class OnDevice:
    """An array that must be asked for its values, as CuPy's must."""

    __module__ = "cupy"

    def __init__(self, values):
        self.get = lambda: values


def test_an_svc_in_float32_on_a_gpu():
    data = X.astype(np.float32)
    real = SVC(**TIGHT).fit(data, TWO)
    parts = {
        name: OnDevice(np.float32(getattr(real, name)))
        for name in ("dual_coef_", "intercept_", "support_vectors_")
    }
    fitted = SimpleNamespace(C=1.0, kernel="rbf", gamma="scale", classes_=real.classes_, **parts)
    report = audit_estimator(fitted, OnDevice(data), TWO)  # with no support_, the vectors find their rows
    assert (report.verdict, report.precision) == ("pass", "float32")
    fitted.intercept_ = -real.intercept_  # as ThunderSVM's wrapper has it
    assert "rho" in audit_estimator(fitted, data, TWO).causes[0]


def cuml_linear_svc(w, b, **parameters):
    stated = {"C": 1, "loss": "squared_hinge", "penalty": "l2", "penalized_intercept": False} | parameters
    return SimpleNamespace(**stated, classes_=[0, 1], coef_=[[w]], intercept_=[b])


@pytest.mark.parametrize(
    "penalized, w, b",
    # P = w²/2 + 2(1 − w + b)² + 6(1 − w − b)², plus b²/2 if it is penalised, is stationary at these.
    [(False, 12 / 13, 1 / 26), (True, 208 / 225, 8 / 225)],
)
def test_cumls_linear_svc_has_its_own_intercept_and_takes_weights_as_they_are(penalized, w, b):
    x, y = [[-1], [1]], [0, 1]
    fitted = cuml_linear_svc(w, b, penalized_intercept=penalized)
    audit_estimator(fitted, x, y, [2, 6], rtol=1e-6).assert_passed()
    assert audit_estimator(fitted, x, y, [0.5, 1.5]).verdict == "fail"  # divided by their mean
    fitted.class_weight = {0: 2, 1: 3}
    audit_estimator(fitted, x, y, [1, 2], rtol=1e-6).assert_passed()


def test_cumls_class_weights_count_in_the_rest_too():
    # With no intercept and every margin below 1, w = 2 Σ Cᵢyᵢxᵢ / (1 + 2 Σ Cᵢxᵢ²), and Σ Cᵢxᵢ² = 7.
    fitted = cuml_linear_svc(0, 0, fit_intercept=False, class_weight={1: 2, 2: 4})
    fitted.classes_, fitted.coef_ = [0, 1, 2], [[-14 / 15], [-2 / 15], [6 / 15]]
    audit_estimator(fitted, [[-1], [1], [1]], [0, 1, 2], rtol=1e-6).assert_passed()


@pytest.mark.parametrize("normalized, C", [(True, 5), (False, 5 / 60)])
def test_cumls_logistic_regression_may_take_the_mean_loss(normalized, C):
    real = LogisticRegression(C=C, **TIGHT).fit(X, TWO, WEIGHTS)
    fitted = type("LogisticRegression", (SimpleNamespace,), {})(C=5, penalty="l2", solver="qn")
    fitted.classes_, fitted.coef_, fitted.intercept_ = real.classes_, real.coef_, real.intercept_
    fitted.penalty_normalized = normalized
    audit_estimator(fitted, X, TWO, WEIGHTS, rtol=1e-3).assert_passed()
    fitted.penalty_normalized = not normalized
    assert audit_estimator(fitted, X, TWO, WEIGHTS).verdict == "fail"


@pytest.mark.parametrize("support", [[1, 2], [2, 3], [3, 6]])
def test_a_binary_model_of_cumls_multiclass_svc_numbers_the_rows_of_all_classes(support):
    x, y = [[0], [1], [4], [6]], [0, 0, 1, 1]
    fitted = pinned_svc(
        classes_=[0, 1],
        support_=support,
        support_vectors_=[[1.0], [4]],
        dual_coef_=[[-2 / 9, 2 / 9]],
        intercept_=[-5 / 3],
    )
    assert audit_estimator(fitted, x, y).passed == (support == [1, 2])  # no other SVC renumbers them
    fitted.nochange_steps = 1000
    report = audit_estimator(fitted, x, y)
    assert report.passed and ("support_ is not judged" in str(report)) == (support != [1, 2])
    fitted.dual_coef_ *= 2
    assert audit_estimator(fitted, x, y).verdict == "fail"


@pytest.mark.parametrize("own", [{}, {"_gamma": 0.0}, {"_gamma": 1.0}, {"_gamma": np.nan}], ids=str)
@pytest.mark.parametrize("scale", [1, 1e155])
def test_gamma_is_the_one_that_scale_states(scale, own):
    # gamma = 1/scale², so K is ±1 + 1 at any scale, and α = 1/2 gives f = ±1.
    x, y = np.array([[-1], [1]]) * scale, [0, 1]
    stated = {"C": 1, "kernel": "poly", "degree": 1, "gamma": "scale", "coef0": 1, **own}
    fitted = SimpleNamespace(**stated, classes_=y, support_=[0, 1], dual_coef_=[[-0.5, 0.5]], intercept_=[0])
    audit_estimator(fitted, x, y).assert_passed()
    fitted.dual_coef_ = [[-1, 1]]  # the optimum for gamma = 0
    assert not audit_estimator(fitted, x, y).passed


@pytest.mark.parametrize(
    "estimator, y, words",
    [
        (NuSVC(nu=0.2), TWO, "NuSVC"),
        (SVR(), CODES, "SVR"),
        (LinearSVR(), CODES, "LinearSVR"),
        (OneClassSVM(), TWO, "OneClassSVM"),
        (SGDClassifier(), TWO, "SGDClassifier"),
        (LogisticRegressionCV(Cs=1, cv=2), TWO, "LogisticRegressionCV"),
        (OneVsRestClassifier(SVC()), MANY, "OneVsRestClassifier"),
        (LinearSVC(multi_class="crammer_singer"), MANY, "Crammer-Singer"),
        (SVC(kernel=lambda A, B: A @ B.T), TWO, "callable kernel"),
        (LogisticRegression(), MANY, "multinomial"),
        (LogisticRegression(C=np.inf), TWO, "no penalty"),
        (
            LogisticRegression(
                solver="saga", l1_ratio=0.5, **({} if "l1_ratio" in L1 else {"penalty": "elasticnet"})
            ),
            TWO,
            "elastic net",
        ),
        (make_pipeline(TargetEncoder(), SVC()), TWO, "TargetEncoder"),
    ],
)
def test_what_cannot_be_audited_is_refused_by_name(estimator, y, words):
    with pytest.raises(Unsupported, match=words):
        audit_estimator(estimator.fit(X, y), X, y)


@pytest.mark.parametrize(
    "data, words",
    [
        ((X[:, :3], TWO), "4 features"),
        ((X[1:], TWO[1:]), "60 rows"),
        ((X, MANY), "its labels are a, b"),
        ((X, TWO[1:]), "lengths"),
    ],
)
def test_other_data_are_bad_input(data, words):
    with pytest.raises(BadInput, match=words):
        audit_estimator(SVC().fit(X, TWO), *data)


def test_an_estimator_must_be_fitted():
    nested, search = make_pipeline(StandardScaler(), make_pipeline(SVC())), GridSearchCV(SVC(), {"C": [1]})
    for estimator in SVC(), make_pipeline(StandardScaler(), LinearSVC()), nested, search:
        with pytest.raises(BadInput, match="fit it first"):
            audit_estimator(estimator, X, TWO)


@pytest.mark.parametrize("name, y", [("rbf", CODES % 3), ("lbfgs", TWO)])
def test_a_frozen_estimator_is_the_one_inside(name, y):
    frozen = pytest.importorskip("sklearn.frozen").FrozenEstimator
    audit_estimator(frozen((SVMS | LOGISTIC)[name]().fit(X, y)), X, y).assert_passed()


def test_a_class_weight_under_the_number_that_a_label_spells():
    x, y = [[-1], [1]], ["0", "1"]
    # With caps 0.1 and 0.3, both α are at their caps, so w = 0.4.
    stated = {"C": 0.1, "loss": "hinge", "penalty": "l2", "fit_intercept": False, "intercept_": 0}
    for key in 1, "1":
        fitted = SimpleNamespace(**stated, class_weight={key: 3}, classes_=y, coef_=[[0.4]])
        audit_estimator(fitted, x, y).assert_passed()


@pytest.mark.parametrize("last", [SVC, LinearSVC])
def test_rows_that_differ_from_those_in_training_are_no_failure(last):
    rough = PCA(2, svd_solver="randomized", iterated_power=0, n_oversamples=1, random_state=0)
    pipeline = make_pipeline(rough, last(C=30, **TIGHT)).fit(X, TWO)
    audit_estimator(pipeline[-1], rough.fit_transform(X), TWO).assert_passed()
    with pytest.raises(Unsupported, match="PCA"):
        audit_estimator(pipeline, X, TWO)


def test_a_pipeline_whose_rows_repeat_can_fail():
    pipeline = make_pipeline(StandardScaler(), PCA(3), SVC(max_iter=2)).fit(X, TWO)
    report = audit_estimator(pipeline, X, TWO)
    assert report.verdict == "fail" and report.causes[-1].endswith("max_iter = 2")
    assert audit_estimator(pipeline, X, TWO, diagnose=False).causes == []
    assert "max_iter" not in str(audit_estimator(SVC().fit(X, TWO), X, TWO, WEIGHTS))


class Weighted:
    """A step that needs weights to be fitted, and that gives other rows in training than later."""

    def fit_transform(self, X, y, sample_weight):
        return X * sample_weight[:, None]

    def transform(self, X):
        return X


def test_rows_that_cannot_be_made_again_are_no_failure():
    last = SVMS["squared hinge"]().fit(Weighted().fit_transform(X, TWO, WEIGHTS), TWO)
    with pytest.raises(Unsupported, match="Weighted cannot be made again.*TypeError"):
        audit_estimator(SimpleNamespace(steps=[("", Weighted()), ("", last)]), X, TWO)


def test_a_resampler_is_refused():
    steps = [("", SimpleNamespace(fit_resample=None)), ("", SVC().fit(X, TWO))]
    with pytest.raises(Unsupported, match="audit the last step alone"):
        audit_estimator(SimpleNamespace(steps=steps), X, TWO)


def test_a_step_that_works_in_place_leaves_the_data_alone():
    pipeline, data = make_pipeline(StandardScaler(copy=False), SVC(**TIGHT)).fit(X.copy(), TWO), X.copy()
    assert audit_estimator(pipeline, data, TWO) and (data == X).all()


def test_data_that_the_estimator_refuses_are_bad_input():
    with pytest.raises(BadInput, match="refuses X.*sparse"):
        audit_estimator(SVC().fit(X, TWO), csr_matrix(X), TWO)
    with pytest.raises(BadInput, match="refuses X.*3 features"):
        audit_estimator(make_pipeline(StandardScaler(), SVC()).fit(X, TWO), X[:, :3], TWO)


def test_other_rows_are_not_taken_for_stopping_early():
    report = audit_estimator(SVMS["rbf"]().fit(X, TWO), X * 1.05, TWO)
    assert report.verdict == "fail" and "is X what it was fitted to" in report.causes[0]
    assert "stopp" not in str(report)


@pytest.mark.skipif(not hasattr(LogisticRegression(), "alpha"), reason="needs scikit-learn 1.10")
@pytest.mark.parametrize("options", [{}, {"l1_ratio": 1}, {"solver": "liblinear"}], ids=str)
def test_alpha_is_one_over_C(options):
    fitted = LogisticRegression(alpha=2.5, **options, **TIGHT).fit(X, TWO, WEIGHTS)
    audit_estimator(fitted, X, TWO, WEIGHTS, rtol=1e-3).assert_passed()
    assert audit_estimator(fitted.set_params(alpha=0.4), X, TWO, WEIGHTS, rtol=1e-3).verdict == "fail"
    with pytest.raises(Unsupported, match="no penalty"):
        audit_estimator(fitted.set_params(alpha=0), X, TWO)
