"""What an exact solve will cost, counted before it is spent. The clock is never read.

The fractions of a face are about as long as its system's determinant: the number of unknowns, times the bits
in one entry. The constants below turn counts into seconds and bytes. They were fitted to one machine, and are
right to within a factor of about two.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import OUT_OF_REACH, TooLarge
from svmref.form import Form
from svmref.form.kernels import ExactPairs

ELIMINATION = 4e-12  # seconds, for each unknown, bit of the determinant's bound, and bit of the answer
FACTORING = 1.5e-9  # seconds, for the cube of the number of unknowns
LONG_RESULT = 1.5e-8, 1.0  # seconds and bytes, for each bit of the long numbers that are made
MULTIPLICATION = 6e-13  # seconds, for each bit of the data and each bit of the long number that it meets
KERNEL_VALUE = 5e-9, 0.6  # seconds and bytes, for each bit of an exact kernel matrix that is computed

SMALL_DATA = 50_000  # entries in a basis's rows, up to which nothing is counted
SMALL_KERNEL = 40  # and the same in rows, with a kernel
SAMPLE = 12  # rows that show how long the entries are


class Cost(NamedTuple):
    seconds: float
    bytes: float


QUICK = Cost(0.1, 1e9)  # for callers that want only floats, to which bounds are as good
CHEAP = Cost(10, 1e9)
PATIENT = Cost(60, 2e9)
LIMIT = Cost(math.inf, 4e9)


@dataclass
class Budget:
    """Raises TooLarge before the solve of this form would pass the limit."""

    form: Form
    limit: Cost
    seconds: float = 0  # counted so far

    def __post_init__(self) -> None:
        N = len(self.form.features.X)
        kernel = self.form.features.kernel
        if kernel is not None and kernel.is_formula and not self._is_small(N):
            bits = N * N * (self._entry_bits[0] + 100)  # with the overhead of a Python integer
            self._spend(Cost(bits * KERNEL_VALUE[0], bits * KERNEL_VALUE[1]))

    def before_face(self, basis: Array, n_held: int) -> None:
        """For this basis, beside that many other α that are not 0."""
        terms = basis[basis < len(self.form)]
        if not self._is_small(len(terms)):
            self._spend(self._face_cost(terms, len(basis), n_held))

    def _is_small(self, n_terms: int) -> bool:
        N, d = self.form.features.X.shape
        return n_terms * d <= SMALL_DATA if self.form.features.kernel is None else N <= SMALL_KERNEL

    def _spend(self, cost: Cost) -> None:
        self.seconds += cost.seconds
        if cost.bytes > self.limit.bytes:
            raise TooLarge(OUT_OF_REACH.format(f"it would take about {cost.bytes / 1e9:.1f} GB of memory"))
        if self.seconds > self.limit.seconds:
            raise TooLarge(OUT_OF_REACH.format(f"it would take over {self.limit.seconds:g} s"))

    def _face_cost(self, terms: Array, basis_size: int, n_held: int) -> Cost:
        """Of the linear system, and of the products that give w and check it."""
        form, n = self.form, len(terms)
        N, d = form.features.X.shape
        entry_bits, reduced_bits = self._entry_bits
        if form.features.kernel is not None:
            unknowns = n
            results = N  # the scores
            data_bits = N * (n + n_held) * entry_bits
        else:
            X = form.features.X[form.rows[terms]].floats
            entries = (X != 0).sum(0)  # in each column
            columns = int(np.count_nonzero(entries))
            held_weights = basis_size - n  # with L1, the rest of the basis holds weights at 0
            unknowns = min(n, columns + 1, d + len(form.p) - held_weights)
            long_alphas = unknowns if form.penalty.quadratic else n  # with L2, any more wait to be read
            results = columns + long_alphas
            data_bits = int(entries.sum()) * entry_bits * long_alphas // max(n, 1)

        if form.loss.squared:  # its system is 2CQ + I, which has no common factor
            entry_bits = reduced_bits = entry_bits + max(form.C.max().as_integer_ratio()).bit_length()
        answer_bits = unknowns * reduced_bits
        seconds = FACTORING * unknowns**3
        seconds += ELIMINATION * unknowns * (unknowns * entry_bits) * answer_bits
        seconds += (LONG_RESULT[0] * results + MULTIPLICATION * data_bits) * answer_bits
        return Cost(seconds, LONG_RESULT[1] * results * answer_bits)

    @cached_property
    def _entry_bits(self) -> tuple[int, int]:
        """Of the rows' inner products over one denominator: as they are, and without their common factor."""
        features = self.form.features
        rows = self.form.rows[:: math.ceil(len(self.form) / SAMPLE)]
        if features.kernel is not None and features.kernel.is_formula:  # whose matrix is not built yet
            values = features.kernel.values(ExactPairs(features.X, features.X), rows, rows)
        else:
            values = features.inner_products(rows)
        *numerators, denominator = Rationals.join([abs(values)[np.triu_indices(len(rows))], [1]]).integers()
        largest = max(*numerators, 1)
        reduced = largest // (math.gcd(*numerators) or 1)
        return max(largest, denominator).bit_length(), reduced.bit_length()
