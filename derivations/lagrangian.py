"""The Lagrangian (5) of the soft margin, its gradients, and the conditions (6), (7) and (8)."""

from derivations.claims import Proof, claim, show
from derivations.conditions import BALANCED, EXPANDED, PRICED, PRIMAL
from derivations.notes import P, alpha, b, h, m, mu, t, w, xi
from svmref.algebra import C, Expression, N, X, definitions, gradient, named, prove, square, unknown, y
from svmref.equations import primal
from svmref.equations.lagrangian import expansion, gradient_b, gradient_w, gradient_xi, lagrangian

L = named("L", lagrangian(X, y, w, b, xi, alpha, mu, C))
dw, db, dxi = gradient_w(X, y, w, alpha), gradient_b(y, alpha), gradient_xi(alpha, mu, C)


@claim("5", "S4")
def gradients() -> Proof:
    """L is at most the objective of (4) at a feasible point. These are its gradients."""
    yield show("5", definitions(L)[0])
    terms = prove(alpha * primal.surplus(m, xi) + mu * xi >= 0, alpha >= 0, mu >= 0, *PRIMAL)
    yield prove(L <= P, terms)
    for name, variable, slope in ("(∂L/∂w)", w, dw), ("(∂L/∂b)", b, db), ("(∂L/∂ξ)", xi, dxi):
        yield show("S4", prove(named(name, gradient(L, variable)) == slope))


@claim("6", "7", "8")
def stationarity() -> Proof:
    """Under (6), (7) and (8) no step lowers L. Each of them holds if a step down its gradient does not."""
    yield show("6", w == expansion(X, y, alpha))
    yield show("7", BALANCED)
    yield show("8", PRICED)

    def L_at(name: str, w: Expression, b: Expression, xi: Expression) -> Expression:
        return named(name, lagrangian(X, y, w, b, xi, alpha, mu, C))

    yield prove(L_at("L′", w + h, b + t, xi + unknown("e", N)) >= L, EXPANDED, BALANCED, PRICED, square(h))
    yield prove(EXPANDED, L_at("L₆", w - dw, b, xi) >= L, square(dw))
    yield prove(BALANCED, L_at("L₇", w, b - db, xi) >= L, square(db))
    yield prove(PRICED, L_at("L₈", w, b, xi - dxi) >= L, square(dxi))
