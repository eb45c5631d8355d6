"""Iterative refinement of a guess at α.

Doubles cannot tell apart rows that differ by a rounding error, or see an α that is 10⁻¹² of C. But the exact
face of a guess shows its errors exactly. The correction solves a problem of the same kind, in which those
errors are scaled up to size 1.
"""

from dataclasses import replace

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.search.basis import Guess
from svmref.search.estimate import estimate
from svmref.search.scaling import Scaled

MAX_STEP = 256.0  # how far a correction may move α, in units of its error
MAX_SLOPE = 1e4  # in units of the slopes' error; a steeper one holds its α at a bound just the same


class Refiner:
    """It keeps the two scales from round to round, since an error of one kind can hide behind the other."""

    def __init__(self, scaled: Scaled) -> None:
        self.floats, self.log_C = scaled.floats, scaled.log_C
        self.slope_error = 1.0  # the steepest slope that some held α could follow
        self.alpha_error = 0.0  # the most by which some α is out of bounds

    def correct(self, room: Array, slopes: Array, is_wrong: Array, stuck: bool) -> Guess:
        """From the face's distances to the bounds, its slopes, and which of those break KKT."""
        floats = self.floats
        self.slope_error = min(abs(slopes[is_wrong]).max(initial=0), 1) or self.slope_error
        self.alpha_error = max(-room.min(), 0) or self.alpha_error or room[0].max() or 1
        strength = self._penalty_strength(
            alpha_is_right=room.min() >= 0, slopes_are_right=not is_wrong.any(), stuck=stuck
        )

        # The new α is the correction plus `down`, so that its lower bound is 0 as usual.
        down, up = np.minimum(room / self.alpha_error, MAX_STEP)
        target = -(slopes / self.slope_error).clip(-MAX_SLOPE, MAX_SLOPE) + floats.softness / strength * down
        Q = floats.Q
        if Q is not None:
            Q = Q._replace(factor=Q.factor / strength)
            target += Q.times(down)
        correction = replace(
            floats,
            ridge=(floats.ridge * strength).clip(max=1e300),
            linear=-down @ floats.M,
            target=target,
            caps=np.maximum(down + up, 1e-30),
            softness=floats.softness / strength,
            Q=Q,
        )
        theta, alpha, _ = estimate(correction, hint=down)

        within_step = np.array([alpha, correction.caps - alpha])
        beyond_step = np.where([down < MAX_STEP, up < MAX_STEP], 0, room - MAX_STEP * self.alpha_error)
        depth = np.where(floats.softness, within_step[0] + beyond_step[0], within_step.min(0))
        return Guess(correction, theta, depth, room=within_step * self.alpha_error + beyond_step)

    def _penalty_strength(self, alpha_is_right: bool, slopes_are_right: bool, stuck: bool) -> float:
        """The factor on the penalty, once α and the slopes are measured in units of their errors."""
        floats = self.floats
        ridge = np.median(floats.ridge) if floats.Q is None else 1 / floats.Q.factor
        ridge = ridge or 1
        strength = np.exp2(self.log_C + np.log2(self.slope_error) - np.log2(self.alpha_error))

        # A penalty that is far too weak or too strong has no effect on the correction. If the last one
        # did not help, take the kind of error that now seems absent to be smaller, until the penalty counts.
        if stuck and not floats.has_l1_rows:
            if alpha_is_right and strength * ridge < 1e-3:
                self.alpha_error *= strength * ridge * 1e3
                strength = 1e-3 / ridge
            elif slopes_are_right and strength * ridge > 1:
                self.slope_error = self.slope_error / strength / ridge
                strength = 1 / ridge
        return float(np.clip(strength, 1e-10 / ridge, 1e300))
