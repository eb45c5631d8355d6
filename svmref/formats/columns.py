"""Which column of a table is the label, which the weight, and which are features."""

import re
from collections.abc import Sequence
from itertools import filterfalse, groupby, islice

import numpy as np

from svmref.errors import BadInput
from svmref.formats import cells
from svmref.formats.dataset import FEW_CLASSES, Dataset, Options
from svmref.formats.table import Table
from svmref.inputs import composed

LABEL_NAMES = {"label", "labels", "class", "target"}
NUMERAL = re.compile(r"\W{0,3}\d")  # also such as $5 or (3), which are not text however little they parse
WHOLE = re.compile(r"[+-]?\d+([.,]0*([eE]\+?\d+)?)?")


def to_dataset(table: Table, options: Options) -> Dataset:
    header = table.header or [""] * len(table.columns)
    undeclared = options.header is None and not table.header
    if undeclared:
        _refuse_header_with_numbers(table, options)
    ignored = sorted({j for column in options.ignore for j in _find_all(table, column)})
    weight = [] if options.weight is None else [_find(table, options.weight)]
    in_use = [j for j, name in enumerate(header) if name or table.columns[j].strip("\n")]
    free = sorted(set(in_use) - {*ignored, *weight})
    label = _guess_label(table, free) if options.label is None else _find(table, options.label)
    if len({label, *weight, *ignored}) < 1 + len(weight) + len(ignored):
        raise BadInput("--label, --weight and --ignore must name different columns")
    features = [j for j in free if j != label]
    if not features:
        raise BadInput(f"column {table.name(label)} is the label, and no column is left as a feature")
    if table.header and (unnamed := [j + 1 for j in features if not header[j]]):
        raise BadInput(
            f"column {unnamed[0]} has no name on line {table.header_line}; "
            f"if it only numbers the rows, give --ignore {unnamed[0]}, and otherwise name it"
        )

    mark = options.decimal_mark or cells.decimal_mark(table, [*features, *weight, label])
    X = np.column_stack([cells.numbers(table, j, mark, options.decimal) for j in features])
    labels = cells.labels(table, label, mark)
    weights = cells.numbers(table, weight[0], mark, options.decimal) if weight else None
    if weights is not None and (weights < 0).any():
        raise BadInput(f"{table.place(int((weights < 0).argmax()), weight[0])}: a weight cannot be negative")
    if undeclared:
        _refuse_lone_first_label(table, label)

    roles = {"label": [label], "features": features, "weight": weight, "ignored": ignored}
    layout = f"a header on line {table.header_line}" if table.header else "no header"
    description = [f"a table with {layout}" + " and decimal commas" * (mark == ",")]
    description += [f"{role}: {_listing(table, columns)}" for role, columns in roles.items() if columns]
    return Dataset(X, labels, description, weights, [header[j] or f"column {j + 1}" for j in features])


def _named(table: Table, names: set[str]) -> list[int]:
    wanted = {composed(name).casefold() for name in names}
    return [j for j, name in enumerate(table.header or []) if name and name.casefold() in wanted]


def _find(table: Table, column: str) -> int:
    """The column of that name or number."""
    found = set(_named(table, {column.strip()}))
    if re.fullmatch(r"[0-9]{1,9}", column) and 1 <= int(column) <= len(table.columns):
        found.add(int(column) - 1)
    if len(found) > 1:
        raise BadInput(f"{column!r} could mean any of {_listing(table, sorted(found))}")
    if not found:
        raise BadInput(f"there is no column {column!r}, only {_listing(table, range(len(table.columns)))}")
    return found.pop()


def _find_all(table: Table, columns: str) -> list[int]:
    """One column, or several with commas between."""
    parts = [columns] if _named(table, {columns}) else columns.split(",")
    return [_find(table, part) for part in parts]


def _guess_label(table: Table, columns: list[int]) -> int:
    """The label column, if only one is plausible. docs/formats.md states the rule."""
    if len(columns) < 2:
        raise BadInput(f"a label and a feature need two columns, but there are {len(columns)} to use")
    if len(named := [j for j in _named(table, LABEL_NAMES) if j in columns]) == 1:
        return named[0]

    values = {j: _some_values(table.columns[j]) for j in columns}
    text = {j for j in columns if values[j] and not any(map(NUMERAL.match, values[j]))}
    binary = {j for j in columns if len(values[j]) == 2}
    few = min(FEW_CLASSES, len(table.lines) // 2)
    first, last = columns[0], columns[-1]
    likely = {  # the columns that hold classes, in the places where labels are kept
        j
        for j in {first, last, *text}
        if j in binary or (2 <= len(values[j]) <= few and (j in text or all(map(WHOLE.fullmatch, values[j]))))
    }
    convincing = last in text or last in _named(table, {"y"}) or likely & binary == {last}
    if last in likely and convincing and text <= {last} and not named:
        return last
    possible = named or sorted(likely | binary)
    if len(possible) == 1:
        return possible[0]
    doubt = f"split at {table.delimiter!r}, no column holds two classes or a few"
    if possible:
        doubt = f"it may be in {_listing(table, possible)}"
    raise BadInput(f"the label column is unclear: {doubt}; give --label with a name or a number from 1")


def _some_values(column: str) -> list[str]:
    """Its distinct values: all of them, or enough to show that they are not classes."""
    for part in column[:4000].rpartition("\n")[0], column:
        distinct = dict.fromkeys(part.split("\n")).keys()
        present = distinct if distinct == cells.SIGNS else filterfalse(cells.MISSING.fullmatch, distinct)
        if len(values := list(islice(present, FEW_CLASSES + 1))) > FEW_CLASSES:
            break
    return values


def _refuse_header_with_numbers(table: Table, options: Options) -> None:
    """Columns are often named by years or wavelengths, and pandas numbers them from 0."""
    first = {j: cell for j, column in enumerate(table.columns) if (cell := column[:200].partition("\n")[0])}
    names = LABEL_NAMES | {
        composed(name).casefold() for name in [options.label] if name and not name.isdigit()
    }
    named = any(cell.casefold() in names and table.cells(j).count(cell) == 1 for j, cell in first.items())
    if named or (len(first) > 2 and all(cell == str(k) for k, cell in enumerate(first.values()))):
        raise BadInput(
            f"line {table.lines[0]} holds numbers, but may be a header; give --header or --no-header"
        )


def _refuse_lone_first_label(table: Table, label: int) -> None:
    """A header such as 400,410,kind would pass for a row, and add a class of its own."""
    column = table.cells(label)
    if column.count(column[0]) == 1 and 3 <= len(set(column)) <= len(column) / 2 + 1:
        raise BadInput(
            f"{table.place(0, label)}: no other row has the label {column[0][:40]!r}, "
            "so this line may be a header; give --header or --no-header"
        )


def _listing(table: Table, columns: Sequence[int]) -> str:
    """Such as 'columns 1 (age), 3 (height) to 9 (weight)'."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0]):
        run = [j for _, j in pairs]
        parts += [f"{table.name(run[0])} to {table.name(run[-1])}"] if len(run) > 3 else map(table.name, run)
    return (
        ("columns " if len(columns) > 1 else "column ") + ", ".join(parts[:20]) + ", ..." * (len(parts) > 20)
    )
