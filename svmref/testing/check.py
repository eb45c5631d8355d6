"""Checking a solver: as one call, as pytest tests, or by a search for a failure."""

import logging
import warnings
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from svmref.errors import BadInput
from svmref.formats.source import naming
from svmref.models.classification import Problem
from svmref.testing.cases import Case, statement_of, vectors
from svmref.testing.expectations import read_expectations
from svmref.testing.extra import naming_the_extra
from svmref.testing.outcome import Outcome
from svmref.testing.results import NOTHING_PASSED, Result, StaleExpectation
from svmref.testing.runner import Runner
from svmref.testing.shrinking import shrunk

MAX_EXCESS_TIMEOUTS = 5  # a run ends once its unexpected timeouts outnumber its other replies by this many
SHRINKING_SECONDS = 30


class Suite:
    """A runner, the cases chosen for it, and the failures that are expected among them."""

    def __init__(
        self,
        solver: Any,
        tier: str | None = None,
        only: str | Iterable[str] | None = None,
        problems: Iterable[Problem] | None = None,
        expected_failures: Any = None,
        **terms: Any,
    ) -> None:
        if problems is None:
            self.cases = vectors(tier or ("core" if only is None else "all"), only)
        elif tier is None and only is None:
            self.cases = [_case(f"problem-{k}", problem) for k, problem in enumerate(problems)]
        else:
            raise BadInput("tier and only choose among the vectors, so they cannot go with problems")
        self.expected = read_expectations(expected_failures)
        self.runner = Runner(solver, **terms)
        known = {case.id for case in self.cases + vectors()} if self.expected else set()
        unknown = [name for name in self.expected if name not in known]
        self.stale = [f"{name!r} is expected to fail, but is no case" for name in unknown]
        self._excess_timeouts = 0

    def run(self, case: Case) -> Outcome:
        runner = self.runner
        if self._excess_timeouts == MAX_EXCESS_TIMEOUTS and not runner.refusal(case):
            message = f"timeouts had come to outnumber answers by {MAX_EXCESS_TIMEOUTS}"
            return Outcome(case, "not_run", message, runner.name, runner.rtol, runner.declaration)
        logging.getLogger("svmref").info("checking %s", case.id)
        outcome = replace(runner.run(case), expected=self.expected.get(case.id, {}))
        if outcome.kind != "unsupported" and outcome.excuse is None:
            self._excess_timeouts += 1 if outcome.kind == "timeout" else -1
        if outcome.passed and outcome.expected:
            self.stale.append(f"{case.id!r} is expected to fail, but passes")
        return outcome

    def result(self, shrink: bool = False) -> Result:
        with closing(self.runner):
            result = Result([self.run(case) for case in self.cases], self.stale)
            if shrink and result.failures:
                return replace(result, minimal=shrunk(self.runner, result.failures[0], SHRINKING_SECONDS))
        return result


def check_solver(
    solver: Any,
    *,
    tier: str | None = None,
    only: str | Iterable[str] | None = None,
    problems: Iterable[Problem] | None = None,
    expected_failures: Any = None,
    rtol: float = 1e-2,
    timeout: float = 10,
    in_process: bool = False,
    shrink: bool = False,
    **declared: Any,
) -> Result:
    """Put the core tier of the golden vectors to a solver, and audit each answer.

    The solver is a function `solver(X, y, C)` that returns (w, b) or a dict of w, b and alpha, or a
    scikit-learn estimator, or a command as a list of words. It is taken to be linear, with the hinge loss and
    a free intercept, unless it declares a `loss`, `penalty`, `intercept` or `kernel` (one or several each),
    `sample_weight`, `hard_margin` or `intercept_scaling` (True), or `precision="float32"`.

    >>> check_solver(lambda X, y, C: (X.T @ y, 0)).passed
    False
    """
    terms = {"rtol": rtol, "timeout": timeout, "in_process": in_process, **declared}
    result = Suite(solver, tier, only, problems, expected_failures, **terms).result(shrink)
    for sentence in result.stale:
        warnings.warn(sentence, StaleExpectation, stacklevel=2)
    return result


def parametrize_with_checks(solver: Any, **options: Any) -> Any:
    """A pytest decorator for `def test(check): check()`. It takes `check_solver`'s options, but `shrink`."""
    with naming_the_extra():
        import pytest  # an optional extra

    suite = Suite(solver, **options)
    cases = [case for case in suite.cases if not suite.runner.refusal(case)]

    def check(case: Case) -> Outcome:
        __tracebackhide__ = True
        outcome = suite.run(case)
        while suite.stale:
            warnings.warn(suite.stale.pop(0), StaleExpectation, stacklevel=2)
        if outcome.kind == "unsupported":
            pytest.skip(outcome.message)
        if outcome.failed and outcome.excuse is not None:
            pytest.xfail(f"{outcome.kind}: {outcome.excuse}")
        if outcome.failed:
            pytest.fail(str(outcome), pytrace=False)
        return outcome

    def something_was_checked() -> None:
        """pytest counts a run of skips as a pass. This reruns cases, since xdist hides other outcomes."""
        if not any(suite.run(case).passed for case in cases if case.id not in suite.expected):
            pytest.fail(NOTHING_PASSED, pytrace=False)

    checks: dict[str, Callable[[], Any]] = {case.id: partial(check, case) for case in cases}
    checks["something-was-checked"] = something_was_checked
    return pytest.mark.parametrize("check", checks.values(), ids=list(checks))


def find_failure(
    solver: Any,
    strategy: Any = None,
    *,
    examples: int = 200,
    seed: int = 0,
    seconds: float = 60,
    **terms: Any,
) -> Outcome | None:
    """Search for a problem that the solver fails, shrink it, and print it with a reproducer.

    `strategy` is a hypothesis strategy for Problems; the default covers what the solver declares. `terms` are
    `check_solver`'s rtol, timeout, in_process and declarations. Search and shrinking get `seconds` each.
    """
    from svmref.testing.search import first_failure  # it needs hypothesis, an optional extra

    with closing(Runner(solver, **terms)) as runner:
        failure = first_failure(runner, strategy, examples, seed, seconds)
        if failure is not None:
            failure = shrunk(runner, failure, seconds)
            print(failure)
    return failure


def _case(name: str, problem: Any) -> Case:
    if not isinstance(problem, Problem):
        raise BadInput(f"problems must be svmref.Problems, and {name} is a {type(problem).__name__}")
    case = Case(name, statement_of(problem))
    with naming(f"{name}, rounded to doubles"):
        _ = case.problem  # or the solver would be blamed for a C that has become 0
    return case
