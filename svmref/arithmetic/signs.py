"""Exact signs at nearly the speed of floating point: long integers are used only where a ball holds 0."""

from collections.abc import Callable

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.rationals import Array, Rationals

CLEARANCE = 16  # radii from 0. One would settle the sign; this leaves a correct digit too


def with_exact_signs(ball: Ball, exact: Callable[[Array], Rationals]) -> Array:
    """Doubles near the values in the ball, with exactly their signs. `exact` gives those at some indices."""
    values = ball.mid.copy()
    settled = abs(values) > CLEARANCE * ball.rad
    unsettled = np.flatnonzero(~settled)
    if len(unsettled):
        values[unsettled] = exact(unsettled).signed_floats()
    return values
