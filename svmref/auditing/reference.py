"""What is known about a problem's optimum, refined only as far as verdicts need."""

import threading
from collections.abc import Iterator
from typing import Any

from svmref.arithmetic.rationals import Array
from svmref.auditing.answer import Answer
from svmref.errors import NotSeparable
from svmref.exact.active_set import Unbounded
from svmref.models.classification import Problem
from svmref.proof.duality import Enclosure
from svmref.proof.verdict import Judgement, judge
from svmref.solver.within_bounds import enclosures
from svmref.threads import one_thread


class Reference:
    """Keeps its best enclosure, so that many answers to one problem share one solve. Threads may share it.

    `hint` is a guess at each row's α.
    """

    def __init__(self, problem: Problem, hint: Array | None = None) -> None:
        self.problem, self._hint = problem, hint
        self._best: Enclosure | None = None
        self._not_separable: NotSeparable | None = None
        self._work: Iterator[Enclosure] | None = None  # the solves that are still to come
        self._lock = threading.Lock()

    def judge(self, answer: Answer, rtol: float, refine: bool = True) -> Judgement:
        """The first judgement that is decided, or else the one from the tightest enclosure within reach."""
        with one_thread():
            optimum = self._better_than(None)
            while optimum is not None:
                judgement = judge(optimum, answer.w, answer.b, answer.plane_rounding(answer.has_w), rtol)
                if judgement.verdict != "undecided" or not refine:
                    break
                optimum = self._better_than(optimum)
        return judgement

    def _better_than(self, known: Enclosure | None) -> Enclosure | None:
        with self._lock:
            while self._best is known:
                found = self._next()
                if found is None:
                    return None
                if known is None or _uncertainty(found) < _uncertainty(known):
                    self._best = found
            return self._best

    def _next(self) -> Enclosure | None:
        if self._not_separable is not None:
            raise self._not_separable
        form = self.problem.form
        work = self._work or enclosures(form, None if self._hint is None else self._hint[form.rows])
        self._work = None  # so that after an error or a Ctrl-C, which ends a generator, the work starts again
        try:
            found = next(work, None)
        except Unbounded as unbounded:
            self._not_separable = self.problem.not_separable(unbounded.ray)
            raise self._not_separable from None
        self._work = work
        return found

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_work": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())


def _uncertainty(enclosure: Enclosure) -> tuple[float, float]:
    return enclosure.distance, enclosure.upper - enclosure.lower
