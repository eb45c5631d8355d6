"""Newton's method on the primal, for smooth losses and for the hinge with its corner rounded off."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.search.float_form import MAX_ORDER, Estimate, FloatForm, factor, gram

log = logging.getLogger("svmref")

STALE = 0.1  # the share of its curvature by which a row's part of the Hessian may be out of date
MAX_DENSE_ORDER = 5000  # of a Hessian that is factored after all, if conjugate gradients are slow on it

Derivatives: TypeAlias = Callable[[Array], tuple[Array, Array]]  # Mθ ↦ α = −derivative, and the curvature


def rounded_hinge(floats: FloatForm, width: float, centre: Array | None = None) -> Derivatives:
    """The hinges, with α spread over `width` of margin, and equal to `centre` on the boundary."""
    spread = np.where(floats.softness, 0, width / floats.caps)
    rate = 1 / (floats.softness + spread)
    offset = (floats.target + spread * (floats.caps / 2 if centre is None else centre)) * rate

    def derivatives(m: Array) -> tuple[Array, Array]:
        raw = offset - rate * m
        alpha = np.minimum(np.maximum(raw, 0), floats.caps)
        return alpha, rate * (alpha == raw)  # there is no curvature at a bound

    return derivatives


def newton(
    floats: FloatForm, derivatives: Derivatives, theta: Array, tolerance: float, steps: int = 50
) -> tuple[Array, Array, Array]:
    """θ, Mθ and α, once a step promises a decrease below `tolerance` × Σα."""
    M, ridge, hessian = floats.M, floats.ridge, Hessian(floats)
    transposed = M.T if hasattr(M, "nnz") else None  # scipy would build it at every step
    m = M @ theta
    alpha, curvature = derivatives(m)
    for _ in range(steps):
        v = alpha @ M if transposed is None else transposed @ alpha
        descent = v + floats.linear - ridge * theta
        direction = hessian.solve(curvature, descent)
        decrement, size = direction @ descent, alpha.sum()  # twice the decrease that the step promises
        if not decrement > 0:
            break

        # The line search is Newton's method again, on the slope along the line, kept within a bracket.
        change = M @ direction
        penalty_slope = (ridge * theta - floats.linear) @ direction
        penalty_curvature = ridge @ direction**2
        low, high, trial = 0.0, np.inf, 1.0
        for _ in range(40):
            step = trial
            alpha, curvature = derivatives(m + step * change)
            slope = penalty_slope + step * penalty_curvature - alpha @ change
            if abs(slope) <= decrement / 4 or decrement < 1e-24 * size:
                break
            if slope < 0:
                low = step
            else:
                high = step
            trial = step - slope / (penalty_curvature + (curvature * change) @ change)
            if not low < trial < min(high, 100 * step):
                trial = _within(low, high)

        theta = theta + step * direction
        m = m + step * change
        if decrement * min(step, 1) <= tolerance * alpha.sum():
            break
    return theta, m, alpha


def _within(low: float, high: float) -> float:
    """A step inside the bracket, which may be open at either end."""
    if low == 0:
        return high / 4
    return low * 4 if high == np.inf else (low + high) / 2


def by_multipliers(
    floats: FloatForm, rounded: Callable[[float, Array], Derivatives], start: Estimate | None = None
) -> Estimate:
    """The proximal method of multipliers: centre the rounded corners on the last α, until α stops moving.

    L1 has no ridge, so Newton's steps would overshoot. There θ is pulled towards its last value, ever less.
    """
    k = len(floats.ridge)
    theta, alpha, _ = start or Estimate(np.zeros(k), floats.caps / 2, False)
    first, end, squares = 0 if start else -3, 100, np.zeros(k)  # with no start, the first rounds are rougher
    if k > MAX_ORDER:  # conjugate gradients make the rounds slow
        end = 16 if floats.has_l1_rows else 8
    if floats.has_l1_rows:
        data = floats.M[: floats.n_terms]
        squares = floats.caps[: floats.n_terms].clip(max=1) @ (data * data)

    for rounds in range(first, end):
        last = alpha
        width = max(2.0**-rounds, 1e-3)
        pull = 1e-5 * squares / 10.0**rounds
        pulled = replace(floats, ridge=floats.ridge + pull, linear=floats.linear + pull * theta)
        theta, _, alpha = newton(pulled, rounded(width, last), theta, max(1e-6 / 10.0**rounds, 1e-20))
        off = width * abs(alpha - last).sum() / alpha.sum()  # about the relative duality gap
        log.info("search: the multipliers are off by %.0e", off)
        if not off > 1e-15:
            break
    return Estimate(theta, alpha, bool(off < 1e-9))


class Hessian:
    """ridge + Σ curvatureᵢ·MᵢMᵢᵀ. It is updated from the rows that are out of date, if they are few."""

    def __init__(self, floats: FloatForm) -> None:
        self.M, self.ridge = floats.M, floats.ridge
        self.curvature, self.total = np.zeros(len(floats.caps)), np.zeros(())
        self.factoring = len(self.ridge) <= MAX_ORDER
        self.can_factor = isinstance(self.M, np.ndarray) and len(self.ridge) <= MAX_DENSE_ORDER

    def solve(self, curvature: Array, right: Array) -> Array:
        k = len(self.ridge)
        change = curvature - self.curvature
        rows = np.flatnonzero(curvature > 0)
        changed = np.flatnonzero(abs(change) > STALE * curvature)
        ridge = np.maximum(self.ridge, 1e-14 * curvature.sum() if len(rows) else 1e-3)
        if not self.factoring:
            direction, unfinished = self._by_conjugate_gradients(rows, curvature[rows], ridge, right)
            self.factoring = self.can_factor and unfinished > 0
            if not self.factoring:
                return direction
        if len(changed) < len(rows):
            self.total = self.total + gram(self.M, change[changed], changed)
            self.curvature[changed] = curvature[changed]
        else:
            self.total = gram(self.M, curvature[rows], rows)
            self.curvature = curvature.copy()
        H = self.total.copy()
        H.flat[:: k + 1] += ridge
        return factor(H)(right)

    def _by_conjugate_gradients(self, rows: Array, weights: Array, ridge: Array, right: Array) -> Any:
        from scipy.sparse.linalg import LinearOperator, cg  # slow to load

        M, shape = self.M[rows], (len(ridge), len(ridge))
        transposed = M.T
        diagonal = ridge + weights @ (M * M) / 100  # on text data, the full diagonal is a poor preconditioner
        hessian = LinearOperator(shape, lambda v: ridge * v + transposed @ (weights * (M @ v)), dtype=float)
        inverse = LinearOperator(shape, lambda v: v / diagonal, dtype=float)
        return cg(hessian, right, rtol=0.1, maxiter=40 if self.can_factor else 500, M=inverse)
