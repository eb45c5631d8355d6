"""Bounds on the optimum: first in doubles, and then, within limits, exactly or in higher precision."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from svmref.arithmetic.numbers import to_float
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import TooLarge
from svmref.exact.active_set import Unbounded
from svmref.form import Form
from svmref.proof.duality import DualityGap, Enclosure, enclosure_of
from svmref.proof.optimality import is_ray
from svmref.proof.scales import NEGLIGIBLE, natural_size
from svmref.proof.scores import feature_lengths
from svmref.search.point import best_enclosure, centred, near_optimum
from svmref.solver import exactly
from svmref.solver.cost import CHEAP, LIMIT, PATIENT, Cost
from svmref.solver.precisely import precise_enclosures
from svmref.threads import one_thread

SHARP = 1e-3  # the share of ‖w‖ within which w must be known, as a tight objective says little at small C


@np.errstate(all="ignore")
def tightest(form: Form) -> Enclosure:
    """The first enclosure that is tight and also pins down w, or else the narrowest that was reached."""
    found = []
    with one_thread():
        longest = feature_lengths(form.features)[form.rows].max()
        negligible = NEGLIGIBLE * natural_size(form, longest)[0]
        for enclosure in enclosures(form, limit=CHEAP):
            sharp = enclosure.distance <= SHARP * max(enclosure.norm.mid, negligible)
            if enclosure.tight and (sharp or not form.penalty.quadratic):
                return enclosure
            found.append(enclosure)
    return min(reversed(found), key=lambda enclosure: (enclosure.upper - enclosure.lower, -enclosure.lower))


def enclosures(form: Form, hint: Array | None = None, limit: Cost = PATIENT) -> Iterator[Enclosure]:
    """Enclosures that cost ever more, for as long as the caller wants better and the limits allow.

    `hint` is a guess at α, and `limit` is what an exact solve may cost.
    Raises Unbounded where no plane meets a hard margin.
    """
    if form.loss.hard and not form.features.has_design:
        _refuse_contradictions(form)
    w, u, alpha = near_optimum(form, hint)
    gap = DualityGap(form, w, alpha)
    first = best_enclosure(gap, centred(gap, u))
    yield first
    if form.features.has_design and not form.loss.smooth:
        with suppress(TooLarge):
            # With no upper bound, only an exact solve can tell whether there is an optimum at all.
            yield enclosure_of(exactly.by_search(form, limit if first.upper < np.inf else LIMIT))
            return
    with suppress(TooLarge):
        size = min(abs(first.upper), to_float(form.C.sum()) or 1, 1e308)
        yield from precise_enclosures(form, w, u, alpha, size)


def _refuse_contradictions(form: Form) -> None:
    """The RBF kernel separates any rows, except those of opposite signs that it cannot tell apart."""
    X = form.features.X
    direction = np.random.default_rng(0).integers(2**62, size=X.shape[1])  # along it, unequal rows differ
    keys = (X @ direction).integers()[form.rows]
    first_with_key: dict[int, int] = {}
    pairs = [(int(form.s.argmin()), int(form.s.argmax()))]  # with gamma = 0, any pair will do
    pairs += [(first_with_key.setdefault(key, r), r) for r, key in enumerate(keys)]
    for q, r in pairs:
        if form.s[q] != form.s[r] and is_ray(form, ray := Rationals.zeros(len(form)).put([q, r], 1)):
            raise Unbounded(ray)
