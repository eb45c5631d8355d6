"""An exact data matrix, dense or sparse, that multiplies at the speed of floating point.

Doubles add and multiply integers without error while every partial sum stays within 2⁵³. So both factors
are cut into digits narrow enough for that, the digits are multiplied as doubles, and the results are put
together as Python integers.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, Rationals

SMALL = 2500  # up to this many products of short numbers, plain integers are quicker than digits
MAX_TERMS = 2**21  # a sum of fewer products of two 16-bit digits stays within 2⁵³
MAX_WORDS = 2**16  # of 400 bits, in the long numbers that are cut into digits at one time


class Matrix:
    """Σ scale·M over `terms`, where each M is a numpy or scipy array of doubles, taken exactly."""

    __array_ufunc__ = None

    def __init__(self, terms: Sequence[tuple[Fraction, Any]], floats: Any) -> None:
        self._known: Rationals | None = None  # the entries, kept for a small matrix
        self.terms = terms
        self.floats = floats  # the nearest double to each entry
        self.shape: tuple[int, int] = floats.shape

    @staticmethod
    def of_doubles(doubles: Any) -> "Matrix":
        return Matrix([(Fraction(1), doubles)], doubles)

    @staticmethod
    def of_rationals(values: Rationals) -> "Matrix":
        return Matrix(list(_limbs(values, 52)), values.floats())

    @staticmethod
    def from_entries(shape: tuple[int, int], rows: Any, columns: Any, fractions: Any) -> "Matrix":
        """A sparse matrix with fractions[k] at (rows[k], columns[k]). No place may be given twice."""
        from scipy.sparse import csr_array

        def place(doubles: Array) -> Any:
            return csr_array((doubles, (rows, columns)), shape=shape)

        values = Rationals.of(fractions)
        return Matrix([(scale, place(limb)) for scale, limb in _limbs(values, 52)], place(values.floats()))

    @property
    def is_doubles(self) -> bool:
        """Whether `floats` is known to be the matrix itself."""
        return self.terms[0][1] is self.floats

    @property
    def T(self) -> "Matrix":
        return self._each(lambda M: M.T)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> "Matrix":
        return self._each(lambda M: M[rows])

    def columns(self, columns: Array) -> "Matrix":
        return self._each(lambda M: M[:, columns])

    def any(self) -> bool:
        """Whether some entry is not zero."""
        return any(abs(M).sum() for _, M in self.terms)

    def diagonal(self) -> Rationals:
        return _total([Rationals.of(M.diagonal()) * scale for scale, M in self.terms])

    def rationals(self) -> Rationals:
        """Every entry, in a dense array."""
        if self._known is not None:
            return self._known
        entries = _total([Rationals.of(dense(M)) * scale for scale, M in self.terms])
        if entries.num.size <= 2 * SMALL:
            self._known = entries
        return entries

    def __matmul__(self, other: Any) -> Any:
        """The product with a Matrix or with an exact vector, as Rationals. A Ball does its own."""
        if isinstance(other, Matrix):
            return self.weighted_product(None, other)
        if not isinstance(other, Rationals | np.ndarray):
            return NotImplemented
        vector = Rationals.of(other)
        rows, columns = self.shape
        if vector.shape != (columns,):
            raise ValueError(f"cannot multiply shapes {self.shape} and {vector.shape}")
        words = 1 + vector.den.bit_length() // 400  # a long number costs as much as several short ones
        if rows * columns * words <= SMALL:
            return self.rationals() @ vector
        used = vector.support()
        if 2 * len(used) < columns:
            return self.columns(used) @ vector[used]
        if (filled := self._used_columns()) is not None:
            return self.columns(filled) @ vector[filled]
        if (rows - 1) * (words - 1) > MAX_WORDS:
            return Rationals.join([self[: rows // 2] @ vector, self[rows // 2 :] @ vector])
        if columns >= MAX_TERMS or (columns - 1) * (words - 1) > MAX_WORDS:
            halves = np.array_split(np.arange(columns), 2)
            return _total([self.columns(half) @ vector[half] for half in halves])
        digits = _to_digits(vector.num)
        return _total([_times_digits(M, digits) * (scale / vector.den) for scale, M in self.terms])

    def __rmatmul__(self, vector: Rationals | Array) -> Rationals:
        if (filled := self._used_columns()) is not None:
            return Rationals.zeros(self.shape[1]).put(filled, vector @ self.columns(filled))
        return Rationals.of(self.T @ vector)

    def weighted_product(self, weights: Rationals | None, other: "Matrix") -> Rationals:
        """self · diag(weights) · other."""
        if self.shape[0] * self.shape[1] * other.shape[1] <= 2 * SMALL:
            left = self.rationals() if weights is None else self.rationals() * weights
            return Rationals.of(left @ other.rationals())
        if weights is not None and weights.min() == weights.max():  # then the product needs fewer digits
            return Rationals.of((self @ other) * weights[0])
        bits = 53 - self.shape[1].bit_length()  # that one term of a sum may take
        width = bits // 2 if weights is None else bits // 3
        limbs = [(Fraction(1), None)] if weights is None else list(_limbs(weights, width))
        parts = [
            _times_matrix(A, limb, B, width) * (a * b * c)
            for (a, A), (b, B), (c, limb) in product(self.terms, other.terms, limbs)
        ]
        return _total(parts).reduced()

    def _used_columns(self) -> Array | None:
        """The columns that have entries, if that leaves out most of them."""
        if isinstance(self.floats, np.ndarray) or 4 * self.shape[1] <= sum(M.nnz for _, M in self.terms):
            return None
        used = np.unique(np.concatenate([M.tocoo().col for _, M in self.terms]))
        return used if 2 * len(used) < self.shape[1] else None

    def _each(self, select: Any) -> "Matrix":
        floats = select(self.floats)
        part = Matrix([(scale, floats if M is self.floats else select(M)) for scale, M in self.terms], floats)
        if self.shape[0] * self.shape[1] <= 2 * SMALL:
            whole = self.rationals()
            part._known = Rationals(select(whole.num), whole.den)
        return part


def dense(M: Any) -> Array:
    return M if isinstance(M, np.ndarray) else M.toarray()


def _pieces(M: Any, width: int) -> Iterator[tuple[int, Any]]:
    """Pairs (e, P) with M = Σ 2ᵉ·P. Each e is a multiple of `width`, and P holds integers below 2^width."""
    left = M if isinstance(M, np.ndarray) else M.data
    largest = largest_size(left)
    while True:
        exponent = (math.frexp(largest or 1)[1] - 1) // width * width
        piece = np.trunc(_shifted(left, -exponent))
        if isinstance(M, np.ndarray):
            yield exponent, piece
        else:
            yield exponent, type(M)((piece, M.indices, M.indptr), shape=M.shape)
        left = left - _shifted(piece, exponent)  # exact: it clears the leading bits
        if not (largest := largest_size(left)):
            return


def largest_size(doubles: Array) -> float:
    """The greatest absolute value, found without a copy. NaN if any entry is."""
    return float(max(doubles.max(initial=0), -doubles.min(initial=0)))


def _shifted(doubles: Array, exponent: int) -> Array:
    if exponent == 0:
        return doubles
    return doubles * 2.0**exponent if abs(exponent) < 1000 else np.ldexp(doubles, exponent)  # ldexp is slow


def _times_matrix(A: Any, weights: Array | None, B: Any, width: int) -> Rationals:
    """A · diag(weights) · B, for weights that are integers below 2^width."""
    sums: defaultdict[int, Any] = defaultdict(int)  # by exponent; each has under 2¹⁰ terms below 2⁵³
    right_pieces = list(_pieces(B, width))
    for i, left in _pieces(A, width):
        if weights is not None:
            left = left * weights
        for j, right in right_pieces:
            sums[i + j] += dense(left @ right).astype(np.int64)
    least = min(sums)
    whole = sum(part.astype(object) << (exponent - least) for exponent, part in sums.items())
    return Rationals(whole) * Fraction(2) ** least


def _times_digits(M: Any, digits: Array) -> Rationals:
    """M times the integers that have these digits."""
    products = {exponent // 16: (piece @ digits).astype(np.int64) for exponent, piece in _pieces(M, 16)}
    least, count = min(products), digits.shape[1]
    total = np.zeros((M.shape[0], max(products) - least + count), dtype=np.int64)
    for place, part in products.items():  # at most 133 of them, each below 2⁵³
        total[:, place - least : place - least + count] += part
    return Rationals(_from_digits(total)) * Fraction(2) ** (16 * least)


def _total(parts: list[Rationals]) -> Rationals:
    return sum(parts[1:], parts[0])


def _limbs(values: Rationals, width: int) -> Iterator[tuple[Fraction, Array]]:
    """Terms scale·limb that sum to `values`, where each limb holds integers below 2^width in size."""
    sign, size = values.sign(), abs(values).num
    for shift in range(0, size.max(initial=1).bit_length(), width):
        yield Fraction(1 << shift, values.den), sign * ((size >> shift) & ((1 << width) - 1)).astype(float)


def _to_digits(integers: Array) -> Array:
    """One row for each integer: its digits in base 2¹⁶, lowest first. Only the last can be negative."""
    count = max(map(int.bit_length, integers), default=0) // 16 + 1
    if count <= 4:
        digits = integers.astype("<i8").view("<u2").reshape(-1, 4)[:, :count].astype(float)
    else:
        raw = b"".join([n.to_bytes(2 * count, "little", signed=True) for n in integers])
        digits = np.frombuffer(raw, dtype="<u2").reshape(-1, count).astype(float)
    digits[digits[:, -1] >= 2**15, -1] -= 2**16  # two's complement
    return digits


def _from_digits(digits: Array) -> Array:
    """Σ digits[:, k]·2^(16k), for digits below 2⁶² in size."""
    count = digits.shape[1] + 4
    carried = np.zeros((len(digits), count), dtype=np.int64)
    carried[:, :-4] = digits + 2**62  # now positive, so that carrying ends
    while (carry := carried[:, :-1] >> 16).any():
        carried[:, :-1] &= 2**16 - 1
        carried[:, 1:] += carry
    rows = carried.astype("<u2").view(f"V{2 * count}").ravel().tolist()
    surplus = (2 ** (16 * (count - 4)) - 1) // (2**16 - 1) << 62
    return np.array([int.from_bytes(row, "little") - surplus for row in rows], dtype=object)
