"""The problem that an estimator's parameters state, or the refusal of one that we do not cover."""

import math
import re
import sys
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.matrix import largest_size
from svmref.arithmetic.numbers import to_fraction
from svmref.errors import Unsupported
from svmref.form.kernels import KERNELS, Kernel, named_kernel, parameters_of
from svmref.inputs import as_matrix

# Names of classes that have attributes of the estimators that we know, and solve other problems.
OTHERS = re.compile(r"NuSVC|SGD|Perceptron|PassiveAggressive|RegressionCV")
NOT_CLASSIFIERS = re.compile(r"SVR\b|OneClass|Regressor|OutlierMixin|ClusterMixin")

GAMMA_ROUNDING = Fraction(1, 10**4)  # relative; enough for a variance that was summed in float32


def kind_of(estimator: Any) -> str:
    nu = getattr(estimator, "nu", 0)
    if not is_classifier(estimator) or OTHERS.search(_ancestry(estimator)) or nu:
        kind = None
    elif _is_logistic(estimator):
        kind = None if cost(estimator) is None else "LogisticRegression"
    elif not hasattr(estimator, "C"):
        kind = None
    elif hasattr(estimator, "kernel"):
        kind = "SVC"
    else:
        kind = "LinearSVC" if getattr(estimator, "loss", None) in ("hinge", "squared_hinge") else None
    if kind is None:
        name = type(estimator).__name__
        raise Unsupported(f"{name} cannot be audited; SVC, LinearSVC and LogisticRegression can")
    return kind


def is_classifier(estimator: Any) -> bool:
    """True unless its class or its stated type says otherwise."""
    if NOT_CLASSIFIERS.search(_ancestry(estimator)):
        return False
    return getattr(estimator, "_estimator_type", None) in (None, "classifier")


def _ancestry(estimator: Any) -> str:
    return " ".join(ancestor.__name__ for ancestor in type(estimator).__mro__)


def _is_logistic(estimator: Any) -> bool:
    return "LogisticRegression" in _ancestry(estimator) and not hasattr(estimator, "kernel")


def _takes_alpha(estimator: Any) -> bool:
    """From scikit-learn 1.10 on, LogisticRegression takes alpha = 1/C."""
    return _is_logistic(estimator) and hasattr(estimator, "alpha")


def cost(estimator: Any) -> Any:
    """The C that the estimator's parameters state."""
    C = _parameter(estimator, "C")
    if C is not None or not _takes_alpha(estimator):
        return C
    return 1 / to_fraction(estimator.alpha, "alpha") if estimator.alpha else math.inf


def parameters_for_cost(estimator: Any, C: float) -> dict[str, Any]:
    """The parameters that state this C: the inverse of `cost`."""
    if _takes_alpha(estimator):
        return {"alpha": 1 / C, "C": "deprecated"}
    return {"C": C}


def _parameter(estimator: Any, name: str, default: Any = None) -> Any:
    """scikit-learn leaves the word "deprecated" in a parameter that is on its way out and was not set."""
    value = getattr(estimator, name, default)
    return default if isinstance(value, str) and value == "deprecated" else value


