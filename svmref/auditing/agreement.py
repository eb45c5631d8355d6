"""Whether the parts of an answer agree with each other. Each check allows for rtol and for rounding."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import to_float
from svmref.arithmetic.rationals import Array, Rationals
from svmref.auditing.answer import Answer
from svmref.equations import intercepts
from svmref.equations.lagrangian import balance
from svmref.equations.notation import positive_part
from svmref.proof.scores import scores
from svmref.proof.verdict import Judgement


def dual_infeasibility(answer: Answer) -> float | None:
    """The most by which α breaks one of its bounds, or (7)."""
    if answer.alpha is None:
        return None
    worst = max(_breach(answer).max(), _imbalance(answer))
    return float(Ball.of(worst).hi) if worst else 0.0


def infeasibilities(answer: Answer, rtol: float) -> Iterator[str]:
    """What is wrong with α as a set of multipliers."""
    problem, alpha = answer.problem, answer.alpha
    if alpha is None:
        return
    sizes, rounding = abs(alpha.floats()), answer.rounding(alpha)
    scale = np.where(problem.active & (alpha.sign() > 0), sizes, sizes.max())
    outside = _breach(answer).floats() > rtol * scale + rounding
    if outside.any():
        i = outside.argmax()
        limit = "below 0" if alpha[i] < 0 else f"above its cap {to_float(problem.costs[i]):.6g}"
        yield f"α of row {answer.rows[i]} is {to_float(alpha[i]):.6g}, {limit}"
    elif problem.convexity is not None and (left_out := alpha * ~problem.active).any():
        moved = abs(problem.features.design @ (left_out * problem.y))[problem.active].max()
        if moved > rtol:
            yield f"the α in rows of no weight move a decision value by {to_float(moved):.3g}"
    if to_float(_imbalance(answer)) > rtol * sizes.sum() + rounding.sum():
        yield f"Σ αᵢyᵢ is {to_float(balance(problem.y, alpha)):.6g}, where a free intercept makes it 0"


@np.errstate(all="ignore")
def disagreements(answer: Answer, judgement: Judgement, rtol: float) -> list[str]:
    """What is wrong with α as a set of multipliers, or as the source of the solver's own plane."""
    problem, alpha = answer.problem, answer.alpha
    found = list(infeasibilities(answer, rtol))
    if alpha is None or judgement.w_scale is None:
        return found
    size = max(judgement.w_scale[1], Ball.root(answer.w @ answer.w).hi)
    if answer.has_w:
        apart = answer.w - answer.expansion()
        distance = Ball.root(apart @ apart)
        rounding = answer.plane_rounding(of_w=False).norm * _summing(answer)
        rounding += answer.plane_rounding(of_w=True).norm
        if distance.lo > rtol * size + rounding:
            found.append(f"w is not Σ αᵢyᵢxᵢ: they are {distance.mid:.3g} apart, and ‖w‖ is about {size:.3g}")
    if problem.intercept == "penalized":  # b/B is one more coefficient of w
        scaling = problem.intercept_scaling
        due = to_float(scaling * intercepts.expansion(problem.y, alpha, scaling))
        B, b = to_float(scaling), to_float(judgement.b)
        rounding = B * B * answer.rounding(alpha).sum() * _summing(answer)
        if abs(b - due) > rtol * max(1, abs(b), B * size) + rounding:
            found.append(f"b is {b:.6g}, where α and the penalised intercept make it {due:.6g}")
    return found


@np.errstate(all="ignore")
def decision_values(answer: Answer, X: Matrix, rtol: float) -> Ball:
    """f on the rows of X, widened to all that a solver could fairly compute from these coefficients."""
    f = scores(answer.problem.features, answer.w, X) + (answer.b or 0)
    rounding = max(answer.plane_rounding(of_w).f.max() for of_w in {answer.has_w, False}) * _summing(answer)
    return f.widened(rtol * np.maximum(1, abs(f.mid)) + rounding)


@np.errstate(all="ignore")
def decision_faults(own: Array, due: Ball, rows: Array) -> list[str]:
    """Whether the solver's `own` decision values on those rows are the ones that its coefficients give."""
    wrong = np.flatnonzero(~((due.lo <= own) & (own <= due.hi)))
    if not len(wrong):
        return []
    i = wrong[0]
    return [
        f"its own decision values are not those of its coefficients in {len(wrong)} of {len(own)} rows: "
        f"row {rows[i]} has {own[i]:.6g} for {due.mid[i]:.6g}"
    ]


def _summing(answer: Answer) -> float:
    """How many roundings' worth a solver's own sums may lose. It grows as the root of their terms."""
    terms = answer.problem.n_features + (0 if answer.alpha is None else len(answer.alpha.support()))
    return float(2 + np.sqrt(terms))


def _breach(answer: Answer) -> Rationals:
    """How far each αᵢ lies outside its bounds."""
    problem, alpha = answer.problem, answer.alpha
    assert alpha is not None
    has_cap = problem.form.loss.capped | ~problem.active  # a row of no weight has the cap 0
    return Rationals.of(positive_part(alpha - problem.costs) * has_cap + positive_part(-alpha))


def _imbalance(answer: Answer) -> Fraction:
    problem = answer.problem
    return Fraction(abs(balance(problem.y, answer.alpha)) if problem.intercept == "free" else 0)
