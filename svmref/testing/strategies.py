"""Hypothesis strategies for small problems, rich in ties, whose numbers are all exactly doubles.

`separable`, `overlapping`, `degenerate` and `problems` take the same keywords: `max_rows`, `max_features`,
`weighted`, and any of Problem's `C`, `loss`, `penalty`, `intercept`, `intercept_scaling` and `kernel`, each
as a value or as a strategy. With `Precomputed()`, X is the Gram matrix of the rows that were drawn.
Failures shrink towards two rows, one feature, zeros, unit weights and C = 1.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.equations import kernels
from svmref.equations.lagrangian import expansion
from svmref.errors import BadInput
from svmref.form.kernels import Precomputed
from svmref.models.classification import Problem
from svmref.testing.extra import naming_the_extra

with naming_the_extra():
    from hypothesis import strategies as st

COSTS = st.sampled_from([1, 1 / 2, 2, 1 / 4, 3 / 4, 4, 1 / 16, 64])
WEIGHTS = st.sampled_from([1, 2, 0, 1 / 2, 3])
LABELS = st.sampled_from([1, -1])
HALF = Fraction(1, 2)

Rows: TypeAlias = list[tuple[list[float], int]]  # (x, y); the first is negative and the second positive


def separable(**options: Any) -> st.SearchStrategy[Problem]:
    """A plane separates the rows. It passes through the origin if the problem has no intercept."""
    return _problems(_separable_rows, **options)


def overlapping(**options: Any) -> st.SearchStrategy[Problem]:
    """No plane separates the rows, though a kernel's curved boundary may."""
    return _problems(_overlapping_rows, **options)


def degenerate(**options: Any) -> st.SearchStrategy[Problem]:
    """Repeated and contradictory rows, repeated and constant columns, and many rows on one boundary."""
    return _problems(_degenerate_rows, **options)


def problems(**options: Any) -> st.SearchStrategy[Problem]:
    """Any of the three kinds above. With C = math.inf, solving may raise NotSeparable."""
    return separable(**options) | degenerate(**options) | overlapping(**options)


@st.composite
def _problems(
    draw: st.DrawFn,
    /,
    draw_rows: Callable[[st.DrawFn, int, int, bool], Rows],
    max_rows: int = 8,
    max_features: int = 3,
    weighted: bool = False,
    **formulation: Any,
) -> Problem:
    if max_rows < 3 or max_features < 1:
        raise BadInput("max_rows must be at least 3, and max_features at least 1")
    model = {name: _value(draw, option) for name, option in {"C": COSTS, **formulation}.items()}
    rows = draw_rows(draw, max_rows, draw(st.integers(1, max_features)), model.get("intercept") == "none")
    # The first three rows are what makes a problem of its kind, so they never lose their weight.
    weights = [draw(WEIGHTS) if weighted else 1 for _ in rows]
    weights[:3] = [weight or 1 for weight in weights[:3]]
    order = np.roll(np.arange(len(rows)), draw(st.integers(0, len(rows) - 1)))
    X = np.array([x for x, _ in rows], dtype=float)[order]
    y = np.array([label for _, label in rows])[order]
    if isinstance(model.get("kernel"), Precomputed):
        X = kernels.linear(X, X)
    return Problem(X, y, sample_weight=np.array(weights)[order], **model)


def _value(draw: st.DrawFn, option: Any) -> Any:
    return draw(option) if isinstance(option, st.SearchStrategy) else option


def _points(d: int, reach: int) -> st.SearchStrategy[list[Any]]:
    return st.lists(st.integers(-reach, reach), min_size=d, max_size=d)


def _rows(draw: st.DrawFn, max_rows: int, d: int, reach: int) -> Rows:
    points = _points(d, reach)
    first = [(draw(points), -1), (draw(points), 1)]
    return first + draw(st.lists(st.tuples(points, LABELS), max_size=max_rows - 2))


def _separable_rows(draw: st.DrawFn, max_rows: int, d: int, through_origin: bool) -> Rows:
    w = [draw(LABELS), *draw(_points(d - 1, 2))]
    b = 0 if through_origin else draw(st.integers(-2, 2))
    rows = _rows(draw, max_rows, d, 3)
    for x, y in rows:  # slide each row along the first axis until its margin is at least 1
        x[0] += y * w[0] * max(0, 1 - y * (int(np.dot(w, x)) + b))
    return rows


def _overlapping_rows(draw: st.DrawFn, max_rows: int, d: int, through_origin: bool) -> Rows:
    rows = _rows(draw, max_rows - 1, d, 3)
    (negative, _), (positive, _) = rows[:2]
    beyond = [2 * n - p for n, p in zip(negative, positive, strict=True)]
    return [*rows[:2], (beyond, 1), *rows[2:]]  # the negative row is midway between two positive ones


