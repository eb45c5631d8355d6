"""The plane, the distance to it, and the freedom to rescale it."""

from derivations.claims import Programme, Proof, claim, hence, show
from derivations.notes import b, h, m, t, w
from svmref.algebra import Expression, Fact, X, d, definitions, named, prove, square, unknown, y
from svmref.equations import hard_margin
from svmref.equations.geometry import decision, margins, squared_distances, squared_margin, squared_width

x, p = unknown("x₀", d), unknown("p", d)
f = named("f(x₀)", decision(x, w, b))


def cauchy_schwarz(u: Expression, v: Expression) -> Fact:
    """By Lagrange's identity."""
    return prove((u @ u) * (v @ v) >= (u @ v) ** 2, square(u[:, None] * v - v[:, None] * u))


@claim("H2", "H3", "H4")
def distance() -> Proof:
    """The distance from a point to the plane is that to its foot q."""
    foot, squared = named("q", x - f / (w @ w) * w), squared_distances(x, w, b)
    yield show("H2", definitions(f)[0])
    yield show("H3", definitions(m)[0])
    yield prove(decision(foot, w, b) == 0)
    yield show("H3", prove((x - foot) @ (x - foot) == squared))
    yield prove((x - p) @ (x - p) >= squared, decision(p, w, b) == 0, square(foot - p))
    yield show("H4", prove(squared_distances(X, w, b) == m * m * squared_margin(w)))


@claim("H1")
def noise() -> Proof:
    """Noise h moves a decision value by no more than the lengths of w and h allow."""
    change = decision(x + h, w, b) - decision(x, w, b)
    yield show("H1", prove(change**2 <= (w @ w) * (h @ h), cauchy_schwarz(w, h)))


@claim("H5", "H6")
def rescaling() -> Proof:
    """A separator can be scaled so that its least margin is 1, and the optimum is so scaled."""
    yield show("H5", prove(margins(X, y, w / t, b / t) == m / t, t > 0))
    yield prove(margins(X, y, w / t, b / t) >= 1, m >= t, t > 0, prove(1 / t > 0, t > 0))
    shrinks = prove(1 / t**2 < 1, t > 1, prove(t**2 > 1, t > 1))
    yield show("H6", prove(hard_margin.objective(w / t) < hard_margin.objective(w), w @ w > 0, shrinks))
    yield hence("Take the least margin for t. Two classes keep w from 0, so at an optimum that t is 1.")


@claim("H7")
def width() -> Proof:
    """From one boundary to the other, the band is widest where the objective is least."""
    yield prove(squared_distances(x, w, b + 1) == squared_width(w), f == 1)
    yield prove(squared_width(w) * hard_margin.objective(w) == 2)
    yield show("H7", Programme("minimise", hard_margin.objective(w), [hard_margin.surplus(m) >= 0]))
