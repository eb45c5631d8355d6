"""Verify an exact svmref certificate: `python -I checker.py CERTIFICATE` exits 0 (valid), 1 (invalid) or 2.

This file is the second opinion. It needs the standard library alone and restates the mathematics itself.
docs/certificates.md has the format and the argument. Rows and columns count from 0. There are three parts:

1. The mathematics: each condition, as that page states it.
2. Exact vectors and matrices, with the limits on their work.
3. Reading, which returns what is written or refuses it.

All arithmetic is exact. On vectors, + − × and comparisons go entry by entry, and @ is the matrix product.
A comparison holds if it holds at every entry, and a message's {} is the first entry at which it does not.
"""

from __future__ import annotations

import json
import math
import operator
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache, partialmethod
from itertools import chain
from typing import Any, NamedTuple


class InvalidCertificate(ValueError):
    """The evidence does not prove the claim. The message names the condition and the row."""


class MalformedCertificate(InvalidCertificate):
    """The input is not a certificate, or is past a stated limit."""


# 1. The mathematics


class ClassificationTask(NamedTuple):
    """Minimise Ω + Σ Cᵢ·loss(mᵢ). Only the rows of positive weight take part, and only they are held."""

    loss: str  # "hard_margin" if C is infinite
    penalty: str
    intercept: str
    kernel: str
    X: ExactMatrix
    y: ExactVector
    C: ExactVector  # of no meaning with the hard margin
    B: Fraction  # the scaling of a penalised intercept
    n_rows: int  # with those of no weight
    description: str

    def margins(self, f: ExactVector, b: Fraction) -> ExactVector:
        """mᵢ, where fᵢ = w·Φ(xᵢ)."""
        return self.y * (f + b)

    def least_objective(self) -> Fraction:
        """P* ≥ 0, because neither Ω nor a loss is ever negative. This is a fact of classification alone."""
        return Fraction(0)


class StatedClaim:
    """The keys of "claim" and "evidence". Each kind of claim has only its own."""

    objective: Fraction
    lower: Fraction
    upper: Fraction | None  # None is infinity
    w: ExactVector  # with the linear kernel
    scale: Fraction  # with any other, in a claim of bounds: w is `scale` × Σ αᵢyᵢΦ(xᵢ)
    b: Fraction
    b_interval: tuple[Fraction, Fraction]
    alpha: ExactVector
    convexity: tuple[list[int], ExactMatrix, KernelMatrix]  # the basis, the combinations, and LLᵀ
    point: ExactVector
    hull_weights: ExactVector
    v: ExactVector


def verify(certificate: Any) -> str:
    """What the certificate proves, in a sentence. Raises InvalidCertificate if it proves anything less."""
    proofs = {"optimal": optimal, "not_separable": not_separable, "not_convex": not_convex}
    kind = read_kind(certificate, proofs)
    p, K = read_problem(certificate["problem"])
    if kind != "not_convex":
        symmetric(p)
    claim = read_claim(p, K, certificate["claim"], certificate["evidence"])
    return f"{proofs[kind](p, K, claim)} ({p.description}, {p.kernel} kernel)"


def optimal(p: ClassificationTask, K: KernelMatrix, claim: StatedClaim) -> str:
    """The KKT conditions, which suffice in a convex problem."""
    alpha, b = claim.alpha, claim.b
    require(alpha >= 0, "row {}: alpha is negative")
    convex(K, claim)
    beta = alpha * p.y
    if p.kernel == "linear":
        penalty_conditions(p, claim.w, v=beta @ p.X)
        f = p.X @ claim.w
        omega = penalty(p, claim.w)
    else:  # w is Σ αᵢyᵢΦ(xᵢ) by definition
        f = K @ beta
        omega = beta @ f / 2
    m = p.margins(f, b)
    loss_conditions(p, alpha, m)
    intercept_conditions(p, b, s=beta.sum())
    require(claim.b_interval == optimal_intercepts(p, alpha, f, b), "b_interval is not the set of optimal b")
    objective = omega + intercept_penalty(p, b) + total_loss(p, m)
    require(claim.objective == objective, "objective is not the value of this w and b")
    return f"optimal, with objective {to_12_digits(objective)} to 12 digits"


def loss_conditions(p: ClassificationTask, alpha: ExactVector, m: ExactVector) -> None:
    below = "row {}: the margin is below 1, which its alpha does not allow"
    above = "row {}: the margin is above 1, but alpha is not 0"
    if p.loss == "hinge":
        require_together(
            (alpha <= p.C, "row {}: alpha is above C"),
            ((m >= 1).where(alpha < p.C), below),
            ((m <= 1).where(alpha > 0), above),
        )
    elif p.loss == "squared_hinge":
        stationary = alpha == 2 * p.C * (1 - m).positive_part()
        require_together(
            (stationary.where(alpha == 0), below),
            (stationary, "row {}: alpha is not 2 C (1 - margin)"),
        )
    else:  # the hard margin
        require_together(
            (m >= 1, below),
            ((m == 1).where(alpha > 0), above),
        )


