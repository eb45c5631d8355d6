"""The checker, on certificates derived by hand, and against a second judge that uses only the duality gap."""

import copy
import itertools
import json
import math
import operator
import shutil
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from svmref import checker
from svmref.checker import InvalidCertificate, MalformedCertificate, loads, verify


def sparse(values):
    return {str(i): str(value) for i, value in enumerate(values) if Fraction(value)}


def certificate(X, y, claim, evidence, **options):
    problem = {
        "loss": "hinge",
        "penalty": "l2",
        "intercept": "free",
        "kernel": {"name": "linear"},
        "C": "1",
        "labels": ["no", "yes"],
        "y": ["1" if sign == "+" else "-1" for sign in y],
        "weights": ["1"] * len(y),
        "rows": [sparse(row if isinstance(row, list) else [row]) for row in X],
    }
    sections = {"problem": problem | options, "claim": claim, "evidence": evidence}
    return {"format": "svmref-certificate", "version": 1} | sections


def optimum(X, y, objective, w, b, alpha, convexity=None, **options):
    lo, hi = b if isinstance(b, tuple) else (b, b)
    claim = {"kind": "optimal", "objective": objective, "b": lo, "b_interval": [lo, hi]}
    claim |= {} if w is None else {"w": sparse(w)}
    evidence = {"alpha": sparse(alpha)} | ({"convexity": convexity} if convexity else {})
    return certificate(X, y, claim, evidence, **options)


def overlap(X, y, point, weights, **options):
    claim = {"kind": "not_separable"} | ({} if point is None else {"point": sparse(point)})
    return certificate(X, y, claim, {"hull_weights": sparse(weights)}, C="inf", **options)


def polynomial(degree, gamma, coef0):
    return {"name": "polynomial", "degree": degree, "gamma": gamma, "coef0": coef0}


GRAM = {"name": "precomputed"}
DEFINITE = {"basis": ["0", "1"], "factor": [["1"], ["1", "1"]], "combinations": []}
RANK_ONE = {"basis": ["1"], "factor": [["2"]], "combinations": [{"1": "1/2"}, {"1": "5/2"}]}
INDEFINITE = [[2, 3, -3, 0], [3, 2, 0, -1], [-3, 0, 2, -3], [0, -1, -3, 2]]
L1_PENALIZED = {"penalty": "l1", "intercept": "penalized", "intercept_scaling": "1"}
# fmt: off
VALID = {
    "shifted": optimum([5000, 5001, 5003, 5004], "--++", "1/2", [1], "-5002", [0, "1/2", "1/2", 0]),
    "interval": optimum([-3, -1, 1, 2], "--++", "751/20000", ["7/100"], ("-79/100", "43/50"), ["1/100"] * 4,
                        C="1/100"),
    "weights": optimum([-4, -1, 0, 1], "--++", "1879/20000", ["11/100"], ("-14/25", "89/100"),
                       ["1/100", "1/25", "1/50", "3/100"], C="1/100", weights=["1", "4", "2", "3"]),
    "zero weight": optimum([-9, 0, 1, 4], "+--+", "2/9", ["2/3"], "-5/3", [0, 0, "2/9", "2/9"], C="inf",
                           weights=["0", "1", "1/100", "1"]),
    "w = 0": optimum([-2, 1, 3], "-+-", "10", [0], "-1", [2, 5, 3], C="5"),
    "hard": optimum([[0, 0], [2, 2], [2, 0], [3, 0]], "--++", "1", [1, -1], "-1", ["1/2", "1/2", 1, 0],
                    C="inf"),
    "no intercept": optimum([[1, 1], [1, 0]], "-+", "5/2", [1, -2], "0", [2, 3], C="10", intercept="none"),
    "penalized": optimum([10, 11, 13, 14], "--++", "1373/394", ["20/197"], "-83/197", [1, 1, 1, "114/197"],
                         intercept="penalized", intercept_scaling="1"),
    "scaled": optimum([0, 1], "-+", "17/8", [2], "-1", ["9/4", 2], C="inf", loss="squared_hinge",
                      intercept="penalized", intercept_scaling="2"),
    "squared": optimum([-1, 1, 5], "-++", "2/5", ["4/5"], "0", ["2/5", "2/5", 0], loss="squared_hinge"),
    "l1": optimum([[-1, 0], [1, 1]], "-+", "1", [1, 0], "0", ["1/2", "1/2"], penalty="l1"),
    "l1 squared": optimum([1, -1], "-+", "7/8", ["-3/4"], "0", ["1/2", "1/2"], penalty="l1",
                          loss="squared_hinge"),
    "l1 b above": optimum([0, 0], "-+", "3", [0], ("0", "1"), [1, 2], weights=["1", "2"], **L1_PENALIZED),
    "l1 b below": optimum([0, 0], "-+", "5/2", [0], ("-1", "0"), ["3/2", 1], weights=["3/2", "1"],
                          **L1_PENALIZED | {"intercept_scaling": "2"}),
    "l1 b pinned": optimum([0, 0], "-+", "2", [0], "0", [1, 1], **L1_PENALIZED),
    "polynomial": optimum([[3, 40003], [5, 40003]], "-+", "1/6400960164", None, "-2133653368/533413347",
                          ["1/6400960164"] * 2, kernel=polynomial("2", "1", "0")),
    "cubic": optimum([0, "1/2"], "-+", "2/7", None, "-1", ["2/7", "2/7"], kernel=polynomial("3", "4", "1")),
    "negative coef0": optimum([[1, 1, 1, 0], [1, 1, 0, 1]], "-+", "1", None, "0", [1, 1], DEFINITE, C="9",
                              kernel=polynomial("1", "1", "-1")),
    "singular": optimum([[1, 2, 5], [2, 4, 10], [5, 10, 25]], "--+", "2/9", None, "-7/3", [0, "2/9", "2/9"],
                        RANK_ONE, kernel=GRAM),
    "overlap": overlap([0, 2, 5], "+-+", [2], ["3/5", 1, "2/5"]),
    "overlap, no intercept": overlap([1, 2], "+-", [0], ["2/3", "1/3"], intercept="none"),
    "overlap, kernel": overlap([-1, 1], "+-", None, [1, 1], kernel=polynomial("2", "1", "0")),
    "indefinite": certificate(INDEFINITE, "++--", {"kind": "not_convex"}, {"v": sparse([-2, 1, 0, 1])},
                              kernel=GRAM),
}
# fmt: on
every_certificate = pytest.mark.parametrize("valid", VALID.values(), ids=VALID)


