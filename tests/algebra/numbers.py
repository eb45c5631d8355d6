"""Expressions on given numbers, and random programs that run on expressions and on numpy alike."""

from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import numpy as np

from svmref.algebra import C, N, X, d, lift, unknown, y
from svmref.algebra.expressions import positions
from svmref.algebra.instances import Instance
from svmref.algebra.normal_form import normal_form
from svmref.algebra.symbols import as_variable
from svmref.equations import notation

w, h, b, t = unknown("w", d), unknown("h", d), unknown("b"), unknown("t")
alpha, xi, mu = unknown("α", N), unknown("ξ", N), unknown("μ", N)
SYMBOLS = {"X": X, "y": y, "C": C, "w": w, "h": h, "b": b, "t": t, "alpha": alpha, "xi": xi}


def identical(left, right):
    left, right = lift(left), lift(right)
    if left.shape and right.shape and left.shape != right.shape:
        return False
    return not any(normal_form(tree) for tree in (left - right).trees())


def evaluated(expression, values):
    """Every entry, in numpy's order, from pairs of an unknown and its numbers."""
    instance = Instance({}, Random(0), [])
    for symbol, numbers in values:
        variable, numbers = as_variable(symbol), np.array(numbers, dtype=object)
        instance.sizes |= dict(zip(variable.shape, numbers.shape, strict=True))
        instance.cells |= {(variable, at): Fraction(v) for at, v in np.ndenumerate(numbers)}

    def places(size):
        for position in positions(size):
            index = position[1] if type(position) is tuple else position
            yield from (
                [(position, {})]
                if index is None
                else [(position, {index: k}) for k in range(instance.sizes[index.size])]
            )

    axes = [list(places(size)) for size in lift(expression).shape]
    entries = [
        instance.value(
            lift(expression).entry(*(p for p, _ in at)), {i: k for _, place in at for i, k in place.items()}
        )
        for at in product(*axes)
    ]
    return np.array(entries, dtype=object).reshape([len(axis) for axis in axes])[()]


# What can be written for each kind of value. {s} is a scalar, {n} and {d} are vectors, {m} is N×d.
LEAVES = {
    "s": ["b", "t", "(b * b + 1)", "(w @ h)", "alpha.sum()", "(N + 0 * b)", "(alpha @ y)"],
    "n": ["alpha", "y", "xi", "(xi / C)", "ones(y, *y.shape)"],
    "d": ["w", "h", "ones(y, *w.shape)"],
    "m": ["X"],
}
RULES = {
    "s": [
        *["({s} + {s})", "({s} - {s})", "({s} * {s})", "({s} / 2)", "({s} ** 2)", "({s} / (1 + w @ w))"],
        *["({s} / {s})", "(-{s})", "({n} @ {n})", "({d} @ {d})", "{n}.sum()", "{m}.sum()", "({s} / N)"],
        *["(block(y, [{n}, {d}]) @ block(y, [{n}, {d}]))", "identity(y, *y.shape).sum()", "abs({s})"],
        "({n} @ positive_part({m} @ {m}.T) @ {n})",
    ],
    "n": [
        *["({n} + {s})", "(1 - {n})", "({n} * {n})", "({s} * {n})", "({m} @ {d})", "({d} @ {m}.T)"],
        *[
            "(identity(y, *y.shape) @ {n})",
            "positive_part({n})",
            "is_negative({n})",
            "abs({n})",
            "({n} / {n})",
        ],
    ],
    "d": ["({d} - {d})", "(-{d})", "({d} ** 2)", "({n} @ {m})", "({d} + {s})", "({d} / {s})", "({d} * {d})"],
    "m": ["({n}[:, None] * {m})", "({m} + {d})", "({n}[:, None] @ {d}[None, :])", "({m} @ ({m}.T @ X))"],
}


def program(random, kind="s", depth=3):
    head, *holes = random.choice(RULES[kind] if depth else LEAVES[kind]).split("{")
    for hole in holes:
        head += program(random, hole[0], random.randint(0, depth - 1)) + hole[2:]
    return head


def run(text, values=None):
    return eval(text, vars(notation) | (values or SYMBOLS | {"N": N}))


def numbers(random, pool=(-7, -3, -2, 1, 4, 5, 6)):
    sizes = {"N": random.randint(1, 3), "d": random.randint(1, 3)}

    def array(name):
        shape = [sizes[size] for size in SYMBOLS[name].shape]
        entries = [Fraction(random.choice((-3, 3) if name == "y" else pool), 3) for _ in range(prod(shape))]
        return np.array(entries).reshape(shape)[()]

    return {name: array(name) for name in SYMBOLS} | sizes


def paired(values):
    return [(symbol, values[name]) for name, symbol in SYMBOLS.items()]
