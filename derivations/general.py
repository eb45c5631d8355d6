"""The one form that the library solves. The variables u are free, and the variables u′ are penalised."""

from derivations.claims import Programme, Proof, claim, show
from derivations.notes import D, P, alpha, b, m, v, w, xi
from derivations.other_duals import B, gain, loss
from svmref.algebra import C, N, X, joined, named, prove, single, size, square, unknown, y
from svmref.equations import general, losses, regularization
from svmref.equations.lagrangian import balance, expansion
from svmref.equations.notation import ones

M, K, s, t = size("M"), size("K"), unknown("s", N), unknown("t", N)
F, u, p = unknown("F", N, M), unknown("u", M), unknown("p", M)
F_paid, u_paid, p_paid = unknown("F′", N, K), unknown("u′", K), unknown("p′", K)


@claim("G5")
def notes_problem() -> Proof:
    """The notes' (4), (7) and (9) are one case of the form."""
    one, none = ones(y, y.shape[0]), single(0)
    yield prove(general.residuals(X @ w, y, y[:, None], single(b), one) == m - 1)
    yield prove(general.objective(general.l2(w @ w), none, single(b), C, xi) == P)
    yield prove(general.imbalance(y[:, None], none, alpha) == balance(y, alpha))
    yield prove(general.dual_objective(one, alpha, 0, general.l2(v @ v)) == D)
    yield prove(general.slack(m - 1) == losses.hinge(m))
    yield prove(general.squared_slack(m - 1) == losses.squared_hinge(m))


@claim("G5")
def hinges() -> Proof:
    """For each hinge, a row's term of the gap, which is not negative."""
    z, a, price = unknown("z"), unknown("α"), unknown("C")
    term = general.slack_gaps(z, a, price - a)
    yield show("G5 terms", prove(price * general.slack(z) + a * z == term))
    yield prove(term >= 0, a >= 0, a <= price)
    term, gain = general.squared_slack_gaps(z, a, price), general.squared_slack_gain(single(a), single(price))
    yield show("G5 terms", prove(price * general.squared_slack(z) + a * z - gain == term, price > 0))
    yield prove(term >= 0, a >= 0, prove(1 / price > 0, price > 0))


@claim("G5")
def weak_duality() -> Proof:
    """For the L2 and the L1 penalty, the gap is not negative if no row's term is."""
    plain = general.residuals(X @ w, s, F, u, t)
    yield show("G5", Programme("minimise", general.objective(unknown("Ω"), p, u, C, loss)))
    yield show("G5", named("z", plain) == plain)
    terms = C * loss + alpha * named("z′", plain + F_paid @ u_paid) - gain
    balanced = general.imbalance(F, p, alpha) == 0
    yield show("G5", balanced)
    v_paid = general.scaled_expansion(general.imbalance(F_paid, p_paid, alpha), B)
    W, V = joined(w, general.scaled_weights(u_paid, B)), joined(expansion(X, s, alpha), v_paid)
    l1_terms = prove(general.l1_gaps(W, V) >= 0, general.l1_room(V) >= 0)
    for norm, penalty, conjugate, penalty_gap, reason in (
        ("₂", general.l2(W @ W), general.l2(V @ V), general.l2((W - V) @ (W - V)), square(W - V)),
        ("₁", regularization.l1(W), 0, general.l1_gaps(W, V).sum(), l1_terms),
    ):
        primal = named(f"P{norm}", general.objective(penalty, p, u, C, loss) + p_paid @ u_paid)
        dual = named(f"D{norm}", general.dual_objective(t, alpha, gain.sum(), conjugate))
        yield prove(primal - dual == general.gap(penalty_gap, terms), balanced)
        yield prove(primal >= dual, reason, terms >= 0, balanced)
    # The room is exact: where it is negative, a weight of the same sign makes the L1 term negative.
    yield prove(general.l1_gaps(w, v) == abs(w) * general.l1_room(v), w >= 0, v >= 0)
