"""Sends imports of the original project to the copy. Editable installs name the original."""

from __future__ import annotations

import os
import sys

import tracefix_unittest
from tracefix_events import COPY, ROOT, is_original, is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_import_observers: dict[str, list[Callable[[ModuleType], None]]] = {}


def _in_copy(path: str) -> str:
    if not os.path.isabs(path):
        return path
    spelling = os.path.normpath(path)
    # Resolving links is slow, and needless for the standard library and the copy.
    if not any(is_within(spelling, folder) for folder in (ROOT, COPY, _STANDARD_LIBRARY)):
        spelling = os.path.realpath(spelling)
    return COPY + spelling[len(ROOT) :] if is_original(spelling) else path


def _redirect(spec: ModuleSpec) -> None:
    locations = list(spec.submodule_search_locations or [])
    moved_locations = [_in_copy(location) for location in locations]
    if moved_locations != locations:
        spec.submodule_search_locations = moved_locations
    if not spec.origin or "site-packages" in spec.origin:
        return
    moved = _in_copy(spec.origin)
    if moved == spec.origin:
        return
    if not os.path.exists(moved):
        raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
    if getattr(spec.loader, "path", None) == spec.origin:
        vars(spec.loader)["path"] = moved
    spec.origin = moved
    spec.cached = None


def after_import(name: str, observer: Callable[[ModuleType], None]) -> None:
    """Hands over a library's module once it is loaded. A project's module of that name is left alone."""
    if name in sys.modules:
        observer(sys.modules[name])
    else:
        _import_observers.setdefault(name, []).append(observer)


def _observe(spec: ModuleSpec) -> None:
    loader, origin = spec.loader, spec.origin or ""
    is_own = is_within(os.path.abspath(origin), COPY) and "site-packages" not in origin
    # Only a loader of this one file may be changed.
    if loader is None or is_own or getattr(loader, "path", None) != origin:
        return

    def load_and_observe(module: ModuleType) -> None:
        del vars(loader)["exec_module"]
        loader.exec_module(module)
        for observer in _import_observers[spec.name]:
            try:
                observer(module)
            except AttributeError:
                continue  # This version of the library is not as the probe knows it, which must not stop the program.

    vars(loader)["exec_module"] = load_and_observe


class CopyFinder:
    """Asks the other finders, then corrects their answer."""

    def __init__(self) -> None:
        self._asking: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # Another finder of this kind would ask this one in turn.
        if name in self._asking:
            return None
        tracefix_unittest.install_if_loaded()
        # The program may have added the original's path itself.
        for index, entry in enumerate(sys.path):
            if isinstance(entry, str) and is_original(entry):
                sys.path[index] = _in_copy(entry)
        self._asking.add(name)
        try:
            for finder in sys.meta_path:
                if not hasattr(finder, "find_spec"):
                    return None
                spec = finder.find_spec(name, path, target)
                if spec is not None:
                    _redirect(spec)
                    if name in _import_observers:
                        _observe(spec)
                    return spec
            return None
        finally:
            self._asking.discard(name)


def install() -> None:
    sys.path[:] = [_in_copy(entry) for entry in sys.path]
    sys.meta_path.insert(0, CopyFinder())
