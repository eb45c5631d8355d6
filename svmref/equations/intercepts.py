"""The penalised intercept: b/B is the weight of one more feature, whose value is B in every row.

A free intercept gives (7). With no intercept, b = 0 and nothing takes the place of (7).
"""

from svmref.equations.lagrangian import balance
from svmref.equations.notation import Scalar, Vector, equation


@equation("G1")
def l2_penalty(b: Scalar, B: Scalar) -> Scalar:
    """½(b/B)², added to the primal objective."""
    return b * b / (B * B) / 2


@equation("G1")
def l1_penalty(b: Scalar, B: Scalar) -> Scalar:
    """|b/B|, added to the primal objective."""
    return abs(b / B)


@equation("G1")
def expansion(y: Vector, alpha: Vector, B: Scalar) -> Scalar:
    """B Σ αᵢyᵢ: the constant feature's entry of v(α). With L2 it is the optimal weight."""
    return B * balance(y, alpha)
