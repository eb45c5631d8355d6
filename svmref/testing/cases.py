"""The golden vectors, and the plain form in which a problem is handed to a solver."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeAlias

from svmref.arithmetic.environment import with_standard_floats
from svmref.errors import BadInput
from svmref.form.kernels import kernel_name, named_kernel, parameters_of
from svmref.models.classification import Problem

VERSION = 1  # of vectors.json, problem.json and result.json
VECTORS, SCHEMA = Path(__file__).with_name("vectors.json"), Path(__file__).with_name("schema.json")
MODEL = ("loss", "penalty", "intercept", "intercept_scaling")
TIERS = ("core", "stress", "all")

# What a problem states where nothing else is said. Every key is always there, for typed readers.
PLAIN: dict[str, Any] = {
    "loss": "hinge",
    "penalty": "l2",
    "intercept": "free",
    "intercept_scaling": 1.0,
    "kernel": "linear",
    "degree": 1,
    "gamma": 1.0,
    "coef0": 0.0,
}

Statement: TypeAlias = dict[str, Any]  # the content of problem.json


@dataclass(frozen=True)
class Case:
    """A problem to put to a solver. A golden vector has the other fields too."""

    id: str
    statement: Statement = field(repr=False)
    tier: str | None = None
    catches: str | None = None
    open: tuple[str, ...] = ()
    expected: dict[str, Any] | None = field(default=None, repr=False)

    @property
    def problem(self) -> Problem:
        given = self.statement
        model = {name: given[name] for name in MODEL}
        model["kernel"] = named_kernel(given["kernel"], given)
        C = math.inf if given["C"] is None else given["C"]
        return Problem(given["X"], given["y"], C, given["sample_weight"], **model)

    @property
    def source(self) -> str:
        """Python for the problem."""
        given = self.statement
        model = [f"C={given['C'] or 'inf'!r}"]
        if self.weighted:
            model.append(f"sample_weight={given['sample_weight']}")
        model += [f"{name}={given[name]!r}" for name in MODEL if given[name] != PLAIN[name]]
        if kernel := named_kernel(given["kernel"], given):
            parameters = ", ".join(f"{name}={given[name]}" for name in kernel.parameters())
            model.append(f"kernel=svmref.{type(kernel).__name__}({parameters})")
        return f"svmref.Problem({given['X']}, {given['y']}, {', '.join(model)})"

    @property
    def weighted(self) -> bool:
        return set(self.statement["sample_weight"]) != {1}

    @property
    def size(self) -> int:
        return len(self.statement["X"]) * len(self.statement["X"][0])


@with_standard_floats
def statement_of(problem: Problem) -> Statement:
    """The problem with each number rounded to a double, which is what a solver can be given."""
    model = {name: getattr(problem, name) for name in MODEL}
    model["kernel"] = kernel_name(problem.kernel)
    model |= {name: getattr(problem.kernel, name) for name in parameters_of(model["kernel"])}
    return {
        "X": problem.X.rationals().floats().tolist(),
        "y": problem.y.tolist(),
        "C": None if problem.hard else float(problem.C),
        "sample_weight": problem.weights.floats().tolist(),
        **{name: type(plain)(model.get(name, plain)) for name, plain in PLAIN.items()},
    }


@with_standard_floats
def problem_json(statement: Statement) -> str:
    return json.dumps({"format": "svmref-problem", "version": VERSION, **statement})


@with_standard_floats
def vectors(tier: str = "all", only: str | Iterable[str] | None = None) -> list[Case]:
    """The golden vectors of a tier. `only` keeps those whose id matches a pattern, such as "intercept-*"."""
    if tier not in TIERS:
        raise BadInput(f"tier is {tier!r}; it must be one of {', '.join(map(repr, TIERS))}")
    cases = [
        Case(v["id"], v["problem"], v["tier"], v["catches"], tuple(v["open"]), v["expected"])
        for v in json.loads(VECTORS.read_bytes())["vectors"]
        if tier in ("all", v["tier"])
    ]
    if only is None:
        return cases
    patterns = [only] if isinstance(only, str) else list(only)
    for pattern in patterns:
        if not any(fnmatchcase(case.id, pattern) for case in cases):
            among = "" if tier == "all" else f" of the {tier} tier"
            raise BadInput(f"{pattern!r} matches no vector{among}")
    return [case for case in cases if any(fnmatchcase(case.id, pattern) for pattern in patterns)]
