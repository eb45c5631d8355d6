"""Rounding errors in a model file: LIBSVM writes support vectors to 8 digits, and some ports use float32."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array
from svmref.arithmetic.tiles import lengths
from svmref.auditing import agreement
from svmref.auditing.answer import Answer
from svmref.form.kernels import RBF, Polynomial
from svmref.models.classification import Problem
from svmref.proof.scores import feature_lengths, scores

PRINTED = 5e-8  # the largest relative error of printing 8 digits
HELD = {"float64": 0.0, "float32": 2.0**-24}  # and of holding a double in each type


@np.errstate(over="ignore")
def held(M: Any, precision: str) -> Any:
    """The doubles that a solver has, if it keeps its rows in that type."""
    return M.astype(precision).astype(float)


def printed(M: Any) -> Any:
    """A sparse copy with each value as LIBSVM writes it in a model file, to 8 digits."""
    M = csr_array(M, copy=True)
    values, where = np.unique(M.data, return_inverse=True)
    M.data = np.array([float(f"{value:.8g}") for value in values.tolist()])[where]
    return M


def printing_error(problem: Problem, precision: str) -> Array:
    """At least ‖Φ(x) − Φ(z)‖ for each row x, and any z that has the same first 8 digits in that type."""
    share = 2.1 * (PRINTED + HELD[precision])
    kernel = problem.kernel
    if isinstance(kernel, RBF):  # 2 − 2exp(−γd²) ≤ 2γd²
        return np.minimum(np.sqrt(2 * float(kernel.gamma)) * share * lengths(problem.X), 2)
    degree = kernel.degree if isinstance(kernel, Polynomial) else 1
    return degree * share * feature_lengths(problem.features)


@np.errstate(all="ignore")
def survives_printing(answer: Answer, probes: Matrix, rtol: float, precision: str) -> bool:
    """Whether the file, used as it stands, gives the decision values of the rows that it stands for."""
    problem = answer.problem
    rows = printed(held(problem.X.floats, precision))
    rounded = answer.replace(problem=problem.replace(X=rows), w=None)
    own = (scores(rounded.problem.features, rounded.w, probes) + rounded.b).mid
    expected = agreement.decision_values(answer, probes, rtol)
    return not agreement.decision_faults(own, expected, np.arange(len(own)))
