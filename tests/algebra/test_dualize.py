"""`dualize` finds the textbook duals, and on numbers its dual has the primal's optimum."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from svmref import BadInput, Unsupported
from svmref.algebra import C, N, X, compare, d, dualize, exp, lift, positive_part, unknown, y
from svmref.algebra.symbols import as_variable
from svmref.textbook import QP
from tests.algebra.numbers import alpha, b, evaluated, h, identical, mu, w, xi

nu, rho, epsilon, delta, t = unknown("ν"), unknown("ρ"), unknown("ε"), unknown("δ"), unknown("t", N)
xi2, alpha2, mu2 = unknown("ξ*", N), unknown("α*", N), unknown("μ*", N)
up, down, beta, gamma = (unknown(name, d) for name in ("w⁺", "w⁻", "β", "γ"))
f, S, NORMS = X @ w + b, C.sum(), (X * X).sum(axis=1)
v, u, o = (alpha * y) @ X, (alpha - alpha2) @ X, alpha @ X
SLACKS = [(alpha, y * f - 1 + xi), (mu, xi)]
TUBE = [(alpha, f - t + epsilon + xi), (alpha2, t - f + epsilon + xi2), (mu, xi), (mu2, xi2)]
BOXES = "αᵢ ≥ 0; α*ᵢ ≥ 0; Σᵢ αᵢ = Σᵢ α*ᵢ; αᵢ ≤ Cᵢ; α*ᵢ ≤ Cᵢ"
MODELS = {  # the arguments of dualize, then the textbook's dual objective and constraints
    "C-SVC": (
        (w @ w / 2 + C @ xi, [w, b, xi], SLACKS, []),
        alpha.sum() - v @ v / 2,
        "αᵢ ≥ 0; Σᵢ αᵢyᵢ = 0; αᵢ ≤ Cᵢ",
    ),
    "squared hinge": (
        (w @ w / 2 + C @ xi**2, [w, b, xi], SLACKS[:1], []),
        alpha.sum() - v @ v / 2 - (alpha**2 / C).sum() / 4,
        "αᵢ ≥ 0; Σᵢ αᵢyᵢ = 0",
    ),
    "squared hinge with a needless bound": (
        (w @ w / 2 + C @ xi**2, [w, b, xi], SLACKS, []),
        alpha.sum() - v @ v / 2 - ((alpha + mu) ** 2 / C).sum() / 4,
        "αᵢ ≥ 0; μᵢ ≥ 0; Σᵢ αᵢyᵢ = 0",
    ),
    "least squares, penalised intercept": (
        (w @ w / 2 + b * b / 2 + C @ xi**2 / 2, [w, b, xi], [], SLACKS[:1]),
        alpha.sum() - v @ v / 2 - (alpha @ y) ** 2 / 2 - (alpha**2 / C).sum() / 2,
        "",
    ),
    "ε-SVR": (
        (w @ w / 2 + C @ (xi + xi2), [w, b, xi, xi2], TUBE, []),
        t @ (alpha - alpha2) - epsilon * (alpha + alpha2).sum() - u @ u / 2,
        BOXES,
    ),
    "ν-SVR": (
        (
            w @ w / 2 + C @ (xi + xi2) + nu * S * epsilon,
            [w, b, xi, xi2, epsilon],
            [*TUBE, (delta, epsilon)],
            [],
        ),
        t @ (alpha - alpha2) - u @ u / 2,
        BOXES + "; Σᵢ αᵢ + Σᵢ α*ᵢ ≤ ν Σᵢ Cᵢ",
    ),
    "ν-SVC": (
        (
            w @ w / 2 - nu * rho + xi.sum() / N,
            [w, b, xi, rho],
            [(alpha, y * f - rho + xi), (mu, xi), (delta, rho)],
            [],
        ),
        -(v @ v) / 2,
        "αᵢ ≥ 0; Σᵢ αᵢyᵢ = 0; αᵢ ≤ 1/N; ν ≤ Σᵢ αᵢ",
    ),
    "one-class": (
        (w @ w / 2 - rho + xi.sum() / (nu * N), [w, xi, rho], [(alpha, X @ w - rho + xi), (mu, xi)], []),
        -(o @ o) / 2,
        "αᵢ ≥ 0; αᵢ ≤ 1/(Nν); Σᵢ αᵢ = 1",
    ),
    "the least ball, with ρ = R² − ‖w‖²": (
        (rho + w @ w + C @ xi, [w, xi, rho], [(alpha, rho + xi - NORMS + 2 * (X @ w)), (mu, xi)], []),
        alpha @ NORMS - o @ o,
        "αᵢ ≥ 0; αᵢ ≤ Cᵢ; Σᵢ αᵢ = 1",
    ),
    "L1 penalty": (
        (
            (up + down).sum() + C @ xi,
            [up, down, b, xi],
            [(alpha, y * (X @ (up - down) + b) - 1 + xi), (mu, xi), (beta, up), (gamma, down)],
            [],
        ),
        alpha.sum(),
        "αᵢ ≥ 0; Σᵢ αᵢyᵢxᵢⱼ ≤ 1; 1 + Σᵢ αᵢyᵢxᵢⱼ ≥ 0; Σᵢ αᵢyᵢ = 0; αᵢ ≤ Cᵢ",
    ),
    "slacks from 1 up": (
        (w @ w / 2 + C @ xi, [w, b, xi], [SLACKS[0], (mu, 2 * xi - 2)], []),
        alpha.sum() + 2 * mu.sum() - v @ v / 2,
        "αᵢ ≥ 0; μᵢ ≥ 0; Σᵢ αᵢyᵢ = 0; αᵢ + 2μᵢ = Cᵢ",
    ),
    "a prior for w, and one slack for all": (
        ((w - h) @ (w - h) / 2 + nu * rho, [w, b, rho], [(alpha, y * f - 1 + rho), (delta, rho)], []),
        alpha.sum() - v @ h - v @ v / 2,
        "αᵢ ≥ 0; Σᵢ αᵢyᵢ = 0; Σᵢ αᵢ ≤ ν",
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_the_dual_is_the_textbooks(name):
    arguments, objective, constraints = MODELS[name]
    dual = dualize(*arguments)
    assert identical(dual.objective, objective)
    assert "; ".join(map(str, dual.constraints)) == constraints
    assert compare(dual.lagrangian, dual.objective, given=dual.stationarity).verdict == "equal"


def test_a_scaled_intercept_leaves_no_fraction_in_a_fraction():
    dual = dualize(w @ w / 2 + (b / nu) ** 2 / 2, [w, b], [(alpha, y * f - 1)])
    assert str(dual.objective) == "Σᵢ αᵢ − ½‖Σᵢ αᵢyᵢxᵢ‖² − ½(Σᵢ αᵢyᵢ)²ν²"


def optimum(objective, variables, constraints, data):
    """The least value and a point, from a QP whose coefficients are read off by exact differences."""
    sizes = {"N": len(data[0][1]), "d": len(data[0][1][0])}
    shapes = [[sizes[size] for size in variable.shape] for variable in variables]
    cuts = np.cumsum([int(np.prod(shape)) for shape in shapes])
    units = np.eye(cuts[-1], dtype=int).astype(object)

    def at(point):
        return [
            (a, part.reshape(s)) for a, part, s in zip(variables, np.split(point, cuts), shapes, strict=False)
        ]

    def surplus(point):
        sides = {"≥": [1], "≤": [-1], "=": [1, -1]}
        values = [
            (sides[c.symbol], np.ravel(evaluated(c.left - c.right, data + at(point)))) for c in constraints
        ]
        return np.concatenate([[Fraction(0)], *(sign * value for signs, value in values for sign in signs)])

    def value(point):
        return evaluated(objective, data + at(point))

    origin, single = value(0 * units[0]), np.array([value(e) for e in units])
    Q = np.array([[value(e + k) for e in units] for k in units]) - single - single[:, None] + origin
    c = surplus(0 * units[0])
    found = QP(Q, single - origin - Q.diagonal() / 2, np.array([surplus(e) - c for e in units]).T, -c).solve()
    return found.objective + origin, at(np.array(found.u, dtype=object))


def check_on_numbers(arguments, random):
    objective, variables, inequalities, equations = arguments
    dual = dualize(*arguments)

    def draw(*shape, low=-4):
        return np.array([Fraction(random.randint(low, 4), 2) for _ in range(np.prod(shape))]).reshape(shape)

    data = [(X, draw(3, 2)), (y, [1, -1, 1]), (C, draw(3, low=1)), (t, draw(3)), (h, draw(2))]
    data += [(nu, Fraction(1, 2)), (epsilon, Fraction(1, 4))]
    constraints = [e >= 0 for _, e in inequalities] + [e == 0 for _, e in equations]
    gone = {as_variable(relation.left) for relation in dual.eliminated}
    multipliers = [a for a, _ in inequalities + equations if as_variable(a) not in gone]
    P, point = optimum(objective, variables, constraints, data)
    negated, best = optimum(-dual.objective, multipliers, dual.constraints, data)
    assert P == -negated
    everything = data + point + best
    everything += [(relation.left, evaluated(relation.right, everything)) for relation in dual.eliminated]
    for condition in dual.kkt:
        difference = np.ravel(evaluated(condition.left - condition.right, everything))
        assert all(difference == 0 if condition.symbol == "=" else difference >= 0), condition


@pytest.mark.parametrize("name", MODELS)
def test_both_optima_are_equal_and_meet_the_kkt_conditions(name):
    check_on_numbers(MODELS[name][0], Random(name))


def test_the_dual_names_what_it_assumes():
    conditions = {name: list(map(str, dualize(*MODELS[name][0]).conditions)) for name in list(MODELS)[:2]}
    assert conditions == {"C-SVC": [], "squared hinge": ["Cᵢ > 0"]}
    assert str(dualize(*MODELS["one-class"][0])).endswith("All this assumes νN ≠ 0")


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ((w @ w / 2 + C @ positive_part(1 - y * f), [w, b]), Unsupported, r"max\(0, .* new variable"),
        ((abs(w).sum(), [w]), Unsupported, r"\|wⱼ\| is not"),
        ((exp(b), [b]), Unsupported, "exp"),
        ((1 / (w @ w), [w]), Unsupported, "1/‖w‖² is not"),
        ((b * b / b, [b]), Unsupported, "1/b is not"),
        ((b**3, [b]), Unsupported, "b³ is not"),
        ((w.sum() ** 2, [w]), Unsupported, "diagonally quadratic"),
        (((f - t) @ (f - t), [w, b]), Unsupported, "diagonally quadratic"),
        ((b * rho, [b, rho]), Unsupported, "bρ is not"),
        ((-(w @ w), [w]), Unsupported, "not convex in w"),
        ((-(nu**2) * b * b, [b]), Unsupported, "not convex in b"),
        ((b, [b, w], [(delta, 1 - w @ w)]), Unsupported, "a constraint must be linear"),
        ((b, [b]), Unsupported, "no feasible point"),
        ((xi, [xi]), BadInput, "objective is a scalar"),
        ((b * b, b), BadInput, "over is a list"),
        ((b * b, []), BadInput, "at least one"),
        ((b * b, [2 * b]), BadInput, "2b is not"),
        ((b * (y @ y), [y]), BadInput, "made by unknown"),
        ((b * b, [b, w]), BadInput, "variable w is in neither"),
        ((b * b, [b, b]), BadInput, "used twice"),
        ((C @ xi, [xi], [(mu, xi), (mu, 1 - xi)]), BadInput, "used twice"),
        ((C @ xi, [xi], [(C, xi)]), BadInput, "already part"),
        ((C @ xi, [xi], [(delta, xi)]), BadInput, "cannot be the multiplier"),
        ((C @ xi, [xi], [(mu, xi >= 0)]), BadInput, "pairs"),
        ((C @ xi, [xi], (mu, xi)), BadInput, "pairs"),
        ((w @ w, [w], [(unknown("w", N), X @ w)]), BadInput, "two different things"),
        ((lift(0), [unknown("z", d)]), BadInput, "in neither"),
    ],
    ids=str,
)
def test_what_is_not_covered_is_refused_by_name(arguments, error, cause):
    with pytest.raises(error, match=cause):
        dualize(*arguments)
