"""Balls of any precision, for when doubles are not enough. The arithmetic is Arb's, through python-flint."""

import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx

from svmref.arithmetic.balls import SAFE, Ball
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Rationals
from svmref.equations.notation import exp, positive_part, softplus, xlogx

_lock = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb has one precision for the whole process, so threads take turns."""
    with _lock, ctx.workprec(bits):
        yield


def _binary(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[..., "Precise"]:
    def method(self: "Precise", other: Any) -> "Precise":
        if reflected:
            return Precise(operation(Precise.of(other).values, self.values))
        return Precise(operation(self.values, Precise.of(other).values))

    return method


class Precise:
    """An object array of Arb's balls, or one, at the `precision` in force."""

    __array_ufunc__ = None

    def __init__(self, values: Any) -> None:
        self.values = values

    @staticmethod
    def of(value: Any) -> "Precise":
        """Around a Ball, or exact values: doubles, integers, a Fraction, Rationals or a Matrix."""
        if isinstance(value, Precise):
            return value
        if isinstance(value, Ball):
            return Precise(np.frompyfunc(arb, 2, 1)(value.mid, value.rad))
        if isinstance(value, Fraction | int | float):
            return Precise(arb(Fraction(value).numerator) / Fraction(value).denominator)
        exact = value.rationals() if isinstance(value, Matrix) else Rationals.of(value)
        return Precise(exact.num / np.array(arb(exact.den), dtype=object))

    def each(self, function: Callable[[Any], Any]) -> "Precise":
        return Precise(np.frompyfunc(lambda x: function(arb(x)), 1, 1)(self.values))  # an empty sum is 0

    def ball(self) -> Ball:
        """The same, in doubles. Arb's conversion is off by at most an ulp."""
        mid, rad = (np.asarray(self.each(part).values, dtype=float) for part in (arb.mid, arb.rad))
        return Ball(mid, rad * SAFE + 4 * np.spacing(abs(mid)))

    def on_grid(self, bits: int) -> Rationals:
        """The midpoints, rounded down to multiples of 2^−bits."""
        whole = self.each(lambda x: int((x.mid() * 2**bits).mid().floor().mid().unique_fmpz()))
        return Rationals(whole.values, 2**bits)

    __add__ = __radd__ = _binary(operator.add)
    __mul__ = __rmul__ = _binary(operator.mul)
    __sub__, __rsub__ = _binary(operator.sub), _binary(operator.sub, reflected=True)
    __matmul__, __rmatmul__ = _binary(operator.matmul), _binary(operator.matmul, reflected=True)
    __truediv__, __rtruediv__ = _binary(operator.truediv), _binary(operator.truediv, reflected=True)

    def __getitem__(self, index: Any) -> "Precise":
        return Precise(self.values[index])

    def __neg__(self) -> "Precise":
        return Precise(-self.values)

    def __abs__(self) -> "Precise":
        return Precise(abs(self.values))

    def sum(self) -> "Precise":
        return Precise(self.values.sum(initial=arb(0)))


def _xlogx(z: Any) -> Any:
    if z > 0:
        return z * z.log()
    size = z.abs_upper()  # |z ln z| ≤ √z for z ≤ 1, and it is at most z² beyond
    return arb(0, (size.sqrt() + size * size).upper())


positive_part.register(Precise, lambda z: z.each(lambda x: x.max(0)))
exp.register(Precise, lambda z: z.each(arb.exp))
softplus.register(Precise, lambda z: z.each(lambda x: x.max(0) + (-abs(x)).exp().log1p()))
xlogx.register(Precise, lambda z: z.each(_xlogx))