def places(node, path=()):
    """The path to every value inside."""
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else []
    for key, child in children:
        yield (*path, key), child
        yield from places(child, (*path, key))


def changed(original, path, value):
    """A copy with that value there, or with nothing there for `...`."""
    result = parent = copy.deepcopy(original)
    for key in path[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return result


def accepts(candidate):
    try:
        verify(candidate)
    except InvalidCertificate:
        return False
    return True


def corruptions(valid):
    """Every field removed, moved a little, moved a lot, or swapped for another word; and entries added."""
    words = ["hinge", "squared_hinge", "l1", "l2", "free", "none", "penalized", "inf", "1", "linear"]
    words += ["precomputed", "optimal", "not_separable", "not_convex"]
    for path, value in places(valid):
        yield path, ...
        if isinstance(value, dict):
            yield from (((*path, key), "1/3") for key in "01234" if key not in value)
        elif isinstance(value, str) and checker.NUMBER.fullmatch(value):
            x, tiny = Fraction(value), Fraction(1, 10**30)
            yield from ((path, str(z)) for z in {x + tiny, x - tiny, x + 1, x - 1, -x, 2 * x, 0} - {x})
            yield path, "inf"
        elif isinstance(value, str):
            yield from ((path, word) for word in words if word != value)


def is_true(candidate):
    """Judge a well-formed claim from the definitions: dense fractions, the duality gap, and no KKT."""
    p, claim, evidence = candidate["problem"], candidate["claim"], candidate["evidence"]

    def dense(vector):
        return [Fraction(vector.get(str(j), 0)) for j in range(5)]

    def dot(u, v):
        return sum(a * b for a, b in zip(u, v, strict=True))

    def entry(i, j):
        if kernel["name"] == "precomputed":
            return X[i][j]
        gamma, coef0 = Fraction(kernel.get("gamma", 1)), Fraction(kernel.get("coef0", 0))
        return (gamma * dot(X[i], X[j]) + coef0) ** int(kernel.get("degree", 1))

    X, kernel, hard = [dense(row) for row in p["rows"]], p["kernel"], p["C"] == "inf"
    rows = [i for i, weight in enumerate(p["weights"]) if Fraction(weight) > 0]
    K = [[entry(i, j) for j in rows] for i in rows]
    y = [int(p["y"][i]) for i in rows]
    convex = kernel["name"] == "linear" or all(
        sympy.Matrix([[K[i][j] for j in chosen] for i in chosen]).det() >= 0
        for size in range(len(rows))
        for chosen in itertools.combinations(range(len(rows)), size + 1)
    )
    if claim["kind"] == "not_convex":
        v = [dense(evidence["v"])[i] for i in rows]
        return dot(v, [dot(row, v) for row in K]) < 0
    if not sympy.Matrix(K).is_symmetric():
        return False
    alpha = [dense(evidence.get("alpha", evidence.get("hull_weights")))[i] for i in rows]
    beta = [a * sign for a, sign in zip(alpha, y, strict=True)]
    columns = [[X[i][j] for i in rows] for j in range(5)]
    if min(alpha) < 0 or (p["intercept"] == "free" and sum(beta)):
        return False
    if claim["kind"] == "not_separable":
        positive = [max(value, 0) * (p["intercept"] != "none") for value in beta]
        point = "point" not in claim or dense(claim["point"]) == [dot(x, positive) for x in columns]
        balanced = p["intercept"] == "none" or (sum(beta) == 0 and sum(positive) == 1)
        return hard and point and balanced and any(alpha) and not any(dot(row, beta) for row in K)

    C = [math.inf if hard else Fraction(p["C"]) * Fraction(p["weights"][i]) for i in rows]
    B, power = Fraction(p.get("intercept_scaling", 0)), 1 + (p["loss"] == "squared_hinge")
    w = dense(claim.get("w", {}))
    f = [dot(X[i], w) for i in rows] if "w" in claim else [dot(row, beta) for row in K]
    square = dot(beta, [dot(row, beta) for row in K])

    def primal(b):
        slack = [max(0, 1 - sign * (value + b)) for sign, value in zip(y, f, strict=True)]
        if (hard and any(slack)) or (p["intercept"] == "none" and b):
            return math.inf
        extended = [*w, b / B if B else Fraction(0)]
        l2 = (dot(extended, extended) + ("w" not in claim) * square) / 2
        loss = 0 if hard else dot(C, [xi**power for xi in slack])
        return loss + (l2 if p["penalty"] == "l2" else sum(map(abs, extended)))

    dual = sum(alpha)
    if power == 2 and not hard:
        dual -= sum(a * a / (4 * c) for a, c in zip(alpha, C, strict=True))
    elif any(a > c for a, c in zip(alpha, C, strict=True)):
        return False
    if p["penalty"] == "l2":
        dual -= (square + (B * sum(beta)) ** 2) / 2
    elif max(abs(B * sum(beta)), *(abs(dot(x, beta)) for x in columns)) > 1:
        return False
    (lo, hi), step = map(Fraction, claim["b_interval"]), Fraction(1, 10**99)
    reached = {primal(lo), primal(hi), primal(Fraction(claim["b"])), Fraction(claim["objective"])} == {dual}
    return convex and reached and lo <= hi and min(primal(lo - step), primal(hi + step)) > dual


@every_certificate
def test_valid_certificates_are_accepted(valid):
    assert is_true(valid)
    statement = verify(loads(json.dumps(valid)))
    assert statement.startswith(valid["claim"]["kind"].replace("_", " "))


@every_certificate
def test_no_corruption_proves_a_false_claim(valid):
    """Some changes leave a true claim, such as moving a row that is far from the margin."""
    for path, value in corruptions(valid):
        candidate = changed(valid, path, value)
        if accepts(candidate):
            assert is_true(candidate), (path, value)
            assert path[0] != "claim" or path == ("claim", "b"), (path, value)


@every_certificate
def test_nothing_rides_along_and_no_type_is_taken_for_another(valid):
    for path, value in [((), valid), *places(valid)]:
        extra = [((*path, "note"), "1")] if isinstance(value, dict) else []
        others = [None, True, 1.0, 2, "x", [[]], {"x": {}}] if path else []
        for place, other in extra + [(path, other) for other in others if type(other) is not type(value)]:
            with pytest.raises(MalformedCertificate):
                verify(changed(valid, place, other))


@pytest.mark.parametrize(("b", "optimal"), [("0", True), ("43/50", True), ("87/100", False), ("-4/5", False)])
def test_b_may_be_any_point_of_the_interval(b, optimal):
    assert accepts(changed(VALID["interval"], ("claim", "b"), b)) == optimal


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("shifted", ("problem", "rows", 3, "0"), "5002", "row 3: the margin is below 1"),
        ("shifted", ("problem", "C"), "1/4", "row 1: alpha is above C"),
        ("shifted", ("claim", "b"), "-5003", "row 1: the margin is above 1"),
        ("shifted", ("claim", "w", "0"), "2", "column 0: w is not"),
        ("shifted", ("evidence", "alpha", "0"), "-1", "row 0: alpha is negative"),
        ("zero weight", ("evidence", "alpha", "0"), "1", "row 0: alpha is not 0"),
        ("squared", ("problem", "C"), "2", "row 0: alpha is not 2 C"),
        ("no intercept", ("problem", "intercept"), "free", "the sum of alpha y is not 0"),
        ("hard", ("problem", "intercept"), "none", "b is not 0"),
        ("l1", ("problem", "rows", 1, "1"), "3", "column 1: .* no slope"),
        ("overlap", ("problem", "C"), "1", "C is finite"),
        ("singular", ("evidence", "convexity", "factor", 0, 0), "3", "row 1: K - LL'"),
        ("singular", ("problem", "rows", 0, "0"), "1/2", "row 0 of K is not"),
    ],
)
def test_the_failure_is_named(name, path, value, message):
    with pytest.raises(InvalidCertificate, match=message) as caught:
        verify(changed(VALID[name], path, value))
    assert not isinstance(caught.value, MalformedCertificate)


