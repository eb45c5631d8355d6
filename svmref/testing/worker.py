"""The process in which a Python solver runs. It answers problem.json with result.json, as a command does."""

import faulthandler
import json
import math
import os
import pickle
import sys
import traceback
import warnings
from bdb import BdbQuit
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

Solve: TypeAlias = Callable[[dict[str, Any]], Any]  # from a statement to whatever the solver returns

DONE = b"\0svmref: done\0"  # marks the end of a case in the worker's output
PARTS = ("w", "b", "alpha")


def arguments(statement: dict[str, Any]) -> dict[str, Any]:
    """A statement in the types that a Python solver is given. The arrays are copies, which it may change."""
    arrays = {name: np.array(statement[name], dtype=float) for name in ("X", "y", "sample_weight")}
    return statement | arrays | {"C": math.inf if statement["C"] is None else statement["C"]}


def call_function(function: Callable[..., Any], keywords: list[str], statement: dict[str, Any]) -> Any:
    given = arguments(statement)
    return function(given["X"], given["y"], given["C"], **{name: given[name] for name in keywords})


def respond(solve: Solve, statement: dict[str, Any]) -> dict[str, Any]:
    """The content of result.json."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("default")
            result = _plain(solve(statement))
    except NotImplementedError as error:
        return {"status": "unsupported", "message": str(error)}
    except (KeyboardInterrupt, BdbQuit):
        raise
    except BaseException as error:
        traceback.print_exc()
        return {"status": "error", "message": f"{type(error).__name__}: {error}"}
    for warning in caught:
        print(f"{warning.category.__name__}: {warning.message}", file=sys.stderr)
        if any(kind.__name__ == "ConvergenceWarning" for kind in warning.category.__mro__):
            result = {"status": "not_converged", "message": str(warning.message)} | result
    return result


def _plain(returned: Any) -> dict[str, Any]:
    if isinstance(returned, tuple | list) and len(returned) == 2:
        returned = dict(zip(("w", "b"), returned, strict=True))
    if not isinstance(returned, Mapping):
        message = f"the solver must return (w, b) or a dict, and it returned {repr(returned)[:200]}"
        return {"status": "error", "message": message}
    return {str(key): _json_value(key, value) for key, value in returned.items()}


def _json_value(key: Any, value: Any) -> Any:
    if value is None:
        return None
    if key not in PARTS:
        return str(value)
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    return array.astype(object).astype(float).tolist()  # by way of objects, a complex number is refused


def serve(folder: Path, timeout: float) -> None:
    """Load the solver, and then solve one problem for each line of standard input."""
    requests = os.fdopen(os.dup(0), "rb")  # copies, which the solver cannot close or redirect
    replies = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    faulthandler.enable(replies)
    with (folder / "solver.pickle").open("rb") as file:
        sys.path[:] = pickle.load(file)
        solve = pickle.load(file)
    os.write(replies, DONE)
    for _ in requests:
        # If the parent is killed meanwhile, this ends even a loop in C.
        faulthandler.dump_traceback_later(timeout, exit=True, file=replies)
        result = respond(solve, json.loads((folder / "problem.json").read_bytes()))
        (folder / "result.json").write_text(json.dumps(result))
        faulthandler.cancel_dump_traceback_later()
        os.write(replies, DONE)


if __name__ == "__main__":
    serve(Path(sys.argv[1]), float(sys.argv[2]))
