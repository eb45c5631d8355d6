"""Verify proven bounds: `python -I bounds_checker.py CERTIFICATE` exits 0 (valid), 1 (invalid) or 2.

This is the second opinion where values are irrational. It needs the standard library, and checker.py beside
it. docs/certificates.md has the format and the argument. What can be exact is in integers. The rest is in
`decimal`, where a whole formula is rounded one way: each operation in it rises with its rounded operands.
"""

import sys
from collections.abc import Callable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal, getcontext, localcontext
from fractions import Fraction
from functools import lru_cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

if __package__:
    from svmref import checker
else:  # `python -I` does not look beside the script
    spec: Any = spec_from_file_location("checker", Path(__file__).with_name("checker.py"))
    spec.loader.exec_module(checker := module_from_spec(spec))

afford, bits, dot = checker.afford, checker.bits, checker.dot
expect, fields, number, require = checker.expect, checker.fields, checker.number, checker.require

PRECISIONS = (25, 50, 100, 200, 400, 800, 1600, 3200)  # in decimal digits
KERNELS = {"rbf": ["gamma"], "sigmoid": ["gamma", "coef0"]}  # the irrational ones, with their parameters
SIGMOID = "with a sigmoid kernel, this claim must be about a repair of it"
UP, DOWN = 1, -1


def verify(certificate: Any) -> str:
    """What the certificate proves, in a sentence. Raises InvalidCertificate if it proves anything less."""
    return checker.prove(
        certificate, Problem, bounds=bounds, not_separable=not_separable, not_convex=not_convex
    )


def bounds(p: "Problem", claim: Any, evidence: Any) -> str:
    """Weak duality: lower ≤ max(0, D(α)) ≤ P* ≤ P(w, b) ≤ upper, for a feasible α."""
    fields(claim, "claim", "kind", "lower", "upper", "b", "w" if p.linear else "scale")
    fields(evidence, "evidence", "alpha", *["convexity"] * p.may_be_indefinite)
    expect(p.kernel != "sigmoid", SIGMOID)
    lower = number(claim["lower"], "lower")
    upper = None if claim["upper"] == "inf" else number(claim["upper"], "upper")
    point = Point(p, claim, evidence["alpha"])
    if p.may_be_indefinite:
        checker.positive_semidefinite(p, evidence["convexity"])
    for digits in precisions(p):
        point.evaluate(digits)
        below = lower <= 0 or point.dual(DOWN) >= lower
        above = upper is None or point.primal(UP) <= upper
        if below and above:
            break
        require(below or point.dual(UP) >= lower, "lower is above the dual objective of this alpha")
        for i in point.violations(DOWN) if upper is not None else ():
            require(False, f"row {i}: the margin is below 1, so this plane gives no upper bound")
        require(
            upper is None or above or point.primal(DOWN) <= upper, "upper is below the value of this plane"
        )
    with rounding(DOWN, 15):
        low = decimal(lower)
    with rounding(UP, 15):
        return (
            f"bounds: the optimal objective is between {low} and {'inf' if upper is None else decimal(upper)}"
        )


def not_separable(p: "Problem", claim: Any, evidence: Any) -> str:
    """Weights that cancel within each set of equal rows cancel under the RBF kernel too."""
    expect(p.kernel != "sigmoid", SIGMOID)
    if p.kernel == "rbf":
        p.K, p.K_unit = lambda i, j: int(p.argument(i, j) == 0), 1
    proven = checker.not_separable(p, claim, evidence)
    if p.repaired == "precomputed":  # the least repair can make a definite matrix singular
        p.K, p.K_unit, p.K_bits = lambda i, j: p.X[max(i, j)].get(min(i, j), 0), p.X_unit, p.X_bits
        checker.not_separable(p, claim, evidence)
    return proven


def not_convex(p: "Problem", claim: Any, evidence: Any) -> str:
    """vᵀKv < 0, whatever the errors in K."""
    fields(claim, "claim", "kind")
    fields(evidence, "evidence", "v")
    v, _ = p.multipliers(evidence["v"], "v", signed=True)
    require(not p.repaired, "a repaired matrix cannot show that the kernel is not convex")
    for _ in precisions(p):
        square, error = dot(v, p.kernel_times(v, list(v))), p.K_error * sum(map(abs, v.values())) ** 2
        require(square - error < 0, "v'Kv is not negative")
        if square + error < 0:
            break
    return "not convex: the kernel matrix is not positive semidefinite"


