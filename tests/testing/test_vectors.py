import hashlib
import json
import math
from fractions import Fraction
from functools import partial

import jsonschema
import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_svmlight_file

import svmref
from svmref import checker
from svmref.testing import check_solver, vectors
from svmref.testing.cases import SCHEMA, VECTORS
from tests.cli.command import refusal
from tests.cli.command import svmref as command
from tests.properties.models import is_squared
from tests.testing.smo import smo
from vectors import __main__ as freeze

ALL, CORE = vectors(), vectors("core")


def of_kind(kind):
    return [case for case in ALL if case.expected["kind"] == kind]


def test_the_catalogue_reproduces_the_file():
    assert freeze.document().splitlines() == VECTORS.read_text().splitlines()


def test_released_problems_keep_their_ids():
    """A vector may be added, with a new digest. None that was released may change."""
    problems = json.dumps(sorted((case.id, case.tier, case.statement) for case in ALL))
    assert hashlib.sha256(problems.encode()).hexdigest()[:16] == "efcb140a86c5066e"


def test_ids_are_distinct_even_as_file_names_and_every_model_is_covered():
    assert len({case.id.lower() for case in ALL}) == len(ALL) >= 150
    models = {tuple(case.statement[name] for name in ("loss", "penalty", "intercept")) for case in CORE}
    assert len(models) == 4 * 2 * 3 - 3  # L1 does not go with the exponential loss
    assert {case.statement["kernel"] for case in CORE} == {"linear", "polynomial", "rbf", "precomputed"}


def test_the_file_follows_its_schema():
    schema, document = json.loads(SCHEMA.read_text()), json.loads(VECTORS.read_text())
    jsonschema.validate(document, schema)
    del document["vectors"][1:], document["vectors"][0]["expected"]["b"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, schema)


def test_every_reader_parses_the_same_inputs():
    """Up to 15 digits and a power of ten up to 22, even a hasty parser rounds only once."""
    for vector in json.loads(VECTORS.read_text(), parse_float=str)["vectors"]:
        given = vector["problem"]
        scalars = [given[name] or "1.0" for name in ("C", "gamma", "coef0", "intercept_scaling")]
        for text in {*np.ravel(given["X"]).tolist(), *given["sample_weight"], *scalars}:
            exact = Fraction(text)
            assert exact == float(text) and exact.denominator <= 2**22, vector["id"]
            assert len(text.split("e")[0].replace(".", "").lstrip("-0")) <= 15, vector["id"]
            assert vector["tier"] == "stress" or exact == float(np.float32(text)), vector["id"]


def certificate(case):
    """Written from the vector's own text, with no help from the solver or the certificate writer."""
    given, expected = case.statement, case.expected

    def text(value):
        return str(Fraction(value))

    def vector(values):
        return {str(j): text(value) for j, value in enumerate(values) if Fraction(value)}

    problem = {name: given[name] for name in ("loss", "penalty", "intercept")} | {
        "kernel": {"name": given["kernel"]},
        "C": text(given["C"]) if given["C"] else "inf",
        "labels": ["-1", "1"],
        "y": [*map(text, given["y"])],
        "weights": [*map(text, given["sample_weight"])],
        "rows": [*map(vector, given["X"])],
    }
    if given["intercept"] == "penalized":
        problem["intercept_scaling"] = text(given["intercept_scaling"])
    parameters = {"polynomial": ["degree", "gamma", "coef0"], "rbf": ["gamma"]}.get(given["kernel"], [])
    problem["kernel"] |= {name: text(given[name]) for name in parameters}
    if expected["kind"] == "bounds":
        return svmref.solve(case.problem).certificate() | {"problem": problem}
    if expected["kind"] == "not_separable":
        weights = np.array([*map(Fraction, expected["hull_weights"])]) * (np.array(given["y"]) > 0)
        point = weights @ np.array(given["X"], dtype=int) * (given["intercept"] != "none")
        claim = {"kind": "not_separable", "point": vector(point)}
        evidence = {"hull_weights": vector(expected["hull_weights"])}
    else:
        exact = expected["fractions"]
        claim = {
            "kind": "optimal",
            "objective": exact["objective"],
            "b": exact["b"][0],
            "b_interval": exact["b"],
        }
        claim |= {"w": vector(exact["w"])} if given["kernel"] == "linear" else {}
        evidence = {"alpha": vector(exact["alpha"])}
        if given["kernel"] == "precomputed":
            evidence["convexity"] = svmref.solve(case.problem).certificate()["evidence"]["convexity"]
    return {
        "format": "svmref-certificate",
        "version": 1,
        "problem": problem,
        "claim": claim,
        "evidence": evidence,
    }


def test_the_independent_checker_proves_every_exact_answer():
    for case in of_kind("exact"):
        assert checker.verify(certificate(case)).startswith("optimal"), case.id
        exact = case.expected["fractions"]
        for name, texts in (exact | {"objective": [exact["objective"]] * 2}).items():
            assert case.expected[name] == (texts and [float(Fraction(text)) for text in texts]), case.id
    for case in of_kind("not_separable"):
        assert "separ" in checker.verify(certificate(case)), case.id


