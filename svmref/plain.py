"""The notes end at the dual (9). This solves it by an active-set method, in plain fractions.

Maximise  D(α) = Σ αᵢ − ½‖Σ αᵢyᵢxᵢ‖²  subject to (7), Σ αᵢyᵢ = 0, and 0 ≤ αᵢ ≤ C.
All turns on gᵢ = yᵢ − w·xᵢ. The margin has mᵢ − 1 = yᵢ(b − gᵢ), so b = gᵢ puts row i on its boundary.
It is also a slope: ∂D/∂(αᵢyᵢ) = gᵢ. Numbers such as (9) are those of docs/mathematics.md.

>>> solve([[0], [1], [4]], [-1, -1, 1], C=1).w
[Fraction(2, 3)]
"""

import math
import sys
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from svmref.equations import dual, geometry, kkt, lagrangian, losses
from svmref.equations.notation import Matrix, Scalar, Vector


class PlainSolution(NamedTuple):
    w: list[Fraction]
    b: Fraction
    alpha: list[Fraction]
    objective: Fraction


def solve(X: Any, y: Any, C: Any = 1) -> PlainSolution:
    """The exact optimum, for some dozens of rows X with labels y of ±1. C = math.inf is the hard margin."""
    X, y, C = read(X, y, C)
    alpha = y * 0  # zeros, as Fractions
    # Between rounds, the free rows (0 < αᵢ < C) share the same g, so no change in their α alone raises D.
    # Each round raises D, so no choice of which αᵢ are 0, free or C comes twice. Hence the loop ends.
    while True:
        w = lagrangian.expansion(X, y, alpha)  # (6)
        g = kkt.boundary_intercepts(X, y, w)

        # By (10), αᵢ < C needs mᵢ ≥ 1, and αᵢ > 0 needs mᵢ ≤ 1. In terms of b (S12), that is
        # b ≥ gᵢ in each row whose αᵢyᵢ can rise, and b ≤ gᵢ in each row whose αᵢyᵢ can fall.
        can_rise = np.where(y > 0, alpha < C, alpha > 0)
        can_fall = np.where(y > 0, alpha > 0, alpha < C)
        floor_row = max(np.flatnonzero(can_rise).tolist(), key=lambda i: g[i])
        ceiling_row = min(np.flatnonzero(can_fall).tolist(), key=lambda i: g[i])
        if g[floor_row] <= g[ceiling_row]:
            b = (g[floor_row] + g[ceiling_row]) / 2  # every b between the two is optimal
            check(X, y, C, w, b, alpha)
            return PlainSolution(list(w), b, list(alpha), dual.objective(X, y, alpha))

        # No b fits. Move a row whose g is out of line, and the free rows too, so that their g stay equal.
        free = np.flatnonzero(can_rise & can_fall).tolist()
        if not free:
            rows = [ceiling_row, floor_row]
        elif g[floor_row] > g[free[0]]:
            rows = [*free, floor_row]
        else:  # then g[ceiling_row] is below the free rows' g
            rows = [*free, ceiling_row]
        alpha = climb(X, y, C, alpha, rows)


def climb(X: Matrix, y: Vector, C: Scalar, alpha: Vector, rows: list[int]) -> Vector:
    """Raise D by changing the α of these rows, until the last has the others' g or its α is 0 or C."""
    alpha, last = alpha.copy(), rows[-1]
    while last in rows and len(rows) > 1:
        # At α + step·change, the dual is D + slope·step − ½·curvature·step².
        change, w_change = direction(X[rows], y[rows])
        g = kkt.boundary_intercepts(X[rows], y[rows], lagrangian.expansion(X, y, alpha))
        slope = g[-1] - g[0]  # since the last αy rises by 1, and the others, of equal g, fall by 1 in all
        curvature = w_change @ w_change
        if slope == 0:
            break
        if slope < 0:
            change, slope = -change, -slope

        # Go to the top of that parabola, or until some αᵢ meets 0 or C. Such a row then stays there.
        limits = [slope / curvature] if curvature > 0 else []
        for i, rate in zip(rows, change, strict=True):
            if rate < 0:
                limits.append(alpha[i] / -rate)
            if rate > 0 and C < math.inf:
                limits.append((C - alpha[i]) / rate)
        if not limits:  # D has no maximum, and by weak duality any separating plane would bound it
            raise ValueError("the classes cannot be separated, so there is no hard margin; use a finite C")
        alpha[rows] += min(limits) * change
        rows = [i for i in rows if 0 < alpha[i] < C]
    return alpha


