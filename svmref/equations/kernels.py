"""Kernels: the dual needs the feature map Φ only through Kᵢⱼ = Φ(xᵢ)·Φ(xⱼ).

With β for the signed multipliers of (6), the decision values are H2 with K for X and β for w.
"""

from svmref.equations.notation import Matrix, Scalar, Vector, equation, exp


@equation("D16")
def linear(X: Matrix, Z: Matrix) -> Matrix:
    """xᵢ·zⱼ."""
    return X @ Z.T


@equation("D16")
def polynomial(inner_products: Matrix, degree: int, gamma: Scalar, coef0: Scalar) -> Matrix:
    """(γ x·z + c)ⁿ, where c is `coef0` and n the degree."""
    return (gamma * inner_products + coef0) ** degree


@equation("D16")
def rbf(squared_distances: Matrix, gamma: Scalar) -> Matrix:
    """exp(−γ‖x − z‖²)."""
    return exp(-gamma * squared_distances)


@equation("D16")
def squared_norm(K: Matrix, beta: Vector) -> Scalar:
    """‖w‖² = βᵀKβ."""
    return beta @ (K @ beta)


@equation("D16")
def dual_objective(K: Matrix, y: Vector, alpha: Vector) -> Scalar:
    """D(α) = Σ αᵢ − ½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ, which is (9) without Φ."""
    return alpha.sum() - squared_norm(K, alpha * y) / 2
