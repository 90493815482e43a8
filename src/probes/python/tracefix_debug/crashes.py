"""Stops where an exception ended the program or failed a test, with its frames intact."""

from __future__ import annotations

import sys
import threading
from typing import Any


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


def _watch_unittest(result: Any) -> None:
    def watched(add: Any) -> Any:
        def add_after_stop(self: Any, test: Any, details: Any) -> Any:
            stop_at(details[1])
            return add(self, test, details)

        return add_after_stop

    result.addError = watched(result.addError)
    result.addFailure = watched(result.addFailure)


def install() -> None:
    unittest_watched = False

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        nonlocal unittest_watched
        # Unlike sys.excepthook, this cannot be replaced by the program.
        if event == "sys.excepthook":
            stop_at(arguments[2])
        elif event == "import" and not unittest_watched:
            result = getattr(sys.modules.get("unittest.result"), "TestResult", None)
            if result is not None:
                unittest_watched = True
                _watch_unittest(result)

    sys.addaudithook(audit)
