"""The losses, the penalties and the general objective Ω + C Σ l (G1): Fractions where they are rational."""

from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.numbers import NUMBER, to_float, to_fraction
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import geometry, hard_margin, losses, regularization
from svmref.errors import BadInput, TooLarge
from svmref.textbook.values import data, positive, rational_root, soft_problem, vector

RATIONAL_LOSSES = {"zero_one": losses.zero_one, "hinge": losses.hinge, "squared_hinge": losses.squared_hinge}
LOSSES = {**RATIONAL_LOSSES, "exponential": losses.exponential, "logistic": losses.logistic}
MAX_POWER = 1000


@with_standard_floats
def loss(name: str, z: Any) -> Fraction | float:
    """l(z) for "zero_one", "hinge", "squared_hinge", "exponential" or "logistic" (with the natural log).

    >>> loss("hinge", "1/3"), loss("exponential", -1)
    (Fraction(2, 3), 2.718281828459045)
    """
    return _losses(name, vector([z], "z"))[0]  # type: ignore[no-any-return]


@with_standard_floats
def penalty(name: Any, w: Any) -> Fraction | float:
    """Ω(w): ½‖w‖² for "l2" and ‖w‖₁ for "l1", as in Problem, and Σ |wⱼ|ᵖ for a number p > 0."""
    return _penalty(name, vector(w, "w"))


@with_standard_floats
def objective(
    X: Any,
    y: Any,
    w: Any,
    b: Any,
    C: Any = 1,
    sample_weight: Any = None,
    loss: str = "hinge",
    penalty: Any = "l2",
) -> Fraction | float:
    """Ω(w) + Σ Cᵢ·l(mᵢ). With "zero_one" it is (2), which charges for mᵢ < 1 and not only for errors (E3)."""
    problem = soft_problem(X, y, C, sample_weight)
    normal = vector(w, "w", problem.n_features)
    m = geometry.margins(*data(problem), normal, to_fraction(b, "b"))[problem.active]
    omega = _penalty(penalty, normal)
    row_losses = _losses(loss, m - 1 if loss == "zero_one" else m)
    costs = problem.costs[problem.active]
    if all(isinstance(term, Fraction) for term in (omega, *row_losses)):
        return Fraction(regularization.objective(omega, row_losses, costs))
    rounded = np.array([to_float(term) for term in np.array([*row_losses, omega], dtype=object)])
    with np.errstate(over="ignore"):
        return float(regularization.objective(rounded[-1], rounded[:-1], costs.floats()))


def _losses(name: str, z: Array) -> Array:
    if not isinstance(name, str) or name not in LOSSES:
        raise BadInput(f"the loss is {name!r}; it must be one of {', '.join(map(repr, LOSSES))}")
    if name in RATIONAL_LOSSES:
        return np.array(LOSSES[name](z))
    with np.errstate(over="ignore"):
        values: Array = LOSSES[name](Rationals.of(z).floats()).astype(object)
    if name == "exponential":
        values[z == 0] = Fraction(1)  # the one rational value of either loss at a rational z
    return values


def _penalty(name: Any, w: Array) -> Fraction | float:
    if isinstance(name, str) and not NUMBER.fullmatch(name):
        if name not in ("l2", "l1"):
            raise BadInput(f"the penalty is {name!r}; it must be 'l2', 'l1' or a power p > 0")
        return Fraction((hard_margin.objective if name == "l2" else regularization.l1)(Rationals.of(w)))
    if (p := positive(name, "the power p")) > MAX_POWER:
        raise TooLarge(f"the power p is {float(p):g}; the limit is {MAX_POWER}")
    roots = [rational_root(abs(entry), p.denominator) for entry in w]
    if None not in roots:  # a sum of positive roots is rational only if each of them is
        return Fraction(regularization.lp(np.array(roots, dtype=object), p.numerator))
    with np.errstate(over="ignore"):
        return float(regularization.lp(w.astype(float), float(p)))
