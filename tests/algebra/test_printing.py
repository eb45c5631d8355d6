"""What is printed is the expression: the text reads back as it, and the LaTeX says what the text says."""

import re
from contextlib import suppress
from random import Random

import pytest

from svmref.algebra import C, N, X, d, exp, named, unknown, y
from svmref.algebra.functions import Sign
from svmref.algebra.instances import Undefined, instances
from svmref.algebra.printing import ESCAPES
from tests.algebra.numbers import alpha, b, h, program, run, t, w, xi
from tests.algebra.parsing import SUBSCRIPTS, says
from tests.derivations.runs import CLAIMS, lines_of

NAMES = {"x": X, "y": y, "C": C, "w": w, "h": h, "b": b, "t": t, "α": alpha, "ξ": xi, "N": N, "d": d}
SUBSCRIPT_OF = str.maketrans({letter: subscript for subscript, letter in SUBSCRIPTS.items()})
SPELLINGS = {
    r"\left(": "(",
    r"\right)": ")",
    r"\lVert": "‖",
    r"\rVert^2": "‖²",
    r"\lvert": "|",
    r"\rvert": "|",
    r"\tfrac12": "½",
    r"\tfrac14": "¼",
    r"\cdot": "·",
    r"\sum": "Σ",
    r"\max": "max",
    r"\lt": "<",
    "-": "−",
    **{ESCAPES[letter].strip(): letter for letter in "αξ"},
}


def agree(left, right):
    (difference,) = (left - right).trees()
    for instance in instances([], [difference], [3] * 3):
        with suppress(Undefined):
            if not instance.holds(Sign(difference, "=")):
                return False
    return True


def as_text(latex):
    latex = re.sub(r"\\sum_\{(\w)=1\}\^\{(\w)\}", r"Σ[\1 ≤ \2]", latex)
    latex = re.sub(r"_\{(\w+)\}", lambda match: match[1].translate(SUBSCRIPT_OF), latex)
    latex = re.sub(r"\^\{(\d)\}", lambda match: "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(match[1])], latex)
    for command, text in SPELLINGS.items():
        latex = latex.replace(command, text)
    return latex.replace(r"\frac{", "((").replace("}{", ")/(").replace("}", "))")


@pytest.mark.parametrize("seed", range(3))
def test_the_text_reads_back_as_the_expression(seed):
    random = Random(seed)
    for _ in range(150):
        text = program(random, random.choice("snd"))
        value = run(text)
        assert says(str(value), value, NAMES, agree), f"{text}: {value}"
        assert says(as_text(value.latex()), value, NAMES, agree), f"{text}: {value.latex()}"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (y * (X @ w + b) - 1 + xi, "yᵢ(w·xᵢ + b) − 1 + ξᵢ"),
        (w - (alpha * y) @ X, "w − Σᵢ αᵢyᵢxᵢ"),
        (w @ w / 2 + C @ (xi * xi), "½‖w‖² + Σᵢ Cᵢξᵢ²"),
        (w + b, "wⱼ + b"),
        (alpha.sum() * b, "(Σᵢ αᵢ)b"),
        ((b + 0 * alpha).sum(), "Σ[i ≤ N] b"),
        (b / (2 * t) - (b - t), "b/(2t) − (b − t)"),
        (b * exp(-t), "b exp(−t)"),
        (b * t * unknown("bt"), "b t bt"),
        (unknown("b + t") * b, "'b + t' b"),
        (named("1 − b", 1 - b) * t, "'1 − b't"),
        (named("0", b) == b, "'0' = b"),
        (named("f(w)", w @ w) * t, "f(w)t"),
        (w != 0, "wⱼ ≠ 0"),
        (abs(b) * t * abs(b + t), "|b|t|b + t|"),
        (abs(b * abs(t) * (b + t)), "|(b|t|(b + t))|"),
    ],
    ids=str,
)
def test_the_notation_is_that_of_the_notes(value, text):
    assert str(value) == repr(value) == text


@pytest.mark.parametrize("name", [r"\input{x}", "a}$<b>&", "x^2_%#~", "```", "a\\"])
def test_a_name_stays_text_in_latex(name):
    latex = unknown(name, N)._repr_latex_().removeprefix(r"$\displaystyle ").removesuffix("$")
    rest = re.sub(r"\\(backslash|wedge|sim|lt|gt|mathrm)\b|\\[{}$%&#_;]|_\{i\}$", "", latex)
    assert re.fullmatch(r"\{*[\w' ]*\}*", rest) and "_" not in rest and rest.count("{") == rest.count("}")


def test_a_name_is_not_read_as_a_formula_in_latex():
    assert (unknown("b+t") * b).latex() == r"{\mathrm{'b+t'}} b"
    assert (2 * unknown("1")).latex() == r"2 {\mathrm{'1'}}"


def test_every_line_of_the_derivations_is_balanced_latex():
    for line in (line for claim in CLAIMS.values() for line in lines_of(claim)):
        if not isinstance(line.content, str):
            latex = line.content.latex()
            assert latex.isascii(), latex
            assert latex.count("{") == latex.count("}") and latex.count(r"\left") == latex.count(r"\right")
