"""Inner products and squared distances between two sets of rows, as balls, a tile at a time."""

from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.balls import SAFE, TINY, Ball, U
from svmref.arithmetic.matrix import Matrix, dense
from svmref.arithmetic.rationals import Array

MAX_DENSE_COLUMNS = 1000  # up to here, dense products are quicker even for sparse rows


def lengths(X: Matrix) -> Array:
    """At least each ‖xᵢ‖."""
    M, d = X.floats, X.shape[1]
    squares = np.einsum("ij,ij->i", M, M) if isinstance(M, np.ndarray) else M.multiply(M).sum(1)
    return np.sqrt(squares + TINY) * (1 + (d + 8) * U) * SAFE


class Tiles:
    """Rows i of X against rows j of Z. Where an entry is not a double, it has been rounded once."""

    @np.errstate(over="ignore")
    def __init__(self, X: Matrix, Z: Matrix) -> None:
        self.d = X.shape[1]
        self.rounded = not (X.is_doubles and Z.is_doubles)
        self.x_length, self.z_length = lengths(X), lengths(Z)
        self.longest = max(self.x_length.max(), self.z_length.max())
        self.X, self.Z = X.floats, Z.floats
        if self.d <= MAX_DENSE_COLUMNS:
            self.X, self.Z = dense(self.X), dense(self.Z)
        self.x_square, self.z_square = (self.X * self.X).sum(1), (self.Z * self.Z).sum(1)

    def number(self, value: Fraction) -> Any:
        """A parameter, in a form that combines with the tiles."""
        return value

    def inner_products(self, i: Any, j: Any) -> Any:
        # By Cauchy-Schwarz, the sizes of a sum's terms come to at most ‖x‖‖z‖.
        rad = np.outer(self.x_length[i] * ((self.d + 3) * U * SAFE), self.z_length[j])
        return Ball(self._inner_products(i, j), rad + TINY)

    def squared_distances(self, i: Any, j: Any, scale: float) -> Any:
        """‖x − z‖², with an error that is small beside `scale`."""
        mid = self._squared_distances(i, j, scale)
        longest = self.x_length[i].max() + self.z_length[j].max()
        if not self._cancels(scale):  # the three sums' terms come to at most (‖x‖ + ‖z‖)²
            return Ball(mid, (self.d + 6) * U * SAFE * longest**2 + TINY)
        rad = mid * ((self.d + 2) * U * SAFE) + TINY  # Σ (xₖ − zₖ)², term by term
        if self.rounded:  # which has moved x − z by at most U·longest
            rad += (2 * np.sqrt(mid + rad) + U * longest) * U * longest * SAFE
        return Ball(mid, rad)

    def _inner_products(self, i: Any, j: Any) -> Array:
        return dense(self.X[i] @ self.Z[j].T)

    def _squared_distances(self, i: Any, j: Any, scale: float) -> Array:
        if self._cancels(scale):
            from scipy.spatial.distance import cdist  # slow to load

            return cdist(self.X[i], self.Z[j], "sqeuclidean")
        total = dense((self.X[i] * -2) @ self.Z[j].T)
        total += self.x_square[i, None]
        total += self.z_square[j]
        return total

    def _cancels(self, scale: float) -> bool:
        """Whether the quick formula ‖x‖² − 2x·z + ‖z‖² loses digits. Sparse rows must use it anyway."""
        both_dense = isinstance(self.X, np.ndarray) and isinstance(self.Z, np.ndarray)
        return both_dense and not self.longest**2 < 4 * scale