def _degenerate_rows(draw: st.DrawFn, max_rows: int, d: int, through_origin: bool) -> Rows:
    rows = _rows(draw, max_rows, d, 1)
    for source, y in draw(st.lists(st.tuples(st.integers(0, 3), LABELS), max_size=max_rows - len(rows))):
        rows.append((rows[source % len(rows)][0], y))
    columns = draw(st.just(range(d)) | st.lists(st.integers(0, d), min_size=d, max_size=d))
    return [([[*x, 1][j] for j in columns], y) for x, y in rows]


class Planted(NamedTuple):
    """A problem that was built around an optimum, with no solver. Other b and α may be optimal too."""

    problem: Problem
    w: Array
    b: Fraction
    alpha: Array


def planted(**options: Any) -> st.SearchStrategy[Problem]:
    """The problems of `planted_optima`, without their answers."""
    return planted_optima(**options).map(lambda drawn: drawn.problem)


@st.composite
def planted_optima(
    draw: st.DrawFn,
    *,
    loss: Any = "hinge",
    penalty: Any = "l2",
    intercept: Any = "free",
    hard: Any = False,
    max_features: int = 3,
) -> Planted:
    """Linear problems with a known optimum, for either hinge. C and the number of rows follow from it.

    First come the (y, α, m) of the rows, then points with those margins, and last one point slides along
    its boundary until Σ αᵢyᵢxᵢ is what stationarity asks for.
    """
    loss, penalty, intercept, hard = (_value(draw, option) for option in (loss, penalty, intercept, hard))
    if loss not in ("hinge", "squared_hinge"):
        raise BadInput(f"loss is {loss!r}; an optimum can be planted for 'hinge' and 'squared_hinge' only")
    squared = loss == "squared_hinge" and not hard
    d = draw(st.integers(1, max_features))
    # With entries in {−1, 0, 1}, the gradient of either penalty at w is w, and likewise for a penalised b.
    w = np.array([Fraction(entry) for entry in [draw(LABELS), *draw(_points(d - 1, 1))]])
    reach = {"free": 3, "penalized": 1}.get(intercept, 0)
    b = Fraction(draw(st.integers(-reach, reach)))
    imbalance = b if intercept == "penalized" else Fraction(0)
    balance = None if intercept == "none" else imbalance
    rows = _planted_rows(draw, squared, hard, balance, w @ w + b * imbalance)
    y, alpha, m = (np.array([Fraction(entry) for entry in column]) for column in zip(*rows, strict=True))

    X = np.array([[0, *draw(_points(d - 1, 2))] for _ in rows], dtype=object)
    X[:, 0] = (y * m - b - X @ w) * w[0]
    k = max(range(len(rows)), key=lambda i: alpha[i] if alpha[i].numerator == 1 else 0)  # a power of two
    X[k] += y[k] * (w - expansion(X, y, alpha)) / alpha[k]

    scale = Fraction(2) ** (0 if intercept == "penalized" else draw(st.integers(-2, 2)))
    factor = scale**2 if penalty == "l2" else scale  # shrinking x is the same as raising C
    C = factor * HALF if squared else factor
    model = {"loss": loss, "penalty": penalty, "intercept": intercept}
    problem = Problem((X / scale).astype(float), y.astype(int), math.inf if hard else C, **model)
    return Planted(problem, w * scale, b, alpha * factor)


def _planted_rows(
    draw: st.DrawFn, squared: bool, hard: bool, balance: Fraction | None, total: Fraction
) -> list[tuple[Any, ...]]:
    """(y, α, m) that obey the case table, with Σ αy = balance and Σ αm = total. C is 1, or ½ if squared."""
    support: list[tuple[Any, Any]]
    if hard:
        support = [(Fraction(1, 16), 1), (Fraction(1, 32), 1)]  # too little to overshoot the total
    elif squared:
        support = [(1 - m, m) for m in (HALF, 0, -1)]
    else:
        support = [(HALF, 1), (1, 1), (1, HALF), (1, 0), (1, -HALF), (1, -2)]
    cases = st.sampled_from([support[0], (0, 2), (0, 1), *support[1:]])
    more = draw(st.lists(st.tuples(LABELS, cases), max_size=4))
    rows = [(y, *case) for y, case in [(-1, draw(st.sampled_from(support))), (1, draw(cases)), *more]]

    def filler(wanted: Fraction) -> tuple[Any, Any]:
        return (HALF, HALF) if squared else (min(1, wanted), 1)

    while balance is not None and (short := balance - sum(y * alpha for y, alpha, _ in rows)):
        rows.append((1 if short > 0 else -1, *filler(abs(short))))
    if balance is None and squared and sum(m == HALF for _, _, m in rows) % 2:
        rows.append((1, HALF, HALF))  # the pairs below change Σ αm by whole halves only
    while short := total - sum(alpha * m for _, alpha, m in rows):
        misclassified = (2, -1) if squared else (1, -1)
        case = filler(short / 2) if short > 0 else misclassified
        rows += [(-1, *case), (1, *case)]
    return rows
