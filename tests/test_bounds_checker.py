"""The checker of bounds, on certificates made by hand, and against a second judge in 200-digit arithmetic."""

import json
import math
import re
import shutil
import subprocess
import sys
from decimal import ROUND_DOWN, Context, localcontext
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from svmref import bounds_checker, checker, verify
from svmref.checker import InvalidCertificate, MalformedCertificate
from tests.arithmetic.enclosures import mp
from tests.cli.command import saved, svmref
from tests.test_checker import (
    JSON,
    certificate,
    changed,
    corruptions,
    overlap,
    places,
    polynomial,
    sparse,
)

RBF, SIGMOID = {"name": "rbf", "gamma": "1/2"}, {"name": "sigmoid", "gamma": "1", "coef0": "0"}
PENALIZED = {"intercept": "penalized", "intercept_scaling": "2"}
HAIR = Fraction(1, 10**40)  # too fine for the first precision


def each(function, values):
    return np.frompyfunc(function, 1, 1)(values)


def dense(vector, n=5):
    return np.array([Fraction(vector.get(str(j), 0)) for j in range(n)])


def kernel_matrix(p):
    """As fractions, on the rows that have weight. It is None where a repair is not what it says."""
    k, X = p["kernel"], np.array([dense(row) for row in p["rows"]])
    z = Fraction(k.get("gamma", 1)) * (X @ X.T) + Fraction(k.get("coef0", 0))
    if k["name"] == "rbf":
        K = each(lambda x: rational(mpmath.exp(-mp(x))), z.diagonal()[:, None] - 2 * z + z.diagonal())
    elif k["name"] == "sigmoid":
        K = each(lambda x: rational(mpmath.tanh(mp(x))), z)
    else:
        K = X[:, : len(X)] if k["name"] == "precomputed" else z ** int(k.get("degree", 1))
    rows = np.ix_(*[[Fraction(weight) > 0 for weight in p["weights"]]] * 2)
    if "repair" not in k:
        return K[rows]
    M = np.array([dense(row, len(X)) for row in k["repair"]["matrix"]])
    M = M + np.tril(M, -1).T
    return M[rows] if abs(M - K)[rows].max() <= Fraction(k["repair"]["amount"]) else None


def rational(x):
    return Fraction(int(x * 10**190), 10**190)


@mpmath.workdps(200)
def objectives(candidate):
    """D and P from their definitions. Each is infinite where its point is not feasible."""
    p, claim = candidate["problem"], candidate["claim"]
    K, rows = kernel_matrix(p), [i for i, weight in enumerate(p["weights"]) if Fraction(weight) > 0]
    X, y = np.array([dense(p["rows"][i]) for i in rows]), np.array([int(p["y"][i]) for i in rows])
    alpha, b, hard = dense(candidate["evidence"]["alpha"])[rows], Fraction(claim["b"]), p["C"] == "inf"
    C = np.array([Fraction(1 if hard else p["C"]) * Fraction(p["weights"][i]) for i in rows])
    B, beta = Fraction(p.get("intercept_scaling", 0)), alpha * y
    w, t, square = (
        np.r_[dense(claim.get("w", {})), b / B if B else 0],
        Fraction(claim.get("scale", 0)),
        beta @ K @ beta,
    )
    m = y * (X @ w[:-1] + t * (K @ beta) + b)
    omega = abs(w).sum() if p["penalty"] == "l1" else (w @ w + t * t * square) / 2
    loss, gain = {
        "hinge": (lambda z: max(0, 1 - z), lambda s: s),
        "squared_hinge": (lambda z: max(0, 1 - z) ** 2, lambda s: s - s * s / 4),
        "logistic": (
            lambda z: mpmath.log1p(mpmath.exp(-z)),
            lambda s: -mpmath.log(s**s * (1 - s) ** (1 - s)),
        ),
        "exponential": (lambda z: mpmath.exp(-z), lambda s: s - mpmath.log(s**s)),
    }["hinge" if hard else p["loss"]]
    primal = mp(omega) + (0 if hard else each(mp, C) @ each(loss, each(mp, m)))
    if (hard and m.min() < 1) or (p["intercept"] == "none" and b):
        primal = mpmath.inf
    if (
        alpha.min() < 0
        or (p["loss"] in ("hinge", "logistic") and not hard and (alpha > C).any())
        or (p["intercept"] == "free" and beta.sum())
        or (p["penalty"] == "l1" and max(*abs(beta @ X), abs(B * beta.sum())) > 1)
    ):
        return -mpmath.inf, primal
    conjugate = (square + (B * beta.sum()) ** 2) / 2 * (p["penalty"] == "l2")
    return each(mp, C) @ each(gain, each(mp, alpha / C)) - mp(conjugate), primal


