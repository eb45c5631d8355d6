"""`svmref explain DATA`."""

from argparse import ArgumentParser, Namespace

import svmref
from svmref.cli import DONE, FAILED, options, reports
from svmref.cli.document import Markdown, Text
from svmref.cli.explanation import Explanation, explain_inseparability
from svmref.cli.output import check_output, computing, write_file
from svmref.errors import BadInput, NotSeparable, Unsupported
from svmref.models.classification import Problem
from svmref.models.solution import ExactSolution


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=options.DATA_HELP)
    parser.add_argument("--markdown", action="store_true", help="write Markdown, with typeset formulas")
    parser.add_argument("-o", "--output", metavar="FILE", help="write here; a name in .md means --markdown")
    parser.add_argument("--rows", type=int, default=20, metavar="N", help="list at most N rows (default: 20)")
    options.add_model_options(parser)
    options.add_data_options(parser)


def run(args: Namespace) -> int:
    check_output(args.output, args.data)
    if args.rows < 1:
        raise BadInput("--rows must be at least 1")
    page = Markdown() if args.markdown or (args.output or "").lower().endswith(".md") else Text()
    with computing():
        data = options.load(args)
        problem = options.binary_problem(data, **options.model(args, data))
        _refuse_other_models(problem)
        page.heading("The problem")
        facts = reports.describe_data(args.data, data, args.decimal)
        facts.append(("classes", reports.describe_classes(data, problem)))
        facts.append(("model", reports.describe_model(problem)))
        page.facts(facts)
        page.say(
            "Rows count from 1, and yᵢ is +1 in the positive class. Tags are those of docs/mathematics.md."
        )
        try:
            solution = svmref.solve(problem, exact=True)
        except NotSeparable as error:
            explain_inseparability(page, error, args.rows)
            status = FAILED
        else:
            assert isinstance(solution, ExactSolution)
            Explanation(page, solution, args.rows).write()
            status = DONE
    if args.output:
        write_file(args.output, str(page))
    else:
        print(page, end="")
    return status


def _refuse_other_models(p: Problem) -> None:
    others = {
        f"the {p.loss.replace('_', ' ')} loss": p.loss != "hinge" and not p.hard,
        "the L1 penalty": p.penalty != "l2",
        f"--intercept {p.intercept}": p.intercept != "free",
        f"the {type(p.kernel).__name__} kernel": p.kernel is not None,
    }
    if names := [name for name, present in others.items() if present]:
        raise Unsupported(
            f"explain follows the linear hard and soft margin, and does not cover {' or '.join(names)}; "
            "svmref solve does"
        )
