"""Loaded by every Python under a debug session, since this folder leads PYTHONPATH."""

from __future__ import annotations

import os
import sys

_folder = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != _folder]
sys.path.insert(0, os.path.dirname(_folder))
__import__("tracefix_debug")
del sys.path[0]

# Runs the `sitecustomize` that this one hides, if there is one.
_ours = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if error.name != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", _ours)

if "TRACEFIX_DEBUG_PYTHON" in os.environ:
    from tracefix_debug import attach

    attach.attach()
