"""Bounds in higher precision, for small problems on which doubles fall short."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.precise import precision
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import TooLarge
from svmref.exact.dual import Candidate
from svmref.exact.l2_dual import L2Dual
from svmref.exact.start import feasible
from svmref.form import Form
from svmref.form.features import Implicit
from svmref.form.kernels import ALL, RBF, Precomputed
from svmref.proof.duality import DualityGap, Enclosure
from svmref.proof.scores import PrecisePairs
from svmref.search.factoring import factored_features
from svmref.search.point import Point, best_enclosure
from svmref.search.precise_newton import newton_in_arb
from svmref.solver.exactly import search_and_finish

PRECISIONS = (128, 256, 512, 1280, 3072)  # in bits
MAX_KERNEL_VALUES = 3_000_000  # to evaluate a point again
MAX_KERNEL_ROWS = 400  # to solve again with a kernel
MAX_ENTRIES, MAX_FEATURES = 50_000, 200  # to solve again with none
MAX_WORK = 40  # in all the solves together; the unit is counted, but is near a second


class Budget:
    """A few small problems, such as noisy labels under a hard RBF margin, would take hours."""

    spent = 0.0

    def spend(self, work: float) -> None:
        self.spent += work
        if self.spent > MAX_WORK:
            raise TooLarge("higher precision takes too much work")


class BudgetedDual(L2Dual):
    def __init__(self, form: Form, bits: int, budget: Budget) -> None:
        super().__init__(form, use_floats=True)
        self.bits, self.budget = bits, budget

    def face(self, rest: Rationals, basis: Array) -> Candidate:
        self.budget.spend(len(basis) ** 2 * (len(basis) + len(rest)) * self.bits**2 / 3e11)
        return super().face(rest, basis)


def precise_enclosures(
    form: Form, w: Rationals, u: Rationals, alpha: Rationals, size: float
) -> Iterator[Enclosure]:
    """First from the point that doubles found, and then from ever better ones. |P*| is about `size`."""
    N, d = form.features.X.shape
    if form.features.kernel is None:
        can_evaluate, can_solve = True, N * (d + 1) <= MAX_ENTRIES and d <= MAX_FEATURES
    else:
        can_evaluate, can_solve = N * len(w.support()) <= MAX_KERNEL_VALUES, N <= MAX_KERNEL_ROWS
    if can_evaluate:
        yield _enclose(form, Point(w, u, alpha), PRECISIONS[0])
    if can_solve:
        budget = Budget()
        for bits in PRECISIONS:
            enclosure = _enclose(form, _solve(form, bits, size, budget), 2 * bits)
            yield enclosure
            size = min(size, abs(enclosure.upper))


def _enclose(form: Form, point: Point, bits: int) -> Enclosure:
    with precision(bits):
        return best_enclosure(DualityGap(form, point.w, point.alpha, precise=True), point.u)


def _solve(form: Form, bits: int, size: float, budget: Budget) -> Point:
    features = form.features
    with precision(2 * bits):
        rational = form if features.has_design else _with_rounded_kernel(form, bits)
        if not form.loss.smooth:
            optimum = search_and_finish(BudgetedDual(rational, bits, budget))
            return Point(optimum.w, optimum.central_u(), optimum.alpha)
        X = features.X.rationals() if features.kernel is None else factored_features(rational, bits)
        assert X is not None
        w, u, alpha = newton_in_arb(form, X, bits, size, budget.spend)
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
