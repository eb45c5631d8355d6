"""Why an answer failed. A cause is named only when a computation bears it out, and none changes a verdict.

Most are shown by undoing the suspected mistake and auditing again. Large problems get fewer tries.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.numbers import to_float
from svmref.arithmetic.rationals import Rationals
from svmref.auditing import symptoms
from svmref.auditing.agreement import disagreements, infeasibilities
from svmref.auditing.answer import Answer
from svmref.auditing.reference import Reference
from svmref.errors import BadInput, Refutation
from svmref.models.classification import Problem
from svmref.proof.decisions import best_shift
from svmref.proof.verdict import Judgement

WORK = 8e6  # for solving other problems, where one solve costs about the `size` of its problem
SMALL = 2e4  # up to this size, they are solved exactly where bounds do not decide
MAX_SOLVES = 30


@np.errstate(all="ignore")
def likely_causes(
    answer: Answer, judgement: Judgement, reference: Reference, rtol: float
) -> tuple[list[str], list[str]]:
    """The most specific explanation that holds, and a note if the problem's size left some untried."""
    trials = Trials(answer, judgement, reference, rtol)
    cause = next(trials.convention_errors(), None) or symptoms.converged(answer, judgement, rtol)
    cause = cause or trials.other_problem() or trials.wrong_b()
    if cause:
        return [cause], []
    if C := trials.other_C():  # the optimum of a lesser C can be where a dual solver stopped, too
        stopped = symptoms.dual_iterate(answer, judgement, rtol) if answer.problem.C > C else None
        cause = f"it belongs to another C: it passes with C = {C:.6g}, not {float(answer.problem.C):.6g}"
        return [stopped, cause] if stopped else [cause], []
    cause = trials.other_class_weights() or symptoms.unconverged(answer, judgement, rtol)
    cut_short = trials.solves_left <= 0 and allowed_solves(answer.problem) < MAX_SOLVES
    untried = "another C, loss or intercept is not ruled out: the problem is too large to solve for each"
    return [cause] if cause else [], [untried] if cut_short else []


def size(problem: Problem) -> float:
    """Roughly what a solve costs: passes over the data, which grow in number with its rank."""
    N = problem.n_rows
    stored = problem.X.floats.size  # of a sparse matrix, those that are not zero
    if problem.kernel is not None:
        return float(stored + N * N / 4)
    return float((stored + N) * (1 + min(N, problem.n_features) / 200))


def allowed_solves(problem: Problem) -> int:
    return min(int(WORK / size(problem)), MAX_SOLVES)


