"""Newton's method within bounds: walk towards a block's maximum, and hold each β that meets a bound."""

import math

import numpy as np
from scipy.linalg.blas import daxpy
from scipy.linalg.lapack import dpotrf, dpotri

from svmref.arithmetic.rationals import Array
from svmref.search.kernel_dual import Block

RIDGE = 1e-14  # times the block's order: the share by which the diagonal is raised, as H is often singular
FLAT = 1e8  # so that no step is over a million times as long as the bounds are wide


def newton_walk(block: Block) -> Array:
    """A β with a greater dual, or else the block's own. A failure calls for a larger ridge."""
    ridge = RIDGE * len(block.g)
    # Where H is nearly flat, the step would be so far beyond the bounds that the walk lost all its digits.
    sizes = block.H.diagonal() + FLAT * abs(block.g).max() / (block.high - block.low)
    while ridge < 1e3:
        inverse = _inverse(block.H, ridge * sizes)
        if inverse is not None:
            beta = _rebalanced(block, _walk(block, inverse))
            change = beta - block.beta
            balanced = abs(change @ block.E).max(initial=0) <= 1e-12 * abs(beta).max()
            if balanced and change @ (block.g - block.H @ change / 2) > 0:
                return beta
        ridge *= 1000
    return block.beta


def _inverse(H: Array, ridge: Array) -> Array | None:
    raised = H.copy()
    np.fill_diagonal(raised, H.diagonal() + ridge + 1e-300)
    factor, failed = dpotrf(raised.T, overwrite_a=True)
    if failed:
        return None
    upper = dpotri(factor, overwrite_c=True)[0]
    inverse: Array = upper + upper.T
    np.fill_diagonal(inverse, upper.diagonal())
    return inverse


def _walk(block: Block, inverse: Array) -> Array:
    """The Newton step is δ = Pg, where P starts as the inverse of H.

    A constraint c·δ = 0 takes (Pc)(Pc)ᵀ/(cᵀPc) from P, so holding a β needs no new factor.
    """
    beta, low, high, m = block.beta.copy(), block.low, block.high, len(block.g)
    delta = inverse @ block.g
    taken = np.empty((m + block.E.shape[1], m))  # P is the inverse, less the square of each of these rows
    count = 0

    for c in block.E.T:
        Pc = inverse @ c - (taken[:count] @ c) @ taken[:count]
        if Pc @ c > 0:
            taken[count] = Pc / math.sqrt(Pc @ c)
            count += 1
            delta -= Pc * (delta @ c / (Pc @ c))

    moving = np.ones(m)
    while count < m:
        rates = delta / (np.where(delta > 0, high, low) - beta)  # the inverse of each β's longest step
        i = int(np.fmax(abs(rates), 0).argmax())
        rate = abs(rates.item(i))
        if not rate > 1:
            return beta + delta
        daxpy(delta, beta, a=1 / rate)
        beta[i] = high[i] if delta.item(i) > 0 else low[i]

        Pc = inverse[i] - taken[:count, i] @ taken[:count]  # for the constraint δᵢ = 0
        if not Pc.item(i) > 0:
            break
        np.divide(Pc, math.sqrt(Pc.item(i)), out=taken[count])
        count += 1
        daxpy(Pc, delta, a=-delta.item(i) / Pc.item(i))
        moving[i] = 0
        delta *= moving * (1 - 1 / rate)  # what is left of the step
    return beta


def _rebalanced(block: Block, beta: Array) -> Array:
    """Rounding has moved Eᵀβ a little. Short rows that are well inside their bounds take that back."""
    low, high, E = block.low, block.high, block.E
    beta = beta.clip(low, high)
    if E.shape[1] and np.isfinite(beta).all():
        lengths = np.sqrt(np.fmax(block.H.diagonal() / block.H.diagonal().max(), 1e-16))
        shares = (np.minimum(beta - low, high - beta) / lengths)[:, None] * E
        drift = (beta - block.beta) @ E
        beta = beta - shares @ np.linalg.lstsq(E.T @ shares, drift)[0]
    return beta.clip(low, high)
