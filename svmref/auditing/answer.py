"""What a solver returned, held exactly, and how far rounding to its float type can have moved it."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmref.arithmetic.balls import SAFE, Ball
from svmref.arithmetic.matrix import dense
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import intercepts
from svmref.errors import BadInput
from svmref.inputs import as_array, as_vector
from svmref.models.classification import Problem
from svmref.proof.scores import feature_lengths
from svmref.proof.verdict import Rounding

PRECISIONS = ("float64", "float32")


class NotFinite(Exception):
    """The answer holds NaN or an infinity, which is the solver's failure and not bad input."""

    def __init__(self, name: str, place: str, value: float) -> None:
        super().__init__(f"the solver returned {value} in {name}{place}")
        self.name, self.overflowed = name, bool(np.isinf(value))


class Answer:
    """`w` is the solver's own, or else v(α), or for a kernel the αᵢyᵢ. `b` is None if it is not known.

    `rows` holds the user's number for each row. `printing_error` is how far w may be from what the solver
    meant, because a model file rounds its support vectors.
    """

    def __init__(
        self,
        problem: Problem,
        w: Any,
        b: Any,
        alpha: Any,
        precision: Any,
        rows: Array | None = None,
        printing_error: float = 0,
    ) -> None:
        self.problem, self.precision, self.printing_error = problem, name_of(precision), printing_error
        self.rows = np.arange(problem.n_rows) if rows is None else rows
        if w is None and alpha is None:
            raise BadInput("there is nothing to audit: give w, or alpha, or both")
        if w is not None and problem.kernel is not None:
            raise BadInput("a kernel model has no w to audit: give alpha and b")
        if problem.penalty == "l1" and (w is None or (b is None and problem.intercept != "none")):
            raise BadInput("with the L1 penalty, alpha does not fix the plane: give w and b")
        shapes = {"w": (w, problem.n_features), "b": (b, 1), "alpha": (alpha, problem.n_rows)}
        flat = {name: flatten(part, name, n) for name, (part, n) in shapes.items() if part is not None}
        parts = {name: exactly(values, name) for name, values in flat.items()}
        self._given = {name: parts.get(name) for name in shapes}

        self.alpha, self.has_w = parts.get("alpha"), "w" in parts
        self.w = parts["w"] if self.has_w else self.expansion()
        self.b: Fraction | None = None
        self._b_rounding = 0.0
        if "b" in parts:
            self.b = parts["b"][0]
            self._b_rounding = float(self.rounding(parts["b"])[0])
        elif problem.intercept == "none":
            self.b = Fraction(0)
        elif problem.intercept == "penalized" and self.alpha is not None:
            B = problem.intercept_scaling
            self.b = B * intercepts.expansion(problem.y, self.alpha, B)
            self._b_rounding = float((Ball.of(self.rounding(self.alpha)).sum() * B**2).hi)

    def replace(self, **changes: Any) -> "Answer":
        """The same answer with other parts, or taken as the answer to another `problem`."""
        parts: dict[str, Any] = {"problem": self.problem, **self._given, **changes}
        return Answer(**parts, precision=self.precision, rows=self.rows, printing_error=self.printing_error)

    @property
    def unit_roundoff(self) -> float:
        return float(np.finfo(self.precision).eps) / 2

    @property
    def hint(self) -> Array | None:
        """Where the search for the optimum may start."""
        return None if self.alpha is None else self.alpha.floats()

    def expansion(self) -> Rationals:
        assert self.alpha is not None
        support = self.alpha.support()
        if self.problem.convexity is not None:  # such a matrix gives a norm on the rows that count alone
            support = support[self.problem.active[support]]
        return self.problem.features.expansion(support, self.problem.y[support], self.alpha[support])

    def rounding(self, values: Rationals) -> Array:
        """How far from each value a number can lie that rounds to it."""
        least = float(np.finfo(self.precision).smallest_subnormal)
        return abs(values.floats()) * (self.unit_roundoff * SAFE) + least

    @np.errstate(all="ignore")
    def plane_rounding(self, of_w: bool) -> Rounding:
        """Through the rounding of w itself, or through that of α."""
        return self._rounding_of_w if of_w or self.alpha is None else self._rounding_of_alpha

    @cached_property
    def _rounding_of_w(self) -> Rounding:
        return self._rounding_of_weights(self.rounding(self.w))

    @cached_property
    def _rounding_of_alpha(self) -> Rounding:
        assert self.alpha is not None
        features, each = self.problem.features, self.rounding(self.alpha)
        if features.kernel is None:
            return self._rounding_of_weights((features.X.T @ Ball(0 * each, each)).rad + self.printing_error)
        lengths = feature_lengths(features)
        norm = float((Ball.of(each) @ lengths + self.printing_error).hi)
        f = (lengths * norm + self._b_rounding) * SAFE
        return Rounding(self.unit_roundoff, each, norm, self._b_rounding, f)

    def _rounding_of_weights(self, each: Array) -> Rounding:
        largest = each.max(initial=0) or 1.0  # divided out, so that the squares stay within the doubles
        norm = math.sqrt((Ball.of(each / largest) @ (each / largest)).hi) * largest * SAFE
        f = ((self.problem.X @ Ball(0 * each, each)).rad + self._b_rounding) * SAFE
        return Rounding(self.unit_roundoff, each, norm, self._b_rounding, f)


def name_of(precision: Any) -> str:
    """Of a name, a numpy type or a dtype."""
    if (name := getattr(precision, "__name__", str(precision))) not in PRECISIONS:
        raise BadInput(f"precision is {precision!r}; it must be 'float64' or 'float32'")
    return name


def flatten(values: Any, name: str, length: int) -> Array:
    """One row or one column of `length` numbers, as solvers return them."""
    if isinstance(values, Rationals) and values.shape == (length,):
        return values
    array = as_array(dense(values) if hasattr(values, "toarray") else values, name)
    if array.size != length or array.ndim > 2 or length not in (*array.shape, 1):
        raise BadInput(f"{name} has the shape {array.shape}, and this problem needs {length} numbers in it")
    return array.reshape(length)


def exactly(values: Array, name: str) -> Rationals:
    if not isinstance(values, Rationals) and values.dtype.kind in "fO":
        suspects = np.flatnonzero(~np.isfinite(values)) if values.dtype.kind == "f" else range(len(values))
        for i in suspects:
            if isinstance(values[i], float | np.floating) and not np.isfinite(values[i]):
                raise NotFinite(name, "" if name == "b" else f"[{i}]", float(values[i]))
    return as_vector(values, name, len(values))
