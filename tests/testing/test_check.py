import ctypes
import json
import os
import subprocess
import sys
import threading
import warnings
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

import svmref
from svmref.testing import StaleExpectation, check_solver
from tests.testing.smo import smo

LINE = "basic-line"  # x = 0, 1, 3, 4, whose optimum is w = 1, b = −2 and α = (0, ½, ½, 0)
THREE = [LINE, "basic-two-rows", "basic-three-rows"]


def kinds(result):
    return [outcome.kind for outcome in result.outcomes]


def returning(value, only=LINE, **options):
    return check_solver(lambda X, y, C: value, only=only, in_process=True, **options)


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (([1], -2), "pass"),
        ((np.ones((1, 1), "f4"), np.array([-2])), "pass"),
        ([[Fraction(1)], Fraction(-2)], "pass"),
        ({"alpha": [0, 0.5, 0.5, 0], "b": -2, "steps": object()}, "pass"),
        ({"w": [1], "b": -2, "status": "not_converged"}, "pass"),
        (([1.011], -2.022), "wrong"),
        (([np.nan], -2), "wrong"),
        (([1], np.inf), "wrong"),
        (([1.7e308], -1.7e308), "wrong"),
        (([5e-324], 0), "wrong"),
        ({"alpha": [1.7e308] * 4, "b": 0}, "wrong"),
        ({"w": [1], "b": -2, "alpha": [0, -0.5, 0.5, 0]}, "wrong"),
        ({"status": "infeasible"}, "wrong"),
        ({"w": [2], "b": -4, "status": "not_converged"}, "not_converged"),
        ({"status": "not_converged"}, "not_converged"),
        ({"status": "unsupported"}, "unsupported"),
        ({"w": [1], "b": -2, "status": "fine"}, "crash"),
        ({"w": [1], "bias": 7}, "crash"),
        (([1], None), "crash"),
        (([1, 0], -2), "crash"),
        ((["one"], -2), "crash"),
        (([1 + 1j], -2), "crash"),
        ({}, "crash"),
        (None, "crash"),
    ],
)
def test_each_reply_has_its_own_outcome(value, kind):
    result = returning(value)
    assert (kinds(result), result.passed, bool(result)) == ([kind], kind == "pass", kind == "pass")
    assert kind in str(result) and json.dumps(result.to_json(), allow_nan=False)


def test_an_error_of_exactly_rtol_is_undecided_and_does_not_pass():
    result = returning(([1.25], -2.5), rtol=0.25)
    assert (kinds(result), result.verdict, result.passed) == (["undecided"], "undecided", False)


def test_a_missing_b_is_pointed_out():
    assert "intercept was not checked" in str(returning({"w": [1]}))


def test_a_run_in_which_nothing_was_checked_does_not_pass():
    def declines(X, y, C):
        raise NotImplementedError("not today")

    excused = returning(([9], 0), expected_failures=[LINE])
    for result in check_solver(declines), check_solver(smo, problems=[]), returning(None, "rbf-*"), excused:
        assert (result.verdict, result.failures) == ("undecided", [])
        assert ElementTree.fromstring(result.to_junit())[0].get("failures") == "1"
        with pytest.raises(AssertionError, match="nothing was checked"):
            result.assert_passed()


def test_a_convergence_warning_is_an_admission():
    class ConvergenceWarning(UserWarning):
        pass

    def honest(X, y, C):
        warnings.warn("out of steps", ConvergenceWarning, stacklevel=1)
        return [0] * X.shape[1], 0

    result = check_solver(honest, only=THREE)
    assert kinds(result) == ["not_converged"] * 3 and "out of steps" in str(result)


def test_only_a_problem_with_no_optimum_may_be_called_infeasible():
    options = {"only": ["hard-line", "hard-not-separable"], "hard_margin": True}
    assert kinds(returning({"status": "infeasible"}, **options)) == ["wrong", "pass"]
    assert kinds(result := returning(([1], -2), **options)) == ["pass", "wrong"]
    assert "convex hulls meet" in str(result)


@pytest.mark.parametrize(
    ("mishap", "kind", "words"),
    [
        (lambda: sum(range(10**15)), "timeout", "no answer within 1 s"),
        (lambda: ctypes.string_at(0), "crash", "string_at"),
        (lambda: os._exit(0), "crash", "exited with status 0"),
        (lambda: sys.exit("bye"), "crash", "SystemExit: bye"),
        (lambda: input(), "crash", "EOFError"),
        (lambda: [os.write(1, b"\xff\x00\x1b[2J]]>" * 999) for _ in range(10**9)], "timeout", r"\x1b[2J"),
        (lambda: os.write(1, b"\x00junk\n" * 10**5) and os.close(1), "pass", "junk"),
    ],
    ids=["hang", "segfault", "_exit", "exit", "input", "flood", "junk"],
)
def test_a_mishap_spoils_its_own_case_alone(mishap, kind, words):
    def solver(X, y, C):
        if len(y) == 2:
            mishap()
        return smo(X, y, C)

    result = check_solver(solver, only=THREE, timeout=1)
    assert kinds(result) == ["pass", kind, "pass"]
    assert words in str(result.outcomes[1]) and len(result.outcomes[1].output) <= 4000
    assert len(ElementTree.fromstring(result.to_junit().encode()).findall(".//error")) == (kind != "pass")