def penalty_conditions(p: ClassificationTask, w: ExactVector, v: ExactVector) -> None:
    """v = Σ αᵢyᵢxᵢ is a subgradient of Ω at w."""
    if p.penalty == "l2":
        require(w == v, "column {}: w is not the sum of alpha y x")
    else:
        no_slope = "column {}: sum of alpha y x is no slope of |w|"
        require_together(
            (abs(v) <= 1, no_slope),
            ((v == 1).where(w > 0), no_slope),
            ((v == -1).where(w < 0), no_slope),
        )


def intercept_conditions(p: ClassificationTask, b: Fraction, s: Fraction) -> None:
    """s = Σ αᵢyᵢ."""
    if p.intercept == "free":
        require(s == 0, "the sum of alpha y is not 0")
    elif p.intercept == "none":
        require(b == 0, "b is not 0, though there is no intercept")
    elif p.penalty == "l2":
        require(b == p.B**2 * s, "b is not B^2 times the sum of alpha y")
    else:
        no_slope = "B times the sum of alpha y is no slope of |b|"
        require(abs(p.B * s) <= 1, no_slope)
        require(b == 0 or p.B * s == b / abs(b), no_slope)


def optimal_intercepts(
    p: ClassificationTask, alpha: ExactVector, f: ExactVector, b: Fraction
) -> tuple[Fraction | float, Fraction | float]:
    """The least and the greatest b that meet the conditions with this same w and α."""
    if p.intercept == "none" or (p.intercept == "penalized" and p.penalty == "l2"):
        return b, b
    if p.loss == "squared_hinge" and alpha.sum() > 0:  # αᵢ = 2Cᵢ(1 − mᵢ) fixes that row's margin
        return b, b
    y = p.y
    edge = y - f  # the b at which mᵢ = 1. A greater b raises mᵢ if yᵢ = 1, and lowers it if yᵢ = −1
    at_least_1 = edge.where(alpha < p.C) if p.loss == "hinge" else edge
    at_most_1 = edge.where(alpha > 0)
    lower = max(at_least_1.where(y > 0).max(), at_most_1.where(y < 0).max())
    upper = min(at_least_1.where(y < 0).min(), at_most_1.where(y > 0).min())
    if p.intercept == "penalized":  # with L1: Bs is the sign of any b but 0
        slope = p.B * (alpha @ y)
        if slope != -1:
            lower = max(lower, 0)
        if slope != 1:
            upper = min(upper, 0)
    return lower, upper


def penalty(p: ClassificationTask, w: ExactVector) -> Fraction:
    """Ω, apart from the intercept."""
    return w @ w / 2 if p.penalty == "l2" else abs(w).sum()


def intercept_penalty(p: ClassificationTask, b: Fraction) -> Fraction:
    if p.intercept != "penalized":
        return Fraction(0)
    return (b / p.B) ** 2 / 2 if p.penalty == "l2" else abs(b / p.B)


def total_loss(p: ClassificationTask, m: ExactVector) -> Fraction:
    """Σ Cᵢ·loss(mᵢ)."""
    if p.loss == "hard_margin":
        return Fraction(0)
    xi = (1 - m).positive_part()
    return p.C @ xi if p.loss == "hinge" else (p.C * xi) @ xi


def symmetric(p: ClassificationTask) -> None:
    """Any other kernel is symmetric by its formula."""
    if p.kernel == "precomputed":
        require(p.X.equals_its_transpose(), "row {}: K is not symmetric")


def convex(K: KernelMatrix, claim: StatedClaim) -> None:
    """A symmetric K is positive semidefinite.

    Rows that are combinations of the basis rows add nothing to vᵀKv. On the basis K = LLᵀ + R, and R is the
    sum, over pairs, of the blocks [[Rᵢᵢ/(n−1), Rᵢⱼ], [Rᵢⱼ, Rⱼⱼ/(n−1)]]. Each block is checked.
    """
    if K.convex_by_form:
        return
    basis, M, LLT = claim.convexity
    others = list(M.rows)
    if others:
        for j in sorted(basis + others):
            require(K.column(j, others) == M @ K.column(j, basis), "row {} of K is not its combination")
    n = len(basis)
    R = K - LLT
    diagonal = R.diagonal(basis)
    for k, i in enumerate(basis):
        Rii, Rjj, Rij = diagonal[i], diagonal.first(k), R.column(i, basis[:k])  # for each j before i
        not_dominated = f"row {i}: K - LL' is not dominated by its diagonal"
        require(Rii >= 0, not_dominated)
        require((n - 1) ** 2 * Rij * Rij <= Rii * Rjj, not_dominated)


