"""The one probe of the user's own run. It does nothing until a server starts, and then records its requests."""

from __future__ import annotations

import sys

from tracefix_recording import announce_server, asgi, hide_own_frame, wsgi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# Where each server keeps its application: the class, the method that sets it, and the attribute.
_SERVERS = {
    "wsgiref.simple_server": ("WSGIServer", "set_app", "application", wsgi),
    "werkzeug.serving": ("BaseWSGIServer", "__init__", "app", wsgi),
    "waitress.server": ("BaseWSGIServer", "__init__", "application", wsgi),
    "gunicorn.workers.sync": ("SyncWorker", "load_wsgi", "wsgi", wsgi),
    "gunicorn.workers.gthread": ("ThreadWorker", "load_wsgi", "wsgi", wsgi),
    "uvicorn.config": ("Config", "load", "loaded_app", asgi),
    "hypercorn.app_wrappers": ("ASGIWrapper", "__init__", "app", asgi),
    "daphne.server": ("Server", "__init__", "application", asgi),
}


def _wrapping(method: Any, attribute: str, wrap: Callable[[Any], Any]) -> Any:
    """Stands for a server's method, and wraps the application that it sets."""

    def call_and_wrap(server: Any, *arguments: Any, **named: Any) -> Any:
        try:
            result = method(server, *arguments, **named)
        except Exception as error:
            hide_own_frame(error)
            raise
        # Tests start servers too, and end by themselves.
        is_test = "_pytest.main" in sys.modules or "test" in sys.argv[1:2] or "unittest" in sys.argv[0]
        if not is_test and hasattr(server, attribute):
            setattr(server, attribute, wrap(getattr(server, attribute)))
            announce_server()
        return result

    return call_and_wrap


class _ServerFinder:
    """Lets the other finders find a server's module, and changes it once it is loaded."""

    def __init__(self) -> None:
        self._waiting = dict(_SERVERS)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._waiting:
            return None
        owner, method, attribute, wrap = self._waiting.pop(name)
        finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        loader = spec.loader if spec else None
        # Only a loader of this one file may be changed.
        if spec is None or loader is None or getattr(loader, "path", None) != spec.origin:
            return spec

        def load_and_change(module: ModuleType) -> None:
            del vars(loader)["exec_module"]
            loader.exec_module(module)
            kind = getattr(module, owner, None)
            if hasattr(kind, method) and kind is not None:
                setattr(kind, method, _wrapping(getattr(kind, method), attribute, wrap))

        vars(loader)["exec_module"] = load_and_change
        return spec


def install() -> None:
    sys.meta_path.insert(0, _ServerFinder())
