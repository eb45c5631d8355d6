"""`audit_estimator`: fitted estimators, read through scikit-learn's attributes alone."""

import copy
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.matrix import Matrix, dense
from svmref.arithmetic.numbers import to_fraction
from svmref.arithmetic.rationals import Array, Rationals
from svmref.auditing.matching import OtherData
from svmref.auditing.parameters import balances_weights, class_weights, cost, formulation, kernel_of, kind_of
from svmref.auditing.report import Report
from svmref.auditing.support import as_indices, support_faults
from svmref.auditing.trained import Trained
from svmref.auditing.wrappers import applied, refuse_unrepeatable, transformed, unwrap
from svmref.errors import BadInput, Unsupported
from svmref.form.kernels import Kernel, Precomputed
from svmref.formats.model import Classifier, Machine, libsvm_machines
from svmref.inputs import as_labels, as_matrix, as_weights

RENUMBERED = (
    "support_ is not judged, since it does not index these rows: "
    "cuML's multiclass SVC renumbers it in its binary models"
)


@with_standard_floats
def audit_estimator(
    fitted: Any, X: Any, y: Any, sample_weight: Any = None, rtol: float = 1e-2, *, diagnose: bool = True
) -> Report:
    """Judge a fitted SVC, LinearSVC or LogisticRegression, or a pipeline that ends in one.

    X, y and sample_weight are those that it was fitted to. The problem is the one that its parameters state.
    """
    steps, estimator = unwrap(fitted)
    kind = kind_of(estimator)
    if getattr(estimator, "classes_", None) is None:
        raise BadInput(f"this {type(estimator).__name__} has no classes_: fit it first")
    rows = _host(transformed(steps, X))
    trained = _trained(estimator, kind, rows, _host(y), _host(sample_weight))
    report = trained.audit(rtol, diagnose)
    if hasattr(estimator, "support_") and kind == "SVC" and trained.model.support is None:
        report = replace(report, notes=[*report.notes, RENUMBERED])
    if report.verdict == "fail":
        refuse_unrepeatable(steps, X, y)
    return _with_iteration_limit(report, estimator) if diagnose else report


@with_standard_floats
def audit_on_problem(fitted: Any, X: Any, y: Any, sample_weight: Any, rtol: float, **keywords: Any) -> Report:
    """Judge an estimator of two classes on the Problem with these keywords, whatever its parameters state."""
    if kind_of(fitted) == "SVC":
        model = _svc(fitted, X, keywords["kernel"], totals={})
    else:
        model = _linear(fitted, X, totals={})
    report = Trained(model, X, y, sample_weight, **keywords).audit(rtol)
    return _with_iteration_limit(report, fitted)


def _trained(estimator: Any, kind: str, X: Any, y: Any, sample_weight: Any) -> Trained:
    data = as_matrix(X)
    if (n := getattr(estimator, "n_features_in_", data.shape[1])) != data.shape[1]:
        raise OtherData(f"it was fitted to {n} features, and X has {data.shape[1]}")
    if (n := getattr(estimator, "shape_fit_", data.shape)[0]) != len(data):
        raise OtherData(f"it was fitted to {n} rows, and X has {len(data)}")
    labels, codes = as_labels(y, len(data))
    if np.isscalar(sample_weight):
        sample_weight = [sample_weight] * len(data)
    weights = as_weights(sample_weight, len(data))
    sample_weight = None if sample_weight is None else weights
    totals = {label: weights[codes == k].sum() for k, label in enumerate(labels.tolist())}
    counts = dict(zip(totals, np.bincount(codes).tolist(), strict=True))
    factors = class_weights(estimator, totals if kind != "SVC" and balances_weights(estimator) else counts)

    if kind == "SVC":
        model = _svc(estimator, X, kernel_of(estimator, data), totals)
    else:
        model = _linear(estimator, X, totals)
    if hasattr(estimator, "nochange_steps") or type(estimator).__module__.startswith("cuml."):
        model = _without_renumbered_support(model, data)

    if hasattr(estimator, "penalized_intercept"):
        # Unlike LIBLINEAR, cuML's LinearSVC keeps the weights of the classes that make up "the rest".
        sample_weight = weights * Rationals.of([factors[label] for label in totals])[codes]
        factors = {}
    C = cost(estimator)
    if not getattr(estimator, "penalty_normalized", True):
        C = to_fraction(C, "C") / len(data)  # cuML then divides the loss by N, and not the penalty
    return Trained(model, data, y, sample_weight, factors, C=C)


def _without_renumbered_support(model: Classifier, X: Matrix) -> Classifier:
    """In a binary model of cuML's multiclass SVC, support_ indexes the rows of all the classes.

    X has two of those classes, so the support vectors must be found in it by their values.
    """
    if model.support is None or model.vectors is None or len(model.machines) > 1:
        return model
    faults, _ = support_faults(X, np.ones(len(X), dtype=bool), model.support, model.vectors, model.precision)
    if not faults:
        return model
    positive = np.asarray(model.machines[0].coefficients) > 0
    return replace(model, support=None, vector_classes=np.where(positive, 1, 0))


def _with_iteration_limit(report: Report, estimator: Any) -> Report:
    """A failure gains a cause if the solver ran out of iterations."""
    done, limit = getattr(estimator, "n_iter_", None), getattr(estimator, "max_iter", None)
    if report.verdict != "fail" or done is None or limit is None or not 0 <= limit <= np.max(_host(done)):
        return report
    cause = f"it ran out of iterations: n_iter_ reached max_iter = {limit}"
    return replace(report, causes=[*report.causes, cause])


