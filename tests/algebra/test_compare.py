"""`compare` says "equal" only of what is equal, and "different" only with an example that numpy confirms."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from svmref import BadInput
from svmref.algebra import C, N, X, compare, d, exp, ones, position, positive_part, unknown, y
from svmref.equations.notation import identity
from tests.algebra.numbers import SYMBOLS, alpha, b, h, identical, mu, numbers, program, run, t, w, xi

m, v = y * (X @ w + b), (alpha * y) @ X
L = w @ w / 2 + C @ xi + alpha @ (1 - xi - m) - mu @ xi
STATIONARY = [w - v, alpha @ y, C - alpha - mu]
WRITTEN = {"x": "X", "α": "alpha", "ξ": "xi"}


@pytest.mark.parametrize(
    ("left", "right", "given"),
    [
        (L, alpha.sum() - v @ v / 2, STATIONARY),
        (L, alpha.sum() - w @ w / 2, STATIONARY),
        ((y * y / N).sum(), 1, []),
        ((ones(N) / N).sum(), 1, []),
        ((X - X.sum(axis=0) / N).sum(axis=0), 0, []),
        ((X * w).sum(axis=1), X @ w, []),
        (alpha.sum(), 1, [alpha - 1 / N]),
        (b, y - X @ w, [m - 1]),
        (alpha @ (xi + b), alpha @ xi + b, [alpha.sum() - 1]),
        (xi, 0, [mu * xi, mu > 0]),
        (positive_part(b) - positive_part(-b), b, []),
        (abs(w) @ abs(w), w @ w, []),
        (w, 0, [w @ w]),
        (1 / (b + 1) + b / (b + 1), 1, []),
    ],
    ids=str,
)
def test_a_right_step_is_equal(left, right, given):
    result = compare(left, right, given)
    assert (result.verdict, result.counterexample) == ("equal", None)
    assert result and identical(result.difference, 0)


def test_a_sign_error_is_found_with_its_term_and_an_example():
    result = compare(L, alpha.sum() + v @ v / 2, given=STATIONARY)
    assert result.verdict == "different" and not result
    assert identical(result.difference, -(w @ w))
    at = {name: np.array(value) for name, value in result.counterexample.items()}
    assert list(at["w"]) == list((at["α"] * at["y"]) @ at["x"])
    assert at["α"] @ at["y"] == 0 and list(at["C"]) == list(at["α"] + at["μ"])
    assert result.values[0] - result.values[1] == -(at["w"] @ at["w"]) != 0
    assert at["N"] <= 2


def test_a_forgotten_premise_is_the_leftover():
    result = compare(L, alpha.sum() - v @ v / 2, given=[w - v, C - alpha - mu])
    assert result.verdict == "different" and identical(result.difference, -b * (alpha @ y))


def test_equal_names_the_conditions_that_it_needs():
    assert str(compare(b / b, 1)) == "equal provided b ≠ 0"
    assert str(compare(b / b, 1, given=[b > 0])) == "equal"
    assert str(compare((w / w).sum(), d)) == "equal provided wⱼ ≠ 0", "w = (1, 0) is not 0 either"


def test_a_premise_about_rows_is_not_applied_to_features():
    large = b * (d - 1) * (d - 2) * (d - 3) * (d - 4)  # the step is false for N = 1, d = 5 and b = 1
    result = compare(identity(y, "d") * large, large, given=[identity(y, "N") * b == b])
    assert result.verdict == "unknown"


@pytest.mark.parametrize(
    ("left", "right", "given", "reason"),
    [
        (1, 0, [b, b - 1], "no small instance"),
        (b / b, 0, [b], "neither"),
        (b, 1, [b * b - 2], "no small instance"),  # false, but at no rational point
        (
            (b * b) ** 0.5,
            abs(b) * exp(b) / exp(b) + (t * t * 4) ** 0.5 - 2 * abs(t) + abs(b * t) - abs(b) * abs(t),
            [],
            "neither",
        ),
        ((N - 1) * (N - 2) * (N - 3) * (N - 4), 0, [], "neither"),  # false, but on no small instance
        (exp(b), 3, [b - 1], "neither"),  # false, but not in fractions
    ],
    ids=str,
)
def test_without_a_proof_or_an_exact_example_the_verdict_is_unknown(left, right, given, reason):
    result = compare(left, right, given)
    assert (result.verdict, result.counterexample) == ("unknown", None)
    assert reason in str(result)


def test_a_huge_product_ends_without_a_false_verdict():
    total = b + t + w @ h + alpha.sum() + xi.sum() + C.sum() + mu.sum()
    assert compare(total**40, total**40 + 1).verdict == "different"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((w, alpha), "cannot be compared"),
        ((b, "b"), "str"),
        ((b, 0, alpha @ y), "given is a list"),
        ((b, 0, [None]), "NoneType"),
        ((b, unknown("b", N)), "two different things"),
        ((alpha[position("r", N)], w[position("r", d)]), "two different things"),
    ],
    ids=str,
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        compare(*arguments)


def verdicts(seed, count):
    """Compare random programs with right and wrong rewritings, and hold each verdict to numpy."""
    random, seen = Random(seed), Counter()
    for _ in range(count):
        kind = random.choice("ssn")
        p, q, r = (program(random, kind, random.randint(0, 2)) for _ in range(3))
        name = random.choice(["b", "t"]) if kind == "s" else "xi"
        value = random.choice(["(w @ h)", "(alpha @ y)"]) if kind == "s" else "(X @ w + alpha)"
        left = f"({p} + {name}) * {q}"
        right = random.choice(
            [f"{q} * {p} + {value} * {q}", f"{q} * {p} - {value} * {q}", f"{p} * {r} + {name} * {q}"]
        )
        result = compare(run(left), run(right), given=[run(f"{name} - {value}")])
        seen[result.verdict] += 1
        if result.verdict == "equal":
            for at in (numbers(random) for _ in range(4)):
                with suppress(ZeroDivisionError):
                    at[name] = run(value, at)
                    assert np.all(run(left, at) == run(right, at)), (left, right)
        if result.verdict == "different":
            example = {WRITTEN.get(key, key): np.array(a)[()] for key, a in result.counterexample.items()}
            shapes = {key: [example.get(size, 1) for size in SYMBOLS[key].shape] for key in SYMBOLS}
            at = {key: np.full(shape, Fraction(1))[()] for key, shape in shapes.items()} | example
            assert np.all(at[name] == run(value, at)) and np.any(run(left, at) != run(right, at)), (
                left,
                right,
            )
    return seen


@pytest.mark.parametrize("seed", range(2))
def test_no_verdict_on_random_steps_is_false(seed):
    seen = verdicts(seed, 40)
    assert seen["equal"] > 5 and seen["different"] > 5 and seen["unknown"] < 5