@pytest.mark.parametrize(
    ("forged", "message"),
    [
        (overlap([[1, 1], [0, 0]], "+-", None, [1, 1], kernel=GRAM), "row 0: K is not symmetric"),
        (overlap([1, -1], "+-", [1], [1, 0], intercept="none"), "must be the origin"),
        (optimum([0, 0], "-+", "4", [0], ("0", "0"), [1, 3], weights=["1", "3"], **L1_PENALIZED), "no slope"),
    ],
)
def test_forgeries_that_break_one_condition_alone(forged, message):
    assert not is_true(forged)
    with pytest.raises(InvalidCertificate, match=message):
        verify(forged)


def test_a_kkt_point_of_an_indefinite_kernel_is_no_optimum():
    point = (INDEFINITE, "++--", "5/9", None, "-4/9", ["5/9", 0, "1/9", "4/9"])
    with pytest.raises(MalformedCertificate, match="lacks 'convexity'"):
        verify(optimum(*point, kernel=GRAM))
    proof = {"basis": list("0123"), "factor": [["0"] * k for k in (1, 2, 3, 4)], "combinations": []}
    with pytest.raises(InvalidCertificate, match="not dominated"):
        verify(optimum(*point, proof, kernel=GRAM))


def test_blocks_of_two_that_are_definite_do_not_make_the_matrix_so():
    K = [[3, -2, -2], [-2, 3, -2], [-2, -2, 3]]
    proof = {"basis": list("012"), "factor": [["0"] * k for k in (1, 2, 3)], "combinations": []}
    with pytest.raises(InvalidCertificate, match="not dominated"):
        verify(optimum(K, "-++", "1", None, "0", [0, 0, 0], proof, kernel=GRAM))


