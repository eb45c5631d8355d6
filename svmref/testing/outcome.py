"""What became of one case."""

import math
import shlex
import textwrap
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmref.auditing.report import Report, for_stdout
from svmref.errors import NotSeparable
from svmref.formats.classes import listing
from svmref.formats.text import printable
from svmref.solver import solve
from svmref.testing.cases import Case, problem_json
from svmref.testing.declaration import Declaration

KINDS = ("pass", "wrong", "undecided", "unsupported", "not_converged", "timeout", "crash", "not_run")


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
            "message": well_formed(self.message),
            "expected_failure": self.excuse and well_formed(self.excuse),
            "expected_outcomes": list(self.expected),
            "seconds": self.seconds,
            "output": self.output,
            "audit": None if self.report is None else self.report.to_json(),
            "problem": self.case.statement if self.failed else None,
        }


def well_formed(text: str) -> str:
    """With lone surrogates spelled out: they have no UTF-8, and strict JSON readers refuse them."""
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def _numbers(parts: dict[str, Any]) -> str:
    def show(name: str, values: Any) -> str:
        text = listing([f"{value + 0.0:.7g}" for value in np.ravel(values)], 12)
        return f"b = {text}" if name == "b" else f"{name} = [{text}]"

    return ", ".join(show(name, values) for name, values in parts.items())


def _optimum(case: Case, answer: dict[str, Any]) -> str:
    try:
        optimum = solve(case.problem).floats()
    except NotSeparable as error:
        return f"none, since {error}"
    low, high = optimum.b_interval
    text = _numbers({name: getattr(optimum, name) for name in answer})
    if case.statement["penalty"] == "l2" and not math.isclose(low, high, abs_tol=1e-3):
        text += f"; b may lie from {low:.7g} to {high:.7g}"
    return text
