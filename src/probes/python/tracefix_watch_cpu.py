"""Samples where each thread spends CPU time, and writes the result for `pstats` too."""

from __future__ import annotations

import atexit
import marshal
import os
import sys

import tracefix_watching as watching

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, NoReturn

INTERVAL = 0.002
_SAVE_EVERY = 0.1


class Samples:
    def __init__(self) -> None:
        # Seconds and sample counts, by stack.
        self.stacks: dict[tuple[CodeType, ...], list[float]] = {}
        self.clocks: dict[int, float] = {}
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
                spent, self.clocks[ident] = clock - self.clocks.get(ident, clock), clock
            if spent > 0:
                entry = self.stacks.setdefault(tuple(each.f_code for each in watching.frames_of(frame)), [0, 0])
                entry[0] += spent
                entry[1] += 1
        self.cpu, self.places = max(cpu, self.cpu), places

    def save(self, final: bool = True) -> None:
        with self.saving:
            stacks = list(self.stacks.items())
            watching.save("prof", marshal.dumps(_pstats(stacks)))
            report = {"language": "python", "final": final, "cpuMs": self.cpu * 1000, "rows": _rows(stacks)}
            watching.save("json", watching.to_json(report).encode("utf-8", "replace"))


def _rows(stacks: list[tuple[tuple[CodeType, ...], list[float]]]) -> list[object]:
    """A library's time counts for the user's function that called it. So does a comprehension's."""
    totals: dict[tuple[str, int, str], float] = {}
    for codes, (seconds, _) in stacks:
        own = [code for code in codes if watching.is_own(code.co_filename)]
        named = [code for code in own if not code.co_name.endswith(("comp>", "<genexpr>"))] or own
        if named:
            code = named[-1]
            key = (code.co_filename, code.co_firstlineno, code.co_name)
            totals[key] = totals.get(key, 0) + seconds * 1000
    return [{"file": file, "line": line, "function": name, "amount": ms} for (file, line, name), ms in totals.items()]


def _pstats(stacks: list[tuple[tuple[CodeType, ...], list[float]]]) -> dict[Any, Any]:
    """The format counts calls, which sampling cannot see, so it is given the number of samples."""
    totals: dict[tuple[Any, Any], list[float]] = {}
    for codes, (seconds, count) in stacks:
        keys = [(code.co_filename, code.co_firstlineno, code.co_name) for code in codes]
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
    current = [Samples()]

    def sample() -> None:
        samples = current[0] = Samples()
        # A pool's workers are killed without notice, so there is always a recent result on disk.
        next_save = 0.0
        while True:
            watching.sleep(INTERVAL)
            samples.take()
            if watching.now() >= next_save:
                started, stops = watching.thread_time(), watching.is_told_to_stop()
                samples.save(final=stops)
                if stops:
                    return
                next_save = watching.now() + max(_SAVE_EVERY, 20 * (watching.thread_time() - started))

    def finish() -> None:
        try:
            current[0].save()
        except OSError:
            return

    leave = os._exit

    def finish_and_leave(status: int) -> NoReturn:
        finish()
        leave(status)

    os._exit = finish_and_leave
    atexit.register(finish)
    # Else the sampler would get its turn only when a short piece of work is over.
    sys.setswitchinterval(0.0005)
    watching.run_beside(sample)
