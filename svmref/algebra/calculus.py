"""Gradients, by sympy, and the way back from a normal form to an expression."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy

from svmref.algebra import nodes
from svmref.algebra.expressions import Expression, describe, lift, of_tree
from svmref.algebra.functions import domain
from svmref.algebra.nodes import FEATURES, Index, Node, Variable
from svmref.algebra.normal_form import BRACKET, DELTA, Factor, Form, Monomial, normal_form, reindexed, slots
from svmref.algebra.symbols import as_variable
from svmref.errors import BadInput, Unsupported

SMOOTH = {"exp": sympy.exp, "log": sympy.log}


def gradient(value: Any, variable: Expression) -> Expression:
    """The derivative of a scalar in each entry of an unknown."""
    unknown, scalar = as_variable(variable), lift(value)
    if unknown is None or unknown.kind != "real":
        raise BadInput(f"a gradient is taken in an unknown, and {variable!r} is not one")
    if scalar.shape:
        raise BadInput(f"a gradient is taken of a scalar, and not of {describe(scalar)}")
    axes = tuple(map(nodes.fresh, unknown.shape))
    bridge, tree = _Bridge(unknown), scalar.entry()
    derivative = sympy.diff(bridge.to_sympy(tree), bridge.to_sympy(variable.entry(*axes)))
    return _tidy(normal_form(bridge.from_sympy(derivative)), tree, axes)


class _Bridge:
    """To sympy and back. Each sum binds a fresh index, since sympy's `diff` would capture a shared one."""

    def __init__(self, unknown: Variable) -> None:
        self.unknown = unknown
        self.symbols: dict[Any, Any] = {}
        self.meanings: dict[Any, Any] = {}

    def symbol(self, thing: Any) -> Any:
        if thing not in self.symbols:
            self.symbols[thing] = sympy.Symbol(f"s{len(self.symbols)}")
            self.meanings[self.symbols[thing]] = thing
        return self.symbols[thing]

    def indexed(self, thing: Any, indices: Sequence[Index]) -> Any:
        if not indices:
            return self.symbol(thing)
        return sympy.IndexedBase(self.symbol(thing))[tuple(map(self.symbol, indices))]

    def to_sympy(self, node: Node) -> Any:
        if node.kind == "number":
            return sympy.Rational(node.head)
        if self.unknown not in nodes.variables(node):
            constant = tuple(sorted(nodes.free_indices(node)))
            return self.indexed((node, constant), constant)
        parts = [self.to_sympy(part) for part in node.parts]
        match node.kind:
            case "entry":
                return self.indexed(node.head, node.indices)
            case "add" | "named":
                return sympy.Add(*parts)
            case "mul":
                return sympy.Mul(*parts)
            case "power":
                return parts[0] ** node.head
            case "sum":
                return sympy.Sum(
                    parts[0], (self.symbol(node.indices[0]), 1, self.symbol(node.indices[0].size))
                )
            case "function" if node.head in SMOOTH:
                return SMOOTH[node.head](parts[0])
        raise Unsupported(f"{of_tree(node)} is not differentiable in {self.unknown.name} everywhere")

    def from_sympy(self, e: Any) -> Node:
        if e.is_Rational:
            return nodes.number(Fraction(e.p, e.q))
        if isinstance(e, sympy.Symbol | sympy.Indexed):
            thing = self.meanings[e.base.label if isinstance(e, sympy.Indexed) else e]
            indices = tuple(self.meanings[i] for i in getattr(e, "indices", ()))
            if isinstance(thing, Variable):
                return Node("entry", thing, indices)
            return nodes.rename(thing[0], dict(zip(thing[1], indices, strict=True)))
        if isinstance(e, sympy.KroneckerDelta):
            return Node("delta", indices=tuple(self.meanings[i] for i in e.args))
        if isinstance(e, sympy.Sum):
            tree = self.from_sympy(e.function)
            for i in e.variables:
                tree = nodes.summation(self.meanings[i], tree)
            return tree
        if e.is_Add or e.is_Mul:
            return Node("add" if e.is_Add else "mul", parts=tuple(map(self.from_sympy, e.args)))
        if e.is_Pow and e.exp.is_Integer:
            return nodes.power(self.from_sympy(e.base), int(e.exp))
        if e.func in SMOOTH.values():
            return nodes.apply(e.func.__name__, self.from_sympy(e.args[0]))
        raise Unsupported(f"sympy's derivative holds {e.func.__name__}, which is not covered")


def expanded(value: Any) -> Expression:
    """The same value, multiplied out, with like terms collected."""
    form, axes = form_of(lift(value))
    return _tidy(form, lift(value).entry(*axes), axes)


def form_of(value: Expression) -> tuple[Form, list[Index]]:
    """The normal form of a general entry, and that entry's indices."""
    if not all(isinstance(size, str) for size in value.shape):
        raise Unsupported(f"{describe(value)} is made of blocks: state each block on its own")
    axes = [nodes.fresh(size) for size in value.shape]
    return normal_form(value.entry(*axes)), axes


def _tidy(form: Form, origin: Node, axes: Sequence[Index]) -> Expression:
    """The term 0 × origin is not printed. It keeps the conditions of the divisions that have cancelled."""
    kept = [nodes.multiply(nodes.number(0), origin)] if domain(origin) else []
    return of_tree(nodes.add(tree_of(form), *kept), axes)


def tree_of(form: Form) -> Node:
    """Positive terms come first, and short ones before long ones."""
    order = sorted(form, key=lambda monomial: (form[monomial] < 0, len(monomial.factors), monomial))
    return nodes.add(*(Node("mul", parts=(nodes.number(form[m]), _monomial(m))) for m in order))


def _monomial(monomial: Monomial) -> Node:
    """A sum over features is put innermost, where it reads as a dot product."""
    names = {i: nodes.fresh(i.size) for i in monomial.bound}
    factors = sorted(
        reindexed(monomial.factors, names), key=lambda f: (len(f.indices), f.variable.kind == "label")
    )
    parts = [_factor(factor) for factor in factors]
    for i in sorted(names.values(), key=lambda i: (i.size != FEATURES, -i.serial)):
        reach = {i} if i.size == FEATURES else set(names.values())
        inside = [part for part in parts if reach & nodes.free_indices(part)]
        summand = inside[0] if len(inside) == 1 else nodes.multiply(*inside)
        parts = [*(part for part in parts if part not in inside), nodes.summation(i, summand)]
    return Node("mul", parts=tuple(parts))


def _factor(factor: Factor) -> Node:
    if not factor.function:
        base = Node("entry", factor.variable, factor.indices)
    elif factor.function == DELTA:
        base = Node("delta", indices=factor.indices)
    else:
        places = dict(zip(slots(factor.indices), factor.indices, strict=True))
        base = nodes.rename(tree_of(dict(factor.argument)), places)
        if factor.function != BRACKET:
            base = nodes.apply(factor.function, base)
    return base if factor.power == 1 else nodes.power(base, factor.power)
