"""The core vectors that every solver gets by default: the hinge loss, with a free intercept."""

from collections.abc import Iterator

import numpy as np

from vectors.shapes import (
    ALTERNATING,
    APART,
    CLASH,
    CORNER,
    LINE,
    LOPSIDED,
    MIXED,
    OUTLIER,
    PAIR,
    SWAMPED,
    UNEVEN,
    WALLS,
    WIDE,
    XOR,
    Recipe,
    blobs,
    by_label,
    case,
    columns,
    flipped,
    last_column,
    late,
    lattice,
    moved,
    repeated,
    rows,
)


def plain() -> Iterator[Recipe]:
    yield case("basic-line", "a wrong sign or scale in w or b", LINE)
    yield case("basic-plane", "features read in the wrong order", CORNER, 4)
    yield case("basic-overlap", "the squared hinge, or any other loss, for the hinge", MIXED)
    yield case("basic-two-rows", "a loop that needs a third row", rows("-+", 1, 5))
    yield case("basic-separable", "a separating plane that is not the widest", APART, 4)
    yield case("basic-three-rows", "b from the class means", rows("--+", 0, 1, 4))
    yield case("basic-negative-slope", "w or x taken to be positive", rows("++--", -5, -4, -2, -1))
    yield case("basic-one-negative", "a class taken to have two rows", rows("++-+", 3, 4, 1, 6), 2)
    yield case("basic-fractions", "features cut to integers", rows("--++", 0.125, 0.375, 0.875, 1.75), 16)

    yield case("order-positive-first", "the first label seen taken as negative", by_label(MIXED, 1), 2)
    yield case("order-negative-first", "the first label seen taken as positive", by_label(MIXED, -1), 2)
    yield case("order-labels-swapped", "a rule that favours one class", flipped(MIXED))
    yield case("order-first-row", "a loop that skips the first row", rows("+--++", 2, 0, -1, 5, 6))
    yield case("order-last-row", "a loop that skips the last row", rows("--+++", 0, -1, 5, 6, 2))

    yield case("cap-both", "no upper bound on α", PAIR, 1 / 2)
    yield case("cap-just-reached", "α = C mistaken for a free multiplier, or for an error", PAIR, 2)
    yield case("cap-not-reached", "α forced to a bound", PAIR, 4)
    yield case("cap-alternating", "a wrong clip when the labels differ", ALTERNATING, 2)
    yield case("cap-same-class", "a wrong clip when the labels agree", UNEVEN, 1 / 2)
    yield case("cap-outlier", "an outlier's pull left unbounded", OUTLIER)
    yield case("cap-negative-outlier", "the bound kept for one class only", flipped(OUTLIER))
    yield case("cap-few-positives", "C balanced between the classes unasked", UNEVEN, 2)
    yield case("cap-few-negatives", "C balanced between the classes unasked", flipped(UNEVEN), 1 / 4)
    for name, C in ("1-1024", 2**-10), ("1-64", 1 / 64), ("1-8", 1 / 8), ("3-8", 3 / 8), ("8", 8):
        yield case(f"cost-{name}", "C/N, C/2, 2C or 1/C for C; C rounded or clamped", blobs(10, 2, 5), C)
    yield case("cost-64", "a cap on the iterations, which grow with C", ALTERNATING, 64)
    yield case("cost-1024", "C clamped from above", rows("--++", -1, 0, 0.0625, 1), 1024)

    yield case("intercept-far", "a penalised intercept", moved(LINE, 10))
    yield case("intercept-far-below", "b taken to be negative, or bounded", moved(CORNER, [-12, 8]), 4)
    yield case("intercept-64", "an intercept that is penalised only lightly", moved(PAIR, 64), 1)
    yield case("intercept-zero", "b's relative error taken where b = 0", rows("--++", -3, -1, 1, 2))
    yield case("intercept-bounded-rows", "b averaged over all support vectors", rows("--+++", 0, 9, 3, 4, 5))
    yield case("intercept-first-bounded", "b from the first support vector", rows("+--++", -2, 0, 1, 3, 4))
    yield case("intercept-last-bounded", "b from the last support vector", rows("--++-", 0, 1, 3, 4, 6))
    yield case("intercept-interval", "a mean over no free support vectors", LOPSIDED, 1 / 128)
    yield case("intercept-interval-far", "b = 0 when no support vector is free", moved(LINE, 16), 1 / 16)
    yield case(
        "intercept-interval-skewed",
        "the mean over bounded support vectors when none is free",
        rows("---+++", -1, 0, 12, 3, 4, 5),
        1 / 8,
    )
    yield case(
        "intercept-interval-narrow", "rows with α = 0 left out of b's interval", rows("--+", 0, 1, 2), 1 / 2
    )
    yield case("intercept-majority", "b midway between the classes", rows("-++++", 0, 1, 2, 3, 4), 1 / 16)

    yield case("alpha-small", "α below 10⁻⁵ taken as zero", moved(LINE, times=256), 1 / 1024)
    yield case("alpha-tiny", "α below 10⁻⁶ taken as zero", moved(LINE, times=1024), 1 / 16)
    yield case("alpha-small-beside-C", "α below a share of C taken as zero", moved(CORNER, times=32), 16)
    yield case(
        "alpha-uneven",
        "α below a share of the greatest taken as zero",
        rows("-++", (0, 0), (0.5, 0), (0, 32)),
        16,
    )
    yield case("alpha-near-cap", "α near C taken as C", rows("--++", -4, 0, 1, 5), 2 + 1 / 16)
    yield case("alpha-not-unique", "a singular system on the support vectors", WALLS)
    yield case(
        "alpha-zero-on-margin",
        "every row on the margin taken to have α > 0",
        rows("-++", (0, 0), (2, 0), (2, 3)),
    )
    yield case(
        "alpha-returns-to-zero",
        "no lower bound on α; a row that never leaves the support",
        rows("+-+-+-", (6, 1), (-5, 0), (3, 3), (-2, -3), (1, 0), (0, 1)),
        4,
    )

    yield case("duplicate-rows", "repeated rows merged without adding their costs", repeated(LINE, 3), 1 / 32)
    yield case("duplicate-uneven", "repeated rows counted once", repeated(MIXED, 1, 3, 1, 2), 1 / 4)
    yield case("duplicate-free", "a zero curvature between equal rows", repeated(CORNER, 2), 4)
    yield case("duplicate-clash", "equal rows with opposite labels skipped or dropped", CLASH)
    yield case("duplicate-clash-only", "a division by zero curvature", rows("-+", (2, 1), (2, 1)), 3)
    yield case("duplicate-clash-outvoted", "b when all rows are equal", rows("+-+", 3, 3, 3))

    yield case("zero-w", "a division by ‖w‖, or w forced away from 0", SWAMPED, 5)
    yield case("zero-w-xor", "b or w from classes with equal means", XOR)
    yield case("zero-row", "an empty row dropped, or a division by ‖x‖", rows("+--", (0, 0), (2, 1), (1, 3)))
    yield case("zero-column", "a division by a column's spread", columns(MIXED, [[1, 0, 0], [0, 0, 1]]))

    yield case("column-constant", "a constant column used as b", moved(columns(LINE, [[1, 0]]), [0, 3]))
    yield case("column-repeated", "repeated columns merged", columns(MIXED, [[1, 0, 1], [0, 1, 0]]))
    yield case("column-scales", "features standardised unasked", moved(MIXED, times=[4, 1 / 2]), 1 / 2)
    yield case(
        "column-small", "small features or curvatures taken as zero", moved(CORNER, times=1 / 128), 2**15
    )
    yield case("column-small-weight", "a small weight pruned", moved(CORNER, times=[1, 16]), 4)
    yield case("column-square", "X transposed where N = d hides it", blobs(4, 4, 6))
    yield case("column-wide", "N taken to exceed d", WIDE)
    yield case(
        "column-binary",
        "sparse rows matched wrongly",
        (lattice(2, 3), np.array([-1, -1, -1, 1, -1, 1, 1, 1])),
        4,
    )
    for d in 5, 9, 17, 33, 65:
        yield case(f"tail-features-{d}", "a vectorised loop that drops the last feature", last_column(d))
    for n in 17, 33, 65, 129, 257:
        yield case(f"tail-rows-{n}", "a blocked loop that drops the last row", late(n), 1 / 2)

    yield case("stop-narrow", "a stop once every row is classified", blobs(14, 3, 7, apart=2), 8)
    yield case("stop-valley", "a stop on slow progress", columns(blobs(12, 2, 8), [[1, 1], [1, 0.75]]), 8)
    yield case("stop-many-free", "a loose tolerance", blobs(20, 10, 9, apart=1 / 2), 2)
    yield case("stop-crowd", "a stop after one pass over the rows", blobs(40, 3, 10), 1)
    yield case("stop-shrinking", "rows set aside and never looked at again", blobs(60, 4, 11), 2)
    yield case("stop-long", "a small cap on iterations; a stale kernel cache", blobs(100, 5, 12), 1)

    yield case("precision-features", "features or K held in 16 bits", rows("-+", 16.0625, 17), 4)
    yield case("precision-curvature", "a floor under the curvature", moved(LINE, times=2**-10), 2**20)
    yield case("precision-cap", "α within 1% of C rounded up", moved(PAIR, 16), 2 + 1 / 64)
