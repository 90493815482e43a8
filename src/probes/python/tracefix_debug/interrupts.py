"""Ends an evaluation that has outlasted its time limit, and nothing else."""

from __future__ import annotations

import signal
import sys
import threading
from types import FrameType

_EVALUATORS = {"evaluate_expression", "internal_get_variable_json"}


class EvaluationTimedOut(KeyboardInterrupt):
    """Of all exceptions, debugpy reports this kind while the code under evaluation is unlikely to swallow it."""


def _is_evaluating(frame: FrameType | None) -> bool:
    while frame is not None:
        if frame.f_code.co_name in _EVALUATORS and "pydevd" in frame.f_code.co_filename:
            return True
        frame = frame.f_back
    return False


def _on_signal(_number: int, frame: FrameType | None) -> None:
    if _is_evaluating(frame):
        raise EvaluationTimedOut


def install() -> None:
    # Only a signal wakes a sleep. Programs have next to no use for this one, and by default it is ignored.
    if hasattr(signal, "SIGURG"):
        signal.signal(signal.SIGURG, _on_signal)


def interrupt() -> None:
    import ctypes

    for ident, frame in sys._current_frames().items():
        if ident == threading.get_ident() or not _is_evaluating(frame):
            continue
        if ident == threading.main_thread().ident and hasattr(signal, "SIGURG"):
            signal.pthread_kill(ident, signal.SIGURG)
        else:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(EvaluationTimedOut))