class Trials:
    """Each method undoes one kind of mistake, and audits again."""

    def __init__(self, answer: Answer, judgement: Judgement, reference: Reference, rtol: float) -> None:
        self.answer, self.judgement, self.reference, self.rtol = answer, judgement, reference, rtol
        self.problem = answer.problem
        self.small = size(answer.problem) <= SMALL
        self.solves_left = allowed_solves(self.problem)
        self.tight_rtol = _tighter_rtol(judgement, rtol)

    def convention_errors(self) -> Iterator[str]:
        """The right numbers, with the wrong signs or indices."""
        answer, problem = self.answer, self.problem
        alpha, b = answer.alpha, answer.b
        if alpha is not None and alpha.sign().min() < 0:
            for unsigned in alpha * problem.y, -alpha * problem.y, -alpha:
                if unsigned.sign().min() >= 0 and self._passes_with(alpha=unsigned):
                    yield "alpha carries signs, as dual_coef_ does; its absolute values pass"
        n = np.count_nonzero(problem.active)
        if alpha is not None and n < problem.n_rows and not alpha[n:].any():
            renumbered = Rationals.zeros(problem.n_rows).put(problem.active, abs(alpha[:n]))
            if self._passes_with(alpha=renumbered):
                yield "the support indices count only the rows whose weight is not zero: renumber them"
        optimum = self.judgement.optimum
        if answer.has_w and (self.judgement.f - self.judgement.b).mid @ (optimum.f - optimum.b).mid < 0:
            flipped = "the sign is flipped, as by the other label order"
            if self._passes_with(w=-answer.w, b=None if b is None else -b):
                yield f"{flipped}: (−w, −b) passes"
            if b and self._passes_with(w=-answer.w):
                yield f"{flipped}, and b is LIBSVM's rho: (−w, b) passes"
        if b and self.judgement.tests.get("w", True) and self._passes_with(b=-b):
            order = "" if answer.has_w else ", or the label order is flipped"
            yield f"b has the wrong sign, as LIBSVM's rho has{order}: with −b it passes"

    def other_problem(self) -> str | None:
        for words, changes in _variants(self.problem):
            if self._solve(changes)[0]:
                return f"it solves another problem: it passes {words}"
        return None

    def wrong_b(self) -> str | None:
        if self.answer.b is None or self.judgement.tests.get("w") is False:
            return None
        optimum = self.judgement.optimum
        b = optimum.b
        if self.problem.intercept != "none":  # the optimum's b, moved by as much as w has moved the rows
            errors = (self.judgement.f - self.judgement.b) - (optimum.f - b)
            active = self.problem.active
            b -= Fraction(best_shift(errors[active], optimum.f[active], self.tight_rtol))
        if not self._passes_with(b=b):
            return None
        due, given = to_float(b), to_float(self.answer.b)
        n = next((n for n in range(6, 17) if f"{due:.{n - 1}g}" != f"{given:.{n - 1}g}"), 17)
        return f"w is right and b is wrong: it passes with b = {due:.{n}g}, not {given:.{n}g}"

    def other_C(self) -> float | None:
        """The penalty of the optimum rises with C, so a bisection finds the C that has the answer's."""
        problem, answer = self.problem, self.answer
        if answer.alpha is not None and problem.loss in ("hinge", "squared_hinge"):  # α tells its own C
            guess = symptoms.implied_C(answer, self.judgement, problem.active)
            return guess if 0 < guess < math.inf and self._solve({"C": guess})[0] else None
        C = to_float(problem.C)
        if C == 0:  # below the least double, so no solver was given it
            return None
        N = to_float(problem.weights.sum())
        target = symptoms.penalty(problem, answer.w, self.judgement.b, self.judgement.f)
        optimum = self.judgement.optimum
        needs_larger_C = symptoms.penalty(problem, optimum.w, optimum.b, optimum.f) < target
        low, high = (C, math.inf) if needs_larger_C else (0, C)
        usual = [C / 2, C * 2, 1, C / N, C * N, C / 10, C * 10]
        while self.solves_left > 0 and target > 0 and high > low * (1 + self.tight_rtol / 8):
            guess = _next_C(low, high, usual)
            if not 1e-12 < guess / (1 if problem.hard else C) < 1e12:
                break
            passes, penalty = self._solve({"C": guess})
            if passes:
                return guess
            if penalty is None:
                break
            low, high = (guess, high) if penalty < target else (low, guess)
        return None

    def other_class_weights(self) -> str | None:
        """Model files do not store them, but α tells each class's own C."""
        p, answer = self.problem, self.answer
        if answer.alpha is None or p.form.loss.smooth:
            return None
        f = self.judgement.f.mid
        if symptoms.violation(answer, f) <= symptoms.LOOSE and not any(infeasibilities(answer, self.rtol)):
            return None  # it nearly fits the costs as given, and two free numbers would fit it by chance
        first = p.y == p.y[0]
        costs = [symptoms.implied_C(answer, self.judgement, p.active & rows) for rows in (first, ~first)]
        if not all(0 < C < math.inf for C in costs):
            return None
        if not self._solve({"C": 1, "sample_weight": p.weights * Rationals.of(np.where(first, *costs))})[0]:
            return None
        return (
            f"it has other class weights: it passes with C = {costs[0]:.6g} in the class of row "
            f"{answer.rows[0]}, and C = {costs[1]:.6g} in the other"
        )

    def _passes_with(self, **changes: Any) -> bool:
        answer = self.answer.replace(**changes)
        return self._passes(answer, self.reference.judge(answer, self.tight_rtol, self.small))

    def _passes(self, answer: Answer, judgement: Judgement) -> bool:
        return judgement.verdict == "pass" and not disagreements(answer, judgement, self.rtol)

    def _solve(self, changes: dict[str, Any]) -> tuple[bool, float | None]:
        """Whether the answer passes for the changed problem, and that optimum's penalty if it was solved."""
        if self.solves_left <= 0:
            return False, None
        try:
            problem = self.problem.replace(**changes)
            answer = self.answer.replace(problem=problem)
            if any(infeasibilities(answer, self.rtol)):
                return False, None
            if answer.alpha is not None and symptoms.violation(answer, self.judgement.f.mid) > symptoms.LOOSE:
                return False, None  # its own multipliers break KKT there, so no solve is needed
            self.solves_left -= 1
            judgement = Reference(problem, answer.hint).judge(answer, self.tight_rtol, self.small)
            optimum = judgement.optimum
            return self._passes(answer, judgement), symptoms.penalty(problem, optimum.w, optimum.b, optimum.f)
        except (BadInput, Refutation):  # there is no such problem, or it has no optimum
            return False, None


def _next_C(low: float, high: float, usual: list[float]) -> float:
    """A C between the two: a usual one if possible, or else a round number near the geometric middle."""
    if high == math.inf:
        middle = low * 100
    elif low == 0:
        middle = high / 100
    else:
        middle = math.sqrt(low * high)
    rounded = [float(f"{middle:.{digits}g}") for digits in (1, 2, 3)]
    return next((C for C in usual + rounded if low < C < high), middle)


def _tighter_rtol(judgement: Judgement, rtol: float) -> float:
    """The rtol that a cause must reach. A near miss passes for some nearby problem by chance."""
    if judgement.w_error and judgement.w_scale and judgement.decision_error:
        miss = max(judgement.w_error[0] / np.float64(judgement.w_scale[1]), judgement.decision_error[0])
        share = 1 / 3
    else:
        miss = judgement.excess[0] / np.float64(judgement.optimum.upper)
        share = 1 / 9  # the objective grows as the square of an error
    return min(rtol, float(miss * share)) if miss > rtol else rtol


def _variants(problem: Problem) -> Iterator[tuple[str, dict[str, Any]]]:
    """The problems that solvers take for this one: with one thing changed, and then with two."""
    if (problem.weights - 1).any():
        yield "with the weights ignored", {"sample_weight": None}
    penalized = "intercept_scaling = 1" if problem.intercept == "penalized" else "a penalised intercept"
    kinds = {"penalized": penalized, "free": "a free intercept", "none": "no intercept"}
    if problem.intercept != "penalized" or problem.intercept_scaling == 1:
        del kinds[problem.intercept]
    intercepts = {words: {"intercept": kind, "intercept_scaling": 1} for kind, words in kinds.items()}
    for words, changes in intercepts.items():
        yield f"with {words}", changes
    if not problem.hard and not problem.form.loss.smooth:
        loss = "squared_hinge" if problem.loss == "hinge" else "hinge"
        with_loss = f"with the {loss.replace('_', ' ')} loss"
        yield with_loss, {"loss": loss}
        for words, changes in intercepts.items():
            yield f"{with_loss} and {words}", {"loss": loss, **changes}
    if problem.penalty == "l1":
        yield "with the L2 penalty", {"penalty": "l2"}
