"""Imports point one way, towards the equations, and docs/trust.md lists all that the checks import."""

import ast
import graphlib
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT / "svmref").with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "svmref").rglob("*.py"))
}
TREES = {module: ast.parse(path.read_text(encoding="utf-8")) for module, path in FILES.items()}

# A module imports from its own line and those before it. The longest matching name decides its line.
LAYERS = [
    "checker",
    "bounds_checker",
    "errors equations verification progress threads",
    "plain algebra",
    "arithmetic",
    "inputs form",
    "proof",
    "exact",
    "search",
    "solver.cost solver.exactly solver.precisely solver.within_bounds",
    "models",
    "solver",
    "formats",
    "textbook auditing",
    "testing sklearn",
    "cli __init__ __main__",
]
LAYER_OF = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def layer(module):
    return LAYER_OF[max((name for name in LAYER_OF if f"{module}.".startswith(f"{name}.")), key=len)]


def imported_names(module):
    """Every name that the file imports, inside functions too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports(module):
    """The files of ours that those names are defined in."""
    names = [name.removeprefix("svmref.") for name in imported_names(module) if name.startswith("svmref.")]
    return {name if name in FILES else name.rpartition(".")[0] or "__init__" for name in names} - {module}


def closure(*roots, without=()):
    found, waiting = set(), list(roots)
    while waiting:
        if (module := waiting.pop()) not in found and module not in without:
            found.add(module)
            waiting += imports(module)
    return found


@pytest.mark.parametrize("module", FILES)
def test_no_module_imports_from_a_later_layer(module):
    assert [other for other in imports(module) if layer(other) > layer(module)] == []


def test_no_circle_of_imports():
    graphlib.TopologicalSorter({module: imports(module) for module in FILES}).prepare()


@pytest.mark.parametrize("module", FILES)
def test_outside_packages(module):
    outside = {name.split(".")[0] for name in imported_names(module)} - sys.stdlib_module_names
    assert not outside & {"clarabel", "piqp", "libsvm", "liblinear"}
    if module.endswith("checker"):
        assert outside <= ({"svmref"} if module == "bounds_checker" else set())  # which may use the checker
    if module.startswith("algebra"):
        assert outside <= {"numpy", "sympy", "svmref"}
        assert all(other.startswith(("algebra", "equations", "errors")) for other in imports(module))
    if module.startswith("equations") or module == "plain":
        assert outside <= {"numpy", "svmref"}
        assert all(other.startswith("equations") for other in imports(module))


def test_importing_the_package_is_light():
    script = "import sys, svmref.cli; print(sorted({'scipy', 'sympy', 'sklearn'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_each_class_has_a_name_of_its_own():
    """The checkers are copied elsewhere and read alone, so they have their own names."""
    library = [tree for module, tree in TREES.items() if not module.endswith("checker")]
    names = Counter(node.name for tree in library for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_arithmetic_knows_how_fractions_are_held():
    for module, tree in TREES.items():
        if not module.startswith("arithmetic"):
            assert not any(getattr(node, "attr", "") in ("num", "den") for node in ast.walk(tree)), module


def test_the_plain_solver_is_short():
    assert len(FILES["plain"].read_text(encoding="utf-8").splitlines()) <= 150


# The files in which each kind of result is made. What they import is trusted too, but for what only writes
# certificates, and each part of docs/trust.md lists the files that it adds to the parts before it.
WRITES_CERTIFICATES = ("exact.certificate",)
TESTS_KERNELS = ("proof.convexity",)
TRUSTED = {
    "An exact answer": closure("models.solution", without=WRITES_CERTIFICATES + TESTS_KERNELS),
    "A kernel matrix that must be tested": closure(*TESTS_KERNELS),
    "Bounds": closure("models.bounded", without=WRITES_CERTIFICATES),
    "A verdict": closure(
        "proof.verdict", "auditing.agreement", "auditing.support", without=WRITES_CERTIFICATES
    ),
}


def test_the_page_on_trust_lists_exactly_what_the_checks_import():
    page, earlier = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8"), set()
    for title, modules in TRUSTED.items():
        (section,) = re.findall(rf"^### {title}\n(.*?)^#", page, re.MULTILINE | re.DOTALL)
        listed = {ROOT / path for path in re.findall(r"\]\(\.\./(svmref/\S+?\.py)\)", section)}
        assert listed == {FILES[module] for module in modules - earlier}, title
        lines = sum(len(path.read_text(encoding="utf-8").splitlines()) for path in listed)
        stated = int(re.search(r"bout ([\d,]+) lines", section)[1].replace(",", ""))
        assert abs(stated - lines) <= 50, f"{title}: {lines} lines"
        earlier |= modules


def test_nothing_trusted_imports_a_search_or_a_solver():
    trusted = set().union(*TRUSTED.values())
    assert [module for module in trusted if module.startswith(("search", "solver", "exact"))] == []


@pytest.mark.parametrize(("proof", "home"), [("Enclosure", "proof.duality"), ("Judgement", "proof.verdict")])
def test_proofs_are_made_in_one_place(proof, home):
    def makes(tree):
        return any(isinstance(node, ast.Call) and ast.unparse(node.func) == proof for node in ast.walk(tree))

    assert [module for module, tree in TREES.items() if makes(tree)] == [home]
