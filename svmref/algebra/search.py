"""The search for a proof. Nothing here is trusted: `certificates` checks whatever it finds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from svmref.algebra.nodes import Index
from svmref.algebra.normal_form import Factor, Form, Monomial, reindexed

OPEN = "$"  # the name of an index whose sum has been opened

Vector: TypeAlias = dict[Any, Fraction]


class Multiplier(NamedTuple):
    """Take an equation at the indices `at`, multiply it by the factors, and sum over `bound`."""

    at: tuple[Index, ...]
    factors: tuple[Factor, ...]
    bound: tuple[Index, ...]


def multipliers(target: Monomial, equation: Form, axes: Sequence[Index]) -> Iterator[Multiplier]:
    """The ways to multiply an equation so that one of its terms becomes the target."""
    opened = {i: Index(i.size, i.serial, OPEN) for i in target.bound}
    factors = reindexed(target.factors, opened)
    present = sorted({i for f in factors for i in f.indices})
    for term in equation:
        if not term.factors:
            continue
        for names, quotient in _divide(factors, term.factors, {*axes, *term.bound}, {}):
            absorbed = {names.get(i) for i in term.bound}
            if len(absorbed) < len(term.bound) or not absorbed <= set(opened.values()):
                continue
            choices = [[names[i]] if i in names else [j for j in present if j.size == i.size] for i in axes]
            for at in product(*choices):
                placed = reindexed(quotient, dict(zip(axes, at, strict=True)) | names)
                if not absorbed & {*at, *(i for f in placed for i in f.indices)}:
                    yield Multiplier(at, placed, tuple(i for i in opened.values() if i not in absorbed))


def _divide(
    factors: tuple[Factor, ...], divisor: tuple[Factor, ...], movable: set[Index], names: dict[Index, Index]
) -> Iterator[tuple[dict[Index, Index], tuple[Factor, ...]]]:
    """Each naming of the movable indices under which the divisor divides the factors, with the quotient."""
    if not divisor:
        yield names, factors
        return
    wanted, rest = divisor[0], divisor[1:]
    for k, factor in enumerate(factors):
        if factor[:3] != wanted[:3] or factor.power / wanted.power < 1:
            continue
        matched = dict(names)
        pairs = zip(wanted.indices, factor.indices, strict=True)
        if all(j == (matched.setdefault(i, j) if i in movable else i) for i, j in pairs):
            left = (
                [factor._replace(power=factor.power - wanted.power)] if factor.power != wanted.power else []
            )
            yield from _divide((*factors[:k], *left, *factors[k + 1 :]), rest, movable, matched)
    if wanted.variable.kind == "label":  # it is its own reciprocal
        for matched, quotient in _divide(factors, rest, movable, names):
            yield matched, (*quotient, wanted)


def _subtract(vector: Vector, scale: Fraction, other: Vector) -> None:
    for key, value in other.items():
        vector[key] = vector.get(key, 0) - scale * value
        if not vector[key]:
            del vector[key]


class Span:
    """Gaussian elimination on forms. It eliminates long monomials first, so that what is left is short."""

    def __init__(self) -> None:
        self.pivots: dict[Monomial, tuple[Form, Vector]] = {}

    def reduce(self, form: Form) -> tuple[Form, Vector]:
        """The remainder, and the weight of each added form in: form + Σ weight × added = remainder."""
        remainder, weights = dict(form), dict[Any, Fraction]()
        while pivots := [monomial for monomial in remainder if monomial in self.pivots]:
            pivot = max(pivots, key=_length)
            row, row_weights = self.pivots[pivot]
            scale = remainder[pivot] / row[pivot]
            _subtract(remainder, scale, row)
            _subtract(weights, scale, row_weights)
        return remainder, weights

    def add(self, key: Any, form: Form) -> None:
        remainder, weights = self.reduce(form)
        if remainder:
            self.pivots[max(remainder, key=_length)] = remainder, weights | {key: Fraction(1)}


def _length(monomial: Monomial) -> tuple[int, Monomial]:
    return degree(monomial), monomial


def degree(monomial: Monomial) -> int:
    return sum(abs(f.power) for f in monomial.factors if f.variable.kind != "label")


def cancelling_weights(forms: Sequence[Form], strict: Sequence[int]) -> Vector | None:
    """Weights ≥ 0 under which the forms add up to 0, and the strict ones have a total weight of 1.

    It is the first phase of the simplex method, with Bland's rule. A row's right side has the key None.
    """
    equations: dict[Monomial, Vector] = {}
    for k, form in enumerate(forms):
        for monomial, coefficient in form.items():
            equations.setdefault(monomial, {})[k] = coefficient
    rows: list[Vector] = [*equations.values(), dict.fromkeys([*strict, None], Fraction(1))]
    basis = [len(forms) + r for r in range(len(rows))]  # artificial variables, which never come back
    shortfall: Vector = {}
    for row in rows:
        _subtract(shortfall, Fraction(-1), row)
    while None in shortfall:
        entering = min((k for k, gain in shortfall.items() if k is not None and gain > 0), default=None)
        if entering is None:
            return None
        limiting = [r for r, row in enumerate(rows) if row.get(entering, 0) > 0]
        r = min(limiting, key=lambda r: (rows[r].get(None, 0) / rows[r][entering], basis[r]))
        rows[r] = {key: value / rows[r][entering] for key, value in rows[r].items()}
        basis[r] = entering
        for row in [*rows, shortfall]:
            if row is not rows[r] and entering in row:
                _subtract(row, row[entering], rows[r])
    return {k: row[None] for k, row in zip(basis, rows, strict=True) if None in row}
