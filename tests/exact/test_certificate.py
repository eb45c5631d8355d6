"""What the solver finds, once written down, is accepted by the independent checker."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import svmref
from svmref.arithmetic.matrix import Matrix
from svmref.checker import InvalidCertificate, loads, verify
from svmref.exact.certificate import confirm_data
from tests import real_data
from tests.test_checker import VALID, accepts, changed, corruptions, is_true


def certify(problem):
    try:
        outcome = svmref.solve(problem)
    except (svmref.NotSeparable, svmref.NotConvex) as refutation:
        outcome = refutation
    return loads(json.dumps(outcome.certificate()))


@st.composite
def problems(draw):
    N, d = draw(st.integers(2, 5)), draw(st.integers(1, 3))
    entry = st.sampled_from([0, 1, -1, 2, 0.5, Fraction(1, 3)])
    X = np.array([[Fraction(draw(entry)) for _ in range(d)] for _ in range(N)])
    kernel = draw(
        st.sampled_from(
            [None, None, None, svmref.Precomputed(), *(svmref.Polynomial(k, "1/2", k - 2) for k in range(4))]
        )
    )
    return svmref.Problem(
        X @ X.T if kernel == svmref.Precomputed() else X,
        [0, 1] + [draw(st.integers(0, 1)) for _ in range(N - 2)],
        C=draw(st.sampled_from(["1/10", 1, 7, math.inf])),
        sample_weight=[draw(st.sampled_from([1, 2, "1/3", *[0] * (i > 1)])) for i in range(N)],
        loss=draw(st.sampled_from(["hinge", "squared_hinge"])),
        penalty=draw(st.sampled_from(["l2", "l1"])) if kernel is None else "l2",
        intercept=draw(st.sampled_from(["free", "none", "penalized"])),
        intercept_scaling=draw(st.sampled_from([1, 2, "1/2"])),
        kernel=kernel,
    )


@settings(max_examples=4 * settings().max_examples)
@given(problems())
def test_every_model_is_certified(problem):
    certificate = certify(problem)
    verify(certificate)
    assert is_true(certificate)
    confirm_data(certificate, problem.X, problem.labels, problem.weights)


@settings(max_examples=settings().max_examples // 4)
@given(problems())
def test_no_corruption_of_the_solvers_certificates_proves_a_false_claim(problem):
    certificate = certify(problem)
    for path, value in corruptions(certificate):
        candidate = changed(certificate, path, value)
        assert not accepts(candidate) or is_true(candidate), (path, value)


def test_the_certificate_is_the_one_derived_by_hand():
    problem = svmref.Problem([[-3], [-1], [1], [2]], ["no", "no", "yes", "yes"], C="0.01")
    assert certify(problem) == changed(VALID["interval"], ("claim", "b"), "7/200")
    problem = svmref.Problem([[0], [2], [5]], ["yes", "no", "yes"], C=math.inf)
    assert certify(problem) == VALID["overlap"]


@pytest.mark.parametrize(
    ("X", "rows"),
    [
        ([[0.1, 0], [0, -0.0]], [{"0": "3602879701896397/36028797018963968"}, {}]),
        ([["0.1", 0], [0, 2**70 + 1]], [{"0": "1/10"}, {"1": "1180591620717411303425"}]),
        ([[0], [0]], [{}, {}]),
        (csr_array(([0.0, 1.5], ([0, 1], [3, 10**6])), shape=(2, 2**20)), [{}, {"1000000": "3/2"}]),
        (
            Matrix.from_entries((2, 9), [1, 0], [8, 2], [Fraction(1, 3), Fraction(2**60)]),
            [{"2": "1152921504606846976"}, {"8": "1/3"}],
        ),
    ],
)
def test_rows_are_written_exactly(X, rows):
    assert svmref.exact.certificate.rows(svmref.Problem(X, [0, 1]).X) == rows


def test_numbers_of_more_than_4300_digits():
    X = np.random.default_rng(0).normal(size=(28, 28)) * 10.0 ** np.linspace(-150, 150, 28)
    certificate = certify(svmref.Problem(X, [0, 1] * 14, C=math.inf))
    assert max(map(len, certificate["claim"]["objective"].split("/"))) > 4300
    assert verify(certificate).startswith("optimal")


X, Y, WEIGHTS = [[0, 1], [0.1, 0], [4, 2]], [2.0, 2.0, 4.0], [1, 2, 1]


@pytest.mark.parametrize(
    "data",
    [
        (X, Y, WEIGHTS),
        (csr_array(np.array(X)), [2, 2, 4], ["1", "4/2", 1.0]),
        ([[*row, 0] for row in X], ["+2", "+2", "4.0"], WEIGHTS),
    ],
)
def test_the_same_data_in_another_form_are_confirmed(data):
    certificate = certify(svmref.Problem(X, Y, sample_weight=WEIGHTS))
    confirm_data(certificate, *data)
    confirm_data(changed(certificate, ("problem", "rows", 2), {"0": "8/2", "1": "02", "7": "0"}), *data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (([[0, 1], ["0.1", 0], [5, 2]], Y, WEIGHTS), "row 1, column 0 is 1/10 in the data"),
        (([[0, 1, 0], [0.1, 0, 0], [4, 2, 3]], Y, WEIGHTS), "row 2, column 2 is 3 in the data and 0 in"),
        (([[0], [0.1], [4]], Y, WEIGHTS), "row 0, column 1 is 0 in the data and 1 in"),
        ((X, [2, 4, 4], WEIGHTS), "row 1, the label is '4' in the data and '2' in"),
        ((X, [2, 2, 5], WEIGHTS), "row 2, the label"),
        ((X, Y), "row 1, the weight is 1 in the data and 2 in"),
        ((X[:2], Y[:2], WEIGHTS[:2]), "row 2, the number of rows is 2 in the data and 3 in"),
        ((X * 2, Y * 2, WEIGHTS * 2), "row 3, the number of rows is 6"),
    ],
)
def test_other_data_are_told_apart(data, message):
    with pytest.raises(InvalidCertificate, match=message):
        confirm_data(certify(svmref.Problem(X, Y, sample_weight=WEIGHTS)), *data)


def test_two_spellings_of_a_label_cannot_split_a_class():
    certificate = changed(certify(svmref.Problem(X, Y)), ("problem", "labels"), ["2", "2.0"])
    with pytest.raises(InvalidCertificate, match="classes"):
        confirm_data(certificate, X, [2, 2, 2])


def test_real_data():
    X, labels = real_data.load("heart_scale")
    certificate = certify(svmref.Problem(X, labels))
    assert "92.4733746202" in verify(certificate)
    confirm_data(certificate, X, labels)
