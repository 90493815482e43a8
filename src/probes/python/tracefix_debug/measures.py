"""CPU profiles, heap snapshots and metrics of a program under the debugger."""

from __future__ import annotations

import atexit
import gc
import json
import os
import sys
import threading
import time

_started_at = time.monotonic()
_profiled_process: int | None = None

# Loaded before debugpy connects, and so before it starts to trace every new thread, which the sampler's would be.
sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))
_profiles = __import__("tracefix_watch_session")
del sys.path[0]

snapshot_memory = _profiles.snapshot_memory


def start_cpu(folder: str, root: str) -> None:
    global _profiled_process
    _profiles.start_cpu(folder, root)
    _profiled_process = os.getpid()


def stop_cpu() -> None:
    global _profiled_process
    if _profiled_process == os.getpid():
        _profiled_process = None
        _profiles.stop_cpu()


def _resident_bytes() -> int | None:
    try:
        with open("/proc/self/statm", encoding="ascii") as status:
            return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return None


def write_metrics(file: str) -> None:
    import tracemalloc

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
