import csv
import io
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.errors import BadInput
from svmref.formats import table
from svmref.formats.data import parse_data, read_data
from svmref.formats.dataset import Options
from tests import real_data

BODY = "1.5,20,oui\n-2.25,3,non\n0.5,-4,oui\n4,7.5,non\n"
CLEAN = "größe,mass,kind\n" + BODY
ROWS = [[1.5, 20], [-2.25, 3], [0.5, -4], [4, 7.5]]


def parse(content, **options):
    return parse_data(content.encode() if isinstance(content, str) else content, Options(**options))


FORMS = {
    "clean": CLEAN,
    "no header": BODY,
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]},
    "mark and no header": BODY.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "aligned": "  " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and no header": BODY.replace(",", ";").replace(".", ","),
    "quoted decimal commas": '"1,5",20,oui\n"-2,25",3,non\n"0,5",-4,oui\n4,"7,5",non\n',
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "a name on two lines": '"size,\n(cm)",mass,kind\n' + BODY,
    "spaces": CLEAN.replace(",", " , ").replace("oui\n", "oui \n", 1),
    "empty rows": CLEAN.replace("\n", "\n,,\n\n  \n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "title": "Fruit, 2024\n\n" + CLEAN,
    "padded title": "Fruit survey,,\nRows,4,\n,,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
}


@pytest.mark.parametrize("block", [2, 500])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows(form, block, monkeypatch):
    monkeypatch.setattr(table, "BLOCK", block)
    data = parse(FORMS[form])
    assert data.X.tolist() == ROWS
    assert data.labels.tolist() == ["oui", "non", "oui", "non"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("?,1,oui", r"line 1003, column 1 \(größe\): '\?' is a missing value"),
        ("1,,oui", r"line 1003, column 2 \(mass\): an empty cell is a missing value"),
        ("1,2,", "line 1003, column 3 .* missing value"),
        ("1,2,NA", "line 1003, column 3 .* missing value"),
        ("1,nan,oui", "line 1003, column 2 .* missing value"),
        ("1,inf,oui", "line 1003, column 2 .* not a plain finite number"),
        ("1,1e999,oui", "line 1003, column 2 .* larger than any double"),
        ("1,1_0,oui", "line 1003, column 2 .* not a plain finite number"),
        ("1,2 3,oui", "line 1003, column 2 .* not a plain finite number"),
        ('1,"2\n3",oui', "line 1003, column 2 .* not a plain finite number"),
        ('1,"1,200.5",oui', "line 1003, column 2 .* thousands"),
        ("1,2", "has 3 cells, but line 1003 has 2"),
        ("1,2,oui,4", "has 3 cells, but line 1003 has 4"),
        ('1,2,"oui', "line 1003: a quotation is not closed"),
        ("1,2,OUI", "line 1003, .* 'OUI' differs only in case or spaces from 'oui' on line 2"),
    ],
)
def test_a_bad_row_is_named_by_its_place(row, message):
    with pytest.raises(BadInput, match=message):
        parse(CLEAN + BODY * 249 + f"\n{row}\n" + BODY)


@pytest.mark.parametrize(
    ("text", "message", "options", "first_row"),
    [
        ("a;label\n1,200;x\n2,500;y\n", "decimals or thousands", {"decimal_mark": ","}, [1.2]),
        ("a;label\n1.200;x\n2.500;y\n", "decimals or thousands", {"decimal_mark": "."}, [1.2]),
        (",a,label\n0,5,x\n1,6,y\n", "column 1 has no name", {"ignore": ["1"]}, [5]),
        ("0,1,2\n5,6,0\n7,8,1\n3,2,0\n4,4,1\n9,9,1\n", "may be a header", {"header": True}, [5, 6]),
        ("0,1,kind\n5,6,a\n7,8,b\n3,2,a\n4,4,b\n9,9,b\n", "may be a header", {"header": True}, [5, 6]),
        ("0,1,2\n1,6.5,7.5\n0,8.5,1.5\n1,2.5,0.5\n", "may be a header", {"header": True}, [6.5, 7.5]),
        ("0,1,2\n1,6.5,7.5\n0,8.5,1.5\n1,2.5,0.5\n", "may be a header", {"header": False}, [1, 2]),
        ("2019,2020,Class\n5,6,0\n7,8,1\n", "may be a header", {"header": True}, [5, 6]),
        (
            "400,410,ill\n" + "5.5,6.5,0\n7.5,8.5,1\n" * 4,
            "give --",
            {"header": True, "label": "ill"},
            [5.5, 6.5],
        ),
        ("0,3.5,1\n0,4.5,0\n1,2.5,1\n", "may be in columns 1, 3", {"label": "1"}, [3.5, 1]),
        ("sex,age,ill\nm,30,1\nf,41,0\nm,52,0\n", "unclear", {"ignore": ["SEX"]}, [30]),
        ("1.5,2.5\n3.5,4.5\n5.5,1.5\n", "no column holds two classes", {"label": "2"}, [1.5]),
    ],
)
def test_what_is_ambiguous_is_refused_until_an_option_settles_it(text, message, options, first_row):
    with pytest.raises(BadInput, match=message):
        parse(text)
    assert parse(text, **options).X[0].tolist() == first_row


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("?,?,oui\n" + BODY, "line 1, column 1: .* missing"),
        ("1.5,oui\n" + BODY, "line 1 has 2"),
        ("1.5,,oui\n" + BODY, "line 1, column 2: .* missing"),
        ("a;b;label\n1,5;2.5;x\n2,5;3;y\n", "line 2, column 2 .* decimal mark is ','"),
        ("a,label\n1,1\n2,0\n3,l\n", "line 4, column 2"),
        ("a,label\n1,tea\u200b\n2,tea\n3,gin\n", "line 3, .* invisible characters"),
        ("a,label\n1,x\n2,y\n3,-\n", "line 4, .* missing"),
        ("a,b,label\n", "no rows follow"),
        (" \n\n", "no rows"),
        ("", "no rows"),
        pytest.param(BODY * 99 + "1,2,oui\0\n", "line 397 holds a NUL", id="NUL"),
    ],
)
def test_no_row_is_dropped_or_reinterpreted(text, message):
    with pytest.raises(BadInput, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("a,Class,b\n0,7,1\n1,8,0\n", "2 (Class)"),
        ("x1,x2,y\n0,0,-1\n0,1,1\n1,0,1\n1,1,-1\n", "3 (y)"),
        ("x,y,colour\n0,0,red\n0,1,blue\n1,0,blue\n1,1,red\n", "3 (colour)"),
        ("0,0,-1\n2,2,-1\n2,0,1\n3,0,1\n", "3"),
        ("1,0.5,0.1\n0,0.7,0.2\n1,0.9,0.3\n", "1"),
        ("1.5,target\n2.5,decoy\n3.5,target\n", "2"),
        ("11,M,0.5\n12,B,0.7\n13,M,0.9\n", "2"),
    ],
)
def test_the_label_column(text, column):
    assert f"label: column {column}" in parse(text).description


