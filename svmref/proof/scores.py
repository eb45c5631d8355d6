"""The scores w·Φ(x) of many rows, and the lengths ‖Φ(x)‖, with every rounding accounted for."""

from typing import Any

import numpy as np

import svmref.arithmetic.elementary  # noqa: F401  (it teaches balls exp and log)
from svmref.arithmetic.balls import SAFE, Ball
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.precise import Precise
from svmref.arithmetic.rationals import Array, Rationals
from svmref.arithmetic.tiles import Tiles, lengths
from svmref.form.features import Features
from svmref.form.kernels import ALL, ExactPairs, Kernel

TILE_ROWS, TILE_COLUMNS = 256, 256  # so that a tile fits the processor's cache


def scores(features: Features, w: Rationals, Z: Matrix | None = None) -> Ball:
    """In doubles, for the rows of Z or the training rows."""
    kernel = features.kernel
    if kernel is not None and kernel.is_formula:
        return _by_tiles(kernel, features.X, w, features.X if Z is None else Z)
    matrix, vector = (features.design, w) if Z is None else features.for_rows(Z, w)
    return Ball.of(matrix @ Ball.of(vector))


def _by_tiles(kernel: Kernel, X: Matrix, w: Rationals, Z: Matrix) -> Ball:
    """The kernel matrix is never held whole."""
    used = w.support() if w.any() else [0]  # never empty
    tiles, beta = Tiles(Z, X[used]), Ball.of(w[used])
    count = 1 + (len(used) - 1) // TILE_COLUMNS
    mid, rad = np.zeros(len(Z)), np.zeros(len(Z))
    for i in range(0, len(Z), TILE_ROWS):
        rows = slice(i, i + TILE_ROWS)
        total = Ball.of(mid[rows])
        for j in range(count):
            columns = slice(j, None, count)  # dealt in turn, so that a tile has both signs and a small sum
            total += kernel.values(tiles, rows, columns) @ beta[columns]
        mid[rows], rad[rows] = total.mid, total.rad
    return Ball(mid, rad)


class PrecisePairs(ExactPairs):
    """The exact distances as Arb's balls, on which exp is defined."""

    def squared_distances(self, i: Any, j: Any, scale: float = 1) -> Any:
        return Precise.of(super().squared_distances(i, j))


def precise_scores(features: Features, w: Rationals, Z: Matrix | None = None, rows: Any = ALL) -> Precise:
    """The same for some of the rows, at the precision in force, for when the terms of the sums cancel."""
    if features.kernel is not None and features.kernel.is_formula:
        used = np.union1d(w.support(), [0])  # never empty
        pairs = PrecisePairs(features.X if Z is None else Z, features.X)
        return Precise.of(features.kernel.values(pairs, rows, used) @ w[used])
    matrix, vector = (features.design, w) if Z is None else features.for_rows(Z, w)
    return Precise.of(matrix[rows] @ vector)


@np.errstate(all="ignore")
def feature_lengths(features: Features) -> Array:
    """At least each row's ‖Φ(x)‖. An error of r in w moves its score by at most r times that."""
    kernel = features.kernel
    if kernel is None:
        return lengths(features.X)
    if kernel.is_formula:
        diagonal = kernel.diagonal(lengths(features.X))
    else:
        diagonal = Ball.rounded(abs(features.design.floats.diagonal()), 0)
    return diagonal.sqrt().hi * SAFE
