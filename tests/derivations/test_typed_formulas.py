"""The formulas that are typed into `svmref explain` and the errata, read back and compared with the code."""

import re
from pathlib import Path

import pytest

from derivations.notes import D, P, alpha, b, g, m, mu, v, w, xi
from svmref.algebra import C, X, unknown, y
from svmref.equations import dual, geometry, hard_margin, kkt, lagrangian, losses, primal
from tests.algebra.parsing import says
from tests.cli.command import TOY, svmref

NAMES = {"w": w, "b": b, "x": X, "y": y, "C": C, "α": alpha, "μ": mu, "ξ": xi, "m": m}
FORMULAS = {  # under each tag that the explanation prints, everything that it may show
    "H3": [m],
    "H7": [hard_margin.objective(w), geometry.squared_width(w)],
    "1": [hard_margin.surplus(m)],
    "4": [P, hard_margin.objective(w), C @ xi, primal.surplus(m, xi)],
    "S2": [losses.hinge(m)],
    "5": [lagrangian.lagrangian(X, y, w, b, xi, alpha, mu, C)],
    "D2": [hard_margin.lagrangian(X, y, w, b, alpha)],
    "6": [v],
    "S4": [lagrangian.gradient_w(X, y, w, alpha)],
    "7": [lagrangian.balance(y, alpha)],
    "8": [lagrangian.gradient_xi(alpha, mu, C)],
    "9": [D, lagrangian.balance(y, alpha), alpha.sum()],
    "10": [kkt.margin_slackness(alpha, m, xi), kkt.slack_slackness(mu, xi)],
    "D8": [hard_margin.slackness(alpha, m)],
    "S12": [g],
}
NAME_OR_NUMBERS = re.compile(r"(min |max )?\w\b|P − D|[-\d/., ()e]+")


def wrong_formulas(text, slack):
    """Each formula of an explanation that is none of its tag's. It must have some formulas to check."""
    gap = dual.gap(X, y, w, b, slack, alpha, C)
    known = FORMULAS | {"S11": [gap]}
    found = []
    for tag, line in re.findall(r"^  \((\w+).*?\) +(.*)", text, re.MULTILINE):
        sides = re.split(r",  | [=≈≥≤] ", line.replace("(2/‖w‖)²", "4/‖w‖²"))
        for side in (re.sub(r"^max \|(.*)\|$", r"\1", side) for side in sides):
            if not NAME_OR_NUMBERS.fullmatch(side.replace("ᵢ", "")):
                scope = NAMES | {"μ": C - alpha} if tag == "S11" else NAMES
                found.append((side, any(says(side, value, scope) for value in known[tag])))
    assert len(found) > 10
    return [side for side, is_right in found if not is_right]


@pytest.mark.parametrize(("cost", "slack"), [("0.5", xi), ("inf", 0 * xi)], ids=["soft", "hard"])
def test_the_explanation_shows_the_equations(cost, slack):
    text = svmref("explain", TOY, "-C", cost).out
    assert wrong_formulas(text, slack) == []
    assert wrong_formulas(text.replace("αᵢ − ½", "αᵢ + ½"), slack) == ["Σ αᵢ + ½‖Σ αᵢyᵢxᵢ‖²"]


def test_the_errata_show_the_equations():
    page = (Path(__file__).parents[2] / "docs" / "errata.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| \((\d)\) \| (?:minimise )?(.*?)(?:, which.*)? \|$", page, re.MULTILINE))
    price = unknown("C")
    names, prices = NAMES | {"C": price}, price * y * y
    assert says(rows["1"].replace("≥", "−"), hard_margin.surplus(m), names)
    assert says(rows["2"], primal.zero_one_objective(X, y, w, b, prices), names)
    assert says(rows["3"], primal.hinge_objective(X, y, w, b, prices), names)
    six, seven, eight = re.search(r"\(6\) (.*), \(7\) (.*) and \(8\) (.*)\.", page).groups()
    assert says(six.replace("=", "−"), lagrangian.gradient_w(X, y, w, alpha), names)
    assert says(seven.replace("=", "−"), lagrangian.balance(y, alpha), names)
    assert says(eight.replace("= ", "− (") + ")", lagrangian.gradient_xi(alpha, mu, prices), names)
