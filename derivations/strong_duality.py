"""Strong duality: a maximum of the dual meets the KKT conditions with some b, so its gap is 0."""

from derivations.claims import Proof, claim, hence, show, source
from derivations.conditions import BALANCED, DUAL, EXPANDED, PRICED, PRIMAL, SEPARATES, SLACKNESS
from derivations.notes import D, P, alpha, b, g, m, mu, t, v, w, xi
from svmref.algebra import C, N, X, named, position, prove, square, y
from svmref.equations import dual, hard_margin
from svmref.equations.lagrangian import balance
from svmref.equations.losses import hinge
from svmref.equations.notation import identity

# How far each αᵢyᵢ can rise, and how far it can fall, while 0 ≤ αᵢ ≤ Cᵢ.
rise = named("U", (1 + y) / 2 * C - alpha * y)
fall = named("V", (1 - y) / 2 * C + alpha * y)


@claim("D5", "D8", "10")
def soft_margin() -> Proof:
    """For any data and any prices from 0 up, some feasible pair of (4) and (9) has a gap of 0."""
    yield source("A continuous function on a compact set has a maximum.")
    yield hence("The constraints of (9) give a compact set that holds 0. Let α maximise D there, and w = v.")
    r, s, unit = position("r", N), position("s", N), identity(y, y.shape[0])
    moved = named("α′", alpha + t * y * (unit[r] - unit[s]))
    yield prove(balance(y, moved) == 0, BALANCED)
    room = rise >= t * unit[r], fall >= t * unit[s], t >= 0
    yield prove(moved >= 0, *room)
    yield prove(moved <= C, *room)
    slope, curvature = g[r] - g[s], (X[r] - X[s]) @ (X[r] - X[s])
    D_moved = named("D′", dual.objective(X, y, moved))
    change = prove(D_moved - D == t * slope - t**2 * curvature / 2, EXPANDED)
    yield show("D5", change)
    yield prove(D_moved > D, change, t > 0, t * curvature < 2 * slope)
    yield hence("If Uᵣ > 0, Vₛ > 0 and gᵣ > gₛ, a small t meets all those premises, and α is no maximum.")
    yield hence("So no g with U > 0 is above a g with V > 0. Take b between the two finite sets.")
    between = rise * (b - g) >= 0, fall * (b - g) <= 0
    products = [prove(product, *between, xi == hinge(m), PRICED, *DUAL) for product in SLACKNESS]
    yield from (prove(constraint, xi == hinge(m)) for constraint in PRIMAL)
    yield show("D5", prove(P == D, *products, EXPANDED, BALANCED, PRICED))


@claim("D5", "D8", "S1")
def hard_margin_too() -> Proof:
    """On separable data, the hard margin is the soft margin at a large enough C."""
    weighted = prove(alpha * hard_margin.surplus(m) >= 0, alpha >= 0, SEPARATES)
    total = prove(alpha.sum() <= 2 * (w @ w), weighted, BALANCED, D >= 0, square(v - 2 * w))
    yield show("D5", total)
    yield prove(alpha < C, total, alpha >= 0, C > 2 * (w @ w))
    yield hence(
        "Fix such a C from any separator w. The soft margin's maximum has D ≥ 0, and from here on w is its v."
    )
    no_slack = prove(xi == 0, alpha < C, PRICED, *SLACKNESS)
    yield prove(SEPARATES, no_slack, *PRIMAL)
    yield prove(hard_margin.objective(w) == D, no_slack, P == D)


@claim("S1", "S8")
def large_c() -> Proof:
    """A hard-margin pair with a gap of 0 is one of the soft margin, if no multiplier is above its price."""
    pair = SEPARATES, hard_margin.objective(w) == D, alpha >= 0, BALANCED
    for statement in *PRIMAL, P == D, mu >= 0:
        yield prove(statement, *pair, xi == 0, PRICED, alpha <= C)
