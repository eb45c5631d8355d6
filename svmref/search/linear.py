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
STAGES = ((2.0, 2.0), (0.4, 0.3), (0.05, 0.0))
SAMPLE = 2000  # rows
MAX_DENSE = 7000  # the order of the largest matrix that an interior-point step may factor
CHEAP = 2e6  # rows × (columns + 30)², up to which an interior-point step is mostly overhead


def solve_linear(floats: FloatForm) -> Estimate:
    n, k = floats.M.shape
    if k == 0 or n * (k + 30) ** 2 < CHEAP or n <= min(2 * k, 500) or n <= min(k, 1500):
        return _solve_all(floats, None, 1.0)
    theta, typical = np.zeros(k), np.median(floats.ridge)
    for width, ridge in STAGES:
        log.info("search: rounding the hinge over %g", width)
        regularised = replace(floats, ridge=floats.ridge * max(1, ridge / typical)) if typical else floats
        size = max(SAMPLE, 20 * k)
        if width > 1 and floats.n_terms > 2 * size:  # the first stage need only be rough
            sample = _sample(regularised, size)
            theta, _, _ = newton(sample, rounded_hinge(sample, width), theta, width * 1e-3)
            continue
        theta, m, alpha = newton(regularised, rounded_hinge(floats, width), theta, width * 1e-3)
        distance = abs(m - floats.target)
        if typical >= ridge and np.count_nonzero(distance < width) * (k + 30) ** 2 < CHEAP:
            break
    if floats.softness.all():  # the squared hinge has no corner, and Newton's method ends by itself
        theta, m, alpha = newton(floats, rounded_hinge(floats, width), theta, 1e-20, steps=200)
        return Estimate(theta, alpha, True)
    return _solve_near_boundary(floats, theta, alpha, distance, width)


def _sample(floats: FloatForm, size: int) -> FloatForm:
    """Some of the rows of data, each weighing as much as those that it stands for."""
    chosen = np.sort(np.random.default_rng(0).choice(floats.n_terms, size, replace=False))
    part = floats.restrict(np.r_[chosen, floats.n_terms : len(floats.caps)], np.zeros(len(floats.caps)))
    part.caps[:size] *= floats.n_terms / size
    part.softness[:size] /= floats.n_terms / size
    return part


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
            return by_multipliers(floats, partial(rounded_hinge, floats), theta, alpha)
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
