"""A library built with -ffast-math changes how the calling thread computes. No result may change with it."""

import ctypes
import json
import math
import pickle
import platform
import sys
import threading
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
import pytest

import svmref
from svmref import textbook
from svmref.arithmetic import environment
from svmref.sklearn import ReferenceSVC
from svmref.testing.cases import problem_json

# For each processor: where Linux's fenv_t keeps the control register, and the bits of each mode.
MODES = {
    "x86_64": (28, {"flush": 0x8040, "flush results": 0x8000, "up": 0x4000, "down": 0x2000, "to 0": 0x6000}),
    "aarch64": (0, {"flush": 1 << 24, "up": 1 << 22, "down": 1 << 23, "to 0": 3 << 22}),
}
OFFSET, BITS = MODES.get(platform.machine(), (0, {})) if sys.platform == "linux" else (0, {})
pytestmark = pytest.mark.skipif(not BITS, reason="the modes are set through Linux's C library")

TINY = 1e-310
SUBNORMAL_ROWS = np.array([[0, 1], [TINY, 0.1], [3 * TINY, 0.7], [-2 * TINY, 0.3], [5e-324, 0.2]])
LABELS = [-1, 1, 1, -1, 1]


@contextmanager
def mode(name):
    libc, saved = ctypes.CDLL(None), ctypes.create_string_buffer(256)
    libc.fegetenv(saved)
    changed = ctypes.create_string_buffer(saved.raw)
    ctypes.c_uint32.from_buffer(changed, OFFSET).value |= BITS[name]
    libc.fesetenv(changed)
    try:
        assert not environment.is_standard()
        yield
        assert not environment.is_standard(), "the caller's own mode was not put back"
    finally:
        libc.fesetenv(saved)


@pytest.mark.parametrize("name", BITS)
def test_rows_a_subnormal_apart_are_separable(name):
    with mode(name):
        solution = svmref.solve(svmref.Problem([[0.0], [TINY]], [-1, 1], C=math.inf))
        w = solution.w[0]
    assert (w, solution.b) == (2 / Fraction(TINY), -1)


def everything(**model):
    """All that the public names give for one problem."""
    problem = svmref.Problem(SUBNORMAL_ROWS, LABELS, **model)
    solution = svmref.solve(problem)
    found = [problem.repair, solution.certificate(), solution.floats(), solution.margin_width]
    found += [solution.b_interval, solution.margins, solution.xi, solution.mu, solution.support]
    found += [solution.decision_function(SUBNORMAL_ROWS), solution.predict(SUBNORMAL_ROWS)]
    if solution.exact:
        found += [solution.cases, solution.squared_norm, solution.undetermined(SUBNORMAL_ROWS)]
    floats = solution.floats()
    return [*found, svmref.audit(problem, floats.w, floats.b, floats.alpha).to_json()]


@pytest.mark.parametrize("name", BITS)
@pytest.mark.parametrize(
    "model",
    [
        lambda: {"C": 1e308},
        lambda: {"C": math.inf, "penalty": "l1"},
        lambda: {"C": TINY, "loss": "squared_hinge"},
        lambda: {"loss": "logistic"},
        lambda: {"kernel": svmref.Polynomial(2, 1e300, TINY)},
        lambda: {"kernel": svmref.RBF(0.3)},
    ],
)
def test_no_result_changes(name, model):
    expected = everything(**model())
    with mode(name):
        found = everything(**model())
    assert repr(found) == repr(expected)
    assert pickle.dumps(found[2]) == pickle.dumps(expected[2])  # repr rounds the floats


@pytest.mark.parametrize("name", BITS)
def test_the_other_entries(name):
    X, y = [[0.0], [TINY]], [-1, 1]
    with mode(name):
        route = textbook.hard_margin_by_dual(X, y)
        (pair,) = svmref.one_vs_one(X, y, math.inf)
        predicted = ReferenceSVC(kernel="linear").fit(X, y).solutions_[0, 1].w[0]
    assert route.w[0] == svmref.solve(pair.problem).w[0] == 2 / Fraction(TINY)
    assert predicted == Fraction(TINY)


def test_the_plain_solver_names_the_cause():
    with mode("flush"), pytest.raises(ValueError, match="ffast-math"):
        svmref.plain.solve([[0.0], [TINY]], [-1, 1])


def test_where_the_mode_cannot_be_reset_the_error_names_the_cause(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with mode("flush"), pytest.raises(FloatingPointError, match="ffast-math"):
        svmref.Problem([[0.0], [TINY]], [-1, 1])


def test_threads_that_flush_do_not_deadlock():
    def work(use):
        with mode("flush"):
            for _ in range(100):
                use(svmref.solve(svmref.Problem([0, 1, 4], [-1, -1, 1])))

    uses = (lambda solution: solution.xi), (lambda solution: solution.floats())
    threads = [threading.Thread(target=work, args=[use], daemon=True) for use in uses]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(120)
        assert not thread.is_alive()


def test_a_solver_is_told_the_subnormals_of_its_problem():
    with mode("flush"):
        text = problem_json({"X": [[TINY]]})
    assert json.loads(text)["X"] == [[TINY]]
