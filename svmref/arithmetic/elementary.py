"""exp and log on balls, from + − × ÷ alone, since nothing bounds a library's error."""

import math

import numpy as np

from svmref.arithmetic.balls import SAFE, TINY, Ball, U
from svmref.arithmetic.rationals import Array
from svmref.equations.notation import exp, positive_part, softplus, xlogx

LN2_HEAD = 2977044471 / 2**32  # so short that its product with a whole number below 2²⁰ is exact
LN2_TAIL = 1.9082149292705877e-10  # ln 2 − LN2_HEAD, to the nearest double
TAYLOR = [1 / math.factorial(k) for k in range(14)]


def exp_of_doubles(x: Array) -> Array:
    """eˣ within 8U of itself, plus TINY. It is infinite beyond x = 709.

    x = k·ln 2 + r with |r| < 0.35, and r is found to within U. Horner's rule, with rounded coefficients, is
    off by at most Σ (2j + 2)U|r|ʲ/j! < 3.9U, and the series' tail is below 0.1U. As eʳ > 0.7, that is 6.8U.
    """
    clipped = np.clip(x, -700, 710)  # e⁻⁷⁰⁰ < TINY
    k = np.rint(clipped * (1 / math.log(2)))
    r = (clipped - k * LN2_HEAD) - k * LN2_TAIL
    total = r * TAYLOR[-1]
    for coefficient in TAYLOR[-2:0:-1]:
        total += coefficient
        total *= r
    return np.ldexp(total + 1, k.astype(np.int32))


@exp.register
def _exp(z: Ball) -> Ball:
    mid = exp_of_doubles(z.mid)
    rad = mid * ((z.rad * (1 + z.rad) + 8 * U) * SAFE) + 4 * TINY  # eʳ − 1 ≤ r + r² for r ≤ 1
    if not np.max(z.rad, initial=0) <= 1:
        rad = np.where(z.rad <= 1, rad, exp_of_doubles(z.hi) * SAFE + 4 * TINY)
    return Ball(mid, rad)


def log1p(t: Ball) -> Ball:
    """ln(1 + t) = 2 Σ s²ʲ⁺¹/(2j + 1), with s = t/(2 + t). It is tight for −½ ≤ t ≤ 1."""
    s = t / (2 + t)
    square = s * s
    total = Ball(0.5, np.where(square.hi <= 0.5, 0.5, np.inf))  # the tail, over its first power of s
    for j in range(17, -1, -1):
        total = total * square + Ball.of(1) / (2 * j + 1)
    return 2 * s * total


@softplus.register
def _softplus(z: Ball) -> Ball:
    return positive_part(z) + log1p(exp(-abs(z)))  # type: ignore[no-any-return]


@xlogx.register
def _xlogx(z: Ball) -> Ball:
    clear = z.mid > 2 * z.rad
    mantissa, exponent = np.frexp(np.where(clear, z.mid, 1))
    log = log1p(Ball.of(mantissa) - 1) + exponent * (Ball.rounded(LN2_TAIL, 0) + LN2_HEAD)
    product = z * log.widened(2 * z.rad / z.mid)  # the slope of ln is at most 2/mid within the ball
    near_zero = 750 * (abs(z).hi + TINY)  # |ln z| < 750 for every double
    return Ball(np.where(clear, product.mid, 0), np.where(clear, product.rad, near_zero))
