"""Where the optimal b lie (S12), when the optimal w is known only approximately.

With w* fixed, the optimal b are those that minimise the objective, and they form an interval. Its ends never
rise when a score rises, and adding c to every score lowers them by c. So the two ends of the scores' balls
give bounds, and errors of at most r move the interval by at most r. Results are shifts δ, from b to b + δ.
"""

import bisect
import math

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.rationals import Array, Rationals
from svmref.form import Form

FIRST_BRACKET, LAST_BRACKET = 2.0**-20, 1e4  # the half-widths that are tried around b for a curved loss


def optimal_shifts(form: Form, z: Ball, distance: float, leeway: float = 0) -> tuple[Ball, Ball]:
    """The least and the greatest δ for which b + δ is optimal, where z holds the residuals of w* with b.

    `distance` is an Enclosure's. With `leeway`, the ends move out to take in every b that is best for some
    costs within that share of the Cᵣ: they jump when a Cᵣ moves by one ulp.
    """
    zero = Ball.of(0)
    if len(form.p) == 0:  # b is 0
        return zero, zero
    if form.penalised[0]:  # b/B is a weight, and is as near to the optimum's as the others
        near = zero.widened((Ball.of(distance) * form.B).hi)
        return near, near
    if len(form.p) > 1:  # the best b depends on the other free variables, and nothing here bounds those
        return zero.widened(math.inf), zero.widened(math.inf)
    if form.loss.smooth or form.loss.squared:
        near = _bracket(form, z.mid).widened(z.rad.max())
        return near, near

    kinks = -form.s * z  # the δ at which each residual is 0
    if form.loss.hard:  # then b is optimal wherever it is feasible
        floors, ceilings = kinks[form.s > 0], kinks[form.s < 0]
        least = Ball.between(floors.lo.max(), floors.hi.max())
        return least, Ball.between(ceilings.lo.min(), ceilings.hi.min())
    slopes = _HingeSlopes(form, leeway)
    least = Ball.between(slopes.first_not_falling(kinks.lo, 1), slopes.first_not_falling(kinks.hi, 1))
    greatest = -Ball.between(slopes.first_not_falling(-kinks.hi, -1), slopes.first_not_falling(-kinks.lo, -1))
    return least, greatest


class _HingeSlopes:
    """With the hinge, the objective is piecewise linear in b. Its slope rises by Cᵣ at the kink of term r."""

    def __init__(self, form: Form, leeway: float) -> None:
        integers = Rationals.join([form.C, form.p]).integers()
        integers = integers // math.gcd(*integers)
        if abs(integers).max() * len(integers) < 2**62:  # then numpy's own integers can hold the sums
            integers = integers.astype(np.int64)
        self.C, self.p, self.s, self.leeway = integers[:-1], int(integers[-1]), form.s, leeway

    def first_not_falling(self, kinks: Array, way: int) -> float:
        """The first kink after which the objective no longer falls, as b goes up (1) or down (−1)."""
        order = kinks.argsort()
        C, s = self.C[order], way * self.s[order]
        # After k kinks, the loss rises in those passed that have s < 0, and falls in the others with s > 0.
        rising = np.concatenate([[0], C * (s < 0)]).cumsum()
        passed = np.concatenate([[0], C * (s > 0)]).cumsum()
        top, bottom = self.leeway.as_integer_ratio()

        def not_falling(k: int) -> bool:
            falling = int(passed[-1] - passed[k])
            # way·p + (1 + leeway)·rising − (1 − leeway)·falling ≥ 0, in integers
            return bottom * way * self.p + (bottom + top) * int(rising[k]) >= (bottom - top) * falling

        k = bisect.bisect_left(range(len(kinks) + 1), True, key=not_falling)
        return float(np.concatenate([[-math.inf], kinks[order], [math.inf]])[k])


def _bracket(form: Form, z: Array) -> Ball:
    """A convex function that is higher at ±δ than at 0 has every minimum in between."""
    C = Ball.of(form.C)

    def objective(shift: float) -> Ball:
        loss = form.loss.value(Ball.of(z) + form.s * shift)
        return Ball.of(C @ loss + Ball.of(shift) * form.p[0])

    at_zero, shift = objective(0.0).hi, FIRST_BRACKET
    while not (objective(-shift).lo > at_zero and objective(shift).lo > at_zero):
        if shift >= LAST_BRACKET:
            return Ball(np.float64(0), math.inf)
        shift *= 8
    return Ball(np.float64(0), shift)
