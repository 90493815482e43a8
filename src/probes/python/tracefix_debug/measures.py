"""CPU profiles, heap snapshots and metrics of a program under the debugger."""

from __future__ import annotations

import _tracemalloc as tracemalloc
import atexit
import gc
import json
import os
import sys
import threading
import time

import tracefix_watch_cpu
import tracefix_watch_memory
import tracefix_watching as watching

_started_at = time.monotonic()
# The running CPU profile with its folder and root, by process: a forked child has none.
_cpu_profiles: dict[int, tuple[tracefix_watch_cpu.Samples, str, str]] = {}


def start_cpu(folder: str, root: str) -> None:
    samples, process = tracefix_watch_cpu.Samples(), os.getpid()
    profile = _cpu_profiles[process] = samples, folder, root

    def sample() -> None:
        while _cpu_profiles.get(process) is profile:
            samples.take()
            watching.sleep(tracefix_watch_cpu.INTERVAL)

    watching.run_beside(sample)


def stop_cpu() -> None:
    if os.getpid() in _cpu_profiles:
        samples, folder, root = _cpu_profiles.pop(os.getpid())
        watching.aim(folder, root)
        samples.save()


def snapshot_memory(folder: str, root: str) -> None:
    """Python traces only what is allocated after the first call."""
    watching.aim(folder, root)
    if not tracemalloc.is_tracing():
        tracemalloc.start(tracefix_watch_memory.FRAMES)
    tracefix_watch_memory.Snapshots().take(final=False, dumps=True)


def _resident_bytes() -> int | None:
    try:
        with open("/proc/self/statm", encoding="ascii") as status:
            return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return None


def write_metrics(file: str) -> None:
    times = os.times()
    threads = [thread for thread in threading.enumerate() if not hasattr(thread, "is_pydev_daemon_thread")]
    metrics = {
        "uptimeMs": (time.monotonic() - _started_at) * 1000,
        "cpuUserMs": times.user * 1000,
        "cpuSystemMs": times.system * 1000,
        "residentBytes": _resident_bytes(),
        "heapUsedBytes": tracemalloc.get_traced_memory()[0] if tracemalloc.is_tracing() else None,
        "details": {
            "threads": len(threads),
            "allocatedBlocks": sys.getallocatedblocks(),
            "garbageCollections": sum(generation["collections"] for generation in gc.get_stats()),
        },
    }
    with open(file, "w", encoding="utf-8") as stream:
        json.dump(metrics, stream)


def install() -> None:
    atexit.register(stop_cpu)
