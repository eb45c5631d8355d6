import bz2
import gzip
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.errors import BadInput, TooLarge
from svmref.formats import libsvm
from svmref.formats.data import parse_data, read_data
from svmref.formats.dataset import Options
from tests import real_data

CLEAN = "-1 1:0.5 3:-2\n1 2:1e2\n1\n"
ROWS = [[0.5, 0, -2], [0, 100, 0], [0, 0, 0]]


def parse(content, **options):
    return parse_data(content.encode() if isinstance(content, str) else content, Options(**options))


FORMS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \t\n\n"),
    "no last line end": CLEAN.rstrip(),
    "tabs and spaces": CLEAN.replace(" ", " \t").replace("\n", "  \n "),
    "comments": "# größe 9:9\n" + CLEAN.replace("\n", " # 4:1\n"),
    "other spellings": "-1.0 01:.5 3:-2.\n+1 2:+1.0E+02\n1e0 1:0\n",
    "zero-based": "-1 0:0.5 2:-2\n1 1:1e2\n1\n",
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows(form):
    data = parse(FORMS[form])
    assert data.X.toarray().tolist() == ROWS
    assert [str(label) for label in data.labels] == ["-1", "1", "1"]
    assert data.first_index == (form != "zero-based")


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_compression_is_known_by_content_and_truncation_is_noticed(compress, tmp_path):
    packed = compress(CLEAN.encode())
    (path := tmp_path / "data").write_bytes(packed)
    assert read_data(path).X.toarray().tolist() == ROWS
    for length in range(3, len(packed)):
        path.write_bytes(packed[:length])
        with pytest.raises(BadInput, match="data: the compressed file is damaged or cut short"):
            read_data(path)


def test_decimal_keeps_what_is_written():
    X = parse("1 1:0.1 3:1e-400\n-1 2:123456789012345678901\n", decimal=True).X.rationals().fractions()
    assert X.tolist() == [[Fraction(1, 10), 0, Fraction(1, 10**400)], [0, 123456789012345678901, 0]]


@pytest.mark.parametrize("block", [1, 2**20])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1 1:2 3:", "'3:' is not index:value"),
        ("1 1:2 3", "'3' is not index:value"),
        ("1 1:2e", "'1:2e'"),
        ("1 1:nan", "'1:nan'"),
        ("1 1:1.#INF 2:1", "'1:1.#INF'"),
        ("1 1:-1.#IND", "'1:-1.#IND'"),
        ("1 1:0,5", "'1:0,5'"),
        ("1 1:2:3", "'1:2:3'"),
        ("1 -1:2", "'-1:2'"),
        ("1 1.5:2", "'1.5:2'"),
        ("1 qid:3 1:2", "'qid:3'"),
        ("1 1:2 -1 1:3", "'-1' is not"),
        ("1:2 3:4", "starts with one number"),
        ("1,2 3:4", "starts with one number"),
        ("-", "starts with one number"),
        ("1 2:1 2:1", "index 2 is repeated"),
        ("1 2:1 1:1", "index 1 is repeated or out of order"),
        ("1 2:1e999", "feature 2 is larger than any double"),
        ("1e999 2:1", "label is larger than any double"),
        ("1 2147483648:1", "index 2147483648 is past the limit"),
        (f"1 {'9' * 5000}:1", "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_is_named_by_its_line(row, cause, block, monkeypatch):
    monkeypatch.setattr(libsvm, "BLOCK", block)
    with pytest.raises(BadInput, match="^line 4: ") as error:
        parse(f"# comment\n1 1:1\n\n{row}\n-1 1:2\n")
    assert cause in str(error.value)


def test_a_huge_exponent_is_not_expanded():
    with pytest.raises(TooLarge, match="line 1"):
        parse("1 1:1e-999999999\n", decimal=True)


doubles = st.floats(allow_nan=False, allow_infinity=False)


@given(
    st.lists(st.tuples(doubles, st.dictionaries(st.integers(1, 9), doubles)), min_size=1),
    st.sampled_from([1, 30, 2**20]),
)
def test_doubles_come_back_bit_for_bit(rows, block):
    text = "".join(f"{y!r} {' '.join(f'{j}:{row[j]!r}' for j in sorted(row))}\n" for y, row in rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(libsvm, "BLOCK", block)
        data = libsvm.read_libsvm(text)
    d = max(max(row, default=1) for _, row in rows)
    assert data.X.toarray().tolist() == [[row.get(j, 0) for j in range(1, d + 1)] for _, row in rows]
    assert data.labels.tolist() == [y for y, _ in rows]


@pytest.mark.parametrize(
    "name", ["a9a", "w1a", "australian_scale.crlf_blanklines", "sonar_scale", "svmguide1"]
)
def test_real_files_read_as_scikit_learn_reads_them(name):
    data, (X, labels) = read_data(real_data.path(name)), real_data.load(name)
    assert np.array_equal(data.X.toarray(), X.toarray())
    assert np.array_equal(data.labels, labels)
