"""Records the values of each exception that is reported: by the interpreter, a thread, a log or a test runner.

Nothing is traced, so an exception that is caught in silence costs nothing.
"""

from __future__ import annotations

import _thread
import os
import sys

import tracefix_audit
import tracefix_imports
import tracefix_unittest
from tracefix_events import REPORTS, encode, write
from tracefix_snapshot import chain_of, snapshot, user_frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_PER_PLACE = 3
_MOST_LOGGED, _MOST_TESTS = 40, 100
_getpid = os.getpid
_counts: dict[object, int] = {}
_latest: object = None
_numbers = iter(range(sys.maxsize))


def _is_within(most: int, key: object) -> bool:
    _counts[key] = _counts.get(key, 0) + 1
    return _counts[key] <= most


def _record(error: Any, test: str | None = None, uncaught: bool = False) -> None:
    global _latest
    try:
        last = error.__traceback__
        while last is not None and last.tb_next is not None:
            last = last.tb_next
        place = last and (last.tb_frame.f_code.co_filename, last.tb_lineno, error.__traceback__.tb_lineno)
        if test is not None:
            is_wanted = _is_within(_MOST_TESTS, "tests")
        else:
            # A runner or the interpreter goes on to format what was just recorded.
            is_wanted = uncaught or (_latest != (id(error), place) and _is_within(_MOST_PER_PLACE, place))
        if not is_wanted or not any(map(user_frames, chain_of(error))):
            return
        if test is None and not uncaught and not _is_within(_MOST_LOGGED, "logged"):
            return
        _latest = (id(error), place) if test is not None or uncaught else None
        found = {"version": 1, "test": test, "uncaught": uncaught, **snapshot(error)}
        write(os.path.join(REPORTS, f"values-{_getpid()}-{next(_numbers)}.snapshot"), encode(found))
    except Exception:  # A fault of the probe must not become the program's.
        return


def _watch_traceback(module: Any) -> None:
    """Logging, asyncio, multiprocessing and web frameworks all format their errors with this class."""
    original = module.TracebackException.__init__

    def record_and_format(self: object, *arguments: object, **named: object) -> None:
        if named.get("_seen") is None:  # Else it is a cause of the one before.
            _record(arguments[1] if len(arguments) > 1 else named.get("exc_value"))
        original(self, *arguments, **named)

    module.TracebackException.__init__ = record_and_format


def _watch_pytest(module: Any) -> None:
    """The module is one of pytest's own plugins. pytest calls this hook for real failures only."""

    def pytest_exception_interact(node: Any, call: Any) -> None:
        _record(call.excinfo and call.excinfo.value, node.nodeid)

    vars(module).setdefault("pytest_exception_interact", pytest_exception_interact)


def _watch_threads() -> None:
    owner, name = (sys.modules["threading"], "excepthook") if "threading" in sys.modules else (_thread, "_excepthook")
    original = getattr(owner, name)

    def record_and_print(details: Any) -> None:
        if details.exc_type is not SystemExit:
            _record(details.exc_value)
        original(details)

    setattr(owner, name, record_and_print)


def install() -> None:
    tracefix_audit.observe("sys.excepthook", lambda arguments: _record(arguments[2], uncaught=True))
    tracefix_audit.observe("sys.unraisablehook", lambda arguments: _record(arguments[1].exc_value))
    tracefix_imports.after_import("traceback", _watch_traceback)
    tracefix_imports.after_import("_pytest.runner", _watch_pytest)
    tracefix_unittest.failure_observers.append(_record)
    _watch_threads()
