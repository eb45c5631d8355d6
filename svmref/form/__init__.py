"""The one form that every model is reduced to (G5). The search, the solver and the proofs see nothing else.

    minimise  Ω(w) + p·u + Σᵣ Cᵣ·loss(zᵣ)   over w and u,   where  zᵣ = sᵣ w·Φ(x at rows[r]) + Fᵣ·u − tᵣ

Each r is a *term*, with a *residual* zᵣ and a multiplier αᵣ. The dual asks for Fᵀα = p, as (7) does.

    symbol  meaning                                         in the notes
    Ω       the penalty                                     ½‖w‖²
    u       the variables beside w                          b alone
    s, F    the signs with which w·Φ(x) and u enter a term  both are y
    t       what a term must reach to cost nothing          1, so that z = m − 1
    p       the price of u                                  0

Regression and the ν models need p, several u, and two terms for a row. For classification, read u as b.
With a kernel, `w` and `v` hold the coefficients β of Σ βᵢΦ(xᵢ), and `features.design` is the kernel matrix.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.rationals import Array, Rationals
from svmref.arithmetic.signs import with_exact_signs
from svmref.equations import general, squared_hinge
from svmref.equations.lagrangian import slack_multipliers
from svmref.equations.notation import Scalar, Vector
from svmref.form.features import Features
from svmref.form.losses import Loss
from svmref.form.penalties import Penalty


@dataclass(frozen=True, eq=False)
class Form:
    """If there is a u at all, u[0] is the intercept b, and its column of F is s."""

    features: Features
    loss: Loss
    penalty: Penalty

    # One for each term
    rows: Array  # its row of the data. A row may have several terms, or none
    s: Array  # −1 or 1
    F: Array  # a row of −1, 0 and 1, with an entry for each uⱼ
    t: Array  # integers, doubles or Fractions, taken exactly
    C: Rationals  # above 0; but 0 for the hard margin

    # One for each uⱼ
    p: Rationals
    penalised: Array  # True where uⱼ/B is under the penalty, like one more weight. The others are free
    B: Fraction = Fraction(1)  # the intercept's scaling

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def floor(self) -> float:
        """What the objective cannot go below: no penalty or loss is negative, but p·u can be."""
        return -math.inf if self.p.any() else 0.0

    def intercept(self, u: Rationals) -> Fraction:
        return Fraction(u[0]) if len(u) else Fraction(0)

    def with_intercept(self, u: Rationals, b: Fraction) -> Rationals:
        return u.put(0, b) if len(u) else u

    def scaled_weights(self, u: Rationals) -> Rationals:
        """The weights that the penalised uⱼ count as."""
        return Rationals.of(general.scaled_weights(u[self.penalised], self.B))

    def residuals(self, scores: Vector, u: Vector) -> Vector:
        """z, from each row's score w·Φ(x), in any arithmetic."""
        return general.residuals(scores[self.rows], self.s, self.F, u, self.t)

    def exact_residuals(self, w: Rationals, u: Rationals, terms: Array | None = None) -> Rationals:
        """z, for these terms or for all."""
        design = self.features.design
        if terms is None:
            return Rationals.of(self.residuals(design @ w, u))
        scores = design[self.rows[terms]] @ w
        return Rationals.of(general.residuals(scores, self.s[terms], self.F[terms], u, self.t[terms]))

    @np.errstate(all="ignore")
    def rounded_residuals(self, w: Rationals, u: Rationals) -> Array:
        """z in doubles, each with exactly the right sign. It is far quicker than the exact values."""
        ball = self.residuals(self.features.design @ Ball.of(w), Ball.of(u))
        return with_exact_signs(ball, lambda terms: self.exact_residuals(w, u, terms))

    def residual_signs(self, w: Rationals, u: Rationals) -> Array:
        return np.sign(self.rounded_residuals(w, u)).astype(int)

    def expansion(self, terms: Array, alpha: Rationals) -> Rationals:
        """v = Σ αᵣsᵣΦ(x), for multipliers of these terms alone."""
        return self.features.expansion(self.rows[terms], self.s[terms], alpha)

    def alpha_of_slacks(self, w: Rationals, u: Rationals, terms: Array) -> Rationals:
        """The squared hinge's α = 2Cξ, for terms whose ξ is −z."""
        return Rationals.of(squared_hinge.multipliers(-self.exact_residuals(w, u, terms), self.C[terms]))

    def moments(self, terms: Array) -> Rationals:
        """AᵀCA over these terms, for A = (sX, F, t). The search and the check ask in turn, so it is kept."""
        key = terms.astype(np.int64).tobytes()
        if (moments := self._last_moments.get(key)) is None:
            X, s, C = self.features.X[self.rows[terms]], self.s[terms], self.C[terms]
            Y = np.column_stack([self.F[terms], self.t[terms]])
            gram = X.T.weighted_product(C, X)
            across = Rationals.join([((C * (s * y)) @ X)[None] for y in Y.T])
            top = Rationals.join([gram, across.T], axis=1)
            bottom = Rationals.join([across, (C * Y.T) @ Y], axis=1)
            moments = Rationals.join([top, bottom])
            self._last_moments.clear()
            self._last_moments[key] = moments
        return moments

    @cached_property
    def _last_moments(self) -> dict[bytes, Rationals]:
        return {}

    def penalty_value(self, w: Vector, u: Rationals, squared_norm: Scalar) -> Scalar:
        """Ω, of w and of the penalised uⱼ."""
        value = self.penalty.value(w, squared_norm)
        if self.penalised.any():
            extra = self.scaled_weights(u)
            value += self.penalty.value(extra, extra @ extra)
        return value

    def objective(self, w: Vector, u: Rationals, squared_norm: Scalar, z: Vector) -> Scalar:
        """P, in any arithmetic. For the hard margin, the caller must see to z ≥ 0."""
        penalty = self.penalty_value(w, u, squared_norm)
        return general.objective(penalty, self.p, u, self.C, self.loss.value(z))


