"""The sandbox's layers are separate file systems, so it fails some renames that would succeed outside. These copy."""

from __future__ import annotations

import errno
import os

from tracefix_events import COPY, ROOT, is_within

__tracebackhide__ = True  # pytest would show these frames as the place of the program's error.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MOUNTS = os.environ.get("TRACEFIX_GUARD_MOUNTS", "").splitlines()
_replace = os.replace


def _real_mount_of(path: str) -> str:
    folder = os.path.realpath(os.path.dirname(path))
    return next((point for point in _MOUNTS if is_within(ROOT if is_within(folder, COPY) else folder, point)), "/")


def _move_by_copying(source: str, target: str) -> None:
    import shutil
    import tempfile

    os.lstat(source)
    is_folder = os.path.isdir(source) and not os.path.islink(source)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(target)) as beside:
        if is_folder:
            shutil.copytree(source, f"{beside}/moved", symlinks=True)
        else:
            shutil.copy2(source, f"{beside}/moved", follow_symlinks=False)
        _replace(f"{beside}/moved", target)
    shutil.rmtree(source) if is_folder else os.remove(source)


class _Rename:
    """Not a function, since pathlib keeps it in a class, where a function would become a method."""

    def __init__(self, original: Callable[..., None]) -> None:
        self.__wrapped__ = original
        self.__name__ = original.__name__

    def __call__(self, /, *arguments: Any, **options: Any) -> None:
        try:
            return self.__wrapped__(*arguments, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options.keys() - {"src", "dst"}:
                raise
            source, target = (os.path.abspath(os.fsdecode(path)) for path in (error.filename, error.filename2))
            if _real_mount_of(source) != _real_mount_of(target):
                raise
        return _move_by_copying(source, target)

    def __reduce__(self) -> str:
        return self.__name__


def install() -> None:
    for name in ("rename", "replace"):
        rename = _Rename(getattr(os, name))
        rename.__module__ = "os"
        setattr(os, name, rename)
