"""The two sizes against which the rule measures w where ‖w*‖ itself says nothing. See docs/auditing.md."""

import math
from typing import TypeAlias

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.form import Form
from svmref.proof.duality import Enclosure

Range: TypeAlias = tuple[float, float]  # holds a true value

NEGLIGIBLE = 1e-6  # w* counts as zero below this share of `natural_size`
SMALL = 1e-3  # and below this share, if the rounding of a kernel matrix explains it
HUGE = 1e140  # whose square is still a double


def natural_size(form: Form, longest: float) -> Range:
    """S, the size of a w that moves some decision value by 1, or the most that C allows if that is less.

    `longest` is at least every ‖Φ(xᵢ)‖. The rule needs only a rough size, so S is defined as the double that
    is computed here.
    """
    R = np.float64(min(longest, HUGE))
    if R <= 1 / HUGE and not form.features.X[form.rows].any():
        R = np.float64(1)  # rows of zeros have no unit of their own
    size = float(1 / R)
    if not form.loss.hard:
        size = min(size, float(R * Ball.of(form.C.sum()).mid))
    if not 1 / HUGE < R < HUGE:  # the squares in R were not doubles
        return 0.0, size
    return size, size


def w_scale(enclosure: Enclosure, longest: float) -> Range:
    """What rtol multiplies: ‖w*‖, or S where w* counts as zero."""
    form = enclosure.form
    natural = natural_size(form, longest)
    norm = enclosure.norm.widened(enclosure.distance)
    low, high = max(float(norm.lo), 0.0), float(norm.hi)

    # A rounded kernel matrix can hide a zero: w* moves by the drift, and so does the norm.
    least_hidden = 2 * drift(form, enclosure.lower)
    most_hidden = min(2 * drift(form, enclosure.upper), natural[1])
    if least_hidden > SMALL * natural[0]:
        least_hidden = 0.0  # so coarse a matrix could as well hide a w* that matters

    if high <= max(NEGLIGIBLE * natural[0], least_hidden):
        return natural
    if low > max(NEGLIGIBLE * natural[1], most_hidden):
        return low, high
    return min(low, natural[0]), max(high, natural[1])


def drift(form: Form, objective: float) -> float:
    """How far the rounding of a kernel matrix can have moved w*, given that P* is at most `objective`.

    Let β and β′ be αs at the maxima of the duals D for K, and D′ for K + E. As D′(β) = D(β) − ½βᵀEβ, and
    each is strongly concave in w,   ½‖w − w′‖² ≤ D′(β′) − D′(β) ≤ ½|βᵀEβ| + ½|β′ᵀEβ′|.
    So the distance is at most √2 times a `norm_error` that holds for both.
    """
    if not any(form.features.error):
        return 0.0
    if not form.p.any() and (form.loss.smooth or (form.t == 1).all()):
        # By D18 the hinge has Σα = ‖w‖² + ΣCξ ≤ 2P. Its square has Σα = 2P, and a smooth loss has α ≤ C·loss.
        total = 2 * objective
    else:
        total = float(Ball.of(form.C.sum()).hi) if form.loss.capped else math.inf
    largest = min(total, float(Ball.of(form.C.max()).hi)) if form.loss.capped else total
    error = norm_error(form, total, largest)
    # The other P* is greater by about ½·error². While that is under 6%, so is the rise in Σα: 1.06·√2 < 1.5.
    return 1.5 * error if error * error <= abs(objective) / 10 else math.inf


def norm_error(form: Form, total: float, largest: float) -> float:
    """At least √|βᵀEβ|, for the error E in the kernel matrix, where the |βᵢ| have this total and largest."""
    entry, diagonal = form.features.error
    return math.sqrt(total) * math.sqrt(entry * total + diagonal * largest)
