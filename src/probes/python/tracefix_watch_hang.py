"""Writes every thread's and asyncio task's stack a few times a second."""

from __future__ import annotations

import atexit
import faulthandler
import os
import sys

import tracefix_watching as watching
from tracefix_watch_variables import read_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_INTERVAL = float(os.environ.get("TRACEFIX_WATCH_INTERVAL_MS", "150")) / 1000
_MOST_STACKS = 100
_FRAMES_WITH_VARIABLES = 6
# Held while the timer of faulthandler is set. A child forked with that timer running could never cancel it.
_arming = watching.new_lock()


def _describe(frames: list[FrameType]) -> dict[str, object]:
    kept = frames if len(frames) <= 80 else frames[:50] + frames[-30:]
    own = [frame for frame in kept if watching.is_own(frame.f_code.co_filename)]
    read = own[:_FRAMES_WITH_VARIABLES] + own[-_FRAMES_WITH_VARIABLES:]
    described = [
        {
            "file": frame.f_code.co_filename,
            # A jump back to the top of a loop may belong to no line.
            "line": frame.f_lineno or _line_before(frame),
            "function": frame.f_code.co_name,
            "own": frame in own,
            "step": frame.f_lasti,
            "variables": read_variables(frame) if frame in read else {},
        }
        for frame in kept
    ]
    # The library's waits all call it `timeout`.
    waits = [frame for frame in kept[-3:] if frame not in own and "timeout" in frame.f_code.co_varnames]
    limits = [frame.f_locals.get("timeout") for frame in waits]
    return {"frames": described, "timed": any(type(limit) in (int, float) and limit != -1 for limit in limits)}


def _line_before(frame: FrameType) -> int:
    code: Any = frame.f_code
    lines = [line for start, _, line in code.co_lines() if line and start <= frame.f_lasti]
    return int(lines[-1] if lines else code.co_firstlineno)


def _awaiting_frames(task: Any) -> list[FrameType]:
    frames = []
    step = task.get_coro()
    while (frame := getattr(step, "cr_frame", None) or getattr(step, "gi_frame", None)) is not None:
        frames.append(frame)
        step = getattr(step, "cr_await", None) or getattr(step, "gi_yieldfrom", None)
    return frames


def _tasks() -> list[dict[str, object]]:
    module = sys.modules.get("asyncio.tasks")
    known = getattr(module, "_scheduled_tasks", None) or getattr(module, "_all_tasks", ())
    # The running task is on its thread's stack.
    waiting = [task for task in list(known) if not task.done() and not getattr(task.get_coro(), "cr_running", False)]
    stacks = []
    for task in sorted(waiting, key=id)[:_MOST_STACKS]:
        loop = task.get_loop()
        files = list(getattr(getattr(loop, "_selector", None), "_fd_to_key", {}).values())
        readers = [getattr(key.data[0], "_callback", None) for key in files]
        awaited = type(getattr(task, "_fut_waiter", None)).__name__
        stack = {"id": f"task-{id(task)}", "name": task.get_name(), "kind": "task", **_describe(_awaiting_frames(task))}
        # One file is the loop's own wake-up pipe.
        stack["timed"] = len(files) != 1 or any(not timer.cancelled() for timer in getattr(loop, "_scheduled", ()))
        stack["joins"] = awaited in ("Task", "_GatheringFuture")
        stack["listens"] = any(getattr(reader, "__name__", "") == "_accept_connection" for reader in readers)
        stacks.append(stack)
    return stacks


def _threads() -> list[dict[str, object]]:
    stacks = []
    for ident, frame in list(watching.program_frames().items())[-_MOST_STACKS:]:
        unnamed = "MainThread" if watching.is_main(ident) else f"Thread {ident}"
        name = getattr(watching.known_thread(ident), "name", unnamed)
        cpu = watching.thread_cpu(ident)
        stack = {"id": str(ident), "name": str(name), "kind": "thread", "cpuMs": cpu and cpu * 1000}
        stacks.append({**stack, **_describe(watching.frames_of(frame))})
    return stacks


def _sample_for_ever() -> None:
    dump = watching.open_log("dump")
    pause = _INTERVAL
    while True:
        # Code that keeps the interpreter's lock, such as a regular expression, stops this thread, but not that timer.
        with _arming:
            faulthandler.dump_traceback_later(pause + 0.6, repeat=True, file=dump)
        watching.sleep(pause)
        started = watching.thread_time()
        try:
            stacks = _threads() + _tasks()
        except Exception:
            continue  # The program changed something while it was being read.
        cpu = watching.process_time() - watching.thread_time()
        watching.append({"at": watching.now() * 1000, "language": "python", "cpuMs": cpu * 1000, "stacks": stacks})
        pause = max(_INTERVAL, 10 * (watching.thread_time() - started))


def _disarm() -> None:
    _arming.acquire()
    faulthandler.cancel_dump_traceback_later()


def install() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_disarm, after_in_parent=_arming.release)
    atexit.register(_disarm)
    watching.run_beside(_sample_for_ever, in_child=_arming.release)
