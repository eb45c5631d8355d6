"""Choose the floating-point method for a FloatForm."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.form.losses import Loss
from svmref.search.float_form import Estimate, FloatForm
from svmref.search.interior_point import interior_point
from svmref.search.kernel import solve_kernel
from svmref.search.linear import solve_linear
from svmref.search.smooth import solve_smooth

FEW_ROWS = 100  # with a kernel, up to which an interior-point method is the quickest
FIRST_COLUMNS = 200  # that an L1 problem with many is solved for


@np.errstate(all="ignore")
def estimate(floats: FloatForm, loss: Loss | None = None, hint: Array | None = None) -> Estimate:
    """A finite estimate, whatever goes wrong. A kernel's search starts from the multipliers `hint`."""
    solve: Callable[[FloatForm], Estimate]
    if loss is not None and loss.smooth:
        solve = partial(solve_smooth, loss=loss)
    elif floats.Q is None:
        solve = solve_linear
    elif floats.n_terms <= FEW_ROWS:
        solve = _solve_whole
    else:
        solve = partial(solve_kernel, hint=hint)
    n_l1_rows = len(floats.caps) - floats.n_terms
    found = _by_columns(floats, solve) if n_l1_rows > 2 * FIRST_COLUMNS else solve(floats)
    if np.isfinite(found.alpha.sum() + found.theta.sum()):
        return found
    return Estimate(np.zeros(len(found.theta)), np.zeros(len(found.alpha)), False)


def _solve_whole(floats: FloatForm) -> Estimate:
    return interior_point(replace(floats, Q=floats.Q.block(np.arange(floats.n_terms)), tolerance=1e-14))


def _by_columns(floats: FloatForm, solve: Callable[[FloatForm], Estimate]) -> Estimate:
    """L1 leaves most weights at zero. Hold them there, and let in those whose |vⱼ| exceeds their penalty."""
    n, k = floats.n_terms, len(floats.ridge)
    n_weights = len(floats.caps) - n
    data, strength = floats.M[:n], floats.caps[n:] / 2
    chosen = np.arange(k) >= n_weights
    alpha = floats.caps[:n]
    for rounds in range(100):
        v = (alpha @ data)[:n_weights]
        violation = np.where(chosen[:n_weights], 0, abs(v) / strength)
        if rounds > 0 and violation.max() <= 1 + 1e-12:
            break
        count = min(max(FIRST_COLUMNS, chosen.sum() // 2), (violation > 0.9).sum() + 1)
        chosen[(-violation).argsort()[:count]] = True
        columns = np.flatnonzero(chosen)
        rows = np.r_[:n, n + columns[columns < n_weights]]
        part = solve(
            FloatForm(
                floats.M[rows][:, columns],
                floats.ridge[columns],
                floats.linear[columns],
                floats.target[rows],
                floats.caps[rows],
                floats.softness[rows],
                n,
            )
        )
        alpha = part.alpha[:n]

    theta = np.zeros(k)
    theta[columns] = part.theta
    alpha = np.r_[alpha, (strength + v).clip(1e-9 * strength, 1.999999999 * strength)]  # inside their bounds
    alpha[rows] = part.alpha
    return Estimate(theta, alpha, part.converged)
