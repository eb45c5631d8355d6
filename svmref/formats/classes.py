"""What users say about the classes of a data set: which are positive, and what each weighs."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.arithmetic.numbers import to_fraction
from svmref.arithmetic.rationals import Rationals
from svmref.errors import BadInput
from svmref.formats.dataset import DECIMAL, FEW_CLASSES, Dataset
from svmref.inputs import composed


def find_class(data: Dataset, text: str) -> Any:
    """The label that the text spells."""
    classes = np.unique(data.labels).tolist()
    label = class_spelled(text, classes)
    if label is None:
        raise BadInput(f"no row has the label {text!r}; the labels are {listing(classes)}")
    return label


def class_spelled(text: str, classes: list[Any]) -> Any:
    """The one of these classes that the text spells, in any case if none has its own. None if none does."""
    wanted: Any = composed(text.strip())
    if not isinstance(classes[0], str) and re.fullmatch(DECIMAL, wanted):
        wanted = to_fraction(wanted, "a label") if isinstance(classes[0], int) else float(wanted)
    equal = [label for label in classes if label == wanted]
    alike = [label for label in classes if str(label).casefold() == str(wanted).casefold()]
    return next(iter(equal + alike), None)


def spelled_like(labels: NDArray[Any], training_labels: NDArray[Any]) -> NDArray[Any]:
    """Test labels as the training data spell them. One that is none of their classes stays as it is."""
    classes = np.unique(training_labels).tolist()
    distinct, codes = np.unique(labels, return_inverse=True)
    spelled = []
    for label in distinct.tolist():
        known = label if label in classes else class_spelled(str(label), classes)
        if known is None and isinstance(label, str) and not isinstance(classes[0], str):
            raise BadInput(f"the label {label!r} is text, and the training labels are {listing(classes)}")
        spelled.append(label if known is None else known)
    return np.array(spelled, dtype=str if isinstance(classes[0], str) else None)[codes]


def by_class(data: Dataset, class_weights: Iterable[tuple[str, Fraction]]) -> dict[Any, Fraction]:
    """Each weight, under the label that its text spells."""
    weights = {}
    for text, weight in class_weights:
        label = find_class(data, text)
        if label in weights or weight < 0:
            raise BadInput(f"the class {text!r} must have one weight, and it must not be negative")
        weights[label] = weight
    return weights


def with_class_weights(data: Dataset, class_weights: Iterable[tuple[str, Fraction]]) -> Dataset:
    """Each row's weight times that of its class, exactly."""
    factors = Rationals.of(np.ones(len(data.labels)))
    for label, weight in by_class(data, class_weights).items():
        factors = factors.put(data.labels == label, weight)
    return replace(data, weights=factors if data.weights is None else factors * data.weights)


def with_positive(data: Dataset, texts: Iterable[str]) -> Dataset:
    """Those classes as +1, against all the others as −1. A text may list several, with commas between."""
    classes = np.unique(data.labels).tolist()
    parts = [part for text in texts for part in ([text] if composed(text) in classes else text.split(","))]
    positive = sorted({find_class(data, part) for part in parts})
    negative = [label for label in classes if label not in positive]
    if not negative:
        raise BadInput("--positive names every class, so none is left to be negative")
    names = {-1: listing(negative), 1: listing(positive)}
    return replace(data, labels=np.where(np.isin(data.labels, positive), 1, -1), class_names=names)


def refuse_regression_targets(labels: NDArray[Any]) -> None:
    """Measured values are many, or seldom recur. docs/formats.md states the rule."""
    values, counts = np.unique(labels, return_counts=True)
    if values.dtype.kind not in "iuf" or len(values) <= 2:
        return
    many = len(values) > FEW_CLASSES
    seldom_recur = counts.tolist().count(1) > len(values) / 2
    if (values % 1).any():
        measured = many or seldom_recur
    else:
        consecutive = (np.diff(values) == 1).all()
        measured = many and seldom_recur and not consecutive
    if measured:
        raise BadInput(
            f"the labels look like regression targets: {len(labels):,} rows have {len(values):,} values "
            f"({listing(values.tolist())}). If they are classes, number them 1, 2, 3, ... or give --positive"
        )


def listing(items: list[Any], most: int = 10) -> str:
    shown = ", ".join(map(str, items[:most]))
    return f"{shown}, ..." if len(items) > most else shown
