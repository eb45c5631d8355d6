"""Whether a model's own predictions follow from its machines' decision values. Ties may go either way."""

from typing import Any

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.rationals import Array
from svmref.formats.model import Classifier


def vote_faults(model: Classifier, values: list[Ball], rows: Array, labels: list[Any]) -> list[str]:
    """`values` holds each machine's f on those rows, and `labels` the data's classes in rising order."""
    assert model.predict and model.classes
    classes = list(model.classes)
    predicted = model.predict(rows).tolist()
    can_win = _possible_winners(model, values)

    def wrong(names: list[Any]) -> list[int]:
        """The rows whose prediction cannot have won, if the model called its classes by these names."""
        names = names[: len(classes)]
        return [i for i, c in enumerate(predicted) if c not in names or not can_win[names.index(c), i]]

    if not (found := wrong(classes)):
        return []
    i = found[0]
    fault = (
        f"its predictions do not follow from its coefficients in {len(found)} of {len(rows)} rows: "
        f"row {rows[i]} gets {predicted[i]!r} for {classes[can_win[:, i].argmax()]!r}"
    )
    if len(labels) > len(classes) and not wrong(labels):
        fault += "; a class with no weight was dropped, and the labels after it have shifted"
    return [fault]


@np.errstate(all="ignore")
def _possible_winners(model: Classifier, values: list[Ball]) -> Array:
    """A class's score is its number of wins, or against the rest its own f."""
    least, most = np.zeros((2, len(model.classes or ()), len(values[0].mid)))
    for machine, f in zip(model.machines, values, strict=True):
        if machine.negative is None:
            least[machine.positive], most[machine.positive] = f.lo, f.hi
            continue
        for side, g in (machine.positive, f), (machine.negative, -f):
            least[side] += g.lo > 0
            most[side] += g.hi >= 0
    return most >= least.max(0)
