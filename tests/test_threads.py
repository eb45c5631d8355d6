"""Solves and audits in several threads leave the process as they found it, and may share a Reference."""

import math
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import flint
import pytest
from threadpoolctl import threadpool_info

import svmref
from svmref.auditing import reference
from svmref.threads import one_thread

PROBLEM = svmref.Problem([[0], [1], [4], [6]], [-1, -1, 1, 1])  # w = 2/3, b = −5/3
ANSWERS = [(2 / 3, 1e-14, "pass"), (0.7, 1e-2, "fail"), (0.667, 1e-2, "pass"), (2 / 3 + 1e-13, 1e-14, "fail")]


@pytest.fixture
def eager_switching():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def verdicts(shared):
    return [
        svmref.audit(shared.problem, [w], -5 / 3, rtol=rtol, reference=shared, diagnose=False).verdict
        for w, rtol, _ in ANSWERS
    ]


def test_overlapping_limits_on_blas_leave_it_as_it_was():
    entered, may_leave = threading.Event(), threading.Event()

    def other():
        with one_thread():
            entered.set()
            may_leave.wait(30)

    before, thread = blas_threads(), threading.Thread(target=other)
    with one_thread():  # the first to come is the first to leave
        thread.start()
        assert entered.wait(30)
        during = blas_threads()
    may_leave.set()
    thread.join()
    assert during <= {1} and blas_threads() == before


def test_higher_precision_in_threads(eager_switching):
    def width(k):
        rows = [0, 1e-9 * k, 2e-9 * k]  # too close for doubles
        return svmref.solve(svmref.Problem(rows, [0, 1, 0], math.inf, kernel=svmref.RBF(1))).width

    before = flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(width, range(1, 13))) <= 1e-9
    assert flint.ctx.prec == before


def test_threads_share_a_reference(eager_switching):
    for _ in range(5):
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(verdicts, [svmref.Reference(PROBLEM)] * 4))
        assert found == [[verdict for *_, verdict in ANSWERS]] * 4


@pytest.mark.parametrize("stage", [0, 1])
def test_a_reference_survives_ctrl_c(monkeypatch, stage):
    real = reference.enclosures

    def interrupted(*arguments):
        monkeypatch.undo()
        for k, enclosure in enumerate(real(*arguments)):
            if k == stage:
                raise KeyboardInterrupt
            yield enclosure

    monkeypatch.setattr(reference, "enclosures", interrupted)
    shared = svmref.Reference(PROBLEM)
    with pytest.raises(KeyboardInterrupt):
        verdicts(shared)
    assert verdicts(shared) == [verdict for *_, verdict in ANSWERS]


def test_a_reference_can_be_pickled_at_any_stage():
    shared = svmref.Reference(PROBLEM)
    for rtol in 1e-2, 1e-14, 1e-14:
        assert verdicts(pickle.loads(pickle.dumps(shared))) == [verdict for *_, verdict in ANSWERS]
        svmref.audit(PROBLEM, [2 / 3], -5 / 3, rtol=rtol, reference=shared).assert_passed()


def test_a_reference_that_knows_there_is_no_optimum_can_be_pickled():
    shared = svmref.Reference(svmref.Problem([0, 1, 2], [1, -1, 1], math.inf))
    for _ in range(2):
        assert svmref.audit(shared.problem, [1], 0, reference=shared).verdict == "fail"
        shared = pickle.loads(pickle.dumps(shared))
