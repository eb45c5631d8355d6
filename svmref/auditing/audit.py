"""`audit`: a proven verdict on a solver's answer."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from svmref.arithmetic.environment import with_standard_floats
from svmref.auditing import agreement
from svmref.auditing.answer import Answer, NotFinite, flatten, name_of
from svmref.auditing.causes import likely_causes
from svmref.auditing.reference import Reference
from svmref.auditing.report import Report, Row
from svmref.auditing.support import as_indices, support_faults
from svmref.equations import general
from svmref.errors import BadInput, NotSeparable
from svmref.inputs import refuse_masked
from svmref.models.classification import Problem
from svmref.proof.verdict import Judgement
from svmref.solver import solve

BROKEN = {
    "w": "w is further from the optimum's than rtol allows",
    "decisions": "for every optimal b, some decision value is further from the optimum's than rtol allows",
    "objective": "the objective, or a constraint, is further off than rtol allows",
}


@with_standard_floats
def audit(
    problem: Problem,
    w: Any = None,
    b: Any = None,
    alpha: Any = None,
    rtol: float = 1e-2,
    precision: Any = "float64",
    *,
    support: Any = None,
    support_vectors: Any = None,
    decision_values: Any = None,
    diagnose: bool = True,
    reference: Reference | None = None,
) -> Report:
    """Judge w, the unsigned alpha, or both, as the answer of a solver that works in `precision`.

    The solver's `support` indices, its `support_vectors` and its own `decision_values` on the training rows
    must agree with the rest. `diagnose=False` skips the search for likely causes. Audits of one problem
    share their solve if they are given one `reference`.

    >>> audit(Problem([[5000], [5001], [5003], [5004]], [-1, -1, 1, 1]), w=[2.0], b=-10004.0).verdict
    'fail'
    """
    if not isinstance(problem, Problem):
        raise BadInput(f"audit takes a svmref.Problem, not {type(problem).__name__}")
    if reference is not None and getattr(reference, "problem", None) is not problem:
        raise BadInput("reference must be a svmref.Reference of this very Problem")
    rtol, precision = as_tolerance(rtol), name_of(precision)
    try:
        answer = Answer(problem, w, b, alpha, precision)
    except NotFinite as error:
        return not_finite(problem, error, rtol, precision)
    faults = _support_faults(answer, support, support_vectors, rtol)
    if decision_values is not None:
        if answer.b is None:
            raise BadInput("decision_values can be compared with the coefficients only if b is given")
        own = _doubles(flatten(decision_values, "decision_values", problem.n_rows), "decision_values")
        faults += agreement.decision_faults(
            own, agreement.decision_values(answer, problem.X, rtol), answer.rows
        )
    return settle(answer, rtol, diagnose, faults, reference)


def as_tolerance(rtol: Any) -> float:
    if not isinstance(rtol, Real) or not 0 < float(rtol) < 1:
        raise BadInput(f"rtol is {rtol!r}; it must lie between 0 and 1")
    return float(rtol)


def not_finite(problem: Problem, error: NotFinite, rtol: float, precision: str) -> Report:
    """NaN or an infinity fails, unless the optimum itself would round to one."""
    if error.overflowed and _overflows(problem, error.name, precision):
        reason = f"{precision} cannot express the answer: the optimal {error.name} overflows it"
        return Report("undecided", [reason], [reason], rtol, precision)
    return Report("fail", [str(error)], [str(error)], rtol, precision)


def settle(
    answer: Answer, rtol: float, diagnose: bool, faults: Sequence[str], reference: Reference | None = None
) -> Report:
    """`faults` are the disagreements that the caller has found among the solver's other outputs."""
    reference = reference or Reference(answer.problem, answer.hint)
    try:
        judgement = reference.judge(answer, rtol)
    except NotSeparable as error:
        reason = f"there is no answer to give, since {error}"
        return Report("fail", [reason], [reason], rtol, answer.precision)
    optimum, verdict = judgement.optimum, judgement.verdict
    causes = [*faults, *agreement.disagreements(answer, judgement, rtol)]
    reasons = list(causes)
    if verdict == "fail":
        reasons += [BROKEN[name] for name, held in judgement.tests.items() if held is False]
    notes = ["no b was given, so the one that suits w was supplied"] if answer.b is None else []
    if reasons:
        verdict = "fail"
        if diagnose and len(reasons) > len(faults):
            found, untried = likely_causes(answer, judgement, reference, rtol)
            causes, notes = found + causes, notes + untried
    elif verdict == "undecided":
        causes = reasons = [_why_undecided(answer, judgement)]
    return Report(
        verdict,
        reasons,
        causes,
        rtol,
        answer.precision,
        (optimum.lower, optimum.upper),
        judgement.excess,
        judgement.w_error,
        judgement.w_scale,
        judgement.decision_error,
        judgement.changed_predictions,
        agreement.dual_infeasibility(answer),
        _worst_rows(answer, judgement),
        notes,
    )


