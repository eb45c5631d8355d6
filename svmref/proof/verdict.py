"""The rule that decides between "pass" and "fail", applied with proven bounds. docs/auditing.md states it.

With the L2 penalty there are two tests: ‖w − w*‖ ≤ rtol·‖w*‖, with the size S of `scales.py` in place of a
‖w*‖ near 0; and decision values within rtol of the optimum's. With L1 there is one: the objective is within
rtol of P*. A test is True or False only where that is proven, and None where the bounds do not decide.

"Pass" needs every test to be True. "Fail" needs one to be False for all that rounds to the answer too.
Anything else is "undecided". The optimum is known only through an Enclosure, whose w is near w*.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.balls import SAFE, Ball
from svmref.arithmetic.rationals import Array, Rationals
from svmref.proof.decisions import Decisions, best_shift
from svmref.proof.duality import Enclosure
from svmref.proof.intercept import optimal_shifts
from svmref.proof.scales import HUGE, Range, drift, norm_error, w_scale
from svmref.proof.scores import feature_lengths, scores

COST_ROUNDINGS = 4  # that a solver's Cᵢ may have had, as a product of C and two weights


@dataclass(frozen=True)
class Rounding:
    """The most by which rounding to the solver's float type can have changed its plane."""

    unit: float  # the type's unit roundoff
    w: Array  # each coefficient
    norm: float  # w as a whole, in the kernel's norm
    b: float
    f: Array  # each training row's decision value


@dataclass(frozen=True)
class Judgement:
    """The tests of the rule, and bounds on what they measure."""

    optimum: Enclosure  # what the answer was judged against
    tests: dict[str, bool | None]  # of the answer as it stands, by name: "w", "decisions" or "objective"
    beyond_rounding: bool  # whether a test fails for all the numbers that round to those given
    b: Fraction  # the solver's, or the one that was supplied for it
    f: Ball  # the solver's decision values on the training rows
    excess: Range  # P(w, b) − P*
    w_error: Range | None = None  # ‖w − w*‖
    w_scale: Range | None = None  # what rtol multiplies
    decision_error: Range | None = None
    changed_predictions: tuple[int, int] | None = None

    @property
    def verdict(self) -> str:
        if all(test is True for test in self.tests.values()):
            return "pass"
        return "fail" if self.beyond_rounding else "undecided"


@np.errstate(all="ignore")
def judge(
    enclosure: Enclosure, w: Rationals, b: Fraction | None, rounding: Rounding, rtol: float
) -> Judgement:
    """Judge a solver's plane. If it gave no b, the one that suits its w best is supplied."""
    comparison = Differences(enclosure, w, b, rtol)
    if enclosure.form.penalty.quadratic:
        return _judge_plane(comparison, rounding, rtol)
    return _judge_objective(comparison, rounding, rtol)


class Differences:
    """A solver's plane beside the enclosure's. The arithmetic is exact if the enclosure is."""

    def __init__(self, enclosure: Enclosure, w: Rationals, b: Fraction | None, rtol: float) -> None:
        self.enclosure, self.w = enclosure, w
        self.form = form = enclosure.form
        features, exact = form.features, enclosure.exact is not None
        lift: Any = Rationals.of if exact else Ball.of

        # Differences are found first, since they are known to far more digits than either side.
        self.w_change = w - enclosure.w
        score_change = features.design @ self.w_change if exact else scores(features, self.w_change)
        self.squared_distance = features.squared_norm(
            self.w_change if features.kernel is None else lift(self.w_change), score_change
        )
        self.has_b = b is not None
        if b is None:
            b = enclosure.b - Fraction(
                best_shift(Ball.of(score_change)[form.rows], enclosure.f[form.rows], rtol)
            )
        self.b = b
        self.u = form.with_intercept(enclosure.u, b)
        self.f_change = Ball.of(score_change + (b - enclosure.b))

        if exact:
            own_scores = features.design @ w
            self.f = Ball.of(own_scores + b)
            self.z = form.residuals(own_scores, self.u)
        else:
            self.f = enclosure.f + self.f_change
            own_scores = self.f - b
            self.z = enclosure.z + form.s * self.f_change[form.rows]
        squared_norm = features.squared_norm(lift(w), own_scores)
        self.objective = Ball.of(form.objective(lift(w), self.u, squared_norm, self.z))

    @property
    def stray_b(self) -> bool:
        """Whether it has an intercept, where the problem has none."""
        return self.b != self.form.intercept(self.u)

    def distance(self) -> Ball:
        """‖w − w*‖."""
        square = self.squared_distance
        root = Ball.root(max(square, Fraction(0))) if isinstance(square, Fraction) else square.sqrt()
        return root.widened(self.enclosure.distance)

    def excess(self) -> Range:
        """P − P*. P is infinite where a constraint is broken: a hard margin's, or b = 0."""
        if self.stray_b:
            return math.inf, math.inf
        low = max(float((self.objective - self.enclosure.upper).lo), 0.0)
        high = float((self.objective - self.enclosure.lower).hi)
        if self.form.loss.hard:
            z = Ball(self.z.sign(), 0) if isinstance(self.z, Rationals) else self.z
            if (z.mid < -z.rad).any():
                low = math.inf
            if not (z.mid >= z.rad).all():
                high = math.inf
        return low, high

    def decisions(self, w_doubt: Array, distance: float, leeway: float) -> Decisions:
        """For a w* within `distance` of the enclosure's w, which moves the scores by at most `w_doubt`."""
        form, enclosure, rows = self.form, self.enclosure, self.form.rows
        if distance == 0 and not form.loss.capped and _has_one_b(enclosure):
            least = greatest = Ball.of(0)  # with no cap on α, it does not jump with C either
        else:
            least, greatest = optimal_shifts(form, enclosure.z.widened(w_doubt), distance, leeway)
        best, change = enclosure.f[rows].widened(w_doubt), self.f_change[rows].widened(w_doubt)
        return Decisions(self.f[rows], best, change, least, greatest)


