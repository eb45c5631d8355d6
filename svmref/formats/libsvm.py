"""LIBSVM's text format: a label, then index:value for each feature that is not zero.

One regular expression accepts or refuses the text, and numpy converts the numbers a block at a time.
"""

import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import to_fraction
from svmref.errors import BadInput, TooLarge, Unsupported
from svmref.formats.dataset import DECIMAL, Dataset, numeric_labels

MAX_INDEX = 2**24
BLOCK = 2**20  # characters

COMMENT = re.compile(r"#(?!(?<=1\.#)(?:INF|IND|[QS]NAN)).*")  # Windows writes infinity as 1.#INF
LABEL = re.compile(r"\n[ \t]*+(\S++)")
PAIR = rf"[0-9]++:{DECIMAL}"
GOOD_LINES = re.compile(rf"(?:[ \t]*+(?:{DECIMAL}(?:[ \t]++{PAIR})*+[ \t]*+)?+\n)*+")
ROW_START = re.compile(rf"^[ \t]*+(?:{DECIMAL}|\w++)[ \t]++(?:qid|-?[0-9]++):", re.MULTILINE)


def looks_like_libsvm(text: str) -> bool:
    """Whether some line starts with a label and an index."""
    return ":" in text and bool(ROW_START.search(text))


def read_libsvm(text: str, decimal: bool = False, like: Dataset | None = None) -> Dataset:
    """Indices start at 1, unless a 0 occurs. With `like`, X has that data set's columns."""
    from scipy.sparse import csr_array  # here, to keep start-up quick

    blocks = [_parse(block, line, decimal) for block, line in _blocks(text) if not block.isspace()]
    if not blocks:
        raise BadInput("the file has no rows")
    lines, words, counts, indices, values = map(np.concatenate, zip(*blocks, strict=True))
    labels = numeric_labels(words.tolist(), lambda i: f"line {lines[i]}")
    starts = np.r_[0, counts.cumsum()].astype(np.int32)
    if like is None:
        first = int(indices.min(initial=1))
        last = int(indices.max(initial=first))
    else:
        first = like.first_index
        last = first + like.X.shape[1] - 1
    description = [f"LIBSVM text, features {first} to {last}"]

    unseen = None
    (outside,) = np.nonzero((indices < first) | (indices > last))
    if like is not None and len(outside):
        rows = starts.searchsorted(outside, "right") - 1
        if not like.sparse:
            raise BadInput(
                f"line {lines[rows[0]]} has feature {indices[outside[0]]}, "
                f"and the training data have the features {first} to {last}"
            )
        unseen = csr_array(
            (values[outside].astype(float), (rows, indices[outside])), shape=(len(labels), indices.max() + 1)
        )
        description.append(f"features that no training row has: {len(np.unique(indices[outside])):,}")
        indices, values = np.delete(indices, outside), np.delete(values, outside)
        starts -= outside.searchsorted(starts)

    shape = len(labels), last + 1 - first
    if decimal:
        rows = np.repeat(np.arange(len(labels)), np.diff(starts))
        X = Matrix.from_entries(shape, rows, indices - first, values)
    else:
        X = csr_array((values, indices - first, starts), shape=shape)
    return Dataset(X, labels, description, first_index=first, sparse=True, unseen=unseen)


def serial_numbers(X: Matrix, first_index: int) -> NDArray[Any] | None:
    """The n of the 0:n that starts each row of a precomputed kernel, or None if the rows have none.

    Feature n holds the kernel's values with row n, so a file may hold any rows in any order.
    """
    N, width = X.shape
    if first_index != 0:
        return None
    column = X.T[[0]].rationals().fractions()[0]
    (bad,) = np.nonzero([n.denominator > 1 or not 1 <= n < width for n in column])
    if width == N and (len(bad) or (column == X[[0]].rationals().fractions()[0]).all()):
        return None  # a symmetric matrix, whose columns count from 0
    if len(bad):
        raise BadInput(
            "in a precomputed kernel, feature 0 must be the row's number, "
            f"from 1 to {width - 1}; in row {bad[0] + 1} it is {float(column[bad[0]]):g}"
        )
    return np.array(column, dtype=np.int64)


