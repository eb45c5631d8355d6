"""Solve a kernel FloatForm a block of rows at a time, so that the kernel matrix is never held whole (D12)."""

import logging

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.search.float_form import Estimate, FloatForm, factor
from svmref.search.interior_point import interior_point

log = logging.getLogger("svmref")

MIN_NEW_ROWS = 192  # the least number that a block takes from the bounds
MAX_BLOCK = 8500  # three such matrices take under 2 GB
TOLERANCE = 1e-12  # of the duality gap, over Σα


def solve_by_blocks(floats: FloatForm, alpha: Array | None = None) -> Estimate:
    """Optimise over the free rows and those that break KKT most, for as long as the gap shrinks."""
    n = floats.n_terms
    alpha = np.zeros(n) if alpha is None else alpha.clip(0, floats.caps)
    theta = np.zeros(len(floats.ridge))
    products = floats.Q.times(alpha)

    def slopes() -> Array:
        return products + floats.M @ theta + floats.softness * alpha - floats.target

    best = Estimate(theta, alpha, False)
    gap = best_gap = gap_to_halve = np.inf
    stalls = 0
    while gap > TOLERANCE and stalls < 30 + n // 20:
        is_small = n <= 2 * MIN_NEW_ROWS
        rows = np.arange(n) if is_small else _block(floats, alpha, slopes())
        part = floats.restrict(rows, alpha)
        part.Q = floats.Q.block(rows)
        part.target = part.target - products[rows] + part.Q @ alpha[rows]
        part.tolerance = 1e-7 if 1e-2 < gap < np.inf else 1e-14
        found = None if is_small else _by_pivoting(part, theta, alpha[rows])
        theta, moved, _ = found or interior_point(part, theta)

        change = np.zeros(n)
        change[rows] = moved - alpha[rows]
        alpha[rows] = moved
        if len(rows) == n:
            return Estimate(theta, alpha, True)
        products += floats.Q.times(change)
        gap = _gap(floats, alpha, slopes())
        log.info("search: a block of %d rows leaves a gap of %.0e", len(rows), gap)

        if gap < best_gap:
            best, best_gap = Estimate(theta, alpha.copy(), True), gap
        if gap < gap_to_halve / 2:
            gap_to_halve, stalls = gap, 0
        elif 1e-8 < gap < 1e6 and len(rows) < MAX_BLOCK:
            stalls += 1
        else:  # give up sooner where doubles have little more to give, or where a round is slow
            stalls += 1 + n // 80
    return best


def _gap(floats: FloatForm, alpha: Array, slopes: Array) -> float:
    room = np.minimum(floats.caps - alpha, 2 * alpha.max())
    return float((alpha @ np.maximum(slopes, 0) + room @ np.maximum(-slopes, 0)) / alpha.sum())


def _block(floats: FloatForm, alpha: Array, slopes: Array) -> Array:
    """Besides the free rows, those in which αs most needs to rise and to fall, since (7) needs both."""
    s = floats.M[:, 0] if len(floats.ridge) else np.ones(floats.n_terms)
    chosen = (alpha > 0) & (alpha < floats.caps)
    n_free = int(chosen.sum())
    if n_free > MAX_BLOCK - MIN_NEW_ROWS:
        chosen[:] = False
        count = MAX_BLOCK // 2
    else:
        count = min(max(MIN_NEW_ROWS, n_free), MAX_BLOCK - n_free) // 2
    for way in (s, -s):
        has_room = np.where(way > 0, alpha < floats.caps, alpha > 0)
        candidates = np.flatnonzero(has_room & ~chosen)
        rates = (way * slopes)[candidates]
        wanted = min(count, np.count_nonzero(rates < 0) + MIN_NEW_ROWS // 2)
        chosen[candidates[rates.argsort()[:wanted]]] = True
    return np.flatnonzero(chosen)


def _by_pivoting(floats: FloatForm, theta: Array, alpha: Array) -> Estimate | None:
    """Guess which rows are free, solve for them, and guess again. It is quick when it settles, if it does."""
    M, Q, caps, softness = floats.M, floats.Q, floats.caps, floats.softness

    def descent() -> Array:
        return floats.target - Q @ alpha - softness * alpha - M @ theta

    free, last_changes = np.zeros(floats.n_terms, dtype=bool), 2 * floats.n_terms
    while True:
        unconstrained = alpha + descent() / (Q.diagonal() + softness)  # the best value of each α alone
        if free.any() and abs(unconstrained.clip(0, caps) - alpha).max() < 1e-12 * alpha.max():
            return Estimate(theta, alpha.clip(0, caps), True)
        inside = (unconstrained > 0) & (unconstrained < caps)
        changes = int((inside != free).sum())
        if changes >= last_changes or not inside.any():
            return None
        free, last_changes = inside, changes
        alpha = np.where(free, alpha, unconstrained.clip(0, caps))

        # Newton's equations in the free α and θ, with α eliminated first.
        shortfall, border = descent()[free], M[free]
        H = Q[free].compress(free, 1)
        H.flat[:: len(H) + 1] += softness[free] + 1e-13 * H.diagonal()  # repeated rows make it singular
        divide = factor(H)
        divided = divide(border) if len(theta) else border
        right = shortfall @ divided + alpha @ M + floats.linear - floats.ridge * theta
        step = factor(border.T @ divided + np.diag(floats.ridge))(right)
        theta = theta + step
        alpha[free] += divide(shortfall - border @ step)
