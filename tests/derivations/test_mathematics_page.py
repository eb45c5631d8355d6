"""docs/mathematics.md agrees with the code: it has every item, equation and claim, and no dead link."""

import ast
import re
from pathlib import Path

import pytest

from derivations import STEPS, claims
from derivations.__main__ import main
from svmref.equations import kkt
from svmref.equations.notation import TAGS

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "mathematics.md").read_text(encoding="utf-8")
CLAIMS = {claim.name: claim for step in STEPS for claim in claims(step)}
ORDER = [
    *(f"{letter}{n + 1}" for letter, count in (("H", 13), ("V", 6), ("D", 18)) for n in range(count)),
    *re.findall(r"\w+", "S1 1 2 S2 3 4 S3 5 S4 6 7 8 S5 9 10 S6 S7 S8 S9 S10 S11 S12 S13 G1 G2 G3 G4 G5"),
]
SECTIONS = re.findall(r"^### \(?(\w+)(.*?)(?=^##)", PAGE, re.MULTILINE | re.DOTALL)
ITEMS = dict(SECTIONS)
LINK = re.compile(r"\[([^\]]+)\]\(([^)]+)\)")
DERIVED = "Proved for all sizes", "Checked on instances", "Cited"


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


def test_every_claim_is_listed_under_each_of_its_tags():
    for name, claim in CLAIMS.items():
        for tag in claim.tags:
            assert (name, f"../derivations/{claim.step}.py") in links(tag, claim.label.capitalize()), tag


@pytest.mark.parametrize("tag", ORDER)
def test_every_item_has_a_check_with_its_true_label(tag):
    derived = [(label, name) for label in DERIVED for name, _ in links(tag, label)]
    tested = links(tag, "Tested")
    assert all(CLAIMS[name].label == label.lower() for label, name in derived)
    assert all(name.startswith("test_") and path.startswith("../tests/") for name, path in tested)
    only_prose = "- Nothing to check: " in ITEMS[tag] and "$`" not in ITEMS[tag] and "```" not in ITEMS[tag]
    assert derived or tested or only_prose


def test_the_case_table_is_the_one_in_the_code():
    alphas = {"0": (0, 1), "between 0 and C": (1, 1), "C": (1, 0)}
    margins = {"above 1": (1, 1), "1": (0, 1), "between 0 and 1": (-1, 1), "0": (-1, 0), "below 0": (-1, -1)}
    _, *rows = re.findall(r"^\| (.*) \| (.*) \| .* \| (.*) \|$", ITEMS["S6"], re.MULTILINE)
    assert {alphas[alpha] + margins[m]: name for name, alpha, m in rows} == kkt.CASES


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
