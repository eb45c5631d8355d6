"""The core vectors for what a solver has to declare."""

from collections.abc import Iterator
from itertools import product
from math import inf
from typing import Any

import numpy as np

from svmref.form.kernels import RBF, Polynomial, Precomputed
from vectors.shapes import (
    ALTERNATING,
    APART,
    ASIDE,
    CLASH,
    CORNER,
    LINE,
    LOPSIDED,
    MIXED,
    OUTLIER,
    PAIR,
    RING,
    UNEVEN,
    WALLS,
    WEIGHTS,
    WIDE,
    XOR,
    Recipe,
    blobs,
    by_label,
    case,
    columns,
    gram,
    last_column,
    moved,
    repeated,
    rows,
)


def weighted() -> Iterator[Recipe]:
    yield case("weight-uneven", "weights ignored, squared or rooted", MIXED, 1 / 2, WEIGHTS)
    yield case("weight-constant", "weights normalised to a mean or sum of 1", PAIR, 1 / 8, [4, 4])
    yield case("weight-fractions", "weights cut to integers", LINE, 1 / 8, [0.5, 0.75, 0.25, 1.5])
    yield case("weight-classes", "one cap used for both rows of a step", UNEVEN, 1 / 2, 2 + UNEVEN[1])
    yield case("weight-unsorted", "weights not permuted with the rows", ALTERNATING, 1, [4, 1, 0.5, 2])
    yield case(
        "weight-zero-first",
        "α misplaced once a row is dropped",
        rows("+--++", 9, 0, 1, 4, 6),
        1,
        [0, 1, 1, 1, 1],
    )
    yield case("weight-zero-outlier", "a weight of 0 taken as 1", OUTLIER, 1, [1, 1, 1, 1, 1, 1, 0])
    yield case(
        "weight-zero-bounds-b", "a row of weight 0 that bounds b", rows("-+-+", 0, 1, 40, 50), 1, [1, 1, 0, 0]
    )
    yield case(
        "weight-interval", "b from unweighted counts", rows("--++", -4, -1, 0, 1), 1 / 128, [1, 4, 2, 3]
    )
    yield case(
        "weight-interval-closed", "a free α tested against C alone", LOPSIDED, 1 / 128, [1, 1, 1, 1.25]
    )


def hard() -> Iterator[Recipe]:
    yield case("hard-line", "arithmetic on an infinite C", LINE, inf)
    yield case("hard-plane", "a separating plane that is not the widest", APART, inf)
    yield case("hard-narrow", "a moderate C in place of infinity", moved(CORNER, times=1 / 128), inf)
    yield case("hard-walls", "dependent constraints", WALLS, inf)
    yield case("hard-wide", "N taken to exceed d", WIDE, inf)
    yield case("hard-weight-zero", "0 × ∞", OUTLIER, inf, [1, 2, 1, 1, 3, 1, 0])
    yield case("hard-no-intercept", "Σ αᵢyᵢ = 0 kept", moved(LINE, -2.5), inf, intercept="none")
    yield case("hard-penalized", "b left out of the norm", LINE, inf, intercept="penalized")
    yield case("hard-l1", "the L2 margin for the L1", APART, inf, penalty="l1")
    yield case(
        "hard-polynomial", "separability tested without the kernel", XOR, inf, kernel=Polynomial(2, 1, 1)
    )
    yield case("hard-rbf", "separability tested without the kernel", RING, inf, kernel=RBF(1 / 2))


LOSS_MISTAKES = {
    "hinge": "the loss squared or smoothed",
    "squared_hinge": "a cap on α, or 1/C for 1/(2C) on the diagonal",
    "logistic": "a mean loss, or logarithms to base 2",
    "exponential": "the logistic loss, or exp(−m/2)",
}
INTERCEPT_MISTAKES = {
    "free": "a penalised intercept",
    "none": "an intercept fitted, or Σ αᵢyᵢ = 0 kept",
    "penalized": "a free intercept, or the constant feature left out",
}


def formulations() -> Iterator[Recipe]:
    """Each linear model meets the same few problems."""
    models = [(loss, "l2", intercept) for loss in LOSS_MISTAKES for intercept in INTERCEPT_MISTAKES][1:]
    models += [
        (loss, "l1", intercept) for loss in list(LOSS_MISTAKES)[:3] for intercept in INTERCEPT_MISTAKES
    ]
    for loss, penalty, intercept in models:
        name = f"{loss.replace('_', '-')}-{penalty}-{intercept}"
        model: dict[str, Any] = {"loss": loss, "penalty": penalty, "intercept": intercept}
        mistake = LOSS_MISTAKES[loss] if penalty == "l2" else "the L2 penalty, or ½‖w‖₁"
        yield case(f"{name}-overlap", mistake, UNEVEN, 1 / 2 if penalty == "l2" else 2, **model)
        yield case(f"{name}-aside", INTERCEPT_MISTAKES[intercept], moved(LINE, 2), 2, **model)
        yield case(f"{name}-weights", "weights ignored or normalised", ASIDE, 1, [*WEIGHTS[:-1], 0], **model)
        if penalty == "l2" and loss != "exponential":
            yield case(f"{name}-wide", "the wrong problem solved where d > N", WIDE, 1 / 4, **model)
        if intercept == "penalized":
            mistake = "b not multiplied by intercept_scaling"
            yield case(f"{name}-scaling", mistake, moved(LINE, 2), 2, intercept_scaling=4, **model)
    yield case(
        "hinge-l2-none-equal-gradients",
        "a stop when the projected gradients are equal, but not zero",
        rows("-+", (1, 1), (1, 0)),
        10,
        intercept="none",
    )
    yield case("hinge-l2-none-zero-row", "a division by ‖x‖² = 0", rows("+-+", 0, -1, 2), intercept="none")
    yield case("hinge-l1-free-twins", "one w taken for the only one", columns(LINE, [[1, 1]]), penalty="l1")
    yield case("hinge-l1-free-zero", "w kept from exactly 0", LINE, 1 / 16, penalty="l1")


