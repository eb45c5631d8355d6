"""The result of an audit, for people and for programs."""

import math
import sys
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from svmref.proof.scales import Range

# How the symbols in our messages are written where the output's encoding lacks them, as cp1252 does.
SPELLINGS = {
    "α": "alpha",
    "σ": "sigma",
    "Σ": "sum",
    "∞": "inf",
    "−": "-",
    "×": "*",
    "·": "*",
    "‖": "||",
    "½": "1/2 ",
    "²": "^2",
    "⁻": "^-",
    "⁵": "5",
    "⁶": "6",
    "ᵀ": "^T ",
    "ᵢ": "[i]",
    "₁": "_1",
}


def for_stdout(text: str) -> str:
    """The text with whatever `print` could not encode spelled out or escaped. UTF-8 keeps every symbol."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    for symbol, spelling in SPELLINGS.items():
        if not symbol.encode(encoding, "ignore"):
            text = text.replace(symbol, spelling)
    return text.encode(encoding, "backslashreplace").decode(encoding)


class Row(NamedTuple):
    """A row with a large share of the duality gap."""

    row: int
    alpha: float | None  # the solver's, if it gave any
    margin: float
    gap: float  # its share of the duality gap

    def line(self) -> str:
        if self.alpha is None:
            return f"row {self.row} adds most to the duality gap: margin = {self.margin:.6g}"
        return f"row {self.row} breaks KKT: α = {self.alpha:.6g}, margin = {self.margin:.6g}"


class Judged:
    """Whatever has a `verdict`, and prints as a report."""

    @property
    def passed(self: Any) -> bool:
        return bool(self.verdict == "pass")

    def __bool__(self) -> bool:
        """So that a bare `assert report` cannot let a failure through."""
        return self.passed

    def assert_passed(self) -> None:
        """Raise AssertionError with the whole report, unless the verdict is "pass"."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(str(self))


@dataclass(frozen=True)
class Report(Judged):
    """Every (lo, hi) is proven. A measure that the model does not define is None."""

    verdict: str  # "pass", "fail" or "undecided"
    reasons: list[str]  # what was disproven, or why nothing could be decided
    causes: list[str]  # what may have led to it
    rtol: float
    precision: str
    optimum: Range = (0.0, math.inf)  # P*
    excess: Range = (0.0, math.inf)  # P(w, b) − P*
    w_error: Range | None = None  # ‖w − w*‖
    w_scale: Range | None = None  # ‖w*‖, or the floor where that is zero
    decision_error: Range | None = None  # the worst |f − f*|/max(1, |f*|)
    changed_predictions: tuple[int, int] | None = None  # among the training rows
    dual_infeasibility: float | None = None
    worst_rows: tuple[Row, ...] = ()
    notes: list[str] = field(default_factory=list)  # what was not judged
    parts: dict[str, "Report"] = field(default_factory=dict)  # of a multiclass model, by their classes

    def to_json(self) -> dict[str, Any]:
        """A JSON-ready dict, with null for an infinite bound."""
        rows = [row._asdict() for row in self.worst_rows]
        parts = {name: part.to_json() for name, part in self.parts.items()}
        return _finite(vars(self) | {"worst_rows": rows, "parts": parts})  # type: ignore[no-any-return]

    def __str__(self) -> str:
        return for_stdout("\n".join(self.lines()))

    def lines(self) -> list[str]:
        lines = [f"{self.verdict.upper()} (rtol {self.rtol:g}, {self.precision})", *self.reasons]
        infeasibility = self.dual_infeasibility
        measures = {
            "error in w": _shares(self.w_error, self.w_scale),
            "error in decision values": _shares(self.decision_error, (1, 1)),
            "excess objective": _shares(self.excess, self.optimum),
            "changed predictions": self.changed_predictions and _span(*map(str, self.changed_predictions)),
            "dual infeasibility": None if infeasibility is None else f"{infeasibility:.2g}",
        }
        lines += [f"{name:<26}{text}" for name, text in measures.items() if text]
        if not self.passed:
            lines += [row.line() for row in self.worst_rows[:3]]
        told = {*self.reasons, *(f"{name}: {c}" for name, part in self.parts.items() for c in part.causes)}
        lines += [f"likely cause: {cause}" for cause in self.causes if cause not in told]
        lines += [f"note: {note}" for note in self.notes]
        for name, part in self.parts.items():
            lines += [f"{name}: {part.verdict.upper()}", *([] if part.passed else part.lines()[1:])]
        return [lines[0], *(f"  {line}" for line in lines[1:])]


def _shares(error: Range | None, scale: Range | None) -> str | None:
    if error is None or scale is None or error == (0, math.inf):
        return None
    low = error[0] / scale[1] if scale[1] else 0
    high = error[1] / scale[0] if scale[0] else math.inf
    if low == math.inf:
        return "infinite"
    if high == math.inf:
        return f"at least {_percent(low)}" if low else None
    if high < 1e-9:
        return "under 1e-07%"
    return _span(_percent(low), _percent(high)) if low else f"at most {_percent(high)}"


def _percent(share: float) -> str:
    return f"{100 * share:,.0f}%" if 1 <= share < 1e6 else f"{100 * share:.3g}%"


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
