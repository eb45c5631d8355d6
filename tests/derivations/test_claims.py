"""Every claim holds, and the command says so truthfully."""

import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import derivations
from derivations import STEPS
from derivations.__main__ import main
from derivations.claims import ARGUED, CITED, PROVED, hence, label, show, source
from derivations.conditions import BALANCED, DUAL, PRIMAL
from derivations.notes import D, P, alpha, b, m, v, w, xi
from svmref import plain
from svmref.algebra import C, Fact, Unproved, cite, definitions, prove, square
from svmref.algebra.prover import check_names
from svmref.equations import dual, geometry, kkt, lagrangian, losses, primal
from tests.derivations.runs import CLAIMS, lines_of

FOLDER = Path(derivations.__file__).parent
MAIN_LINE = {*map(str, range(1, 11)), "S4", "S5", "S6", "S11", "D4", "D8"}


def command(*arguments, encoding="utf-8"):
    return subprocess.Popen(
        [sys.executable, "-m", "derivations", *arguments],
        cwd=FOLDER.parent,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


@pytest.mark.parametrize("name", CLAIMS)
def test_claim(name):
    lines = lines_of(CLAIMS[name])
    assert any(isinstance(line.content, Fact) or line.mark == "§" for line in lines)
    for line in lines:
        assert (line.mark == "✓") == (isinstance(line.content, Fact) and not line.content.sources)
        if not isinstance(line.content, str):
            check_names(line.content.trees())


@pytest.mark.parametrize("name", CLAIMS)
def test_no_line_is_its_own_premise_and_no_name_has_two_meanings(name):
    contents = [line.content for line in lines_of(CLAIMS[name]) if not isinstance(line.content, str)]
    for fact in (content for content in contents if isinstance(content, Fact)):
        left, _, right = str(fact.statement).partition(" = ")
        assert left != right and str(fact.statement) not in map(str, fact.premises)
    names = [str(meaning.left) for meaning in definitions(*contents)]
    assert len(names) == len(set(names))


def test_the_main_line_leaves_no_step_to_the_reader():
    for name, claim in CLAIMS.items():
        if MAIN_LINE & {*claim.tags} and not name.startswith("strong_duality"):
            assert label(lines_of(claim)) == PROVED, name
    assert MAIN_LINE <= {tag for c in CLAIMS.values() if label(lines_of(c)) == PROVED for tag in c.tags}


def test_strong_duality_cites_only_compactness():
    lines = [line for name, claim in CLAIMS.items() if "strong" in name for line in lines_of(claim)]
    assert [line.content for line in lines if line.mark == "§"] == [
        "A continuous function on a compact set has a maximum."
    ]


def test_a_label_says_what_the_lines_are():
    proved, cited = show("", square(b)), cite(b * b >= 0, "a theorem")
    assert label([proved, show("", b >= 0)]) == PROVED
    assert label([proved, hence("so")]) == label([proved, source("a theorem")]) == ARGUED
    assert label([show("", prove(b * b + 1 > 0, cited))]) == ARGUED
    assert label([source("a theorem")]) == CITED


@pytest.mark.parametrize("dropped", range(5))
def test_weak_duality_needs_each_of_its_premises(dropped):
    given = [premise for k, premise in enumerate([*PRIMAL, *DUAL]) if k != dropped]
    with pytest.raises(Unproved):
        terms = prove(alpha * primal.surplus(m, xi) + (C - alpha) * xi >= 0, *given)
        prove(P >= D, terms, square(w - v), *(premise for premise in given if premise is BALANCED))


def test_every_script_is_a_step_and_no_claim_is_hidden_or_forged():
    scripts = {path.stem: path.read_text(encoding="utf-8") for path in FOLDER.glob("[a-z]*.py")}
    assert {name for name, text in scripts.items() if "\n@claim(" in text} == set(STEPS)
    assert sum(text.count("\n@claim(") for text in scripts.values()) == len(CLAIMS)
    assert not any("Fact(" in scripts[step] or "VERIFIED" in scripts[step] for step in STEPS)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_the_command_prints_in_any_locale(encoding):
    with command("geometry", encoding=encoding) as process:
        out, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, "")
    assert all(f"    {line.mark} {line.content}" in out for line in lines_of(CLAIMS["geometry.distance"]))


def test_the_command_ends_quietly_when_its_reader_has_gone():
    with command("geometry") as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_the_command_prints_latex(capsys):
    assert main(["--latex", "squared_hinge"]) == 0
    assert r"\tfrac14 \sum_{i} \frac{\alpha_{i}^{2}}{C_{i}}" in capsys.readouterr().out


@pytest.mark.parametrize("wrong", [lambda *_: 0, lambda: "a crash"])
def test_a_wrong_equation_fails_its_claim_and_the_command(monkeypatch, capsys, wrong):
    monkeypatch.setattr(dual, "gap", wrong)
    assert main(["dual"]) == 1
    output = capsys.readouterr().out
    assert "dual.weak_duality: FAILED" in output
    assert "dual.substitution: proved for all sizes" in output


def test_an_unknown_step_is_named(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["duel"])
    assert "'duel'" in capsys.readouterr().err


@pytest.mark.parametrize("row", [*kkt.CASES, (0, 1, -1, 1), (1, 1, 1, 1), (1, 0, 1, 1), (0, 0, 1, 1)])
def test_the_case_table_can_neither_lose_nor_gain_a_row(monkeypatch, row):
    monkeypatch.setattr(kkt, "CASES", dict.fromkeys(set(kkt.CASES) ^ {row}, "a case"))
    with pytest.raises(Unproved):
        list(CLAIMS["cases.table"].lines())


def test_one_optimum_shows_every_case():
    half = Fraction(1, 2)
    X = half * np.array([[4], [2], [2], [-2], [2], [-1], [0], [3]])
    y, alpha = np.array([1, 1, 1, -1, 1, -1, 1, -1]), half * np.array([0, 0, 1, 1, 2, 2, 2, 2])
    w, C = np.array([2 * half]), y * y
    m = geometry.margins(X, y, w, 0)
    assert lagrangian.balance(y, alpha) == 0
    assert primal.objective(w, losses.hinge(m), C) == dual.objective(X, y, alpha)
    assert set(zip(*map(np.sign, (alpha, C - alpha, m - 1, m)), strict=True)) == set(kkt.CASES)


def test_the_prices_and_not_C_must_reach_the_multipliers():
    X, y, half = [[-1], [1]], [-1, 1], Fraction(1, 2)
    assert list(plain.solve(X, y, float("inf")).alpha) == [half, half]
    assert [plain.solve(X, y, half * weight).w[0] for weight in (1, half)] == [1, half]
