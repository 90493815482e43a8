"""CPU profiles, heap snapshots and metrics of a program under the debugger. Each result is written to a file."""

from __future__ import annotations

import atexit
import gc
import json
import os
import sys
import threading
import time
from types import FrameType

Place = tuple[str, int, str]

_SAMPLE_SECONDS = 0.005
_PROBES = os.path.dirname(os.path.dirname(__file__))
_started_at = time.monotonic()


def _write(file: str, data: object) -> None:
    with open(file, "w", encoding="utf-8") as stream:
        json.dump(data, stream)


def _is_debugger(file: str) -> bool:
    return "pydev" in file or "debugpy" in file or file.startswith(_PROBES)


def _program_threads() -> list[threading.Thread]:
    return [thread for thread in threading.enumerate() if not getattr(thread, "is_pydev_daemon_thread", False)]


def _stack_of(frame: FrameType | None) -> tuple[Place, ...]:
    """Outermost first. Empty while the debugger holds the thread."""
    stack: list[Place] = []
    while frame is not None:
        code = frame.f_code
        if not _is_debugger(code.co_filename):
            stack.append((code.co_filename, code.co_firstlineno, code.co_name))
        elif code.co_name == "do_wait_suspend":
            return ()
        frame = frame.f_back
    return tuple(reversed(stack))


def _cpu_seconds(ident: int) -> float:
    """The time on the wall where a thread has no clock of its own."""
    if sys.platform == "linux":
        return time.clock_gettime(time.pthread_getcpuclockid(ident))
    return time.monotonic()


class _Sampler(threading.Thread):
    # debugpy neither traces nor pauses a thread with these.
    pydev_do_not_trace = is_pydev_daemon_thread = True

    def __init__(self, file: str) -> None:
        super().__init__(name="tracefix-sampler", daemon=True)
        self.file = file
        self.process = os.getpid()
        self.stopping = threading.Event()
        self.milliseconds: dict[tuple[Place, ...], float] = {}

    def run(self) -> None:
        clocks: dict[int, float] = {}
        while not self.stopping.wait(_SAMPLE_SECONDS):
            frames = sys._current_frames()
            for thread in _program_threads():
                if thread.ident not in frames or not thread.is_alive():
                    continue
                try:
                    now = _cpu_seconds(thread.ident)
                except OSError:
                    continue
                spent = max(0.0, now - clocks.get(thread.ident, now))
                clocks[thread.ident] = now
                if spent and (stack := _stack_of(frames[thread.ident])):
                    self.milliseconds[stack] = self.milliseconds.get(stack, 0) + spent * 1000


_sampler: _Sampler | None = None


def start_cpu_profile(file: str) -> None:
    global _sampler
    _sampler = _Sampler(file)
    _sampler.start()


def stop_cpu_profile() -> None:
    """Writes the samples in speedscope's format."""
    global _sampler
    sampler, _sampler = _sampler, None
    if sampler is None or sampler.process != os.getpid():
        return
    sampler.stopping.set()
    sampler.join()
    numbers: dict[Place, int] = {}
    samples = [[numbers.setdefault(place, len(numbers)) for place in stack] for stack in sampler.milliseconds]
    weights = list(sampler.milliseconds.values())
    span = {"unit": "milliseconds", "startValue": 0, "endValue": sum(weights)}
    _write(
        sampler.file,
        {
            "$schema": "https://www.speedscope.app/file-format-schema.json",
            "shared": {"frames": [{"file": file, "line": line, "name": name} for file, line, name in numbers]},
            "profiles": [{"type": "sampled", "name": "CPU", **span, "samples": samples, "weights": weights}],
        },
    )


def take_heap_snapshot(snapshot_file: str, sizes_file: str) -> None:
    """Allocations are traced from the first snapshot on."""
    import tracemalloc

    if not tracemalloc.is_tracing():
        tracemalloc.start(16)
    gc.collect()
    snapshot = tracemalloc.take_snapshot()
    snapshot.dump(snapshot_file)
    sizes = [
        {"bytes": each.size, "stack": [{"file": frame.filename, "line": frame.lineno} for frame in each.traceback]}
        for each in snapshot.statistics("traceback")
        if not any(_is_debugger(frame.filename) for frame in each.traceback)
    ]
    _write(sizes_file, sizes)


def _resident_bytes() -> int | None:
    try:
        with open("/proc/self/statm", encoding="ascii") as status:
            return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return None


def write_metrics(file: str) -> None:
    import tracemalloc

    times = os.times()
    _write(
        file,
        {
            "uptimeMs": (time.monotonic() - _started_at) * 1000,
            "cpuUserMs": times.user * 1000,
            "cpuSystemMs": times.system * 1000,
            "residentBytes": _resident_bytes(),
            "heapUsedBytes": tracemalloc.get_traced_memory()[0] if tracemalloc.is_tracing() else None,
            "details": {
                "threads": len(_program_threads()),
                "allocatedBlocks": sys.getallocatedblocks(),
                "garbageCollections": sum(generation["collections"] for generation in gc.get_stats()),
            },
        },
    )


def install() -> None:
    atexit.register(stop_cpu_profile)