def test_an_ignored_row_cannot_witness_anything():
    for name, weights in [("indefinite", ["0", "1", "1", "1"]), ("overlap", ["0", "1", "1"])]:
        with pytest.raises(InvalidCertificate, match="row 0: .* no weight"):
            verify(changed(VALID[name], ("problem", "weights"), weights))


def exact_vector(indices, values):
    denominator = 6 * math.lcm(*(value.denominator for value in values))  # not in lowest terms
    return checker.ExactVector(indices, [int(value * denominator) for value in values], denominator)


SMALL = st.fractions(-2, 2, max_denominator=4)


@given(st.dictionaries(st.integers(0, 9), st.tuples(SMALL, SMALL)), SMALL)
def test_vectors_agree_with_fractions_entry_by_entry(pairs, c):
    indices = list(pairs)
    u, v = (exact_vector(indices, [pair[k] for pair in pairs.values()]) for k in (0, 1))
    for operation in operator.add, operator.sub, operator.mul:
        for i, (ui, vi) in pairs.items():
            assert operation(u, v)[i] == operation(ui, vi)
            assert operation(u, c)[i] == operation(ui, c)
    for i, (ui, _) in pairs.items():
        assert (c - u)[i] == c - ui
        assert (c * abs(u))[i] == c * abs(ui)
        assert u.positive_part()[i] == max(ui, 0)
    for holds in operator.eq, operator.lt, operator.le, operator.gt, operator.ge:
        assert holds(u, v).failures == {i for i, (ui, vi) in pairs.items() if not holds(ui, vi)}
        assert bool(holds(u, c).where(v > 0)) == all(holds(ui, c) for ui, vi in pairs.values() if vi > 0)
    chosen = [ui for ui, vi in pairs.values() if vi > 0]
    assert u.where(v > 0).sum() == sum(chosen)
    assert u.where(v > 0).max() == max(chosen, default=-math.inf)
    assert u.where(v > 0).min() == min(chosen, default=math.inf)
    assert u @ v == sum(ui * vi for ui, vi in pairs.values())


