"""What a solve returns: the way back from the form's terms to the problem's rows."""

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.environment import lazy, with_standard_floats
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import to_float, to_text
from svmref.arithmetic.rationals import Array, Rationals
from svmref.arithmetic.signs import with_exact_signs
from svmref.equations import geometry, kkt, losses
from svmref.equations.lagrangian import slack_multipliers
from svmref.errors import BadInput
from svmref.exact.certificate import vector
from svmref.inputs import as_matrix
from svmref.models.classification import Problem
from svmref.proof.optimality import Optimum


class Floats(NamedTuple):
    """A solution, rounded to the nearest doubles."""

    w: Array | None
    b: float
    alpha: Array
    xi: Array
    mu: Array | None
    objective: float
    b_interval: tuple[float, float]


class Solution(ABC):
    """The exact optimum, in Fractions, or a point with proven bounds around the optimum, in floats."""

    problem: Problem
    exact: bool  # whether the values are the exact optimum of the problem as given
    w: Any  # None for a kernel
    b: Any  # the midpoint of b_interval
    b_interval: Any  # (lo, hi): every b that is optimal with this w
    alpha: Any  # unsigned, one for each row
    support: Any  # the rows with α > 0. Another optimal α may have others
    xi: Any
    mu: Any  # None where the Lagrangian has no μ: for all but the hinge loss with a finite C
    objective: Any
    bounds: Any  # (lo, hi) around the optimal objective

    @abstractmethod
    def decision_function(self, X: Any) -> Array:
        """f(x) for each row of X."""

    @abstractmethod
    def predict(self, X: Any) -> Array:
        """The label of each row of X. On the plane it is the positive one, as in scikit-learn's SVC."""

    @abstractmethod
    def certificate(self) -> dict[str, Any]:
        """The problem, the claim and the evidence as a JSON-ready dict, for `svmref.verify`."""

    @abstractmethod
    def floats(self) -> Floats:
        """The values, rounded to doubles."""

    def _rows(self, X: Any) -> Matrix:
        rows = as_matrix(X)
        if rows.shape[1] != self.problem.n_features:
            raise BadInput(f"X has {rows.shape[1]} features, and the problem has {self.problem.n_features}")
        return rows

    def _exact_mu(self, alpha: Rationals) -> Rationals | None:
        """(8), from each row's α."""
        has_mu = self.problem.loss == "hinge" and not self.problem.hard
        return slack_multipliers(alpha, self.problem.costs) if has_mu else None

    @with_standard_floats
    def __repr__(self) -> str:
        kind = "exact" if self.exact else "not exact"
        return f"<Solution, {kind}: objective ~ {to_float(self.objective):.12g}, b ~ {to_float(self.b):.12g}>"


