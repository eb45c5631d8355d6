"""Solve a linear FloatForm: find the rows near the boundary cheaply, and then solve for those alone."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.search.float_form import Estimate, FloatForm
from svmref.search.interior_point import interior_point
from svmref.search.newton import by_multipliers, newton, rounded_hinge

log = logging.getLogger("svmref")

# The width over which the hinge's corner is rounded, and the least ridge: Newton crawls under a weak one.
FIRST_STAGE = (2.0, 2.0)
LATER_STAGES = ((0.4, 0.3), (0.05, 0.0))
SAMPLE = 2000  # rows
MAX_DENSE = 7000  # the order of the largest matrix that an interior-point step may factor
CHEAP = 2e6  # rows × (columns + 30)², up to which an interior-point step is mostly overhead


def solve_linear(floats: FloatForm) -> Estimate:
    n, k = floats.M.shape
    if k == 0 or n * (k + 30) ** 2 < CHEAP or n <= min(2 * k, 500) or n <= min(k, 1500):
        return _solve_all(floats, None, 1.0)
    if floats.has_l1_rows and floats.softness.any():  # all of the support would count as near
        return by_multipliers(floats, partial(rounded_hinge, floats))

    width, ridge = FIRST_STAGE
    log.info("search: a rough start")
    rough = _sample(_with_least_ridge(floats, ridge))
    theta, _, alpha = newton(rough, rounded_hinge(rough, width), np.zeros(k), width * 1e-3)
    if floats.softness.all():
        return _solve_squared(floats, theta, alpha)

    for width, ridge in LATER_STAGES:
        log.info("search: rounding the hinge over %g", width)
        regularised = _with_least_ridge(floats, ridge)
        theta, m, alpha = newton(regularised, rounded_hinge(floats, width), theta, width * 1e-3)
        distance = abs(m - floats.target)
        if regularised is floats and np.count_nonzero(distance < width) * (k + 30) ** 2 < CHEAP:
            break
    return _solve_near_boundary(floats, theta, alpha, distance, width)


def _solve_squared(floats: FloatForm, theta: Array, alpha: Array) -> Estimate:
    """With no corner, Newton's method ends by itself. The ridge is lowered in steps while it holds θ back."""
    derivatives = rounded_hinge(floats, 0)
    ridge = _with_least_ridge(floats, FIRST_STAGE[1]).ridge
    for least in 0.1 ** np.arange(1, 13):
        regularised = _with_least_ridge(floats, least)
        if regularised is floats or ridge @ theta**2 < 0.05 * alpha.sum():
            break
        theta, _, alpha = newton(regularised, derivatives, theta, 1e-4)
        ridge = regularised.ridge
    theta, _, alpha = newton(floats, derivatives, theta, 1e-20, steps=200)
    return Estimate(theta, alpha, True)


def _sample(floats: FloatForm) -> FloatForm:
    """For a rough start: some of the rows, each weighing as much as those that it stands for. Of few, all."""
    n, size = floats.n_terms, max(SAMPLE, 20 * len(floats.ridge))
    if n <= 2 * size:
        return floats
    chosen = np.sort(np.random.default_rng(0).choice(n, size, replace=False))
    part = floats.restrict(np.r_[chosen, n : len(floats.caps)], np.zeros(len(floats.caps)))
    part.caps[:size] *= n / size
    part.softness[:size] /= n / size
    return part


def _with_least_ridge(floats: FloatForm, least: float) -> FloatForm:
    typical = np.median(floats.ridge)
    return replace(floats, ridge=floats.ridge * (least / typical)) if 0 < typical < least else floats


def _solve_near_boundary(
    floats: FloatForm, theta: Array, alpha: Array, distance: Array, width: float
) -> Estimate:
    """Hold the far rows at their bounds, solve for the near ones, and let in those that this proves wrong."""
    n, k = floats.M.shape
    found = Estimate(theta, alpha, False)
    near = (distance < 1.2 * width) | ((alpha > 0) & (alpha < floats.caps))
    near[distance.argmin()] = True
    for _ in range(20):
        rows = np.flatnonzero(near)
        wrong = ~near
        if min(len(rows), k) > MAX_DENSE:
            return by_multipliers(floats, partial(rounded_hinge, floats), Estimate(theta, alpha, False))
        log.info("search: %d rows near the boundary", len(rows))
        part = _solve_all(floats.restrict(rows, alpha), theta, min(width, 1))
        if part.converged or len(rows) == n:
            found = Estimate(part.theta, alpha.copy(), part.converged)
            found.alpha[rows] = part.alpha
            z = floats.M @ part.theta - floats.target
            wrong &= np.where(alpha > 0, z > -1e-9, z < 1e-9)
            if not wrong.any():
                break
        if not part.converged or wrong.sum() > len(rows):  # a wild miss says little about which rows matter
            width = 3 * width if width < 1.3 else np.inf
            wrong = distance <= max(width, np.sort(distance)[min(len(rows) + k, n - 1)])
        near |= wrong
    return found


def _solve_all(floats: FloatForm, theta: Array | None, spread: float) -> Estimate:
    n, k = floats.M.shape
    if k <= n or not floats.ridge.any():
        return interior_point(floats, theta, spread)
    free, alpha, converged = interior_point(floats.in_dual_form())
    theta = (alpha @ floats.M + floats.linear) / np.where(floats.ridge, floats.ridge, 1)
    theta[floats.ridge == 0] = free
    return Estimate(theta, alpha, converged)
