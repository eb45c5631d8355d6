"""`svmref audit` on the files that the real LIBSVM and LIBLINEAR write."""

import json

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from tests.cli.command import EXAMPLES, OVERLAP, SHIFTED, TOY, refusal, saved, svmref

rng = np.random.default_rng(2)
CODES = rng.permutation(np.repeat([0, 1, 2], [20, 12, 16]))
X = (rng.normal(size=(48, 3)) + np.eye(3)[CODES] * 1.5 + 0.5) * (rng.random((48, 3)) < 0.8)
THREE, TWO = np.array([7, 1, 4])[CODES], np.where(CODES[0] == CODES, 0, 1)  # so that 0 is LIBSVM's positive


@pytest.fixture
def train(tmp_path):
    """Write the data, train on the file, and return it and the model's."""

    def run(library, X, y, options, first=1):
        pairs = [" ".join(f"{j}:{float(v)!r}" for j, v in enumerate(x, first) if v or not first) for x in X]
        data = saved(tmp_path, "".join(f"{label} {row}\n" for label, row in zip(y, pairs, strict=True)))
        util = pytest.importorskip("libsvm.svmutil" if library == "libsvm" else "liblinear.liblinearutil")
        fit, save = (
            (util.svm_train, util.svm_save_model) if library == "libsvm" else (util.train, util.save_model)
        )
        with threadpool_limits(1):  # LIBSVM's threads spin
            save(str(tmp_path / "model"), fit(*util.svm_read_problem(str(data)), f"{options} -q"))
        return data, tmp_path / "model"

    return run


def verdict(*arguments):
    status, out, err = svmref("audit", *arguments, "--json")
    assert (status, err) == ({"pass": 0, "fail": 1, "undecided": 3}[json.loads(out)["verdict"]], "")
    return json.loads(out)["verdict"]


def test_the_example():
    status, out, _ = svmref("audit", SHIFTED, EXAMPLES / "shifted.model", "-C", 1)
    assert status == 1 and "FAIL" in out and "float32 kernel" in out
    assert "row 3 breaks KKT" in out  # counted from 1, and in JSON from 0
    report = svmref("audit", SHIFTED, EXAMPLES / "shifted.model", "-C", 1, "--json", "--no-diagnosis").json
    assert {row["row"] for row in report["worst_rows"]} == {1, 2} and report["causes"] == []


@pytest.mark.parametrize("y", [TWO, THREE, 1 - 2 * TWO])
@pytest.mark.parametrize("kernel", ["-t 0", "-t 1 -d 2 -r 1", "-t 2 -g 0.3 -b 1"])
def test_libsvm(train, kernel, y):
    files = train("libsvm", X, y, f"{kernel} -c 0.5 -w1 3 -e 1e-7")
    assert verdict(*files, "-C", 0.5, "--class-weight", 1, 3, "--rtol", 1e-3) == "pass"
    assert verdict(*files, "-C", 0.5, "--no-diagnosis") == "fail"
    assert "it has other class weights" in svmref("audit", *files, "-C", 0.5).out


@pytest.mark.parametrize("y", [TWO, THREE])
@pytest.mark.parametrize("solver, bias", [(0, -1), (1, 1), (2, 0), (2, 3), (3, 0.5), (5, 2), (6, 1), (7, 1)])
def test_liblinear(train, solver, bias, y):
    files = train("liblinear", X, y, f"-s {solver} -B {bias} -c 0.25 -w1 3 -e 1e-8")
    assert verdict(*files, "-C", 0.25, "--class-weight", 1, 3) == "pass"
    assert verdict(*files, "-C", 0.25, "--no-diagnosis") == "fail"


def test_liblinear_with_a_free_intercept(train):
    files = train("liblinear", X, TWO, "-s 2 -B 1 -R -c 0.1 -e 1e-8")
    assert verdict(*files, "-C", 0.1, "--intercept", "free") == "pass"
    assert "passes with a free intercept" in svmref("audit", *files, "-C", 0.1).out


@pytest.mark.parametrize("y", [TWO, THREE])
def test_a_precomputed_kernel(train, y):
    files = train("libsvm", np.column_stack([np.arange(1, 49), X @ X.T]), y, "-t 4 -e 1e-7", first=0)
    assert verdict(*files, "-C", 1) == "pass"
    assert "other data" in refusal(
        "audit", saved(files[0].parent, "0 0:1 1:1 2:0\n1 0:2 1:0 2:1\n"), files[1], "-C", 1
    )


def test_features_that_count_from_zero(train):
    assert verdict(*train("libsvm", X, TWO, "-g 0.5 -e 1e-7", first=0), "-C", 1) == "pass"


def test_repeated_contradictory_and_nearly_equal_rows(train):
    rows, y = np.vstack([X, X, X[:9], X * (1 + 1e-12)]), np.r_[TWO, TWO, 1 - TWO[:9], TWO]
    for kernel in 0, 2:
        files = train("libsvm", rows, y, f"-t {kernel} -e 1e-7")
        assert (verdict(*files, "-C", 1), verdict(*files, "-C", 0.2)) == ("pass", "fail")


