"""The figures of the notes. Each function draws on the axes that it is given."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from svmref.arithmetic.matrix import dense
from svmref.arithmetic.rationals import Array, Rationals
from svmref.cli.numerals import decimal
from svmref.cli.output import plain
from svmref.equations import losses
from svmref.formats.dataset import Dataset
from svmref.models.solution import ExactSolution, Solution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = {-1: "#0072b2", 1: "#d55e00"}  # told apart by the colour-blind too
GREEN = "#009e73"
GRID = 120  # points along each side, for a curved boundary

# How a row is drawn, by its case: the legend's words, the marker, and whether it is ringed.
STYLES = {
    "outside": ("α = 0", ".", False),
    "candidate": ("α = 0, on the boundary", "P", False),
    "free": ("free support vector", "o", True),
    "bounded": ("α = C, on the boundary", "D", True),
    "inside": ("inside the band", "s", True),
    "on plane": ("on the plane", "^", True),
    "misclassified": ("misclassified", "X", True),
    "no weight": ("no weight", "x", False),
    "support": ("α > 0", "o", True),  # all that an inexact solution knows
}


class OtherAnswer(NamedTuple):
    """Another solver's answer."""

    name: str
    decision_function: Callable[[Array], Array]


def boundary(ax: "Axes", data: Dataset, solution: Solution, other: OtherAnswer | None) -> None:
    """Two features: the plane, its band, the slacks, and the rows by their cases."""
    p = solution.problem
    X = dense(p.X.floats)
    steps = 2 if p.kernel is None else GRID  # contours of a linear function are exact on any grid
    with np.errstate(over="raise"):
        size = np.ptp(X, axis=0)
        size = np.maximum(np.where(size > 0, size, size.max() or 1), abs(X).max(0) * 1e-11)
        u, v = np.meshgrid(*np.linspace(X.min(0) - size / 8, X.max(0) + size / 8, steps).T)
    points = np.column_stack([u.ravel(), v.ravel()])
    f = _floats(solution.decision_function(points)).reshape(u.shape)

    def line(values: Array, levels: list[float], label: str, **style: Any) -> None:
        crossed = [level for level in levels if values.min() < level < values.max()]
        if crossed:
            ax.contour(u, v, values, crossed, **{f"{key}s": value for key, value in style.items()})
        ax.plot([], [], label=label if crossed else f"{label} (out of view)", **style)

    ax.contourf(u, v, f, [-1, 0, 1], colors=list(COLOURS.values()), alpha=0.09)
    line(f, [0], "exact optimum" if solution.exact else "optimum (not exact)", color="black", linewidth=1.6)
    line(f, [-1, 1], "margins f = ±1", color="0.4", linewidth=0.9, linestyle="dashed")
    if other:
        g = other.decision_function(points).reshape(u.shape)
        line(g, [0], f"solver: {plain(other.name)}", color=GREEN, linewidth=2)
        line(g, [-1, 1], "its margins", color=GREEN, linewidth=0.9, linestyle="dashed")

    if solution.w is not None and (w := _floats(solution.w)).any():
        xi = _floats(solution.xi) * p.active
        ends = X + np.outer(p.y * xi, w / np.hypot(*w)) / np.hypot(*w)  # straight to the row's own boundary
        _slacks(ax, X[xi > 0], ends[xi > 0])
    _rows(ax, data, solution, X[:, 0], X[:, 1])
    ax.set(xlim=(u.min(), u.max()), ylim=(v.min(), v.max()))
    ax.set(xlabel=plain(data.feature_name(0)), ylabel=plain(data.feature_name(1)))
    ax.set_aspect("equal" if size.max() < 3 * size.min() else "auto")


