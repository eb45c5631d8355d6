"""What the KKT conditions say about a single row."""

from derivations.claims import STATED, Line, Proof, claim, hence, show
from derivations.conditions import ROW_KKT, SLACKNESS, row_kkt
from derivations.notes import alpha, b, g, m, mu, v, w, xi
from svmref.algebra import Relation, X, d, example, joined, labels, lift, prove, size, unknown, y
from svmref.algebra.instances import listed
from svmref.equations import kkt
from svmref.equations.lagrangian import balance, expansion, slack_multipliers
from svmref.equations.losses import hinge
from svmref.equations.notation import block

SYMBOLS = {(-1,): "<", (0,): "=", (1,): ">", (-1, 0): "≤", (0, 1): "≥", (-1, 1): "≠"}


@claim("S6", "S10", "D13")
def table() -> Proof:
    """Column by column, (8) and (10) leave only the signs that the table lists. Each of its rows occurs."""
    alpha, mu, m, xi, C = map(unknown, "αμmξC")
    columns = (alpha, 0), (mu, 0), (m, 1), (m, 0)  # what each sign in kkt.CASES compares
    given = C > 0, mu == slack_multipliers(alpha, C), *row_kkt(alpha, mu, m, xi)

    def has_sign(column: int, *signs: int) -> Relation:
        value, level = columns[column]
        return Relation(value, SYMBOLS[signs], lift(level))

    for start in sorted({row[:k] for row in kkt.CASES for k in range(len(columns))}):
        following = sorted({row[len(start)] for row in kkt.CASES if row[: len(start)] == start})
        if following != [-1, 0, 1]:
            known = [has_sign(column, sign) for column, sign in enumerate(start)]
            yield prove(has_sign(len(start), *following), *known, *given)
    for row, name in kkt.CASES.items():
        known = [has_sign(column, sign) for column, sign in enumerate(row)]
        yield Line(STATED, f"{name}: {listed(example(*known, *given))}")
    yield prove(xi == hinge(m), *given)
    yield show("S10", prove(alpha == C, m < 1, *given))
    yield show("S10", prove(m <= 1, alpha > 0, *given))


@claim("S7", "D13")
def sparsity() -> Proof:
    """Further rows z, with labels u and multipliers of 0, change neither (6) nor (7)."""
    M = size("M")
    more_X, more_y = block(y, [[X], [unknown("z", M, d)]]), joined(y, labels("u", M))
    more_alpha = joined(alpha, unknown("β", M))
    yield prove(expansion(more_X, more_y, more_alpha) == v, unknown("β", M) == 0)
    yield prove(balance(more_y, more_alpha) == balance(y, alpha), unknown("β", M) == 0)
    yield hence("The other rows still meet the KKT conditions, so dropping these keeps w optimal.")


@claim("S12")
def intercept_interval() -> Proof:
    """A row meets (10) exactly when b is on the right side of its g."""
    yield show("S12", g == kkt.boundary_intercepts(X, y, w))
    limits = mu * y * (b - g) >= 0, alpha * y * (b - g) <= 0
    for limit in limits:
        yield show("S12", prove(limit, *ROW_KKT))
    for product in SLACKNESS:
        yield prove(product, *limits, xi == hinge(m), alpha >= 0, mu >= 0)
