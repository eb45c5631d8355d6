"""What the cells of a table mean: numbers, with a decimal point or a decimal comma, and labels."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.arithmetic.numbers import to_fraction
from svmref.errors import BadInput, TooLarge
from svmref.formats.dataset import DECIMAL, first_rows, numeric_labels
from svmref.formats.table import Table, is_number

MISSING = re.compile(r"|[?.-]|n/?a|nan|null|<na>|#(n/a|value!|div/0!|ref!|num!|name\?)", re.IGNORECASE)
SIGNS = {"+", "-"}  # as a pair of labels, where "-" is no missing value
NUMBERS = {mark: re.compile("(?:" + DECIMAL.replace(r"\.", f"[{mark}]") + "\n)*+") for mark in ".,"}
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234 is a thousand to some and one to others


def decimal_mark(table: Table, columns: Sequence[int]) -> str:
    """The comma, if numbers have one. A mark that could be separating thousands throughout is refused."""
    # Spreadsheets separate by semicolons where the point is not the decimal mark.
    marks = [",", "."] if table.delimiter == ";" else [","]
    for mark in marks:
        doubt = None
        for j in columns:
            if mark not in table.columns[j]:
                continue
            for i, cell in enumerate(table.cells(j)):
                if mark in cell and GROUPED.fullmatch(cell):
                    doubt = doubt or f"{table.place(i, j)}: the {mark!r} in {cell!r}"
                elif mark in cell and is_number(cell):
                    return mark
        if doubt:
            raise BadInput(
                f"{doubt} may mark decimals or thousands; give --decimal-mark {mark} or save the file "
                "without thousands separators"
            )
    return "."


def numbers(table: Table, j: int, mark: str, exact: bool = False) -> NDArray[Any]:
    """A column as doubles, or as the fractions that it spells."""
    text = table.columns[j] + "\n"
    end = NUMBERS[mark].match(text).end()  # type: ignore[union-attr]  # it matches the empty text
    if end < len(text):
        i = text.count("\n", 0, end)
        cell = table.cells(j)[i]
        _refuse_missing(table, cell, i, j)
        hint = ""
        if is_number(cell):
            hint = f", given that the decimal mark is {mark!r}"
        elif re.fullmatch(r"[+-]?\d{1,3}([\s.,']\d{3})+([.,]\d*)?", cell):
            hint = "; save the file without thousands separators"
        elif re.search(r"\d[;|\t]|[;|\t]\d", cell):
            hint = f"; the line was split at {table.delimiter!r}, which --delimiter changes"
        elif i == 0:
            hint = "; delete the row if it holds no data, or leave the column out with --ignore"
            if not table.header:
                hint += ", or give --header if the row names the columns"
        raise BadInput(f"{table.place(i, j)}: {cell[:40]!r} is not a plain finite number{hint}")
    words = text.replace(",", ".").replace("\n", " ")
    doubles = np.loadtxt([words], ndmin=1)
    if np.isinf(doubles).any():
        raise TooLarge(f"{table.place(int(np.isinf(doubles).argmax()), j)} is larger than any double")
    if not exact:
        return doubles
    written = words.split()
    value = {word: to_fraction(word, table.place(i, j)) for word, i in first_rows(written).items()}
    return np.array([value[word] for word in written], dtype=object)


def labels(table: Table, j: int, mark: str) -> NDArray[Any]:
    """A column as numbers if it holds any, and otherwise as text."""
    cells = table.cells(j)
    if any(map(is_number, set(cells))):
        numbers(table, j, mark)  # names any cell that is no number
        return numeric_labels(table.columns[j].replace(",", ".").split("\n"), lambda i: table.place(i, j))
    rows = first_rows(cells)
    spellings: dict[str, str] = {}
    for label, i in rows.items():
        if not rows.keys() <= SIGNS:
            _refuse_missing(table, label, i, j)
        if len(label) > 200:
            raise TooLarge(f"{table.place(i, j)}: a label may have at most 200 characters")
        other = spellings.setdefault(_visible_letters(label), label)
        if other != label:
            how = "case or spaces" if (label + other).isascii() else "case, spaces or invisible characters"
            raise BadInput(
                f"{table.place(i, j)}: the label {label!r} differs only in {how} from {other!r} on "
                f"line {table.lines[rows[other]]}; if they are one class, spell them alike"
            )
    return np.array(cells)


def _visible_letters(label: str) -> str:
    """What a reader sees of it, apart from case."""
    letters = unicodedata.normalize("NFD", label).casefold()
    return "".join(c for c in letters if not c.isspace() and unicodedata.category(c) != "Cf")


def _refuse_missing(table: Table, cell: str, i: int, j: int) -> None:
    if MISSING.fullmatch(cell):
        count = table.cells(j).count(cell)
        others = f" (and in {count - 1:,} more rows)" if count > 1 else ""
        raise BadInput(
            f"{table.place(i, j)}: {repr(cell) if cell else 'an empty cell'} is a missing value{others}; "
            "fill it in, delete the row, or leave the column out with --ignore"
        )
