"""Algebra for any number N of rows and d of features: derive a dual, or check a step of your own.

>>> from svmref.algebra import N, X, d, y, unknown, dualize
>>> w, b, alpha = unknown("w", d), unknown("b"), unknown("α", N)
>>> dualize(w @ w / 2, over=[w, b], nonnegative=[(alpha, y * (X @ w + b) - 1)]).objective
Σᵢ αᵢ − ½‖Σᵢ αᵢyᵢxᵢ‖²

Read `nodes`, `expressions`, `functions`, `normal_form`, `certificates` and `prover`, in that order, to see
what a proof trusts. `search` only guesses, and `instances` gives a second opinion.
"""

from svmref.algebra.arrays import joined, log, single
from svmref.algebra.calculus import expanded, gradient
from svmref.algebra.comparison import compare
from svmref.algebra.duality import dualize
from svmref.algebra.expressions import Expression, Relation, lift
from svmref.algebra.prover import Fact, Unproved, cite, example, prove, square
from svmref.algebra.symbols import definitions, labels, named, ones, position, size, unknown
from svmref.equations.notation import exp, positive_part

__all__ = ["C", "N", "X", "d", "y", "definitions", "labels", "lift", "named", "position", "size", "unknown"]
__all__ += ["Expression", "exp", "expanded", "gradient", "joined", "log", "ones", "positive_part", "single"]
__all__ += ["Fact", "Relation", "Unproved", "cite", "compare", "dualize", "example", "prove", "square"]

N, d = size("N"), size("d")
X, y, C = unknown("x", N, d), labels("y", N), unknown("C", N)
