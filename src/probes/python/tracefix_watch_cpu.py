"""Samples where each thread spends CPU time, and writes the result for `pstats` too."""

from __future__ import annotations

import atexit
import marshal
import os
import sys

import tracefix_watching as watching
from tracefix_events import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

    # A function's file, first line and name, and the line that its row names.
    Call = tuple[str, int, str, int]
    Stacks = list[tuple[tuple[Call, ...], list[float]]]

INTERVAL = 0.002
_SAVE_EVERY = 0.1
# So much time between two samples went into one native call, which kept the interpreter's lock until it returned.
_LONG_CALL = 0.05


def _call_of(frame: FrameType, is_long: bool) -> Call:
    code = frame.f_code
    line = frame.f_lineno if is_long else None
    return code.co_filename, code.co_firstlineno, code.co_name, line or code.co_firstlineno


class Samples:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        # Seconds and sample counts, by stack.
        self.stacks: dict[tuple[Call, ...], list[float]] = {}
        self.clocks = {ident: watching.thread_cpu(ident) or 0 for ident in sys._current_frames()}
        self.places: dict[int, tuple[int, int]] = {}
        self.cpu = watching.process_time()
        self.saving = watching.new_lock()

    def take(self) -> None:
        frames = watching.program_frames()
        cpu = watching.process_time() - watching.thread_time()
        places = {ident: (id(frame), frame.f_lasti) for ident, frame in frames.items()}
        moved = [ident for ident in frames if places[ident] != self.places.get(ident)] or list(frames)
        for ident, frame in frames.items():
            clock = watching.thread_cpu(ident)
            if clock is None:
                spent = (cpu - self.cpu) / len(moved) if ident in moved else 0
            else:
                spent, self.clocks[ident] = clock - self.clocks.get(ident, 0), clock
            if spent > 0:
                calls = tuple(_call_of(each, spent >= _LONG_CALL) for each in watching.frames_of(frame))
                entry = self.stacks.setdefault(calls, [0, 0])
                entry[0] += spent
                entry[1] += 1
        self.cpu, self.places = max(cpu, self.cpu), places

    def save(self, final: bool = True, after_waiting: Callable[[], None] = lambda: None) -> None:
        with self.saving:
            stacks = list(self.stacks.items())
            report = {"language": "python", "final": final, "cpuMs": self.cpu * 1000, "rows": _rows(stacks)}
            watching.save("prof", marshal.dumps(_pstats(stacks)), after_waiting)
            watching.save("json", encode(report).encode("utf-8", "replace"), after_waiting)


def _rows(stacks: Stacks) -> list[object]:
    """A library's time counts for the user's function that called it. So does a comprehension's."""
    totals: dict[tuple[str, int, str], float] = {}
    for calls, (seconds, _) in stacks:
        own = [(file, line, name) for file, _, name, line in calls if watching.is_own(file)]
        named = [place for place in own if not place[2].endswith(("comp>", "<genexpr>"))] or own
        if named:
            totals[named[-1]] = totals.get(named[-1], 0) + seconds * 1000
    return [{"file": file, "line": line, "function": name, "amount": ms} for (file, line, name), ms in totals.items()]


def _pstats(stacks: Stacks) -> dict[Any, Any]:
    """The format counts calls, which sampling cannot see, so it is given the number of samples."""
    totals: dict[tuple[Any, Any], list[float]] = {}
    for calls, (seconds, count) in stacks:
        keys = [call[:3] for call in calls]
        for callee, caller in {*((key, None) for key in keys), *zip(keys[1:], keys)}:
            entry = totals.setdefault((callee, caller), [0, 0, 0.0, 0.0])
            is_innermost = callee == keys[-1] and caller in (None, *keys[-2:-1])
            for index, amount in enumerate((count, count, seconds if is_innermost else 0, seconds)):
                entry[index] += amount
    stats: dict[Any, Any] = {callee: (*entry, {}) for (callee, caller), entry in totals.items() if caller is None}
    for (callee, caller), entry in totals.items():
        if caller is not None:
            stats[callee][4][caller] = tuple(entry)
    return stats


def install() -> None:
    samples = Samples()

    def sample() -> None:
        """Whenever this thread waits, a long call may begin. Only a sample that comes first after it sees its line."""
        # A pool's workers are killed without notice, so there is always a recent result on disk.
        next_save = 0.0
        while True:
            samples.take()
            if watching.now() >= next_save:
                started, stops = watching.thread_time(), watching.is_told_to_stop()
                samples.take()
                samples.save(final=stops, after_waiting=samples.take)
                if stops:
                    return
                next_save = watching.now() + max(_SAVE_EVERY, 20 * (watching.thread_time() - started))
            watching.sleep(INTERVAL)

    leave = os._exit

    def finish_and_leave(status: int) -> NoReturn:
        watching.quietly(samples.save)
        leave(status)

    os._exit = finish_and_leave
    atexit.register(watching.quietly, samples.save)
    # Else the sampler would get its turn only when a short piece of work is over.
    sys.setswitchinterval(0.0005)
    watching.run_beside(sample, in_child=samples.reset)
