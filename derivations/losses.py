"""The losses: which are convex, which 0/1 loss they bound, and why (3) and (4) agree."""

from derivations.claims import Programme, Proof, claim, show
from derivations.conditions import PRIMAL
from derivations.notes import P, b, m, w, xi
from svmref.algebra import C, Expression, Fact, X, cite, exp, gradient, log, named, prove, square, unknown, y
from svmref.equations import hard_margin, primal
from svmref.equations.losses import exponential, hinge, logistic, squared_hinge, zero_one
from svmref.equations.notation import Vector

z, a = unknown("z"), unknown("a")


def tangent(u: Expression) -> Fact:
    return cite(exp(u) >= 1 + u, "exp lies above its tangent at 0")


def error(margin: Vector) -> Vector:
    """1 for an error, which a row on the plane is too."""
    return 1 - zero_one(-margin)


@claim("2")
def counting() -> Proof:
    """(2) charges each row that breaks (1), and its loss is not convex."""
    objective = primal.zero_one_objective(X, y, w, b, C)
    yield show("2", Programme("minimise", objective))
    yield prove(zero_one(z) == 1, z < 0)
    yield prove(zero_one(z) == 0, z >= 0)
    yield prove(objective == hard_margin.objective(w) + C @ zero_one(hard_margin.surplus(m)))
    yield prove(zero_one((a + z) / 2) > (zero_one(a) + zero_one(z)) / 2, a == -3, z == 1)


@claim("S2")
def hinges() -> Proof:
    """Each hinge is convex, being above a line at each point. It bounds the errors, but not (2)'s loss."""
    yield show("S2", named("hinge(z)", hinge(z)) == hinge(z))
    yield prove(hinge(z) >= hinge(a) - zero_one(a - 1) * (z - a))
    yield prove(squared_hinge(z) >= squared_hinge(a) - 2 * hinge(a) * (z - a), square(hinge(z) - hinge(a)))
    for loss in hinge, squared_hinge:
        yield prove(loss(z) >= error(z))
        yield prove(loss(z) < zero_one(z - 1), z > 0, z < 1)


@claim("S2")
def smooth() -> Proof:
    """Each smooth loss has a positive second derivative. An error costs at least 1, or ln 2 if logistic."""
    for name, loss in ("exponential(z)", exponential), ("logistic(z)", logistic):
        yield show("S2", named(name, loss(z)) == loss(z))
        yield prove(gradient(gradient(loss(z), z), z) > 0, prove(1 / (1 + exp(-z)) ** 2 > 0))
    yield prove(exponential(z) >= error(z), tangent(-z))
    rises = cite(log(1 + exp(-z)) >= log(2), "ln rises", prove(exp(-z) >= 1, z <= 0, tangent(-z)))
    yield prove(logistic(z) >= log(2), rises)


@claim("3", "4", "S3")
def best_slack() -> Proof:
    """The hinge loss is the least slack that (4) allows, and there (4) equals (3)."""
    objective = primal.hinge_objective(X, y, w, b, C)
    yield show("3", Programme("minimise", objective))
    yield show("4", Programme("minimise", primal.objective(w, xi, C), PRIMAL))
    least = prove(xi >= hinge(m), *PRIMAL)
    yield show("S3", least)
    for statement in *PRIMAL, P == objective:
        yield prove(statement, xi == hinge(m))
    extra = prove(C * (xi - hinge(m)) >= 0, C > 0, least)
    yield prove(P >= objective, prove(C * (xi - hinge(m)) >= 0, C >= 0, least))
    no_extra = prove(C * (xi - hinge(m)) == 0, P <= objective, extra)
    yield show("S3", prove(xi == hinge(m), no_extra, C > 0))


@claim("S9")
def error_count() -> Proof:
    """The slacks add up to at least the number of errors."""
    yield show("S9", prove(error(m).sum() <= xi.sum(), prove(error(m) <= xi, *PRIMAL)))
