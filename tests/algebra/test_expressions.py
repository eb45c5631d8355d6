"""Expressions, normal forms and gradients keep the value: random programs agree with numpy on fractions."""

import subprocess
import sys
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest
import sympy

from svmref import BadInput, Unsupported
from svmref.algebra import C, N, X, d, exp, expanded, gradient, labels, log, named, position, size, unknown, y
from svmref.equations import notation
from tests.algebra.numbers import alpha, b, evaluated, h, identical, numbers, paired, program, run, w, xi

K = unknown("k", N, N)


def runs(seed, count, kinds="snd"):
    """Programs, each with numbers on which it has a value, and that value."""
    random = Random(seed)
    for _ in range(count):
        text, values = program(random, random.choice(kinds)), numbers(random)
        with suppress(ZeroDivisionError):
            yield text, values, run(text, values)


@pytest.mark.parametrize("seed", range(3))
def test_an_expression_has_the_value_of_its_program(seed):
    for text, values, expected in runs(seed, 100, "sndm"):
        assert np.array_equal(evaluated(run(text), paired(values)), expected), text


@pytest.mark.parametrize("seed", range(3))
def test_the_normal_form_has_the_value_of_the_program(seed):
    for text, values, expected in runs(seed, 100, "sndm"):
        assert np.array_equal(evaluated(expanded(run(text)), paired(values)), expected), text
        assert identical(run(text), run(text)), "the names of the indices do not matter"


@pytest.mark.parametrize("seed", range(2))
def test_a_gradient_is_the_derivative_along_any_line(seed):
    step, tested = sympy.Symbol("step"), 0
    for text, values, _ in runs(seed, 80, "s"):
        for name, direction in ("w", "h"), ("alpha", "xi"), ("b", "t"):
            if name in text.replace("block", "") and not any(f in text for f in ("abs", "part", "is_neg")):
                moved = run(text, values | {name: values[name] + step * values[direction]})
                slope = (gradient(run(text), run(name)) * run(direction)).sum()
                assert evaluated(slope, paired(values)) == sympy.diff(moved, step).subs(step, 0), text
                tested += 1
    assert tested > 30


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (alpha.sum() ** 2, alpha @ alpha),
        (alpha @ K @ xi, xi @ K @ alpha),
        (K, K.T),
        (notation.positive_part(K), notation.positive_part(K.T)),
        (notation.positive_part(alpha + xi), notation.positive_part(alpha) + notation.positive_part(xi)),
        (notation.positive_part(alpha), exp(alpha)),
        (exp(alpha).sum(), exp(alpha.sum())),
        (log(b * b), 2 * log(b)),
        (abs(-2 * b), -2 * abs(b)),
        (alpha * alpha, 1),
        (y * y * y, 1),
        (N, d),
        (notation.identity(y, "N"), 1),
        (notation.identity(y, "N"), 0),
        ((alpha / C).sum(), alpha.sum() / C.sum()),
        (unknown("δ", N, N) @ alpha, alpha),
        (unknown("delta", N, N) @ alpha, alpha),
        (unknown("±y", N) ** 2, 1),
        (unknown("N"), N),
    ],
    ids=str,
)
def test_false_identities_are_rejected(left, right):
    assert not identical(left, right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (y * y * y, y),
        ((alpha @ X) @ w, alpha @ (X @ w)),
        (alpha * C / C, alpha),
        ((y * y / N).sum(), 1),
        (exp(b - w @ h), exp(b) / exp(h @ w)),
        (abs(2 - 2 * b), 2 * abs(b - 1)),
        (0.5 * b + Fraction(1, 4) * b + sympy.Rational(1, 4) * b, np.int64(1) * b),
    ],
    ids=str,
)
def test_true_identities_are_accepted(left, right):
    assert identical(left, right)


@pytest.mark.parametrize(
    ("attempt", "error", "cause"),
    [
        (lambda: X @ alpha, BadInput, "cannot join"),
        (lambda: alpha @ unknown("T", N, N, d), BadInput, "cannot join"),  # numpy sums another axis
        (lambda: X.sum(axis=2), BadInput, "no axis 2"),
        (lambda: X.sum(N), BadInput, "no axis N"),
        (lambda: named("k", "3"), BadInput, "no fraction"),
        (lambda: expanded(None), BadInput, "no fraction"),
        (lambda: w + alpha, BadInput, "do not match"),
        (lambda: X == w, BadInput, "cannot be compared"),
        (lambda: notation.block(y, [[X], [X.T]]), BadInput, "do not line up"),
        (lambda: 0.1 * b, BadInput, "rounded"),
        (lambda: float("nan") * b, BadInput, "no fraction"),
        (lambda: b + sympy.Symbol("b"), BadInput, "not made from unknown"),
        (lambda: sympy.Symbol("b") * b, BadInput, "not made from unknown"),
        (lambda: gradient(b, sympy.Symbol("b")), BadInput, "is not one"),
        (lambda: np.ones(2) * b, BadInput, "ndarray"),
        (lambda: gradient(w, w), BadInput, "of a scalar"),
        (lambda: gradient(abs(b), b), Unsupported, "not differentiable"),
        (lambda: b**b, Unsupported, "exponent"),
        (lambda: b ** Fraction(1, 3), Unsupported, "exponent"),
        (lambda: max(0, b), BadInput, "positive_part"),
        (lambda: 0 <= alpha <= C, BadInput, "no truth value.*two relations"),
        (lambda: sum(alpha), BadInput, "subscript"),
        (lambda: w[position("r", N)], BadInput, "subscript"),
        (lambda: unknown("u", 3), BadInput, "no size"),
        (lambda: labels("", N), BadInput, "printable"),
        (lambda: size(3), BadInput, "printable"),
        (lambda: named("a\nb", b), BadInput, "printable"),
    ],
)
def test_what_has_no_meaning_is_refused_by_name(attempt, error, cause):
    with pytest.raises(error, match=cause):
        attempt()


def test_the_package_is_reached_lazily_and_needs_no_scipy():
    script = "import sys, svmref; svmref.algebra.dualize; print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
