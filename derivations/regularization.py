"""The SVM as a loss plus a penalty, and what follows from that form."""

from derivations.claims import Programme, Proof, claim, hence, show
from derivations.notes import b, h, m, t, v, w, xi
from svmref.algebra import C, N, X, d, named, prove, unknown, y
from svmref.equations import hard_margin, primal, regularization
from svmref.equations.geometry import margins
from svmref.equations.losses import hinge


@claim("G1", "G3", "G4")
def loss_plus_penalty() -> Proof:
    """(3) is the hinge loss with an L2 penalty, and a common price t is an inverse strength."""
    yield show("G1", Programme("minimise", regularization.objective(unknown("Ω"), unknown("l", N), C)))
    P = named("P", primal.hinge_objective(X, y, w, b, C))
    yield prove(P == regularization.objective(hard_margin.objective(w), hinge(m), C))
    yield show("G3", prove(P / t == hinge(m).sum() + w @ w / (2 * t), C == t))
    yield prove(regularization.lp(w, 1) == regularization.l1(w))
    yield show("G4", prove(regularization.lp(w, 2) == 2 * hard_margin.objective(w)))


@claim("S8")
def monotone_in_c() -> Proof:
    """With row weights s, let (w, ξ) be the better point at the price c, and (w′, ξ′) at a higher one."""
    low, high, s = unknown("c"), unknown("c′"), unknown("s", N)
    w2, xi2, P = unknown("w′", d), unknown("ξ′", N), primal.objective
    better = P(w, xi, low * s) <= P(w2, xi2, low * s), P(w2, xi2, high * s) <= P(w, xi, high * s)
    less_slack = prove(s @ xi2 <= s @ xi, *better, low < high)
    yield less_slack
    yield prove(w @ w <= w2 @ w2, less_slack, *better, low >= 0)


@claim("D14")
def representer() -> Proof:
    """A part h of w that is orthogonal to the rows changes no margin, and adds to the L2 penalty."""
    yield show("D14", prove(margins(X, y, v + h, b) == margins(X, y, v, b), X @ h == 0))
    objective = hard_margin.objective
    yield show("D14", prove(objective(v + h) == objective(v) + objective(h), X @ h == 0))
    yield hence("Every w splits as v + h for some real α, so an optimal w has h = 0.")