@mpmath.workdps(200)
def is_true(candidate):
    p, claim, evidence = candidate["problem"], candidate["claim"], candidate["evidence"]
    if (K := kernel_matrix(p)) is None:
        return False
    rows = [i for i, weight in enumerate(p["weights"]) if Fraction(weight) > 0]
    if claim["kind"] == "not_convex":
        return "repair" not in p["kernel"] and (v := dense(evidence["v"])[rows]) @ K @ v < 0
    if claim["kind"] == "not_separable":
        weights = dense(evidence["hull_weights"])[rows]
        beta = weights * [int(p["y"][i]) for i in rows]
        balanced = p["intercept"] == "none" or not beta.sum()
        if p["kernel"]["name"] == "precomputed":
            given = kernel_matrix(p | {"kernel": GRAM})
            if any((np.tril(given) + np.tril(given, -1).T) @ beta):
                return False
        return p["C"] == "inf" and balanced and weights.min() >= 0 and any(weights) and not any(K @ beta)
    if p["kernel"]["name"] != "linear":
        coefficients = sympy.Matrix(K).charpoly().all_coeffs()
        if (K != K.T).any() or any((-1) ** k * c < 0 for k, c in enumerate(coefficients)):
            return False
    dual, primal = objectives(candidate)
    return mp(claim["lower"]) <= max(dual, 0) and (claim["upper"] == "inf" or primal <= mp(claim["upper"]))


@mpmath.workdps(200)
def bounds(X, y, plane, b, alpha, convexity=None, **options):
    """The narrowest claim that this point supports, give or take a hair."""
    claim = {"kind": "bounds", "b": b} | (
        {"w": sparse(plane)} if isinstance(plane, list) else {"scale": plane}
    )
    evidence = {"alpha": sparse(alpha)} | ({"convexity": convexity} if convexity else {})
    result = certificate(X, y, claim, evidence, **options)
    dual, primal = (round(rational(value) / HAIR) for value in objectives(result))
    assert 0 < dual <= primal
    claim |= {"lower": str((dual - 1) * HAIR), "upper": str((primal + 1) * HAIR)}
    return result


def repaired(kernel, amount, *matrix):
    return kernel | {"repair": {"amount": amount, "matrix": [sparse(row) for row in matrix]}}


