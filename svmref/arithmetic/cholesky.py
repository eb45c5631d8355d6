"""Cholesky factors that prove a matrix positive definite.

Each is the factor of the matrix with its diagonal lowered a little. What was taken off comes back in the
residual R = A − LLᵀ, whose diagonal is then n − 1 times larger than any other entry, so R ⪰ 0 by Gershgorin.
The diagonal of A must lie between ½ and 2. It may be a little higher if A is itself made of doubles, and so
has not been rounded: `in_doubles` tests the sizes that the rest of its argument needs.
"""

import math

import numpy as np

from svmref.arithmetic.balls import U
from svmref.arithmetic.rationals import Array, Rationals


def shift(n: int) -> float:
    """How far the diagonal is lowered in floating point. The least eigenvalue must exceed it."""
    return 32 * n * U


def in_doubles(A: Array) -> Array | None:
    """A factor for every symmetric matrix whose entries round to those of A, or None. For n up to 2¹⁴.

    LAPACK is not trusted; the residual is. Split L = H + T, with H on a grid of 2⁻²⁴. The rows of L have
    norms below 2, so each partial sum in HHᵀ is a multiple of 2⁻⁴⁸ below 8, and is exact. The other two
    products err by at most nU · 2 · 2⁻²⁵√n ≤ U/8 each. Rounding A cost at most U, and the subtractions,
    whose results are below 2⁻¹⁴, cost far less. So R is known to within 2U.
    """
    n = len(A)
    try:
        L = _on_grid(np.linalg.cholesky(A - shift(n) * np.eye(n)), 60)
    except np.linalg.LinAlgError:
        return None
    H = _on_grid(L, 24)
    T = L - H
    R = (A - H @ H.T) - (H @ T.T + T @ L.T)
    diagonal = R.diagonal().copy()
    np.fill_diagonal(R, 0)
    in_range = n <= 2**14 and np.all((L * L).sum(1) < 3) and np.all(diagonal < 2**-20)
    dominant = np.all(diagonal - 2 * U >= n * (abs(R).max(initial=0) + 2 * U))
    return L if in_range and dominant else None


def in_integers(A: Rationals, bits: int) -> Rationals:
    """A factor with that many bits after the point. Failing that, a vector v with vᵀAv nearly 0 or below.

    Rounding Lᵢⱼ down leaves 0 ≤ Rᵢⱼ ≤ 2/2^bits, and rounding Lⱼⱼ down only adds to Rⱼⱼ.
    """
    n = len(A)
    L = np.zeros((n, n), dtype=object)
    for j in range(n):
        column = (A.num[j:, j] << 2 * bits) // A.den - L[j:, :j] @ L[j, :j]
        pivot = column[0] - (2 * n << bits)
        if pivot <= 0:
            v = np.zeros(n, dtype=object)
            v[j] = 1 << bits
            for i in reversed(range(j)):  # Lᵀv = 0 in the columns that are finished
                v[i] = -(L[i + 1 : j + 1, i] @ v[i + 1 : j + 1]) // L[i, i]
            return Rationals(v, 1 << bits)
        L[j, j] = math.isqrt(pivot)
        L[j + 1 :, j] = column[1:] // L[j, j]
    return Rationals(L, 1 << bits)


def _on_grid(L: Array, bits: int) -> Array:
    return np.asarray(np.rint(L * 2.0**bits) / 2.0**bits)
