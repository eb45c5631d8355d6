"""What became of a whole run."""

import textwrap
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from svmref.auditing.report import Judged, for_stdout
from svmref.formats.text import printable
from svmref.testing.cases import VERSION
from svmref.testing.junit import junit
from svmref.testing.outcome import KINDS, Outcome

LISTED = 12  # failures in a summary
NOTHING_PASSED = "no case passed, and a run in which nothing was checked does not pass"


class StaleExpectation(UserWarning):
    """An expected failure passes, or names no case."""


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
        failures = self.failures
        lines = [self.headline]
        if not self.counts["pass"] and not failures:
            lines.append(NOTHING_PASSED)
        if any(
            outcome.answer and "b" not in outcome.answer and outcome.case.statement["intercept"] == "free"
            for outcome in self.outcomes
        ):
            lines.append("the solver returned no b, so its intercept was not checked")
        lines += [f"warning: {sentence}" for sentence in self.stale]
        for outcome in failures[:LISTED]:
            about = outcome.message
            if outcome.kind == "wrong" and outcome.case.catches:
                about = f"catches {outcome.case.catches}"
            lines.append(f"  {outcome.kind:<14}{outcome.case.id:<30} {textwrap.shorten(about, 120)}")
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
        return junit(self.outcomes, self.stale, nothing_passed=not self.passed and not self.failures)