def two_vectors(alpha, rho, positive, negative):
    header = f"svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho {rho}\nlabel 1 -1\nnr_sv 1 1\n"
    return f"{header}SV\n{alpha} 1:{positive}\n-{alpha} 1:{negative}\n"


def test_of_equal_rows_the_heavier_takes_the_coefficient(tmp_path):
    data = saved(tmp_path, "x,s,label\n1,0.1,1\n1,1,1\n1,0,1\n-1,1,-1\n")
    assert (
        verdict(data, saved(tmp_path, two_vectors(0.5, 0, 1, -1), "model"), "-C", 1, "--weight", "s")
        == "pass"
    )


@pytest.mark.parametrize("offsets", [(1, 3), (0, 1, 3, 4)])
def test_eight_digits_that_cannot_hold_the_optimum(tmp_path, offsets):
    data = saved(tmp_path, "".join(f"{1 if t > 2 else -1} 1:{1_700_000_000 + t}\n" for t in offsets))
    model = saved(tmp_path, two_vectors(0.5, 1_700_000_002, "1.7e+09", "1.7e+09"), "model")
    status, out, _ = svmref("audit", data, model, "-C", 1)
    assert status == 3 and "8 digits" in out
    whole = two_vectors(0.5, 1_700_000_002, 1_700_000_003, 1_700_000_001)  # as a port that keeps them writes
    assert verdict(data, saved(tmp_path, whole, "model"), "-C", 1) == "pass"


@pytest.mark.parametrize("library, options", [("libsvm", "-t 0"), ("liblinear", "-s 2 -e 1e-6")])
def test_another_C_and_other_data(train, library, options, tmp_path):
    data, model = train(library, X, TWO, f"{options} -c 0.04")
    assert "another C: it passes with C = 0.04, not 1" in svmref("audit", data, model, "-C", 1).out
    assert "other data: its labels are 0, 1" in refusal("audit", TOY, model, "-C", 1)
    assert "other data: it uses feature 3" in refusal(
        "audit", saved(tmp_path, "0 2:1\n1 1:1\n"), model, "-C", 1
    )


def test_support_vectors_of_other_data(tmp_path):
    for text in "-1 1:5001\n1 1:5004\n", "1 1:5001\n-1 1:5003\n":
        assert "no row of its class" in refusal(
            "audit", saved(tmp_path, text), EXAMPLES / "shifted.model", "-C", 1
        )


def test_nan_in_a_model_file_is_a_failure(tmp_path):
    assert verdict(SHIFTED, saved(tmp_path, two_vectors(0.5, "-nan", 5003, 5001)), "-C", 1) == "fail"


@pytest.mark.parametrize("options", ["-C 1/4", "-C 2 --kernel rbf", "-C 1 --penalty l1 --loss squared_hinge"])
def test_our_own_json_passes(tmp_path, options):
    three = saved(tmp_path, "0,0,a\n1,0,a\n2,2,b\n0,1,b\n3,0,c\n2,1,c\n", "three")
    for data in OVERLAP, three:
        result = saved(tmp_path, svmref("solve", data, "--json", *options.split()).out)
        assert verdict(data, result, *options.split()) == "pass"


@pytest.mark.parametrize(
    "text, due",
    [
        ('{"w": [1], "b": -5002}', "pass"),
        ('{"alpha": [0, "1/2", 0.5, 0]}', "pass"),
        ('{"w": [1], "b": 5002}', "fail"),
        ('{"w": [NaN], "b": 0}', "fail"),
        ('{"w": [1.00001], "b": -5002}', "fail"),
        ('{"alpha": [0, 0.5, 0.5000006, 0], "b": -5002, "precision": "float32"}', "fail"),
    ],
)
def test_json_results(tmp_path, text, due):
    assert verdict(SHIFTED, saved(tmp_path, text), "-C", 1) == due


def test_refusals(tmp_path):
    model = EXAMPLES / "shifted.model"
    assert "states its own kernel" in refusal("audit", SHIFTED, model, "-C", 1, "--kernel", "rbf")
    assert "states its own loss" in refusal("audit", SHIFTED, model, "-C", 1, "--loss", "logistic")
    assert "rtol" in refusal("audit", SHIFTED, model, "-C", 1, "--rtol", 2)
    assert "this is no model" in refusal("audit", model, SHIFTED, "-C", 1)
    assert "shape" in refusal("audit", SHIFTED, saved(tmp_path, '{"w": [1, 2]}'), "-C", 1)
    assert "standard input" in refusal("audit", "-", "-", "-C", 1)
    with pytest.raises(SystemExit, match="2"):
        svmref("audit", SHIFTED, model)


def tenths(folder, negative=-1, positive=1):
    """At C = 100 the inner rows, 0.4 apart, have α = 2/0.4² = 12.5. So w = 5 and b = −2.5."""
    return saved(folder, f"x,label\n0.1,{negative}\n0.3,{negative}\n0.7,{positive}\n0.9,{positive}\n")


