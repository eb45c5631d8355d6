"""From a solver's reply to an outcome. Whether an answer is right is for the audit alone to say."""

import inspect
import os
import pickle
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from svmref.auditing.audit import as_tolerance, audit
from svmref.errors import BadInput, NotConvex, NotSeparable, TooLarge
from svmref.solver import solve
from svmref.testing import estimators
from svmref.testing.cases import Case
from svmref.testing.channels import Command, InProcess, Worker
from svmref.testing.declaration import Declaration
from svmref.testing.outcome import Outcome
from svmref.testing.worker import PARTS, call_function

STATUSES = ("converged", "not_converged", "infeasible", "unsupported", "error")
MAX_TIMEOUT = 10**6


class Runner:
    """A solver, what it declares, and the terms on which it is judged."""

    name: str | list[str]  # as Python text, or a command's words
    declaration: Declaration
    channel: Command | Worker | InProcess

    def __init__(
        self, solver: Any, rtol: float = 1e-2, timeout: float = 10, in_process: bool = False, **declared: Any
    ) -> None:
        if not isinstance(timeout, Real) or not 0 < float(timeout) <= MAX_TIMEOUT:
            raise BadInput(f"timeout is {timeout!r}; it must be seconds, above 0 and up to {MAX_TIMEOUT:,}")
        self.rtol: float = as_tolerance(rtol)
        self.timeout: float = timeout
        self.audits_itself: bool = False
        is_list = isinstance(solver, list | tuple) and len(solver) > 0
        if is_list and all(isinstance(word, str | os.PathLike) for word in solver):
            self.name = [os.fspath(word) for word in solver]
            self.declaration = Declaration(declared)
            self.channel = Command(self.name, timeout)
            return
        if hasattr(solver, "fit") and hasattr(solver, "get_params"):
            if isinstance(solver, type):
                raise BadInput(f"give an estimator, such as {solver.__name__}(), and not its class")
            self.name = " ".join(repr(solver).split())
            self.declaration = Declaration(estimators.declared(solver) | declared)
            self.audits_itself = True
            call = partial(estimators.fit, solver, self.rtol)
        elif callable(solver):
            name = getattr(solver, "__name__", "")
            self.name = name if name.isidentifier() else "solver"
            self.declaration = Declaration(declared)
            call = partial(call_function, solver, _keywords(solver, self.declaration))
        else:
            kinds = "a function, a scikit-learn estimator, or a command as a list of words"
            raise BadInput(f"the solver must be {kinds}, and not {repr(solver)[:80]}")
        self.channel = InProcess(call) if in_process else Worker(call, timeout)

    def close(self) -> None:
        self.channel.close()

    def refusal(self, case: Case) -> str | None:
        """Why the case is not put to this solver."""
        if lacking := self.declaration.lacks(case):
            return f"not declared: {', '.join(lacking)}"
        numbers = np.hstack([*case.statement["X"], case.statement["sample_weight"], case.statement["C"] or 0])
        with np.errstate(over="ignore"):
            if case.tier and (numbers.astype(self.declaration.precision) != numbers).any():
                return f"{self.declaration.precision} cannot hold the inputs"
        return None

    def run(self, case: Case, diagnose: bool = True) -> Outcome:
        blank = Outcome(case, "unsupported", self.refusal(case) or "", self.name, self.rtol, self.declaration)
        if blank.message:
            return blank
        start = time.perf_counter()
        result, output = self.channel.ask(case.statement)
        blank = replace(blank, output=output, seconds=time.perf_counter() - start)
        if result is None:
            return replace(blank, kind="timeout", message=f"no answer within {self.timeout:g} s")
        try:
            return replace(blank, **self._judged(case, result, diagnose))
        except (TooLarge, NotConvex) as error:
            return replace(blank, kind="undecided", message=str(error))
        except BadInput as error:
            return replace(blank, kind="crash", message=f"a malformed result: {error}")

    def _judged(self, case: Case, result: dict[str, Any], diagnose: bool) -> dict[str, Any]:
        status = result.get("status", "converged")
        said = str(result.get("message") or "")[:1000]
        if status not in STATUSES:
            raise BadInput(f"status is {repr(status)[:40]}; it must be one of {', '.join(STATUSES)}")
        if status in ("unsupported", "error"):
            kind = "crash" if status == "error" else status
            return {"kind": kind, "message": said or f"it reported {status}"}
        if status == "infeasible":
            try:
                solve(case.problem)
            except NotSeparable:
                return {"kind": "pass"}
            return {"kind": "wrong", "message": "it reported infeasible, and the problem has an optimum"}
        unconverged = {"kind": "not_converged", "message": said or "it reported that it had not converged"}
        try:
            if self.audits_itself and "report" in result:
                report = pickle.loads(bytes.fromhex(result["report"]))
                answer = {name: result[name] for name in PARTS if name in result}
            else:
                answer = _answer(case, result)
                precision = self.declaration.precision
                report = audit(case.problem, **answer, rtol=self.rtol, precision=precision, diagnose=diagnose)
        except BadInput:
            if status == "not_converged":
                return unconverged
            raise
        verdict = {"kind": report.verdict.replace("fail", "wrong"), "message": "; ".join(report.reasons)}
        if status == "not_converged" and not report.passed:
            verdict = unconverged
        return {"answer": answer or None, "report": report} | verdict


def _answer(case: Case, result: dict[str, Any]) -> dict[str, Any]:
    answer = {name: result[name] for name in PARTS if result.get(name) is not None}
    if case.statement["kernel"] != "linear":
        answer.pop("w", None)
    for name, values in answer.items():
        if any(type(value) is not float for value in np.array(values, dtype=object).ravel()):
            raise BadInput(f"{name} must hold numbers alone, and it is {repr(values)[:80]}")
    # The audit would put the best b in the place of one that was misnamed, or was a NaN written as null.
    others = result.keys() - {"w", "alpha", "status", "message"}
    if others and "b" not in answer and case.statement["intercept"] != "none":
        key = min(others)[:40]
        raise BadInput("b is null" if "b" in result else f"there is no 'b', but there is {key!r}")
    return answer


def _keywords(function: Callable[..., Any], declaration: Declaration) -> list[str]:
    """Those of the declared keywords that the function is to be called with."""
    offered = declaration.keywords()
    try:
        signature = inspect.signature(function)
    except ValueError:  # compiled functions may have none
        return [name for name, needed in offered.items() if needed]
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.parameters.values())
    keywords = [
        name for name, needed in offered.items() if needed or takes_any or name in signature.parameters
    ]
    try:
        signature.bind("X", "y", "C", **dict.fromkeys(keywords))
    except TypeError as error:
        call = ", ".join(["X", "y", "C", *(f"{name}=..." for name in keywords)])
        raise BadInput(f"as declared, the solver is called as solver({call}), which fails: {error}") from None
    return keywords
