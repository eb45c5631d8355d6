"""The argument, one script per step, proved on the very functions of `svmref.equations`."""

from importlib import import_module

from derivations.algebra.claims import Claim

STEPS = (
    "geometry",
    "hard_margin",
    "quadratic_programmes",
    "capacity",
    "losses",
    "lagrangian",
    "dual",
    "cases",
    "regularization",
    "squared_hinge",
    "gains",
    "other_duals",
    "general",
    "kernels",
    "audit",
)


def claims(step: str) -> list[Claim]:
    """The claims of one step, in the order in which its script makes them."""
    script = import_module(f"derivations.{step}")
    return [value for value in vars(script).values() if isinstance(value, Claim) and value.step == step]
