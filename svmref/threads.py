"""BLAS on one thread. Its pools spin against each other on our many small products, and lose badly."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (scipy brings a BLAS of its own, which must be loaded to be found)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = threading.RLock()


@contextmanager
def one_thread(wait: bool = False) -> Iterator[None]:
    """The limit may hold for the whole process, so only one thread at a time sets it, and then lifts it.

    Unless they `wait`, the others go on with whatever limit there is.
    """
    if not _lock.acquire(blocking=wait):
        yield
        return
    try:
        with _controller().limit(limits=1, user_api="blas"):
            yield
    finally:
        _lock.release()