def _svc(svc: Any, X: Any, kernel: Kernel | None, totals: dict[Any, Fraction]) -> Classifier:
    name = type(svc).__name__
    classes = _array(svc, "classes_").tolist()
    if len(classes) > 2 and not hasattr(svc, "n_support_"):
        raise Unsupported(
            f"a multiclass {name} that wraps binary models cannot be audited whole; audit those"
        )
    dual = _array(svc, "dual_coef_")
    coefficients = np.atleast_2d(dual).astype(float)
    b = _array(svc, "intercept_").ravel()
    w = np.atleast_2d(_array(svc, "coef_")) if kernel is None and hasattr(svc, "coef_") else None
    binary = len(classes) == 2
    n = coefficients.shape[1]
    if binary:  # the one case in which the later class is positive
        machines = [Machine(1, 0, w, b, vectors=np.arange(n), coefficients=coefficients[0])]
        vector_classes = (coefficients[0] > 0).astype(int)
    else:
        counts = _array(svc, "n_support_")
        if len(counts) < len(classes):  # scikit-learn drops the classes that have no weight
            classes = [label for label in classes if totals.get(label)]
        k = len(classes)
        if (len(counts), counts.sum(), len(coefficients), len(b)) != (k, n, k - 1, k * (k - 1) // 2):
            raise BadInput(f"the shapes of n_support_, dual_coef_ and intercept_ do not fit {k} classes")
        machines = libsvm_machines(counts, coefficients, b, w)
        vector_classes = np.repeat(np.arange(k), counts)
    support = as_indices(_array(svc, "support_")) if hasattr(svc, "support_") else None
    vectors = None if isinstance(kernel, Precomputed) else _host(getattr(svc, "support_vectors_", None))
    if getattr(vectors if support is None else support, "shape", ())[:1] != (n,):
        raise BadInput(
            f"dual_coef_ has {n} columns, so {name} must have as many support_ or support_vectors_"
        )
    if binary and support is not None:
        vector_classes = None  # a wrong sign shows as α < 0
    keywords = {"kernel": kernel}
    model = Classifier(name, classes, machines, keywords, _precision(dual), support, vectors, vector_classes)
    model = replace(model, predict=_on_rows(svc, "predict", X))
    by_pairs = binary or (hasattr(svc, "decision_function_shape") and len(classes) == len(svc.classes_))
    if not by_pairs:
        return model
    if not binary:
        svc = copy.copy(svc)
        svc.decision_function_shape = "ovo"
    return replace(model, decide=_on_rows(svc, "decision_function", X, len(machines)))


def _linear(estimator: Any, X: Any, totals: dict[Any, Fraction]) -> Classifier:
    name = type(estimator).__name__
    keywords = formulation(estimator)
    classes = _array(estimator, "classes_").tolist()
    if len(classes) > 2 and keywords["loss"] == "logistic":
        raise Unsupported(f"{name} with more than two classes (multinomial) cannot be audited")
    w, b = np.atleast_2d(_array(estimator, "coef_")), np.ravel(_array(estimator, "intercept_"))
    if len(classes) > max(len(w), 2):  # scikit-learn drops the classes that have no weight
        classes = [label for label in classes if totals.get(label)]
    k = len(classes)
    sides: list[tuple[int, int | None]] = [(1, 0)] if k == 2 else [(c, None) for c in range(k)]
    if len(w) != len(sides) or len(b) not in (1, len(sides)):
        raise BadInput(f"coef_ has {len(w)} rows and intercept_ {len(b)}, which does not fit {k} classes")
    machines = [Machine(*side, w[i], b[i % len(b)]) for i, side in enumerate(sides)]
    decide = _on_rows(estimator, "decision_function", X, len(w))
    predict = _on_rows(estimator, "predict", X)
    return Classifier(name, classes, machines, keywords, _precision(w), decide=decide, predict=predict)


def _on_rows(
    estimator: Any, name: str, X: Any, columns: int | None = None
) -> Callable[[Array], Array] | None:
    """The estimator's method of that name, if it has one, as a function of row numbers."""

    def call(rows: Array) -> Array:
        result = np.asarray(_host(applied(getattr(estimator, name), _select(X, rows))))
        if result.size != len(rows) * (columns or 1):
            raise BadInput(f"{name} gave the shape {result.shape} for {len(rows)} rows")
        return result.ravel() if columns is None else result.reshape(len(rows), columns)

    return call if hasattr(estimator, name) else None


def _select(X: Any, rows: Array) -> Any:
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    return X.tocsr()[rows] if hasattr(X, "tocsr") else np.asarray(X)[rows]


def _host(values: Any) -> Any:
    """Arrays on a GPU, copied to main memory."""
    package = type(values).__module__.partition(".")[0]
    if package in ("cupy", "cupyx"):
        return values.get()
    return values.to_pandas() if package == "cudf" else values


def _array(estimator: Any, name: str) -> Array:
    if not hasattr(estimator, name):
        raise BadInput(f"this {type(estimator).__name__} has no {name}")
    values = _host(getattr(estimator, name))
    return dense(values) if hasattr(values, "toarray") else np.asarray(values)


def _precision(values: Array) -> str:
    return "float32" if values.dtype == np.float32 else "float64"
