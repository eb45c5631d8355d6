"""Weak duality with every rounding accounted for: D(α) ≤ P* ≤ P(w, u), for any w and u and any feasible α.

The equations run here on balls, in doubles (Ball) or in higher precision (Precise).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.precise import Precise
from svmref.arithmetic.rationals import Rationals
from svmref.equations import dual, general
from svmref.equations.lagrangian import slack_multipliers
from svmref.form import Form, Multipliers
from svmref.proof.optimality import Optimum
from svmref.proof.scores import precise_scores, scores

TIGHT = 1e-9  # the relative width of bounds that need no more work


@dataclass(frozen=True)
class Enclosure:
    """A point, and what it proves about the optimum. Only this file makes them."""

    form: Form
    w: Rationals
    u: Rationals
    alpha: Rationals
    f: Ball  # the decision value w·Φ(x) + b of each training row
    z: Ball  # each term's residual
    norm: Ball  # ‖w‖
    lower: float  # ≤ P*
    upper: float  # ≥ P(w, u)
    distance: float  # ≥ ‖w − w*‖, with the penalised uⱼ/B counted as part of w. Infinite for L1
    exact: Optimum | None = None  # if the point is the exact optimum

    @property
    def b(self) -> Fraction:
        return self.form.intercept(self.u)

    @property
    def tight(self) -> bool:
        width = self.upper - self.lower
        return width < math.inf and width <= TIGHT * min(abs(self.lower), abs(self.upper))


@np.errstate(all="ignore")
def enclosure_of(optimum: Optimum) -> Enclosure:
    """The exact optimum, as the tightest enclosure of all."""
    form, w, u = optimum.form, optimum.w, optimum.central_u()
    exact_scores = form.features.design @ w
    f = Ball.of(exact_scores + form.intercept(u))
    z = Ball.of(form.residuals(exact_scores, u))
    objective = Ball.of(optimum.objective)
    lower, upper = max(float(objective.lo), form.floor), float(objective.hi)
    return Enclosure(
        form, w, u, optimum.alpha, f, z, Ball.root(optimum.squared_norm), lower, upper, 0.0, optimum
    )


class DualityGap:
    """A w and a feasible α, with the costly sums that they need. With a kernel, w must be v(α)."""

    @np.errstate(all="ignore")
    def __init__(self, form: Form, w: Rationals, alpha: Rationals, precise: Sequence[Any] = ()) -> None:
        self.form, self.w = form, w
        multipliers = Multipliers(form, alpha)
        v = multipliers.v
        overshoot = max(form.penalty.overshoot(v), form.penalty.overshoot(multipliers.scaled_expansion))
        if overshoot > 1 and not form.p.any():  # the L1 dual limits v, which shrinks with α
            multipliers, v, overshoot = Multipliers(form, alpha / overshoot), v / overshoot, Fraction(1)
        stray_w = form.features.kernel is not None and (w - v).any()
        if stray_w or overshoot > 1 or not (multipliers.within_bounds and multipliers.balanced):
            raise RuntimeError("a bug in svmref: bounds were asked of a point that is not feasible")
        self.multipliers = multipliers

        self.scores: Any = scores(form.features, w)
        for rows in precise:  # blocks of rows, whose scores are found again in higher precision
            self.scores = Precise.of(self.scores)
            self.scores.values[rows] = precise_scores(form.features, w, rows=rows).values
        self.lift = lift = type(self.scores).of  # puts exact values into the same arithmetic
        self.squared_norm = form.features.squared_norm(lift(w), self.scores)
        v_squared = form.features.squared_norm(lift(v), self.scores)  # scores serve a kernel, where w = v
        self.dual = lift(multipliers.dual_objective(v_squared, lift))

    def residuals(self, u: Rationals, stretch: Fraction = Fraction(1)) -> Any:
        stretched = self.scores if stretch == 1 else self.scores * stretch  # a product would add a rounding
        return self.form.residuals(stretched, self.lift(u * stretch))

    @np.errstate(all="ignore")
    def enclosure(self, u: Rationals, stretch: Fraction = Fraction(1)) -> Enclosure:
        """What α proves together with the point stretch·(w, u).

        Any stretch is sound. One a little above 1 can lift residuals that rounding leaves near 0 to z ≥ 0.
        """
        form = self.form
        z = self.residuals(u, stretch)
        f = (self.scores + form.intercept(u)) * stretch
        w, u, squared_norm = self.w * stretch, u * stretch, self.squared_norm * stretch**2
        primal = form.objective(self.lift(w), u, squared_norm, z)

        gap = (primal - self.dual).ball().hi
        if form.penalty.quadratic and not form.loss.smooth:
            gap = min(gap, self._gap_by_terms(w, u, z, stretch).ball().hi)
        upper = min(primal.ball().hi, (self.dual.ball() + gap).hi)
        if form.loss.hard and not z.ball().lo.min() >= 0:  # the point may break a constraint
            upper = gap = math.inf
        lower = max(float(self.dual.ball().lo), form.floor)

        distance = math.inf
        if form.penalty.quadratic:
            distance = float(Ball.of(dual.squared_error_bound(gap, 0.0)).sqrt().hi)  # S13, from P − D
        norm = squared_norm.ball().sqrt()
        return Enclosure(
            form, w, u, self.multipliers.alpha, f.ball(), z.ball(), norm, lower, float(upper), distance
        )

    def _gap_by_terms(self, w: Rationals, u: Rationals, z: Any, stretch: Fraction) -> Any:
        """P − D as a sum of terms that are not negative. As a difference it loses most of its digits."""
        form, multipliers, lift = self.form, self.multipliers, self.lift
        # With a kernel, w − v is (stretch − 1)·v, so its scores are known. Without one they are not needed.
        apart = form.features.squared_norm(lift(w - multipliers.v), self.scores * (stretch - 1))
        extra = form.scaled_weights(u) - multipliers.scaled_expansion
        mu = slack_multipliers(multipliers.alpha, form.C)
        loss_gaps = form.loss.gaps(z, lift(multipliers.alpha), lift(mu), lift(form.C))
        return general.gap(general.l2(apart + extra @ extra), loss_gaps)
