import os
import subprocess
import sys

import pytest

import svmref
from svmref.testing import check_solver, find_failure, strategies
from tests.testing.mutants import DECLARED, EARLY, LATE, mutant
from tests.testing.smo import smo


def test_a_correct_solver_survives_the_search():
    declared = {"kernel": ["linear", "rbf", "precomputed"], "sample_weight": True, "hard_margin": True}
    assert find_failure(smo, examples=60, in_process=True, **declared) is None


@pytest.mark.parametrize(
    ("edits", "declared", "rows"),
    [
        (EARLY["C/N for C"], {}, 2),
        (EARLY["b averaged over all support vectors"], {}, 3),
        (DECLARED["gamma halved"][1], {"kernel": ["rbf"], "sample_weight": True}, 2),
    ],
)
def test_a_failure_is_shrunk_and_its_reproducer_runs(edits, declared, rows, capsys):
    failure = find_failure(solver := mutant(edits, whole=True), in_process=True, **declared)
    assert failure.kind == "wrong" and failure.case.problem.X.shape == (rows, 1)
    assert failure.reproducer in capsys.readouterr().out
    exec(failure.reproducer, {"smo": smo})
    with pytest.raises(AssertionError, match="1 wrong"):
        exec(failure.reproducer, {"smo": solver})


def test_the_search_takes_a_strategy_and_shrinks_a_crash_in_the_worker():
    def solver(X, y, C):
        return smo(X, y, C) if len(y) < 5 else 1 / 0

    failure = find_failure(solver, strategies.planted())
    assert (failure.kind, failure.case.statement["X"], failure.case.statement["C"]) == ("crash", [[0]] * 5, 1)


def test_a_slow_solver_is_not_held_to_hypothesiss_deadline(monkeypatch):
    """In a fresh interpreter and outside CI, where hypothesis allows 200 ms for an example."""
    monkeypatch.delenv("CI", raising=False)
    script = """
import time, svmref
def slow(X, y, C):
    time.sleep(0.3)
    best = svmref.solve(svmref.Problem(X, y, C))
    return best.w, best.b
assert svmref.testing.find_failure(slow, examples=2, in_process=True) is None
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_search_that_checked_nothing_says_so():
    with pytest.raises(svmref.BadInput, match="nothing was checked: not declared: loss='logistic'"):
        find_failure(smo, strategies.problems(loss="logistic"), examples=5, in_process=True)


def test_a_failing_vector_is_shrunk():
    solver = mutant(LATE["shrinking that is never undone"])
    result = check_solver(solver, only="stop-*", shrink=True, in_process=True)
    assert result.minimal.kind == "wrong" and result.minimal.case.size < result.failures[0].case.size / 2
    assert result.minimal.reproducer in str(result)


@pytest.mark.skipif(os.name != "posix", reason="needs sh")
def test_a_commands_reproducer_runs_in_a_shell(tmp_path):
    command = [sys.executable, "-c", "import json, sys; sys.exit(len(json.load(open(sys.argv[1]))['y']))"]
    [failure] = check_solver(command, only="basic-three-rows").failures
    assert subprocess.run(["sh", "-c", failure.reproducer], cwd=tmp_path).returncode == 3
