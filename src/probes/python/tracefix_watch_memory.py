"""Takes snapshots of the memory that each of the user's lines holds, and saves the last for `tracemalloc`."""

from __future__ import annotations

import _operator
import _tracemalloc
import atexit
import gc
import sys

import tracefix_watching as watching
from tracefix_events import STANDARD_LIBRARY, encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FRAMES = 10


def _owner(traceback: Any) -> tuple[str, int] | None:
    """The innermost line of the user's. What an import loads is no leak."""
    for file, line in traceback:
        if file.startswith("<frozen importlib") or "tracefix_" in file:
            return None
        if watching.is_own(file):
            return file, line
    return None


class Snapshots:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.taking = watching.new_lock()
        self.spent = 0.0
        self.started = watching.now()
        self.finished = False

    def take(self, final: bool, dumps: bool = False) -> None:
        with self.taking:
            if self.finished or not _tracemalloc.is_tracing():
                return
            self.finished = final
            at, before = watching.now(), watching.thread_time()
            if gc.isenabled():
                gc.collect()
            traces = _tracemalloc._get_traces()
            if final:
                _tracemalloc.stop()
            watching.append({"at": (at - self.spent) * 1000, "rows": _rows(traces)})
            self.spent += watching.thread_time() - before
            if final or dumps:
                _save_dump(traces)
            watching.save("json", encode({"language": "python", "final": final}).encode())

    def take_until_told(self) -> None:
        while not self.finished:
            due = watching.now() + max(0.005, (watching.now() - self.started - self.spent) / 8)
            while watching.now() < due and not watching.is_told_to_stop():
                watching.sleep(max(0, min(0.1, due - watching.now())))
            self.take(final=watching.is_told_to_stop())


def _rows(traces: Any) -> list[object]:
    # Equal tracebacks are one object, and far quicker to tell by identity.
    # Each pass runs in C, so the program cannot get far while it is being counted.
    tracebacks = list(map(_operator.itemgetter(2), traces))
    keys = list(map(id, tracebacks))
    distinct = dict(zip(keys, tracebacks))
    sizes: dict[int, list[int]] = {key: [] for key in distinct}
    any(map(list.append, map(sizes.__getitem__, keys), map(_operator.itemgetter(1), traces)))
    totals: dict[tuple[str, int], int] = {}
    for key, blocks in sizes.items():
        if owner := _owner(distinct[key]):
            totals[owner] = totals.get(owner, 0) + sum(blocks)
    return [{"file": file, "line": line, "amount": size} for (file, line), size in totals.items()]


def _save_dump(traces: Any) -> None:
    # The library goes first, in case the project has a module with one of the names that pickle imports.
    sys.path.insert(0, STANDARD_LIBRARY)
    try:
        import pickle
        import tracemalloc
    finally:
        sys.path.remove(STANDARD_LIBRARY)
    watching.save("tracemalloc", pickle.dumps(tracemalloc.Snapshot(traces, FRAMES)))


def install() -> None:
    snapshots = Snapshots()
    _tracemalloc.start(FRAMES)
    atexit.register(watching.quietly, lambda: snapshots.take(final=True))
    watching.run_beside(snapshots.take_until_told, in_child=snapshots.reset)
