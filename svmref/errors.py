"""The ways in which a call can end without an answer."""

from typing import Any

OUT_OF_REACH = "an exact solve is out of reach: {}. Ask for proven bounds with exact=False (--bounds)"
WITHHELD = "a bug in svmref: its answer failed the exact check, and was withheld"


class BadInput(ValueError):
    """The input states no problem. The message names the cause and the place."""


class TooLarge(BadInput):
    """The input is past a stated limit."""


class Unsupported(BadInput):
    """The input states a model that svmref does not cover. The message names it."""


class Refutation(Exception):
    """The problem has no optimum to give, and `witness` proves it."""

    witness: Any  # an array of Fractions
    claim: dict[str, Any]  # these two sections of the certificate are set by the problem
    evidence: dict[str, Any]

    def __init__(self, message: str, witness: Any = None, problem: Any = None) -> None:
        super().__init__(message)
        self.witness, self.problem = witness, problem

    def certificate(self) -> Any:
        """The proof as a JSON-ready dict, for `svmref.verify`."""
        return self.problem.certificate(dict(self.claim), dict(self.evidence))


class NotSeparable(Refutation):
    """No plane satisfies the hard margin.

    `witness` holds one weight λᵢ ≥ 0 for each row, with Σ λᵢyᵢxᵢ = 0. With an intercept, the weights of each
    class sum to 1, and `point` lies in both classes' convex hulls. Without one, all the weights sum to 1,
    and `point` is the origin, which lies in the hull of the yᵢxᵢ. With a kernel, `point` is None.
    """

    point: Any = None


class NotConvex(Refutation):
    """The kernel matrix is not positive semidefinite: `witness` is a vector v with vᵀKv < 0."""