class Multipliers:
    """An exact α, with all that the dual says of it."""

    def __init__(self, form: Form, alpha: Rationals) -> None:
        self.form, self.alpha = form, alpha
        self.signs = alpha.sign()
        self.support = np.flatnonzero(self.signs)
        self.mu_signs = np.ones(len(form), dtype=int)  # where α has no cap, μ counts as positive
        if form.loss.capped:
            mu = slack_multipliers(alpha[self.support], form.C[self.support])  # (8)
            self.mu_signs[self.support] = mu.sign()

        # Most of the support has α = C. Sums over it are quicker in C's short numbers than in α's long ones.
        self._at_cap = np.flatnonzero(self.mu_signs == 0)
        self._others = np.flatnonzero(self.signs * self.mu_signs)

    @cached_property
    def v(self) -> Rationals:
        """(6): the expansion Σ αᵣsᵣΦ(x)."""
        form, at_cap, others = self.form, self._at_cap, self._others
        return form.expansion(at_cap, form.C[at_cap]) + form.expansion(others, self.alpha[others])

    @cached_property
    def imbalance(self) -> Rationals:
        """(7): Fᵀα − p."""
        form, at_cap, others = self.form, self._at_cap, self._others
        of_others = general.imbalance(form.F[others], form.p, self.alpha[others])
        return Rationals.of(of_others + form.C[at_cap] @ form.F[at_cap])

    @cached_property
    def scaled_expansion(self) -> Rationals:
        """The entries of v that go with the form's `scaled_weights`."""
        return Rationals.of(general.scaled_expansion(self.imbalance[self.form.penalised], self.form.B))

    @cached_property
    def target_sum(self) -> Fraction:
        """t·α."""
        return Fraction(self.alpha @ self.form.t)

    @property
    def within_bounds(self) -> bool:
        return bool(self.signs.min() >= 0 and self.mu_signs.min() >= 0)

    @property
    def balanced(self) -> bool:
        return not self.imbalance[~self.form.penalised].any()

    def dual_objective(self, squared_norm: Scalar, lift: Any = Rationals.of) -> Scalar:
        """D of a feasible α, given ‖v‖². `lift` puts exact values into the arithmetic that is wanted."""
        form, extra = self.form, self.scaled_expansion
        alpha = lift(self.alpha[self.support])  # a term with α = 0 adds nothing, whatever the loss
        gain = form.loss.gain(alpha, form.C[self.support])
        conjugate = form.penalty.conjugate(squared_norm + extra @ extra)
        return general.dual_objective(form.t[self.support], alpha, gain, conjugate)


class SlackMultipliers(Multipliers):
    """The squared hinge's α = 2Cξ at a point, with no kernel. Its entries are long, and wait to be read.

    On the support, α = −2Cz and z = A(w, u, −1) for A = (sX, F, t). So Aᵀα = (v, Fᵀα, t·α) needs only AᵀCA.
    """

    def __init__(self, form: Form, w: Rationals, u: Rationals) -> None:
        self.form, self.w, self.u = form, w, u
        self.signs = general.slack(form.residual_signs(w, u))
        self.support = np.flatnonzero(self.signs)
        self.mu_signs = np.ones(len(form), dtype=int)
        sums = -2 * (form.moments(self.support) @ Rationals.join([w, u, [-1]]))
        self.v = sums[: len(w)]
        self.imbalance = sums[len(w) : -1] - form.p
        self.target_sum = sums[-1]

    @cached_property
    def alpha(self) -> Rationals:  # type: ignore[override]
        form, support = self.form, self.support
        return Rationals.zeros(len(form)).put(support, form.alpha_of_slacks(self.w, self.u, support))
