"""What Tracefix tells the probes, and how they answer: one JSON object a line."""

from __future__ import annotations

import os

ROOT = os.environ["TRACEFIX_PROBE_ROOT"]
COPY = os.environ["TRACEFIX_PROBE_COPY"]
REPORTS = os.environ["TRACEFIX_PROBE_REPORTS"]
# Folders of the original that the copy uses in place, such as a virtual environment.
SHARED = [path for path in os.environ.get("TRACEFIX_PROBE_SHARED", "").split(os.pathsep) if path]

# Tests replace the attributes of `os`, so the real ones are kept.
_open, _write, _close = os.open, os.write, os.close
_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_LOG = os.path.join(REPORTS, f"python-{os.getpid()}.jsonl")
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}


def is_within(path: str, folder: str) -> bool:
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(folder) + os.sep)


def is_original(path: str) -> bool:
    """Whether an absolute path is part of the user's project that the copy stands in for."""
    return is_within(path, ROOT) and not any(is_within(path, folder) for folder in SHARED)


def _quote(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def encode(value: object) -> str:
    """JSON, written here since the project may have a `json.py` of its own."""
    if isinstance(value, str):
        return _quote(value)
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


def record(**fields: str) -> None:
    write(_LOG, encode(fields))
