"""A test file is read with the training file's columns, index base and labels."""

import io
from fractions import Fraction

import numpy as np
import pytest

import svmref
from svmref.errors import BadInput
from svmref.formats.data import read_data
from svmref.inputs import as_matrix

NAMED = "id,a,kind,b\n1,1,no,2\n2,3,yes,4\n"
COLUMNS = {"label": "kind", "ignore": "id"}


def archive(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def both(training, test, **options):
        for name, content in ("training", training), ("test", test):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        data = read_data(tmp_path / "training", **options)
        return data, read_data(tmp_path / "test", like=data)

    return both


def rows(data):
    return as_matrix(data.X).rationals().fractions().tolist()


def test_the_index_base_is_the_training_file_s(read):
    data, test = read("-1 0:1\n1 1:1\n", "1 1:2 2:1\n")
    assert svmref.solve(svmref.Problem(data.X, data.labels)).predict(test.X).tolist() == [1]
    assert test.unseen.toarray().tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("decimal", [False, True])
@pytest.mark.parametrize(
    "test, due",
    [
        ("1 2:5\n", [[0, 5, 0]]),
        ("1 0:9 1:4 7:9\n1\n1 4:9\n1 3:6\n", [[4, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 6]]),
        ("1 9:9\n", [[0, 0, 0]]),
    ],
)
def test_features_that_only_one_file_mentions(read, test, due, decimal):
    assert rows(read("-1 1:1\n1 3:1\n", test, decimal=decimal)[1]) == due


@pytest.mark.parametrize(
    "test, labels",
    [
        ("id,a,kind,b\n9,5,yes,6\n9,7,yes,8\n", ["yes", "yes"]),
        ("B;note;Kind;A\n6;x;YES;5\n8;y;maybe;7\n", ["yes", "maybe"]),
        ("b,a\n6,5\n8,7\n", None),
        ("id,a,kind,b\n9,5,?,6\n9,7,,8\n", None),
        ("9,5,no,6\n9,7,yes,8\n", ["no", "yes"]),
        ("5,6\n7,8\n", None),
        ("0 1:5 2:6\n0 1:7 2:8\n", ["0", "0"]),
        (archive(X=[[5, 6], [7, 8]]), None),
    ],
    ids=range(8),
)
def test_the_columns_of_a_table(read, test, labels):
    _, test = read(NAMED, test, **COLUMNS)
    assert rows(test) == [[5, 6], [7, 8]]
    assert (None if test.labels is None else test.labels.tolist()) == labels


def test_the_label_column_is_not_guessed_again(read):
    _, test = read("0,1.5,2.5\n1,3.5,4.5\n0,5.5,6.5\n", "1,2,0\n1,3,1\n")
    assert (rows(test), test.labels.tolist()) == ([[2, 0], [3, 1]], [1, 1])


def test_a_lone_column_and_the_training_options(read):
    _, test = read("x;label\n0,5;a\n1,5;b\n", "0,1\n2,5\n", decimal=True)
    assert rows(test) == [[Fraction(1, 10)], [Fraction(5, 2)]]


def test_archives(read):
    _, test = read(archive(X=np.eye(2), t=[False, True]), archive(X=[[5, 6]], t=[1.0]), label="t")
    assert (rows(test), test.labels.tolist()) == ([[5, 6]], [True])


@pytest.mark.parametrize(
    "test, words",
    [
        ("a,c\n5,6\n", "no column 'b'"),
        ("a,b,b\n5,6,7\n", "two columns are named 'b'"),
        ("5,6,7\n8,9,10\n", "there are 3 columns"),
        ("1 1:5 3:6\n", "line 1 has feature 3"),
        ("1 0:5 1:6\n", "line 1 has feature 0"),
        (archive(X=[[5, 6, 7]]), "there are 3 features"),
    ],
    ids=range(6),
)
def test_other_columns_are_refused(read, test, words):
    with pytest.raises(BadInput, match=words):
        read(NAMED, test, **COLUMNS)


def test_text_is_no_class_among_numbers(read):
    with pytest.raises(BadInput, match="'yes' is text"):
        read("x,label\n1,0\n2,1\n", "x,label\n1,yes\n")


@pytest.mark.parametrize("test", ["5,6,-\n", "5;6;-", "a,b,label\n5.0,6.0,-\n"])
def test_one_row(read, test):
    _, test = read("a,b,label\n1,2,+\n3,4,-\n", test)
    assert (rows(test), test.labels.tolist()) == ([[5, 6]], ["-"])
