"""Tools for testing other solvers against the reference. docs/conformance.md is their manual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmref.testing.cases import Case, vectors
    from svmref.testing.check import check_solver, find_failure, parametrize_with_checks
    from svmref.testing.outcome import Outcome
    from svmref.testing.results import Result, StaleExpectation

__all__ = ["Case", "Outcome", "Result", "StaleExpectation", "vectors"]
__all__ += ["check_solver", "find_failure", "parametrize_with_checks"]


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that a worker starts with numpy alone."""
    if name == "strategies":
        return import_module("svmref.testing.strategies")
    if name in __all__:
        modules = (import_module(f"svmref.testing.{m}") for m in ("cases", "outcome", "results", "check"))
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    raise AttributeError(f"module 'svmref.testing' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
