"""Writes the formulas of docs/mathematics.md, and its lists of claims, from the derivations.

Run `python -m tests.derivations.page` after changing an equation or a claim.
"""

import re
from pathlib import Path
from typing import NamedTuple

from derivations.claims import ARGUED, CITED, PROVED, label
from derivations.notes import D, P, m, v
from svmref.algebra import Fact, Relation, definitions
from svmref.algebra.printing import Printer
from svmref.algebra.prover import clause
from tests.derivations.runs import CLAIMS, lines_of

PATH = Path(__file__).parents[2] / "docs" / "mathematics.md"
LABELS = [name.capitalize() for name in (PROVED, ARGUED, CITED)]
BLOCK = re.compile(r"<!-- formulas: (.*) -->\n```math\n(?s:.*?)```")
ITEM = re.compile(r"^(### \(?(\w+).*?)(?=^##)", re.MULTILINE | re.DOTALL)
LATEX = Printer(latex=True)
PREMISES_IN_A_ROW = 4


class Where(NamedTuple):
    meaning: Relation


def shown():
    """What each place of the page displays."""
    places = {"notation": definitions(D, P, v, m)}
    for claim in CLAIMS.values():
        for line in lines_of(claim):
            if line.item:
                places.setdefault(line.item, []).append(line.content)
    stated = {repr(getattr(c, "statement", c)) for contents in places.values() for c in contents}
    for contents in places.values():
        contents += [Where(meaning) for meaning in definitions(*contents) if repr(meaning) not in stated]
    return places


def rows(content):
    if isinstance(content, Where):
        return [r"\qquad" + clause(LATEX, "where", content)]
    if not isinstance(content, Fact):
        return (
            content.latex()
            .replace(LATEX.words("subject to"), "\n\\qquad" + LATEX.words("subject to"))
            .split("\n")
        )
    starts = range(0, len(content.premises), PREMISES_IN_A_ROW)
    given = [
        clause(LATEX, "and" if k else "given", content.premises[k : k + PREMISES_IN_A_ROW]) for k in starts
    ]
    return [content.statement.latex(), *(r"\qquad" + row for row in given)]


def block(place, contents):
    formulas = LATEX.lines([row for content in contents for row in rows(content)])
    return f"<!-- formulas: {place} -->\n```math\n{formulas}\n```"


def with_claims(section, tag):
    section = re.sub(rf"^- (?:{'|'.join(LABELS)}): .*\n(?:  .*\n)*", "", section, flags=re.MULTILINE)
    bullets = ""
    for heading in LABELS:
        names = [
            n
            for n, claim in CLAIMS.items()
            if tag in claim.tags and label(lines_of(claim)) == heading.lower()
        ]
        links = [f"[`{name}`](../derivations/{name.partition('.')[0]}.py)" for name in names]
        bullets += f"- {heading}: " + ",\n  ".join(links) + "\n" if links else ""
    head, tail = re.fullmatch(r"((?s:.*?))((?:- (?:Tested|Errata): .*\n(?:  .*\n)*)*)\n*", section).groups()
    head = head.rstrip("\n")
    gap = "\n" if head.rpartition("\n")[2].startswith(("- ", "  ")) else "\n\n"
    return head + gap + bullets + tail + "\n"


def written(page):
    places = shown()
    page = BLOCK.sub(lambda match: block(match[1], places[match[1]]), page)
    return ITEM.sub(lambda match: with_claims(*match.groups()), page)


if __name__ == "__main__":
    PATH.write_text(written(PATH.read_text(encoding="utf-8")), encoding="utf-8")
