"""The gain of each loss: g(α) is the greatest number that is below C·l(z) + αz for every z."""

from derivations.claims import Proof, claim, show
from svmref.algebra import Expression, Fact, Relation, cite, exp, prove, single, unknown
from svmref.equations import dual, losses, regularization
from svmref.equations.lagrangian import slack_multipliers
from svmref.equations.notation import xlogx

z, alpha, C = unknown("z"), unknown("α"), unknown("C")


def entropy_bound(t: Expression, u: Expression, *reasons: Relation | Fact) -> Fact:
    """exp(u) lies above the tangent at ln t. At t = 0, xlogx is 0."""
    return cite(exp(u) >= t * (1 + u) - xlogx(t), "exp lies above its tangents", *reasons)


def undoes(t: Expression, u: Expression, t_is_exp_u: Relation | Fact) -> Fact:
    return cite(xlogx(t) == t * u, "ln undoes exp", t_is_exp_u)


@claim("G1", "S11")
def hinges() -> Proof:
    """The gains of the two hinges, a z that attains each, and a row's share of the gap."""
    cost, gain = C * losses.hinge(z) + alpha * z, regularization.hinge_gain(single(alpha))
    yield show("G1 gains", prove(cost >= gain, alpha >= 0, alpha <= C))
    yield prove(cost == gain, z == 1)
    yield prove(cost - gain == dual.hinge_row_gaps(z, alpha, slack_multipliers(alpha, C)))
    cost = C * losses.squared_hinge(z) + alpha * z
    gain = regularization.squared_hinge_gain(single(alpha), single(C))
    share = prove(cost - gain == dual.squared_hinge_row_gaps(z, alpha, C), C > 0)
    yield share
    mismatch = prove((2 * C * losses.hinge(z) - alpha) ** 2 / C >= 0, prove(1 / C > 0, C > 0))
    yield show("G1 gains", prove(cost >= gain, share, mismatch, alpha >= 0))
    yield prove(cost == gain, alpha == 2 * C * (1 - z), z <= 1, C > 0)


@claim("G1")
def smooth() -> Proof:
    """The gains of the exponential and the logistic loss, and the α at which each is attained."""
    inverse, t = prove(1 / C > 0, C > 0), alpha / C
    above, below = prove(t >= 0, alpha >= 0, inverse), prove(1 - t >= 0, alpha <= C, inverse)
    cost = C * losses.exponential(z) + alpha * z
    gain = regularization.exponential_gain(single(alpha), single(C))
    yield show("G1 gains", prove(cost >= gain, entropy_bound(t, -z, above), C > 0))
    yield prove(cost == gain, undoes(t, -z, t == exp(-z)), t == exp(-z))
    loss = losses.logistic(z)
    cost, gain = C * loss + alpha * z, regularization.logistic_gain(single(alpha), single(C))
    shares = prove(exp(-z - loss) + exp(-loss) == 1)
    bounds = entropy_bound(t, -z - loss, above), entropy_bound(1 - t, -loss, below)
    yield show("G1 gains", prove(cost >= gain, prove(cost / C >= gain / C, shares, *bounds), C > 0))
    best = t == exp(-z - loss)
    rest = prove(1 - t == exp(-loss), best, shares)
    yield prove(cost == gain, undoes(t, -z - loss, best), undoes(1 - t, -loss, rest))
