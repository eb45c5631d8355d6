"""From a Form to a FloatForm that doubles can cope with: columns of size 1, and costs of at most 1.

Dividing the objective by the greatest C leaves a penalty of strength 1/C. Sizes that may be beyond the range
of doubles are held as their logarithms to base 2.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.numbers import log2
from svmref.arithmetic.rationals import Array
from svmref.form import Form
from svmref.search.float_form import FloatForm, SignedKernel
from svmref.search.rows import kernel_blocks, signed_rows

WEAKEST_PENALTY = 1e-9  # beside losses of size 1; doubles lose sight of a weaker one
LEAST_COST = 1e-30  # as a share of the greatest


@dataclass
class Scaled:
    """A Form in floats, with what is needed to take its answer back."""

    floats: FloatForm
    columns: Array  # those of X that are not all zero. θ has an entry for each, and then one for each uⱼ
    sizes: Array  # θⱼ is wⱼ·sizeⱼ, and after that just uⱼ
    centre: Array  # what was subtracted from each column
    penalised: Array  # which entries of θ are under the penalty
    units: Array  # for each of those: θⱼ/unitⱼ is the weight that is penalised
    costs: Array  # each Cᵣ over the greatest
    log_C: float  # of the greatest C that the FloatForm stands for, which is the unit of its α
    log_true_C: float  # of the Form's own greatest C


@np.errstate(all="ignore")
def scale(form: Form, basis_only: bool) -> Scaled:
    """An extreme C gives way to a milder one that has the same α/C, or with `basis_only`, the same basis."""
    M, columns, sizes, centre = signed_rows(form)
    n, d = len(form), len(columns)
    penalised = np.append(np.arange(d), d + np.flatnonzero(form.penalised))
    units = np.append(sizes, np.full(len(penalised) - d, float(form.B)))

    # A weight's penalty is divided by its unit, or for L2 by the square. A kernel counts as one more column.
    log_weakness = np.log2(units) * (2 if form.penalty.quadratic else 1)
    if form.features.kernel is not None:
        blocks, largest = kernel_blocks(form.features, form.rows)
        log_weakness = np.append(log_weakness, math.log2(largest))

    costs, log_true_C = _relative_costs(form)
    log_C = _milder_C(form, log_true_C, log_weakness, basis_only)
    strength = np.exp2((-log_weakness[: len(penalised)] - log_C).clip(-300, 1010))

    ridge, linear = np.zeros(M.shape[1]), np.zeros(M.shape[1])
    if form.p.any():
        linear[d:] = -(form.p / form.C.max()).floats()
    floats = FloatForm(M, ridge, linear, Ball.of(form.t).mid, costs, np.zeros(n), n)
    if form.loss.squared:
        floats.softness = 1 / (2 * costs)
        # w = 0 costs at most Σ Cᵣtᵣ², so no optimal Cᵣξᵣ² is more. This is twice that bound on α = 2Cξ.
        floats.caps = 4 * np.sqrt(costs * (costs @ floats.target**2))
    if form.features.kernel is not None:
        floats.Q = SignedKernel(blocks, form.s.astype(float), 2 ** min(log_C, 1000))
    if form.penalty.quadratic:
        ridge[penalised] = strength
    else:
        floats = _with_l1_rows(floats, penalised, strength)
    all_sizes = np.append(sizes, np.ones(len(form.p)))
    return Scaled(floats, columns, all_sizes, centre, penalised, units, costs, log_C, log_true_C)


def _relative_costs(form: Form) -> tuple[Array, float]:
    """Each Cᵣ over the greatest, and the logarithm of the greatest."""
    if form.loss.hard:
        return np.ones(len(form)), math.inf
    greatest = form.C.max()
    if form.C.min() == greatest:
        return np.ones(len(form)), log2(greatest)
    return np.maximum((form.C / greatest).floats(), LEAST_COST), log2(greatest)


def _milder_C(form: Form, log_C: float, log_weakness: Array, basis_only: bool) -> float:
    """The optimum is piecewise linear in C and in 1/C, so beyond some C its basis no longer changes."""
    if basis_only or form.loss.hard:
        # The columns whose penalty leaves them able to move a margin, the most penalised first.
        free_to_move = np.sort(log_weakness[log_weakness + log_C > math.log2(WEAKEST_PENALTY)])
        if form.loss.hard:
            typical = free_to_move[len(free_to_move) // 2] if len(free_to_move) else 0
            log_C = -typical - math.log2(WEAKEST_PENALTY)
        elif len(free_to_move):
            log_C = min(log_C, -free_to_move[0] - math.log2(WEAKEST_PENALTY))

    # Once C is so small that every |w·x| < 1, a smaller one leaves α/C as it is, if the targets are all 1.
    same_alpha = basis_only or not (form.loss.squared or form.loss.smooth)
    if same_alpha and form.penalty.quadratic and len(log_weakness) and (form.t == 1).all():
        log_C = max(log_C, -np.logaddexp2.reduce(log_weakness) - math.log2(4 * len(form)))
    return log_C


def _with_l1_rows(floats: FloatForm, penalised: Array, strength: Array) -> FloatForm:
    """λ|θⱼ| = 2λ·max(0, θⱼ) − λθⱼ, which is a hinge on one more row, and a linear term."""
    strength = strength.clip(1e-30, 2 * floats.caps.sum())  # any stronger, and θⱼ is 0 all the same
    M, k = floats.M, len(floats.ridge)
    extra_rows = -sparse.eye_array(k, format="csr")[penalised]
    if isinstance(M, np.ndarray) and k <= floats.n_terms:
        M = np.vstack([M, extra_rows.toarray()])
    else:
        M = sparse.vstack([sparse.csr_array(M), extra_rows], "csr")
    linear = floats.linear.copy()
    linear[penalised] += strength
    zeros = np.zeros(len(strength))
    return replace(
        floats,
        M=M,
        linear=linear,
        target=np.r_[floats.target, zeros],
        caps=np.r_[floats.caps, 2 * strength],
        softness=np.r_[floats.softness, zeros],
    )
