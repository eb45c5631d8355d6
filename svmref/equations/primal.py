"""The soft margin: a row may break (1), at a price."""

from svmref.equations import hard_margin
from svmref.equations.geometry import margins
from svmref.equations.losses import hinge, zero_one
from svmref.equations.notation import Matrix, Scalar, Vector, equation


@equation("2")
def zero_one_objective(X: Matrix, y: Vector, w: Vector, b: Scalar, C: Vector) -> Scalar:
    """½‖w‖² + Σ Cᵢ[mᵢ − 1 < 0]: each row that breaks (1) costs Cᵢ."""
    return objective(w, zero_one(margins(X, y, w, b) - 1), C)


@equation("3")
def hinge_objective(X: Matrix, y: Vector, w: Vector, b: Scalar, C: Vector) -> Scalar:
    """P = ½‖w‖² + Σ Cᵢ max(0, 1 − mᵢ)."""
    return objective(w, hinge(margins(X, y, w, b)), C)


@equation("4")
def objective(w: Vector, xi: Vector, C: Vector) -> Scalar:
    """P = ½‖w‖² + Σ Cᵢξᵢ, to be minimised subject to ξ ≥ 0 and no negative surplus."""
    return hard_margin.objective(w) + C @ xi


@equation("4")
def surplus(m: Vector, xi: Vector) -> Vector:
    """mᵢ − 1 + ξᵢ, which must be ≥ 0."""
    return m - 1 + xi
