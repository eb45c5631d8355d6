"""Reads a formula in the notation of the notes back into an expression, independently of the printer."""

import re
from fractions import Fraction

from svmref.algebra import Expression, exp, lift, log, nodes, positive_part
from svmref.algebra.nodes import Index, Node
from svmref.equations.notation import is_negative, xlogx
from tests.algebra.numbers import identical

SUBSCRIPTS = dict(zip("ᵢⱼₖₗₙᵣₛ", "ijklnrs", strict=True))
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
FUNCTIONS = {"max(0,": positive_part, "exp(": exp, "ln(": log, "xlogx(": xlogx, "√(": lambda z: z**0.5}


def letters(value):
    return sorted(
        {i for tree in value.trees() for i in nodes.free_indices(tree) if i.name}, key=lambda i: i.name
    )


def total(value, i):
    def entry(*at):
        k = nodes.fresh(i.size)
        return nodes.summation(k, nodes.rename(value.entry(*at), {i: k}))

    return Expression(value.shape, entry)


class Parser:
    def __init__(self, text, names):
        self.rest, self.names, self.closers = text.strip(), names, []

    def take(self, pattern):
        match = re.match(pattern, self.rest)
        if match:
            self.rest = self.rest[match.end() :].lstrip()
        return match

    def until(self, closer):
        self.closers.append(closer)
        value = self.terms()
        assert self.take(re.escape(self.closers.pop())), f"expected {closer} at {self.rest!r}"
        return value

    def terms(self):
        value = -self.term() if self.take("−") else self.term()
        while sign := self.take("[+−]"):
            value = value + self.term() if sign[0] == "+" else value - self.term()
        return value

    def term(self):
        value = self.dotted()
        while self.rest and not self.rest.startswith(("+", "−", *self.closers[-1:])):
            value = value / self.dotted() if self.take("/") else value * self.dotted()
        return value

    def dotted(self):
        value = self.power()
        if self.take("ᵀ"):
            value = value.T @ self.power()
            while value.shape and not self.rest.startswith(("+", "−")):
                value = value @ self.power()
        return value @ self.power() if self.take("·") else value

    def power(self):
        value = self.atom()
        if exponent := self.take("[⁰¹²³⁴⁵⁶⁷⁸⁹]+"):
            return value ** int(exponent[0].translate(SUPERSCRIPTS))
        if exponent := self.take("[ⁿᵖ]"):
            return value ** self.names[exponent[0]]
        return value

    def atom(self):
        if number := self.take("[0-9]+|½|¼"):
            return lift(Fraction({"½": "1/2", "¼": "1/4"}.get(number[0], number[0])))
        for opening, function in FUNCTIONS.items():
            if self.take(re.escape(opening)):
                return function(self.until(")"))
        if self.take(r"\("):
            return self.until(")")
        if self.take(r"\|"):
            return abs(self.until("|"))
        if delta := self.take(r"\[(\w) = (\w)\]"):
            return Expression(
                (), lambda: Node("delta", indices=tuple(Index("N", 0, i) for i in delta.groups()))
            )
        if self.take(r"\["):
            return is_negative(self.until("< 0]"))
        if self.take("‖"):
            value = self.until("‖")
            assert self.take("²")
            return value @ value
        if counted := self.take(r"Σ\[(\w) ≤ (\w)\]"):
            return total(self.term(), Index(counted[2], 0, counted[1]))
        if self.take("ΣΣ"):
            value = self.term()
            return total(total(value, letters(value)[0]), letters(value)[1])
        if sigma := self.take(f"Σ([{''.join(SUBSCRIPTS)}]?)"):
            value = self.term()
            bound = [i for i in letters(value) if not sigma[1] or i.name == SUBSCRIPTS[sigma[1]]]
            assert len(bound) == 1, "a sum has one index"
            return total(value, bound[0])
        return self.name()

    def name(self):
        name = max((name for name in self.names if self.rest.startswith(name)), key=len, default=None)
        assert name, f"no name at {self.rest!r}"
        value = self.names[name]
        for subscript in self.take(f"{re.escape(name)}([{''.join(SUBSCRIPTS)}]*)")[1]:
            value = value[Index(value.shape[0], 0, SUBSCRIPTS[subscript])]
        return value


def parse(text, names):
    parser = Parser(text, names)
    value = parser.terms()
    assert not parser.rest, f"cannot read {parser.rest!r}"
    return value


def says(text, value, names, equal=identical):
    """Whether the text is the value. Its free subscripts are the value's first axes."""
    parsed, value = parse(text, names), lift(value)
    free = letters(parsed)
    while value.shape and (matching := [i for i in free if i.size == value.shape[0]]):
        free.remove(matching[0])
        value = value[matching[0]]
    return equal(parsed, value)
