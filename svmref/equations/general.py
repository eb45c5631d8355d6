"""The one form that every model is reduced to (G5), its dual, and the gap between the two.

It minimises `objective` over w and u, where each loss lᵣ is a function of one of the `residuals`. The notes'
problem (3) has the labels for s and for F, b for u, 1 for t and 0 for p.
"""

from svmref.equations.notation import Matrix, Scalar, Vector, equation, positive_part


@equation("G5")
def residuals(scores: Vector, s: Vector, F: Matrix, u: Vector, t: Vector) -> Vector:
    """zᵣ = sᵣfᵣ + Fᵣ·u − tᵣ, where the score fᵣ is the product of w and row r."""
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
    """D = t·α + g − Ω*, from the sum g of the gains and the penalty's conjugate at v."""
    return alpha @ t + gain - conjugate


@equation("G5")
def gap(penalty_gap: Scalar, loss_gaps: Vector) -> Scalar:
    """P − D = Γ + Σ γᵣ, from the penalty's term and the losses' terms, for a feasible α."""
    return penalty_gap + loss_gaps.sum()


@equation("G5")
def slack(z: Vector) -> Vector:
    """ξ = max(0, −z), the hinge loss. Its gain is 0, for 0 ≤ α ≤ C."""
    return positive_part(-z)


@equation("G5")
def slack_gaps(z: Vector, alpha: Vector, mu: Vector) -> Vector:
    """α max(0, z) + μξ, with μ from (8): the hinge's terms of the gap."""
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
    """½‖a‖². Of w it is the L2 penalty, of v its conjugate, and of their difference its term of the gap."""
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
    """uⱼ/B. A penalised uⱼ counts as this weight on one more feature: B times its column of F."""
    return u / B


@equation("G5")
def scaled_expansion(imbalance: Vector, B: Scalar) -> Vector:
    """Bqⱼ, from the imbalance q: that feature's entry of v."""
    return B * imbalance
