"""The optimum in 200-digit arithmetic, by brute force or Newton's method. It shares no code with the solver.

Kernels become explicit features through a Cholesky factor of K + 10⁻¹²⁰·I, so answers hold within SLACK.
"""

import itertools
from typing import Any, NamedTuple

import mpmath
import numpy as np

import svmref
from tests.arithmetic.enclosures import mp
from tests.properties.models import is_squared

SLACK = mpmath.mpf(10) ** -30
precise = np.frompyfunc(mp, 1, 1)
exp, log1p, sqrt = (np.frompyfunc(function, 1, 1) for function in (mpmath.exp, mpmath.log1p, mpmath.sqrt))


class Optimum(NamedTuple):
    objective: Any
    w: Any  # in terms of the features
    b_interval: Any
    features: Any  # of the rows that have weight


def solve(A, b):
    """Gauss-Jordan elimination."""
    M = np.column_stack([A, b])
    for k in range(len(M)):
        pivot = k + abs(M[k:, k]).argmax()
        M[[k, pivot]] = M[[pivot, k]]
        row = M[k] / M[k, k]
        M -= np.outer(M[:, k], row)
        M[k] = row
    return M[:, -1]


def features(p):
    X, k = p.X.rationals().fractions()[p.active], p.kernel
    if k is None:
        return precise(X)
    if isinstance(k, svmref.RBF):
        K = exp(precise(-k.gamma * ((X[:, None] - X[None]) ** 2).sum(2)))
    elif isinstance(k, svmref.Polynomial):
        K = precise((k.gamma * (X @ X.T) + k.coef0) ** k.degree)
    else:
        K = precise(X[:, p.active])
    return np.array(mpmath.cholesky(mpmath.matrix(K.tolist()) + SLACK**4 * mpmath.eye(len(K))).tolist())


def optimum(p):
    """For every model but the hinges with L1. Call it within mpmath.workdps(200)."""
    F, y, C = features(p), p.y[p.active], precise(p.costs.fractions()[p.active])
    return (by_faces if "hinge" in p.loss else by_newton)(p, F, y, C)


def by_faces(p, F, y, C):
    """Each αᵢ is 0, free or Cᵢ. The best feasible stationary point is the dual's maximum."""
    n, free_b, B = len(y), p.intercept == "free", mp(p.intercept_scaling) * (p.intercept == "penalized")
    Q = (F @ F.T + B * B) * np.outer(y, y) + np.diag(1 / (2 * C) if is_squared(p) else [SLACK**4] * n)
    found = []
    for case in map(
        np.array, itertools.product("0fC" if (p.loss == "hinge" and not p.hard) else "0f", repeat=n)
    ):
        alpha, f = C * (case == "C"), case == "f"
        A, rest = Q[np.ix_(f, f)], (1 - Q @ alpha)[f]
        if f.any() and free_b:
            A, rest = np.block([[A, y[f, None]], [y[f], 0]]) + mp(0), np.r_[rest, -y @ alpha]
        if f.any():
            alpha[f] = solve(A, rest)[: f.sum()]
        within = alpha.min() >= -(SLACK**2) and (
            not (p.loss == "hinge" and not p.hard) or (alpha - C).max() <= SLACK**2
        )
        if within and (not free_b or abs(y @ alpha) <= SLACK**2):
            found.append((alpha.sum() - alpha @ Q @ alpha / 2, alpha))
    objective, alpha = max(found, key=lambda pair: pair[0])
    w = (alpha * y) @ F
    g = y - F @ w
    if not free_b:
        best = [B * B * (y @ alpha)]
    elif p.hard:
        best = [g[y > 0].max()]
    elif is_squared(p):
        best = [(g - y * alpha / (2 * C))[alpha.argmax()]]
    else:
        loss = np.array([C @ np.maximum(y * (g - b), 0) for b in g])
        best = g[loss <= loss.min() + SLACK**2]
    return Optimum(objective, w, (min(best), max(best)), F)


def by_newton(p, F, y, C):
    """For L1, |θ| gives way to √(θ² + h²) − h, with h falling below SLACK."""
    d, constant = F.shape[1], int(p.intercept != "none")
    M = np.hstack([F, np.ones((len(y), constant), dtype=int)]) * y[:, None]
    scale = precise(np.array([1] * d + [(p.intercept == "penalized") / p.intercept_scaling] * constant))

    def expand(theta, h):
        e, t = exp(-M @ theta), scale * theta
        loss, slope, bend = (log1p(e), e / (1 + e), e / (1 + e) ** 2) if p.loss == "logistic" else (e, e, e)
        r = sqrt(t * t + h * h)
        terms = (t * t / 2, t, 1) if p.penalty == "l2" else (r - h, t / r, h * h / r**3)
        return C @ loss + terms[0].sum(), terms[1] * scale - (C * slope) @ M, C * bend, terms[2] * scale**2

    theta = precise(np.zeros(d + constant))
    for h in [mp(10) ** -k for k in range(0, 33 if p.penalty == "l1" else 1, 2)]:
        while True:
            value, gradient, rows, ridge = expand(theta, h)
            step = -solve((M.T * rows) @ M + np.diag(ridge), gradient)
            if -gradient @ step < (h / 10**6 if p.penalty == "l1" else SLACK**3):
                break
            step = step / max(1, abs(M @ step).max() / 20)
            while expand(theta + step, h)[0] > value + gradient @ step / 4:
                step = step / 2
            theta = theta + step
    return Optimum(value, theta[:d], (theta[d:].sum(),) * 2, F)
