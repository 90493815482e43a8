"""Loaded by every Python that Tracefix tries, watches or debugs, since this folder leads PYTHONPATH.

The probes import only modules that Python has loaded already: the project may have its own
`json.py` or `types.py`, and must meet it exactly as it does without Tracefix.

This file alone must run on any Python, 2.7 too, so it has no annotation or f-string. One before 3.9 gets no probe.
"""

import os
import sys

_is_supported = sys.version_info >= (3, 9)
_is_rerun = "TRACEFIX_PROBE_REPORTS" in os.environ
if _is_supported:
    if _is_rerun:
        __import__("tracefix_rerun").install()
    elif "TRACEFIX_REQUESTS" in os.environ:
        __import__("tracefix_requests").install()
    if os.environ.get("TRACEFIX_WATCH"):
        __import__("tracefix_watching").install()
    if "TRACEFIX_DEBUG_PYTHON" in os.environ:
        __import__("tracefix_debug")
else:
    _version = ".".join(map(str, sys.version_info[:2]))
    if os.environ.get("TRACEFIX_WATCH") or "TRACEFIX_DEBUG_PYTHON" in os.environ:
        sys.stderr.write("Tracefix cannot watch or debug Python " + _version + ". Use Python 3.9 or later.\n")
    # With no sandbox and no guard, it is refused like any other program that nothing holds.
    _is_allowed = "python" + _version in os.environ.get("TRACEFIX_GUARD_PROGRAMS", "").split()
    if _is_rerun and "programs" in os.environ.get("TRACEFIX_GUARDS", "") and not _is_allowed:
        with open(os.path.join(os.environ["TRACEFIX_GUARD_FOLDER"], "refusals.jsonl"), "a") as _log:
            _log.write('{"kind":"program","target":"python' + _version + '"}\n')
        os._exit(126)
    if _is_rerun:
        # The project's tests must run with this Python too.
        _path = sys.executable.replace("\\", "\\\\").replace('"', '\\"')
        _event = '{"kind":"interpreter","path":"' + _path + '"}\n'
        with open(
            os.path.join(os.environ["TRACEFIX_PROBE_REPORTS"], "python-" + str(os.getpid()) + ".jsonl"), "ab"
        ) as _events:
            _events.write(_event if isinstance(_event, bytes) else _event.encode("utf-8", "surrogateescape"))
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]

# Runs the `sitecustomize` that this one hides, if there is one.
_ours = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", _ours)

if _is_supported and "TRACEFIX_DEBUG_PYTHON" in os.environ:
    __import__("tracefix_debug.attach").attach.attach()
