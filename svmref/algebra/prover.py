"""Facts: statements proved for all sizes, each with every premise that it rests on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from svmref.algebra.certificates import follows
from svmref.algebra.expressions import Printable, Relation, lift, of_tree
from svmref.algebra.functions import Sign, domain
from svmref.algebra.instances import Undefined, instances, listed
from svmref.algebra.nodes import Node, Variable, same, variables, walk
from svmref.algebra.printing import Printer
from svmref.errors import BadInput

# The largest size for each try at an instance. Small ones meet hard premises more often.
TRIES, FURTHER_TRIES = [3] * 6 + [2] * 3 + [1] * 3, [2, 1] * 300


class Unproved(Exception):
    """A statement was not proved. It may be false, or only beyond the method."""


@dataclass(frozen=True, eq=False, repr=False)
class Fact(Printable):
    """Only `prove` and `cite` make one. `sources` are the cited theorems that it rests on."""

    statement: Relation
    premises: tuple[Relation, ...]
    sources: tuple[str, ...]

    def trees(self) -> list[Node]:
        return trees([self.statement, *self.premises])

    def written(self, printer: Printer) -> str:
        cited = "".join(printer.words(" citing") + printer.name(source) for source in self.sources)
        return self.statement.written(printer) + clause(printer, " given", self.premises) + cited


def clause(printer: Printer, words: str, parts: Sequence[Printable]) -> str:
    """The words and a list, or nothing if the list is empty."""
    if not parts:
        return ""
    return printer.words(words) + printer.fill("comma").join(part.written(printer) for part in parts)


def signs(relations: Iterable[Relation]) -> list[Sign]:
    return [sign for relation in relations for sign in relation.signs()]


def trees(relations: Iterable[Relation]) -> list[Node]:
    return [sign.node for sign in signs(relations)]


def distinct(relations: Iterable[Relation]) -> tuple[Relation, ...]:
    """The first of each that is written the same."""
    kept: list[tuple[Relation, Node]] = []
    for relation in relations:
        closed = (relation.left - relation.right).sum().entry()
        if not any(other.symbol == relation.symbol and same(tree, closed, {}) for other, tree in kept):
            kept.append((relation, closed))
    return tuple(relation for relation, _ in kept)


def check_names(nodes: Sequence[Node]) -> None:
    """No two things print alike."""
    meanings: dict[str, object] = {}
    for node in walk(*nodes):
        things = [Variable(i.size, kind="size") for i in node.indices]
        things += [Variable(f"[{i.name}]", (i.size,)) for i in node.indices if i.name]
        if node.kind in ("entry", "named"):
            things.append(node.head)
        for thing in things:
            if meanings.setdefault(thing.name, thing) != thing:
                raise BadInput(f"two different things are called {thing.name!r}: rename one")


def side_conditions(relations: Sequence[Relation], known: Sequence[Relation]) -> tuple[Relation, ...]:
    """What the relations need in order to have values, less what follows from the known statements."""
    needed = distinct(Relation(of_tree(z), relation, lift(0)) for z, relation in domain(*trees(relations)))
    conditions: list[Relation] = []
    for need in needed:
        if not follows(need.signs()[0], signs([*known, *conditions]), splits=0):
            conditions.append(need)
    return tuple(conditions)


def _granted(statement: Relation, reasons: Sequence[Relation | Fact], *sources: str) -> Fact:
    """The fact that would be proved, once it has held on small instances."""
    for reason in statement, *reasons:
        if not isinstance(reason, Relation | Fact):
            raise BadInput(f"{reason!r} is no statement: write one with ==, >= or >")
    facts = [reason for reason in reasons if isinstance(reason, Fact)]
    assumed = [reason for reason in reasons if isinstance(reason, Relation)]
    inherited = [premise for fact in facts for premise in fact.premises]
    proved = [fact.statement for fact in facts]
    check_names(trees([statement, *assumed, *inherited, *proved]))
    # A premise that divides by z must not be what shows that z ≠ 0.
    plain = [premise for premise in assumed if not domain(*trees([premise]))]
    conditions = side_conditions([statement, *assumed], [*plain, *inherited, *proved])
    cited = dict.fromkeys([*(source for fact in facts for source in fact.sources), *sources])
    fact = Fact(statement, distinct([*inherited, *assumed, *conditions]), tuple(cited))
    _second_opinion(fact)
    return fact


def _second_opinion(fact: Fact) -> None:
    """Evaluate on instances that meet the premises. From premises that nothing meets, anything follows."""
    goals, involved = fact.statement.signs(), fact.trees()
    premises = signs(fact.premises)
    found = list(instances(premises, involved, TRIES))
    opinions = 0
    for instance in found or islice(instances(premises, involved, FURTHER_TRIES), 1):
        with suppress(Undefined):
            if not all(instance.holds(goal) for goal in goals):
                raise Unproved(f"{fact}: false for {listed(instance.values(variables(*involved)))}")
            opinions += 1
    if not opinions:
        raise Unproved(f"{fact}: no small instance was found that meets the premises")


def prove(statement: Relation, *reasons: Relation | Fact) -> Fact:
    """Prove a statement from facts, and from relations, which become premises. Raises `Unproved`."""
    fact = _granted(statement, reasons)
    facts = [reason for reason in reasons if isinstance(reason, Fact)]
    inherited = {id(premise) for earlier in facts for premise in earlier.premises}
    own = [premise for premise in fact.premises if id(premise) not in inherited]
    stated = [reason if isinstance(reason, Relation) else reason.statement for reason in reasons]
    known = signs(distinct([*stated, *own]))
    if not all(follows(goal, known) for goal in statement.signs()):
        raise Unproved(f"{fact}: no proof was found")
    return fact


def cite(statement: Relation, source: str, *reasons: Relation | Fact) -> Fact:
    """Take a known theorem on trust. Whatever is proved from it names the source."""
    return _granted(statement, reasons, source)


def square(value: Any, *reasons: Relation | Fact) -> Fact:
    """The square of each entry is not negative."""
    return prove(lift(value) ** 2 >= 0, *reasons)


def example(*relations: Relation) -> dict[str, Any]:
    """Exact values for which all the relations hold."""
    involved = trees(relations)
    for instance in instances(signs(relations), involved, FURTHER_TRIES):
        if instance.exact:
            return instance.values(variables(*involved))
    raise Unproved(f"no small instance was found with {', '.join(map(repr, relations))}")
