"""Checking a scikit-learn estimator: a fresh copy is given each case's parameters, fitted and audited."""

import pickle
from contextlib import suppress
from typing import Any

from svmref.auditing.estimators import audit_on_problem
from svmref.auditing.parameters import formulation, is_classifier, kind_of, parameters_for_cost
from svmref.errors import BadInput, Unsupported
from svmref.form.kernels import parameters_of
from svmref.testing.cases import PLAIN, Case, Statement
from svmref.testing.declaration import CHOICES
from svmref.testing.worker import arguments

MODEL = ("loss", "penalty", "intercept")


def declared(estimator: Any) -> dict[str, Any]:
    """What the estimator's own parameters state. One with a kernel is checked without it as well."""
    parameters = estimator.get_params(deep=False)
    name = type(estimator).__name__
    if not is_classifier(estimator):
        raise Unsupported(f"{name} is not a classifier, and the vectors are classification problems")
    if parameters.keys().isdisjoint(parameters_for_cost(estimator, 1)):
        raise BadInput(f"{name} has no parameter C; wrap it in a function solver(X, y, C)")
    if "kernel" not in parameters:
        return {name: value for name, value in _model(estimator).items() if value != PLAIN[name]}
    kernel = "polynomial" if parameters["kernel"] == "poly" else parameters["kernel"]
    return {} if kernel == "linear" else {"kernel": ["linear", kernel]}


def fit(estimator: Any, rtol: float, statement: Statement) -> dict[str, Any]:
    """Runs in the worker, and so does the audit, since that calls the estimator's own `predict`."""
    given = arguments(statement)
    fitted = _set_up(estimator, statement)
    X, y = given["X"], given["y"].astype(int)
    weights = {"sample_weight": given["sample_weight"]} if set(statement["sample_weight"]) != {1} else {}
    fitted.fit(X, y, **weights)
    answer = {"w": fitted.coef_} if hasattr(fitted, "coef_") else {}
    answer["b"] = getattr(fitted, "intercept_", 0)
    if hasattr(fitted, "classes_") and (_model(fitted) or hasattr(fitted, "dual_coef_")):
        keywords = {name: given[name] for name in ("C", *MODEL, "intercept_scaling")}
        keywords["kernel"] = Case("", statement).problem.kernel
        data = statement["X"], statement["y"], statement["sample_weight"]  # fit may have changed its copies
        with suppress(Unsupported):
            report = audit_on_problem(fitted, *data, rtol, **keywords)
            return answer | {"report": pickle.dumps(report).hex()}
    return answer


def _model(estimator: Any) -> dict[str, Any]:
    """Empty if the estimator is not one whose parameters are known to state its model."""
    try:
        if kind_of(estimator) == "SVC":
            return {}
    except Unsupported:
        return {}
    return {name: value for name, value in formulation(estimator).items() if name in MODEL}


def _set_up(estimator: Any, statement: Statement) -> Any:
    parameters = estimator.get_params(deep=False)
    wanted = {
        **parameters_for_cost(estimator, arguments(statement)["C"]),
        "class_weight": None,
        "penalty_normalized": True,
        "fit_intercept": statement["intercept"] != "none",
        "intercept_scaling": statement["intercept_scaling"],
    }
    wanted |= {name: statement[name] for name in ("loss", "penalty") if parameters.get(name) in CHOICES[name]}
    if parameters.get("intercept_scaling") == "deprecated" and wanted["intercept_scaling"] == 1:
        del wanted["intercept_scaling"]
    if _model(estimator) and parameters.get("penalty", "deprecated") == "deprecated":
        wanted["l1_ratio"] = 1.0 if statement["penalty"] == "l1" else 0.0  # since scikit-learn 1.8
    if "kernel" in parameters:
        wanted["kernel"] = statement["kernel"].replace("polynomial", "poly")
        wanted |= {name: statement[name] for name in parameters_of(statement["kernel"])}
    fresh = type(estimator)(**{name: wanted.get(name, value) for name, value in parameters.items()})
    stated = {name: PLAIN[name] for name in MODEL} if "kernel" in parameters else _model(fresh)
    for name in stated:
        if stated[name] != statement[name]:  # its parameters cannot state this model
            raise NotImplementedError(f"this {type(estimator).__name__} has {name}={stated[name]!r}")
    return fresh
