"""Mehrotra's predictor-corrector method on a FloatForm. It ends in the middle of the set of optimal α."""

import math

import numpy as np

from svmref.arithmetic.matrix import dense
from svmref.arithmetic.rationals import Array
from svmref.search.float_form import Estimate, FloatForm, factor, gram

MAX_STEPS = 80
SIGNS = np.array([[1.0], [-1.0]])  # α and cap − α move in opposite ways


def interior_point(floats: FloatForm, theta: Array | None = None, spread: float = 1.0) -> Estimate:
    """Solve the problem, from residuals that `theta` gives to within about `spread`."""
    n, k = floats.M.shape
    M = dense(floats.M) if n * k < 2**18 else floats.M
    Q, ridge, softness, tolerance = floats.Q, floats.ridge, floats.softness, floats.tolerance
    costs = 1 / (1 / floats.caps + 2 * softness)  # the size of α where the slack is about 1
    shares = costs / (2 * costs.sum())
    theta = np.zeros(k) if theta is None else theta
    x = np.array([costs / 2, floats.caps - costs / 2])  # α, and its room below the cap
    slopes = M @ theta - floats.target + softness * x[0] + (0 if Q is None else Q @ x[0])
    z = spread * costs / 2 / x + np.maximum(SIGNS * slopes, 0) * (
        x <= costs
    )  # x's multipliers: surplus and slack
    history, infeasible = [], 1.0

    for _ in range(MAX_STEPS):
        alpha, products = x[0], x * z
        gap, size = float(products.sum()), float(alpha.sum())
        history.append((gap, x))
        if not tolerance * size < gap < 1e9 * history[0][0]:
            break
        shortfall = floats.target - M @ theta - softness * alpha
        residual = alpha @ M + floats.linear - ridge * theta
        ratios = z / x
        barrier = ratios[0] + ratios[1] + (softness + 1e-11 * n / size)  # the last term keeps H well posed
        if Q is None:
            weights = 1 / barrier
            divide, H = weights.__mul__, gram(M, weights)
        else:
            shortfall -= Q @ alpha
            shifted = Q.copy()
            shifted.flat[:: n + 1] += barrier
            divide = factor(shifted)
            H = M.T @ divide(M) if k else np.zeros((0, 0))
        H.flat[:: k + 1] += ridge
        solve = factor(H)

        # The predictor aims every product at zero. Changes to x and z are relative.
        x_change = SIGNS * divide(shortfall - M @ solve(divide(shortfall) @ M + residual)) / x
        step = 1 / max(-float(x_change.min()), 1 + float(x_change.max()), 1)
        second_order = x_change * (-1 - x_change)
        shrink = max(1 - step + step * step * float(np.vdot(products, second_order)) / gap, 0)
        aim = shrink**3 * gap * shares / products - step * second_order

        # The corrector aims them at a share of the gap that is smaller the further the predictor could go.
        aimed_z = aim * z
        shortfall += aimed_z[0] - aimed_z[1]
        theta_change = solve(divide(shortfall) @ M + residual)
        x_change = SIGNS * divide(shortfall - M @ theta_change) / x
        z_change = aim - 1 - x_change
        worst = float(np.minimum(x_change, z_change).min())
        if not math.isfinite(worst):
            break
        step = max(0.99, min(1 - gap / size, 0.9999)) / max(-worst, 1)
        x = x * (1 + step * x_change)
        z = z * (1 + step * z_change)
        theta = theta + step * theta_change
        infeasible *= 1 - step

    # An α that is bound for 0 falls as fast as the gap, or as its square root if its row is on the boundary.
    gap, x = history[-1]
    earlier_gap, earlier = next((old for old in reversed(history) if old[0] > 1e3 * gap), history[0])
    vanishing = (x < earlier * (gap / (earlier_gap or 1)) ** 0.2) & (x < x[::-1])
    alpha = np.where(vanishing[0], 0, np.where(vanishing[1], floats.caps, x[0]))
    return Estimate(theta, alpha, bool(gap < 1e-7 * x[0].sum() and infeasible < 1e-7))
