"""Reading a data file, whichever its format."""

import os
from typing import Any

from svmref.errors import BadInput
from svmref.formats.columns import to_dataset
from svmref.formats.dataset import Dataset, Options
from svmref.formats.foreign import FOREIGN_TO_DATA, refuse_foreign
from svmref.formats.libsvm import looks_like_libsvm, read_libsvm
from svmref.formats.npz import read_npz
from svmref.formats.source import decode, detect_encoding, naming, read_bytes
from svmref.formats.table import read_table
from svmref.inputs import composed

TABLE_OPTIONS = ["label", "weight", "ignore", "header", "delimiter", "decimal_mark"]


def read_data(path: str | os.PathLike[str], **options: Any) -> Dataset:
    """The rows of a LIBSVM file, a table or a .npz archive. `Options` lists the keywords."""
    with naming(path):
        return parse_data(read_bytes(path), Options(**options))


def parse_data(raw: bytes, options: Options) -> Dataset:
    refuse_foreign(raw, FOREIGN_TO_DATA)
    if options.format == "npz" or (not options.format and raw.startswith(b"PK\x03\x04")):
        _refuse(options, TABLE_OPTIONS[2:], "a .npz archive")
        return read_npz(raw, options)
    text = decode(raw, encoding := options.encoding or detect_encoding(raw))
    if options.format == "libsvm" or (not options.format and looks_like_libsvm(text)):
        _refuse(options, TABLE_OPTIONS, "LIBSVM text")
        return read_libsvm(text, options.decimal)
    data = to_dataset(read_table(composed(text), options), options)
    # A wrong guess among the old code pages garbles labels, and may change which is the greater.
    if not options.encoding and not encoding.lower().startswith(("ascii", "utf")):
        data.description.append(f"encoding: guessed to be {encoding}; if names look wrong, give --encoding")
    return data


def _refuse(options: Options, names: list[str], kind: str) -> None:
    for name in names:
        if getattr(options, name) not in (None, []):
            raise BadInput(f"--{name.replace('_', '-')} is for tables, but this is {kind}")
