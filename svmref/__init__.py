"""The reference support vector machine: the exact optimum, with a proof."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmref.auditing.audit import audit as audit
    from svmref.auditing.estimators import audit_estimator as audit_estimator
    from svmref.auditing.reference import Reference as Reference
    from svmref.auditing.report import Report as Report
    from svmref.checker import InvalidCertificate as InvalidCertificate
    from svmref.errors import BadInput as BadInput
    from svmref.errors import NotConvex as NotConvex
    from svmref.errors import NotSeparable as NotSeparable
    from svmref.errors import TooLarge as TooLarge
    from svmref.errors import Unsupported as Unsupported
    from svmref.form.kernels import RBF as RBF
    from svmref.form.kernels import Polynomial as Polynomial
    from svmref.form.kernels import Precomputed as Precomputed
    from svmref.form.kernels import Sigmoid as Sigmoid
    from svmref.models.classification import Problem as Problem
    from svmref.models.multiclass import one_vs_one as one_vs_one
    from svmref.models.solution import Solution as Solution
    from svmref.solver import solve as solve
    from svmref.verification import verify as verify

# Names are imported on first use, so that the command line starts without scipy or sympy.
_HOMES = {
    "auditing.audit": ["audit"],
    "auditing.estimators": ["audit_estimator"],
    "auditing.reference": ["Reference"],
    "auditing.report": ["Report"],
    "checker": ["InvalidCertificate"],
    "errors": ["BadInput", "NotConvex", "NotSeparable", "TooLarge", "Unsupported"],
    "form.kernels": ["RBF", "Polynomial", "Precomputed", "Sigmoid"],
    "models.multiclass": ["one_vs_one"],
    "models.classification": ["Problem"],
    "models.solution": ["Solution"],
    "solver": ["solve"],
    "verification": ["verify"],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    if name in ("algebra", "equations", "formats", "plain", "sklearn", "testing", "textbook"):
        return import_module(f"svmref.{name}")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"svmref.{module}"), name)
    raise AttributeError(f"module 'svmref' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
