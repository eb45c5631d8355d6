"""Scalars, vectors and matrices of symbolic size, with numpy's operators, and relations between them.

An expression is a shape, and a function from indices to a tree. The size of an axis is a name, the number 1,
or a tuple of those for an axis made of blocks.
"""

import math
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, NoReturn

from svmref.algebra import nodes
from svmref.algebra.functions import Sign
from svmref.algebra.nodes import Index, Node
from svmref.algebra.printing import Printer
from svmref.errors import BadInput, Unsupported

MAX_EXPONENT = 64
FLIPPED = {"≤": "≥", "<": ">"}


class Printable:
    """Text in a terminal, and LaTeX in a notebook."""

    def written(self, printer: Printer) -> str:
        raise NotImplementedError

    def trees(self) -> list[Node]:
        raise NotImplementedError

    def latex(self) -> str:
        return self.written(Printer(latex=True))

    def __repr__(self) -> str:
        return self.written(Printer(latex=False))

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"


def _operator(op: Callable[[Node, Node], Node]) -> tuple[Callable[[Any, Any], "Expression"], ...]:
    return (lambda a, b: elementwise(op, a, b)), (lambda a, b: elementwise(op, b, a))


def _relation(symbol: str) -> Any:
    return lambda left, right: Relation(left, symbol, lift(right))


def _divide(a: Node, b: Node) -> Node:
    return nodes.multiply(a, nodes.power(b, -1))


class Expression(Printable):
    """A formula in unknowns. Comparing two of them gives a `Relation`, and not True or False."""

    __array_ufunc__ = None

    def __init__(self, shape: tuple[Any, ...], entry: Callable[..., Node]) -> None:
        self.shape, self.entry = shape, entry

    __add__, __radd__ = _operator(nodes.add)
    __sub__, __rsub__ = _operator(nodes.subtract)
    __mul__, __rmul__ = _operator(nodes.multiply)
    __truediv__, __rtruediv__ = _operator(_divide)
    __eq__, __ne__ = _relation("="), _relation("≠")
    __ge__, __gt__, __le__, __lt__ = _relation("≥"), _relation(">"), _relation("≤"), _relation("<")

    def __bool__(self) -> NoReturn:
        raise BadInput(f"{self} is a formula, and is neither true nor false")

    def __neg__(self) -> "Expression":
        return elementwise(nodes.negate, self)

    def __pos__(self) -> "Expression":
        return self

    def __abs__(self) -> "Expression":
        return applied("abs", self)

    def __pow__(self, exponent: Any) -> "Expression":
        n = None if isinstance(exponent, Expression) else _exact(exponent)
        if n is None or n.denominator > 2 or abs(n) > MAX_EXPONENT:
            raise Unsupported(f"the exponent {exponent} is no multiple of ½ between ±{MAX_EXPONENT}")
        base = applied("sqrt", self) if n.denominator == 2 else self
        return base if n.numerator == 1 else elementwise(lambda z: nodes.power(z, n.numerator), base)

    def __matmul__(self, other: Any) -> "Expression":
        right = lift(other)
        if not self.shape or self.shape[-1:] != right.shape[:1] or len(right.shape) > 2:
            raise BadInput(f"@ cannot join {describe(self)} to {describe(right)}")
        cut = len(self.shape) - 1

        def entry(*at: Any) -> Node:
            return _total(
                right.shape[0], lambda k: nodes.multiply(self.entry(*at[:cut], k), right.entry(k, *at[cut:]))
            )

        return Expression(self.shape[:-1] + right.shape[1:], entry)

    def __getitem__(self, key: Any) -> "Expression":
        """v[:, None] is a column, v[None, :] a row, and v[r] the entry at a `position`."""
        if isinstance(key, Index) and self.shape[:1] == (key.size,):
            return Expression(self.shape[1:], lambda *at: self.entry(key, *at))
        if len(self.shape) != 1 or key not in [(slice(None), None), (None, slice(None))]:
            raise BadInput(f"{describe(self)} cannot take the subscript {key!r}: use whole arrays and @")
        column = Expression((*self.shape, 1), lambda i, _: self.entry(i))
        return column if key[1] is None else column.T

    @property
    def T(self) -> "Expression":
        return Expression(self.shape[::-1], lambda *at: self.entry(*at[::-1]))

    def sum(self, axis: int | None = None) -> "Expression":
        """Along one axis, or of all the entries."""
        if axis is None:
            return self.sum(-1).sum() if self.shape else self
        if not isinstance(axis, int) or not -len(self.shape) <= axis < len(self.shape):
            raise BadInput(f"{describe(self)} has no axis {axis!r}: axes are counted from 0")
        k = axis % len(self.shape)
        rest = self.shape[:k] + self.shape[k + 1 :]
        return Expression(rest, lambda *at: _total(self.shape[k], lambda i: self.entry(*at[:k], i, *at[k:])))

    def trees(self) -> list[Node]:
        """Trees that between them stand for every entry."""
        return [self.entry(*at) for at in product(*map(positions, self.shape))]

    def written(self, printer: Printer) -> str:
        return _written([self], printer)[0]


