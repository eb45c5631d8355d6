"""Exact linear algebra, by sympy, which hands it to FLINT."""

import math
from typing import Any

import numpy as np
from sympy import QQ, ZZ
from sympy.polys.matrices import DomainMatrix
from sympy.polys.matrices.exceptions import DMNonInvertibleMatrixError

from svmref.arithmetic.rationals import Rationals
from svmref.errors import OUT_OF_REACH, TooLarge

MAX_BITS = 250_000  # of the fractions in a solution, as estimated beforehand


class Singular(ArithmeticError):
    """The system has no unique solution."""


def solve(A: Rationals, right: Rationals) -> Rationals:
    """The x with Ax = right, for a square A."""
    n = len(A)
    if n == 0:
        return right
    bits = sum(max(map(int.bit_length, row)) for row in A.num)  # about the length of det A
    if bits > MAX_BITS:
        reason = f"its fractions would take about {bits:,} bits, past {MAX_BITS:,}"
        raise TooLarge(OUT_OF_REACH.format(reason))
    matrix = DomainMatrix(A.num.tolist(), (n, n), ZZ).convert_to(QQ)
    column = DomainMatrix(right.num[:, None].tolist(), (n, 1), ZZ).convert_to(QQ)
    try:
        x = matrix.lu_solve(column).to_list_flat()
    except DMNonInvertibleMatrixError:
        raise Singular from None
    den = x[0].denominator  # grows to the least common one, and is nearly always that already
    for entry in x:
        if den % entry.denominator:
            den *= (entry * den).denominator
    num = np.array([int(entry.numerator * (den // entry.denominator)) for entry in x], dtype=object)
    common = math.gcd(A.den, int(den) * right.den)
    return Rationals(num * (A.den // common), int(den) * right.den // common)


def blocks(top_left: Any, top_right: Any, bottom_left: Any, corner: Any) -> Rationals:
    """The matrix made of four blocks."""
    top = Rationals.join([top_left, top_right], axis=1)
    bottom = Rationals.join([bottom_left, corner], axis=1)
    return Rationals.join([top, bottom])