def not_separable(p: ClassificationTask, K: KernelMatrix, claim: StatedClaim) -> str:
    """Σ λᵢmᵢ is 0 for every w and b, whereas margins of 1 or more would make it at least Σ λᵢ > 0."""
    y, weights = p.y, claim.hull_weights
    require(weights >= 0, "row {}: hull_weights is negative")
    require(p.loss == "hard_margin", "C is finite, so the problem has an optimum")
    if p.intercept == "none":
        require(p.kernel != "linear" or claim.point == 0, "with no intercept, the point must be the origin")
        hulls = [weights * y]
    else:
        hulls = [weights.where(y < 0), weights.where(y > 0)]
    for hull in hulls:
        require(abs(hull).sum() == 1, "the weights of a hull do not sum to 1")
        if p.kernel == "linear":
            require(hull @ p.X == claim.point, "column {}: the weighted mean of a hull is not the point")
    if p.kernel != "linear":
        require(K @ (weights * y) == 0, "row {}: the kernel tells the weighted means apart")
    return "not separable: nothing satisfies the hard margin"


def not_convex(p: ClassificationTask, K: KernelMatrix, claim: StatedClaim) -> str:
    v = claim.v.where(abs(claim.v) > 0)  # vᵀKv needs no other rows of K
    require(v @ (K @ v) < 0, "v'Kv is not negative")
    return "not convex: the kernel matrix is not positive semidefinite"


# 2. Exact vectors and matrices. Each is held as integers over one positive denominator.

MAX_BYTES = 2**30  # of JSON text
MAX_DIGITS = 200_000  # in a numerator, a denominator, or a common denominator
MAX_KERNEL_BITS = 800_000  # in a value of a polynomial kernel
MAX_PACKED = 2**23  # bytes of packed columns. Larger data are multiplied row by row
MAX_WORK = 2 * 10**11  # products of words in one step: a few minutes
MAX_BITS = 2**33  # in the integers that one step keeps: a gigabyte
WORD = 30  # bits in each word of a Python integer
OVERHEAD = 100  # what the interpreter adds to each product of integers, in products of words

Sparse = dict[int, int]  # what is left out is zero
Entry = Callable[[int, int], int]  # the numerator in a row and a column


class Comparison(NamedTuple):
    """The outcome of comparing vectors entry by entry. It is true if no entry fails."""

    failures: set[int]

    def __bool__(self) -> bool:
        return not self.failures

    def where(self, other: Comparison) -> Comparison:
        """This comparison, asked only of the entries at which the other holds."""
        return Comparison(self.failures - other.failures)


def require(condition: bool | Comparison, failure: str) -> None:
    if isinstance(condition, Comparison):
        require_together((condition, failure))
    elif not condition:
        raise InvalidCertificate(failure)


def require_together(*conditions: tuple[Comparison, str]) -> None:
    """Require each, and name the first entry at which any fails."""
    failed = [(min(condition.failures), failure) for condition, failure in conditions if not condition]
    if failed:
        entry, failure = min(failed, key=operator.itemgetter(0))
        raise InvalidCertificate(failure.format(entry))


