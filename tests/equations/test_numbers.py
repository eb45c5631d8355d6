"""What is proved is what runs: each equation has no branch, and means the same on every kind of number."""

import ast
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmref.equations.notation import TAGS
from tests.algebra.numbers import evaluated
from tests.equations.arguments import FUNCTIONS, definition, draw_arguments, general_arguments

EQUATIONS = {name: function for name, function in FUNCTIONS.items() if not name.startswith("notation.")}
IRRATIONAL = {
    "kernels.rbf",
    "losses.exponential",
    "losses.logistic",
    "regularization.exponential_gain",
    "regularization.logistic_gain",
}
BRANCHES = (
    ast.If,
    ast.IfExp,
    ast.For,
    ast.While,
    ast.Try,
    ast.Match,
    ast.BoolOp,
    ast.Compare,
    ast.comprehension,
)


@pytest.mark.parametrize("name", EQUATIONS)
def test_an_equation_is_tagged_and_has_no_branch_and_no_float(name):
    assert TAGS[EQUATIONS[name]]
    for node in ast.walk(definition(EQUATIONS[name])):
        assert not isinstance(node, BRANCHES)
        assert not isinstance(getattr(node, "value", None), float)


def flat(result):
    return [v for part in (result if isinstance(result, tuple) else [result]) for v in np.ravel(part)]


def as_floats(arguments):
    return {name: a if isinstance(a, int) else np.asarray(a, float)[()] for name, a in arguments.items()}


@pytest.mark.parametrize("name", sorted(EQUATIONS.keys() - IRRATIONAL))
@settings(max_examples=10)
@given(st.randoms(use_true_random=True))
def test_fractions_stay_fractions_and_floats_agree(name, random):
    arguments = draw_arguments(EQUATIONS[name], random)
    exact = flat(EQUATIONS[name](**arguments))
    assert {type(v) for v in exact} == {Fraction}
    assert flat(EQUATIONS[name](**as_floats(arguments))) == pytest.approx([float(v) for v in exact], abs=1e-9)


@pytest.mark.parametrize("name", EQUATIONS)
@pytest.mark.parametrize("seed", range(3))
def test_floats_agree_with_the_symbolic_arrays(name, seed):
    function = EQUATIONS[name]
    arguments, general = draw_arguments(function, Random(seed)), general_arguments(function)
    values = [(general[key], a) for key, a in arguments.items() if not isinstance(a, int)]
    symbolic = function(**general)
    parts = symbolic if isinstance(symbolic, tuple) else [symbolic]
    expected = [float(v) for part in parts for v in np.ravel(evaluated(part, values))]
    assert flat(function(**as_floats(arguments))) == pytest.approx(expected, rel=1e-12, abs=1e-12)
