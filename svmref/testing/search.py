"""A hypothesis search for a problem that a solver fails."""

import math
import time
from contextlib import suppress
from random import Random
from typing import Any

from svmref.errors import BadInput
from svmref.form.kernels import RBF, Polynomial, Precomputed
from svmref.models.classification import Problem
from svmref.testing import strategies
from svmref.testing.cases import Case, statement_of
from svmref.testing.declaration import CHOICES, Declaration
from svmref.testing.extra import naming_the_extra
from svmref.testing.outcome import Outcome
from svmref.testing.runner import Runner

with naming_the_extra():
    from hypothesis import HealthCheck, Phase, find, reject, settings
    from hypothesis import strategies as st
    from hypothesis.errors import NoSuchExample

GAMMAS = st.sampled_from([1, 1 / 2, 1 / 4])
KERNELS: dict[str, st.SearchStrategy[Any]] = {
    "linear": st.none(),
    "polynomial": st.builds(Polynomial, st.integers(2, 3), GAMMAS, st.integers(0, 1)),
    "rbf": st.builds(RBF, GAMMAS),
    "precomputed": st.just(Precomputed()),
}


def first_failure(runner: Runner, strategy: Any, examples: int, seed: int, seconds: float) -> Outcome | None:
    """An undecided case is no failure. Each problem runs once, as hypothesis stops at a changed answer."""
    deadline = time.monotonic() + seconds
    seen: dict[str, Outcome] = {}

    def failure(problem: Problem) -> Outcome | None:
        case = Case("minimal", statement_of(problem))
        if (key := repr(case.statement)) not in seen and time.monotonic() < deadline:
            seen[key] = runner.run(case, diagnose=False)
        return seen[key] if key in seen and seen[key].failed and seen[key].kind != "undecided" else None

    terms = settings(
        max_examples=examples,
        deadline=None,  # the runner times each case, and the first one waits for a worker to start
        database=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    problems = declared_problems(runner.declaration) if strategy is None else strategy
    with suppress(NoSuchExample):
        return failure(find(problems, lambda p: failure(p) is not None, settings=terms, random=Random(seed)))
    if not any(outcome.passed for outcome in seen.values()):
        reason = next((outcome.message for outcome in seen.values()), "there was no time")
        raise BadInput(f"nothing was checked: {reason}")
    return None


@st.composite
def declared_problems(draw: st.DrawFn, declaration: Declaration) -> Problem:
    given = declaration.given
    options: dict[str, Any] = {"max_rows": 10, "weighted": given.get("sample_weight", False)}
    options |= {name: st.sampled_from(given[name]) for name in CHOICES if name in given}
    options["kernel"] = st.one_of([KERNELS[name] for name in given.get("kernel", ["linear"])])
    if given.get("intercept_scaling"):
        options["intercept_scaling"] = st.sampled_from([1, 4, 1 / 2])
    kinds = strategies.problems(**options)
    if given.get("hard_margin"):
        kinds |= strategies.separable(**options | {"C": math.inf, "kernel": None})
    try:
        return draw(kinds)
    except BadInput:  # not every pair of declared choices makes a model
        reject()
