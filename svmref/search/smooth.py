"""The logistic and exponential losses, by Newton's method."""

from dataclasses import replace

import numpy as np
from scipy.linalg.lapack import dpstrf

from svmref.arithmetic.rationals import Array
from svmref.errors import TooLarge
from svmref.form.losses import Loss
from svmref.search.float_form import Estimate, FloatForm
from svmref.search.newton import Derivatives, by_multipliers, newton, rounded_hinge

MAX_KERNEL_ROWS = 5000


def solve_smooth(floats: FloatForm, loss: Loss) -> Estimate:
    """An L1 penalty has its corners rounded."""
    n, k = floats.n_terms, len(floats.ridge)
    if floats.Q is not None:
        floats = _with_kernel_as_columns(floats)

    def with_corners(width: float, centre: Array | None = None) -> Derivatives:
        of_corners = rounded_hinge(floats, width, centre)

        def derivatives(m: Array) -> tuple[Array, Array]:
            alpha, curvature = of_corners(m)
            alpha[:n], curvature[:n] = loss.derivatives(m[:n] - floats.target[:n], floats.caps[:n])
            return alpha, curvature

        return derivatives

    if floats.has_l1_rows:
        theta, alpha, _ = by_multipliers(floats, with_corners)
    else:
        theta, _, alpha = newton(floats, with_corners(1), np.zeros(len(floats.ridge)), 1e-22, steps=200)
    return Estimate(theta[:k], alpha, True)


def _with_kernel_as_columns(floats: FloatForm) -> FloatForm:
    """Any factor of the kernel matrix serves as features."""
    if floats.n_terms > MAX_KERNEL_ROWS:
        raise TooLarge(
            f"with a kernel, the logistic and exponential losses are limited to {MAX_KERNEL_ROWS:,} rows"
        )
    L, order, rank, _ = dpstrf(floats.Q.block(np.arange(floats.n_terms)), lower=True)
    return replace(
        floats,
        M=np.hstack([floats.M, np.tril(L)[order.argsort(), :rank]]),
        ridge=np.r_[floats.ridge, np.ones(rank)],
        linear=np.r_[floats.linear, np.zeros(rank)],
        Q=None,
    )
