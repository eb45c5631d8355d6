"""Sequential minimal optimisation: move the one or two β that break KKT the most, again and again."""

import math

import numpy as np
from scipy.linalg.blas import daxpy

from svmref.arithmetic.rationals import Array
from svmref.search.kernel_dual import KernelDual, greatest

PREFETCH = 8  # rows from each side that are computed along with a missing one, as a block costs little more


def smo(dual: KernelDual, tolerance: float) -> None:
    """At most as many steps as there are rows, in each group."""
    if len(dual.e):
        for group in dual.groups:
            _move_pairs(dual, group, tolerance)
    else:
        _move_singly(dual, tolerance)


def _move_pairs(dual: KernelDual, group: Array, tolerance: float) -> None:
    """Move β from the row j that most needs to fall to the row i that most needs to rise."""
    beta, low, high, g = dual.beta, dual.low, dual.high, dual.g
    # Added to g, these hide the rows that cannot rise, and those that cannot fall.
    can_rise = np.where(group & (beta < high), 0, -np.inf)
    can_fall = np.where(group & (beta > low), 0, np.inf)
    up, down = np.empty(dual.n), np.empty(dual.n)
    for _ in range(dual.n):
        i = int(np.add(g, can_rise, out=up).argmax())
        j = int(np.add(g, can_fall, out=down).argmin())
        slope = up.item(i) - down.item(j)
        if not slope > tolerance:
            return
        if not (dual.cached[i] and dual.cached[j]):
            dual.fetch(np.unique(np.r_[i, j, _next_missing(dual, up), _next_missing(dual, -down)]))

        row_i, row_j = dual.row(i), dual.row(j)
        curvature = row_i.item(i) + row_j.item(j) - 2 * row_i.item(j)
        room_i = high.item(i) - beta.item(i)
        room_j = beta.item(j) - low.item(j)
        step = min(room_i, room_j, slope / curvature if curvature > 0 else math.inf)
        beta[i] += step
        beta[j] -= step
        daxpy(row_i, g, a=-step)  # g −= step·row_i, in place
        daxpy(row_j, g, a=step)

        can_fall[i] = can_rise[j] = 0
        if step == room_i:
            beta[i], can_rise[i] = high[i], -np.inf
        if step == room_j:
            beta[j], can_fall[j] = low[j], np.inf


def _move_singly(dual: KernelDual, tolerance: float) -> None:
    """With no equality to keep, one β moves alone."""
    beta, low, high, g = dual.beta, dual.low, dual.high, dual.g
    for _ in range(dual.n):
        violations = np.maximum(g * (beta < high), -g * (beta > low))
        i = int(violations.argmax())
        if not violations.item(i) > tolerance / 2:
            return
        if not dual.cached[i]:
            dual.fetch(np.union1d([i], _next_missing(dual, violations)))

        row = dual.row(i)
        best = beta.item(i) + g.item(i) / max(row.item(i), 1e-300)
        value = min(max(best, low.item(i)), high.item(i))
        daxpy(row, g, a=beta.item(i) - value)
        beta[i] = value


def _next_missing(dual: KernelDual, urgency: Array) -> Array:
    """The rows that are not cached, and are likely to be chosen soon."""
    return greatest(np.where(dual.cached, -np.inf, urgency), PREFETCH, above=-np.inf)
