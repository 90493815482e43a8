"""Records which project files the program uses, and refuses writes to the user's own."""

from __future__ import annotations

import errno
import os
import sys

from tracefix_events import COPY, is_original, is_within, record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each event that changes a file, the positions of its paths and of their folder descriptors.
_CHANGES: dict[str, list[tuple[int, int | None]]] = {
    "os.chmod": [(0, 2)],
    "os.link": [(1, 3)],
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.symlink": [(1, 2)],
    "os.truncate": [(0, None)],
    "shutil.rmtree": [(0, None)],
    "sqlite3.connect": [(0, None)],
}
_EVENTS = {"exec", "open", *_CHANGES}
_PROTECTED = [os.environ["TRACEFIX_PROBE_GUARDED"]]
if sys.prefix != sys.base_prefix and not is_within(os.path.realpath(sys.prefix), COPY):
    _PROTECTED.append(os.path.realpath(sys.prefix))

# Kept from the start, before the program changes them or a test replaces them.
_START_FOLDER = os.getcwd()
_START_ENVIRONMENT = "\0".join(f"{name}={value}" for name, value in os.environ.items())
_getcwd = os.getcwd
_seen: set[tuple[str, str]] = set()
_observers: dict[str, Callable[[tuple[Any, ...]], None]] = {}


def _absolute(path: object) -> str | None:
    if not isinstance(path, (str, bytes, os.PathLike)):
        return None
    text = os.fsdecode(path)
    return os.path.normpath(text if os.path.isabs(text) else os.path.join(_getcwd(), text))


def _note_use(kind: str, path: str | None) -> None:
    if path is None or (kind, path) in _seen or "site-packages" in path:
        return
    if is_within(path, COPY) or is_original(path):
        if kind == "loaded" and all(earlier != "loaded" for earlier, _ in _seen):
            record(
                kind="python",
                path=sys.executable,
                cwd=_START_FOLDER,
                environment=_START_ENVIRONMENT,
            )
        _seen.add((kind, path))
        record(kind=kind, path=path)


def _protected_target(event: str, path: str | None) -> str | None:
    if path is None or (event == "os.mkdir" and os.path.isdir(path)):
        return None
    if event in ("os.remove", "os.rename"):  # These act on a link, not on what it names.
        path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    else:
        path = os.path.realpath(path)
    return path if any(is_within(path, folder) for folder in _PROTECTED) else None


def _inspect(event: str, arguments: tuple[object, ...]) -> str | None:
    """Gives the path of the user's that the event would change, if any."""
    if event in _observers:
        _observers[event](arguments)
        return None
    if event == "exec":
        name = getattr(arguments[0], "co_filename", "<")
        if not name.startswith("<"):
            _note_use("loaded", _absolute(name))
        return None
    if event == "open":
        flags = arguments[2]
        if isinstance(flags, int) and flags & _WRITING:
            return _protected_target(event, _absolute(arguments[0]))
        _note_use("read", _absolute(arguments[0]))
        return None
    for position, folder in _CHANGES[event]:
        if folder is None or arguments[folder] in (-1, None):
            target = _protected_target(event, _absolute(arguments[position]))
            if target:
                return target
    return None


def _audit(event: str, arguments: tuple[object, ...]) -> None:
    if event not in _EVENTS:
        return
    try:
        target = _inspect(event, arguments)
    except Exception:  # A fault of the probe must not become the program's.
        return
    if target:
        record(kind="blocked", path=target)
        raise PermissionError(errno.EACCES, "Tracefix does not let a trial change this", target)


def observe(event: str, observer: Callable[[tuple[Any, ...]], None]) -> None:
    """Shares this hook with another probe. A second hook would slow every audited call."""
    _EVENTS.add(event)
    _observers[event] = observer


def install() -> None:
    sys.addaudithook(_audit)