def direction(X: Matrix, y: Vector) -> tuple[Vector, Vector]:
    """A change in these rows' α, and so in w, that keeps (7), and keeps g equal in all of them but the last.

    Call the first of them row 0. Raising αᵢyᵢ by 1 and lowering α₀y₀ by 1 keeps (7), and adds xᵢ − x₀ to w.
    Gram-Schmidt makes the last row's addition perpendicular to the others' xᵢ − x₀, so their gᵢ − g₀ stay 0.
    """
    earlier: list[tuple[Vector, Vector]] = []
    for i in range(1, len(y)):
        change = y * 0
        change[i] = y[i]  # as yᵢ² = 1
        change[0] = -y[0]
        w_change = X[i] - X[0]
        for other_change, other_w_change in earlier:
            # The divisor is not 0, as the free rows' xᵢ − x₀ are independent: a dependent row
            # gives curvature 0, and then `climb` goes on until some row meets a bound and leaves.
            share = (w_change @ other_w_change) / (other_w_change @ other_w_change)
            change = change - share * other_change
            w_change = w_change - share * other_w_change
        earlier.append((change, w_change))
    return change, w_change


def check(X: Matrix, y: Vector, C: Scalar, w: Vector, b: Scalar, alpha: Vector) -> None:
    """The KKT conditions, which prove the answer optimal however it was found."""
    m = geometry.margins(X, y, w, b)
    xi = losses.hinge(m)  # the least slacks that meet the constraints of (4)
    conditions = [
        not lagrangian.gradient_w(X, y, w, alpha).any(),  # (6)
        lagrangian.balance(y, alpha) == 0,  # (7)
        all(0 <= a <= C for a in alpha),  # α ≥ 0 and μ ≥ 0
        not kkt.margin_slackness(alpha, m, xi).any(),  # (10)
    ]
    if C == math.inf:
        conditions.append(not xi.any())  # (1)
    else:
        mu = lagrangian.slack_multipliers(alpha, C)  # (8)
        conditions.append(not kkt.slack_slackness(mu, xi).any())  # (10)
    if not all(conditions):
        raise RuntimeError("a bug in svmref: the answer breaks the KKT conditions, and was withheld")


def read(X: Any, y: Any, C: Any) -> tuple[Matrix, Vector, Scalar]:
    """Arrays of Fractions. A float means the very double that it is."""
    X, y = np.array(X, dtype=object), np.array(y, dtype=object)
    if X.ndim != 2 or X.size == 0 or y.shape != (len(X),) or set(y) != {-1, 1}:
        raise ValueError("X must be a list of rows, and y a label for each: −1 or +1, with both present")
    C = C if C == math.inf else exact(C)
    if C <= 0:
        raise ValueError(f"C is {C}; it must be positive")
    return np.array([[exact(x) for x in row] for row in X]), np.array([exact(label) for label in y]), C


def exact(number: Any) -> Fraction:
    if not isinstance(number, float | np.floating):
        return Fraction(number.item() if isinstance(number, np.generic) else number)  # numpy's would overflow
    if sys.float_info.min / 2 == 0:  # never so in IEEE 754 arithmetic
        raise ValueError("a library built with -ffast-math makes subnormal floats read as 0; pass Fractions")
    if not np.isfinite(number):
        raise ValueError(f"{number} is not a finite number")
    return Fraction(*number.as_integer_ratio())
