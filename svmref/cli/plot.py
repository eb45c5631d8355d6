"""`svmref plot DATA -o FILE`."""

import io
import logging
import re
import textwrap
import warnings
from argparse import ArgumentParser, Namespace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import svmref
from svmref.cli import DONE, audit, figures, options, reports
from svmref.cli.output import check_output, computing, write_file
from svmref.errors import BadInput, TooLarge, Unsupported
from svmref.form.kernels import Precomputed
from svmref.models.classification import Problem
from svmref.models.solution import ExactSolution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ["png", "svg", "pdf"]
# Maths is off, so that a $ in a label is just a $.
STYLE: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 9, "axes.titlesize": 9}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", nargs="?", help=options.DATA_HELP)
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="a .png, .svg or .pdf file")
    parser.add_argument(
        "--figure",
        choices=["boundary", "rows", "losses", "path"],
        help="the boundary (the default for two features); the rows along the decision value (the default "
        "otherwise); the surrogate losses, which need no DATA; or width and slack from C/1000 to 1000 C",
    )
    parser.add_argument(
        "--solver", metavar="MODEL", help="draw this model file or JSON result over the optimum"
    )
    options.add_proof_options(parser)
    options.add_model_options(parser)
    options.add_data_options(parser)
    parser.set_defaults(C=None)


def run(args: Namespace) -> int:
    try:
        import matplotlib  # an optional extra
        from matplotlib.figure import Figure
    except ModuleNotFoundError:
        remedy = "in a clone of svmref, run pip install '.[plot]'"
        raise BadInput(f"this needs the 'plot' extra: {remedy}") from None

    check_output(args.output, args.data, args.solver)
    if (kind := Path(args.output).suffix[1:].lower()) not in FORMATS:
        raise BadInput(f"{args.output}: the name must end in .png, .svg or .pdf")
    if args.data is None and args.figure != "losses":
        raise BadInput("every figure but --figure losses needs DATA")
    if args.solver and args.figure in ("losses", "path"):
        raise BadInput("--solver goes with --figure boundary or rows")
    if args.solver and args.C is None:
        raise BadInput("--solver needs -C, since a model file does not store it")
    args.C = "1" if args.C is None else args.C
    picture = io.BytesIO()
    with computing(), matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(7.2, 4.4), layout="constrained")
        ax = figure.add_subplot()
        try:
            _draw(ax, args)
        except (OverflowError, FloatingPointError):
            raise TooLarge("the values to draw are larger than any double") from None
        if args.figure != "path":
            ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        figure.savefig(picture, format=kind, dpi=130, bbox_inches="tight")
    write_file(args.output, picture.getvalue())
    return DONE


def _draw(ax: "Axes", args: Namespace) -> None:
    if args.figure == "losses":
        figures.surrogate_losses(ax)
        return
    data, trained = audit.load(args, args.solver) if args.solver else (options.load(args), None)
    problem = options.binary_problem(data, **(trained.keywords if trained else options.model(args, data)))
    other = figures.OtherAnswer(Path(args.solver).name, trained.decision_function()) if trained else None
    title = reports.describe_model(problem)
    if args.figure == "path":
        figures.against_C(ax, _path(problem))
        title = ", ".join(part for part in title.split(", ") if not part.startswith("C "))
    else:
        planar = problem.n_features == 2 and not isinstance(problem.kernel, Precomputed)
        if args.figure == "boundary" and not planar:
            raise BadInput("a boundary can be drawn only over two features; --figure rows takes any number")
        draw = figures.boundary if planar and args.figure != "rows" else figures.decision_values
        draw(ax, data, svmref.solve(problem, args.exact), other)
    ax.set_title(textwrap.fill(re.sub("(?<!,) ", "\N{NO-BREAK SPACE}", title), 70))  # at commas


def _path(problem: Problem) -> list[ExactSolution]:
    if problem.hard or not problem.rational:
        raise Unsupported("--figure path needs a finite C, and a model that is solved exactly")
    solutions = []
    for factor in [Fraction(10) ** e * m for e in range(-3, 3) for m in (1, 2, 5)] + [Fraction(1000)]:
        logging.getLogger("svmref").info("solving at C = %g", problem.C * factor)
        solution = svmref.solve(problem.replace(C=problem.C * factor), exact=True)
        assert isinstance(solution, ExactSolution)
        solutions.append(solution)
    return solutions
