"""From what users pass to exact arrays, with nothing rounded on the way, or an error that names the place."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.matrix import Matrix, largest_size
from svmref.arithmetic.numbers import NUMBER, to_fraction
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import BadInput, TooLarge

MAX_FEATURES = 2**24
MISSING = ("none", "nan", "snan", "nat", "<na>", "inf", "infinity")  # as the objects print, sign apart
DENSE_ENOUGH = 2**16  # entries; up to here scipy's overhead costs more than the zeros do
MAX_DIMENSIONS = 2  # of any input
PLAIN_TYPES = {bool, int, float, str, Fraction, np.float64}  # which hold no mask


def as_matrix(X: Any, name: str = "X") -> Matrix:
    """A private, exact copy of a table of numbers. A flat sequence is one feature."""
    if not isinstance(X, Matrix):
        X = _sparse_matrix(X, name) if hasattr(X, "tocsr") else _dense_matrix(X, name)
    _check_shape(X.shape, name)
    return X  # type: ignore[no-any-return]


def as_vector(values: Any, name: str, length: int) -> Rationals:
    """One exact number for each row."""
    if isinstance(values, Rationals) and values.shape == (length,):
        return values
    return Rationals.of(_numbers(_column(values, name, length), lambda i: f"{name}[{i}]"))


def as_weights(sample_weight: Any, length: int) -> Rationals:
    """1 for each row if there are none."""
    if sample_weight is None:
        return Rationals(np.ones(length, dtype=object))
    weights = as_vector(sample_weight, "sample_weight", length)
    if weights.min() < 0:
        i = int(weights.sign().argmin())
        raise BadInput(f"sample_weight[{i}] is {float(weights[i]):g}; it must not be negative")
    return weights


def as_labels(y: Any, length: int) -> tuple[Array, Array]:
    """The distinct labels in rising order, and each row's place among them. Numerals go by their value."""
    labels = _column(y, "y", length)
    if labels.dtype == object:
        labels = _plain_labels(labels)
    if labels.dtype.kind in "fcmM" and not np.isfinite(labels).all():
        i = int(np.isfinite(labels).argmin())
        raise BadInput(f"the label y[{i}] is {labels[i]}; every row needs a class")
    try:
        classes = np.unique(labels)
    except TypeError:
        i = next((i for i in range(length) if type(labels[i]) is not type(labels[0])), length - 1)
        raise BadInput(
            f"the labels must have an order, but y[0] is {labels[0]!r} and y[{i}] is {labels[i]!r}"
        ) from None
    codes = np.searchsorted(classes, labels)
    if all(isinstance(label, str) for label in classes):
        classes, merged = np.unique(_one_spelling(classes), return_inverse=True)
        codes = merged[codes]
    if all(isinstance(label, str) and NUMBER.fullmatch(label.strip()) for label in classes):
        values = [to_fraction(label, "a label") for label in classes]
        if len(set(values)) < len(values):
            raise BadInput(f"y spells one number in two ways: {classes.tolist()[:5]}")
        order = np.array(sorted(range(len(values)), key=values.__getitem__))
        classes, codes = classes[order], order.argsort()[codes]
    return classes, codes


def composed(text: str) -> str:
    """Unicode's normal form C, in which two texts that it deems the same are equal."""
    return unicodedata.normalize("NFC", text)


def _one_spelling(classes: Array) -> Array:
    """A text given in several normal forms is composed. The others stay equal to the caller's own labels."""
    spellings = Counter(map(composed, classes))
    labels = [composed(label) if spellings[composed(label)] > 1 else label for label in classes]
    return np.array(labels, dtype=object if classes.dtype == object else None)


def _plain_labels(labels: Array) -> Array:
    """Objects, as an array of numbers if that changes none of them."""
    kinds = set(map(type, labels))
    if kinds in ({bool}, {int}, {float}) and (plain := np.array(list(labels))).tolist() == list(labels):
        return plain
    if kinds == {str}:
        return labels
    for i, label in enumerate(labels):
        if str(label).lower().lstrip("-") in MISSING and not isinstance(label, str):
            raise BadInput(f"the label y[{i}] is {label}; every row needs a class")
    return labels


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) not in (1, 2):
        raise BadInput(f"{name} must be a table of rows, but its shape is {shape}")
    if shape[0] == 0:
        raise BadInput(f"{name} has no rows")
    if len(shape) == 2 and shape[1] > MAX_FEATURES:
        raise TooLarge(f"{name} has {shape[1]:,} features; the limit is {MAX_FEATURES:,}")


def as_array(values: Any, name: str) -> Array:
    """An array of the very values given, none of which may be masked."""
    refuse_masked(values, name)
    array = _unrounded(values, name)
    if hasattr(values, "columns"):  # a data frame's cells could not be reached before
        refuse_masked(array, name)
    return array