def _has_one_b(enclosure: Enclosure) -> bool:
    if enclosure.exact is None or not len(enclosure.u):
        return False
    least, greatest = enclosure.exact.interval(0)
    return bool(least == greatest and len(enclosure.u) == 1)


def _judge_plane(comparison: Differences, rounding: Rounding, rtol: float) -> Judgement:
    form, enclosure = comparison.form, comparison.enclosure
    lengths = feature_lengths(form.features)[form.rows]

    def decisions_within(distance: float) -> Decisions:
        w_doubt = lengths * distance * SAFE if distance else np.zeros(len(form))
        return comparison.decisions(w_doubt, distance, leeway=COST_ROUNDINGS * rounding.unit)

    # The first test: ‖w − w*‖ ≤ rtol·‖w*‖.
    error, scale = comparison.distance(), w_scale(enclosure, lengths.max())
    least_allowed, most_allowed = (Ball.of(scale[0]) * rtol).lo, (Ball.of(scale[1]) * rtol).hi
    w_test = _at_most(error, least_allowed, most_allowed)
    if enclosure.exact is not None and comparison.squared_distance == 0:
        w_test = True

    # The second test: the decision values. A supplied b is only one of those that the solver might mean.
    decisions = decisions_within(enclosure.distance)
    f_test = decisions.within(rtol)
    if not comparison.has_b and not f_test:
        f_test = False if decisions.beyond_any_b(rtol) else None

    # "Fail" must hold for all that rounds to this answer, and for all that rounds to this kernel matrix.
    moved = _kernel_doubt(comparison)
    loose = decisions_within(enclosure.distance + moved) if moved else decisions
    loose = loose.widened(rounding.f[form.rows])
    f_fails = loose.within(rtol) is False if comparison.has_b else loose.beyond_any_b(rtol)
    least_error = error.widened(rounding.norm + moved).lo
    w_fails = least_error > most_allowed + 2 * rtol * moved  # ‖w*‖ grows as w* moves, and as the norm changes

    (low, high), changed = decisions.errors(rtol)
    if f_test is False:
        low = max(low, rtol)
    if f_test is True:
        high = min(high, rtol)
    return Judgement(
        enclosure,
        {"w": w_test, "decisions": f_test},
        bool(w_fails or f_fails),
        comparison.b,
        comparison.f,
        comparison.excess(),
        w_error=(max(float(error.lo), 0.0), float(error.hi)),
        w_scale=scale,
        decision_error=(low, high),
        changed_predictions=changed,
    )


def _kernel_doubt(comparison: Differences) -> float:
    """How much ‖w − w*‖ can differ for another kernel matrix that rounds to ours."""
    form = comparison.form
    if not any(form.features.error):
        return 0.0
    sizes = abs(comparison.w_change.floats())
    return drift(form, comparison.enclosure.upper) + norm_error(form, sizes.sum(), sizes.max())


def _judge_objective(comparison: Differences, rounding: Rounding, rtol: float) -> Judgement:
    """Whether P ≤ P* + rtol·|P*|, and for a hard margin whether every z ≥ −rtol."""
    form, enclosure, z = comparison.form, comparison.enclosure, Ball.of(comparison.z)
    least_allowed = (Ball.of(abs(enclosure.lower)) * rtol + enclosure.lower).lo
    most_allowed = (Ball.of(abs(enclosure.upper)) * rtol + enclosure.upper).hi
    tests = [_at_most(comparison.objective, least_allowed, most_allowed)]

    # P grows with each |wⱼ| and with |b|, and falls with each residual. So take each at its most favourable.
    def least_size(values: Ball) -> Any:
        return np.clip(abs(values).lo, 0, HUGE)

    w = Ball.of(least_size(Ball.of(comparison.w).widened(rounding.w)))
    u = form.with_intercept(comparison.u, Fraction(least_size(Ball.of(comparison.b).widened(rounding.b))))
    highest_z = np.maximum(z.widened(rounding.f[form.rows]).hi, -HUGE)
    least_objective = form.objective(w, u, w @ w, Ball.of(np.minimum(highest_z, HUGE)))
    fails = comparison.stray_b or (not form.p.any() and least_objective.lo > most_allowed)
    if form.loss.hard:
        tests.append(_at_most(Ball.between(-z.hi.min(), -z.lo.min()), rtol, rtol))
        fails = fails or -highest_z.min() > rtol

    test: bool | None = True
    if fails or False in tests:
        test = False
    elif None in tests:
        test = None
    return Judgement(
        enclosure, {"objective": test}, bool(fails), comparison.b, comparison.f, comparison.excess()
    )


def _at_most(value: Ball, least: float, most: float) -> bool | None:
    """Whether value ≤ a limit that lies between `least` and `most`."""
    if value.hi <= least:
        return True
    return False if value.lo > most else None
