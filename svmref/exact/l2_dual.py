"""The dual with the L2 penalty, which is (9) for the notes' problem. Here w is v(α), by (6)."""

from functools import cached_property

import numpy as np

from svmref.arithmetic.linear_systems import blocks, solve
from svmref.arithmetic.rationals import Array, Rationals
from svmref.exact.dual import Candidate, Dual


class PrimalCandidate(Candidate):
    """For the squared hinge: a face that was solved for w and u. Its long α are seldom needed."""

    def __init__(self, rest: Rationals, basis: Array, dual: Dual, w: Rationals, u: Rationals) -> None:
        self.rest, self.basis, self.dual, self.w, self.u = rest, basis, dual, w, u

    @cached_property
    def values(self) -> Rationals:  # type: ignore[override]
        return self.dual.form.alpha_of_slacks(self.w, self.u, self.basis)

    @property
    def alpha_to_check(self) -> None:
        return None


class L2Dual(Dual):
    def solve_face(self, rest: Rationals, basis: Array) -> Candidate:
        """The unknowns are the basis's α, and u. There is an equation for each:

        zᵣ = 0 for each term of the basis, or with the squared hinge, zᵣ + αᵣ/(2Cᵣ) = 0;
        (Fᵀα − p)ⱼ = ridgeⱼ·uⱼ, where the ridge is 1/B² for a penalised uⱼ, and 0 for a free one.

        For the notes' problem, with Q as in D11 and the held rows' share of w and of (7) on the right:

            [Q  y] [α]   [1 − y(X·w_held)]
            [yᵀ 0] [b] = [−Σ_held αᵢyᵢ   ]
        """
        form, n = self.form, len(basis)
        held_w, held_imbalance = self.sums(rest)  # what the held terms give
        ridge = Rationals.of(form.penalised) / form.B**2
        s, F, d = form.s[basis], form.F[basis], len(held_w)

        if form.loss.squared and form.features.kernel is None and n > d:  # w has fewer unknowns than α
            ridges, held = Rationals.join([np.ones(d), ridge]), Rationals.join([held_w, held_imbalance])
            moments = 2 * form.moments(basis)
            theta = solve(moments[:-1, :-1] + Rationals.diag(ridges), moments[:-1, -1] + held)
            return PrimalCandidate(rest, basis, self, theta[:d], theta[d:])

        Q = form.features.inner_products(form.rows[basis]) * np.outer(s, s)
        border = Rationals.of(F)
        shortfall = -form.exact_residuals(held_w, Rationals.zeros(len(ridge)), basis)
        if form.loss.squared:  # each equation times 2Cᵣ, which keeps the common denominator short
            scale = 2 * form.C[basis]
            Q = Q * scale[:, None] + np.eye(n, dtype=int)
            border, shortfall = border * scale[:, None], shortfall * scale
        system = blocks(Q, border, F.T, -Rationals.diag(ridge))
        unknowns = solve(system, Rationals.join([shortfall, -held_imbalance]))
        alpha, u = unknowns[:n], unknowns[n:]
        return Candidate(rest, basis, alpha, self, held_w + form.expansion(basis, alpha), u)
