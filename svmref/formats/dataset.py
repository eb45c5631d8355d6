"""What every reader of data takes and gives."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.arithmetic.numbers import to_fraction
from svmref.errors import BadInput, TooLarge
from svmref.inputs import composed

FORMATS = ("libsvm", "csv", "npz")
DELIMITERS = {",": ",", ";": ";", "tab": "\t", "|": "|", "space": " "}
MAX_CLASSES = 200
FEW_CLASSES = 30  # more distinct values than this need other evidence of being classes

# A number in a data file. The quantifiers are possessive, so matching takes linear time.
DECIMAL = r"[+-]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?+[0-9]++)?+"


@dataclass
class Options:
    """How to read a data file. A column is given by its name, or by its number counted from 1."""

    format: str | None = None  # one of FORMATS; by default the content decides
    decimal: bool = False  # keep the values exactly as written, rather than as doubles
    label: str | None = None
    weight: str | None = None
    ignore: Sequence[str] = ()
    header: bool | None = None
    delimiter: str | None = None  # a character, or its name in DELIMITERS
    decimal_mark: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        self.label = None if self.label is None else str(self.label)
        self.weight = None if self.weight is None else str(self.weight)
        self.ignore = list(map(str, [self.ignore] if isinstance(self.ignore, str | int) else self.ignore))
        if self.delimiter is not None:
            self.delimiter = DELIMITERS.get(self.delimiter, self.delimiter)
            if len(self.delimiter) != 1:
                raise BadInput(f"delimiter is {self.delimiter!r}; it must be one character, 'tab' or 'space'")
        for name, allowed in ("format", FORMATS), ("decimal_mark", (".", ",")):
            if getattr(self, name) not in (None, *allowed):
                raise BadInput(f"{name} is {getattr(self, name)!r}; it must be one of {allowed}")


@dataclass(frozen=True)
class Layout:
    """What a table's columns are. They count from 0."""

    header: list[str] | None
    width: int
    delimiter: str
    features: list[int]
    label: int | None
    weight: int | None


@dataclass(frozen=True)
class Dataset:
    """The rows of a data file, in its order and in a form that `Problem` takes."""

    X: Any
    labels: Any  # an array; None for a test file that has none
    description: list[str]  # lines for people: which part of the file became what
    weights: Any = None
    names: Sequence[str] | None = None  # of the features, if the file is a table
    first_index: int = 1  # what the file calls its first feature
    class_names: Mapping[Any, str] | None = None  # if the labels are no longer the file's own
    options: Options = field(default_factory=Options)  # those that it was read with
    layout: Layout | None = None  # if the file is a table
    sparse: bool = False  # whether the file leaves its zeros out, and so perhaps whole features
    unseen: Any = None  # of a test file: its values, as sparse doubles, in features that X has no column for

    def class_name(self, label: Any) -> str:
        return self.class_names[label] if self.class_names else str(label)

    def feature_name(self, j: int) -> str:
        return self.names[j] if self.names else f"feature {j + self.first_index}"


def plain_labels(labels: NDArray[Any]) -> NDArray[Any]:
    """One spelling for each class: text is composed, and '+1', '1' and '1.0' are the integer 1."""
    if labels.dtype.kind == "U":
        return np.array([composed(label) for label in labels.tolist()])
    whole = labels.dtype.kind == "f" and (labels == np.rint(labels)).all() and (abs(labels) < 2**53).all()
    return labels.astype(np.int64) if whole else labels


def numeric_labels(words: Sequence[str], place: Callable[[int], str]) -> NDArray[Any]:
    """The doubles that the rows' labels spell. Rounding must not make one class of two."""
    spellings: dict[float, str] = {}
    for word, i in first_rows(words).items():
        name = f"{place(i)}: the label"
        if math.isinf(double := float(word)):
            raise TooLarge(f"{name} is larger than any double")
        other = spellings.setdefault(double, word)
        if other != word and to_fraction(other, name) != to_fraction(word, name):
            raise BadInput(
                f"{name} {word[:40]} and the earlier {other[:40]} round to the same double; "
                "give the classes shorter numbers"
            )
    return plain_labels(np.fromiter(map(float, words), float))


def first_rows(cells: Sequence[str]) -> dict[str, int]:
    """Where each distinct cell first occurs, in that order."""
    rows: dict[str, int] = {}
    for i, cell in enumerate(cells):
        rows.setdefault(cell, i)
    return rows
