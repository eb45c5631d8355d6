"""The generic quadratic programme (H8), solved exactly by the active-set method."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.environment import with_standard_floats
from svmref.arithmetic.linear_systems import blocks, solve
from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.rationals import Array, Rationals
from svmref.equations import qp
from svmref.errors import BadInput, NotConvex, Refutation, TooLarge
from svmref.exact.active_set import Face, Unbounded, minimise
from svmref.proof import convexity
from svmref.textbook.values import limit, table, vector

MAX_SIZE = 250  # variables plus constraints


class InfeasibleQP(Refutation):
    """No u satisfies Au ≥ c: `witness` is a λ ≥ 0 with Aᵀλ = 0 and c·λ > 0."""


class UnboundedQP(Refutation):
    """The QP is feasible but has no minimum: `witness` is a d with Ad ≥ 0, Qd = 0 and p·d < 0."""


class QPOptimum(NamedTuple):
    """One minimiser, its objective, and a multiplier for each constraint. They satisfy the KKT conditions."""

    u: Array
    objective: Fraction
    multipliers: Array


class QP:
    """Minimise ½uᵀQu + pᵀu subject to Au ≥ c, for a symmetric Q. Leave out A and c for no constraints.

    >>> QP([[2]], [0], [[1]], [3]).solve().objective
    Fraction(9, 1)
    """

    @with_standard_floats
    def __init__(self, Q: Any, p: Any, A: Any = (), c: Any = ()) -> None:
        self.p, self.c = vector(p, "p"), vector(c, "c")
        n, M = len(self.p), len(self.c)
        limit(n + M, MAX_SIZE, "variables and constraints in the QP")
        self.Q = table(Q, "Q")
        self.A = table(A, "A") if np.array(A, dtype=object).size else np.empty((0, n), dtype=object)
        for name, shape, wanted in [("Q", self.Q.shape, (n, n)), ("A", self.A.shape, (M, n))]:
            if shape != wanted:
                raise BadInput(f"{name}'s shape is {shape}; with {n} in p and {M} in c, it must be {wanted}")
        if (self.Q != self.Q.T).any():
            i, j = np.argwhere(self.Q != self.Q.T)[0]
            raise BadInput(f"Q is not symmetric: Q[{i}, {j}] differs from Q[{j}, {i}]. Give both triangles")

    @with_standard_floats
    def solve(self) -> QPOptimum:
        """The exact optimum. Raises NotConvex, InfeasibleQP or UnboundedQP, each with a checked witness."""
        Q, p, A, c = map(Rationals.of, (self.Q, self.p, self.A, self.c))
        try:
            convexity.examine(Matrix.of_rationals(Q), np.arange(len(p)), rounded=False)
            u, multipliers = _minimiser(Q, p, A, c)
        except NotConvex as error:
            raise NotConvex("the QP is not convex: the witness v has vᵀQv < 0", error.witness) from None
        except TooLarge:
            raise TooLarge("the QP's numbers are too long for an exact solve at this size") from None
        surplus = qp.surplus(A, c, u)
        _require(_nonnegative(surplus) and _nonnegative(multipliers), "Au ≥ c and λ ≥ 0")
        _require(not (Q @ u + p - multipliers @ A).any(), "Qu + p = Aᵀλ")
        _require(multipliers @ surplus == 0, "λ·(Au − c) = 0")
        return QPOptimum(u.fractions(), qp.objective(Q, p, u), multipliers.fractions())


def _minimiser(Q: Rationals, p: Rationals, A: Rationals, c: Rationals) -> tuple[Rationals, Rationals]:
    """u and λ. The method's variables are z = (u⁺, u⁻, t), with u = u⁺ − u⁻, and s = Au + t − c, all ≥ 0.

    Phase one minimises t, which starts large enough to satisfy every constraint. Phase two holds it at 0.
    """
    M, n = A.shape
    split = Rationals.of(np.hstack([np.eye(n), -np.eye(n), np.zeros((n, 1))]))  # u = split @ z
    relaxation = Rationals.zeros(2 * n + 1).put(-1, 1)  # t = relaxation @ z
    H = split.T @ Q @ split
    G = A @ split + relaxation

    t = max([0, *c.fractions()])
    start = Rationals.join([relaxation * t, t - c])
    slacks = 2 * n + 1 + np.arange(M)
    face = minimise(_Dense(0 * H, relaxation, G, c), start, slacks)
    if face.z[-1] > 0:
        ray = face.multipliers
        _require(_nonnegative(ray) and not (ray @ A).any() and c @ ray > 0, "the proof of infeasibility")
        raise InfeasibleQP("the QP is infeasible: the witness λ ≥ 0 has Aᵀλ = 0 and c·λ > 0", ray.fractions())
    _require(_nonnegative(qp.surplus(A, c, split @ face.z)), "Au ≥ c")

    program = _Dense(H, p @ split, G, c)
    program.uncapped[2 * n] = False
    try:
        face = minimise(program, face.point(), face.basis)
    except Unbounded as unbounded:
        d = split @ unbounded.ray[: 2 * n + 1]
        _require(_nonnegative(A @ d) and not (Q @ d).any() and p @ d < 0, "the proof of unboundedness")
        message = "the QP is unbounded: the witness d has Ad ≥ 0, Qd = 0 and p·d < 0"
        raise UnboundedQP(message, d.fractions()) from None
    return split @ face.z, face.multipliers


def _require(holds: object, condition: str) -> None:
    if not holds:
        raise RuntimeError(f"a bug in svmref: its answer to the QP breaks {condition}, and was withheld")


def _nonnegative(values: Rationals) -> bool:
    return bool((values.sign() >= 0).all())


@dataclass
class _DenseFace(Face):
    z: Rationals
    multipliers: Rationals
    gradient: Rationals  # of the Lagrangian, along z and then s

    def slope(self, j: int) -> Fraction:
        return Fraction(self.gradient[j])

    def slopes(self) -> Array:
        return self.gradient.integers()


class _Dense:
    """Minimise ½zᵀHz + qᵀz subject to Gz − s = c and z, s ≥ 0, as a program for the active-set method."""

    def __init__(self, H: Rationals, q: Rationals, G: Rationals, c: Rationals) -> None:
        self.H, self.q, self.G, self.c = H, q, G, c
        self.caps = Rationals.zeros(len(q) + len(c))
        self.uncapped = np.ones(len(self.caps), dtype=bool)

    def face(self, rest: Rationals, basis: Array) -> _DenseFace:
        """A constraint whose s is in the basis has no multiplier. The others are equalities."""
        H, q, G, c = self.H, self.q, self.G, self.c
        n = len(q)
        z, s = rest[:n], rest[n:]
        free = basis[basis < n]
        tight = np.setdiff1d(np.arange(len(c)), basis - n)
        rows = G[tight][:, free]
        system = blocks(H[free][:, free], -rows.T, rows, Rationals.zeros((len(tight), len(tight))))
        unknowns = solve(system, Rationals.join([-(_times(H, z) + q)[free], (c + s - _times(G, z))[tight]]))
        z = z.put(free, unknowns[: len(free)])
        multipliers = Rationals.zeros(len(c)).put(tight, unknowns[len(free) :])
        gradient = Rationals.join([_times(H, z) + q - _times(G.T, multipliers), multipliers])
        values = Rationals.join([z, _times(G, z) - c])[basis]
        return _DenseFace(rest, basis, values, z, multipliers, gradient)


def _times(matrix: Rationals, x: Rationals) -> Rationals:
    """matrix @ x, skipping the zeros of x, which are most of it."""
    used = x.support()
    return Rationals.of(matrix[:, used] @ x[used])
