"""Write certificates, in the format of docs/certificates.md, and match one against a data set."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from svmref import checker
from svmref.equations.lagrangian import expansion
from svmref.exact.matrix import Matrix
from svmref.exact.numbers import NUMBER, to_fraction, to_text
from svmref.exact.rationals import Rationals
from svmref.inputs import as_labels, as_matrix, as_vector, composed

if TYPE_CHECKING:
    from svmref.problem import Problem
    from svmref.solution import ExactSolution

Section = dict[str, Any]


def of_optimum(solution: "ExactSolution") -> Section:
    p = solution.problem
    claim: Section = {"kind": "optimal", "objective": to_text(solution.objective)}
    evidence = {"alpha": vector(solution.multipliers), **convexity(p)}
    if p.kernel is None:
        claim["w"] = vector(solution.coefficients)
    claim |= {"b": to_text(solution.b), "b_interval": [to_text(end) for end in solution.b_interval]}
    return assemble(of_problem(p), claim, evidence)


def of_inseparability(problem: "Problem", witness: Any) -> Section:
    weights, claim = Rationals.of(witness), dict[str, Any](kind="not_separable")
    if problem.kernel is None:
        hull = weights if problem.intercept == "none" else weights * (problem.y > 0)
        claim["point"] = vector(expansion(problem.X, problem.y, hull))
    return assemble(of_problem(problem), claim, {"hull_weights": vector(weights)})


def of_indefiniteness(problem: "Problem", v: Any) -> Section:
    return assemble(of_problem(problem, as_given=True), {"kind": "not_convex"}, {"v": vector(v)})


def assemble(problem: Section, claim: Section, evidence: Section) -> Section:
    sections = {"problem": problem, "claim": claim, "evidence": evidence}
    return {"format": "svmref-certificate", "version": 1, **sections}


def of_problem(problem: "Problem", as_given: bool = False) -> Section:
    """The "problem" section. It states the repair of a kernel matrix, unless that is wanted `as_given`."""
    p = problem
    kernel: Section = {"name": "linear" if p.kernel is None else type(p.kernel).__name__.lower()}
    if p.kernel is not None:
        kernel |= {name: to_text(Fraction(value)) for name, value in vars(p.kernel).items()}
    if not as_given and p.repair:
        triangle = [{j: Kij for j, Kij in row.items() if int(j) <= i} for i, row in enumerate(_rows(p.gram))]
        kernel["repair"] = {"amount": to_text(p.repair), "matrix": triangle}
    return {
        "loss": p.loss,
        "penalty": p.penalty,
        "intercept": p.intercept,
        **({"intercept_scaling": to_text(p.intercept_scaling)} if p.intercept == "penalized" else {}),
        "kernel": kernel,
        "C": "inf" if p.hard else to_text(Fraction(p.C)),
        "labels": [_label(label) for label in p.classes.tolist()],
        "y": ["1" if sign > 0 else "-1" for sign in p.y.tolist()],
        "weights": texts(p.weights),
        "rows": _rows(p.X),
    }


def confirm_data(certificate: Section, X: Any, y: Any, sample_weight: Any = None) -> None:
    """Raise InvalidCertificate unless a verified certificate is about these data. It names the first row.

    Weights that are not given are 1. Labels that are numerals go by their value.
    """
    section, data = certificate["problem"], as_matrix(X)
    N = len(data)
    classes, codes = as_labels(y, N)
    weights = ["1"] * N if sample_weight is None else texts(as_vector(sample_weight, "sample_weight", N))
    labels = [_label(label) for label in classes.tolist()]
    stated = dict(zip(("-1", "1"), section["labels"], strict=True))
    value, meaning = cache(lambda text: checker.number(text, "a number")), cache(_meaning)

    def differ(i: int, what: str, ours: str, theirs: str) -> None:
        both = f"{what} is {ours:.60} in the data and {theirs:.60} in the certificate"
        raise checker.InvalidCertificate(f"the certificate is about other data: in row {i}, {both}")

    ours = zip(_rows(data), codes.tolist(), weights, strict=True)
    theirs = zip(section["rows"], section["y"], section["weights"], strict=True)
    for i, ((row, code, weight), (their_row, sign, their_weight)) in enumerate(
        zip(ours, theirs, strict=False)
    ):
        if meaning(labels[code]) != meaning(stated[sign]):
            differ(i, "the label", repr(labels[code]), repr(stated[sign]))
        if weight != their_weight and value(weight) != value(their_weight):
            differ(i, "the weight", weight, their_weight)
        for j in sorted(row.keys() | their_row.keys(), key=int) if row != their_row else ():
            if value(entry := row.get(j, "0")) != value(their_entry := their_row.get(j, "0")):
                differ(i, f"column {j}", entry, their_entry)
    if len(section["rows"]) != N:
        differ(min(N, len(section["rows"])), "the number of rows", str(N), str(len(section["rows"])))
    if len(labels) != 2 or meaning(stated["-1"]) == meaning(stated["1"]):  # such as "1" against "1.0"
        raise checker.InvalidCertificate(
            "the certificate is about other data: its classes are not the data's"
        )


def texts(values: Any) -> list[str]:
    """Each of these exact numbers, written out."""
    exact = Rationals.of(values)
    text: Callable[[int], str] = cache(lambda num: to_text(Fraction(num, exact.den)))
    return list(map(text, exact.num.tolist()))


def vector(values: Any) -> dict[str, str]:
    """The entries that are not zero, by their indices."""
    exact = Rationals.of(values)
    (indices,) = exact.num.nonzero()
    return dict(zip(map(str, indices.tolist()), texts(exact[indices]), strict=True))


def _rows(X: Matrix) -> list[dict[str, str]]:
    rows, columns = sum((M != 0 for _, M in X.terms[1:]), X.terms[0][1] != 0).nonzero()
    if not len(rows):
        return [{} for _ in range(len(X))]
    order = np.lexsort((columns, rows))
    rows, columns = rows[order], columns[order]
    if X.is_doubles:
        distinct, which = np.unique(X.floats[rows, columns], return_inverse=True)
        entries = np.array([to_text(Fraction(x)) for x in distinct.tolist()], dtype=object)[which].tolist()
    else:
        entries = texts(sum(Rationals.of(M[rows, columns]) * scale for scale, M in X.terms))
    keys = list(map(cache(str), columns.tolist()))
    ends = np.searchsorted(rows, np.arange(len(X) + 1)).tolist()
    return [dict(zip(keys[a:b], entries[a:b], strict=True)) for a, b in pairwise(ends)]


def convexity(problem: "Problem") -> Section:
    """The evidence that the kernel matrix is positive semidefinite, if its form does not show that."""
    if problem.convex_by_form or (proof := problem.convexity.proof) is None:
        return {}
    basis = proof.basis.tolist()
    scales = [Fraction(2) ** e for e in proof.exponents.tolist()]
    others = [proof.combinations.get(i, {}) for i in np.setdiff1d(np.flatnonzero(problem.active), basis)]
    section = {
        "basis": list(map(str, basis)),
        "factor": [texts(Rationals.of(proof.factor[k, : k + 1]) * scale) for k, scale in enumerate(scales)],
        "combinations": [{str(j): to_text(c) for j, c in row.items()} for row in others],
    }
    return {"convexity": section}


def _label(label: Any) -> str:
    return str(
        int(label) if isinstance(label, float) and label.is_integer() and abs(label) < 2**53 else label
    )


def _meaning(label: str) -> Any:
    return to_fraction(label, "a label") if NUMBER.fullmatch(label.strip()) else composed(label)