def widespread() -> Iterator[Recipe]:
    """More for LIBLINEAR's models, which many solvers offer in place of the plain one."""
    for loss, intercept in list(product(list(LOSS_MISTAKES)[:3], INTERCEPT_MISTAKES))[1:]:
        for name, mistake, data, C in [
            ("positive-first", "the first label seen taken as negative", by_label(MIXED, 1), 1),
            ("duplicates", "repeated rows merged, or a zero row dropped", repeated(CLASH, 1, 2), 1),
            ("small-C", "an absolute tolerance; C rounded", blobs(8, 2, 5), 1 / 128),
            ("large-C", "a stop once every row is classified", moved(APART, [-2, 2]), 16),
            ("tail-features", "a vectorised loop that drops the last feature", last_column(9), 1),
            ("crowd", "a stop after a few passes over the rows", blobs(33, 2, 10), 1),
        ]:
            name = f"{loss.replace('_', '-')}-l2-{intercept}-{name}"
            yield case(name, mistake, data, C, loss=loss, intercept=intercept)


def kernels() -> Iterator[Recipe]:
    yield case("polynomial-xor", "the kernel ignored", XOR, kernel=Polynomial(2, 1, 1))
    yield case("polynomial-homogeneous", "coef0 taken as 1", RING, 1 / 4, kernel=Polynomial(2, 1, 0))
    yield case(
        "polynomial-gamma", "gamma outside the power, or on coef0", MIXED, kernel=Polynomial(2, 1 / 4, 2)
    )
    yield case(
        "polynomial-cubic", "a negative base's sign lost", MIXED, 1 / 4, kernel=Polynomial(3, 1 / 2, 0)
    )
    yield case("polynomial-degree-1", "gamma dropped at degree 1", CORNER, kernel=Polynomial(1, 1 / 4, 3))
    yield case("polynomial-degree-5", "a wrong power by squaring", RING, kernel=Polynomial(5, 1 / 8, 1))
    yield case("rbf-pair", "gamma taken for 1/(2σ²) twice, or for σ", PAIR, 4, kernel=RBF(1))
    yield case("rbf-ring", "the distance not squared", RING, 4, kernel=RBF(1 / 2))
    yield case("rbf-overlap", "gamma taken as 1/d", MIXED, 2, kernel=RBF(1 / 8))
    yield case("rbf-narrow", "b = 0 where K is nearly the identity", UNEVEN, 2, kernel=RBF(8))
    yield case("rbf-clash", "a zero curvature between equal rows", CLASH, kernel=RBF(1 / 4))
    yield case("rbf-interval", "a mean over no free support vectors", LOPSIDED, 1 / 8, kernel=RBF(1 / 4))
    yield case("precomputed-full-rank", "K taken for features", gram(MIXED, 1), kernel=Precomputed())
    yield case("precomputed-singular", "a Cholesky factor of a singular K", gram(MIXED), kernel=Precomputed())
    yield case(
        "precomputed-diagonal", "Kᵢᵢ taken as 1", rows("-++", *np.diag([1, 2, 4])), 2, kernel=Precomputed()
    )
    for name, data, kernel in [
        ("polynomial", MIXED, Polynomial(2, 1 / 2, 1)),
        ("rbf", MIXED, RBF(1 / 2)),
        ("precomputed", gram(MIXED, 1), Precomputed()),
    ]:
        yield case(f"{name}-weights", "weights ignored with a kernel", data, 1, WEIGHTS, kernel=kernel)
        mistake = "a row of weight 0 dropped, but not its column of K"
        yield case(f"{name}-weight-zero", mistake, data, 1, [0, *WEIGHTS[1:]], kernel=kernel)
        yield case(f"{name}-no-intercept", INTERCEPT_MISTAKES["none"], data, intercept="none", kernel=kernel)
        yield case(f"{name}-penalized", "K + 1 left out", data, intercept="penalized", kernel=kernel)
        for loss in "squared_hinge", "logistic":
            yield case(
                f"{name}-{loss.replace('_', '-')}", LOSS_MISTAKES[loss], data, loss=loss, kernel=kernel
            )