def test_the_independent_checker_proves_every_bound():
    for case in of_kind("bounds"):
        proof, expected = certificate(case), case.expected
        lower, upper = expected["objective"]
        proof["claim"] |= {"lower": str(Fraction(lower)), "upper": str(Fraction(upper))}
        assert svmref.verify(proof), case.id
        assert upper - lower <= 2e-8 * lower
        for b in expected["b"]:
            assert svmref.audit(case.problem, expected["w"], b, expected["alpha"], rtol=1e-4), case.id


def test_what_is_left_open_agrees_with_a_linear_programme():
    """α is unique when no direction's least and greatest values differ over the optimal α."""
    rng, seen = np.random.default_rng(0), set()
    for case in of_kind("exact"):
        p, (low, high) = case.problem, case.expected["b"]
        if p.penalty == "l1":
            assert "w" in case.open
            continue
        assert ("b" in case.open) == (low < high) and "w" not in case.open
        if is_squared(p) or case.tier == "stress" and not case.id.startswith("degenerate"):
            continue
        alpha, on_margin = np.array(case.expected["alpha"]), p.active & (svmref.solve(p).margins == 1)
        A = (p.y[:, None] * np.c_[p.features.design.floats, np.full(p.n_rows, p.intercept != "none")]).T
        caps = np.full(p.n_rows, math.inf) if p.hard else p.costs.floats()
        room = np.c_[-1.0 * (alpha > 0), alpha < caps] * on_margin[:, None]
        c = rng.normal(size=p.n_rows)
        reach = min(linprog(sign * c, A_eq=A, b_eq=np.zeros(len(A)), bounds=room).fun for sign in (1, -1))
        assert ("alpha" in case.open) == (reach < -1e-6), case.id
        seen.add("alpha" in case.open)
    assert seen == {True, False}


def test_the_optimum_rounded_to_float32_has_tenfold_headroom():
    for case in CORE:
        w, alpha = (case.expected[name] and np.float32(case.expected[name]) for name in ("w", "alpha"))
        problem, b = case.problem, np.float32(np.mean(case.expected["b"]))
        assert svmref.audit(problem, w, b, alpha, rtol=1e-3, precision="float32"), case.id
        if problem.penalty == "l2":
            assert svmref.audit(problem, None, b, alpha, rtol=1e-3, precision="float32"), case.id


def test_the_noise_that_an_iterative_solver_leaves_is_no_failure():
    for case in CORE:
        if (w := case.expected["w"]) is not None:
            assert svmref.audit(case.problem, np.add(w, 1e-7), case.expected["b"][0], rtol=1e-3), case.id


def test_smo_in_float32_has_tenfold_headroom():
    def solver(X, y, C, **options):
        answer = smo(X, y, C, dtype=np.float32, tol=1e-4, **options)
        assert {part.dtype for part in answer.values()} == {np.dtype("float32")}
        return answer

    kernels = ["linear", "polynomial", "rbf", "precomputed"]
    check = partial(check_solver, rtol=1e-3, precision="float32", in_process=True)
    result = check(solver, kernel=kernels, sample_weight=True, hard_margin=True)
    result.assert_passed()
    plain = [
        c for c in CORE if (c.problem.loss, c.problem.penalty, c.problem.intercept) == ("hinge", "l2", "free")
    ]
    assert result.counts["pass"] == len(plain)


def test_the_written_files_hold_the_same_problems(tmp_path):
    folder = tmp_path / "new" / "vectors"
    assert command("vectors", folder).status == 0
    assert (folder / "vectors.json").read_bytes() == VECTORS.read_bytes()
    assert (folder / "schema.json").read_bytes() == SCHEMA.read_bytes()
    for case in ALL:
        given, path = case.statement, folder / "libsvm" / f"{case.id}.txt"
        is_matrix = given["kernel"] == "precomputed"
        X, y = load_svmlight_file(path, zero_based=is_matrix)
        rows = [[i] * is_matrix + row for i, row in enumerate(given["X"], 1)]
        assert (X.toarray().tolist(), y.tolist()) == (rows, given["y"])
        weights = path.with_suffix(".weights")
        assert (np.loadtxt(weights).tolist() if weights.exists() else [1] * len(y)) == given["sample_weight"]


def test_no_other_file_is_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "schema.json").write_text("mine too")
    assert "schema.json is there already" in refusal("vectors", tmp_path)
    assert "not a folder" in refusal("vectors", tmp_path / "notes.txt")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "notes.txt": "mine",
        "schema.json": "mine too",
    }
    (tmp_path / "schema.json").unlink()
    assert command("vectors", tmp_path).status == command("vectors", tmp_path).status == 0
    assert (tmp_path / "notes.txt").read_text() == "mine"
