import subprocess
import sys
from xml.etree import ElementTree

import pytest

MODULE = """
import threading
from svmref.testing import parametrize_with_checks

class Plane:
    w, b = [1], -2

def solver(X, y, C):
    assert X.shape[1] == 1  # rewritten by pytest
    if len(y) == 2:
        threading.Event().wait()
    return Plane.w, Plane.b

ONLY = ["basic-line", "basic-two-rows", "basic-three-rows", "basic-fractions", "rbf-pair"]

KNOWN = ["basic-fractions", "basic-two-rows", "gone"]  # a bare id does not excuse the timeout

@parametrize_with_checks(solver, only=ONLY, timeout=1, expected_failures=KNOWN)
def test_solver(check):
    check()

@parametrize_with_checks(solver, only=ONLY[:2], timeout=1, expected_failures=["basic-two-rows: timeout"])
def test_named(check):
    check()

@parametrize_with_checks(lambda X, y, C: {"status": "unsupported"}, only="basic-line")
def test_idler(check):
    check()
"""


@pytest.mark.parametrize("options", [["-n", "2"], ["--import-mode=importlib"]], ids=["xdist", "importlib"])
def test_the_checks_run_as_pytest_tests(options, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "test_mine.py").write_text(MODULE)
    command = [sys.executable, "-Pm", "pytest", "--junit-xml=out.xml", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=200)
    tests = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    assert {test.get("name"): "".join(part.tag for part in test) for test in tests} == {
        "test_solver[basic-line]": "",
        "test_solver[basic-two-rows]": "failure",
        "test_solver[basic-three-rows]": "failure",
        "test_solver[basic-fractions]": "skipped",
        "test_solver[something-was-checked]": "",
        "test_named[basic-line]": "",
        "test_named[basic-two-rows]": "skipped",
        "test_named[something-was-checked]": "",
        "test_idler[basic-line]": "skipped",
        "test_idler[something-was-checked]": "failure",
    }
    for words in b"basic-two-rows: timeout", b"basic-three-rows: wrong", b"'gone' is expected to fail":
        assert words in done.stdout
