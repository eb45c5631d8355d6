"""`svmref audit DATA MODEL -C C`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from svmref.cli import EXIT_STATUS, options, reports
from svmref.cli.output import computing, plain
from svmref.errors import BadInput
from svmref.form.kernels import Precomputed
from svmref.formats.classes import by_class
from svmref.formats.dataset import Dataset
from svmref.formats.libsvm import kernel_values, serial_numbers
from svmref.formats.model_files import read_model
from svmref.inputs import as_matrix

if TYPE_CHECKING:
    from svmref.auditing.trained import Trained


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=f"what it was trained on: {options.DATA_HELP}")
    parser.add_argument("model", metavar="MODEL", help="a LIBSVM or LIBLINEAR model file, or a JSON result")
    parser.add_argument("--rtol", type=float, default=1e-2, help="the error allowed (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print the report as JSON, for programs")
    parser.add_argument("--no-diagnosis", action="store_true", help="skip the search for a failure's cause")
    options.add_model_options(parser, default_C=None)
    options.add_data_options(parser)


def run(args: Namespace) -> int:
    with computing():
        data, trained = load(args, args.model, first_row=0 if args.json else 1)
        report = trained.audit(args.rtol, diagnose=not args.no_diagnosis)
    if args.json:
        print(json.dumps(report.to_json()))
    else:
        problem = next(filter(None, (trained.problem(machine)[1] for machine in trained.model.machines)))
        lines = reports.describe_data(args.data, data, args.decimal)
        lines.append(("model", reports.describe_model(problem)))
        lines.append(("answer", f"{args.model}: a {trained.model.source}"))
        print(reports.render(lines), *map(plain, report.lines()), sep="\n")
    return EXIT_STATUS[report.verdict]


def load(args: Namespace, path: str, first_row: int = 1) -> tuple[Dataset, "Trained"]:
    """The data, and the model in the file with the problem that the two and the options state."""
    from svmref.auditing.trained import Trained  # here, to keep start-up quick: it loads scipy

    if args.data == path == "-":
        raise BadInput("only one of the data and the model can come from standard input")
    model = read_model(path)
    against_rest = model.machines[0].negative is None  # where a class's weight holds only for its own machine
    data = options.load(Namespace(**vars(args) | {"class_weight": None}) if against_rest else args)
    factors = by_class(data, options.class_weights(args)) if against_rest else {}

    keywords = options.model(args, data)
    stated = model.formulation
    if args.kernel:
        keywords.setdefault("kernel", None)
    if stated.get("intercept") == "penalized" and args.intercept == "free":  # LIBLINEAR's -R is not stored
        stated = stated | {"intercept": "free", "intercept_scaling": 1}
    for name in keywords.keys() & stated.keys():
        if keywords[name] != stated[name]:
            option = name.replace("_", "-")
            raise BadInput(f"{path} states its own {name}, which differs: leave out --{option}")
    model = replace(model, formulation=stated)
    X = as_matrix(data.X)
    serials = None
    if isinstance((stated | keywords).get("kernel"), Precomputed):
        serials = serial_numbers(X, data.first_index)
        X = kernel_values(X, serials)
    return data, Trained(
        model, X, data.labels, data.weights, factors, first_row, data.first_index, serials, **keywords
    )
