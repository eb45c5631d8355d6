from pathlib import Path

import pytest

from svmref.testing import check_solver, vectors
from tests.testing.mutants import DECLARED, EARLY, LATE, mutant
from tests.testing.smo import smo

MUTANTS = EARLY | LATE


@pytest.mark.parametrize("solver", [smo, mutant(())], ids=["whole", "w and b"])
def test_the_correct_solver_passes(solver):
    result = check_solver(solver)
    result.assert_passed()
    assert result.counts["pass"] > 80


def test_clarabel_passes():
    from benchmarks.scored import with_clarabel

    check_solver(with_clarabel, sample_weight=True, in_process=True).assert_passed()


@pytest.mark.parametrize("name", MUTANTS)
def test_the_default_run_finds_a_wrong_answer(name):
    result = check_solver(mutant(MUTANTS[name]), in_process=True)
    assert not result.passed
    assert {outcome.kind for outcome in result.failures} == {"wrong"}


@pytest.mark.parametrize("name", DECLARED)
def test_what_is_declared_is_checked(name):
    only, edits = DECLARED[name]
    declared = {"kernel": ["linear", "polynomial", "rbf"], "sample_weight": True, "hard_margin": True}
    result = check_solver(mutant(edits, whole=True), tier="core", only=only, in_process=True, **declared)
    assert {outcome.kind for outcome in result.failures} == {"wrong"}


def test_the_manual_has_the_right_counts():
    page = (Path(__file__).parents[2] / "docs" / "conformance.md").read_text(encoding="utf-8")
    assert f"makes {len(MUTANTS)} realistic" in page
    assert all(f"| {tier} | {len(vectors(tier))} |" in page for tier in ("core", "stress"))
