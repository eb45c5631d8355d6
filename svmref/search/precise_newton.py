"""The smooth losses in higher precision, for small problems that defeat doubles."""

import logging
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, arb_mat

from svmref.arithmetic.precise import Precise
from svmref.arithmetic.rationals import Array, Rationals
from svmref.form import Form

log = logging.getLogger("svmref")

FAR = 10**5  # a residual past which no derivative changes within any precision that is used
MAX_STEPS = 200  # for each smoothing


class SmoothObjective:
    """P as a function of θ = (w, u). For L1, each |weight| gives way to √(weight² + smoothing²)."""

    def __init__(self, form: Form, X: Rationals) -> None:
        self.form = form
        self.M = Precise.of(Rationals.join([X[form.rows] * form.s[:, None], form.F], axis=1)).values
        self.C, self.t = Precise.of(form.C).values, Precise.of(form.t).values
        self.linear = Precise.of(Rationals.join([np.zeros(X.shape[1]), form.p])).values
        scales = Rationals.join([np.ones(X.shape[1]), Rationals.of(form.penalised) / form.B])
        self.squared_scales = Precise.of(scales * scales).values
        self.smoothing = arb(0)

    def penalty(self, theta: Array) -> tuple[Any, Array, Array]:
        """Its value, its gradient, and its Hessian's diagonal."""
        squares = self.squared_scales * theta * theta
        if self.form.penalty.quadratic:
            return squares.sum() / 2, self.squared_scales * theta, self.squared_scales
        roots = np.sqrt(squares + self.smoothing**2)
        return (
            roots.sum(),
            self.squared_scales * theta / roots,
            self.squared_scales * self.smoothing**2 / roots**3,
        )

    def value(self, theta: Array) -> Any:
        loss = (Precise(self.C) * self.form.loss.value(Precise(self.M @ theta - self.t))).sum().values
        return arb(loss + self.penalty(theta)[0] + self.linear @ theta).mid()

    def derivatives(self, theta: Array) -> tuple[Array, Array]:
        """Each term's α and curvature."""
        z = Precise(self.M @ theta - self.t).each(lambda z: z.mid().max(-FAR).min(FAR))
        return self.form.loss.derivatives(z.values, self.C)

    def newton_step(self, theta: Array) -> tuple[Array, Any]:
        """The step, and twice the decrease that it promises."""
        _, gradient, diagonal = self.penalty(theta)
        alpha, curvature = self.derivatives(theta)
        hessian = _matrix(self.M.T * curvature) * _matrix(self.M) + _matrix(np.diag(diagonal))
        descent = alpha @ self.M - gradient - self.linear
        step = np.array(hessian.solve(_matrix(descent[:, None]), nonstop=True, algorithm="approx").entries())
        return step, arb(step @ descent).mid()


def newton_in_arb(
    form: Form, X: Rationals, bits: int, size: float, spend: Callable[[float], None]
) -> tuple[Rationals, Rationals, Rationals]:
    """w, u and α, for the features X, where |P*| is about `size`. `spend` is told of each step's work."""
    objective = SmoothObjective(form, X)
    theta = np.full(objective.M.shape[1], arb(0))
    for digits in range(1 if form.penalty.quadratic else 13):
        objective.smoothing = arb(size) / len(theta) / 10**digits
        for _ in range(MAX_STEPS):
            spend(objective.M.size * bits / 2e7)
            log.info("search: a Newton step in %d bits", bits)
            value = objective.value(theta)
            step, decrease = objective.newton_step(theta)
            if not decrease > abs(value) / 2 ** (bits // 2):
                break
            # Far out on a loss's tail, a Newton step gains just one unit of margin, so longer ones are tried.
            length = arb(1)
            while objective.value(theta + 2 * length * step) < objective.value(theta + length * step):
                length *= 2
            while not objective.value(theta + length * step) < value and length > arb(2) ** -bits:
                length /= 2
            theta = Precise(theta + length * step).each(arb.mid).values
    point = Precise(theta).on_grid(2 * bits)
    alpha = Precise(objective.derivatives(theta)[0]).on_grid(2 * bits)
    return point[: X.shape[1]], point[X.shape[1] :], alpha


def _matrix(entries: Array) -> Any:
    return arb_mat(len(entries), entries.shape[1], entries.ravel().tolist())
