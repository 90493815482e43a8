"""Reports each result of unittest, which has no machine-readable report of its own."""

from __future__ import annotations

import os
import sys

from tracefix_events import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Each is given the exception and the name of a test that failed.
failure_observers: list[Callable[[object, str], None]] = []
_STATUSES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}
_installed = False


def _report(test: object, status: str, details: tuple[object, ...]) -> None:
    owner = getattr(test, "test_case", test)  # A skipped subtest names its test this way.
    name = getattr(owner, "id", lambda: repr(owner))()
    error = details[-1] if details else None
    message = f"{error[0].__name__}: {error[1]}" if isinstance(error, tuple) else ""
    # These stand for a module that did not load, or a fixture that failed.
    is_group = type(owner).__name__ in ("_FailedTest", "_ErrorHolder")
    module = sys.modules.get(type(owner).__module__)
    if not is_group:
        name = name.removeprefix(f"{type(owner).__module__}.")
    if status == "failed" and isinstance(error, tuple):
        for observer in failure_observers:
            observer(error[1], name)
    record(
        kind="test",
        file="" if is_group else os.path.abspath(getattr(module, "__file__", None) or ""),
        name=name,
        status="broken" if is_group and status == "failed" else status,
        message=message[:2000],
    )


def _wrap(result_class: type, method: str, status: str) -> None:
    original = getattr(result_class, method)

    def report_and_call(self: object, test: object, *details: object, **named: object) -> object:
        passing_subtest = method == "addSubTest" and details[-1:] == (None,)
        if not passing_subtest:
            _report(test, status, details)
        return original(self, test, *details, **named)

    setattr(result_class, method, report_and_call)


def install_if_loaded() -> None:
    """Called at each import. unittest imports more after the module that holds its results."""
    global _installed
    if _installed:
        return
    result_class = getattr(sys.modules.get("unittest.result"), "TestResult", None)
    if result_class is None:
        return
    _installed = True
    if "PYTEST_CURRENT_TEST" not in os.environ and "_pytest" not in sys.modules:
        for method, status in _STATUSES.items():
            _wrap(result_class, method, status)
