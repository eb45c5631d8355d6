"""The prover accepts nothing false. `follows` is tested alone too, with no second opinion to hide behind."""

import operator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from svmref import BadInput
from svmref.algebra import (
    C,
    N,
    Unproved,
    X,
    cite,
    exp,
    log,
    named,
    position,
    positive_part,
    prove,
    prover,
    search,
    square,
    unknown,
    y,
)
from svmref.algebra.certificates import follows
from svmref.algebra.functions import cases, laws
from svmref.algebra.instances import Instance, Undefined
from svmref.algebra.nodes import walk
from svmref.algebra.prover import signs
from svmref.equations.notation import identity, is_negative
from tests.algebra.numbers import alpha, b, h, numbers, run, t, w, xi

m, s, r = y * (X @ w + b), alpha @ y, position("r", N)
FALSE = [  # a statement, and premises from which it does not follow
    (unknown("δ", N, N) @ alpha == alpha, []),
    (m == 1, [alpha * (1 - m) == 0]),
    (b >= 0, [b * b >= 0]),
    (b == t, [b >= 0, t >= 0]),
    (b * t == b * b, [b >= 0, t >= 0]),
    (b > 0, [b >= 0]),
    (b * t > 0, [b > 0, t >= 0]),
    (b == 0, [b * t == 0, t >= 0]),
    (w @ w == 0, [w @ w >= 0]),
    (w @ h >= 0, []),
    (alpha == 0, [alpha.sum() == 0]),
    (alpha >= 0, [alpha.sum() >= 0]),
    (alpha == 0, [alpha[r] == 0]),
    (alpha.sum() >= alpha, [alpha[r] >= 0]),
    (alpha.sum() > alpha, [alpha > 0]),
    (alpha.sum() == alpha[r], [alpha == b]),
    (N >= 2, []),
    (s == 0, [alpha.sum() == 0]),
    (identity(y, "N")[r] == 1, []),
    (identity(y, "d") * b == b, [identity(y, "N") * b == b]),  # N = 1 says nothing of d
    (positive_part(alpha).sum() == positive_part(alpha.sum()), []),
    (abs(b) == b, []),
    ((b * b) ** 0.5 == b, []),
    (is_negative(b) == 1, [b <= 0]),
    (exp(b) >= 1, []),
]


@pytest.mark.parametrize(("statement", "premises"), FALSE, ids=str)
def test_what_does_not_follow_is_refused(statement, premises):
    assert not all(follows(goal, signs(premises)) for goal in statement.signs())
    with pytest.raises(Unproved):
        prove(statement, *premises)


@pytest.mark.parametrize(
    ("statement", "premises", "printed"),
    [
        (s / s == 1, [], "Σᵢ αᵢyᵢ ≠ 0"),
        (alpha * (1 - m) / alpha == 1 - m, [], "αᵢ ≠ 0"),
        (m == 1, [alpha * (1 - m) / alpha == 0], "αᵢ(1 − yᵢ(w·xᵢ + b))/αᵢ = 0, αᵢ ≠ 0"),
        ((b**0.5) ** 2 >= 0, [], "b ≥ 0"),
        (b >= 0, [square(b**0.5)], "b ≥ 0"),
        (b != 0, [1 / b > 0], "1/b > 0, b ≠ 0"),
        (exp(log(b)) == b, [], "b > 0"),
        (0 * (1 / b) == 0, [], "b ≠ 0"),
        (1 / (1 / b) == b, [], "b ≠ 0, 1/b ≠ 0"),
        (0 / (b * t) == 0 / unknown("bt"), [], "bt ≠ 0, bt ≠ 0"),
        ((alpha / C) @ C == alpha.sum(), [C > 0], "Cᵢ > 0"),
        ((1 + w @ w) / (1 + w @ w) == N / N, [], ""),
    ],
    ids=str,
)
def test_a_division_or_a_root_leaves_its_condition(statement, premises, printed):
    assert ", ".join(map(str, prove(statement, *premises).premises)) == printed


@pytest.mark.parametrize(
    "premises", [[s == 0, s * (1 / s) == 0], [b > 0, b < 0], [b / (t - t) == 0], [N == 0]], ids=str
)
def test_premises_that_nothing_meets_prove_nothing(premises):
    with pytest.raises(Unproved, match="no small instance"):
        prove(0 * b + 1 == 0, *premises)


