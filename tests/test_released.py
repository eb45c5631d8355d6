"""What version 0.1.0 wrote still opens, and means the same.

That version wrote the files in released/, so they are never written again. Only documented names are used.
"""

import hashlib
import json
import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import svmref
import svmref.testing
from svmref.checker import loads

RELEASED = Path(__file__).with_name("released")
CERTIFICATES = loads((RELEASED / "certificates.json").read_bytes())  # each with the sentence that it proved
DIGESTS = json.loads((RELEASED / "digests.json").read_bytes())  # of every vector, by its id
VECTORS = json.loads((RELEASED / "vectors.json").read_bytes())["vectors"]  # a few of them, whole

# A later version may add keys to a vector, so only these are compared.
RELEASED_KEYS = {
    "problem": "X y C sample_weight loss penalty intercept intercept_scaling kernel degree gamma coef0",
    "expected": "kind objective w b alpha fractions hull_weights",
}


def command(*arguments):
    run = subprocess.run(
        [sys.executable, "-m", "svmref", *arguments], cwd=RELEASED, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def digest(vector):
    parts = []
    for section, keys in RELEASED_KEYS.items():
        parts.append({key: value for key, value in vector[section].items() if key in keys.split()})
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def problem_of(vector):
    given = vector["problem"]
    kernels = {
        "linear": None,
        "polynomial": svmref.Polynomial(degree=given["degree"], gamma=given["gamma"], coef0=given["coef0"]),
        "rbf": svmref.RBF(given["gamma"]),
        "precomputed": svmref.Precomputed(),
    }
    model = {key: given[key] for key in ("loss", "penalty", "intercept", "intercept_scaling")}
    C = math.inf if given["C"] is None else given["C"]
    kernel = kernels[given["kernel"]]
    return svmref.Problem(given["X"], given["y"], C, given["sample_weight"], kernel=kernel, **model)


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """The vectors that ship today, by their ids."""
    folder = tmp_path_factory.mktemp("vectors")
    command("vectors", str(folder))
    vectors = json.loads((folder / "vectors.json").read_bytes())["vectors"]
    return {vector["id"]: vector for vector in vectors}


@pytest.mark.parametrize("stored", CERTIFICATES.values(), ids=CERTIFICATES)
def test_a_certificate_proves_the_same_sentence(stored):
    assert svmref.verify(stored["certificate"]) == stored["sentence"]


def test_the_certificates_of_three_classes_verify_against_their_data():
    printed = command("verify", "multiclass.json", "--data", "multiclass.csv")
    assert printed == (RELEASED / "multiclass.txt").read_text(encoding="utf-8")


def test_every_id_names_the_same_problem_and_answer(shipped):
    assert {name: digest(shipped[name]) for name in DIGESTS} == DIGESTS


def test_every_vector_opens(shipped):
    problems = {case.id: case.problem for case in svmref.testing.vectors()}
    for name in DIGESTS:
        X = shipped[name]["problem"]["X"]
        assert problems[name].X.shape == (len(X), len(X[0])), name


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])
def test_a_stored_vector_has_the_answer_that_it_expects(vector):
    assert digest(vector) == DIGESTS[vector["id"]]
    expected = vector["expected"]
    if expected["kind"] == "not_separable":
        with pytest.raises(svmref.NotSeparable):
            svmref.solve(problem_of(vector))
        return
    solution = svmref.solve(problem_of(vector))
    if expected["kind"] == "exact":
        assert solution.objective == Fraction(expected["fractions"]["objective"])
        assert list(solution.b_interval) == [Fraction(end) for end in expected["fractions"]["b"]]
    else:
        least, greatest = expected["objective"]
        assert least <= solution.objective <= greatest
