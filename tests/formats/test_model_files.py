import gzip
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmref import RBF, BadInput, Unsupported
from svmref.auditing.trained import Trained
from svmref.formats.model_files import parse_model, read_model

LIBSVM = """svm_type c_svc
kernel_type rbf
gamma 0.5
nr_class 2
total_sv 2
rho 0.25
label 1 -1
nr_sv 1 1
SV
1 1:3 2:1
-1 2:-1
"""
PRECOMPUTED = LIBSVM.replace("rbf", "precomputed").replace("1:3 2:1", "0:2").replace("2:-1", "0:1")
LIBLINEAR = "solver_type L2R_LR\nnr_class 2\nlabel -1 1\nnr_feature 2\nbias 2\nw\n0.5 \n-1 \n0.25 \n"
JSON = '{"pairs": [{"classes": [-1, 1], "w": [1, 0], "b": 0.5, "alpha": [1, 1]}], "precision": "float32"}'
DOUBLES = st.floats(allow_nan=False, allow_infinity=False)
LABELS = st.lists(st.integers(-9, 9), min_size=2, max_size=4, unique=True)
LAYOUTS = st.tuples(st.sampled_from(["\n", " \n", "\n\n"]), st.sampled_from([" ", "\t"]), st.booleans())


def written(lines, layout):
    end, space, trimmed = layout
    text = "".join(space.join(map(str, line)) + end for line in lines)
    return text.rstrip() if trimmed else text


