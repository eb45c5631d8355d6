"""Writing for people and to files, safely."""

import os
import secrets
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from svmref.errors import BadInput
from svmref.formats.text import printable
from svmref.progress import progress
from svmref.testing.signals import handling, left_at_default


def plain(text: object) -> str:
    """One line that a terminal will only print: control characters are spelled out."""
    return printable(str(text), keep="")


def check_output(path: str | None, *inputs: str | None) -> None:
    """Refuse, before any work is done, a file that cannot be written or that is one of the inputs."""
    if path is None:
        return
    if path == "-" or os.path.isdir(path) or not os.path.basename(path):
        raise BadInput(f"{path!r} is not the name of a file to write")
    if not (folder := Path(path).resolve().parent).is_dir():
        raise BadInput(f"{path}: its folder does not exist")
    # The file itself must be writable, since the rename that replaces it would ignore its mode.
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise BadInput(f"{path}: there is no permission to write it")
    for name in filter(None, inputs):
        if _same_file(path, sys.stdin if name == "-" else name):
            raise BadInput(f"{path} is an input, and would be overwritten; choose another name")
    if os.path.isfile(path) and (_same_file(path, sys.stdout) or _same_file(path, sys.stderr)):
        raise BadInput(f"{path} is the file that this command prints to; choose another name")


def _same_file(path: str, other: str | TextIO) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.stat(other if isinstance(other, str) else other.fileno()))
    except OSError:  # one of them does not exist, or is no file
        return False


def write_file(path: str | Path, content: str | bytes) -> None:
    """Afterwards the file holds all of the content, or is as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must not be replaced
            Path(path).write_bytes(data)
        else:
            _replace(Path(path).resolve(), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".svmref-{secrets.token_hex(8)}")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def computing() -> Iterator[None]:
    """Show progress, and let Ctrl-C end the process at once. For work that leaves nothing to clean up.

    Python would hold the interrupt back until a long call into FLINT or BLAS had returned.
    """
    with handling(left_at_default("SIGINT"), signal.SIG_DFL), progress():
        yield
