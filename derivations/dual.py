"""From the Lagrangian to the dual (9), and the gap between (4) and (9)."""

from derivations.claims import Programme, Proof, claim, show
from derivations.conditions import BALANCED, DUAL, EXPANDED, PRICED, PRIMAL, ROW_KKT, SLACKNESS
from derivations.lagrangian import L
from derivations.notes import D, P, alpha, b, m, mu, v, w, xi
from svmref.algebra import C, X, dualize, expanded, prove, square, y
from svmref.equations import dual, kkt, primal


@claim("S5", "9")
def substitution() -> Proof:
    """Putting (6), (7) and (8) into L, in three lines."""
    cross = (alpha * y) @ (X @ w)
    first = w @ v / 2 + C @ xi + alpha.sum() - alpha @ xi - cross - b * (alpha @ y) - (C - alpha) @ xi
    yield show("S5", prove(L == first, EXPANDED, PRICED))
    for line in alpha.sum() - cross / 2, expanded(D):
        yield show("S5", prove(L == line, EXPANDED, BALANCED, PRICED))


@claim("9")
def derived() -> Proof:
    """`dualize` finds (9) from (4) alone: the same objective, and constraints that say the same."""
    found = dualize(P, over=[w, b, xi], nonnegative=[(alpha, primal.surplus(m, xi)), (mu, xi)])
    yield show("9", Programme("maximise", expanded(found.objective), found.constraints))
    yield prove(found.lagrangian == L)
    yield prove(found.objective == D)
    for ours, derived in zip(DUAL, found.constraints, strict=True):
        yield from (prove(ours, derived), prove(derived, ours))


@claim("S11", "10")
def weak_duality() -> Proof:
    """No feasible P is below a feasible D, and they are equal exactly where the KKT conditions hold."""
    yield show("S11", prove(P - D == dual.gap(X, y, w, b, xi, alpha, C)))
    products = kkt.margin_slackness(alpha, m, xi) + kkt.slack_slackness(mu, xi)
    yield prove(P - D == (w - v) @ (w - v) / 2 + products.sum(), BALANCED, PRICED)
    first = prove(alpha * primal.surplus(m, xi) >= 0, *PRIMAL, *DUAL)
    terms = first, prove((C - alpha) * xi >= 0, *PRIMAL, *DUAL), square(w - v), BALANCED
    yield show("S11", prove(P >= D, *terms))
    yield from (show("10", condition) for condition in ROW_KKT)
    yield prove(P == D, EXPANDED, BALANCED, PRICED, *SLACKNESS)
    for condition in EXPANDED, *SLACKNESS:
        yield prove(condition, P == D, PRICED, *terms)


@claim("D18")
def squared_norm_at_optimum() -> Proof:
    """The length of w at the optimum, from the multipliers and the slacks."""
    norm = w @ w == dual.optimal_squared_norm(alpha, xi, C)
    yield show("D18", prove(norm, EXPANDED, BALANCED, PRICED, *SLACKNESS))
