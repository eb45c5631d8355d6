"""Single exact numbers: what a user's value means, and how a fraction is written down."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational

import numpy as np

from svmref.errors import BadInput, TooLarge

MAX_DIGITS = 2000  # in an input; every double can be written out in full within it
NUMBER = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE](?P<exponent>[+-]?\d+))?)", re.ASCII)


def to_fraction(value: object, place: str) -> Fraction:
    """A float is the very double that it is. Integers, Fractions, Decimals and strings mean what they say."""
    value = value[()] if isinstance(value, np.ndarray) else value  # an array with no axes is its one entry
    if isinstance(value, float | np.floating):
        if not np.isfinite(value):
            raise BadInput(f"{place} is {value}; it must be a finite number")
        number = Fraction(*value.as_integer_ratio())
    elif isinstance(value, Rational) and not isinstance(value, np.timedelta64):
        number = Fraction(int(value.numerator), int(value.denominator))  # numpy's integers would overflow
    elif isinstance(value, np.bool_):
        number = Fraction(int(value))
    elif isinstance(value, str | Decimal):
        text = str(value).strip()
        if not (match := NUMBER.fullmatch(text)):
            raise BadInput(f"{place} is {text[:40]!r}; it must be a finite number")
        if len(text) > MAX_DIGITS or abs(int(match["exponent"] or 0)) > MAX_DIGITS:
            raise TooLarge(f"{place} takes more than {MAX_DIGITS} digits to write out")
        number = Fraction(text)
    else:
        raise BadInput(f"{place} is {repr(value)[:40]}; it must be a finite number")
    if math.isinf(to_float(number)):
        raise TooLarge(f"{place} is larger than any double (about 1.8e308)")
    return number


def to_float(number: Fraction | float) -> float:
    """The nearest double, or an infinity beyond the largest."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def log2(number: Fraction) -> float:
    """Of a positive Fraction of any size."""
    return math.log2(number.numerator) - math.log2(number.denominator)


def to_text(number: Fraction) -> str:
    """'p' or 'p/q'. Decimal does the printing, since str() refuses integers past 4,300 digits."""
    numerator = str(Decimal(number.numerator))
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator)}"
