"""Choose a basis among the rows that a guess leaves free. On real data they are far from independent."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import null_space
from scipy.linalg.lapack import dgeqp3, dpstrf

from svmref.arithmetic.matrix import dense
from svmref.arithmetic.rationals import Array
from svmref.search.float_form import FloatForm

RANK_TOLERANCE = 1e-13  # a pivot below this share of the greatest counts as 0


class Guess(NamedTuple):
    floats: FloatForm  # the problem that was solved
    theta: Array
    depth: Array  # how far inside its bounds each α is, in that problem
    room: Array  # two rows: each α's distance from 0 and from its cap, in the true problem


def choose_basis(guess: Guess) -> Array:
    floats, depth = guess.floats, guess.depth
    if floats.has_l1_rows:
        return _vertex(floats, guess.theta, depth)
    free = np.flatnonzero(depth > 0)
    if len(free) == 0 or floats.softness.any():  # with the squared hinge, no basis is singular
        return free
    M = floats.M[free]
    if floats.Q is None:
        return free[_independent(M, depth[free])]
    Q = floats.Q.block(free)
    return free[_independent_in(Q / max(Q.max(), 1e-300) + M @ M.T, depth[free])]


def _preference(depth: Array) -> Array:
    """Rows whose α has room to move come first."""
    return np.maximum(depth / max(depth.max(), 1e-300), 1e-4)


def _independent(M: Any, depth: Array) -> Array:
    """As many independent rows as M has, by pivoted QR."""
    if 0 in M.shape:
        return np.zeros(0, dtype=int)
    if M.shape[1] > 4 * M.shape[0]:
        return _independent_in(dense(M @ M.T), depth)
    R, order, *_ = dgeqp3((dense(M) * _preference(depth)[:, None]).T, overwrite_a=True)
    pivots = abs(R.diagonal())
    return order[: np.count_nonzero(pivots > RANK_TOLERANCE * pivots[0])] - 1


def _independent_in(products: Array, depth: Array) -> Array:
    """The same from the rows' inner products, by pivoted Cholesky."""
    weight = _preference(depth) ** 0.25
    products = products * np.outer(weight, weight)
    _, order, rank, _ = dpstrf(products, tol=RANK_TOLERANCE * products.max())
    return order[:rank] - 1


def _vertex(floats: FloatForm, theta: Array, depth: Array) -> Array:
    """For L1, where many θ can be optimal: terms and zero weights that fix one of them.

    θ slides along the optimal set, and each row that it meets joins those already on their boundary.
    """
    n, tight = floats.n_terms, depth > 0
    zero_weights = np.flatnonzero(tight[n:])
    columns = np.setdiff1d(np.arange(len(theta)), zero_weights)
    M, z = floats.M[:, columns], floats.M @ theta - floats.target
    terms = np.flatnonzero(tight[:n])
    fixed = dense(M[terms[_independent(M[terms], depth[terms])]])
    directions = null_space(fixed, 1e-14) if len(fixed) else np.eye(len(columns))
    for _ in range(directions.shape[1]):
        rate = M @ directions[:, 0]
        met = np.where(abs(rate) > 1e-9, abs(z / rate), np.inf).argmin()
        z = np.nan_to_num(z - rate * z[met] / rate[met])
        tight[met] = True
        directions = directions @ null_space(M[[met]] @ directions)

    terms, l1_rows = np.flatnonzero(tight[:n]), np.flatnonzero(tight[n:])
    if not floats.softness.any():
        columns = np.setdiff1d(columns, l1_rows)
        terms = terms[_independent(floats.M[terms][:, columns], depth[terms])]
    return np.concatenate([terms, n + l1_rows])
