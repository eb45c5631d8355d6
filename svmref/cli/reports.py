"""A problem and its answer, as a few lines for people."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from decimal import ROUND_CEILING
from typing import Any

import numpy as np

from svmref.cli.numerals import decimal, enclosure, full, related
from svmref.cli.output import plain
from svmref.equations.kkt import CASES
from svmref.errors import NotSeparable, Refutation
from svmref.formats.dataset import Dataset
from svmref.models.classification import Problem
from svmref.models.solution import ExactSolution, Solution

Lines = list[tuple[str, str]]  # a key and its value

MAX_LISTED = 15


def render(lines: Lines) -> str:
    return "\n".join(f"{key:<11}{plain(value)}".rstrip() for key, value in lines)


def count(n: int, thing: str) -> str:
    return f"{n:,} {thing}" + "s" * (n != 1)


def describe_data(path: str, data: Dataset, as_written: bool, key: str = "data") -> Lines:
    N, d = data.X.shape
    name = "standard input" if path == "-" else path
    numbers = "exactly as written" if as_written else "as doubles"
    return [
        (key, f"{name}: {count(N, 'row')}, {count(d, 'feature')}, read {numbers}"),
        *(("", part) for part in data.description),
    ]


def describe_classes(data: Dataset, p: Problem) -> str:
    negative, positive = (
        f"{data.class_name(label)} ({count(int((p.y == sign).sum()), 'row')})"
        for sign, label in zip((-1, 1), p.classes.tolist(), strict=True)
    )
    return f"positive: {positive}; negative: {negative}"


def describe_model(p: Problem) -> str:
    loss = "hard margin" if p.hard else f"{p.loss.replace('_', ' ')} loss, {related('C', p.C)}"
    intercept = {
        "free": "free intercept",
        "none": "no intercept",
        "penalized": f"penalised intercept with {related('scaling', p.intercept_scaling)}",
    }
    kernel = "linear kernel"
    if p.kernel is not None:
        settings = ", ".join(related(field.name, getattr(p.kernel, field.name)) for field in fields(p.kernel))
        kernel = f"{type(p.kernel).__name__} kernel" + f" ({settings})" * bool(settings)
    weighted = ", weighted rows" * (p.weights - 1).any()
    return f"{loss}, {p.penalty.upper()} penalty, {intercept[p.intercept]}, {kernel}{weighted}"


def describe_solution(data: Dataset, solution: Solution) -> Lines:
    p = solution.problem
    plane = [*(_vector("w", data, solution.w) if solution.w is not None else []), ("b", full(solution.b))]
    if p.penalty == "l1":
        plane += [("", "with the L1 penalty, another w may be optimal too")]
    support = ("support", f"{len(solution.support):,} of {count(p.n_rows, 'row')} have α > 0")
    if not isinstance(solution, ExactSolution):
        return [*_describe_bounds(solution), *plane, support]
    lo, hi = solution.b_interval
    if lo != hi:
        plane += [("", f"every b from {full(lo)} to {full(hi)} is optimal; this is the midpoint")]
    width = f"2/‖w‖ ≈ {decimal(solution.margin_width, 6)}" if solution.squared_norm else "unbounded, as w = 0"
    answer = [("answer", "the exact optimum"), ("objective", full(solution.objective))]
    return [*answer, *plane, ("width", width), support, ("cases", describe_cases(solution))]


def _describe_bounds(solution: Any) -> Lines:
    p = solution.problem
    lines = [("answer", "not exact: a point near the optimum, with proven bounds")]
    if p.repair:
        by = decimal(p.repair, 2, ROUND_CEILING)
        lines += [("", f"they are about a repaired kernel matrix, whose entries moved by at most {by}")]
    lines += [
        ("objective", full(solution.objective)),
        ("bounds", f"the optimal objective is in {enclosure(*solution.bounds)}"),
    ]
    if p.penalty == "l2":
        lines += [
            ("", f"w is within {decimal(solution.distance, 2, ROUND_CEILING)} of the optimal w"),
            ("", f"every optimal b is in {enclosure(*solution.b_interval)}"),
        ]
    return lines


def describe_cases(solution: ExactSolution) -> str:
    counts = Counter(solution.cases.tolist())
    return ", ".join(f"{counts[name]:,} {name}" for name in [*CASES.values(), "no weight"] if counts[name])


def describe_refutation(data: Dataset, rows: Sequence[int], error: Refutation) -> Lines:
    """`rows` says which row of the data each row of the problem is."""
    separability = isinstance(error, NotSeparable)
    meaning = "weights λ with Σ λᵢyᵢxᵢ = 0" if separability else "a vector v with vᵀKv < 0"
    used = np.flatnonzero(error.witness)
    lines = [("answer", str(error)), ("witness", f"{meaning}, zero but for these rows (counted from 1)")]
    lines += _listed("", [(f"row {rows[i] + 1}", error.witness[i]) for i in used[:MAX_LISTED]], len(used))
    if isinstance(error, NotSeparable) and error.point is not None and error.problem.intercept != "none":
        lines += [("point", "in the convex hull of each class"), *_vector("", data, error.point)]
    return lines


def _vector(key: str, data: Dataset, values: Any) -> Lines:
    return _listed(key, [(data.feature_name(j), x) for j, x in enumerate(values[:MAX_LISTED])], len(values))


def _listed(key: str, entries: list[tuple[str, Any]], total: int) -> Lines:
    width = max((len(name[:40]) for name, _ in entries), default=0)
    texts = [f"{name[:40]:<{width}}  {full(value)}" for name, value in entries]
    texts += [f"and {total - len(entries):,} more; --json has them all"] * (total > len(entries))
    return [(key * (k == 0), text) for k, text in enumerate(texts)]