LINE, ALPHA = ([-1, "1/3", 2], "-+-"), ["1/5", "1/2", "3/10"]
DIAGONAL = {"basis": ["0", "1"], "factor": [["0"], ["0", "0"]], "combinations": []}
GRAM = {"name": "precomputed"}
# fmt: off
VALID = {
    "rbf": bounds(*LINE, "1", "-1/3", ["1/3", 1, "2/3"], kernel=RBF),
    "rbf, hard": bounds([0, 2], "-+", "1157/1000", "0", [1, 1], kernel=RBF, C="inf", loss="squared_hinge"),
    "rbf, smooth": bounds(*LINE, "-2/3", "1/7", ["1/2", 1, "1/3"], kernel=RBF, loss="logistic", **PENALIZED),
    "logistic": bounds(*LINE, ["-1/9"], "-1/2", ALPHA, loss="logistic", C="3/2", weights=["1", "1/3", "2"]),
    "exponential": bounds(*LINE, ["-1/4"], "0", [1, "3/2", 1], loss="exponential", intercept="none"),
    "squared": bounds(*LINE, ["1/2"], "1", [1, "3/2", "1/2"], loss="squared_hinge"),
    "l1": bounds([[-1, 1], [3, 0]], "-+", ["1/2", -1], "-1/3", ["1/4", "1/4"], loss="logistic", penalty="l1"),
    "l1, penalized": bounds([0, "1/9"], "-+", [1], "-1", ["1/2", 1], penalty="l1", **PENALIZED),
    "hard, on the boundary": bounds([0, 3, 1], "-+-", ["2/3"], "-1", ["1/5", "1/5", 0], C="inf",
                                    weights=["1", "1", "0"]),
    "polynomial": bounds(*LINE, "1/2", "1", ALPHA, kernel=polynomial("2", "1/3", "1"), loss="exponential"),
    "precomputed": bounds([[2, 1], [1, 1]], "-+", "1", "0", [1, 1], DIAGONAL, kernel=GRAM),
    "repaired": bounds([[1, "9/8"], [1, 1]], "-+", "1", "0", [1, 1], DIAGONAL,
                       kernel=repaired(GRAM, "1/8", [1], [1, "17/16"])),
    "sigmoid": bounds([[1, 0], [0, 1]], "-+", "1", "0", [1, 1], DIAGONAL,
                      kernel=repaired(SIGMOID, "1/85", ["3/4"], [0, "3/4"])),
    "equal rows": overlap([1, 2, 1], "++-", None, [1, 0, 1], kernel=RBF),
    "equal rows, sigmoid": overlap([1, 1], "+-", None, [1, 1], kernel=repaired(SIGMOID, "1/4", [1], [1, 1])),
    "equal rows, mirrored": overlap([[1, "7/8"], [1, 1]], "+-", None, [1, 1],
                                    kernel=repaired(GRAM, "1/8", [1], [1, 1])),
    "zero rows": overlap([[1], [0], [0]], "++-", None, [0, 1, 1],
                         kernel=repaired(GRAM, "1/8", ["9/8"], [], [])),
    "indefinite": certificate([1, 2], "+-", {"kind": "not_convex"}, {"v": sparse([1, -1])}, kernel=SIGMOID),
}
# fmt: on
every_certificate = pytest.mark.parametrize("valid", VALID.values(), ids=VALID)


@pytest.fixture
def few_digits(monkeypatch):
    monkeypatch.setattr(bounds_checker, "PRECISIONS", bounds_checker.PRECISIONS[:3])


def accepts(candidate):
    try:
        verify(candidate)
    except InvalidCertificate:
        return False
    return True


@every_certificate
def test_valid_certificates_are_accepted_whatever_the_callers_context(valid):
    assert is_true(valid)
    with localcontext(Context(3, ROUND_DOWN, Emax=9)):
        statement = verify(checker.loads(json.dumps(valid)))
    assert statement.startswith(valid["claim"]["kind"].replace("_", " "))
    assert ("REPAIRED" in statement) == ("repair" in valid["problem"]["kernel"])


@pytest.mark.parametrize("name", [name for name in VALID if "lower" in VALID[name]["claim"]])
def test_a_bound_that_is_false_by_a_hair_is_refuted(name):
    for end, step in ("lower", 2 * HAIR), ("upper", -2 * HAIR):
        with pytest.raises(InvalidCertificate, match=f"^{end} is"):
            verify(changed(VALID[name], ("claim", end), str(Fraction(VALID[name]["claim"][end]) + step)))


@every_certificate
def test_no_corruption_proves_a_false_claim(valid, few_digits):
    """With the bounds loosened too, so that each side's conditions have to stand alone."""
    others = [(("problem", "loss"), "logistic"), (("problem", "loss"), "exponential")]
    others += [(("problem", "kernel"), kernel) for kernel in (RBF, SIGMOID)]
    loosened = [("lower", "0"), ("upper", "inf")] * ("lower" in valid["claim"])
    for start in valid, *(changed(valid, ("claim", end), value) for end, value in loosened):
        for path, value in [*corruptions(start), *others]:
            candidate = changed(start, path, value)
            assert not accepts(candidate) or is_true(candidate), (path, value)