def test_a_solver_that_always_hangs_ends_the_run():
    result = check_solver(lambda X, y, C: threading.Event().wait(), timeout=0.05)
    assert result.counts["timeout"] == 5 and result.counts["not_run"] > 75 and result.verdict == "fail"


def test_one_worker_serves_every_case_and_is_then_gone():
    def solver(X, y, C):
        X[:] = 0
        return {"status": "unsupported", "message": os.getpid()}

    [pid] = {int(outcome.message) for outcome in check_solver(solver, only=THREE).outcomes}
    assert pid != os.getpid() == int(check_solver(solver, only=LINE, in_process=True).outcomes[0].message)
    if os.name == "posix":
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_solver_that_cannot_travel_is_refused_with_advice():
    lock = threading.Lock()

    def solver(X, y, C):
        with lock:
            return smo(X, y, C)

    with pytest.raises(svmref.BadInput, match="in_process=True"):
        check_solver(solver)
    assert check_solver(solver, only=LINE, in_process=True)


@pytest.mark.parametrize("how", [["script.py"], ["-c", "import script"]], ids=["__main__", "being imported"])
def test_an_unguarded_script_with_neither_pytest_nor_hypothesis(how, tmp_path):
    (tmp_path / "script.py").write_text(f"""
import sys
sys.modules.update(pytest=None, hypothesis=None)
import svmref
SLOPE = 1
print(svmref.testing.check_solver(lambda X, y, C: ([SLOPE], -2), only={LINE!r}).passed)
for needy in svmref.testing.find_failure, svmref.testing.parametrize_with_checks:
    try:
        needy(max)
    except ModuleNotFoundError as error:
        print(error)
""")
    done = subprocess.run([sys.executable, *how], cwd=tmp_path, capture_output=True, text=True, timeout=100)
    assert done.stdout.startswith("True\n") and done.stdout.count("pip install '.[testing]'") == 2, (
        done.stderr
    )


def test_a_solver_is_given_what_it_declared_and_no_more():
    calls = []

    def solver(X, y, C, **options):
        calls.append(options)
        assert X.dtype == y.dtype == float and type(C) is float and set(y) == {-1, 1}
        raise NotImplementedError

    check_solver(solver, in_process=True)
    assert len(calls) > 80 and not any(calls)
    calls.clear()
    check_solver(solver, kernel=("linear", "rbf"), loss="logistic", sample_weight=True, in_process=True)
    assert {tuple(sorted(call)) for call in calls} == {("gamma", "kernel", "loss", "sample_weight")}
    assert {(call["kernel"], call["loss"]) for call in calls} == {("linear", "logistic"), ("rbf", "logistic")}


def test_a_keyword_with_one_value_need_not_be_taken():
    assert kinds(returning(([0], 0), "hinge-l2-none-aside", intercept="none")) == ["wrong"]


def test_a_float32_solver_is_spared_inputs_that_it_cannot_hold():
    result = returning(([1], -5002), ["offset-5000", "offset-1700000000"], precision="float32")
    assert kinds(result) == ["pass", "unsupported"]


def test_the_reference_passes_everything_that_can_be_declared():
    def reference(X, y, C, kernel, degree, gamma, coef0, **model):
        kernels = {"polynomial": svmref.Polynomial(degree, gamma, coef0), "rbf": svmref.RBF(gamma)}
        kernel = (kernels | {"linear": None, "precomputed": svmref.Precomputed()})[kernel]
        try:
            found = svmref.solve(svmref.Problem(X, y, C, kernel=kernel, **model))
        except svmref.NotSeparable:
            return {"status": "infeasible"}
        return {"w": found.w, "b": found.b, "alpha": found.alpha}

    choices, flags = svmref.testing.declaration.CHOICES, svmref.testing.declaration.FLAGS
    result = check_solver(reference, tier="all", in_process=True, **choices, **dict.fromkeys(flags, True))
    assert set(kinds(result)) == {"pass"}, result


