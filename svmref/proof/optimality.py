"""The KKT conditions, checked exactly. In a convex problem they prove a point optimal, whatever found it.

A Form is convex: any kernel matrix that needs a test has passed it before, in `models/base.py`.
"""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import general, kkt
from svmref.form import Form, Multipliers, SlackMultipliers


class NotOptimal(Exception):
    """The point breaks the KKT condition that the message names."""


class Optimum:
    """A point that meets the KKT conditions. There is no other way to make one than to pass the check."""

    def __init__(self, form: Form, w: Rationals, u: Rationals, alpha: Rationals | None) -> None:
        """With the squared hinge and no kernel, None stands for α = 2Cξ."""
        self.form, self.w, self.u = form, w, u
        if alpha is None:
            _require(form.loss.squared and form.features.kernel is None, "a model in which α follows from w")
        self.multipliers = SlackMultipliers(form, w, u) if alpha is None else Multipliers(form, alpha)
        _require(not form.loss.smooth, "a loss whose optimum is rational")
        _require(self.multipliers.within_bounds, "the bounds on α")
        if alpha is not None:  # α = 2Cξ meets (10) as it stands
            self._check_slackness()
        self._check_stationarity()

    @property
    def alpha(self) -> Rationals:
        return self.multipliers.alpha

    def _check_slackness(self) -> None:
        """(10), with the least slacks ξ that the constraints of (4) allow."""
        form, multipliers = self.form, self.multipliers
        # Whether a product is 0 depends only on the signs of its factors, so signs stand in for α, μ and z.
        z_signs = form.residual_signs(self.w, self.u)
        xi_signs = general.slack(z_signs)
        m_signs = z_signs + 1  # the notes write m − 1 for z
        _require(not kkt.margin_slackness(multipliers.signs, m_signs, xi_signs).any(), "α(z + ξ) = 0")
        if form.loss.hard:
            _require(not xi_signs.any(), "z ≥ 0")  # (1)
        elif form.loss.squared:  # there is no μ, and α = 2Cξ takes the place of (8)
            _require((multipliers.signs == xi_signs).all(), "α > 0 just where ξ > 0")
            support = multipliers.support
            due = form.alpha_of_slacks(self.w, self.u, support)  # z < 0 there
            _require(not (self.alpha[support] - due).any(), "α = 2Cξ")
        else:
            _require(not kkt.slack_slackness(multipliers.mu_signs, xi_signs).any(), "μξ = 0")

    def _check_stationarity(self) -> None:
        """(6) and (7)."""
        form, multipliers = self.form, self.multipliers
        _require(form.penalty.is_gradient(multipliers.v, self.w), "stationarity in w")
        _require(multipliers.balanced, "stationarity in the free u")
        if form.penalised.any():
            stationary = form.penalty.is_gradient(multipliers.scaled_expansion, form.scaled_weights(self.u))
            _require(stationary, "stationarity in the penalised u")

    @cached_property
    def squared_norm(self) -> Fraction:
        return Fraction(self.form.features.squared_norm(self.w))

    @cached_property
    def objective(self) -> Fraction:
        """P and D are equal here (S11), so take whichever is quicker."""
        form = self.form
        if not form.loss.squared:  # D needs no residuals. Where it needs ‖v‖², v is w
            return Fraction(self.multipliers.dual_objective(self.squared_norm))
        # P has Σ Cξ² and D has −Σ α²/(4C). As α = 2Cξ, these costly sums cancel in (P + D)/2.
        extra = self.multipliers.scaled_expansion
        conjugate = form.penalty.conjugate(self.squared_norm + extra @ extra)
        dual = self.multipliers.target_sum - conjugate
        primal = form.penalty_value(self.w, self.u, self.squared_norm) + form.p @ self.u
        return Fraction(primal + dual) / 2

    def interval(self, j: int) -> tuple[Any, Any]:
        """S12: the least and the greatest uⱼ that are optimal with this w and the other u, or ±∞.

        Any optimal α meets the KKT conditions with every optimal point, so this α can judge them all.
        """
        form = self.form
        floors, ceilings = self.limiting_terms(j)
        if (floors & ceilings).any():
            return self.u[j], self.u[j]
        least, greatest = -math.inf, math.inf
        if form.penalised[j]:
            v = general.scaled_expansion(self.multipliers.imbalance[j], form.B)
            weights = form.penalty.weights_with_gradient(v)
            least, greatest = (end if abs(end) == math.inf else end * form.B for end in weights)
        if least < greatest:
            z = form.exact_residuals(self.w, self.u)
            g = self.u[j] - form.F[:, j] * z  # the uⱼ that makes each z zero
            if floors.any():
                least = max(least, g[floors].max())
            if ceilings.any():
                greatest = min(greatest, g[ceilings].min())
        return least, greatest

    def central_u(self) -> Rationals:
        """An optimal u, whose b is in the middle of its interval if that has two ends."""
        if not len(self.u):
            return self.u
        least, greatest = self.interval(0)
        if least == -math.inf or greatest == math.inf:
            return self.u
        return self.u.put(0, (least + greatest) / 2)

    def limiting_terms(self, j: int) -> tuple[Array, Array]:
        """Which terms limit uⱼ from below, and which from above.

        By (10), α > 0 needs z ≤ 0, and μ > 0 needs z ≥ 0. With the squared hinge, α > 0 fixes z.
        Its μ counts as positive, so such a term limits both ways.
        """
        raises_z, lowers_z = self.form.F[:, j] > 0, self.form.F[:, j] < 0
        at_most_0, at_least_0 = self.multipliers.signs > 0, self.multipliers.mu_signs > 0
        floors = (raises_z & at_least_0) | (lowers_z & at_most_0)
        ceilings = (raises_z & at_most_0) | (lowers_z & at_least_0)
        return floors, ceilings


def is_ray(form: Form, ray: Rationals) -> bool:
    """Whether D grows without end along these multipliers. By weak duality, nothing then meets z ≥ 0."""
    multipliers = Multipliers(form, ray)
    if not (form.loss.hard and multipliers.within_bounds):
        return False
    return ray @ form.t > 0 and not (ray @ form.F).any() and form.features.is_zero(multipliers.v)


def _require(holds: object, condition: str) -> None:
    if not holds:
        raise NotOptimal(condition)