def coded(folder, codes, rho=2.5):
    return saved(folder, two_vectors(12.5, rho, 0.7, 0.3).replace("label 1 -1", f"label {codes}"), "model")


@pytest.mark.parametrize("labels", [("no", "yes"), ("no", "Yes"), (-1, 1), (0, 1), (2, 10), ("\xe9", "f")])
def test_labels_that_are_factor_codes(tmp_path, labels):
    data = tenths(tmp_path, *labels)
    status, out, _ = svmref("audit", data, coded(tmp_path, "2 1"), "-C", 100)
    assert status == 0 and "1 = {}, 2 = {}".format(*labels) in out
    assert verdict(data, coded(tmp_path, "2 1", rho=2), "-C", 100) == "fail"
    assert verdict(data, coded(tmp_path, "2 1"), "-C", 100, "--class-weight", labels[0], 0.01) == "fail"
    # This model would be right if the codes went the other way round.
    message = refusal("audit", data, coded(tmp_path, "1 2"), "-C", 100)
    assert "other data" in message and "factor codes" in message
    assert "other data: its labels" in refusal("audit", data, coded(tmp_path, "7 1"), "-C", 100)


def test_labels_that_are_the_codes_keep_their_meaning(tmp_path):
    assert "factor" not in svmref("audit", tenths(tmp_path, 1, 2), coded(tmp_path, "2 1"), "-C", 100).out
    assert "other data" in refusal("audit", tenths(tmp_path, 2, 1), coded(tmp_path, "2 1"), "-C", 100)


def test_factor_codes_of_three_classes_and_with_no_rows_to_confirm_them(train, tmp_path):
    rows = "".join(f"{a},{b},{c},{'abc'[k]}\n" for (a, b, c), k in zip(X, CODES, strict=True))
    named = saved(tmp_path, rows, "named")
    _, model = train("libsvm", X, CODES + 1, "-e 1e-7 -w1 3")
    assert verdict(named, model, "-C", 1, "--class-weight", "a", 3) == "pass"
    _, model = train("liblinear", X, CODES + 1, "-s 2")
    assert "other data: its labels" in refusal("audit", named, model, "-C", 1)


@pytest.mark.parametrize("block", ["", "coef \n5.0000001 \n", "coef \n\n"])
def test_rows_held_in_float32(tmp_path, block):
    text = two_vectors(12.5, 2.5, "0.69999999", "0.30000001").replace("SV\n", f"{block}SV \n")
    data, model = tenths(tmp_path), saved(tmp_path, text, "model")
    status, out, _ = svmref("audit", data, model, "-C", 100)
    assert status == 0 and "rounded to float32" in out
    assert verdict(data, model, "-C", 10) == "fail"
    assert verdict(data, saved(tmp_path, text.replace("\n12.5", "\nnan"), "model"), "-C", 100) == "fail"
    next_float = saved(tmp_path, text.replace("0.69999999", "0.70000005"), "model")
    assert "other data" in refusal("audit", data, next_float, "-C", 100)


@pytest.mark.parametrize("kernel", ["-t 0", "-t 1 -d 2 -r 1", "-t 2"])
def test_a_solver_that_held_float32_rows(train, kernel, tmp_path):
    data = train("libsvm", X, THREE, "")[0].rename(tmp_path / "doubles")
    _, model = train("libsvm", X.astype(np.float32), THREE, f"{kernel} -e 1e-7")
    assert (verdict(data, model, "-C", 1), verdict(data, model, "-C", 0.5)) == ("pass", "fail")


def test_the_plane_of_float32_rows_is_the_one_judged(tmp_path):
    # Its plane is within 0.1% of the optimum's. The same α on the rows as doubles puts f off by about 0.4.
    low, high = float(np.float32(700.1)), float(np.float32(700.3))
    model = two_vectors(2 / (high - low) ** 2, (high + low) / (high - low), high, low)
    data = saved(tmp_path, "-1 1:700.1\n1 1:700.3\n")
    assert verdict(data, saved(tmp_path, model, "model"), "-C", 100) == "pass"


@pytest.mark.parametrize(
    "rows", [np.arange(48)[::-1], np.arange(45, 5, -2), np.r_[:48, 3], np.r_[:30, :30]], ids=len
)
@pytest.mark.parametrize("y", [TWO, THREE])
def test_any_rows_of_a_precomputed_kernel_in_any_order(train, y, rows):
    numbered = np.column_stack([np.arange(1, 49), X @ X.T])
    files = train("libsvm", numbered[rows], y[rows], "-t 4 -e 1e-7", first=0)
    assert (verdict(*files, "-C", 1), verdict(*files, "-C", 0.5)) == ("pass", "fail")
    lines = files[0].read_text().splitlines(keepends=True)
    assert verdict(saved(files[0].parent, "".join(sorted(lines))), files[1], "-C", 1) == "pass"