@given(LABELS, LAYOUTS, st.data())
def test_a_libsvm_model_reads_back(labels, layout, data):
    k = len(labels)
    counts = data.draw(st.lists(st.integers(0, 2), min_size=k, max_size=k))
    rho = data.draw(st.lists(DOUBLES, min_size=k * (k - 1) // 2, max_size=k * (k - 1) // 2))
    row = st.tuples(
        st.lists(DOUBLES, min_size=k - 1, max_size=k - 1), st.dictionaries(st.integers(1, 5), DOUBLES)
    )
    rows = [(c, *data.draw(row)) for c in range(k) for _ in range(counts[c])]
    lines = [
        ["svm_type", "c_svc"],
        ["kernel_type", "rbf"],
        ["gamma", 0.1],
        ["nr_class", k],
        ["total_sv", len(rows)],
    ]
    lines += [["rho", *rho], ["label", *labels], ["nr_sv", *counts], ["SV"]]
    lines += [[*betas, *(f"{j}:{x[j]}" for j in sorted(x))] for _, betas, x in rows]
    model = parse_model(written(lines, layout))
    assert (model.classes, model.formulation["kernel"]) == (labels, RBF(0.1))
    for vector, (_, _, x) in zip(model.vectors.toarray(), rows, strict=True):
        assert {j: v for j, v in enumerate(vector, 1) if v} == {j: v for j, v in x.items() if v}
    for machine, (i, j), r in zip(model.machines, combinations(range(k), 2), rho, strict=True):
        # A vector lists its coefficients against each of the other classes, in their order.
        due = {
            n: betas[[o for o in range(k) if o != c].index(i + j - c)]
            for n, (c, betas, _) in enumerate(rows)
            if c in (i, j)
        }
        assert (machine.positive, machine.negative, machine.b) == (i, j, -r)
        assert dict(zip(machine.vectors, machine.coefficients, strict=True)) == due


@given(LABELS, LAYOUTS, st.integers(0, 3), st.sampled_from([-1, 0, 1, 0.1]), st.data())
def test_a_liblinear_model_reads_back(labels, layout, d, bias, data):
    width = 1 if len(labels) == 2 else len(labels)
    rows = [data.draw(st.lists(DOUBLES, min_size=width, max_size=width)) for _ in range(d + (bias >= 0))]
    lines = [["solver_type", "L1R_LR"], ["nr_class", len(labels)], ["label", *labels], ["nr_feature", d]]
    model = parse_model(written([*lines, ["bias", bias], ["w"], *rows], layout))
    assert len(model.machines) == width and model.formulation["intercept"] == (
        "penalized" if bias > 0 else "none"
    )
    for c, machine in enumerate(model.machines):
        assert (machine.positive, machine.w.tolist()) == (c, [row[c] for row in rows[:d]])
        assert machine.b == (Fraction(bias) * Fraction(rows[d][c]) if bias > 0 else 0)


JUNK = [
    "",
    "0",
    "-1",
    "3",
    "nan",
    "-inf",
    "1e308",
    "1e999",
    "1e-320",
    "9" * 30,
    "x",
    "٣",
    "#",
    "\n",
    "0:7",
    "9:1",
    "1:",
]
JUNK += [
    "null,",
    "[],",
    "{},",
    "[[1],",
    "true,",
    "NaN,",
    '"a",',
    "linear",
    "polynomial",
    "sigmoid",
    "SV",
    "w",
    "label",
]


@settings(max_examples=6 * settings().max_examples)
@given(st.sampled_from([LIBSVM, PRECOMPUTED, LIBLINEAR, JSON]), st.data())
def test_a_damaged_model_gets_a_verdict_or_a_message(text, data):
    words = text.replace("\n", " \n ").split(" ")
    for _ in range(data.draw(st.integers(1, 2))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(
            st.sampled_from(JUNK) | st.text(max_size=3)
        )
    with suppress(BadInput):
        X = np.eye(2) if "precomputed" in words else [[0, -1], [3, 1]]
        assert str(Trained(parse_model(" ".join(words)), X, [-1, 1], C=1).audit())


@pytest.mark.parametrize("text", [LIBSVM, LIBLINEAR])
def test_a_file_cut_before_its_last_line_is_refused(text):
    for end in range(text.rindex("\n", 0, -1) + 2):
        with pytest.raises(BadInput):
            parse_model(text[:end])


@pytest.mark.parametrize(
    "text, words",
    [
        (LIBSVM.replace("rho 0.25", "rho 1 2"), "line 6: rho has 2 values"),
        (LIBSVM.replace("gamma 0.5\n", ""), "no line 'gamma'"),
        (LIBSVM.replace("nr_sv 1 1", "nr_sv 1 2"), "line 8: nr_sv adds up to 3"),
        (LIBSVM.replace("label 1 -1", "label 1 1.0"), "line 7: label names a class twice"),
        (LIBSVM.replace("2:-1", "2:x"), "line 11: '2:x'"),
        (LIBSVM.replace("-1 2:-1", "2:-1"), "line 11: '2:-1' is not a number"),
        (LIBSVM + "1 1:1\n", "2 support vectors, and 3 follow"),
        (LIBSVM.replace("rbf", "precomputed"), "must be 0:n"),
        (LIBLINEAR.replace("nr_feature 2", "nr_feature 99999999999"), "cut short"),
        (LIBLINEAR.replace("0.5", "0,5"), "line 7: '0,5' is not a number"),
        ("+1 1:3\n", "this is no model"),
        ('{"w": [1], "rho": 2}', 'no "b"'),
        ('{"b": 1}', 'needs "w"'),
        ('{"w": ' + "[" * 10**5, "JSON"),
        ('{"pairs": [{"classes": [1, 2], "w": [1]}, {"classes": [1, 3], "w": [1]}]}', "each pair"),
    ],
    ids=lambda text: text[:30],
)
def test_faults_are_placed(text, words):
    with pytest.raises(BadInput, match=words):
        parse_model(text)


@pytest.mark.parametrize(
    "name", ["nu_svc", "one_class", "nu_svr", "MCSVM_CS", "L2R_L2LOSS_SVR", "ONECLASS_SVM"]
)
def test_other_models_are_refused_by_name(name):
    with pytest.raises(Unsupported, match=name):
        parse_model(LIBSVM.replace("c_svc", name) if name.islower() else LIBLINEAR.replace("L2R_LR", name))


def test_files_as_they_are_saved(tmp_path):
    for raw in (
        LIBSVM.replace("\n", "\r\n").encode("utf-8-sig"),
        LIBSVM.encode("utf-16"),
        gzip.compress(LIBSVM.encode()),
    ):
        (tmp_path / "model").write_bytes(raw)
        assert read_model(tmp_path / "model").vectors.toarray().tolist() == [[3, 1], [0, -1]]


NANS = ["-nan(ind)", "nan(snan)", "NaN", "-1.#IND", "1.#QNAN", "1.#SNAN0", "-1.#IND00e+000"]


@pytest.mark.parametrize(
    "word, value", [*((word, np.nan) for word in NANS), ("1.#INF", np.inf), ("-1.#INF00", -np.inf)]
)
def test_what_windows_prints_for_a_failed_solve(word, value):
    (machine,) = parse_model(LIBSVM.replace("0.25", word).replace("\n1 1:3", f"\n{word} 1:3")).machines
    np.testing.assert_equal([machine.b, *machine.coefficients], [-value, value, -1])
    (machine,) = parse_model(LIBLINEAR.replace("0.5", word)).machines
    np.testing.assert_equal(machine.w, [value, -1])
