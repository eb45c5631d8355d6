"""What became of each case, and of the whole run."""

import math
import shlex
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmref.auditing.report import Judged, Report, for_stdout
from svmref.errors import NotSeparable
from svmref.solver import solve
from svmref.testing.cases import VERSION, Case, problem_json
from svmref.testing.declaration import Declaration

KINDS = ("pass", "wrong", "undecided", "unsupported", "not_converged", "timeout", "crash", "not_run")
LISTED = 12  # failures in a summary


class StaleExpectation(UserWarning):
    """An expected failure passes, or names no case."""


@dataclass(frozen=True)
class Outcome:
    case: Case
    kind: str  # one of KINDS
    message: str
    solver: str | list[str] = field(repr=False)  # as Python text, or a command's words
    rtol: float = field(repr=False)
    declaration: Declaration = field(repr=False)
    answer: dict[str, Any] | None = field(default=None, repr=False)
    report: Report | None = field(default=None, repr=False)
    output: str = field(default="", repr=False)  # the end of what the solver printed
    seconds: float = field(default=0.0, repr=False)
    expected: dict[str, str] = field(default_factory=dict)  # the reason for each expected kind of failure

    @property
    def passed(self) -> bool:
        return self.kind == "pass"

    @property
    def failed(self) -> bool:
        return self.kind not in ("pass", "unsupported")

    @property
    def excuse(self) -> str | None:
        """The reason given for expecting a failure. A failure of another kind has none."""
        if self.failed:
            return self.expected.get(self.kind)
        return next(iter(self.expected.values()), None)

    @property
    def comparison(self) -> list[str]:
        """The solver's numbers above the optimum's."""
        if self.answer is None:
            return []
        return [f"returned  {_numbers(self.answer)}", f"optimum   {_optimum(self.case, self.answer)}"]

    @property
    def reproducer(self) -> str:
        """Python that fails for as long as the fault is there, or the shell lines that run a command."""
        if not isinstance(self.solver, str):
            run = shlex.join([*self.solver, "problem.json", "result.json"])
            return f"echo {shlex.quote(problem_json(self.case.statement))} > problem.json\n{run}"
        terms = self.declaration.given | ({} if self.rtol == 1e-2 else {"rtol": self.rtol})
        keywords = "".join(f", {name}={value!r}" for name, value in terms.items())
        return (
            f"import svmref\nproblem = {self.case.source}\n"
            f"svmref.testing.check_solver({self.solver}, problems=[problem]{keywords}).assert_passed()"
        )

    def __str__(self) -> str:
        lines = []
        if self.message and (self.report is None or self.kind == "not_converged"):
            lines.append(self.message)
        if self.expected and self.excuse is None:
            lines.append(f"the expected failure covers only: {', '.join(self.expected)}")
        if self.case.catches and self.kind == "wrong":
            lines.append(f"this vector is there to catch: {self.case.catches}")
        lines += self.comparison
        if self.report is not None:
            lines.append(str(self.report))
        if self.output.strip():
            lines += ["it printed:", textwrap.indent(self.output.rstrip(), "| ")]
        text = f"{self.case.id}: {self.kind}\n" + textwrap.indent("\n".join(lines), "  ")
        if self.failed:
            text += f"\nTo reproduce:\n{self.reproducer}"
        return for_stdout(printable(text).rstrip())

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.case.id,
            "tier": self.case.tier,
            "catches": self.case.catches,
            "outcome": self.kind,
            "message": _well_formed(self.message),
            "expected_failure": self.excuse and _well_formed(self.excuse),
            "expected_outcomes": list(self.expected),
            "seconds": self.seconds,
            "output": self.output,
            "audit": None if self.report is None else self.report.to_json(),
            "problem": self.case.statement if self.failed else None,
        }