def test_columns_are_chosen_by_name_or_number_and_reported():
    text = "id,kind,w,a,note,b\n7,x,0.1,0.3,hello,2\n8,y,2,1,,3\n"
    data = parse(text, label=" Kind", weight="3", ignore=["id,5"], decimal=True)
    assert data.X.tolist() == [[Fraction(3, 10), 2], [1, 3]]
    assert data.weights.tolist() == [Fraction(1, 10), 2]
    assert data.description[1:] == [
        "label: column 2 (kind)",
        "features: columns 4 (a), 6 (b)",
        "weight: column 3 (w)",
        "ignored: columns 1 (id), 5 (note)",
    ]
    for options in {"label": "7"}, {"label": "0"}, {"label": "kin"}, {"label": "2", "weight": "kind"}:
        with pytest.raises(BadInput, match="no column|different columns"):
            parse(text, **options)
    with pytest.raises(BadInput, match="line 3, column 3 .* negative"):
        parse(text.replace("y,2", "y,-2"), label="kind", weight="w", ignore=["note"])


@given(
    st.integers(1, 4).flatmap(
        lambda d: st.lists(
            st.tuples(*[st.floats(allow_nan=False, allow_infinity=False) | st.integers(-999, 999)] * d),
            min_size=2,
            max_size=8,
        )
    ),
    st.sampled_from([(",", "."), (",", ","), (";", ","), ("\t", "."), ("\t", ","), ("|", "."), (" ", ".")]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([(-1, 1), (0, 1), ("no", "yes"), ("not ill", "ill"), ("否", "是")]),
    st.booleans(),
)
def test_whatever_a_csv_writer_saves_comes_back(rows, marks, quoting, line_end, encoding, classes, header):
    (delimiter, mark), d, file = marks, len(rows[0]), io.StringIO()
    labels = [classes[i % 2] for i in range(len(rows))]
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    writer.writerows([[*"abcd"[:d], "kind"]] * header)
    writer.writerows(
        [*(repr(x).replace(".", mark) for x in row), y] for row, y in zip(rows, labels, strict=True)
    )
    try:
        data = parse(file.getvalue().encode(encoding), label=str(d + 1))
    except BadInput as error:
        assert mark == "," and "decimals or thousands" in str(error)
    else:
        assert data.X.tolist() == [list(row) for row in rows]
        assert data.labels.tolist() == labels


@pytest.mark.parametrize("name", real_data.TABLES)
def test_real_tables_read_as_numpy_reads_them(name):
    data = read_data(real_data.path(name), ignore=[str(j + 1) for j in real_data.TABLES[name][2]])
    X, labels = real_data.load(name)
    assert np.array_equal(data.X, X)
    assert np.array_equal(data.labels.astype(str), labels)


def test_a_header_with_numbers_is_pointed_out_when_the_label_is_given():
    for label in "ill", "3":
        with pytest.raises(BadInput, match="give --header"):
            parse("400,410,ill\n5.5,6.5,0\n7.5,8.5,1\n", label=label)


def test_plus_and_minus_are_labels():
    assert parse("1.5,2,+\n2.5,3,-\n0.5,7,+\n").labels.tolist() == ["+", "-", "+"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_byte_order_mark_is_dropped_under_a_stated_encoding(encoding):
    assert parse(("\ufeff" + CLEAN).encode(encoding), encoding=encoding).names == ["größe", "mass"]


def test_an_encoding_that_is_only_a_guess_is_reported():
    def reported(saved_as, **options):
        return any("--encoding" in line for line in parse(CLEAN.encode(saved_as), **options).description)

    assert reported("cp1252")
    assert not (reported("cp1252", encoding="cp1252") or reported("utf-8") or reported("utf-16"))


def test_a_wrong_delimiter_is_named():
    for options in {}, {"label": "3"}:
        with pytest.raises(BadInput, match="split at ','"):
            parse("1,5;2,1\n2,5;3,2\n3,5;4,3\n", delimiter=",", **options)
