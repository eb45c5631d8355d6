"""Whether a statement follows from others. Every "yes" rests on one identity, which `_adds_up` checks.

An equation follows if it is a sum of multiples of the given equations. Anything else is proved by
contradiction: its opposite, the given inequalities and their products have a sum that must be positive, yet
is a sum of multiples of the equations. If that fails, a function that is defined in pieces is split up.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from svmref.algebra import search
from svmref.algebra.functions import Sign, cases, laws
from svmref.algebra.nodes import Index, Node, free_indices, negate, number, rename, walk
from svmref.algebra.normal_form import Form, Monomial, combination, normal_form, renamed, summed, times

ROUNDS = 3  # of multiplying the equations to match the terms that the round before brought in
MAX_MULTIPLES = 1500
MAX_PRODUCTS = 600
MAX_SPLITS = 5  # on one path
OPPOSITES = {"≥": ">", ">": "≥"}  # of −z, when the relation fails for z


class Constraint(NamedTuple):
    """A form that is = 0, ≥ 0 or > 0 at every value of its axes."""

    form: Form
    relation: str
    axes: tuple[Index, ...] = ()


class Multiples:
    """Forms that the equations make 0. It grows by rounds, towards the terms that are wanted."""

    def __init__(self, equations: list[Constraint], wanted: list[Form]) -> None:
        self.equations, self.forms, self.span = equations, list[Form](), search.Span()
        self.frontier = list(dict.fromkeys(monomial for form in wanted for monomial in form))
        self.seen: set[object] = set(self.frontier)
        terms = [*self.frontier, *(monomial for row in equations for monomial in row.form)]
        self.highest = max(map(search.degree, terms), default=0) + 1
        self.denominators = {f[:3] for monomial in terms for f in monomial.factors if f.power < 0}
        for k, row in enumerate(equations):
            self.add(k, search.Multiplier(row.axes, (), row.axes))

    def add(self, k: int, multiplier: search.Multiplier) -> None:
        if (k, multiplier) in self.seen or len(self.forms) >= MAX_MULTIPLES:
            return
        self.seen.add((k, multiplier))
        if any(f.power < 0 and f[:3] not in self.denominators for f in multiplier.factors):
            return  # nothing says that it is not 0
        equation = self.equations[k]
        place = dict(zip(equation.axes, multiplier.at, strict=True))
        if any(i.size != j.size for i, j in place.items()):
            return  # the equation holds only along its own axes
        placed = renamed(equation.form, place)
        form = summed(times(placed, {Monomial((), multiplier.factors): Fraction(1)}), multiplier.bound)
        if all(search.degree(monomial) <= self.highest for monomial in form):
            self.span.add(len(self.forms), form)
            self.forms.append(form)
            self.frontier += [monomial for monomial in form if monomial not in self.seen]
            self.seen.update(form)

    def rounds(self) -> Iterator[None]:
        for _ in range(ROUNDS):
            targets, self.frontier = self.frontier, list[Monomial]()
            for target, (k, row) in product(targets, enumerate(self.equations)):
                for multiplier in search.multipliers(target, row.form, row.axes):
                    self.add(k, multiplier)
            yield
            if not self.frontier:
                return


def _adds_up(form: Form, zeros: Multiples) -> bool:
    """Whether the form and some multiples of the equations add up to nothing at all."""
    _, weights = zeros.span.reduce(form)
    return not combination([(Fraction(1), form), *((c, zeros.forms[k]) for k, c in weights.items())])


def _contradictory(inequalities: list[Constraint], equations: list[Constraint]) -> bool:
    zeros = Multiples(equations, [row.form for row in inequalities])
    strict = [k for k, row in enumerate(inequalities) if row.relation == ">"]
    for _ in zeros.rounds():
        weights = search.cancelling_weights([zeros.span.reduce(row.form)[0] for row in inequalities], strict)
        if weights and min(weights.values()) > 0 and any(k in weights for k in strict):
            return _adds_up(combination((c, inequalities[k].form) for k, c in weights.items()), zeros)
    return False


def _places(axes: Sequence[Index], fixed: set[Index]) -> Iterator[dict[Index, Index]]:
    for at in product(*([j for j in sorted(fixed) if j.size == i.size] for i in axes)):
        yield dict(zip(axes, at, strict=True))


def _rows(statements: Sequence[Sign], fixed: set[Index]) -> list[Constraint]:
    rows = []
    for node, relation in statements:
        form, axes = normal_form(node), tuple(sorted(free_indices(node) - fixed))
        if relation == "≠":
            form, relation = times(form, form), ">"
        rows.append(Constraint(form, relation, axes))
    return rows


def _with_laws(statements: Sequence[Sign], *trees: Node) -> list[Sign]:
    nodes = walk(*trees, *(statement.node for statement in statements))
    return [*statements, *(law for node in nodes for law in laws(node))]


def _distinct(rows: list[Constraint]) -> list[Constraint]:
    return list({(frozenset(row.form.items()), row.relation): row for row in rows}.values())


def _refuted(rows: list[Constraint], fixed: set[Index]) -> bool:
    equations = [row for row in rows if row.relation == "=" and row.form]
    entries, totals = [], [Constraint(normal_form(number(1)), ">")]
    for row in rows:
        placed = [Constraint(renamed(row.form, place), row.relation) for place in _places(row.axes, fixed)]
        if row.relation == "=":
            equations += placed if row.axes else []
            continue
        entries += placed
        if row.axes:  # the sum is at least each of its terms
            total = summed(row.form, row.axes)
            rests = [combination([(Fraction(1), total), (Fraction(-1), entry.form)]) for entry in placed]
            totals += [Constraint(total, row.relation), *(Constraint(rest, "≥") for rest in rests)]
    linear, equations = _distinct(entries + totals), _distinct(equations)
    if _contradictory(linear, equations):
        return True
    pairs = list(combinations_with_replacement(_distinct(entries), 2))[:MAX_PRODUCTS]
    products = [
        Constraint(times(a.form, b.form), ">" if a.relation == b.relation == ">" else "≥") for a, b in pairs
    ]
    return _contradictory(linear + products, equations)


def remainder(tree: Node, known: Sequence[Sign]) -> Form:
    """The tree less multiples of the known equations. If it is empty, the tree is 0."""
    form = normal_form(tree)
    equations = [law for law in _with_laws(known, tree) if law.relation == "="]
    zeros = Multiples(_distinct(_rows(equations, _fixed(tree, known))), [form])
    shortest = form
    for _ in zeros.rounds():
        if _adds_up(form, zeros):
            return {}
        shortest = min(shortest, zeros.span.reduce(form)[0] or form, key=len)
    return shortest


def _fixed(goal: Node, known: Sequence[Sign]) -> set[Index]:
    """The indices that stand for one place. A known statement holds at every value of its other ones."""
    return free_indices(goal) | {i for statement in known for i in free_indices(statement.node) if i.name}


def follows(goal: Sign, known: Sequence[Sign], splits: int = MAX_SPLITS) -> bool:
    """Whether the goal holds wherever the known statements do, and all of them have values."""
    if goal.relation == "=" and not remainder(goal.node, known):
        return True
    fixed = _fixed(goal.node, known)
    rows = _rows(_with_laws(known, goal.node), fixed)
    if goal.relation == "=":
        opposites = [Sign(goal.node, ">"), Sign(negate(goal.node), ">")]
    elif goal.relation == "≠":
        opposites = [Sign(goal.node, "=")]
    else:
        opposites = [Sign(negate(goal.node), OPPOSITES[goal.relation])]
    pieces = _piecewise([goal, *known], fixed)[:splits]

    def refuted(rows: list[Constraint], pieces: list[Node]) -> bool:
        if _refuted(rows, fixed):
            return True
        branches = cases(pieces[0]) if pieces else []
        return bool(branches) and all(refuted(rows + _rows(case, fixed), pieces[1:]) for case in branches)

    return all(refuted(rows + _rows([opposite], fixed), pieces) for opposite in opposites)


def _piecewise(statements: Sequence[Sign], fixed: set[Index]) -> list[Node]:
    """The functions that have cases, and then the labels, each at the fixed indices."""
    found: dict[frozenset[Monomial], Node] = {}
    for node in walk(*(statement.node for statement in statements)):
        if cases(node):
            for place in _places(sorted(free_indices(node) - fixed), fixed):
                placed = rename(node, place)
                found.setdefault(frozenset(normal_form(placed)), placed)
    return sorted(found.values(), key=lambda node: node.kind == "entry")