@every_certificate
def test_nothing_rides_along_and_no_type_is_taken_for_another(valid):
    for path, value in [((), valid), *places(valid)]:
        extra = [((*path, "note"), "1")] if isinstance(value, dict) else []
        others = [None, True, 1.0, 2, "x", [[]], {"x": {}}] if path else []
        for place, other in extra + [(path, other) for other in others if type(other) is not type(value)]:
            with pytest.raises(MalformedCertificate):
                verify(changed(valid, place, other))


@given(st.sampled_from(sorted(VALID)), st.data())
def test_any_json_anywhere_gives_a_verdict_or_our_error(name, data):
    path = data.draw(st.sampled_from([path for path, _ in places(VALID[name])]))
    candidate = changed(VALID[name], path, data.draw(JSON))
    assert not accepts(candidate) or is_true(candidate)


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("rbf", ("problem", "C"), "3/4", "row 1: alpha is above C"),
        ("logistic", ("problem", "C"), "1", "row 1: alpha is above C"),
        ("rbf", ("evidence", "alpha", "0"), "1", "the sum of alpha y is not 0"),
        ("exponential", ("claim", "b"), "1", "b is not 0"),
        ("l1", ("problem", "rows", 1, "0"), "4", "column 0: .* beyond 1"),
        ("l1, penalized", ("problem", "intercept_scaling"), "3", "B times"),
        ("rbf, hard", ("claim", "scale"), "1156/1000", "row 0: the margin is below 1"),
        ("precomputed", ("problem", "rows", 0, "1"), "2", "row 0: K is not symmetric"),
        ("repaired", ("problem", "kernel", "repair", "amount"), "1/9", "row 0: the repair is larger"),
        ("sigmoid", ("problem", "kernel", "repair", "amount"), "1/87", "the repair is larger"),
        ("repaired", ("problem", "kernel", "repair", "matrix", 1, "1"), "15/16", "not dominated"),
        ("equal rows", ("problem", "rows", 0, "0"), str(1 + HAIR), "tells the weighted means apart"),
        ("indefinite", ("evidence", "v", "1"), "1", "not negative"),
    ],
)
def test_the_failure_is_named(name, path, value, message):
    with pytest.raises(InvalidCertificate, match=message) as caught:
        verify(changed(VALID[name], path, value))
    assert not isinstance(caught.value, MalformedCertificate)


TINY = Fraction(1, 10**30)


def not_convex(X, kernel):
    return certificate(X, "+-", {"kind": "not_convex"}, {"v": sparse([1, -1])}, kernel=kernel)


# Each kernel matrix is positive semidefinite, and those said to be inseparable have βᵀKβ > 0.
FORGED = {
    "singular made indefinite": not_convex([[1, 1], [1, 1]], repaired(GRAM, str(TINY), [1], [1, 1 - TINY])),
    "sigmoid made indefinite": not_convex([0, 0], repaired(SIGMOID, str(2 * TINY), [0], [TINY, 0])),
    "definite made singular": overlap(
        [[1, 1], [1, 1 + TINY]], "+-", None, [1, 1], kernel=repaired(GRAM, str(TINY), [1], [1, 1])
    ),
    "definite made zero": overlap(
        [[TINY, 0], [0, TINY]], "+-", None, [1, 0], kernel=repaired(GRAM, str(TINY), [], []), intercept="none"
    ),
    "asymmetry as an excuse": overlap(
        [[1, TINY], [0, 1]], "+-", None, [1, 1], kernel=repaired(GRAM, "1", [1], [1, 1])
    ),
}


@pytest.mark.parametrize("forged", FORGED.values(), ids=FORGED)
def test_a_repair_cannot_refute_a_sound_kernel(forged):
    assert kernel_matrix(forged["problem"]) is not None  # the repair is within its amount
    with pytest.raises(InvalidCertificate, match="repaired matrix cannot|means apart") as caught:
        verify(forged)
    assert not isinstance(caught.value, MalformedCertificate)


