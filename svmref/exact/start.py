"""From a guess at α to one that is exactly feasible: within its bounds, and with Fᵀα = p for the free u.

Terms that have the same row of F are a *group*. The notes' problem has two, its classes. The equalities
depend on the groups' totals alone.
"""

from fractions import Fraction
from itertools import combinations

import numpy as np

from svmref.arithmetic.linear_systems import Singular, solve
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import general
from svmref.equations.notation import positive_part
from svmref.errors import BadInput
from svmref.form import Form


def groups(form: Form) -> Array:
    """A number for each term's group."""
    free = form.F[:, ~form.penalised]
    return free @ 3 ** np.arange(free.shape[1])


def fixing_terms(form: Form) -> Array:
    """As many terms as there are free u, which fix those u when their residuals are 0."""
    free = form.F[:, ~form.penalised]
    _, firsts = np.unique(groups(form), return_index=True)
    for terms in combinations(np.sort(firsts), free.shape[1]):
        if round(np.linalg.det(free[list(terms)])) != 0:
            return np.array(terms, dtype=int)
    raise BadInput("the data do not determine the problem's free variables")


def feasible(form: Form, alpha: Rationals, first: Array) -> Rationals:
    """A feasible α near the given one. Where α has to change, that of the terms `first` changes first."""
    alpha = Rationals.of(positive_part(alpha))
    if form.loss.capped:
        alpha -= positive_part(alpha - form.C)
    support = alpha.support()
    imbalance = general.imbalance(form.F[support], form.p, alpha[support])[~form.penalised]
    if not imbalance.any():
        return alpha

    # Change the totals of as many groups as there are equalities. Lowering is tried first, as it always works
    # for the notes' problem.
    group = groups(form)
    _, leaders = np.unique(group, return_index=True)
    options = []
    for chosen in map(list, combinations(leaders, len(imbalance))):
        try:
            options.append((chosen, solve(Rationals.of(form.F[chosen][:, ~form.penalised].T), -imbalance)))
        except Singular:
            continue
    order = np.concatenate([first, np.setdiff1d(np.arange(len(form)), first, assume_unique=True)])
    for chosen, changes in sorted(options, key=lambda option: option[1].sum()):
        moved: Rationals | None = alpha
        for leader, change in zip(chosen, changes.fractions(), strict=True):
            if moved is not None:
                moved = _with_total_changed(form, moved, order[group[order] == group[leader]], change)
        if moved is not None:
            return moved
    raise BadInput("no multipliers meet the problem's constraints, so it has no optimum")


def _with_total_changed(form: Form, alpha: Rationals, terms: Array, change: Fraction) -> Rationals | None:
    """Move these terms' α one after another, each as far as its bounds allow. None if that is not enough."""
    changed, values = [], []
    for r in terms:
        if change == 0:
            break
        value = max(alpha[r] + change, 0)
        if form.loss.capped:
            value = min(value, form.C[r])
        change -= value - alpha[r]
        changed.append(r)
        values.append(value)
    return alpha.put(changed, values) if change == 0 else None
