"""Every model as penalty plus loss (G1), and its dual as gain minus the penalty's conjugate.

The gain of a loss is the infimum, over all margins, of its price times the loss plus α times the margin. The
L2 penalty is its own conjugate. That of L1 is 0 while no entry of v is larger than 1, and infinite beyond.
"""

from svmref.equations.notation import Scalar, Vector, equation, xlogx


@equation("G1")
def objective(penalty: Scalar, loss: Vector, C: Vector) -> Scalar:
    """Ω + Σ Cᵢlᵢ."""
    return penalty + C @ loss


@equation("G4")
def l1(w: Vector) -> Scalar:
    """‖w‖₁ = Σ |wⱼ|."""
    return abs(w).sum()


@equation("G4")
def lp(w: Vector, p: Scalar) -> Scalar:
    """Σ |wⱼ|ᵖ, the p-th power of the Lp norm. The L2 penalty of H7 is half its value for p of 2."""
    return (abs(w) ** p).sum()


@equation("G1")
def hinge_gain(alpha: Vector) -> Scalar:
    """Σ αᵢ, for 0 ≤ αᵢ ≤ Cᵢ."""
    return alpha.sum()


@equation("G1")
def squared_hinge_gain(alpha: Vector, C: Vector) -> Scalar:
    """Σ (αᵢ − αᵢ²/(4Cᵢ)), for αᵢ ≥ 0."""
    return alpha.sum() - alpha @ (alpha / C) / 4


@equation("G1")
def logistic_gain(alpha: Vector, C: Vector) -> Scalar:
    """−Σ Cᵢ(xlogx(αᵢ/Cᵢ) + xlogx(1 − αᵢ/Cᵢ)), for 0 ≤ αᵢ ≤ Cᵢ."""
    t = alpha / C
    return -(C @ (xlogx(t) + xlogx(1 - t)))


@equation("G1")
def exponential_gain(alpha: Vector, C: Vector) -> Scalar:
    """Σ (αᵢ − Cᵢ xlogx(αᵢ/Cᵢ)), for αᵢ ≥ 0."""
    return alpha.sum() - C @ xlogx(alpha / C)