def test_expected_failures_are_excused_until_they_go_stale(tmp_path):
    (path := tmp_path / "known").write_bytes(
        "# ours\r\nbasic-two-rows  # naïve\r\n\r\nbasic-three-rows\r\noffset-5000\r\n".encode("utf-8-sig")
    )
    with warnings.catch_warnings(action="error"):
        result = returning(([1], -2), THREE, expected_failures=path)
    assert result.passed and [o.excuse for o in result.outcomes] == [None, "naïve", "no reason given"]
    assert not returning(([1], -2), THREE, expected_failures={"basic-two-rows": "known"})
    with pytest.warns(StaleExpectation) as caught:
        assert returning(([1], -2), expected_failures=[LINE, "gone"])
    assert [str(warning.message)[-10:] for warning in caught] == ["is no case", "but passes"]


REPLIES = {
    "wrong": ([9], 0),
    "undecided": ([1.25], -2.5),  # at rtol = 1/4
    "not_converged": {"status": "not_converged"},
    "crash": {"status": "error"},
}


@pytest.mark.parametrize("form", ["list", "dict", "file"])
@pytest.mark.parametrize("kind", REPLIES)
@pytest.mark.parametrize(
    ("named", "excused"),
    [("", ["wrong"]), (": crash", ["crash"]), (": undecided, not_converged", ["undecided", "not_converged"])],
)
def test_an_expected_failure_excuses_only_the_outcomes_that_it_names(named, excused, kind, form, tmp_path):
    (path := tmp_path / "known").write_text(f"{LINE}{named}  # why\n")
    expected = {"list": [LINE + named], "dict": {LINE + named: "why"}, "file": path}[form]
    result = returning(REPLIES[kind], rtol=0.25, expected_failures=expected)
    [case], test = result.to_json()["cases"], ElementTree.fromstring(result.to_junit()).find(".//testcase")
    assert (case["outcome"], case["expected_outcomes"]) == (kind, excused)
    if kind in excused:
        assert not result.failures and case["expected_failure"] and test[0].tag == "skipped"
    else:
        assert result.failures and case["expected_failure"] is None and test[0].tag != "skipped"
        assert f"covers only: {', '.join(excused)}" in str(result)


def test_each_expected_outcome_of_a_case_keeps_its_reason():
    expected = {LINE: "inexact", f"{LINE}: crash": "fragile"}
    for kind, reason in ("wrong", "inexact"), ("crash", "fragile"):
        assert returning(REPLIES[kind], expected_failures=expected).outcomes[0].excuse == reason


@pytest.mark.parametrize(
    ("solver", "options", "words"),
    [
        ("./solver", {}, "a command as a list"),
        (smo, {"kernels": "rbf"}, "not 'kernels'"),
        (smo, {"loss": "huber"}, "loss is 'huber'"),
        (smo, {"hard_margin": "no"}, "hard_margin is 'no'"),
        (smo, {"tier": "hard"}, "tier is 'hard'"),
        (smo, {"only": "offset-*", "tier": "core"}, "matches no vector of the core tier"),
        (smo, {"timeout": 0}, "timeout is 0"),
        (smo, {"expected_failures": [f"{LINE}: slow"]}, "expected outcome is 'slow'"),
        (smo, {"rtol": 1}, "rtol is 1"),
        (smo, {"problems": [1]}, "must be svmref.Problems"),
        (smo, {"loss": ["hinge", "logistic"]}, r"solver\(X, y, C, loss=...\)"),
        (lambda X, y: 0, {}, r"solver\(X, y, C\)"),
    ],
)
def test_bad_arguments_are_named(solver, options, words):
    with pytest.raises(svmref.BadInput, match=words):
        check_solver(solver, **options)


SLOPE, LOCK = 1, threading.Lock()


def sloped(X, y, C):
    return [SLOPE], -2


def locked(X, y, C):
    with LOCK:
        return [1], -2


def test_a_test_modules_globals_travel_if_they_can_and_are_else_imported(monkeypatch):
    monkeypatch.setitem(globals(), "SLOPE", 2)
    assert kinds(check_solver(sloped, only=LINE)) == ["wrong"]
    assert kinds(check_solver(locked, only=LINE)) == ["pass"]


def test_a_subclass_of_convergence_warning_is_an_admission():
    class Stalled(type("ConvergenceWarning", (UserWarning,), {})):
        pass

    def stalling(X, y, C):
        warnings.warn("stalled", Stalled, stacklevel=1)
        return [9], 0

    assert check_solver(stalling, only="cap-both", in_process=True).counts["not_converged"] == 1


def test_a_problem_that_rounding_destroys_is_not_held_against_the_solver():
    problem = svmref.Problem([[0], [1]], [-1, 1], C="1e-400")
    with pytest.raises(svmref.BadInput, match="problem-0, rounded to doubles: C is 0"):
        check_solver(lambda X, y, C: ([0], 0), problems=[problem], in_process=True)
