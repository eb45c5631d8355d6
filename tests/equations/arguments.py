"""Every function of svmref.equations, found by looking, and a general argument for each parameter."""

import ast
import inspect
import pkgutil
from fractions import Fraction
from importlib import import_module

import numpy as np

from svmref import equations
from svmref.algebra import N, X, d, size, unknown, y

MODULES = [import_module(f"svmref.equations.{m.name}") for m in pkgutil.iter_modules(equations.__path__)]
FUNCTIONS = {
    f"{module.__name__.rpartition('.')[2]}.{name}": inspect.unwrap(value)
    for module in MODULES
    for name, value in vars(module).items()
    if inspect.isfunction(value) and value.__module__ == module.__name__
}

M = size("M")
DEGREE = 3  # exponents are numbers, and not unknowns
SHAPES = {"Z": (M, d), "K": (N, N), "Q": (d, d), "A": (M, d), "c": (M,), "u": (d,), "p": (d,)}
SHAPES |= {"F": (N, d), "v": (d,), "w": (d,), "imbalance": (d,)}


def definition(function):
    return ast.parse(inspect.getsource(function)).body[0]


def general_arguments(function):
    """Unknowns of symbolic size, chosen by each parameter's name and annotation."""
    annotations = {a.arg: ast.unparse(a.annotation) for a in definition(function).args.args}

    def general(name, annotation):
        if annotation == "int" or (annotation, name) == ("Scalar", "p"):
            return DEGREE
        if annotation == "Scalar":
            return unknown(name)
        if name in ("X", "y"):
            return {"X": X, "y": y}[name]
        return unknown(name, *SHAPES.get(name, (N, N) if annotation == "Matrix" else (N,)))

    return {name: general(name, annotation) for name, annotation in annotations.items()}


def draw_arguments(function, random, sizes=None):
    """Fractions of the same shapes, within the domain of every equation."""
    sizes = sizes or {size: random.randint(1, 3) for size in ("N", "M", "d")}

    def number(name):
        choices = {"y": (-8, 8), "alpha": range(9), "C": range(8, 20)}.get(name, (-13, -8, -3, 1, 5, 8, 11))
        return Fraction(random.choice(choices), 8)

    def argument(name, general):
        if isinstance(general, int):
            return general
        shape = [sizes[size] for size in general.shape]
        return np.array([number(name) for _ in range(int(np.prod(shape)))]).reshape(shape)[()]

    return {name: argument(name, general) for name, general in general_arguments(function).items()}
