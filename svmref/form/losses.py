"""The losses, each with all that the library knows of it. They are functions of the residual z (G5).

The methods run on any arithmetic: floats, exact arrays or balls.
"""

from typing import Any

import numpy as np

from svmref.equations import general, losses, regularization
from svmref.equations.notation import Scalar, Vector


class Loss:
    capped = False  # whether the dual holds α to at most C. It is never below 0
    hard = False  # whether z ≥ 0 is a constraint, with no price for breaking it
    squared = False  # whether it is ξ², for which the optimal α is 2Cξ
    smooth = False  # whether it is made of exp and log, so that the optimum is irrational

    def value(self, z: Vector) -> Vector:
        raise NotImplementedError

    def gain(self, alpha: Vector, C: Vector) -> Scalar:
        """The loss's part of the dual objective: the sum over the terms of the least C·loss(z) + αz."""
        raise NotImplementedError

    def gaps(self, z: Vector, alpha: Vector, mu: Vector, C: Vector) -> Vector:
        """Each term's share of the duality gap, in a form that does not cancel. Not for a smooth loss."""
        raise NotImplementedError

    def derivatives(self, z: Vector, C: Vector) -> tuple[Any, Any]:
        """Of a smooth loss, for the search: α = −C·loss′(z), and the curvature C·loss″(z)."""
        raise NotImplementedError


class Hinge(Loss):
    capped = True

    def value(self, z: Vector) -> Vector:
        return general.slack(z)

    def gain(self, alpha: Vector, C: Vector) -> Scalar:
        return 0

    def gaps(self, z: Vector, alpha: Vector, mu: Vector, C: Vector) -> Vector:
        return general.slack_gaps(z, alpha, mu)


class HardMargin(Hinge):
    """The hinge with an infinite C. C is stored as 0, so P has no loss term, and z ≥ 0 is checked apart."""

    capped = False
    hard = True

    def gaps(self, z: Vector, alpha: Vector, mu: Vector, C: Vector) -> Vector:
        return general.slack_gaps(z, alpha, 0)


class SquaredHinge(Loss):
    squared = True

    def value(self, z: Vector) -> Vector:
        return general.squared_slack(z)

    def gain(self, alpha: Vector, C: Vector) -> Scalar:
        return general.squared_slack_gain(alpha, C)

    def gaps(self, z: Vector, alpha: Vector, mu: Vector, C: Vector) -> Vector:
        return general.squared_slack_gaps(z, alpha, C)


class Logistic(Loss):
    capped = True
    smooth = True

    def value(self, z: Vector) -> Vector:
        return losses.logistic(z)

    def gain(self, alpha: Vector, C: Vector) -> Scalar:
        return regularization.logistic_gain(alpha, C)

    def derivatives(self, z: Vector, C: Vector) -> tuple[Any, Any]:
        alpha = C / (1 + np.exp(z))
        return alpha, alpha / (1 + np.exp(-z))


class Exponential(Loss):
    smooth = True

    def value(self, z: Vector) -> Vector:
        return losses.exponential(z)

    def gain(self, alpha: Vector, C: Vector) -> Scalar:
        return regularization.exponential_gain(alpha, C)

    def derivatives(self, z: Vector, C: Vector) -> tuple[Any, Any]:
        alpha = C * np.exp(-z)
        return alpha, alpha
