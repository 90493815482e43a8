"""Ends a server of ours when Tracefix asks, as Ctrl+C would, so that the probes which report at exit do."""

from __future__ import annotations

import _thread
import atexit
import os
import time

from tracefix_events import REPORTS, report
from tracefix_serve import LOG, when_serving

_serving: list[int] = []


def _wait_and_interrupt() -> None:
    while not os.access(os.path.join(REPORTS, "finish"), os.F_OK):
        time.sleep(0.025)
    _thread.interrupt_main()


def _watch() -> None:
    if os.getpid() not in _serving:
        _serving.append(os.getpid())
        report(LOG, kind="serving")
        _thread.start_new_thread(_wait_and_interrupt, ())


def _report_end() -> None:
    if os.getpid() in _serving:
        report(LOG, kind="finished")


def install() -> None:
    """It is installed before the other probes, so that its report comes after theirs."""
    atexit.register(_report_end)
    when_serving(_watch)
