"""The rule's second test: |f − f*| ≤ rtol·max(1, |f*|) in every row, for some optimal b."""

from dataclasses import dataclass, replace

import numpy as np

from svmref.arithmetic.balls import SAFE, Ball, U
from svmref.arithmetic.rationals import Array
from svmref.proof.scales import Range


@dataclass(frozen=True)
class Decisions:
    """The optimum's decision values are f* = reference + δ, for any shift δ from `least` to `greatest`."""

    f: Ball  # the solver's
    reference: Ball
    change: Ball  # f − reference, which is known better than either
    least: Ball
    greatest: Ball

    def widened(self, rounding: Array) -> "Decisions":
        return replace(self, f=self.f.widened(rounding), change=self.change.widened(rounding))

    def within(self, rtol: float) -> bool | None:
        """Whether the test holds. Each row allows an interval of δ, and all must meet the optimal one."""
        floors = self.change - _room_above(-self.f, rtol)
        ceilings = self.change + _room_above(self.f, rtol)
        low, high = floors.hi.max(), ceilings.lo.min()
        if low <= high and self.least.hi <= high and low <= self.greatest.lo:
            return True
        if max(floors.lo.max(), self.least.lo) > min(ceilings.hi.min(), self.greatest.hi):
            return False
        return None

    def beyond_any_b(self, rtol: float) -> bool:
        """Whether it is proven to fail however f is shifted: two rows' errors are too far apart."""
        allowed = rtol * np.maximum(1, abs(self.reference + self._every_shift).hi) * SAFE
        return bool((self.change - allowed).lo.max() > (self.change + allowed).hi.min())

    def errors(self, rtol: float) -> tuple[Range, tuple[int, int]]:
        """Bounds on the worst |f − f*|/max(1, |f*|), and on the number of predictions that differ.

        Both depend on the optimal b, and the least is meant. So the lower bounds hold for every optimal b,
        and the upper ones for one that is near the solver's.
        """
        wanted, least, greatest = best_shift(self.change, self.reference, rtol), self.least, self.greatest
        one_shift = Ball.between(
            np.clip(wanted, least.lo, greatest.lo), np.clip(wanted, least.hi, greatest.hi)
        )
        at_one, at_every = self.reference + one_shift, self.reference + self._every_shift
        lows = abs(self.change - self._every_shift).lo / np.maximum(1, abs(at_every).hi)
        highs = abs(self.change - one_shift).hi / np.maximum(1, abs(at_one).lo)
        error = float(np.fmax(lows, 0).max() / SAFE), float(np.fmin(highs.max() * SAFE, np.inf))

        positive, negative = self.f.lo >= 0, self.f.hi < 0
        differ = (positive & (at_every.hi < 0)) | (negative & (at_every.lo >= 0))
        agree = (positive & (at_one.lo >= 0)) | (negative & (at_one.hi < 0))
        return error, (int(differ.sum()), int((~agree).sum()))

    @property
    def _every_shift(self) -> Ball:
        return Ball.between(self.least.lo, self.greatest.hi)


def best_shift(errors: Ball, reference: Ball, rtol: float) -> float:
    """About the shift that leaves every error furthest within its allowance. No proof rests on it."""
    scale = np.maximum(1, abs(reference.mid))

    def middle(tolerance: float) -> float:
        return float((errors.mid - tolerance * scale).max() / 2 + (errors.mid + tolerance * scale).min() / 2)

    shift = middle(rtol)
    worst = (abs(errors.mid - shift) / scale).max()
    if worst < rtol:  # there is room, so aim for less than rtol
        shift = middle(min(worst, np.ptp(errors.mid) / 2))
    return float(np.nan_to_num(shift))


def _room_above(f: Ball, rtol: float) -> Ball:
    """How far f* may lie above f: solve f* − f ≤ rtol·max(1, |f*|) for f*, with 0 < rtol < 1.

    The limit is the greatest of f + rtol, f/(1 − rtol) and f/(1 + rtol). For the room below, negate f.
    The radius covers the roundings here, at most four, and f's own radius times the steepest slope.
    """
    room = rtol * np.maximum(1, np.maximum(f.mid / (1 - rtol), -f.mid / (1 + rtol)))
    return Ball(room, (4 * U * room + f.rad * rtol / (1 - rtol)) * SAFE)
