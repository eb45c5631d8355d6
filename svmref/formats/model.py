"""A trained classifier, in the one form that estimators and model files are both put into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array


@dataclass(frozen=True)
class Machine:
    """One binary classifier, which votes for `positive` where f(x) > 0. Classes are given by their index."""

    positive: int
    negative: int | None  # None is all the others
    w: Any = None
    b: Any = None
    alpha: Any = None  # unsigned, one for each row of its classes; or else the next two
    vectors: Array | None = None  # indices among the model's support vectors
    coefficients: Array | None = None  # their αᵢyᵢ


@dataclass(frozen=True)
class Classifier:
    source: str  # words for people, such as "LIBSVM model file"
    classes: Sequence[Any] | None  # the labels in the solver's order; None is the data's two, lesser first
    machines: Sequence[Machine]
    formulation: dict[str, Any] = field(default_factory=dict)  # keywords of Problem
    precision: str = "float64"
    support: Array | None = None  # the row of each support vector, from 0
    vectors: Any = None  # the support vectors themselves
    vector_classes: Array | None = None
    first_index: int | None = None  # of a file's features; None if they are just the data's columns
    decide: Callable[[Array], Array] | None = None  # its own f on those rows, a column for each machine
    predict: Callable[[Array], Array] | None = None  # its own labels for those rows


def libsvm_machines(counts: Array, coefficients: Array, b: Array, w: Any = None) -> list[Machine]:
    """LIBSVM's layout: the vectors come class by class, and class i is positive against each later class j.

    The coefficients of i's vectors against j are in row j − 1, and those of j's against i are in row i.
    """
    own = np.split(np.arange(counts.sum()), counts.cumsum()[:-1])
    return [
        Machine(
            i,
            j,
            w=None if w is None else w[k],
            b=b[k],
            vectors=np.r_[own[i], own[j]],
            coefficients=np.r_[coefficients[j - 1, own[i]], coefficients[i, own[j]]],
        )
        for k, (i, j) in enumerate(combinations(range(len(counts)), 2))
    ]
