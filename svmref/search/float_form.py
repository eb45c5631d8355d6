"""The form as the floating-point methods see it, and the matrix work that they share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from svmref.arithmetic.matrix import dense
from svmref.arithmetic.rationals import Array

MAX_ORDER = 1500  # of a matrix that is worth forming and factoring at every step


class SignedKernel(NamedTuple):
    """Qᵢⱼ = factor·sᵢsⱼKᵢⱼ, which is computed a block at a time and never held whole (D12)."""

    entries: Callable[[Any, Any], Array]  # (rows, columns) ↦ that block of K
    s: Array
    factor: float

    def block(self, rows: Array) -> Array:
        Q, signs = np.empty((len(rows), len(rows))), self.factor * self.s[rows]
        for i in range(0, len(rows), 128):  # strips that fit the cache, each with its mirror image
            some, rest = slice(i, i + 128), slice(i, None)
            strip = self.entries(rows[some], rows[rest]) * np.outer(self.s[rows[some]], signs[rest])
            Q[some, rest], Q[rest, some] = strip, strip.T
        return Q

    def times(self, alpha: Array) -> Array:
        (rows,), total = alpha.nonzero(), np.zeros(len(alpha))
        for i in range(0, len(rows), 256):
            some = rows[i : i + 256]
            for j in range(0, len(alpha), 512):  # tiles that fit the cache
                total[j : j + 512] += (alpha[some] * self.s[some]) @ self.entries(some, slice(j, j + 512))
        return total * self.s * self.factor


@dataclass
class FloatForm:
    """Minimise ½ Σ ridgeⱼθⱼ² − linear·θ + ½αᵀQα + Σ lossᵢ(zᵢ), where z = Mθ + Qα − target and θ is (w, u).

    A loss is known by αᵢ = −lossᵢ′, which rises from 0 as zᵢ goes below 0, at the rate 1/softnessᵢ, until it
    meets capᵢ. So the hinge has no softness, and the squared hinge has a cap that it never meets.
    The L1 penalty on θⱼ is a hinge on one more row. Those rows come after the `n_terms` of the form.
    """

    M: Any  # dense or sparse
    ridge: Array
    linear: Array
    target: Array
    caps: Array
    softness: Array
    n_terms: int
    Q: Any = None  # an array, or a SignedKernel
    tolerance: float = 1e-13  # of the duality gap, over Σα, at which an interior-point method stops

    @property
    def has_l1_rows(self) -> bool:
        return self.n_terms < len(self.caps)

    def restrict(self, rows: Array, alpha: Array) -> "FloatForm":
        """The problem in `rows` alone, with the other rows' α held. Q is left to the caller."""
        held = alpha.copy()
        held[rows] = 0
        return FloatForm(
            self.M[rows],
            self.ridge,
            self.linear + held @ self.M,
            self.target[rows],
            self.caps[rows],
            self.softness[rows],
            n_terms=int((rows < self.n_terms).sum()),
            tolerance=self.tolerance,
        )

    def in_dual_form(self) -> "FloatForm":
        """The same problem with the penalised θⱼ eliminated: for when there are more of them than rows."""
        free = self.ridge == 0
        inverse = np.divide(1, self.ridge, out=np.zeros_like(self.ridge), where=~free)
        return replace(
            self,
            M=dense(self.M[:, np.flatnonzero(free)]),
            ridge=self.ridge[free],
            linear=self.linear[free],
            target=self.target - self.M @ (inverse * self.linear),
            Q=gram(self.M.T, inverse),
        )


class Estimate(NamedTuple):
    """A near-optimum of a FloatForm. α is exactly 0 or its cap wherever it seems to belong there."""

    theta: Array
    alpha: Array
    converged: bool


def gram(M: Any, weights: Array, rows: Array | None = None) -> Array:
    """Σ weightᵢ·MᵢMᵢᵀ, over all the rows of M or over `rows`."""
    n, k = len(weights), M.shape[1]
    if hasattr(M, "nnz") and 16 * M.nnz < M.shape[0] * k:
        M = M.tocsr() if rows is None else M[rows]
        scaled = type(M)((M.data * weights.repeat(np.diff(M.indptr)), M.indices, M.indptr), shape=M.shape)
        return dense(M.T.tocsr() @ scaled)
    step = max(2**18 // (k + 1), k)
    if n > step:  # blocks that fit the cache
        rows = np.arange(n) if rows is None else rows
        return sum(gram(M, weights[i : i + step], rows[i : i + step]) for i in range(0, n, step))
    block = dense(M if rows is None else M[rows])
    if n * k * k < 2**20:
        return (block.T * weights) @ block
    block = block * np.sqrt(abs(weights))[:, None]
    if weights.min() >= 0:
        return block.T @ block  # numpy sees the symmetry, and does half the work
    added, taken = block[weights > 0], block[weights < 0]
    return added.T @ added - taken.T @ taken


def factor(H: Array) -> Callable[[Array], Array]:
    """A solver for the positive semidefinite H, whose diagonal is raised if rounding makes that necessary."""
    if len(H) == 0:
        return lambda right: right
    factored, failed = dpotrf(H.T, 1, 0)  # H.T is in LAPACK's order
    for shift in (1e-14, 1e-11, 1e-8, 1e-4):
        if not failed:
            break
        np.fill_diagonal(H, H.diagonal() * (1 + shift) + 1e-300)
        factored, failed = dpotrf(H.T, 1, 0)
    return lambda right: dpotrs(factored, right, 1)[0]
