"""The dual of (4), and the gap between the two."""

from svmref.equations import general
from svmref.equations.geometry import margins
from svmref.equations.lagrangian import balance, expansion
from svmref.equations.notation import Matrix, Scalar, Vector, equation
from svmref.equations.primal import surplus


@equation("9", "D7")
def objective(X: Matrix, y: Vector, alpha: Vector) -> Scalar:
    """D(α) = Σ αᵢ − ½‖v(α)‖², to be maximised subject to (7) and 0 ≤ αᵢ ≤ Cᵢ."""
    v = expansion(X, y, alpha)
    return alpha.sum() - v @ v / 2


@equation("S11")
def gap(X: Matrix, y: Vector, w: Vector, b: Scalar, xi: Vector, alpha: Vector, C: Vector) -> Scalar:
    """P − D = ½‖w − v(α)‖² + Σ αᵢ(mᵢ − 1 + ξᵢ) + Σ (Cᵢ − αᵢ)ξᵢ − b Σ αᵢyᵢ, for all arguments."""
    r = w - expansion(X, y, alpha)
    return r @ r / 2 + alpha @ surplus(margins(X, y, w, b), xi) + (C - alpha) @ xi - b * balance(y, alpha)


@equation("S13")
def squared_error_bound(primal_value: Scalar, dual_value: Scalar) -> Scalar:
    """2(P − D), which bounds the squared error of w for every feasible α."""
    return 2 * (primal_value - dual_value)


@equation("D18")
def optimal_squared_norm(alpha: Vector, xi: Vector, C: Vector) -> Scalar:
    """Σ αᵢ − Σ Cᵢξᵢ, which is the squared length of w at the optimum."""
    return alpha.sum() - C @ xi


@equation("S11")
def hinge_row_gaps(m: Vector, alpha: Vector, mu: Vector) -> Vector:
    """αᵢ max(0, mᵢ − 1) + μᵢ max(0, 1 − mᵢ): row i's share of the gap when ξ is the hinge loss."""
    return general.slack_gaps(m - 1, alpha, mu)


@equation("S11")
def squared_hinge_row_gaps(m: Vector, alpha: Vector, C: Vector) -> Vector:
    """αᵢ max(0, mᵢ − 1) + (2Cᵢ max(0, 1 − mᵢ) − αᵢ)²/(4Cᵢ): the same for the squared hinge."""
    return general.squared_slack_gaps(m - 1, alpha, C)