def test_the_second_opinion_catches_a_broken_prover(monkeypatch):
    monkeypatch.setattr(prover, "follows", lambda *_, **__: True)
    with pytest.raises(Unproved, match="false for"):
        prove(alpha.sum() ** 2 == alpha @ alpha)
    with pytest.raises(Unproved, match="false for"):
        cite(exp(b) <= 1 + b, "a theorem, misquoted")


@pytest.mark.parametrize("weight", [1, -1, 0])
def test_a_lying_search_proves_nothing(monkeypatch, weight):
    monkeypatch.setattr(search.Span, "reduce", lambda self, form: ({}, {}))
    monkeypatch.setattr(
        search, "cancelling_weights", lambda _, strict: dict.fromkeys(strict, Fraction(weight))
    )
    for statement, premises in FALSE:
        assert not all(follows(goal, signs(premises)) for goal in statement.signs())


def test_a_sum_of_hinges_is_not_negative():
    assert prove(positive_part(1 - m).sum() >= 0).premises == ()


def test_a_fact_that_rests_on_trust_says_so():
    fact = prove(exp(b) > b, cite(exp(b) >= 1 + b, "a tangent $"))
    assert str(fact) == "exp(b) > b  citing 'a tangent $'"
    assert fact.latex().endswith(r"\text{  citing }\;\mathrm{'a\;tangent\;\$'}")


def test_a_fact_carries_its_premises_and_sources_along():
    product = prove(alpha * xi >= 0, alpha >= 0, xi >= 0)
    assert str(prove(alpha @ xi >= 0, product)) == "Σᵢ αᵢξᵢ ≥ 0  given αᵢ ≥ 0, ξᵢ ≥ 0"
    assert prove(exp(b) > b, cite(exp(b) >= 1 + b, "the tangent")).sources == ("the tangent",)


@pytest.mark.parametrize(
    "statement",
    [unknown("b", N) == b, unknown("y", N) == y, unknown("N") == alpha, named("b", t) == b, True],
    ids=str,
)
def test_two_things_cannot_share_a_name_and_a_statement_is_no_boolean(statement):
    with pytest.raises(BadInput, match="two different things|no statement"):
        prove(statement)


def test_every_law_and_one_case_hold_at_every_point():
    functions = (
        abs(b),
        positive_part(b),
        is_negative(b),
        b**0.5,
        exp(b),
        log(b),
        b**-2,
        b**4,
        y,
        N,
        identity(y, "N"),
    )
    for node, value in product(walk(*(f.trees()[0] for f in functions)), (-2, Fraction(-1, 2), 0, 1, 4)):
        instance = Instance({"N": 2}, Random(0), [Fraction(value)])
        for place in instance.places(node):
            with suppress(Undefined):
                instance.value(node, place)
                assert all(instance.holds_at(law, place) for law in laws(node))
                met = [all(instance.holds_at(sign, place) for sign in case) for case in cases(node)]
                assert not met or met.count(True) == 1


ATOMS = [
    "b",
    "t",
    "alpha",
    "xi",
    "y",
    "alpha.sum()",
    "(alpha @ xi)",
    "(N + 0 * b)",
    "abs(b)",
    "positive_part(alpha)",
]
RELATIONS = [operator.eq, operator.ge, operator.gt, operator.le, operator.ne]


def random_statement(random, atoms):
    def term():
        return " * ".join(random.choices(atoms, k=random.choice([1, 1, 2])))

    return random.choice(RELATIONS), random.choice(
        [term(), f"{term()} - {term()}", f"{term()} + {term()} - 1"]
    )


def false_implications(seed, count):
    """Those that `follows` accepts and numpy refutes, and how many it accepted that had instances."""
    random, wrong, accepted = Random(seed), [], 0
    points = [numbers(random, (-3, -3, 0, 0, 0, 1, 3, 3, 6)) for _ in range(150)]
    for _ in range(count):
        atoms = random.sample(ATOMS, 2)
        statements = [random_statement(random, atoms) for _ in range(random.randint(2, 3))]
        goal, *known = signs(relation(run(text), 0) for relation, text in statements)
        if follows(goal, known):
            truth = [[np.all(relation(run(text, at), 0)) for relation, text in statements] for at in points]
            accepted += any(all(row[1:]) for row in truth)
            wrong += [statements for row in truth if all(row[1:]) and not row[0]]
    return wrong, accepted


@pytest.mark.parametrize("seed", range(2))
def test_what_follows_holds_on_every_instance(seed):
    wrong, accepted = false_implications(seed, 100)
    assert not wrong
    assert accepted > 10
