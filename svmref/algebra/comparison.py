"""Checking one step of a derivation."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from svmref.algebra import nodes
from svmref.algebra.calculus import form_of, tree_of
from svmref.algebra.certificates import remainder
from svmref.algebra.expressions import Expression, Printable, Relation, lift, of_tree
from svmref.algebra.functions import Sign
from svmref.algebra.instances import Undefined, instances, listed
from svmref.algebra.printing import Printer
from svmref.algebra.prover import Unproved, check_names, clause, prove, signs, trees
from svmref.errors import BadInput, TooLarge, Unsupported

TRIES = [1] * 30 + [2] * 120 + [3] * 60 + [4] * 15  # the largest size of each: small examples come first


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Printable):
    """`difference` is what the premises leave of left − right. "equal" holds under `conditions`.

    `counterexample` has the sizes and the unknowns by name, in Fractions, and `values` the two sides there.
    """

    verdict: Literal["equal", "different", "unknown"]
    difference: Expression
    conditions: tuple[Relation, ...] = ()
    counterexample: dict[str, Any] | None = None
    values: list[Any] = field(default_factory=list)
    reason: str = ""

    def __bool__(self) -> bool:
        return self.verdict == "equal"

    def written(self, printer: Printer) -> str:
        if self.verdict == "equal":
            return printer.lines([printer.words("equal") + clause(printer, "provided", self.conditions)])
        lines = [clause(printer, f"{self.verdict}: left minus right leaves", [self.difference])]
        if self.counterexample is None:
            return printer.lines([*lines, printer.words(self.reason)])
        left, right = map(listed, self.values)
        values = [f"{printer.name(name)} = {listed(value)}" for name, value in self.counterexample.items()]
        if values:
            lines.append(printer.words("for") + printer.fill("comma").join(values))
        return printer.lines([*lines, printer.words(f"left is {left} and right is {right}")])


def compare(left: Any, right: Any, given: Iterable[Any] = ()) -> Comparison:
    """Whether two expressions are equal for all sizes, when each expression in `given` is zero.

    `given` may also hold relations, such as `alpha >= 0`. "equal" comes with a proof, and "different" with
    an exact counterexample that meets the premises. With neither, the verdict is "unknown".
    """
    if isinstance(given, Expression | Relation) or not isinstance(given, Iterable):
        raise BadInput("given is a list, such as given=[alpha @ y]")
    statement = Relation(lift(left), "=", lift(right))
    premises = [item if isinstance(item, Relation) else lift(item) == 0 for item in given]
    check_names(trees([statement, *premises]))
    difference = statement.left - statement.right
    reason = "neither a proof nor an exact counterexample was found"
    try:
        fact = prove(statement, *premises)
        conditions = tuple(p for p in fact.premises if not any(p is premise for premise in premises))
        return Comparison("equal", lift(0), conditions)
    except Unproved:
        if next(instances(signs(premises), [], TRIES), None) is None:
            reason = "no small instance was found that meets the premises"
    except TooLarge as error:
        reason = str(error)
    with suppress(TooLarge, Unsupported):
        difference = _leftover(difference, signs(premises))
    found = _counterexample(statement, premises)
    if found is None:
        return Comparison("unknown", difference, reason=reason)
    return Comparison("different", difference, counterexample=found[0], values=found[1])


def _leftover(difference: Expression, premises: list[Sign]) -> Expression:
    _, axes = form_of(difference)
    return of_tree(tree_of(remainder(difference.entry(*axes), premises)), axes)


def _counterexample(statement: Relation, premises: list[Relation]) -> tuple[dict[str, Any], list[Any]] | None:
    """The values of the unknowns, and of the two sides at the first entry where they differ."""
    involved, differences = trees([statement, *premises]), statement.trees()
    for instance in instances(signs(premises), involved, TRIES):
        with suppress(Undefined):
            entries = [(tree, at) for tree in differences for at in instance.places(tree)]
            sides = [[instance.value(part, at) for part in tree.parts] for tree, at in entries]
            differing = [[left, -negated] for left, negated in sides if left + negated != 0]
            if differing and instance.exact:
                return instance.values(nodes.variables(*involved)), differing[0]
    return None
