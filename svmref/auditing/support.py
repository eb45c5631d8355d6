"""Whether a solver's support indices name its support vectors."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from svmref.arithmetic.matrix import Matrix, dense
from svmref.arithmetic.rationals import Array
from svmref.errors import BadInput
from svmref.inputs import refuse_masked


def as_indices(support: Any) -> Array:
    refuse_masked(support, "support")
    try:
        rows = np.asarray(support)
    except ValueError:  # ragged
        rows = None
    if rows is None or rows.ndim != 1 or (len(rows) and rows.dtype.kind not in "iu"):
        raise BadInput("support must be a flat list of row numbers, counted from 0")
    return rows.astype(np.int64)


def support_faults(
    X: Matrix, active: Array, support: Array, vectors: Any, precision: str
) -> tuple[list[str], Array | None]:
    """What is wrong with the indices, and the rows that the solver meant by them, if those can be told."""
    if vectors is not None and vectors.shape != (len(support), X.shape[1]):
        needed = f"{len(support)} indices and {X.shape[1]} features"
        raise BadInput(f"the support vectors have the shape {vectors.shape}, but there are {needed}")
    outside = support[(support < 0) | (support >= len(X))]
    if len(outside):
        return [f"the support index {outside[0]} is outside the rows 0 to {len(X) - 1}"], None
    if vectors is None or not len(wrong := differing_rows(X[support], vectors, precision)):
        return [], support
    fault = (
        f"{len(wrong)} of {len(support)} support vectors are not the rows that their indices name, "
        f"such as row {support[wrong[0]]}"
    )
    (counted,) = active.nonzero()
    if support.max() < len(counted) and not len(differing_rows(X[counted[support]], vectors, precision)):
        return [f"{fault}: the indices count only the rows whose weight is not zero"], counted[support]
    return [f"{fault} (is X what it was fitted to, in that order?)"], None


def differing_rows(X: Matrix, other: Any, precision: str) -> Array:
    """The rows that differ by more than the float type, or a transformer run twice, can explain."""
    if 0 in X.shape:
        return np.arange(0)
    M = X.floats
    low, high = dense(M.min(axis=0)).ravel(), dense(M.max(axis=0)).ravel()
    allowed = 1e-5 * (high - low).max() + 2 * np.finfo(precision).eps * np.maximum(-low, high)
    gaps = coo_array(M - dense(other) if isinstance(M, np.ndarray) else M - csr_array(other))
    return np.unique(gaps.row[~(abs(gaps.data) <= allowed[gaps.col])])
