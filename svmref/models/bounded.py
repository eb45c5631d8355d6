"""A solution in floats, with proven bounds around the optimum."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.environment import lazy, with_standard_floats
from svmref.arithmetic.numbers import to_float, to_text
from svmref.arithmetic.precise import precision
from svmref.arithmetic.rationals import Array
from svmref.equations import losses
from svmref.exact.certificate import vector
from svmref.models.classification import Problem
from svmref.models.solution import Floats, Solution
from svmref.proof.duality import Enclosure
from svmref.proof.intercept import optimal_shifts
from svmref.proof.scores import feature_lengths, precise_scores, scores

ACCURACY = 1e-6  # of a decision value, relative to max(1, |f|)
PRECISE_ROWS = 256  # evaluated in higher precision at one time


class BoundedSolution(Solution):
    """`bounds` is proven, and so is `distance` ≥ ‖w − w*‖. The rest describes the point that proves them.

    `enclosure` holds that point before it was rounded to floats.
    """

    exact = False

    def __init__(self, problem: Problem, enclosure: Enclosure) -> None:
        self.problem, self.enclosure = problem, enclosure
        self._b = enclosure.b
        self._alpha = problem.by_row(enclosure.alpha)
        self.bounds = (enclosure.lower, enclosure.upper)
        self.objective = enclosure.lower / 2 + enclosure.upper / 2
        self.distance = enclosure.distance
        self.w = enclosure.w.floats() if problem.kernel is None else None
        self.b = to_float(self._b)
        self.alpha = self._alpha.floats()
        self.support = np.flatnonzero(self.alpha)
        self.margins = problem.y * enclosure.f.mid
        self.xi = losses.hinge(self.margins)
        mu = self._exact_mu(self._alpha)
        self.mu = None if mu is None else mu.floats()
        self.margin_width = 2 / float(enclosure.norm.mid) if enclosure.norm.lo > 0 else math.inf

    @property
    @with_standard_floats
    def width(self) -> float:
        """Of the bounds, relative to the optimum. It is at most 1e-9 unless the problem is hard and large."""
        lower, upper = self.bounds
        return float((upper - lower) / abs(lower)) if lower else math.inf

    @lazy
    @np.errstate(all="ignore")
    def b_interval(self) -> tuple[float, float]:
        """Proven to hold every optimal b. For L1, where w is not unique, every b that is best with this w."""
        form, enclosure = self.problem.form, self.enclosure
        if not len(enclosure.u):
            return 0.0, 0.0
        if not form.penalty.quadratic and form.penalised[0]:  # |b/B| is a part of the objective
            bound = float((Ball.of(enclosure.upper) * form.B).hi)
            return -bound, bound
        distance = enclosure.distance if form.penalty.quadratic else 0.0
        z = enclosure.z.widened(distance * feature_lengths(form.features)[form.rows])
        least, greatest = optimal_shifts(form, z, distance)
        return min(float((least + self._b).lo), self.b), max(float((greatest + self._b).hi), self.b)

    def floats(self) -> Floats:
        w = None if self.w is None else self.w.copy()
        mu = None if self.mu is None else self.mu.copy()
        return Floats(w, self.b, self.alpha.copy(), self.xi.copy(), mu, self.objective, self.b_interval)

    @with_standard_floats
    @np.errstate(all="ignore")
    def decision_function(self, X: Any) -> Array:
        """The point's f(x), to within ACCURACY × max(1, |f|): in higher precision where its terms cancel."""
        features, w, rows = self.problem.features, self.enclosure.w, self._rows(X)
        f = scores(features, w, rows) + self._b
        accurate = f.rad < ACCURACY * np.maximum(1, abs(f.mid))
        others = np.flatnonzero(~accurate)
        for start in range(0, len(others), PRECISE_ROWS):
            some = others[start : start + PRECISE_ROWS]
            # With the RBF kernel each term is at most |wⱼ|. The other kernels' terms are summed exactly.
            with precision(128 + int(abs(w).sum() + abs(self._b)).bit_length()):
                f.mid[some] = (precise_scores(features, w, rows[some]) + self._b).ball().mid
        return f.mid

    @with_standard_floats
    def predict(self, X: Any) -> Array:
        return self.problem.classes[(self.decision_function(X) >= 0).astype(int)]

    @with_standard_floats
    def certificate(self) -> dict[str, Any]:
        lower, upper = ("inf" if end == math.inf else to_text(Fraction(end)) for end in self.bounds)
        claim: dict[str, Any] = {"kind": "bounds", "lower": lower, "upper": upper, "b": to_text(self._b)}
        w, alpha = self.enclosure.w, self._alpha
        if self.problem.kernel is None:
            claim["w"] = vector(w)
        else:  # the coefficients are a multiple of αy
            claim["scale"] = to_text((w @ self.problem.y) / alpha.sum() if alpha.any() else Fraction(1))
        return self.problem.certificate(claim, {"alpha": vector(alpha)})
