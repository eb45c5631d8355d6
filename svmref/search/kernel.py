"""Solve a kernel FloatForm. SMO finds the rough shape cheaply, and Newton steps finish, at any C.

Both keep the point feasible and never lower the dual, so the search cannot go round in circles.
"""

import logging

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.search.float_form import Estimate, FloatForm
from svmref.search.kernel_dual import KernelDual, greatest
from svmref.search.smo import smo
from svmref.search.walk import newton_walk

log = logging.getLogger("svmref")

TOLERANCE = 1e-13  # of the duality gap, over Σα
ROUGH = 1e-2  # the violation of KKT at which SMO hands over
FIRST_BLOCK = 500  # free rows in a Newton step
MAX_BLOCK = 8000  # the walk holds three such matrices, which take 1.5 GB
MAX_PARTIAL = 20  # rounds in which even that leaves some out
MIN_NEW_ROWS = 32  # that a block takes from the bounds
MAX_STALLS = 3  # rounds in a row that neither halve the gap nor raise the dual by what doubles can see


def solve_kernel(floats: FloatForm, hint: Array | None = None) -> Estimate:
    dual = KernelDual(floats)
    dual.start_at(np.zeros(dual.n) if hint is None else hint)
    smo(dual, ROUGH)

    stalls = too_many = 0
    least_gap = np.inf
    block = FIRST_BLOCK
    excess = dual.excess()
    for _ in range(2 * dual.n):
        before = dual.beta.copy()
        size = abs(before).sum()
        room = np.where(excess > 0, dual.high - before, before - dual.low)  # in the direction that raises D
        gap = abs(excess) @ np.minimum(room, 2 * abs(before).max() or 1)
        if gap < least_gap / 2:
            stalls, least_gap = 0, gap
        if not gap > TOLERANCE * size or stalls == MAX_STALLS or too_many == MAX_PARTIAL:
            break

        free = dual.free_rows()
        log.info("search: %d free rows, and a gap of %.0e", len(free), gap / (size or 1))
        if len(free):
            gains = excess * np.fmin(room, abs(excess) / dual.diagonal)  # signed, if the row moved alone
            rows = _working_set(free, gains, block)
            dual.move(rows, newton_walk(dual.block(rows, excess)))
        else:
            smo(dual, tolerance=0)

        # SMO leaves many rows free that small blocks can settle. Those that stay free need one block for all.
        if len(free) > block and len(dual.free_rows()) > len(free) - block / 8:
            block = min(2 * block, MAX_BLOCK)
            too_many += len(free) > MAX_BLOCK

        new_excess = dual.excess()
        change = dual.beta - before
        rise = (excess + new_excess) @ change / 2  # exact for a quadratic
        lengths = np.sqrt(dual.diagonal)
        noise = 1e-16 * (size + (lengths @ abs(before)) * (lengths @ abs(change)))  # from the rounding in g
        stalls = 0 if rise > noise else stalls + 1
        excess = new_excess
    return Estimate(dual.theta(), abs(dual.beta), True)


def _working_set(free: Array, gains: Array, block: int) -> Array:
    """The free rows, or a block of them, and those of the others that would raise the dual the most."""
    chosen = free[greatest(abs(gains[free]), block, above=-1)]
    gains[free] = 0
    count = max(MIN_NEW_ROWS, min(len(chosen) // 2, MAX_BLOCK - len(chosen)))
    rising, falling = greatest(gains, count // 2, above=0), greatest(-gains, count // 2, above=0)
    return np.sort(np.concatenate([chosen, rising, falling]))  # both, or an equality would stop them all
