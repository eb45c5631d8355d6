"""docs/mathematics.md agrees with the code: it has every item, equation and claim, and no dead link."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest

from derivations.__main__ import main
from svmref.equations import kkt, losses
from svmref.equations.notation import TAGS
from tests.derivations import page
from tests.derivations.runs import CLAIMS

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "mathematics.md").read_text(encoding="utf-8")
ORDER = [
    *(f"{letter}{n + 1}" for letter, count in (("H", 13), ("V", 6), ("D", 18)) for n in range(count)),
    *re.findall(r"\w+", "S1 1 2 S2 3 4 S3 5 S4 6 7 8 S5 9 10 S6 S7 S8 S9 S10 S11 S12 S13 G1 G2 G3 G4 G5"),
]
SECTIONS = re.findall(r"^### \(?(\w+)(.*?)(?=^##)", PAGE, re.MULTILINE | re.DOTALL)
ITEMS = dict(SECTIONS)
LINK = re.compile(r"\[([^\]]+)\]\(([^)]+)\)")


def links(tag, label):
    """The (name, path) of each link that an item lists under a label."""
    bullets = re.findall(rf"^- {label}: (.*(?:\n  .*)*)", ITEMS[tag], re.MULTILINE)
    return [(text.strip("`"), target) for bullet in bullets for text, target in LINK.findall(bullet)]


def defined_in(path):
    body = ast.parse(path.read_text(encoding="utf-8")).body
    assigned = {ast.unparse(node.targets[0]) for node in body if isinstance(node, ast.Assign)}
    return assigned | {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def test_the_items_are_all_there_in_order():
    assert [tag for tag, _ in SECTIONS] == ORDER


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_is_live():
    for text, target in LINK.findall(PAGE):
        file, _, anchor = target.partition("#")
        path = DOCS / (file or "mathematics.md")
        assert path.is_file() and (not anchor or anchor in anchors(path)), target
        if text.startswith("`"):
            module, _, name = text.strip("`").rpartition(".")
            assert module in ("", Path(target).stem), text
            assert name in defined_in(DOCS / target), f"{target} has no {name}"


def test_every_equation_is_listed_under_each_of_its_tags():
    for function, tags in TAGS.items():
        module = function.__module__.rpartition(".")[2]
        for tag in tags:
            assert (f"{module}.{function.__name__}", f"../svmref/equations/{module}.py") in links(
                tag, "Code"
            ), tag


def test_the_formulas_and_the_lists_of_claims_are_what_the_derivations_print():
    assert page.written(PAGE) == PAGE, "run python -m tests.derivations.page"
    assert sorted(page.BLOCK.findall(PAGE)) == sorted(page.shown())
    assert {tag for claim in CLAIMS.values() for tag in claim.tags} <= set(ORDER)


def test_no_latex_is_typed_by_hand():
    assert not re.search(r"```math|\$", page.BLOCK.sub("", PAGE))


@pytest.mark.parametrize(
    ("place", "right", "wrong"),
    [
        ("9", r"- \tfrac12", r"+ \tfrac12"),
        ("6", r"y_{i} ", ""),
        ("S11", r"\alpha_{i} \le C_{i}", ""),
    ],
)
def test_a_spoiled_formula_is_noticed(place, right, wrong):
    (block,) = [match[0] for match in page.BLOCK.finditer(PAGE) if match[1] == place]
    spoiled = PAGE.replace(block, block.replace(right, wrong))
    assert spoiled != PAGE == page.written(spoiled)


@pytest.mark.parametrize("tag", ORDER)
def test_every_item_has_a_check_or_says_that_it_has_none(tag):
    derived = [name for label in page.LABELS for name, _ in links(tag, label)]
    tested = links(tag, "Tested")
    assert all(name.startswith("test_") and path.startswith("../tests/") for name, path in tested)
    only_prose = "- Nothing to check: " in ITEMS[tag] and "```" not in ITEMS[tag]
    assert derived or tested or only_prose


def test_every_item_is_led_to_from_a_note_or_marked_as_added():
    guide = PAGE[: PAGE.index("## Notation")]
    in_a_table = set(re.findall(r"\[\(?(\w+)\)?\]\(#", "".join(re.findall(r"^\|.*", guide, re.MULTILINE))))
    assert {tag for tag in ORDER if "- Origin: added." in ITEMS[tag]} == set(ORDER) - in_a_table
    assert all("not in the notes' text" in ITEMS[tag] for tag in ("H10", "H13", "V4", "V5"))


def test_the_case_table_is_the_one_in_the_code():
    alphas = {"0": (0, 1), "between 0 and C": (1, 1), "C": (1, 0)}
    margins = {"above 1": (1, 1), "1": (0, 1), "between 0 and 1": (-1, 1), "0": (-1, 0), "below 0": (-1, -1)}
    hinges = {"above 1": "0", "1": "0", "between 0 and 1": "between 0 and 1", "0": "1", "below 0": "above 1"}
    _, *rows = re.findall(r"^\| (.*) \| (.*) \| (.*) \| (.*) \|$", ITEMS["S6"], re.MULTILINE)
    assert {alphas[alpha] + margins[m]: name for name, alpha, _, m in rows} == kkt.CASES
    assert all(xi == hinges[m] for _, _, xi, m in rows)


def test_the_table_of_losses_says_what_each_bounds():
    z = np.linspace(-3, 3, 49)
    values = {
        "hinge, and its square": np.array([losses.hinge(z), losses.squared_hinge(z)]),
        "exponential": losses.exponential(z)[None],
        "logistic, natural logarithm": losses.logistic(z)[None],
        "logistic, base 2": losses.logistic(z)[None] / np.log(2),
    }
    _, *rows = re.findall(r"^\| (.*) \| (.*) \| (.*) \| (.*) \|$", ITEMS["S2"], re.MULTILINE)
    assert [name for name, *_ in rows] == list(values)
    for name, *answers in rows:
        loss = values[name]
        found = np.diff(loss, 2) >= 0, loss[:, z <= 0] >= 1, loss[:, z < 1] >= 1
        assert answers == ["yes" if holds.all() else "no" for holds in found]


def test_the_sample_output_is_real(capsys):
    main(["dual"])
    (sample,) = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
    assert sample in capsys.readouterr().out


def test_the_mathematics_is_delimited_as_github_needs():
    formula = re.compile(r"^```math\n(.*?)\n```$|(?<![^\s(])\$`([^`\n]+)`\$(?!\w)", re.MULTILINE | re.DOTALL)
    assert "$" not in formula.sub("", PAGE)
    for display, inline in formula.findall(PAGE):
        tex = display or inline
        assert tex.count("{") == tex.count("}") and tex.count(r"\begin") == tex.count(r"\end"), tex
        assert not re.search(r"[<>|]|\\operatorname", tex), tex  # taken for HTML or a table, or not allowed
