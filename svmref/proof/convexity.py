"""Prove a kernel matrix positive semidefinite, refute it, or undo what rounding did to it.

docs/certificates.md has the rule and the limits. Only the rows in use take part.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from svmref.arithmetic import cholesky
from svmref.arithmetic.matrix import Matrix, dense
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import BadInput, NotConvex, TooLarge
from svmref.form.features import KernelError
from svmref.proof.definiteness import UNDECIDED, Combinations, Proof, Submatrix, decide_exactly

MAX_ROWS = 8192

# The error that rounding explains in Kᵢⱼ/√(KᵢᵢKⱼⱼ), by the length of the mantissa. Doubles get more than a
# few ulps, since an RBF kernel is commonly computed from ‖x‖² − 2x·z + ‖z‖², which cancels.
NOISE = {24: 2.0**-20, 53: 2.0**-36}
SHORT = 20  # bits. Entries this short are taken to be exact, since rounded ones would use their last bits too
EIGENVALUE_ERROR = 2.0**-44  # for each row: what LAPACK's eigenvalues are allowed to be off by


class Convex(NamedTuple):
    """A kernel matrix that is positive semidefinite."""

    gram: Matrix
    proof: Proof
    repair: Fraction  # the most by which an entry was changed
    error: KernelError


def examine(given: Matrix, rows: Array, rounded: bool) -> Convex:
    """The matrix with its proof, or else its repair if it may have been `rounded`. Raises NotConvex."""
    if len(given) > MAX_ROWS:
        raise TooLarge(
            f"the kernel matrix has {len(given):,} rows; its convexity is tested up to {MAX_ROWS:,}"
        )
    given = _dense(given)
    entries = given.floats[np.ix_(rows, rows)]
    noise, rounding = _noise_and_rounding(entries) if rounded and given.is_doubles else (0, 0)
    gram, proof = _semidefinite(given, rows, noise)
    if gram is given:
        return Convex(gram, proof, Fraction(0), KernelError(rounding))
    changed = gram.floats != given.floats
    repair = abs(Rationals.of(gram.floats[changed]) - given.floats[changed]).max()
    np.fill_diagonal(changed, False)
    mirrored = abs(gram.floats[changed] - given.floats[changed]).max(initial=0)
    return Convex(gram, proof, repair, KernelError(rounding + float(mirrored), float(repair)))


def _semidefinite(given: Matrix, rows: Array, noise: float) -> tuple[Matrix, Proof]:
    """The matrix itself, or its repair, with the proof. The cheapest tests come first."""
    K = _symmetric(given, rows, noise)
    nonzero, distinct, copies = _distinct_rows(K, rows)
    part = Submatrix(K, distinct)

    # Most matrices are plainly definite, or plainly indefinite. A `refute` call raises NotConvex if it can.
    part.refute_by_diagonal()
    factor = cholesky.in_doubles(part.scaled)
    if factor is not None:
        return K, Proof(distinct, factor, part.exponents, copies)
    try:
        eigenvalues, eigenvectors = np.linalg.eigh(part.scaled)
    except np.linalg.LinAlgError:
        raise TooLarge(UNDECIDED) from None
    if eigenvalues[0] < -2 * len(nonzero) * max(noise, EIGENVALUE_ERROR):
        Submatrix(given, distinct).refute_by_eigenvector(eigenvectors[:, 0], eigenvalues[0])

    # No witness was found. Only exact arithmetic can tell a singular matrix from a rounded one.
    if K is given:
        try:
            return K, decide_exactly(part, eigenvectors, copies)
        except NotConvex:
            if not noise:
                raise
    return _with_raised_diagonal(Submatrix(K, nonzero))


def _dense(K: Matrix) -> Matrix:
    if isinstance(K.floats, np.ndarray):
        return K
    return Matrix.of_doubles(dense(K.floats)) if K.is_doubles else Matrix.of_rationals(K.rationals())


def _fit(entries: Array, bits: int) -> bool:
    """Whether that many significant bits hold every entry."""
    mantissas = np.frexp(entries)[0] * 2**bits
    return bool((mantissas == np.rint(mantissas)).all())


def _noise_and_rounding(entries: Array) -> tuple[float, float]:
    """The generous noise for which a repair is allowed, and the one rounding that a verdict allows for."""
    bits = 24 if _fit(entries, 24) else 53  # of the shortest float type that holds every entry
    largest = float(abs(entries).max())
    integers = largest < 2**bits and (np.rint(entries) == entries).all()
    # Integers are taken to be exact. But from 2^(bits − 1) on, rounding would make integers of any values.
    exact = _fit(entries, SHORT) or (integers and largest < 2 ** (bits - 4))
    return 0 if integers else NOISE[bits], 0 if exact else 2.0**-bits * largest


def _symmetric(given: Matrix, rows: Array, noise: float) -> Matrix:
    """The matrix itself if it is symmetric, or else with its lower triangle mirrored."""
    part = given[rows].columns(rows)
    entries = part.floats if given.is_doubles else part.rationals().integers()
    wrong = entries != entries.T
    if not wrong.any():
        return given
    if noise:  # halved, so that nothing overflows
        root = np.sqrt(abs(entries.diagonal()))
        wrong = abs(entries / 2 - entries.T / 2) > np.outer(root * noise / 2, root)
    if wrong.any():
        i, j = rows[np.argwhere(wrong)[0]]
        both = f"K[{i}, {j}] is {given.floats[i, j]} and K[{j}, {i}] is {given.floats[j, i]}"
        raise BadInput(f"the kernel matrix is not symmetric, by more than rounding explains: {both}")
    mirrored = given.floats.copy()
    mirrored[np.ix_(rows, rows)] = np.tril(entries) + np.tril(entries, -1).T
    return Matrix.of_doubles(mirrored)


def _distinct_rows(K: Matrix, rows: Array) -> tuple[Array, Array, Combinations]:
    """The rows that are not zero; the first of each kind among them; and the others, as copies of those."""
    nonzero: list[int] = []
    first: dict[bytes, int] = {}
    copies: Combinations = {}
    for i in rows.tolist():
        entries = np.array([M[i, rows] for _, M in K.terms])
        if entries.any():
            nonzero.append(i)
            original = first.setdefault(entries.tobytes(), i)
            if original != i:
                copies[i] = {original: Fraction(1)}
    return np.array(nonzero, dtype=int), np.array(list(first.values()), dtype=int), copies


def _with_raised_diagonal(part: Submatrix) -> tuple[Matrix, Proof]:
    """Raise each diagonal entry in proportion to its size, by little more than the proof needs."""
    rows, exponents = part.rows, part.exponents
    rise = max(-np.linalg.eigvalsh(part.scaled)[0], 0) + 2 * cholesky.shift(len(rows))
    K = part.whole.floats.copy()
    with np.errstate(over="ignore"):
        K[rows, rows] += np.ldexp(rise, 2 * exponents)
    scaled = part.scaled.copy()  # on the same scale: a row that was scaled anew would lose most of its rise
    np.fill_diagonal(scaled, np.ldexp(K[rows, rows], -2 * exponents))
    factor = cholesky.in_doubles(scaled) if np.isfinite(K).all() else None
    if factor is None:
        raise TooLarge(
            "the kernel matrix is indefinite through rounding, and too near the ends of the doubles to repair"
        )
    return Matrix.of_doubles(K), Proof(rows, factor, exponents, {})