def refuse_masked(values: Any, name: str, place: tuple[int, ...] = ()) -> None:
    """numpy drops the masks of whatever it finds inside a list, and takes the values under them."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        index = [*place, *np.argwhere(values.mask)[0].tolist()]
        raise BadInput(f"{name}{index or ''} is masked; it must have a value")
    holds_objects = getattr(values, "dtype", None) == np.dtype(object) and np.ndim(values) > 0
    if len(place) == MAX_DIMENSIONS or not (holds_objects or isinstance(values, Sequence)):
        return
    if set(map(type, values)) <= PLAIN_TYPES:
        return
    for i, value in enumerate(values):
        refuse_masked(value, name, (*place, i))


def _unrounded(values: Any, name: str) -> Array:
    """Left alone, numpy would round integers that sit beside floats."""
    if hasattr(values, "columns") and len(values.columns):  # so would a data frame, across its columns
        by_place = getattr(values, "iloc", values)  # pandas allows two columns one name
        columns = [np.asarray(by_place[:, j]) for j in range(len(values.columns))]
        alike = len({column.dtype for column in columns}) == 1
        return np.column_stack(columns if alike else [np.array(list(c), dtype=object) for c in columns])
    if hasattr(values, "__array__"):
        return np.asarray(values)
    try:
        array = np.array(values, dtype=object)
    except ValueError:
        raise BadInput(f"{name} is ragged: its rows differ in shape") from None
    if array.ndim == 1 and any(map(_is_row, array)):
        sizes = [len(row) if _is_row(row) else None for row in array]
        i = next((i for i, size in enumerate(sizes) if size != sizes[0]), 0)
        raise BadInput(f"{name} is ragged: row {i} has length {sizes[i]}, and row 0 has length {sizes[0]}")
    return array


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) or isinstance(value, np.ndarray) and value.ndim > 0


def _column(values: Any, name: str, length: int) -> Array:
    array = as_array(values, name)
    if array.shape[1:] not in ((), (1,)) or array.ndim == 0:
        raise BadInput(f"{name} must hold one value for each row, but its shape is {array.shape}")
    if len(array) != length:
        raise BadInput(f"lengths differ: X has {length} rows and {name} has {len(array)}")
    return array.reshape(length)


def _numbers(flat: Array, place: Callable[[int], str]) -> Array:
    """The values as fresh doubles if they all are doubles, else as Fractions."""
    if flat.dtype.kind == "c":
        if flat.imag.any():
            raise BadInput(f"{place(int(flat.imag.nonzero()[0][0]))} is complex; it must be real")
        flat = flat.real
    if flat.dtype.kind in "mM":
        raise BadInput(f"{place(0)} is a date or a duration; it must be a number")
    if flat.dtype.kind in "biuf" or set(map(type, flat)) <= {bool, int, float, np.float64}:
        try:
            with np.errstate(over="ignore"):
                doubles = flat.astype(float)
        except OverflowError:
            doubles = np.array([np.inf])
        size = largest_size(doubles)
        if flat.dtype.kind == "f":
            if size < np.inf and (flat.itemsize <= 8 or (doubles == flat).all()):
                return doubles
        elif size < 2**53:
            return doubles
    if flat.dtype.kind == "f" and not np.isfinite(flat).all():
        i = int(np.isfinite(flat).argmin())
        raise BadInput(f"{place(i)} is {flat[i]}; it must be a finite number")
    fractions: list[Fraction] = [to_fraction(value, place(i)) for i, value in enumerate(flat)]
    return np.array(fractions, dtype=object)


def _dense_matrix(X: Any, name: str) -> Matrix:
    array = as_array(X, name)
    _check_shape(array.shape, name)
    shape = (len(array), array.shape[1] if array.ndim == 2 else 1)
    values = _numbers(array.ravel(), lambda k: f"{name}[{k // shape[1]}, {k % shape[1]}]").reshape(shape)
    return Matrix.of_doubles(values) if values.dtype == float else Matrix.of_rationals(Rationals.of(values))


def _sparse_matrix(X: Any, name: str) -> Matrix:
    from scipy.sparse import csr_array  # slow to load

    _check_shape(X.shape, name)
    if X.ndim == 1 or X.shape[0] * X.shape[1] <= max(DENSE_ENOUGH, 3 * X.nnz):
        return _dense_matrix(X.toarray(), name)
    X = csr_array(X, copy=True)
    X.sum_duplicates()
    values = _numbers(X.data, lambda k: f"{name}[{X.indptr.searchsorted(k, 'right') - 1}, {X.indices[k]}]")
    if values.dtype != float:
        return Matrix.from_entries(X.shape, X.tocoo().row, X.indices, values)
    X.data = values
    return Matrix.of_doubles(X)
