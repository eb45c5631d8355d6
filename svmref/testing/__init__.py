"""Tools for testing other solvers against the reference. docs/conformance.md is their manual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmref.testing.cases import Case as Case
    from svmref.testing.cases import vectors as vectors
    from svmref.testing.check import check_solver as check_solver
    from svmref.testing.check import find_failure as find_failure
    from svmref.testing.check import parametrize_with_checks as parametrize_with_checks
    from svmref.testing.outcome import Outcome as Outcome
    from svmref.testing.results import Result as Result
    from svmref.testing.results import StaleExpectation as StaleExpectation

# Names are imported on first use, so that a worker starts with numpy alone.
_HOMES = {
    "cases": ["Case", "vectors"],
    "check": ["check_solver", "find_failure", "parametrize_with_checks"],
    "outcome": ["Outcome"],
    "results": ["Result", "StaleExpectation"],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    if name == "strategies":
        return import_module("svmref.testing.strategies")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"svmref.testing.{module}"), name)
    raise AttributeError(f"module 'svmref.testing' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