def formulation(estimator: Any) -> dict[str, Any]:
    """The loss, penalty and intercept that a LinearSVC or LogisticRegression states, fitted or not."""
    name = type(estimator).__name__
    logistic = kind_of(estimator) == "LogisticRegression"
    penalty = getattr(estimator, "penalty", "deprecated")
    if penalty in ("deprecated", "elasticnet"):
        ratio = getattr(estimator, "l1_ratio", None) or 0
        if ratio not in (0, 1):
            raise Unsupported(f"{name} with the elastic net penalty cannot be audited")
        penalty = "l1" if ratio == 1 else "l2"
    if penalty not in ("l1", "l2") or (logistic and cost(estimator) == math.inf):
        raise Unsupported(f"{name} with no penalty cannot be audited")
    if (scheme := getattr(estimator, "multi_class", None)) in ("crammer_singer", "multinomial", "ovo"):
        scheme = scheme.replace("crammer_singer", "Crammer-Singer")
        raise Unsupported(f"{name} with the {scheme} scheme cannot be audited")
    keywords = {"loss": "logistic" if logistic else estimator.loss, "penalty": penalty}
    if not getattr(estimator, "fit_intercept", True):
        return keywords | {"intercept": "none"}
    solver = getattr(estimator, "solver_", getattr(estimator, "solver", "liblinear"))
    if not getattr(estimator, "penalized_intercept", solver == "liblinear"):
        return keywords | {"intercept": "free"}
    scaling = _parameter(estimator, "intercept_scaling", 1)
    return keywords | {"intercept": "penalized", "intercept_scaling": scaling}


def kernel_of(svc: Any, X: Any) -> Kernel | None:
    if not isinstance(svc.kernel, str):
        raise Unsupported("a callable kernel cannot be audited; fit with kernel='precomputed' instead")
    name = "polynomial" if svc.kernel == "poly" else svc.kernel
    if name not in KERNELS:
        raise Unsupported(f"the kernel {svc.kernel!r} cannot be audited")
    parameters = {
        key: _gamma_of(svc, X) if key == "gamma" else getattr(svc, key) for key in parameters_of(name)
    }
    return named_kernel(name, parameters)


def _gamma_of(svc: Any, X: Any) -> Any:
    """The estimator's own value for "scale" or "auto" counts only if it is the true one, rounded."""
    if not isinstance(svc.gamma, str):
        return svc.gamma
    stated = named_gamma(svc.gamma, X)
    own = float(getattr(svc, "_gamma", None) or 0)
    if math.isfinite(own) and abs(Fraction(own) - stated) <= GAMMA_ROUNDING * stated:
        return own
    return stated


def named_gamma(name: str, X: Any) -> Fraction:
    """1/d for "auto". For "scale", 1/(d·variance of all entries), or 1 if they are all equal."""
    M = as_matrix(X).floats
    N, d = M.shape
    if name == "auto":
        return Fraction(1 / d)

    # Dividing by a power of two rounds nothing, and keeps the squares from overflowing or vanishing.
    stored = M if isinstance(M, np.ndarray) else M.data
    _, exponent = math.frexp(largest_size(stored))
    entries = np.ldexp(stored, -exponent)

    mean = entries.sum() / (N * d)
    implicit_zeros = N * d - entries.size
    variance = (np.square(entries - mean).sum() + implicit_zeros * mean**2) / (N * d)
    if variance == 0:
        return Fraction(1)
    return Fraction(1 / (d * variance)) / Fraction(4) ** exponent


def class_weights(estimator: Any, sizes: dict[Any, Any]) -> dict[Any, Fraction]:
    """From the parameter, and not from class_weight_, which is the solver's own work."""
    given = getattr(estimator, "class_weight", None) or {}
    if given == "balanced":
        total = Fraction(sum(sizes.values()))
        return {label: total / (len(sizes) * size or 1) for label, size in sizes.items()}
    # Some releases of scikit-learn before 1.10 look up a label such as "1" as the number that it spells
    numbers = {label: int(label) for label in sizes if re.fullmatch(r"\s*[-+]?\d+\s*", str(label))}
    given = {label: given[n] for label, n in numbers.items() if n in given} | given
    return {label: to_fraction(given.get(label, 1), f"class_weight[{label!r}]") for label in sizes}


def balances_weights(estimator: Any) -> bool:
    """Whether 'balanced' sums a linear model's sample weights. Before 1.7, scikit-learn counted rows."""
    if not any(c.__module__.startswith("sklearn.linear_model") for c in type(estimator).__mro__):
        return True
    return [int(part) for part in sys.modules["sklearn"].__version__.split(".")[:2]] >= [1, 7]
