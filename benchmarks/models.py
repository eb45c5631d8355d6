"""Each model beyond the linear hinge, beside its own peer. A ratio is the peer's time over svmref's."""

import math
import statistics
import warnings
from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

import svmref
from benchmarks import data
from benchmarks.jobs import kernel_for
from benchmarks.timing import best_of, limited, shown, table
from svmref.sklearn import ReferenceSVC

BUDGET = 0.5  # seconds of repeated runs, for svmref and for each peer alike
PATIENCE = 15  # seconds, after which a peer is stopped
TOLERANCES = (1e-4, 1e-6, 1e-8, 1e-10)

KERNEL_SETS = data.both_ways(data.those_present("german.numer", "svmguide1", "spambase.data"))
KERNEL_SETS |= data.those_present("a1a", "w1a", "mushrooms") | {"clusters": partial(data.clusters, 3000, 20)}
HELD_OUT = data.those_present("phishing") | {  # these did not guide the search's constants
    "skewed": partial(data.skewed, 2500, 12),
    "counts": partial(data.counts, 2500, 60),
}
TALL_SETS = data.those_present("mushrooms", "phishing", "a9a", "spambase.data", "magic04.data")
TALL_SETS |= {"gaussian": partial(data.gaussian, 30_000, 30), "skewed": partial(data.skewed, 25_000, 12)}


def ours(X, y, exact, **model):
    return best_of(lambda: svmref.solve(svmref.Problem(X, y, **model), exact), BUDGET)


def timed(fit):
    """The time and the result, or None if the peer had to be stopped."""
    with warnings.catch_warnings(action="ignore"):
        return limited(lambda: best_of(fit, BUDGET), PATIENCE)


def ratio_table(columns, sets, cells):
    """`cells` gives a pair of times for each column: ours, and the peer's or None."""
    row, ratios = table("data", "rows × features", *columns), defaultdict(list)
    for name, load in sets.items():
        (X, y), texts = load(), []
        for column, (own, peer) in zip(columns, cells(X, y), strict=True):
            texts.append(f"{shown(own)}, " + (f"**{peer / own:.2g}×**" if peer else "no peer"))
            if peer:
                ratios[column].append(peer / own)
        row(name, f"{X.shape[0]:,} × {X.shape[1]:,}", *texts)
    row("geometric mean", "", *(f"**{statistics.geometric_mean(ratios[c]):.2f}×**" for c in columns))


def kernels():
    models = list(product(("rbf", "poly"), (1, 1000)))

    def cells(X, y):
        X = X.toarray() if sparse.issparse(X) else X  # quicker for SVC
        for kernel, C in models:
            peer = timed(lambda kernel=kernel, C=C: SVC(kernel=kernel, C=C, tol=1e-7).fit(X, y).n_support_)
            yield ours(X, y, False, C=C, kernel=kernel_for(kernel, X))[0], peer and peer[0]

    sets = KERNEL_SETS | {f"{name}, held out": load for name, load in HELD_OUT.items()}
    ratio_table([f"{kernel}, C = {C}" for kernel, C in models], sets, cells)


def fastest(fits, objective, optimum):
    """The least time in which one of the fits, each a function of a tolerance, comes within 1e-9."""
    best = math.inf
    for fit in fits:
        for tolerance in TOLERANCES:
            ran = timed(partial(fit, tolerance))
            if ran is None or ran[0] > best:
                break
            if objective(*ran[1]) <= optimum * (1 + 1e-9):
                best = ran[0]
                break
    return best if best < math.inf else None


def fit_of(X, y, estimator, **options):
    def fit(tolerance):
        fitted = estimator(tol=tolerance, max_iter=10**5, **options).fit(X, y)
        return fitted.coef_[0], fitted.intercept_[0]

    return fit


def highs(X, y, tolerance):
    """The L1 hinge as a linear programme in (w⁺, w⁻, b, ξ)."""
    (N, d), M = X.shape, sparse.diags(y * 1.0) @ sparse.csr_matrix(X)
    A = -sparse.hstack([M, -M, y[:, None], sparse.eye(N)])
    bounds = [(0, None)] * (2 * d) + [(None, None)] + [(0, None)] * N
    x = linprog(np.r_[np.ones(2 * d), 0, np.ones(N)], A, -np.ones(N), bounds=bounds).x
    return x[:d] - x[d : 2 * d], x[2 * d]


def losses():
    """At C = 1. LIBLINEAR penalises its intercept, so beside it svmref does too."""

    def cells(X, y):
        def slacks(w, b):
            return np.maximum(0, 1 - y * (X @ w + b))

        def squared_hinge(w, b):
            return (w @ w + b * b) / 2 + slacks(w, b) @ slacks(w, b)

        def logistic(w, b):
            return w @ w / 2 + np.logaddexp(0, -y * (X @ w + b)).sum()

        def hinge(w, b):
            return (w @ w + b * b) / 2 + slacks(w, b).sum()

        def l1_hinge(w, b):
            return abs(w).sum() + slacks(w, b).sum()

        exact, solution = ours(X, y, True, loss="squared_hinge", intercept="penalized")
        fits = [fit_of(X, y, LinearSVC, dual=False)]
        peer = fastest(fits, squared_hinge, float(solution.objective))
        yield exact, peer
        yield ours(X, y, False, loss="squared_hinge", intercept="penalized")[0], peer

        own, solution = ours(X, y, False, loss="logistic")
        fits = [fit_of(X, y, LogisticRegression, solver=s) for s in ("newton-cholesky", "newton-cg", "lbfgs")]
        yield own, fastest(fits, logistic, solution.objective)

        own, solution = ours(X, y, True, intercept="penalized")
        yield own, fastest([fit_of(X, y, LinearSVC, loss="hinge")], hinge, float(solution.objective))

        own, solution = ours(X, y, True, penalty="l1")
        yield own, fastest([partial(highs, X, y)], l1_hinge, float(solution.objective))

    columns = ["squared hinge", "its bounds", "logistic", "hinge, penalised b", "L1 hinge"]
    ratio_table(columns, TALL_SETS, cells)


def estimator():
    X, y = datasets.load_digits(return_X_y=True)
    row = table("digits, ten classes", "`ReferenceSVC`", "times as long as `SVC`")
    for kernel in "linear", "rbf", "poly":
        own, peer = (best_of(partial(kind(kernel=kernel).fit, X, y), 2)[0] for kind in (ReferenceSVC, SVC))
        row(kernel, shown(own), f"{own / peer:.2g}")
