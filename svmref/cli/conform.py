"""`svmref conform -- COMMAND ...`."""

import json
import sys
from argparse import ArgumentParser, Namespace

from svmref.auditing.answer import PRECISIONS
from svmref.cli import EXIT_STATUS
from svmref.cli.output import check_output, write_file
from svmref.formats.text import printable
from svmref.progress import progress
from svmref.testing.cases import TIERS
from svmref.testing.check import Suite
from svmref.testing.declaration import CHOICES, FLAGS
from svmref.testing.signals import handling, left_at_default


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND ..."
    add = parser.add_argument
    add("command", metavar="COMMAND", nargs="+", help="it is run as COMMAND ... problem.json result.json")
    add("--tier", choices=TIERS, help="default: core, or all with --only")
    add("--only", metavar="PATTERN", action="append", help="the vectors whose id matches, such as 'cap-*'")
    add("--rtol", type=float, default=1e-2, help="the audit's tolerance (default: %(default)s)")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each case (default: %(default)s)")
    add("--expected-failures", metavar="FILE", help="lines of 'ID # reason', or 'ID: OUTCOME # reason'")
    add("--shrink", action="store_true", help="shrink the smallest failure further")
    add("--json", action="store_true", help="print every outcome as JSON, in place of the summary")
    add("--junit", metavar="FILE", help="also write the outcomes as JUnit XML")
    hint = "Repeat an option for several values. The first one listed is the default."
    add = parser.add_argument_group("what the solver supports", hint).add_argument
    for name, choices in CHOICES.items():
        add(f"--{name}", choices=choices, type=lambda text: text.replace("-", "_"), action="append")
    for name in FLAGS:
        add(f"--{name.replace('_', '-')}", action="store_true")
    add("--precision", choices=PRECISIONS)


def run(args: Namespace) -> int:
    check_output(args.junit, args.expected_failures, *(word for word in args.command if word != "-"))
    declared = {name: value for name in (*CHOICES, *FLAGS, "precision") if (value := getattr(args, name))}
    terms = {name: getattr(args, name) for name in ("tier", "only", "expected_failures", "rtol", "timeout")}
    # The solver has a process group of its own, so a signal to ours must unwind us, and we must end it.
    with progress(), handling(left_at_default("SIGTERM", "SIGHUP"), lambda number, _: sys.exit(128 + number)):
        result = Suite(args.command, **terms, **declared).result(args.shrink)
    if args.junit:
        write_file(args.junit, result.to_junit())
    if args.json:
        print(json.dumps(result.to_json(), indent=1))
        for sentence in result.stale:
            print(f"svmref: warning: {printable(sentence)}", file=sys.stderr)
    else:
        print(result)
    return EXIT_STATUS[result.verdict]
