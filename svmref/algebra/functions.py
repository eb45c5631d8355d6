"""All that the prover knows of each function, and of powers: where it is defined, its laws and its cases."""

from typing import NamedTuple

from svmref.algebra.nodes import Node, apply, multiply, negate, number, power, subtract, walk

DOMAINS = {"sqrt": "≥", "xlogx": "≥", "log": ">"}


class Sign(NamedTuple):
    """The statement that `node` is = 0, ≥ 0, > 0 or ≠ 0."""

    node: Node
    relation: str


def domain(*trees: Node) -> list[Sign]:
    """What must hold for every division, root and logarithm in the trees to have a value."""
    conditions = []
    for node in walk(*trees):
        if node.kind == "power" and node.head < 0:
            conditions.append(Sign(node.parts[0], "≠"))
        if node.kind == "function" and node.head in DOMAINS:
            conditions.append(Sign(node.parts[0], DOMAINS[node.head]))
    return conditions


def laws(node: Node) -> list[Sign]:
    """What is true of a node wherever it has a value."""
    one = number(1)
    match node:
        case Node("power", exponent, _, (z,)) if exponent < 0:
            return [Sign(subtract(multiply(z, power(z, -1)), one), "=")]
        case Node("power", exponent) if exponent % 2 == 0:
            return [Sign(node, "≥")]
        case Node("function", "sqrt", _, (z,)):
            return [Sign(node, "≥"), Sign(subtract(power(node, 2), z), "=")]
        case Node("function", "abs", _, (z,)):
            return [Sign(node, "≥"), Sign(subtract(power(node, 2), power(z, 2)), "=")]
        case Node("function", "positive_part"):
            return [Sign(node, "≥")]
        case Node("function", "exp"):
            return [Sign(node, ">")]
        case Node("function", "log", _, (z,)):
            return [Sign(subtract(apply("exp", node), z), "=")]
        case Node("delta"):
            return [Sign(node, "≥"), Sign(subtract(one, node), "≥")]
        case Node("entry", variable) if variable.kind == "size":
            return [Sign(subtract(node, one), "≥")]
    return []


def cases(node: Node) -> list[list[Sign]]:
    """Sets of statements of which one must hold, if the node is defined piece by piece."""

    def has_value(value: Node) -> Sign:
        return Sign(subtract(node, value), "=")

    def split(z: Node, below: Node, above: Node) -> list[list[Sign]]:
        at_zero = [Sign(z, "="), Sign(z, "≥"), Sign(negate(z), "≥"), has_value(number(0))]
        return [[Sign(negate(z), ">"), has_value(below)], at_zero, [Sign(z, ">"), has_value(above)]]

    match node:  # each of these functions is 0 at 0
        case Node("function", "positive_part", _, (z,)):
            return split(z, number(0), z)
        case Node("function", "is_negative", _, (z,)):
            return split(z, number(1), number(0))
        case Node("function", "abs", _, (z,)):
            return split(z, negate(z), z)
        case Node("entry", variable) if variable.kind == "label":
            return [[has_value(number(1))], [has_value(number(-1))]]
    return []
