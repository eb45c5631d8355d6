"""A primal point and multipliers near the optimum, chosen so that the bounds that they prove are narrow."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.rationals import Array, Rationals
from svmref.exact.start import feasible
from svmref.form import Form, Multipliers
from svmref.proof.duality import DualityGap, Enclosure
from svmref.proof.intercept import optimal_shifts
from svmref.search.estimate import estimate
from svmref.search.scaling import scale

HUGE_RIDGE = 1e30  # under which a weight is too small for the search to find


class Point(NamedTuple):
    w: Rationals
    u: Rationals
    alpha: Rationals  # feasible


@np.errstate(all="ignore")
def near_optimum(form: Form, hint: Array | None = None) -> Point:
    """A kernel's search starts from the multipliers `hint`."""
    np.empty(2**21)  # once it has freed a large block, glibc keeps smaller ones and need not clear them again
    scaled = scale(form, basis_only=False)
    unit = np.exp2(scaled.log_C)
    theta, found, _ = estimate(scaled.floats, form.loss, None if hint is None else hint / unit)

    # α is taken as a share of each C, so that one at its cap is exactly there.
    shares = _finite(found[: len(form)] / scaled.costs * (unit if form.loss.hard else 1))
    alpha = _fixed_point(shares) * (1 if form.loss.hard else form.C)
    depth = np.minimum(shares, 1 - shares) if form.loss.capped else shares
    alpha = feasible(form, alpha, first=(-depth).argsort()[: np.count_nonzero(depth)])

    # If the search had a greater C than the true one, w is smaller in proportion.
    shrink = 1 if form.loss.hard else np.exp2(scaled.log_true_C - scaled.log_C)
    values = Rationals.of(_finite(theta / scaled.sizes * shrink))
    d = len(scaled.columns)
    u = values[d:]
    if form.features.kernel is not None:
        return Point(form.expansion(np.arange(len(form)), alpha), u, alpha)
    w = Rationals.zeros(form.features.X.shape[1]).put(scaled.columns, values[:d])
    too_small = scaled.columns[scaled.floats.ridge[:d] > HUGE_RIDGE]
    if len(too_small):
        w = w.put(too_small, Multipliers(form, alpha).v[too_small])
    return Point(w, form.with_intercept(u, form.intercept(u) - w[scaled.columns] @ scaled.centre), alpha)


@np.errstate(all="ignore")
def centred(gap: DualityGap, u: Rationals) -> Rationals:
    """For the hinge: u with its b in the middle of those that are best for this w, if doubles can tell."""
    form = gap.form
    if form.loss.smooth or not form.loss.capped or form.penalised.tolist() != [False]:
        return u
    least, greatest = optimal_shifts(form, gap.residuals(u), distance=0)
    middle = (least + greatest) / 2
    return u + Fraction(middle.mid) if middle.rad < abs(middle.mid) < np.inf else u


@np.errstate(all="ignore")
def best_enclosure(gap: DualityGap, u: Rationals) -> Enclosure:
    """At a large C, it pays to stretch the point until rounding leaves no term inside its boundary."""
    plain = gap.enclosure(u)
    if plain.tight or gap.form.loss.smooth:
        return plain
    shortfalls = -plain.z.lo
    limit = 1 if gap.form.loss.hard else 1e-3  # a greater shortfall is no matter of rounding
    shortfall = Fraction(shortfalls[shortfalls < limit].max(initial=0))
    stretch = 1 / (1 - shortfall) + shortfall / 64
    if isinstance(gap.scores, Ball):
        stretch += Fraction(1, 2**48)  # for the rounding of the stretch itself
    return min(plain, gap.enclosure(u, stretch), key=lambda enclosure: enclosure.upper)


def _finite(values: Array) -> Array:
    return np.nan_to_num(values, posinf=0, neginf=0)


def _fixed_point(shares: Array) -> Rationals:
    """To 62 bits of the greatest: the full exponent range would make every numerator long."""
    bits = 62 - int(np.frexp(shares.max())[1])
    return Rationals.of(np.ldexp(shares, bits).astype(np.int64)) / Fraction(2) ** bits