def test_the_command_refuses_a_forgery_about_the_right_data(tmp_path):
    data = saved(tmp_path, "1 0:1 1:1 2:1\n-1 0:2 1:1 2:1\n")
    forged = changed(FORGED["singular made indefinite"], ("problem", "labels"), ["-1", "1"])
    proof = saved(tmp_path, json.dumps(forged), "proof.json")
    status, out, _ = svmref("verify", proof, "--data", data)
    assert (status, out) == (1, "invalid: a repaired matrix cannot show that the kernel is not convex\n")


@pytest.mark.parametrize("name", ["logistic", "exponential"])
@pytest.mark.parametrize("size", [10**17, 10**400])
def test_margins_whose_exp_is_beyond_decimal(name, size):
    with pytest.raises(InvalidCertificate, match="upper is below"):
        verify(changed(VALID[name], ("claim", "w", "0"), str(size)))
    far = changed(changed(VALID[name], ("problem", "rows", 2, "0"), str(size)), ("claim", "lower"), "0")
    assert verify(far).startswith("bounds")


@given(st.fractions(-100, 100) | st.floats(-1e-20, 1e-20).map(Fraction), st.sampled_from([1, 25, 100]))
@mpmath.workdps(200)
def test_kernel_values_are_within_their_stated_errors(z, digits):
    decay = bounds_checker.decay(z.denominator, digits)(abs(z.numerator))
    tanh = bounds_checker.tanh(z.denominator, digits)(z.numerator)
    assert abs(decay - mpmath.exp(-abs(mp(z))) * 10**digits) <= 2
    assert abs(tanh - mpmath.tanh(mp(z)) * 10**digits) <= 5


