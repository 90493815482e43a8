"""Notes which of the copy's lines run: by `sys.monitoring` from Python 3.12, else by a trace."""

from __future__ import annotations

import sys

from tracefix_events import own_file, own_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType, TracebackType
    from typing import Any

    Line = tuple[str, int]
    Tracer = Callable[[FrameType, str, Any], Any]

_IS_FUNCTION = 0x1  # CO_OPTIMIZED, which the body of a module or a class lacks.
_monitoring: Any = getattr(sys, "monitoring", None)
# Ids 3 and 4 are the ones that no kind of tool has a claim to.
_tool = next((id for id in (4, 3) if _monitoring and not _monitoring.get_tool(id)), None)

# Dictionaries, for their order.
_in_functions: dict[Line, None] = {}
_top_level: dict[Line, None] = {}
_raised: dict[Line, None] = {}
# The frame that words a value for a test's report, by its id and code. The frame would keep its variables alive.
_wording: tuple[int, CodeType] | None = None


def _is_called_by_runner(frame: FrameType) -> bool:
    caller = frame.f_back
    while caller is not None and not own_file(caller.f_code.co_filename):
        if str(caller.f_globals.get("__name__")).startswith(("_pytest.", "unittest.case", "unittest.util")):
            return True
        caller = caller.f_back
    return False


def _is_for_report(frame: FrameType) -> bool:
    """Whether it runs for a `__repr__` that a runner called. Only failing tests run that, so it would look suspect."""
    global _wording
    outer: FrameType | None = frame
    while _wording is not None and outer is not None:
        if (id(outer), outer.f_code) == _wording and _is_called_by_runner(outer):
            return True
        outer = outer.f_back
    is_wording = frame.f_code.co_name in ("__repr__", "__str__") and _is_called_by_runner(frame)
    _wording = (id(frame), frame.f_code) if is_wording else None
    return is_wording


def _note_exception(error: BaseException, traceback: TracebackType | None) -> None:
    """Notes the project's innermost line. Whatever catches the error may well hide its stack."""
    if traceback is None or isinstance(error, (StopIteration, StopAsyncIteration, GeneratorExit)):
        return
    inner = traceback.tb_next
    while inner is not None:
        if own_file(inner.tb_frame.f_code.co_filename):
            return
        inner = inner.tb_next
    _raised[traceback.tb_frame.f_code.co_filename, traceback.tb_lineno] = None


def _on_raise(code: CodeType, offset: int, error: BaseException) -> None:
    if own_file(code.co_filename):
        _note_exception(error, error.__traceback__)


def _on_line(code: CodeType, line: int) -> object:
    if own_file(code.co_filename):
        if _is_for_report(sys._getframe(1)):
            return None
        lines = _in_functions if code.co_flags & _IS_FUNCTION else _top_level
        lines[code.co_filename, line] = None
    return _monitoring.DISABLE


def _on_start(code: CodeType, offset: int) -> object:
    if own_file(code.co_filename):
        _monitoring.set_local_events(_tool, code, _monitoring.events.LINE)
    return _monitoring.DISABLE


def _trace_function(frame: FrameType, event: str, argument: Any) -> Tracer:
    if event == "line":
        _in_functions[frame.f_code.co_filename, frame.f_lineno] = None
    elif event == "exception":
        _note_exception(argument[1], argument[2])
    return _trace_function


def _trace_top_level(frame: FrameType, event: str, argument: object) -> Tracer:
    _top_level[frame.f_code.co_filename, frame.f_lineno] = None
    return _trace_top_level


def _trace_call(frame: FrameType, event: str, argument: object) -> Tracer | None:
    code = frame.f_code
    path = own_files.get(code.co_filename)
    if path == "" or (path is None and not own_file(code.co_filename)) or _is_for_report(frame):
        return None
    return _trace_function if code.co_flags & _IS_FUNCTION else _trace_top_level


def follow_threads(threading: Any) -> None:
    """Traces new threads. Importing `threading` for that could hide a module of the project."""
    if _tool is None and hasattr(threading, "settrace"):
        threading.settrace(_trace_call)


def start() -> None:
    """Called again for each test, since a coverage tool may have replaced the trace."""
    if _tool is None:
        sys.settrace(_trace_call)
        follow_threads(sys.modules.get("threading"))
    elif _monitoring.get_tool(_tool):
        _monitoring.restart_events()
    else:
        _monitoring.use_tool_id(_tool, "tracefix")
        _monitoring.register_callback(_tool, _monitoring.events.PY_START, _on_start)
        _monitoring.register_callback(_tool, _monitoring.events.LINE, _on_line)
        _monitoring.register_callback(_tool, _monitoring.events.RAISE, _on_raise)
        _monitoring.set_events(_tool, _monitoring.events.PY_START | _monitoring.events.RAISE)


def stop() -> None:
    """A monitored line reports once and then costs nothing, so only a trace needs stopping."""
    if _tool is None:
        sys.settrace(None)


def take() -> dict[str, list[Line]]:
    """The lines since the last call: run in functions, run in modules and classes, and raising."""
    taken = {}
    for kind, lines in (("lines", _in_functions), ("top-level", _top_level), ("raised", _raised)):
        # Another thread may be adding to them.
        taken[kind] = [(own_files[name], line) for name, line in list(lines) if line and own_files.get(name)]
        lines.clear()
    return taken
