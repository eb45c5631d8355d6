import bz2
import gzip
import io
import zipfile
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.errors import BadInput, TooLarge
from svmref.formats import libsvm, source
from svmref.formats.classes import with_class_weights, with_positive
from svmref.formats.data import parse_data, read_data
from svmref.formats.dataset import Options
from svmref.models.classification import Problem

X, Y = np.array([[0.1, 2], [3, 4], [5, 6]]), np.array([1.0, 2.0, 10.0])


def archive(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def test_an_archive():
    data = parse_data(archive(X=X, y=Y, sample_weight=[1, 0, 2], other=[1]), Options())
    assert (data.X.tolist(), data.labels.tolist(), data.weights.tolist()) == (
        X.tolist(),
        [1, 2, 10],
        [1, 0, 2],
    )
    assert "ignored: array other" in data.description
    assert parse_data(archive(X=X, t=list("aba")), Options(label="t")).labels.tolist() == list("aba")


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"data": X, "y": Y}, "no array 'X', only"),
        ({"X": X, "y": Y[:2]}, "2 rows, but X has 3"),
        ({"X": X[None], "y": Y}, "shape"),
        ({"X": np.where(X == 4, np.nan, X), "y": Y}, "not finite in row 2"),
        ({"X": X.astype(object), "y": Y}, "Object arrays cannot be loaded"),
    ],
)
def test_a_bad_archive(arrays, message):
    with pytest.raises(BadInput, match=message):
        parse_data(archive(**arrays), Options())


def test_bombs_and_large_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "ALWAYS_EXPANDED", 2**20)
    zeros, path = bytes(2**22), tmp_path / "bomb"
    with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("X.npy", zeros)
    for content in gzip.compress(zeros), bz2.compress(zeros), zipped.getvalue():
        path.write_bytes(content)
        with pytest.raises(TooLarge, match="expand beyond"):
            read_data(path)
    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    path.write_bytes(zeros)
    with pytest.raises(TooLarge, match="larger than the limit of 1 MiB"):
        read_data(path)


def test_an_option_that_cannot_apply_is_not_ignored():
    with pytest.raises(BadInput, match="--weight is for tables"):
        parse_data(b"1 1:2\n-1 1:3\n", Options(weight="1"))


def test_classes_are_weighted_exactly_and_then_merged():
    data = parse_data(archive(X=X, y=Y, sample_weight=[0.1, 1, 3]), Options())
    data = with_positive(with_class_weights(data, [("+1", Fraction(1, 3)), ("10.0", Fraction(2))]), ["1,10"])
    assert data.weights.fractions().tolist() == [Fraction(0.1) / 3, 1, 6]
    assert data.labels.tolist() == [1, -1, 1]
    assert data.class_names == {-1: "2", 1: "1, 10"}
    with pytest.raises(BadInput, match="no row has the label '3'; the labels are -1, 1"):
        with_positive(data, ["3"])


SEEDS = [
    b"# note\n-1 1:0.5 3:-2\r\n+1 2:1e2\n1\n",
    b'Title\n\na,"b",label\n1.5,2,yes\n-3,4e1,no\n5,6,yes\n',
    b"1,5;2;0\n3;4,25;1\n5;6;1\n",
    "a\tb\n1\tx\n2\ty\n".encode("utf-16"),
    archive(X=X, y=[0, 1, 1]),
]
PIECES = st.sampled_from(
    [*(bytes([c]) for c in b'\n\r\t ,;:"#-.e09\0\xff'), b"", b"1e999", b"nan", b"\xc2\x85"]
)


@st.composite
def damaged_files(draw):
    content = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 5))):
        at = draw(st.integers(0, len(content)))
        piece = draw(PIECES | st.binary(max_size=3))
        content = content[:at] + piece + content[at + draw(st.sampled_from([0, 1, 1, 5, 10**6])) :]
    return content


@pytest.mark.filterwarnings("error")
@given(
    damaged_files() | st.binary(),
    st.booleans(),
    st.sampled_from([None, None, "csv", "libsvm"]),
    st.booleans(),
)
def test_any_bytes_give_data_or_our_own_error(content, decimal, kind, labelled):
    with suppress(BadInput):
        data = parse_data(content, Options(format=kind, decimal=decimal, label="2" if labelled else None))
        assert len(data.labels) == data.X.shape[0] > 0
        Problem(data.X, data.labels, sample_weight=data.weights)


@pytest.mark.parametrize(
    ("a", "b"), [("9007199254740992", "9007199254740993"), ("0", "1e-400"), ("0.1", "0.10000000000000000001")]
)
@pytest.mark.parametrize(
    ("layout", "place"),
    [
        ("{} 1:1\n# note\n7 1:2\n {} 1:3\n", "line 4"),
        ("x,label\n1,{}\n2,7\n3,{}\n", r"line 4, column 2 \(label\)"),
    ],
)
def test_rounding_never_merges_two_classes(a, b, layout, place, monkeypatch):
    monkeypatch.setattr(libsvm, "BLOCK", 1)
    with pytest.raises(BadInput, match=f"{place}: the label {b} and the earlier {a} round to the same"):
        parse_data(layout.format(a, b).encode(), Options())
    assert len(set(parse_data(layout.format(a, "+0" + a).encode(), Options()).labels)) == 2


def test_a_large_whole_label_is_found_exactly():
    data = parse_data(archive(X=X, y=[2**53, 2**53 + 1, 0]), Options())
    assert with_positive(data, [str(2**53 + 1)]).labels.tolist() == [-1, 1, -1]


def test_options_as_python_spells_them():
    text = "\t".join("abcdefghijkl") + "\n" + "\t".join(map(str, range(12)))
    for ignore in "12", 12, [12]:
        data = parse_data(text.encode(), Options(label=3, ignore=ignore, delimiter="tab"))
        assert (data.labels.tolist(), "".join(data.names)) == ([2], "abdefghijk")
    for name, value in ("format", "xls"), ("delimiter", "::"), ("decimal_mark", "'"):
        with pytest.raises(BadInput, match=f"{name} is .*; it must be one"):
            Options(**{name: value})


@pytest.mark.parametrize("option", ["label", "weight"])
def test_an_empty_name_is_not_taken_for_no_name(option):
    for content in b"x,label,\n1,a,\n2,b,\n", b",x,label\n1,1,a\n2,2,b\n", archive(X=X, y=Y):
        with pytest.raises(BadInput, match="no (column|array) ''"):
            parse_data(content, Options(**{option: ""}))
