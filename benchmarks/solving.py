"""The exact solve of the linear hinge, against the floating-point solvers."""

import math
import statistics
from collections import defaultdict

import numpy as np

import svmref
from benchmarks import data, peers
from benchmarks.timing import PATIENCE, best_of, limited, shown, table

TOLERANCES = {"PIQP": (1e-8, 1e-9, 1e-11), "Clarabel": (1e-8, 1e-9, 1e-11), "SVC": (1e-3, 1e-7, 1e-9, 1e-12)}
BUDGET = 0.8  # seconds of repeated runs, for svmref and for each peer alike
COSTS = (0.01, 1, 100)


def fastest_peer(X, y, C, optimum):
    """The quickest to come within 1e-9, at the loosest tolerance that gets it there."""
    best = math.inf, "none"
    for name, prepare in peers.PEERS.items():
        for tolerance in TOLERANCES[name]:
            run = prepare(X, y, C, tolerance)
            if (
                ran := limited(lambda run=run: best_of(run, BUDGET), min(best[0] + 2 * BUDGET, PATIENCE))
            ) is None:
                break
            seconds, (w, b) = ran
            if peers.objective(X, y, C, w, b) <= optimum * (1 + 1e-9):
                best = min(best, (seconds, name))
            if seconds >= best[0]:
                break
    return best


def linear():
    exact_solves({"public": data.PUBLIC, "others": data.OTHERS})


def held_out():
    exact_solves({"held out": data.HELD_OUT})


def exact_solves(groups):
    """Each cell: our time, and how many times as long the fastest peer takes."""
    row, ratios = table("data", "rows × features", *(f"C = {C}" for C in COSTS)), defaultdict(list)
    for group, sets in groups.items():
        for name, load in sets.items():
            (X, y), cells = load(), []
            for C in COSTS:
                ours, solution = best_of(
                    lambda X=X, y=y, C=C: svmref.solve(svmref.Problem(X, y, C), True), BUDGET
                )
                theirs, peer = fastest_peer(X, y, C, float(solution.objective))
                cells.append(
                    f"{shown(ours)}, "
                    + (f"**{theirs / ours:.2g}×** {peer}" if theirs < math.inf else "no peer")
                )
                if theirs < math.inf:
                    ratios[group, C].append(theirs / ours)
                    ratios["all", C].append(theirs / ours)
            row(name, f"{X.shape[0]:,} × {X.shape[1]:,}", *cells)
    for group in [*groups, "all"] if len(groups) > 1 else groups:
        if ratios[group, 1]:
            row(
                f"geometric mean, {group}",
                "",
                *(f"**{statistics.geometric_mean(ratios[group, C]):.2f}×**" for C in COSTS),
            )


def tiny():
    rng = np.random.default_rng(0)
    sets = [(rng.integers(-3, 4, (10, 3)).tolist(), [-1, 1] * 5) for _ in range(200)]
    times = sorted(best_of(lambda s=s: svmref.solve(svmref.Problem(*s)).alpha, 0.01)[0] for s in sets)
    table("200 problems of 10 rows", "median", "slowest")("exact solve", shown(times[100]), shown(times[-1]))
