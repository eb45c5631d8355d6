"""Reading a data file, whichever its format."""

import os
from dataclasses import replace
from typing import Any

from svmref.arithmetic.environment import with_standard_floats
from svmref.errors import BadInput
from svmref.formats.classes import spelled_like
from svmref.formats.columns import to_dataset
from svmref.formats.dataset import Dataset, Options
from svmref.formats.foreign import FOREIGN_TO_DATA, refuse_foreign
from svmref.formats.libsvm import looks_like_libsvm, read_libsvm
from svmref.formats.npz import read_npz
from svmref.formats.source import decode, detect_encoding, naming, read_bytes
from svmref.formats.table import read_table
from svmref.inputs import composed

COLUMN_OPTIONS = ["label", "weight", "ignore"]
TABLE_OPTIONS = [*COLUMN_OPTIONS, "header", "delimiter", "decimal_mark"]


@with_standard_floats
def read_data(path: str | os.PathLike[str], like: Dataset | None = None, **options: Any) -> Dataset:
    """The rows of a LIBSVM file, a table or a .npz archive. `Options` lists the keywords.

    A test file is read `like` the training data: with their options, columns, index base and labels.
    """
    with naming(path):
        if like is None:
            return parse_data(read_bytes(path), Options(**options))
        if like.layout and options.keys() & COLUMN_OPTIONS:
            raise BadInput("the training table settles the columns, so leave out label, weight and ignore")
        return parse_data(read_bytes(path), replace(like.options, **options), like)


def parse_data(raw: bytes, options: Options, like: Dataset | None = None) -> Dataset:
    refuse_foreign(raw, FOREIGN_TO_DATA)
    data = replace(_parse(raw, options, like), options=options)
    if like is None:
        return data
    if data.X.shape[1] != like.X.shape[1]:
        raise BadInput(f"there are {data.X.shape[1]} features, and the training data have {like.X.shape[1]}")
    if data.labels is not None and like.labels is not None:
        data = replace(data, labels=spelled_like(data.labels, like.labels))
    return replace(data, first_index=like.first_index)


def _parse(raw: bytes, options: Options, like: Dataset | None) -> Dataset:
    if options.format == "npz" or (not options.format and raw.startswith(b"PK\x03\x04")):
        if like is None:  # otherwise they were given for the training file
            _refuse(options, TABLE_OPTIONS[2:], "a .npz archive")
        return read_npz(raw, options, is_test=like is not None)
    encoding = options.encoding or detect_encoding(raw)
    text = decode(raw, encoding)
    if options.format == "libsvm" or (not options.format and looks_like_libsvm(text)):
        if like is None:
            _refuse(options, TABLE_OPTIONS, "LIBSVM text")
        return read_libsvm(text, options.decimal, like)
    layout = like.layout if like else None
    if layout and len(layout.features) == 1 and not options.delimiter:
        options = replace(options, delimiter=layout.delimiter)  # a lone column has none to detect
    data = to_dataset(read_table(composed(text), options), options, layout)
    # A wrong guess among the old code pages garbles labels, and may change which is the greater.
    if not options.encoding and not encoding.lower().startswith(("ascii", "utf")):
        data.description.append(f"encoding: guessed to be {encoding}; if names look wrong, give --encoding")
    return data


def _refuse(options: Options, names: list[str], kind: str) -> None:
    for name in names:
        if getattr(options, name) not in (None, []):
            raise BadInput(f"--{name.replace('_', '-')} is for tables, but this is {kind}")
