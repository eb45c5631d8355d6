"""Distance to a plane, its margin and its canonical scale (H3 to H5), and the four-point example (H10)."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.numbers import to_float, to_fraction
from svmref.arithmetic.rationals import Array
from svmref.equations import geometry
from svmref.errors import BadInput
from svmref.models.classification import Problem
from svmref.textbook.values import data, rational_root, table, vector

TOY = (((0, 0), (2, 2), (2, 0), (3, 0)), (-1, -1, 1, 1))  # X and y


class Plane(NamedTuple):
    """w·x + b = 0."""

    w: Array
    b: Fraction


@with_standard_floats
def distances(X: Any, w: Any, b: Any) -> Array:
    """|f(x)|/‖w‖ for each row: a Fraction where that is rational, and a float where it is not.

    >>> distances([[0, 0], [3, 1]], [3, 4], -3).tolist()
    [Fraction(3, 5), Fraction(2, 1)]
    """
    rows = table(X)
    normal = vector(w, "w", rows.shape[1])
    if not normal.any():
        raise BadInput("w is zero, so there is no plane to measure a distance from")
    squares = geometry.squared_distances(rows, normal, to_fraction(b, "b"))
    return np.array([_square_root(square) for square in squares], dtype=object)


@with_standard_floats
def margin(X: Any, y: Any, w: Any, b: Any) -> Fraction | float:
    """From a separating plane to the nearest row, 1/‖w‖ on the canonical scale: half the band's width."""
    return _square_root(geometry.squared_margin(canonical(X, y, w, b).w))


@with_standard_floats
def canonical(X: Any, y: Any, w: Any, b: Any) -> Plane:
    """The same separating plane, scaled so that min mᵢ = 1.

    >>> canonical(*TOY, w=[3, -3], b=-3)
    Plane(w=array([Fraction(1, 1), Fraction(-1, 1)], dtype=object), b=Fraction(-1, 1))
    """
    rows, signs = data(Problem(X, y))
    w, b = vector(w, "w", rows.shape[1]), to_fraction(b, "b")
    m = geometry.margins(rows, signs, w, b)
    if (least := m.min()) <= 0:
        raise BadInput(
            f"the plane does not separate the data: row {m.argmin()} has y·f(x) = {to_float(least):g}"
        )
    return Plane(w / least, b / least)


def _square_root(x: Fraction) -> Fraction | float:
    if (root := rational_root(x, 2)) is not None:
        return root
    top, bottom = x.as_integer_ratio()  # x can be beyond a double when its root is not
    return to_float(Fraction(math.isqrt(top * bottom << 128), bottom << 64))
