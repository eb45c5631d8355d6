"""The Lagrangian of (4), its gradients, and what holds where they vanish."""

from svmref.equations.geometry import margins
from svmref.equations.notation import Matrix, Scalar, Vector, equation
from svmref.equations.primal import objective


@equation("5")
def lagrangian(
    X: Matrix, y: Vector, w: Vector, b: Scalar, xi: Vector, alpha: Vector, mu: Vector, C: Vector
) -> Scalar:
    """L = ½‖w‖² + Σ Cᵢξᵢ + Σ αᵢ(1 − ξᵢ − mᵢ) − Σ μᵢξᵢ, for multipliers α ≥ 0 and μ ≥ 0."""
    return objective(w, xi, C) + alpha @ (1 - xi - margins(X, y, w, b)) - mu @ xi


@equation("S4")
def gradient_w(X: Matrix, y: Vector, w: Vector, alpha: Vector) -> Vector:
    """∂L/∂w = w − Σ αᵢyᵢxᵢ."""
    return w - expansion(X, y, alpha)


@equation("S4")
def gradient_b(y: Vector, alpha: Vector) -> Scalar:
    """∂L/∂b = −Σ αᵢyᵢ."""
    return -balance(y, alpha)


@equation("S4")
def gradient_xi(alpha: Vector, mu: Vector, C: Vector) -> Vector:
    """∂L/∂ξᵢ = Cᵢ − αᵢ − μᵢ."""
    return C - alpha - mu


@equation("6", "D6")
def expansion(X: Matrix, y: Vector, alpha: Vector) -> Vector:
    """v(α) = Σ αᵢyᵢxᵢ, which is w at the optimum."""
    return (alpha * y) @ X


@equation("7", "D6")
def balance(y: Vector, alpha: Vector) -> Scalar:
    """Σ αᵢyᵢ, which is 0 at the optimum."""
    return alpha @ y


@equation("8")
def slack_multipliers(alpha: Vector, C: Vector) -> Vector:
    """μᵢ = Cᵢ − αᵢ."""
    return C - alpha
