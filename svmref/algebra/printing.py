"""Trees in the notation of the notes, as text and as LaTeX. One walk writes both."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from itertools import chain, count
from typing import NamedTuple

from svmref.algebra.nodes import FEATURES, Index, Node, free_indices, number, variables, walk

NOTATION = {  # as text, and as LaTeX; # marks the place of each argument
    "minus": ("−", "-"),
    "brackets": ("(#)", r"\left( # \right)"),
    "quotient": ("#/#", r"\frac{#}{#}"),
    "dot": ("#·#", r"# \cdot #"),
    "squared norm": ("‖#‖²", r"\lVert # \rVert^2"),
    "sum": ("Σ# #", r"\sum# #"),
    "counted sum": ("Σ[# ≤ #] #", r"\sum_{#=1}^{#} #"),
    "delta": ("[# = #]", "[# = #]"),
    "positive_part": ("max(0, #)", r"\max(0, #)"),
    "is_negative": ("[# < 0]", r"[# \lt 0]"),
    "abs": ("|#|", r"\lvert # \rvert"),
    "sqrt": ("√(#)", r"\sqrt{#}"),
    "exp": ("exp(#)", r"\exp\left( # \right)"),
    "log": ("ln(#)", r"\ln\left( # \right)"),
    "xlogx": ("xlogx(#)", r"\, \mathrm{xlogx}\left( # \right)"),
    "comma": (", ", r", \;\; "),
    "1/2": ("½", r"\tfrac12"),
    "1/4": ("¼", r"\tfrac14"),
    "=": ("=", "="),
    "≠": ("≠", r"\ne"),
    "≥": ("≥", r"\ge"),
    "≤": ("≤", r"\le"),
    ">": (">", r"\gt"),
    "<": ("<", r"\lt"),
}
LETTERS = {"N": "ijkln", FEATURES: "jkln"}  # for the indices of each size
SUBSCRIPTS = str.maketrans("ijklnprst0123456789", "ᵢⱼₖₗₙₚᵣₛₜ₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOL = re.compile(r"[A-Za-zΑ-ΡΤ-Ωα-ω][*′⁺⁻₀-₉]?")  # a name that needs no space or quotes beside another
CALL = re.compile(r"[A-Za-z]+\(\w+\)|\(∂\w/∂\w\)")  # nor do f(x) and (∂L/∂w), as names of expressions
ESCAPES = {c: "\\" + c for c in "{}$%&#_"} | {
    " ": r"\;",
    "\\": r"\backslash ",
    "^": r"\wedge ",
    "~": r"\sim ",
    "<": r"\lt ",
    ">": r"\gt ",
    "`": "'",
    "*": "{}^*",
    "′": "'",
    "⁺": "{}^+",
    "⁻": "{}^-",
    "∂": r"\partial ",
    "λ": r"\lambda ",
    **{c: "\\" + unicodedata.name(c).split()[-1].lower() + " " for c in "αβγδεζηθικμνξπρστυφχψω"},
    **{c: "\\" + unicodedata.name(c).split()[-1].title() + " " for c in "ΓΔΘΞΠΦΨΩ"},
    **{c: "{}_" + str(unicodedata.digit(c)) for c in "₀₁₂₃₄₅₆₇₈₉"},
}


class Binding(IntEnum):
    """How tightly a piece of text holds together. A Σ reaches to the end of its term."""

    TERMS = 0
    SIGMA = 1
    QUOTIENT = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


class Piece(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM


@dataclass(frozen=True)
class Printer:
    latex: bool
    letters: dict[Index, str] = field(default_factory=dict)  # "" for an index that vector notation hides
    spaced: bool = False  # between factors, where a name has several letters

    def fill(self, key: str, *arguments: str) -> str:
        as_text, as_latex = NOTATION[key]
        first, *rest = (as_latex if self.latex else as_text).split("#")
        return first + "".join(argument + after for argument, after in zip(arguments, rest, strict=True))

    def words(self, text: str) -> str:
        return rf"\;\text{{ {text} }}\;" if self.latex else f" {text} "

    def lines(self, lines: Sequence[str]) -> str:
        if not self.latex:
            return "\n".join(line.strip().replace("  ", " ") for line in lines)
        return "\\begin{aligned}\n& " + " \\\\\n& ".join(lines) + "\n\\end{aligned}"

    def sides(self, nodes: Sequence[Node], axes: Sequence[Index], vectors: bool) -> list[str]:
        """Trees that share their free indices. With `vectors`, the last of those may be left out."""
        chosen = {i: i.name for node in walk(*nodes) for i in node.indices if i.name}
        printer = Printer(self.latex, chosen, any(not SYMBOL.fullmatch(v.name) for v in variables(*nodes)))
        for i in axes:
            if vectors and i == axes[-1] and all(_is_vector(node, i) or _is_zero(node) for node in nodes):
                printer = printer.hiding(i)
            else:
                printer = printer.lettering(i)
        return [printer.piece(node).text for node in nodes]

    def lettering(self, i: Index) -> "Printer":
        letters = chain(LETTERS.get(i.size, "kln"), (f"i{k}" for k in count(1)))
        letter = next(letter for letter in letters if letter not in self.letters.values())
        return replace(self, letters=self.letters | {i: letter})

    def hiding(self, i: Index) -> "Printer":
        return replace(self, letters=self.letters | {i: ""})

    def name(self, name: str) -> str:
        """A user's name stays one piece of text, whatever is in it."""
        if SYMBOL.fullmatch(name):
            return self.escaped(name)
        is_word = name.isascii() and name.isidentifier()
        if self.latex:
            return r"\mathrm{" + self.escaped(name if is_word else f"'{name}'") + "}"
        return name if is_word else repr(name)

    def escaped(self, text: str) -> str:
        return "".join(ESCAPES.get(c, c) for c in text).rstrip(" ") if self.latex else text

    def subscripted(self, name: str, indices: Sequence[Index]) -> str:
        letters = "".join(self.letters[i] for i in indices)
        if not self.latex:
            return name + letters.translate(SUBSCRIPTS)
        if re.search(r"[_^']", name):
            name = "{" + name + "}"
        return f"{name}_{{{letters}}}" if letters else name

    def within(self, node: Node, binding: Binding) -> str:
        piece = self.piece(node)
        return piece.text if piece.binding >= binding else self.fill("brackets", piece.text)

    def piece(self, node: Node) -> Piece:
        match node.kind:
            case "named" if CALL.fullmatch(node.head.name):
                return Piece(self.subscripted(self.escaped(node.head.name), node.indices))
            case "entry" | "named":
                return Piece(self.subscripted(self.name(node.head.name), node.indices))
            case "delta":
                return Piece(self.fill("delta", *(self.letters[i] for i in node.indices)))
            case "function" if node.head == "abs" and any(n.head == "abs" for n in walk(*node.parts)):
                return Piece(self.fill("abs", self.within(node.parts[0], Binding.ATOM)))  # not |a|b|c|
            case "function":
                return Piece(self.fill(node.head, self.piece(node.parts[0]).text))
            case "power" if node.head >= 0:
                exponent = f"^{{{node.head}}}" if self.latex else str(node.head).translate(SUPERSCRIPTS)
                return Piece(self.within(node.parts[0], Binding.ATOM) + exponent, Binding.POWER)
            case "sum":
                return self.summation(node.indices[0], node.parts[0])
        return self.terms(node)

    def summation(self, i: Index, summand: Node) -> Piece:
        vectors = self.hiding(i)
        # A second hidden index could not be told from the first.
        kind = None if any(self.letters.get(j) == "" for j in free_indices(summand)) else summand.kind
        if kind == "power" and summand.head == 2 and _is_vector(summand.parts[0], i):
            return Piece(self.fill("squared norm", vectors.piece(summand.parts[0]).text), Binding.POWER)
        if kind == "mul" and [_is_vector(part, i) for part in summand.parts] == [True, True]:
            operands = sorted(summand.parts, key=lambda part: len(free_indices(part)))
            texts = [vectors.within(operand, Binding.ATOM) for operand in operands]
            return Piece(self.fill("dot", *texts), Binding.QUOTIENT)
        inner = self.lettering(i)
        body = inner.within(summand, Binding.SIGMA)
        if _shows(summand, i):
            return Piece(self.fill("sum", inner.subscripted("", [i]), body), Binding.SIGMA)
        return Piece(self.fill("counted sum", inner.letters[i], self.name(i.size), body), Binding.SIGMA)

    def terms(self, node: Node) -> Piece:
        terms = [_split(term) for term in _terms(node)]
        if not terms:
            return Piece("0")
        if len(terms) == 1 and terms[0][0] > 0:
            return self.product(*terms[0])
        text = ""
        for coefficient, above, below in terms:
            sign = self.fill("minus") if coefficient < 0 else "+"
            piece = self.product(abs(coefficient), above, below)
            term = self.fill("brackets", piece.text) if piece.binding == Binding.TERMS else piece.text
            text += f" {sign} {term}" if text else sign.strip("+") + term
        return Piece(text, Binding.TERMS)

    def product(self, coefficient: Fraction, above: list[Node], below: list[Node]) -> Piece:
        if str(coefficient) in NOTATION and not below:
            return self.factors(self.fill(str(coefficient)), above)
        top = self.factors(str(coefficient.numerator), above)
        if coefficient.denominator == 1 and not below:
            return top
        bottom = self.factors(str(coefficient.denominator), below)
        over, under = top.text, bottom.text
        if not self.latex and top.binding < Binding.PRODUCT:
            over = self.fill("brackets", over)
        if not self.latex and bottom.binding < Binding.POWER:
            under = self.fill("brackets", under)
        return Piece(self.fill("quotient", over, under), Binding.QUOTIENT)

    def factors(self, coefficient: str, factors: list[Node]) -> Piece:
        if not factors:
            return Piece(coefficient)
        if coefficient == "1" and len(factors) == 1:
            return self.piece(factors[0])
        texts = [self.within(factor, Binding.PRODUCT) for factor in factors]
        last, binding = self.piece(factors[-1]), Binding.PRODUCT
        if last.binding == Binding.SIGMA:
            texts[-1], binding = last
        has_words = self.spaced or any(re.match("[a-z]{2}", text) for text in texts)
        if coefficient != "1":
            texts.insert(0, coefficient)
        if self.latex or has_words:
            return Piece(" ".join(texts), binding)
        return Piece("".join(" " + text if text.startswith("Σ") else text for text in texts), binding)


