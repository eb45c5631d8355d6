"""The tree of a scalar formula, in index notation.

A tree stays as it was written. sympy would turn s/s into 1 and (√b)² into b at once, and with them would go
the conditions s ≠ 0 and b ≥ 0.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import count
from typing import Any, Literal, NamedTuple

FEATURES = "d"  # along an axis of this size, the notes write vectors and not entries
_serial = count(1)


class Index(NamedTuple):
    """It runs from 1 to its size. One with a name stands for a particular position."""

    size: str
    serial: int
    name: str = ""


class Variable(NamedTuple):
    """Each entry of a label is +1 or −1, and a size is a whole number from 1 up."""

    name: str
    shape: tuple[str, ...] = ()
    kind: Literal["real", "label", "size"] = "real"


class Node(NamedTuple):
    """kind       head             indices          parts
    number     a Fraction
    entry      a Variable       its subscripts
    delta                       i and j
    add, mul                                     the operands
    power      an integer                        the base
    sum                         the bound one    the summand
    function   its name                          the argument
    named      a Definition     its subscripts   what the name stands for
    """

    kind: Literal["number", "entry", "delta", "add", "mul", "power", "sum", "function", "named"]
    head: Any = None
    indices: tuple[Index, ...] = ()
    parts: tuple["Node", ...] = ()


def fresh(size: str) -> Index:
    """An index that is used nowhere else, so that no sum can capture it."""
    return Index(size, next(_serial))


def number(value: int | Fraction) -> Node:
    return Node("number", Fraction(value))


def add(*terms: Node) -> Node:
    return Node("add", parts=terms)


def multiply(*factors: Node) -> Node:
    if len(factors) == 2 and same(*factors, {}):
        return power(factors[0], 2)
    return Node("mul", parts=factors)


def negate(node: Node) -> Node:
    return multiply(number(-1), node)


def subtract(left: Node, right: Node) -> Node:
    return add(left, negate(right))


def power(base: Node, exponent: int) -> Node:
    if base.kind == "number" and base.head != 0:
        return number(base.head**exponent)
    return Node("power", exponent, parts=(base,))


def summation(index: Index, summand: Node) -> Node:
    return Node("sum", indices=(index,), parts=(summand,))


def apply(function: str, argument: Node) -> Node:
    return Node("function", function, parts=(argument,))


def same(a: Node, b: Node, bound: dict[Index, Index]) -> bool:
    """Whether two trees differ only in the names of their bound indices."""
    if a.kind != b.kind or a.head != b.head or len(a.parts) != len(b.parts):
        return False
    if a.kind == "sum" and a.indices[0].size == b.indices[0].size:
        bound = bound | {a.indices[0]: b.indices[0]}
    if tuple(bound.get(i, i) for i in a.indices) != b.indices:
        return False
    return all(same(p, q, bound) for p, q in zip(a.parts, b.parts, strict=True))


def walk(*nodes: Node) -> Iterator[Node]:
    """Every node of the trees, the parts before the whole."""
    for node in nodes:
        yield from walk(*node.parts)
        yield node


def variables(*nodes: Node) -> list[Variable]:
    return sorted({node.head for node in walk(*nodes) if node.kind == "entry"})


def free_indices(node: Node) -> set[Index]:
    inner = {i for part in node.parts for i in free_indices(part)}
    if node.kind == "sum":
        return inner - set(node.indices)
    return inner | set(node.indices)


def rename(node: Node, names: Mapping[Index, Index]) -> Node:
    """Replace free indices. Each sum gets a fresh index, so that it captures none of the new ones."""
    if node.kind == "sum":
        names = {**names, node.indices[0]: fresh(node.indices[0].size)}
    indices = tuple(names.get(i, i) for i in node.indices)
    return Node(node.kind, node.head, indices, tuple(rename(part, names) for part in node.parts))
