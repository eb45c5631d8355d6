"""Hostile doubles, and what it means for a ball to hold a value."""

import math
from fractions import Fraction

import mpmath
import numpy as np
from hypothesis import strategies as st

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.signs import with_exact_signs
from svmref.equations.geometry import margins

EDGES = [
    0.0,
    1.0,
    5e-324,
    2.0**-1022,
    1e-301,
    1e-162,
    0.1,
    1 + 2.0**-52,
    2.0**53,
    1.4e154,
    1.7976931348623157e308,
]
DOUBLES = (
    st.floats(-4, 4)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.sampled_from(EDGES + [-x for x in EDGES])
)
FRACTIONS = st.builds(
    lambda x, q: Fraction(x) * q, DOUBLES, st.sampled_from([Fraction(1, 3), Fraction(-6, 7)])
)


@st.composite
def ball_and_point(draw, mids=DOUBLES):
    """The point is mostly at an end of the ball."""
    mid = draw(mids)
    rad = draw(st.sampled_from([0, 0, abs(mid) * 2.0**-52, abs(mid) / 3, abs(mid), 0.9]) | DOUBLES.map(abs))
    side = draw(st.sampled_from([1, -1, Fraction(1, 3)]))
    return Ball(np.float64(mid), np.float64(rad)), Fraction(mid) + side * Fraction(rad)


def stacked(pairs):
    balls, points = zip(*pairs, strict=True)
    return Ball(np.array([b.mid for b in balls]), np.array([b.rad for b in balls])), np.array(points)


def mp(x):
    return x if isinstance(x, mpmath.mpf) else mpmath.mpf(Fraction(x).numerator) / Fraction(x).denominator


def assert_holds(ball, truth):
    """Both by its ends and by its radius, which is what the next operation sees."""
    for mid, rad, lo, hi, x in np.broadcast(
        ball.mid, ball.rad, ball.lo, ball.hi, np.array(truth, dtype=object)
    ):
        assert float(lo) <= x <= float(hi), (mid, rad)
        if math.isfinite(mid) and math.isfinite(rad):
            lift = mpmath.mpf if isinstance(x, mpmath.mpf) else Fraction
            assert abs(x - lift(float(mid))) <= float(rad), (mid, rad)


@np.errstate(all="ignore")
def margin_signs(level, X, y, w, b):
    """The signs of m − level, by the quick method."""
    ball = margins(X, y, Ball.of(w), b) - level
    return np.sign(with_exact_signs(ball, lambda rows: margins(X[rows], y[rows], w, b) - level))
