"""Expected failures: which outcomes of which cases are excused, and why."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from svmref.errors import BadInput
from svmref.formats.source import decode, naming, read_bytes

EXCUSABLE = ("wrong", "undecided", "not_converged", "timeout", "crash")


def read_expectations(expected: Any) -> dict[str, dict[str, str]]:
    """For each id, the reason for each outcome that is expected of it.

    An entry is "ID: OUTCOME, OUTCOME", or a bare id for a wrong answer. A file has an entry to a line, and
    its reason after a #.
    """
    if isinstance(expected, str | os.PathLike):
        with naming(path := os.fspath(expected)):
            lines = (line.partition("#") for line in decode(read_bytes(path)).splitlines())
            return _by_id((entry, reason.strip()) for entry, _, reason in lines if entry.strip())
    if isinstance(expected, Mapping):
        return _by_id(expected.items())
    return _by_id((entry, None) for entry in expected or ())


def _by_id(entries: Iterable[tuple[Any, Any]]) -> dict[str, dict[str, str]]:
    expectations: dict[str, dict[str, str]] = {}
    for entry, reason in entries:
        name, _, named = str(entry).partition(":")
        reasons = expectations.setdefault(name.strip(), {})
        for kind in named.replace(",", " ").split() or ["wrong"]:
            if kind not in EXCUSABLE:
                raise BadInput(f"an expected outcome is {kind!r}; it must be one of {', '.join(EXCUSABLE)}")
            reasons[kind] = str(reason or "no reason given")
    return expectations
