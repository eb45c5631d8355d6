"""More than two classes, one against one."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.rationals import Array
from svmref.errors import BadInput
from svmref.form.kernels import Precomputed
from svmref.inputs import as_labels, as_matrix, as_weights
from svmref.models.base import check_square
from svmref.models.classification import Problem


class Pair(NamedTuple):
    """The problem of two classes, which are `problem.classes`. Its row k is row `rows[k]` of the data."""

    rows: Array
    problem: Problem


@with_standard_floats
def one_vs_one(X: Any, y: Any, C: Any = 1, sample_weight: Any = None, **model: Any) -> list[Pair]:
    """A Problem for each pair of classes, in rising order. A class with no weight takes no part."""
    X = as_matrix(X)
    classes, codes = as_labels(y, len(X))
    weights = as_weights(sample_weight, len(X))
    present = np.unique(codes[weights.support()])
    if len(present) == 0:
        raise BadInput("no row has any weight")
    if len(present) == 1:
        raise BadInput("there is only one class that has any weight")
    precomputed = isinstance(model.get("kernel"), Precomputed)
    if precomputed:
        check_square(X)
    pairs = []
    for pair in combinations(present, 2):
        rows = np.flatnonzero(np.isin(codes, pair))
        data = X[rows].columns(rows) if precomputed else X[rows]
        pairs.append(Pair(rows, Problem(data, classes[codes[rows]], C, weights[rows], **model)))
    return pairs
