"""The argument, one script per step, proved with `svmref.algebra` on the functions of `svmref.equations`."""

from importlib import import_module

from derivations.claims import Claim

STEPS = (
    *("geometry", "hard_margin", "quadratic_programmes", "capacity"),
    *("losses", "lagrangian", "dual", "cases", "strong_duality"),
    *("regularization", "squared_hinge", "gains", "other_duals", "general", "kernels", "audit"),
)


def claims_of(step: str) -> list[Claim]:
    """In the order in which the script makes them."""
    script = import_module(f"derivations.{step}")
    return [value for value in vars(script).values() if isinstance(value, Claim)]
