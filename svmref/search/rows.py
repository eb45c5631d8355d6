"""The data as the search wants them: signed rows with columns of size 1, or blocks of a kernel matrix."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from svmref.arithmetic.matrix import dense
from svmref.arithmetic.rationals import Array
from svmref.arithmetic.tiles import MAX_DENSE_COLUMNS, lengths
from svmref.form import Form
from svmref.form.features import Features

MAX_DENSE_ENTRIES = 2**18  # up to here, scipy's overhead costs more than a sparse matrix's zeros
MAX_COPIED_ENTRIES = 2**24
FEW_COLUMNS = 32  # below this, products are quicker with a matrix that is stored by columns
FAR = 50  # exp(−4 × 50) is negligible, and far smaller values underflow, which is slow
MAX_CANCELLATION = 1e5  # ‖x‖² over the kernel's scale, up to which distances come from inner products

Blocks = Callable[[Any, Any], Array]  # (rows, columns) ↦ that block of a matrix


def signed_rows(form: Form) -> tuple[Any, Array, Array, Array]:
    """The matrix M = (sX, F), scaled; the columns of X that are not zero; and their sizes and centres."""
    X = form.features.X.floats
    if form.features.kernel is not None:
        X = np.zeros((len(form), 0))
    elif not np.array_equal(form.rows, np.arange(X.shape[0])):
        X = X[form.rows]
    n, d = X.shape
    if sparse.issparse(X) and n * d > MAX_DENSE_ENTRIES:
        return _sparse_rows(X, form)
    if n * d > MAX_COPIED_ENTRIES and n > 20 * d and form.penalty.quadratic:
        M = SignedRows(dense(X), form)
        return M, M.columns, M.sizes, M.centre
    M = SignedRows(np.asfortranarray(dense(X)) if d < FEW_COLUMNS else dense(X), form)
    return M[:], M.columns, M.sizes, M.centre


class SignedRows:
    """The rows (s(x − centre)/size, F), made when they are asked for, since a large X is costly to copy."""

    __array_ufunc__ = None

    def __init__(self, X: Array, form: Form) -> None:
        self.X, self.s, self.F = X, form.s.astype(float), form.F.astype(float)
        low, high = X.min(0), X.max(0)
        centre = np.zeros(X.shape[1])
        if len(form.p) and not form.penalised[0] and form.p[0] == 0:  # then b absorbs any shift
            centre = np.where((low > 0) | (high < 0), low / 2 + high / 2, 0)  # columns that reach 0 stay
        sizes = np.maximum(high - centre, centre - low)
        self.columns = np.flatnonzero(sizes)
        self.centre, self.sizes = centre[self.columns], sizes[self.columns]
        self.shape = len(X), len(self.columns) + self.F.shape[1]

    def __getitem__(self, terms: Any) -> Array:
        X, d = self.X[terms], len(self.columns)
        if d < X.shape[1]:
            X = X[:, self.columns]
        M = np.empty((len(X), self.shape[1]), order="F" if d < FEW_COLUMNS else "C")
        np.subtract(X, self.centre, out=M[:, :d])
        M[:, :d] /= self.sizes
        M[:, :d] *= self.s[terms, None]
        M[:, d:] = self.F[terms]
        return M

    def __matmul__(self, theta: Array) -> Array:
        w, d = np.zeros(self.X.shape[1]), len(self.columns)
        w[self.columns] = theta[:d] / self.sizes
        return self.s * (self.X @ w - self.centre @ w[self.columns]) + self.F @ theta[d:]

    def __rmatmul__(self, alpha: Array) -> Array:
        beta = alpha * self.s
        v = (beta @ self.X)[self.columns] - beta.sum() * self.centre
        return np.append(v / self.sizes, alpha @ self.F)


def _sparse_rows(X: Any, form: Form) -> tuple[Any, Array, Array, Array]:
    X, sizes = sparse.csr_array(X), np.zeros(X.shape[1])
    np.maximum.at(sizes, X.indices, abs(X.data))
    columns = np.flatnonzero(sizes)
    entries = X.data / np.where(sizes, sizes, 1)[X.indices] * form.s.repeat(np.diff(X.indptr))
    M = sparse.csr_array((entries, X.indices, X.indptr), shape=X.shape)
    if len(columns) < X.shape[1]:
        M = M[:, columns]
    if len(form.p):
        M = sparse.hstack([M, sparse.csr_array(form.F.astype(float))], "csr")
    return M, columns, sizes[columns], np.zeros(len(columns))


class QuickPowers(np.ndarray):
    """numpy's own power is a hundred times slower than a product, for a negative base."""

    def __pow__(self, degree: Any) -> Any:  # type: ignore[override]
        base = np.asarray(self)
        return reduce(np.multiply, [base] * degree) if degree else np.ones_like(base)


class FloatPairs:
    """What a kernel is a function of, in plain doubles, for the rows i and j of X."""

    def __init__(self, X: Any) -> None:
        self.X = dense(X) if X.shape[1] <= MAX_DENSE_COLUMNS else X

    def number(self, value: Fraction) -> float:
        return float(value)

    def inner_products(self, i: Any, j: Any) -> Array:
        return dense(self.X[i] @ self.X[j].T).view(QuickPowers)

    def squared_distances(self, i: Any, j: Any, scale: float) -> Array:
        left, right, longest = self._factors
        if longest > MAX_CANCELLATION * scale and isinstance(self.X, np.ndarray):
            distances = cdist(self.X[i], self.X[j], "sqeuclidean")
        else:
            distances = dense(left[i] @ right[:, j])
        return distances if longest < FAR * scale else np.minimum(distances, 4 * FAR * scale, out=distances)

    @cached_property
    def _factors(self) -> tuple[Any, Any, float]:
        """Two matrices whose product is ‖x‖² − 2x·z + ‖z‖², and the greatest ‖x‖²."""
        X, join = self.X, partial(sparse.hstack, format="csr")
        if isinstance(X, np.ndarray):
            X, join = X - X.mean(0), partial(np.hstack)  # centring keeps the rows short
        squares = (X * X).sum(1)[:, None]
        ones = np.ones_like(squares)
        return join([-2 * X, squares, ones]), join([X, ones, squares]).T, float(squares.max())


def kernel_blocks(features: Features, rows: Array) -> tuple[Blocks, float]:
    """Blocks of the matrix of Φ(x)·Φ(z) among these rows, in doubles, and about its largest entry."""
    kernel = features.kernel
    if kernel is not None and not kernel.is_formula:
        K = dense(features.design.floats)[np.ix_(rows, rows)].clip(-1e300, 1e300)
        return lambda i, j: K[i, j] if slice in (type(i), type(j)) else K[np.ix_(i, j)], max(K.max(), 1e-300)
    X = features.X[rows]
    pairs, longest = FloatPairs(X.floats), lengths(X).max(keepdims=True)
    if kernel is None:
        return lambda i, j: np.asarray(pairs.inner_products(i, j)), float(longest[0] ** 2)
    largest = kernel.diagonal(longest).mid[0]
    return lambda i, j: kernel.values(pairs, i, j), float(np.clip(largest, 1e-300, 1e300))
