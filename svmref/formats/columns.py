"""Which column of a table is the label, which the weight, and which are features."""

import re
from collections.abc import Sequence
from itertools import filterfalse, groupby, islice

import numpy as np

from svmref.errors import BadInput
from svmref.formats import cells
from svmref.formats.classes import listing
from svmref.formats.dataset import FEW_CLASSES, Dataset, Layout, Options
from svmref.formats.table import Table
from svmref.inputs import composed

LABEL_NAMES = {"label", "labels", "class", "target"}
NUMERAL = re.compile(r"\W{0,3}\d")  # also such as $5 or (3), which are not text however little they parse
WHOLE = re.compile(r"[+-]?\d+([.,]0*([eE]\+?\d+)?)?")


def to_dataset(table: Table, options: Options, like: Layout | None = None) -> Dataset:
    """With `like`, the columns are those of that training table."""
    layout = _choose_layout(table, options) if like is None else _match_layout(table, options, like)
    features = layout.features
    label = [] if layout.label is None else [layout.label]
    weight = [] if layout.weight is None else [layout.weight]

    mark = options.decimal_mark or cells.decimal_mark(table, [*features, *weight, *label])
    X = np.column_stack([cells.numbers(table, j, mark, options.decimal) for j in features])
    labels = cells.labels(table, label[0], mark) if label else None
    weights = cells.numbers(table, weight[0], mark, options.decimal) if weight else None
    if weights is not None and (weights < 0).any():
        raise BadInput(f"{table.place(int((weights < 0).argmax()), weight[0])}: a weight cannot be negative")
    if like is None and options.header is None and not table.header:
        _refuse_lone_first_label(table, label[0])

    ignored = sorted(set(_in_use(table)) - {*features, *weight, *label})
    roles = {"label": label, "features": features, "weight": weight, "ignored": ignored}
    kind = f"a table with a header on line {table.header_line}" if table.header else "a table with no header"
    description = [f"{kind} and decimal commas" if mark == "," else kind]
    description += [f"{role}: {_listing(table, columns)}" for role, columns in roles.items() if columns]
    names = [table.header[j] if table.header else f"column {j + 1}" for j in features]
    return Dataset(X, labels, description, weights, names, layout=layout)


def _in_use(table: Table) -> list[int]:
    """The columns that have a name or a value."""
    header = table.header or [""] * len(table.columns)
    return [j for j, name in enumerate(header) if name or table.columns[j].strip("\n")]


def _choose_layout(table: Table, options: Options) -> Layout:
    if options.header is None and not table.header:
        _refuse_header_with_numbers(table, options)
    ignored = sorted({j for column in options.ignore for j in _find_all(table, column)})
    weight = [] if options.weight is None else [_find(table, options.weight)]
    free = sorted(set(_in_use(table)) - {*ignored, *weight})
    label = _guess_label(table, free) if options.label is None else _find(table, options.label)
    if len({label, *weight, *ignored}) < 1 + len(weight) + len(ignored):
        raise BadInput("--label, --weight and --ignore must name different columns")
    features = [j for j in free if j != label]
    if not features:
        raise BadInput(f"column {table.name(label)} is the label, and no column is left as a feature")
    if table.header and (unnamed := [j + 1 for j in features if not table.header[j]]):
        raise BadInput(
            f"column {unnamed[0]} has no name on line {table.header_line}; "
            f"if it only numbers the rows, give --ignore {unnamed[0]}, and otherwise name it"
        )
    weight_column = weight[0] if weight else None
    return Layout(table.header, len(table.columns), table.delimiter, features, label, weight_column)


def _match_layout(table: Table, options: Options, like: Layout) -> Layout:
    """A test table need not have labels or weights, and may leave all their cells blank."""
    if like.header and not table.header and options.header is None:
        _refuse_header_with_numbers(table, options)
    places = _places(table, like)
    optional = [j for j in (like.label, like.weight) if j in places]
    filled: dict[int | None, int] = {j: places[j] for j in optional if not _is_blank(table, places[j])}
    label, weight = filled.get(like.label), filled.get(like.weight)
    features = [places[j] for j in like.features]
    return Layout(table.header, len(table.columns), table.delimiter, features, label, weight)


def _places(table: Table, like: Layout) -> dict[int, int]:
    """Where the training table's columns are in this one: by name if both have names, or by position."""
    width = len(table.columns)
    if like.header and table.header and like.header != table.header:
        places: dict[int, int] = {}
        for j in [*like.features, *(j for j in (like.label, like.weight) if j is not None)]:
            name = like.header[j]
            found = _named(table, {name})
            if len(found) > 1 or set(found) & set(places.values()):
                raise BadInput(f"two columns are named {name!r}, so give both files the same header")
            if found:
                places[j] = found[0]
            elif j in like.features:
                raise BadInput(
                    f"line {table.header_line} has no column {name!r}, which is a training feature"
                )
        return places
    if width == like.width:
        return {j: j for j in range(width)}
    if width == len(like.features):
        return {j: k for k, j in enumerate(like.features)}
    raise BadInput(
        f"there are {width} columns; give the training table's {like.width}, "
        f"or its {len(like.features)} features alone, or give both tables a header"
    )


def _is_blank(table: Table, j: int) -> bool:
    """Whether every cell is a missing value, apart from '-', which may be a class."""
    return all(cells.MISSING.fullmatch(cell) and cell not in cells.SIGNS for cell in set(table.cells(j)))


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
    names = set(LABEL_NAMES)
    if options.label and not options.label.isdigit():
        names.add(composed(options.label).casefold())
    named = any(cell.casefold() in names and table.cells(j).count(cell) == 1 for j, cell in first.items())
    if named or (len(first) > 2 and all(cell == str(k) for k, cell in enumerate(first.values()))):
        line = table.lines[0]
        raise BadInput(f"line {line} holds numbers, but may be a header; give --header or --no-header")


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
    return ("columns " if len(columns) > 1 else "column ") + listing(parts, 20)
