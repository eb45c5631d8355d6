"""The dual of any loss, with the L2 or the L1 penalty. Row i has the loss lᵢ and the gain γᵢ."""

from derivations.claims import Proof, claim, show
from derivations.conditions import BALANCED
from derivations.notes import alpha, b, m, v, w
from svmref.algebra import C, N, X, d, joined, position, prove, unknown, y
from svmref.equations import hard_margin, intercepts, regularization
from svmref.equations.geometry import margins
from svmref.equations.lagrangian import expansion
from svmref.equations.notation import block, ones

loss, gain, B = unknown("l", N), unknown("γ", N), unknown("B")
GAINS = C * loss + alpha * m >= gain  # as the script `gains` shows for each loss
l1, l2 = regularization.l1, hard_margin.objective


@claim("G1", "S13")
def l2_dual() -> Proof:
    """With the L2 penalty, the gap is at least half the squared distance from w to v."""
    gap = regularization.objective(l2(w), loss, C) - (gain.sum() - l2(v))
    yield show("G1 dual", prove(gap >= l2(w - v), GAINS, BALANCED))


@claim("G4")
def l1_dual() -> Proof:
    """With the L1 penalty, weak duality needs a bound on v, and a weight is 0 where that bound is slack."""
    P, j = regularization.objective(l1(w), loss, C), position("p", d)
    terms = prove(abs(w) >= v * w, abs(v) <= 1)
    yield show("G4", prove(P >= gain.sum(), terms, GAINS, BALANCED))
    tight = prove(abs(w) == v * w, P == gain.sum(), terms, GAINS, BALANCED)
    yield prove(w[j] == 0, tight, abs(v[j]) < 1)


@claim("G1")
def constant_feature() -> Proof:
    """A penalised intercept is no intercept, with one more feature."""
    wider, longer = block(y, [[X, B * ones(y, y.shape[0], 1)]]), joined(w, b / B)
    yield show("G1 intercepts", prove(margins(wider, y, longer, 0) == m))
    yield prove(l2(longer) == l2(w) + intercepts.l2_penalty(b, B))
    yield prove(l1(longer) == l1(w) + intercepts.l1_penalty(b, B))
    extended = joined(v, intercepts.expansion(y, alpha, B))
    yield show("G1 intercepts", prove(expansion(wider, y, alpha) == extended))
