"""A child process that can be ended together with its own children, and whose output is bounded."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from svmref.testing.signals import handling
from svmref.testing.worker import DONE

KEPT = 4000  # bytes from the end of the output


@contextmanager
def signals_held() -> Iterator[None]:
    """Put off Python's signal handlers, which could otherwise unwind us just as a child has been started."""
    caught: list[int] = []
    handled = [number for number in signal.valid_signals() if callable(signal.getsignal(number))]
    try:
        with handling(handled, lambda number, _: caught.append(number)):
            yield
    finally:
        for late in caught:
            signal.raise_signal(late)


class Child:
    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, start_new_session=True
        )
        assert self.process.stdin and self.process.stdout
        self.input, self._output = self.process.stdin, self.process.stdout
        self._tail = b""
        self._lock = threading.Lock()
        self._changed = threading.Event()  # the case is done, or the process has exited
        self._done = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        with self._output:
            while chunk := self._output.read(2**16):
                with self._lock:
                    seen = self._tail + chunk
                    self._tail = seen.replace(DONE, b"")[-KEPT:]
                    if DONE in seen:
                        self._done = True
                        self._changed.set()
        self.process.wait()
        self._changed.set()

    def wait(self, seconds: float) -> str:
        """Until a worker is "done" with its case, or the process has "exited", or it is "late"."""
        deadline = time.monotonic() + seconds
        while True:
            self._changed.wait(0.02)  # a grandchild can hold the pipe open, so the exit is polled for too
            with self._lock:
                self._changed.clear()
                if self._done:
                    self._done = False
                    return "done"
            if self.process.poll() is not None:
                return "exited"
            if time.monotonic() > deadline:
                return "late"

    def output(self) -> str:
        """The end of what was printed since the last call."""
        with self._lock:
            tail, self._tail = self._tail, b""
        return tail.decode(errors="replace")

    def end(self) -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(self.process.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):  # the group is gone already
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        self.input.close()
        self._reader.join(1)

    def exit_message(self) -> str:
        status = self.process.returncode
        if status < 0:
            return f"the solver was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"the solver exited with status {status}"
