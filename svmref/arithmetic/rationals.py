"""An array of fractions that share one denominator, so that arithmetic takes no gcd."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from svmref.arithmetic.numbers import to_float
from svmref.equations.notation import is_negative, positive_part

Array: TypeAlias = NDArray[Any] | Any  # numpy's stubs lose the type in most arithmetic


class Rationals:
    """`num / den`: Python integers in an object array, over one positive integer. Never changed in place.

    An operand may be a number, a numpy array or another Rationals. A result with no axes is a Fraction.
    Only this package looks at `num` and `den`.
    """

    __slots__ = ("den", "num")
    __array_ufunc__ = None  # numpy defers to our operators, where it would have made floats

    def __init__(self, num: Array, den: int = 1) -> None:
        self.num, self.den = num, den

    @staticmethod
    def of(values: Any) -> "Rationals":
        """The exact value of an array of integers, doubles or Fractions. A list may not hold doubles."""
        if isinstance(values, Rationals):
            return values
        array = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
        if array.dtype.kind == "f":
            return _of_doubles(array.astype(float, casting="safe", copy=False))
        if array.dtype.kind in "biu":
            return Rationals((array * 1).astype(object))
        den = math.lcm(*{int(x.denominator) for x in array.flat})
        num = [int(x.numerator) * (den // int(x.denominator)) for x in array.flat]
        return Rationals(np.array(num, dtype=object).reshape(array.shape), den)

    @staticmethod
    def zeros(shape: int | tuple[int, ...]) -> "Rationals":
        return Rationals(np.zeros(shape, dtype=object))

    @staticmethod
    def join(parts: Sequence[Any], axis: int = 0) -> "Rationals":
        """The parts, concatenated."""
        arrays = [Rationals.of(part) for part in parts]
        den = math.lcm(*(array.den for array in arrays))
        return Rationals(np.concatenate([_times(a.num, den // a.den) for a in arrays], axis), den)

    @staticmethod
    def diag(entries: Any) -> "Rationals":
        """The diagonal matrix with these entries."""
        vector = Rationals.of(entries)
        return Rationals(np.diag(vector.num), vector.den)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.num.shape

    @property
    def T(self) -> "Rationals":
        return Rationals(self.num.T, self.den)

    def __len__(self) -> int:
        return len(self.num)

    def __getitem__(self, index: Any) -> Any:
        return _quotient(self.num[index], self.den)

    def put(self, index: Any, values: Any) -> "Rationals":
        """A copy with `values` at `index`."""
        num, new, den = self._align(values)
        num = num.copy()
        num[index] = new
        return Rationals(num, den)

    def totals(self, groups: Array, length: int) -> "Rationals":
        """The vector whose entry k is the sum of our entries with groups[i] = k."""
        num, used = np.zeros(length, dtype=object), self.support()
        np.add.at(num, groups[used], self.num[used])
        return Rationals(num, self.den)

    def __add__(self, other: Any) -> "Rationals":
        a, b, den = self._align(other)
        return Rationals(a + b, den)

    def __sub__(self, other: Any) -> "Rationals":
        a, b, den = self._align(other)
        return Rationals(a - b, den)

    def __rsub__(self, other: Any) -> "Rationals":
        a, b, den = self._align(other)
        return Rationals(b - a, den)

    def __mul__(self, other: Any) -> "Rationals":
        num, den = _parts(other)
        if isinstance(num, int):
            return Rationals(_times(self.num, num), self.den * den)
        return Rationals(self.num * num, self.den * den)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, scalar: int | Fraction) -> "Rationals":
        return self * (1 / Fraction(scalar))

    def __pow__(self, exponent: int) -> "Rationals":
        if not isinstance(exponent, int) or exponent < 0:
            raise TypeError("only whole, non-negative powers stay exact")
        return Rationals(self.num**exponent, self.den**exponent)

    def __neg__(self) -> "Rationals":
        return Rationals(-self.num, self.den)

    def __abs__(self) -> "Rationals":
        return Rationals(abs(self.num), self.den)

    def __matmul__(self, other: Any) -> Any:
        if not isinstance(other, Rationals | np.ndarray):
            return NotImplemented
        num, den = _parts(other)
        return _quotient(self.num @ num, self.den * den)

    def __rmatmul__(self, other: Array) -> Any:
        return Rationals.of(other) @ self

    def __eq__(self, other: object) -> bool:
        raise TypeError("compare Rationals by the sign() of their difference")

    def sum(self) -> Fraction:
        return Fraction(self.num.sum(), self.den)

    def max(self) -> Fraction:
        return Fraction(self.num.max(), self.den)

    def min(self) -> Fraction:
        return Fraction(self.num.min(), self.den)

    def argmax(self) -> int:
        return int(self.num.argmax())

    def any(self) -> bool:
        """Whether some entry is not zero."""
        return bool(np.count_nonzero(self.num))

    def nonzero(self) -> tuple[Array, ...]:
        return self.num.astype(bool).nonzero()  # numpy would look at each object twice

    def support(self) -> Array:
        """The indices at which a vector is not zero."""
        return self.nonzero()[0]

    def sign(self) -> Array:
        signs = np.zeros(self.shape, dtype=np.int64)
        nonzero = self.nonzero()
        signs[nonzero] = 2 * (self.num[nonzero] > 0) - 1
        return signs

    def reduced(self) -> "Rationals":
        """The same values over the least denominator."""
        common = math.gcd(self.den, *self.num.flat)
        return self if common == 1 else Rationals(self.num // common, self.den // common)

    def integers(self) -> Array:
        """Integers in the same proportions: the values times one positive number."""
        return self.num

    def floor(self) -> Array:
        return self.num // self.den

    def each(self, function: Callable[[Fraction], Any]) -> Array:
        """An object array of the function's results. It is called once for each distinct value."""
        results, nonzero = np.full(self.shape, function(Fraction(0)), dtype=object), self.nonzero()
        distinct = {num: function(Fraction(num, self.den)) for num in set(self.num[nonzero])}
        results[nonzero] = [distinct[num] for num in self.num[nonzero]]
        return results

    def fractions(self) -> Array:
        return self.each(lambda fraction: fraction)

    def floats(self) -> Array:
        """The nearest doubles, or infinities beyond the largest."""
        try:
            if self.den.bit_count() == 1 and self.den < 2**1000:  # doubles divide by it exactly
                return self.num.astype(float) / float(self.den)
            floats, nonzero = np.zeros(self.shape), self.nonzero()
            floats[nonzero] = self.num[nonzero] / self.den
            return floats
        except OverflowError:
            return self.each(to_float).astype(float)

    def signed_floats(self) -> Array:
        """The same, but that a value too small for doubles keeps its sign."""
        return self.sign() * np.maximum(abs(self.floats()), math.ulp(0))

    def __repr__(self) -> str:
        return f"Rationals(≈ {self.floats()})"

    def _align(self, other: Any) -> tuple[Any, Any, int]:
        """Both operands' numerators over one denominator, and that denominator."""
        num, den = _parts(other)
        common = math.lcm(self.den, den)
        return _times(self.num, common // self.den), _times(num, common // den), common


positive_part.register(Rationals, lambda z: z * (z.num > 0))
is_negative.register(Rationals, lambda z: Rationals.of(z.num < 0))


def _parts(value: Any) -> tuple[Any, int]:
    if isinstance(value, Rationals):
        return value.num, value.den
    if not isinstance(value, np.ndarray) and isinstance(value, int | Fraction | np.integer):
        return int(value.numerator), int(value.denominator)
    array = Rationals.of(value)
    return array.num, array.den


def _times(num: Any, factor: int) -> Any:
    if factor == 1:
        return num
    if factor.bit_length() > 64 and np.ndim(num) == 1 and len(num) > 100:
        # A long vector often repeats a few values, such as 0 and C, so multiply each once.
        products = {value: value * factor for value in set(num)}
        return np.fromiter(map(products.__getitem__, num), object, len(num))
    return num * factor


def _quotient(num: Any, den: int) -> Any:
    return Rationals(num, den) if isinstance(num, np.ndarray) else Fraction(num, den)


def _of_doubles(array: Array) -> Rationals:
    """Each double is an odd integer times a power of two; the least power gives the denominator."""
    if not np.isfinite(array).all():
        raise ArithmeticError("only finite doubles have an exact value")
    mantissa, exponent = np.frexp(array)
    whole = np.ldexp(mantissa, 53).astype(np.int64)
    lowest_bit = np.maximum(whole & -whole, 1)
    trailing_zeros = np.frexp(lowest_bit)[1] - 1
    odd = (whole >> trailing_zeros).astype(object)
    exponent = np.where(whole == 0, 0, exponent - 53 + trailing_zeros)
    least = int(exponent.min(initial=0))
    return Rationals(odd << (exponent - least), 1 << -least)