class ExactVector:
    """A fraction at each of `indices`, zeros included. A number beside a vector stands for every entry."""

    def __init__(self, indices: list[int], numerators: list[int], denominator: int) -> None:
        self.indices = indices
        self.numerators = numerators
        self.denominator = denominator
        self.bits = bits([denominator, *numerators])
        self.nonzeros = len(numerators) - numerators.count(0)

    def __getitem__(self, i: int) -> Fraction:
        return Fraction(self.numerators[self.indices.index(i)], self.denominator)

    def __add__(self, other: Operand) -> ExactVector:
        ours, theirs, denominator = self._over_one_denominator(other)
        afford(len(ours), max(bits(ours), bits(theirs)), 0)
        return ExactVector(self.indices, list(map(operator.add, ours, theirs)), denominator)

    def __sub__(self, other: Operand) -> ExactVector:
        return self + -other

    def __rsub__(self, other: Operand) -> ExactVector:
        return -self + other

    def __neg__(self) -> ExactVector:
        return ExactVector(self.indices, [-n for n in self.numerators], self.denominator)

    def __abs__(self) -> ExactVector:
        return ExactVector(self.indices, [abs(n) for n in self.numerators], self.denominator)

    def __mul__(self, other: Operand) -> ExactVector:
        if not isinstance(other, ExactVector):
            numerators = self._numerators_times(other.numerator)
        else:
            self._match(other)
            afford(min(self.nonzeros, other.nonzeros), self.bits, other.bits)
            numerators = list(map(operator.mul, self.numerators, other.numerators))
        return ExactVector(self.indices, numerators, self.denominator * other.denominator)

    __rmul__ = __mul__

    def __matmul__(self, other: ExactVector) -> Fraction:
        if not isinstance(other, ExactVector):
            return NotImplemented  # a matrix has __rmatmul__
        self._match(other)
        afford(min(self.nonzeros, other.nonzeros), self.bits, other.bits, kept=1)
        total = sum(map(operator.mul, self.numerators, other.numerators))
        return Fraction(total, self.denominator * other.denominator)

    def _compare(self, holds: Callable[[int, int], bool], other: Operand) -> Comparison:
        ours, theirs, _ = self._over_one_denominator(other)
        outcomes = zip(self.indices, map(holds, ours, theirs), strict=True)
        return Comparison({i for i, outcome in outcomes if not outcome})

    __eq__ = partialmethod(_compare, operator.eq)  # type: ignore[assignment]
    __lt__ = partialmethod(_compare, operator.lt)
    __le__ = partialmethod(_compare, operator.le)
    __gt__ = partialmethod(_compare, operator.gt)
    __ge__ = partialmethod(_compare, operator.ge)

    def positive_part(self) -> ExactVector:
        return ExactVector(self.indices, [n if n > 0 else 0 for n in self.numerators], self.denominator)

    def sum(self) -> Fraction:
        return Fraction(sum(self.numerators), self.denominator)

    def max(self) -> Fraction | float:
        return Fraction(max(self.numerators), self.denominator) if self.indices else -math.inf

    def min(self) -> Fraction | float:
        return Fraction(min(self.numerators), self.denominator) if self.indices else math.inf

    def where(self, condition: Comparison) -> ExactVector:
        """The shorter vector of the entries at which the condition holds."""
        pairs = zip(self.indices, self.numerators, strict=True)
        kept = {i: n for i, n in pairs if i not in condition.failures}
        return ExactVector(list(kept), list(kept.values()), self.denominator)

    def first(self, count: int) -> ExactVector:
        return ExactVector(self.indices[:count], self.numerators[:count], self.denominator)

    def sparse(self) -> Sparse:
        return {i: n for i, n in zip(self.indices, self.numerators, strict=True) if n}

    def _over_one_denominator(self, other: Operand) -> tuple[list[int], list[int], int]:
        """The numerators of both, and their common denominator."""
        common = math.lcm(self.denominator, other.denominator)
        if isinstance(other, ExactVector):
            self._match(other)
            theirs = other._numerators_times(common // other.denominator)
        else:
            theirs = [other.numerator * (common // other.denominator)] * len(self.indices)
        return self._numerators_times(common // self.denominator), theirs, common

    def _numerators_times(self, factor: int) -> list[int]:
        if factor == 1:
            return self.numerators
        afford(self.nonzeros, self.bits, factor.bit_length())
        return [n * factor for n in self.numerators]

    def _match(self, other: ExactVector) -> None:
        if self.indices != other.indices:
            raise TypeError("a bug in the checker: two vectors have different indices")


Operand = ExactVector | Fraction | int


class ExactMatrix:
    """A sparse matrix. `columns` has every column in which it is not zero, and may have more."""

    def __init__(self, rows: dict[int, Sparse], columns: Iterable[int], denominator: int) -> None:
        self.rows = rows
        self.columns = list(columns)
        self.denominator = denominator
        self.bits = bits(chain([denominator], *(row.values() for row in rows.values())))
        self.nonzeros = sum(map(len, rows.values()))
        self.longest_row = max(map(len, rows.values()), default=0)

    def __matmul__(self, w: ExactVector) -> ExactVector:
        afford(self.nonzeros, self.bits, w.bits, kept=len(self.rows))
        entries = w.sparse()
        products = [dot(row, entries) for row in self.rows.values()]
        return ExactVector(list(self.rows), products, self.denominator * w.denominator)

    def __rmatmul__(self, c: ExactVector) -> ExactVector:
        """Σ cᵢ × (row i)."""
        terms = [(ci, self.rows[i]) for i, ci in c.sparse().items()]
        products = sum(len(row) for _, row in terms)
        afford(products, self.bits, c.bits, kept=min(products, len(self.columns)))
        total = dict.fromkeys(self.columns, 0)
        for ci, row in terms:
            for j, entry in row.items():
                total[j] += ci * entry
        return ExactVector(self.columns, list(total.values()), self.denominator * c.denominator)

    def equals_its_transpose(self) -> Comparison:
        """Row by row, in the columns that are also rows."""
        failures = set()
        for i, row in self.rows.items():
            if any(self.rows[j].get(i) != entry for j, entry in row.items() if j in self.rows):
                failures.add(i)
        return Comparison(failures)


class KernelMatrix:
    """A square matrix that is never stored: Kᵢⱼ = entry(i, j)/denominator, give or take `error`."""

    error = Fraction(0)
    convex_by_form = False  # whether it is positive semidefinite whatever the data

    def __init__(self, entry: Entry, denominator: int, bits: int, X: ExactMatrix | None = None) -> None:
        self.entry = entry
        self.denominator = denominator
        self.bits = bits
        self.X = X  # the data, if Kᵢⱼ is a symmetric formula in inner products of rows i and j

    def __matmul__(self, v: ExactVector) -> ExactVector:
        """Kv, in the rows that v has."""
        self.afford(len(v.indices) * v.nonzeros, v.bits)
        afford(v.nonzeros, v.bits, v.bits + self.bits, kept=len(v.indices))  # vᵀKv may follow
        terms, total = v.sparse(), dict.fromkeys(v.indices, 0)
        paired = terms if self.X is not None else {}  # among these rows, Kᵢⱼ serves as Kⱼᵢ too
        for j, vj in terms.items():
            for i in [i for i in v.indices if i >= j or i not in paired]:
                Kij = self.entry(i, j)
                total[i] += Kij * vj
                if i > j and i in paired:
                    total[j] += Kij * terms[i]
        return ExactVector(v.indices, list(total.values()), self.denominator * v.denominator)

    def __sub__(self, other: KernelMatrix) -> KernelMatrix:
        def entry(i: int, j: int) -> int:
            return self.entry(i, j) * other.denominator - other.entry(i, j) * self.denominator

        return KernelMatrix(entry, self.denominator * other.denominator, self.bits + other.bits + 1)

    def column(self, j: int, rows: list[int]) -> ExactVector:
        return ExactVector(rows, [self.entry(i, j) for i in rows], self.denominator)

    def diagonal(self, rows: list[int]) -> ExactVector:
        return ExactVector(rows, [self.entry(i, i) for i in rows], self.denominator)

    def afford(self, entries: int, other_bits: int) -> None:
        """Refuse to compute too many entries, each to be multiplied by an integer of that length."""
        if self.X is not None:
            afford(entries * (self.X.longest_row + 1), self.X.bits, self.X.bits, kept=0)
        afford(entries, self.bits, self.bits + other_bits, kept=0)


def polynomial(X: ExactMatrix, degree: int, gamma: Fraction, coef0: Fraction) -> KernelMatrix:
    """Kᵢⱼ = (gamma xᵢ·xⱼ + coef0) to the power degree."""
    denominator = math.lcm(gamma.denominator * X.denominator**2, coef0.denominator)
    g = int(gamma * (denominator // X.denominator**2))
    c = int(coef0 * denominator)
    inner = inner_products(X)
    greatest_base = abs(c) + abs(g) * X.longest_row * 4**X.bits
    length = max(degree, 1) * bits([denominator, greatest_base])
    expect(degree <= 1 or length <= MAX_KERNEL_BITS, "too large: the kernel's values are too long")
    K = KernelMatrix(lambda i, j: (g * inner(i, j) + c) ** degree, denominator**degree, length, X)
    K.convex_by_form = gamma >= 0 and coef0 >= 0  # by Schur's product theorem
    return K


def inner_products(X: ExactMatrix) -> Entry:
    """xᵢ·xⱼ. Each column is packed into one integer, a slot to a row, so one sum gives it for every i."""
    rows = X.rows
    width = (2 * X.bits + X.longest_row.bit_length()) // 8 + 1  # of a slot, in bytes
    if width * len(rows) * len(X.columns) > MAX_PACKED or X.bits**2 > OVERHEAD * WORD**2:  # too long to gain
        return lambda i, j: dot(rows[i], rows[j])
    half = 1 << (8 * width - 1)  # above every |xᵢ·xⱼ|, so a slot that holds it too never borrows or carries
    halves = int.from_bytes(half.to_bytes(width) * len(rows))
    slot = {i: slice(k * width, (k + 1) * width) for k, i in enumerate(rows)}

    @cache
    def packed(k: int) -> int:
        return int.from_bytes(b"".join((half + x.get(k, 0)).to_bytes(width) for x in rows.values())) - halves

    @lru_cache(1)  # K is read one column at a time, apart from its diagonal
    def products(j: int) -> bytes:
        return (halves + sum(xjk * packed(k) for k, xjk in rows[j].items())).to_bytes(width * len(rows))

    return lambda i, j: dot(rows[i], rows[i]) if i == j else int.from_bytes(products(j)[slot[i]]) - half


def times_its_transpose(L: dict[int, list[int]], denominator: int) -> KernelMatrix:
    """LLᵀ, for a lower triangle L. The shorter of two rows ends where its zeros begin."""
    length = bits(chain([denominator], *L.values()))
    afford(len(L) ** 3 // 6, length, length, kept=len(L))
    return KernelMatrix(lambda i, j: sum(map(operator.mul, L[i], L[j])), denominator**2, 2 * length)


def dot(u: Sparse, v: Sparse) -> int:
    return sum([uj * v[j] for j, uj in u.items() if j in v])


def to_12_digits(value: Fraction) -> Decimal:
    return Context(prec=12).divide(value.numerator, value.denominator)


def bits(integers: Iterable[int]) -> int:
    """The length of the longest."""
    return max(map(int.bit_length, integers), default=0)


def afford(products: int, bits_a: int, bits_b: int, kept: int | None = None) -> None:
    """Refuse a step of too many products of such integers, or one that keeps too many of them."""
    work = products * (OVERHEAD + (bits_a // WORD + 1) * (bits_b // WORD + 1))
    expect(work <= MAX_WORK, f"too large: one step would take more than {MAX_WORK:.0e} operations")
    memory = (products if kept is None else kept) * (bits_a + bits_b)
    expect(memory <= MAX_BITS, "too large: one step would take more than a gigabyte")


# 3. Reading

LOSSES = ("hinge", "squared_hinge")
KERNELS = ("linear", "polynomial", "precomputed")
NUMBER = re.compile(r"(-?)([0-9]+)(?:/([1-9][0-9]*))?")
INDEX = re.compile(r"0|[1-9][0-9]{0,18}")
SAFE_DIGITS = 600  # Python can be set to refuse int() of more than 640 digits
DIGITS_PER_BIT = 0.3  # log₁₀ 2, rounded down
CHUNK = 2**20  # bytes to read at once: asking for MAX_BYTES would allocate them


def read_kind(certificate: Any, kinds: Iterable[str]) -> str:
    fields(certificate, "the certificate", "format", "version", "problem", "claim", "evidence")
    choice(certificate, "format", "svmref-certificate")
    expect(type(certificate["version"]) is int and certificate["version"] == 1, "version must be 1")
    return choice(certificate["claim"], "kind", *kinds)


def read_problem(section: Any) -> tuple[ClassificationTask, KernelMatrix]:
    p = read_classification(section, LOSSES, KERNELS)
    return p, read_kernel(p, section["kernel"])


def read_classification(section: Any, losses: Iterable[str], kernels: Iterable[str]) -> ClassificationTask:
    loss = choice(section, "loss", *losses)
    penalty = choice(section, "penalty", "l2", "l1")
    intercept = choice(section, "intercept", "free", "none", "penalized")
    names = ["loss", "penalty", "intercept", "kernel", "C", "labels", "y", "weights", "rows"]
    fields(section, "problem", *names, intercept_scaling=intercept == "penalized")
    B = number(section.get("intercept_scaling", "1"), "intercept_scaling")
    hard = section["C"] == "inf"
    C = Fraction(1) if hard else number(section["C"], "C")
    expect(C > 0 and B > 0, "C and intercept_scaling must be positive")
    negative, positive = array(section["labels"], "labels", 2)
    expect(type(negative) is type(positive) is str and negative != positive, "labels must be two texts")

    rows, denominator = matrix(array(section["rows"], "rows"), "rows")
    signs = array(section["y"], "y", len(rows))
    for i, sign in enumerate(signs):
        expect(sign in ("-1", "1"), f'row {i}: y must be "-1" or "1"')
    weights = read_weights(array(section["weights"], "weights", len(rows)))
    X = ExactMatrix({i: rows[i] for i in weights.indices}, set().union(*rows), denominator)
    y = ExactVector(weights.indices, [int(signs[i]) for i in weights.indices], 1)
    expect(set(y.numerators) == {-1, 1}, "each class needs a row of positive weight")

    expect(not hard or loss in LOSSES, f"the {loss} loss needs a finite C")
    kernel = choice(section["kernel"], "name", *kernels)
    expect(kernel == "linear" or penalty == "l2", "the l1 penalty needs the linear kernel")
    margin = "hard margin" if hard else f"{loss} loss"
    description = f"{len(rows)} rows, {margin}, {penalty} penalty, intercept {intercept}"
    if hard:
        loss = "hard_margin"
    return ClassificationTask(loss, penalty, intercept, kernel, X, y, C * weights, B, len(rows), description)


def read_weights(texts: list[Any]) -> ExactVector:
    """Those that are not zero."""
    value, denominator = integers(texts, "weights")
    weights = {i: value[text] for i, text in enumerate(texts) if value[text]}
    for i, weight in weights.items():
        expect(weight > 0, f"row {i}: the weight is negative")
    return ExactVector(list(weights), list(weights.values()), denominator)


def read_kernel(p: ClassificationTask, section: Any) -> KernelMatrix:
    if p.kernel == "polynomial":
        fields(section, "kernel", "name", "degree", "gamma", "coef0")
        degree = index(section["degree"], "degree")
        return polynomial(p.X, degree, number(section["gamma"], "gamma"), number(section["coef0"], "coef0"))
    fields(section, "kernel", "name")
    if p.kernel == "linear":
        return polynomial(p.X, degree=1, gamma=Fraction(1), coef0=Fraction(0))
    expect(all(j < p.n_rows for j in p.X.columns), "the kernel matrix must be square")
    rows = p.X.rows
    return KernelMatrix(lambda i, j: rows[i].get(j, 0), p.X.denominator, p.X.bits)


def read_claim(p: ClassificationTask, K: KernelMatrix, claim: Any, evidence: Any) -> StatedClaim:
    stated = StatedClaim()
    linear = p.kernel == "linear"
    if claim["kind"] == "optimal":
        fields(claim, "claim", "kind", "objective", "b", "b_interval", w=linear)
        fields(evidence, "evidence", "alpha", convexity=not K.convex_by_form)
    elif claim["kind"] == "bounds":
        fields(claim, "claim", "kind", "lower", "upper", "b", w=linear, scale=not linear)
        fields(evidence, "evidence", "alpha", convexity=not K.convex_by_form)
    elif claim["kind"] == "not_separable":
        fields(claim, "claim", "kind", point=linear)
        fields(evidence, "evidence", "hull_weights")
    else:
        fields(claim, "claim", "kind")
        fields(evidence, "evidence", "v")
    for key, value in (claim | evidence).items():
        if key == "kind":
            continue
        if key == "upper" and value == "inf":
            stated.upper = None
        elif key == "b_interval":
            least, greatest = array(value, key, 2)
            stated.b_interval = number(least, key), number(greatest, key)
        elif key == "convexity":
            stated.convexity = read_convexity(p, K, value)
        elif key in ("alpha", "hull_weights", "v"):
            setattr(stated, key, over_rows(p, value, key))
        elif key in ("w", "point"):
            setattr(stated, key, over_columns(p, value, key))
        else:
            setattr(stated, key, number(value, key))
    return stated


def read_convexity(
    p: ClassificationTask, K: KernelMatrix, section: Any
) -> tuple[list[int], ExactMatrix, KernelMatrix]:
    fields(section, "convexity", "basis", "factor", "combinations")
    basis = [index(text, "basis") for text in array(section["basis"], "basis")]
    inside, n, N = set(basis), len(basis), len(p.X.rows)
    expect(len(inside) == n and inside <= p.X.rows.keys(), "basis must list distinct rows of positive weight")
    others = [i for i in p.X.rows if i not in inside]
    rows, denominator = matrix(array(section["combinations"], "combinations", len(others)), "combinations")
    expect(all(row.keys() <= inside for row in rows), "a combination uses a row outside the basis")
    combinations = ExactMatrix(dict(zip(others, rows, strict=True)), basis, denominator)

    lines = [array(line, "factor", k + 1) for k, line in enumerate(array(section["factor"], "factor", n))]
    value, denominator = integers(chain(*lines), "factor")
    L = {i: [value[text] for text in line] for i, line in zip(basis, lines, strict=True)}
    LLT = times_its_transpose(L, denominator)

    # The proof is checked one column at a time, so its whole cost is judged here.
    K.afford(N * (N + combinations.nonzeros), combinations.bits)
    K.afford(n * n, 2 * LLT.bits + K.bits)
    afford(N, K.bits, 0)
    return basis, combinations, LLT


def over_rows(p: ClassificationTask, value: Any, place: str) -> ExactVector:
    """A vector with an entry for each row that takes part."""
    (entries,), denominator = matrix([value], place)
    for i in entries:
        require(i in p.X.rows, f"row {i}: {place} is not 0, but the row is absent or has no weight")
    return ExactVector(p.y.indices, [entries.get(i, 0) for i in p.y.indices], denominator)


def over_columns(p: ClassificationTask, value: Any, place: str) -> ExactVector:
    """A vector with an entry for each column. X gains a column of zeros for any that it lacks."""
    (entries,), denominator = matrix([value], place)
    p.X.columns = list(entries.keys() | p.X.columns)
    return ExactVector(p.X.columns, [entries.get(j, 0) for j in p.X.columns], denominator)


def expect(condition: object, failure: str) -> None:
    if not condition:
        raise MalformedCertificate(failure)


def fields(section: Any, place: str, *always: str, **only_if: bool) -> None:
    """The section has these keys and no others."""
    expect(isinstance(section, dict), f"{place} must be an object")
    names = [*always, *(name for name, wanted in only_if.items() if wanted)]
    for name in names:
        expect(name in section, f"{place} lacks {name!a}")
    for name in section:
        expect(name in names, f"{place} has the unknown key {name!a:.40}")


def choice(section: Any, name: str, *options: str) -> str:
    value = section.get(name) if isinstance(section, dict) else None
    expect(isinstance(value, str) and value in options, f"{name} must be {' or '.join(options)}")
    return str(value)


def array(value: Any, place: str, length: int | None = None) -> list[Any]:
    expect(isinstance(value, list), f"{place} must be an array")
    expect(length in (None, len(value)), f"{place} has {len(value)} entries instead of {length}")
    return list(value)


def index(text: Any, place: str) -> int:
    expect(isinstance(text, str) and INDEX.fullmatch(text), f'{place}: expected a whole number such as "7"')
    return int(text)


def integer(digits: str) -> int:
    """int(digits), by halves if it is long."""
    if len(digits) < SAFE_DIGITS:
        return int(digits)
    half = len(digits) // 2
    return integer(digits[:-half]) * int(10**half) + integer(digits[-half:])


def ratio(text: str, place: str) -> tuple[int, int]:
    """The numerator and the denominator, as they are written."""
    match = NUMBER.fullmatch(text)
    if not match:
        raise MalformedCertificate(f'{place}: {text!a:.40} is not a number such as "-3" or "1/10"')
    sign, top, bottom = match.groups("1")
    if max(len(top), len(bottom)) > MAX_DIGITS:
        raise MalformedCertificate(f"too large: {place} has more than {MAX_DIGITS} digits")
    return -integer(top) if sign else integer(top), integer(bottom)


def integers(texts: Iterable[Any], place: str) -> tuple[dict[str, int], int]:
    """The numerator of each distinct text over their common denominator, and that denominator."""
    ratios: dict[str, tuple[int, int]] = {}
    for text in texts:
        if not isinstance(text, str):
            raise MalformedCertificate(f"{place}: numbers must be written as strings")
        if text not in ratios:
            ratios[text] = ratio(text, place)
    denominators = {bottom for _, bottom in ratios.values()}
    common = 1
    for denominator in denominators:
        common = math.lcm(common, denominator)
        digits = common.bit_length() * DIGITS_PER_BIT
        expect(digits <= MAX_DIGITS, f"too large: the common denominator of {place}")
    afford(len(ratios), common.bit_length(), 0)
    scale = {bottom: common // bottom for bottom in denominators}
    return {text: top * scale[bottom] for text, (top, bottom) in ratios.items()}, common


def number(text: Any, place: str) -> Fraction:
    value, denominator = integers([text], place)
    return Fraction(value[text], denominator)


def matrix(rows: list[Any], place: str) -> tuple[list[Sparse], int]:
    """The numerators that are not zero, and their common denominator."""
    for i, row in enumerate(rows):
        expect(isinstance(row, dict), f"{place}: expected an object from indices to numbers (entry {i})")
    column = {key: index(key, place) for key in set().union(*rows)}
    value, denominator = integers(chain.from_iterable(row.values() for row in rows), place)
    numerators = [{column[key]: value[text] for key, text in row.items() if value[text]} for row in rows]
    return numerators, denominator


def loads(text: str | bytes) -> Any:
    """Parse JSON, refusing what two readers might take differently: repeated keys, floats, NaN."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        section = dict(pairs)
        if len(section) < len(pairs):
            [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise ValueError(f"the key {repeated!a:.40} repeats")
        return section

    def bare(token: str) -> int:
        expect(INDEX.fullmatch(token), f"the number {token:.40} must be a string that holds a fraction")
        return int(token)

    expect(len(text) <= MAX_BYTES, f"too large: more than {MAX_BYTES} bytes")
    try:
        return json.loads(
            text, object_pairs_hook=unique, parse_int=bare, parse_float=bare, parse_constant=bare
        )
    except ValueError as error:
        raise MalformedCertificate(f"not a certificate in JSON: {error}") from None
    except RecursionError:
        raise MalformedCertificate("not a certificate in JSON: it is nested too deeply") from None


def main(arguments: list[str], verify: Callable[[Any], str] = verify) -> int:
    try:
        expect(len(arguments) == 1, f"usage: python -I {sys.argv[0]} CERTIFICATE")
        with open(arguments[0], "rb") as file:
            text = b"".join([file.read(CHUNK) for _ in range(MAX_BYTES // CHUNK + 1)])
        print("valid:", verify(loads(text)))
    except (MalformedCertificate, OSError, MemoryError) as error:
        print("error:", str(error) or "out of memory", file=sys.stderr)
        return 2
    except InvalidCertificate as error:
        print("invalid:", error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
