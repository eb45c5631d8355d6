"""Small instances that meet given statements, and the value of a tree on one.

Evaluation uses plain loops and fractions, and shares nothing with the normal form.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any, TypeAlias

import sympy

from svmref.algebra.functions import Sign
from svmref.algebra.nodes import Index, Node, Variable, free_indices, walk

DIGITS = 60  # to which an irrational value is computed
NOISE = Fraction(1, 10**40)  # after that, anything smaller counts as 0
MAX_EXPONENTIAL = 30  # a larger argument of exp would lift its rounding error above the noise
REPAIRS = 24  # of one random start
MAX_HEIGHT = 10**6  # of a repaired entry, or the digits would double at each repair
IRRATIONAL = {"sqrt": sympy.sqrt, "exp": sympy.exp, "log": sympy.log}
SIGNS = {"=": {0}, "≥": {0, 1}, ">": {1}, "≠": {-1, 1}}
PLAIN = [Fraction(n) for n in (1, 2)]  # these make a readable example
VARIED = [Fraction(n, 2) for n in (-6, -4, -2, -1, 0, 1, 2, 3, 8)]
SPARSE = [Fraction(n) for n in (0, 0, 1)]  # these often meet equations
POOLS = PLAIN, VARIED, SPARSE, VARIED

Cell: TypeAlias = tuple[Variable, tuple[int, ...]]
Place: TypeAlias = dict[Index, int]


class Undefined(ArithmeticError):
    """The tree has no value on this instance."""


@dataclass
class Instance:
    """Each entry is drawn from the pool when it is first read."""

    sizes: dict[str, int]
    random: Random
    pool: list[Fraction]
    positions: Place = field(default_factory=dict)
    cells: dict[Cell, Fraction] = field(default_factory=dict)
    read: list[Cell] = field(default_factory=list)
    exact: bool = True

    def cell(self, variable: Variable, at: tuple[int, ...]) -> Fraction:
        if variable.kind == "size":
            return Fraction(self.sizes[variable.name])
        if (variable, at) not in self.cells:
            pool = [Fraction(1), Fraction(-1)] if variable.kind == "label" else self.pool
            self.cells[variable, at] = self.random.choice(pool)
        self.read.append((variable, at))
        return self.cells[variable, at]

    def value(self, node: Node, place: Place) -> Fraction:
        match node.kind:
            case "number":
                return node.head  # type: ignore[no-any-return]
            case "entry":
                return self.cell(node.head, tuple(place[i] for i in node.indices))
            case "delta":
                return Fraction(1 if place[node.indices[0]] == place[node.indices[1]] else 0)
            case "sum":
                (i,) = node.indices
                parts = [self.value(node.parts[0], place | {i: k}) for k in range(self.sizes[i.size])]
            case _:
                parts = [self.value(part, place) for part in node.parts]
        match node.kind:
            case "mul":
                return math.prod(parts, start=Fraction(1))
            case "power":
                if node.head < 0 and self.sign(parts[0]) == 0:
                    raise Undefined
                return Fraction(parts[0] ** node.head)
            case "function":
                return self.function(node.head, parts[0])
        return sum(parts, Fraction(0))

    def function(self, name: str, z: Fraction) -> Fraction:
        match name:
            case "positive_part":
                return max(z, Fraction(0))
            case "is_negative":
                return Fraction(1 if self.sign(z) < 0 else 0)
            case "abs":
                return abs(z)
            case "xlogx":
                return Fraction(0) if self.sign(z) == 0 else z * self.function("log", z)
            case "exp" if abs(z) > MAX_EXPONENTIAL:
                raise Undefined
            case "log" | "sqrt" if z < 0 or (name == "log" and self.sign(z) == 0):
                raise Undefined
        if name == "sqrt" and all(math.isqrt(n) ** 2 == n for n in z.as_integer_ratio()):
            return Fraction(math.isqrt(z.numerator), math.isqrt(z.denominator))
        if (name, z) in (("exp", Fraction(0)), ("log", Fraction(1))):
            return 1 - z
        self.exact = False
        return Fraction(str(IRRATIONAL[name](sympy.Float(sympy.Rational(z), DIGITS))))

    def sign(self, value: Fraction) -> int:
        if value == 0 or (not self.exact and abs(value) < NOISE):
            return 0
        return 1 if value > 0 else -1

    def places(self, node: Node) -> list[Place]:
        """Every choice of the free indices."""
        axes = sorted(i for i in free_indices(node) if not i.name)
        choices = product(*(range(self.sizes[i.size]) for i in axes))
        return [self.positions | dict(zip(axes, choice, strict=True)) for choice in choices]

    def holds_at(self, statement: Sign, place: Place) -> bool:
        return self.sign(self.value(statement.node, place)) in SIGNS[statement.relation]

    def holds(self, statement: Sign) -> bool:
        return all(self.holds_at(statement, place) for place in self.places(statement.node))

    def repair(self, statement: Sign, place: Place) -> None:
        """Change one entry so that the statement holds, if it is linear in that entry."""
        self.read.clear()
        before = self.value(statement.node, place)
        if not self.read:
            raise Undefined
        cell = self.random.choice(self.read)
        start = self.cells[cell]
        if cell[0].kind == "label":
            self.cells[cell] = -start
            return
        self.cells[cell] = Fraction(0 if start else 1)
        slope = (self.value(statement.node, place) - before) / (self.cells[cell] - start)
        targets = [t for t in (0, 1, Fraction(1, 2)) if self.sign(Fraction(t)) in SIGNS[statement.relation]]
        if slope and self.exact:
            root = start + (self.random.choice(targets) - before) / slope
            if max(abs(root.numerator), root.denominator) <= MAX_HEIGHT:
                self.cells[cell] = root

    def meets(self, statements: Sequence[Sign]) -> bool:
        """Repair broken statements one at a time, and say whether that ended with none broken."""
        entries = [(statement, place) for statement in statements for place in self.places(statement.node)]
        for _ in range(REPAIRS):
            broken = next((entry for entry in entries if not self.holds_at(*entry)), None)
            if broken is None:
                return True
            self.repair(*broken)
        return False

    def values(self, variables: Sequence[Variable]) -> dict[str, Any]:
        """By name: each size, each position counted from 0, and each variable as nested lists."""

        def nested(variable: Variable, at: tuple[int, ...]) -> Any:
            if len(at) == len(variable.shape):
                return self.cell(variable, at)
            return [nested(variable, (*at, k)) for k in range(self.sizes[variable.shape[len(at)]])]

        arrays = {variable.name: nested(variable, ()) for variable in variables if variable.kind != "size"}
        return self.sizes | {f"[{i.name}]": k for i, k in self.positions.items()} | arrays


def instances(
    premises: Sequence[Sign], trees: Sequence[Node], largest_sizes: Sequence[int]
) -> Iterator[Instance]:
    """One try for each largest size, at an instance that meets the premises and has the trees' sizes."""
    everything = list(walk(*trees, *(premise.node for premise in premises)))
    indices = {i for node in everything for i in node.indices}
    counted = {node.head.name for node in everything if node.kind == "entry" and node.head.kind == "size"}
    names = sorted(counted | {i.size for i in indices})
    random = Random(0)
    for attempt, largest in enumerate(largest_sizes):
        sizes = {name: max(random.randint(1, largest), random.randint(1, largest)) for name in names}
        positions = {i: random.randrange(sizes[i.size]) for i in sorted(indices) if i.name}
        instance = Instance(sizes, random, POOLS[attempt % len(POOLS)], positions)
        with suppress(Undefined):
            if instance.meets(premises):
                yield instance


def listed(value: Any) -> str:
    """Values by name, or nested lists, as text."""
    if isinstance(value, dict):
        return ", ".join(f"{name} = {listed(entry)}" for name, entry in value.items())
    if isinstance(value, list):
        return f"({', '.join(map(listed, value))})"
    return str(value).replace("-", "−")
