"""Records the exceptions that pass through the project's code while it serves. A framework may hide them all."""

from __future__ import annotations

import os
import sys

from tracefix_events import own_file, report
from tracefix_serve import LOG, when_serving

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_MOST = 40
_seen: set[object] = set()
_latest: list[object] = [None]


def _record(frame: FrameType, error: BaseException, below: Any) -> None:
    import traceback

    last = below
    while last.tb_next is not None:
        last = last.tb_next
    key = (type(error), frame.f_code, frame.f_lineno, last.tb_frame.f_code)
    # Each caller sees it again on its way out.
    is_known = error is _latest[0] or key in _seen
    _latest[0] = error
    if is_known or len(_seen) >= _MOST:
        return
    _seen.add(key)
    header, *rest = traceback.format_exception(type(error), error, below, chain=False)
    callers = traceback.format_stack(frame.f_back) if frame.f_back else []
    report(LOG, kind="raised", text="".join([header, *callers, *rest]))


def _trace_exceptions(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "exception":
        _, error, below = argument
        try:
            if isinstance(error, Exception) and not isinstance(error, (StopIteration, StopAsyncIteration)):
                _record(frame, error, below)
        except Exception:  # A fault of the probe must not become the program's.
            return _trace_exceptions
    return _trace_exceptions


def _trace_calls(frame: FrameType, _event: str, _argument: Any) -> Any:
    if not own_file(frame.f_code.co_filename):
        return None
    frame.f_trace_lines = False
    return _trace_exceptions


def _start() -> None:
    if sys.gettrace() is None:
        sys.settrace(_trace_calls)
        __import__("threading").settrace(_trace_calls)


def install() -> None:
    # Tracing would slow the server's start.
    if "TRACEFIX_DEBUG_PYTHON" not in os.environ:
        when_serving(_start)