class ExactSolution(Solution):
    """Arrays of Fractions are built when first asked for. `optimum` has the values as the form holds them."""

    exact = True

    def __init__(self, problem: Problem, optimum: Optimum) -> None:
        assert optimum.form is problem.form
        self.problem, self.optimum = problem, optimum
        self.b_interval = optimum.interval(0) if len(optimum.u) else (Fraction(0), Fraction(0))
        self.b = sum(self.b_interval) / 2
        self.support = problem.form.rows[optimum.multipliers.support]
        self.objective = optimum.objective
        self.bounds = (self.objective, self.objective)

    @lazy
    def w(self) -> Array | None:
        return self.optimum.w.fractions() if self.problem.kernel is None else None

    @lazy
    def alpha(self) -> Array:
        return self._alpha.fractions()

    @lazy
    def margins(self) -> Array:
        """mᵢ = yᵢf(xᵢ) for each training row."""
        return self._margins.fractions()

    @lazy
    def xi(self) -> Array:
        return losses.hinge(self._margins).fractions()

    @lazy
    def mu(self) -> Array | None:
        mu = self._exact_mu(self._alpha)
        return None if mu is None else mu.fractions()

    @lazy
    def cases(self) -> Array:
        """Each row's case in the KKT table (S6), by its name in `equations.kkt.CASES`, or "no weight"."""
        form, w, multipliers = self.problem.form, self.optimum.w, self.optimum.multipliers
        z = form.residual_signs(w, form.with_intercept(self.optimum.u, self.b))
        m = form.s * _decision_signs(form.features.design, w, self.b)[form.rows]
        mu = np.where(z < 0, 0, multipliers.mu_signs)  # the squared hinge has no cap for α to meet
        signs = np.column_stack([multipliers.signs, mu, z, m])
        names = np.full(self.problem.n_rows, "no weight", dtype=object)
        for case, name in kkt.CASES.items():
            names[form.rows[(signs == case).all(1)]] = name
        return names

    @property
    def candidates(self) -> Array:
        """The rows that lie on their boundary with α = 0 (D13)."""
        return np.flatnonzero(self.cases == "candidate")

    @property
    @with_standard_floats
    def squared_norm(self) -> Fraction:
        """‖w‖², in the kernel's own space if there is one."""
        return self.optimum.squared_norm

    @property
    @with_standard_floats
    def margin_width(self) -> float:
        """2/‖w‖, from one boundary to the other. It is irrational in general, and infinite at w = 0."""
        return float(Ball.root(4 / self.squared_norm).mid) if self.squared_norm else math.inf

    @with_standard_floats
    def floats(self) -> Floats:
        w = self.optimum.w.floats() if self.problem.kernel is None else None
        slacks = partial(
            _nearest_slacks, self.problem.features.design, self.problem.y, self.optimum.w, self.b
        )
        xi = slacks(Rationals.of(np.ones(self.problem.n_rows, dtype=int)))
        if self.problem.form.loss.squared:  # α = 2Cξ
            alpha, mu = slacks(2 * self.problem.costs), None
        else:
            exact_mu = self._exact_mu(self._alpha)
            alpha, mu = self._alpha.floats(), None if exact_mu is None else exact_mu.floats()
        lo, hi = map(to_float, self.b_interval)
        return Floats(w, to_float(self.b), alpha, xi, mu, to_float(self.objective), (lo, hi))

    @with_standard_floats
    def decision_function(self, X: Any) -> Array:
        return geometry.decision(*self._for_rows(X), self.b).fractions()

    @with_standard_floats
    def predict(self, X: Any) -> Array:
        positive = _decision_signs(*self._for_rows(X), self.b) >= 0
        return self.problem.classes[positive.astype(int)]

    @with_standard_floats
    def undetermined(self, X: Any) -> Array:
        """True for the rows of X whose prediction depends on which optimal b is taken."""
        matrix, w = self._for_rows(X)
        lo, hi = self.b_interval
        return (_decision_signs(matrix, w, lo) < 0) & (_decision_signs(matrix, w, hi) >= 0)

    def certificate(self) -> dict[str, Any]:
        claim: dict[str, Any] = {"kind": "optimal", "objective": to_text(self.objective)}
        if self.problem.kernel is None:
            claim["w"] = vector(self.optimum.w)
        claim["b"] = to_text(self.b)
        claim["b_interval"] = [to_text(end) for end in self.b_interval]
        return self.problem.certificate(claim, {"alpha": vector(self._alpha)})

    @lazy
    def _alpha(self) -> Rationals:
        return self.problem.by_row(self.optimum.alpha)

    @lazy
    def _margins(self) -> Rationals:
        problem = self.problem
        return Rationals.of(geometry.margins(problem.features.design, problem.y, self.optimum.w, self.b))

    def _for_rows(self, X: Any) -> tuple[Matrix, Rationals]:
        return self.problem.features.for_rows(self._rows(X), self.optimum.w)


@np.errstate(all="ignore")
def _decision_signs(X: Matrix, w: Rationals, b: Fraction) -> Array:
    ball = geometry.decision(X, Ball.of(w), b)
    return np.sign(with_exact_signs(ball, lambda rows: geometry.decision(X[rows], w, b)))


@np.errstate(all="ignore")
def _nearest_slacks(X: Matrix, y: Array, w: Rationals, b: Fraction, factors: Rationals) -> Array:
    """The nearest double to each factor·ξ. Rounding is monotone, so two bounds that round alike settle it.

    Cutting w and b to 160 binary places moves m by under 2⁻¹⁶⁰(‖x‖₁ + 1), which is below 2⁻⁹⁶ if ‖x‖₁ < 2⁶³.
    """
    xi = np.zeros(len(y))
    rows = np.flatnonzero(geometry.margins(X, y, Ball.of(w), b).lo < 1)  # the others have no slack
    X, y, factors = X[rows], y[rows], factors[rows]
    cut = Rationals((Rationals.join([w, [b]]) * 2**160).floor(), 2**160)
    margins = geometry.margins(X, y, cut[:-1], cut[-1])
    least = (factors * losses.hinge(margins + Fraction(1, 2**96))).floats()
    greatest = (factors * losses.hinge(margins - Fraction(1, 2**96))).floats()
    settled = (least == greatest) & (abs(X.floats).sum(1) < 2**63)
    xi[rows] = least
    exact = losses.hinge(geometry.margins(X[~settled], y[~settled], w, b))
    xi[rows[~settled]] = (factors[~settled] * exact).floats()
    return xi
