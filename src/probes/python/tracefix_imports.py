"""Sends imports of the original project to the copy. Editable installs name the original."""

from __future__ import annotations

import os
import sys

import tracefix_hooks
from tracefix_events import COPY, ROOT, STANDARD_LIBRARY, is_original, is_within, own_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


def _in_copy(path: str) -> str:
    if not os.path.isabs(path):
        return path
    spelling = os.path.normpath(path)
    # Resolving links is slow, and needless for the standard library and the copy.
    if not any(is_within(spelling, folder) for folder in (ROOT, COPY, STANDARD_LIBRARY)):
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


class CopyFinder(tracefix_hooks.Finder):
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # The program may have added the original's path itself.
        for index, entry in enumerate(sys.path):
            if isinstance(entry, str) and is_original(entry):
                sys.path[index] = _in_copy(entry)
        spec = self.ask_others(name, path, target)
        if spec is not None:
            _redirect(spec)
        return spec


def install() -> None:
    sys.path[:] = [_in_copy(entry) for entry in sys.path]
    sys.meta_path.insert(0, CopyFinder())
    tracefix_hooks.is_own = own_file