def precisions(p: "Problem") -> Iterator[int]:
    """Ever more digits, with the kernel's values to match. The caller stops once its claim is settled."""
    for digits in PRECISIONS:
        if p.kernel in KERNELS:
            p.approximate(digits)
        yield digits
    expect(False, f"too large: {PRECISIONS[-1]} digits do not settle the claim")


class Point:
    """A feasible α, and a plane: w, or with a kernel, `scale` times v = Σ αᵢyᵢΦ(xᵢ)."""

    def __init__(self, p: "Problem", claim: Any, alpha: Any) -> None:
        self.p, self.b = p, number(claim["b"], "b")
        self.alpha, self.alpha_unit = p.multipliers(alpha, "alpha")
        self.beta = {i: a * p.y[i] for i, a in self.alpha.items()}
        self.length = bits([self.alpha], self.alpha_unit) + bits([p.C], p.C_unit)
        self.afford_rows(self.length, PRECISIONS[0])
        for i, a in self.alpha.items() if p.loss in ("hinge", "logistic") and not p.hard else ():
            require(a * p.C_unit <= p.C[i] * self.alpha_unit, f"row {i}: alpha is above C")
        balance = Fraction(sum(self.beta.values()), self.alpha_unit)
        require(p.intercept != "free" or balance == 0, "the sum of alpha y is not 0")
        require(p.intercept != "none" or self.b == 0, "b is not 0, though there is no intercept")
        # A penalised intercept is one more feature, with these entries in w and in v.
        self.w_b, self.v_b = (z * (p.intercept == "penalized") for z in (self.b / p.B, p.B * balance))
        self.scale = number(claim.get("scale", "1"), "scale")
        if p.linear:
            self.w, self.w_unit = checker.vector(claim["w"], "w")
            self.v, self.v_unit = checker.combine(p.X, self.beta), p.X_unit * self.alpha_unit
            afford(len(self.w) + len(self.v), *[bits([self.w, self.v])] * 2)
        if p.penalty == "l1":
            for j, vj in self.v.items():
                require(abs(vj) <= self.v_unit, f"column {j}: the sum of alpha y x is beyond 1")
            require(abs(self.v_b) <= 1, "B times the sum of alpha y is beyond 1")

    def evaluate(self, digits: int) -> None:
        """Each margin, within `error`, in units of 1/`unit`. And ‖v‖², within `v_error`."""
        p, b, t, self.digits = self.p, self.b, self.scale, digits
        if p.linear:
            afford(sum(map(len, p.X)), p.X_bits, bits([self.w]), kept=len(p.X))
            f, f_unit, error = {i: dot(p.X[i], self.w) for i in p.rows}, p.X_unit * self.w_unit, 0
            self.v_square, self.v_error = Fraction(dot(self.v, self.v), self.v_unit**2), Fraction(0)
        else:
            size, f_unit = sum(self.alpha.values()), p.K_unit * self.alpha_unit
            f, error = p.kernel_times(self.beta, p.rows), p.K_error * size
            self.v_square = Fraction(dot(self.beta, f), f_unit * self.alpha_unit)
            self.v_error = Fraction(error * size, f_unit * self.alpha_unit)
        factor, offset = t.numerator * b.denominator, b.numerator * t.denominator * f_unit
        self.unit, self.error = f_unit * t.denominator * b.denominator, error * abs(factor)
        self.afford_rows(self.length + bits([f]) + bits([], factor, offset, self.unit), digits)
        self.margins = {i: p.y[i] * (f[i] * factor + offset) for i in p.rows}

    def violations(self, way: int) -> list[int]:
        """The rows that may break a hard margin (UP), or that surely do (DOWN)."""
        return [i for i, m in self.margins.items() if self.p.hard and m - way * self.error < self.unit]

    def primal(self, way: int) -> Decimal:
        """A bound on P = Ω + Σ Cᵢ·loss(mᵢ). Every loss falls as the margin rises."""
        p, loss = self.p, LOSSES[self.p.loss]
        if p.penalty == "l1":
            omega = Fraction(sum(map(abs, self.w.values())), self.w_unit) + abs(self.w_b)
        elif p.linear:
            omega = (Fraction(dot(self.w, self.w), self.w_unit**2) + self.w_b**2) / 2
        else:
            omega = (self.scale**2 * (self.v_square + way * self.v_error) + self.w_b**2) / 2
        with rounding(way, self.digits):
            if p.hard:
                return Decimal("inf") if self.violations(way) else decimal(omega)
            paid = (p.C[i] * loss(Decimal(way * self.error - m) / self.unit) for i, m in self.margins.items())
            return decimal(omega) + sum(paid, Decimal(0)) / p.C_unit

    def dual(self, way: int) -> Decimal:
        """A bound on D = Σ gain(αᵢ, Cᵢ) − Ω*(v). A gain scales with α and C, so it takes them in one unit."""
        p, gain = self.p, GAINS["hinge" if self.p.hard else self.p.loss]
        conjugate = (self.v_square - way * self.v_error + self.v_b**2) / 2 * (p.penalty == "l2")
        with rounding(way, self.digits):
            gains = (gain(a * p.C_unit, p.C[i] * self.alpha_unit) for i, a in self.alpha.items())
            return sum(gains, Decimal(0)) / (p.C_unit * self.alpha_unit) + decimal(-conjugate)

    def afford_rows(self, length: int, digits: int) -> None:
        """Each row's arithmetic on integers of that many bits, and its exps and logs."""
        afford(20 * len(self.p.rows), length + 4 * digits, length + 4 * digits, kept=len(self.p.rows))
        afford_exps(12 * len(self.p.rows) * (self.p.loss in ("logistic", "exponential")), digits)


