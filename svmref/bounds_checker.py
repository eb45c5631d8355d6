"""Verify proven bounds: `python -I bounds_checker.py CERTIFICATE` exits 0 (valid), 1 (invalid) or 2.

This is the second opinion where values are irrational. It needs the standard library, and checker.py beside
it, whose notation and three parts it shares. docs/certificates.md has the format and the argument.

What can be exact is exact. The rest is in `decimal`, where a whole formula is rounded one way, UP or DOWN.
That gives a bound, because each operation in the formula rises with its rounded operands.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal, getcontext, localcontext
from fractions import Fraction
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if __package__:
    from svmref import checker
else:  # `python -I` does not look beside the script
    spec: Any = spec_from_file_location("checker", Path(__file__).with_name("checker.py"))
    checker = module_from_spec(spec)
    spec.loader.exec_module(checker)
if TYPE_CHECKING:
    from svmref.checker import ClassificationTask, ExactMatrix, ExactVector, KernelMatrix, StatedClaim

require, expect = checker.require, checker.expect
UP, DOWN = 1, -1


# 1. The mathematics


class StatedRepair(NamedTuple):
    amount: Fraction
    matrix: KernelMatrix  # symmetric


class KernelTerms(NamedTuple):
    """The terms of P and D that depend on the kernel's values. Each is known to within its error."""

    m: ExactVector
    omega: Fraction  # Ω(w, b)
    conjugate: Fraction  # Ω*(v, s)
    m_error: Fraction = Fraction(0)
    omega_error: Fraction = Fraction(0)
    conjugate_error: Fraction = Fraction(0)


def verify(certificate: Any) -> str:
    """What the certificate proves, in a sentence. Raises InvalidCertificate if it proves anything less."""
    proofs = {"bounds": bounds, "not_separable": not_separable, "not_convex": not_convex}
    kind = checker.read_kind(certificate, proofs)
    p, K, repair = read_problem(certificate["problem"])
    if repair is not None:
        require(kind != "not_convex", "a repaired matrix cannot show that the kernel is not convex")
        within_amount(p, K, repair)
        K = repair.matrix
    elif kind != "not_convex":
        expect(p.kernel != "sigmoid", "with a sigmoid kernel, this claim must be about a repair of it")
        checker.symmetric(p)
    claim = checker.read_claim(p, K, certificate["claim"], certificate["evidence"])
    return f"{proofs[kind](p, K, claim)} ({p.description}, {describe_kernel(p, repair)})"


def bounds(p: ClassificationTask, K: KernelMatrix, claim: StatedClaim) -> str:
    """Weak duality: lower ≤ D(α) ≤ P* ≤ P(w, b) ≤ upper, for a feasible α."""
    lower, upper, alpha = claim.lower, claim.upper, claim.alpha
    feasible(p, alpha, claim.b)
    checker.convex(K, claim)
    for digits in precisions():
        terms = kernel_terms(p, to_precision(K, digits), claim)
        lower_holds = lower <= p.least_objective() or lower <= dual(p, alpha, terms, DOWN, digits)
        upper_holds = upper is None or primal(p, terms, UP, digits) <= upper
        if lower_holds and upper_holds:
            break
        # Either the claim is false, or more digits are needed.
        if not lower_holds:
            highest = dual(p, alpha, terms, UP, digits)
            require(lower <= highest, "lower is above the dual objective of this alpha")
        if upper is not None and not upper_holds:
            if p.loss == "hard_margin":
                m = terms.m + terms.m_error
                require(m >= 1, "row {}: the margin is below 1, so this plane gives no upper bound")
            lowest = primal(p, terms, DOWN, digits)
            require(lowest <= upper, "upper is below the value of this plane")
    return f"bounds: the optimal objective is between {describe_bounds(lower, upper)}"


