"""Connects the first Python of a command to Tracefix, through debugpy. Its children run undebugged."""

from __future__ import annotations

import importlib
import json
import os
import socket
import sys
from typing import Any

# These start the program in a child, which is the one to debug.
_LAUNCHERS = {"poetry", "pipenv", "pdm", "hatch", "conda", "tox", "nox"}


def _import_debugpy(folders: list[str]) -> Any:
    """The environment's own, else the first in `folders` that this Python can run."""
    for folder in [None, *folders]:
        if folder:
            sys.path.append(folder)
        try:
            importlib.import_module("debugpy.server.api")
            return sys.modules["debugpy"]
        except Exception:
            for name in [name for name in sys.modules if name.lstrip("_").startswith(("debugpy", "pydev"))]:
                del sys.modules[name]
        finally:
            if folder:
                sys.path.remove(folder)
    return None


def _detach_child() -> None:
    """A forked child has no debugger threads, so it would never wake from a stop."""
    debugger = sys.modules["pydevd"].get_global_debugger()
    if debugger is not None:
        debugger.do_wait_suspend = debugger.set_suspend = lambda *_args, **_options: None
        debugger.breakpoints.clear()
        debugger.function_breakpoint_name_to_breakpoint = {}
        debugger.break_on_uncaught_exceptions = debugger.break_on_caught_exceptions = {}
    sys.settrace(None)


def attach() -> None:
    if os.path.splitext(os.path.basename(sys.argv[0]))[0] in _LAUNCHERS:
        return
    settings = json.loads(os.environ.pop("TRACEFIX_DEBUG_PYTHON"))
    try:
        # Only one Python of a command can be the debuggee.
        with open(settings["claim"], "x", encoding="utf-8") as claim:
            claim.write(sys.executable)
    except OSError:
        return
    debugpy = _import_debugpy(settings["folders"])
    if debugpy is None:
        with open(settings["missing"], "w", encoding="utf-8") as missing:
            missing.write(sys.executable)
        os._exit(1)

    from tracefix_debug import breakpoints, crashes, interrupts, measures

    for module in (breakpoints, crashes, interrupts, measures):
        module.install()
    debugpy.configure(subProcess=False)
    debugpy.connect(("127.0.0.1", settings["port"]), access_token=settings["token"])
    debugger = sys.modules["pydevd"].get_global_debugger()
    crashes.stop_only_once(debugger)
    # debugpy writes a message in two parts, and the second would wait 40 ms for the first to be acknowledged.
    debugger.writer.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_detach_child)
    debugpy.wait_for_client()
