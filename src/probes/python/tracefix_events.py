"""What Tracefix tells the probes, and how they answer: one JSON object a line."""

from __future__ import annotations

import os

# Empty in the user's own run.
ROOT = os.environ.get("TRACEFIX_PROBE_ROOT", "")
COPY = os.environ.get("TRACEFIX_PROBE_COPY", "")
REPORTS = os.environ.get("TRACEFIX_PROBE_REPORTS", "")
# Folders of the original that the copy uses in place, such as a virtual environment.
SHARED = [path for path in os.environ.get("TRACEFIX_PROBE_SHARED", "").split(os.pathsep) if path]
STANDARD_LIBRARY = os.path.dirname(os.__file__)
START_FOLDER = os.getcwd()
# What `own_file` has answered, for a trace function, which cannot afford to call it.
own_files: dict[str, str] = {}

# Tests replace the attributes of `os`, so the real ones are kept.
_open, _write, _close, getpid = os.open, os.write, os.close, os.getpid
_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_LOG = f"python-{getpid()}.jsonl"
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}
_counts: dict[object, int] = {}


def is_within(path: str, folder: str) -> bool:
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(folder) + os.sep)


def is_original(path: str) -> bool:
    """Whether an absolute path is part of the user's project that the copy stands in for."""
    return is_within(path, ROOT) and not any(is_within(path, folder) for folder in SHARED)


def own_file(name: str) -> str:
    """The absolute path for a code object's file name, or nothing if it is not the project's code in the copy."""
    if name not in own_files:
        path = os.path.normpath(os.path.join(START_FOLDER, name))
        is_library = name.startswith("<") or "site-packages" in path or is_within(path, STANDARD_LIBRARY)
        own_files[name] = path if is_within(path, COPY) and not is_library else ""
    return own_files[name]


def is_among_first(most: int, key: object) -> bool:
    """Counts one more event of a kind, of which only so many are reported."""
    _counts[key] = _counts.get(key, 0) + 1
    return _counts[key] <= most


def encode(value: object) -> str:
    """JSON, written here since the project may have a `json.py` of its own."""
    if isinstance(value, str):
        is_plain = value.isprintable() and '"' not in value and "\\" not in value
        return f'"{value if is_plain else value.translate(_ESCAPES)}"'
    if isinstance(value, dict):
        return "{" + ",".join(f"{encode(name)}:{encode(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(encode, value)) + "]"
    return "null" if value is None else str(value).lower()


def write(file: str, line: str) -> None:
    try:
        descriptor = _open(file, _FLAGS, 0o600)
        try:
            _write(descriptor, (line + "\n").encode("utf-8", "replace"))
        finally:
            _close(descriptor)
    except OSError:
        pass  # A missing record proves nothing, whereas an error would change the program.


def report(file_name: str, **fields: object) -> None:
    write(f"{REPORTS}{os.sep}{file_name}", encode(fields))


def record(**fields: str) -> None:
    report(_LOG, **fields)
