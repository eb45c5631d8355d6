"""scikit-learn's SVC, with svmref's optimum in place of LIBSVM's answer. See docs/scikit-learn.md."""

import warnings
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.numbers import to_float
from svmref.arithmetic.rationals import Array
from svmref.auditing.parameters import named_gamma
from svmref.errors import BadInput, Unsupported
from svmref.form.kernels import Kernel, Precomputed, named_kernel
from svmref.inputs import as_vector
from svmref.models.multiclass import one_vs_one
from svmref.models.solution import Solution
from svmref.solver import solve_within
from svmref.solver.cost import QUICK

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError(
        "svmref.sklearn needs scikit-learn 1.6 or later: in a clone, pip install '.[sklearn]'"
    ) from error


def _read_only(array: Any) -> Any:
    """Predictions come from `solutions_`, so a write to the array would be lost."""
    values = array.data if issparse(array) else array
    values.flags.writeable = False
    return array


def _laid_out(name: str) -> Any:
    """An attribute that can be neither set nor written to, in a pickled or copied estimator too."""
    return property(lambda self: _read_only(getattr(self, f"_{name}")))


class ReferenceSVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """SVC's parameters, attributes and signs. `exact` is as in `svmref.solve`, but that
    None takes the quicker proof, as the attributes are floats either way.

    `solutions_[i, j]` is the Solution for classes_[i] (negative) against classes_[j] (positive), on the rows
    `rows_[i, j]`. The parameters that only steer LIBSVM's search, such as tol and max_iter, have no effect.

    >>> ReferenceSVC(kernel="linear").fit([[0], [1], [5]], ["no", "no", "yes"]).solutions_[0, 1].b
    Fraction(-3, 2)
    """

    support_ = _laid_out("support")
    support_vectors_ = _laid_out("support_vectors")
    n_support_ = _laid_out("n_support")
    dual_coef_ = _laid_out("dual_coef")
    intercept_ = _laid_out("intercept")

    def __init__(
        self,
        *,
        C: Any = 1.0,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: Any = "scale",
        coef0: Any = 0.0,
        shrinking: bool = True,
        probability: Any = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Any = None,
        verbose: Any = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        exact: bool | None = None,
    ) -> None:
        self.C, self.class_weight, self.exact, self.probability = C, class_weight, exact, probability
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.decision_function_shape, self.break_ties = decision_function_shape, break_ties
        self.shrinking, self.tol, self.cache_size, self.max_iter = shrinking, tol, cache_size, max_iter
        self.verbose, self.random_state = verbose, random_state

    @with_standard_floats
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve each pair of classes. Raises NotConvex or NotSeparable where a pair has no optimum."""
        if self.probability and self.probability != "deprecated":
            raise Unsupported(
                "probability=True is not supported; wrap the estimator in CalibratedClassifierCV"
            )
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise BadInput(f"decision_function_shape is {self.decision_function_shape!r}, not 'ovr' or 'ovo'")
        if callable(self.kernel):
            self._training_rows, X, y = X, self.kernel(X, X), column_or_1d(y, warn=True)
        else:
            X, y = validate_data(self, X, y, dtype=np.float64, accept_sparse="csr")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        class_weight = compute_class_weight(self.class_weight, classes=classes, y=y)
        weights = as_vector(class_weight, "class_weight", len(classes))[codes]
        if sample_weight is not None:
            weights *= as_vector(sample_weight, "sample_weight", len(y))
        if not weights.any():
            raise BadInput("the weight of every row is zero, so there is no class to fit")
        pairs = one_vs_one(X, codes, self.C, weights, kernel=self._read_kernel(X))
        self.solutions_: dict[tuple[int, ...], Solution] = {
            tuple(problem.classes.tolist()): solve_within(problem, self.exact, QUICK) for _, problem in pairs
        }
        self.rows_ = {key: rows for key, (rows, _) in zip(self.solutions_, pairs, strict=True)}
        self.classes_, self.class_weight_ = classes, class_weight
        self._lay_out(X, codes)
        width = max(getattr(solution, "width", 0) for solution in self.solutions_.values())
        self.fit_status_ = int(width > 1e-9)
        if self.fit_status_:
            warnings.warn(
                f"the optimum is proven only to within {width:.1e}", ConvergenceWarning, stacklevel=2
            )
        return self

    @with_standard_floats
    def decision_function(self, X: Any) -> Array:
        """With two classes, f(x). With more, a column for each pair ('ovo') or for each class ('ovr')."""
        values = self._pairwise(X)
        if len(self.classes_) == 2:
            return -values[:, 0]
        return values if self.decision_function_shape == "ovo" else self._scores(values)

    @with_standard_floats
    def predict(self, X: Any) -> Array:
        """The class with the most votes. Among equals it is the first, unless `break_ties` is set."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise BadInput("break_ties must be False when decision_function_shape is 'ovo'")
        values = self._pairwise(X)
        by_score = self.break_ties and len(self.classes_) > 2
        return self.classes_[(self._scores(values) if by_score else self._votes(values > 0)).argmax(1)]

    @property
    @with_standard_floats
    def coef_(self) -> Array:
        """Each pair's w, rounded once from the optimum's."""
        if self.kernel != "linear":
            raise AttributeError("coef_ is only available with the linear kernel")
        check_is_fitted(self)
        coef = np.zeros((len(self._pairs), self.n_features_in_))
        for k, pair in enumerate(self._pairs):
            if pair in self.solutions_:
                coef[k] = _floats(self.solutions_[pair].w)
        return _read_only(self._stored_as_the_data(-self._sign * coef))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "fit_status_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.pairwise = True, self.kernel == "precomputed"
        return tags

    @property
    def _pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.classes_)), 2))

    @property
    def _sign(self) -> int:
        """LIBSVM makes a pair's first class positive. SVC turns that round if there is just one pair."""
        return -1 if len(self.classes_) == 2 else 1

    @property
    def _precomputed(self) -> bool:
        return callable(self.kernel) or self.kernel == "precomputed"

    def _read_kernel(self, X: Any) -> Kernel | None:
        if self._precomputed:
            return Precomputed()
        if self.kernel == "linear":
            return None
        if self.kernel not in ("poly", "rbf", "sigmoid"):
            raise BadInput(
                f"kernel is {self.kernel!r}, not linear, poly, rbf, sigmoid, precomputed or a callable"
            )
        name = "polynomial" if self.kernel == "poly" else self.kernel
        gamma = named_gamma(self.gamma, X) if self.gamma in ("scale", "auto") else self.gamma
        return named_kernel(name, {"degree": self.degree, "gamma": gamma, "coef0": self.coef0})

    def _lay_out(self, X: Any, codes: Array) -> None:
        """LIBSVM's layout: a row of class i keeps its αy against class j in line j, or in j − 1 if j > i."""
        n = len(self.classes_)
        coefficients, has_weight = np.zeros((n - 1, len(codes))), set().union(*self.solutions_)
        # Against a class with no weight, w = 0 and the other class's rows are on their boundary.
        intercepts = {(i, j): float((i in has_weight) - (j in has_weight)) for i, j in self._pairs}
        for (i, j), solution in self.solutions_.items():
            rows, y = self.rows_[i, j], solution.problem.y
            coefficients[np.where(y < 0, j - 1, i), rows] = -y * _floats(solution.alpha)
            intercepts[i, j] = -to_float(solution.b)
        order = codes.argsort(kind="stable")
        self._support = order[np.count_nonzero(coefficients, 0)[order] > 0].astype(np.int32)
        self._support_vectors = np.empty((0, 0))
        if not self._precomputed:
            vectors = X[self.support_]
            if issparse(vectors):
                vectors.sum_duplicates()  # scipy would do this in place later, when they are read-only
            self._support_vectors = vectors
        self._n_support = np.bincount(codes[self.support_], minlength=n).astype(np.int32)
        self._dual_coef = self._stored_as_the_data(self._sign * coefficients[:, self.support_])
        self._intercept = self._sign * np.array(list(intercepts.values()))
        self.shape_fit_ = getattr(self._training_rows if callable(self.kernel) else X, "shape", (len(codes),))
        self.n_iter_ = np.ones(len(intercepts), dtype=np.int32)

    def _stored_as_the_data(self, array: Array) -> Any:
        return type(self.support_vectors_)(array) if issparse(self.support_vectors_) else array

    def _pairwise(self, X: Any) -> Array:
        """A column for each pair, positive towards its first class."""
        check_is_fitted(self)
        if callable(self.kernel):
            X = check_array(self.kernel(X, self._training_rows), dtype=np.float64, accept_sparse="csr")
        else:
            X = validate_data(self, X, dtype=np.float64, accept_sparse="csr", reset=False)
        values = np.tile(self._sign * self.intercept_, (X.shape[0], 1))
        for k, pair in enumerate(self._pairs):
            if pair in self.solutions_:
                rows = X[:, self.rows_[pair]] if self._precomputed else X
                values[:, k] = -_floats(self.solutions_[pair].decision_function(rows))
        return values

    def _votes(self, first_wins: Array) -> Array:
        first, second = np.eye(len(self.classes_))[np.transpose(self._pairs)]
        return first_wins @ first + ~first_wins @ second

    def _scores(self, values: Array) -> Array:
        """SVC's 'ovr' values: the votes, plus under a third of a vote for the summed decision values."""
        first, second = np.eye(len(self.classes_))[np.transpose(self._pairs)]
        confidence = values @ (first - second)
        return self._votes(values >= 0) + confidence / (3 * (abs(confidence) + 1))


def _floats(values: Array) -> Array:
    return np.array([to_float(value) for value in values])
