"""The two kinds of evidence about a symmetric matrix K: a factor that proves K ⪰ 0, or a v with vᵀKv < 0."""

import itertools
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from svmref.arithmetic import cholesky
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import NotConvex, TooLarge

MAX_FACTOR_WORK = 2**46  # n³ × bits², for a Cholesky factor in integers
MAX_COMBINATION_BITS = 2**29  # in the coefficients of all the dependent rows together
UNDECIDED = "the kernel matrix is too close to singular to prove or refute its convexity at this size"

Combinations: TypeAlias = dict[int, dict[int, Fraction]]  # row i of K is Σⱼ combinations[i][j] × (row j)


class Proof(NamedTuple):
    """On the basis, K ⪰ LLᵀ with Lᵢⱼ = 2^exponents[i] × factor[i, j]. Other rows are its combinations."""

    basis: Array
    factor: Array | Rationals
    exponents: Array
    combinations: Combinations


class Submatrix:
    """K is `whole` on some rows and those columns. `scaled` is SKS in doubles, with a diagonal near 1.

    S holds powers of two. Each `refute` method tries vectors v, and raises NotConvex if vᵀKv < 0 exactly.
    """

    def __init__(self, whole: Matrix, rows: Array) -> None:
        self.whole, self.rows = whole, rows
        self.K = whole[rows].T[rows]
        self.diagonal = self.K.diagonal().fractions()
        self.exponents = np.array([_half_log2(abs(entry)) for entry in self.diagonal], dtype=int)
        self.S: Rationals = Rationals.of([Fraction(2) ** -e for e in self.exponents.tolist()])
        if self.K.is_doubles:
            with np.errstate(over="ignore"):
                self.scaled = np.ldexp(self.K.floats, -np.add.outer(self.exponents, self.exponents))
        else:
            self.scaled = self.scaled_exactly().floats()

    def scaled_exactly(self) -> Rationals:
        return Rationals.of(self.K.rationals() * self.S[:, None] * self.S[None, :])

    def refute(self, v: Rationals) -> None:
        if v @ (self.K @ v) < 0:
            witness = Rationals.zeros(len(self.whole)).put(self.rows, v.reduced().integers())
            message = "the kernel matrix is not positive semidefinite, so it belongs to no feature map"
            raise NotConvex(f"{message}: the witness v has vᵀKv < 0", witness.fractions())

    def refute_near(self, v: Rationals) -> None:
        """Try v, and then v moved along the axis on which vᵀKv falls fastest."""
        self.refute(v)
        slopes = self.K @ v
        j = abs(slopes * self.S).argmax()
        if self.diagonal[j]:  # go to the minimum along that axis
            self.refute(v.put(j, v[j] - slopes[j] / abs(self.diagonal[j])))
        elif slopes[j]:  # vᵀKv is linear along it, so go past 0
            self.refute(v.put(j, v[j] - (v @ slopes + 1) / slopes[j]))

    def refute_by_diagonal(self) -> None:
        """If K ⪰ 0, no scaled entry is above 2 in size, and only a row of zeros has a zero diagonal."""
        suspects = (self.scaled.diagonal() <= 0) | (abs(self.scaled) > 4).any(1)
        if suspects.any():
            self.refute_near(Rationals.zeros(len(self.rows)).put(suspects.argmax(), 1))

    def refute_by_eigenvector(self, vector: Array, eigenvalue: float) -> None:
        """Round it to as few bits as keep half of its eigenvalue, so that the witness is short."""
        for bits in range(53):
            v = np.rint(vector / abs(vector).max() * 2**bits)
            if v @ self.scaled @ v < eigenvalue / 2 * (v @ v):
                self.refute(self.S * v)

    def refute_within(self, vectors: Array) -> None:
        """Eigenvalues near 0 are lost in the error of finding them, so take K exactly on their vectors."""
        V = self.S[:, None] * vectors
        projected = V.T @ (self.K @ Matrix.of_rationals(V))
        self.refute(V @ np.linalg.eigh(projected.floats())[1][:, 0])


