"""The one form that every model is reduced to (G5), its dual, and the gap between the two.

    minimise  Ω(w) + p·u + Σᵣ Cᵣ·loss(zᵣ)   over w and u,   where  zᵣ = sᵣ w·xᵣ + Fᵣ·u − tᵣ

The notes' problem (3) has s = F = y, u = b, t = 1 and p = 0, so that its z is m − 1.
"""

from svmref.equations.notation import Matrix, Scalar, Vector, equation, positive_part


@equation("G5")
def residuals(scores: Vector, s: Vector, F: Matrix, u: Vector, t: Vector) -> Vector:
    """zᵣ = sᵣ w·xᵣ + Fᵣ·u − tᵣ, from the scores w·xᵣ."""
    return s * scores + F @ u - t


@equation("G5")
def objective(penalty: Scalar, p: Vector, u: Vector, C: Vector, loss: Vector) -> Scalar:
    """P = Ω + p·u + Σ Cᵣlᵣ."""
    return penalty + p @ u + C @ loss


@equation("G5")
def imbalance(F: Matrix, p: Vector, alpha: Vector) -> Vector:
    """Fᵀα − p, which must be 0 for each free uⱼ. It takes the place of (7)."""
    return alpha @ F - p


@equation("G5")
def dual_objective(t: Vector, alpha: Vector, gain: Scalar, conjugate: Scalar) -> Scalar:
    """D = t·α + Σ gᵣ(αᵣ) − Ω*(v), where the gain gᵣ(α) is the least Cᵣ·loss(z) + αz over all z."""
    return alpha @ t + gain - conjugate


@equation("G5")
def gap(penalty_gap: Scalar, loss_gaps: Vector) -> Scalar:
    """P − D = (Ω(w) + Ω*(v) − v·w) + Σ (Cᵣ·loss(zᵣ) + αᵣzᵣ − gᵣ(αᵣ)), for a feasible α."""
    return penalty_gap + loss_gaps.sum()


@equation("G5")
def slack(z: Vector) -> Vector:
    """ξ = max(0, −z), the hinge loss. Its gain is 0, for 0 ≤ α ≤ C."""
    return positive_part(-z)


@equation("G5")
def slack_gaps(z: Vector, alpha: Vector, mu: Vector) -> Vector:
    """α max(0, z) + μξ with μ = C − α: the hinge's terms of the gap."""
    return alpha * positive_part(z) + mu * slack(z)


@equation("G5")
def squared_slack(z: Vector) -> Vector:
    """ξ², the squared hinge loss."""
    xi = slack(z)
    return xi * xi


@equation("G5")
def squared_slack_gain(alpha: Vector, C: Vector) -> Scalar:
    """−Σ αᵣ²/(4Cᵣ), for αᵣ ≥ 0."""
    return -(alpha @ (alpha / C)) / 4


@equation("G5")
def squared_slack_gaps(z: Vector, alpha: Vector, C: Vector) -> Vector:
    """α max(0, z) + (2Cξ − α)²/(4C): the squared hinge's terms of the gap."""
    mismatch = 2 * C * slack(z) - alpha
    return alpha * positive_part(z) + mismatch * mismatch / C / 4


@equation("G5")
def l2(squared_norm: Scalar) -> Scalar:
    """½‖·‖². Of w it is the L2 penalty, of v its conjugate, and of w − v its term of the gap."""
    return squared_norm / 2


@equation("G5")
def l1_room(v: Vector) -> Vector:
    """1 − |vⱼ|. Where none is negative, the L1 penalty's conjugate is 0."""
    return 1 - abs(v)


@equation("G5")
def l1_gaps(w: Vector, v: Vector) -> Vector:
    """|wⱼ| − vⱼwⱼ: the L1 penalty's terms of the gap."""
    return abs(w) - v * w


@equation("G5")
def scaled_weights(u: Vector, B: Scalar) -> Vector:
    """uⱼ/B. A penalised uⱼ counts as this weight on one more feature, whose values are B·Fᵣⱼ."""
    return u / B


@equation("G5")
def scaled_expansion(imbalance: Vector, B: Scalar) -> Vector:
    """B(Fᵀα − p)ⱼ: that feature's entry of v."""
    return B * imbalance
