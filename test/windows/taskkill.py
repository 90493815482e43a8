"""Stands in for `taskkill /pid ID /t /f` under Wine 8, whose own has no /t. Windows itself uses the real one.

Like the real one, it finds a process's children by the id of their parent.
"""

import contextlib
import ctypes
import os
import sys
from ctypes import wintypes


class Entry(ctypes.Structure):
    _fields_ = [
        ("size", wintypes.DWORD),
        ("usage", wintypes.DWORD),
        ("id", wintypes.DWORD),
        ("heap", ctypes.c_size_t),
        ("module", wintypes.DWORD),
        ("threads", wintypes.DWORD),
        ("parent", wintypes.DWORD),
        ("priority", wintypes.LONG),
        ("flags", wintypes.DWORD),
        ("program", ctypes.c_char * 260),
    ]


def parents():
    kernel = ctypes.windll.kernel32
    snapshot, entry, found = kernel.CreateToolhelp32Snapshot(2, 0), Entry(ctypes.sizeof(Entry)), {}
    has_more = kernel.Process32First(snapshot, ctypes.byref(entry))
    while has_more:
        found[entry.id] = entry.parent
        has_more = kernel.Process32Next(snapshot, ctypes.byref(entry))
    return found


option, first, *flags = sys.argv[1:]
assert (option, flags) == ("/pid", ["/t", "/f"]), sys.argv
table = parents()
if int(first) not in table:
    sys.exit(128)
tree = [int(first)]
for member in tree:
    tree += [child for child, parent in table.items() if parent == member and child not in tree]
for member in tree:
    # It may have ended with its parent.
    with contextlib.suppress(OSError):
        os.kill(member, 9)
