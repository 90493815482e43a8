"""Records the project's lines that each test executes. It is a pytest plugin as well.

PYTEST_DONT_REWRITE, or pytest would warn that this module is imported already.
"""

from __future__ import annotations

import atexit
import os
import sys
import time

import tracefix_lines
from tracefix_events import REPORTS, encode, write

# A process that a test starts works for that test.
_OWNER = "TRACEFIX_SPECTRUM_OWNER"
# Tells the probe of calls which test is running.
_TEST = "TRACEFIX_SPECTRUM_TEST"
_inherited = os.environ.get(_OWNER, "")
_wanted = [title for title in os.environ.get("TRACEFIX_SPECTRUM_WANTED", "").split("\n") if title]
# Past this much time in tests, only those that are known to fail are worth slowing down.
_ALLOWANCE_SECONDS = 15.0
_FOLDER = os.path.join(REPORTS, "spectrum")

# Tests replace the attributes of these modules, so the real ones are kept.
_getpid, _environ, _clock = os.getpid, os.environ, time.process_time


def _record(**fields: object) -> None:
    write(f"{_FOLDER}{os.sep}python-{_getpid()}.jsonl", encode(fields))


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
        self.current, self.name, self.status = f"{_getpid()}-{self.count}", name, "passed"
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


def _watch_unittest(result_class: type) -> None:
    start, stop = vars(result_class)["startTest"], vars(result_class)["stopTest"]
    running: list[tuple[object, int, int]] = []

    def tally(result: object) -> tuple[int, int]:
        failures, errors, skipped, expected = (
            len(getattr(result, name, ())) for name in ("failures", "errors", "skipped", "expectedFailures")
        )
        return failures + errors, skipped + expected

    def start_test(self: object, test: object) -> None:
        start(self, test)
        if _tests.begin(getattr(test, "id", lambda: "")()):
            running.append((test, *tally(self)))

    def stop_test(self: object, test: object) -> None:
        if running and running[-1][0] is test:
            (_, failed, skipped), now = running.pop(), tally(self)
            _tests.note("failed" if now[0] > failed else "skipped" if now[1] > skipped else "passed")
            _tests.end()
        stop(self, test)

    for name, method in (("startTest", start_test), ("stopTest", stop_test)):
        setattr(result_class, name, method)


class _ImportWatcher:
    """A finder that finds nothing. unittest imports more after the module of its results."""

    done = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        result_class = getattr(sys.modules.get("unittest.result"), "TestResult", None)
        if result_class is not None and not self.done:
            self.done = True
            _watch_unittest(result_class)
        tracefix_lines.follow_threads()


def install() -> None:
    os.makedirs(_FOLDER, exist_ok=True)
    plugins = [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name]
    if __name__ not in plugins:
        os.environ["PYTEST_PLUGINS"] = ",".join([*plugins, __name__])
    sys.meta_path.insert(0, _ImportWatcher())
    atexit.register(_tests.flush)
    tracefix_lines.start()
