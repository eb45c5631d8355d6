import math
import os
from fractions import Fraction

import pytest

from svmref.cli import solve
from tests import real_data
from tests.cli.command import OVERLAP, SHIFTED, TOY, refusal, saved, svmref

PAIR = "-1 1:-1\n1 1:1\n"


def test_the_report():
    status, out, err = svmref("solve", TOY, "-C", "inf")
    assert (status, err) == (0, "")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    for line in "answer the exact optimum", "objective 1", "w feature 1 1", "feature 2 -1", "b -1":
        assert line in lines
    assert "cases 1 outside, 3 free" in lines


def test_json():
    result = svmref("solve", SHIFTED, "--json").json
    assert (result["objective"], result["w"], result["b"], result["exact"]) == (0.5, [1], -5002, True)
    assert result["alpha"] == [0, 0.5, 0.5, 0]


def test_the_whole_interval_of_b_is_shown(tmp_path):
    assert "every b from -1/2 = -0.5 to 1/2 = 0.5" in svmref("solve", saved(tmp_path, PAIR), "-C", "1/4").out


@pytest.mark.parametrize(
    ("options", "w", "b"),
    [
        # With b = 0 and w < 1, the hinge objective is w²/2 + 2C(1 − w), so w = 2C.
        ("-C 1/10", Fraction(1, 5), 0),
        ("-C 0.1", 2 * Fraction(0.1), 0),
        ("-C 0.1 --decimal", Fraction(1, 5), 0),
        ("--loss squared-hinge", Fraction(4, 5), 0),  # w = 4C(1 − w)
        ("-C 1/4 --penalty l1 --intercept none", 0, 0),
        ("-C inf --positive -1", -1, 0),
        (
            "-C 1/10 --class-weight -1 3",
            Fraction(1, 5),
            Fraction(-4, 5),
        ),  # the heavy row reaches its boundary
        (
            "-C 1/100 --class-weight 1 3 --intercept penalized --intercept-scaling 2",
            Fraction(1, 25),
            Fraction(2, 25),
        ),
    ],
)
def test_options_state_the_model(options, w, b, tmp_path):
    result = svmref("solve", saved(tmp_path, PAIR), "--json", *options.split()).json
    assert (result["fractions"]["w"], result["fractions"]["b"]) == ([str(w)], str(b))
    lo, hi = result["bounds"]
    assert lo <= Fraction(result["fractions"]["objective"]) <= hi


def test_a_polynomial_kernel(tmp_path):
    # Two rows at squared distance D in the kernel's space have the objective 2/D. Here D = 2(5³ − 1³).
    options = ["-C", "inf", "--kernel", "poly", "--degree", "3", "--gamma", "2", "--coef0", "3", "--json"]
    result = svmref("solve", saved(tmp_path, PAIR), *options).json
    assert (result["fractions"]["objective"], result["w"]) == ("1/124", None)


@pytest.mark.parametrize(
    "text",
    [
        "-1 0:1 1:2 2:1\n1 0:2 1:1 2:3\n",
        "1 0:2 1:1 2:3\n-1 0:1 1:2 2:1\n",
        "1 0:3 1:1 2:9 3:3\n-1 0:1 1:2 2:9 3:1\n",
        "-1 0:2 1:1\n1 0:1 1:3\n",
        "2,1,a\n1,3,b\n",
    ],
)
def test_a_precomputed_kernel(text, tmp_path):
    data, proof = saved(tmp_path, text), tmp_path / "proof"
    result = svmref("solve", data, "--kernel", "precomputed", "--json", "--certificate", proof).json
    assert result["fractions"]["objective"] == "2/3"
    assert svmref("verify", proof, "--data", data).status == 0


@pytest.mark.parametrize("serial", [0, 3, 1.5])
def test_a_serial_number_names_a_column(serial, tmp_path):
    data = saved(tmp_path, f"-1 0:1 1:2 2:1\n1 0:{serial} 1:1 2:3\n")
    assert f"from 1 to 2; in row 2 it is {serial}" in refusal("solve", data, "--kernel", "precomputed")


@pytest.mark.parametrize(
    ("options", "optimum"),
    [
        ("--kernel rbf -C 100", 1 / (1 - math.exp(-4))),
        ("--bounds -C 1/4", 3 / 8),
        ("--loss logistic -C 1e-20", 2e-20 * math.log(2)),
    ],
)
def test_bounds_are_never_called_exact(options, optimum, tmp_path):
    arguments = "solve", saved(tmp_path, PAIR), *options.split()
    result, report = svmref(*arguments, "--json").json, svmref(*arguments).out
    assert (result["status"], result["exact"], result["fractions"]) == ("bounded", False, None)
    assert result["bounds"] == pytest.approx([optimum, optimum], rel=1e-8, abs=0)
    assert report.replace(str(tmp_path), "").count("exact") == report.count("not exact") == 1


