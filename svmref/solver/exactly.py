"""The exact optimum: guess in floating point, finish in exact arithmetic, and check.

Where no plane meets a hard margin, these functions raise Unbounded, with a ray of the dual.
"""

import numpy as np

from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import OUT_OF_REACH, WITHHELD, TooLarge
from svmref.exact.active_set import Unbounded, minimise
from svmref.exact.dual import Candidate, Dual
from svmref.exact.l1_dual import L1Dual
from svmref.exact.l2_dual import L2Dual
from svmref.exact.start import feasible
from svmref.form import Form
from svmref.proof.optimality import NotOptimal, Optimum, is_ray
from svmref.solver.cost import LIMIT, Budget, Cost

MAX_RANK = 3200


def by_search(form: Form, limit: Cost = LIMIT) -> Optimum:
    """The usual way, from a floating-point guess."""
    return search_and_finish(_dual(form, True, limit))


def from_guess(form: Form, alpha: Rationals, limit: Cost = LIMIT, use_floats: bool = True) -> Optimum:
    """The exact method alone, from any α."""
    dual = _dual(form, use_floats, limit)
    return _finish(dual, alpha, dual.least_basis())


def search_and_finish(dual: Dual) -> Optimum:
    """Check each of the search's guesses. If none is optimal, run the exact method from the best of them."""
    from svmref.search.factoring import forms_to_search  # these load scipy, which is slow
    from svmref.search.guess import Search
    from svmref.threads import one_thread

    form = dual.form
    best, fewest_faults = None, np.inf
    with one_thread():
        for similar_form in forms_to_search(form):
            search = Search(dual, similar_form)
            for candidate in search.candidates():
                if optimum := _checked(candidate):
                    return optimum
            if search.best is None:
                continue
            if search.looks_unbounded:
                _refuse_if_unbounded(search.best)
            if best is None or search.faults < fewest_faults:
                best, fewest_faults = search.best, search.faults
        if best is None:
            return _finish(dual, Rationals.zeros(len(form)), dual.least_basis())
        return _finish(dual, best.alpha, best.basis)


def _finish(dual: Dual, alpha: Rationals, basis: Array) -> Optimum:
    """The exact method, from any α and any basis that is not singular."""
    n_terms = len(dual.form)
    alpha = feasible(dual.form, alpha, first=basis[basis < n_terms])
    try:
        candidate = minimise(dual, *dual.start(alpha, basis))
    except Unbounded as unbounded:
        raise Unbounded(unbounded.ray[:n_terms]) from None
    if optimum := _checked(candidate):
        return optimum
    raise RuntimeError(WITHHELD)


def _checked(candidate: Candidate) -> Optimum | None:
    try:
        return Optimum(candidate.dual.form, candidate.w, candidate.u, candidate.alpha_to_check)
    except NotOptimal:
        return None


def _refuse_if_unbounded(candidate: Candidate) -> None:
    """If the classes overlap, α is C·ray + offset. The offset is the same face with the held α at 0."""
    dual = candidate.dual
    ray = candidate.alpha - dual.face(candidate.rest * 0, candidate.basis).alpha
    if is_ray(dual.form, ray):
        raise Unbounded(ray)


def _dual(form: Form, use_floats: bool, limit: Cost) -> Dual:
    """The penalty's dual, within limits: elimination is cubic in the basis, which can reach the rank."""
    X = form.features.X
    if len(form) > MAX_RANK and form.features.kernel is not None:
        raise TooLarge(OUT_OF_REACH.format(f"it has a kernel and more than {MAX_RANK:,} rows"))
    if min(len(form), X.shape[1]) > MAX_RANK and np.count_nonzero(abs(X.floats).sum(0)) > MAX_RANK:
        raise TooLarge(
            OUT_OF_REACH.format(f"it has more than {MAX_RANK:,} rows, and as many features in use")
        )
    kind = L2Dual if form.penalty.quadratic else L1Dual
    return kind(form, use_floats, Budget(form, limit).before_face)
