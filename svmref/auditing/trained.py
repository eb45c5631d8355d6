"""The audit of a whole trained model: each of its binary machines, its support vectors, and its votes."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.balls import Ball
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import to_fraction
from svmref.arithmetic.rationals import Array, Rationals
from svmref.auditing import agreement, matching
from svmref.auditing.answer import Answer, NotFinite
from svmref.auditing.audit import as_tolerance, not_finite, settle
from svmref.auditing.digits import held, printing_error, survives_printing
from svmref.auditing.report import Report
from svmref.auditing.support import support_faults
from svmref.auditing.votes import vote_faults
from svmref.errors import BadInput
from svmref.form.kernels import Precomputed
from svmref.formats.classes import listing
from svmref.formats.model import Classifier, Machine
from svmref.inputs import as_labels, as_matrix, as_weights
from svmref.models.base import check_square
from svmref.models.classification import Problem
from svmref.proof.scales import Range
from svmref.proof.scores import scores

PROBES = 256  # rows on which a model's own predictions are checked: on all, they can cost more than training


class Trained:
    """A model together with the data that it was trained on. `keywords` are Problem's, such as C.

    In one class against the rest, `class_weight` scales that class alone, as in LIBLINEAR. Messages number
    the rows from `first_row`, and the data call their first feature `first_index`. `serials` are the
    numbers by which a model file knows the rows of a precomputed kernel, if not 1, 2, 3, ….
    """

    def __init__(
        self,
        model: Classifier,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        class_weight: Mapping[Any, Any] | None = None,
        first_row: int = 0,
        first_index: int = 1,
        serials: Array | None = None,
        **keywords: Any,
    ) -> None:
        self.X = as_matrix(X)
        N = len(self.X)
        self.first_row = first_row
        self.keywords = model.formulation | keywords
        self.precomputed = isinstance(self.keywords.get("kernel"), Precomputed)
        if self.precomputed:
            check_square(self.X)
        self.weights = None if sample_weight is None else as_weights(sample_weight, N)
        signs = np.ones(N) if self.weights is None else self.weights.sign()
        labels, codes = as_labels(y, N)
        if model.classes is None and len(labels) != 2:
            raise BadInput(f"the result is for two classes, and the data have {len(labels)}")
        self.labels = labels.tolist()
        self.active = signs > 0
        self.levels = matching.factor_levels(model, self.labels)
        self.classes = [self.levels.get(label, label) for label in model.classes or self.labels]
        self.place = matching.places(self.classes, self.labels, codes, self.active)
        self.factors = [to_fraction((class_weight or {}).get(c, 1), "a class weight") for c in self.classes]
        self.model = matching.in_columns(model, self.X.shape[1], first_index)
        weights = signs if self.weights is None else self.weights.floats()
        if serials is not None and model.support is not None:
            self.model = replace(model, support=matching.find_serials(model, serials, self.place, weights))
        self.match = self._match(weights)
        self.support = self.match.rows if self.match else self.model.support
        self.probes = np.unique(np.linspace(0, N - 1, PROBES).round().astype(int))

    def audit(self, rtol: float = 1e-2, diagnose: bool = True) -> Report:
        model = self.model
        rtol = as_tolerance(rtol)
        faults, meant = self._support_faults()
        parts, values, notes = {}, [], []
        if meant is not None:
            self.support = meant  # any fault stands, and the rest is judged as the solver meant it
        elif faults:
            diagnose = False  # α is in the wrong rows, so any cause would be false
        own = model.decide(self.probes) if model.decide else None
        for k, machine in enumerate(model.machines):
            against = "the rest" if machine.negative is None else self.classes[machine.negative]
            name = f"{self.classes[machine.positive]} against {against}"
            logging.getLogger("svmref").info("auditing %s", name)
            rows, problem = self.problem(machine)
            values.append(Ball(np.zeros(len(self.probes)), np.inf))
            if problem is None:
                notes.append(f"{name} is not judged, since one side has no weight")
                continue
            try:
                answer = self.answer(machine, rows, problem)
            except NotFinite as error:
                parts[name] = not_finite(problem, error, rtol, model.precision)
                continue
            probes = self.X[self.probes].columns(rows) if self.precomputed else self.X[self.probes]
            if model.decide or model.predict:
                values[k] = agreement.decision_values(answer, probes, rtol)
            found = [] if own is None else agreement.decision_faults(own[:, k], values[k], self.probes)
            parts[name] = settle(answer, rtol, diagnose, found)
            if parts[name].passed and not self._survives_printing(answer, probes, rtol):
                doubt = "a model file's 8 digits cannot express the answer: the rows pass, but not as printed"
                parts[name] = replace(parts[name], verdict="undecided", reasons=[doubt], causes=[doubt])
        if not parts:
            raise BadInput("there is nothing to audit: only one class has any weight")
        if model.predict:
            faults += vote_faults(model, values, self.probes, self.labels)
        whole = next(iter(parts.values())) if len(model.machines) == 1 else _combined(parts, notes)
        whole = replace(whole, notes=whole.notes + self._how_matched())
        if not faults:
            return whole
        reasons, causes = (whole.reasons, whole.causes) if whole.verdict == "fail" else ([], [])
        return replace(whole, verdict="fail", reasons=faults + reasons, causes=faults + causes)

    def problem(self, machine: Machine) -> tuple[Array, Problem | None]:
        """The machine's rows and its problem, whose labels are ±1. There is none if a side has no weight."""
        sides: list[Any] = [machine.positive, machine.negative]
        (rows,) = np.nonzero(np.isin(self.place, sides) | (machine.negative is None))
        positive = self.place[rows] == machine.positive
        factors = [Fraction(1) if side is None else self.factors[side] for side in sides]
        if not all(factors) or len(np.unique(positive[self.active[rows]])) < 2:
            return rows, None
        weights = None if self.weights is None else self.weights[rows]
        if factors != [1, 1]:
            scales = Rationals.of(factors)[np.where(positive, 0, 1)]
            weights = scales if weights is None else scales * weights
        X = self.X
        if len(rows) < len(X):
            X = X[rows].columns(rows) if self.precomputed else X[rows]
        return rows, Problem(X, np.where(positive, 1, -1), sample_weight=weights, **self.keywords)

    def answer(self, machine: Machine, rows: Array, problem: Problem) -> Answer:
        w, alpha = machine.w, machine.alpha
        w_error = 0.0
        if machine.coefficients is not None:
            assert self.support is not None
            named = self.support[machine.vectors]
            at = rows.searchsorted(named)
            inside = np.isin(named, rows)  # a stray index is a support fault
            betas = np.zeros(len(rows))
            np.add.at(betas, at[inside], machine.coefficients[inside])
            alpha = betas * problem.y
            if self.match:
                precision = self.match.precision
                rounded = precision == "float32"  # then the solver's plane is made of other rows than ours
                moved = self.match.unsure[machine.vectors] | rounded
                if moved.any():
                    errors = printing_error(problem, precision)[at[moved]]
                    w_error = float(abs(machine.coefficients[moved]) @ errors)
                if rounded and w is None and problem.kernel is None and np.isfinite(betas).all():
                    w = Rationals.of(betas) @ as_matrix(held(problem.X.floats, precision))
        return Answer(problem, w, machine.b, alpha, self.model.precision, rows + self.first_row, w_error)

    def decision_function(self) -> Callable[[Any], Array]:
        """The f of a model of two classes, in floats, with the greater label positive."""
        (machine,) = self.model.machines
        rows, problem = self.problem(machine)
        assert problem is not None
        try:
            answer = self.answer(machine, rows, problem)
        except NotFinite as error:
            raise BadInput(str(error)) from None
        if answer.b is None:
            raise BadInput("the result has no b, so it has no decision values")
        sign = 1 if self.classes[machine.positive] == self.labels[-1] else -1
        return lambda X: sign * (scores(problem.features, answer.w, as_matrix(X)) + answer.b).mid

    def _match(self, weights: Array) -> matching.Match | None:
        """The rows of the support vectors, if the model gives their values and not their numbers."""
        if self.model.support is not None or self.model.vectors is None:
            return None
        try:
            return matching.find_support(self.model, self.X, self.place, weights)
        except matching.OtherData as error:
            if self.levels:
                raise BadInput(f"{error}; {self._how_labelled()}") from None
            raise

    def _how_labelled(self) -> str:
        pairs = [f"{code} = {label}" for code, label in self.levels.items()]
        return f"its labels were matched as R's factor codes, in sorted order: {listing(pairs)}"

    def _how_matched(self) -> list[str]:
        notes = [self._how_labelled()] if self.levels else []
        if self.match and self.match.precision == "float32":
            notes.append("its support vectors were matched to the rows as rounded to float32")
        return notes

    def _survives_printing(self, answer: Answer, probes: Matrix, rtol: float) -> bool:
        if self.match is None or not self.match.digits_lost:
            return True
        return survives_printing(answer, probes, rtol, self.match.precision)

    def _support_faults(self) -> tuple[list[str], Array | None]:
        model = self.model
        if model.support is None:
            return [], None
        faults, meant = support_faults(self.X, self.active, model.support, model.vectors, model.precision)
        if not faults and model.vector_classes is not None:
            misplaced = model.support[self.place[model.support] != model.vector_classes]
            if len(misplaced):
                i = misplaced[0] + self.first_row
                faults = [f"row {i} is given as a support vector of another class than its own"]
                meant = None
        if faults and model.first_index is not None:  # a file's indices are all that it has of its data
            N = len(self.X)
            last = model.support.max() + 1
            raise matching.OtherData(f"it names row {last}, and the data have {N}" if last > N else faults[0])
        return faults, meant


def _combined(parts: dict[str, Report], notes: list[str]) -> Report:
    """The whole model's objective is the sum of its machines'."""
    reports = list(parts.values())
    verdict = min((part.verdict for part in reports), key=["fail", "undecided", "pass"].index)
    names = [name for name, part in parts.items() if part.verdict == verdict != "pass"]
    state = "fail" if verdict == "fail" else "are undecided"

    return Report(
        verdict,
        [f"{len(names)} of its {len(parts)} binary machines {state}"] if names else [],
        [f"{name}: {cause}" for name in names for cause in parts[name].causes],
        reports[0].rtol,
        reports[0].precision,
        _total([part.optimum for part in reports]),
        _total([part.excess for part in reports]),
        notes=notes,
        parts=parts,
    )


@np.errstate(all="ignore")
def _total(ranges: list[Range]) -> Range:
    low, high = np.array(ranges).T
    least = np.inf if np.isinf(low).any() else max(float(Ball.of(low).sum().lo), 0)
    return least, float(Ball.of(high).sum().hi)