def softplus(z: Decimal) -> Decimal:
    """ln(1 + eᶻ), with no overflow."""
    return max(z, Decimal(0)) + ln(1 + exp(z.copy_abs().copy_negate()))


def entropy(a: int, C: int) -> Decimal:
    """a·ln(C/a), which is 0 at 0."""
    return a * ln(Decimal(C) / a) if a else Decimal(0)


LOSSES: dict[str, Callable[[Decimal], Decimal]] = {  # of z = −margin
    "hinge": lambda z: max(1 + z, Decimal(0)),
    "squared_hinge": lambda z: max(1 + z, Decimal(0)) * max(1 + z, Decimal(0)),
    "logistic": softplus,
    "exponential": lambda z: exp(z),
}
GAINS: dict[str, Callable[[int, int], Decimal]] = {  # the least C·loss(m) + a·m, over all m
    "hinge": lambda a, C: Decimal(a),
    "squared_hinge": lambda a, C: Decimal(a * (4 * C - a)) / (4 * C),
    "logistic": lambda a, C: entropy(a, C) + entropy(C - a, C),
    "exponential": lambda a, C: entropy(a, C) + a,
}


class Problem(checker.Problem):
    """With the smooth losses, and kernels whose K(i, j) is within `K_error` of Kᵢⱼ·K_unit."""

    losses, K_error, digits = tuple(LOSSES), 0, 0
    repaired = ""  # the name of the kernel, if a repair has taken its place

    def read_kernel(self, kernel: Any) -> str:
        expect(not self.hard or "hinge" in self.loss, f"the {self.loss} loss needs a finite C")
        name = checker.choice(kernel, "name", "linear", "polynomial", "precomputed", *KERNELS)
        repaired = name in ("precomputed", "sigmoid") and "repair" in kernel
        given = {key: value for key, value in kernel.items() if key != "repair" or not repaired}
        if name in KERNELS:
            self.read_irrational(name, given)
        else:
            super().read_kernel(given)
        return self.read_repair(name, kernel["repair"]) if repaired else name

    def read_irrational(self, name: str, kernel: Any) -> None:
        """Kᵢⱼ is exp(−z) or tanh(z), at z = argument(i, j)/argument_unit."""
        fields(kernel, "kernel", "name", *KERNELS[name])
        expect(number(kernel["gamma"], "gamma") >= 0, "gamma must not be negative")
        line = {
            "name": "polynomial",
            "degree": "1",
            "gamma": kernel["gamma"],
            "coef0": kernel.get("coef0", "0"),
        }
        super().read_kernel(line)
        self.afford_kernel(len(self.rows), 0)
        inner, square = self.K, {i: self.K(i, i) for i in self.rows}
        self.argument = (lambda i, j: square[i] - 2 * inner(i, j) + square[j]) if name == "rbf" else inner
        self.argument_unit, self.argument_bits = self.K_unit, self.K_bits + 2
        self.function, self.may_be_indefinite = (decay, False) if name == "rbf" else (tanh, True)

    def approximate(self, digits: int) -> None:
        context = Context(digits + 5, ROUND_FLOOR, MIN_EMIN, MAX_EMAX, traps=[])
        value = lru_cache(2**12)(lambda z: self.function(z, self.argument_unit, digits, context))
        self.K, self.K_unit, self.K_error = lambda i, j: value(self.argument(i, j)), 10**digits, 5
        self.K_bits, self.digits = self.argument_bits + 4 * digits, digits

    def read_repair(self, name: str, repair: Any) -> str:
        """Put a symmetric matrix in the kernel's place, once each entry is shown to be within `amount`."""
        fields(repair, "repair", "amount", "matrix")
        amount = number(repair["amount"], "amount")
        M, unit = checker.matrix(checker.array(repair["matrix"], "matrix", len(self.X)), "matrix")
        expect(all(j <= i for i, row in enumerate(M) for j in row), "matrix must be a lower triangle")
        self.kernel, M_bits, q = name, bits(M, unit), amount.denominator

        def mirrored(i: int, j: int) -> int:
            return M[max(i, j)].get(min(i, j), 0)

        for _ in precisions(self):
            self.afford_kernel(len(self.rows) ** 2, M_bits)
            change, i = max(
                (abs(mirrored(i, j) * self.K_unit - self.K(i, j) * unit), i)
                for i in self.rows
                for j in self.rows
            )
            allowed, error = amount.numerator * unit * self.K_unit, self.K_error * unit
            require((change - error) * q <= allowed, f"row {i}: the repair is larger than its amount")
            if (change + error) * q <= allowed:
                break
        self.K, self.K_unit, self.K_bits = mirrored, unit, M_bits
        self.K_terms, self.K_error, self.digits = 1, 0, 0
        self.repaired = name
        with rounding(UP, 3):
            return f"about a matrix REPAIRED, by at most {decimal(amount)} an entry, from the {name}"

    def afford_kernel(self, entries: int, other_bits: int) -> None:
        super().afford_kernel(entries, other_bits)
        afford_exps(entries, self.digits)


