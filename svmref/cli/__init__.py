"""The `svmref` command. Each subcommand is a module here with `add_arguments(parser)` and `run(args)`.

Only the module that was asked for is imported, so help is quick. `run` returns the exit status.
"""

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from svmref.cli.output import plain
from svmref.errors import BadInput, Refutation

COMMANDS = {
    "solve": "find the exact optimum of a data file",
    "verify": "check a certificate",
    "audit": "judge another solver's model file or result",
    "explain": "work a problem through, equation by equation",
    "plot": "draw the boundary, the losses, or the effect of C",
    "conform": "check a solver, in any language, against the golden vectors",
    "vectors": "write the golden vectors as JSON and LIBSVM files",
}

DONE, FAILED, BAD_INPUT, UNDECIDED = 0, 1, 2, 3
OUR_FAULT, INTERRUPTED, BROKEN_PIPE = 70, 130, 141
EXIT_STATUS = {"pass": DONE, "fail": FAILED, "undecided": UNDECIDED}  # of each verdict


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # it was closed, as by 2>&-
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # reports are full of α and ξ
    try:
        args = _parser(argv[0] if argv else None).parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BadInput as error:
        return _stop(str(error), BAD_INPUT)
    except Refutation as error:
        return _stop(str(error), FAILED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return BROKEN_PIPE
    except OSError as error:
        return _stop(f"{error.filename}: {error.strerror}" if error.filename else str(error), BAD_INPUT)
    except MemoryError:
        return _stop("out of memory", BAD_INPUT)
    except KeyboardInterrupt:
        return _stop("interrupted", INTERRUPTED)
    except Exception:
        traceback.print_exc()  # Python's own status would be 1, which is a verdict
        return _stop("this is a fault in svmref, and says nothing about your input", OUR_FAULT)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="svmref",
        description="The reference support vector machine: the exact optimum, with a proof.",
        epilog="Exit status: 0 done or pass; 1 fail, invalid or no optimum; 2 bad input; 3 undecided.",
        allow_abbrev=False,
    )
    version = import_module("importlib.metadata").version("svmref") if chosen == "--version" else ""  # slow
    parser.add_argument("--version", action="version", version=f"svmref {version}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"svmref.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _stop(message: str, status: int) -> int:
    print(f"svmref: {plain(message)}", file=sys.stderr)
    return status
