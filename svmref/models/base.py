"""What the problems of every family share: the rows, their weights, and the kernel."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.balls import TINY
from svmref.arithmetic.environment import lazy, with_standard_floats
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array, Rationals
from svmref.errors import BadInput, NotConvex, TooLarge
from svmref.exact import certificate
from svmref.exact.certificate import Section
from svmref.form import Form
from svmref.form.features import MAX_GRAM_ROWS, Explicit, Features, Implicit
from svmref.form.kernels import Kernel, Precomputed
from svmref.inputs import as_matrix, as_weights
from svmref.proof.convexity import Convex, examine


class BaseProblem(ABC):
    def __init__(self, X: Any, sample_weight: Any, kernel: Kernel | None) -> None:
        self.X: Matrix = as_matrix(X)
        self.n_rows, self.n_features = self.X.shape
        self.weights = as_weights(sample_weight, self.n_rows)
        self.active: Array = np.zeros(self.n_rows, dtype=bool)  # the rows that count
        self.active[self.weights.support()] = True
        self.kernel = kernel
        if not isinstance(kernel, Kernel | None):
            raise BadInput(f"kernel is {kernel!r}; it must be None or, say, svmref.RBF(1)")
        if isinstance(kernel, Precomputed):
            check_square(self.X)

    @abstractmethod
    def reduction(self) -> Form:
        """The problem, stated in the one form."""

    @abstractmethod
    def section(self) -> Section:
        """What a certificate says of the problem, apart from its rows, weights and kernel."""

    @lazy
    def form(self) -> Form:
        """Raises NotConvex."""
        return self.reduction()

    @lazy
    def features(self) -> Features:
        if self.kernel is None:
            return Explicit(self.X)
        if self.convexity is None:
            return Implicit(self.X, self.kernel)
        return Implicit(self.X, self.kernel, self.convexity.gram, self.convexity.error)

    @lazy
    def convexity(self) -> Convex | None:
        """The kernel matrix and the proof that it is positive semidefinite, where that needs proof."""
        kernel = self.kernel
        if kernel is None or kernel.always_convex:
            return None
        if not isinstance(kernel, Precomputed) and self.n_rows > MAX_GRAM_ROWS:
            limit = f"{MAX_GRAM_ROWS:,} rows"
            raise TooLarge(
                f"to test convexity, its kernel matrix would be held whole, which is done up to {limit}"
            )
        K = kernel.matrix(self.X, self.X)
        try:
            return examine(K, np.flatnonzero(self.active), rounded=not kernel.is_formula)
        except NotConvex as error:
            v = Rationals.of(error.witness)
            if kernel.error and -(v @ (K @ v)) < Fraction(TINY) * abs(v).sum() ** 2:
                raise TooLarge(
                    "the kernel's values are too small for doubles to show whether it is convex"
                ) from None
            error.problem = self
            error.claim = {"kind": "not_convex"}
            error.evidence = {"v": certificate.vector(error.witness)}
            raise

    @property
    def repair(self) -> Fraction:
        """The most by which an entry of the kernel matrix in use differs from the kernel's own."""
        if self.kernel is None or self.kernel.is_formula or self.convexity is None:
            return Fraction(0)
        return self.convexity.repair + self.kernel.error

    def by_row(self, values: Rationals) -> Rationals:
        """From a value for each term of the form to their sum for each row."""
        return values.totals(self.form.rows, self.n_rows)

    @with_standard_floats
    def certificate(self, claim: Section, evidence: Section) -> Section:
        """A claim about this problem, in the format of docs/certificates.md."""
        kernel = certificate.kernel_section(self.kernel)
        if claim["kind"] != "not_convex" and self.repair:
            kernel["repair"] = certificate.repair_section(self.repair, self.features.design)
        if claim["kind"] in ("optimal", "bounds") and self.convexity is not None:
            evidence = evidence | {
                "convexity": certificate.convexity_section(self.convexity.proof, self.active)
            }
        data = {
            "kernel": kernel,
            "weights": certificate.texts(self.weights),
            "rows": certificate.rows(self.X),
        }
        return certificate.assemble(self.section() | data, claim, evidence)


def check_square(X: Matrix) -> None:
    if X.shape[0] != X.shape[1]:
        raise BadInput(f"a precomputed kernel matrix must be square, but X's shape is {X.shape}")
