"""The options that commands share, and the data and problems that they state."""

import logging
import math
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.matrix import Matrix
from svmref.arithmetic.numbers import to_fraction
from svmref.errors import BadInput, TooLarge
from svmref.form.kernels import KERNELS, Kernel, Precomputed, named_kernel, parameters_of
from svmref.form.penalties import PENALTIES
from svmref.formats.classes import listing, refuse_regression_targets, with_class_weights, with_positive
from svmref.formats.data import read_data
from svmref.formats.dataset import DELIMITERS, FORMATS, MAX_CLASSES, Dataset, Options
from svmref.formats.libsvm import kernel_values, serial_numbers
from svmref.formats.source import naming
from svmref.inputs import as_matrix
from svmref.models.classification import INTERCEPTS, LOSSES, Problem
from svmref.models.multiclass import Pair, one_vs_one

DATA_HELP = "LIBSVM text, CSV, TSV or .npz, compressed or not; - is standard input"


def add_data_options(parser: ArgumentParser) -> None:
    """For `load`. The command itself adds the argument "data"."""
    group = parser.add_argument_group("reading the data", "A COLUMN is a name, or a number from 1.")
    add = group.add_argument
    add("--label", metavar="COLUMN", help="the column of labels (default: the one plausible column)")
    add("--positive", metavar="LABEL", action="append", help="this class, or these, against the rest")
    add("--weight", metavar="COLUMN", help="the column of row weights")
    factor = "a factor on a class's C"
    add("--class-weight", nargs=2, metavar=("LABEL", "WEIGHT"), action="append", help=factor)
    add("--ignore", metavar="COLUMN", action="append", default=[], help="a column, or several, to leave out")
    add("--decimal", action="store_true", help="take numbers exactly as written, not as the nearest doubles")
    add("--format", choices=FORMATS, help="default: the content decides")
    add("--header", action=BooleanOptionalAction, help="whether a row names the columns")
    add("--delimiter", choices=DELIMITERS, metavar="MARK", help="',', ';', '|', tab or space")
    add("--decimal-mark", choices=[".", ","], metavar="MARK", help="'.' or ','")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")


def add_proof_options(parser: ArgumentParser) -> None:
    """`exact` is as in `svmref.solve`."""
    add = parser.add_mutually_exclusive_group().add_argument
    add("--exact", action="store_const", const=True, help="insist on exact fractions, even if they take long")
    add("--bounds", action="store_const", const=False, dest="exact", help="give proven bounds, not fractions")


def add_model_options(parser: ArgumentParser, default_C: str | None = "1") -> None:
    """For `model`. With no default, -C is required."""
    add = parser.add_argument_group("the model").add_argument
    price = "the price of a unit of loss, such as 10 or 1/10; inf is the hard margin"
    if default_C:
        price += f" (default: {default_C})"
    add("-C", default=default_C, required=not default_C, help=price)
    add("--loss", choices=LOSSES, type=lambda name: name.replace("-", "_"), help="default: hinge")
    add("--penalty", choices=PENALTIES, help="default: l2")
    add("--intercept", choices=INTERCEPTS, help="default: free")
    add("--intercept-scaling", metavar="B", help="a penalised intercept pays for b/B (default: 1)")
    aliases = {"poly": "polynomial"}
    add("--kernel", choices=KERNELS, type=lambda name: aliases.get(name, name), help="default: linear")
    add("--degree", type=int, help="of the polynomial kernel (default: 3)")
    add("--gamma", help="the kernel's scale (default: 1 / the number of features)")
    add("--coef0", help="the kernel's constant term (default: 0)")


def number(text: str, name: str, decimal: bool) -> Fraction:
    """An option is a double, as it is to other solvers, unless it is a fraction or --decimal is given."""
    exact = to_fraction(text, name)
    return exact if decimal or "/" in text else Fraction(float(exact))


def load(args: Namespace) -> Dataset:
    """The file `args.data`, with the classes and weights that the data options give it."""
    return with_classes(read(args), args)


def read(args: Namespace) -> Dataset:
    options = {field.name: getattr(args, field.name) for field in fields(Options)}
    logging.getLogger("svmref").info("reading %s", args.data)
    return read_data(args.data, **options)


def with_classes(data: Dataset, args: Namespace) -> Dataset:
    if args.class_weight:
        data = with_class_weights(data, class_weights(args))
    if args.positive:
        data = with_positive(data, args.positive)
    with naming(args.data):
        refuse_regression_targets(data.labels)
    return data


def class_weights(args: Namespace) -> list[tuple[str, Fraction]]:
    return [(label, number(text, "--class-weight", args.decimal)) for label, text in args.class_weight or ()]


def model(args: Namespace, data: Dataset) -> dict[str, Any]:
    """The keywords for `Problem` that the model options give. What was not given is left out."""
    hard = args.C.lower().lstrip("+") in ("inf", "infinity")
    keywords: dict[str, Any] = {"C": math.inf if hard else number(args.C, "-C", args.decimal)}
    keywords |= {name: value for name in ("loss", "penalty", "intercept") if (value := getattr(args, name))}
    if args.intercept_scaling is not None:
        if args.intercept != "penalized":
            raise BadInput("--intercept-scaling needs --intercept penalized")
        keywords["intercept_scaling"] = number(args.intercept_scaling, "--intercept-scaling", args.decimal)
    if kernel := _kernel(args, data.X.shape[1]):
        keywords["kernel"] = kernel
    return keywords


def kernel_matrix(data: Dataset) -> Matrix:
    X = as_matrix(data.X)
    return kernel_values(X, serial_numbers(X, data.first_index))


def pairs(data: Dataset, **keywords: Any) -> list[Pair]:
    """One problem for two classes, and one for each pair of more."""
    if isinstance(keywords.get("kernel"), Precomputed):
        data = replace(data, X=kernel_matrix(data))
    count = len(np.unique(data.labels))
    if count > MAX_CLASSES:
        raise TooLarge(
            f"there are {count:,} distinct labels, and the limit is {MAX_CLASSES}. Are they classes?"
        )
    if count > 2:
        return one_vs_one(data.X, data.labels, sample_weight=data.weights, **keywords)
    problem = Problem(data.X, data.labels, sample_weight=data.weights, **keywords)
    return [Pair(np.arange(problem.n_rows), problem)]


def binary_problem(data: Dataset, **keywords: Any) -> Problem:
    if len(classes := np.unique(data.labels).tolist()) > 2:
        raise BadInput(
            f"this needs two classes, but there are {len(classes)} ({listing(classes)}); "
            "--positive sets some against the rest"
        )
    return pairs(data, **keywords)[0].problem


def _kernel(args: Namespace, n_features: int) -> Kernel | None:
    name = args.kernel or "linear"
    parameters: dict[str, Any] = {"gamma": Fraction(1, max(n_features, 1))}
    for key in "degree", "gamma", "coef0":
        value = getattr(args, key)
        if value is not None:
            if key not in parameters_of(name):
                raise BadInput(f"the {name} kernel has no --{key}; see --kernel")
            parameters[key] = value if key == "degree" else number(value, f"--{key}", args.decimal)
    return named_kernel(name, parameters)
