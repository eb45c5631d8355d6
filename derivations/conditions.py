"""The numbered conditions of the notes, which the claims take as premises."""

from derivations.notes import alpha, m, mu, v, w, xi
from svmref.algebra import C, Expression, Relation, y
from svmref.equations import hard_margin, kkt, lagrangian, primal


def row_kkt(alpha: Expression, mu: Expression, m: Expression, xi: Expression) -> tuple[Relation, ...]:
    slackness = kkt.margin_slackness(alpha, m, xi) == 0, kkt.slack_slackness(mu, xi) == 0
    return alpha >= 0, mu >= 0, primal.surplus(m, xi) >= 0, xi >= 0, *slackness


SEPARATES = hard_margin.surplus(m) >= 0  # (1)
EXPANDED = w == v  # (6)
BALANCED = lagrangian.balance(y, alpha) == 0  # (7)
PRICED = mu == lagrangian.slack_multipliers(alpha, C)  # (8)
DUAL = alpha >= 0, BALANCED, alpha <= C  # the constraints of (9)
ROW_KKT = row_kkt(alpha, mu, m, xi)  # (10)
PRIMAL, SLACKNESS = ROW_KKT[2:4], ROW_KKT[4:]  # the constraints of (4), and the two products
