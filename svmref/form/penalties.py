"""The penalties Ω(w), each with all that the library knows of it. In the dual, v is Σ αᵣsᵣxᵣ (G5)."""

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any

from svmref.arithmetic.rationals import Rationals
from svmref.equations import general, regularization
from svmref.equations.notation import Scalar, Vector


class Penalty(ABC):
    """With a kernel, ‖w‖² is not the sum of the coefficients' squares, so it is passed in."""

    quadratic: bool  # if so, the optimal w is unique, and the duality gap bounds the distance to it

    @abstractmethod
    def value(self, w: Vector, squared_norm: Scalar) -> Scalar:
        """Ω(w)."""

    @abstractmethod
    def conjugate(self, squared_norm: Scalar) -> Scalar:
        """Ω*(v), the greatest v·w − Ω(w), for a v at which that is finite."""

    @abstractmethod
    def overshoot(self, v: Rationals) -> Fraction:
        """The least number, 1 or more, by which v must be divided for Ω*(v) to be finite."""

    @abstractmethod
    def is_gradient(self, v: Rationals, w: Rationals) -> bool:
        """Whether v is a gradient or subgradient of Ω at w. This is (6)."""

    @abstractmethod
    def weights_with_gradient(self, v: Fraction) -> tuple[Any, Any]:
        """For a single weight: the least and the greatest at which v is such a gradient."""


class L2(Penalty):
    quadratic = True

    def value(self, w: Vector, squared_norm: Scalar) -> Scalar:
        return general.l2(squared_norm)

    def conjugate(self, squared_norm: Scalar) -> Scalar:
        return general.l2(squared_norm)

    def overshoot(self, v: Rationals) -> Fraction:
        return Fraction(1)

    def is_gradient(self, v: Rationals, w: Rationals) -> bool:
        return not (w - v).any()

    def weights_with_gradient(self, v: Fraction) -> tuple[Any, Any]:
        return v, v


class L1(Penalty):
    quadratic = False

    def value(self, w: Vector, squared_norm: Scalar) -> Scalar:
        return regularization.l1(w)

    def conjugate(self, squared_norm: Scalar) -> Scalar:
        return 0

    def overshoot(self, v: Rationals) -> Fraction:
        return Rationals.join([abs(v), [1]]).max()

    def is_gradient(self, v: Rationals, w: Rationals) -> bool:
        within_limits = (general.l1_room(v).sign() >= 0).all()
        return bool(within_limits) and not general.l1_gaps(w, v).any()

    def weights_with_gradient(self, v: Fraction) -> tuple[Any, Any]:
        least = -math.inf if v == -1 else Fraction(0)
        greatest = math.inf if v == 1 else Fraction(0)
        return least, greatest


PENALTIES: dict[str, Penalty] = {"l2": L2(), "l1": L1()}
