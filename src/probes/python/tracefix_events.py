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


def is_within(path: str, folder: str) -> bool:
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(folder) + os.sep)


def is_original(path: str) -> bool:
    """Whether an absolute path is part of the user's project that the copy stands in for."""
    return is_within(path, ROOT) and not any(is_within(path, folder) for folder in SHARED)


def _quote(text: str) -> str:
    escaped = (f"\\u{ord(char):04x}" if char < " " or char in '"\\' else char for char in text)
    return '"' + "".join(escaped) + '"'


def record(**fields: str) -> None:
    line = ",".join(f"{_quote(name)}:{_quote(value)}" for name, value in fields.items())
    try:
        descriptor = _open(_LOG, _FLAGS, 0o600)
        try:
            _write(descriptor, ("{" + line + "}\n").encode("utf-8", "replace"))
        finally:
            _close(descriptor)
    except OSError:
        pass  # A missing record proves nothing, whereas an error would change the program.
