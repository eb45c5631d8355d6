"""From a primal problem to its dual, as a lecture goes: the Lagrangian, its gradients, and substitution.

In each primal variable v, L is ½q·v² + c·v. If q > 0, L is least at v = −c/q, where those terms are −c²/(2q).
If q = 0, L has no lower bound unless c = 0, which becomes a constraint of the dual.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from svmref.algebra import nodes
from svmref.algebra.calculus import expanded, form_of, gradient, tree_of
from svmref.algebra.certificates import follows
from svmref.algebra.expressions import Expression, Printable, Relation, describe, lift, of_tree
from svmref.algebra.nodes import Variable
from svmref.algebra.normal_form import Monomial, combination, normal_form
from svmref.algebra.printing import Printer
from svmref.algebra.prover import Fact, Unproved, check_names, clause, distinct, prove, side_conditions
from svmref.algebra.symbols import as_variable
from svmref.errors import BadInput, Unsupported

Pairs = Iterable[tuple[Expression, Any]]


@dataclass(frozen=True, eq=False, repr=False)
class DerivedDual(Printable):
    """Maximise `objective` subject to `constraints`. It is the dual wherever the data meet `conditions`.

    `proof` says that L is the objective plus squares, which vanish where `stationarity` holds.
    """

    lagrangian: Expression
    gradients: tuple[tuple[Expression, Expression], ...]  # each primal variable, with ∂L/∂ of it
    stationarity: tuple[Relation, ...]
    eliminated: tuple[Relation, ...]  # the value of each multiplier that the dual does without
    objective: Expression
    constraints: tuple[Relation, ...]
    kkt: tuple[Relation, ...]
    conditions: tuple[Relation, ...]
    proof: Fact

    def written(self, printer: Printer) -> str:
        lines = [clause(printer, "The Lagrangian is", [self.lagrangian])]
        for (variable, slope), condition in zip(self.gradients, self.stationarity, strict=True):
            lines.append(
                clause(printer, "Its gradient in", [variable])
                + clause(printer, "is", [slope])
                + clause(printer, "and vanishes when", [condition])
            )
        lines += [
            clause(printer, "Putting these back leaves the dual: maximise", [self.objective]),
            clause(printer, "subject to", self.constraints),
            clause(printer, "which has eliminated", self.eliminated),
            clause(printer, "The KKT conditions are stationarity and", self.kkt[len(self.stationarity) :]),
            clause(printer, "All this assumes", self.conditions),
        ]
        return printer.lines([line for line in lines if line])


def dualize(
    objective: Any, over: Iterable[Expression], nonnegative: Pairs = (), zero: Pairs = ()
) -> DerivedDual:
    """The dual of: minimise `objective` over the unknowns `over`, subject to linear constraints.

    Each constraint is a pair (multiplier, expression), and L = objective − Σ multiplier·expression. The
    objective must be linear or diagonally quadratic in each variable. Anything else raises `Unsupported`.
    """
    objective, variables = lift(objective), _listed(over, "over")
    inequalities, equations = _pairs(nonnegative, "nonnegative"), _pairs(zero, "zero")
    primal = _check(objective, variables, inequalities + equations)

    L = objective
    for multiplier, expression in inequalities + equations:
        L = L - (multiplier * expression).sum()
    D, squares = _without(L, primal), lift(0)
    gradients, stationarity, linear, convex = [], [], [], []
    for v in variables:
        slope = gradient(L, v)
        c, q = _without(slope, primal), _without(gradient(slope.sum(), v), primal)  # the slope is qv + c
        gradients.append((v, slope))
        if form_of(q)[0]:
            best = expanded(-c / q)
            scale, rest = _scaled(q)
            if follows((q <= 0).signs()[0], []):
                raise Unsupported(f"the objective is not convex in {v}: its second derivative is {q}")
            if not follows((q > 0).signs()[0], []):
                convex.append(rest > 0)
            square = expanded(-c) ** 2
            if nodes.variables(*rest.trees()):
                square = square * expanded(1 / rest)
            D = D - square.sum() / (2 * scale)
            squares = squares + (q * (v - best) ** 2).sum() / 2
            stationarity.append(v == best)
        else:
            stationarity.append(_balanced(c, "="))
            linear.append(stationarity[-1])
    try:
        proof = prove(L == D + squares, *linear, *convex)
    except Unproved as error:
        raise Unsupported(f"the dual may have no feasible point, and is not confirmed: {error}") from None

    signed = [multiplier for multiplier, _ in inequalities]
    eliminated, constraints = _eliminate(signed, linear, D)
    kkt = [*stationarity, *(expression == 0 for _, expression in equations)]
    for multiplier, expression in inequalities:
        kkt += [multiplier >= 0, expression >= 0, multiplier * expression == 0]
    conditions = distinct([*convex, *side_conditions([proof.statement], convex)])
    return DerivedDual(
        L, tuple(gradients), tuple(stationarity), eliminated, D, constraints, tuple(kkt), conditions, proof
    )


def _listed(items: Any, argument: str) -> list[Any]:
    if isinstance(items, Expression | str) or not isinstance(items, Iterable):
        raise BadInput(f"{argument} is a list, and not {items!r}")
    return list(items)


def _pairs(items: Any, argument: str) -> list[tuple[Expression, Expression]]:
    pairs = _listed(items, argument)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2 or isinstance(pair[1], Relation):
            raise BadInput(f"{argument} holds pairs (multiplier, expression), and not {pair!r}")
    return [(lift(multiplier), lift(expression)) for multiplier, expression in pairs]


def _check(
    objective: Expression, variables: list[Expression], pairs: list[tuple[Expression, Expression]]
) -> set[Variable]:
    """Refuse what states no problem, and what the method does not cover. Returns the primal variables."""
    if objective.shape:
        raise BadInput(f"the objective is a scalar, and not {describe(objective)}: is a .sum() missing?")
    if not variables:
        raise BadInput("over needs at least one variable")
    unknowns: list[Variable] = []
    for value in *variables, *(multiplier for multiplier, _ in pairs):
        unknown = as_variable(value)
        if unknown is None or unknown.kind != "real":
            raise BadInput(f"each variable and multiplier is made by unknown(), and {value!r} is not")
        if unknown in unknowns:
            raise BadInput(f"{unknown.name} is used twice as a variable or multiplier")
        unknowns.append(unknown)
    stated = [tree for value in (objective, *(e for _, e in pairs)) for tree in value.trees()]
    check_names([*stated, *(tree for multiplier, _ in pairs for tree in multiplier.trees())])
    primal, present = set(unknowns[: len(variables)]), nodes.variables(*stated)
    for unknown in unknowns:
        if unknown in primal and unknown not in present:
            raise BadInput(f"the variable {unknown.name} is in neither the objective nor a constraint")
        if unknown not in primal and unknown in present:
            raise BadInput(f"the multiplier {unknown.name} is already part of the problem")
    for multiplier, expression in pairs:
        if multiplier.shape != expression.shape:
            raise BadInput(f"{describe(multiplier)} cannot be the multiplier of {describe(expression)}")
        _check_degree(expression, primal, 1, "a constraint must be linear")
    _check_degree(objective, primal, 2, "the objective must be linear or diagonally quadratic")
    return primal


def _check_degree(value: Expression, primal: set[Variable], highest: int, rule: str) -> None:
    (tree,) = value.trees()
    for node in nodes.walk(tree):
        is_division = node.kind == "power" and node.head < 0
        if (is_division or node.kind == "function") and primal.intersection(nodes.variables(node)):
            raise Unsupported(f"{rule}, and {of_tree(node)} is not: bound it with a new variable instead")
    for monomial in normal_form(tree):
        powers = [f.power for f in monomial.factors if f.variable in primal]
        if len(powers) > 1 or sum(powers) > highest:
            raise Unsupported(f"{rule}, and its term {of_tree(tree_of({monomial: Fraction(1)}))} is not")


def _holds(monomial: Monomial, variables: set[Variable]) -> bool:
    return any(factor.variable in variables for factor in monomial.factors)


def _without(value: Expression, variables: set[Variable]) -> Expression:
    """The value where those variables are 0, multiplied out."""
    form, axes = form_of(value)
    return of_tree(tree_of({m: c for m, c in form.items() if not _holds(m, variables)}), axes)


def _scaled(q: Expression) -> tuple[Fraction, Expression]:
    """q as a positive number times the rest."""
    form, axes = form_of(q)
    scale = abs(form[min(form)])
    return scale, of_tree(tree_of(combination([(1 / scale, form)])), axes)


def _balanced(value: Expression, symbol: str) -> Relation:
    """value = 0 or value ≥ 0, with the negative terms moved across."""
    form, axes = form_of(value)
    positive = {m: c for m, c in form.items() if c > 0}
    negative = {m: -c for m, c in form.items() if c < 0}
    plus, minus = of_tree(tree_of(positive), axes), of_tree(tree_of(negative), axes)
    if not negative or (symbol == "=" and list(negative) == [Monomial()]):
        return Relation(plus, symbol, minus)
    return Relation(minus, "≤" if symbol == "≥" else symbol, plus)


def _eliminate(
    signed: Sequence[Expression], equations: Sequence[Relation], D: Expression
) -> tuple[tuple[Relation, ...], tuple[Relation, ...]]:
    """A multiplier μ ≥ 0 that is in one equation and nowhere else only turns it into an inequality."""
    eliminated: list[Relation] = []
    bounds, constraints = [], list(equations)
    for mu in reversed(signed):
        own = set(nodes.variables(*mu.trees()))
        homes = [k for k, e in enumerate(constraints) if own & set(nodes.variables(e.signs()[0].node))]
        value = None
        if len(homes) == 1 and not own & set(nodes.variables(*D.trees())):
            value = _solved(constraints[homes[0]], mu, own)
        if value is None:
            bounds.append(mu >= 0)
        else:
            eliminated.append(mu == value)
            constraints[homes[0]] = _balanced(value, "≥")
    return tuple(eliminated[::-1]), (*bounds[::-1], *constraints)


def _solved(equation: Relation, mu: Expression, own: set[Variable]) -> Expression | None:
    """The value of μ, if the equation is proved to say no more and no less than that."""
    difference = equation.left - equation.right
    slopes = [c for monomial, c in form_of(difference)[0].items() if _holds(monomial, own)]
    if equation.symbol == "=" and difference.shape == mu.shape and len(slopes) == 1:
        value = _without(-difference / slopes[0], own)
        with suppress(Unproved):
            prove(difference == slopes[0] * (mu - value))
            return value
    return None
