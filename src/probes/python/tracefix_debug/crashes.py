"""Stops where an exception ended the program or failed a test, with its frames intact. It is a pytest plugin."""

from __future__ import annotations

import sys
import threading
from typing import Any

from tracefix_hooks import add_pytest_plugin, after_import, before_call


def stop_at(error: BaseException) -> None:
    """Does nothing unless a breakpoint on uncaught exceptions is set."""
    pydevd = sys.modules.get("pydevd")
    debugger = pydevd and pydevd.get_global_debugger()
    if not debugger:
        return
    details = (type(error), error, error.__traceback__)
    if hasattr(debugger, "trigger_exception_handler"):
        debugger.trigger_exception_handler(details)
        return
    thread = threading.current_thread()
    state = debugger.set_additional_thread_info(thread)
    state.is_tracing += 1
    try:
        debugger.stop_on_unhandled_exception(debugger, thread, state, details)
    finally:
        state.is_tracing -= 1


def stop_only_once(debugger: Any) -> None:
    """debugpy notices some crashes by itself, depending on the version of Python."""
    stop = debugger.do_stop_on_unhandled_exception
    last_error = None

    def stop_if_new(thread: Any, frame: Any, frames: Any, details: Any) -> None:
        nonlocal last_error
        if details[1] is not last_error:
            last_error = details[1]
            stop(thread, frame, frames, details)

    debugger.do_stop_on_unhandled_exception = stop_if_new


def pytest_exception_interact(call: Any) -> None:
    """pytest catches every exception, so only it can tell which of them failed a test."""
    error = call.excinfo.value
    stop_at(error.__cause__ if type(error).__name__ == "CollectError" and error.__cause__ else error)


def _on_unittest_result(*arguments: Any, **named: Any) -> None:
    """The last argument is the exception's details, or None for a subtest that passed."""
    details = named.get("err", arguments[-1])
    if details is not None:
        stop_at(details[1])


def _watch_unittest(module: Any) -> None:
    for method in ("addError", "addFailure", "addSubTest"):
        before_call(module.TestResult, method, _on_unittest_result)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    # Unlike sys.excepthook, this cannot be replaced by the program.
    if event == "sys.excepthook":
        stop_at(arguments[2])


def install() -> None:
    sys.addaudithook(_audit)
    add_pytest_plugin(__name__)
    after_import("unittest.result", _watch_unittest)
