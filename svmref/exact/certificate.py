"""The parts of a certificate, in the format of docs/certificates.md, and matching one against a data set.

Nothing here needs to be trusted for an answer: the checker verifies whatever is written.
"""

from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from svmref import checker
from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import NUMBER, to_fraction, to_text
from svmref.arithmetic.rationals import Array, Rationals
from svmref.form.kernels import Kernel, kernel_name
from svmref.inputs import as_labels, as_matrix, as_weights, composed
from svmref.proof.definiteness import Proof

Section = dict[str, Any]


def assemble(problem: Section, claim: Section, evidence: Section) -> Section:
    return {
        "format": "svmref-certificate",
        "version": 1,
        "problem": problem,
        "claim": claim,
        "evidence": evidence,
    }


def texts(values: Any) -> list[str]:
    """Each of these exact numbers, written out."""
    return list(Rationals.of(values).each(to_text))


def vector(values: Any) -> dict[str, str]:
    """The entries that are not zero, by their indices."""
    exact = Rationals.of(values)
    indices = exact.support()
    return dict(zip(map(str, indices.tolist()), texts(exact[indices]), strict=True))


def rows(X: Matrix) -> list[dict[str, str]]:
    """Each row as a `vector`. A sparse matrix stays sparse."""
    filled = X.terms[0][1] != 0
    for _, M in X.terms[1:]:
        filled = filled + (M != 0)
    i, j = filled.nonzero()
    if not len(i):
        return [{} for _ in range(len(X))]
    order = np.lexsort((j, i))
    i, j = i[order], j[order]
    if X.is_doubles:  # real data repeat their values, so write each once
        distinct, which = np.unique(X.floats[i, j], return_inverse=True)
        entries = np.array([to_text(Fraction(x)) for x in distinct.tolist()], dtype=object)[which].tolist()
    else:
        entries = texts(sum(Rationals.of(M[i, j]) * scale for scale, M in X.terms))
    keys = list(map(cache(str), j.tolist()))
    ends = np.searchsorted(i, np.arange(len(X) + 1)).tolist()
    return [dict(zip(keys[start:end], entries[start:end], strict=True)) for start, end in pairwise(ends)]


def label(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value)


def kernel_section(kernel: Kernel | None) -> Section:
    section = {"name": kernel_name(kernel)}
    if kernel is not None:
        section |= {name: to_text(Fraction(getattr(kernel, name))) for name in kernel.parameters()}
    return section


def repair_section(amount: Fraction, gram: Matrix) -> Section:
    triangle = [{j: entry for j, entry in row.items() if int(j) <= i} for i, row in enumerate(rows(gram))]
    return {"amount": to_text(amount), "matrix": triangle}


def convexity_section(proof: Proof, active: Array) -> Section:
    scales = [Fraction(2) ** e for e in proof.exponents.tolist()]
    others = [proof.combinations.get(i, {}) for i in np.setdiff1d(np.flatnonzero(active), proof.basis)]
    return {
        "basis": [str(i) for i in proof.basis.tolist()],
        "factor": [texts(Rationals.of(proof.factor[k, : k + 1]) * scale) for k, scale in enumerate(scales)],
        "combinations": [{str(j): to_text(c) for j, c in row.items()} for row in others],
    }


@with_standard_floats
def confirm_data(certificate: Section, X: Any, y: Any, sample_weight: Any = None) -> None:
    """Raise InvalidCertificate unless a verified certificate is about these data. It names the first row.

    Weights that are not given are 1. Labels that are numerals go by their value.
    """
    section, data = certificate["problem"], as_matrix(X)
    classes, codes = as_labels(y, len(data))
    labels = [label(value) for value in classes.tolist()]
    weights = texts(as_weights(sample_weight, len(data)))
    their_labels = dict(zip(("-1", "1"), section["labels"], strict=True))
    value = cache(lambda text: checker.number(text, "a number"))
    meaning = cache(_meaning)

    def differ(i: int, what: str, ours: str, theirs: str) -> None:
        both = f"{what} is {ours:.60} in the data and {theirs:.60} in the certificate"
        raise checker.InvalidCertificate(f"the certificate is about other data: in row {i}, {both}")

    for i, (row, their_row) in enumerate(zip(rows(data), section["rows"], strict=False)):
        our_label, their_label = labels[codes[i]], their_labels[section["y"][i]]
        if meaning(our_label) != meaning(their_label):
            differ(i, "the label", repr(our_label), repr(their_label))
        if value(weights[i]) != value(section["weights"][i]):
            differ(i, "the weight", weights[i], section["weights"][i])
        if row != their_row:  # they may still spell the same numbers
            for j in sorted(row.keys() | their_row.keys(), key=int):
                entry, their_entry = row.get(j, "0"), their_row.get(j, "0")
                if value(entry) != value(their_entry):
                    differ(i, f"column {j}", entry, their_entry)
    N, their_N = len(data), len(section["rows"])
    if N != their_N:
        differ(min(N, their_N), "the number of rows", str(N), str(their_N))
    if len(labels) != 2 or meaning(their_labels["-1"]) == meaning(their_labels["1"]):  # such as "1" and "1.0"
        raise checker.InvalidCertificate(
            "the certificate is about other data: its classes are not the data's"
        )


def _meaning(text: str) -> Any:
    return to_fraction(text, "a label") if NUMBER.fullmatch(text.strip()) else composed(text)
