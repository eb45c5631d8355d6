"""Which rows of the data a model's classes, features and support vectors are."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array
from svmref.auditing.digits import held, printed
from svmref.errors import BadInput
from svmref.formats.classes import listing
from svmref.formats.model import Classifier

Key = tuple[int, bytes, bytes]  # a row's class, columns and values


class Match(NamedTuple):
    """How a model file's support vectors stand to the rows of the data."""

    rows: Array  # one for each support vector
    unsure: Array  # for each, whether rows with other values print the same
    digits_lost: bool
    precision: str  # the type in which the solver held the rows


class OtherData(BadInput):
    def __init__(self, evidence: str) -> None:
        super().__init__(f"the model belongs to other data: {evidence}")


def factor_levels(model: Classifier, labels: list[Any]) -> dict[int, Any]:
    """R writes 1, 2, … for a factor's sorted levels. The label of each code, if the model has such codes.

    Only this order is tried, and the support vectors must bear it out: each is a row of its own class.
    """
    codes = list(range(1, len(labels) + 1))
    is_file_with_rows = model.first_index is not None and model.vectors is not None
    if not is_file_with_rows or set(model.classes or ()) != set(codes) or set(labels) == set(codes):
        return {}
    if isinstance(labels[0], str):  # R sorts text as a dictionary does: a, B, c
        labels = sorted(labels, key=lambda label: unicodedata.normalize("NFD", label).casefold())
    return dict(zip(codes, labels, strict=True))


def places(classes: list[Any], labels: list[Any], codes: Array, active: Array) -> Array:
    """Each row's place among the model's classes. A row of weight zero may have none, which is −1."""
    found = np.array([classes.index(label) if label in classes else -1 for label in labels])[codes]
    if (found[active] < 0).any() or any(label not in labels for label in classes):
        raise OtherData(f"its labels are {listing(classes)}, and the data's are {listing(labels)}")
    return found


def in_columns(model: Classifier, n_features: int, first_index: int) -> Classifier:
    """A file's model with its features where the data have them. Features that are all zero may be absent."""

    def moved(values: Any) -> Any:
        entries = csr_array(values).tocoo()
        entries.eliminate_zeros()
        columns = entries.col + (model.first_index or 0) - first_index
        outside = columns[(columns < 0) | (columns >= n_features)] + first_index
        if len(outside):
            have = f"{first_index} to {first_index + n_features - 1}"
            raise OtherData(f"it uses feature {outside[0]}, and the data have the features {have}")
        return csr_array((entries.data, (entries.row, columns)), shape=(entries.shape[0], n_features))

    if model.first_index is None:
        return model
    machines = [m if m.w is None else replace(m, w=moved(m.w[None])) for m in model.machines]
    return replace(model, machines=machines, vectors=None if model.vectors is None else moved(model.vectors))


def find_support(model: Classifier, X: Matrix, place: Array, weights: Array) -> Match:
    """Equal rows of a class can stand for each other: the greatest coefficients get the greatest weights."""
    vectors, exact = _tidy(model.vectors), _tidy(X.floats)
    keys = list(_keys(vectors, model.vector_classes))
    shortened = (printed(vectors).data == vectors.data).all()  # some ports keep all the digits

    @cache
    def as_written(precision: str) -> list[Key]:
        rows = held(exact, precision)
        return list(_keys(_tidy(printed(rows) if shortened else rows), place))

    precision = "float64"
    if not set(keys) <= set(as_written("float64")) and set(keys) <= set(as_written("float32")):
        precision = "float32"  # as ThunderSVM holds them
    full = list(_keys(exact, place))
    alike = defaultdict(list)  # the rows that print as each key
    for i, key in enumerate(as_written(precision)):
        alike[key].append(i)
    unsure = {key: len({full[i] for i in group}) > 1 for key, group in alike.items()}
    for group in alike.values():
        group.sort(key=lambda i: (weights[i], -i))

    sizes = np.zeros(len(keys))
    for machine in model.machines:
        sizes[machine.vectors] = np.fmax(sizes[machine.vectors], abs(np.asarray(machine.coefficients)))
    support = np.zeros(len(keys), dtype=np.int64)
    for k in (-sizes).argsort(kind="stable"):
        if not alike.get(keys[k]):
            how = "occurs in it more often than in the data" if keys[k] in alike else "is no row of its class"
            raise OtherData(f"support vector {k + 1} of {len(keys)} {how} (were the data scaled?)")
        support[k] = alike[keys[k]].pop()
    lost = any(full[i] != key for i, key in zip(support, keys, strict=True))
    return Match(support, np.array([unsure[key] for key in keys], dtype=bool), lost, precision)


def find_serials(model: Classifier, serials: Array, place: Array, weights: Array) -> Array:
    """The rows of a precomputed kernel that a model file names by their serial numbers."""
    assert model.support is not None
    numbered = replace(model, vectors=model.support[:, None] + 1)
    return find_support(numbered, Matrix.of_doubles(serials[:, None].astype(float)), place, weights).rows


def _tidy(M: Any) -> Any:
    M = csr_array(M, dtype=float, copy=True)
    M.sum_duplicates()
    M.eliminate_zeros()
    return M


def _keys(M: Any, classes: Array) -> Iterator[Key]:
    indices = M.indices.astype(np.int32)
    for place, start, end in zip(classes.tolist(), M.indptr[:-1], M.indptr[1:], strict=True):
        yield place, indices[start:end].tobytes(), M.data[start:end].tobytes()
