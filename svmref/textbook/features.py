"""Curved boundaries from a feature map (H11), and the maps whose inner products are polynomial kernels."""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from sympy.solvers.diophantine.diophantine import sum_of_four_squares

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.rationals import Array
from svmref.errors import BadInput
from svmref.form.kernels import Polynomial
from svmref.models.classification import Problem
from svmref.solver import solve
from svmref.textbook.values import MAX_ENTRIES, limit, table


@with_standard_floats
def polynomial_features(X: Any, degree: int, gamma: Any = 1, coef0: Any = 1) -> Array:
    """Φ(x) for each row, in Fractions, with Φ(x)·Φ(z) = (gamma·x·z + coef0)^degree exactly.

    By the multinomial theorem the kernel is Σ weight × monomial(x) × monomial(z). The usual map scales each
    monomial by √weight. To stay rational, this one writes the weight as a sum of at most four squares and
    gives the monomial a column for each: √2·x₁x₂ becomes x₁x₂ twice.
    """
    rows = table(X)
    kernel = Polynomial(degree, gamma, coef0)
    if kernel.coef0 < 0:
        raise BadInput(f"coef0 is {float(kernel.coef0):g}; a negative one has no feature map in general")
    N, d = rows.shape
    degree = kernel.degree
    limit(N * math.comb(d + degree, degree), MAX_ENTRIES, "monomials in all the rows together")
    factors = np.column_stack([np.full(N, Fraction(1)), rows])  # factor 0 is the constant
    columns = []
    for monomial in combinations_with_replacement(range(d + 1), degree):
        powers = Counter(monomial)
        orderings = math.factorial(degree) // math.prod(map(math.factorial, powers.values()))
        constants = powers[0]
        values = factors[:, (0, *monomial)].prod(axis=1)
        weight = orderings * kernel.coef0**constants * kernel.gamma ** (degree - constants)
        columns += [root * values for root in _square_parts(weight)]
    return np.array(columns, dtype=object).reshape(-1, N).T


def quadratic_features(X: Any) -> Array:
    """Φ(x) with Φ(x)·Φ(z) = (x·z + 1)².

    >>> quadratic_features([[3]]).astype(int).tolist()
    [[1, 3, 3, 9]]
    """
    return polynomial_features(X, 2)


@lru_cache
def _square_parts(weight: Fraction) -> list[Fraction]:
    """Fractions, none of them zero, whose squares sum to `weight`."""
    top, bottom = weight.as_integer_ratio()
    return [Fraction(int(root), bottom) for root in sum_of_four_squares(top * bottom) if root]


class FeatureSVM:
    """A linear SVM trained on z = Φ(x). Φ takes a table of Fractions, and `options` go to Problem."""

    def __init__(self, feature_map: Callable[[Array], Any], X: Any, y: Any, **options: Any) -> None:
        rows = table(X)
        self.feature_map = feature_map
        self.n_features = rows.shape[1]
        self.solution = solve(Problem(feature_map(rows), y, **options))  # its w has one entry for each z

    def decision_function(self, X: Any) -> Array:
        return self.solution.decision_function(self._mapped(X))

    def predict(self, X: Any) -> Array:
        return self.solution.predict(self._mapped(X))

    @with_standard_floats
    def _mapped(self, X: Any) -> Any:
        rows = table(X)
        if rows.shape[1] != self.n_features:
            raise BadInput(f"X has {rows.shape[1]} features, and the training rows had {self.n_features}")
        return self.feature_map(rows)