@pytest.mark.parametrize("digits", [1, 2, 3, *bounds_checker.PRECISIONS])
def test_kernel_values_at_the_edges_of_the_table(digits):
    """Just below a step the series is at its worst. Past the last step the value is taken as 0."""
    step = 3 * 10 ** (digits + 10)
    denominator = step << bounds_checker.STEP_BITS
    edges = [0, step, 2 * step, denominator, int(digits * math.log(10)) * denominator]
    edges += [3 * digits * denominator, 10**400 * denominator]
    decay, tanh = bounds_checker.decay(denominator, digits), bounds_checker.tanh(2 * denominator, digits)
    assert (decay(0), tanh(0)) == (10**digits, 0)
    with mpmath.workdps(digits + 30):
        for z in {abs(edge + offset) for edge in edges for offset in (-step // 2, -1, 0, 1)}:
            x = mpmath.mpf(z) / denominator
            assert -0.01 < mpmath.exp(-x) * 10**digits - decay(z) < 1.01
            assert abs(mpmath.tanh(x / 2) * 10**digits - tanh(z)) <= 5
            assert tanh(-z) == -tanh(z)


@mpmath.workdps(60)
def test_the_end_of_every_step_of_the_table():
    step = 10**40
    denominator = step << bounds_checker.STEP_BITS
    decay = bounds_checker.decay(denominator, 25)
    for z in range(step - 1, 76 * denominator, step):
        assert -0.01 < mpmath.exp(-mpmath.mpf(z) / denominator) * 10**25 - decay(z) < 1.01


@pytest.mark.parametrize(("digits", "most"), [(25, 5 * 10**7), (50, 12 * 10**6), (200, 125_000), (3200, 102)])
def test_the_limit_on_kernel_values(digits, most):
    """With many digits, every value may need its own entry of the table."""
    _, K, _ = bounds_checker.read_problem(VALID["rbf"]["problem"])
    K = bounds_checker.to_precision(K, digits)
    K.afford(most, 64)
    with pytest.raises(MalformedCertificate, match="too many exps"):
        K.afford(most * 11 // 10, 64)


@pytest.mark.parametrize("name", [name for name in VALID if "lower" in VALID[name]["claim"]])
@mpmath.workdps(200)
def test_each_direction_of_rounding_gives_a_bound_at_every_precision(name):
    p, K, repair = bounds_checker.read_problem(VALID[name]["problem"])
    K = repair.matrix if repair else K
    claim = checker.read_claim(p, K, VALID[name]["claim"], VALID[name]["evidence"])
    for digits in range(1, 40):
        terms = bounds_checker.kernel_terms(p, bounds_checker.to_precision(K, digits), claim)
        duals = [bounds_checker.dual(p, claim.alpha, terms, way, digits) for way in (-1, 1)]
        primals = [bounds_checker.primal(p, terms, way, digits) for way in (-1, 1)]
        for ends, truth in zip((duals, primals), objectives(VALID[name]), strict=True):
            low, high = (mpmath.mpf(str(end).replace("Infinity", "inf")) for end in ends)
            assert low - HAIR**4 <= truth <= high + HAIR**4


def test_only_the_least_objective_lets_a_lower_bound_exceed_the_dual(monkeypatch):
    """With C = 100 and α = (50, 50) on x = ±1, D = 100 − 100²/2."""
    claim = {"kind": "bounds", "lower": "0", "upper": "inf", "w": {}, "b": "0"}
    loose = certificate([-1, 1], "-+", claim, {"alpha": sparse([50, 50])}, C="100")
    assert accepts(loose)
    monkeypatch.setattr(checker.ClassificationTask, "least_objective", lambda p: -math.inf)
    assert accepts(changed(loose, ("claim", "lower"), "-4900"))
    assert not accepts(changed(loose, ("claim", "lower"), "-4899"))


@pytest.mark.parametrize("module", [checker, bounds_checker], ids=["exact", "bounds"])
def test_the_mathematics_comes_first_and_alone(module):
    source = Path(module.__file__).read_text(encoding="utf-8")
    mathematics = source[source.index("\n# 1. ") : source.index("\n# 2. ")]
    assert "def verify(" in mathematics
    assert not re.search("afford|fields|numerator|denominator|bits", mathematics)


@given(st.decimals("0.001", 50, places=3), st.sampled_from([-1, 1]))
@mpmath.workdps(200)
def test_exp_and_ln_err_the_way_that_is_asked(z, way):
    with bounds_checker.rounding(way, 25):
        for ours, truth in (bounds_checker.exp, mpmath.exp), (bounds_checker.ln, mpmath.log):
            assert way * (mp(ours(z)) - truth(mp(z))) >= 0


def many_rows():
    N, claim = 7200, VALID["rbf"]["claim"]
    return certificate(range(N), "-+" * (N // 2), claim, {"alpha": sparse([1] * N)}, kernel=RBF)


def unsettled():
    valid = bounds([-1, 1], "-+", [1], "0", ["1/3", "1/3"])
    return changed(valid, ("claim", "lower"), "4/9")  # D itself, which no decimal is


RUNS = {
    "valid": (lambda: VALID["rbf"], 0, "valid: bounds: the optimal objective is between"),
    "invalid": (lambda: changed(VALID["rbf"], ("claim", "upper"), "1"), 1, "invalid: upper is below"),
    "malformed": (lambda: changed(VALID["rbf"], ("problem", "kernel", "gamma"), "-1"), 2, "gamma must not"),
    "many rows": (many_rows, 2, "too large"),
    "unsettled": (unsettled, 2, "do not settle"),
}


@pytest.mark.parametrize(("build", "status", "message"), RUNS.values(), ids=RUNS)
def test_the_two_files_run_alone(tmp_path, build, status, message):
    for module in checker, bounds_checker:
        shutil.copy(module.__file__, tmp_path)
    (tmp_path / "c.json").write_text(json.dumps(build()))
    command = [sys.executable, "-I", "-S", tmp_path / "bounds_checker.py", tmp_path / "c.json"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (run.returncode, message in run.stdout + run.stderr) == (status, True), run.stderr
