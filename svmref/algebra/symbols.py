"""Unknowns, sizes, positions, and names for longer expressions."""

from dataclasses import dataclass
from typing import Any

from svmref.algebra import nodes
from svmref.algebra.expressions import Expression, Printable, Relation, describe, lift
from svmref.algebra.nodes import Index, Node, Variable
from svmref.errors import BadInput, Unsupported


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    value: Expression


def _checked(name: Any) -> str:
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise BadInput(f"a name is printable text, such as 'α', and {name!r} is not")
    return name


def _of_variable(variable: Variable) -> Expression:
    _checked(variable.name)
    return Expression(variable.shape, lambda *at: Node("entry", variable, at))


def as_variable(value: Any) -> Variable | None:
    """The variable, if the value is just one."""
    if not isinstance(value, Expression) or not all(isinstance(size, str) for size in value.shape):
        return None
    at = tuple(map(nodes.fresh, value.shape))
    tree = value.entry(*at)
    return tree.head if tree.kind == "entry" and tree.indices == at else None


def _size_name(value: Any) -> str:
    variable = as_variable(value)
    if variable is None or variable.kind != "size":
        raise BadInput(f"{value!r} is no size: use N, d, or one made by size('M')")
    return variable.name


def size(name: str) -> Expression:
    """The length of an axis: any whole number from 1 up."""
    return _of_variable(Variable(name, kind="size"))


def unknown(name: str, *shape: Expression) -> Expression:
    """A real number, or an array of them with these sizes."""
    return _of_variable(Variable(name, tuple(map(_size_name, shape))))


def labels(name: str, *shape: Expression) -> Expression:
    """An array whose entries are +1 or −1."""
    return _of_variable(Variable(name, tuple(map(_size_name, shape)), "label"))


def ones(*shape: Expression) -> Expression:
    """An array whose entries are all 1."""
    return Expression(tuple(map(_size_name, shape)), lambda *_: nodes.number(1))


def position(name: str, along: Expression) -> Index:
    """One particular place on an axis, to use as a subscript."""
    if name not in ("p", "r", "s", "t"):
        raise BadInput(f"a position is called p, r, s or t, and not {name!r}")
    return Index(_size_name(along), 0, name)


def named(name: str, meaning: Any) -> Expression:
    """The same value, printed as a name."""
    value = lift(meaning)
    definition = Definition(_checked(name), value)
    if not all(isinstance(size, str) for size in value.shape):
        raise Unsupported(f"{describe(value)} is made of blocks, and cannot be given a name")
    return Expression(value.shape, lambda *at: Node("named", definition, at, (value.entry(*at),)))


def definitions(*things: Printable) -> list[Relation]:
    """What each name in them stands for, the outermost first."""
    found = [node.head for thing in things for node in nodes.walk(*thing.trees()) if node.kind == "named"]
    meanings = [named(f.name, f.value) == f.value for f in reversed(dict.fromkeys(found))]
    return list({repr(meaning): meaning for meaning in meanings}.values())  # a name can be given twice