def feasible(p: ClassificationTask, alpha: ExactVector, b: Fraction) -> None:
    s = alpha @ p.y
    require(alpha >= 0, "row {}: alpha is negative")
    if p.loss in ("hinge", "logistic"):
        require(alpha <= p.C, "row {}: alpha is above C")
    if p.intercept == "free":
        require(s == 0, "the sum of alpha y is not 0")
    if p.intercept == "none":
        require(b == 0, "b is not 0, though there is no intercept")
    if p.penalty == "l1":
        v = (alpha * p.y) @ p.X
        require(abs(v) <= 1, "column {}: the sum of alpha y x is beyond 1")
        if p.intercept == "penalized":
            require(abs(p.B * s) <= 1, "B times the sum of alpha y is beyond 1")


def kernel_terms(p: ClassificationTask, K: KernelMatrix, claim: StatedClaim) -> KernelTerms:
    beta, b = claim.alpha * p.y, claim.b
    omega_b = checker.intercept_penalty(p, b)
    conjugate_b = (p.B * beta.sum()) ** 2 / 2 if p.intercept == "penalized" else 0
    if p.kernel == "linear":
        m = p.margins(p.X @ claim.w, b)
        omega = checker.penalty(p, claim.w) + omega_b
        if p.penalty == "l1":  # its conjugate is 0 wherever α is feasible
            return KernelTerms(m, omega, conjugate=Fraction(0))
        v = beta @ p.X
        return KernelTerms(m, omega, conjugate=v @ v / 2 + conjugate_b)
    f = K @ beta  # v·Φ(xᵢ)
    f_error = K.error * abs(beta).sum()
    square = beta @ f  # ‖v‖²
    square_error = f_error * abs(beta).sum()
    return KernelTerms(
        m=p.margins(claim.scale * f, b),
        m_error=abs(claim.scale) * f_error,
        omega=claim.scale**2 * square / 2 + omega_b,
        omega_error=claim.scale**2 * square_error / 2,
        conjugate=square / 2 + conjugate_b,
        conjugate_error=square_error / 2,
    )


def primal(p: ClassificationTask, terms: KernelTerms, way: int, digits: int) -> Decimal:
    """A bound on P = Ω + Σ Cᵢ·loss(mᵢ)."""
    omega = terms.omega + way * terms.omega_error
    m = terms.m - way * terms.m_error  # every loss falls as the margin rises
    with rounding(way, digits):
        if p.loss == "hard_margin":
            return decimal(omega) if m >= 1 else Decimal("inf")
        return decimal(omega) + sum_of_losses(p, m)


def dual(p: ClassificationTask, alpha: ExactVector, terms: KernelTerms, way: int, digits: int) -> Decimal:
    """A bound on D = Σ gain(αᵢ, Cᵢ) − Ω*."""
    conjugate = terms.conjugate - way * terms.conjugate_error
    with rounding(way, digits):
        return sum_of_gains(p, alpha) + decimal(-conjugate)


def hinge(z: Decimal) -> Decimal:
    return max(1 + z, Decimal(0))


def softplus(z: Decimal) -> Decimal:
    """ln(1 + eᶻ), with no overflow."""
    return max(z, Decimal(0)) + ln(1 + exp(z.copy_abs().copy_negate()))


def entropy(a: int, C: int) -> Decimal:
    """a·ln(C/a), which is 0 at 0."""
    return a * ln(Decimal(C) / a) if a else Decimal(0)


LOSSES: dict[str, Callable[[Decimal], Decimal]] = {  # of z = −m, so that each rises with z
    "hinge": hinge,
    "squared_hinge": lambda z: hinge(z) * hinge(z),
    "logistic": softplus,
    "exponential": lambda z: exp(z),
}
GAINS: dict[str, Callable[[int, int], Decimal]] = {  # the least C·loss(m) + a·m, over all m
    "hard_margin": lambda a, C: Decimal(a),
    "hinge": lambda a, C: Decimal(a),
    "squared_hinge": lambda a, C: Decimal(a * (4 * C - a)) / (4 * C),
    "logistic": lambda a, C: entropy(a, C) + entropy(C - a, C),
    "exponential": lambda a, C: entropy(a, C) + a,
}


