"""The floating-point environment that the proofs assume: rounding to nearest, and gradual underflow.

Loading a library that was built with -ffast-math can turn gradual underflow off, in the thread that loads it.
"""

import ctypes
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

FE_DFL_ENV = ctypes.c_void_p(-1)  # how Linux's C libraries name the default environment
FENV_BYTES = 256  # more than any of them needs to save one


def is_standard() -> bool:
    least, ulp = sys.float_info.min, sys.float_info.epsilon
    keeps_subnormals = least / 2 * 2 == least
    rounds_to_nearest = 1 + ulp / 4 == 1 and 1 + ulp * 3 / 4 > 1
    return keeps_subnormals and rounds_to_nearest


def with_standard_floats(function: Callable[P, T]) -> Callable[P, T]:
    """For each entry to the library. The caller's own environment is put back afterwards."""

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        if is_standard():
            return function(*args, **kwargs)
        if sys.platform == "linux":
            from svmref.threads import one_thread  # it loads scipy, which is slow

            libc, saved = ctypes.CDLL(None), ctypes.create_string_buffer(FENV_BYTES)
            libc.fegetenv(saved)
            try:
                libc.fesetenv(FE_DFL_ENV)
                if is_standard():
                    with one_thread(wait=True):  # BLAS's own threads would keep the caller's environment
                        return function(*args, **kwargs)
            finally:
                libc.fesetenv(saved)
        raise FloatingPointError(
            "this thread flushes subnormal floats to zero, or does not round to nearest, so nothing can be "
            "proven in it. A library built with -ffast-math does that: load it in another process"
        )

    return guarded


class lazy(Generic[T]):
    """A cached property that is computed with standard floats.

    Python 3.11's `cached_property` holds a lock meanwhile, which can deadlock with the wait for BLAS above.
    """

    def __init__(self, function: Callable[[Any], T]) -> None:
        self.function, self.__doc__ = with_standard_floats(function), function.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self.function.__name__] = self.function(instance)
        return value
