"""A claim is a generator of lines. Its label follows from the kinds of line that it yields."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from svmref.algebra import Expression, Fact, Relation
from svmref.algebra.expressions import Printable
from svmref.algebra.nodes import Node
from svmref.algebra.printing import Printer
from svmref.algebra.prover import clause, trees

PROVED, ARGUED, CITED = "proved for all sizes", "argued from proved steps", "cited"
VERIFIED, STATED, UNCHECKED, SOURCE = "✓", "•", "∴", "§"


@dataclass(frozen=True, eq=False, repr=False)
class Programme(Printable):
    sense: str
    objective: Expression
    constraints: Sequence[Relation] = ()

    def trees(self) -> list[Node]:
        return self.objective.trees() + trees(self.constraints)

    def written(self, printer: Printer) -> str:
        aim = clause(printer, self.sense, [self.objective])
        return aim + clause(printer, "subject to", self.constraints)


class Line(NamedTuple):
    """`item` is the place in docs/mathematics.md that displays it, if any."""

    mark: str
    content: Printable | str
    item: str = ""


Proof: TypeAlias = Iterator[Line | Fact]


def show(item: str, content: Fact | Relation | Programme) -> Line:
    """Only a fact gets a tick. A definition, a condition or a problem is just stated."""
    if not isinstance(content, Fact):
        return Line(STATED, content, item)
    return Line(SOURCE if content.sources else VERIFIED, content, item)


def hence(conclusion: str) -> Line:
    """A step of logic from the lines above, which the machine does not check."""
    return Line(UNCHECKED, conclusion)


def source(theorem: str) -> Line:
    return Line(SOURCE, theorem)


class Claim(NamedTuple):
    name: str
    tags: tuple[str, ...]
    proof: Callable[[], Proof]

    def lines(self) -> Iterator[Line]:
        for step in self.proof():
            line = step if isinstance(step, Line) else show("", step)
            if not (isinstance(line.content, Fact) and _is_truism(line.content)):
                yield line


def _is_truism(fact: Fact) -> bool:
    """A check that two routes give one formula has been run, but would read as "a = a" or "p given p"."""
    statement = fact.statement
    return repr(statement) in {repr(statement.left == statement.left), *map(repr, fact.premises)}


def label(lines: Sequence[Line]) -> str:
    if not any(isinstance(line.content, Fact) for line in lines):
        return CITED
    return ARGUED if any(line.mark in (UNCHECKED, SOURCE) for line in lines) else PROVED


def claim(*tags: str) -> Callable[[Callable[[], Proof]], Claim]:
    return lambda proof: Claim(f"{proof.__module__.rpartition('.')[2]}.{proof.__name__}", tags, proof)
