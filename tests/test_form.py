"""The form is wider than classification: negative optima, several free variables, several terms for a row.

The reductions here are those of regression, the ν models and one-class. Clarabel solves each primal too.
"""

from fractions import Fraction

import clarabel
import numpy as np
import pytest
from scipy import sparse

import svmref
from svmref.arithmetic.rationals import Rationals
from svmref.form import Form, losses
from svmref.form.features import Explicit, Implicit
from svmref.form.penalties import L2
from svmref.inputs import as_matrix
from svmref.solver import exactly, within_bounds


def form(X, rows, s, F, t, p, C=1, kernel=None, loss=None):
    features = Explicit(as_matrix(X)) if kernel is None else Implicit(as_matrix(X), kernel)
    costs = Rationals.of([Fraction(C)] * len(rows))
    free = np.zeros(len(p), dtype=bool)
    F = np.column_stack(F)
    return Form(features, loss or losses.Hinge(), L2(), rows, s, F, t, costs, Rationals.of(p), free)


def twice(y):
    return (
        np.tile(np.arange(len(y)), 2),
        np.repeat([1, -1], len(y)),
        np.array([Fraction(v) for v in [*y, *y]]),
    )


def regression(X, y, epsilon=Fraction(1, 8), **options):
    rows, s, y = twice(y)
    return form(X, rows, s, [s], s * y - epsilon, [0], **options)


def squared_regression(X, y, **options):
    return regression(X, y, loss=losses.SquaredHinge(), **options)


def nu_regression(X, y, nu=Fraction(1, 2), **options):
    rows, s, y = twice(y)
    return form(X, rows, s, [s, s * s], s * y, [0, nu * len(X)], **options)


def nu_classification(X, y, nu=Fraction(1, 4), **options):
    s = np.where(np.arange(len(X)) % 2, 1, -1) if y is None else np.array(y)
    return form(X, np.arange(len(X)), s, [s, -s * s], 0 * s, [0, -nu * len(X)], **options)


def one_class(X, y=None, nu=Fraction(1, 2), **options):
    ones = np.ones(len(X), dtype=int)
    return form(X, np.arange(len(X)), ones, [ones], 0 * ones, [nu * len(X)], **options)


def by_clarabel(f, X):
    """The primal's optimum, in the variables w, u and ξ."""
    (R, k), d, C = f.F.shape, X.shape[1], f.C.floats()
    squared = f.loss.squared
    P = sparse.diags(np.r_[np.ones(d), np.zeros(k), 2 * C * squared]).tocsc()
    q = np.r_[np.zeros(d), f.p.floats(), C * (not squared)]
    A = -np.block([[X[f.rows] * f.s[:, None], f.F, np.eye(R)], [np.zeros((R, d + k)), np.eye(R)]])
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    b, cones = np.r_[-f.t.astype(float), np.zeros(R)], [clarabel.NonnegativeConeT(2 * R)]
    return clarabel.DefaultSolver(P, q, sparse.csc_matrix(A), b, cones, settings).solve().obj_val


@pytest.mark.parametrize(
    ("f", "w", "objective", "intercepts"),
    [
        (regression([5001, 5003], [0, 1]), "3/8", "9/128", ("-7501/4", "-7501/4")),
        (regression([0, 1, 2], [0, 1 / 32, 1 / 16]), 0, 0, ("-1/16", "1/8")),
        (nu_regression([5001, 5003], [0, 1]), "1/2", "1/8", ("-5001/2", "-5001/2")),
        (one_class([1, 2, 3, 4]), 3, "-9/2", (-9, -6)),
        (one_class([1, 2, 3], nu=1), 6, -18, (-np.inf, -18)),
        (nu_classification(["0", ".01", ".03", ".04"], [-1, -1, 1, 1]), "1/100", "-1/20000", None),
    ],
)
def test_known_optima(f, w, objective, intercepts):
    for optimum in exactly.by_search(f), exactly.from_guess(f, Rationals.zeros(len(f)), use_floats=False):
        assert (optimum.w[0], optimum.objective) == (Fraction(w), Fraction(objective))
        if intercepts:
            assert optimum.interval(0) == tuple(
                end if end == -np.inf else Fraction(end) for end in intercepts
            )


@pytest.mark.parametrize(
    "family", [regression, squared_regression, nu_regression, nu_classification, one_class]
)
@pytest.mark.parametrize("seed", range(8))
def test_every_route_agrees_with_clarabel(family, seed):
    rng = np.random.default_rng(seed)
    N = 2 * rng.integers(2, 12)
    X = rng.integers(-2, 4, (N, 2)) if seed % 2 else rng.normal(1, size=(N, 3))
    y = None if family is nu_classification else rng.integers(-3, 4, N) / 4
    f, with_kernel = family(X, y), family(X, y, kernel=svmref.Polynomial(1))
    objective = exactly.by_search(f).objective
    assert float(objective) == pytest.approx(by_clarabel(f, X), rel=1e-6, abs=1e-6)
    assert exactly.from_guess(f, Rationals.zeros(len(f))).objective == objective
    assert exactly.by_search(with_kernel).objective == objective
    for each in f, with_kernel:
        first = next(within_bounds.enclosures(each))
        assert first.lower <= objective <= first.upper
        assert first.upper - first.lower <= 1e-7 * max(1, abs(objective))