def _is_zero(node: Node) -> bool:
    """Terms with a factor 0, such as the empty blocks of a matrix, are not printed."""
    if node.kind == "mul":
        return any(map(_is_zero, node.parts))
    if node.kind in ("add", "sum") or (node.kind == "power" and node.head > 0):
        return all(map(_is_zero, node.parts))
    return node == number(0)


def _shows(node: Node, i: Index) -> bool:
    """Whether i is printed as a subscript, which tells the reader its range."""
    if node.kind in ("entry", "named"):
        return i in node.indices
    return not _is_zero(node) and any(_shows(part, i) for part in node.parts)


def _is_vector(node: Node, j: Index) -> bool:
    """Whether the node is entry j of a combination of feature vectors, so that j can be left out."""
    match node.kind:
        case "entry" | "named":
            return j.size == FEATURES and node.indices[-1:] == (j,) and node.indices.count(j) == 1
        case "add" | "sum":
            return all(_is_vector(part, j) or _is_zero(part) for part in node.parts) and not _is_zero(node)
        case "mul":
            return [_is_vector(part, j) for part in node.parts if j in free_indices(part)] == [True]
    return False


def _terms(node: Node) -> list[Node]:
    if node.kind == "add":
        return [term for part in node.parts for term in _terms(part)]
    return [] if _is_zero(node) else [node]


def _split(node: Node) -> tuple[Fraction, list[Node], list[Node]]:
    """A term's coefficient, the factors above the line, and those below it."""
    if node.kind == "number":
        return node.head, [], []
    if node.kind == "power" and node.head < 0:
        return Fraction(1), [], [node.parts[0] if node.head == -1 else node._replace(head=-node.head)]
    if node.kind == "add" and len(_terms(node)) == 1:
        return _split(_terms(node)[0])
    if node.kind != "mul":
        return Fraction(1), [node], []
    coefficient, above, below = Fraction(1), [], []
    for part_coefficient, part_above, part_below in map(_split, node.parts):
        coefficient *= part_coefficient
        above += part_above
        below += part_below
    return coefficient, above, below
