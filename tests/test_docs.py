"""The examples in the README, the manual and the docstrings run, and the links lead somewhere.

Python blocks of one page share a namespace. In a console block, each `$ ` line runs beside the examples,
and the lines under it, if any, are what it prints, with `...` for anything.
"""

import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "svmref").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A folder where the examples can be named with or without `examples/`."""
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.delenv("CI", raising=False)  # hypothesis drops its deadline when this is set


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_blocks(page, scratch):
    """In a fresh interpreter, as a reader runs them: without the hypothesis profile of conftest.py."""
    ran = subprocess.run([sys.executable, "-P", __file__, page], capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout + ran.stderr


def run_python_blocks(page):
    names = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        if block.startswith(">>> "):
            test = doctest.DocTestParser().get_doctest(block, names, page, page, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
        else:
            exec(compile(block, page, "exec"), names)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_console_blocks(page, scratch):
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        status = re.search(r"# exit (\d+)$", command)
        ran = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        assert ran.returncode == (int(status[1]) if status else 0), f"{command}\n{ran.stdout}"
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, ran.stdout, FLAGS), f"{command}\n{ran.stdout}"


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_docstrings(module):
    failed, tried = doctest.testmod(importlib.import_module(module), optionflags=FLAGS)
    assert tried and not failed


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page].read_text(encoding="utf-8"), flags=re.S)
    for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", prose):
        assert (PAGES[page].parent / target).exists(), target


if __name__ == "__main__":
    run_python_blocks(sys.argv[1])
