"""What the answer of `svmref solve` predicts for a test file."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array
from svmref.cli import reports
from svmref.cli.numerals import full
from svmref.form.kernels import RBF, Precomputed
from svmref.formats.dataset import Dataset
from svmref.formats.libsvm import kernel_values, serial_numbers
from svmref.inputs import as_matrix
from svmref.models.solution import ExactSolution, Solution


@dataclass(frozen=True)
class Predictions:
    labels: Array
    values: list[Array]  # each pair's f
    undetermined: Array  # whether some pair's vote depends on which optimal b is taken
    correct: int | None  # None if the test file has no labels


def with_same_sides(test: Dataset, as_read: Dataset, data: Dataset) -> Dataset:
    """The test rows, labelled ±1 if --positive has made `data` of the training file `as_read`."""
    if data.class_names is None or test.labels is None:
        return test
    positive = np.unique(as_read.labels[data.labels == 1])
    return replace(test, labels=np.where(np.isin(test.labels, positive), 1, -1))


def predict(data: Dataset, test: Dataset, solutions: list[tuple[Array, Solution]]) -> Predictions:
    """Each pair's solution, given with its training rows, has one vote. A tie goes to the least label."""
    X = as_matrix(test.X)
    classes = np.unique(data.labels)
    precomputed = isinstance(solutions[0][1].problem.kernel, Precomputed)
    if precomputed:
        X = kernel_values(X, serial_numbers(as_matrix(data.X), data.first_index))
    votes = np.zeros((len(X), len(classes)), dtype=int)
    undetermined = np.zeros(len(X), dtype=bool)
    values = []
    for rows, solution in solutions:
        inputs = X.columns(rows) if precomputed else X
        f = _decision_values(solution, inputs, test.unseen)
        negative, positive = classes.searchsorted(solution.problem.classes)
        votes[f >= 0, positive] += 1
        votes[f < 0, negative] += 1
        if isinstance(solution, ExactSolution):
            undetermined |= solution.undetermined(inputs)
        values.append(f)
    labels = classes[votes.argmax(axis=1)]
    correct = None if test.labels is None else int(np.count_nonzero(labels == test.labels))
    return Predictions(labels, values, undetermined, correct)


@np.errstate(over="ignore")
def _decision_values(solution: Solution, X: Matrix, unseen: Any) -> Array:
    """Features u that are zero in every training row change no inner product, but add ‖u‖² to a distance."""
    f = solution.decision_function(X)
    kernel = solution.problem.kernel
    if unseen is None or not isinstance(kernel, RBF):
        return f
    exponents = (unseen * float(kernel.gamma) ** 0.5).power(2).sum(axis=1)
    return np.where(exponents > 0, solution.b + np.exp(-exponents) * (f - solution.b), f)


def describe(data: Dataset, test: Dataset, found: Predictions) -> reports.Lines:
    lines = []
    if found.correct is not None:
        total = len(found.labels)
        lines.append(("correct", f"{found.correct:,} of {reports.count(total, 'row')}"))
    for i, label in enumerate(found.labels.tolist()):
        parts = [data.class_name(label)]
        if len(found.values) == 1:
            parts.append(f"f: {full(found.values[0][i])}")
        if test.labels is not None and test.labels[i] != label:
            parts.append(f"the file has {data.class_name(test.labels[i])}")
        if found.undetermined[i]:
            parts.append("another optimal b would vote otherwise")
        lines.append((f"row {i + 1} ", "; ".join(parts)))
    return lines
