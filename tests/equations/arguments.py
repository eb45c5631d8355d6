"""Every function of svmref.equations, found by looking, and a general argument for each parameter."""

import ast
import inspect
import pkgutil
from importlib import import_module

import sympy

from derivations.algebra import symbols
from derivations.algebra.symbols import M, N, d, unknown
from svmref import equations

MODULES = [import_module(f"svmref.equations.{m.name}") for m in pkgutil.iter_modules(equations.__path__)]
FUNCTIONS = {
    f"{module.__name__.rpartition('.')[2]}.{name}": inspect.unwrap(value)
    for module in MODULES
    for name, value in vars(module).items()
    if inspect.isfunction(value) and value.__module__ == module.__name__
}

SHAPES = {"Z": (M, d), "K": (N, N), "Q": (d, d), "A": (M, d), "c": (M,), "u": (d,), "p": (d,)}
SHAPES |= {"F": (N, d), "v": (d,)}


def definition(function):
    return ast.parse(inspect.getsource(function)).body[0]


def general_arguments(function):
    """Unknowns of symbolic size, chosen by each parameter's name and annotation."""
    annotations = {a.arg: ast.unparse(a.annotation) for a in definition(function).args.args}

    def general(name, annotation):
        if annotation == "Scalar":
            return sympy.Symbol(name, positive=True) if name == "p" else sympy.Symbol(name, real=True)
        if annotation == "int":
            return sympy.Symbol(name, integer=True, nonnegative=True)
        if name in ("X", "y", "w"):
            return getattr(symbols, name)
        return unknown(name, *SHAPES.get(name, (N, N) if annotation == "Matrix" else (N,)))

    return {name: general(name, annotation) for name, annotation in annotations.items()}