def decision_values(ax: "Axes", data: Dataset, solution: Solution, other: OtherAnswer | None) -> None:
    """Any number of features: the rows along f(x), one class above the other or against a solver's f(x)."""
    p = solution.problem
    f = _floats(solution.decision_function(p.X))
    for sign, colour in COLOURS.items():
        ax.axvspan(0, sign, color=colour, alpha=0.09, linewidth=0)
        legend = "margins f = ±1" if sign > 0 else ""
        ax.axvline(sign, color="0.4", linewidth=0.9, linestyle="dashed", label=legend)
    ax.axvline(0, color="black", linewidth=1.6, label="f = 0")
    if other:
        height = other.decision_function(p.X.floats)
        ax.axline((0, 0), slope=1, color=GREEN, linewidth=1, label="where they agree")
        ax.set(ylabel=f"f(x) of {plain(other.name)}")
    else:
        height = p.y * 0.55 + (np.arange(p.n_rows) * 0.618034 % 1 - 0.5) * 0.9  # evenly scattered
        short = p.active & (p.y * f < 1) & (p.n_rows <= 200)
        _slacks(ax, np.column_stack([f, height])[short], np.column_stack([p.y, height])[short])
        ax.set_yticks([-0.55, 0.55], [plain(data.class_name(label))[:20] for label in p.classes.tolist()])
    _rows(ax, data, solution, f, height)
    ax.set(xlabel="f(x) of the exact optimum" if solution.exact else "f(x) of the optimum (not exact)")


def surrogate_losses(ax: "Axes") -> None:
    z = np.r_[np.linspace(-2, -1e-9, 200), np.linspace(0, 3, 301)]
    ax.plot(z, losses.zero_one(z), color="black", linewidth=2, label="0/1")
    ax.plot(z, losses.hinge(z), color=COLOURS[1], linewidth=2, label="hinge")
    ax.plot(z, losses.squared_hinge(z), color=COLOURS[1], linestyle="dotted", label="squared hinge")
    ax.plot(z, losses.exponential(z), color=GREEN, label="exponential")
    ax.plot(z, losses.logistic(z) / np.log(2), color=COLOURS[-1], label="logistic, base 2")
    ax.plot(z, losses.logistic(z), color=COLOURS[-1], linestyle="dashed", label="logistic, base e")
    ax.set(xlim=(-2, 3), ylim=(-0.1, 4), xlabel="margin z = y f(x)", ylabel="loss")


def against_C(ax: "Axes", solutions: Sequence[ExactSolution]) -> None:
    """The trade-off that C sets (S8): a narrower band for less slack."""
    C = [float(solution.problem.C) for solution in solutions]
    slack = [float(solution.problem.weights @ Rationals.of(solution.xi)) for solution in solutions]
    ax.semilogx(C, [solution.margin_width for solution in solutions], ".-", color=COLOURS[-1])
    ax.set_yscale("log", base=2)
    ax.set_xlabel("C")
    ax.set_ylabel("width of the band, 2/‖w‖", color=COLOURS[-1])
    right = ax.twinx()
    right.plot(C, slack, ".-", color=COLOURS[1])
    right.set_ylim(bottom=0)
    right.set_ylabel("total slack, Σ ξ", color=COLOURS[1])
    for axis in ax.xaxis, ax.yaxis:  # matplotlib's own labels for powers of ten need the maths that is off
        axis.set_major_formatter(lambda x, _: decimal(x, 6))
        axis.set_minor_formatter("")


def _slacks(ax: "Axes", starts: Array, ends: Array) -> None:
    if len(starts):
        x, y = np.stack([starts, ends, starts * np.nan], axis=1).reshape(-1, 2).T
        ax.plot(x, y, color="0.45", linewidth=0.7, label="slack ξ")


def _rows(ax: "Axes", data: Dataset, solution: Solution, x: Array, y: Array) -> None:
    p = solution.problem
    if isinstance(solution, ExactSolution):
        cases = solution.cases
    else:
        cases = np.where(p.active, np.where(solution.alpha > 0, "support", "outside"), "no weight")
    area = float(np.clip(4000 / p.n_rows, 4, 42))
    for (sign, colour), label in zip(COLOURS.items(), p.classes.tolist(), strict=True):
        side = "positive" if sign > 0 else "negative"
        ax.fill([], [], color=colour, label=f"{side}: {plain(data.class_name(label))[:30]}")
    for case, (words, marker, ringed) in STYLES.items():
        if case not in cases:
            continue
        edge: dict[str, Any] = {"edgecolors": "black", "linewidths": area / 50} if ringed else {}
        for sign, colour in COLOURS.items():
            rows = (cases == case) & (p.y == sign)
            ax.scatter(x[rows], y[rows], area, colour, marker=marker, zorder=3, rasterized=area < 5, **edge)
        ax.scatter([], [], 42, "0.6", marker=marker, label=words, **edge)


def _floats(values: Any) -> Array:
    return np.array(values, dtype=float)
