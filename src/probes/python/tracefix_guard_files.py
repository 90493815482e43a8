"""Refuses writes and deletions outside the copy, which an absolute path or a link would let through."""

from __future__ import annotations

import errno
import os

from tracefix_audit import absolute, guard
from tracefix_guard import FOLDER, GUARDS, refused_write, report
from tracefix_hooks import after_import

__tracebackhide__ = True  # pytest would show these frames as the place of the program's error.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each event that changes a file, the positions of its paths and of their folder descriptors.
_CHANGES: dict[str, list[tuple[int, int | None]]] = {
    "open": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.link": [(0, 2), (1, 3)],  # A hard link would let its source be written.
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.symlink": [(1, 2)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    "shutil.copyfile": [(1, None)],
    "shutil.rmtree": [(0, None)],
    "_winapi.CopyFile2": [(1, None)],
}
_REMOVALS = ("os.remove", "os.rmdir", "shutil.rmtree")


def _refusal(target: str | None) -> OSError | None:
    if not target:
        return None
    report("file", target)
    return PermissionError(errno.EACCES, "Tracefix does not let this run change a real file", target)


def _check(event: str, arguments: tuple[Any, ...]) -> OSError | None:
    if event == "open" and not arguments[2] & _WRITING:
        return None
    for position, folder in _CHANGES[event]:
        path = absolute(arguments[position])
        if path is None or (folder is not None and arguments[folder] not in (-1, None)):
            continue
        target = refused_write(path, follow_last=event not in ("os.remove", "os.rename"))
        # Making a folder that is there, or removing one that is not, changes nothing.
        if target and not (
            os.path.isdir(path) if event == "os.mkdir" else event in _REMOVALS and not os.path.lexists(path)
        ):
            return _refusal(target)
    return None


def _real_database(name: str) -> tuple[str | None, str]:
    """The real file that a path or a `file:` URI would change, and the URI's query."""
    query = ""
    if name.startswith("file:"):
        from urllib.parse import unquote, urlsplit

        parts = urlsplit(name)
        name, query = unquote(parts.path[1:] if parts.path[2:3] == ":" else parts.path), parts.query
    is_file = name not in ("", ":memory:") and "mode=memory" not in query
    real = refused_write(os.path.abspath(name)) if is_file else None
    return real if real and os.path.isdir(os.path.dirname(real)) else None, query


def _private_database(given: str) -> str:
    """SQLite writes from C, past the guard. A database outside the copy is opened as a private copy."""
    real, query = _real_database(given)
    if not real:
        return given
    from hashlib import sha256
    from shutil import copyfile
    from urllib.parse import quote

    copy = os.path.join(FOLDER, sha256(os.fsencode(real)).hexdigest()[:16] + ".sqlite")
    for ending in () if os.path.exists(copy) else ("-wal", "-journal", ""):
        if os.path.exists(real + ending):
            copyfile(real + ending, copy + ending)
    return f"file:{quote(copy.replace(os.sep, '/'), '/:')}?{query}" if given.startswith("file:") else copy


def _redirect_sqlite(module: ModuleType) -> None:
    original: Callable[..., object] = module.connect

    def connect(database: Any, *arguments: Any, **options: Any) -> object:
        return original(_private_database(os.fsdecode(database)), *arguments, **options)

    vars(module)["connect"] = connect


def install() -> None:
    for event in _CHANGES:
        guard(event, _check)
    if "files" in GUARDS:
        guard("sqlite3.connect", lambda _, arguments: _refusal(_real_database(os.fsdecode(arguments[0]))[0]))
        after_import("sqlite3.dbapi2", _redirect_sqlite)
