"""The squared hinge: (4) with ξᵢ² for ξᵢ. A negative slack cannot pay, so there is no μ and no cap on α."""

from svmref.equations import primal
from svmref.equations.geometry import margins
from svmref.equations.notation import Matrix, Scalar, Vector, equation


@equation("G1")
def objective(w: Vector, xi: Vector, C: Vector) -> Scalar:
    """P = ½‖w‖² + Σ Cᵢξᵢ², to be minimised subject to mᵢ − 1 + ξᵢ ≥ 0."""
    return primal.objective(w, xi * xi, C)


@equation("G1")
def lagrangian(X: Matrix, y: Vector, w: Vector, b: Scalar, xi: Vector, alpha: Vector, C: Vector) -> Scalar:
    """L = ½‖w‖² + Σ Cᵢξᵢ² + Σ αᵢ(1 − ξᵢ − mᵢ), for multipliers α ≥ 0."""
    return objective(w, xi, C) + alpha @ (1 - xi - margins(X, y, w, b))


@equation("G1")
def multipliers(xi: Vector, C: Vector) -> Vector:
    """αᵢ = 2Cᵢξᵢ, where L is stationary in ξ. It takes the place of (8)."""
    return 2 * C * xi