def decay(z: int, unit: int, digits: int, context: Context) -> int:
    """exp(−z/unit)·10^digits within 2, for z ≥ 0: the cut costs 0.1, exp far less, and the floor 1."""
    if z > 3 * digits * unit:  # e⁻³ < 1/10
        return 0
    cut = context.scaleb(-(z * 10 ** (digits + 1) // unit), -digits - 1)  # exact: z/unit is below 10⁴
    return int(context.scaleb(context.exp(cut), digits))


def tanh(z: int, unit: int, digits: int, context: Context) -> int:
    """tanh(z/unit)·10^digits within 5. It is ±(1 − e)/(1 + e), whose slope in e = exp(−2|z|) is at most 2."""
    one, e = int(10**digits), decay(2 * abs(z), unit, digits, context)
    return (1 if z > 0 else -1) * ((one - e) * one // (one + e))


def rounding(way: int, digits: int) -> Any:
    """Within this context, + − × ÷ round that way. Overflow and underflow do too."""
    mode = ROUND_CEILING if way == UP else ROUND_FLOOR
    return localcontext(Context(digits, mode, MIN_EMIN, MAX_EMAX, clamp=0, traps=[]))


def decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def outward(nearest: Decimal) -> Decimal:
    """exp and ln round to the nearest in any context, so the next number is a bound."""
    return nearest.next_plus() if getcontext().rounding == ROUND_CEILING else nearest.next_minus()


def exp(z: Decimal) -> Decimal:
    return max(outward(z.exp()), Decimal(0))


def ln(z: Decimal) -> Decimal:
    return Decimal(0) if z == 1 else outward(z.ln())


def afford_exps(count: int, digits: int) -> None:
    """Refuse a step that takes too many. A log counts as several."""
    work = count * digits**2 * (30 + digits // 20)
    expect(work <= checker.MAX_WORK, f"too large: one step would take too many exps of {digits} digits")


if __name__ == "__main__":
    sys.exit(checker.main(sys.argv[1:], verify))
