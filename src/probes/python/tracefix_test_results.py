"""Has each test's result reported: by pytest in its own report, and here for unittest, which has none."""

from __future__ import annotations

import os
import sys

from tracefix_events import record
from tracefix_hooks import after_import, before_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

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


def _reporter(method: str) -> Callable[..., None]:
    def report(_result: object, test: object, *details: object, **_: object) -> None:
        passing_subtest = method == "addSubTest" and details[-1:] == (None,)
        if not passing_subtest:
            _report(test, _STATUSES[method], details)

    return report


def _watch_unittest(module: ModuleType) -> None:
    if "PYTEST_CURRENT_TEST" not in os.environ and "_pytest" not in sys.modules:
        for method in _STATUSES:
            before_call(module.TestResult, method, _reporter(method))


def _keep_report_plugin(module: ModuleType) -> None:
    """`-p no:junitxml` may come from the command, a variable or any config file, and each passes through here."""
    consider = module.PytestPluginManager.consider_pluginarg

    def consider_others(self: object, argument: str) -> None:
        if argument != "no:junitxml":
            consider(self, argument)

    module.PytestPluginManager.consider_pluginarg = consider_others


def install() -> None:
    after_import("unittest.result", _watch_unittest)
    after_import("_pytest.config", _keep_report_plugin)