def decide_exactly(part: Submatrix, eigenvectors: Array, copies: Combinations) -> Proof:
    """Find a basis of the rows, prove K definite there, and solve for the other rows. Raises NotConvex."""
    import flint  # these two are slow to load
    from scipy.linalg.lapack import dpstrf

    part.refute_within(eigenvectors[:, :16])  # a quick try, on a few with the least eigenvalues
    order = dpstrf(part.scaled)[1] - 1  # any order is right, and this one gives a well-conditioned basis
    rows = part.rows[order]
    K = part.K[order].T[order].rationals().reduced().integers()

    # Columns that are independent modulo a prime are independent, and as K is symmetric, their own block is
    # not singular. An unlucky prime finds too few to span K, and then the next one is tried.
    primes = (p for p in itertools.count(2**62) if flint.fmpz(p).is_prime())
    while True:
        prime = next(primes)
        echelon, rank = flint.nmod_mat((K % prime).tolist(), prime).rref()
        columns = iter(range(len(K)))
        pivots = [next(j for j in columns if int(echelon[i, j])) for i in range(rank)]
        inside = np.array(pivots, dtype=int)
        basis = Submatrix(part.whole, rows[inside])
        factor = _factor(basis)
        combinations = _combinations(K, rows, inside)
        if combinations is not None:
            for i, copy in copies.items():  # the original may be a combination itself
                (original,) = copy
                combinations[i] = combinations.get(original, copy)
            return Proof(basis.rows, factor, basis.exponents, combinations)


def _factor(part: Submatrix) -> Array | Rationals:
    """A matrix that is not singular is definite or has a witness, and enough bits show which."""
    quick = cholesky.in_doubles(part.scaled)
    if quick is not None:
        return quick
    bits = 128
    while max(len(part.rows), 16) ** 3 * bits**2 <= MAX_FACTOR_WORK:
        found = cholesky.in_integers(part.scaled_exactly(), bits)
        if len(found.shape) == 2:
            return found
        part.refute_near(part.S * found)
        bits *= 2
    raise TooLarge(UNDECIDED)


def _combinations(K: Array, rows: Array, inside: Array) -> Combinations | None:
    """Each other row of K as a combination of those `inside` the basis, or None if they do not span it."""
    import flint

    outside = np.setdiff1d(np.arange(len(K)), inside)
    if not len(outside):
        return {}

    def block(i: Array, j: Array) -> Any:
        return flint.fmpz_mat(len(i), len(j), K[np.ix_(i, j)].ravel().tolist())

    square, side = block(inside, inside), block(inside, outside)
    # One trial solve shows how long the coefficients will be.
    one_sum = square.solve(side * flint.fmpz_mat([[k + 1] for k in range(len(outside))]))
    if len(inside) * len(outside) * max(c.height_bits() for c in one_sum.entries()) > MAX_COMBINATION_BITS:
        raise TooLarge(UNDECIDED)
    solution = square.solve(side)
    numerators, denominator = solution.numer_denom()
    # With K = [[A, B], [Bᵀ, D]], AX = B and BᵀX = D give K = [I X]ᵀA[I X], which is ⪰ 0 because A is.
    if square * numerators != side * denominator:
        return None
    if side.transpose() * numerators != block(outside, outside) * denominator:
        return None
    basis = rows[inside].tolist()
    return {
        i: {j: Fraction(int(c.p), int(c.q)) for j, c in zip(basis, row, strict=True) if c}
        for i, row in zip(rows[outside].tolist(), solution.transpose().tolist(), strict=True)
    }


def _half_log2(x: Fraction) -> int:
    """The e with ½ ≤ x/4ᵉ < 2, if x > 0."""
    bits = x.numerator.bit_length() - x.denominator.bit_length()
    if x >= Fraction(2) ** bits:
        bits += 1
    return bits // 2
