"""Each (Q, p, A, c) is the problem that it claims to be, and is convex."""

from derivations.claims import Programme, Proof, claim, show
from derivations.notes import D, P, alpha, b, m, v, w, xi
from svmref.algebra import C, Expression, X, d, expanded, joined, named, prove, size, square, unknown, y
from svmref.equations import hard_margin, primal, qp
from svmref.equations.lagrangian import balance


def restates(item: str, data: qp.Data, u: Expression, objective: Expression, surplus: Expression) -> Proof:
    Q, p, A, c = data
    for name, value in zip("uQpAc", (u, *data), strict=True):
        has_blocks = any(isinstance(axis, tuple) for axis in value.shape)
        yield show(item, (unknown(name) if has_blocks else named(name, value)) == value)
    yield prove(qp.objective(Q, p, u) == objective)
    yield prove(qp.surplus(A, c, u) == surplus)
    yield prove(Q == Q.T)
    yield prove(u @ Q @ u >= 0, square(w), square(v))


@claim("H8", "H9")
def hard_margin_primal() -> Proof:
    """The generic programme, and H7 as one."""
    M = size("M")
    Q, p, A, c, u = unknown("Q", d, d), unknown("p", d), unknown("a", M, d), unknown("c", M), unknown("u", d)
    yield show("H8", Programme("minimise", qp.objective(Q, p, u), [qp.surplus(A, c, u) >= 0]))
    data = qp.hard_margin_primal(X, y)
    yield from restates("H9", data, joined(b, w), hard_margin.objective(w), hard_margin.surplus(m))


@claim("D1", "D10", "D11", "D12")
def hard_margin_dual() -> Proof:
    """D7, negated, as a programme. Its first two constraints make the equation (7)."""
    data, s = qp.hard_margin_dual(X, y), balance(y, alpha)
    yield show("D10", Programme("minimise", expanded(qp.objective(*data[:2], alpha)), [s == 0, alpha >= 0]))
    yield from restates("D11", data, alpha, -D, joined(s, -s, alpha))


@claim("4")
def soft_margin_primal() -> Proof:
    """(4) as a programme."""
    data = qp.soft_margin_primal(X, y, C)
    yield from restates("", data, joined(b, w, xi), P, joined(primal.surplus(m, xi), xi))
