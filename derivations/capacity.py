"""Why a required margin leaves fewer labellings."""

from derivations.claims import Proof, claim, hence, show, source
from derivations.geometry import cauchy_schwarz
from derivations.notes import b, w
from svmref.algebra import d, prove, square, unknown
from svmref.equations.geometry import decision


@claim("V4")
def three_points() -> Proof:
    """In the unit ball of any dimension, a wide enough margin shatters no three points."""
    p, q, r = unknown("p", d), unknown("q", d), unknown("r", d)
    sides = (p - q) @ (p - q) + (q - r) @ (q - r) + (r - p) @ (r - p)
    yield show("V4", prove(sides <= 9, p @ p <= 1, q @ q <= 1, r @ r <= 1, square(p + q + r)))
    change = decision(p, w, b) - decision(q, w, b)
    yield prove(change**2 <= (w @ w) * ((p - q) @ (p - q)), cauchy_schwarz(w, p - q))
    yield hence("Two of the points are at most √3 apart, and no wider band fits between them.")


@claim("V3", "V5")
def vc_bound() -> Proof:
    """The VC dimension of planes with margin ρ, on points in a ball of radius R."""
    yield source("Vapnik's margin bound: d_VC ≤ min(⌈R²/ρ²⌉, d) + 1.")
    yield source("The VC bound: a smaller d_VC tightens the bound on test error minus training error.")
