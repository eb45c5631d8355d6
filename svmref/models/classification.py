"""Two classes, with a price C for each unit of loss: the notes' model, and its variants."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.environment import lazy, with_standard_floats
from svmref.arithmetic.numbers import to_fraction, to_text
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations.lagrangian import expansion
from svmref.errors import WITHHELD, BadInput, NotSeparable, Unsupported
from svmref.exact import certificate
from svmref.exact.certificate import Section
from svmref.form import Form, losses
from svmref.form.kernels import Kernel
from svmref.form.penalties import PENALTIES
from svmref.inputs import as_labels
from svmref.models.base import BaseProblem
from svmref.proof.optimality import is_ray

LOSSES = {
    "hinge": losses.Hinge(),
    "squared_hinge": losses.SquaredHinge(),
    "logistic": losses.Logistic(),
    "exponential": losses.Exponential(),
}
INTERCEPTS = ("free", "none", "penalized")
INFINITY = ("inf", "+inf", "infinity", "+infinity")


class Problem(BaseProblem):
    """Minimise penalty(w) + Σ Cᵢ·loss(yᵢf(xᵢ)), where f(x) = w·x + b and Cᵢ = C × sample_weight[i].

    The greater of the two labels is positive. C = math.inf is the hard margin. A row of weight zero is
    ignored, but keeps its number. A penalised intercept pays the penalty on b / intercept_scaling.

    >>> Problem([[0, 0], [2, 2], [2, 0], [3, 0]], ["no", "no", "yes", "yes"], C="1/10")
    Problem(4 rows, 2 features, C=0.1, loss='hinge', penalty='l2', intercept='free', kernel=None)
    """

    @with_standard_floats
    def __init__(
        self,
        X: Any,
        y: Any,
        C: Any = 1,
        sample_weight: Any = None,
        loss: str = "hinge",
        penalty: str = "l2",
        intercept: str = "free",
        intercept_scaling: Any = 1,
        kernel: Kernel | None = None,
    ) -> None:
        super().__init__(X, sample_weight, kernel)
        self.classes, codes = as_labels(y, self.n_rows)  # (negative, positive)
        self.y: Array = 2 * codes - 1
        self.hard = (
            isinstance(C, float | np.floating | np.ndarray | str | Decimal) and str(C).lower() in INFINITY
        )
        self.C: Fraction | float = math.inf if self.hard else _positive(C, "C")
        self.loss = _one_of(LOSSES, loss, "loss")
        self.penalty = _one_of(PENALTIES, penalty, "penalty")
        self.intercept = _one_of(INTERCEPTS, intercept, "intercept")
        self.intercept_scaling = _positive(intercept_scaling, "intercept_scaling")
        self._check_classes()
        if self.hard and LOSSES[loss].smooth:
            raise BadInput(f"the {loss} loss is never zero, so C must be finite")
        if penalty == "l1" and (kernel is not None or loss == "exponential"):
            raise Unsupported("the L1 penalty is not supported with a kernel or with the exponential loss")

    def reduction(self) -> Form:
        """A term for each row that counts, with s = F = y and u = (b,). For the hinges, z is mᵢ − 1."""
        rows = np.flatnonzero(self.active)
        y = self.y[rows]
        loss = losses.HardMargin() if self.hard else LOSSES[self.loss]
        n_intercepts = 0 if self.intercept == "none" else 1
        return Form(
            self.features,
            loss,
            PENALTIES[self.penalty],
            rows,
            s=y,
            F=y[:, None][:, :n_intercepts],
            t=np.full(len(rows), 0 if loss.smooth else 1),  # the smooth losses are functions of mᵢ itself
            C=self.costs[rows],
            p=Rationals.zeros(n_intercepts),
            penalised=np.full(n_intercepts, self.intercept == "penalized"),
            B=self.intercept_scaling,
        )

    @lazy
    def costs(self) -> Rationals:
        """The Cᵢ. For the hard margin, where they are infinite, this holds zeros: look at `hard` first."""
        return Rationals.of(self.weights * (0 if self.hard else self.C))

    @property
    def labels(self) -> Array:
        """Each row's label, as it was given."""
        return self.classes[(self.y + 1) // 2]

    @property
    def rational(self) -> bool:
        """Whether the optimum is made of fractions."""
        return not LOSSES[self.loss].smooth and (self.kernel is None or self.kernel.rational)

    def replace(self, **changes: Any) -> "Problem":
        """The same problem with some arguments changed. The data are shared, not copied."""
        names = ("X", "C", "loss", "penalty", "intercept", "intercept_scaling", "kernel")
        arguments = {name: getattr(self, name) for name in names}
        other = Problem(**{**arguments, "y": self.labels, "sample_weight": self.weights, **changes})
        same_matrix = (
            other.X is self.X and other.kernel == self.kernel and (other.active == self.active).all()
        )
        if same_matrix and "convexity" in vars(self):  # it has been tested already
            other.convexity = self.convexity
        return other

    def not_separable(self, ray: Rationals) -> NotSeparable:
        """The error for a ray of the form's dual, which is scaled into the weights of convex combinations."""
        if not is_ray(self.form, ray):
            raise RuntimeError(WITHHELD)
        weights = self.by_row(ray) / ray.sum()
        if self.intercept == "none":
            hull, reason = weights, "the origin lies in the convex hull of the yᵢxᵢ"
        else:
            weights = 2 * weights  # each class has half of the sum
            hull, reason = weights * (self.y > 0), "the two classes' convex hulls meet"
        error = NotSeparable(f"no plane separates the data: {reason}", weights.fractions(), self)
        error.claim = {"kind": "not_separable"}
        error.evidence = {"hull_weights": certificate.vector(weights)}
        if self.kernel is None:
            point = expansion(self.X, self.y, hull)
            error.point = point.fractions()
            error.claim["point"] = certificate.vector(point)
        return error

    def section(self) -> Section:
        section: Section = {"loss": self.loss, "penalty": self.penalty, "intercept": self.intercept}
        if self.intercept == "penalized":
            section["intercept_scaling"] = to_text(self.intercept_scaling)
        section["C"] = "inf" if self.hard else to_text(Fraction(self.C))
        section["labels"] = [certificate.label(label) for label in self.classes.tolist()]
        section["y"] = ["1" if sign > 0 else "-1" for sign in self.y.tolist()]
        return section

    @with_standard_floats
    def __repr__(self) -> str:
        return (
            f"Problem({self.n_rows} rows, {self.n_features} features, C={float(self.C):g}, "
            f"loss={self.loss!r}, penalty={self.penalty!r}, "
            f"intercept={self.intercept!r}, kernel={self.kernel!r})"
        )

    def _check_classes(self) -> None:
        classes = self.classes.tolist()
        if len(classes) == 1:
            raise BadInput(f"there is only one class: every row has the label {classes[0]!r}")
        if len(classes) > 2:
            shown = ", ".join(map(repr, classes[:5]))
            if len(classes) > 5:
                shown += ", ..."
            raise BadInput(
                f"y has {len(classes)} classes ({shown}); a Problem has two. See svmref.one_vs_one"
            )
        for sign, label in zip((-1, 1), classes, strict=True):
            if not self.active[self.y == sign].any():
                raise BadInput(f"the class {label!r} has no weight: sample_weight is zero in all its rows")


def _positive(value: Any, name: str) -> Fraction:
    number = to_fraction(value, name)
    if number <= 0:
        raise BadInput(f"{name} is {float(number):g}; it must be positive")
    return number


def _one_of(choices: Any, value: str, name: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise BadInput(f"{name} is {value!r}; it must be one of {', '.join(map(repr, choices))}")
    return value