def exact_matrix(rows):
    """With gaps in the indices, as rows of no weight leave."""
    entries = {2 * i: {k: x for k, x in enumerate(row) if x} for i, row in enumerate(rows)}
    return checker.ExactMatrix(entries, range(len(rows[0])), 1)


@pytest.mark.parametrize("columns", [1, 2, 3, 7, 8, 127, 255, 256])
@pytest.mark.parametrize("length", [1, 2, 3, 4, 53, 300, 301])
def test_the_greatest_inner_products_stay_in_their_slots(length, columns):
    x = 2**length - 1
    X = exact_matrix([[entry] * columns for entry in (x, -x, -x, 0, x, x, 1, -1)])
    inner = checker.inner_products(X)
    for i, j in itertools.product(X.rows, repeat=2):
        assert inner(i, j) == checker.dot(X.rows[i], X.rows[j])


@pytest.mark.parametrize("room", [0, checker.MAX_PACKED], ids=["row by row", "packed"])
@given(st.lists(st.tuples(*[st.just(0) | st.integers()] * 4), min_size=1, max_size=6), st.data())
def test_a_kernel_times_a_vector_agrees_with_its_definition(room, table, data):
    """Each line of the table is a row and its entry of v. The vector has some of the rows, in any order."""
    chosen = data.draw(st.lists(st.sampled_from(range(len(table))), unique=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checker, "MAX_PACKED", room)
        K = checker.polynomial(exact_matrix([line[:3] for line in table]), 3, Fraction(1, 3), Fraction(-1))
    Kv = K @ checker.ExactVector([2 * i for i in chosen], [table[i][3] for i in chosen], 1)
    for i in chosen:
        products = {j: sum(map(operator.mul, table[i][:3], table[j][:3])) for j in chosen}
        assert Kv[2 * i] == sum((Fraction(products[j], 3) - 1) ** 3 * table[j][3] for j in chosen)


def test_a_given_matrix_is_not_taken_to_be_symmetric():
    K = checker.KernelMatrix(lambda i, j: [[1, 2], [3, 4]][i][j], 1, 3)
    assert (K @ checker.ExactVector([0, 1], [1, 10], 1)).numerators == [21, 43]


def test_vectors_over_different_indices_do_not_mix():
    u, v = exact_vector([0, 1], [1, 1]), exact_vector([0, 2], [1, 1])
    for operation in operator.add, operator.mul, operator.matmul, operator.eq:
        with pytest.raises(TypeError, match="different indices"):
            operation(u, v)


@pytest.mark.parametrize(("name", "key"), [("hard", "w"), ("l1", "w"), ("overlap", "point")])
def test_a_column_that_no_row_has_is_checked_too(name, key):
    with pytest.raises(InvalidCertificate, match="column 7: "):
        verify(changed(VALID[name], ("claim", key, "7"), "1"))


def test_long_numbers_need_no_change_to_the_interpreter():
    limit, x = sys.get_int_max_str_digits(), 7**9000
    long, square = str(Decimal(x)), str(Decimal(2 * x * x))
    valid = optimum([-1, 1], "-+", f"1/{square}", [], "0", [], C="inf")
    valid["problem"]["rows"] = [{"0": f"-{long}"}, {"0": long}]
    valid["claim"]["w"] = {"0": f"1/{long}"}
    valid["evidence"]["alpha"] = dict.fromkeys("01", f"1/{square}")
    assert accepts(valid) and not accepts(changed(valid, ("claim", "objective"), f"1/{square}1"))
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize(
    "text", ["1e999999999", "0.5", " 1", "1\n", "1_0", "+1", "1/0", "1/-2", "١", "", "nan"]
)
def test_numbers_have_one_spelling(text):
    with pytest.raises(MalformedCertificate, match="not a number"):
        verify(changed(VALID["hard"], ("claim", "b"), text))


def test_a_column_has_one_spelling():
    with pytest.raises(MalformedCertificate, match="whole number"):
        verify(changed(VALID["hard"], ("claim", "w", "00"), "1"))


@pytest.mark.parametrize(
    "text",
    ['{"a": 1, "a": 1}', "NaN", "[-Infinity]", "1e999999999", "9" * 5000, "[" * 10**6, "", '{"a": ', b"\xff"],
    ids=lambda text: ascii(text[:12]),
)
def test_loads_refuses(text):
    with pytest.raises(MalformedCertificate):
        loads(text)


TEXTS = st.sampled_from(["0", "1", "-1", "1/2", "inf", "name", "linear"]) | st.text(max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@given(st.sampled_from(sorted(VALID)), st.data())
def test_any_json_anywhere_gives_a_verdict_or_our_error(name, data):
    path = data.draw(st.sampled_from([path for path, _ in places(VALID[name])]))
    candidate = changed(VALID[name], path, data.draw(JSON))
    assert not accepts(candidate) or is_true(candidate)


@given(st.sampled_from(sorted(VALID)), st.integers(0, 500), st.integers(0, 3), st.binary(max_size=3))
def test_any_damage_to_the_file_gives_a_verdict_or_our_error(name, start, length, patch):
    text = json.dumps(VALID[name]).encode()
    try:
        candidate = loads(text[:start] + patch + text[start + length :])
    except MalformedCertificate:
        return
    assert not accepts(candidate) or is_true(candidate)


def far_column():
    far = str(2**31)
    valid = changed(VALID["overlap"], ("problem", "rows"), [{}, {far: "2"}, {far: "5"}])
    return changed(valid, ("claim", "point"), {far: "2"})


def coprime():
    row = {str(j): f"1/{10**40 + j}" for j in range(20_000)}
    return changed(VALID["hard"], ("problem", "rows", 0), row)


def one_long_denominator_for_many():
    row = {str(j): str(j) for j in range(100_000)} | {"0": "1/" + "7" * 150_000}
    return changed(VALID["hard"], ("problem", "rows", 0), row)


def many_kernel_values():
    N = 100_000
    return optimum([1] * N, "-+" * (N // 2), "1", None, "0", [1] * N, kernel=polynomial("2", "1", "0"))


RUNS = {
    "valid": (lambda: VALID["interval"], 0, "valid: optimal, with objective 0.03755"),
    "invalid": (lambda: changed(VALID["hard"], ("claim", "objective"), "2"), 1, "invalid: objective"),
    "version": (lambda: changed(VALID["hard"], ("version",), 2), 2, "version must be 1"),
    "far column": (far_column, 0, "valid: not separable"),
    "digits": (lambda: changed(VALID["hard"], ("claim", "b"), "1" * 200_001), 2, "too large"),
    "degree": (lambda: changed(VALID["cubic"], ("problem", "kernel", "degree"), "9" * 18), 2, "too large"),
    "coprime": (coprime, 2, "too large"),
    "long denominator": (one_long_denominator_for_many, 2, "too large"),
    "kernel values": (many_kernel_values, 2, "too large"),
    "no file": (None, 2, "No such file"),
}


def limit_memory():
    import resource  # Windows lacks it

    resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))


@pytest.mark.parametrize(("build", "status", "message"), RUNS.values(), ids=RUNS)
def test_the_file_runs_alone_in_little_memory(tmp_path, build, status, message):
    shutil.copy(checker.__file__, tmp_path)
    if build:
        (tmp_path / "c.json").write_text(json.dumps(build()))
    run = subprocess.run(
        [sys.executable, "-I", "-S", "checker.py", "c.json"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=limit_memory if sys.platform == "linux" else None,
    )
    assert (run.returncode, message in run.stdout + run.stderr) == (status, True), run.stderr
