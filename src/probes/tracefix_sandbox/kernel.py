"""The system calls that the standard library lacks."""

from __future__ import annotations

import ctypes
import os

NEW_MOUNTS, NEW_IPC, NEW_USER, NEW_PIDS, NEW_NETWORK = 0x20000, 0x8000000, 0x10000000, 0x20000000, 0x40000000
READ_ONLY, REMOUNT, BIND, RECURSIVE, PRIVATE = 0x1, 0x20, 0x1000, 0x4000, 0x40000
_DETACH, _SET_PARENT_DEATH_SIGNAL, _SIGKILL = 2, 1, 9

_libc = ctypes.CDLL(None, use_errno=True)


def _check(result: int, subject: str) -> None:
    if result != 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code), subject)


def unshare(flags: int) -> None:
    _check(_libc.unshare(flags), "a new namespace")


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    source_name, target_name, kind_name, data = map(os.fsencode, (source, target, kind, options))
    _check(_libc.mount(source_name, target_name, kind_name, ctypes.c_ulong(flags), data), target)


def change_root(folder: str) -> None:
    """Unlike chroot, this leaves a program free to make namespaces of its own, as browsers do."""
    os.chdir(folder)
    _check(_libc.pivot_root(b".", b"."), folder)
    _check(_libc.umount2(b".", _DETACH), folder)


def die_with_parent() -> None:
    _libc.prctl(_SET_PARENT_DEATH_SIGNAL, ctypes.c_ulong(_SIGKILL))


def address_of(data: bytes) -> int:
    """For an option that holds a pointer. The caller keeps `data` alive."""
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0
