"""What an audit rests on: under the L2 penalty, the duality gap bounds the distance to the optimum."""

from derivations.claims import Proof, claim, hence, show
from derivations.geometry import cauchy_schwarz, x
from derivations.notes import b, m, t, v, w
from svmref.algebra import C, N, X, d, named, prove, unknown, y
from svmref.equations import dual, hard_margin, regularization
from svmref.equations.geometry import decision, margins

w_star, b_star = unknown("w*", d), unknown("b*")
error = (w - w_star) @ (w - w_star)


@claim("S13", "S12")
def growth() -> Proof:
    """The objective grows quadratically away from its optimum. The losses are l, l* and, in between, l′."""
    loss, loss_star, loss_between = unknown("l", N), unknown("l*", N), unknown("l′", N)
    between = t * w + (1 - t) * w_star
    yield prove(
        margins(X, y, between, t * b + (1 - t) * b_star) == t * m + (1 - t) * margins(X, y, w_star, b_star)
    )
    P, P_star, P_between = (
        named(name, regularization.objective(hard_margin.objective(point), values, C))
        for name, point, values in (("P", w, loss), ("P*", w_star, loss_star), ("P′", between, loss_between))
    )
    chord = t * loss + (1 - t) * loss_star
    convex = prove(C * loss_between <= C * chord, loss_between <= chord, C >= 0)
    scaled = prove(2 * t * (P - P_star) >= t * (1 - t) * error, convex, P_between >= P_star)
    yield prove(2 * (P - P_star) >= (1 - t) * error, scaled, t > 0)
    yield hence("A convex loss and an optimum meet those premises for every t in (0, 1]. Let t fall to 0.")


@claim("S13")
def error_bound() -> Proof:
    """Given `growth`, and `other_duals.l2_dual` at the optimum, the gap bounds the errors."""
    P, P_star, D = unknown("P"), unknown("P*"), unknown("D")
    dual_error, bound = (v - w_star) @ (v - w_star), dual.squared_error_bound(P, D)
    given = error <= 2 * (P - P_star), dual_error <= 2 * (P_star - D)
    yield prove(error + dual_error == bound, *(side.left == side.right for side in given))
    yield show("S13", prove(error + dual_error <= bound, *given))
    off_centre = w_star - (w + v) / 2
    yield prove(off_centre @ off_centre + (w - v) @ (w - v) / 4 <= bound / 2, *given)
    change = decision(x, w, b) - decision(x, w_star, b_star) - (b - b_star)
    yield show("S13", prove(change**2 <= (x @ x) * error, cauchy_schwarz(x, w - w_star)))
