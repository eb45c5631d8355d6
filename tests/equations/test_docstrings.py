"""Each equation's docstring opens with its formula, which is read back and compared with the code."""

import re

import pytest

from derivations import STEPS, claims_of
from svmref.algebra import N, X, d, joined, unknown, y
from svmref.algebra.nodes import Index
from svmref.equations import geometry, lagrangian, losses, qp
from svmref.equations.notation import TAGS
from tests.algebra.numbers import identical
from tests.algebra.parsing import SUBSCRIPTS, parse, says
from tests.derivations.runs import lines_of
from tests.equations.arguments import DEGREE, FUNCTIONS, general_arguments

EQUATIONS = {name: function for name, function in FUNCTIONS.items() if function in TAGS}
PROGRAMMES = "qp.hard_margin_primal", "qp.hard_margin_dual", "qp.soft_margin_primal"
WRITTEN = {  # how the docstrings write an argument
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "mu": "μ",
    "xi": "ξ",
    "X": "x",
    "Z": "z",
    "A": "a",
    "penalty": "Ω",
    "conjugate": "Ω*",
    "loss": "l",
    "gain": "g",
    "scores": "f",
    "imbalance": "q",
    "primal_value": "P",
    "dual_value": "D",
    "penalty_gap": "Γ",
    "loss_gaps": "γ",
    "coef0": "c",
}
WHOLE = {"squared_norm": "‖a‖²", "inner_products": "x·z", "squared_distances": "‖x − z‖²"}
ROW = Index("N", 0, "i")


def names_of(arguments):
    names = {WRITTEN.get(name, name): value for name, value in arguments.items()} | {"ⁿ": DEGREE, "ᵖ": DEGREE}
    for name in WHOLE.keys() & arguments.keys():
        names["#"] = arguments[name]
    if {"x", "w", "b"} <= names.keys():
        names["f(xᵢ)"] = geometry.decision(X, names["w"], names["b"])[ROW]
        names["m"] = geometry.margins(X, y, names["w"], names["b"])
    if {"x", "α"} <= names.keys():
        names["v(α)"] = lagrangian.expansion(X, y, names["α"])
    if "z" in arguments:
        names["ξ"] = losses.hinge(names["z"] + 1)
    return names


def opening(docstring):
    """The formula, without any name that it is given, and the words after it."""
    formula, words = re.match(r"(.*?)(?:(?<!max\(0),|[:.])(.*)", docstring, re.S).groups()
    return formula.rpartition(" = ")[2], words


def agrees(function, formula):
    arguments = general_arguments(function)
    for name in WHOLE.keys() & arguments.keys():
        formula = formula.replace(WHOLE[name], "#")
    return says(formula, function(**arguments), names_of(arguments))


def spoiled(formula):
    """With one sign, factor or operation changed."""
    for old, new in (
        ("−", "+"),
        ("+", "−"),
        ("½", ""),
        ("²", ""),
        ("yᵢ", ""),
        ("2", "3"),
        ("4", "2"),
        ("Σ", "2Σ"),
    ):
        for match in re.finditer(re.escape(old), formula):
            yield formula[: match.start()] + new + formula[match.end() :]
    yield f"2({formula})"


@pytest.mark.parametrize("name", sorted(EQUATIONS.keys() - {*PROGRAMMES}))
def test_the_formula_in_a_docstring_is_the_code_and_no_spoiled_one_is(name):
    formula, _ = opening(EQUATIONS[name].__doc__)
    assert agrees(EQUATIONS[name], formula)
    for wrong in spoiled(formula):
        with pytest.raises(AssertionError):
            assert agrees(EQUATIONS[name], wrong)


@pytest.mark.parametrize("name", sorted(EQUATIONS.keys() - {*PROGRAMMES}))
def test_any_condition_in_a_docstring_is_one_that_its_claims_print(name):
    def bare(text):
        return text.translate(dict.fromkeys(map(ord, SUBSCRIPTS)))

    words = bare(opening(EQUATIONS[name].__doc__)[1]).replace("0 ≤ α ≤ C", "α ≥ 0 and α ≤ C")
    words = words.replace("must be ≥ 0", "").replace("m − 1 + ξ ≥", "m−1+ξ ≥")
    claims = [
        claim for step in STEPS for claim in claims_of(step) if {*claim.tags} & {*TAGS[EQUATIONS[name]]}
    ]
    printed = bare(" ".join(str(line.content) for claim in claims for line in lines_of(claim)))
    conditions = re.findall(r"\S+ [≥≤<>=] \w+", words)
    assert all(condition in printed.replace("m − 1 + ξ", "m−1+ξ") for condition in conditions), conditions
    assert not re.search("[≥≤<>=−+Σ‖/]", re.sub(r"\S+ [≥≤<>=] \w+", "", words)), "an unchecked formula"


@pytest.mark.parametrize("name", PROGRAMMES)
def test_a_programme_has_the_objective_and_the_surpluses_of_its_docstring(name):
    pattern = r"In u = \((.*)\), the objective (.*) and the surpluses (.*)\."
    unknowns, objective, surpluses = re.fullmatch(pattern, EQUATIONS[name].__doc__).groups()
    arguments = general_arguments(EQUATIONS[name])
    Q, p, A, c = EQUATIONS[name](**arguments)
    point = {"w": unknown("w", d), "b": unknown("b"), "xi": unknown("ξ", N), "alpha": unknown("α", N)}
    names = names_of(arguments | point)
    u = joined(*(names[part] for part in unknowns.split(", ")))
    assert says(objective, qp.objective(Q, p, u), names)
    rows = [parse_whole(text, names) for text in surpluses.split(", ")]
    assert identical(joined(*rows), qp.surplus(A, c, u))


def parse_whole(text, names):
    return parse(text if "Σ" in text else text.replace("ᵢ", ""), names)
