"""Signs of how a solver stopped, computed in plain floating point. They suggest causes, and prove nothing."""

from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.matrix import dense
from svmref.arithmetic.numbers import to_float
from svmref.arithmetic.rationals import Array, Rationals
from svmref.auditing.agreement import disagreements, infeasibilities
from svmref.auditing.answer import Answer
from svmref.equations import general
from svmref.models.classification import Problem
from svmref.proof.duality import Enclosure
from svmref.proof.verdict import Judgement
from svmref.search.rows import kernel_blocks

TIGHT, LOOSE = 2e-3, 0.2  # twice the default tolerances on KKT of LIBSVM and of LIBLINEAR
STOPPED = "consistent with merely stopping early, at its own tolerance"
MAX_KERNEL_ENTRIES = 10**8
MAX_FITTED_ENTRIES = 10**5


def converged(answer: Answer, judgement: Judgement, rtol: float) -> str | None:
    """Multipliers that meet KKT as closely as LIBSVM asks, for the true kernel or for its float32 copy."""
    if answer.alpha is None or disagreements(answer, judgement, rtol):
        return None
    if (true := violation(answer, judgement.f.mid)) <= TIGHT:
        if judgement.tests.get("w") and answer.problem.intercept == "free":
            return None  # KKT says nothing of a free b
        return f"it merely stopped at its own tolerance: it meets KKT within {true:.2g}"
    shift = _float32_shift(answer.problem, answer.alpha.floats())
    if shift is not None and (rounded := violation(answer, judgement.f.mid + shift)) <= min(LOOSE, true / 4):
        return (
            f"consistent with a float32 kernel: it meets KKT within {rounded:.2g} for the kernel rounded to "
            f"float32, and only within {true:.2g} for the true one"
        )
    return None


def unconverged(answer: Answer, judgement: Judgement, rtol: float) -> str | None:
    """Weaker signs, for an answer that nothing else explains."""
    problem, optimum = answer.problem, judgement.optimum
    if judgement.verdict != "fail" or disagreements(answer, judgement, rtol):
        return None
    # A bare plane can have come through a kernel matrix only if the problem is LIBSVM's.
    by_kernel = answer.alpha is not None or (problem.loss, problem.intercept) == ("hinge", "free")
    shift = _float32_shift(problem, problem.by_row(optimum.alpha).floats()) if by_kernel else None
    if shift is not None:
        moved = np.ptp(shift[problem.active])
        error = np.ptp((judgement.f - optimum.f).mid[problem.active])
        if moved > rtol and error / 10 <= moved and error > rtol:
            return (
                f"consistent with a float32 kernel: rounding the kernel to float32 moves the optimum's "
                f"decision values by {moved:.2g}, and they are off by {error:.2g}"
            )
    if (share := judgement.excess[1] / np.float64(optimum.lower)) <= 0.05:
        return f"{STOPPED}: its objective is within {100 * share:.2g}% of the optimum's"
    if found := dual_iterate(answer, judgement, rtol):
        return found
    if not problem.hard and judgement.excess[0] + optimum.lower > 1.01 * to_float(problem.costs.sum()):
        return "its objective is worse than at w = 0 and b = 0: it stopped far too early, or saw other data"
    return None


def dual_iterate(answer: Answer, judgement: Judgement, rtol: float) -> str | None:
    """Whether a dual solver that had gone most of the way could have returned it."""
    optimum = judgement.optimum
    iterate = answer if answer.alpha is not None else _as_iterate(answer, optimum, rtol)
    if iterate is None or any(infeasibilities(iterate, rtol)):
        return None
    reached = _dual_value(iterate, judgement) / np.float64(optimum.upper)
    # Many rows can make up almost any w, so multipliers that we fitted must meet KKT more closely.
    breach = violation(iterate, judgement.f.mid)
    its_own = iterate is answer or np.count_nonzero(answer.problem.active) <= answer.problem.n_features + 1
    if not (0.8 <= reached < 1 and rtol < breach <= (1 if its_own else LOOSE)):
        return None
    return (
        f"{STOPPED}: it comes from feasible multipliers that reach {100 * reached:.4g}% of the dual's "
        f"optimum, and meet KKT within {breach:.2g}"
    )


