"""Users' values as plain arrays of Fractions, and exact roots."""

from fractions import Fraction
from typing import Any

import numpy as np
from sympy import integer_nthroot

from svmref.arithmetic.numbers import to_fraction
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import BadInput, TooLarge
from svmref.inputs import as_matrix
from svmref.models.classification import Problem

MAX_ENTRIES = 10**6  # of a table, since each is held as a Fraction


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise TooLarge(f"there are {count:,} {what}; the limit is {most:,}")


def table(X: Any, name: str = "X") -> Array:
    matrix = as_matrix(X, name)
    limit(matrix.shape[0] * matrix.shape[1], MAX_ENTRIES, f"entries in {name}")
    return matrix.rationals().fractions()


def vector(values: Any, name: str, length: int | None = None) -> Array:
    array = np.array(values, dtype=object)
    if array.ndim != 1 or length not in (None, len(array)):
        wanted = "numbers" if length is None else f"length {length}"
        raise BadInput(f"{name} must be a flat sequence of {wanted}, but its shape is {array.shape}")
    return np.array([to_fraction(value, f"{name}[{i}]") for i, value in enumerate(array)], dtype=object)


def positive(value: Any, name: str) -> Fraction:
    if (number := to_fraction(value, name)) <= 0:
        raise BadInput(f"{name} is {float(number):g}; it must be positive")
    return number


def data(problem: Problem) -> tuple[Array, Array]:
    """X, and y as ±1."""
    return table(problem.X), Rationals.of(problem.y).fractions()


def soft_problem(X: Any, y: Any, C: Any, sample_weight: Any = None) -> Problem:
    """A problem whose C is finite."""
    return Problem(X, y, positive(C, "C"), sample_weight)


def rational_root(x: Fraction, n: int) -> Fraction | None:
    """The n-th root of x ≥ 0, if it is rational."""
    top, top_exact = integer_nthroot(x.numerator, n)
    bottom, bottom_exact = integer_nthroot(x.denominator, n)
    return Fraction(int(top), int(bottom)) if top_exact and bottom_exact else None
