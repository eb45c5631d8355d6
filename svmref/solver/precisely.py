"""Bounds in higher precision, for problems on which doubles fall short."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.precise import precision
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import TooLarge
from svmref.exact.l2_dual import L2Dual
from svmref.exact.start import feasible
from svmref.form import Form
from svmref.form.features import Features, Implicit
from svmref.form.kernels import ALL, RBF, Polynomial, Precomputed
from svmref.proof.duality import DualityGap, Enclosure
from svmref.proof.scores import PrecisePairs, scores
from svmref.search.factoring import factored_features
from svmref.search.point import Point, best_enclosure
from svmref.search.precise_newton import newton_in_arb
from svmref.search.rows import kernel_blocks
from svmref.solver.exactly import search_and_finish

PRECISIONS = (128, 256, 512, 1280, 3072)  # in bits
MAX_KERNEL_VALUES = 3_000_000  # to evaluate a point again, which is done at most twice
BLOCK_VALUES = 400_000  # that are held at one time
CLEAR = 1e-7  # a residual that polishing will not bring to 0
RIDGE = 1e-15  # since equal rows make the kernel matrix singular
MAX_KERNEL_ROWS = 400  # to solve again with a kernel
MAX_ENTRIES, MAX_FEATURES = 50_000, 200  # to solve again with none
MAX_WORK = 40  # in all the solves together; the unit is counted, but is near a second


class Work:
    """A few small problems, such as noisy labels under a hard RBF margin, would take hours."""

    spent = 0.0

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > MAX_WORK:
            raise TooLarge("higher precision takes too much work")


def precise_enclosures(
    form: Form, w: Rationals, u: Rationals, alpha: Rationals, size: float
) -> Iterator[Enclosure]:
    """First from the point that doubles found, and then from ever better ones. |P*| is about `size`."""
    features = form.features
    N, d = features.X.shape
    point = Point(w, u, alpha)
    if features.kernel is None:
        yield _enclose(form, point, PRECISIONS[0], [ALL])
        can_solve = N * (d + 1) <= MAX_ENTRIES and d <= MAX_FEATURES
    else:
        yield from _near_the_point(form, point)
        is_rational = features.has_design and not form.loss.smooth  # so that solving again is the exact solve
        can_solve = N <= MAX_KERNEL_ROWS and not is_rational
    if can_solve:
        work = Work()
        for bits in PRECISIONS:
            enclosure = _enclose(form, _solve(form, bits, size, work), 2 * bits, [ALL])
            yield enclosure
            size = min(size, abs(enclosure.upper))


def _near_the_point(form: Form, point: Point) -> Iterator[Enclosure]:
    """With a kernel: first a narrow gap, which pins down w, and then a better point with a sharp dual too."""
    columns = max(len(point.w.support()), 1)
    max_rows = MAX_KERNEL_VALUES / (columns * _cost_of_a_value(form.features))
    step = 1 + BLOCK_VALUES // columns

    def blocks(rows: Array) -> list[Array]:
        return [rows[i : i + step] for i in range(0, len(rows), step)]

    for_gap, for_both = _rows_that_matter(form, point)
    if len(for_gap) > max_rows:
        return
    with precision(PRECISIONS[0]), np.errstate(all="ignore"):
        gap = DualityGap(form, point.w, point.alpha, precise=blocks(for_gap))
        first, z = best_enclosure(gap, point.u), gap.residuals(point.u).ball().mid
    yield first
    if not form.loss.smooth:
        rows = for_both if len(for_both) <= max_rows else for_gap
        yield _enclose(form, _polished(form, point, z), PRECISIONS[0], blocks(rows))


@np.errstate(all="ignore")
def _rows_that_matter(form: Form, point: Point) -> tuple[Array, Array]:
    """Those whose scores' errors enter the gap, and those whose errors enter the gap or the dual.

    A hinge's term of the gap is exactly 0 if α = 0 clearly outside the margin, or α = C clearly inside it.
    """
    z = form.residuals(scores(form.features, point.w), Ball.of(point.u))
    outside = (point.alpha.sign() == 0) & (z.lo > CLEAR)
    inside = ((form.C - point.alpha).sign() == 0) & (z.hi < -CLEAR) & form.loss.capped
    if form.loss.smooth:
        outside = inside = np.zeros(len(form), dtype=bool)
    return np.unique(form.rows[~outside & ~inside]), np.unique(form.rows[~outside])


def _cost_of_a_value(features: Features) -> float:
    """Beside that of the RBF kernel on short rows, which is about two microseconds."""
    row_length = features.X.floats.size / len(features.X)
    degree = features.kernel.degree if isinstance(features.kernel, Polynomial) else 0
    return float(1 + row_length / 2000 + degree**2 / 100)


@np.errstate(all="ignore")
def _polished(form: Form, point: Point, z: Array) -> Point:
    """One step of iterative refinement on the free α: in doubles, but from the precise residuals z."""
    alpha = point.alpha
    room = (form.C - alpha).floats() if form.loss.capped else np.full(len(form), np.inf)
    free = np.flatnonzero((alpha.sign() > 0) & (room > 0))
    if len(free) == 0:
        return point
    s, F, values = form.s[free], form.F[free], alpha[free].floats()
    softness = 1 / (2 * form.C[free].floats()) if form.loss.squared else 0
    blocks, _ = kernel_blocks(form.features, form.rows[free])
    Q = blocks(ALL, ALL) * np.outer(s, s)
    depth = np.minimum(values, room[free])  # an α near a bound gets a greater ridge, so that it moves less
    Q += np.diag(softness + RIDGE * Q.diagonal() * depth.max() / depth)

    # The changes bring each free z + softness·α to 0, and leave Fᵀα as it is.
    system = np.block([[Q, F], [F.T, np.zeros((F.shape[1], F.shape[1]))]])
    errors = np.append(z[free] + softness * values, np.zeros(F.shape[1]))
    try:
        changes = np.linalg.solve(system, -errors)
    except np.linalg.LinAlgError:
        return point
    change, u_change = np.split(changes, [len(free)])
    if not (np.isfinite(changes).all() and np.all((-values < change) & (change < room[free]))):
        return point
    alpha = feasible(form, alpha.put(free, alpha[free] + change), first=free[(-depth).argsort()])
    return Point(form.expansion(np.arange(len(form)), alpha), point.u + u_change, alpha)


def _enclose(form: Form, point: Point, bits: int, blocks: Sequence[Any]) -> Enclosure:
    with precision(bits):
        return best_enclosure(DualityGap(form, point.w, point.alpha, precise=blocks), point.u)


def _solve(form: Form, bits: int, size: float, work: Work) -> Point:
    def before_face(basis: Array, _: int) -> None:
        work.spend(len(basis) ** 2 * (len(basis) + len(form)) * bits**2 / 3e11)

    features = form.features
    with precision(2 * bits):
        rational = form if features.has_design else _with_rounded_kernel(form, bits)
        if not form.loss.smooth:
            optimum = search_and_finish(L2Dual(rational, True, before_face))
            return Point(optimum.w, optimum.central_u(), optimum.alpha)
        X = features.X.rationals() if features.kernel is None else factored_features(rational, bits)
        assert X is not None
        w, u, alpha = newton_in_arb(form, X, bits, size, work.spend)
    room = alpha.floats()
    if form.loss.capped:
        room = np.minimum(room, (form.C - alpha).floats())
    alpha = feasible(form, alpha, first=(-room).argsort())
    if features.kernel is not None:
        w = form.expansion(np.arange(len(form)), alpha)
    return Point(w, u, alpha)


def _with_rounded_kernel(form: Form, bits: int) -> Form:
    """A rational problem: the kernel to `bits` places, with its diagonal raised to keep it definite.

    That needs no proof, as its answer is only a guess at the real problem's.
    """
    X, kernel = form.features.X, form.features.kernel
    assert isinstance(kernel, RBF)
    K = kernel.values(PrecisePairs(X, X), ALL, ALL).on_grid(bits)
    diagonal = Rationals.of(kernel.same_features(X))  # equal rows stay equal
    gram = Matrix.of_rationals(K + diagonal * Fraction(2 * len(X), 2**bits))
    return replace(form, features=Implicit(gram, Precomputed(), gram))
