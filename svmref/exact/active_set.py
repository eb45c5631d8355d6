"""The exact active-set method, for a convex quadratic under linear equalities and bounds 0 ≤ xᵢ ≤ capᵢ.

The variables are split in two. The *rest* are held where they are, usually at a bound. The *basis* is chosen
so that one linear system gives the minimum over it, bounds ignored: call that point the *face*. Then

  * if the face is out of bounds, walk towards it, and hold the variable that first meets a bound;
  * else, if some held variable has a downhill slope and room to move, let it join the basis, and walk
    until its slope is zero or some variable meets a bound;
  * else the KKT conditions hold, and the face is optimal.

Why it ends: a step of positive length lowers the objective, and there are finitely many faces. Steps of
length zero never enlarge the basis, so a long run of them is all simplex pivots, which cannot cycle once the
least index enters and the least index leaves (Bland's rule).
"""

import logging
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Protocol, TypeVar

import numpy as np

from svmref.arithmetic.rationals import Array, Rationals

log = logging.getLogger("svmref")

PATIENCE = 50  # steps of length zero in a row, before the steepest slope gives way to the least index


@dataclass
class Face:
    """The minimum over the variables in `basis`, which take `values`. The others are as in `rest`."""

    rest: Rationals  # one entry for each variable, zero on the basis
    basis: Array
    values: Rationals

    def point(self) -> Rationals:
        return self.rest.put(self.basis, self.values)

    def slope(self, j: int) -> Fraction:
        """The objective's derivative along the held variable j, while the basis keeps the equalities."""
        raise NotImplementedError

    def slopes(self) -> Array:
        """Every held variable's slope: right in sign, rough in size."""
        raise NotImplementedError


F = TypeVar("F", bound=Face, covariant=True)


class Program(Protocol[F]):
    caps: Rationals
    uncapped: Array  # True where there is no upper bound, whatever `caps` holds

    def face(self, rest: Rationals, basis: Array) -> F:
        """Solve for the basis. Raises Singular if that has no unique answer."""


class Unbounded(Exception):
    """The objective falls without end along `ray`."""

    def __init__(self, ray: Rationals) -> None:
        self.ray = ray


def minimise(program: Program[F], x: Rationals, basis: Array) -> F:
    """The optimal face, from a feasible point x and any basis that is not singular."""
    rest, values = x.put(basis, 0), x[basis]
    stalls = 0
    for pivots in count():
        log.info("exact method: %d pivots, %d variables in the basis", pivots, len(basis))
        face = program.face(rest, basis)
        length: Fraction | None  # None is infinite
        if within_bounds(program, face):
            choices = movable(program, face)
            if len(choices) == 0:
                break
            j = choices[abs(face.slopes()[choices]).argmax()] if stalls < PATIENCE else choices[0]
            direction, length = downhill(program, face, j)
            values = Rationals.join([face.values, [rest[j]]])
            basis = np.append(basis, j)
            rest = rest.put(j, 0)
        else:
            direction, length = face.values - values, Fraction(1)

        length, k = first_bound(program, basis, values, direction, length)
        if length is None:
            raise Unbounded(Rationals.zeros(len(rest)).put(basis, direction))
        values = (values + direction * length).reduced()
        stalls = stalls + 1 if length == 0 else 0
        if k is not None:  # that variable is held from now on
            rest = rest.put(basis[k], values[k])
            stay = np.arange(len(basis)) != k
            values, basis = values[stay], basis[stay]
    return face


def within_bounds(program: Program[F], face: Face) -> bool:
    under_cap = (program.caps[face.basis] - face.values).sign() >= 0
    return bool(np.all((face.values.sign() >= 0) & (under_cap | program.uncapped[face.basis])))


def movable(program: Program[F], face: Face) -> Array:
    """The held variables that have a downhill slope and room to follow it."""
    slopes = face.slopes()
    can_rise = program.uncapped | ((program.caps - face.rest).sign() > 0)
    can_fall = face.rest.sign() > 0
    can_move = ((slopes < 0) & can_rise) | ((slopes > 0) & can_fall)
    can_move[face.basis] = False
    return np.flatnonzero(can_move)


def downhill(program: Program[F], face: Face, j: int) -> tuple[Rationals, Fraction | None]:
    """How the basis, and last xⱼ, move as xⱼ goes downhill, and how far it is to the bottom.

    The face is an affine function of xⱼ, so moving xⱼ by one unit shows both.
    """
    slope = face.slope(j)
    unit = -1 if slope > 0 else 1
    moved = program.face(face.rest.put(j, face.rest[j] + unit), face.basis)
    direction = Rationals.join([moved.values - face.values, [unit]])
    curvature = (moved.slope(j) - slope) * unit
    return direction, abs(slope) / curvature if curvature else None


def first_bound(
    program: Program[F], basis: Array, values: Rationals, direction: Rationals, length: Fraction | None
) -> tuple[Fraction | None, int | None]:
    """How far the walk gets, at most `length`, and the place in the basis of the variable that stops it."""
    falls = direction.sign() < 0
    rises_to_cap = (direction.sign() > 0) & ~program.uncapped[basis]
    room = values * falls + (program.caps[basis] - values) * rises_to_cap

    # The least room/speed, and among equals the least index. Cross-multiplying spares a gcd for each.
    rooms, speeds = room.integers(), abs(direction).integers()
    first = None
    for k in sorted(np.flatnonzero(falls | rises_to_cap).tolist(), key=lambda k: basis[k]):
        if first is None or rooms[k] * speeds[first] < rooms[first] * speeds[k]:
            first = k
    if first is None:
        return length, None
    distance = room[first] / abs(direction[first])
    if length is not None and length < distance:
        return length, None
    return distance, first
