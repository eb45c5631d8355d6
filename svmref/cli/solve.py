"""`svmref solve DATA`."""

import json
import logging
import math
from argparse import ArgumentParser, Namespace
from itertools import chain, groupby
from typing import Any

import svmref
from svmref.arithmetic.numbers import to_float, to_text
from svmref.cli import DONE, FAILED, options, predictions, reports
from svmref.cli.output import check_output, computing, write_file
from svmref.errors import BadInput, NotConvex, NotSeparable, Refutation
from svmref.formats.classes import listing
from svmref.formats.data import read_data
from svmref.formats.dataset import Dataset
from svmref.models.multiclass import Pair
from svmref.models.solution import Solution

Outcome = Solution | NotSeparable | NotConvex


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=options.DATA_HELP)
    parser.add_argument("--json", action="store_true", help="print the answer as JSON, for programs")
    parser.add_argument("--certificate", metavar="FILE", help="write the proof here, for svmref verify")
    options.add_proof_options(parser)
    parser.add_argument(
        "--predict", metavar="TEST", help="also predict the rows of this file, read like DATA"
    )
    options.add_model_options(parser)
    options.add_data_options(parser)


def run(args: Namespace) -> int:
    check_output(args.certificate, args.data, args.predict)
    if args.data == args.predict == "-":
        raise BadInput("only one of the training data and the test data can come from standard input")
    with computing():
        as_read = options.read(args)
        data = options.with_classes(as_read, args)
        test = None
        if args.predict is not None:
            test = predictions.with_same_sides(read_data(args.predict, like=as_read), as_read, data)
        pairs = options.pairs(data, **options.model(args, data))
        outcomes = [(pair, _attempt(pair, args.exact)) for pair in pairs]
        solutions = [(pair.rows, outcome) for pair, outcome in outcomes if isinstance(outcome, Solution)]
        solved = len(solutions) == len(pairs)
        found = predictions.predict(data, test, solutions) if test and solved else None
        if args.json:
            result = _as_json(data, outcomes)
            if test:
                result["predictions"] = _predictions_as_json(data, test, found) if found else None
            report = json.dumps(result)
        else:
            lines = _as_text(args, data, outcomes)
            if test and found:
                lines += [("", ""), *reports.describe_data(args.predict, test, args.decimal, key="predict")]
                lines += predictions.describe(data, test, found)
            report = reports.render(lines)
        proofs = [outcome.certificate() for _, outcome in outcomes] if args.certificate else []
    if proofs:
        write_file(args.certificate, json.dumps(proofs if len(proofs) > 1 else proofs[0]) + "\n")
    print(report)
    return DONE if solved else FAILED


def _attempt(pair: Pair, exact: bool | None) -> Outcome:
    logging.getLogger("svmref").info("solving %s against %s", *pair.problem.classes[::-1])
    try:
        return svmref.solve(pair.problem, exact)
    except (NotSeparable, NotConvex) as refutation:
        return refutation


def _is_multiclass(data: Dataset, outcomes: list[tuple[Pair, Outcome]]) -> bool:
    """There may be just one pair, if the other classes have no weight."""
    return len(outcomes[0][0].rows) < len(data.labels)


def _could_be_exact(solution: Solution) -> bool:
    return not solution.exact and solution.problem.rational and not solution.problem.repair


def _as_text(args: Namespace, data: Dataset, outcomes: list[tuple[Pair, Outcome]]) -> reports.Lines:
    lines = reports.describe_data(args.data, data, args.decimal)
    lines += [("model", reports.describe_model(outcomes[0][0].problem))]
    if several := _is_multiclass(data, outcomes):
        lines += [("", f"one against one: {reports.count(len(outcomes), 'pair')} of classes")]
        paired = {label for pair, _ in outcomes for label in pair.problem.classes.tolist()}
        if idle := sorted(set(data.labels.tolist()) - paired):
            lines += [("", f"left out, having no weight: {listing(idle)}")]
    for (rows, problem), outcome in outcomes:
        if several:
            lines += [("", "")]
        lines += [("classes", reports.describe_classes(data, problem))]
        if isinstance(outcome, Refutation):
            lines += reports.describe_refutation(data, rows.tolist(), outcome)
        else:
            lines += reports.describe_solution(data, outcome)
    solutions = [outcome for _, outcome in outcomes if isinstance(outcome, Solution)]
    if args.exact is None and any(_could_be_exact(solution) for solution in solutions):
        lines += [("fractions", "they would take long, or much memory; --exact asks for them all the same")]
    if args.certificate:
        lines += [("proof", f"written to {args.certificate}")]
    return lines


def _as_json(data: Dataset, outcomes: list[tuple[Pair, Outcome]]) -> dict[str, Any]:
    about = {"data": data.description, "features": data.names, "first_index": data.first_index}
    if not _is_multiclass(data, outcomes):
        return _result(data, *outcomes[0]) | about
    results = [_result(data, pair, outcome) | {"rows": pair.rows.tolist()} for pair, outcome in outcomes]
    return {"pairs": results, **about}


def _predictions_as_json(data: Dataset, test: Dataset, found: predictions.Predictions) -> dict[str, Any]:
    values = [list(map(_double, f)) for f in found.values]
    return {
        "labels": _named(data, found.labels.tolist()),
        "decision_values": values[0] if len(values) == 1 else list(zip(*values, strict=True)),
        "undetermined": found.undetermined.nonzero()[0].tolist(),
        "correct": found.correct,
        "data": test.description,
    }


def _named(data: Dataset, labels: list[Any]) -> list[Any]:
    return [data.class_name(label) for label in labels] if data.class_names else labels


def _result(data: Dataset, pair: Pair, outcome: Outcome) -> dict[str, Any]:
    common = {
        "classes": _named(data, pair.problem.classes.tolist()),
        "model": reports.describe_model(pair.problem),
    }
    if isinstance(outcome, Refutation):
        status = "not_separable" if isinstance(outcome, NotSeparable) else "not_convex"
        proof = {"witness": outcome.witness, "point": getattr(outcome, "point", None)}
        return {"status": status, **_each(_double, proof), "fractions": _each(to_text, proof), **common}
    values = {name: getattr(outcome, name) for name in ("objective", "w", "b", "b_interval")}
    return {
        "status": "optimal" if outcome.exact else "bounded",
        "exact": outcome.exact,
        **_each(_double, values | {"alpha": outcome.alpha}),
        "bounds": [_double(outcome.bounds[0], -math.inf), _double(outcome.bounds[1], math.inf)],
        "repair": _double(pair.problem.repair, math.inf),
        "fractions": _each(to_text, values) if outcome.exact else None,
        **common,
    }


def _each(convert: Any, values: dict[str, Any]) -> dict[str, Any]:
    """Numbers and arrays of numbers, converted. A run of equals, such as a wide w's zeros, is done once."""

    def converted(x: Any) -> Any:
        if not hasattr(x, "__len__"):
            return None if x is None else convert(x)
        return list(chain.from_iterable([convert(value)] * len(list(run)) for value, run in groupby(x)))

    return {name: converted(x) for name, x in values.items()}


def _double(x: Any, towards: float = 0) -> float | None:
    """The nearest double, or the nearest on one side. Past the largest it is null: JSON has no infinity."""
    double = to_float(x)
    if towards and double != x and (double < x) == (towards > 0):
        double = math.nextafter(double, towards)
    return double if math.isfinite(double) else None
