"""The exact models that the laws range over, and each one's primal and dual objective in plain Fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import svmref
from svmref.equations import geometry, hard_margin, intercepts, kernels, losses, regularization
from svmref.equations.lagrangian import expansion
from svmref.testing import strategies

HINGES = st.sampled_from(["hinge", "squared_hinge"])
INTERCEPTS = st.sampled_from(["free", "none", "penalized"])
POLYNOMIALS = st.builds(
    svmref.Polynomial, st.sampled_from([2, 3, 1, 0]), st.sampled_from([1, 0.5]), st.sampled_from([1, 0, 2])
)
VARIANTS = {"loss": HINGES, "intercept": INTERCEPTS, "intercept_scaling": st.sampled_from([1, 2, 0.5])}
MODELS = {
    "hinge": {},
    "variants": VARIANTS,
    "l1": {**VARIANTS, "penalty": "l1"},
    "kernel": {**VARIANTS, "kernel": POLYNOMIALS | st.just(svmref.Precomputed())},
}
LINEAR, L2 = ("hinge", "variants", "l1"), ("hinge", "variants", "kernel")

NUMBERS = st.builds(Fraction, st.integers(-6, 6), st.integers(1, 3))
POSITIVE = st.builds(Fraction, st.integers(1, 7), st.integers(1, 5))
COSTS = strategies.COSTS | st.just(math.inf) | strategies.COSTS.map(lambda C: Fraction(C) / 3)


def examples(share):
    """That share of the examples that the profile asks for."""
    return settings(max_examples=round(settings().max_examples * share))


def law(*models, share=0.4, kind=strategies.problems, **fixed):
    """Run `test(problem, draw)` for each model, with weights, and with C = ∞ among the costs."""

    def decorate(test):
        @pytest.mark.parametrize("model", models or MODELS)
        def run(model):
            options = {"C": COSTS, "weighted": True, **MODELS[model], **fixed}
            draws = st.builds(lambda data: data.draw, st.data())
            examples(share)(given(problem=kind(**options), draw=draws)(test))()

        run.__name__, run.__doc__ = test.__name__, test.__doc__
        return run

    return decorate


def solved(problem):
    """The optimum, for laws that say nothing where there is none."""
    try:
        return svmref.solve(problem)
    except svmref.NotSeparable:
        assert problem.hard
        reject()


def vectors(length, entries=NUMBERS):
    return st.lists(entries, min_size=length, max_size=length).map(lambda v: np.array(v, dtype=object))


def rows(problem):
    return problem.X.rationals().fractions()


def signs(problem):
    return np.array([Fraction(int(label)) for label in problem.y])


def is_squared(problem):
    return problem.loss == "squared_hinge" and not problem.hard


def costs(problem):
    return problem.costs.fractions()


def design(problem):
    """X, or the kernel matrix. With the latter, `w` below stands for the βⱼ of w = Σ βⱼΦ(xⱼ)."""
    X, kernel = rows(problem), problem.kernel
    if isinstance(kernel, svmref.Polynomial):
        return kernels.polynomial(kernels.linear(X, X), kernel.degree, kernel.gamma, kernel.coef0)
    return X


def weights_of(solution):
    return solution.alpha * signs(solution.problem) if solution.w is None else solution.w


def margins(problem, w, b):
    return geometry.margins(design(problem), signs(problem), w, b)


def penalty(problem, w, b):
    b, B = b * (problem.intercept == "penalized"), problem.intercept_scaling
    if problem.penalty == "l1":
        return regularization.l1(w) + intercepts.l1_penalty(b, B)
    if problem.kernel is None:
        return hard_margin.objective(w) + intercepts.l2_penalty(b, B)
    return kernels.squared_norm(design(problem), w) / 2 + intercepts.l2_penalty(b, B)


def loss(problem, w, b):
    return (losses.squared_hinge if is_squared(problem) else losses.hinge)(margins(problem, w, b))


def primal_value(problem, w, b):
    """P(w, b), which is infinite where a constraint is broken."""
    prices = loss(problem, w, b)
    if (problem.hard and prices[problem.active].any()) or (problem.intercept == "none" and b != 0):
        return math.inf
    return regularization.objective(penalty(problem, w, b), prices, costs(problem))


def full_expansion(problem, alpha):
    """v(α), followed by the constant feature's entry if the intercept is penalised."""
    y = signs(problem)
    constant = [intercepts.expansion(y, alpha, problem.intercept_scaling)] * (
        problem.intercept == "penalized"
    )
    return np.array([*expansion(rows(problem), y, alpha), *constant])


def dual_value(problem, alpha):
    """D(α), which is −∞ where a constraint is broken."""
    y, C, active = signs(problem), costs(problem), problem.active
    capped = ~active | (not (problem.hard or is_squared(problem)))
    if (alpha < 0).any() or (alpha > C)[capped].any() or (problem.intercept == "free" and alpha @ y != 0):
        return -math.inf
    if is_squared(problem):
        gain = regularization.squared_hinge_gain(alpha[active], C[active])
    else:
        gain = regularization.hinge_gain(alpha)
    if problem.penalty == "l1":
        return gain if abs(full_expansion(problem, alpha)).max() <= 1 else -math.inf
    w = expansion(rows(problem), y, alpha) if problem.kernel is None else alpha * y
    return gain - penalty(problem, w, problem.intercept_scaling**2 * (alpha @ y))


def feasible_alpha(problem, draw):
    """Any point that satisfies the dual's constraints."""
    shares = draw(vectors(problem.n_rows, st.sampled_from([Fraction(k, 6) for k in (6, 0, 3, 1, 4)])))
    alpha = shares * (
        problem.active * draw(POSITIVE) if problem.hard or is_squared(problem) else costs(problem)
    )
    if problem.intercept == "free":
        classes = [problem.y < 0, problem.y > 0]
        lighter, heavier = sorted(classes, key=lambda members: alpha[members].sum())
        if alpha[heavier].any():
            alpha[heavier] *= alpha[lighter].sum() / alpha[heavier].sum()
    if problem.penalty == "l1":
        alpha /= max(1, abs(full_expansion(problem, alpha)).max())
    return alpha


def feasible_plane(problem, draw):
    """Any (w, b) that satisfies the primal's constraints, near the optimum or far from it."""
    w, b = draw(vectors(design(problem).shape[1])), draw(NUMBERS) * (problem.intercept != "none")
    if not problem.hard and draw(st.booleans()):
        return w, b
    optimum, step = solved(problem), draw(st.sampled_from([Fraction(1, 1000), 1]))
    w, b = w * step, b * step
    t = max(1, 1 - margins(problem, w, b).min()) if problem.hard else 1  # enough to lift every margin to 1
    return t * weights_of(optimum) + w, t * optimum.b + b


def with_rows(problem, chosen, **changes):
    """The problem on these rows, in this order."""
    X = rows(problem)[chosen]
    X = X[:, chosen] if isinstance(problem.kernel, svmref.Precomputed) else X
    return problem.replace(
        **{"X": X, "y": problem.y[chosen], "sample_weight": problem.weights[chosen], **changes}
    )