def violation(answer: Answer, f: Array) -> float:
    """The most by which margins break KKT, as LIBSVM measures it. NaN for other than the two hinges."""
    p = answer.problem
    if answer.alpha is None or p.loss not in ("hinge", "squared_hinge") or p.penalty != "l2":
        return np.nan
    y, alpha, C = p.y[p.active], answer.alpha.floats()[p.active], p.costs.floats()[p.active]
    g = y - f[p.active]  # the dual's slope along αᵢyᵢ
    if p.form.loss.squared:
        g -= y * alpha / (2 * C)
    can_grow = (alpha < C * (1 - 1e-6)) | (not p.form.loss.capped)
    can_shrink = alpha > 1e-6 * alpha.max()
    up = g[np.where(y > 0, can_grow, can_shrink)].max(initial=-np.inf)
    down = g[np.where(y > 0, can_shrink, can_grow)].min(initial=np.inf)
    return float(max(up - down if p.intercept == "free" else max(up, -down), 0))


def penalty(problem: Problem, w: Rationals, b: Fraction, f: Ball) -> float:
    """Ω, with a penalised intercept's share, from the plane's decision values."""
    form = problem.form
    weights = Ball.of(w)
    u = form.with_intercept(form.p * 0, b)
    return float(form.penalty_value(weights, u, form.features.squared_norm(weights, f - b)).mid)


def implied_C(answer: Answer, judgement: Judgement, rows: Array) -> float:
    """The C at which the greatest α in those rows is at its upper bound, or at which α = 2Cξ on the whole."""
    p = answer.problem
    assert answer.alpha is not None
    alpha, weights = answer.alpha.floats()[rows], p.weights.floats()[rows]
    if not p.form.loss.squared:
        return float((alpha / weights).max())
    xi = np.maximum(1 - p.y * judgement.f.mid, 0)[rows]
    return float(f"{alpha.sum() / (2 * weights @ xi):.3g}")


def _dual_value(answer: Answer, judgement: Judgement) -> float:
    form = answer.problem.form
    assert answer.alpha is not None
    alpha = answer.alpha.floats()[form.rows]
    conjugate = penalty(answer.problem, answer.w, judgement.b, judgement.f)  # at w = v(α), for L2
    return float(general.dual_objective(form.t, alpha, form.loss.gain(alpha, form.C.floats()), conjugate))


def _as_iterate(answer: Answer, optimum: Enclosure, rtol: float) -> Answer | None:
    """The answer with the multipliers nearest to the optimum's that give its plane."""
    p = answer.problem
    alpha = p.by_row(optimum.alpha).floats()
    (rows,) = np.nonzero((alpha > 0) & ((alpha < p.costs.floats()) | (not p.form.loss.capped)))
    if p.penalty == "l1" or not 0 < len(rows) * (p.n_features + 1) <= MAX_FITTED_ENTRIES:
        return None
    b_change = (answer.b or 0) - optimum.b if p.intercept == "penalized" else Fraction(0)
    A = np.vstack([dense(p.X[rows].floats).T, np.full(len(rows), p.intercept != "none")]) * p.y[rows]
    change = np.r_[(answer.w - optimum.w).floats(), to_float(b_change / p.intercept_scaling**2)]
    if not np.isfinite(change).all():
        return None
    step = np.linalg.lstsq(A, change)[0]
    alpha[rows] += step
    if not (np.isfinite(alpha).all() and np.linalg.norm(A @ step - change) <= rtol * np.linalg.norm(change)):
        return None
    return answer.replace(alpha=alpha)


def _float32_shift(problem: Problem, alpha: Array) -> Array | None:
    """How each decision value changes when the kernel's entries are rounded to float32."""
    support = np.flatnonzero(alpha)
    N, d = problem.X.shape
    work = N * (len(support) * (1 + problem.X.floats.size / N / 100) + 10 * min(d, 1000))  # tiles copy X
    if problem.penalty == "l1" or work > MAX_KERNEL_ENTRIES:
        return None
    blocks, _ = kernel_blocks(problem.features, np.arange(N))
    shift = np.zeros(N)
    step = 1 + 2**20 // N
    for start in range(0, len(support), step):
        columns = support[start : start + step]
        K = blocks(slice(None), columns)
        shift += (K.astype(np.float32) - K) @ (alpha * problem.y)[columns]
    return shift
