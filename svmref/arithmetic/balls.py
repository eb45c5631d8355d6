"""Doubles with a proven radius: the true value lies within `rad` of `mid`.

All that is assumed is IEEE 754: + − × ÷ and √ are off by at most U times their result, or by 2⁻¹⁰⁷⁵ where it
underflows. So a sum of n products, in any order, is off by at most nU/(1 − nU) times the sum of their sizes
(Higham, Accuracy and Stability of Numerical Algorithms, section 3.1). Each radius is itself rounded, a few
times, which the factor SAFE covers. TINY covers underflow. Overflow gives a ball that holds every number.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import to_float
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations.notation import positive_part

U = 2.0**-53  # the unit roundoff
SAFE = 1 + 2.0**-20
TINY = 2.0**-1000
BLOCK = 2**20  # entries of a matrix that are copied at one time


class Ball:
    """An array of balls, or one. An operand may be anything that `Ball.of` takes."""

    __slots__ = ("mid", "rad")
    __array_ufunc__ = None

    def __init__(self, mid: Any, rad: Any) -> None:
        self.mid, self.rad = mid, rad

    @staticmethod
    def of(value: Any) -> "Ball":
        """Around exact values: doubles, integers, a Fraction or Rationals."""
        if isinstance(value, Ball):
            return value
        if isinstance(value, Rationals):
            return Ball.rounded(value.floats(), 0)
        if isinstance(value, int | Fraction):
            mid = to_float(value)
            is_exact = math.isfinite(mid) and mid.as_integer_ratio() == value.as_integer_ratio()
            return Ball(np.float64(mid), 0.0 if is_exact else math.ulp(mid))
        array = np.asarray(value)
        if array.dtype == float or (array.dtype.kind in "bi" and abs(array).max(initial=0) < 2**53):
            return Ball(array.astype(float, copy=False), 0.0)
        return Ball.of(Rationals.of(array))

    @staticmethod
    def rounded(mid: Any, rad: Any) -> "Ball":
        """For a `mid` that has been rounded once, from a value within `rad` of the truth."""
        return Ball(mid, abs(mid) * (U * SAFE) + (rad * SAFE + TINY))

    @staticmethod
    def between(lo: Any, hi: Any) -> "Ball":
        mid = lo / 2 + hi / 2
        return Ball(mid, np.maximum(hi - mid, mid - lo) * SAFE + TINY)

    @staticmethod
    def root(square: Fraction) -> "Ball":
        """√square, which may be a double even where `square` is beyond them."""
        bits = square.numerator.bit_length() - square.denominator.bit_length()
        scale = Fraction(2) ** (64 - bits // 2)  # so that the integer root has about 64 bits
        below = Ball.of(math.isqrt(int(square * scale**2)) / scale)
        return below.widened(2 * np.spacing(below.mid))

    @property
    def lo(self) -> Any:
        return np.fmax(np.nextafter(self.mid - self.rad, -np.inf), -np.inf)  # fmax drops NaN

    @property
    def hi(self) -> Any:
        return np.fmin(np.nextafter(self.mid + self.rad, np.inf), np.inf)

    def widened(self, rad: Any) -> "Ball":
        return Ball(self.mid, (self.rad + rad) * SAFE)

    def ball(self) -> "Ball":
        """In doubles, as `Precise.ball` gives it."""
        return self

    def __getitem__(self, index: Any) -> "Ball":
        rad = self.rad
        if np.shape(rad) != np.shape(self.mid):  # one radius stands for many
            rad = np.broadcast_to(rad, np.shape(self.mid))
        return Ball(self.mid[index], np.asarray(rad)[index])

    def __add__(self, other: Any) -> "Ball":
        other = Ball.of(other)
        return Ball.rounded(self.mid + other.mid, self.rad + other.rad)

    def __sub__(self, other: Any) -> "Ball":
        return self + -Ball.of(other)

    def __rsub__(self, other: Any) -> "Ball":
        return -self + Ball.of(other)

    def __mul__(self, other: Any) -> "Ball":
        other = Ball.of(other)
        rad = self.rad * (abs(other.mid) + other.rad) + abs(self.mid) * other.rad
        return Ball.rounded(self.mid * other.mid, rad)

    def __radd__(self, other: Any) -> "Ball":
        return self + Ball.of(other)

    def __rmul__(self, other: Any) -> "Ball":
        return self * Ball.of(other)

    def __truediv__(self, other: Any) -> "Ball":
        other = Ball.of(other)
        quotient = self.mid / other.mid
        least = np.maximum(abs(other.mid) - other.rad, 0)  # that the divisor can be, in size
        return Ball.rounded(quotient, (self.rad + (abs(quotient) + TINY) * other.rad + TINY) / least)

    def __pow__(self, exponent: int) -> "Ball":
        if exponent == 0:
            return Ball(np.ones_like(self.mid), 0.0)
        return math.prod([self] * (exponent - 1), start=self)

    def __neg__(self) -> "Ball":
        return Ball(-self.mid, self.rad)

    def __abs__(self) -> "Ball":
        return Ball(abs(self.mid), self.rad)

    def sqrt(self) -> "Ball":
        """Of a value that is known not to be negative."""
        lo, hi = np.sqrt(np.maximum(self.lo, 0)), np.sqrt(np.maximum(self.hi, 0))
        return Ball.between(lo * (1 - 4 * U), hi * (1 + 4 * U))

    def sum(self) -> "Ball":
        return _sums(self.mid, abs(self.mid).sum()).widened(self[...].rad.sum())

    def __matmul__(self, other: Any) -> "Ball":
        """Of a vector or a matrix with a vector."""
        v = Ball.of(other)[...]
        sizes = abs(self.mid)
        spread = U * abs(v.mid) + v.rad + TINY  # each product is rounded once
        rad = sizes @ spread + self[...].rad @ (abs(v.mid) + v.rad)
        return _sums(self.mid * v.mid, sizes @ abs(v.mid)).widened(rad)

    def __rmatmul__(self, other: Matrix | Rationals | Array) -> "Ball":
        if not isinstance(other, Matrix):
            return Ball.of(other).__matmul__(self)
        M, v = other.floats, self[...]  # an entry of M may be rounded once, and may have underflowed
        rows, columns = M.shape
        size = abs(v.mid) + v.rad
        spread = (columns + 1) * U * size + v.rad + TINY
        if not isinstance(M, np.ndarray) or M.size <= BLOCK:
            rad = abs(M) @ spread
        else:
            step = max(BLOCK // columns, 1)
            rad = np.concatenate([abs(M[i : i + step]) @ spread for i in range(0, rows, step)])
        return Ball.rounded(M @ v.mid, rad + (TINY * size).sum())


def _sums(terms: Array, size: Array) -> Ball:
    """Sums along the last axis, with little more than one rounding. `size` is Σ|terms|, to within rounding.

    Adding σ and taking it away splits a term exactly into a head, which is a multiple of ½ulp(σ), and a tail
    of at most 2Uσ. The heads' sizes come to under σ/2, so they add with no error, in any order (Rump, Ogita
    and Oishi's ExtractVector). The n tails add to within nU·n·2Uσ.
    """
    n, sigma = terms.shape[-1], 4 * size + TINY
    heads = terms + sigma[..., None]
    heads -= sigma[..., None]
    ones = np.ones(n)  # a product with these is the quickest sum
    return Ball.rounded(heads @ ones + (terms - heads) @ ones, 2 * (n * U) ** 2 * sigma)


@positive_part.register
def _positive_part(z: Ball) -> Ball:
    negative = z.mid < -z.rad
    return Ball(np.where(z.mid < 0, 0, z.mid), np.where(negative, 0, z.rad))
