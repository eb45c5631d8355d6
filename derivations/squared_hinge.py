"""The squared hinge, by the same route as (4) to (10)."""

from derivations.claims import Programme, Proof, claim, show
from derivations.notes import alpha, b, m, v, w, xi
from svmref.algebra import C, X, dualize, prove, y
from svmref.equations import hard_margin, losses, primal
from svmref.equations.regularization import squared_hinge_gain
from svmref.equations.squared_hinge import lagrangian, multipliers, objective


@claim("G1")
def derived() -> Proof:
    """The best slack is still the hinge, with no constraint on its sign. The dual has no cap."""
    surplus = primal.surplus(m, xi)
    yield show("G1 squared", Programme("minimise", objective(w, xi, C), [surplus >= 0]))
    yield prove(xi * xi >= losses.squared_hinge(m), surplus >= 0)
    yield prove(objective(w, losses.hinge(m), C) == hard_margin.objective(w) + C @ losses.squared_hinge(m))
    found = dualize(objective(w, xi, C), over=[w, b, xi], nonnegative=[(alpha, surplus)])
    yield show("G1 squared", Programme("maximise", found.objective, found.constraints))
    yield found.proof
    yield prove(found.lagrangian == lagrangian(X, y, w, b, xi, alpha, C))
    yield prove(found.objective == squared_hinge_gain(alpha, C) - hard_margin.objective(v), C > 0)
    yield show("G1 squared", prove(alpha == multipliers(xi, C), found.stationarity[-1], C > 0))
