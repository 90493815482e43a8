"""Profiles for a program under a debugger, which calls these from any of its threads."""

from __future__ import annotations

import _tracemalloc

import tracefix_watch_cpu
import tracefix_watch_memory
import tracefix_watching as watching

_running: list[tracefix_watch_cpu.Samples] = []
_folders: dict[str, tuple[str, str]] = {}


def start_cpu(folder: str, root: str) -> None:
    watching.aim(folder, root)
    samples = tracefix_watch_cpu.Samples()
    _running[:] = [samples]
    _folders["cpu"] = folder, root

    def sample() -> None:
        while samples in _running:
            samples.take()
            watching.sleep(tracefix_watch_cpu.INTERVAL)

    watching.run_beside(sample)


def stop_cpu() -> None:
    watching.aim(*_folders["cpu"])
    _running.pop().save()


def snapshot_memory(folder: str, root: str) -> None:
    """Python traces only what is allocated after the first call."""
    watching.aim(folder, root)
    if not _tracemalloc.is_tracing():
        _tracemalloc.start(tracefix_watch_memory.FRAMES)
    tracefix_watch_memory.Snapshots().take(final=False, dumps=True)
