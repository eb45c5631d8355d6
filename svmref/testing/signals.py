"""Replacing signal handlers for a while."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any


def left_at_default(*names: str) -> list[int]:
    """Those of the signals that exist here, and whose handlers our caller has not set."""
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    return [n for n in numbers if signal.getsignal(n) in (signal.SIG_DFL, signal.default_int_handler)]


@contextmanager
def handling(numbers: Sequence[int], handler: Any) -> Iterator[None]:
    """Use this handler for those signals. Only the main thread can, so elsewhere this does nothing."""
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)
