"""Pickling a solver for a fresh interpreter: by name where that can import it, and else by value."""

import io
import pickle
import sys
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle


def shipped(solve: Any) -> bytes:
    """Two pickles: where to look for modules, and then the solver."""
    try:  # a test module's globals may have been set by a fixture, which an import would lose
        return pickle.dumps(sys.path) + _pickled(solve, tests_by_value=True)
    except (pickle.PicklingError, TypeError, ValueError, AttributeError):  # they may also hold a C library
        return pickle.dumps(sys.path) + _pickled(solve, tests_by_value=False)


def _pickled(solve: Any, tests_by_value: bool) -> bytes:
    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            home = sys.modules.get(thing.__module__) if isinstance(thing, type | FunctionType) else thing
            if isinstance(home, ModuleType) and _by_value(home, tests_by_value):
                cloudpickle.register_pickle_by_value(home)
            return super().reducer_override(thing)

    file = io.BytesIO()
    before = cloudpickle.list_registry_pickle_by_value()
    try:
        Pickler(file).dump(solve)
    finally:
        for name in cloudpickle.list_registry_pickle_by_value() - before:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])
    return file.getvalue()


def _by_value(module: ModuleType, tests_too: bool) -> bool:
    """Left alone, cloudpickle takes every loaded module but __main__ to be importable."""
    spec = module.__spec__
    if spec is None or not str(spec.origin).endswith(".py") or sys.modules.get(module.__name__) is not module:
        return False
    if tests_too and "@pytest_ar" in vars(module):  # pytest has rewritten its asserts
        return True
    # To import a module that is calling us from its top level would start the checks again, without end.
    return getattr(spec, "_initializing", False) or _origin(spec.name) != spec.origin


def _origin(name: str) -> str | None:
    """The file that importing this name afresh would load."""
    parts = name.split(".")
    path = None
    for end in range(1, len(parts) + 1):
        found = (finder.find_spec(".".join(parts[:end]), path) for finder in sys.meta_path)
        if (spec := next(filter(None, found), None)) is None:
            return None
        path = list(spec.submodule_search_locations or [])
    return spec.origin if spec else None