@dataclass(frozen=True)
class Result(Judged):
    outcomes: list[Outcome] = field(repr=False)
    stale: list[str]  # a sentence for each expected failure that is out of date
    minimal: Outcome | None = None  # a failure, shrunk, if that was asked for

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(outcome.kind for outcome in self.outcomes)
        return {kind: found[kind] for kind in KINDS}

    @property
    def failures(self) -> list[Outcome]:
        """Those that were not expected: wrong answers first, and the smallest input first."""
        unexpected = (outcome for outcome in self.outcomes if outcome.failed and outcome.excuse is None)
        order = ("wrong", "crash", "timeout", "not_converged", "undecided", "not_run")
        return sorted(unexpected, key=lambda outcome: (order.index(outcome.kind), outcome.case.size))

    @property
    def verdict(self) -> str:
        """A run that had nothing to object to, but in which nothing passed, is "undecided"."""
        if any(outcome.kind != "undecided" for outcome in self.failures):
            return "fail"
        return "undecided" if self.failures or not self.counts["pass"] else "pass"

    @property
    def headline(self) -> str:
        counts = ", ".join(f"{count} {kind}" for kind, count in self.counts.items() if count)
        excused = sum(outcome.failed and outcome.excuse is not None for outcome in self.outcomes)
        headline = f"{self.verdict.upper()}: {counts or 'no cases'}"
        return f"{headline} ({excused} expected)" if excused else headline

    def __repr__(self) -> str:
        return f"<Result {self.headline}>"

    def __str__(self) -> str:
        failures, lines = self.failures, [self.headline]
        if not self.counts["pass"] and not failures:
            lines.append("no case passed, and a run in which nothing was checked does not pass")
        if any(
            outcome.answer and "b" not in outcome.answer and outcome.case.statement["intercept"] == "free"
            for outcome in self.outcomes
        ):
            lines.append("the solver returned no b, so its intercept was not checked")
        lines += [f"warning: {sentence}" for sentence in self.stale]
        for outcome in failures[:LISTED]:
            about = outcome.kind == "wrong" and outcome.case.catches and f"catches {outcome.case.catches}"
            about = textwrap.shorten(about or outcome.message, 120)
            lines.append(f"  {outcome.kind:<14}{outcome.case.id:<30} {about}")
        if len(failures) > LISTED:
            lines.append(f"  and {len(failures) - LISTED} more")
        if failures:
            lines += ["", "The smallest failure:", str(self.minimal or failures[0])]
        return for_stdout(printable("\n".join(lines)))

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "svmref-conformance",
            "version": VERSION,
            "verdict": self.verdict,
            "counts": self.counts,
            "stale": self.stale,
            "minimal": self.minimal and self.minimal.to_json(),
            "cases": [outcome.to_json() for outcome in self.outcomes],
        }

    def to_junit(self) -> str:
        from svmref.testing.junit import junit

        return junit(self)


def printable(text: str) -> str:
    """With all that a terminal would act on, or that XML forbids, spelled out."""
    return "".join(
        c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text.replace("\r\n", "\n")
    )


def _well_formed(text: str) -> str:
    """With lone surrogates spelled out: they have no UTF-8, and strict JSON readers refuse them."""
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def _numbers(parts: dict[str, Any]) -> str:
    def show(name: str, values: Any) -> str:
        flat = np.ravel(values)
        text = ", ".join(f"{value + 0.0:.7g}" for value in flat[:12]) + ", ..." * (len(flat) > 12)
        return f"b = {text}" if name == "b" else f"{name} = [{text}]"

    return ", ".join(show(name, values) for name, values in parts.items())


def _optimum(case: Case, answer: dict[str, Any]) -> str:
    try:
        optimum = solve(case.problem).floats()
    except NotSeparable as error:
        return f"none, since {error}"
    low, high = optimum.b_interval
    many = not math.isclose(low, high, abs_tol=1e-3) and case.statement["penalty"] == "l2"
    text = _numbers({name: getattr(optimum, name) for name in answer})
    return text + f"; b may lie from {low:.7g} to {high:.7g}" * many
