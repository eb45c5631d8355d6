"""pytest and hypothesis are optional."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def naming_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = "in a clone of svmref, run pip install '.[testing]'"
        message = f"{error.name} is in the 'testing' extra: {remedy}"
        raise ModuleNotFoundError(message, name=error.name) from None
