"""From a file's name to its bytes and its text, within the limits on size."""

import bz2
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO

from svmref.errors import BadInput, TooLarge

MAX_BYTES = 2**30
MAX_EXPANSION = 250  # real data sets shrink by factors of 3 to 100
ALWAYS_EXPANDED = 2**26


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put the file's name before any error message about its content."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{'standard input' if path == '-' else os.fspath(path)}: {error}") from None


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """What the file holds, with gzip or bzip2 undone. The name '-' is standard input."""
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        raw = _at_most(file, MAX_BYTES, "the file is larger than")
    if not raw.startswith((b"\x1f\x8b", b"BZh")):
        return raw
    try:
        with (bz2 if raw.startswith(b"BZh") else gzip).open(io.BytesIO(raw)) as file:
            return _at_most(file, expansion_limit(len(raw)), f"its {len(raw):,} bytes expand beyond")
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"the compressed file is damaged or cut short ({error})") from None


def expansion_limit(compressed_size: int) -> int:
    """How many bytes a compressed file of that size may expand to."""
    return min(MAX_BYTES, max(ALWAYS_EXPANDED, MAX_EXPANSION * compressed_size))


def detect_encoding(raw: bytes) -> str:
    import chardet  # here, to keep start-up quick

    if (encoding := chardet.detect(raw, max_bytes=max(len(raw), 1))["encoding"]) is None:
        raise BadInput("this does not look like text; save a spreadsheet as CSV, or give --encoding")
    return encoding


def decode(raw: bytes, encoding: str | None = None) -> str:
    """The text, with every kind of line end turned into '\\n'."""
    encoding = encoding or detect_encoding(raw)
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), encoding).read().removeprefix("\N{BYTE ORDER MARK}")
    except (UnicodeError, LookupError) as error:
        raise BadInput(f"cannot read the text as {encoding} ({error})") from None
    if "\0" in text:
        line = 1 + text.count("\n", 0, text.index("\0"))
        raise BadInput(f"line {line} holds a NUL character: the file is damaged, or is not {encoding} text")
    return text


def _at_most(file: IO[bytes], limit: int, message: str) -> bytes:
    content = io.BytesIO()
    while block := file.read(2**20):
        content.write(block)
        if content.tell() > limit:
            raise TooLarge(f"{message} the limit of {limit // 2**20:,} MiB")
    return content.getvalue()
