"""The rows' features Φ(x), and how a w among them is held: as weights, or with a kernel as a sum of rows."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import kernels
from svmref.equations.lagrangian import expansion
from svmref.equations.notation import Scalar, Vector
from svmref.errors import OUT_OF_REACH, TooLarge
from svmref.form.kernels import RBF, Kernel

BLOCK = 2**14  # rows that are copied at one time
MAX_GRAM_ROWS = 3200  # for a kernel matrix that we compute exactly and hold whole


class KernelError(NamedTuple):
    """How far a kernel matrix of floats may be from the one that it was rounded from."""

    entry: float = 0  # in any entry
    diagonal: float = 0  # and further on the diagonal, which a repair raises


class Features(ABC):
    X: Matrix
    kernel: Kernel | None = None
    error = KernelError()
    has_design = True  # the RBF kernel has none, as its values are irrational

    @property
    @abstractmethod
    def design(self) -> Matrix:
        """The exact matrix whose product with w gives each training row's score, w·Φ(x)."""

    @abstractmethod
    def for_rows(self, Z: Matrix, w: Rationals) -> tuple[Matrix, Rationals]:
        """A matrix and a vector whose product gives the scores of the rows of Z."""

    @abstractmethod
    def expansion(self, rows: Array, s: Array, alpha: Rationals) -> Rationals:
        """Σ αᵣsᵣΦ(x) over these rows, which may repeat. This is (6)."""

    @abstractmethod
    def inner_products(self, rows: Array) -> Rationals:
        """Φ(xᵢ)·Φ(xⱼ) among these rows."""

    @abstractmethod
    def squared_norm(self, w: Vector, scores: Any = None) -> Scalar:
        """‖w‖², in any arithmetic if the training rows' scores are given in it."""

    def is_zero(self, w: Rationals) -> bool:
        return bool(self.squared_norm(w) == 0)


class Explicit(Features):
    """Φ(x) = x, and w has a weight for each column."""

    def __init__(self, X: Matrix) -> None:
        self.X = X

    @property
    def design(self) -> Matrix:
        return self.X

    def for_rows(self, Z: Matrix, w: Rationals) -> tuple[Matrix, Rationals]:
        return Z, w

    def expansion(self, rows: Array, s: Array, alpha: Rationals) -> Rationals:
        if len(rows) == 0:
            return Rationals.zeros(self.X.shape[1])
        if len(rows) > BLOCK:  # by halves, so that a large X is never copied whole
            halves = slice(len(rows) // 2), slice(len(rows) // 2, None)
            first, second = (self.expansion(rows[half], s[half], alpha[half]) for half in halves)
            return first + second
        return Rationals.of(expansion(self.X[rows], s, alpha))

    def inner_products(self, rows: Array) -> Rationals:
        chosen = self.X[rows]
        return Rationals.of(kernels.linear(chosen, chosen))

    def squared_norm(self, w: Vector, scores: Any = None) -> Scalar:
        return w @ w


class Implicit(Features):
    """Only Φ(x)·Φ(z) = K(x, z) is known. w is Σ βᵢΦ(xᵢ), and is held as β, with an entry for each row.

    Unless the kernel is always convex, `gram` is its matrix, proven positive semidefinite on the rows in use.
    """

    kernel: Kernel

    def __init__(
        self, X: Matrix, kernel: Kernel, gram: Matrix | None = None, error: KernelError = Features.error
    ) -> None:
        assert kernel.always_convex or gram is not None
        self.X, self.kernel, self._gram, self.error = X, kernel, gram, error
        self.has_design = kernel.rational or gram is not None

    @cached_property
    def design(self) -> Matrix:
        if self._gram is not None:
            return self._gram
        if len(self.X) > MAX_GRAM_ROWS:
            raise TooLarge(OUT_OF_REACH.format(f"it has a kernel and more than {MAX_GRAM_ROWS:,} rows"))
        return self.kernel.matrix(self.X, self.X)

    def for_rows(self, Z: Matrix, w: Rationals) -> tuple[Matrix, Rationals]:
        used = np.union1d(w.support(), [0])  # never empty
        return self.kernel.matrix(Z, self.X, used), w[used]

    def expansion(self, rows: Array, s: Array, alpha: Rationals) -> Rationals:
        return (alpha * s).totals(rows, len(self.X))

    def inner_products(self, rows: Array) -> Rationals:
        return self.design[rows].columns(rows).rationals()

    def squared_norm(self, w: Vector, scores: Any = None) -> Scalar:
        return kernels.squared_norm(self.design, w) if scores is None else w @ scores

    def is_zero(self, w: Rationals) -> bool:
        if not isinstance(self.kernel, RBF):
            return super().is_zero(w)
        used = np.union1d(w.support(), [0])
        return not (self.kernel.same_features(self.X[used]) @ w[used]).any()
