"""Records the project's lines that each test executes. It is a pytest plugin as well."""

from __future__ import annotations

import atexit
import os
import time

import tracefix_events
import tracefix_lines
from tracefix_events import REPORTS, getpid
from tracefix_hooks import add_pytest_plugin, after_import, before_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

# A process that a test starts works for that test.
_OWNER = "TRACEFIX_SPECTRUM_OWNER"
# Tells the probe of calls which test is running.
_TEST = "TRACEFIX_SPECTRUM_TEST"
_inherited = os.environ.get(_OWNER, "")
_wanted = [title for title in os.environ.get("TRACEFIX_SPECTRUM_WANTED", "").split("\n") if title]
# Past this much time in tests, only those that are known to fail are worth slowing down.
_ALLOWANCE_SECONDS = 15.0

# Tests replace the attributes of these modules, so the real ones are kept.
_environ, _clock = os.environ, time.process_time


def _record(**fields: object) -> None:
    tracefix_events.report(f"spectrum/python-{getpid()}.jsonl", **fields)


class _Tests:
    def __init__(self) -> None:
        self.count = 0
        self.current = ""
        self.name = ""
        self.status = ""
        self.spent = 0.0
        self.started = 0.0

    def flush(self) -> None:
        for kind, lines in tracefix_lines.take().items():
            files: dict[str, int] = {}
            # Lines keep the order in which they first ran.
            pairs = [n for file, line in lines for n in (files.setdefault(file, len(files)), line)]
            if pairs:
                _record(kind=kind, test=self.current or _inherited, files=list(files), pairs=pairs)

    def begin(self, name: str) -> bool:
        if self.current or _inherited:
            return False
        self.flush()
        self.count += 1
        self.current, self.name, self.status = f"{getpid()}-{self.count}", name, "passed"
        _environ[_OWNER], _environ[_TEST] = self.current, ascii(name) if "\0" in name else name
        if self.spent < _ALLOWANCE_SECONDS or any(title in name for title in _wanted):
            tracefix_lines.start()
        else:
            self.status = "skipped"
            tracefix_lines.stop()
        self.started = _clock()
        return True

    def note(self, status: str) -> None:
        if self.status == "passed":
            self.status = status

    def end(self) -> None:
        if not self.current:
            return
        self.spent += _clock() - self.started
        self.flush()
        _record(kind="result", test=self.current, name=self.name, status=self.status)
        self.current = ""
        _environ.pop(_OWNER, None)
        _environ.pop(_TEST, None)


_tests = _Tests()


def pytest_runtest_logstart(nodeid: str) -> None:
    _tests.begin(nodeid)


def pytest_runtest_logreport(report: object) -> None:
    outcome = getattr(report, "outcome", "passed")
    _tests.note(outcome if outcome in ("passed", "failed") else "skipped")


def pytest_runtest_logfinish() -> None:
    _tests.end()


def _watch_unittest(module: ModuleType) -> None:
    running: list[tuple[object, int, int]] = []

    def tally(result: object) -> tuple[int, int]:
        failures, errors, skipped, expected = (
            len(getattr(result, name, ())) for name in ("failures", "errors", "skipped", "expectedFailures")
        )
        return failures + errors, skipped + expected

    def start_test(result: object, test: object) -> None:
        if _tests.begin(getattr(test, "id", lambda: "")()):
            running.append((test, *tally(result)))

    def stop_test(result: object, test: object) -> None:
        if running and running[-1][0] is test:
            (_, failed, skipped), now = running.pop(), tally(result)
            _tests.note("failed" if now[0] > failed else "skipped" if now[1] > skipped else "passed")
            _tests.end()

    before_call(module.TestResult, "startTest", start_test)
    before_call(module.TestResult, "stopTest", stop_test)


def install() -> None:
    os.makedirs(os.path.join(REPORTS, "spectrum"), exist_ok=True)
    add_pytest_plugin(__name__)
    after_import("unittest.result", _watch_unittest)
    after_import("threading", tracefix_lines.follow_threads)
    atexit.register(_tests.flush)
    tracefix_lines.start()