def kernel_values(X: Matrix, serials: NDArray[Any] | None) -> Matrix:
    """The kernel's values between the rows of X and the training rows, which have these serial numbers."""
    return X if serials is None else X.columns(serials)


def _blocks(text: str) -> Iterator[tuple[str, int]]:
    """Runs of whole lines without their comments, each with the number of its first line."""
    start, line = 0, 1
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        yield COMMENT.sub("", text[start:end]) + "\n", line
        line += text.count("\n", start, end)
        start = end


def _parse(block: str, first_line: int, decimal: bool) -> tuple[NDArray[Any], ...]:
    """Each row's line, label as written and number of pairs, and the indices and values of the pairs."""
    _check_syntax(block, first_line)
    words = block.replace(":", " ").replace("\n", " ")
    numbers = np.loadtxt([words], ndmin=1)

    characters = np.frombuffer(block.encode(), np.uint8)
    printed = characters > ord(" ")
    word_starts = np.flatnonzero(printed & ~np.r_[False, printed[:-1]])
    words_in_line = np.diff(np.searchsorted(word_starts, np.flatnonzero(characters == ord("\n"))), prepend=0)
    lines = np.flatnonzero(words_in_line) + first_line  # those that hold a row
    counts = words_in_line[words_in_line > 0] - 1
    label_at = np.r_[0, (2 * counts + 1).cumsum()[:-1]]
    indices, values = np.delete(numbers, label_at).reshape(-1, 2).T
    line_of_pair = np.repeat(lines, counts)

    def refuse(bad: NDArray[Any], message: Callable[[Any], str], error: type[BadInput] = BadInput) -> None:
        if bad.any():
            raise error(f"line {line_of_pair[bad.argmax()]}: {message(indices[bad.argmax()])}")

    refuse(indices > MAX_INDEX, lambda j: f"index {j:.15g} is past the limit of {MAX_INDEX:,}", TooLarge)
    descends = (np.diff(indices, prepend=-1) <= 0) & (np.diff(line_of_pair, prepend=0) == 0)
    refuse(descends, lambda j: f"index {j:.0f} is repeated or out of order; indices must ascend")
    refuse(np.isinf(values), lambda j: f"feature {j:.0f} is larger than any double", TooLarge)
    labels = np.array(list(map(sys.intern, LABEL.findall("\n" + block))), dtype=object)

    if decimal:
        written = re.findall(r":(\S+)", block)
        distinct = dict(zip(written, line_of_pair.tolist(), strict=True))
        exact = {word: to_fraction(word, f"line {line}: a value") for word, line in distinct.items()}
        values = np.array([exact[word] for word in written], dtype=object)
    return lines, labels, counts, indices.astype(np.int32), values.copy()


def _check_syntax(block: str, first_line: int) -> None:
    end = GOOD_LINES.match(block).end()  # type: ignore[union-attr]  # it matches the empty text
    if end == len(block):
        return
    line = first_line + block.count("\n", 0, end)
    label, *pairs = re.findall(r"[^ \t]+", block[end : block.index("\n", end)])
    if pairs and pairs[0].startswith("qid:"):
        raise Unsupported(
            f"line {line}: {pairs[0][:40]!r} marks an SVM-light ranking file, whose labels order the rows of "
            "each query; to take them for classes, delete the qid: pairs"
        )
    if re.fullmatch(r"\d+(,\d+)+", label) and pairs and re.fullmatch(PAIR, pairs[0]):
        raise Unsupported(
            f"line {line}: a row starts with one number, and {label[:40]!r} marks a multi-label file; "
            "write a file for each label, with +1 in the rows that have it and -1 in the rest"
        )
    if re.fullmatch(DECIMAL, label):
        word = next(word for word in pairs if not re.fullmatch(PAIR, word))
        fault = f"{word[:40]!r} is not index:value, a whole number and a finite number"
    else:
        fault = f"a row of LIBSVM text starts with one number, its label, but this has {label[:40]!r}"
    if line == 1:
        fault += " (if the file is a table, give --format csv)"
    raise BadInput(f"line {line}: {fault}")