def not_separable(p: ClassificationTask, K: KernelMatrix, claim: StatedClaim) -> str:
    if p.kernel == "rbf":  # weights that cancel within each set of equal rows cancel under this kernel too
        return checker.not_separable(p, equal_rows(K), claim)
    if p.kernel == "precomputed":  # a repair is not enough: a tiny one can make a definite matrix singular
        checker.not_separable(p, mirrored(p.X), claim)
    return checker.not_separable(p, K, claim)


def not_convex(p: ClassificationTask, K: KernelMatrix, claim: StatedClaim) -> str:
    """vᵀKv < 0, whatever the errors in K."""
    v = claim.v.where(abs(claim.v) > 0)  # vᵀKv needs no other rows of K
    for digits in precisions():
        K = to_precision(K, digits)
        square = v @ (K @ v)
        error = K.error * abs(v).sum() ** 2
        require(square - error < 0, "v'Kv is not negative")
        if square + error < 0:
            break
    return "not convex: the kernel matrix is not positive semidefinite"


def within_amount(p: ClassificationTask, K: KernelMatrix, repair: StatedRepair) -> None:
    """No entry of the repair differs from the kernel's by more than its amount."""
    for digits in precisions():
        K = to_precision(K, digits)
        change, i = greatest_difference(K, repair.matrix, p.y.indices)
        require(change - K.error <= repair.amount, f"row {i}: the repair is larger than its amount")
        if change + K.error <= repair.amount:
            break


# 2. Rounded arithmetic, with the limits on its work

PRECISIONS = (25, 50, 100, 200, 400, 800, 1600, 3200)  # in decimal digits
GUARD_DIGITS = 5  # more than a kernel value needs, so that the rounding of its exp hardly counts
STEP_BITS = 10  # the table of exp goes in steps of 2⁻¹⁰
KERNEL_ERROR = 5  # in the last digit of a kernel value: see `decay` and `tanh`
VALUES_PER_EXP = 5  # given the table, this many kernel values cost about one exp in `decimal`
BITS_PER_DIGIT = 4  # log₂ 10, rounded up
PRODUCTS_PER_ROW = 20  # what a row's loss or gain may cost,
EXPS_PER_ROW = 12  # and what it costs besides if the loss is smooth. A log counts as several


def precisions() -> Iterator[int]:
    """Ever more digits. The caller stops once its claim is settled, or else the claim is refused."""
    yield from PRECISIONS
    raise checker.MalformedCertificate(f"too large: {PRECISIONS[-1]} digits do not settle the claim")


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


def sum_of_losses(p: ClassificationTask, m: ExactVector) -> Decimal:
    """Σ Cᵢ·loss(mᵢ)."""
    afford_rows(p, m.bits, getcontext().prec)
    loss, denominator = LOSSES[p.loss], Decimal(m.denominator)
    total = Decimal(0)
    for Ci, mi in zip(p.C.numerators, m.numerators, strict=True):
        total += Ci * loss(Decimal(-mi) / denominator)
    return total / p.C.denominator


def sum_of_gains(p: ClassificationTask, alpha: ExactVector) -> Decimal:
    """Σ gain(αᵢ, Cᵢ). A gain is 0 at α = 0, and scales with α and C, so it takes them as integers."""
    afford_rows(p, alpha.bits, getcontext().prec)
    gain = GAINS[p.loss]
    total = Decimal(0)
    for a, Ci in zip(alpha.numerators, p.C.numerators, strict=True):
        if a:
            total += gain(a * p.C.denominator, Ci * alpha.denominator)
    return total / (p.C.denominator * alpha.denominator)


