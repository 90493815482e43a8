"""The one audit hook. It records which project files the program uses, and calls the guards and the other probes."""

from __future__ import annotations

import os
import sys

from tracefix_events import COPY, START_FOLDER, is_original, is_within, record

__tracebackhide__ = True  # pytest would show these frames as the place of the program's error.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Check = Callable[[str, tuple[Any, ...]], "OSError | None"]

_EVENTS = {"exec", "open"}
# Kept from the start, before the program changes them or a test replaces them.
_START_ENVIRONMENT = "\0".join(f"{name}={value}" for name, value in os.environ.items())
_getcwd = os.getcwd
_seen: set[tuple[str, str]] = set()
_observers: dict[str, Callable[[tuple[Any, ...]], None]] = {}
_guards: dict[str, list[Check]] = {}


def absolute(path: object) -> str | None:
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
                cwd=START_FOLDER,
                environment=_START_ENVIRONMENT,
            )
        _seen.add((kind, path))
        record(kind=kind, path=path)


def _inspect(event: str, arguments: tuple[Any, ...]) -> OSError | None:
    if event in _observers:
        _observers[event](arguments)
    elif event == "exec":
        name = getattr(arguments[0], "co_filename", "<")
        if not name.startswith("<"):
            _note_use("loaded", absolute(name))
    elif event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _note_use("read", absolute(arguments[0]))
    for check in _guards.get(event, ()):
        refusal = check(event, arguments)
        if refusal:
            return refusal
    return None


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS:
        return
    try:
        refusal = _inspect(event, arguments)
    except Exception:  # A fault of the probe must not become the program's.
        return
    if refusal:
        raise refusal


def guard(event: str, check: Check) -> None:
    """`check` gives the error with which the event is refused, if it is."""
    _EVENTS.add(event)
    _guards.setdefault(event, []).append(check)


def observe(event: str, observer: Callable[[tuple[Any, ...]], None]) -> None:
    """Shares this hook with another probe. A second hook would slow every audited call."""
    _EVENTS.add(event)
    _observers[event] = observer


def install() -> None:
    sys.addaudithook(_audit)
