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


class SplitRows:
    """Each row x, in doubles, as head + tail exactly. The head is x cut towards 0, to multiples of `step`."""

    def __init__(self, X: Matrix, step: float) -> None:
        self.whole = x = dense(X.floats) if X.shape[1] <= MAX_DENSE_COLUMNS else X.floats
        self.head = (np.trunc(x / step) if isinstance(x, np.ndarray) else (x / step).trunc()) * step
        self.tail = x - self.head
        self.tail_length = lengths(Matrix.of_doubles(self.tail))
        self.head_square = (self.head * self.head).sum(1)
        self.rest_square = ((self.head + x) * self.tail).sum(1)  # the rest of ‖x‖²


class Tiles:
    """Rows i of X against rows j of Z. Where an entry is not a double, it has been rounded once.

    No row is longer than 2²⁵ steps, unless its length overflows, which makes its radii infinite. So by
    Cauchy-Schwarz each partial sum in the heads' inner products and squared distances is a whole number of
    squared steps, at most 2⁵², and is exact. Only the rest is rounded, and `sizes` bounds Σ|its terms|.
    """

    @np.errstate(all="ignore")
    def __init__(self, X: Matrix, Z: Matrix) -> None:
        self.d = X.shape[1]
        self.rounded = not (X.is_doubles and Z.is_doubles)
        self.x_length, self.z_length = lengths(X), lengths(Z)
        self.longest = max(self.x_length.max(), self.z_length.max())
        step = np.spacing(min(self.longest, 2.0**513)) * 2**28  # a power of two, at least 2⁻⁵²⁴
        self.X, self.Z = SplitRows(X, step), SplitRows(Z, step)
        self.has_tails = abs(self.X.tail).sum() + abs(self.Z.tail).sum() != 0  # small integers have none

    def number(self, value: Fraction) -> Any:
        """A parameter, in a form that combines with the tiles."""
        return value

    def inner_products(self, i: Any, j: Any) -> Any:
        heads, rest = self._inner_products(i, j)
        x, z = self.x_length[i], self.z_length[j]
        sizes = np.c_[x, self.X.tail_length[i]] @ np.c_[self.Z.tail_length[j], z].T
        moved = np.outer(2 * U * x, z) if self.rounded else 0  # x·z, by the rounding of the entries
        return Ball.rounded(heads + rest, (self.d + 1) * U * sizes + moved)

    def squared_distances(self, i: Any, j: Any, scale: float) -> Any:
        """‖x − z‖², with an error that is small beside `scale`, unless the rows are sparse and very long."""
        X, Z = self.X, self.Z
        both_dense = isinstance(X.whole, np.ndarray) and isinstance(Z.whole, np.ndarray)
        if self.longest**2 < 2**18 * scale or not both_dense:  # ‖x‖² − 2x·z + ‖z‖²
            heads, rest = self._inner_products(i, j)
            mid = -2 * heads + X.head_square[i, None] + Z.head_square[j]
            mid += -2 * rest + X.rest_square[i, None] + Z.rest_square[j]
            longest = self.x_length[i].max() + self.z_length[j].max()
            sizes = 2 * longest * (X.tail_length[i].max() + Z.tail_length[j].max())
        else:  # Σ (xₖ − zₖ)², which is slower but cannot cancel
            from scipy.spatial.distance import cdist  # slow to load

            mid = sizes = cdist(X.whole[i], Z.whole[j], "sqeuclidean")
        ball = Ball.rounded(mid, (self.d + 3) * U * sizes)
        if not self.rounded:
            return ball
        moved = np.add.outer(U * self.x_length[i], U * self.z_length[j])  # x − z, by the entries' rounding
        return ball.widened((2 * np.sqrt(abs(mid) + ball.rad) + moved) * moved)

    def _inner_products(self, i: Any, j: Any) -> tuple[Array, Array]:
        """That of the heads, and the rest of x·z."""
        X, Z = self.X, self.Z
        rest = dense(X.head[i] @ Z.tail[j].T + X.tail[i] @ Z.whole[j].T) if self.has_tails else 0
        return dense(X.head[i] @ Z.head[j].T), rest
