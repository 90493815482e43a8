"""Records the values of each exception that is reported: by the interpreter, a thread, a log or a test runner.

Nothing is traced, so an exception that is caught in silence costs nothing. It is a pytest plugin as well.
"""

from __future__ import annotations

import _thread
import sys

import tracefix_audit
import tracefix_test_results
from tracefix_events import getpid, is_among_first, report
from tracefix_hooks import add_pytest_plugin, after_import, before_call
from tracefix_snapshot import chain_of, snapshot, user_frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_PER_PLACE = 3
_MOST_LOGGED, _MOST_TESTS = 40, 100
_latest: object = None
_numbers = iter(range(sys.maxsize))


def _record(error: Any, test: str | None = None, uncaught: bool = False) -> None:
    global _latest
    try:
        last = error.__traceback__
        while last is not None and last.tb_next is not None:
            last = last.tb_next
        place = last and (last.tb_frame.f_code.co_filename, last.tb_lineno, error.__traceback__.tb_lineno)
        if test is not None:
            is_wanted = is_among_first(_MOST_TESTS, "tests")
        else:
            # A runner or the interpreter goes on to format what was just recorded.
            is_wanted = uncaught or (_latest != (id(error), place) and is_among_first(_MOST_PER_PLACE, place))
        if not is_wanted or not any(map(user_frames, chain_of(error))):
            return
        if test is None and not uncaught and not is_among_first(_MOST_LOGGED, "logged"):
            return
        _latest = (id(error), place) if test is not None or uncaught else None
        name = f"values-{getpid()}-{next(_numbers)}.snapshot"
        report(name, version=1, test=test, uncaught=uncaught, **snapshot(error))
    except Exception:  # A fault of the probe must not become the program's.
        return


def _on_format(*arguments: object, **named: object) -> None:
    """Logging, asyncio, multiprocessing and web frameworks all format their errors with `TracebackException`."""
    if named.get("_seen") is None:  # Else it is a cause of the one before.
        _record(arguments[2] if len(arguments) > 2 else named.get("exc_value"))


def _on_thread_failure(details: Any) -> None:
    if details.exc_type is not SystemExit:
        _record(details.exc_value)


def pytest_exception_interact(node: Any, call: Any) -> None:
    """pytest calls this hook for real failures only."""
    _record(call.excinfo and call.excinfo.value, node.nodeid)


def install() -> None:
    tracefix_audit.observe("sys.excepthook", lambda arguments: _record(arguments[2], uncaught=True))
    tracefix_audit.observe("sys.unraisablehook", lambda arguments: _record(arguments[1].exc_value))
    after_import("traceback", lambda module: before_call(module.TracebackException, "__init__", _on_format))
    add_pytest_plugin(__name__)
    tracefix_test_results.failure_observers.append(_record)
    owner, name = (sys.modules["threading"], "excepthook") if "threading" in sys.modules else (_thread, "_excepthook")
    before_call(owner, name, _on_thread_failure)
