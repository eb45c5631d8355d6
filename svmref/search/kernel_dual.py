"""The dual of a kernel FloatForm, at a feasible point that can move. Its matrix is never held whole (D12)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import daxpy

from svmref.arithmetic.rationals import Array
from svmref.search.float_form import FloatForm

CACHE_ENTRIES = 2**25  # 256 MB
STRIP = 32  # rows of the matrix that are computed together


class Block(NamedTuple):
    """Some of the β, with the others held: maximise g·δ − ½δᵀHδ for low ≤ β + δ ≤ high and Eᵀδ = 0."""

    H: Array
    g: Array
    beta: Array
    low: Array
    high: Array
    E: Array


class KernelDual:
    """In terms of β = αs: maximise linear·β − ½βᵀHβ, for low ≤ β ≤ high and Eᵀβ = e.

    H is the kernel matrix, plus the softness on its diagonal, plus GGᵀ, which is what eliminating the
    penalised u leaves. There is an equality for each free u. `g` is the gradient, as in `plain.py`.
    """

    def __init__(self, floats: FloatForm) -> None:
        self.floats, self.kernel, self.n = floats, floats.Q, floats.n_terms
        s = self.kernel.s
        self.low, self.high = np.minimum(s * floats.caps, 0), np.maximum(s * floats.caps, 0)
        self.is_free = floats.ridge == 0
        self.root = np.sqrt(floats.ridge[~self.is_free])
        self.E, self.e = s[:, None] * floats.M[:, self.is_free], -floats.linear[self.is_free]
        self.G = s[:, None] * floats.M[:, ~self.is_free] / self.root
        self.offset = floats.linear[~self.is_free] / self.root

        # Rows with the same row of E are a group. Moving β from one of them to another keeps the equalities.
        keys = self.E @ 3.0 ** np.arange(self.E.shape[1])
        self.groups = [keys == key for key in np.unique(keys)]
        self.group_rows = self.E[[group.argmax() for group in self.groups]]

        self.beta = np.zeros(self.n)
        self.g = s * floats.target - self.G @ self.offset
        capacity = min(self.n, max(CACHE_ENTRIES // self.n, 4 * STRIP))
        self._cache = np.empty((capacity, self.n))
        self._slots: dict[int, int] = {}  # of the cached rows, the least recently used first
        self.cached = np.zeros(self.n, dtype=bool)

    @cached_property
    def diagonal(self) -> Array:
        strips = [slice(i, i + 2 * STRIP) for i in range(0, self.n, 2 * STRIP)]
        entries = np.concatenate([self._entries(strip, strip).diagonal() for strip in strips])
        return entries * self.kernel.factor + self.floats.softness

    def row(self, i: int) -> Array:
        """Row i of H, which must be cached."""
        self._slots[i] = slot = self._slots.pop(i)
        return self._cache[slot]

    def fetch(self, rows: Array) -> None:
        """Cache these rows, at most STRIP of them."""
        for i in rows[self.cached[rows]].tolist():
            self.row(i)  # so that the others do not push it out
        rows = rows[~self.cached[rows]]
        for i, values in zip(rows.tolist(), self._entries(rows, slice(None)), strict=True):
            slot = len(self._slots)
            if slot == len(self._cache):
                oldest = next(iter(self._slots))
                slot = self._slots.pop(oldest)
                self.cached[oldest] = False
            np.multiply(values, self.kernel.factor, out=self._cache[slot])
            self._cache[slot, i] += self.floats.softness[i]
            self._slots[i] = slot
        self.cached[rows] = True

    def _entries(self, rows: Array | slice, columns: Array | slice) -> Array:
        """Of H over the kernel's factor, without the softness."""
        K = self.kernel.entries(rows, columns)
        if self.G.shape[1]:
            K = K + self.G[rows] @ (self.G[columns].T / self.kernel.factor)
        return K

    def block(self, rows: Array, g: Array) -> Block:
        H = np.empty((len(rows), len(rows)))
        cached = self.cached[rows]
        for k in np.flatnonzero(cached).tolist():
            self._cache[self._slots[rows[k]]].take(rows, out=H[k], mode="clip")
        others = np.flatnonzero(~cached)
        for start in range(0, len(others), 4 * STRIP):
            some = others[start : start + 4 * STRIP]
            H[some] = self._entries(rows[some], rows) * self.kernel.factor
        H[others, others] += self.floats.softness[rows[others]]
        return Block(H, g[rows], self.beta[rows], self.low[rows], self.high[rows], self.E[rows])

    def move(self, rows: Array, values: Array) -> None:
        """Set those β."""
        change = np.zeros(self.n)
        change[rows] = values - self.beta[rows]
        self.beta[rows] = values
        moved = np.flatnonzero(change)
        moved = moved[np.argsort(~self.cached[moved], kind="stable")]  # before new rows push them out
        for start in range(0, len(moved), STRIP):
            some = moved[start : start + STRIP]
            if not self.cached[some].all():
                self.fetch(some)
            for i in some.tolist():
                daxpy(self.row(i), self.g, a=-change[i])

    def start_at(self, alpha: Array) -> None:
        """Move to a feasible point near α. The rows that are furthest inside their bounds give way first."""
        caps = self.floats.caps
        alpha = np.where(alpha > caps * (1 - 1e-6), caps, np.fmax(alpha, 0))  # a float32 C has been rounded
        beta = alpha * self.kernel.s
        if len(self.e):
            shortfalls = np.linalg.lstsq(self.group_rows.T, self.e - beta @ self.E)[0]
            order = np.argsort(-np.minimum(alpha, caps - alpha), kind="stable")
            for group, shortfall in zip(self.groups, shortfalls, strict=True):
                rows = order[group[order]]
                room = (self.high - beta if shortfall > 0 else beta - self.low)[rows]
                beta[rows] += np.sign(shortfall) * (abs(shortfall) - (room.cumsum() - room)).clip(0, room)
        self.move(np.arange(self.n), beta.clip(self.low, self.high))

    def free_rows(self) -> Array:
        return np.flatnonzero((self.beta > self.low) & (self.beta < self.high))

    def excess(self) -> Array:
        """g less what the free u explain. At the optimum it is 0 in the free rows."""
        return self.g - self.E @ self.free_u()

    def free_u(self) -> Array:
        """Those that best meet KKT: each group's mean g over its free rows, or else over its two limits."""
        if not len(self.e):
            return self.e
        levels = np.zeros(len(self.groups))
        for k, group in enumerate(self.groups):
            can_rise = group & (self.beta < self.high)
            can_fall = group & (self.beta > self.low)
            g = self.g[can_rise & can_fall]
            if not len(g):
                g = np.array([self.g[can_rise].max(initial=-np.inf), self.g[can_fall].min(initial=np.inf)])
                g = g[np.isfinite(g)]
            levels[k] = g.sum() / max(len(g), 1)
        return levels if len(self.e) == 1 else np.linalg.lstsq(self.group_rows, levels)[0]

    def theta(self) -> Array:
        theta = np.zeros(len(self.is_free))
        theta[self.is_free] = self.free_u()
        theta[~self.is_free] = (self.beta @ self.G + self.offset) / self.root
        return theta


def greatest(values: Array, count: int, above: float) -> Array:
    """The indices of that many of the greatest values, or of all that are above the limit."""
    indices = np.flatnonzero(values > above)
    if len(indices) > count:
        indices = indices[np.argpartition(-values[indices], count)[:count]]
    return indices