def _why_undecided(answer: Answer, judgement: Judgement) -> str:
    if False in judgement.tests.values():
        if any(answer.problem.features.error):
            return "the answer may be right for a kernel matrix that differs from this one only by rounding"
        blame = "a model file's 8 digits" if answer.printing_error else answer.precision
        return f"{blame} cannot express the answer: rounding alone can exceed rtol"
    if judgement.optimum.exact is None:
        return "the bounds straddle the tolerance, and a tighter solve is out of reach"
    if answer.b is None and judgement.tests["w"]:
        return "the verdict depends on b, which was not given"
    return "the bounds straddle the tolerance: doubles cannot tell the error from rtol"


def _support_faults(answer: Answer, support: Any, vectors: Any, rtol: float) -> list[str]:
    problem = answer.problem
    if support is None:
        if vectors is not None:
            raise BadInput("support_vectors can be checked only together with their indices, support")
        return []
    rows = as_indices(support)
    if vectors is not None and not hasattr(vectors, "tocsr"):
        vectors = _doubles(vectors, "support_vectors")
        vectors = vectors if vectors.shape != (0,) else vectors.reshape(0, problem.n_features)
    faults, _ = support_faults(problem.X, problem.active, rows, vectors, answer.precision)
    if answer.alpha is not None:  # an interior-point method leaves a trace of α in every row
        sizes = abs(answer.alpha.floats())
        missing = np.setdiff1d(np.flatnonzero(sizes > rtol * sizes.max()), rows)
        if len(missing):
            i = missing[0]
            faults.append(f"row {i} has α = {sizes[i]:.6g}, but is not among the support indices")
    return faults


def _doubles(values: Any, name: str) -> Any:
    refuse_masked(values, name)
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise BadInput(f"{name} must be an array of floats") from None


def _overflows(problem: Problem, name: str, precision: str) -> bool:
    try:
        optimum = solve(problem).floats()
    except NotSeparable:
        return False
    values = optimum.b_interval if name == "b" else getattr(optimum, name)
    return bool(np.abs(values).max() > float(np.finfo(precision).max))


@np.errstate(all="ignore")
def _worst_rows(answer: Answer, judgement: Judgement) -> tuple[Row, ...]:
    """The rows with the greatest shares of the duality gap. With no α given, the gap is to the optimum's."""
    optimum, form = judgement.optimum, judgement.optimum.form
    alpha = (optimum.alpha if answer.alpha is None else answer.alpha[form.rows]).floats()
    m, C = form.s * judgement.f.mid[form.rows], form.C.floats()
    z = m - form.t
    if form.loss.smooth:  # to second order
        due, curvature = form.loss.derivatives(z, C)
        gaps = (alpha - due) ** 2 / (2 * curvature)
    elif form.loss.hard:  # a broken constraint is priced at the greatest α
        gaps = general.slack_gaps(z, alpha, alpha.max())
    else:
        gaps = form.loss.gaps(z, alpha, C - alpha, C)
    gaps = np.nan_to_num(abs(gaps))
    rows = []
    for r in (-gaps).argsort()[:5]:
        if gaps[r] > 1e-9 * abs(optimum.lower):
            given = None if answer.alpha is None else float(alpha[r])
            rows.append(Row(int(answer.rows[form.rows[r]]), given, float(m[r]), float(gaps[r])))
    return tuple(rows)