def test_a_repair_is_reported(tmp_path):
    arguments = "solve", saved(tmp_path, "1,1,a\n1,0.9999999999999999,b\n"), "--kernel", "precomputed"
    assert "not exact" in (report := svmref(*arguments).out) and "repaired kernel matrix" in report
    assert 0 < svmref(*arguments, "--json").json["repair"] < 1e-12


def test_no_optimum_gives_a_witness_and_its_certificate(tmp_path):
    proof = tmp_path / "proof.json"
    data = saved(tmp_path, "1 1:0\n-1 1:1\n1 1:4\n")
    result = svmref("solve", data, "-C", "inf", "--json", "--certificate", proof)
    assert (result.status, result.json["status"]) == (1, "not_separable")
    assert result.json["fractions"] == {"witness": ["3/4", "1", "1/4"], "point": ["1"]}
    assert "row 3  1/4" in svmref("solve", data, "-C", "inf").out
    assert svmref("verify", proof, "--data", data).out.startswith("valid: not separable")

    data = saved(tmp_path, "1,2,a\n2,1,b\n")
    result = svmref("solve", data, "--kernel", "precomputed", "--json", "--certificate", proof)
    u, v = map(Fraction, result.json["fractions"]["witness"])
    assert (result.status, result.json["status"]) == (1, "not_convex") and u * u + 4 * u * v + v * v < 0
    assert svmref("verify", proof, "--data", data).out.startswith("valid: not convex")


def test_more_classes_go_one_against_one(tmp_path):
    data = saved(tmp_path, "x,label\n0,a\n2,b\n6,c\n")
    pairs = svmref("solve", data, "--json").json["pairs"]
    assert [(pair["classes"], pair["rows"], pair["fractions"]["w"]) for pair in pairs] == [
        (["a", "b"], [0, 1], ["1"]),
        (["a", "c"], [0, 2], ["1/3"]),
        (["b", "c"], [1, 2], ["1/2"]),
    ]
    assert "positive: b, c (2 rows); negative: a (1 row)" in svmref("solve", data, "--positive", "b,c").out


def test_json_has_no_infinities(tmp_path):
    result = svmref(
        "solve", saved(tmp_path, "1 1:1e-200\n-1 1:-1e-200\n"), "-C", "inf", "--decimal", "--json"
    )
    assert result.json["objective"] is None and result.json["fractions"]["objective"] == "5" + "0" * 399


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-C 0", "must be positive"),
        ("-C nan", "-C is 'nan'"),
        ("-C 1e999999999", "digits"),
        ("--gamma 2", "linear kernel has no --gamma"),
        ("--kernel rbf --degree 2", "rbf kernel has no --degree"),
        ("--intercept-scaling 2", "needs --intercept penalized"),
        ("--positive plum", "the labels are apple, pear"),
        ("--class-weight apple 0", "has no weight"),
        ("--label colour", "no column 'colour'"),
    ],
)
def test_bad_options(options, message):
    assert message in refusal("solve", OVERLAP, *options.split())


@pytest.mark.parametrize(
    ("name", "options", "optimum"),
    [("heart", [], 90.9957079095), ("wdbc.data", ["--ignore", "1"], 48.8757257145)],
)
def test_real_files(name, options, optimum):
    result = svmref("solve", real_data.path(name), "--json", *options).json
    assert result["objective"] == pytest.approx(optimum, rel=1e-9)


def test_the_zeros_of_a_wide_w_are_not_converted_one_by_one(tmp_path, monkeypatch):
    seen, to_float = [], solve.to_float
    monkeypatch.setattr(solve, "to_float", lambda x: seen.append(x) or to_float(x))
    result = svmref("solve", saved(tmp_path, "-1 1:1\n1 50000:1\n"), "--json").json
    assert result["w"] == [-1, *[0] * 49998, 1]
    assert result["fractions"]["w"] == ["-1", *["0"] * 49998, "1"]
    assert len(seen) < 20


def test_a_class_with_no_weight_is_named_and_keeps_the_rows_their_numbers(tmp_path):
    arguments = "solve", saved(tmp_path, "0 1:5\n" + PAIR), "--class-weight", "0", "0"
    assert "left out, having no weight: 0\n" in svmref(*arguments).out
    [pair] = svmref(*arguments, "--json").json["pairs"]
    assert (pair["rows"], pair["alpha"]) == ([1, 2], [0.5, 0.5])


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (kept := saved(tmp_path, "kept")).chmod(0o444)
    monkeypatch.setattr(os, "access", lambda path, _: os.stat(path).st_mode & 0o200)  # as for anyone but root
    assert "no permission" in refusal("solve", TOY, "--certificate", kept)
    assert kept.read_text() == "kept"


def test_an_empty_scaling_is_not_the_default():
    assert "finite number" in refusal("solve", TOY, "--intercept", "penalized", "--intercept-scaling", "")
