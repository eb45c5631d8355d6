"""Offsets, heavy degeneracy, huge C and unscaled columns, on which sound solvers may fail."""

from collections.abc import Iterator
from math import inf

import numpy as np

from svmref.form.kernels import RBF, Polynomial
from vectors.shapes import (
    ALTERNATING,
    APART,
    CLASH,
    CORNER,
    LINE,
    LOPSIDED,
    MIXED,
    RING,
    SWAMPED,
    Recipe,
    case,
    columns,
    lattice,
    moved,
    repeated,
    rows,
)


def stress() -> Iterator[Recipe]:
    for by in 1000, 5000, 10**5, 10**7, 1700000000:
        yield case(
            f"offset-{by}", "products of uncentred features, which lose the differences", moved(LINE, by)
        )
    yield case("offset-one-column", "one uncentred column that drowns the rest", moved(MIXED, [4096, 0]))
    yield case(
        "offset-constant-column",
        "a large constant column",
        moved(columns(MIXED, np.eye(2, 3)), [0, 0, 10**5]),
    )

    yield case(
        "degenerate-zero-data", "a division by the greatest feature; noise in w", rows("--+", 0, 0, 0), 2
    )
    square = lattice(7, 2)
    yield case(
        "degenerate-walls",
        "cycling among many rows on the margin",
        (square, np.where(square[:, 0] > 3, 1, -1)),
        4,
    )
    cube = lattice(2, 6)
    yield case("degenerate-cube", "ties in every choice of row", (cube, np.where(cube.sum(1) > 3, 1, -1)), 8)
    yield case("degenerate-parity", "w = 0 with every α at its cap", (cube, 1 - 2 * (cube.sum(1) % 2)), 8)
    yield case("degenerate-copies", "a kernel matrix of very low rank", repeated(CLASH, 20, 7, 13), 16)
    yield case(
        "degenerate-near-copies", "a tiny curvature taken as zero", rows("--++", 0, 1, 1 + 2**-12, 2), 2**26
    )
    yield case(
        "degenerate-near-collinear", "an ill-conditioned system", columns(MIXED, [[1, 1], [0, 2**-10]]), 2**20
    )
    yield case(
        "degenerate-near-tie", "a tiny imbalance that fixes b", LOPSIDED, 1 / 128, [1, 1, 1, 1 + 2**-12]
    )

    for power in 12, 20, 30:
        yield case(
            f"huge-C-overlap-{power}", "steps that stay small while α grows with C", ALTERNATING, 2**power
        )
        yield case(f"huge-C-separable-{power}", "a tolerance relative to C", APART, 2**power)
    yield case("huge-C-cloud", "w from multipliers that cancel", MIXED, 2**16)
    yield case("huge-C-zero-w", "noise in w from multipliers that cancel", SWAMPED, 2**24)
    yield case("tiny-C", "an absolute tolerance on α or the objective", MIXED, 2**-20)

    for power in 8, 14, 20:
        data = moved(MIXED, times=[2**power, 1])
        yield case(f"unscaled-column-{power}", "one large column that sets the size of every step", data)
    yield case("unscaled-both-ways", "a small column ignored", moved(APART, times=[2**-10, 2**10]), 2**20)
    yield case("unscaled-large", "an absolute tolerance on α or the objective", moved(CORNER, times=2**20))
    yield case("unscaled-small", "a floor under the curvature", moved(LINE, times=2**-20), 2**42)
    yield case(
        "unscaled-far-row", "a tolerance relative to the longest row", rows("--+++", 0, 1, 3, 4, 2**24)
    )
    yield case(
        "unscaled-weights", "a tolerance relative to the greatest cost", ALTERNATING, 1, [2**20, 1, 2**-10, 1]
    )

    yield case("hard-not-separable", "an answer where there is none", rows("+-+", 0, 2, 5), inf)
    yield case("hard-not-separable-clash", "equal rows with opposite labels", CLASH, inf)
    yield case("hard-not-separable-origin", "an intercept assumed", LINE, inf, intercept="none")
    yield case("hard-barely-separable", "a large C in place of infinity", rows("--++", -1, 0, 2**-20, 1), inf)

    for name, model in {
        "hinge-l2-none": {"intercept": "none"},
        "hinge-l2-penalized": {"intercept": "penalized"},
        "squared-hinge-l2-free": {"loss": "squared_hinge"},
        "squared-hinge-l2-penalized": {"loss": "squared_hinge", "intercept": "penalized"},
        "logistic-l2-free": {"loss": "logistic"},
        "hinge-l1-free": {"penalty": "l1"},
    }.items():
        yield case(f"{name}-offset", "an ill-conditioned offset", moved(MIXED, 1000), 1, None, **model)
        yield case(f"{name}-huge-C", "a stop relative to the first gradient", APART, 2**20, None, **model)
        yield case(
            f"{name}-unscaled", "a small column ignored", moved(MIXED, times=[2**14, 1]), 1, None, **model
        )
    for loss in "logistic", "exponential":
        data = rows("--+++", 0, 1, 3, 4, 4096)
        yield case(f"{loss}-l2-free-overflow", "exp of a large margin", data, loss=loss)
    yield case(
        "polynomial-offset",
        "kernel values that cancel",
        rows("-+", (3, 40003), (5, 40003)),
        kernel=Polynomial(2),
    )
    yield case(
        "polynomial-degree-8", "kernel values of very different sizes", RING, kernel=Polynomial(8, 1, 1)
    )
    yield case("rbf-offset", "‖x‖² − 2x·z + ‖z‖² for the distance", moved(RING, 10**8), 4, kernel=RBF(1 / 2))
    yield case("rbf-flat", "a kernel that is nearly constant", RING, 2**30, kernel=RBF(2**-14))
