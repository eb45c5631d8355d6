"""The array functions of `svmref.equations.notation` for expressions, so that the equations run on them."""

from functools import partial
from typing import Any

from svmref.algebra import nodes
from svmref.algebra.expressions import Expression, applied, lift
from svmref.algebra.nodes import Node
from svmref.equations import notation
from svmref.errors import BadInput


def log(z: Any) -> Expression:
    """ln z."""
    return applied("log", z)


def single(value: Any) -> Expression:
    """The vector with one entry."""
    return Expression((1,), lambda _: lift(value).entry())


def joined(*parts: Any) -> Expression:
    """Vectors and scalars, end to end."""
    return _join([part if lift(part).shape else single(part) for part in parts], 0)


@notation.zeros.register(Expression)
def _zeros(like: Expression, *shape: Any) -> Expression:
    return Expression(shape, lambda *_: nodes.number(0))


@notation.identity.register(Expression)
def _identity(like: Expression, size: Any) -> Expression:
    return Expression((size, size), lambda i, j: Node("delta", indices=(i, j)))


@notation.block.register(Expression)
def _block(like: Expression, parts: list[Any]) -> Expression:
    return _join([_join(part, 1) if isinstance(part, list) else part for part in parts], 0)


def _join(parts: list[Expression], axis: int) -> Expression:
    if len(parts) == 1:
        return parts[0]
    others = {(part.shape[:axis], part.shape[axis + 1 :]) for part in parts}
    if len(others) > 1:
        raise BadInput(f"blocks of shapes {[part.shape for part in parts]} do not line up")
    before, after = others.pop()

    def entry(*at: Any) -> Node:
        part: Expression = parts[at[axis][0]]
        return part.entry(*at[:axis], at[axis][1], *at[axis + 1 :])

    return Expression((*before, tuple(part.shape[axis] for part in parts), *after), entry)


for name in "positive_part", "is_negative", "exp", "xlogx":
    getattr(notation, name).register(Expression, partial(applied, name))
notation.softplus.register(Expression, lambda z: log(1 + notation.exp(z)))
