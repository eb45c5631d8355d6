"""The one form that the library solves: it holds the notes' problem, and weak duality holds in it.

There are N terms. The variables u are free, the variables u′ are penalised, and either kind may be absent.
"""

from collections.abc import Iterator

import sympy

from derivations.algebra.arrays import elementwise, joined, single
from derivations.algebra.claims import Proof, always, at_least, equal, proved
from derivations.algebra.facts import NonNegative, nonnegative, squared_norm, zero
from derivations.algebra.signs import is_nonnegative, is_zero, line, positive, ray, segment
from derivations.algebra.symbols import B, C, M, N, X, alpha, b, unknown, w, xi, y
from derivations.gains import EXPONENTIAL, LOGISTIC
from derivations.other_duals import Part
from svmref.equations import dual, general, losses, primal, regularization
from svmref.equations.geometry import margins
from svmref.equations.lagrangian import balance, expansion, slack_multipliers
from svmref.equations.notation import Scalar, Vector, ones

s, t = unknown("s", N), unknown("t", N)
F, u, p = unknown("F", N, M), unknown("u", M), unknown("p", M)
K = sympy.Symbol("K", integer=True, positive=True)
F_paid, u_paid, p_paid = unknown("F′", N, K), unknown("u′", K), unknown("p′", K)


def residuals() -> Vector:
    return general.residuals(X @ w, s, F, u, t) + F_paid @ u_paid


def extended() -> tuple[Vector, Vector]:
    """w and v(α), each followed by its entries for u′."""
    w_paid = general.scaled_weights(u_paid, B)
    v_paid = general.scaled_expansion(general.imbalance(F_paid, p_paid, alpha), B)
    return joined(w, w_paid), joined(expansion(X, s, alpha), v_paid)


@proved("G5")
def notes_problem() -> Proof:
    """With s = F = y, u = b, t = 1 and p = 0, the form is (4), and its dual is (9) subject to (7)."""
    one, none = ones(y, N), single(sympy.S.Zero)
    yield equal("z = m − 1", general.residuals(X @ w, y, y[:, None], single(b), one), margins(X, y, w, b) - 1)
    yield equal(
        "P is (4)", general.objective(general.l2(w @ w), none, single(b), C, xi), primal.objective(w, xi, C)
    )
    yield equal("Fᵀα − p is (7)", general.imbalance(y[:, None], none, alpha), balance(y, alpha))
    v = expansion(X, y, alpha)
    yield equal(
        "D is (9)", general.dual_objective(one, alpha, 0, general.l2(v @ v)), dual.objective(X, y, alpha)
    )


@proved("G5")
def hinges() -> Proof:
    """The two hinges in terms of z: their values, their gains, and their terms of the gap."""
    price = positive()

    def gain(a: Scalar) -> Scalar:
        return general.squared_slack_gain(single(a), single(price))

    def hinge_gap(z: Scalar, a: Scalar) -> Scalar:
        return general.slack_gaps(z, a, slack_multipliers(a, price))

    yield always(
        "at z = m − 1 they are the notes' losses",
        (
            is_zero(general.slack(m - 1) - losses.hinge(m))
            and is_zero(general.squared_slack(m - 1) - losses.squared_hinge(m))
            for m in line(1)
        ),
    )
    yield always(
        "hinge: Cξ + αz = α max(0, z) + μξ ≥ 0, for 0 ≤ α ≤ C",
        (
            is_zero(price * general.slack(z) + a * z - hinge_gap(z, a)) and is_nonnegative(hinge_gap(z, a))
            for z in line(0)
            for a in segment(0, price)
        ),
    )
    yield always(
        "squared hinge: Cξ² + αz + α²/(4C) = α max(0, z) + (2Cξ − α)²/(4C) ≥ 0, for α ≥ 0",
        (
            is_zero(
                price * general.squared_slack(z) + a * z - gain(a) - general.squared_slack_gaps(z, a, price)
            )
            and is_nonnegative(general.squared_slack_gaps(z, a, price))
            for z in line(0)
            for a in ray(0)
        ),
    )


def each_loss() -> Iterator[tuple[str, Vector, Scalar, NonNegative]]:
    """Its name, its values, its gain, and its terms of the gap."""
    z = residuals()
    hinge, squared = general.slack(z), general.squared_slack(z)
    yield "hinge", hinge, 0, nonnegative(C * hinge + alpha * z, "0 ≤ α ≤ C (see hinges)")
    terms = C * squared + alpha * z + alpha * alpha / C / 4
    yield (
        "squared hinge",
        squared,
        general.squared_slack_gain(alpha, C),
        nonnegative(terms, "α ≥ 0 (see hinges)"),
    )
    for smooth in EXPONENTIAL, LOGISTIC:
        excess = nonnegative(elementwise(smooth.excess, z, alpha, C), f"{smooth.domain} (see gains)")
        yield smooth.name, smooth.loss(z), smooth.gain(alpha, C), excess
    yield "hard margin", 0 * z, 0, nonnegative(alpha, "α ≥ 0") * nonnegative(z, "z ≥ 0")


def weak_duality(penalty: Part) -> Proof:
    balanced = zero(general.imbalance(F, p, alpha), "Fᵀα = p").dot(-u)
    for name, loss, gain, gaps in each_loss():
        P = general.objective(penalty.primal, p, u, C, loss) + p_paid @ u_paid
        D = general.dual_objective(t, alpha, gain, penalty.dual)
        yield equal(f"{name}: P − D is the gap", P - D, general.gap(penalty.gap.value, gaps.value), balanced)
        yield at_least(f"{name}: P ≥ D", P, D, penalty.gap + gaps.sum() + balanced)


@proved("G5")
def weak_duality_l2() -> Proof:
    """L2: P − D = ½‖w − v‖² + Σ (Cᵣ·loss(zᵣ) + αᵣzᵣ − gᵣ(αᵣ)) ≥ 0."""
    w, v = extended()
    apart = squared_norm(w - v)
    yield equal("the penalty's term is ½‖w − v‖²", general.l2(apart.value), (apart / 2).value)
    omega, conjugate = general.l2(w @ w), general.l2(v @ v)
    yield from weak_duality(Part("L2", omega, conjugate, apart / 2))


@proved("G5")
def weak_duality_l1() -> Proof:
    """L1: P − D = Σ (|wⱼ| − vⱼwⱼ) + Σ (Cᵣ·loss(zᵣ) + αᵣzᵣ − gᵣ(αᵣ)) ≥ 0."""
    yield always(
        "1 − |v| ≥ 0 just where −1 ≤ v ≤ 1",
        (is_zero(general.l1_room(sign * size) - (1 - size)) for sign in (-1, 1) for size in ray(0)),
    )
    yield always(
        "there, |w| − vw ≥ 0",
        (is_nonnegative(general.l1_gaps(weight, slope)) for weight in line(0) for slope in segment(-1, 1)),
    )
    w, v = extended()
    gaps = nonnegative(general.l1_gaps(w, v), "every |vⱼ| ≤ 1").sum()
    yield from weak_duality(Part("L1", regularization.l1(w), 0, gaps))
