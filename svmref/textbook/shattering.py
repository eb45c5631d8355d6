"""Dichotomies under a required margin, decided exactly (V1 to V4), and the VC bound (V5).

A margin ρ is the distance from the plane to the nearest point. It is given as ρ², which keeps √3/2 exact.
"""

import math
from fractions import Fraction
from numbers import Integral
from typing import Any

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.numbers import to_fraction
from svmref.equations import geometry
from svmref.errors import BadInput, NotSeparable
from svmref.inputs import as_labels, as_matrix
from svmref.models.classification import Problem
from svmref.solver import solve
from svmref.textbook.values import limit, table

MAX_POINTS = 10


@with_standard_floats
def widest_squared_margin(X: Any, y: Any) -> Fraction | float:
    """ρ² of the best separator: 0 if there is none, and math.inf if all the labels are the same."""
    rows = as_matrix(X)
    if len(as_labels(y, len(rows))[0]) == 1:
        return math.inf  # a plane can be as far away as we like
    try:
        return Fraction(geometry.squared_margin(solve(Problem(rows, y, math.inf), exact=True).w))
    except NotSeparable:
        return Fraction(0)


@with_standard_floats
def dichotomies(X: Any, *, squared_margin: Any = 0) -> list[tuple[int, ...]]:
    """Every labelling by ±1 that some plane separates with at least this margin, in sorted order.

    >>> dichotomies([0, 1, 3], squared_margin=1)
    [(-1, -1, -1), (-1, -1, 1), (1, 1, -1), (1, 1, 1)]
    """
    rows = table(X)
    required = _nonnegative(squared_margin, "squared_margin")
    limit(len(rows), MAX_POINTS, "points to label in every way")
    found: list[tuple[int, ...]] = [(1,)]  # flipping every label keeps the margin, so the first can be +1
    for n in range(2, len(rows) + 1):  # another point never widens a margin, so only successes are extended
        margins = {(*y, s): widest_squared_margin(rows[:n], [*y, s]) for y in found for s in (-1, 1)}
        found = [y for y, widest in margins.items() if widest > 0 and widest >= required]
    return sorted(found + [tuple(-label for label in y) for y in found])


def shatters(X: Any, *, squared_margin: Any = 0) -> bool:
    """Whether all 2ᴺ labellings are dichotomies."""
    found = dichotomies(X, squared_margin=squared_margin)
    return bool(len(found) == 2 ** len(found[0]))


@with_standard_floats
def vc_bound(dimension: int, *, squared_radius: Any, squared_margin: Any) -> int:
    """min(⌈R²/ρ²⌉, d) + 1: no more points of a ball can be shattered with this margin. Cited, not proved."""
    if not isinstance(dimension, Integral) or dimension < 0:
        raise BadInput(f"dimension is {dimension!r}; it must be a whole number, and not negative")
    radius = _nonnegative(squared_radius, "squared_radius")
    margin = _nonnegative(squared_margin, "squared_margin")
    return int(min(math.ceil(radius / margin), dimension) if margin else dimension) + 1


def _nonnegative(value: Any, name: str) -> Fraction:
    if (number := to_fraction(value, name)) < 0:
        raise BadInput(f"{name} is {float(number):g}; it must not be negative")
    return number
