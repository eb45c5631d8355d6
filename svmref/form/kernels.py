"""The kernels, each with all that the library knows of it. Their parameters are exact, like every number."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import to_fraction
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import kernels
from svmref.errors import BadInput

MAX_DEGREE = 32
ALL = slice(None)


class ExactPairs:
    """What a kernel is a function of, for rows i of X and rows j of Z. `Tiles` gives the same as balls."""

    def __init__(self, X: Matrix, Z: Matrix) -> None:
        self.X, self.Z = X, Z

    def number(self, value: Fraction) -> Any:
        return value

    def inner_products(self, i: Any, j: Any) -> Any:
        return kernels.linear(self.X[i], self.Z[j])

    def squared_distances(self, i: Any, j: Any, scale: float = 1) -> Any:
        X, Z = self.X[i], self.Z[j]
        return _squared_lengths(X)[:, None] - 2 * kernels.linear(X, Z) + _squared_lengths(Z)


def _squared_lengths(X: Matrix) -> Rationals:
    """From products of a few rows at a time, which keep a sparse X sparse."""
    blocks = [X[i : i + 16] for i in range(0, len(X), 16)]
    return Rationals.join([kernels.linear(block, block)[np.diag_indices(len(block))] for block in blocks])


@dataclass(frozen=True)
class Kernel:
    """Either a formula, which has `values` and `diagonal`, or a matrix that is held whole."""

    name: ClassVar[str]
    is_formula: ClassVar[bool]
    rational: ClassVar[bool]  # whether its values are fractions
    error: ClassVar[Fraction] = Fraction(0)  # in an entry of `matrix`

    @with_standard_floats
    def __post_init__(self) -> None:
        for name in vars(self).keys() & {"gamma", "coef0"}:
            object.__setattr__(self, name, to_fraction(getattr(self, name), name))
        if (gamma := getattr(self, "gamma", 0)) < 0:
            raise BadInput(f"gamma is {float(gamma):g}; it must not be negative")

    @classmethod
    def parameters(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @property
    def always_convex(self) -> bool:
        """Whether its matrix is positive semidefinite whatever the data."""
        return False

    def values(self, pairs: Any, i: Any, j: Any) -> Any:
        """K(xᵢ, zⱼ), in the arithmetic of `pairs`."""
        raise NotImplementedError

    def diagonal(self, lengths: Array) -> Ball:
        """At least K(x, x), for rows x of at most these lengths."""
        raise NotImplementedError

    def matrix(self, X: Matrix, Z: Matrix, j: Any = ALL) -> Matrix:
        """K(x, zⱼ) for each row x of X, where Z holds the training rows."""
        return Matrix.of_rationals(self.values(ExactPairs(X, Z), ALL, j))


@dataclass(frozen=True)
class Polynomial(Kernel):
    """K(x, z) = (gamma·x·z + coef0)^degree."""

    degree: int = 3
    gamma: Any = 1
    coef0: Any = 0

    name = "polynomial"
    is_formula = True
    rational = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.degree not in range(MAX_DEGREE + 1):
            raise BadInput(f"degree is {self.degree!r}; it must be a whole number from 0 to {MAX_DEGREE}")
        object.__setattr__(self, "degree", int(self.degree))

    @property
    def always_convex(self) -> bool:
        return bool(self.coef0 >= 0)  # by Schur's product theorem

    def values(self, pairs: Any, i: Any, j: Any) -> Any:
        gamma, coef0 = pairs.number(self.gamma), pairs.number(self.coef0)
        return kernels.polynomial(pairs.inner_products(i, j), self.degree, gamma, coef0)

    def diagonal(self, lengths: Array) -> Ball:
        return Ball.of(kernels.polynomial(Ball.of(lengths) ** 2, self.degree, self.gamma, abs(self.coef0)))


@dataclass(frozen=True)
class RBF(Kernel):
    """K(x, z) = exp(−gamma·‖x − z‖²)."""

    gamma: Any = 1

    name = "rbf"
    is_formula = True
    rational = False

    @property
    def always_convex(self) -> bool:
        return True

    def values(self, pairs: Any, i: Any, j: Any) -> Any:
        scale = 1 / max(float(self.gamma), 1e-300)  # the squared distance at which K is 1/e
        return kernels.rbf(pairs.squared_distances(i, j, scale), pairs.number(self.gamma))

    def diagonal(self, lengths: Array) -> Ball:
        return Ball.of(np.ones(len(lengths)))

    def same_features(self, X: Matrix) -> Array:
        """Which pairs of rows have K = 1. Apart from those, the rows' features are linearly independent."""
        return (self.gamma * ExactPairs(X, X).squared_distances(ALL, ALL)).sign() == 0


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """K(x, z) = tanh(gamma·x·z + coef0), which is seldom positive semidefinite."""

    gamma: Any = 1
    coef0: Any = 0

    name = "sigmoid"
    is_formula = False  # it is taken in doubles, and repaired like any rounded matrix
    rational = False
    error = Fraction(1, 2**49)  # if numpy's tanh is within 8 ulps

    def matrix(self, X: Matrix, Z: Matrix, j: Any = ALL) -> Matrix:
        argument = self.gamma * kernels.linear(X, Z[j]) + self.coef0
        return Matrix.of_doubles(np.tanh(argument.floats()))


@dataclass(frozen=True)
class Precomputed(Kernel):
    """X is the kernel matrix itself: its row i holds K(xᵢ, xⱼ) for every training row j."""

    name = "precomputed"
    is_formula = False
    rational = True

    def matrix(self, X: Matrix, Z: Matrix, j: Any = ALL) -> Matrix:
        return X if j is ALL else X.columns(j)


# By name. A problem with the linear kernel has None for its kernel.
KERNELS: dict[str, type[Kernel] | None] = {"linear": None}
KERNELS |= {kind.name: kind for kind in (Polynomial, RBF, Sigmoid, Precomputed)}


def kernel_name(kernel: Kernel | None) -> str:
    return "linear" if kernel is None else kernel.name


def parameters_of(name: str) -> list[str]:
    kind = KERNELS[name]
    return [] if kind is None else kind.parameters()


def named_kernel(name: str, parameters: Mapping[str, Any]) -> Kernel | None:
    """The kernel of that name, with those of the parameters that it takes."""
    kind = KERNELS[name]
    if kind is None:
        return None
    return kind(**{key: parameters[key] for key in kind.parameters() if key in parameters})
