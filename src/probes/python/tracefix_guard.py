"""What a contained run may touch, as Tracefix states it in the environment. guards/policy.cjs is its twin for Node."""

from __future__ import annotations

import os
import sys

from tracefix_events import COPY, ROOT, SHARED, encode, is_within, write


def _listed(name: str, separator: str) -> list[str]:
    return [item for item in os.environ.get(f"TRACEFIX_{name}", "").split(separator) if item]


GUARDS = _listed("GUARDS", " ")
FOLDER = os.environ.get("TRACEFIX_GUARD_FOLDER", "")
PATHS = _listed("GUARD_PATHS", os.pathsep)
ADDRESSES = _listed("GUARD_ADDRESSES", " ")
PROGRAMS = _listed("GUARD_PROGRAMS", " ")
LOG = os.path.join(FOLDER, "refusals.jsonl")

_CACHES = _listed("GUARD_CACHES", os.pathsep)
_DEVICES = (
    "/dev/null",
    "/dev/zero",
    "/dev/tty",
    "/dev/std",
    "/dev/pt",
    "/dev/fd/",
    "/dev/shm/",
    "/proc/self/",
    "\\\\.\\",
)
_PROTECTED = [ROOT] if "private" in GUARDS else _listed("PROBE_GUARDED", "\0")
if "private" not in GUARDS and sys.prefix != sys.base_prefix and not is_within(os.path.realpath(sys.prefix), COPY):
    _PROTECTED.append(os.path.realpath(sys.prefix))


def holds(folders: list[str], path: str) -> bool:
    return any(is_within(path, folder) for folder in folders)


def report(kind: str, target: str) -> None:
    """Tells Tracefix what was refused, or with `served`, where the run listens."""
    write(LOG, encode({"kind": kind, "target": target}))


def refused_write(path: str, follow_last: bool = True) -> str | None:
    """The real path that changing a file would harm, if any.

    A sandbox with private writes needs no guard, but a program that names its own project would write in one place
    and read in another.
    """
    if path[:4] in ("\\\\?\\", "\\\\.\\") and path[5:6] == ":":
        path = path[4:]  # A drive's path, spelt as for a long one.
    is_device = path.startswith(_DEVICES) or path.lower().endswith("\\nul")
    if is_device or ("private" in GUARDS and holds(PATHS + SHARED, path)):
        return None
    folder, name = os.path.split(path)
    target = os.path.realpath(path) if follow_last else os.path.join(os.path.realpath(folder), name)
    if holds(PATHS, target):
        return None
    return target if holds(_PROTECTED, target) or ("files" in GUARDS and not holds(_CACHES, target)) else None


def install() -> None:
    __import__("tracefix_guard_files").install()
    if "private" in GUARDS:
        __import__("tracefix_guard_moves").install()
    if "network" in GUARDS or "private" in GUARDS:
        __import__("tracefix_guard_network").install()
    if "programs" in GUARDS:
        __import__("tracefix_guard_programs").install()
