"""The dual with the L1 penalty (G4): maximise D(α) subject to |vⱼ(α)| ≤ 1 for each penalised weight.

The active-set method knows only bounds and equalities. So after the αᵣ comes a variable σⱼ for each such
weight, with 0 ≤ σⱼ ≤ 2 and the equality σⱼ = 1 + vⱼ(α). That equality's multiplier is the weight wⱼ, and the
slope along σⱼ is −wⱼ. So wⱼ = 0 while σⱼ is in the basis.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmref.arithmetic.linear_systems import Singular, solve
from svmref.arithmetic.rationals import Array, Rationals
from svmref.exact.dual import BeforeFace, Candidate, Dual, least_squares
from svmref.form import Form


@dataclass
class L1Candidate(Candidate):
    @property
    def weights(self) -> Rationals:
        """All that are under the penalty, in the order of the σⱼ."""
        return Rationals.join([self.w, self.dual.form.scaled_weights(self.u)])

    def slopes(self) -> Array:
        return np.concatenate([self.residuals, -self.weights.signed_floats()])

    def slope(self, j: int) -> Fraction:
        n_terms = len(self.dual.form)
        return super().slope(j) if j < n_terms else -Fraction(self.weights[j - n_terms])


class L1Dual(Dual):
    """θ is (w, u). With A = (sX, F), the residuals are Aθ − t, and Aᵀα − (0, p) is called the gradient."""

    def __init__(self, form: Form, use_floats: bool, before_face: BeforeFace) -> None:
        super().__init__(form, use_floats, before_face)
        self.d = form.features.X.shape[1]
        self.penalised = np.r_[: self.d, self.d + np.flatnonzero(form.penalised)]  # each σⱼ's place in θ
        count = len(self.penalised)
        self.caps = Rationals.join([self.caps, np.full(count, 2)])
        self.uncapped = np.concatenate([self.uncapped, np.zeros(count, dtype=bool)])

    def least_basis(self) -> Array:
        return np.concatenate([super().least_basis(), len(self.form) + np.arange(len(self.penalised))])

    def start(self, alpha: Rationals, basis: Array) -> tuple[Rationals, Array]:
        """α, shrunk until every |vⱼ| ≤ 1."""
        alpha, basis = super().start(alpha, basis)
        v = self._v(Rationals.join(self.sums(alpha)))
        overshoot = self.form.penalty.overshoot(v)
        return Rationals.join([alpha / overshoot, 1 + v / overshoot]), basis

    def solve_face(self, rest: Rationals, basis: Array) -> L1Candidate:
        form, n_terms, d = self.form, len(self.form), self.d
        is_term = basis < n_terms
        terms, zero_weights = basis[is_term], basis[~is_term] - n_terms
        held = Rationals.join(self.sums(rest[:n_terms]))  # the gradient that the held terms give

        # The other entries of θ are unknown. Each has an equation: its gradient is 0 if it is free, and is
        # what its held σⱼ says if it is not. `excess` is what the basis's terms must cancel.
        wanted = Rationals.zeros(len(held)).put(self.penalised, rest[n_terms:] - 1)
        excess = held - Rationals.join([wanted[:d], wanted[d:] / form.B])
        unknown = np.setdiff1d(np.arange(len(held)), self.penalised[zero_weights])
        X = form.features.X[form.rows[terms]].columns(unknown[unknown < d])
        F = form.F[terms][:, unknown[unknown >= d] - d]

        if form.loss.squared:
            alpha, values = least_squares(form, terms, X, F, Rationals.zeros(len(unknown)), excess[unknown])
        elif len(terms) == len(unknown):  # a vertex, at which each of the terms has z = 0
            A = Rationals.join([X.rationals() * form.s[terms, None], F], axis=1)
            alpha = solve(A.T, -excess[unknown])
            values = solve(A, Rationals.of(form.t[terms]))
        else:
            raise Singular

        gradient = held + Rationals.join([form.expansion(terms, alpha), alpha @ form.F[terms]])
        sigma = 1 + self._v(gradient)[zero_weights]
        variables = Rationals.zeros(len(basis)).put(is_term, alpha).put(~is_term, sigma)
        theta = Rationals.zeros(len(held)).put(unknown, values)
        return L1Candidate(rest, basis, variables, self, theta[:d], theta[d:])

    def _v(self, gradient: Rationals) -> Rationals:
        """vⱼ for each σⱼ."""
        return Rationals.join([gradient[: self.d], gradient[self.penalised[self.d :]] * self.form.B])
