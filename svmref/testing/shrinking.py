"""From a failure to the simplest problem found that fails in the same way."""

import time
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import numpy as np

from svmref.errors import BadInput, NotConvex
from svmref.testing.cases import Case, Statement
from svmref.testing.outcome import Outcome
from svmref.testing.runner import Runner


def shrunk(runner: Runner, failure: Outcome, seconds: float) -> Outcome:
    """Unless the time runs out, no one row or column can be dropped from it, nor one number simplified."""
    deadline = time.monotonic() + seconds
    tried = set()

    def simpler_failures(than: Statement) -> Iterator[Outcome]:
        for change in takewhile(lambda _: time.monotonic() < deadline, _simpler(than)):
            case = Case("minimal", than | change)
            if (key := repr(case.statement)) not in tried and _well_posed(case):
                tried.add(key)
                if (outcome := runner.run(case, diagnose=False)).kind == failure.kind:
                    yield outcome

    while simpler := next(simpler_failures(failure.case.statement), None):
        failure = simpler
    diagnosed = runner.run(failure.case) if failure.kind == "wrong" else failure
    return diagnosed if diagnosed.kind == failure.kind else failure


def _well_posed(case: Case) -> bool:
    try:
        problem = case.problem
        return problem.convexity is None or not problem.repair
    except (BadInput, NotConvex):
        return False


def _simpler(statement: Statement) -> Iterator[dict[str, Any]]:
    """Changes that make the problem smaller or plainer, the largest changes first."""
    X, y, weights = (np.array(statement[name]) for name in ("X", "y", "sample_weight"))
    square = statement["kernel"] == "precomputed"
    for keep in _subsets(len(y)):
        rows = X[keep][:, keep] if square else X[keep]
        yield {"X": rows.tolist(), "y": y[keep].tolist(), "sample_weight": weights[keep].tolist()}
    if not square:
        for keep in _subsets(X.shape[1]):
            yield {"X": X[:, keep].tolist()}
    for C in _plainer(statement["C"] or 1, 1):
        yield {"C": C}
    for name, values, aim in ("X", X, 0), ("sample_weight", weights, 1):
        if _complexity(halved := np.trunc(values / 2) + 0.0, aim) < _complexity(values, aim):
            yield {name: halved.tolist()}
        for place in np.ndindex(values.shape):
            for number in _plainer(float(values[place]), aim):
                changed = values.copy()
                changed[place] = number
                yield {name: changed.tolist()}
    if square:
        return
    for j in range(X.shape[1]):  # an offset can only go from all the rows at once
        least = float(min(X[:, j], key=abs))
        for number in _plainer(least, 0):
            column = X[:, j] - least + number
            if _complexity(column, 0) < _complexity(X[:, j], 0):
                yield {"X": np.where(np.arange(X.shape[1]) == j, column[:, None], X).tolist()}


def _subsets(n: int) -> Iterator[Any]:
    """Masks that leave out a half, a quarter, and so on down to one."""
    length = n
    while length := length // 2:
        for start in range(0, n, length):
            yield np.arange(n) // length != start // length


def _plainer(value: float, aim: int) -> list[float]:
    near = [aim, round(value), int(value / 2), abs(value), value * 2, round(value * 4) / 4]
    return [float(number) for number in near if _complexity(number, aim) < _complexity(value, aim)]


def _complexity(values: Any, aim: int) -> tuple[int, int]:
    """Every change lowers this for what it touches, so that shrinking ends."""
    ratios = [value.as_integer_ratio() for value in np.ravel(values).astype(float).tolist() if value != aim]
    return sum(q - 1 for _, q in ratios), sum(2 * abs(p) + (2 if p < 0 else 1) for p, _ in ratios)
