"""Tells Tracefix where its own server listens. Where the user's server may hold that port, ours takes a free one."""

from __future__ import annotations

import os

from tracefix_events import REPORTS, encode, report
from tracefix_guard import ADDRESSES, GUARDS
from tracefix_hooks import after_import, before_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

LOG = "server.jsonl"
_THIS_MACHINE = ("", "localhost", "127.0.0.1", "0.0.0.0", "::1", "::")


def _moved_port(asked: int) -> int | None:
    """The processes of a run learn from the log where each other's servers went."""
    start = encode({"kind": "listening", "asked": asked})[:-1] + ',"port":'
    try:
        with open(os.path.join(REPORTS, LOG), encoding="utf-8") as log:
            return next((int(line[len(start) : -2]) for line in reversed(list(log)) if line.startswith(start)), None)
    except (OSError, ValueError):
        return None


def _watch_sockets(module: ModuleType) -> None:
    bind = module.socket.bind
    loopback = {module.AF_INET: "127.0.0.1", module.AF_INET6: "::1"}

    def is_tcp(sock: Any, address: Any) -> bool:
        return sock.family in loopback and sock.type == module.SOCK_STREAM and isinstance(address, tuple)

    def bind_own(self: Any, address: Any) -> None:
        if not is_tcp(self, address):
            bind(self, address)
            return
        asked = address[1]
        is_ours = "private" in GUARDS and not any(each.endswith(f":{asked}") for each in ADDRESSES)
        bind(self, address if is_ours else (loopback[self.family], 0))
        report(LOG, kind="listening", asked=asked, port=self.getsockname()[1])

    def following_moves(connect: Callable[[Any, Any], object]) -> Callable[[Any, Any], object]:
        def connect_own(self: Any, address: Any) -> object:
            port = is_tcp(self, address) and address[0] in _THIS_MACHINE and _moved_port(address[1])
            return connect(self, (address[0], port) if port else address)

        return connect_own

    module.socket.bind = bind_own
    module.socket.connect = following_moves(module.socket.connect)
    module.socket.connect_ex = following_moves(module.socket.connect_ex)


def when_serving(start: Callable[[], None]) -> None:
    """Calls `start` before each request, in the process that serves it, and not in a reloader."""
    after_import("socket", lambda module: before_call(module.socket, "accept", lambda _: start()))
    # The first accepts in C, and the second starts its threads beforehand.
    after_import("uvloop", lambda _: start())
    after_import("waitress.task", lambda _: start())


def _serve_in_this_process() -> None:
    """A reloader serves from a child process, which the debugger does not follow."""

    def django(module: ModuleType) -> None:
        vars(module)["run_with_reloader"] = lambda main, *arguments, **named: main(*arguments, **named)

    def werkzeug(module: ModuleType) -> None:
        vars(module)["run_with_reloader"] = lambda main, *_, **__: main()

    def uvicorn(module: ModuleType) -> None:
        module.Config.should_reload = False

    after_import("django.utils.autoreload", django)
    after_import("werkzeug._reloader", werkzeug)
    after_import("uvicorn.config", uvicorn)


def install() -> None:
    after_import("socket", _watch_sockets)
    if "TRACEFIX_DEBUG_PYTHON" in os.environ:
        _serve_in_this_process()
