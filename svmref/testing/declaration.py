"""What a solver says that it supports, and the keywords that it is called with in return."""

from collections.abc import Iterable, Mapping
from typing import Any

from svmref.auditing.answer import PRECISIONS
from svmref.errors import BadInput
from svmref.form.kernels import parameters_of
from svmref.form.penalties import PENALTIES
from svmref.models.classification import INTERCEPTS, LOSSES
from svmref.testing.cases import PLAIN, Case

CHOICES: dict[str, tuple[str, ...]] = {
    "loss": tuple(LOSSES),
    "penalty": tuple(PENALTIES),
    "intercept": INTERCEPTS,
    "kernel": ("linear", "polynomial", "rbf", "precomputed"),
}
FLAGS = ("sample_weight", "hard_margin", "intercept_scaling")


class Declaration:
    """A choice is one value or several, and replaces the default. A flag adds to it."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.given = dict(given)
        self.precision = given.get("precision", "float64")
        for name, value in given.items():
            if name in CHOICES:
                several = isinstance(value, Iterable) and not isinstance(value, str)
                values = self.given[name] = list(value) if several else [value]
                if not values or any(each not in CHOICES[name] for each in values):
                    raise BadInput(f"{name} is {value!r}; it must be one or more of {CHOICES[name]}")
            elif name not in (*FLAGS, "precision"):
                names = ", ".join([*CHOICES, *FLAGS])
                raise BadInput(f"a solver can declare {names} or precision, not {name!r}")
            elif value not in (allowed := PRECISIONS if name == "precision" else (True, False)):
                raise BadInput(f"{name} is {value!r}; it must be {allowed[0]!r} or {allowed[1]!r}")

    def lacks(self, case: Case) -> list[str]:
        """What the solver would have to declare in order to be given this problem."""
        statement = case.statement
        flags = {
            "sample_weight": case.weighted,
            "hard_margin": statement["C"] is None,
            "intercept_scaling": statement["intercept_scaling"] != 1,
        }
        undeclared = [name for name in CHOICES if statement[name] not in self.given.get(name, [PLAIN[name]])]
        lacking = [f"{name}={statement[name]!r}" for name in undeclared]
        return lacking + [f"{name}=True" for name in FLAGS if flags[name] and not self.given.get(name)]

    def keywords(self) -> dict[str, bool]:
        """Each keyword that a function is offered, and whether it must take it because its value varies."""
        offered = {name: len(self.given[name]) > 1 for name in CHOICES if name in self.given}
        offered |= {name: True for name in ("sample_weight", "intercept_scaling") if self.given.get(name)}
        for kernel in self.given.get("kernel", []):
            offered |= dict.fromkeys(parameters_of(kernel), True)
        return offered
