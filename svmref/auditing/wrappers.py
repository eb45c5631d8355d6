"""Pipelines, searches and frozen estimators: the model inside, and the rows that reached it."""

import copy
from collections.abc import Callable
from typing import Any

from svmref.auditing.support import differing_rows
from svmref.errors import BadInput, Unsupported
from svmref.inputs import as_matrix

CHANGED = "differ from the rows that come out now"


def unwrap(estimator: Any) -> tuple[list[Any], Any]:
    """The transformers in their order, and the model that comes after them."""
    if type(estimator).__name__ == "FrozenEstimator":
        return unwrap(estimator.estimator)
    if hasattr(estimator, "best_estimator_"):  # a search, which has refitted it to all the data
        return unwrap(estimator.best_estimator_)
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
        raise BadInput(f"this {type(estimator).__name__} has no best_estimator_: fit it first, with refit on")
    if not hasattr(estimator, "steps"):
        return [], estimator
    *before, last = (step for _, step in estimator.steps)
    inner, model = unwrap(last)
    return [step for step in before if step is not None and not isinstance(step, str)] + inner, model


def transformed(steps: list[Any], X: Any) -> Any:
    X = copy.deepcopy(X) if steps else X  # a step may work in place
    for step in steps:
        if hasattr(step, "fit_resample"):
            raise _other_rows([step], CHANGED)
        X = applied(step.transform, X)
    return X


def refuse_unrepeatable(steps: list[Any], X: Any, y: Any) -> None:
    """Fit copies of the steps, and refuse unless what they pass on in training is what they give later."""
    if not steps:
        return
    try:
        copies, trained_on = copy.deepcopy((steps, X))
        for step in copies:
            fits = hasattr(step, "fit_transform")
            trained_on = step.fit_transform(trained_on, y) if fits else step.transform(trained_on)
        first, later = as_matrix(trained_on), as_matrix(transformed(copies, X))
    except Exception as error:  # such as a step that needs more than X and y to be fitted
        raise _other_rows(steps, f"cannot be made again, since refitting raises {error!r}") from error
    if first.shape != later.shape or len(differing_rows(first, later.floats, "float64")):
        raise _other_rows(steps, CHANGED)


def applied(method: Callable[[Any], Any], X: Any) -> Any:
    try:
        return method(X)
    except ValueError as error:
        raise BadInput(f"the estimator refuses X, which must be as it was in fit: {error}") from error


def _other_rows(steps: list[Any], trouble: str) -> Unsupported:
    names = ", ".join(type(step).__name__ for step in steps)
    return Unsupported(
        f"the training rows from {names} {trouble}: "
        "audit the last step alone, on the rows that it was fitted to"
    )
