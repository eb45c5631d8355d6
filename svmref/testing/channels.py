"""Three ways to put a problem to a solver: as a command, in a worker process, or by a plain call."""

import json
import shutil
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from svmref.arithmetic.environment import with_standard_floats
from svmref.errors import BadInput
from svmref.testing.cases import Statement, problem_json
from svmref.testing.process import Child, signals_held
from svmref.testing.shipping import shipped
from svmref.testing.worker import Solve, respond

MAX_RESULT_BYTES = 2**24
LOADING_SECONDS = 120  # for a worker's imports, which do not count towards a case's time limit
REMEDY = "Define it in a module that can be imported, or pass in_process=True"


class Reply(NamedTuple):
    result: dict[str, Any] | None  # the content of result.json, or None if the time ran out
    output: str = ""


def error(message: str) -> dict[str, Any]:
    return {"status": "error", "message": message}


@with_standard_floats
def read_result(path: Path) -> dict[str, Any]:
    if not path.is_file():  # a pipe would block
        return error("the solver wrote no result file")
    try:
        if path.stat().st_size > MAX_RESULT_BYTES:
            return error(f"the result file is over {MAX_RESULT_BYTES >> 20} MiB")
        result = json.loads(path.read_bytes(), parse_int=float)
    except (OSError, ValueError, RecursionError) as problem:
        return error(f"the result file is not readable JSON: {problem}")
    return result if isinstance(result, dict) else error("the result file must hold a JSON object")


class InProcess:
    def __init__(self, solve: Solve) -> None:
        self.solve = solve

    def ask(self, statement: Statement) -> Reply:
        return Reply(respond(self.solve, statement))

    def close(self) -> None:
        pass


class Command:
    """Runs `command problem.json result.json`, in the caller's working directory."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.command, self.timeout = command, timeout

    def ask(self, statement: Statement) -> Reply:
        with tempfile.TemporaryDirectory(prefix="svmref-", ignore_cleanup_errors=True) as folder:
            problem, result = Path(folder, "problem.json"), Path(folder, "result.json")
            problem.write_text(problem_json(statement))
            with ExitStack() as cleanup:
                try:
                    with signals_held():
                        child = Child([*self.command, str(problem), str(result)])
                        cleanup.callback(child.end)
                except OSError as refusal:
                    raise BadInput(f"cannot run {self.command[0]!r}: {refusal.strerror}") from None
                child.input.close()
                ending = child.wait(self.timeout)
            if ending == "late":
                return Reply(None, child.output())
            failed = child.process.returncode
            return Reply(error(child.exit_message()) if failed else read_result(result), child.output())

    def close(self) -> None:
        pass


class Worker:
    """One process for all the cases. It starts when first needed, and again after a timeout or its death."""

    def __init__(self, solve: Solve, timeout: float) -> None:
        self.solve, self.timeout = solve, timeout
        self.child: Child | None = None

    def ask(self, statement: Statement) -> Reply:
        try:
            child = self.child if self.child and self.child.process.poll() is None else self._start()
            (self.folder / "problem.json").write_text(problem_json(statement))
            with suppress(OSError):  # it has just died, which the wait will find
                child.input.write(b"\n")
            ending = child.wait(self.timeout)
        except BaseException:  # or the next case would be given this one's answer
            self.close()
            raise
        if ending == "done":
            result = read_result(self.folder / "result.json")
            (self.folder / "result.json").unlink(missing_ok=True)
            return Reply(result, child.output())
        self.close()
        return Reply(None if ending == "late" else error(child.exit_message()), child.output())

    def _start(self) -> Child:
        self.close()
        try:
            solver = shipped(self.solve)
        except Exception as refusal:
            raise BadInput(f"the solver cannot be sent to a worker process: {refusal}. {REMEDY}") from None
        self.folder = Path(tempfile.mkdtemp(prefix="svmref-"))
        (self.folder / "solver.pickle").write_bytes(solver)
        script = str(Path(__file__).with_name("worker.py"))
        child = self.child = Child([sys.executable, "-Pu", script, str(self.folder), str(self.timeout + 5)])
        self._finish = weakref.finalize(self, _finish, child, self.folder)
        if child.wait(LOADING_SECONDS) != "done":
            self.close()
            said = child.output()
            raise BadInput(f"a worker process could not load the solver. {REMEDY}. It said:\n{said}")
        return child

    def close(self) -> None:
        if self.child:
            self._finish()
            self.child = None


def _finish(child: Child, folder: Path) -> None:
    child.end()
    shutil.rmtree(folder, ignore_errors=True)
