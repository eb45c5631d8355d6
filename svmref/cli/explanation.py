"""The argument from primal to zero gap, on one problem's own numbers.

Every value is computed here, exactly, by the function of `svmref.equations` that carries the tag shown.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Rationals
from svmref.cli import reports
from svmref.cli.document import Text
from svmref.cli.numerals import brief, decimal, full, related
from svmref.equations import dual, geometry, hard_margin, kkt, lagrangian, losses, primal
from svmref.equations.notation import TAGS
from svmref.errors import NotSeparable
from svmref.models.solution import ExactSolution

MAX_ENTRIES = 8  # of a vector, in a formula

MEANINGS = {
    "outside": "α = 0 and m > 1: beyond its boundary, and absent from w",
    "candidate": "α = 0 and m = 1: on its boundary, yet absent from w",
    "free": "α > 0 and below any cap, so m = 1: a support vector on its boundary",
    "bounded": "α = C and m = 1: a support vector on its boundary",
    "inside": "α = C and 0 < m < 1: inside the band, on the right side",
    "on plane": "α = C and m = 0: on the decision plane",
    "misclassified": "α = C and m < 0: on the wrong side",
    "no weight": "takes no part",
}


class Explanation:
    """For the hinge loss, the L2 penalty, a free intercept and no kernel. Rows of no weight are left out."""

    def __init__(self, page: Text, solution: ExactSolution, max_rows: int) -> None:
        p = solution.problem
        self.page, self.solution, self.hard, self.max_rows = page, solution, p.hard, max_rows
        self.rows = np.flatnonzero(p.active)
        self.X, self.y, self.C = p.X[self.rows], p.y[self.rows], p.costs[self.rows]
        self.w, self.b, self.alpha = solution.optimum.w, solution.b, solution.optimum.alpha
        self.m = geometry.margins(self.X, self.y, self.w, self.b)
        self.xi = losses.hinge(self.m)
        self.mu = lagrangian.slack_multipliers(self.alpha, self.C)
        self.P = primal.objective(self.w, self.xi, self.C)

    def write(self) -> None:
        for section in (
            self.primal,
            self.lagrangian,
            self.stationarity,
            self.dual,
            self.kkt,
            self.intercept,
            self.gap,
        ):
            section()

    def show(self, *formulas: tuple[Callable[..., Any], str]) -> None:
        self.page.formulas(*((", ".join(TAGS[function]), formula) for function, formula in formulas))

    def by_row(self, values: Rationals) -> str:
        """With 0 in the place of each row of no weight."""
        return vector(Rationals.zeros(self.solution.problem.n_rows).put(self.rows, values))

    def primal(self) -> None:
        self.page.heading("The primal")
        self.page.say("Row i has the margin mᵢ. The plane with the widest band around it has the shortest w.")
        margins = geometry.margins, "mᵢ = yᵢ(w·xᵢ + b)"
        optimum = f"w = {vector(self.w)},  {related('b', self.b)}"
        if self.hard:
            self.show(margins, (hard_margin.objective, "min P = ½‖w‖²"), (hard_margin.surplus, "mᵢ − 1 ≥ 0"))
            self.page.say("At the optimum:")
            self.show((hard_margin.objective, f"{optimum},  {related('P', self.P, full)}"))
        else:
            problem = "min P = ½‖w‖² + Σ Cᵢξᵢ,  mᵢ − 1 + ξᵢ ≥ 0,  ξᵢ ≥ 0"
            self.show(margins, (primal.objective, problem))
            self.page.say("Cᵢ is C times the row's weight. At the optimum, each slack is the least allowed:")
            parts = related("½‖w‖²", hard_margin.objective(self.w)), related("Σ Cᵢξᵢ", self.C @ self.xi)
            self.show(
                (primal.objective, optimum),
                (losses.hinge, f"ξ = max(0, 1 − m) = {self.by_row(self.xi)}"),
                (primal.objective, ",  ".join([*parts, related("P", self.P, full)])),
            )
        if self.w.any():
            self.show((geometry.squared_width, related("(2/‖w‖)²", geometry.squared_width(self.w))))
            self.page.say(f"So the band is about {decimal(self.solution.margin_width, 6)} wide.")

    def lagrangian(self) -> None:
        self.page.heading("The Lagrangian")
        self.page.say("Each constraint gets a multiplier, which is not negative. These ones are optimal:")
        function: Callable[..., Any]
        if self.hard:
            function, formula = hard_margin.lagrangian, "L = ½‖w‖² + Σ αᵢ(1 − mᵢ)"
            L, multipliers = function(self.X, self.y, self.w, self.b, self.alpha), []
        else:
            function, formula = lagrangian.lagrangian, "L = ½‖w‖² + Σ Cᵢξᵢ + Σ αᵢ(1 − ξᵢ − mᵢ) − Σ μᵢξᵢ"
            L = function(self.X, self.y, self.w, self.b, self.xi, self.alpha, self.mu, self.C)
            multipliers = [(function, f"μ = {self.by_row(self.mu)}")]
        self.show(
            (function, f"α = {self.by_row(self.alpha)}"), *multipliers, (function, related(formula, L, full))
        )

    def stationarity(self) -> None:
        self.page.heading("Stationarity")
        self.page.say(
            "The derivatives of L vanish. So w is a combination of the rows, and the classes balance."
        )
        X, y, alpha = self.X, self.y, self.alpha
        formulas: list[tuple[Callable[..., Any], str]] = [
            (lagrangian.expansion, f"Σ αᵢyᵢxᵢ = {vector(lagrangian.expansion(X, y, alpha))}"),
            (lagrangian.gradient_w, largest("w − Σ αᵢyᵢxᵢ", lagrangian.gradient_w(X, y, self.w, alpha))),
            (lagrangian.balance, related("Σ αᵢyᵢ", lagrangian.balance(y, alpha))),
        ]
        if not self.hard:
            residual = lagrangian.gradient_xi(alpha, self.mu, self.C)
            formulas += [(lagrangian.slack_multipliers, largest("Cᵢ − αᵢ − μᵢ", residual))]
        self.show(*formulas)

    def dual(self) -> None:
        self.page.heading("The dual")
        self.page.say("Putting these back into L leaves a problem in α alone. No feasible α has D above P.")
        box = "αᵢ ≥ 0" if self.hard else "0 ≤ αᵢ ≤ Cᵢ"
        D = dual.objective(self.X, self.y, self.alpha)
        self.show(
            (dual.objective, f"max D = Σ αᵢ − ½‖Σ αᵢyᵢxᵢ‖²,  Σ αᵢyᵢ = 0,  {box}"),
            (dual.objective, f"{related('Σ αᵢ', self.alpha.sum())},  {related('D', D, full)}"),
        )

    def kkt(self) -> None:
        self.page.heading("The KKT conditions, row by row")
        self.page.say("A multiplier is positive only where its constraint is tight.")
        columns = {"α": self.alpha, "m": self.m}
        if self.hard:
            self.show(
                (hard_margin.slackness, largest("αᵢ(1 − mᵢ)", hard_margin.slackness(self.alpha, self.m)))
            )
        else:
            columns = {"C": self.C, "α": self.alpha, "μ": self.mu, "m": self.m, "ξ": self.xi}
            products = (
                kkt.margin_slackness(self.alpha, self.m, self.xi),
                kkt.slack_slackness(self.mu, self.xi),
            )
            self.show(
                (kkt.margin_slackness, largest("αᵢ(mᵢ − 1 + ξᵢ)", products[0])),
                (kkt.slack_slackness, largest("μᵢξᵢ", products[1])),
            )
        self.page.say("That puts each row in one case of the table (S6).")
        counts = {name: int((self.solution.cases == name).sum()) for name in MEANINGS}
        self.page.table(
            ["case", "rows", "meaning"], [[c, f"{n:,}", MEANINGS[c]] for c, n in counts.items() if n]
        )

        cases = self.solution.cases[self.rows]
        shown = _sample(cases, self.max_rows)
        if len(shown) < len(cases):
            self.page.say(
                f"Here are {len(shown)} of the {len(cases):,} rows, from each case; --rows shows more."
            )
        grid = [
            [str(self.rows[k] + 1), f"{self.y[k]:+}", *(brief(v[k]) for v in columns.values()), cases[k]]
            for k in shown
        ]
        self.page.table(["row", "y", *columns, "case"], grid)

    def intercept(self) -> None:
        self.page.heading("The interval of b")
        self.page.say(
            "Row i would be on its boundary at b = gᵢ. A row with α > 0 needs m ≤ 1, and a row with α below "
            "its cap needs m ≥ 1. Each need is a limit on b, and every b within all the limits is optimal."
        )
        g = kkt.boundary_intercepts(self.X, self.y, self.w)
        floors, ceilings = map(np.flatnonzero, self.solution.optimum.limiting_terms(0))
        lo, hi = floors[g[floors].argmax()], ceilings[(-g[ceilings]).argmax()]
        limits = f"{related('l', g[lo])},  {related('u', g[hi])}"
        self.show((kkt.boundary_intercepts, f"gᵢ = yᵢ − w·xᵢ,  l ≤ b ≤ u,  {limits}"))
        lower, upper = self.rows[[lo, hi]] + 1
        if g[lo] == g[hi]:
            self.page.say(f"The limits meet, so b is unique. Row {lower} is on its boundary there.")
        else:
            self.page.say(
                f"Row {lower} sets the lower limit, and row {upper} the upper. Our b is the midpoint."
            )

    def gap(self) -> None:
        self.page.heading("The gap")
        gap = dual.gap(self.X, self.y, self.w, self.b, self.xi, self.alpha, self.C)
        slacks = "Σ αᵢ(mᵢ − 1)" if self.hard else "Σ αᵢ(mᵢ − 1 + ξᵢ) + Σ μᵢξᵢ"
        self.show((dual.gap, related(f"P − D = ½‖w − Σ αᵢyᵢxᵢ‖² + {slacks} − b Σ αᵢyᵢ", gap)))
        self.page.say(
            "Every value above was computed exactly, and only its printing is rounded. "
            "No feasible P is below any feasible D, so at a gap of 0 both are optimal."
        )


def explain_inseparability(page: Text, error: NotSeparable, max_rows: int) -> None:
    p, weights = error.problem, Rationals.of(error.witness)
    page.heading("No plane separates the classes")
    page.say(
        "The hard margin asks for mᵢ ≥ 1 in every row. But take these weights λ ≥ 0, zero in other rows:"
    )
    used = np.flatnonzero(weights.sign())
    page.table(["row", "y", "λ"], [[str(i + 1), f"{p.y[i]:+}", brief(weights[i])] for i in used[:max_rows]])
    if len(used) > max_rows:
        page.say(f"That is {max_rows} of {reports.count(len(used), 'row')}; --rows shows more.")
    page.formulas(
        (TAGS[lagrangian.expansion][0], largest("Σ λᵢyᵢxᵢ", lagrangian.expansion(p.X, p.y, weights))),
        (TAGS[lagrangian.balance][0], related("Σ λᵢyᵢ", lagrangian.balance(p.y, weights))),
        (TAGS[dual.objective][0], f"D(tλ) = {brief(dual.objective(p.X, p.y, weights))}t"),
    )
    page.say(
        "So Σ λᵢmᵢ = 0 for every w and b, and the margins cannot all be positive. The dual grows without "
        f"limit along λ. The point {vector(Rationals.of(error.point))} is in both classes' convex hulls."
    )


def vector(values: Rationals) -> str:
    entries = [brief(values[k]) for k in range(min(len(values), MAX_ENTRIES))]
    return f"({', '.join(entries + ['…'] * (len(values) > MAX_ENTRIES))})"


def largest(name: str, values: Rationals) -> str:
    """The entry that is farthest from zero speaks for them all."""
    return related(f"max |{name}|", Rationals.join([abs(values), [0]]).max())


def _sample(cases: Any, limit: int) -> list[int]:
    """At most that many rows, taken from each case in turn."""
    turn = np.zeros(len(cases), dtype=int)
    for name in MEANINGS:
        turn[cases == name] = np.arange((cases == name).sum())
    return sorted(turn.argsort(kind="stable")[:limit].tolist())