@dataclass(frozen=True, eq=False, repr=False)
class Relation(Printable):
    """An equation or an inequality, which holds for every entry. One side may be a scalar."""

    left: Expression
    symbol: str
    right: Expression

    def __post_init__(self) -> None:
        if self.left.shape and self.right.shape and self.left.shape != self.right.shape:
            raise BadInput(f"{describe(self.left)} cannot be compared with {describe(self.right)}")

    def __bool__(self) -> NoReturn:
        remedies = "use compare for ==, two relations for a <= b <= c, and positive_part for max(0, z)"
        raise BadInput(f"{self} has no truth value: {remedies}")

    def signs(self) -> list[Sign]:
        """The same, with 0 on the right."""
        difference = self.right - self.left if self.symbol in FLIPPED else self.left - self.right
        return [Sign(tree, FLIPPED.get(self.symbol, self.symbol)) for tree in difference.trees()]

    def trees(self) -> list[Node]:
        return [sign.node for sign in self.signs()]

    def written(self, printer: Printer) -> str:
        vectors = self.symbol != "≠"  # w ≠ 0 would be read as some entry, and not each one
        return f" {printer.fill(self.symbol)} ".join(_written([self.left, self.right], printer, vectors))


def _written(sides: list[Expression], printer: Printer, vectors: bool = True) -> list[str]:
    """Each side, with its blocks in brackets."""

    def blocks(shape: tuple[Any, ...], at: tuple[Any, ...]) -> list[str]:
        if not shape:
            trees = [side.entry(*at[: len(side.shape)]) for side in sides]
            return printer.sides(trees, [i for i in map(_index_of, at) if i is not None], vectors)
        parts = [blocks(shape[1:], (*at, i)) for i in positions(shape[0])]
        if len(parts) == 1:
            return parts[0]
        return [
            printer.fill("brackets", printer.fill("comma").join(texts)) if side.shape else texts[0]
            for side, *texts in zip(sides, *parts, strict=True)
        ]

    return blocks(max((side.shape for side in sides), key=len), ())


def _index_of(position: Any) -> Index | None:
    if position is None or isinstance(position, Index):
        return position
    return _index_of(position[1])


def positions(size: Any) -> list[Any]:
    """Fresh indices that between them stand for every position of an axis. In block k, it is (k, index)."""
    if isinstance(size, tuple):
        return [(k, i) for k, part in enumerate(size) for i in positions(part)]
    return [None] if size == 1 else [nodes.fresh(size)]


def _total(size: Any, term: Callable[[Any], Node]) -> Node:
    blocks = []
    for position in positions(size):
        index = _index_of(position)
        blocks.append(term(position) if index is None else nodes.summation(index, term(position)))
    return blocks[0] if len(blocks) == 1 else nodes.add(*blocks)


def describe(value: Expression) -> str:
    return f"{value} (shape {' × '.join(map(str, value.shape))})" if value.shape else f"the scalar {value}"


def _exact(value: Any) -> Fraction:
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, float) or not math.isfinite(value):
        raise BadInput(f"{value!r}, a {type(value).__name__}, is no fraction and is not made from unknown()")
    if Fraction(str(value)) != Fraction(value):
        raise BadInput(f"the float {value} is rounded: write a Fraction, or divide by a whole number")
    return Fraction(value)


def lift(value: Any) -> Expression:
    """An expression, or a number as one."""
    if isinstance(value, Expression):
        return value
    constant = nodes.number(_exact(value))
    return Expression((), lambda: constant)


def elementwise(function: Callable[..., Node], *values: Any) -> Expression:
    """Apply a function of trees entry by entry, broadcasting as numpy does."""
    operands = [lift(value) for value in values]
    shape: list[Any] = []
    for axis in range(-max(len(a.shape) for a in operands), 0):
        sizes = {a.shape[axis] for a in operands if len(a.shape) >= -axis} - {1}
        if len(sizes) > 1:
            raise BadInput(f"{' and '.join(map(describe, operands))} do not match entry by entry")
        shape.append(sizes.pop() if sizes else 1)

    def pick(a: Expression, at: tuple[Any, ...]) -> Node:
        own = at[len(at) - len(a.shape) :]
        return a.entry(*(None if size == 1 else i for size, i in zip(a.shape, own, strict=True)))

    return Expression(tuple(shape), lambda *at: function(*(pick(a, at) for a in operands)))


def applied(function: str, argument: Any) -> Expression:
    return elementwise(lambda z: nodes.apply(function, z), argument)


def of_tree(tree: Node, axes: Iterable[Index] | None = None) -> Expression:
    """The array with an axis for each of these free indices, or else for each that has no name."""
    order = sorted(i for i in nodes.free_indices(tree) if not i.name) if axes is None else list(axes)
    shape = tuple(i.size for i in order)
    return Expression(shape, lambda *at: nodes.rename(tree, dict(zip(order, at, strict=True))))