class IrrationalKernel(checker.KernelMatrix):
    """Kᵢⱼ = function(argumentᵢⱼ), to that many digits."""

    def __init__(self, function: Callable[..., Any], argument: KernelMatrix, digits: int) -> None:
        value = function(argument.denominator, digits)
        length = argument.bits + BITS_PER_DIGIT * digits
        super().__init__(lambda i, j: value(argument.entry(i, j)), 10**digits, length, argument.X)
        self.function, self.argument, self.digits = function, argument, digits
        self.error = Fraction(KERNEL_ERROR, 10**digits)
        self.convex_by_form = function is decay  # the RBF kernel

    def afford(self, entries: int, other_bits: int) -> None:
        super().afford(entries, other_bits)
        table = min(entries, 3 * self.digits * 2**STEP_BITS + 1)  # the most exps that `decay` can ask for
        afford_exps(max(table, entries // VALUES_PER_EXP), self.digits)


def to_precision(K: KernelMatrix, digits: int) -> KernelMatrix:
    return IrrationalKernel(K.function, K.argument, digits) if isinstance(K, IrrationalKernel) else K


def decay(denominator: int, digits: int) -> Callable[[int], int]:
    """z ↦ exp(−z/denominator)·10^digits within 2, for z ≥ 0: a table's e⁻ᵃ times e⁻ʳ, where 0 ≤ r < 2⁻¹⁰.

    In units of 2⁻ᵇⁱᵗˢ, cutting r costs 1; ending its alternating series 1, since the next term is less; and
    Horner's rule 2, since a step errs by 1 and multiplies the earlier error by r. A unit is below 0.001 of
    the last digit, and the table errs by under 0.002 of it. That leaves the last floor, which costs 1.
    """
    context = Context(digits + GUARD_DIGITS, ROUND_FLOOR, MIN_EMIN, MAX_EMAX, traps=[])
    scale = int(10**digits) << STEP_BITS
    bits = scale.bit_length()
    step, far = 1 << (bits - STEP_BITS), 3 * digits * denominator  # e⁻³ < 1/10
    series = [(1 << bits) // math.factorial(k) for k in range(bits // STEP_BITS, -1, -1)]

    @cache
    def table(steps: int) -> int:
        a = steps / 2**STEP_BITS  # exact in a double
        return int(context.multiply(context.exp(Decimal.from_float(-a)), scale))

    def value(z: int) -> int:
        if z > far:
            return 0
        steps, r = divmod((z << bits) // denominator, step)
        total = 0
        for coefficient in series:
            total = coefficient - (total * r >> bits)
        return table(steps) * total >> (bits + STEP_BITS)

    return value


def tanh(denominator: int, digits: int) -> Callable[[int], int]:
    """z ↦ tanh(z/denominator)·10^digits within 5: (1 − e)/(1 + e) has a slope of at most 2 in e = e⁻²ᶻ."""
    one, falling = int(10**digits), decay(denominator, digits)

    def value(z: int) -> int:
        e = falling(2 * abs(z))
        size = (one - e) * one // (one + e)
        return size if z > 0 else -size

    return value


def squared_distances(X: ExactMatrix, gamma: Fraction) -> KernelMatrix:
    """gamma ‖xᵢ − xⱼ‖²."""
    products = checker.polynomial(X, degree=1, gamma=gamma, coef0=Fraction(0))
    products.afford(len(X.rows), 0)
    inner = products.entry
    square = {i: inner(i, i) for i in X.rows}
    return checker.KernelMatrix(
        lambda i, j: square[i] - 2 * inner(i, j) + square[j], products.denominator, products.bits + 2, X
    )


def equal_rows(K: KernelMatrix) -> KernelMatrix:
    """1 where the RBF kernel K is exactly 1, and 0 elsewhere."""
    assert isinstance(K, IrrationalKernel)
    distance = K.argument.entry
    return checker.KernelMatrix(lambda i, j: 0 if distance(i, j) else 1, 1, K.argument.bits, K.X)


def mirrored(M: ExactMatrix) -> KernelMatrix:
    """The symmetric matrix that has M's lower triangle."""
    rows = M.rows
    return checker.KernelMatrix(lambda i, j: rows[max(i, j)].get(min(i, j), 0), M.denominator, M.bits)


def greatest_difference(K: KernelMatrix, M: KernelMatrix, rows: list[int]) -> tuple[Fraction, int]:
    """The greatest |Kᵢⱼ − Mᵢⱼ|, and its i."""
    K.afford(len(rows) ** 2, M.bits)
    difference = K - M
    size, i = max((abs(difference.entry(i, j)), i) for j in rows for i in rows)
    return Fraction(size, difference.denominator), i


def afford_rows(p: ClassificationTask, bits: int, digits: int) -> None:
    """Refuse too many losses or gains, of numbers of that length."""
    N = len(p.X.rows)
    length = bits + p.C.bits + BITS_PER_DIGIT * digits
    checker.afford(PRODUCTS_PER_ROW * N, length, length, kept=N)
    if p.loss in ("logistic", "exponential"):
        afford_exps(EXPS_PER_ROW * N, digits)


def afford_exps(count: int, digits: int) -> None:
    work = count * digits**2 * (30 + digits // 20)  # an estimate of decimal's exp, in products of words
    expect(work <= checker.MAX_WORK, f"too large: one step would take too many exps of {digits} digits")


# 3. Reading, and the words of the sentence

KERNELS = ("rbf", "sigmoid")  # the irrational ones


def read_problem(section: Any) -> tuple[ClassificationTask, KernelMatrix, StatedRepair | None]:
    p = checker.read_classification(section, LOSSES, checker.KERNELS + KERNELS)
    kernel = dict(section["kernel"])
    repair = None
    if p.kernel in ("precomputed", "sigmoid") and "repair" in kernel:
        repair = read_repair(kernel.pop("repair"), p.n_rows)
    K = read_irrational(p, kernel) if p.kernel in KERNELS else checker.read_kernel(p, kernel)
    return p, K, repair


def read_irrational(p: ClassificationTask, section: Any) -> IrrationalKernel:
    checker.fields(section, "kernel", "name", "gamma", coef0=p.kernel == "sigmoid")
    gamma = checker.number(section["gamma"], "gamma")
    expect(gamma >= 0, "gamma must not be negative")
    if p.kernel == "rbf":
        return IrrationalKernel(decay, squared_distances(p.X, gamma), PRECISIONS[0])
    coef0 = checker.number(section["coef0"], "coef0")
    return IrrationalKernel(tanh, checker.polynomial(p.X, degree=1, gamma=gamma, coef0=coef0), PRECISIONS[0])


def read_repair(section: Any, n_rows: int) -> StatedRepair:
    checker.fields(section, "repair", "amount", "matrix")
    amount = checker.number(section["amount"], "amount")
    rows, denominator = checker.matrix(checker.array(section["matrix"], "matrix", n_rows), "matrix")
    expect(all(j <= i for i, row in enumerate(rows) for j in row), "matrix must be a lower triangle")
    triangle = checker.ExactMatrix(dict(enumerate(rows)), range(n_rows), denominator)
    return StatedRepair(amount, mirrored(triangle))


def describe_bounds(lower: Fraction, upper: Fraction | None) -> str:
    with rounding(DOWN, digits=15):
        low = decimal(lower)
    with rounding(UP, digits=15):
        high = "inf" if upper is None else decimal(upper)
        return f"{low} and {high}"


def describe_kernel(p: ClassificationTask, repair: StatedRepair | None) -> str:
    if repair is None:
        return f"{p.kernel} kernel"
    with rounding(UP, digits=3):
        amount = decimal(repair.amount)
        return f"about a matrix REPAIRED, by at most {amount} an entry, from the {p.kernel} kernel"


if __name__ == "__main__":
    sys.exit(checker.main(sys.argv[1:], verify))
