"""The proofs can fail: no changed sign, factor or term in svmref.equations goes unnoticed.

Only `Unproved` counts as catching a mutant. One that has no meaning, such as w + α, is excused only if it
cannot run on numbers either, or returns an array of another shape.
"""

import inspect
import sys
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from random import Random
from unittest import mock

import numpy as np
import pytest

from svmref import algebra
from svmref.algebra import Fact, Unproved, definitions, prover
from svmref.equations import dual, lagrangian
from svmref.equations.notation import TAGS
from svmref.errors import BadInput
from tests.algebra.numbers import identical
from tests.derivations.mutants import installed, mutants
from tests.derivations.runs import CLAIMS
from tests.equations import test_notation
from tests.equations.arguments import FUNCTIONS, definition, draw_arguments, general_arguments

# Equivalent mutants that the normal form cannot recognise, and why each changes nothing.
EQUIVALENT = {
    "losses.zero_one": {"return is_negative(2 * z)": "2z has the sign of z"},
    "notation.is_negative": {"return z * 0 + (2 * z < 0)": "2z has the sign of z"},
    "notation.xlogx": {
        "return z * np.log(z + (2 * z == 0))": "2z is 0 where z is",
        "return z * np.log(z + (-z == 0))": "−z is 0 where z is",
        "return z * np.log(z + 2 * (z == 0))": "at z = 0 the logarithm is multiplied by 0",
    },
    "notation.zeros": {
        "return -np.full(shape, like.sum() * 0, dtype=like.dtype)": "−0 = 0",
        "return 2 * np.full(shape, like.sum() * 0, dtype=like.dtype)": "2·0 = 0",
    },
}
UNEQUAL_SIZES = {"N": 2, "d": 3, "M": 4}
PROVED = set()  # a line that a mutant leaves as it was is not proved again


def prove_once(statement, *reasons, prove=algebra.prove):
    key = repr([statement, reasons, definitions(statement, *reasons)])
    if key not in PROVED:
        prove(statement, *reasons)
        PROVED.add(key)
    premises = [p for reason in reasons for p in (reason.premises if isinstance(reason, Fact) else [reason])]
    return Fact(statement, tuple(premises), ())


@contextmanager
def fresh_scripts():
    """The scripts build expressions as they are imported, so each mutant needs them imported again."""

    def take_out():
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.startswith("derivations")}

    saved = take_out()
    try:
        with mock.patch.object(algebra, "prove", prove_once), mock.patch.object(prover, "prove", prove_once):
            yield
    finally:
        take_out()
        sys.modules.update(saved)


def refutes(name):
    step, _, claim = name.partition(".")
    try:
        list(getattr(import_module(f"derivations.{step}"), claim).lines())
    except Unproved:
        return True
    except BadInput:  # shapes that do not match, or a problem that `dualize` refuses
        pass
    return False


def fails(test):
    """A property test on its explicit example alone, with no search and no shrinking."""
    (example,) = test.hypothesis_explicit_examples
    try:
        with np.errstate(all="ignore"):
            test.hypothesis.inner_test(*example.args)
    except Exception:
        return True
    return False


def checks_of(function):
    if function not in TAGS:
        return [
            partial(fails, test) for name, test in vars(test_notation).items() if name.startswith("test_")
        ]

    def remoteness(name):
        is_named = f"{function.__name__}(" in inspect.getsource(CLAIMS[name].proof)
        return not {*CLAIMS[name].tags} & {*TAGS[function]}, not is_named

    order = sorted(CLAIMS, key=remoteness)
    return [partial(refutes, name) for name in order]


def results(function, arguments):
    result = function(**arguments)
    return result if isinstance(result, tuple) else (result,)


def is_excused(function, mutant):
    """Whether the mutant provably returns what the function does, or is no such function even on numbers."""
    if function not in TAGS:
        return False
    general, numbers = general_arguments(function), draw_arguments(function, Random(0), UNEQUAL_SIZES)
    floats = {name: a if isinstance(a, int) else np.asarray(a, float)[()] for name, a in numbers.items()}
    expected, shapes = results(function, general), [np.shape(a) for a in results(function, floats)]
    with installed(function, mutant):
        try:
            with np.errstate(all="ignore"):
                if [np.shape(a) for a in results(function, floats)] != shapes:
                    return True
        except (ValueError, TypeError, AttributeError):
            return True
        return all(identical(*pair) for pair in zip(results(function, general), expected, strict=True))


def survivors(function, checks):
    found = set()
    for text, mutant in mutants(function).items():
        if is_excused(function, mutant):
            continue
        with installed(function, mutant), fresh_scripts():
            killer = next((check for check in checks if check()), None)
        if killer:
            checks = [killer, *(check for check in checks if check is not killer)]
        else:
            found.add(text)
    return found


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"notation.equation"}))  # it does no arithmetic
def test_no_mutant_survives(name):
    function = FUNCTIONS[name]
    assert mutants(function)
    with installed(function, definition(function)), fresh_scripts():
        assert not checks_of(function)[0](), "recompiling alone must not count as a kill"
    assert survivors(function, checks_of(function)) == set(EQUIVALENT.get(name, ()))


def test_signs_factors_and_terms_are_all_mutated():
    assert mutants(dual.objective).keys() >= {
        "return alpha.sum() + v @ v / 2",
        "return alpha.sum() - v @ v / 3",
        "return alpha.sum() - v @ v",
        "return alpha.sum()",
        "v = 2 * expansion(X, y, alpha)",
    }


def test_without_checks_only_equivalent_mutants_are_excused():
    excused = mutants(dual.objective).keys() - survivors(dual.objective, [])
    assert excused == {
        "v = -expansion(X, y, alpha)",
        "v = expansion(-X, y, alpha)",
        "v = expansion(X, -y, alpha)",
        "v = expansion(X, y, -alpha)",
    }


def test_a_shape_error_is_not_a_refutation(monkeypatch):
    monkeypatch.setattr(lagrangian, "gradient_w", lambda X, y, w, alpha: w - alpha)
    with fresh_scripts():
        assert not refutes("lagrangian.gradients")
