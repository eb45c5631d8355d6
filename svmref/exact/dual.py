"""The form's dual as a program for the active-set method: what the two penalties have in common.

The variables are the αᵣ, and the objective is −D(α). Its slope along αᵣ is the residual zᵣ, plus αᵣ/(2Cᵣ) for
the squared hinge. So the terms in the basis are those that are held on their boundary.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmref.arithmetic.linear_systems import blocks, solve
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import general, squared_hinge
from svmref.exact.active_set import Face
from svmref.exact.start import fixing_terms
from svmref.form import Form

# Is told each basis, and how many held variables are not 0. It may refuse, by raising.
BeforeFace = Callable[[Array, int], None]


@dataclass
class Candidate(Face):
    """A face of the dual, with the primal point that goes with it."""

    dual: "Dual"
    w: Rationals
    u: Rationals

    @property
    def alpha(self) -> Rationals:
        return Rationals.of(self.point()[: len(self.dual.form)])

    @property
    def alpha_to_check(self) -> Rationals | None:
        """None where the check is quicker to take α = 2Cξ from the point."""
        return self.alpha

    @cached_property
    def residuals(self) -> Array:
        if self.dual.use_floats:
            return self.dual.form.rounded_residuals(self.w, self.u)
        return self.dual.form.exact_residuals(self.w, self.u).signed_floats()

    def slopes(self) -> Array:
        return self.residuals  # with the squared hinge, a held α is always 0

    def slope(self, j: int) -> Fraction:
        form = self.dual.form
        slope: Fraction = form.exact_residuals(self.w, self.u, np.array([j]))[0]
        if form.loss.squared:
            slope += self.rest[j] / (2 * form.C[j])
        return slope


class Dual(ABC):
    """Without `use_floats`, no pivot depends on how a machine rounds, so all machines agree."""

    def __init__(self, form: Form, use_floats: bool, before_face: BeforeFace) -> None:
        self.form, self.use_floats, self.before_face = form, use_floats, before_face
        self.caps = form.C
        self.uncapped = np.full(len(form), not form.loss.capped)
        self._last: tuple[Rationals, Rationals] | None = None

    def face(self, rest: Rationals, basis: Array) -> Candidate:
        """Solve for the basis. Raises Singular if that has no unique answer."""
        self.before_face(basis, len(rest.support()))
        return self.solve_face(rest, basis)

    @abstractmethod
    def solve_face(self, rest: Rationals, basis: Array) -> Candidate:
        """The penalty's own linear system."""

    def least_basis(self) -> Array:
        """A basis that is never singular."""
        return fixing_terms(self.form)

    def start(self, alpha: Rationals, basis: Array) -> tuple[Rationals, Array]:
        """A feasible point and a basis, from an α within its bounds that meets the equalities."""
        if self.form.loss.squared:  # its slopes assume that every positive α is in the basis
            basis = np.union1d(basis, alpha.support())
        return alpha, basis

    def sums(self, alpha: Rationals) -> tuple[Rationals, Rationals]:
        """v(α) and Fᵀα − p. Few entries of α change from one call to the next, so v is updated from those."""
        form, support = self.form, alpha.support()
        if self._last is None:
            v = form.expansion(support, alpha[support])
        else:
            change = alpha - self._last[0]
            changed = change.support()
            v = self._last[1] + form.expansion(changed, change[changed])
        self._last = alpha, v
        return v, general.imbalance(form.F[support], form.p, alpha[support])


def least_squares(
    form: Form, terms: Array, X: Matrix, F: Array, ridge: Rationals, held: Rationals
) -> tuple[Rationals, Rationals]:
    """For the squared hinge: the terms' α, and θ = (w, u), where X and F hold those terms' rows.

    With A = (sX, F), the residuals are z = Aθ − t, and α = −2Cz. Stationarity, ridge·θ = Aᵀα + held, is then
    a linear system with one unknown for each column, however many terms there are.
    """
    s, t, C = form.s[terms], form.t[terms], form.C[terms]
    d, k = X.shape[1], F.shape[1]
    across = Rationals.zeros((d, k))
    for j in range(k):
        across = across.put((slice(None), j), (C * (s * F[:, j])) @ X)
    normal_matrix = blocks(X.T.weighted_product(C, X), across, across.T, (C * F.T) @ F)
    right = Rationals.join([(C * s * t) @ X, (C * t) @ F])
    theta = solve(2 * normal_matrix + Rationals.diag(ridge), 2 * right + held)
    z = general.residuals(X @ theta[:d], s, F, theta[d:], t)
    return squared_hinge.multipliers(-z, C), theta
