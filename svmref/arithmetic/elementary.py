"""exp and log on balls, from + − × ÷ alone, since nothing bounds a library's error."""

import math

import numpy as np

from svmref.arithmetic.balls import SAFE, TINY, Ball, U
from svmref.arithmetic.rationals import Array
from svmref.equations.notation import exp, positive_part, softplus, xlogx

LN2_HEAD = 2977044471 / 2**32  # so short that its product with a whole number below 2²⁰ is exact
LN2_TAIL = 1.9082149292705877e-10  # ln 2 − LN2_HEAD, to the nearest double
ROOT = 18496758270674070881  # 2^(1/256) to 64 binary places
POWERS = np.array([ROOT**j / (1 << 64 * j) for j in range(256)])  # 2^(j/256), each within 1.1U


def exp_of_doubles(x: Array) -> Array:
    """eˣ within 2.5U of itself, plus TINY. It may be infinite beyond x = 709.

    x = k·ln 2/256 + r with |r| < 0.00136. The table is off by 1.1U, the last sum by U, and the series' tail
    is below 0.36U. The other roundings are of values as small as r, and come to less than 0.02U.
    """
    r = np.clip(x, -700, 710)  # e⁻⁷⁰⁰ < TINY
    k = np.rint(r * (256 / math.log(2)))
    r -= k * (LN2_HEAD / 256)
    r -= k * (LN2_TAIL / 256)
    total = r * (1 / 24)
    for coefficient in 1 / 6, 1 / 2, 1:
        total += coefficient
        total *= r
    steps = k.astype(np.int32)
    power = POWERS.take(steps & 255)
    return np.ldexp(power * total + power, steps >> 8)


@exp.register
def _exp(z: Ball) -> Ball:
    mid = exp_of_doubles(z.mid)
    rad = mid * ((z.rad * (1 + z.rad) + 2.5 * U) * SAFE) + 4 * TINY  # eʳ − 1 ≤ r + r² for r ≤ 1
    if not np.max(z.rad, initial=0) <= 1:
        rad = np.where(z.rad <= 1, rad, exp_of_doubles(z.hi) * SAFE + 4 * TINY)
    return Ball(mid, rad)


def log1p(t: Ball) -> Ball:
    """ln(1 + t) = 2 Σ s²ʲ⁺¹/(2j + 1), with s = t/(2 + t). It gives no bound unless −½ ≤ t.mid ≤ 1.

    There s² ≤ 1/9, and the tail is below 0.01U. Term j is rounded 2j + 2 times by Horner's rule, and 5j times
    through s², which comes to 2.4U of the sum. The factor s and its product add 3U.
    """
    s = t.mid / (2 + t.mid)
    square, total = s * s, 0.0
    for j in range(17, -1, -1):
        total = total * square + 1 / (2 * j + 1)
    mid = 2 * s * total
    least = np.maximum((1 + t).lo, 0)  # the slope within the ball is at most 1 over this
    rad = (t.rad / least + 6 * U * abs(mid)) * SAFE + TINY
    return Ball(mid, np.where((t.mid >= -0.5) & (t.mid <= 1), rad, np.inf))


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
