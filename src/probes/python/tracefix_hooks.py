"""Ways into the libraries that the program loads. A probe must not import one itself."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_observers: dict[str, list[Callable[[ModuleType], object]]] = {}
# Set on the copy, where a project's `socket.py` must load just as it does without Tracefix.
is_own: Callable[[str], object] | None = None


def _hand_over(module: ModuleType, observer: Callable[[ModuleType], object]) -> None:
    try:
        observer(module)
    except AttributeError:
        return  # This version of the library is not as the probe knows it, which must not stop the program.


class Finder:
    """Has the other finders find a module, so that it can change their answer."""

    def __init__(self) -> None:
        self._asking: set[str] = set()

    def ask_others(self, name: str, path: Sequence[str] | None, target: ModuleType | None) -> ModuleSpec | None:
        # Another finder of this kind asks this one in turn.
        if name in self._asking:
            return None
        self._asking.add(name)
        try:
            for finder in sys.meta_path:
                if not hasattr(finder, "find_spec"):
                    return None
                spec = finder.find_spec(name, path, target)
                if spec is not None:
                    return spec
            return None
        finally:
            self._asking.discard(name)


class _ObservingFinder(Finder):
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = self.ask_others(name, path, target) if name in _observers else None
        if spec is None or not spec.origin or ("." not in name and is_own and is_own(spec.origin)):
            return spec
        loader: Any = spec.loader

        def load_and_observe(module: ModuleType) -> None:
            del loader.exec_module
            loader.exec_module(module)
            for observer in _observers[name]:
                _hand_over(module, observer)

        # Only a loader of this one file may be changed.
        if getattr(loader, "path", None) == spec.origin:
            loader.exec_module = load_and_observe
        return spec


def after_import(name: str, observer: Callable[[ModuleType], object]) -> None:
    """Hands over a library's module once it is loaded."""
    if name in sys.modules:
        return _hand_over(sys.modules[name], observer)
    if not _observers:
        sys.meta_path.insert(0, _ObservingFinder())
    _observers.setdefault(name, []).append(observer)


def before_call(owner: object, name: str, observer: Callable[..., object]) -> None:
    """Has a function or a method hand its arguments to `observer` first."""
    original = getattr(owner, name)

    def observe_and_call(*arguments: object, **named: object) -> object:
        observer(*arguments, **named)
        return original(*arguments, **named)

    setattr(owner, name, observe_and_call)


def add_pytest_plugin(module_name: str) -> None:
    """Registers a loaded module just before the plugins of PYTEST_PLUGINS, a variable that children would inherit."""
    plugin = sys.modules[module_name]

    def register(manager: Any) -> None:
        if not manager.is_registered(plugin):
            manager.register(plugin)

    after_import("_pytest.config", lambda module: before_call(module.PytestPluginManager, "consider_env", register))
