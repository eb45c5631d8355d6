"""The mathematics, one short function per equation, tagged as in docs/mathematics.md.

No function here branches. Each runs unchanged on floats, on fractions, on the fast exact arrays,
on rigorous enclosures and on arrays of symbolic size, so what is proved is the code that runs.

Notation: X is N×d with rows xᵢ, yᵢ is ±1, f and the margins mᵢ are those of `geometry`, and Cᵢ is C
times the weight of row i. Pass Fractions, not ints, for exact results: int / int is a float.
"""

from svmref.equations import (
    dual,
    general,
    geometry,
    hard_margin,
    intercepts,
    kernels,
    kkt,
    lagrangian,
    losses,
    primal,
    qp,
    regularization,
    squared_hinge,
)

__all__ = [
    "dual",
    "general",
    "geometry",
    "hard_margin",
    "intercepts",
    "kernels",
    "kkt",
    "lagrangian",
    "losses",
    "primal",
    "qp",
    "regularization",
    "squared_hinge",
]
