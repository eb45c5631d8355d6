"""Explicit features for a kernel whose matrix spans more than doubles can hold, as it does on unscaled data.

A pivoted Cholesky factor, found in long integers, gives each direction a column of its own size. Rounding
those columns loses little, where rounding the kernel matrix would lose all but the largest directions.
"""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import fmpz_mat

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import log2, to_float
from svmref.arithmetic.rationals import Rationals
from svmref.form import Form
from svmref.form.features import Explicit
from svmref.proof.scores import feature_lengths

log = logging.getLogger("svmref")

# Values of C·Kᵢᵢ, from which on the rounding of K shows in the margins, and from which it hides them.
ILL_CONDITIONED, HOPELESS = 1e7, 1e16
QUICK, THOROUGH = 1e7, 4e8  # the most rows × features² that a factor may cost
BITS = 256  # after the point, in a factor whose entries are below 1
NOISE = 56  # the last bits of those, which rounding may spoil


def forms_to_search(form: Form) -> Iterator[Form]:
    """One after another. Each has the form's own dual, or nearly."""
    if form.features.kernel is None:
        yield form
        return
    longest = float(feature_lengths(form.features)[form.rows].max())
    condition = longest * longest * (ILL_CONDITIONED if form.loss.hard else to_float(form.C.max()))
    work = THOROUGH if condition > HOPELESS else QUICK
    if form.loss.hard or condition > ILL_CONDITIONED:
        explicit = _with_explicit_features(form, work)
        if explicit is not None:
            yield explicit
            return
    yield form
    if work < THOROUGH:
        explicit = _with_explicit_features(form, THOROUGH)
        if explicit is not None:
            yield explicit


def _with_explicit_features(form: Form, work: float) -> Form | None:
    X = factored_features(form, BITS, work)
    if X is None:
        return None
    return replace(form, features=Explicit(Matrix.of_doubles(X.floats().clip(-1e300, 1e300))))


def factored_features(form: Form, bits: int, work: float = math.inf) -> Rationals | None:
    """Rows whose inner products are the kernel's to about `bits` bits, or None if they take too much work."""
    rows, K = np.unique(form.rows), form.features.design
    diagonal = K.diagonal()[rows]
    unit = Fraction(2) ** (math.floor(log2(diagonal.max() or Fraction(1)) / 2) + 1 - bits)  # of the factor
    max_columns = int(min(len(rows), math.sqrt(work / len(rows))))

    L = fmpz_mat(len(rows), max_columns)  # the factor, for FLINT's quick products
    X = np.zeros((len(K), max_columns), dtype=object)  # and without its noise
    remainder = (diagonal / unit**2).floor()  # the diagonal of K − LLᵀ
    k = 0
    while remainder.max() >> (bits + NOISE) > 0:
        if k == max_columns:
            return None
        log.info("search: %d features of the kernel", k)
        pivot = int(remainder.argmax())
        known = L * fmpz_mat(max_columns, 1, [L[pivot, j] for j in range(max_columns)])
        column = (K[[rows[pivot]]].rationals()[0, rows] / unit**2).floor()
        column -= np.array([int(entry) for entry in known.entries()], dtype=object)
        column //= math.isqrt(remainder[pivot])
        for i, entry in enumerate(column):
            L[i, k] = entry
        X[rows, k] = np.where(abs(column) >> NOISE > 0, column, 0)
        remainder -= column * column
        k += 1
    return Rationals(X[:, :k]) * unit
