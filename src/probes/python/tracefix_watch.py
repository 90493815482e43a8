"""Starts the probe that TRACEFIX_WATCH names: `hang`, `cpu` or `memory`."""

from __future__ import annotations

import os


def install() -> None:
    import tracefix_watching

    folder = os.environ["TRACEFIX_WATCH_FOLDER"]
    if os.path.isdir(folder):
        tracefix_watching.aim(folder, os.environ["TRACEFIX_WATCH_ROOT"])
        __import__(f"tracefix_watch_{os.environ['TRACEFIX_WATCH']}").install()
