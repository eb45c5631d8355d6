"""The hard margin: its Lagrangian, its dual, and the KKT conditions."""

from derivations.claims import Programme, Proof, claim, show
from derivations.conditions import BALANCED, EXPANDED, SEPARATES
from derivations.notes import D, alpha, b, g, m, t, v, w
from svmref.algebra import N, X, definitions, dualize, named, position, positive_part, prove, square, y
from svmref.equations.geometry import margins
from svmref.equations.hard_margin import lagrangian, objective, slackness, surplus

L = named("L", lagrangian(X, y, w, b, alpha))
SLACKNESS = slackness(alpha, m) == 0


@claim("1", "D2", "D3")
def minimax() -> Proof:
    """Over the multipliers, L is at most the objective where (1) holds, and elsewhere it grows with t."""
    yield show("1", margins(X, y, w, b) >= 1)
    yield show("D2", definitions(L)[0])
    yield show("D3", prove(L <= objective(w), prove(alpha * surplus(m) >= 0, alpha >= 0, SEPARATES)))
    yield prove(L == objective(w), alpha == 0)
    violation = positive_part(1 - m)
    each = prove(violation * (1 - m) == violation**2)
    yield show("D3", prove(L == objective(w) + t * (violation @ violation), alpha == t * violation, each))


@claim("D4", "D6", "D7")
def substitution() -> Proof:
    """The dual that `dualize` derives is the least value of L."""
    found = dualize(objective(w), over=[w, b], nonnegative=[(alpha, surplus(m))])
    yield prove(found.lagrangian == L)
    for condition, derived in zip((EXPANDED, BALANCED), found.stationarity, strict=True):
        yield prove(condition, derived)
        yield show("D6", derived)
    yield prove(found.objective == D)
    yield show("D7", Programme("maximise", found.objective, found.constraints))
    yield show("D4", prove(L >= D, BALANCED, square(w - v)))
    yield prove(L == D, BALANCED, EXPANDED)


@claim("D4", "D8", "D15")
def duality() -> Proof:
    """Weak duality, and a gap of 0 exactly where the KKT conditions hold."""
    terms = prove(alpha * surplus(m) >= 0, alpha >= 0, SEPARATES), square(w - v), BALANCED
    yield prove(objective(w) - D == objective(w - v) - slackness(alpha, m).sum(), BALANCED)
    yield show("D4", prove(objective(w) >= D, *terms))
    yield show("D8", prove(objective(w) == D, EXPANDED, BALANCED, SLACKNESS))
    yield prove(EXPANDED, objective(w) == D, *terms)
    yield prove(SLACKNESS, objective(w) == D, *terms)


@claim("D9", "D13")
def intercept() -> Proof:
    """A support vector lies on its boundary, and that gives b."""
    r = position("r", N)
    on_boundary = prove(m[r] == 1, alpha[r] > 0, SLACKNESS)
    yield on_boundary
    yield show("D9", prove(b == g[r], on_boundary))


@claim("H11")
def not_separable() -> Proof:
    """If a plane separates the rows, no multipliers but 0 meet (7) with v = 0."""
    balance = prove(alpha @ m == 0, v == 0, BALANCED)
    yield show("H11", balance)
    yield prove(alpha == 0, balance, alpha >= 0, prove(alpha * surplus(m) >= 0, alpha >= 0, SEPARATES))
    yield prove(alpha @ margins(X, y, w, 0) == 0, v == 0)
