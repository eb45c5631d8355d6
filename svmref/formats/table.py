"""Delimited text as columns of cells, each of which knows its place in the file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.errors import BadInput, TooLarge
from svmref.formats.dataset import DECIMAL, DELIMITERS, Options

MAX_COLUMNS = 2**20
HEAD = 50  # the first rows, which decide the dialect and the header
BLOCK = 500  # rows held as Python strings at one time

Rows = list[list[str]]


@dataclass(frozen=True)
class Table:
    """Cells are stripped of spaces. The header and empty rows are not among them."""

    columns: list[str]  # each is its cells with line ends between, a tenth of the size of a list
    lines: NDArray[Any]  # where each row is in the file
    header: list[str] | None
    header_line: int
    delimiter: str

    def cells(self, j: int) -> list[str]:
        return self.columns[j].split("\n")

    def name(self, j: int) -> str:
        """A column's number, and its name if it has one."""
        return f"{j + 1} ({self.header[j][:40]})" if self.header and self.header[j] else f"{j + 1}"

    def place(self, i: int, j: int) -> str:
        return f"line {self.lines[i]}, column {self.name(j)}"


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(re.fullmatch(DECIMAL, cell.replace(",", ".")))


def read_table(text: str, options: Options) -> Table:
    delimiter = options.delimiter or _delimiter(text)
    blocks = _blocks(text, delimiter)
    head_lines: list[int] = []
    head: Rows = []
    while len(head) < HEAD and (block := next(blocks, None)):
        lines, rows = _tidy(*block)
        head_lines += lines
        head += rows
    if not head:
        raise BadInput("the file has no rows")
    header_line, header = 0, None
    if (k := _header_row(head[:HEAD], options.header)) is not None:
        header_line, header = head_lines[k], head[k]
        head_lines, head = head_lines[k + 1 :], head[k + 1 :]
    width = _last_filled(header) if header else _usual(list(map(_last_filled, head)))
    if width > MAX_COLUMNS:
        raise TooLarge(f"there are {width:,} columns, and the limit is {MAX_COLUMNS:,}")

    all_lines, pieces = [], []
    for numbers, rows in chain([(head_lines, head)], blocks):
        regular = set(map(len, rows)) == {width} and all(map(str.strip, map(itemgetter(0), rows)))
        if not (regular and isinstance(numbers, range)):
            numbers, rows = _tidy(numbers, rows)
            for line, cells in zip(numbers, rows, strict=True):
                if len(cells) < width or any(cells[width:]):
                    other = f"the header on line {header_line} has" if header else "most rows have"
                    raise BadInput(
                        f"{other} {width} cells, but line {line} has {len(cells)}, split at {delimiter!r}"
                    )
        if rows:
            all_lines.append(np.fromiter(numbers, np.int32))
            by_column = islice(zip(*rows, strict=False), width)
            pieces.append(["\n".join(map(str.strip, cells)) for cells in by_column])
    if not pieces:
        raise BadInput(f"line {header_line} is a header, and no rows follow it")
    columns = ["\n".join(column) for column in zip(*pieces, strict=True)]
    return Table(columns, np.concatenate(all_lines), header and header[:width], header_line, delimiter)


def _delimiter(text: str) -> str:
    from clevercsv import Detector  # here, to keep start-up quick

    # Whole lines if they are short. The detector is slow, so long ones are cut.
    lines = (line[:1000].strip(" \n") for line in io.StringIO(text[: 2**22]))
    sample = "\n".join(islice(filter(None, lines), HEAD))
    if not sample:
        raise BadInput("the file has no rows")
    dialect = Detector().detect(sample, delimiters=list(DELIMITERS.values()))
    if dialect is None or not dialect.delimiter:
        raise BadInput("found neither index:value pairs nor separate columns; give --format or --delimiter")
    return dialect.delimiter


def _blocks(text: str, delimiter: str) -> Iterator[tuple[Sequence[int], Rows]]:
    """Rows, and the lines where they start. Those are a range, unless a quoted cell spans several lines."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")  # a quarter of a StringIO
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        rows: Rows = []
        starts = accumulate((1 + "".join(cells).count("\n") for cells in rows), initial=first)
        try:
            rows.extend(islice(reader, BLOCK))
        except csv.Error as error:
            raise BadInput(
                f"line {max(starts)}: a quotation is not closed, or a cell is too long ({error})"
            ) from None
        if not rows:
            return
        span = range(first, reader.line_num + 1)
        yield span if len(span) == len(rows) else list(starts)[:-1], rows


def _tidy(lines: Sequence[int], rows: Rows) -> tuple[list[int], Rows]:
    """Without the empty rows, and with each cell stripped and on one line."""
    kept = [k for k, cells in enumerate(rows) if "".join(cells).strip()]
    return [lines[k] for k in kept], [[cell.strip().replace("\n", " ") for cell in rows[k]] for k in kept]


def _header_row(head: Rows, wanted: bool | None) -> int | None:
    """Which row names the columns. Above it there may only be titles: shorter rows that start with words."""
    if wanted is False:
        return None
    filled = [list(filter(None, cells)) for cells in head]
    width = _usual(list(map(len, filled)))
    k = 0
    while len(filled[k]) < width and head[k][0] and not is_number(head[k][0]):
        k += 1
    if wanted:
        return k
    # A row of data whose numbers are all missing still has a label that comes again further down.
    data = [cells for cells in head[k + 1 :] if any(map(is_number, cells))]
    recurs = any(name and name == cell for cells in data for name, cell in zip(head[k], cells, strict=False))
    return None if recurs or any(map(is_number, filled[k])) else k


def _last_filled(cells: list[str]) -> int:
    return max(j for j, cell in enumerate(cells, 1) if cell)


def _usual(widths: list[int]) -> int:
    """The most common, and of those the greatest."""
    return max(Counter(widths).items(), key=lambda item: item[::-1])[0]
